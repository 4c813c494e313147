import type { Span } from '../syntax/tree';
import { lastIndexWhere } from '../text/searching';

/**
 * A line as `terraform fmt` sees it: a heredoc or a block comment belongs to the line that opens it.
 * `end` is before the line end.
 */
export interface LayoutLine extends Span {
  /** After the indentation; equal to `end` on a blank line. */
  readonly content: number;
  /** Brackets opened less brackets closed. */
  readonly opens: number;
  /** The `=` that takes part in alignment: the first one, unless its value goes on to the next line. */
  readonly equals: number | undefined;
  /** The first `=`, where its value does go on. */
  readonly openEquals: number | undefined;
  /** A comment that follows code and runs to the line end. */
  readonly comment: number | undefined;
}

const CODE_TOKEN =
  /\r?\n|(?:#|\/\/)[^\r\n]*|\/\*[^]*?\*\/|<<-?([\p{ID_Continue}-]+)\r?\n(?:[^\n]*\n)*?[^\P{White_Space}\r\n]*\1[^\P{White_Space}\r\n]*(?=\r?\n|$)|[=!<>]=|=>|[="()[\]{}]/gu;
const STRING_TOKEN = /\\.|\$\$\{|%%\{|[$%]\{|"|\r?\n/g;
const INDENTATION = /[ \t]*/y;

export function scanLines(text: string): LayoutLine[] {
  const lines: LayoutLine[] = [];
  /** For each open bracket or quote, whether it is a quote. */
  const quoted: boolean[] = [];
  let [start, opens, opensAtEquals] = [0, 0, 0];
  let equals: number | undefined;
  let comment: number | undefined;

  const endLine = (end: number, next: number): void => {
    const content = start + indentationAt(text, start).length;
    lines.push({
      start,
      end,
      content,
      opens,
      equals: opens === opensAtEquals && equals !== content ? equals : undefined,
      openEquals: opens > opensAtEquals ? equals : undefined,
      comment: comment === content ? undefined : comment,
    });
    [start, opens, equals, comment] = [next, 0, undefined, undefined];
  };

  for (let at = 0; ;) {
    const inString = quoted.at(-1) === true;
    const pattern = inString ? STRING_TOKEN : CODE_TOKEN;
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) break;
    const [token] = match;
    at = pattern.lastIndex;
    if (token === '\n' || token === '\r\n') {
      if (inString) quoted.pop();
      endLine(match.index, at);
    } else if (token === '"') {
      if (inString) quoted.pop();
      else quoted.push(true);
    } else if (['(', '[', '{', '${', '%{'].includes(token)) {
      quoted.push(false);
      opens++;
    } else if ([')', ']', '}'].includes(token)) {
      quoted.pop();
      opens--;
    } else if (token === '=' && equals === undefined) [equals, opensAtEquals] = [match.index, opens];
    else if (token.startsWith('#') || token.startsWith('//')) comment = match.index;
  }
  endLine(text.length, text.length);
  return lines;
}

export function indexOfLineAt(lines: readonly LayoutLine[], offset: number): number {
  return lastIndexWhere(lines, ({ start }) => start <= offset);
}

/** The spaces and tabs that start at an offset. */
export function indentationAt(text: string, offset: number): string {
  INDENTATION.lastIndex = offset;
  return INDENTATION.exec(text)?.[0] ?? '';
}

export function startOfLine(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

export function startOfNextLine(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

export function indentationOfLine(text: string, offset: number): string {
  return indentationAt(text, startOfLine(text, offset));
}

export function startsLine(text: string, offset: number): boolean {
  return text.slice(startOfLine(text, offset), offset).trim() === '';
}

/** Where the run of spaces and tabs that ends at an offset starts. */
export function beforeSpaces(text: string, offset: number): number {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start;
}

/** The line end in use at an offset; a file may mix them. */
export function lineEndAt(text: string, offset: number): string {
  const ahead = text.indexOf('\n', offset);
  const newline = ahead === -1 ? text.lastIndexOf('\n') : ahead;
  return text[newline - 1] === '\r' ? '\r\n' : '\n';
}

/** One level of indentation, as the file's first indented block has it. */
export function indentationUnit(text: string): string {
  return /^[\w"].*\{[ \t]*\r?\n(?:[ \t]*\r?\n)*([ \t]+)[^\s}]/m.exec(text)?.[1] ?? '  ';
}

/** The lines of a text, with "\n" for a line end. A heredoc counts as part of the line that opens it. */
export function splitLines(text: string): string[] {
  const plain = text.replaceAll('\r\n', '\n');
  return plain.includes('<<') ? scanLines(plain).map(({ start, end }) => plain.slice(start, end)) : plain.split('\n');
}
