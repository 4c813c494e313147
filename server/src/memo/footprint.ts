/**
 * A question about a configuration that any revision of it can answer. It must hold on to plain data only, as it
 * outlives the revision. Undefined is "cannot tell", which equals no other answer.
 */
export type Ask<World> = (world: World) => Answer;

export type Answer = string | number | undefined;

/** One question, and the answer that a computation rested on. */
export class Observation<World> {
  /** Kept by the Tracker, which would otherwise need a table entry for each use. */
  notedIn = 0;
  checkedIn = 0;
  held = false;

  constructor(
    readonly ask: Ask<World>,
    readonly answer: Answer,
    /** A wider observation that settles this one: where that holds, so does this. */
    readonly within?: Observation<World>,
  ) {}
}

export type Read<World> = Observation<World> | Footprint<World>;

/** All that one computation read, in the order of reading. It holds no values. */
export class Footprint<World> {
  notedIn = 0;
  private isFlat = false;
  private wide: readonly Observation<World>[] | undefined;

  constructor(private reads: readonly Read<World>[]) {}

  get observations(): readonly Observation<World>[] {
    if (!this.isFlat) {
      const seen = new Set<Read<World>>();
      const found: Observation<World>[] = [];
      // A chain of locals can be longer than the stack is deep.
      const pending = this.reads.toReversed();
      for (let read; (read = pending.pop());) {
        if (seen.has(read)) continue;
        seen.add(read);
        if (read instanceof Observation) found.push(read);
        else for (let at = read.reads.length - 1; at >= 0; at--) pending.push(read.reads[at] as Read<World>);
      }
      [this.reads, this.isFlat] = [found, true];
    }
    return this.reads as readonly Observation<World>[];
  }

  /** Fewer and wider observations, which settle all the others. */
  get outline(): readonly Observation<World>[] {
    return (this.wide ??= [...new Set(this.observations.map((each) => each.within ?? each))]);
  }
}

export interface Tracked<World, T> {
  readonly value: T;
  readonly footprint: Footprint<World>;
}
