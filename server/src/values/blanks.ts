import { branchesOf } from './choice';
import { isKnown, isSequence, string, UNSET, type Value } from './value';

/** Certainly null, "" or an empty list. What a provider takes for left out is `isZero`, which needs its facts. */
export function isBlank(value: Value | undefined): boolean {
  if (!value || value.kind === 'null') return true;
  return value.kind === 'string' ? value.value === '' : isSequence(value) && value.items.length === 0;
}

/** Certainly not blank. An unknown value is neither, unless something rules blanks out. */
export function isFilled(value: Value | undefined): boolean {
  if (value?.kind !== 'unknown') return value !== undefined && isKnown(value) && !isBlank(value);
  if (!value.excludes?.(UNSET)) return false;
  return value.type.kind === 'number' || (!('element' in value.type) && value.excludes(string('')));
}

/** Left out, or blank in every branch. */
export function isAlwaysBlank(value: Value | undefined): boolean {
  return branchesOf(value).every(isBlank);
}

export function isNullOrEmptyText(value: Value): boolean {
  return isBlank(value) && !isSequence(value);
}

/** Blank in no branch, as far as can be told. */
export function isNeverBlank(value: Value): boolean {
  return !branchesOf(value).some(isBlank);
}
