// What may be printed of the two sides of a change. If one side is a secret, the other is as good as one.
import { isRedacted, isSensitive } from './provenance';
import { isLookedUp } from './unknown';
import type { Value } from './value';

/** `looked-up`: the provider marks every SSM parameter, and modules unmark AWS's public ones. Terraform then shows them. */
export function secrecyOf(...sides: readonly (Value | undefined)[]): 'secret' | 'looked-up' | undefined {
  const marked = sides.filter((value): value is Value => value !== undefined && isSensitive(value));
  if (marked.length === 0) return undefined;
  return marked.some((value) => isRedacted(value) || !isLookedUp(value)) ? 'secret' : 'looked-up';
}
