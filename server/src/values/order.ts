import { formatNumber } from './numbers';
import { isMapping, isSequence, type Mapping, type Value } from './value';

/** Terraform orders text by its UTF-8 bytes, which puts a surrogate pair after every other character. */
export function compareText(left: string, right: string): number {
  const length = Math.min(left.length, right.length);
  for (let index = 0; index < length; index++) {
    const [a, b] = [left.charCodeAt(index), right.charCodeAt(index)];
    if (a !== b) return weight(a) - weight(b);
  }
  return left.length - right.length;
}

function weight(unit: number): number {
  return unit >= 0xd800 && unit <= 0xdfff ? unit + 0x10000 : unit;
}

export function sortedEntries(mapping: Mapping): [string, Value][] {
  return [...mapping.entries].sort(([left], [right]) => compareText(left, right));
}

/** Wholly known values of one type, in the order in which Terraform walks a set of them. */
export function inSetOrder(items: readonly Value[]): Value[] {
  return items
    .map((item) => ({ item, key: item.kind === 'string' ? item.value : sortKey(item) }))
    .sort(({ item: left, key: leftKey }, { item: right, key: rightKey }) => {
      if (left.kind === 'null' || right.kind === 'null') return left.kind === 'null' ? 1 : -1;
      if (left.kind === 'number' && right.kind === 'number') return left.value - right.value;
      return compareText(leftKey, rightKey);
    })
    .map(({ item }) => item);
}

/** The text by which cty orders collections inside a set. */
function sortKey(value: Value): string {
  const joined = (parts: string[]): string => parts.map((part) => `${part};`).join('');
  if (isSequence(value)) {
    const inside = joined(value.items.map(sortKey));
    return value.kind === 'tuple' ? `<${inside}>` : `[${inside}]`;
  }
  if (isMapping(value)) {
    const entries = sortedEntries(value);
    if (value.kind === 'object') return `<${joined(entries.map(([, member]) => sortKey(member)))}>`;
    return `{${joined(entries.map(([key, member]) => `${JSON.stringify(key)}:${sortKey(member)}`))}}`;
  }
  if (value.kind === 'bool') return value.value ? 'T' : 'F';
  if (value.kind === 'number') return formatNumber(value.value);
  return value.kind === 'string' ? JSON.stringify(value.value) : '~';
}
