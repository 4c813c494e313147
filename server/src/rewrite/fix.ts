import type { SourceFile, Span } from '../syntax/tree';
import type { FixId } from './kinds';

/**
 * `safe`: the plan gains no change, now or later. `review`: no cloud resource changes now, but later behaviour
 * differs. `manual`: needs judgement, and the title states the cost.
 */
export type Safety = 'safe' | 'review' | 'manual';

/** Replaces a span of the file's text as it was when analysed. */
export interface Edit extends Span {
  readonly file: Pick<SourceFile, 'path' | 'text'>;
  readonly text: string;
}

export interface Fix {
  readonly id: FixId;
  readonly title: string;
  readonly safety: Safety;
  /** They do not overlap. Empty when the fix first has to ask something. Laid out on first use, which takes time. */
  readonly edits: readonly Edit[];
  readonly question?: Question;
  /** Names what it leaves alone only because other text still uses it. Fixes with a lock in common take turns. */
  readonly locks?: readonly string[] | undefined;
  /** Another way to the same end, for where the planner objects to this one. */
  readonly fallback?: () => Fix | undefined;
}

/** Those of some attempts that came to a fix. */
export function offered(...attempts: (Fix | undefined)[]): Fix[] {
  return attempts.filter((fix) => fix !== undefined);
}

/** Adds to the fix itself, since spreading it would lay out its edits. */
export function extended<T extends Fix>(fix: T, more: Partial<T>): T {
  return Object.assign(fix, more);
}

/** The fix of the first way that gives one. The later ways are its fallback. */
export function firstFixOf<Way>(ways: readonly Way[], fixOf: (way: Way) => Fix | undefined): Fix | undefined {
  for (const [at, way] of ways.entries()) {
    const fix = fixOf(way);
    if (fix) return extended(fix, { fallback: () => firstFixOf(ways.slice(at + 1), fixOf) });
  }
  return undefined;
}

/** Something that only the user knows, such as a version number. */
export interface Question {
  readonly prompt: string;
  /** The prompts for further answers of the same form, to be asked in turn. */
  readonly more?: readonly string[];
  /** A regular expression that the whole answer must match. */
  readonly pattern: string;
  /** The pattern in words, to follow "Enter". */
  readonly expected: string;
  /** An answer that fits. */
  readonly example: string;
  readonly edits: (...answers: string[]) => readonly Edit[];
}

export function promptsOf({ prompt, more = [] }: Pick<Question, 'prompt' | 'more'>): string[] {
  return [prompt, ...more];
}
