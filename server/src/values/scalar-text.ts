import { formatNumber } from './numbers';
import type { Value } from './value';

/** A string, number or bool as Terraform converts it to a string, which it does wherever a provider wants one. */
export function scalarText(value: Value | undefined): string | undefined {
  if (value?.kind === 'number') return formatNumber(value.value);
  return value?.kind === 'string' || value?.kind === 'bool' ? String(value.value) : undefined;
}

/** The same, and empty for any other value. */
export function plainTextOf(value: Value | undefined): string {
  return scalarText(value) ?? '';
}
