import type { Block, Node, SourceFile } from '../syntax/tree';
import { itemsOf } from '../syntax/walk';
import { cached } from '../text/caching';
import { lastIndexWhere } from '../text/searching';
import type { ModuleDefinition } from './module-definition';
import { referencesIn, type WrittenReference } from './reference';

export interface Use extends WrittenReference {
  readonly file: SourceFile;
  readonly block: Block;
  /** The argument or nested block of `block` that holds the reference. */
  readonly item: Node;
}

/** Every reference in a module to `var.x`, `local.x`, `module.x` or `TYPE.NAME`. */
export function usesOf({ files }: ModuleDefinition, key: string): Use[] {
  const name = key.slice(key.lastIndexOf('.') + 1);
  return files.flatMap((file) =>
    blocksSpelling(name, file).flatMap((block) => usesIn(file)(block).filter((use) => use.key === key)),
  );
}

/** What an expression refers to, with each local's own references in its place. */
export function referencesThroughLocals({ locals }: ModuleDefinition, node: Node): WrittenReference[] {
  const [nodes, found] = [new Set([node]), [] as WrittenReference[]];
  for (const each of nodes)
    for (const reference of referencesIn(each)) {
      const local = reference.kind === 'local' ? locals.get(reference.name) : undefined;
      if (local) nodes.add(local.node);
      else found.push(reference);
    }
  return found;
}

/** The names of the variables among those. */
export function variablesThroughLocals(definition: ModuleDefinition, node: Node): string[] {
  return referencesThroughLocals(definition, node).flatMap(({ kind, name }) => (kind === 'var' ? name : []));
}

/** Most blocks do not spell a name, and need no walk. JSON can spell it with escapes. */
function blocksSpelling(name: string, { format, text, body: { blocks } }: SourceFile): readonly Block[] {
  if (format === 'json') return blocks;
  const found: Block[] = [];
  for (let at = text.indexOf(name); at !== -1 && at < text.length;) {
    const block = blocks[lastIndexWhere(blocks, ({ start }) => start <= at)];
    const isInside = block !== undefined && at < block.end;
    if (isInside) found.push(block);
    at = text.indexOf(name, isInside ? block.end : at + 1);
  }
  return found;
}

const usesIn = cached((file: SourceFile) =>
  cached((block: Block): readonly Use[] =>
    itemsOf(block.body).flatMap((item) => referencesIn(item).map((reference) => ({ ...reference, file, block, item }))),
  ),
);
