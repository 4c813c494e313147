// What the plan does about one argument, given the two values and what the provider says of it.
import { isMapping, isSequence, type Settled, type Value } from '../values/value';
import { sourcesOf } from '../values/unknown';
import type { NodeGroupArgument } from '../providers/eks-node-group';
import type { ArgumentEffect, DefaultValue } from '../providers/facts';
import { OUT_OF_SIGHT, PASSED_ON } from '../instances/variables';
import type { Verdict } from './change';
import type { Relation } from './relation';

export type Fact = NodeGroupArgument | undefined;

export interface Judgement extends Verdict {
  readonly surelyDiffers: boolean;
}

export const CANNOT_COMPARE = 'the old and the new value cannot be compared without the state';

/** The verdict on an argument that certainly changes. */
export function changed(fact: Fact, effect: ArgumentEffect = fact?.effect ?? 'unknown'): Judgement {
  if (effect === 'unknown')
    return { effect, doubt: 'we do not know what the provider does with it', surelyDiffers: true };
  if (effect !== 'may-replace') return { effect, doubt: undefined, surelyDiffers: true };
  return { effect: 'replace', doubt: 'the provider decides by the values', surelyDiffers: true };
}

/** The verdict on an argument that may or may not change. */
export function perhaps(fact: Fact, doubt: string): Judgement {
  return { effect: changed(fact).effect, doubt, surelyDiffers: false };
}

/** Likewise, where nothing suggests that it does: a replacement is then `unknown`, and raises no alarm. */
export function cannotTell(fact: Fact, doubt: string): Judgement {
  const { effect } = changed(fact);
  return { effect: effect === 'replace' ? 'unknown' : effect, doubt, surelyDiffers: false };
}

/** Why one of two values could not be evaluated, if that keeps them from being compared. */
export function failureBetween(before: Value | undefined, after: Value | undefined): string | undefined {
  const [earlier, later] = [before ? sourcesOf(before) : [], after ? sourcesOf(after) : []];
  const isOnBothSides = (term: string): boolean =>
    [earlier, later].every((side) => side.some((source) => source.term === term));
  for (const { cause, operands, operation, term } of [...later, ...earlier]) {
    if (cause.kind !== 'unsupported' || cause.reason === PASSED_ON) continue;
    if (cause.reason === OUT_OF_SIGHT && isOnBothSides(term)) continue;
    if (operands.length === 0 || operation === 'text') return cause.reason;
  }
  return undefined;
}

/** Why a value that both sides have may have been edited unseen. */
export function failureBehind(value: Value): string | undefined {
  return failureBetween(value, value);
}

/** A provider cannot tell these from an argument that is left out. */
function isZero(value: Settled): boolean {
  if (isSequence(value)) return value.items.length === 0;
  if (isMapping(value)) return [...value.entries.values()].every((entry) => entry.kind === 'null');
  return value.kind === 'null' || ('value' in value && !value.value);
}

function equalsDefault(value: Settled, fallback: DefaultValue | undefined): boolean {
  if (fallback === undefined) return false;
  if (typeof fallback !== 'object') return 'value' in value && String(value.value) === String(fallback);
  const items = isSequence(value) ? value.items : undefined;
  return (
    items?.length === fallback.length &&
    items.every((item, at) => item.kind === 'string' && item.value === fallback[at])
  );
}

/** For an argument whose live value the baseline does not tell, because it was left out or ignored. */
export function againstLiveValue(fact: Fact, after: Settled, why: string): Judgement | undefined {
  if (after.kind === 'null' && fact?.optionalComputed) return undefined;
  const isDefault = after.kind === 'null' || equalsDefault(after, fact?.serverDefault ?? fact?.providerDefault);
  if (isDefault) return cannotTell(fact, `${why}, and the new value is the default, which the live one need not be`);
  return perhaps(fact, `${why}, so its live value is not known`);
}

export function judge(fact: Fact, before: Settled, after: Settled, relation: Relation): Judgement | undefined {
  if (relation === 'same') return undefined;
  const isLeftOut = (value: Settled): boolean =>
    value.kind === 'null' || (value.kind === 'string' && value.value === '');
  if (fact?.optionalComputed && isLeftOut(after)) return undefined;
  const failure = failureBetween(before, after);
  if (failure) return cannotTell(fact, `it cannot be evaluated: ${failure}`);
  if (fact?.optionalComputed && isLeftOut(before)) return againstLiveValue(fact, after, 'it was not set');
  if (before.kind === 'null' || after.kind === 'null') {
    const written = before.kind === 'null' ? after : before;
    const fallback = fact?.providerDefault;
    if (fallback === undefined ? isZero(written) : equalsDefault(written, fallback)) return undefined;
    if (fallback !== undefined && written.kind === 'unknown') return perhaps(fact, CANNOT_COMPARE);
  }
  return relation === 'different' ? changed(fact) : perhaps(fact, CANNOT_COMPARE);
}
