import { BOOLEANS } from '../syntax/literals';
import { choose } from './choice';
import { branchOn, equal } from './conditions';
import { withIntact } from './intact';
import { inexact, parseNumber } from './numbers';
import { functionCall } from './operation';
import { inSetOrder } from './order';
import { deepTrace, passThrough } from './provenance';
import { plainTextOf } from './scalar-text';
import { sizeOf } from './size';
import { termOf } from './term';
import { NO_TRACE, trace, type Trace } from './trace';
import {
  hasAny,
  hasDefaults,
  hasObject,
  isCollectionType,
  isPrimitiveType,
  mayConvert,
  partTypesOf,
  sameType,
  typeOf,
  typeTerm,
  unify,
  withoutOptional,
} from './type-relations';
import { ANY, type CollectionType, type ObjectType, type Type } from './types';
import { derived, excluding, isNull, unsupported } from './unknown';
import {
  bool,
  failure,
  isMapping,
  isSequence,
  isWhollyKnown,
  nullOf,
  number,
  string,
  tuple,
  type Mapping,
  type Primitive,
  type Sequence,
  type Unknown,
  type Value,
} from './value';

/** Ordering a set writes its members out, and conversions have no budget to spend on that. */
const LARGEST_SET = 1_000_000;

/** Terraform's type conversion, which also fills in optional attributes. Every value and member keeps its trace. */
export function convert(value: Value, type: Type): Value {
  if (type.kind === 'any') return value;
  switch (value.kind) {
    case 'failure':
      return value;
    case 'choice': {
      const [yes, no] = [convert(value.whenTrue, type), convert(value.whenFalse, type)];
      if (yes === value.whenTrue && no === value.whenFalse) return value;
      const converted = choose(value.test, yes, no);
      return converted.kind === 'choice' ? { ...converted, trace: value.trace } : converted;
    }
    case 'unknown': {
      const whole = convertUnknown(value, type);
      if (whole.kind !== 'unknown' || !value.intact) return whole;
      // An object's type would fill in the attribute that is being typed.
      return withIntact(whole, type.kind === 'map' ? convert(value.intact, type) : undefined);
    }
    case 'null': {
      if (!mayConvert(value.type, type)) return mismatch(value, type);
      const target = resultType(value.type, type);
      return sameType(value.type, target) ? value : nullOf(target, value.trace);
    }
    case 'string':
    case 'number':
    case 'bool':
      return value.kind === type.kind ? value : convertPrimitive(value, type);
    default:
      return convertOnce(value, type);
  }
}

/** A set of items that already have one type. */
export function toSet(items: readonly Value[], origin: Trace = NO_TRACE, element?: Type): Value {
  const type = { kind: 'set', element: element ?? unify(items.map(typeOf)) ?? ANY } as const;
  const distinct = new Map<string, Value>();
  for (const item of items) {
    const twin = distinct.get(termOf(item));
    distinct.set(termOf(item), twin ? passThrough(twin, 'selected', undefined, [deepTrace(item)]) : item);
  }
  const members = [...distinct.values()];
  const areKnown = members.every(isWhollyKnown);
  if (areKnown && sizeOf(tuple(members)) <= LARGEST_SET) return { ...type, items: inSetOrder(members), trace: origin };
  const sorted = [...distinct].sort(([left], [right]) => (left < right ? -1 : 1)).map(([, member]) => member);
  const operands = [tuple(sorted)];
  const set = areKnown
    ? unsupported('a very large set', 'toset()', operands, type)
    : derived('toset()', operands, type);
  return {
    ...set,
    excludes: (candidate) => isNull(candidate) || (isSequence(candidate) && candidate.items.length === 0),
    trace: trace('selected', undefined, origin, [set.trace]),
  };
}

function mismatch(value: Value, type: Type): Value {
  return failure(`${type.kind} required, but found ${typeOf(value).kind}`, value.trace);
}

/** The wanted type, with each `any` in it replaced by what the source has there. */
function resultType(from: Type, to: Type): Type {
  if (to.kind === 'any') return from;
  if (from.kind === 'any' || !hasAny(to) || sameType(from, to)) return withoutOptional(to);
  if (isCollectionType(to)) return { kind: to.kind, element: resultType(unify(partTypesOf(from)) ?? ANY, to.element) };
  if (to.kind === 'tuple') {
    return { kind: 'tuple', elements: to.elements.map((part, at) => resultType(partTypesOf(from)[at] ?? ANY, part)) };
  }
  if (to.kind !== 'object') return to;
  const sourceOf = (name: string): Type =>
    (from.kind === 'object' ? from.attributes.get(name) : partTypesOf(from)[0]) ?? ANY;
  return {
    kind: 'object',
    attributes: new Map([...to.attributes].map(([name, part]) => [name, resultType(sourceOf(name), part)])),
  };
}

function convertUnknown(given: Unknown, type: Type): Value {
  if (sameType(given.type, type)) return given;
  if (!mayConvert(given.type, type)) return mismatch(given, type);
  // One member that is unknown in the plan leaves a set without an order.
  const value = given.type.kind === 'set' && type.kind === 'list' ? { ...given, trace: deepTrace(given) } : given;
  const target = resultType(value.type, type);
  if (!hasDefaults(type) && keepsValue(value.type, target)) {
    return sameType(value.type, target) ? value : { ...value, type: target };
  }
  const result =
    isPrimitiveType(type) || (type.kind === 'set' && value.type.kind === 'any' && !hasObject(type))
      ? derived(functionCall(`to${type.kind}`), [value], target)
      : derived('convert', [value, string(typeTerm(type))], target);
  const converted = { ...result, trace: value.trace };
  return value.excludes?.(nullOf()) ? { ...converted, excludes: isNull } : converted;
}

function keepsValue(from: Type, to: Type): boolean {
  if (to.kind === 'any' || sameType(from, to)) return true;
  if (from.kind === 'any') return to.kind !== 'set';
  if (isCollectionType(to))
    return (
      (to.kind !== 'set' || from.kind === 'set') && partTypesOf(from).every((part) => keepsValue(part, to.element))
    );
  return false;
}

function convertPrimitive(value: Exclude<Primitive, { kind: 'null' }>, type: Type): Value {
  if (value.kind !== 'string') {
    if (type.kind !== 'string') return mismatch(value, type);
    return string(plainTextOf(value), value.trace);
  }
  if (type.kind === 'bool') {
    const truth = BOOLEANS.get(value.value);
    return truth === undefined ? mismatch(value, type) : bool(truth, value.trace);
  }
  const parsed = type.kind === 'number' ? parseNumber(value.value) : undefined;
  if (parsed === 'inexact') return { ...inexact('tonumber()', [value]), trace: value.trace };
  return parsed === undefined ? mismatch(value, type) : number(parsed, value.trace);
}

/** By members and then by type, so that a value built by doubling is converted once for each distinct part. */
const converted = new WeakMap<object, WeakMap<Type, { source: Value; result: Value }>>();

function convertOnce(value: Sequence | Mapping, type: Type): Value {
  const members = isSequence(value) ? value.items : value.entries;
  const earlier = converted.get(members)?.get(type);
  if (earlier?.source.kind === value.kind) {
    if (earlier.result === earlier.source) return value;
    if (isSequence(earlier.result) || isMapping(earlier.result)) return { ...earlier.result, trace: value.trace };
    return passThrough(earlier.result, 'selected', undefined, [value.trace]);
  }
  const result = convertCollection(value, type);
  if (sizeOf(value) > 64)
    converted.set(members, (converted.get(members) ?? new WeakMap()).set(type, { source: value, result }));
  return result;
}

function convertCollection(value: Sequence | Mapping, type: Type): Value {
  if (isMapping(value)) {
    if (type.kind === 'object') return toObject(value, type);
    if (type.kind === 'map') return toCollection(value, [...value.entries.values()], type);
  } else if (type.kind === 'list' || type.kind === 'set') {
    return toCollection(value, value.items, type);
  } else if (type.kind === 'tuple' && value.kind === 'tuple' && value.items.length === type.elements.length) {
    const items = value.items.map((item, index) => convert(item, type.elements[index] ?? ANY));
    return items.find(isFailure) ?? (areSame(items, value.items) ? value : { ...value, items });
  }
  return mismatch(value, type);
}

/** Whether `any` in a value's type may stand for a type that we cannot tell. */
export function hasOpenType(value: Value): boolean {
  return !isWhollyKnown(value) && hasAny(typeOf(value));
}

/** Converts a value to the type that it shares with others. Only a string forces its type on an open one. */
export function convertAmong(value: Value, shared: Type): Value {
  return hasOpenType(value) && shared.kind !== 'string' ? value : convert(value, shared);
}

function isFailure(value: Value): boolean {
  return value.kind === 'failure';
}

function areSame(left: readonly Value[], right: readonly Value[]): boolean {
  return left.every((item, index) => item === right[index]);
}

function toCollection(value: Sequence | Mapping, sources: readonly Value[], type: CollectionType): Value {
  if (!mayConvert(value.element, type.element)) return mismatch(value, type);
  let members = sources.map((member) => convert(member, type.element));
  let element = resultType(value.element, type.element);
  if (hasAny(element) && members.length > 0 && !members.some(isFailure)) {
    const unified = sharedType(members, type);
    if (!unified) return failure('all elements must have the same type', value.trace);
    element = members.some(hasOpenType) && unified.kind !== 'string' ? element : unified;
    members = members.map((member) => convertAmong(member, unified));
  }
  const failed = members.find(isFailure);
  if (failed) return failed;
  const isUnchanged = areSame(members, sources);
  if (isUnchanged && value.kind === type.kind && sameType(value.element, element)) return value;
  if (type.kind === 'set') return toSet(members, value.trace, element);
  if (isSequence(value))
    return { kind: 'list', items: isUnchanged ? value.items : members, element, trace: value.trace };
  const keys = [...value.entries.keys()];
  const entries = isUnchanged ? value.entries : new Map(members.map((member, index) => [keys[index] ?? '', member]));
  return { kind: 'map', entries, element, trace: value.trace };
}

/** An untyped null does not unify with collections. A map takes it all the same, beside members of one type. */
function sharedType(members: readonly Value[], { kind }: CollectionType): Type | undefined {
  const types = members.map(typeOf);
  const unified = unify(types);
  const [first, ...others] = types.filter((type) => type.kind !== 'any');
  if (unified?.kind !== 'any' || !first || members.some(hasOpenType)) return unified;
  return kind === 'map' && others.every((type) => sameType(type, first)) ? first : undefined;
}

function toObject(value: Mapping, type: ObjectType): Value {
  const entries = new Map<string, Value>();
  let isUnchanged = value.kind === 'object' && value.entries.size === type.attributes.size;
  for (const [name, attribute] of type.attributes) {
    const given = value.entries.get(name);
    if (!given && !type.optional?.has(name)) return failure(`attribute "${name}" is required`, value.trace);
    const fallback = type.optional?.get(name);
    const member = convert(fallback ? orDefault(given, fallback) : (given ?? nullOf()), attribute);
    if (isFailure(member)) return member;
    isUnchanged &&= member === given;
    entries.set(name, member);
  }
  return isUnchanged ? value : { kind: 'object', entries, element: ANY, trace: value.trace };
}

/** A default stands in for null as well as for absence. */
export function orDefault(given: Value | undefined, fallback: Value): Value {
  if (!given) return fallback;
  if (given.kind === 'null') return passThrough(fallback, 'selected', undefined, [given.trace]);
  if (given.kind === 'choice')
    return choose(given.test, orDefault(given.whenTrue, fallback), orDefault(given.whenFalse, fallback));
  if (given.kind !== 'unknown' || fallback.kind === 'null' || given.excludes?.(nullOf())) return given;
  return branchOn(equal(given, nullOf()), fallback, excluding(given, [nullOf()]));
}
