import type { Remark } from '../instances/places';
import { linesOf } from '../syntax/positions';
import { wholeFile, type Place, type Problem } from '../terraform/problem';
import { uniqueBy } from '../text/grouping';
import type { Report, InputProblem, Location, Note, InstanceId } from './results';

export function locate({ file, span }: Place): Location {
  return { file: file.path, range: linesOf(file).rangeOf(span) };
}

export function noteOf(remark: Remark): Note {
  return { ...locate(remark), message: remark.message };
}

export function locationKey({ file, range: { start, end } }: Location): string {
  return `${start.line}:${start.column}-${end.line}:${end.column} ${file}`;
}

export function instanceKey({ root, environment, address }: InstanceId): string {
  return JSON.stringify([root, environment, address]);
}

export function byLocation(left: Location, right: Location): number {
  if (left.file !== right.file) return left.file < right.file ? -1 : 1;
  return left.range.start.line - right.range.start.line || left.range.start.column - right.range.start.column;
}

export function distinctNotes<T extends Note>(notes: readonly T[]): T[] {
  return uniqueBy(notes, (note) => `${locationKey(note)} ${note.message}`);
}

/** A problem with a file or folder as a whole. */
export function problemWith(path: string, message: string, kind: InputProblem['kind'] = 'unreadable'): InputProblem {
  return { kind, ...locate(wholeFile(path)), message };
}

export function isWholeFile({ range: { end } }: Location): boolean {
  return end.line === 1 && end.column === 1;
}

/** A report lists notices apart, as they fail nothing. */
export function notesOf(all: readonly Problem[]): Pick<Report, 'problems' | 'notices'> {
  return {
    problems: all.flatMap(({ kind, ...remark }) => (kind === 'notice' ? [] : { kind, ...noteOf(remark) })),
    notices: all.filter(({ kind }) => kind === 'notice').map(noteOf),
  };
}
