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
  /** Names what it leaves alone only because other text still uses it. Fixes with a claim in common take turns. */
  readonly claims?: readonly string[] | undefined;
  /** Another way to the same end, for where the planner objects to this one. */
  readonly fallback?: () => Fix | undefined;
}

/** Those of some attempts that came to a fix. */
export function offered(...attempts: (Fix | undefined)[]): Fix[] {
  return attempts.filter((fix) => fix !== undefined);
}

export function withFallback(fix: Fix, fallback: () => Fix | undefined): Fix {
  // Spreading the fix would lay out its edits.
  return Object.assign(fix, { fallback });
}

/** Something that only the user knows, such as a version number. */
export interface Question {
  readonly prompt: string;
  /** A regular expression that the whole answer must match. */
  readonly pattern: string;
  /** An answer that fits. */
  readonly example: string;
  readonly edits: (answer: string) => readonly Edit[];
}
