// What the provider makes of two values that Terraform tells apart: it may ignore the difference, or decide by them.
import { argumentOrNull } from '../instances/body-instance';
import { isComputedInstead, type ResourceInstance } from '../instances/resource-instance';
import type { Plain, PlainEdit } from '../providers/conditions';
import type { ProviderFacts } from '../providers/facts';
import { holdsPolicy } from '../providers/policies';
import { areAlike, TOLERANCES, type Tolerance, type Tolerances } from '../providers/tolerances';
import { AttributePath } from '../terraform/attribute-path';
import { isNullOrEmptyText } from '../values/blanks';
import { restsOnDefault } from '../values/provenance';
import { scalarText } from '../values/scalar-text';
import { isSequence, isWhollyKnown, type Settled, type Value } from '../values/value';
import { asTyped, decided, type Fact } from './argument-verdict';
import type { StoredInstance } from './prior-state';
import { reason } from './reason';
import { certainly, doubted, surelyChanges, type Verdict } from './verdict';

export interface ArgumentEdit {
  readonly stored: StoredInstance;
  readonly instance: ResourceInstance;
  readonly path: AttributePath;
  readonly before: Settled;
  readonly after: Settled;
}

/** `verdict` is what the argument's effect alone gives. Undefined where the provider plans nothing. */
export function verdictByValues(facts: ProviderFacts, edit: ArgumentEdit, verdict: Verdict): Verdict | undefined {
  const { instance, path } = edit;
  const { type } = instance.declaration;
  const fact = instance.factOf(path);
  const wasProbed = fact?.effect === 'replace' || fact?.effect === 'may-replace';
  const tolerances: Tolerances = wasProbed
    ? facts.tolerancesOf(type, path.dotted)
    : holdsPolicy(type, path.dotted)
      ? { policy: true }
      : {};
  const always = TOLERANCES.filter((each) => tolerances[each]);
  if (isTolerated(edit, fact, always)) return undefined;

  const outcome = fact?.effect === 'may-replace' ? byCondition(facts, edit, verdict) : verdict;
  const atTimes = TOLERANCES.filter((each) => each in tolerances);
  // What is not known may differ in just the way that is ignored.
  const isHidden =
    atTimes.some((each) => each !== 'removal' && each !== 'addition') &&
    [edit.before, edit.after].every((value) => value.kind !== 'null') &&
    ![edit.before, edit.after].every(isWhollyKnown);
  const isInDoubt = surelyChanges(outcome) && (isHidden || isTolerated(edit, fact, atTimes));
  return doubted(outcome, isInDoubt ? reason('provider-may-ignore') : undefined);
}

/** Whether the provider always takes two values of an argument for one. */
export function isRespelling(facts: ProviderFacts, edit: ArgumentEdit): boolean {
  return verdictByValues(facts, edit, certainly('update')) === undefined;
}

function isTolerated({ before, after }: ArgumentEdit, fact: Fact, ignored: readonly Tolerance[]): boolean {
  if (ignored.length === 0) return false;
  if (after.kind === 'null' || (isNullOrEmptyText(after) && fact?.providerDefault === undefined))
    return ignored.includes('removal');
  if (before.kind === 'null') return ignored.includes('addition');
  const [left, right] = [textsOf(before), textsOf(after)];
  return !!left && !!right && areAlike(left, right, fact?.isSet ? [...ignored, 'order'] : ignored);
}

function byCondition(facts: ProviderFacts, edit: ArgumentEdit, verdict: Verdict): Verdict {
  const { stored, instance, path } = edit;
  const beside = (side: Pick<StoredInstance, 'body' | 'lifecycle'>, name: string): Plain => {
    const [value, other] = [argumentOrNull(side.body, name), AttributePath.of(name)];
    return side.lifecycle.ignores(other) || restsOnDefault(value) ? undefined : plainOf(value, instance.factOf(other));
  };
  const plain: PlainEdit = {
    before: plainOf(edit.before, instance.factOf(path)),
    after: plainOf(edit.after, instance.factOf(path)),
    was: (name) => beside(stored, name),
    is: (name) => beside(instance, name),
  };
  const replaces = facts.conditionOf(instance.declaration.type, path.dotted)?.replaces?.(plain);
  return replaces === undefined ? verdict : decided(replaces ? 'replace' : 'update', verdict);
}

function plainOf(value: Value, fact: Fact): Plain {
  if (isComputedInstead(fact, value)) return undefined;
  if (value.kind === 'null') return String(fact?.providerDefault ?? '');
  return scalarText(asTyped(value, fact?.type)) ?? textsOf(value);
}

function textsOf(value: Value): string[] | undefined {
  const items = isSequence(value) ? value.items : [value];
  const texts = items.flatMap((item) => (item.kind === 'string' ? item.value : []));
  return texts.length === items.length ? texts : undefined;
}
