import { sortedEntries } from './order';
import { takenFrom } from './provenance';
import { pathOf, trace, type Trace } from './trace';
import { inputTerm } from './typed-terms';
import { ANY, NUMBER, STRING } from './types';
import { derived, excluding, isNull, sourcesOf } from './unknown';
import {
  isMapping,
  isSequence,
  isTrue,
  nullOf,
  number,
  string,
  tuple,
  type Mapping,
  type Sequence,
  type Unknown,
  type Value,
} from './value';

export interface Element {
  readonly key: Value;
  readonly value: Value;
}

/** A collection's keys and values in Terraform's order. A key leads back to the entry that wrote it. */
export function elementsOf(collection: Sequence | Mapping): Element[] {
  if (isSequence(collection)) {
    return collection.items.map((item, at) => {
      const value = takenFrom(collection, item);
      return { key: collection.kind === 'set' ? value : number(at, collection.trace), value };
    });
  }
  return sortedEntries(collection).map(([key, member]) => {
    const value = takenFrom(collection, member);
    return { key: string(key, keyTrace(collection, member)), value };
  });
}

function keyTrace(collection: Mapping, member: Value): Trace {
  const entry = pathOf(member.trace).findLast((step) => step.step === 'entry');
  return trace('computed', entry?.site, undefined, [collection.trace]);
}

/** Stands for every element of an unknown collection at once. `label` tells nested loops over one collection apart. */
export function anyElementOf(collection: Unknown, label: string): Element {
  // An inner loop needs an element that is not its outer loop's.
  const written = label === '' || label === '0' ? writtenElementOf(collection) : undefined;
  if (written) return { key: takenFrom(collection, written.key), value: takenFrom(collection, written.value) };
  const { type } = collection;
  const elementType = 'element' in type ? type.element : ANY;
  let value: Unknown = derived('element', [collection, string(label)], elementType);
  if (collection.cause?.kind === 'input') {
    const cause = { kind: 'input', path: `${collection.cause.path}[*]` } as const;
    value = { ...value, term: inputTerm(`${collection.term}[*${label}]`, elementType), operands: [], cause };
  }
  if (type.kind === 'set') return { key: value, value };
  const keyType = { list: NUMBER, tuple: NUMBER, map: STRING, object: STRING }[type.kind as string] ?? ANY;
  return { key: { ...derived('key', [collection, string(label)], keyType), excludes: isNull }, value };
}

/** The element that an unknown map's own text spells out: the body of a `for`, or the one entry under an unknown key. */
export function writtenElementOf(collection: Unknown): Element | undefined {
  const { operation, operands } = collection;
  const [key, value] = operands.slice(-2);
  const isSpelledOut = operation === 'for' || (operation === 'object' && operands.length === 2);
  if (!isSpelledOut || !key || !value || key.kind === 'null' || value.kind === 'failure') return undefined;
  const filter = filterOf(collection);
  if (!filter) return { key, value };
  return isMapping(value) ? { key, value: withoutFiltered(value, filter, collection) } : undefined;
}

function filterOf({ operation, operands: [, kept] }: Unknown): Value | undefined {
  return operation === 'for' && !isTrue(kept) ? kept : undefined;
}

/** A member that the filter may have a say in holds only under the filter's condition, so it stays unknown. */
function withoutFiltered(row: Mapping, filter: Value, collection: Unknown): Mapping {
  const asked = new Set(sourcesOf(filter).map(({ term }) => term));
  // One open input may be a part of another, which their terms do not show.
  const isApart = (member: Value): boolean =>
    sourcesOf(member).every(({ cause, term }) => ['resource', 'impure'].includes(cause.kind) && !asked.has(term));
  const element = derived('element', [collection, string('')]);
  const members = [...row.entries].map(
    ([name, member]) => [name, isApart(member) ? member : derived('index', [element, string(name)])] as const,
  );
  return { ...row, entries: new Map(members) };
}

/** What decides an unknown collection's keys, without the values under them where the two can be told apart. */
export function keysBehind(collection: Unknown): Unknown {
  const written = writtenElementOf(collection);
  if (!written) return collection;
  const [source] = collection.operation === 'for' ? collection.operands : [];
  const deciding = [source?.kind === 'unknown' ? keysBehind(source) : undefined, filterOf(collection), written.key];
  return derived(
    'for',
    deciding.filter((each) => each !== undefined),
  );
}

export function lengthOfUnknown(source: Unknown): Unknown {
  const isFilled = source.type.kind === 'set' || source.operation === 'concat()' ? source.excludes?.(tuple([])) : false;
  return excluding(derived('length()', [keysBehind(source)], NUMBER), isFilled ? [nullOf(), number(0)] : [nullOf()]);
}
