import { isIdentifier } from '../syntax/native/characters';
import { choose, eachBranch, eachCombination } from '../values/choice';
import { branchOn, equal, hasMember } from '../values/conditions';
import { convert } from '../values/convert';
import { keysBehind, writtenElementOf } from '../values/iteration';
import { hasMark, whoRedacts, isSensitive, passThrough, takenFrom } from '../values/provenance';
import { mayBeRefined, perhapsKnown } from '../values/refinements';
import { termOf } from '../values/term';
import { REDACTIONS, trace, unknownOnlyIf, unredacted, type Trace } from '../values/trace';
import { isSequenceType, typeOf } from '../values/type-relations';
import { inputTerm } from '../values/typed-terms';
import { ANY, NUMBER, STRING, type Type } from '../values/types';
import { derived } from '../values/unknown';
import { anyOf } from '../values/unknown-if';
import {
  failure,
  isMapping,
  isOpenMerge,
  isSequence,
  isWhollyKnown,
  nullOf,
  string,
  type Settled,
  type StringValue,
  type Unknown,
  type Value,
} from '../values/value';
import type { Context, Cursor } from './context';
import { noteRisk } from './try';

/** `object.name` */
export function member(object: Value, name: string, at: Cursor): Value {
  return eachBranch(object, (settled) => {
    if (isSequence(settled) || (settled.kind === 'unknown' && isSequenceType(settled.type)))
      return failure('a list has no attributes');
    return select(settled, string(name), at);
  });
}

/** `collection[key]` */
export function index(collection: Value, key: Value, at: Cursor): Value {
  return eachCombination([collection, key], ([from, by]) => select(from as Settled, by as Settled, at));
}

function select(collection: Settled, key: Settled, at: Cursor): Value {
  if (collection.kind === 'failure') return collection;
  if (key.kind === 'failure') return key;
  if (key.kind === 'null') return failure('an index is null');
  const found = passThrough(lookUp(collection, key, at.context), 'selected', at.site, [
    traceForParts(collection),
    key.trace,
  ]);
  // That a member is missing, a plan may see from the collection's type.
  const mayBeMissing = at.context.risks && (found.kind === 'failure' || collection.kind === 'unknown');
  return mayBeMissing && mayBeRefined('shape', collection) ? perhapsKnown(found) : found;
}

/** An open merge bears the marks of all its members. In Terraform, one member's mark is not another's. */
function traceForParts(collection: Value): Trace {
  if (!isOpenMerge(collection) || !hasMark(collection, REDACTIONS)) return collection.trace;
  const marked = collection.operands.filter(whoRedacts);
  const isOfMembers = marked.length > 0 && !marked.some((source) => traceForParts(source).marks & REDACTIONS);
  return isOfMembers ? unredacted(collection.trace) : collection.trace;
}

function lookUp(collection: Settled, key: Settled, context: Context): Value {
  if (collection.kind === 'unknown') {
    const written = key.kind === 'unknown' ? writtenPartOf(collection, key) : undefined;
    if (written) return written;
    return key.kind === 'string' && (isOpenMerge(collection) || (context.risks && collection.type.kind === 'object'))
      ? partOrFailure(collection, key)
      : partOf(collection, key, context);
  }
  if (collection.kind === 'set' || !(isSequence(collection) || isMapping(collection))) {
    return failure(`a ${collection.kind} cannot be indexed`);
  }
  const converted = convert(key, isSequence(collection) ? NUMBER : STRING);
  if (converted.kind === 'number' && isSequence(collection)) {
    return collection.items[converted.value] ?? failure('the index is out of range');
  }
  if (converted.kind === 'string' && isMapping(collection)) {
    return collection.entries.get(converted.value) ?? failure('there is no such key');
  }
  if (converted.kind === 'failure') return converted;
  return noteRisk(context, derived('index', [collection, converted], collection.element));
}

/** Under the very key that an unknown map spells out lies its element, or the instance that a `for_each` makes of it. */
function writtenPartOf(collection: Unknown, key: Unknown): Value | undefined {
  const [source, instance] = collection.operation === 'instances' ? collection.operands : [collection];
  const written = source?.kind === 'unknown' ? writtenElementOf(source) : undefined;
  return written && termOf(written.key) === key.term ? (instance ?? written.value) : undefined;
}

/** A part of an unknown collection, as a choice that fails where the part is absent. */
export function partOrFailure(collection: Unknown, key: Settled): Value {
  if (isOpenMerge(collection) && key.kind === 'string')
    return intactPartOf(collection, key) ?? partOfMerge(collection, key);
  const part = partOf(collection, key);
  if (part.kind === 'failure' || isCertainlyThere(collection, key)) return part;
  if (collection.type.kind === 'object' && key.kind === 'string')
    return branchOn(equal(collection, nullOf()), failure('the object is null'), part);
  const test = hasMember(collection, key);
  return choose(test, part, failure('there is no such key', test.question.trace));
}

function isCertainlyThere(collection: Unknown, key: Settled): boolean {
  return key.kind === 'string' && (collection.member !== undefined || intactPartOf(collection, key) !== undefined);
}

function intactPartOf(collection: Unknown, key: Settled): Value | undefined {
  return key.kind === 'string' ? collection.intact?.entries.get(key.value) : undefined;
}

/** The last argument of `merge` that has the key gives the member, whatever the unknowns before it hold. */
function partOfMerge(merged: Unknown, key: StringValue, visited = new Map<string, Value>()): Value {
  const partIn = (source: Unknown): Value => {
    const part =
      visited.get(source.term) ??
      (isOpenMerge(source) ? partOfMerge(source, key, visited) : partOrFailure(source, key));
    visited.set(source.term, part);
    return part;
  };
  const type = typeOfPart(merged.type, key);
  const missing = failure('there is no such key');
  if (!type) return missing;
  let found: Value = missing;
  for (const source of merged.operands) {
    const earlier: Value = found;
    const own = source.kind === 'unknown' ? partIn(source) : isMapping(source) && source.entries.get(key.value);
    if (own) found = eachBranch(own, (part) => (part.kind === 'failure' ? earlier : takenFrom(source, part)));
  }
  // An object has every attribute of its type, and an optional one that it was not given is null.
  const orNull = (part: Settled): Value => (part.kind === 'failure' ? nullOf(type, part.trace) : part);
  return convert(merged.type.kind === 'object' ? eachBranch(found, orNull) : found, type);
}

/** A part of an unknown collection. A part of an open input is an open input of its own. */
export function partOf(collection: Unknown, key: Settled, context?: Context): Value {
  if (collection.member && key.kind === 'string') return collection.member(key.value);
  const intact = intactPartOf(collection, key);
  if (intact) return intact;
  const type = typeOfPart(collection.type, key);
  if (!type) return failure('there is no such member');
  context?.risks?.push(hasMember(collection, key).question);
  // A default is a part of the value wherever the attribute is left out.
  const fallback =
    collection.type.kind === 'object' && key.kind === 'string' && collection.type.optional?.get(key.value);
  const part = derived('index', fallback ? [collection, key, fallback] : [collection, key], type);
  if (collection.operation === 'instances') return withAttributes(part, collection, key);
  if (key.kind !== 'string' && key.kind !== 'number') return part;
  const suffix = key.kind === 'string' && isIdentifier(key.value) ? `.${key.value}` : `[${termOf(key)}]`;
  const term = inputTerm(collection.term + suffix + (fallback ? `?${termOf(fallback)}` : ''), type);
  // A cause's path is shown to the user.
  if (collection.cause?.kind !== 'input' || isSensitive(key)) return { ...part, term };
  const cause = { kind: 'input', path: collection.cause.path + suffix } as const;
  return { kind: 'unknown', type, term, operands: [], cause, trace: trace('selected', undefined, collection.trace) };
}

/** One of an unknown number of instances. Reading its `id` must not count as reading all of it. */
function withAttributes(picked: Unknown, instances: Unknown, key: Settled): Unknown {
  const [source, any] = instances.operands;
  const read = any?.kind === 'unknown' ? any.member : undefined;
  if (!source || !read) return picked;
  const keys = source.kind === 'unknown' ? keysBehind(source) : source;
  const member = (name: string): Value => {
    const ofAny = read(name);
    if (ofAny.kind === 'failure' || isWhollyKnown(ofAny)) return ofAny;
    return derived('picked', [ofAny, key, keys], typeOf(ofAny));
  };
  const whichOne = anyOf([instances.trace.unknownIf, key.trace.unknownIf]);
  return { ...picked, trace: unknownOnlyIf(picked.trace, whichOne), partUnknownIf: instances.partUnknownIf, member };
}

function typeOfPart(type: Type, key: Settled): Type | undefined {
  switch (type.kind) {
    case 'any':
    case 'tuple':
      return ANY;
    case 'list':
    case 'map':
      return type.element;
    case 'object':
      return key.kind === 'string' ? type.attributes.get(key.value) : ANY;
    default:
      return undefined;
  }
}
