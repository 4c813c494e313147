import { LimitExceeded } from '../expressions/budget';
import { bind, siteOf, type Context } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { withoutFailures } from '../expressions/try';
import { LIMITS } from '../project/limits';
import { ANY_KEY, type InstanceKey } from '../terraform/address';
import type { Declaration } from '../terraform/declarations';
import { eachBranch, outcomes } from '../values/choice';
import { atLeast, branchOn, truthOf } from '../values/conditions';
import { convert } from '../values/convert';
import { anyElementOf, elementsOf, keysBehind, type Element } from '../values/iteration';
import { passThrough, retrace } from '../values/provenance';
import { Mark } from '../values/trace';
import { ANY, NUMBER } from '../values/types';
import { derived, isNull, unevaluated } from '../values/unknown';
import {
  bool,
  failure,
  isMapping,
  isSequence,
  nullOf,
  number,
  object,
  tuple,
  type Settled,
  type Unknown,
  type Value,
} from '../values/value';
import type { Evaluation } from './evaluation';
import type { ModuleInstance } from './module-instance';

export interface Repetition {
  readonly key: InstanceKey;
  /** True, or a choice of true and false: whether the instance exists. */
  readonly presence: Value;
  /** Has `each` or `count` bound. */
  readonly context: Context;
}

export interface Expansion<T> {
  readonly instances: readonly T[];
  /** The value of `count`, `for_each` or `enabled`, if there is one. */
  readonly source: Value | undefined;
  /** What a reference to the whole resource or module call gives. */
  readonly value: Value;
}

export const ALWAYS: Value = bool(true);

/** Both presences at once. */
export function together(outer: Value, inner: Value): Value {
  if (outer === ALWAYS) return inner;
  return eachBranch(outer, (each) =>
    each.kind === 'bool' && each.value ? passThrough(inner, 'selected', undefined, [each.trace]) : each,
  );
}

/** One element that a collection has in some of its branches. */
export interface PossibleElement extends Element {
  readonly id: Exclude<InstanceKey, undefined>;
  readonly presence: Value;
}

/** Every element of any branch of a collection, each with the condition under which it is there. */
export function possibleElements(
  source: Value,
  elementsIn: (branch: Settled) => Element[] | Unknown,
): PossibleElement[] {
  const tables = new Map<Settled, Map<PossibleElement['id'], Element>>();
  const tableOf = (branch: Settled): Map<PossibleElement['id'], Element> => {
    let table = tables.get(branch);
    if (!table) tables.set(branch, (table = tabulate(elementsIn(branch))));
    return table;
  };
  const ids = new Set(outcomes(source).flatMap(({ value }) => [...tableOf(value).keys()]));
  return [...ids].map((id) => {
    const pick = (part: keyof Element): Value =>
      withoutFailures(
        eachBranch(source, (branch) => tableOf(branch).get(id)?.[part] ?? failure('absent')),
        part,
      );
    const presence = eachBranch(source, (branch) => {
      if (branch.kind === 'unknown' && id === ANY_KEY) return hasElements(branch);
      return bool(tableOf(branch).has(id), branch.trace);
    });
    return { id, presence, key: pick('key'), value: pick('value') };
  });
}

function hasElements(collection: Unknown): Value {
  const size = collection.type.kind === 'number' ? collection : derived('length()', [keysBehind(collection)], NUMBER);
  return atLeast(size, number(1));
}

function tabulate(elements: Element[] | Unknown): Map<PossibleElement['id'], Element> {
  if (!Array.isArray(elements)) return new Map([[ANY_KEY, anyElementOf(elements, '')]]);
  const idOf = ({ key }: Element, position: number): string | number => (key.kind === 'string' ? key.value : position);
  return new Map(elements.map((element, position) => [idOf(element, position), element]));
}

/** Throws when a `count`, `for_each` or `dynamic` would make too many instances. */
export function withinInstanceLimit(source: Value, counted: boolean): Value {
  for (const { value } of outcomes(source)) {
    const size = isSequence(value) ? value.items.length : isMapping(value) ? value.entries.size : 0;
    if ((counted && value.kind === 'number' ? value.value : size) > LIMITS.instances) {
      throw new LimitExceeded(`it makes more than ${LIMITS.instances.toLocaleString('en-US')} instances`);
    }
  }
  return source;
}

/** Multiplies a resource or module call by its `count` or `for_each`. */
export function expand<T extends { readonly value: Value }>(
  module: ModuleInstance,
  declaration: Declaration,
  create: (repetition: Repetition) => T,
): Expansion<T> {
  const { attributes } = declaration.contents;
  const counted = attributes.has('count');
  const attribute = attributes.get(counted ? 'count' : 'for_each');
  const context = module.contextIn(declaration.file);
  if (!attribute) return single(module, declaration, create);
  const site = siteOf(module.contextIn(attribute.file), attribute.node);
  const name = `${attribute.node.name.text} of ${module.address.qualify(declaration.key)}`;
  const given = module.evaluation.named(name, site, () => {
    const value = evaluate(attribute.node.value, module.contextIn(attribute.file));
    const valid = eachBranch(counted ? convert(value, NUMBER) : value, counted ? validCount : validForEach);
    const limited = withinInstanceLimit(valid, counted);
    admit(module, declaration, Math.max(...outcomes(limited).map((each) => sizeOf(each.value))));
    return passThrough(limited, 'argument', site);
  });
  const source = asPlanned(given);
  const byKey = new Map(
    possibleElements(source, counted ? countedElements : keyedElements).map(({ id, key, value, presence }) => {
      const entries = new Map(
        counted
          ? [['index', key]]
          : [
              ['key', key],
              ['value', value],
            ],
      );
      const bound = bind(context, counted ? 'count' : 'each', object(entries));
      return [id, create({ key: id, presence: together(module.presence, presence), context: bound })] as const;
    }),
  );
  const value = eachBranch(source, (branch) => {
    if (branch.kind === 'unknown') return unknownInstances(branch, byKey.get(ANY_KEY)?.value);
    const elements = (counted ? countedElements(branch) : keyedElements(branch)) as Element[];
    const pairs = [...tabulate(elements).keys()].map((id) => [String(id), (byKey.get(id) as T).value] as const);
    return counted
      ? tuple(
          pairs.map(([, instance]) => instance),
          branch.trace,
        )
      : object(new Map(pairs), branch.trace);
  });
  return { instances: [...byKey.values()], source: given, value };
}

/** One instance with no key, which OpenTofu's `enabled` can switch off. */
function single<T extends { readonly value: Value }>(
  module: ModuleInstance,
  { lifecycle, key, file }: Declaration,
  create: (repetition: Repetition) => T,
): Expansion<T> {
  const enabled = lifecycle.attributes.get('enabled');
  const source = enabled && module.valueOf(`${key}.enabled`, enabled, 'argument');
  const presence = source ? withoutFailures(truthOf(asPlanned(source)), key) : ALWAYS;
  if (presence.kind === 'bool' && !presence.value) return { instances: [], source, value: nullOf(ANY, presence.trace) };
  const only = create({
    key: undefined,
    presence: together(module.presence, presence),
    context: module.contextIn(file),
  });
  return { instances: [only], source, value: source ? branchOn(presence, only.value, nullOf()) : only.value };
}

/** A plan that does not know which instances there are fails, so one that gets to an instance knows its key. */
function asPlanned(source: Value): Value {
  return retrace(source, (old) => ({ ...old, marks: old.marks & ~Mark.redacted, unknownIf: undefined }));
}

const admitted = new WeakMap<Evaluation, number>();

/** Throws when these instances, with the modules and groups inside each, would be too many for one root. */
function admit({ evaluation, node }: ModuleInstance, declaration: Declaration, count: number): void {
  const callee =
    node.definition.calls.get(declaration.name) === declaration ? node.children.get(declaration.name) : undefined;
  // One instance is no multiplication, and whatever is left must still be able to switch itself on.
  const total = (admitted.get(evaluation) ?? 0) + (count > 1 ? count * (callee?.weight ?? 1) : 0);
  if (total > LIMITS.instancesPerRoot) {
    throw new LimitExceeded(`this root has more than ${LIMITS.instancesPerRoot.toLocaleString('en-US')} instances`);
  }
  admitted.set(evaluation, total);
}

function sizeOf(branch: Settled): number {
  if (branch.kind === 'number') return branch.value;
  return isSequence(branch) ? branch.items.length : isMapping(branch) ? branch.entries.size : 1;
}

function unknownInstances(source: Unknown, any: Value | undefined): Value {
  return { ...derived('instances', [source, any ?? unevaluated('it has no instances', 'none')]), excludes: isNull };
}

function validCount(count: Settled): Value {
  if (count.kind === 'unknown') return { ...count, type: NUMBER };
  const isWhole = count.kind === 'number' && Number.isInteger(count.value) && count.value >= 0;
  return isWhole ? count : failure('count is not a whole number', count.trace);
}

function validForEach(collection: Settled): Value {
  const isStringSet = collection.kind === 'set' && collection.items.every((item) => item.kind === 'string');
  if (collection.kind === 'unknown' || isMapping(collection) || isStringSet) return collection;
  return failure('for_each is neither a map nor a set of strings', collection.trace);
}

function countedElements(count: Settled): Element[] | Unknown {
  if (count.kind !== 'number') return count.kind === 'unknown' ? count : [];
  return Array.from({ length: count.value }, (_, index) => ({ key: number(index), value: number(index) }));
}

export function keyedElements(collection: Settled): Element[] | Unknown {
  if (collection.kind === 'unknown') return collection;
  return isSequence(collection) || isMapping(collection) ? elementsOf(collection) : [];
}
