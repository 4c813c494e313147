import { applyEdits, type TextEdit } from '../../rewrite/apply';
import { keyText, objectText, operandOf, quote, standalone } from '../../rewrite/hcl-text';
import { isEmptyLiteral } from '../../syntax/blank-tests';
import { parseExpression } from '../../syntax/parse';
import { traversalsIn } from '../../syntax/references';
import type { Expression, Literal, Node } from '../../syntax/tree';
import { calledName, childrenOf, spanText, unwrap, withoutLayout } from '../../syntax/walk';
import { printKey, type InstanceKey } from '../../terraform/address';
import { referencesIn } from '../../terraform/reference';
import { formatNumber } from '../../values/numbers';
import { isMapping, isSequence, isWhollyKnown, type Value } from '../../values/value';

/** An expression's text with some parts spelled anew. `respell` is tried from the outside in. */
export function respelled(text: string, respell: (part: string, node: Node) => string | undefined): string {
  const editsIn = (node: Node): TextEdit[] => {
    const spelling = respell(spanText({ text }, node), node);
    return spelling === undefined
      ? childrenOf(node).flatMap(editsIn)
      : [{ start: node.start, end: node.end, text: spelling }];
  };
  return applyEdits(text, editsIn(nodeOf(text)));
}

/** Without any parentheses around the whole. */
export function parsed(text: string): Expression {
  return unwrap(parseExpression(text).expression);
}

function nodeOf(expression: string | Node): Node {
  return typeof expression === 'string' ? parseExpression(expression).expression : expression;
}

/** Whether an expression reads a name such as `each`, `count` or a `dynamic` block's iterator. */
export function mentions(expression: string | Node, name: string): boolean {
  return traversalsIn(nodeOf(expression)).some(({ names }) => names[0] === name);
}

/** What it refers to, as the keys of declarations: `var.x`, `TYPE.NAME`. */
export function referredToBy(expression: string | Node): string[] {
  return referencesIn(nodeOf(expression)).map(({ key }) => key);
}

/** `var.x` or `local.x`, with nothing after it. */
export function isPlainName(text: string): boolean {
  return /^(?:var|local)\.[\w-]+$/.test(text);
}

/** The same but for white space outside strings, and parentheses around the whole. */
export function isSameText(a: string, b: string): boolean {
  return a === b || withoutLayout({ text: a }, parsed(a)) === withoutLayout({ text: b }, parsed(b));
}

/** The opposite of a test. */
export function negated(text: string): string {
  const test = parsed(text);
  const part = (node: Node): string => spanText({ text }, node);
  if (test.kind === 'unary' && test.operator === '!') return standalone({ text }, test.operand);
  if (test.kind === 'binary' && ['==', '!='].includes(test.operator) && !text.includes('\n'))
    return `${part(test.left)} ${test.operator === '==' ? '!=' : '=='} ${part(test.right)}`;
  return `!${operandOf({ text }, test)}`;
}

export function isNullLiteral(expression: Expression): boolean {
  const inner = unwrap(expression);
  return inner.kind === 'literal' && inner.value === null;
}

/** The two sides of `from.key`, `from["key"]` or `lookup(from, "key")`. */
export function selectionIn(node: Node): [from?: Expression, key?: Literal['value']] {
  if (node.kind === 'member') return [node.object, node.name.text];
  const isLookup = node.kind === 'call' && calledName(node) === 'lookup';
  const [from, key] = node.kind === 'index' ? [node.collection, node.key] : isLookup ? node.args : [];
  return key?.kind === 'literal' ? [from, key.value] : [];
}

/** Whether an expression means something only inside its own repeated block. */
export function isPerInstance(expression: Node): boolean {
  return mentions(expression, 'each') || mentions(expression, 'count');
}

/** An instance's key as an index. Unlike in a printed address, a string is escaped for HCL. */
export function indexText(key: InstanceKey): string {
  return typeof key === 'string' ? `[${quote(key)}]` : printKey(key);
}

/** A wholly known value as a constant. A set comes out as a list, and a map in the order that it was written. */
export function literalOf(value: Value): string | undefined {
  if (!isWhollyKnown(value)) return undefined;
  if (isSequence(value)) return `[${value.items.map(literalOf).join(', ')}]`;
  if (isMapping(value)) {
    const items = [...value.entries].map(([key, member]) => `${keyText(key)} = ${literalOf(member)}`);
    return objectText(items);
  }
  if (value.kind === 'string') return quote(value.value);
  return value.kind === 'number' ? formatNumber(value.value) : String(value.kind === 'bool' ? value.value : null);
}

/** In parentheses, if an operator beside it would take it apart. */
export function asOperand(text: string): string {
  return operandOf({ text }, parseExpression(text).expression);
}

/** Undefined for an expression that is empty as written. */
export function unlessEmpty(written: Expression | undefined): Expression | undefined {
  return written && isEmptyLiteral(written) ? undefined : written;
}

/** Whether `&& more` can follow a test as it is written, and bind to all of it. */
export function takesConjunct(test: Expression): boolean {
  return unwrap(test).kind !== 'conditional' && !(test.kind === 'binary' && test.operator === '||');
}
