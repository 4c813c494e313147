// The pieces of text whose copy would make a second group: an entry of a map or a list, a resource, a module call.
import { dirname } from '../../../files/paths';
import { CallInstance } from '../../../instances/call-instance';
import type { ModuleInstance } from '../../../instances/module-instance';
import { isUsersStep, usersPath } from '../../../instances/places';
import type { ResourceInstance } from '../../../instances/resource-instance';
import { differencesBehind, type Difference, type ResourceChange } from '../../../plan/change';
import { asWritten } from '../../../plan/prior-state';
import type { NodeGroup } from '../../../pools/node-group';
import { LAUNCH_TEMPLATE_TYPE } from '../../../pools/templates/launch-template';
import { isLogical } from '../../../providers/inert';
import { isRandom } from '../../../providers/type-names';
import { parentOf } from '../../../rewrite/hcl-text';
import { nameOfHolder, nodeId } from '../../../syntax/key-paths';
import type { Node } from '../../../syntax/tree';
import { childrenOf, itemsOf, nodesAt } from '../../../syntax/walk';
import { isUnitCall } from '../../../terraform/address';
import type { Declared } from '../../../terraform/declarations';
import { holdsFile } from '../../../terraform/module-definition';
import { isUsersFile } from '../../../terraform/problem';
import { ancestryOf } from '../../../values/trace';
import type { Value } from '../../../values/value';
import type { EditDetail } from '../../common/edits/occurrences';
import { objectIn } from '../../common/known-modules/group-text';
import { isEditable } from '../../common/sharing';

export type Instance = ResourceInstance | CallInstance;

/** A block, an object's item or a tuple's, as it is in the baseline or now. */
export interface Side extends Declared<Node> {
  readonly group: NodeGroup;
  /** What the text makes: the group itself, a call above it, or a resource that it reads. */
  readonly instance: Instance;
  /** What an entry comes to, where that is known. */
  readonly value?: Value | undefined;
}

export interface Piece {
  readonly earlier: Side;
  readonly present: Side;
}

export interface Replaced extends EditDetail {
  readonly earlier: NodeGroup;
  readonly present: NodeGroup;
}

/** Each way to copy one group, the smallest first. Its first piece makes the group, and any others what that reads. */
export function waysToCopy(replaced: Replaced): Piece[][] {
  const [earlier, present] = [levelsOf(replaced.earlier), levelsOf(replaced.present)];
  const paired = (sideOf: (group: NodeGroup, instance: Instance) => Side | undefined): Piece[] =>
    present.flatMap((instance, at) => {
      const [was, is] = [earlier[at] && sideOf(replaced.earlier, earlier[at]), sideOf(replaced.present, instance)];
      return was && is ? { earlier: was, present: is } : [];
    });
  const entries = paired(entrySide);
  return [
    ...[...entries, ...(entries.length > 0 ? [] : entriesAroundEdit(replaced))].map((piece) => [piece]),
    ...nearestTheEdit(paired(blockSide), replaced)
      .filter(({ present }) => isAllAboutNodes(present))
      .map((piece) => [piece, ...editedUpstream(replaced, piece)]),
  ];
}

/** A module is meant for reuse, so an edit of its inputs copies its call before anything inside it. */
function nearestTheEdit(blocks: readonly Piece[], { blame }: Replaced): Piece[] {
  const at = blocks.findIndex(({ present }) => dirname(present.file.path) === dirname(blame.at.file.path));
  // With the edit beside none of them, `at` is -1, which puts the outermost first.
  return [...blocks.slice(at), ...blocks.slice(0, at).reverse()];
}

/** What a module may make besides its group, for a second call to be no more than a second group. */
const COMPANION =
  /^(?:aws_(?:eks_node_group|eks_access_|launch_template|iam_|(?:vpc_)?security_group|key_pair|placement_group|autoscaling_|ec2_tag|cloudwatch_metric_alarm)|tls_|steadyplan_)/;

function isAllAboutNodes(side: Side): boolean {
  return resourcesMadeBy(side).every(({ declaration: { type } }) => COMPANION.test(type) || isLogical(type));
}

/** All that comes with the text. An entry also makes the group's neighbours of the same key, such as its template. */
export function resourcesMadeBy({ node, instance }: Side): ResourceInstance[] {
  if (instance instanceof CallInstance) {
    return (instance.module?.descendants() ?? []).flatMap((module) =>
      [...module.definition.resources.values()].flatMap(({ key, mode }) =>
        mode === 'managed' ? (module.instancesOf(key)?.instances ?? []) : [],
      ),
    );
  }
  if (node.kind === 'block') return [instance];
  const { definition, address, evaluation } = instance.module;
  return [...definition.resources.values()].flatMap((each) =>
    each.mode === 'managed' ? (evaluation.instanceAt(address.child(each, instance.key)) ?? []) : [],
  );
}

/** The group's resource, then each call above it. */
export function levelsOf({ resource }: NodeGroup): Instance[] {
  return [resource, ...resource.module.callsAbove];
}

/** The module whose text declares it. */
export function moduleAround(instance: Instance): ModuleInstance {
  return instance instanceof CallInstance ? instance.parent : instance.module;
}

/** The module that a side's text is in. A unit's files count as its root module's; a var file is in none. */
export function moduleHolding({ group, file }: Side): ModuleInstance | undefined {
  return levelsOf(group)
    .map(moduleAround)
    .find(({ definition }) => holdsFile(definition, file));
}

function blockSide(group: NodeGroup, instance: Instance): Side | undefined {
  const { declaration } = instance;
  // A call that takes a map of groups makes their cluster too.
  if (isUnitCall(declaration) || !isEditable(declaration) || group.entry?.input) return undefined;
  return { file: declaration.file, node: declaration.node, group, instance };
}

/** The entry that a `for_each` makes an instance from. */
function entrySide(group: NodeGroup, instance: Instance): Side | undefined {
  const { key, declaration, repetition } = instance;
  const { entry } = group;
  const value = isUsersFile(declaration.file) ? repetition.element?.value : entry?.key === key && entry?.value;
  if (typeof key !== 'string' || !value) return undefined;
  const keyed = [...ancestryOf(value.trace)]
    .filter(isUsersStep)
    .find(({ site: { file, node } }) => node.kind === 'object-item' && nameOfHolder(file, node) === key);
  const origin = usersPath(value)[0]?.site;
  const text = keyed?.site ?? (origin && asEntry(origin));
  return text && { file: text.file, node: text.node, group, instance, value };
}

/** The entry of which an object is the value. */
function asEntry({ file, node }: Declared<Node>): Declared<Node> | undefined {
  const parent = objectIn(node) && parentOf({ file, node });
  if (parent?.kind === 'object-item') return { file, node: parent };
  return parent?.kind === 'tuple' ? { file, node } : undefined;
}

/** For where the instances are counted off a list, or their keys are worked out from the entries. */
function entriesAroundEdit({ blame, earlier, present }: Replaced): Piece[] {
  const [was, is] = [earlier, present].map((group) => levelsOf(group).find(({ key }) => key !== undefined));
  const { after } = blame.chain[0].difference;
  const edit = (after ? usersPath(after) : []).find(({ step }) => step === 'entry')?.site ?? blame.edit;
  const earlierFile = edit && earlier.evaluation.sourceFile(edit.file.path);
  if (!was || !is || !edit || !earlierFile) return [];
  const { file } = edit;
  const around = nodesAt(file.body, edit.node.start).flatMap((node) => asEntry({ file, node }) ?? []);
  return around.reverse().flatMap((text): Piece | [] => {
    const id = `${nodeId(file, text.node)}\n`;
    let [found, inside]: [Node | undefined, readonly Node[]] = [undefined, itemsOf(earlierFile.body)];
    for (let next; (next = inside.find((each) => id.startsWith(`${nodeId(earlierFile, each)}\n`)));)
      [found, inside] = [next, childrenOf(next)];
    if (!found || `${nodeId(earlierFile, found)}\n` !== id) return [];
    return {
      earlier: { file: earlierFile, node: found, group: earlier, instance: was },
      present: { ...text, group: present, instance: is },
    };
  });
}

/** The templates and random names beside a block that the edit changes too. A role's policies cannot be told apart. */
function editedUpstream({ change, earlier, present }: Replaced, { present: { instance } }: Piece): Piece[] {
  const changesUpstream = ({ upstream = [] }: Difference): ResourceChange[] =>
    upstream.flatMap((each) => each.change ?? []);
  return [...new Set(differencesBehind(change.differences).flatMap(changesUpstream))].flatMap(({ address, before }) => {
    const type = address.type;
    if ((type !== LAUNCH_TEMPLATE_TYPE && !isRandom(type)) || !address.parent.equals(instance.address.parent))
      return [];
    const [stored, now] = [asWritten(before), present.evaluation.instanceAt(address)];
    const [was, is] = [stored && blockSide(earlier, stored), now && blockSide(present, now)];
    return was && is ? { earlier: was, present: is } : [];
  });
}
