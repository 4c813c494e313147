// An autoscaling group that joins an EKS cluster. docs/self-managed.md has the user's view.
import type { ResourceInstance } from '../../instances/resource-instance';
import type { ArgumentPair, BlockPair } from '../../plan/behaviour';
import { reachesProvider, type Difference } from '../../plan/change';
import type { Planner } from '../../plan/planner';
import type { StoredInstance } from '../../plan/prior-state';
import { reason } from '../../plan/reason';
import { certainly, NO_CHANGE, possibly, type Verdict } from '../../plan/verdict';
import { ALIASES } from '../../providers/launch-template';
import { AttributePath } from '../../terraform/attribute-path';
import { isAlwaysBlank, isFilled } from '../../values/blanks';
import { assumeAll } from '../../values/choice';
import { restsOnDefault } from '../../values/provenance';
import type { Value } from '../../values/value';
import { withNamingSwitch } from '../naming-switch';
import type { PoolKind } from '../pool-kind';
import { inSpecification, TEMPLATE_BLOCKS } from '../templates/launch-template';
import {
  aliasIn,
  aliasOf,
  earlierIdentity,
  isNumbered,
  rollIfValueMoves,
  templateUseIn,
} from '../templates/template-version';
import { movesOnDemandShare, nameOfSuccessor, switchesSource } from './launch-settings';
import { joinsCluster, mayJoinCluster, showsCluster } from './membership';
import { profileOf } from './profile';
import { LAUNCH_SETTINGS, REFRESH, refreshOn } from './refresh';

export const SELF_MANAGED_GROUP: PoolKind = {
  id: 'self-managed-group',
  type: 'aws_autoscaling_group',
  nameTaken: 'the apply fails with AlreadyExists, as the new group keeps the name',
  rolling: 'Auto Scaling then refreshes the instances without draining them, unless a lifecycle hook does that',
  desiredSize: {
    path: AttributePath.of('desired_capacity'),
    command: 'aws autoscaling set-desired-capacity --desired-capacity ',
  },
  isShownBy: showsCluster,
  isLikelyIn: mayJoinCluster,
  profileOf,
  behaviour: { appliesTo: joinsCluster, changesUnplanned: true, lineUp, refine },
};

/**
 * A template's id and its name say one thing. Behind an alias that stays, the number that it stands for is compared:
 * new nodes follow that, though no plan shows it.
 */
function lineUp({ planner, path, before, after, owners, guard }: BlockPair): ArgumentPair[] | undefined {
  const type = String(path.steps.at(-2));
  if (!TEMPLATE_BLOCKS.includes(type)) return undefined;
  const [earlier, later] = [templateUseIn(owners[0], before, guard), templateUseIn(owners[1], after, guard)];
  if (!earlier.template || !later.template) return undefined;
  const argument = type === 'launch_template' ? later.by : inSpecification(later.by);
  const [was, is] = [before.argument('version'), after.argument('version')];
  const [earlierAlias, alias] = [was, is].map((each) => aliasIn(each && assumeAll(each, guard)));
  // Outside a mixed policy no version is stored for one that is left out, so to write "$Default" there is a change.
  const isWrittenOut = type === 'launch_template' && isAlwaysBlank(was) && !isAlwaysBlank(is);
  const isSupposed = is !== undefined && planner.supposedReach(is) !== undefined;
  return [
    [argument, earlierIdentity(earlier, later), later.value],
    alias && alias === earlierAlias && !isWrittenOut && !isSupposed
      ? ['version', earlier.template.attribute(ALIASES[alias]), later.template.attribute(ALIASES[alias])]
      : ['version', was, is],
  ];
}

function refine(
  found: Difference,
  before: StoredInstance,
  after: ResourceInstance,
  planner: Planner,
): Difference | undefined {
  const difference =
    switchesAlias(found) || switchesSource(found, before.body, after.body)
      ? { ...found, verdict: certainly('update'), upstream: undefined }
      : withNamingSwitch(found, before);
  const { path, verdict, holder } = difference;
  const successor = difference.isEditedToo ? undefined : nameOfSuccessor(planner, difference);
  if (verdict.atMost !== 'update' || !reachesProvider(difference) || successor === 'kept') return difference;
  const asIfRolled = { ...difference, verdict: asRoll(verdict) };
  const rolled = successor === 'new' ? asIfRolled : rollIfValueMoves(asIfRolled);
  const isLaunched = LAUNCH_SETTINGS.includes(path.top) && rolled.verdict.atMost === 'roll';
  const alias = path.steps.at(-1) === 'version' && holder ? aliasIn(holder.argument('version')) : undefined;
  if (alias && difference.after && !aliasIn(difference.after)) {
    if (!isLaunched || difference.standing) return undefined;
    const sparesRunning = `the group asks for "${alias}", which no plan shows as a change`;
    return { ...difference, before: undefined, after: undefined, verdict: NO_CHANGE, sparesRunning };
  }
  const refresh = refreshOn((after.lifecycle.ignores(REFRESH) ? before : after).body, path.top);
  if (!refresh && movesOnDemandShare(difference, after.body))
    return { ...difference, verdict: possibly('roll', reason('on-demand-share'), verdict.atLeast) };
  if (!refresh) return isLaunched ? { ...difference, sparesRunning: `the group has no ${REFRESH}` } : difference;
  if (!refresh.doubt || rolled.verdict.atMost !== 'roll') return rolled;
  const doubted = possibly('roll', refresh.doubt, verdict.atLeast);
  return { ...difference, verdict: { ...doubted, reasons: [...rolled.verdict.reasons, ...doubted.reasons] } };
}

/** Between an alias and a number that is not known, which is never the same text. */
function switchesAlias({ before, after }: Difference): boolean {
  // An open input may be null, which is an alias too.
  const isNumber = (value: Value | undefined): boolean =>
    value?.kind === 'unknown' && isFilled(value) && isNumbered(value);
  const values = [before, after];
  return values.some((each) => each && aliasOf(each) && !restsOnDefault(each)) && values.some(isNumber);
}

function asRoll({ atLeast, reasons }: Verdict): Verdict {
  return { atLeast: atLeast === 'update' ? 'roll' : atLeast, atMost: 'roll', reasons };
}
