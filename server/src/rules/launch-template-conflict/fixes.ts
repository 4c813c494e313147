import type { BlockInstance } from '../../instances/body-instance';
import { ALWAYS } from '../../instances/repetition';
import { SECURITY_GROUPS, SSH_KEY } from '../../pools/managed/drifts';
import { isSpare, type Conflict } from '../../pools/managed/refusals/beside-template';
import type { NodeGroup } from '../../pools/node-group';
import { offered, type Fix } from '../../rewrite/fix';
import { isCopyable, sourceOf } from '../../rewrite/hcl-text';
import { ownCommentsOf } from '../../rewrite/members';
import { Rewrite } from '../../rewrite/rewrite';
import { isPerInstance } from '../common/expression-text';
import { tidyFix } from '../common/leftovers';
import { deleteBlock, requireKey, writtenIn } from '../common/remote-access';
import { isEditable, siblingsOf } from '../common/sharing';
import { hasTemplateBesideAccess } from '../common/templates/attachments';
import { ownTemplateFor } from '../common/templates/own-template';
import type { FixContext } from '../rule';

export function conflictFixes({ group, spare: argument, access }: Conflict, context: FixContext): Fix[] {
  if (!argument || !isEditable(group.resource.declaration)) return [];
  const siblings = siblingsOf(group, context);
  if (!access) return offered(deleteArgument(group, argument, siblings));
  if (argument === SECURITY_GROUPS) {
    if (writtenIn(access.declared.node, SSH_KEY)) return offered(requireKey(group, access.declared, context, 'review'));
    return offered(deleteBlock(group, access.declared, 'Delete remote_access (the nodes get no SSH access)', 'manual'));
  }
  if (!siblings.every(hasTemplateBesideAccess)) return [];
  const title = "Delete remote_access (the nodes get only the template's key, if it has one)";
  return offered(moveKey(group, access, context), deleteBlock(group, access.declared, title, 'manual'));
}

function deleteArgument(
  group: NodeGroup,
  argument: NonNullable<Conflict['spare']>,
  siblings: readonly NodeGroup[],
): Fix | undefined {
  const { declaration } = group.resource;
  const written = declaration.contents.attributes.get(argument);
  if (!written || !siblings.every((sibling) => isSpare(sibling, argument))) return undefined;
  const gets = argument === 'disk_size' ? 'disk size' : argument === 'instance_types' ? 'one type' : 'image';
  const cost = `the nodes get the template's ${gets}`;
  const rewrite = new Rewrite().remove(written.file, declaration.node, written.node);
  return tidyFix(
    rewrite,
    [group.module.definition],
    'delete-conflicting-argument',
    `Delete ${argument} (${cost})`,
    'manual',
  );
}

function moveKey(group: NodeGroup, access: BlockInstance, context: FixContext): Fix | undefined {
  const { file, node } = access.declared;
  const key = writtenIn(node, SSH_KEY);
  const target = ownTemplateFor('key_name', group, context);
  // The template has no list of security groups that may connect, and none of the group's own names in scope.
  if (!key || !target || access.presence !== ALWAYS || node.type.text === 'dynamic' || writtenIn(node, SECURITY_GROUPS))
    return undefined;
  if (isPerInstance(key) || !isCopyable(file, key)) return undefined;
  const { declaration } = group.resource;
  const comments = ownCommentsOf(file, declaration.node, node).map((comment) => sourceOf(file, comment));
  const title = `Move the key to ${target.key} (a new version, which rolls a live group that follows it)`;
  return new Rewrite()
    .remove(file, declaration.node, node)
    .add(target.file, target.node, 'key_name', sourceOf(file, key), ['name_prefix', 'name'], comments)
    .toFix('move-to-template', title, 'manual');
}
