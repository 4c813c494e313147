// What EKS refuses to do to a live cluster.
import { argumentIfThere, argumentOrNull, flagIn } from '../../instances/body-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import type { ResourceChange } from '../../plan/change';
import type { Planner } from '../../plan/planner';
import { asWritten } from '../../plan/prior-state';
import { endsInstance, isCertain, pointsToEnd } from '../../plan/verdict';
import { AUTHENTICATION_MODES, FARGATE_PROFILE_TYPE } from '../../providers/eks-cluster';
import { MOST_MINORS_BEHIND } from '../../providers/eks-images';
import { NODE_GROUP_TYPE } from '../../providers/eks-node-group';
import { isBlank } from '../../values/blanks';
import { render } from '../../values/render';
import { plainTextOf } from '../../values/scalar-text';
import { isTrue, string, type Value } from '../../values/value';
import { evidenceFor } from '../evidence';
import { minorIn, type Grounds } from '../refusal';
import { certainIfSent, fromAndTo, rollBack, updateIn, type Update, type UpdateRefusal } from '../update-refusal';
import { clusterOf } from './membership';

/** What has to go before its cluster can. */
const ATTACHED = [
  [NODE_GROUP_TYPE, 'node groups'],
  [FARGATE_PROFILE_TYPE, 'Fargate profiles'],
] as const;

export function clusterUpdateRefusals(change: ResourceChange): UpdateRefusal[] {
  const update = updateIn(change);
  return update
    ? [...versionStep(update), ...authenticationStep(update)].map((each) => certainIfSent(each, change))
    : [];
}

function versionStep({ before: cluster, live, differenceAt }: Update): UpdateRefusal[] {
  const difference = differenceAt('version');
  const { before, after } = difference ?? {};
  if (!difference || !before || !after) return [];
  const back = rollBack('cluster', difference);
  if (back) return [back];
  // A version drifts as a desired size does, and only upwards: EKS raises it when support ends, and people by hand.
  if (minorIn(after) - minorIn(before) > 1) {
    const cause = `EKS upgrades a cluster by one minor at a time, and not from ${fromAndTo(difference)}`;
    const start = live ? 'Apply' : 'Unless the live cluster is already further than the baseline says, apply';
    return [{ difference, certain: live !== undefined, cause, remedy: `${start} each version in turn.` }];
  }
  const behind = groupVersionsOf(cluster).find((each) => minorIn(after) - minorIn(each) > MOST_MINORS_BEHIND);
  if (!behind) return [];
  const cause = `EKS upgrades a cluster to at most ${MOST_MINORS_BEHIND} minors ahead of its groups, and the baseline has one at ${render(behind)}`;
  return [{ difference, certain: false, cause, remedy: 'Upgrade that group first, in an apply of its own.' }];
}

function groupVersionsOf(cluster: ResourceInstance): Value[] {
  return cluster.module.evaluation
    .instancesOfType(NODE_GROUP_TYPE)
    .filter((group) => !group.lifecycle.ignores('version') && clusterOf(group) === cluster)
    .map(({ body }) => argumentOrNull(body, 'version'));
}

function authenticationStep({ before, after, differenceAt }: Update): UpdateRefusal[] {
  const difference = differenceAt('access_config.authentication_mode') ?? differenceAt('access_config');
  if (!difference) return [];
  const [written, is] = [modeOf(before), modeOf(after)];
  const was = isBlank(written) ? string(AUTHENTICATION_MODES[0] as string) : written;
  const [from, to] = [was, is].map((mode) => AUTHENTICATION_MODES.indexOf(plainTextOf(mode))) as [number, number];
  if (from === -1 || to === -1 || to === from || to === from + 1) return [];
  const move = `from ${render(was)} to ${render(is)}`;
  if (to < from)
    return [{ difference, certain: true, cause: `EKS never takes authentication_mode back, and this goes ${move}` }];
  const cause = `EKS does not take authentication_mode ${move} in one step`;
  const remedy = `Unless the live cluster has it already, apply "${AUTHENTICATION_MODES[from + 1]}" first.`;
  return [{ difference, certain: false, cause, remedy }];
}

function modeOf({ body }: ResourceInstance): Value {
  return argumentIfThere(body, 'access_config', 'authentication_mode');
}

/** Why EKS does not delete the old cluster, where a change replaces or destroys it. */
export function deletionRefusal(planner: Planner, { before, verdict }: ResourceChange): Grounds | undefined {
  const earlier = asWritten(before);
  if (!earlier || !pointsToEnd(verdict)) return undefined;
  const refuses = (has: string, isSure: boolean): Grounds => ({
    certain: isSure && isCertain(verdict),
    cause: `EKS refuses to delete a cluster that still has ${has}`,
  });
  const attached = ATTACHED.find(([type]) => keepsOne(planner, type, earlier));
  if (attached) return refuses(attached[1], true);
  // Turning it off in the same edit is no help, as what is replaced is not updated first.
  const protection = evidenceFor(earlier, [flagIn(earlier.body, 'deletion_protection')], ([on]) => isTrue(on));
  return (
    protection &&
    refuses('deletion_protection', protection.certain && !earlier.lifecycle.ignores('deletion_protection'))
  );
}

/** What names its cluster by `name`, or by a literal, is not in the plan, so nothing deletes it first. */
function keepsOne(planner: Planner, type: string, cluster: ResourceInstance): boolean {
  return planner.pairing.after.instancesOfType(type).some((member) => {
    const { before, verdict } = planner.changeOf(member);
    const earlier = asWritten(before);
    return (
      isTrue(member.presence) &&
      !endsInstance(verdict.atMost) &&
      earlier !== undefined &&
      clusterOf(earlier) === cluster
    );
  });
}
