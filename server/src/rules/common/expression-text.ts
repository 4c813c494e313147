import { applyEdits, type TextEdit } from '../../rewrite/apply';
import { quote } from '../../rewrite/hcl-text';
import { parseExpression } from '../../syntax/parse';
import { traversalsIn } from '../../syntax/references';
import type { Node } from '../../syntax/tree';
import { childrenOf, textOf } from '../../syntax/walk';
import { printKey, type InstanceKey } from '../../terraform/address';

/** An expression's text with some parts spelled anew. `respell` is tried from the outside in. */
export function respelled(text: string, respell: (part: string, node: Node) => string | undefined): string {
  const editsIn = (node: Node): TextEdit[] => {
    const spelling = respell(textOf({ text }, node), node);
    return spelling === undefined
      ? childrenOf(node).flatMap(editsIn)
      : [{ start: node.start, end: node.end, text: spelling }];
  };
  return applyEdits(text, editsIn(parseExpression(text).expression));
}

/** Whether an expression reads a name such as `each`, `count` or a `dynamic` block's iterator. */
export function mentions(expression: string | Node, name: string): boolean {
  const node = typeof expression === 'string' ? parseExpression(expression).expression : expression;
  return traversalsIn(node).some(({ names }) => names[0] === name);
}

/** Whether an expression means something only inside its own repeated block. */
export function isPerInstance(expression: Node): boolean {
  return mentions(expression, 'each') || mentions(expression, 'count');
}

/** An instance's key as an index. Unlike in a printed address, a string is escaped for HCL. */
export function indexText(key: InstanceKey): string {
  return typeof key === 'string' ? `[${quote(key)}]` : printKey(key);
}
