import { cached } from '../text/caching';
import { touches } from './spans';
import type { Attribute, Block, Body, Call, Expression, Node, Span } from './tree';

/** A body's attributes and blocks, in the order they are written. */
export const itemsOf = cached((body: Body): readonly (Attribute | Block)[] =>
  [...body.attributes, ...body.blocks].sort((a, b) => a.start - b.start),
);

/** The nodes directly inside `node`, in the order they are written. */
export function childrenOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case 'block':
      return itemsOf(node.body);
    case 'attribute':
      return [node.value];
    case 'object-item':
      return [node.key, node.value];
    case 'template':
      return node.parts;
    case 'template-for':
      return [node.collection, node.body];
    case 'member':
      return [node.object];
    case 'index':
      return [node.collection, node.key];
    case 'splat':
      return [node.source, node.each];
    case 'call':
      return node.args;
    case 'unary':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'conditional':
      return [node.test, node.whenTrue, node.whenFalse];
    case 'tuple':
    case 'object':
      return node.items;
    case 'for':
      return [node.collection, node.key, node.value, node.filter].filter((child) => child !== undefined);
    case 'parenthesized':
      return [node.inner];
    case 'literal':
    case 'identifier':
    case 'splat-item':
    case 'invalid':
      return [];
  }
}

/** The nodes around `offset`, outermost first. A node that ends at `offset` counts unless a sibling starts there. */
export function nodesAt(body: Body, offset: number): Node[] {
  const path: Node[] = [];
  for (let nodes: readonly Node[] = itemsOf(body); ;) {
    const node = nodes.findLast((each) => touches(each, offset));
    if (!node) return path;
    path.push(node);
    nodes = childrenOf(node);
  }
}

export function attributeNamed(body: Body, name: string): Attribute | undefined {
  return body.attributes.find((attribute) => attribute.name.text === name);
}

export function blocksOfType(body: Body, type: string): Block[] {
  return body.blocks.filter((block) => block.type.text === type);
}

export function spanText(file: { readonly text: string }, span: Span): string {
  return file.text.slice(span.start, span.end);
}

/** A node and all below it. A loop, since a long chain of operators is too deep to recurse into. */
export function nodesIn(top: Node): Node[] {
  const nodes = [top];
  for (const node of nodes) for (const inner of childrenOf(node)) nodes.push(inner);
  return nodes;
}

/** The function that a call means: `core::format` is `format`. */
export function calledName({ name }: Call): string {
  return name.text.replace(/^core::/, '');
}

/** The names of the functions that are called anywhere inside a node. */
export const functionsCalledIn = cached((node: Node): ReadonlySet<string> => {
  const calls = nodesIn(node).filter((each) => each.kind === 'call');
  return new Set(calls.map(calledName));
});

export function stringsIn(node: Node): string[] {
  return nodesIn(node).flatMap((each) => (each.kind === 'literal' && typeof each.value === 'string' ? each.value : []));
}

/** Equal for two texts that differ only in white space and commas. Spaces inside strings count. */
export function withoutLayout(file: { readonly text: string }, node: Node): string {
  if (node.kind === 'literal') return JSON.stringify(node.value);
  const inner = childrenOf(node);
  const gaps = [node.start, ...inner.map(({ end }) => end)].map((start, at) =>
    file.text.slice(start, inner[at]?.start ?? node.end).replace(/[\s,]+/g, ''),
  );
  return gaps.map((gap, at) => gap + (inner[at] ? withoutLayout(file, inner[at]) : '')).join('');
}

/** File by file. Their paths may differ, as in two copies of a folder. */
export function haveSameTexts(left: readonly { readonly text: string }[], right: typeof left): boolean {
  return left.length === right.length && left.every(({ text }, at) => text === right[at]?.text);
}

/** Looks through parentheses and through `"${…}"`, neither of which changes a value. */
export function unwrap(expression: Expression): Expression {
  if (expression.kind === 'parenthesized') return unwrap(expression.inner);
  const inner = expression.kind === 'template' && expression.unwrapped ? expression.parts[0] : undefined;
  return inner ? unwrap(inner) : expression;
}

/** The block that holds the arguments: a `dynamic` block's `content`, or a static block itself. */
export function contentOf(block: Block): Block | undefined {
  return block.type.text === 'dynamic' ? blocksOfType(block.body, 'content')[0] : block;
}
