import type { Rewrite } from '../../rewrite/rewrite';
import { listed } from '../../text/words';

export interface CostlyRewrite {
  readonly rewrite: Rewrite;
  /** What the user gives up by it, each as a clause of a title. */
  readonly costs: readonly string[];
}

/** They join any that the title has. */
export function withCosts(title: string, costs: readonly string[]): string {
  if (costs.length === 0) return title;
  return title.endsWith(')') && title.includes(' (')
    ? `${title.slice(0, -1)}; ${costs.join('; ')})`
    : `${title} (${costs.join('; ')})`;
}

/** The clause for some names, each said once. With no names there is no such cost. */
export function costFor(names: readonly string[], clause: (names: string) => string): string[] {
  const text = listed([...new Set(names)]);
  return text === '' ? [] : [clause(text)];
}

const LONGEST_QUOTE = 80;

/** For a title: the one piece of code that a fix writes, if that is short, and otherwise some words for it. */
export function quotedOr(code: string | ReadonlySet<string>, words: string): string {
  const [only, another] = typeof code === 'string' ? [code] : code;
  return only !== undefined && another === undefined && only.length <= LONGEST_QUOTE && !only.includes('\n')
    ? only
    : words;
}
