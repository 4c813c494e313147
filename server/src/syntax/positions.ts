import { cached } from '../text/caching';
import { lastIndexWhere } from '../text/searching';
import type { Span } from './tree';

/** Lines and columns start at 1, and columns count UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export interface Range {
  readonly start: Position;
  readonly end: Position;
}

/** Converts between offsets and positions in one text. */
export class LineIndex {
  private readonly starts: number[] = [0];

  constructor(private readonly text: string) {
    for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) this.starts.push(at + 1);
  }

  positionAt(offset: number): Position {
    const line = Math.max(
      lastIndexWhere(this.starts, (start) => start <= offset),
      0,
    );
    return { line: line + 1, column: offset - this.startOf(line) + 1 };
  }

  offsetAt({ line, column }: Position): number {
    return Math.min(this.startOf(line - 1) + column - 1, this.startOf(line));
  }

  rangeOf(span: Span): Range {
    return { start: this.positionAt(span.start), end: this.positionAt(span.end) };
  }

  private startOf(lineIndex: number): number {
    return this.starts[lineIndex] ?? this.text.length;
  }
}

/** The line index of a file, built once. */
export const linesOf = cached((file: { readonly text: string }) => new LineIndex(file.text));
