import type { Position } from '../syntax/positions';
import { withoutMark } from '../text/byte-order-mark';
import { graphemesOf } from '../text/graphemes';

/** Starts at its own `line` and `column`, which count as everywhere else: from 1, in UTF-16 units, after any BOM. */
export interface ReferenceSyntaxError extends Position {
  readonly message: string;
  readonly end: Position;
}

const SYNTAX_ERRORS = 'parse config: [';
/** The text was valid, but has no JSON form. */
const NOT_CONVERTIBLE = 'convert to HCL:';
/** As in `input:1,7-2,1: ` or `input:1,7-9: `; the worker names every text `input`. */
const ERROR_START = /(?:^| )input:(\d+),(\d+)-(?:(\d+),)?(\d+): /g;
const EARLIER_PLACE = /input:(\d+),\d+-(?:\d+,)?\d+/g;
/** Segmenting takes quadratic time on Node 20, so a longer line keeps the parser's own column. */
const LONGEST_SEGMENTED = 2000;

/** Reads hcl2json's complaint about `text`. Undefined if it is about something else. */
export function syntaxErrorsIn(complaint: string, text: string): ReferenceSyntaxError[] | undefined {
  if (complaint === '' || complaint.startsWith(NOT_CONVERTIBLE)) return [];
  if (!complaint.startsWith(SYNTAX_ERRORS)) return undefined;
  const list = complaint.slice(SYNTAX_ERRORS.length, -1);
  const lines = withoutMark(text).split('\n');
  const starts = [...list.matchAll(ERROR_START)];
  const errors = starts.map((match, index) => {
    const [prefix, line, column, endLine = line, endColumn] = match;
    const message = list.slice(match.index + prefix.length, starts[index + 1]?.index);
    return {
      message: message.replace('; ', ': ').replace(EARLIER_PLACE, 'line $1'),
      ...positionIn(lines, Number(line), Number(column)),
      end: positionIn(lines, Number(endLine), Number(endColumn)),
    };
  });
  return errors.length > 0 ? errors : undefined;
}

/** HCL's columns count grapheme clusters. */
function positionIn(lines: readonly string[], line: number, column: number): Position {
  const text = lines[line - 1] ?? '';
  if (text.length > LONGEST_SEGMENTED || !/[\u0080-\uffff]/.test(text)) return { line, column };
  return {
    line,
    column:
      graphemesOf(text)
        .slice(0, column - 1)
        .join('').length + 1,
  };
}
