// Edits that place new text in a file's own indentation and line ends, and remove text.
import { directiveIn } from '../syntax/directive';
import { endOfLine } from '../syntax/native/characters';
import { contains } from '../syntax/spans';
import type { Comment, SourceFile, Span } from '../syntax/tree';
import type { TextEdit } from './apply';
import {
  indentationOfLine,
  indentationUnit,
  lineEndAt,
  splitLines,
  startOfLine,
  startOfNextLine,
  startsLine,
} from './lines';

/** Text in the form of hcl-text.ts as it must be spelled at an offset. Its first line is left unindented. */
export function fitted(file: SourceFile, offset: number, text: string, indentation: string): string {
  if (!text.includes('\n')) return text;
  const unit = indentationUnit(file.text);
  const indent = (line: string): string =>
    indentation + line.replace(/^(?: {2})+/, (all) => unit.repeat(all.length / 2));
  const lines = splitLines(text);
  const isInnerBlank = (line: string, index: number): boolean => line === '' && index < lines.length - 1;
  return lines
    .map((line, index) => (index === 0 || isInnerBlank(line, index) ? line : indent(line)))
    .join('\n')
    .replaceAll('\n', lineEndAt(file.text, offset));
}

export function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

/** Inserts whole lines where a line starts, or at the file's end. */
export function insertedLines(file: SourceFile, offset: number, text: string, indentation: string): TextEdit {
  const neighbour = Math.max(offset - 1, 0);
  const lineEnd = lineEndAt(file.text, neighbour);
  const lines = fitted(file, neighbour, `\n${text}`, indentation);
  return insertion(offset, startOfLine(file.text, offset) === offset ? lines.slice(lineEnd.length) + lineEnd : lines);
}

export function linesAbove(file: SourceFile, offset: number, text: string): TextEdit {
  return insertedLines(file, startOfLine(file.text, offset), text, indentationOfLine(file.text, offset));
}

export function commentsIn(file: SourceFile, span: Span): Comment[] {
  return file.comments.filter((comment) => contains(span, comment));
}

/** Puts comments that an edit would take with it on lines of their own, above an offset. */
export function rescued(file: SourceFile, comments: readonly Comment[], offset: number): TextEdit[] {
  const [indentation, lineEnd] = [indentationOfLine(file.text, offset), lineEndAt(file.text, offset)];
  return comments.map((comment) => insertion(startOfLine(file.text, offset), indentation + comment.text + lineEnd));
}

/** The start of the next line, if only a comma and comments follow an offset on its own. */
export function afterLineOf(file: SourceFile, offset: number): number | undefined {
  const trailer = /[ \t]*,?(?:[ \t]*\/\*(?:(?!\*\/)[^])*\*\/)*[ \t]*(?:(?:#|\/\/)[^\r\n]*)?/y;
  trailer.lastIndex = offset;
  trailer.exec(file.text);
  const end = trailer.lastIndex;
  return end === endOfLine(file.text, end) ? startOfNextLine(file.text, end) : undefined;
}

/** The lines that a span has to itself, if it shares none. */
export function ownLinesOf(file: SourceFile, span: Span): Span | undefined {
  const end = startsLine(file.text, span.start) ? afterLineOf(file, span.end) : undefined;
  return end === undefined ? undefined : { start: startOfLine(file.text, span.start), end };
}

/** Deletes part of a line, or a tuple's item. Whose its comments are is not plain, so they stay. */
export function deletion(file: SourceFile, { start, end }: Span): TextEdit[] {
  // Left behind, a suppression would silence whatever came to follow it.
  const kept = commentsIn(file, { start, end }).filter((comment) => !isSuppression(comment));
  return [...rescued(file, kept, start), { start, end, text: '' }];
}

/** It speaks for one argument or block. */
export function isSuppression({ text }: Comment): boolean {
  return directiveIn(text)?.isForWholeFile === false;
}
