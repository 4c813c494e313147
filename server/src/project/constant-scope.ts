import { Budget } from '../expressions/budget';
import { NO_FILES, type Scope } from '../expressions/context';
import { Address } from '../terraform/address';
import type { Reference } from '../terraform/reference';
import { unevaluated } from '../values/unknown';
import type { Value } from '../values/value';
import { LIMITS } from './limits';

/** A scope with no files, in which only what `lookUp` gives can be referred to. */
export function constantScope(
  lookUp?: (reference: Reference) => Value | undefined,
  budget = new Budget(LIMITS.stepsPerValue),
): Scope {
  const resolve = (reference: Reference): Value => lookUp?.(reference) ?? notConstant(reference.key);
  return { budget, address: Address.ROOT, files: NO_FILES, resolve };
}

export function notConstant(name: string): Value {
  return unevaluated('it is not a constant', name);
}
