// Names for pieces of text that stay the same when lines move.
import { cached, obtain } from '../text/caching';
import { contains } from './spans';
import type { Attribute, Block, Node, ObjectConstructor, ObjectItem, SourceFile, Span } from './tree';
import { attributeNamed, childrenOf, itemsOf, nodesAt, spanText } from './walk';

/** `name = value`, in a body or in an object. */
export type Entry = Attribute | ObjectItem;
export type Holder = Entry | Block;

export function isEntry(node: Node): node is Entry {
  return node.kind === 'attribute' || node.kind === 'object-item';
}

export function isHolder(node: Node): node is Holder {
  return isEntry(node) || node.kind === 'block';
}

/** Of two members with one key, the later counts. */
export function entryNamed(container: SourceFile | Block | ObjectConstructor, name: string): Entry | undefined {
  if ('body' in container) return attributeNamed(container.body, name);
  return container.items.findLast(({ key }) => key.kind === 'literal' && String(key.value) === name);
}

export function keyOfEntry(entry: Entry): Span {
  return entry.kind === 'attribute' ? entry.name : entry.key;
}

export function nameOfHolder(file: SourceFile, holder: Holder): string {
  if (holder.kind === 'block') return [holder.type, ...holder.labels].map(({ text }) => text).join(' ');
  if (holder.kind === 'attribute') return holder.name.text;
  return holder.key.kind === 'literal' ? String(holder.key.value) : spanText(file, holder.key);
}

/** The names of the blocks, arguments and object keys around an offset. */
export function keyPathAt(file: SourceFile, offset: number): string[] {
  return nodesAt(file.body, offset)
    .filter(isHolder)
    .map((holder) => nameOfHolder(file, holder));
}

/** Whatever has that key path. Repeated blocks and the objects of a list share one. */
export function holdersAt(file: SourceFile, path: readonly string[]): readonly Holder[] {
  const inside = (around: SourceFile | Holder, name: string): Holder[] => holdersIn(file)(around).get(name) ?? [];
  const [first, ...rest] = path;
  if (first === undefined) return itemsOf(file.body);
  return rest.reduce((found, name) => found.flatMap((holder) => inside(holder, name)), inside(file, first));
}

/** By name, since each finding in a large map looks for its own entry. */
const holdersIn = cached((file: SourceFile) =>
  cached((around: SourceFile | Holder) => {
    const nearest = (node: Node): Holder[] => (isHolder(node) ? [node] : childrenOf(node).flatMap(nearest));
    const byName = new Map<string, Holder[]>();
    for (const holder of 'kind' in around ? childrenOf(around).flatMap(nearest) : itemsOf(around.body))
      obtain(byName, nameOfHolder(file, holder), () => []).push(holder);
    return byName;
  }),
);

const ids = new WeakMap<Node, string>();

/** Tells a node from every other, and is the same in each parse of its file in which the names around it are. */
export function nodeId(file: SourceFile, node: Node): string {
  if (!ids.has(node)) nameDownTo(file, node);
  return ids.get(node) ?? `${file.path}\n@${node.start}`;
}

/** Naming only the nodes on the way down keeps this cheap in a large file. */
function nameDownTo(file: SourceFile, node: Node): void {
  let parent = file.path;
  let siblings: readonly Node[] = itemsOf(file.body);
  for (;;) {
    const step = siblings.find((each) => contains(each, node));
    if (!step) return;
    if (!ids.has(step)) nameSiblings(file, parent, siblings);
    if (step === node) return;
    parent = ids.get(step) ?? parent;
    siblings = childrenOf(step);
  }
}

function nameSiblings(file: SourceFile, parent: string, siblings: readonly Node[]): void {
  const counts = new Map<string, number>();
  for (const sibling of siblings) {
    const name = isHolder(sibling) ? nameOfHolder(file, sibling) : '';
    const earlier = counts.get(name) ?? 0;
    counts.set(name, earlier + 1);
    ids.set(sibling, `${parent}\n${name}#${earlier}`);
  }
}
