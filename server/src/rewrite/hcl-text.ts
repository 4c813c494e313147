// HCL as text, for a Rewrite to insert: lines end in "\n" and are indented by two spaces a level.
import { escapeString } from '../syntax/escaping';
import { isIdentifier } from '../syntax/native/characters';
import { parseExpression } from '../syntax/parse';
import type { Expression, Node, SourceFile, Span } from '../syntax/tree';
import { childrenOf, nodesAt, spanText, unwrap } from '../syntax/walk';
import { indentationOfLine, indentationUnit, splitLines } from './lines';

export interface NodeInFile {
  readonly file: SourceFile;
  readonly node: Node;
}

export function quote(text: string): string {
  return `"${escapeString(text)}"`;
}

/** A name as an object's key: bare where HCL reads it as that name. */
export function keyText(name: string): string {
  return isIdentifier(name) && !['for', 'null', 'true', 'false'].includes(name) ? name : quote(name);
}

export function blockText(header: string, lines: readonly string[]): string {
  const body = lines.flatMap((line) => line.split('\n')).map((line) => (line === '' ? '' : `  ${line}`));
  return [`${header} {`, ...body, '}'].join('\n');
}

export function objectText(entries: readonly string[]): string {
  return entries.length > 0 ? blockText('', entries).trimStart() : '{}';
}

/** Whether text means the same wherever it is indented. A heredoc may not. */
export function isCopyable(file: SourceFile, span: Span): boolean {
  return !/<<-?[\p{ID_Continue}-]+\r?\n/u.test(spanText(file, span));
}

/** A copy of what is written, for use elsewhere. See `isCopyable`. */
export function sourceOf(file: Pick<SourceFile, 'text'>, span: Span): string {
  const text = spanText(file, span);
  if (!text.includes('\n')) return text;
  const [base, unit] = [indentationOfLine(file.text, span.start), indentationUnit(file.text)];
  const outdent = (line: string): string =>
    (line.startsWith(base) ? line.slice(base.length) : line).replace(/^[ \t]+/, (rest) => rest.replaceAll(unit, '  '));
  const [first = '', ...others] = splitLines(text);
  return [first, ...others.map(outdent)].join('\n');
}

/** A copy of an expression that an operator can be applied to. */
export function operandOf(file: Pick<SourceFile, 'text'>, expression: Expression): string {
  const inner = unwrap(expression);
  const text = sourceOf(file, inner);
  const hadParentheses = inner !== expression && text.includes('\n');
  return isCompound(inner) || hadParentheses ? `(${text})` : text;
}

/** A copy of an expression that can stand as an argument's value: in parentheses only if its lines need them. */
export function standalone(file: Pick<SourceFile, 'text'>, expression: Expression): string {
  const text = sourceOf(file, expression);
  return text.includes('\n') ? operandOf(file, expression) : text;
}

/** Whether it is one string, number, bool or null as written, so that no input is lost by overwriting it. */
export function isLiteral(expression: Expression): boolean {
  return unwrap(expression).kind === 'literal';
}

/** The node directly around another. Undefined at a file's top level. */
export function parentOf({ file, node }: NodeInFile): Node | undefined {
  return nodesAt(file.body, node.start).find((each) => childrenOf(each).includes(node));
}

/** Whether text put in an expression's place would be taken apart by the operators around it. */
export function needsParentheses(file: SourceFile, place: Expression, text: string): boolean {
  const { expression } = parseExpression(text);
  if (!isCompound(expression)) return false;
  const parent = parentOf({ file, node: place });
  if (parent?.kind === 'conditional') return expression.kind === 'conditional';
  if (parent?.kind === 'index') return parent.collection === place;
  return ['binary', 'unary', 'member', 'splat'].includes(parent?.kind ?? '');
}

function isCompound({ kind }: Expression): boolean {
  return kind === 'conditional' || kind === 'binary' || kind === 'unary';
}
