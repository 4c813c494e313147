import type { NodeGroup } from '../../pools/node-group';

/** What `find` finds of each group, with a pause after each. A group that an edit cannot have touched is passed over. */
export function* inEachGroup<T>(
  groups: readonly NodeGroup[],
  find: (group: NodeGroup) => Iterable<T>,
): Generator<T | undefined> {
  for (const group of groups) {
    const found = group.unlessQuiet(find);
    if (found.length > 0) yield* found;
    else yield;
  }
}
