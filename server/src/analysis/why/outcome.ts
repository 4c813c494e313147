// What the apply of a real plan's change comes to, where the plan does not say.
import type { ResourceChange } from '../../plan/change';
import type { Planner } from '../../plan/planner';
import { isRecorded } from '../../plan/recorded/differences';
import { isCluster } from '../../pools/cluster/change';
import type { PlannedChange } from '../../pools/comparison';
import { failureOf, takenName, type ApplyFailure } from '../../pools/failure';
import { DESIRED_SIZE } from '../../pools/managed/drifts';
import { SIZE_ARGUMENTS, sizeFault } from '../../pools/managed/refusals/sizes';
import { boundPastSize } from '../../pools/managed/refusals/updates';
import { endsAsItWas, keepingOfName, type Keeping } from '../../pools/naming';
import type { NodeGroup } from '../../pools/node-group';
import type { PoolKind } from '../../pools/pool-kind';
import { showSize } from '../../pools/refusal';
import { SCOPE_ARGUMENTS } from '../../providers/unique-names';
import { isEmpty, recordedAt } from '../../recorded/attributes';
import { isSame, isUnknownAt } from '../../recorded/changed-parts';
import type { RecordedChange } from '../../recorded/plan-file';
import { AttributePath } from '../../terraform/attribute-path';
import { number, UNSET, type Settled } from '../../values/value';

export interface PlannedOutcome {
  readonly planned: PlannedChange;
  readonly failure: ApplyFailure | undefined;
  readonly isNameTaken: boolean;
}

export function outcomeOf(
  planner: Planner,
  recorded: RecordedChange,
  change: ResourceChange,
  pool: { readonly kind: PoolKind | undefined; readonly group: NodeGroup | undefined },
): PlannedOutcome {
  const isReplaced = recorded.action === 'replace';
  // One that is forgotten runs on, and keeps its name too.
  const createsFirst = isReplaced && (recorded.actions[0] === 'create' || recorded.actions.includes('forget'));
  const keepsName =
    isReplaced && (pool.kind || isCluster(change))
      ? keepingOfName(change.address.type, (argument) => keepingByPlan(recorded, change, argument))
      : undefined;
  const planned = { ...change, planner, ...pool, createsFirst, keepsName };
  const isNameTaken = takenName(planned) !== undefined;
  if (recorded.action !== 'update') return { planned, isNameTaken, failure: failureOf(planned) };
  // The plan has the live size, of which the text can only guess.
  const differences = change.differences.filter(({ path }) => path.top !== DESIRED_SIZE.top);
  return { planned, isNameTaken, failure: refusedSizes(recorded) ?? failureOf({ ...planned, differences }) };
}

/** One argument of a replaced instance. The plan's own values overrule what the text would predict. */
function keepingByPlan(recorded: RecordedChange, { differences }: ResourceChange, argument: string): Keeping {
  if (!isUnknownAt(recorded, AttributePath.of(argument))) {
    const [earlier, later] = [recorded.before.get(argument) ?? null, recorded.after.get(argument) ?? null];
    return isSame(earlier, later) && (SCOPE_ARGUMENTS.includes(argument) || !isEmpty(later)) ? 'surely' : undefined;
  }
  const {
    upstream = [],
    isEdited,
    after,
  } = differences.filter(isRecorded).find(({ path }) => path.top === argument) ?? {};
  return upstream.length > 0 && !isEdited && endsAsItWas(after, upstream) ? 'perhaps' : undefined;
}

function refusedSizes({ before, after }: RecordedChange): ApplyFailure | undefined {
  const sizesIn = (side: typeof after): [Settled, Settled, Settled] =>
    SIZE_ARGUMENTS.map((name) => {
      const size = recordedAt(side, [DESIRED_SIZE.top, 0, name]);
      return typeof size === 'number' ? number(size) : UNSET;
    }) as [Settled, Settled, Settled];
  const [live, [min, desired, max]] = [sizesIn(before), sizesIn(after)];
  const fault = sizeFault([min, desired, max]);
  if (!fault) return undefined;
  const crossing = fault.nearest && showSize(desired) === showSize(live[1]) && boundPastSize(live, min, max);
  return {
    certain: true,
    message: crossing ? `${crossing.clause} of ${showSize(desired)}; ${crossing.way}` : fault.cause,
  };
}
