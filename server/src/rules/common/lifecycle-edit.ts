import { blockText } from '../../rewrite/hcl-text';
import { commentText, type Rewrite } from '../../rewrite/rewrite';
import { attributeNamed, blocksOfType } from '../../syntax/walk';
import type { Declaration } from '../../terraform/declarations';
import { Lifecycle } from '../../terraform/lifecycle';
import { isEditable } from './sharing';

export interface LifecycleChange {
  readonly createBeforeDestroy?: true;
  /** As written in `ignore_changes`; the caller leaves out what is ignored already. */
  readonly ignore?: readonly string[];
  /** A comment for the `ignore_changes` line. */
  readonly why?: string;
}

/** Adds to a resource's `lifecycle`, making one if need be. Undefined if that cannot be done. */
export function changeLifecycle(
  rewrite: Rewrite,
  declaration: Declaration,
  change: LifecycleChange,
): Rewrite | undefined {
  if (!isEditable(declaration)) return undefined;
  const { file, node } = declaration;
  const { ignore = [], why = '' } = change;
  const setsOrder = change.createBeforeDestroy && !Lifecycle.of(declaration).createBeforeDestroy;
  const list = `[${ignore.join(', ')}]`;
  const [block] = blocksOfType(node.body, 'lifecycle');
  if (!block) {
    const ignoring = ignore.length > 0 ? [commentText(why), `ignore_changes = ${list}`] : [];
    const ordering = setsOrder ? ['create_before_destroy = true'] : [];
    return rewrite.addBlock(file, node, blockText('lifecycle', [...ordering, ...ignoring]));
  }

  if (setsOrder) rewrite.set(file, block, 'create_before_destroy', 'true');
  if (ignore.length === 0) return rewrite;
  const ignored = attributeNamed(block.body, 'ignore_changes');
  if (!ignored) return rewrite.add(file, block, 'ignore_changes', list, [], [commentText(why)]);
  if (ignored.value.kind !== 'tuple') return undefined;
  for (const path of ignore) rewrite.addToTuple(file, ignored.value, path);
  return rewrite.commentAbove(file, ignored.start, why);
}
