import type { Block, Node, SourceFile } from '../syntax/tree';
import { itemsOf } from '../syntax/walk';
import { cached, obtain } from '../text/caching';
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
  // Most files do not spell the name, and need no walk. JSON can spell it with escapes.
  return files.flatMap((file) =>
    file.format === 'json' || file.text.includes(name) ? (usesIn(file).get(key) ?? []) : [],
  );
}

const usesIn = cached((file: SourceFile) => {
  const byKey = new Map<string, Use[]>();
  for (const block of file.body.blocks)
    for (const item of itemsOf(block.body))
      for (const reference of referencesIn(item))
        obtain(byKey, reference.key, () => []).push({ ...reference, file, block, item });
  return byKey;
});
