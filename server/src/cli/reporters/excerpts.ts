import { LineIndex, redact, type Location, type Secrets, type Span } from '../../analysis';
import { obtain } from '../../text/caching';
import { graphemesOf } from '../../text/graphemes';
import { printable } from '../../text/printable';
import { cutAfter, cutBefore } from '../../text/words';
import type { Paint, Style } from '../terminal';

/** A long line is cut to this much before the carets, and to this much of and after them. */
const LEAD_WIDTH = 80;
const REST_WIDTH = 100;

/** Emoji, and the Chinese, Japanese and Korean characters that a terminal draws two cells wide. */
const WIDE = /\p{Emoji_Presentation}|\uFE0F|[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFF01-\uFF60]/u;

/** Quotes the line on which a range starts, with carets under it and without any sensitive value. */
export class Excerpts {
  private readonly lines = new Map<string, LineIndex>();

  constructor(
    private readonly texts: ReadonlyMap<string, string>,
    private readonly secrets: Secrets,
    private readonly paint: Paint,
  ) {}

  of({ file, range }: Location, style: Style): string[] {
    const [text, secrets] = [this.texts.get(file), this.secrets.spansIn(file)];
    if (text === undefined || !secrets) return [];
    const lines = obtain(this.lines, file, () => new LineIndex(text));

    const lineStart = lines.offsetAt({ line: range.start.line, column: 1 });
    const nextLine = lines.offsetAt({ line: range.start.line + 1, column: 1 });
    const lineEnd = lineStart + text.slice(lineStart, nextLine).trimEnd().length;
    const secretAround = (offset: number): Span | undefined =>
      secrets.find((span) => span.start < offset && offset < span.end);
    const onLine = (offset: number): number => Math.max(lineStart, Math.min(offset, lineEnd));
    const [from, to] = [lines.offsetAt(range.start), lines.offsetAt(range.end)];
    const [start, end] = [onLine(secretAround(from)?.start ?? from), onLine(secretAround(to)?.end ?? to)];
    const shown = (part: Span): string => printable(redact(text, part, secrets)).replaceAll('\t', '  ');

    const lead = cutBefore(shown({ start: lineStart, end: start }), LEAD_WIDTH);
    const marked = shown({ start, end });
    const rest = cutAfter(marked + shown({ start: end, end: lineEnd }), REST_WIDTH);
    const carets = '^'.repeat(Math.max(1, widthOf(marked.length < rest.length ? marked : rest)));
    const number = String(range.start.line).padStart(4);
    return [
      `${this.paint('dim', `${number} |`)} ${lead}${rest}`,
      `${this.paint('dim', `${' '.repeat(number.length)} |`)} ${' '.repeat(widthOf(lead))}${this.paint(style, carets)}`,
    ];
  }
}

function widthOf(text: string): number {
  return graphemesOf(text).reduce((sum, each) => sum + (WIDE.test(each) ? 2 : 1), 0);
}
