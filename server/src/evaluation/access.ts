import { eachBranch, eachCombination } from './choice';
import { hasMember } from './conditions';
import type { Context } from './context';
import { convert } from './convert';
import { passThrough } from './provenance';
import { shorten, termOf } from './term';
import { trace, type Site } from './trace';
import { noteRisk } from './try';
import { ANY, NUMBER, STRING, type Type } from './types';
import { derived } from './unknown';
import { failure, isMapping, isSequence, string, type Settled, type Unknown, type Value } from './value';

/** `object.name` */
export function member(object: Value, name: string, site: Site): Value {
  return eachBranch(object, (settled) => {
    if (isSequence(settled)) return failure('a list has no attributes');
    return select(settled, string(name), site);
  });
}

/** `collection[key]` */
export function index(collection: Value, key: Value, site: Site): Value {
  return eachCombination([collection, key], ([from, by]) => select(from as Settled, by as Settled, site));
}

function select(collection: Settled, key: Settled, site: Site): Value {
  if (collection.kind === 'failure') return collection;
  if (key.kind === 'failure') return key;
  if (key.kind === 'null') return failure('an index is null');
  const found = lookUp(collection, key, site.context);
  return passThrough(found, 'selected', site, [collection.trace, key.trace]);
}

function lookUp(collection: Settled, key: Settled, context: Context): Value {
  if (collection.kind === 'unknown') return partOf(collection, key, context);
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

/** A part of an unknown collection. A part of an open input is an open input of its own. */
export function partOf(collection: Unknown, key: Settled, context?: Context): Value {
  if (collection.member && key.kind === 'string') return collection.member(key.value);
  const type = typeOfPart(collection.type, key);
  if (!type) return failure('there is no such member');
  const certainlyThere = collection.type.kind === 'object' && key.kind === 'string';
  if (!certainlyThere) context?.risks?.push(hasMember(collection, key).question);
  const part = derived('index', [collection, key], type);
  if (key.kind !== 'string' && key.kind !== 'number') return part;
  const suffix = key.kind === 'string' && /^[a-z_][\w-]*$/i.test(key.value) ? `.${key.value}` : `[${termOf(key)}]`;
  const term = shorten(collection.term + suffix);
  if (collection.cause?.kind !== 'input') return { ...part, term };
  const cause = { kind: 'input', path: collection.cause.path + suffix } as const;
  return { kind: 'unknown', type, term, operands: [], cause, trace: trace('selected', undefined, collection.trace) };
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
