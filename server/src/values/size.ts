import { cachedByMembers, isMapping, isSequence, membersOf, type Value } from './value';

export function stepsForText(length: number): number {
  return Math.ceil(length / 64);
}

/** The steps that it takes to write a value out, counting a shared part each time it appears. */
export function sizeOf(value: Value): number {
  if (value.kind === 'string') return 1 + stepsForText(value.value.length);
  if (value.kind === 'choice') return sizeOf(value.whenTrue) + sizeOf(value.whenFalse);
  return isSequence(value) || isMapping(value) ? sizeOfMembers(value) : 1;
}

const sizeOfMembers = cachedByMembers((collection) => {
  let size = 1;
  for (const member of membersOf(collection)) size += sizeOf(member);
  if (isMapping(collection)) for (const key of collection.entries.keys()) size += key.length >> 6;
  return size;
});
