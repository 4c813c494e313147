// A type on the launch template changes by a roll. Getting it there takes a new group, so it is offered with an edit
// that makes one anyway.
import { usersAncestry } from '../../instances/places';
import { replacingPaths, type ResourceChange } from '../../plan/change';
import type { PlannedChange } from '../../pools/comparison';
import { failureOf } from '../../pools/failure';
import { MANAGED_GROUP } from '../../pools/managed/kind';
import { barredByTemplate } from '../../pools/managed/refusals/beside-template';
import type { NodeGroup } from '../../pools/node-group';
import { templateArgument } from '../../pools/templates/contents';
import { getsTemplateAsWritten } from '../../pools/templates/following';
import { LAUNCH_TEMPLATE_TYPE, TEMPLATE_VERSION, templatesOfGroup } from '../../pools/templates/launch-template';
import { blockText, isCopyable, quote, sourceOf } from '../../rewrite/hcl-text';
import { ownCommentsOf } from '../../rewrite/members';
import { Rewrite } from '../../rewrite/rewrite';
import { commentsIn, ownLinesOf } from '../../rewrite/spacing';
import type { Attribute, Span } from '../../syntax/tree';
import { spanText, unwrap } from '../../syntax/walk';
import type { Declared } from '../../terraform/declarations';
import { usesOf, type Use } from '../../terraform/uses';
import { restsOnDefault } from '../../values/provenance';
import { termOf } from '../../values/term';
import { isSequence, type Value } from '../../values/value';
import { placingLinesOf } from '../common/arguments';
import { withCosts } from '../common/costs';
import { editsBehind } from '../common/edits/restore';
import { companionOf } from '../common/repetition';
import { isEditable, isSameNode, siblingsOf, withoutState } from '../common/sharing';
import { ownTemplateFor } from '../common/templates/own-template';
import { isEditedForSome, restsOnInputs } from '../common/unseen-runs';
import { ORDERS } from '../common/wording';
import { withTrials, type FixContext, type ProposedFix, type Trial } from '../rule';

const [TYPES, TYPE, ATTACHMENT] = ['instance_types', 'instance_type', 'launch_template'];
/** The attribute in `[0].id`, `[each.key].id` or `[*].id`. */
const AFTER_INDEX = /^\[[^[\]]*\]\.(\w+)/;
const WHY_EMPTY = 'Empty, not absent, to replace the group: EKS does not move the type of a live one to its template.';

/** `changes` are those of one finding. */
export function typeOnTemplateFix(changes: readonly PlannedChange[], context: FixContext): ProposedFix | undefined {
  const groups = changes.flatMap((change) => (canMove(change) && withoutState(change.group, context)) || []);
  const [group] = groups;
  if (!group || groups.length < changes.length) return undefined;
  const { declaration } = group.resource;
  const written = declaration.contents.attributes.get(TYPES);
  // It would replace any other instance of the same block as well.
  const areAll = groups.every((each) => isSameNode(each.resource.declaration, declaration));
  if (!written || !areAll || siblingsOf(group, context).length !== groups.length) return undefined;
  if (!isEditable(declaration) || !isCopyable(written.file, written.node) || !groups.every(onlyTypeOf))
    return undefined;
  if (usesOf(group.module.definition, declaration.key).some(mayReadTypes)) return undefined;
  if (!changes.every((change, at) => replacesInEveryRun(change, groups[at] as NodeGroup))) return undefined;

  const isAttached = group.resource.body.hasBlocks(ATTACHMENT);
  const rewrite = isAttached ? toOwnTemplate(group, groups, written, context) : toNewTemplate(group, groups, written);
  const order = ORDERS[changes.every(({ createsFirst }) => createsFirst) ? 'create-first' : 'destroy-first'];
  const title = withCosts(`Move the instance type to ${isAttached ? 'the' : 'a new'} launch template`, [
    `replaces the group once, ${order.ofPool}`,
    'later type changes roll it',
  ]);
  const fix = rewrite?.toFix('move-type-to-template', title, 'manual');
  const trials = changes.map(({ planner, address }, at): Trial => {
    const isPassedBy: Trial['isPassedBy'] = (left) => left !== undefined && hasMoved(left, groups[at] as NodeGroup);
    return { planner, address, restsOn: [declaration], isPassedBy };
  });
  return withTrials(fix, trials);
}

/** If more than the type replaces the group, such as a name made from it, the next change of type may do so again. */
function canMove(change: PlannedChange): boolean {
  const { group } = change;
  if (group?.kind !== MANAGED_GROUP || group.entry || failureOf(change)) return false;
  const wouldNotRoll = group.lifecycle.ignores(TEMPLATE_VERSION);
  return !wouldNotRoll && replacingPaths(change).every(({ top }) => top === TYPES);
}

/** The move replaces the block's groups for every caller and var file, so the edit has to do that too. */
function replacesInEveryRun(change: PlannedChange, group: NodeGroup): boolean {
  const [{ file }, types, edits] = [group.resource.declaration, group.argument(TYPES), editsBehind(change)];
  if (!types || restsOnDefault(types) || edits.length === 0 || isEditedForSome(file, group, edits)) return false;
  return !restsOnInputs(usersAncestry(types), file, group, edits);
}

/** The group's list is empty after the move. A whole group that is handed on may be read anywhere. */
function mayReadTypes({ file, node, member, block, item }: Use): boolean {
  if (item.kind === 'attribute' && item.name.text === 'depends_on') return false;
  const name = member ?? AFTER_INDEX.exec(file.text.slice(node.end, item.end))?.[1];
  if (name !== undefined) return name === TYPES;
  return ['output', 'locals', 'module'].includes(block.type.text) || spanText(file, block).includes(`.${TYPES}`);
}

function onlyTypeOf(group: NodeGroup): Value | undefined {
  const types = group.argument(TYPES);
  return types && isSequence(types) && types.items.length === 1 ? types.items[0] : undefined;
}

function hasMoved(left: ResourceChange, group: NodeGroup): boolean {
  const [replacing, type] = [replacingPaths(left), onlyTypeOf(group)];
  const cause = group.resource.body.hasBlocks(ATTACHMENT) ? TYPES : ATTACHMENT;
  if (!left.after || !type || replacing.length === 0 || replacing.some(({ top }) => top !== cause)) return false;
  return getsTemplateAsWritten(left.after) && termOf(templateArgument(left.after, TYPE)) === termOf(type);
}

/** `one` fails the plan when a second type is added, where an index would drop it in silence. */
function typeText({ file, node }: Declared<Attribute>): string {
  const list = unwrap(node.value);
  const [item] = list.kind === 'tuple' && commentsIn(file, list).length === 0 ? list.items : [];
  return item ? sourceOf(file, item) : `one(${sourceOf(file, list)})`;
}

function toOwnTemplate(
  group: NodeGroup,
  groups: readonly NodeGroup[],
  written: Declared<Attribute>,
  context: FixContext,
): Rewrite | undefined {
  const target = ownTemplateFor(TYPE, group, context);
  if (!target || groups.flatMap(templatesOfGroup).some(({ body }) => body.hasBlocks('instance_requirements')))
    return undefined;
  return new Rewrite()
    .commentAbove(written.file, written.node.start, WHY_EMPTY)
    .replaceExpression(written.file, written.node.value, '[]')
    .add(target.file, target.node, TYPE, typeText(written), ['image_id', 'name_prefix', 'name']);
}

function toNewTemplate(
  group: NodeGroup,
  groups: readonly NodeGroup[],
  written: Declared<Attribute>,
): Rewrite | undefined {
  if (!ownLinesOf(written.file, written.node) || groups.flatMap(barredByTemplate).length > 0) return undefined;
  const { declaration } = group.resource;
  const { file, node, name } = declaration;
  const [repetition, place] = [companionOf(declaration), placingLinesOf(declaration)];
  if (!repetition || !place) return undefined;
  let label = name;
  for (let number = 2; group.module.definition.resources.has(`${LAUNCH_TEMPLATE_TYPE}.${label}`); number++)
    label = `${name}_${number}`;
  const placing = [...repetition.lines, ...place];
  const texts = (matches: (comment: Span) => boolean): string[] =>
    ownCommentsOf(file, node, written.node)
      .filter(matches)
      .map((comment) => sourceOf(file, comment));
  const template = blockText(`resource ${quote(LAUNCH_TEMPLATE_TYPE)} ${quote(label)}`, [
    ...placing,
    ...(placing.length > 0 ? [''] : []),
    `name_prefix = ${quote(`${name.replace(/[^\w-]/g, '').padEnd(2, '_')}-`)}`,
    ...texts(({ end }) => end <= written.node.start),
    [`${TYPE} = ${typeText(written)}`, ...texts(({ start }) => start >= written.node.end)].join(' '),
  ]);
  const reference = `${LAUNCH_TEMPLATE_TYPE}.${label}${repetition.index}`;
  const attachment = blockText(ATTACHMENT, [`id = ${reference}.id`, `version = ${reference}.latest_version`]);
  const last = [...node.body.attributes, ...node.body.blocks.filter(({ type }) => type.text !== 'lifecycle')]
    .filter((member) => member !== written.node && !(member.kind === 'attribute' && member.name.text === 'depends_on'))
    .toSorted((left, right) => left.start - right.start)
    .at(-1);
  return new Rewrite()
    .remove(file, node, written.node)
    .addBlock(file, node, attachment, last)
    .addBlock(file, file, template, node);
}
