// Who else an edit would reach. One text may serve many instances, callers and environments.
import type { Configuration } from '../../pools/configuration';
import type { NodeGroup } from '../../pools/node-group';
import type { ModuleNode } from '../../project/module-tree';
import { NODE_GROUP_TYPE } from '../../providers/eks-node-group';
import type { Block, Node, Span } from '../../syntax/tree';
import { isWithin, type Declaration, type Declared } from '../../terraform/declarations';
import { isUsersFile, type Place } from '../../terraform/problem';
import { referencesIn } from '../../terraform/reference';
import { usesOf } from '../../terraform/uses';
import { cached, obtain } from '../../text/caching';
import { uniqueBy } from '../../text/grouping';
import type { FixContext } from '../rule';

export function isSameNode(a: Declared<Node>, b: Declared<Node>): boolean {
  return keyOfText(a) === keyOfText(b);
}

/** The first of each set of items that stand for one piece of text. */
export function onePerText<T>(items: readonly T[], textOf: (item: T) => Declared<Node>): T[] {
  return uniqueBy(items, (item) => keyOfText(textOf(item)));
}

/** Equal for one piece of text, in whichever parse of its file. */
export function keyOfText({ file, node }: { readonly file: Place['file']; readonly node: Span }): string {
  return `${node.start}:${node.end}:${file.path}`;
}

/** Finds, in every root and environment, the groups for which `textsOf` names some piece of text. */
export function groupFinder(
  textsOf: (group: NodeGroup) => readonly Declared<Node>[],
): (text: Declared<Node>, context: FixContext) => NodeGroup[] {
  // A search of all the groups for each finding would grow with the square of their number.
  const indexOf = cached(({ groups }: Configuration) => {
    const index = new Map<string, NodeGroup[]>();
    for (const group of groups)
      for (const key of new Set(textsOf(group).map(keyOfText))) obtain(index, key, () => []).push(group);
    return index;
  });
  return (text, context) =>
    context.configurationsUsing(text.file.path).flatMap((each) => indexOf(each).get(keyOfText(text)) ?? []);
}

/** Every group, in any root or environment, that one resource block makes. */
export const groupsDeclaredBy = groupFinder(({ resource }) => [resource.declaration]);

/** Every group that the same resource block makes, this one included. */
export function siblingsOf({ resource }: NodeGroup, context: FixContext): NodeGroup[] {
  return groupsDeclaredBy(resource.declaration, context);
}

/** The same group as its text alone makes it, so that a fix writes no value of a state's. */
export function withoutState(group: NodeGroup | undefined, context: FixContext): NodeGroup | undefined {
  if (!group?.evaluation.live) return group;

  const configuration = context
    .configurationsUsing(group.declaredAt.file.path)
    .find(({ id }) => id === group.configuration.id);
  const resource = configuration?.evaluation.instanceAt(group.address);
  return resource && configuration?.groupOf(resource);
}

/** The user's own, whole, and in one place: with an override file, the text that counts is partly elsewhere. */
export function isEditable(declaration: Declaration): boolean {
  const { file, contents, lifecycle } = declaration;
  const parts = [...contents.attributes.values(), ...contents.blocks, ...lifecycle.attributes.values()];
  return isUsersFile(file) && !isHalfTyped(declaration) && parts.every((part) => isWithin(part, declaration));
}

export function isHalfTyped({ file, node, contents }: Declaration): boolean {
  return contents.damaged || file.errors.some(({ start }) => start >= node.start && start <= node.end);
}

/** Whether nothing but node groups of one type can see the value of `var.x` or `local.x`. */
export function onlyGroupsRead(
  module: ModuleNode,
  key: string,
  groupType = NODE_GROUP_TYPE,
  seen = new Set<string>(),
): boolean {
  if (seen.has(key)) return true;
  seen.add(key);
  const { definition } = module;
  return (
    !definition.damaged &&
    usesOf(definition, key).every(({ block, item }) => onlyGroupsSee(module, block, item, groupType, seen))
  );
}

/** The same for what is written in one argument of a top-level block. */
export function onlyGroupsSee(
  module: ModuleNode,
  block: Block,
  item: Node,
  groupType = NODE_GROUP_TYPE,
  seen = new Set<string>(),
): boolean {
  const [type, label = ''] = [block.type.text, block.labels[0]?.text];
  if (type === 'resource') return label === groupType;
  if (item.kind !== 'attribute') return false;
  if (type === 'locals') return onlyGroupsRead(module, `local.${item.name.text}`, groupType, seen);
  if (type === 'variable')
    return item.name.text === 'default' && onlyGroupsRead(module, `var.${label}`, groupType, seen);
  const callee = type === 'module' ? module.children.get(label) : undefined;
  if (!callee?.leadsToGroups) return false;
  // The two kinds read other keys, and some of the same keys in other ways.
  if (callee.description) {
    const { selfManagedInputs = [] } = callee.description.traits;
    return selfManagedInputs.some((start) => item.name.text.startsWith(start)) === (groupType !== NODE_GROUP_TYPE);
  }
  const readsEach = (node: Node): boolean =>
    referencesIn(node).some(({ kind, name }) => kind === 'each' && name !== 'key');
  const inputs = item.name.text === 'for_each' ? block.body.attributes.filter(readsEach) : [item];
  return inputs.every((input) => onlyGroupsRead(callee, `var.${input.name.text}`, groupType));
}
