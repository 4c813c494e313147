import type { Address } from '../terraform/address';
import type { AttributePath } from '../terraform/attribute-path';
import { obtain, type Defined } from '../text/caching';
import type { Operation } from './operation';
import { NO_TRACE, type Trace } from './trace';
import { ANY, type Type } from './types';
import type { UnknownIf } from './unknown-if';

export type Value = Settled | Choice;
/** A value that is not a choice at its top level. */
export type Settled = Known | Unknown | Failure;
/** A collection is known once its length and keys are; its members need not be. */
export type Known = Primitive | Sequence | Mapping;
export type Primitive = NullValue | BoolValue | NumberValue | StringValue;

interface Traced {
  readonly trace: Trace;
}

export interface NullValue extends Traced {
  readonly kind: 'null';
  readonly type: Type;
}

export interface BoolValue extends Traced {
  readonly kind: 'bool';
  readonly value: boolean;
}

/** Terraform's numbers have 512 bits. A result that a double cannot stand for is an Unknown. */
export interface NumberValue extends Traced {
  readonly kind: 'number';
  readonly value: number;
}

export interface StringValue extends Traced {
  readonly kind: 'string';
  readonly value: string;
}

export interface Sequence extends Traced {
  /** A set's items are wholly known, distinct and in Terraform's order; any other set is an Unknown. */
  readonly kind: 'tuple' | 'list' | 'set';
  readonly items: readonly Value[];
  /** `any` for a tuple. */
  readonly element: Type;
}

export interface Mapping extends Traced {
  readonly kind: 'object' | 'map';
  /** In no particular order. */
  readonly entries: ReadonlyMap<string, Value>;
  /** `any` for an object. */
  readonly element: Type;
}

export interface Unknown extends Traced {
  readonly kind: 'unknown';
  readonly type: Type;
  /** Canonical text for all that it rests on. `termOf` adds its type, where that changes the value. */
  readonly term: string;
  /** What it was computed from, and by which function or operator. */
  readonly operands: readonly Value[];
  readonly operation?: Operation;
  /** Set where the ignorance starts. */
  readonly cause?: Cause;
  /** True for a value that this one certainly is not. */
  readonly excludes?: (candidate: Known) => boolean;
  /** It is a number to its provider, so to convert it to one loses nothing, whatever its type here. */
  readonly isNumeral?: boolean;
  /** When a part of it is unknown in a plan, though the whole is not. */
  readonly partUnknownIf?: UnknownIf;
  /** For a resource or module instance: evaluates one attribute on demand. */
  readonly member?: (name: string) => Value;
  /** For a half-typed object, or a mapping that is made from one: the entries that it certainly has. */
  readonly intact?: Mapping | undefined;
}

export type Cause =
  /** A root variable with no value in sight, a part of one, or the workspace's name. */
  | { readonly kind: 'input'; readonly path: string }
  /** An attribute that the provider computes, or an output that cannot be seen. An empty path is the whole instance. */
  | { readonly kind: 'resource'; readonly address: Address; readonly path: AttributePath }
  /** A function such as `timestamp()`, which differs on each plan. */
  | { readonly kind: 'impure'; readonly name: string }
  /** A file whose name is not known. `digests` and `contents` have each file that it may be. */
  | { readonly kind: 'files'; readonly digests: ReadonlyMap<string, string>; readonly contents: readonly Uint8Array[] }
  /** A root variable that is declared or set where we cannot look. No edit of the files in sight changes it. */
  | { readonly kind: 'out-of-sight'; readonly path: string }
  /** An unknown that the user's text hands to someone else's module; `path` if it is an open input. */
  | { readonly kind: 'passed-on'; readonly path: string | undefined }
  /** An operation that we do not carry out. It gives the same result for the same operands. */
  | { readonly kind: 'unsupported'; readonly reason: string }
  /** Text that is broken or past a limit. Its term is only a name, so an edit can hide behind it. */
  | { readonly kind: 'unevaluated'; readonly reason: string };

/** A yes-or-no question that the analysis cannot answer. */
export interface Test {
  /** An unknown boolean. Tests are the same question when these have one term. */
  readonly question: Unknown;
  readonly equals?: { readonly subject: Unknown; readonly constant: Primitive };
  readonly atLeast?: { readonly subject: Unknown; readonly bound: number };
}

/** Both branches of a condition that cannot be decided. */
export interface Choice extends Traced {
  readonly kind: 'choice';
  readonly test: Test;
  readonly whenTrue: Value;
  readonly whenFalse: Value;
  readonly leafCount: number;
}

/** Terraform would certainly report an error here. `try` and `can` catch it. */
export interface Failure extends Traced {
  readonly kind: 'failure';
  readonly message: string;
}

export function nullOf(type: Type = ANY, trace = NO_TRACE): NullValue {
  return { kind: 'null', type, trace };
}

/** What an argument or a key that is left out comes to. */
export const UNSET = nullOf();

export function bool(value: boolean, trace = NO_TRACE): BoolValue {
  return { kind: 'bool', value, trace };
}

export function number(value: number, trace = NO_TRACE): NumberValue {
  return { kind: 'number', value, trace };
}

export function string(value: string, trace = NO_TRACE): StringValue {
  return { kind: 'string', value, trace };
}

export function tuple(items: readonly Value[], trace = NO_TRACE): Sequence {
  return { kind: 'tuple', items, element: ANY, trace };
}

export function list(items: readonly Value[], element: Type, trace = NO_TRACE): Sequence {
  return { kind: 'list', items, element, trace };
}

export function object(entries: ReadonlyMap<string, Value>, trace = NO_TRACE): Mapping {
  return { kind: 'object', entries, element: ANY, trace };
}

export function map(entries: ReadonlyMap<string, Value>, element: Type, trace = NO_TRACE): Mapping {
  return { kind: 'map', entries, element, trace };
}

export function failure(message: string, trace = NO_TRACE): Failure {
  return { kind: 'failure', message, trace };
}

export function isSequence(value: Value): value is Sequence {
  return value.kind === 'tuple' || value.kind === 'list' || value.kind === 'set';
}

export function isMapping(value: Value): value is Mapping {
  return value.kind === 'object' || value.kind === 'map';
}

export function isPrimitive(value: Value): value is Primitive {
  return value.kind === 'string' || value.kind === 'number' || value.kind === 'bool' || value.kind === 'null';
}

export function isKnown(value: Value): value is Known {
  return value.kind !== 'unknown' && value.kind !== 'choice' && value.kind !== 'failure';
}

export function membersOf(collection: Sequence | Mapping): Iterable<Value> {
  return isSequence(collection) ? collection.items : collection.entries.values();
}

/**
 * Caches a fact about a collection's members. Copies that differ only in their trace share the entry,
 * and a value built by doubling is visited once for each distinct part.
 */
export function cachedByMembers<T extends Defined>(compute: (collection: Sequence | Mapping) => T): typeof compute {
  const cache = new WeakMap<object, T>();
  return (collection) =>
    obtain(cache, isSequence(collection) ? collection.items : collection.entries, () => compute(collection));
}

const FEW = 8;

const hasKnownMembers = cachedByMembers((collection) => [...membersOf(collection)].every(isWhollyKnown));

export function isWhollyKnown(value: Value): boolean {
  if (!isSequence(value) && !isMapping(value)) return isPrimitive(value);
  return hasFewPrimitives(value) || hasKnownMembers(value);
}

/** Most collections are such, and a look at them costs less than a cache's entry. */
function hasFewPrimitives(collection: Sequence | Mapping): boolean {
  let count = 0;
  for (const member of membersOf(collection)) if (++count > FEW || !isPrimitive(member)) return false;
  return true;
}

/** What a value is directly made of: its members, its operands, or its question and branches. */
export function ingredientsOf(value: Value): Iterable<Value> {
  if (isPrimitive(value) || value.kind === 'failure') return [];
  if (value.kind === 'choice') return [value.test.question, value.whenTrue, value.whenFalse];
  return value.kind === 'unknown' ? value.operands : membersOf(value);
}

export function isTrue(value: Value | undefined): boolean {
  return value?.kind === 'bool' && value.value;
}

export function knownText(value: Value | undefined): string | undefined {
  return value?.kind === 'string' ? value.value : undefined;
}

/** The result of a `merge()` with an argument that is not known. Its operands still show the others. */
export function isOpenMerge(value: Value): value is Unknown & { readonly operation: 'merge()' } {
  return value.kind === 'unknown' && value.operation === 'merge()' && !value.cause;
}

export function isFalse(value: Value | undefined): boolean {
  return value?.kind === 'bool' && !value.value;
}

/** The members of a collection, each changed: to spread over that collection. */
export function mapMembers(collection: Sequence | Mapping, change: (member: Value) => Value): object {
  if (isSequence(collection)) return { items: collection.items.map(change) };
  return { entries: new Map([...collection.entries].map(([key, member]) => [key, change(member)])) };
}
