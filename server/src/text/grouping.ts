/** The items under each key, in the order of the first of each. */
export function indexBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The same without the keys. */
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  return [...indexBy(items, keyOf).values()];
}

/** The first item of each key. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return groupBy(items, keyOf).map(([first]) => first);
}

/** Where just one name goes and just one comes, that is most likely a rename. */
export function likelyRename<Name>(
  before: readonly Name[],
  after: readonly Name[],
): { readonly from: Name; readonly to: Name } | undefined {
  const [gone, added] = [
    before.filter((name) => !after.includes(name)),
    after.filter((name) => !before.includes(name)),
  ];
  return gone.length === 1 && added.length === 1 ? { from: gone[0] as Name, to: added[0] as Name } : undefined;
}
