// What the apply of a real plan's change comes to, where the plan does not say.
import type { ResourceChange } from '../../plan/change';
import type { Planner } from '../../plan/planner';
import { isRecorded } from '../../plan/recorded/differences';
import { endsAsItWas, namingOf, type PlannedChange } from '../../pools/comparison';
import { failureOf, type ApplyFailure } from '../../pools/failure';
import { DESIRED_SIZE } from '../../pools/managed/drifts';
import { sizeFault } from '../../pools/managed/refusals/sizes';
import { wayToResize } from '../../pools/managed/refusals/updates';
import type { NodeGroup } from '../../pools/node-group';
import type { Naming, PoolKind } from '../../pools/pool-kind';
import { showSize } from '../../pools/refusal';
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
  const naming = namingOf(change, pool.kind);
  const isReplaced = recorded.action === 'replace';
  // One that is forgotten runs on, and keeps its name too.
  const createsFirst = isReplaced && (recorded.actions[0] === 'create' || recorded.actions.includes('forget'));
  const keeping = isReplaced && naming ? keepingOf(recorded, change, naming) : undefined;
  const keepsName = keeping !== undefined;
  const planned = { ...change, planner, ...pool, createsFirst, keepsName };
  const isNameTaken = createsFirst && keepsName;
  if (naming && isNameTaken) {
    const certain = keeping === 'surely';
    const message = certain ? naming.nameTaken : `if what is not yet known comes out as before, ${naming.nameTaken}`;
    return { planned, isNameTaken, failure: { certain, message } };
  }
  if (recorded.action !== 'update') return { planned, isNameTaken, failure: failureOf(planned) };
  // The plan has the live size, of which the text can only guess.
  const differences = change.differences.filter(({ path }) => path.top !== DESIRED_SIZE.top);
  return { planned, isNameTaken, failure: refusedSizes(recorded) ?? failureOf({ ...planned, differences }) };
}

/**
 * Whether the successor has the same name in the same place. The plan's own values overrule what `replacement`
 * predicts.
 */
function keepingOf(
  recorded: RecordedChange,
  { differences }: ResourceChange,
  { identity }: Naming,
): 'surely' | 'perhaps' | undefined {
  const { before, after } = recorded;
  const isKept = (name: string): boolean => isSame(before.get(name) ?? null, after.get(name) ?? null);
  const mayBeKept = (name: string): boolean => {
    const difference = differences.filter(isRecorded).find(({ path }) => path.top === name);
    const { upstream = [], isEdited, after: value } = difference ?? {};
    return upstream.length > 0 && !isEdited && endsAsItWas(value, upstream);
  };
  const unknown = identity.filter((name) => isUnknownAt(recorded, AttributePath.of(name)));
  const known = identity.filter((name) => !unknown.includes(name));
  if (!isKept('region') || !known.every((name) => isKept(name) && !isEmpty(after.get(name)))) return undefined;
  return unknown.length === 0 ? 'surely' : unknown.every(mayBeKept) ? 'perhaps' : undefined;
}

function refusedSizes({ before, after }: RecordedChange): ApplyFailure | undefined {
  const sizeIn = (side: typeof after, name: string): Settled => {
    const size = recordedAt(side, [DESIRED_SIZE.top, 0, name]);
    return typeof size === 'number' ? number(size) : UNSET;
  };
  const [min, desired, max] = [sizeIn(after, 'min_size'), sizeIn(after, 'desired_size'), sizeIn(after, 'max_size')];
  const fault = sizeFault([min, desired, max]);
  if (!fault) return undefined;
  const { cause, nearest } = fault;
  if (!nearest || showSize(desired) !== showSize(sizeIn(before, 'desired_size')))
    return { certain: true, message: cause };
  const size = showSize(nearest);
  const bound = nearest === min ? `a minimum of ${size} above` : `a maximum of ${size} below`;
  const isPast = sizeFault([sizeIn(before, 'min_size'), nearest, sizeIn(before, 'max_size')]) !== undefined;
  const way = wayToResize(size, isPast ? (nearest === min ? 'maximum' : 'minimum') : undefined);
  const message = `EKS refuses ${bound} the live desired size of ${showSize(desired)}; ${way}`;
  return { certain: true, message };
}
