import { parseExpression } from '../syntax/fragments';
import type { Expression } from '../syntax/tree';
import { stepsOf } from './attribute-path';

/** The key of the one instance that stands for all those of a `count` or `for_each` that cannot be known. */
export const ANY_KEY = Symbol('any key');
export type InstanceKey = string | number | typeof ANY_KEY | undefined;

export type ResourceMode = 'managed' | 'data';

/** A module call or a resource, as its own module names it. */
export interface LocalName {
  readonly mode: ResourceMode | 'module';
  /** Empty for a module call. */
  readonly type: string;
  readonly name: string;
}

/** `module.eks["a"]` or `aws_eks_node_group.x[0]`: one part of an address. */
export interface Segment extends LocalName {
  readonly key: InstanceKey;
}

/** The call that stands for a Terragrunt unit. To Terraform its module is the root, so no address inside shows it. */
export const UNIT_CALL = { mode: 'module', type: '', name: 'the unit' } as const;

export function isUnitCall(call: { readonly name: string } | undefined): boolean {
  return call?.name === UNIT_CALL.name;
}

/** `module.NAME`, `TYPE.NAME` or `data.TYPE.NAME`. */
export function printName({ mode, type, name }: LocalName): string {
  if (name === UNIT_CALL.name) return name;
  return mode === 'module' ? `module.${name}` : mode === 'data' ? `data.${type}.${name}` : `${type}.${name}`;
}

export function isSameName(left: LocalName, right: LocalName | undefined): boolean {
  return left.name === right?.name && left.type === right.type && left.mode === right.mode;
}

/** An open key may be any. It stands for none too, as Terraform moves `x` to `x[0]` by itself. */
export function keyStandsFor(own: InstanceKey, other: InstanceKey): boolean {
  return own === other || own === ANY_KEY;
}

/** For two instances that are there at once, where nothing moves. */
export function mayBeSameKey(left: InstanceKey, right: InstanceKey): boolean {
  return (left === undefined) === (right === undefined) && (keyStandsFor(left, right) || keyStandsFor(right, left));
}

export function printKey(key: InstanceKey): string {
  if (key === undefined) return '';
  return key === ANY_KEY ? '[*]' : `[${JSON.stringify(key)}]`;
}

/** How many names make a whole reference that starts with this one. */
export function namesNeededAfter(first: unknown): number {
  return first === 'data' || first === 'resource' || first === 'ephemeral' ? 3 : 2;
}

/** Reads a call's or a resource's name from the start of some steps, and says how many it took. An ephemeral resource has none. */
export function localNameIn(steps: readonly unknown[]): { name: LocalName; length: number } | undefined {
  const [first] = steps;
  const length = namesNeededAfter(first);
  const [type, name] = [steps[length - 2], steps[length - 1]];
  if (typeof type !== 'string' || typeof name !== 'string' || first === 'ephemeral') return undefined;
  if (first === 'module') return { name: { mode: 'module', type: '', name }, length };
  return { name: { mode: first === 'data' ? 'data' : 'managed', type, name }, length };
}

/** Where an instance of a module or a resource is, from the root down. Compare two with `equals`. */
export class Address {
  static readonly ROOT = new Address([], '', undefined);

  private constructor(
    readonly segments: readonly Segment[],
    /** As Terraform prints it. */
    readonly text: string,
    private readonly holder: Address | undefined,
  ) {}

  static of(segments: readonly Segment[]): Address {
    return segments.reduce((address, segment) => address.child(segment, segment.key), Address.ROOT);
  }

  /** As written in `moved`, `removed` or `import`. A key that is no literal stands for any key. */
  static parse(expression: Expression): Address | undefined {
    const written = stepsOf(expression);
    const segments: Segment[] = [];
    for (let rest = written ?? []; rest.length > 0;) {
      const found = localNameIn(rest.map((step) => step.name));
      if (!found) return undefined;
      const index = rest[found.length]?.index;
      const literal = index?.kind === 'literal' ? index.value : undefined;
      const key: InstanceKey = typeof literal === 'string' || typeof literal === 'number' ? literal : index && ANY_KEY;
      segments.push({ ...found.name, key });
      rest = rest.slice(found.length + (index ? 1 : 0));
    }
    return written && Address.of(segments);
  }

  /** As Terraform prints it. */
  static fromText(text: string): Address | undefined {
    return Address.parse(parseExpression(text).expression);
  }

  child({ mode, type, name }: LocalName, key?: InstanceKey): Address {
    const segment: Segment = { mode, type, name, key };
    return new Address([...this.segments, segment], this.qualify(printName(segment) + printKey(key)), this);
  }

  /** A name inside this module, such as `local.x`, with the module's address before it. */
  qualify(name: string): string {
    return this.text === '' || this.text === UNIT_CALL.name ? name : `${this.text}.${name}`;
  }

  get last(): Segment | undefined {
    return this.segments.at(-1);
  }

  /** The type of its resource; empty for a module. */
  get type(): string {
    return this.last?.type ?? '';
  }

  /** The module instance that holds it. */
  get parent(): Address {
    return this.holder ?? this;
  }

  /** It stands for instances whose keys cannot be known. */
  get isOpen(): boolean {
    return this.segments.some(({ key }) => key === ANY_KEY);
  }

  withKey(key: InstanceKey): Address {
    return this.last ? this.parent.child(this.last, key) : this;
  }

  /** The block in the configuration, whichever instance it is. */
  withoutKeys(): Address {
    return Address.of(this.segments.map((segment) => ({ ...segment, key: undefined })));
  }

  /** Its text without the modules above it, which is enough to recognise it. */
  get shortText(): string {
    return Address.of(this.segments.slice(-1)).text;
  }

  /** Its text as seen from a module, if it is inside that. */
  textWithin(module: Address): string {
    return this.text.startsWith(module.qualify('')) ? this.text.slice(module.qualify('').length) : this.text;
  }

  /** The rest of it below a module, in any of that module's instances. */
  below(module: Address): readonly Segment[] | undefined {
    const isInside = module.segments.every((segment, at) => isSameName(segment, this.segments[at]));
    return isInside ? this.segments.slice(module.segments.length) : undefined;
  }

  /** Whether the two may be one instance, given that an open key of either may be any. */
  mayBe(other: Address): boolean {
    const fits = (segment: Segment, at: number): boolean =>
      isSameName(segment, other.segments[at]) && mayBeSameKey(segment.key, other.segments[at]?.key);
    return this.segments.length === other.segments.length && this.segments.every(fits);
  }

  /** Whether it is the other, given that an open key may be any. A unit's call, which no plan shows, is passed over. */
  standsFor(other: Address): boolean {
    const keys = other.segments.map(({ key }) => key);
    const fits = this.segments.slice(-keys.length).every(({ key }, at) => keyStandsFor(key, keys[at]));
    return fits && this.withoutKeys().equals(other.withoutKeys());
  }

  equals(other: Address | undefined): boolean {
    return this.text === other?.text;
  }

  toString(): string {
    return this.text;
  }
}

export class AddressMap<T> {
  private readonly entries = new Map<string, T>();

  get(address: Address): T | undefined {
    return this.entries.get(address.text);
  }

  set(address: Address, value: T): void {
    this.entries.set(address.text, value);
  }

  values(): T[] {
    return [...this.entries.values()];
  }
}

export function exactlyKeyed<T extends { readonly key: InstanceKey }>(
  all: readonly T[] = [],
  wanted: InstanceKey,
): T | undefined {
  return all.find(({ key }) => key === wanted);
}

/** An instance whose key cannot be known here stands for any key. */
export function keyed<T extends { readonly key: InstanceKey }>(
  all: readonly T[] = [],
  wanted: InstanceKey,
): T | undefined {
  return exactlyKeyed(all, wanted) ?? all.find(({ key }) => keyStandsFor(key, wanted));
}
