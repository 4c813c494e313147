import fc from 'fast-check';

/** Choices that depend only on the seed. */
export class Dice {
  private readonly numbers: Iterator<number>;
  private readonly decks = new Map<string, string[]>();

  constructor(seed: number) {
    this.numbers = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 })[0]!;
  }

  flip(): boolean {
    return this.below(2) === 0;
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  pick<T>(options: readonly T[]): T {
    return options[this.below(options.length)]!;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const rest = [...items];
    return items.map(() => rest.splice(this.below(rest.length), 1)[0]!);
  }

  /** Picks an entry of the table as from a deck of cards, so that each comes up before any comes up again. */
  deal<T>(table: Readonly<Record<string, T>>): [name: string, entry: T] {
    const names = Object.keys(table);
    if (!this.decks.get(names.join())?.length) this.decks.set(names.join(), this.shuffle(names));
    const name = this.decks.get(names.join())!.pop()!;
    return [name, table[name]!];
  }

  private below(limit: number): number {
    return this.numbers.next().value % limit;
  }
}
