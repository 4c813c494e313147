// What may be printed of the two sides of a change. If one side is a secret, the other is as good as one.
import { isRedacted, isSensitive } from './provenance';
import { SENSITIVE } from './render';
import { isLookedUp } from './unknown';
import type { Value } from './value';

/** `looked-up`: the provider marks every SSM parameter, and modules unmark AWS's public ones. Terraform then shows them. */
export function secrecyOf(...sides: readonly (Value | undefined)[]): 'secret' | 'looked-up' | undefined {
  const marked = sides.filter((value): value is Value => value !== undefined && isSensitive(value));
  if (marked.length === 0) return undefined;
  return marked.some((value) => isRedacted(value) || !isLookedUp(value)) ? 'secret' : 'looked-up';
}

export const LOOKED_UP = '(looked up)';

/** Each side as a report prints it, or undefined where the argument is not set. */
export function shownSides(
  sides: readonly [before: Value | undefined, after: Value | undefined],
  print: (value: Value) => string,
): (string | undefined)[] {
  const isSecret = secrecyOf(...sides) === 'secret';
  return sides.map((value) => {
    if (!value || value.kind === 'null') return undefined;
    return isSecret ? SENSITIVE : isSensitive(value) ? LOOKED_UP : print(value);
  });
}
