import { LimitExceeded } from '../expressions/budget';
import { bind, siteOf, type Context } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { withoutFailures } from '../expressions/try';
import { Observation } from '../memo/footprint';
import { LIMITS } from '../project/limits';
import type { Attribute } from '../syntax/tree';
import { ANY_KEY, type Address, type InstanceKey } from '../terraform/address';
import type { CallDeclaration, Declaration, Declared, ResourceDeclaration } from '../terraform/declarations';
import { eachBranch, outcomes } from '../values/choice';
import { atLeast, branchOn, truthOf } from '../values/conditions';
import { convert } from '../values/convert';
import { fingerprintOf } from '../values/fingerprint';
import { anyElementOf, elementsOf, keysBehind, type Element } from '../values/iteration';
import { passThrough, retrace } from '../values/provenance';
import { Mark } from '../values/trace';
import { ANY, NUMBER } from '../values/types';
import { derived, isNull, unevaluated } from '../values/unknown';
import { bool, failure, isMapping, isSequence, nullOf, number, object, tuple, type Settled, type Unknown, type Value } from '../values/value';
import type { Evaluation } from './evaluation';
import type { ModuleInstance } from './module-instance';
import { ElementObserver } from './observer';
import { askKeys } from './questions';

export interface Repetition {
  readonly key: InstanceKey;
  /** True, or a choice of true and false: whether the instance exists. */
  readonly presence: Value;
  /** Has `each` or `count` bound. */
  readonly context: Context;
  readonly address: Address;
  /** Its own element of a `count` or `for_each`. */
  readonly element: PossibleElement | undefined;
  /** Notes what it rests on: the meta-arguments of its block and of the calls above, and its being there. */
  noteUse(): void;
}

export class Expansion<T> {
  constructor(
    readonly instances: readonly T[],
    /** What a reference to the whole resource or module call gives. */
    readonly value: Value,
    private readonly useSource: () => Value | undefined,
  ) {}

  /** The value of `count`, `for_each` or `enabled`, if there is one. */
  get source(): Value | undefined {
    return this.useSource();
  }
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

type Repeated = ResourceDeclaration | CallDeclaration;

/** Multiplies a resource, module call or provider by its `count` or `for_each`. */
export function expand<T extends { readonly value: Value }>(
  module: ModuleInstance,
  declaration: Declaration | Repeated,
  create: (repetition: Repetition) => T,
): Expansion<T> {
  const { attributes } = declaration.contents;
  const counted = attributes.has('count');
  const attribute = attributes.get(counted ? 'count' : 'for_each');
  if (!attribute) return single(module, declaration, create);

  const { tracker } = module.evaluation;
  const given = tracker.track(() => sourceOf(module, declaration, attribute, counted));
  const source = asPlanned(given.value);
  const context = module.contextIn(declaration.file);
  const byKey = new Map<PossibleElement['id'], T>();
  for (const element of possibleElements(source, counted ? countedElements : keyedElements)) {
    const { id, key, value, presence } = element;
    const address = addressOf(module, declaration, id);
    const each = !counted && 'mode' in declaration ? new ElementObserver(tracker, address, value) : undefined;
    const names = counted ? new Map([['index', key]]) : new Map([['key', key], ['value', value]]);
    const noteUse = (): void => {
      noteHeader(module, declaration);
      if (each) each.noteMember();
      else tracker.use(given);
    };
    const bound = bind({ ...context, each }, counted ? 'count' : 'each', object(names));
    byKey.set(id, create({ key: id, presence: together(module.presence, presence), context: bound, address, element, noteUse }));
  }
  const value = eachBranch(source, (branch) => {
    if (branch.kind === 'unknown') return unknownInstances(branch, byKey.get(ANY_KEY)?.value);
    const instanceAt = (id: PossibleElement['id']): Value => (byKey.get(id) as T).value;
    const ids = isMapping(branch) ? [...byKey.keys()].filter((id) => branch.entries.has(id as string)) : idsOf(branch, counted);
    return counted ? tuple(ids.map(instanceAt), branch.trace) : object(new Map(ids.map((id) => [String(id), instanceAt(id)])), branch.trace);
  });
  if (counted || !('mode' in declaration)) tracker.use(given);
  else noteKeys(module, declaration, value);
  return new Expansion([...byKey.values()], value, () => tracker.use(given));
}

function idsOf(branch: Settled, counted: boolean): PossibleElement['id'][] {
  return [...tabulate(counted ? countedElements(branch) : keyedElements(branch)).keys()];
}

function sourceOf(module: ModuleInstance, declaration: Declaration | Repeated, { file, node }: Declared<Attribute>, counted: boolean): Value {
  module.noteText(declaration, { member: node.name.text });
  const site = siteOf(module.contextIn(file), node);
  return module.evaluation.named(`${node.name.text} of ${module.address.qualify(declaration.key)}`, site, () => {
    const value = evaluate(node.value, module.contextIn(file));
    const valid = eachBranch(counted ? convert(value, NUMBER) : value, counted ? validCount : validForEach);
    const limited = withinInstanceLimit(valid, counted);
    admit(module, declaration, Math.max(...outcomes(limited).map((each) => sizeOf(each.value))));
    return passThrough(limited, 'argument', site);
  });
}

/** Whoever lists the instances of a `for_each` rests on their keys, and not on what each is given. */
function noteKeys({ evaluation, address }: ModuleInstance, declaration: Repeated, instances: Value): void {
  evaluation.tracker.note(new Observation(askKeys(address.child(declaration)), fingerprintOf(instances)));
}

function noteHeader(module: ModuleInstance, declaration: Declaration): void {
  module.call?.noteUse();
  module.noteText(declaration, 'header');
}

function addressOf({ address }: ModuleInstance, declaration: Declaration | Repeated, key: InstanceKey): Address {
  return 'mode' in declaration ? address.child(declaration, key) : address;
}

/** One instance with no key, which OpenTofu's `enabled` can switch off. */
function single<T extends { readonly value: Value }>(
  module: ModuleInstance,
  declaration: Declaration,
  create: (repetition: Repetition) => T,
): Expansion<T> {
  const { lifecycle, key, file } = declaration;
  const { tracker } = module.evaluation;
  const enabled = lifecycle.attributes.get('enabled');
  const given = enabled && tracker.track(() => module.valueOf(`${key}.enabled`, enabled, 'argument'));
  const useSource = (): Value | undefined => given && tracker.use(given);
  const source = useSource();
  const presence = source ? withoutFailures(truthOf(asPlanned(source)), key) : ALWAYS;
  if (presence.kind === 'bool' && !presence.value) return new Expansion<T>([], nullOf(ANY, presence.trace), useSource);
  const only = create({
    key: undefined,
    presence: together(module.presence, presence),
    context: module.contextIn(file),
    address: addressOf(module, declaration, undefined),
    element: undefined,
    noteUse() {
      noteHeader(module, declaration);
      useSource();
    },
  });
  return new Expansion([only], source ? branchOn(presence, only.value, nullOf()) : only.value, useSource);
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
