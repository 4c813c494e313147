import type { NodeGroup } from '../../pools/node-group';
import type { GroupCheck } from '../../pools/quiet-checks';

/** What a check finds in each group, with a pause after each. A group that no edit has touched is passed over. */
export function* inEachGroup<T>(groups: readonly NodeGroup[], check: GroupCheck<T>): Generator<T | undefined> {
  for (const { checks } of groups) {
    if (checks.has(check)) continue;
    yield* checks.run(check);
    yield;
  }
}
