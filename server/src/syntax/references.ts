import { unquoted } from './fragments';
import type { Block, Expression, For, Node, TemplateFor } from './tree';
import { attributeNamed, childrenOf } from './walk';

/**
 * `aws_subnet.private[0].id` has the names `aws_subnet` and `private`, and `node` covers those two. Only a module's
 * literal key is passed over, since `module.a[0].b` still names one output.
 */
export interface Traversal {
  readonly names: string[];
  readonly node: Expression;
}

/** The free names in `node`, in the order written. Names bound by a `for` or a `dynamic` block inside it are left out. */
export function traversalsIn(node: Node): Traversal[] {
  const found: Traversal[] = [];
  collect(node, [], found);
  return found;
}

/** The name by which a `dynamic` block's content refers to the current element. */
export function iteratorOf(block: Block): string | undefined {
  const iterator = attributeNamed(block.body, 'iterator')?.value;
  return iterator?.kind === 'identifier' ? iterator.name : block.labels[0]?.text;
}

function collect(node: Node, bound: readonly (string | undefined)[], found: Traversal[]): void {
  if (node.kind === 'identifier' || node.kind === 'member') {
    const names: string[] = [];
    let root: Expression = node;
    for (; root.kind === 'member'; root = root.object) names.unshift(root.name.text);
    const call = root.kind === 'index' && root.key.kind === 'literal' ? root.collection : undefined;
    if (call?.kind === 'member' && call.object.kind === 'identifier' && call.object.name === 'module') {
      names.unshift(call.name.text);
      root = call.object;
    }
    if (root.kind !== 'identifier') collect(root, bound, found);
    else if (!bound.includes(root.name)) found.push({ names: [root.name, ...names], node });
  } else if (node.kind === 'for' || node.kind === 'template-for') collectFromLoop(node, bound, found);
  else if (node.kind === 'block' && node.type.text === 'dynamic') collectFromDynamic(node, bound, found);
  else if (node.kind === 'attribute' && node.name.text === 'depends_on' && node.value.kind === 'tuple')
    for (const item of node.value.items) collectDependency(item, bound, found);
  else for (const child of childrenOf(node)) collect(child, bound, found);
}

function collectDependency(item: Expression, bound: readonly (string | undefined)[], found: Traversal[]): void {
  if (item.kind === 'literal') found.push(...traversalsIn(unquoted(item)).map(({ names }) => ({ names, node: item })));
  else collect(item, bound, found);
}

function collectFromLoop(loop: For | TemplateFor, bound: readonly (string | undefined)[], found: Traversal[]): void {
  const inside = [...bound, loop.keyName, loop.valueName];
  for (const child of childrenOf(loop)) collect(child, child === loop.collection ? bound : inside, found);
}

function collectFromDynamic(block: Block, bound: readonly (string | undefined)[], found: Traversal[]): void {
  const inside = [...bound, iteratorOf(block)];
  const collection = attributeNamed(block.body, 'for_each');
  for (const child of childrenOf(block)) collect(child, child === collection ? bound : inside, found);
}
