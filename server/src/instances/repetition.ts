import { LimitExceeded } from '../expressions/budget';
import { bind, siteOf, type Context } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { withoutFailures } from '../expressions/try';
import { Observation, type Footprint, type Tracked } from '../memo/footprint';
import { LIMITS } from '../project/limits';
import type { Attribute } from '../syntax/tree';
import { ANY_KEY, type Address, type InstanceKey } from '../terraform/address';
import {
  CALL_META_ARGUMENTS,
  mayBeHalfTyped,
  repeatedBy,
  type CallDeclaration,
  type Declaration,
  type Declared,
  type ResourceDeclaration,
} from '../terraform/declarations';
import { obtain } from '../text/caching';
import { branchesOf, eachBranch, outcomes } from '../values/choice';
import { atLeast, branchOn, truthOf } from '../values/conditions';
import { convert } from '../values/convert';
import { fingerprintOfShape } from '../values/fingerprint';
import { intactOf, withIntact } from '../values/intact';
import { anyElementOf, elementsOf, lengthOfUnknown, type Element } from '../values/iteration';
import { partAt } from '../values/parts';
import { passThrough, retrace } from '../values/provenance';
import { termOf } from '../values/term';
import { unredacted, type Binding } from '../values/trace';
import { ANY, NUMBER } from '../values/types';
import { derived, isNull, isSyntaxError, unevaluated } from '../values/unknown';
import {
  bool,
  failure,
  isFalse,
  isKnown,
  isMapping,
  isSequence,
  nullOf,
  number,
  object,
  tuple,
  UNSET,
  type Settled,
  type Unknown,
  type Value,
} from '../values/value';
import type { Evaluation } from './evaluation';
import type { ModuleInstance } from './module-instance';
import { ElementObserver } from './observer';
import { askKeys } from './questions';

/** One instance of a resource, module call or provider. A large `for_each` makes many that nothing looks into. */
export class Repetition {
  readonly key: InstanceKey;
  readonly address: Address;
  private readonly each: ElementObserver | undefined;
  private boundContext: Context | undefined;
  private basis: Footprint<Evaluation> | undefined;

  constructor(
    private readonly block: RepeatedBlock,
    /** Its own element of a `count` or `for_each`. */
    readonly element: PossibleElement | undefined,
    private readonly ownPresence: Value,
  ) {
    const { module, declaration, by } = block;
    this.key = element?.id;
    this.address = 'mode' in declaration ? module.address.child(declaration, this.key) : module.address;
    const observesElement = element && by === 'for_each' && 'mode' in declaration;
    this.each = observesElement
      ? new ElementObserver(module.evaluation.tracker, this.address, element.value)
      : undefined;
  }

  /** True, or a choice of true and false: whether the instance exists. */
  get presence(): Value {
    return together(this.block.module.presence, this.ownPresence);
  }

  /** Its block, its element or a call above it has a syntax error, so that any of its values may be missing. */
  get isHalfTyped(): boolean {
    this.noteUse();
    const { module, declaration } = this.block;
    const value = this.element?.value;
    const hasBrokenElement = value?.kind === 'unknown' && (value.intact !== undefined || isSyntaxError(value));
    // An input of a call that may be half typed is an unknown by itself.
    const isDamaged =
      'mode' in declaration && declaration.mode === 'module'
        ? CALL_META_ARGUMENTS.some((name) => mayBeHalfTyped(declaration.contents, name))
        : declaration.contents.damaged;
    return isDamaged || hasBrokenElement || (module.call?.repetition.isHalfTyped ?? false);
  }

  /** Whether `count` or `for_each` makes it, and each call above it. The one has numbers for keys, the other text. */
  get keyKinds(): string {
    this.noteUse();
    return `${this.block.module.call?.repetition.keyKinds ?? ''} ${this.block.by ?? ''}`.trim();
  }

  /** Has `each` or `count` bound. */
  get context(): Context {
    if (!this.boundContext) {
      const { module, declaration, by } = this.block;
      const { element, each } = this;
      const context = { ...module.contextIn(declaration.file), each };
      if (!element) this.boundContext = context;
      else if (by === 'count') this.boundContext = bind(context, 'count', object(new Map([['index', element.key]])));
      else this.boundContext = bind(context, 'each', elementAsObject(element));
    }
    return this.boundContext;
  }

  /** Notes what it rests on: the meta-arguments of its block and of the calls above, and its being there. */
  noteUse(): void {
    const { module, declaration, source } = this.block;
    const { tracker } = module.evaluation;
    if (!tracker.isListening) return;
    this.basis ??= tracker.track(() => {
      module.call?.repetition.noteUse();
      module.noteText(declaration, 'header');
      if (this.each) this.each.noteMember();
      else if (source) tracker.use(source);
    }).footprint;
    tracker.note(this.basis);
  }
}

/** What all the instances of one block share. */
interface RepeatedBlock {
  readonly module: ModuleInstance;
  readonly declaration: Declaration | ResourceDeclaration | CallDeclaration;
  readonly by: 'count' | 'for_each' | undefined;
  /** The value of `count`, `for_each` or `enabled`. */
  readonly source: Tracked<Evaluation, Value> | undefined;
}

/** What `each`, or the iterator of a `dynamic` block, stands for. */
export function elementAsObject({ key, value }: Element): Value {
  return object(
    new Map([
      ['key', key],
      ['value', value],
    ]),
  );
}

/** All the instances of one block. */
export class Expansion<T> {
  private whole: Value | undefined;

  constructor(
    private readonly block: RepeatedBlock,
    readonly instances: readonly T[],
    private readonly gather: () => Value,
  ) {}

  /** What a reference to the whole resource or module call gives. */
  get value(): Value {
    return (this.whole ??= this.block.module.evaluation.tracker.unheard(this.gather));
  }

  /** The value of `count`, `for_each` or `enabled`, if there is one. */
  get source(): Value | undefined {
    const { module, source } = this.block;
    return source && module.evaluation.tracker.use(source);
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
  around?: Binding,
): PossibleElement[] {
  const plain = isKnown(source) ? elementsIn(source) : undefined;
  if (Array.isArray(plain)) {
    const presence = bool(true, source.trace);
    return plain.map((element, at) => ({ id: idOf(element, at), presence, key: element.key, value: element.value }));
  }
  const tables = new Map<Settled, Map<PossibleElement['id'], Element>>();
  const tableOf = (branch: Settled): Map<PossibleElement['id'], Element> =>
    obtain(tables, branch, () => tabulate(elementsIn(branch), around));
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
  // It stays a question even where the answer is known, as it is also what tells one set of keys from another.
  const size = collection.type.kind === 'number' ? collection : { ...lengthOfUnknown(collection), excludes: isNull };
  return atLeast(size, number(1));
}

function tabulate(elements: Element[] | Unknown, around?: Binding): Map<PossibleElement['id'], Element> {
  if (Array.isArray(elements)) return new Map(elements.map((element, position) => [idOf(element, position), element]));
  const intact = intactOf(elements);
  return tabulate(intact ? elementsOf(intact) : []).set(ANY_KEY, freeElementOf(elements, around));
}

/** Inside a repetition over the same collection, it must be another element than that one's. */
function freeElementOf(collection: Unknown, around: Binding | undefined): Element {
  const taken = new Set<string>();
  for (let binding = around; binding; binding = binding.outer)
    taken.add(termOf(partAt(binding.value, ['key']) ?? UNSET));
  for (let label = ''; ; label += '+') {
    const element = anyElementOf(collection, label);
    if (!taken.has(termOf(element.key))) return element;
  }
}

function idOf({ key }: Element, position: number): string | number {
  return key.kind === 'string' ? key.value : position;
}

/** Throws when a `count`, `for_each` or `dynamic` would make too many instances. */
export function withinInstanceLimit(source: Value, counted: boolean): Value {
  if (mostInstances(source, counted) > LIMITS.instances)
    throw new LimitExceeded(`it makes more than ${LIMITS.instances.toLocaleString('en-US')} instances`);
  return source;
}

/** Multiplies a resource, module call or provider by its `count` or `for_each`. */
export function expand<T extends { readonly value: Value }>(
  module: ModuleInstance,
  declaration: RepeatedBlock['declaration'],
  create: (repetition: Repetition) => T,
): Expansion<T> {
  const by = repeatedBy(declaration);
  const attribute = by && declaration.contents.attributes.get(by);
  if (!attribute || by === 'enabled') return single(module, declaration, create);

  const { tracker } = module.evaluation;
  const given = tracker.track(() => sourceOf(module, declaration, attribute));
  // Whoever lists the instances of a for_each rests on their keys, and not on what each is given.
  if (by === 'count' || !('mode' in declaration)) tracker.use(given);
  else tracker.note(new Observation(askKeys(module.address.child(declaration)), fingerprintOfShape(given.value)));

  const [block, source] = [{ module, declaration, by, source: given } as const, asPlanned(given.value)];
  const elementsIn = by === 'count' ? countedElements : keyedElements;
  const elements = possibleElements(source, elementsIn);
  const instances = elements.map((element) => create(new Repetition(block, element, element.presence)));
  return new Expansion(block, instances, () => {
    const byKey = new Map(elements.map(({ id }, at) => [id, (instances[at] as T).value]));
    return eachBranch(source, (branch) => {
      if (branch.kind === 'unknown') {
        const intact =
          branch.intact && [...branch.intact.entries.keys()].map((id) => [id, byKey.get(id) as Value] as const);
        return withIntact(unknownInstances(branch, byKey.get(ANY_KEY)), intact && object(new Map(intact)));
      }
      const pairs = [...tabulate(elementsIn(branch)).keys()].map((id) => [String(id), byKey.get(id) as Value] as const);
      return by === 'count'
        ? tuple(
            pairs.map(([, instance]) => instance),
            branch.trace,
          )
        : object(new Map(pairs), branch.trace);
    });
  });
}

function sourceOf(module: ModuleInstance, declaration: Declaration, { file, node }: Declared<Attribute>): Value {
  const [name, context] = [node.name.text, module.contextIn(file)];
  const [counted, site] = [name === 'count', siteOf(context, node)];
  module.noteText(declaration, { member: name });
  return module.evaluation.named(`${name} of ${module.address.qualify(declaration.key)}`, site, () => {
    const value = evaluate(node.value, context);
    const valid = eachBranch(counted ? convert(value, NUMBER) : value, counted ? validCount : validForEach);
    const limited = withinInstanceLimit(valid, counted);
    admit(module, declaration, mostInstances(limited, counted));
    return passThrough(limited, 'argument', site);
  });
}

/** One instance with no key, which OpenTofu's `enabled` can switch off. */
function single<T extends { readonly value: Value }>(
  module: ModuleInstance,
  declaration: Declaration,
  create: (repetition: Repetition) => T,
): Expansion<T> {
  const { lifecycle, key } = declaration;
  const { tracker } = module.evaluation;
  const enabled = lifecycle.attributes.get('enabled');
  const source = enabled && tracker.track(() => module.valueOf(`${key}.enabled`, enabled, 'argument'));
  const block = { module, declaration, by: undefined, source };
  const presence = source ? withoutFailures(truthOf(asPlanned(tracker.use(source))), key) : ALWAYS;
  if (isFalse(presence)) return new Expansion<T>(block, [], () => nullOf(ANY, presence.trace));
  const only = create(new Repetition(block, undefined, presence));
  return new Expansion(block, [only], () => (source ? branchOn(presence, only.value, nullOf()) : only.value));
}

/** A plan that does not know which instances there are fails, so one that gets to an instance knows its key. */
function asPlanned(source: Value): Value {
  // It fails for sensitive keys too, so the mark on a collection that we do not know is a member's.
  return retrace(source, (old) => ({ ...(source.kind === 'unknown' ? old : unredacted(old)), unknownIf: undefined }));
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

function mostInstances(source: Value, counted: boolean): number {
  const sizes = branchesOf(source).map((branch) => {
    if (counted && branch.kind === 'number') return branch.value;
    if (branch.kind === 'unknown') return 1 + (branch.intact?.entries.size ?? 0);
    return isSequence(branch) ? branch.items.length : isMapping(branch) ? branch.entries.size : 1;
  });
  return Math.max(...sizes);
}

function unknownInstances(source: Unknown, any: Value | undefined): Unknown {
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
