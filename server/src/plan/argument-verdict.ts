// What the plan does about one argument, given the two values and what the provider says of it.
import { isComputedInstead, ResourceInstance } from '../instances/resource-instance';
import type { ArgumentEffect, DefaultValue } from '../providers/argument';
import type { NodeGroupArgument } from '../providers/eks-node-group';
import type { AttributePath } from '../terraform/attribute-path';
import { eachBranch } from '../values/choice';
import { convert } from '../values/convert';
import { scalarText } from '../values/scalar-text';
import { NUMBER } from '../values/types';
import { sourcesOf } from '../values/unknown';
import { isMapping, isSequence, UNSET, type Settled, type Value } from '../values/value';
import { reason, type Reason } from './reason';
import { beforeOperations, type Relation } from './relation';
import { certainly, possibly, surelyChanges, type Action, type Verdict } from './verdict';

export type Fact = NodeGroupArgument | undefined;

/** The verdict on an argument that certainly changes. */
export function certainChange(fact: Fact, effect: ArgumentEffect = fact?.effect ?? 'unknown'): Verdict {
  if (effect === 'unknown') return possibly('replace', reason('provider-unknown'), 'update');
  return effect === 'may-replace' ? possibly('replace', reason('provider-decides'), 'update') : certainly(effect);
}

/** The verdict on an argument that changes unless there is a doubt. */
export function possibleChange(fact: Fact, doubt: Reason | undefined): Verdict {
  const { atMost, reasons } = certainChange(fact);
  return doubt ? { atLeast: 'none', atMost, reasons: [doubt, ...reasons] } : certainChange(fact);
}

/** Why one of two values could not be evaluated, if that keeps them from being compared. */
export function failureBetween(before: Value | undefined, after: Value | undefined): Reason | undefined {
  const [earlier, later] = [before ? sourcesOf(before) : [], after ? sourcesOf(after) : []];
  for (const { cause, term } of [...later, ...earlier]) {
    if (cause.kind === 'unevaluated') return reason('not-evaluated', cause.reason);
    const isOnBothSides = (): boolean => [earlier, later].every((side) => side.some((source) => source.term === term));
    if (cause.kind === 'out-of-sight' && !isOnBothSides())
      return reason('not-evaluated', 'its value is given out of sight');
  }
  return undefined;
}

/** A provider cannot tell these from an argument that is left out. To one that takes a string, `false` is text. */
export function isZero(value: Settled, fact: Fact): boolean {
  if (fact?.type === 'any') return value.kind === 'null';
  if (isSequence(value)) return value.items.length === 0;
  if (isMapping(value)) return [...value.entries.values()].every((entry) => entry.kind === 'null');
  if (!('value' in value)) return value.kind === 'null';
  // Without a fact, the default may as well be `true` or 1.
  if (!fact) return value.value === '';
  const zero = { string: '', bool: 'false', number: '0' }[fact.type];
  return zero === undefined ? !value.value : scalarText(value) === zero;
}

/** The same of some arguments of a nested block, in one case of their values. */
export function sendsNone(
  owner: ResourceInstance,
  block: AttributePath,
  names: readonly string[],
  values: readonly Settled[],
): boolean {
  return names.every((name, at) => isZero(values[at] ?? UNSET, owner.factOf(block.child(name))));
}

function equalsDefault(value: Settled, fallback: DefaultValue | undefined): boolean {
  if (fallback === undefined) return false;
  if (typeof fallback !== 'object') return scalarText(value) === String(fallback);
  const items = isSequence(value) ? value.items : undefined;
  return (
    items?.length === fallback.length &&
    items.every((item, at) => item.kind === 'string' && item.value === fallback[at])
  );
}

/** For an argument whose live value the prior state does not tell. */
export function againstLiveValue(fact: Fact, after: Settled, why: 'was-not-set' | 'was-ignored'): Verdict | undefined {
  if (isComputedInstead(fact, after)) return undefined;
  const isDefault = after.kind === 'null' || equalsDefault(after, fact?.serverDefault ?? fact?.providerDefault);
  const past = why === 'was-ignored' ? 'its changes were ignored' : 'it was not set';
  return possibleChange(fact, isDefault ? reason('default-is-written', past) : reason(why));
}

export function judge(fact: Fact, before: Settled, after: Settled, relation: Relation): Verdict | undefined {
  if (relation === 'same') return undefined;

  if (isComputedInstead(fact, after)) return undefined;
  const failure = failureBetween(before, after);
  if (failure) return possibleChange(fact, failure);
  if (isComputedInstead(fact, before)) return againstLiveValue(fact, after, 'was-not-set');
  if (before.kind === 'null' || after.kind === 'null') {
    const written = before.kind === 'null' ? after : before;
    const fallback = fact?.providerDefault;
    if (fallback === undefined ? isZero(written, fact) : equalsDefault(written, fallback)) return undefined;
    if (fallback !== undefined && written.kind === 'unknown') return possibleChange(fact, reason('not-comparable'));
  }
  return possibleChange(fact, relation === 'different' ? undefined : relation);
}

/** For two maps that agree in all but null entries, where the state keeps those. */
export function changeOfNullEntries(before: Settled, after: Settled): Verdict | undefined {
  const keysOf = (value: Settled): string[] => (isMapping(value) ? [...value.entries.keys()] : []);
  const [earlier, later] = [keysOf(before), keysOf(after)];
  if (earlier.some((key) => !later.includes(key))) return certainly('replace');
  const isSame = earlier.length === later.length && (before.kind === 'null') === (after.kind === 'null');
  return isSame ? undefined : certainly('update');
}

/** The same verdict once we know what the provider decides by the values. Any other doubt stays. */
export function decided(action: Action, verdict: Verdict): Verdict {
  const reasons = verdict.reasons.filter(({ kind }) => kind !== 'provider-decides');
  if (surelyChanges(verdict)) return certainly(action);
  return { atLeast: 'none', atMost: action, reasons: reasons.length > 0 ? reasons : [reason('open-condition')] };
}

/** Terraform converts what is written to the argument's type, so "50.0" is 50, and so is what became a number earlier. */
export function asTyped(value: Value, type: string | undefined): Value {
  if (type !== 'number' && type !== 'bool') return value;
  return eachBranch(value, (branch) => {
    const given = type === 'number' ? beforeOperations(['tonumber()'], branch) : branch;
    if (given.kind === 'unknown') return type === 'number' ? { ...given, type: NUMBER } : given;
    const converted = given.kind === 'string' ? convert(given, { kind: type }) : given;
    return converted.kind === type ? converted : branch;
  });
}

/** What it does to have more blocks of a type, or fewer, where that is other than for an edit inside one. */
export function effectOfNumber(fact: Fact, before: number, after: number): ArgumentEffect | undefined {
  return after > before ? fact?.whenAdded : after < before ? fact?.whenRemoved : undefined;
}
