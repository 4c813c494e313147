import { siteOf } from '../expressions/context';
import type { ProviderFacts } from '../providers/facts';
import { printKey, type Address, type InstanceKey } from '../terraform/address';
import { AttributePath } from '../terraform/attribute-path';
import type { ResourceDeclaration } from '../terraform/declarations';
import { Lifecycle } from '../terraform/lifecycle';
import { isBlank } from '../values/blanks';
import { eachBranch, eachCombination } from '../values/choice';
import { withPart } from '../values/parts';
import { markDeeply, passThrough } from '../values/provenance';
import { SECRET, trace, unknownOnlyIf, type Trace } from '../values/trace';
import { ANY, STRING, type Type } from '../values/types';
import { isNull, unknown } from '../values/unknown';
import { isTrue, tuple, type Unknown, type Value } from '../values/value';
import { BodyInstance } from './body-instance';
import type { ModuleInstance } from './module-instance';
import { selectedProvider } from './provider-selection';
import type { Repetition } from './repetition';

/** Attributes that a provider always fills in, when the resource has them at all. */
const NEVER_BLANK: ReadonlyMap<string, Type> = new Map([
  ...['id', 'arn', 'name', 'key_name'].map((name) => [name, STRING] as const),
  ...['latest_version', 'default_version'].map((name) => [name, ANY] as const),
]);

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
  /** True, or a choice of true and false. It includes the presence of the modules above. */
  readonly presence: Value;
  readonly body: BodyInstance;
  /** What a reference to this instance gives. */
  readonly value: Unknown;
  private readonly origin: Trace;

  constructor(
    readonly module: ModuleInstance,
    readonly declaration: ResourceDeclaration,
    { key, presence, context }: Repetition,
  ) {
    this.address = module.address.child(declaration, key);
    this.key = key;
    this.presence = presence;
    this.body = new BodyInstance(module, declaration.key + printKey(key), declaration.contents, context);
    this.origin = trace('computed', siteOf(context, declaration.node));
    this.value = this.view(this.body, AttributePath.EMPTY);
    module.evaluation.instances.set(this.address, this);
  }

  get lifecycle(): Lifecycle {
    return Lifecycle.of(this.declaration);
  }

  /** The arguments of the `provider` block that it uses, where the configuration has one. */
  get provider(): BodyInstance | undefined {
    return selectedProvider(this);
  }

  /** One attribute, as another expression reads it. */
  attribute(name: string): Value {
    return this.attributeIn(this.body, AttributePath.of(name), name);
  }

  private view(body: BodyInstance, path: AttributePath): Unknown {
    return wholeObject(this.address, path, this.origin, (name) => this.attributeIn(body, path.child(name), name));
  }

  private attributeIn(body: BodyInstance, path: AttributePath, name: string): Value {
    const value = this.lifecycle.ignores(path) ? this.computed(path) : this.configured(body, path, name);
    const { mode, type } = this.declaration;
    return this.facts.isSensitive(mode, type, path.dotted) ? markDeeply(value, SECRET) : value;
  }

  /** What the configuration sets is known at plan time. The rest, and what it ignores, is the provider's. */
  private configured(body: BodyInstance, path: AttributePath, name: string): Value {
    const written = body.argument(name);
    if (!written) return this.blocksAsValue(body, path, name);
    const kept = this.lifecycle
      .ignoredInside(path)
      .reduce(
        (value, steps) => withPart(value, steps, this.computed(AttributePath.of(...path.steps, ...steps))),
        written,
      );
    return eachBranch(kept, (each) =>
      each.kind === 'null' ? passThrough(this.computed(path), 'selected', undefined, [each.trace]) : each,
    );
  }

  private blocksAsValue(body: BodyInstance, path: AttributePath, name: string): Value {
    const blocks = body.blocks(name);
    const { mode, type } = this.declaration;
    const fact = mode === 'managed' ? this.facts.argumentsOf(type)?.get(path.dotted) : undefined;
    const staysEmpty = fact?.isBlock === true && !fact.optionalComputed && !body.contents.damaged;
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
        return views.length > 0 || staysEmpty ? tuple(views, origin) : this.computed(path);
      },
    );
  }

  /** Blocks that are written, but whose number cannot be known. */
  private openBlocks(path: AttributePath): Unknown {
    return { ...this.computed(path), partUnknownIf: { kind: 'whole', address: this.address, path } };
  }

  private computed(path: AttributePath): Unknown {
    const value = computedAttribute(this.address, path, this.origin);
    const type = path.steps.length === 1 ? NEVER_BLANK.get(path.top) : undefined;
    return type ? { ...value, type, excludes: isBlank } : value;
  }

  private get facts(): ProviderFacts {
    return this.module.evaluation.project.facts;
  }
}
