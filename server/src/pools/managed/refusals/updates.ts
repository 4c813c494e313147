// What EKS refuses for the sake of what is live: the group as it was, or its cluster.
import { argumentOrNull } from '../../../instances/body-instance';
import type { ResourceInstance } from '../../../instances/resource-instance';
import { editedDifferences, isMadeAnew, type ResourceChange } from '../../../plan/change';
import { isCertain, surelyChanges } from '../../../plan/verdict';
import { LAST_AL2_MINOR, MOST_MINORS_BEHIND, parseRelease } from '../../../providers/eks-images';
import { capitalised } from '../../../text/words';
import { isAlwaysBlank, isBlank } from '../../../values/blanks';
import { restsOnDefault } from '../../../values/provenance';
import { render } from '../../../values/render';
import { plainTextOf } from '../../../values/scalar-text';
import type { Settled, Value } from '../../../values/value';
import { clusterVersionOf } from '../../cluster/membership';
import { evidenceFor } from '../../evidence';
import { minorIn, showSize, sizeIn } from '../../refusal';
import { isGiven, templateArgument } from '../../templates/contents';
import { evidenceFromTemplate, restingOnTemplate } from '../../templates/following';
import {
  certainIfSent,
  fromAndTo,
  mayBeSent,
  rollBack,
  updateIn,
  type Update,
  type UpdateRefusal,
} from '../../update-refusal';
import { DESIRED_SIZE } from '../drifts';
import { isAl2, NO_AL2 } from './images';
import { sizesOf, type Sizes } from './sizes';

export const SCALE = 'aws eks update-nodegroup-config --scaling-config desiredSize=';

export function groupUpdateRefusals(change: ResourceChange): UpdateRefusal[] {
  const { after, verdict } = change;
  if (!after) return [];
  const update = updateIn(change);
  const inPlace = update
    ? [...pastLiveSize(update), ...imageSwitched(update), ...goingBack(update), ...stillOnAl2(update)]
    : [];
  return [...againstCluster(change, after), ...inPlace.map((each) => certainIfSent(each, change))].map((each) =>
    surelyChanges(verdict) ? each : { ...each, certain: false },
  );
}

/** The provider sends the live size along with the new bounds. Without a state, that is the baseline's at best. */
function pastLiveSize({ before, live, after, differenceAt }: Update): UpdateRefusal[] {
  const [raised, lowered] = [differenceAt('scaling_config.min_size'), differenceAt('scaling_config.max_size')];
  if (!(raised ?? lowered) || !after.lifecycle.ignores(DESIRED_SIZE)) return [];
  const earlier = sizesOf(live ?? before);
  const crossing = boundPastSize(earlier, raised?.after, lowered?.after);
  if (!crossing) return [];
  const { bound, clause, isPast, way } = crossing;
  const isSure = !earlier.some(restsOnDefault) && !before.lifecycle.ignores('scaling_config');
  const known = `the ${live ? 'state' : 'baseline'} has ${showSize(earlier[1])}`;
  const present = isPast && !live ? 'the live size cannot have reached it' : known;
  return [
    {
      difference: bound === 'minimum' ? raised : lowered,
      certain: live !== undefined || (isPast && isSure),
      cause: `${clause}, which Terraform ignores and so does not move; ${present}`,
      remedy: `${capitalised(way)}.`,
    },
  ];
}

interface Crossing {
  readonly bound: 'minimum' | 'maximum';
  /** It lies beyond the other live bound too. */
  readonly isPast: boolean;
  readonly clause: string;
  /** How to get there, as a clause. */
  readonly way: string;
}

/** A new bound that leaves the live desired size outside. */
export function boundPastSize(live: Sizes, newMin: Value | undefined, newMax: Value | undefined): Crossing | undefined {
  const [least, desired, most] = [sizeIn(live[0]), sizeIn(live[1]), sizeIn(live[2])];
  const [min, max] = [sizeIn(newMin), sizeIn(newMax)];
  const crossing = (bound: Crossing['bound'], size: string, isPast: boolean): Crossing => {
    const [side, other] = bound === 'minimum' ? ['above', 'maximum'] : ['below', 'minimum'];
    const scale = `scale the live group to ${size} (${SCALE}${size})`;
    const way = isPast ? `apply the new ${other} by itself, then ${scale}, then apply the rest` : `first ${scale}`;
    return { bound, isPast, way, clause: `EKS refuses a ${bound} of ${size} ${side} the live desired size` };
  };
  if (min > most || (min > desired && !(min <= least))) return crossing('minimum', showSize(newMin), min > most);
  if (max < least || (max < desired && !(max >= most))) return crossing('maximum', showSize(newMax), max < least);
  return undefined;
}

function imageSwitched({ before, after, differenceAt }: Update): UpdateRefusal[] {
  const sent = differenceAt('launch_template.version');
  // Another AMI type or template makes a new group.
  if (!sent || !mayBeSent(sent) || ['ami_type', 'launch_template.id', 'launch_template.name'].some(differenceAt))
    return [];
  const evidence = evidenceFromTemplate(
    after,
    [templateArgument(before, 'image_id'), templateArgument(after, 'image_id')],
    ([was, is]) => (isBlank(was) && isGiven(is)) || (isGiven(was) && isBlank(is)),
  );
  if (!evidence) return [];
  const upstream = sent.upstream?.map((each) => ({
    ...each,
    causes: each.causes?.filter(({ path }) => path.top === 'image_id'),
  }));
  const way = isBlank(evidence.values[0]) ? 'from a stock image to an image_id' : 'from an image_id to a stock image';
  return [
    {
      difference: upstream ? { ...sent, upstream } : sent,
      certain: restingOnTemplate(evidence, before).certain,
      cause: `EKS does not move a live group ${way}`,
      remedy: 'Make a new group for it, or have this one replaced.',
    },
  ];
}

function goingBack({ differenceAt }: Update): UpdateRefusal[] {
  const [back, release] = [rollBack('group', differenceAt('version')), differenceAt('release_version')];
  if (back) return [back];
  const [was, is] = [release?.before, release?.after].map((each) => parseRelease(plainTextOf(each)));
  if (!release || !was || !is || was.minor !== is.minor || is.date >= was.date) return [];
  const cause = `EKS documents no way back to an earlier release, and this goes from ${fromAndTo(release)}`;
  return [{ difference: release, certain: false, cause }];
}

/** Deleting or ignoring `ami_type` leaves the live group on the system that it has. */
function stillOnAl2({ before, after, differenceAt }: Update): UpdateRefusal[] {
  const difference = differenceAt('version');
  if (!(minorIn(difference?.after) > LAST_AL2_MINOR) || minorIn(difference?.before) > LAST_AL2_MINOR) return [];
  const [was, is] = [before, after].map(({ body }) => argumentOrNull(body, 'ami_type')) as [Value, Value];
  if (!isAl2(was) || isAl2(is) || !(isAlwaysBlank(is) || after.lifecycle.ignores('ami_type'))) return [];
  return [
    {
      difference,
      certain: !restsOnDefault(was) && !before.lifecycle.ignores('ami_type'),
      cause: `${NO_AL2}, and the live group keeps its ami_type, ${render(was)}`,
      remedy: 'Have it replaced with another ami_type first.',
    },
  ];
}

function againstCluster(change: ResourceChange, group: ResourceInstance): UpdateRefusal[] {
  const difference = editedDifferences(change).find(({ path }) => path.dotted === 'version');
  const isNew = isMadeAnew(change);
  const version = isNew || difference ? group.body.argument('version') : undefined;
  if (!version || isAlwaysBlank(version)) return [];
  const lead = ([own, ofCluster]: readonly Settled[]): number => minorIn(own) - minorIn(ofCluster);
  const evidence = evidenceFor(
    group,
    [version, clusterVersionOf(group)],
    (values) => lead(values) > 0 || (isNew && lead(values) < -MOST_MINORS_BEHIND),
  );
  if (!evidence) return [];
  const [value, ofCluster] = evidence.values as [Settled, Settled];
  const isAhead = lead(evidence.values) > 0;
  const gap = isAhead ? 'ahead of' : `more than ${MOST_MINORS_BEHIND} minors behind`;
  return [
    {
      difference,
      value,
      certain: evidence.certain && ((isAhead && !!difference) || !change.before || isCertain(change.verdict)),
      cause: `EKS refuses a group at ${render(value)}, ${gap} its cluster at ${render(ofCluster)}`,
      remedy: isAhead ? 'Upgrade the cluster first.' : undefined,
    },
  ];
}
