// The one spelling of a suppression comment: `# steadyplan:ignore RULE[,RULE] -- reason`.
import type { Span } from './tree';

export const IGNORE = 'steadyplan:ignore';

const OPENING = String.raw`(?:#|//|/\*)[ \t]*${IGNORE}(-file)?(?![\w-])[ \t]*`;
const RULES = String.raw`(?:\w[\w-]*?(?=--|[^\w-]|$)(?:[ \t]*,[ \t]*)?)*`;
const DIRECTIVE = new RegExp(`^(${OPENING})(${RULES})`);

export interface Directive {
  readonly isForWholeFile: boolean;
  readonly rules: readonly string[];
  /** Where the rules are listed, counted from the comment's start. */
  readonly list: Span;
}

/** Undefined for a comment that is no suppression. */
export function directiveIn(comment: string): Directive | undefined {
  const match = DIRECTIVE.exec(comment);
  if (!match) return undefined;
  const [whole, opening = '', wholeFile, listed = ''] = match;
  return {
    isForWholeFile: wholeFile !== undefined,
    rules: listed.split(/[ \t,]+/).filter(Boolean),
    list: { start: opening.length, end: whole.length },
  };
}
