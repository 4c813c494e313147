// Terraform's own ignorance. A value is "known after apply" only if something behind it has a change pending, and
// which things those are depends on the plan. So each value carries its condition, and any plan can answer it.
import type { Address } from '../terraform/address';
import type { AttributePath } from '../terraform/attribute-path';
import type { Site } from './trace';

/** Undefined for a value that every plan knows. */
export type UnknownIf = Source | Combination | undefined;

export type Source = ResourceSource | ImpureSource;

export interface ResourceSource {
  /**
   * `attribute` is one that the provider computes, or an output of a module that cannot be followed. `whole` is
   * anything inside a resource, nested block or module that is used whole.
   */
  readonly kind: 'attribute' | 'whole';
  readonly address: Address;
  readonly path: AttributePath;
}

/** A call such as `timestamp()`, which differs on each plan. */
export interface ImpureSource {
  readonly kind: 'impure';
  readonly name: string;
  readonly site: Site;
}

interface Combination {
  /** With `any`, each part is enough. With `either`, one of them counts and we cannot tell which. */
  readonly kind: 'any' | 'either';
  readonly parts: readonly UnknownIf[];
}

export function anyOf(conditions: readonly UnknownIf[]): UnknownIf {
  const first = conditions.find(Boolean);
  if (conditions.every((each) => !each || each === first)) return first;
  return { kind: 'any', parts: [...new Set(conditions)].filter(Boolean) };
}

export function either(first: UnknownIf, second: UnknownIf): UnknownIf {
  return first === second ? first : { kind: 'either', parts: [first, second] };
}

/** The condition may or may not have a part. */
export function perhaps(condition: UnknownIf): UnknownIf {
  return either(condition, undefined);
}
