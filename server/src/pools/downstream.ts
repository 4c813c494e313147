// What an edit can reach by references alone. A fix touches a few blocks, and planning the rest would be wasted.
import type { Evaluation } from '../instances/evaluation';
import { unitCallOf, type ModuleNode } from '../project/module-tree';
import type { Block, Node, SourceFile } from '../syntax/tree';
import { haveSameTexts, spanText } from '../syntax/walk';
import { printName, type Address } from '../terraform/address';
import { keyOfBlock } from '../terraform/declarations';
import { usesOf } from '../terraform/uses';

/** Tells by its key, such as `local.x` or `module.x`, whether something in the root module may be affected. */
export type Downstream = (key: string) => boolean;

/** Stands for a block that reaches others without being named by them, such as `provider` or `moved`. */
const EVERYTHING = '*';

export function downstreamOfEdits(before: Evaluation, after: Evaluation): Downstream {
  // Terragrunt's files do not refer to each other as a module's do.
  if (unitCallOf(after.tree)) return () => true;
  const { definition, children } = after.tree.root;
  const filesOf = ({ tree, inputs }: Evaluation): SourceFile[] => [...tree.root.definition.files, ...inputs.files];
  const editedCalls = [...children].filter(
    ([name, child]) => !hasSameFiles(before.tree.root.children.get(name), child),
  );
  const reached = new Set([
    ...editedIn(filesOf(before), filesOf(after)),
    ...editedCalls.map(([name]) => `module.${name}`),
  ]);
  for (const key of reached) for (const { block, item } of usesOf(definition, key)) reached.add(keyOf(block, item));
  return (key) => reached.has(EVERYTHING) || reached.has(key);
}

/** An address counts by the block of the root module that it lies in. */
export function reaches(downstream: Downstream, { segments: [first] }: Address): boolean {
  return first === undefined || downstream(printName(first));
}

function hasSameFiles(before: ModuleNode | undefined, after: ModuleNode): boolean {
  return (
    haveSameTexts(before?.definition.files ?? [], after.definition.files) &&
    [...after.children].every(([name, child]) => hasSameFiles(before?.children.get(name), child))
  );
}

/** The keys of whatever has a text on one side only. */
function editedIn(before: readonly SourceFile[], after: readonly SourceFile[]): string[] {
  const partsOnlyIn = (files: readonly SourceFile[], others: readonly SourceFile[]): Map<string, string> =>
    new Map(
      files
        .filter((file) => !others.some(({ path, text }) => path === file.path && text === file.text))
        .flatMap(partsOf),
    );
  const [earlier, later] = [partsOnlyIn(before, after), partsOnlyIn(after, before)];
  return [...earlier, ...later].flatMap(([text, key]) => (earlier.has(text) && later.has(text) ? [] : key));
}

function partsOf(file: SourceFile): [text: string, key: string][] {
  const part = (node: Node, key: string): [string, string] => [`${file.path} ${key} ${spanText(file, node)}`, key];
  return [
    ...file.body.attributes.map((entry) => part(entry, `var.${entry.name.text}`)),
    ...file.body.blocks.flatMap((block) =>
      (block.type.text === 'locals' ? block.body.attributes : [block]).map((item) => part(item, keyOf(block, item))),
    ),
  ];
}

function keyOf(block: Block, item: Node): string {
  if (block.type.text === 'locals' && item.kind === 'attribute') return `local.${item.name.text}`;
  // A check reaches nothing.
  return keyOfBlock(block) ?? (block.type.text === 'check' ? 'check' : EVERYTHING);
}
