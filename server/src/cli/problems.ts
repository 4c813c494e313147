import type { InputProblem, Note, Range } from '../analysis';

const START: Range = { start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };

/** A problem with a file or folder as a whole. */
export function problemWith(file: string, message: string): InputProblem {
  return { kind: 'unreadable', file, range: START, message };
}

export function isAboutWholeFile({ range: { end } }: Note): boolean {
  return end.line === 1 && end.column === 1;
}
