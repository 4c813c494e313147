import { createScanner, parseTree, printParseErrorCode, type Node as JsonNode, type ParseError } from 'jsonc-parser';
import { MAX_JSON_NESTING, tooDeep } from '../limits';
import type { Span, SyntaxProblem } from '../tree';

export type { JsonNode };

const MESSAGES: Readonly<Record<string, string>> = {
  InvalidNumberFormat: 'This is not a valid number.',
  UnexpectedEndOfNumber: 'This is not a valid number.',
  PropertyNameExpected: 'Expected a property name in double quotes.',
  ValueExpected: 'Expected a JSON value.',
  ColonExpected: 'Expected ":" after the property name.',
  CommaExpected: 'Expected "," before this.',
  CloseBraceExpected: 'Expected "}".',
  CloseBracketExpected: 'Expected "]".',
  EndOfFileExpected: 'Expected the end of the file.',
  InvalidCommentToken: 'JSON has no comments. Use a property named "//".',
  UnexpectedEndOfString: 'This string has no closing quote on its line.',
  InvalidUnicode: 'This string has an invalid \\u escape.',
  InvalidEscapeCharacter: 'This string has an invalid escape sequence.',
  InvalidCharacter: 'This string has a control character that is not escaped.',
};

export interface JsonDocument {
  readonly root: JsonNode | undefined;
  /** In the order of the text. All but the first may only follow from it. */
  readonly errors: readonly SyntaxProblem[];
}

export function readJson(text: string): JsonDocument {
  const excess = findExcessNesting(text);
  if (excess) return { root: undefined, errors: [{ message: tooDeep(MAX_JSON_NESTING), ...excess }] };
  const found: ParseError[] = [];
  const root = parseTree(text, found, { disallowComments: true });
  const errors = found.map(({ error, offset, length }) => ({
    message: MESSAGES[printParseErrorCode(error)] ?? 'This is not valid JSON.',
    start: offset,
    end: Math.min(offset + length, text.length),
  }));
  return { root, errors: errors.sort((a, b) => a.start - b.start) };
}

/** The library recurses without a limit. It ignores a closing bracket of the wrong kind, and so must this count. */
function findExcessNesting(text: string): Span | undefined {
  const scanner = createScanner(text, true);
  const expected: string[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const start = scanner.getTokenOffset();
    const character = text[start];
    if (character === '{' || character === '[') expected.push(character === '{' ? '}' : ']');
    else if (character === expected.at(-1)) expected.pop();
    if (expected.length > MAX_JSON_NESTING) return { start, end: start + 1 };
  }
  return undefined;
}

export function endOf(node: JsonNode): number {
  return node.offset + node.length;
}
