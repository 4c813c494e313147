import { blame, blameRemoval, declarationOf } from '../plan/blame';
import { isStanding } from '../plan/change';
import type { Comparison, PlannedChange } from '../pools/comparison';
import { isSensitive } from '../values/provenance';
import { render } from '../values/render';
import type { Value } from '../values/value';
import type { ResourceInstance } from '../instances/resource-instance';
import { locate } from './locations';
import type { Change, ChangeCause } from './results';

const LONGEST_VALUE = 400;

/** A change as plain data. */
export function describeChange(change: PlannedChange, comparison: Comparison, accepted: boolean): Change {
  const { before, after, effect, doubt } = change;
  const { address } = (after ?? before) as ResourceInstance;
  const standing = isStanding(change);
  const reason = [standing ? 'every plan shows this, with or without the edit' : undefined, doubt, failureOf(change)]
    .filter((each) => each !== undefined)
    .join('; ');
  return {
    root: comparison.after.root,
    environment: comparison.after.environment,
    kind: change.group ? 'node-group' : 'resource',
    name: change.group?.label ?? address,
    address,
    previousAddress: before && after && before.address !== address ? before.address : null,
    effect,
    certain: doubt === undefined,
    ...(effect === 'replace' && { order: change.createsFirst ? 'create-first' : 'destroy-first' }),
    causes: causesOf(change, comparison),
    ...(reason && { reason }),
    standing,
    accepted,
    ...(after && { declaration: locate(change.group?.declaredAt ?? declarationOf(after)) }),
  };
}

function failureOf({ effect, after, createsFirst, keepsName }: PlannedChange): string | undefined {
  if (effect === 'replace' && after?.lifecycle.preventDestroy) return 'prevent_destroy stops the plan';
  return createsFirst && keepsName ? 'the apply fails with a 409, as the new group keeps the name' : undefined;
}

function causesOf(change: PlannedChange, comparison: Comparison): ChangeCause[] {
  if (change.before && !change.after) {
    // An instance that we merely cannot see has no cause to show; the reason says why.
    if (change.effect === 'unknown') return [];
    const at = locate(blameRemoval(comparison, change.before));
    return [{ argument: 'address', effect: change.effect, before: change.before.address, after: null, ...at }];
  }
  // The change's own address has named the module already.
  const ownModule = change.after?.module.prefix ?? '';
  return change.differences.map((difference) => {
    // If one side is a secret, the other is as good as one.
    const isSecret = [difference.before, difference.after].some((value) => value && isSensitive(value));
    const show = (value: Value | undefined): string | null => {
      if (!value || value.kind === 'null') return null;
      return isSecret ? '(sensitive)' : render(value, LONGEST_VALUE, ownModule);
    };
    const [before, written] = [show(difference.before), show(difference.after)];
    const isUnknownNow = difference.upstream !== undefined && difference.upstream.event !== 'changed';
    const looksAlike = !isSecret && !difference.standing && written !== null && written === before;
    const after = isUnknownNow ? '(known after apply)' : looksAlike ? '(may differ)' : written;
    return {
      argument: difference.argument,
      effect: difference.effect,
      before,
      after,
      ...locate(blame(comparison, change, difference).at),
    };
  });
}
