import { sortedEntries } from './order';
import { shorten } from './term';
import { takenFrom } from './provenance';
import { pathOf, trace, type Trace } from './trace';
import { ANY, NUMBER, STRING } from './types';
import { derived, isNull } from './unknown';
import { isSequence, number, string, type Mapping, type Sequence, type Unknown, type Value } from './value';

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
  const { type } = collection;
  const elementType = 'element' in type ? type.element : ANY;
  let value: Unknown = derived(`element${label}`, [collection], elementType);
  if (collection.cause?.kind === 'input') {
    const cause = { kind: 'input', path: `${collection.cause.path}[*]` } as const;
    value = { ...value, term: shorten(`${collection.term}[*${label}]`), operands: [], cause };
  }
  if (type.kind === 'set') return { key: value, value };
  const keyType = { list: NUMBER, tuple: NUMBER, map: STRING, object: STRING }[type.kind as string] ?? ANY;
  return { key: { ...derived(`key${label}`, [collection], keyType), excludes: isNull }, value };
}
