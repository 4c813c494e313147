// Breaks up text in the form of hcl-text.ts that would make too long a line.
import { parseExpression } from '../syntax/parse';
import type { Node, SourceFile } from '../syntax/tree';
import { spanText, unwrap } from '../syntax/walk';
import { objectText } from './hcl-text';
import { startOfLine } from './lines';

const WIDEST_LINE = 100;

export function columnOf({ text }: SourceFile, offset: number): number {
  return text.slice(startOfLine(text, offset), offset).replaceAll('\t', '  ').length;
}

export function fitsAt(column: number, text: string): boolean {
  return column + text.length <= WIDEST_LINE;
}

/** A conditional or a filtered list with each part on a line, if it does not fit. Anything else stays as it is. */
export function wrapped(column: number, text: string): string {
  if (fitsAt(column, text) || /\n|\/\*/.test(text)) return text;
  const node = unwrap(parseExpression(text).expression);
  const part = (each: Node): string => spanText({ text }, each);
  if (node.kind === 'conditional')
    return `(\n  ${part(node.test)}\n  ? ${part(node.whenTrue)}\n  : ${part(node.whenFalse)}\n)`;
  if (node.kind !== 'for' || node.key || !node.filter) return text;
  return `[\n  ${text.slice(node.start + 1, node.value.end).trim()}\n  if ${part(node.filter)}\n]`;
}

/** An object with each entry on a line, at every depth. */
export function entryByEntry(text: string): string {
  const spread = (node: Node): string => {
    if (node.kind !== 'object') return spanText({ text }, node);
    const lines = node.items.map(({ key, value }) => `${spanText({ text }, key)} = ${spread(value)}`);
    return objectText(lines);
  };
  return spread(parseExpression(text).expression);
}
