import type { Change, Effect } from './results';

/** For lists that people read. A group that leaves the state matters more to them than one that is updated. */
export const EFFECTS_BY_HARM: readonly Effect[] = [
  'destroy',
  'replace',
  'roll',
  'unknown',
  'forget',
  'update',
  'create',
  'none',
];

export function byHarm<T extends Change>(changes: readonly T[]): T[] {
  const rank = ({ effect }: Change): number => EFFECTS_BY_HARM.indexOf(effect);
  return changes.toSorted((left, right) => rank(left) - rank(right));
}
