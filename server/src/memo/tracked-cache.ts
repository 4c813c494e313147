import type { Tracked } from './footprint';
import type { Tracker } from './tracker';

const UNDER_WAY = Symbol('under way');

/** A cache that hides no reading: whoever uses an entry has read what its computation did. */
export class TrackedCache<World, Key, T> {
  private entries: Map<Key, Tracked<World, T> | typeof UNDER_WAY> | undefined;

  constructor(private readonly tracker: Tracker<World>) {}

  /** `inCycle` answers for an entry that is asked for while it is being worked out. */
  get(key: Key, compute: () => T, inCycle: () => T = compute): T {
    const entries = (this.entries ??= new Map<Key, Tracked<World, T> | typeof UNDER_WAY>());
    let entry = entries.get(key);
    if (entry === UNDER_WAY) {
      // What comes of a cycle depends on where it is entered.
      this.tracker.noteUnrepeatable();
      return inCycle();
    }
    if (!entry) {
      entries.set(key, UNDER_WAY);
      try {
        entries.set(key, (entry = this.tracker.track(compute)));
      } finally {
        if (!entry) entries.delete(key);
      }
    }
    return this.tracker.use(entry);
  }
}
