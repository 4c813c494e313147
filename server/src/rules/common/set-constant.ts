import type { NodeGroup } from '../../pools/node-group';
import { isLiteral } from '../../rewrite/hcl-text';
import { Rewrite, type EntryContainer } from '../../rewrite/rewrite';
import { entryNamed } from '../../syntax/key-paths';
import type { SourceFile } from '../../syntax/tree';
import { blocksOfType } from '../../syntax/walk';
import type { FixContext } from '../rule';
import { groupsHeldBy, holderOf } from './known-modules/group-text';
import { isEditable, siblingsOf } from './sharing';

export interface ConstantEdit {
  /** The resource's nested block that holds the argument, if one does. */
  readonly block?: string;
  /** A known module has to have an input of the same name. */
  readonly argument: string;
  /** The HCL that a group needs there, if it needs any. */
  readonly textFor: (group: NodeGroup) => string | undefined;
}

/** Writes a constant into a resource or a known module's inputs, if every group made by that text needs the same one. */
export function setConstant(group: NodeGroup, constant: ConstantEdit, context: FixContext): Rewrite | undefined {
  const { argument, textFor } = constant;
  const [text, target] = [textFor(group), targetOf(group, constant, context)];
  if (text === undefined || !target?.groups.every((each) => textFor(each) === text)) return undefined;
  // An expression is there for a reason, and its inputs are what to change.
  const written = entryNamed(target.node, argument);
  if (written && !isLiteral(written.value)) return undefined;
  return new Rewrite().set(target.file, target.node, argument, text, ['instance_types', 'min_size']);
}

function targetOf(
  group: NodeGroup,
  { block, argument }: ConstantEdit,
  context: FixContext,
): { readonly file: SourceFile; readonly node: EntryContainer; readonly groups: readonly NodeGroup[] } | undefined {
  if (group.entry) {
    const holder = group.module.definition.variables.has(argument) ? holderOf(group) : undefined;
    return holder && { ...holder, groups: groupsHeldBy(holder, context) };
  }
  const { declaration } = group.resource;
  const node = block ? blocksOfType(declaration.node.body, block)[0] : declaration.node;
  return node && isEditable(declaration)
    ? { file: declaration.file, node, groups: siblingsOf(group, context) }
    : undefined;
}
