// A file as a flat list of keys and values, so that two texts compare whatever their comments, layout and order.
import type { Place } from '../../terraform/problem';
import { groupBy } from '../../text/grouping';

/** Beyond these a file is no list of inputs, and the rest of it is left out. */
export const MAX_ENTRIES = 50_000;
export const DEEPEST_KEY = 32;

export interface FlatEntry {
  /** The keys that lead to the value, outermost first. One that nobody wrote, such as the position "#0", starts with "#". */
  readonly keys: readonly string[];
  /** Only ever compared: it may be a secret. */
  readonly value: string;
  readonly at: Place;
}

export interface ChangedEntry extends FlatEntry {
  /** Then `at` is in the baseline's text. */
  readonly isRemoved: boolean;
}

export interface BeforeAndAfter<T> {
  readonly before: T;
  readonly after: T;
}

export function mapSides<T, U>({ before, after }: BeforeAndAfter<T>, change: (side: T) => U): BeforeAndAfter<U> {
  return { before: change(before), after: change(after) };
}

/** The present entries that are new or have another value, then those that only the baseline has. */
export function changedEntries({ before, after }: BeforeAndAfter<readonly FlatEntry[]>): ChangedEntry[] {
  const pathOf = ({ keys }: FlatEntry): string => JSON.stringify(keys);
  const valuesOf = (entries: readonly FlatEntry[]): Map<string, string> =>
    new Map(
      groupBy(entries, pathOf).map((alike) => [pathOf(alike[0]), JSON.stringify(alike.map(({ value }) => value))]),
    );
  const [earlier, later] = [valuesOf(before), valuesOf(after)];
  const isChanged = (entry: FlatEntry): boolean => earlier.get(pathOf(entry)) !== later.get(pathOf(entry));
  return [
    ...after.filter(isChanged).map((entry) => ({ ...entry, isRemoved: false })),
    ...before.filter((entry) => !later.has(pathOf(entry))).map((entry) => ({ ...entry, isRemoved: true })),
  ];
}

/** Whether a key is written in the file, and so may name an input. */
export function isWrittenKey(key: string): boolean {
  return !key.startsWith('#');
}
