import { withoutMark } from '../text/byte-order-mark';
import { ParseFailure, tryParsing } from './failure';
import { parseJson } from './json/parse-json';
import { MAX_JSON_NESTING, tooDeep } from './limits';
import { parseTopLevel } from './native/bodies';
import { Parser } from './native/parser';
import { MERGE_CONFLICT } from './recovery/conflicts';
import { recover } from './recovery/recover';
import type { Owner, SourceFile, SyntaxProblem, SyntaxTree } from './tree';

export { parseExpression, parseTemplate, type ParsedExpression } from './fragments';
export { MAX_NESTING } from './limits';

/** Never throws. A byte order mark is dropped, and offsets count from after it. */
export function parseFile(path: string, source: string, owner: Owner = 'user'): SourceFile {
  const text = withoutMark(source);
  const format = formatOf(path);
  const { body, comments, errors } =
    format === 'json' ? parseJson(text, path.endsWith('.tfvars.json')) : parseNative(text);
  return { path, text, format, owner, body, comments, errors };
}

/** Stands in for a file that cannot be read: nothing may be concluded from what it lacks. */
export function unreadableFile(path: string, message: string): SourceFile {
  const empty = parseFile(path, '');
  const errors = [{ start: 0, end: 0, message, isUnreadable: true as const }];
  return { ...empty, body: { ...empty.body, damaged: true }, errors };
}

function parseNative(text: string): SyntaxTree {
  const parser = new Parser(text);
  const body = tryParsing(() => parseTopLevel(parser, 0));
  if (body instanceof ParseFailure) return recover(text, body.problem);
  return { body, comments: parser.comments, errors: parser.errors };
}

/** An error that HashiCorp's parser has no word for. Nesting that deep would bring it down. */
export function isOursAlone({ message }: Pick<SyntaxProblem, 'message'>): boolean {
  return [MERGE_CONFLICT, tooDeep(), tooDeep(MAX_JSON_NESTING)].includes(message);
}

export function formatOf(path: string): SourceFile['format'] {
  return path.endsWith('.json') ? 'json' : 'hcl';
}
