import type { Span } from '../syntax/tree';
import { cached } from '../text/caching';
import { lastIndexWhere } from '../text/searching';
import type { Edit } from './fix';

export interface TextEdit extends Span {
  readonly text: string;
}

/** In text order. Insertions at one offset keep their order, and come before a replacement that starts there. */
export function inOrder<T extends Span>(edits: readonly T[]): T[] {
  return edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** Applies one file's edits. Throws if they overlap, since the result would be a damaged file. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let done = 0;
  for (const edit of inOrder(edits)) {
    if (edit.start < done || edit.end < edit.start || edit.end > text.length) {
      throw new Error(`The edit at offset ${edit.start} overlaps another or lies outside the text.`);
    }
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/** The new text of each file that the edits touch, by path. */
export function editedTexts(edits: readonly Edit[]): Map<string, string> {
  const files = new Map(edits.map(({ file }) => [file.path, file.text]));
  const editsOf = (path: string): Edit[] => edits.filter((edit) => edit.file.path === path);
  return new Map([...files].map(([path, text]) => [path, applyEdits(text, editsOf(path))]));
}

const blockEndsIn = cached(({ text }: Edit['file']) => Array.from(text.matchAll(/\n\}/g), ({ index }) => index));

/**
 * Names the top-level blocks that edits touch. Two fixes that share one must wait for separate rounds. Not overlapping
 * is too little: each aligns its neighbours, and decides whether to add a `lifecycle`, from the text as it was.
 */
export function blocksTouchedBy(edits: readonly Edit[]): string[] {
  return edits.flatMap(({ file, start, end }) => {
    const ends = blockEndsIn(file);
    const [first, last] = [lastIndexWhere(ends, (at) => at + 2 <= start), lastIndexWhere(ends, (at) => at < end)];
    return Array.from({ length: last - first + 1 }, (_, offset) => `block ${first + offset} of ${file.path}`);
  });
}
