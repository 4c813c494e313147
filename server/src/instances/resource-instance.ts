import { siteOf } from '../expressions/context';
import type { Ask } from '../memo/footprint';
import type { Awaited, Dependencies, GraphResource } from '../project/dependencies';
import type { ArgumentFact } from '../providers/argument';
import type { NodeGroupArgument } from '../providers/eks-node-group';
import type { ProviderFacts } from '../providers/facts';
import { fillingOf } from '../providers/filled';
import { printKey, type Address, type InstanceKey } from '../terraform/address';
import { AttributePath } from '../terraform/attribute-path';
import type { ResourceDeclaration } from '../terraform/declarations';
import { Lifecycle } from '../terraform/lifecycle';
import { cached } from '../text/caching';
import { isBlank, isNullOrEmptyText } from '../values/blanks';
import { branchesOf, eachBranch, eachCombination } from '../values/choice';
import { convert } from '../values/convert';
import { withPart } from '../values/parts';
import { markDeeply, passThrough } from '../values/provenance';
import { termOf } from '../values/term';
import { pathOf, SECRET, trace, unknownOnlyIf, type Trace } from '../values/trace';
import { ANY, STRING } from '../values/types';
import { derived, isNull, sourcesOf, unknown } from '../values/unknown';
import {
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isTrue,
  tuple,
  type Mapping,
  type Settled,
  type Unknown,
  type Value,
} from '../values/value';
import { BodyInstance } from './body-instance';
import { DEFAULT_TAGS_TYPE, defaultTagsOf } from './default-tags';
import type { Evaluation } from './evaluation';
import type { ModuleInstance } from './module-instance';
import { onlyInReachOf } from './provider-place';
import { providerOfResource, type SelectedProvider } from './provider-selection';
import { askAwaited, askCreatesFirst } from './questions';
import type { Repetition } from './repetition';

/** The provider cannot tell "" from an argument that is left out. It computes either, or keeps the live value. */
export function isComputedInstead(fact: ArgumentFact | undefined, value: Value): boolean {
  return fact?.optionalComputed === true && isNullOrEmptyText(value);
}

function isLeftToProvider(fact: ArgumentFact | undefined, value: Settled): boolean {
  return value.kind === 'null' || isComputedInstead(fact, value);
}

/** An attribute that only the provider knows, or an output that cannot be seen. */
export function computedAttribute(address: Address, path: AttributePath, origin: Trace): Unknown {
  const unknownIf = { kind: 'attribute', address, path } as const;
  return unknown({ kind: 'resource', address, path }, `${address}.${path}`, ANY, unknownOnlyIf(origin, unknownIf));
}

/** A resource, nested block or module, as an object whose attributes are evaluated when asked for. */
export function wholeObject(
  address: Address,
  path: AttributePath,
  origin: Trace,
  member: (name: string) => Value,
): Unknown {
  const term = path.steps.length > 0 ? `${address}.${path}` : address.text;
  const value = unknown({ kind: 'resource', address, path }, term, ANY, origin);
  return { ...value, partUnknownIf: { kind: 'whole', address, path }, excludes: isNull, member };
}

/** One instance of a resource or data source. */
export class ResourceInstance {
  readonly address: Address;
  readonly key: InstanceKey;
  /** What a reference to this instance gives. */
  readonly value: Unknown;
  private readonly ownBody: BodyInstance;
  private readonly origin: Trace;

  constructor(
    private readonly holder: ModuleInstance,
    private readonly block: ResourceDeclaration,
    readonly repetition: Repetition,
  ) {
    const { key, context, address } = repetition;
    this.address = address;
    this.key = key;
    const takesBlocks = (path: string): boolean => this.factOf({ dotted: path })?.isBlock === true;
    this.ownBody = new BodyInstance(holder, block.key + printKey(key), block.contents, context, takesBlocks, block);
    this.origin = trace('computed', siteOf(context, block.node));
    this.value = this.view(this.ownBody, AttributePath.EMPTY);
    holder.evaluation.instances.set(address, this);
  }

  get module(): ModuleInstance {
    return this.used(this.holder);
  }

  /** Only its meta-arguments count as read. The rest is read through `body`. */
  get declaration(): ResourceDeclaration {
    return this.used(this.block);
  }

  /** True, or a choice of true and false. It includes the presence of the modules above. */
  get presence(): Value {
    return this.used(this.repetition.presence);
  }

  get body(): BodyInstance {
    return this.used(this.ownBody);
  }

  /** For a data source: what defers its read while it has a change pending. */
  get awaited(): readonly Awaited[] {
    return this.graph(askAwaited).awaitedBy(this.holder.node, this.block);
  }

  /** The resource whose `create_before_destroy` it has: itself, or one that depends on it. */
  get createsFirstBecauseOf(): GraphResource | undefined {
    return this.graph(askCreatesFirst).createsFirstBecauseOf(this.holder.node, this.block);
  }

  /** Whether it is still there when its successor is created. One with `destroy = false` is never taken away. */
  get createsFirst(): boolean {
    return this.lifecycle.forgets || this.createsFirstBecauseOf !== undefined;
  }

  get lifecycle(): Lifecycle {
    return Lifecycle.of(this.declaration);
  }

  get provider(): SelectedProvider {
    return providerOfResource(this);
  }

  /** The `count`, `for_each` or `enabled` of its block and of each call above it, nearest first. */
  get keySources(): Value[] {
    const { module, declaration } = this;
    const calls = module.callsAbove.map((call) => call.parent.callsOf(call.declaration.name));
    return [module.instancesOf(declaration.key), ...calls].flatMap((each) => each?.source ?? []);
  }

  /** What its provider does about an argument or nested block. */
  factOf(path: Pick<AttributePath, 'dotted'>): NodeGroupArgument | undefined {
    const { mode, type } = this.block;
    return mode === 'managed' ? this.facts.argumentsOf(type)?.get(path.dotted) : undefined;
  }

  /** One attribute, as another expression reads it. */
  attribute(name: string): Value {
    return this.attributeIn(this.body, AttributePath.of(name), name);
  }

  /** Whether its text gives an argument in every branch, and leaves it to the provider in none. */
  alwaysGives(path: AttributePath, value = this.body.argument(path.top)): boolean {
    return value !== undefined && !branchesOf(value).some((each) => isLeftToProvider(this.factOf(path), each));
  }

  /** Whether a value is sure to be its `id` or its `name`. A name whose changes are ignored need not be the written one. */
  isNamedBy(value: Value): boolean {
    return ['id', 'name'].some((name) => termOf(this.attribute(name)) === termOf(value));
  }

  /** The one among some that it finds under a name. */
  findByName(candidates: readonly ResourceInstance[], ...names: readonly Value[]): ResourceInstance | undefined {
    const namesakes = candidates.filter((each) => names.some((name) => each.isNamedBy(name)));
    return onlyInReachOf(this, namesakes);
  }

  private used<T>(part: T): T {
    if (this.holder.evaluation.tracker.isListening) this.repetition.noteUse();
    return part;
  }

  private graph(question: (block: Address) => Ask<Evaluation>): Dependencies {
    return this.module.graphAround(this.block, question);
  }

  private view(body: BodyInstance, path: AttributePath): Unknown {
    return wholeObject(this.address, path, this.origin, (name) => this.attributeIn(body, path.child(name), name));
  }

  private attributeIn(body: BodyInstance, path: AttributePath, name: string): Value {
    const { mode, type } = this.declaration;
    if (type === DEFAULT_TAGS_TYPE && path.top === 'tags') return defaultTagsOf(this.provider, this.computed(path));
    const value = this.lifecycle.ignores(path) ? this.provided(path) : this.configured(body, path, name);
    return this.facts.isSensitive(mode, type, path.dotted) ? markDeeply(value, SECRET) : value;
  }

  /** What the configuration sets is known at plan time. The rest, and what it ignores, is the provider's. */
  private configured(body: BodyInstance, path: AttributePath, name: string): Value {
    const written = body.argument(name);
    if (!written) return this.blocksAsValue(body, path, name);
    const kept = this.lifecycle
      .ignoredInside(path)
      .reduce(
        (value, steps) => withPart(value, steps, this.provided(AttributePath.of(...path.steps, ...steps))),
        written,
      );
    return eachBranch(kept, (each) => {
      if (isLeftToProvider(this.factOf(path), each))
        return passThrough(this.provided(path), 'selected', undefined, [each.trace]);
      if (this.block.mode === 'data' && path.dotted === 'tags' && isMapping(each)) return this.foundTags(path, each);
      // Whoever reads a set gets it in its own order, and not as it was written.
      const fact = isSequence(each) ? this.factOf(path) : undefined;
      return fact?.isSet ? convert(each, { kind: 'set', element: fact.type === 'set(string)' ? STRING : ANY }) : each;
    });
  }

  /** A data source answers with all the tags that it finds, and not only with those that it was asked for. */
  private foundTags(path: AttributePath, asked: Mapping): Value {
    const found = this.provided(path);
    if (isKnown(found)) return found;
    // A read that is deferred still has the tags that it is asked for.
    const merged = derived('merge()', [found, asked]);
    return { ...merged, trace: unknownOnlyIf(merged.trace, asked.trace.unknownIf) };
  }

  private blocksAsValue(body: BodyInstance, path: AttributePath, name: string): Value {
    const blocks = body.blocks(name);
    const fact = this.factOf(path);
    const staysEmpty = fact?.isBlock === true && !fact.optionalComputed && !body.damaged;
    if (blocks.some((block) => block.standsForMany)) return this.openBlocks(path);
    const origin = trace(
      'computed',
      this.origin.site,
      undefined,
      body.forEachsOf(name).map((each) => each.trace),
    );
    return eachCombination(
      blocks.map((block) => block.presence),
      (presences) => {
        if (presences.some(({ kind }) => kind !== 'bool')) return this.openBlocks(path);
        const views = blocks
          .filter((_, at) => isTrue(presences[at]))
          .map((block, at) => this.view(block.body, path.child(at)));
        return views.length > 0 || staysEmpty ? tuple(views, origin) : this.provided(path);
      },
    );
  }

  /** Blocks that are written, but whose number cannot be known. */
  private openBlocks(path: AttributePath): Unknown {
    return { ...this.computed(path), partUnknownIf: { kind: 'whole', address: this.address, path } };
  }

  private provided(path: AttributePath): Value {
    const value = this.computed(path);
    return this.holder.evaluation.live?.(this, value, path) ?? value;
  }

  private computed(path: AttributePath): Unknown {
    const value = computedAttribute(this.address, path, this.origin);
    const filling = fillingOf(this.block.type, path.dotted);
    // An argument of that name which is merely optional stays empty.
    const fact = filling && this.factOf(path);
    if (!filling || (fact && !fact.required && !fact.optionalComputed)) return value;
    // A numeral is left untyped, so that to write it as text makes no other value.
    return { ...value, excludes: isBlank, ...(filling === 'text' ? { type: STRING } : { isNumeral: true }) };
  }

  private get facts(): ProviderFacts {
    return this.holder.evaluation.project.facts;
  }
}

/** Works something out once for each instance, and hides nothing of what that read. */
export function cachedByInstance<T>(compute: (instance: ResourceInstance) => T): typeof compute {
  const tracked = cached((instance: ResourceInstance) =>
    instance.module.evaluation.tracker.track(() => compute(instance)),
  );
  return (instance) => instance.module.evaluation.tracker.use(tracked(instance));
}

/** The same for a search, which a later revision is spared too if it finds nothing. */
export function quietByInstance<T>(find: (instance: ResourceInstance) => readonly T[]): typeof find {
  return cachedByInstance((instance) =>
    instance.module.evaluation.tracker.unlessQuiet({ asker: find, subject: instance.address.text }, () =>
      find(instance),
    ),
  );
}

/** The attribute that a value is, whether it is unknown or has its live value. */
export function attributeBehind(
  evaluation: Evaluation,
  value: Value,
): { readonly instance: ResourceInstance; readonly path: AttributePath } | undefined {
  const isLive = evaluation.live !== undefined && isPrimitive(value);
  const source = value.kind === 'unknown' ? value.cause : isLive ? pathOf(value.trace).at(-1)?.unknownIf : undefined;
  if (source?.kind !== 'resource' && source?.kind !== 'attribute') return undefined;
  const instance = evaluation.instances.get(source.address);
  // A value that is computed from one attribute has the same condition as that.
  if (!instance || (isLive && termOf(instance.attribute(source.path.top)) !== termOf(value))) return undefined;
  return { instance, path: source.path };
}

/** The resource instances whose computed attributes have a part in a value. */
export function resourcesBehind(evaluation: Evaluation, value: Value): ResourceInstance[] {
  const instances = sourcesOf(value).flatMap(({ cause }) =>
    cause.kind === 'resource' ? (evaluation.instances.get(cause.address) ?? []) : [],
  );
  return [...new Set(instances)];
}
