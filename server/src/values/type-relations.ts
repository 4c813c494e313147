import { cached } from '../text/caching';
import { uniqueBy } from '../text/grouping';
import { shorten, termOf } from './term';
import { ANY, BOOL, NUMBER, STRING, type CollectionType, type Type } from './types';
import { cachedByMembers, isSequence, type Value } from './value';

const PRIMITIVES = { string: STRING, number: NUMBER, bool: BOOL };
const MAX_REMEMBERED = 4096;

/** For a value that is not wholly known, `any` stands for each part whose type we cannot tell. */
export function typeOf(value: Value): Type {
  switch (value.kind) {
    case 'string':
    case 'number':
    case 'bool':
      return PRIMITIVES[value.kind];
    case 'null':
    case 'unknown':
      return value.type;
    case 'failure':
      return ANY;
    case 'choice': {
      const [yes, no] = [typeOf(value.whenTrue), typeOf(value.whenFalse)];
      if (value.whenTrue.kind === 'failure') return no;
      return value.whenFalse.kind === 'failure' || sameType(yes, no) ? yes : ANY;
    }
    case 'tuple':
    case 'object':
      return structuralType(value);
    default:
      return { kind: value.kind, element: value.element };
  }
}

const structuralType = cachedByMembers<Type>((value) =>
  isSequence(value)
    ? { kind: 'tuple', elements: value.items.map(typeOf) }
    : { kind: 'object', attributes: new Map([...value.entries].map(([key, member]) => [key, typeOf(member)])) },
);

/** Canonical text for a type, optional attributes and their defaults included. */
export const typeTerm: (type: Type) => string = cached((type) => {
  if (isCollectionType(type)) return shorten(`${type.kind}(${typeTerm(type.element)})`);
  if (type.kind === 'tuple') return shorten(`[${type.elements.map(typeTerm).join()}]`);
  if (type.kind !== 'object') return type.kind;
  const attributes = [...type.attributes].map(([name, attribute]) => {
    const fallback = type.optional?.get(name);
    const optional = type.optional?.has(name) ? `?${fallback ? termOf(fallback) : ''}` : '';
    return `${JSON.stringify(name)}=${typeTerm(attribute)}${optional}`;
  });
  return shorten(`{${attributes.sort().join()}}`);
});

export function sameType(left: Type, right: Type): boolean {
  return left === right || (left.kind === right.kind && typeTerm(left) === typeTerm(right));
}

/** One value of one type. A term alone does not tell a tuple from a list. */
export function isIdentical(left: Value, right: Value): boolean {
  return termOf(left) === termOf(right) && sameType(typeOf(left), typeOf(right));
}

export function isCollectionType(type: Type): type is CollectionType {
  return type.kind === 'list' || type.kind === 'set' || type.kind === 'map';
}

export function isSequenceType(type: Type): boolean {
  return type.kind === 'list' || type.kind === 'set' || type.kind === 'tuple';
}

export function isPrimitiveType(type: Type): boolean {
  return type.kind === 'string' || type.kind === 'number' || type.kind === 'bool';
}

export function partTypesOf(type: Type): readonly Type[] {
  if (isCollectionType(type)) return [type.element];
  if (type.kind === 'tuple') return type.elements;
  return type.kind === 'object' ? [...type.attributes.values()] : [];
}

export const hasAny: (type: Type) => boolean = cached((type) => type.kind === 'any' || partTypesOf(type).some(hasAny));

export const hasObject: (type: Type) => boolean = cached(
  (type) => type.kind === 'object' || partTypesOf(type).some(hasObject),
);

export const hasDefaults: (type: Type) => boolean = cached(
  (type) =>
    (type.kind === 'object' && [...(type.optional?.values() ?? [])].some(Boolean)) ||
    partTypesOf(type).some(hasDefaults),
);

/** The type of the values that a constraint yields: they have every attribute. */
export const withoutOptional: (type: Type) => Type = cached((type) => {
  if (isCollectionType(type)) return { kind: type.kind, element: withoutOptional(type.element) };
  if (type.kind === 'tuple') return { kind: 'tuple', elements: type.elements.map(withoutOptional) };
  if (type.kind !== 'object') return type;
  return {
    kind: 'object',
    attributes: new Map([...type.attributes].map(([name, part]) => [name, withoutOptional(part)])),
  };
});

/** Types built by doubling share their parts, so each question about them is answered once. */
function remembered<T>(answers: Map<string, T>, types: readonly Type[], compute: () => T): T {
  const key = types.map(typeTerm).join(';');
  if (answers.has(key)) return answers.get(key) as T;
  const answer = compute();
  if (answers.size >= MAX_REMEMBERED) answers.clear();
  answers.set(key, answer);
  return answer;
}

const conversions = new Map<string, boolean>();

/** Whether some values of one type convert to another. */
export function mayConvert(from: Type, to: Type): boolean {
  if (from === to || from.kind === 'any' || to.kind === 'any') return true;
  if (isPrimitiveType(from) && isPrimitiveType(to))
    return from.kind === to.kind || from.kind === 'string' || to.kind === 'string';
  return remembered(conversions, [from, to], () => mayConvertParts(from, to));
}

function mayConvertParts(from: Type, to: Type): boolean {
  if (isCollectionType(to)) {
    const sources = to.kind === 'map' ? ['map', 'object'] : ['list', 'set', 'tuple'];
    if (!sources.includes(from.kind)) return false;
    const parts = partTypesOf(from);
    if (to.element.kind === 'any') return parts.length === 0 || unify(parts) !== undefined;
    return parts.every((part) => mayConvert(part, to.element));
  }
  if (to.kind === 'tuple') {
    const fits = from.kind === 'tuple' && from.elements.length === to.elements.length;
    return fits && to.elements.every((part, index) => mayConvert(from.elements[index] ?? ANY, part));
  }
  if (to.kind !== 'object' || (from.kind !== 'map' && from.kind !== 'object')) return false;
  return [...to.attributes].every(([name, part]) => {
    const isOptional = to.optional?.has(name) ?? false;
    if (from.kind !== 'object') return isOptional || mayConvert(from.element, part);
    const source = from.attributes.get(name);
    return source ? mayConvert(source, part) : isOptional;
  });
}

const unifications = new Map<string, Type | undefined>();

/** The one type that Terraform gives to values of several, as in a conditional or a list. */
export function unify(types: readonly Type[]): Type | undefined {
  const [first] = types;
  if (!first || types.every((type) => type === first)) return first;
  const distinct = uniqueBy(types, typeTerm);
  return distinct.length === 1 ? first : remembered(unifications, distinct, () => unifyDistinct(distinct));
}

/** When no rule applies, the first of these that all the others convert to wins. */
const PREFERENCE: readonly Type['kind'][] = [
  'string',
  'number',
  'bool',
  'list',
  'map',
  'tuple',
  'object',
  'set',
  'any',
];

function unifyDistinct(types: readonly Type[]): Type | undefined {
  const kinds = new Set(types.map((type) => type.kind));
  const hasDynamic = kinds.delete('any');
  if (kinds.size === 1 && !types.some(isPrimitiveType)) return hasDynamic ? ANY : unifyAlike(types);
  for (const [collection, structure] of [
    ['map', 'object'],
    ['list', 'tuple'],
  ] as const) {
    if (kinds.size !== 2 || !kinds.has(collection) || !kinds.has(structure)) continue;
    const widened = collectionOf(
      collection,
      types.filter((type) => type.kind === structure),
    );
    const unified = widened && unify(types.map((type) => (type.kind === structure ? widened : type)));
    if (unified?.kind === collection) return unified;
  }
  if (kinds.has('object') && kinds.has('tuple')) return undefined;
  return types
    .toSorted((left, right) => rank(left) - rank(right))
    .find((wanted) => types.every((type) => mayConvert(type, wanted)));
}

function rank(type: Type): number {
  return PREFERENCE.indexOf(type.kind) + (isCollectionType(type) ? rank(type.element) / PREFERENCE.length : 0);
}

function unifyAlike(types: readonly Type[]): Type | undefined {
  const [first = ANY] = types;
  if (isCollectionType(first)) return collectionOf(first.kind, types);
  const size = partTypesOf(first).length;
  const haveOneSize = types.every((type) => partTypesOf(type).length === size);
  if (first.kind !== 'object') {
    if (!haveOneSize) return collectionOf('list', types);
    const elements = partTypesOf(first).map((_, index) => unify(types.map((type) => partTypesOf(type)[index] ?? ANY)));
    return elements.every((element) => element !== undefined) ? { kind: 'tuple', elements } : undefined;
  }
  const columns = [...first.attributes.keys()].map((name) => ({
    name,
    parts: types.flatMap((type) => (type.kind === 'object' && type.attributes.get(name)) || []),
  }));
  if (!haveOneSize || columns.some(({ parts }) => parts.length < types.length)) return collectionOf('map', types);
  const attributes = new Map<string, Type>();
  for (const { name, parts } of columns) {
    const unified = unify(parts);
    if (!unified) return undefined;
    attributes.set(name, unified);
  }
  return { kind: 'object', attributes };
}

function collectionOf(kind: CollectionType['kind'], types: readonly Type[]): Type | undefined {
  const element = unify(types.flatMap(partTypesOf));
  return element && types.every((type) => mayConvert(type, { kind, element })) ? { kind, element } : undefined;
}
