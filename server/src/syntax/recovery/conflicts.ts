import type { SyntaxProblem } from '../tree';

export const MERGE_CONFLICT = 'This merge conflict is not resolved.';

const MARKER = /^(?:<{7}|>{7}) .*/gm;

/** Each marker of a merge conflict is an error, and so is whatever both sides set. One error names the cause of all. */
export function foldConflicts(text: string, errors: readonly SyntaxProblem[]): SyntaxProblem[] {
  const starts = new Set(errors.map(({ start }) => text.lastIndexOf('\n', start) + 1));
  let folded = [...errors];
  let opening: RegExpExecArray | undefined;
  for (const marker of text.matchAll(MARKER)) {
    // A marker in a heredoc or comment is only text, and raises no error.
    if (marker[0].startsWith('<')) opening = starts.has(marker.index) ? marker : undefined;
    else if (opening) {
      const [start, end] = [opening.index, marker.index + marker[0].length];
      folded = folded.filter((error) => error.start < start || error.start > end);
      folded.push({ start, end: start + opening[0].length, message: MERGE_CONFLICT });
      opening = undefined;
    }
  }
  return folded;
}
