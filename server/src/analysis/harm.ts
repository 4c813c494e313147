import type { Change, ChangeCause, Effect } from './results';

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

/** The worst that an edit can do, so every list starts with it. */
export function losesCluster({ kind, effect }: Change): boolean {
  return kind === 'cluster' && (effect === 'destroy' || effect === 'replace');
}

export function lostClustersFirst<T extends Change>(changes: readonly T[]): T[] {
  return changes.toSorted((left, right) => Number(losesCluster(right)) - Number(losesCluster(left)));
}

/** Among equal effects: what is not accepted, what is sure, what fails, and what leaves no nodes come first. */
export function byHarm<T extends Change>(changes: readonly T[]): T[] {
  const rankOf = ({ effect, accepted, certain, failure, order }: Change): number =>
    [accepted, !certain, !failure, order !== 'destroy-first'].reduce(
      (rank, isMilder) => 2 * rank + Number(isMilder),
      EFFECTS_BY_HARM.indexOf(effect),
    );
  return lostClustersFirst(changes.toSorted((left, right) => rankOf(left) - rankOf(right)));
}

/** A tag that changes beside an instance type is not why the group is replaced. */
export function isDecisive(cause: ChangeCause, { effect }: Change): boolean {
  return cause.effect === effect;
}

export function decisiveCauses(change: Change): readonly ChangeCause[] {
  const decisive = change.causes.filter((cause) => isDecisive(cause, change));
  return decisive.length > 0 ? decisive : change.causes;
}
