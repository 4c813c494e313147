import { entryNamed, nameOfHolder } from '../../syntax/key-paths';
import { traversalsIn } from '../../syntax/references';
import type { Node, SourceFile, Span } from '../../syntax/tree';
import { childrenOf, itemsOf, nodesIn } from '../../syntax/walk';
import type { Declared } from '../../terraform/declarations';
import { DEEPEST_KEY, MAX_ENTRIES, type FlatEntry } from './entries';

/** A definition that a reference stands for. `label` tells it from others for the same reference. */
export interface Referent extends Declared<Node> {
  readonly label?: string;
}

export type Resolve = (names: readonly string[]) => readonly Referent[];

/** Any of these may hold an object, whose keys are worth having. */
const CONTAINERS: readonly Node['kind'][] = ['tuple', 'call', 'conditional', 'for'];

export function entriesOfFile(file: SourceFile): FlatEntry[] {
  return hclEntries(itemsOf(file.body).map((node) => ({ file, node })));
}

/** With `resolve`, what a value refers to counts as a part of it. */
export function hclEntries(starts: readonly Declared<Node>[], resolve?: Resolve): FlatEntry[] {
  const entries: FlatEntry[] = [];
  const entered = new Set<Node>();
  const visit = (file: SourceFile, node: Node, keys: readonly string[], span: Span): void => {
    if (entries.length >= MAX_ENTRIES) return;
    const add = (value: string): unknown => entries.push({ keys, value, at: { file, span } });
    const children = childrenOf(node);
    if (keys.length >= DEEPEST_KEY) add(signatureOf(node));
    else if (node.kind === 'attribute') visit(file, node.value, [...keys, node.name.text], node.name);
    else if (node.kind === 'object-item') visit(file, node.value, [...keys, nameOfHolder(file, node)], node.key);
    else if (node.kind === 'parenthesized') visit(file, node.inner, keys, span);
    else if (node.kind === 'block') {
      const inner = [...keys, node.type.text, ...node.labels.map(({ text }) => text)];
      for (const item of children) visit(file, item, inner, node.type);
    } else if (node.kind === 'object' && children.length > 0) {
      for (const item of children) visit(file, item, keys, span);
    } else if (CONTAINERS.includes(node.kind)) {
      add(detailOf(node));
      for (const [at, part] of children.entries()) visit(file, part, [...keys, `#${at}`], span);
    } else {
      add(signatureOf(node));
      for (const definition of resolve ? traversalsIn(node).flatMap(({ names }) => resolve(names)) : []) {
        if (entered.has(definition.node)) continue;
        entered.add(definition.node);
        visit(definition.file, definition.node, [...keys, `#${definition.label ?? ''}`], definition.node);
        entered.delete(definition.node);
      }
    }
  };
  for (const { file, node } of starts) visit(file, node, [], node);
  return entries;
}

/** The member of a written object that `names` pick, or as near to it as the text shows. */
export function memberOf({ file, node }: Declared<Node>, names: readonly string[]): Declared<Node> {
  const [name, ...rest] = names;
  const item = node.kind === 'object' && name !== undefined ? entryNamed(node, name) : undefined;
  return item ? memberOf({ file, node: item.value }, rest) : { file, node };
}

/** An acceptance's digest is made from this, so unlike `withoutLayout` it must never change. */
function signatureOf(node: Node): string {
  return JSON.stringify(nodesIn(node).map((each) => [detailOf(each), childrenOf(each).length]));
}

function detailOf(node: Node): string {
  if (node.kind === 'literal') return JSON.stringify(node.value);
  const name = 'name' in node ? node.name : 'operator' in node ? node.operator : '';
  return `${node.kind} ${typeof name === 'string' ? name : name.text}`;
}
