import { termOf } from '../../evaluation/term';
import type { Settled } from '../../evaluation/value';
import { askingFix, entryNamed, Rewrite } from '../../fixes/rewrite';
import type { Fix } from '../../fixes/fix';
import { sourceOf, unwrap } from '../../fixes/hcl-text';
import { casesOf, isTrue } from '../../model/evidence';
import type { NodeGroup } from '../../model/node-group';
import { usersPath } from '../../model/places';
import type { Expression } from '../../syntax/tree';
import type { FixContext } from '../rule';
import { distinctBy } from '../shared/sharing';
import { templateNamedBy, templateReferenceOf, templateWithAttribute, type Template } from '../shared/templates';
import { trial } from '../shared/trial';
import { argumentOrNull, branchesOf, isBlank } from '../shared/values';
import { groupsHeldBy, groupsTaking, holderOf, isOnlySetting, settingOf, type Holder } from './group-text';
import { isCloudPosse, isEks } from './releases';

const VERSION = 'launch_template_version';
const BESIDE = ['launch_template_id', 'launch_template_name', 'create_launch_template'];
const ATTRIBUTES = new Map([
  ['$Latest', 'latest_version'],
  ['$Default', 'default_version'],
]);

/** One way in which a group may be attached to a template. */
interface Attachment {
  readonly reference: Settled;
  readonly template: Template | undefined;
  /** The template's attribute that the version stands for, when it is an alias. */
  readonly attribute: string | undefined;
  /** The version is the module's fallback, not something that the user wrote. */
  readonly isFallback: boolean;
}

export function templateVersionFixes(groups: readonly NodeGroup[], context: FixContext): (Fix | undefined)[] {
  const attachments = groups.flatMap(attachmentsOf).filter(({ attribute }) => attribute !== undefined);
  if (!attachments.every(({ isFallback }) => isFallback)) return [deleteAlias(groups, context)];
  const holders = groups.map(holderOf);
  if (!holders.every((holder) => holder !== undefined)) return [];
  const distinct = distinctBy(holders, (holder) => holder);
  // A number or a reference would also reach a group of the same text that has a version already.
  const fallsBack = (group: NodeGroup): boolean =>
    attachmentsOf(group).every(({ attribute, isFallback }) => attribute && isFallback);
  if (!distinct.every((holder) => isOpen(holder) && groupsHeldBy(holder, context).every(fallsBack))) return [];
  return [addReference(distinct, context) ?? addNumber(distinct, attachments)];
}

function attachmentsOf(group: NodeGroup): Attachment[] {
  return group.blocks('launch_template').flatMap((block) =>
    casesOf([block.presence, ...templateReferenceOf(block), argumentOrNull(block.body, 'version')]).flatMap(
      ({ values: [present, id, name, version] }) => {
        const reference = isBlank(id) ? name : id;
        if (!isTrue(present) || !reference || !version) return [];
        const attribute = version.kind === 'string' ? ATTRIBUTES.get(version.value) : undefined;
        const template = templateNamedBy(group.evaluation, id, name);
        return [{ reference, template, attribute, isFallback: usersPath(version).length === 0 }];
      },
    ),
  );
}

/** The input is absent or a literal, so that setting it loses nothing. */
function isOpen({ node }: Holder): boolean {
  const entry = entryNamed(node, VERSION);
  return !entry || unwrap(entry.value).kind === 'literal';
}

function addReference(holders: readonly Holder[], context: FixContext): Fix | undefined {
  const rewrite = new Rewrite();
  const texts = new Set<string>();
  let areManaged = true;
  for (const holder of holders) {
    const groups = groupsHeldBy(holder, context);
    const attachments = groups.flatMap(attachmentsOf);
    const text = attachments.flatMap(spellingsOf).find((each) => groups.every((group) => readsOwnVersion(group, each)));
    if (text === undefined || holder.isConstant) return undefined;
    rewrite.set(holder.file, holder.node, VERSION, text, BESIDE);
    texts.add(text);
    areManaged &&= attachments.every(({ template }) => template?.instance.declaration.mode === 'managed');
  }
  const title =
    texts.size === 1 ? `Add ${VERSION} = ${[...texts].join('')}` : `Add ${VERSION} from each group's template`;
  return rewrite.toFix('add-module-template-version', title, areManaged ? 'safe' : 'review');
}

/** `X.default_version` for each `X.id` or `X.name` through which the user hands the template over. */
function spellingsOf({ reference, template, attribute = '' }: Attachment): string[] {
  const written = usersPath(reference).flatMap(({ site: { node, context } }) =>
    node.kind === 'member' && ['id', 'name'].includes(node.name.text) ? [sourceOf(context.file, node.object)] : [],
  );
  return [...written.reverse(), ...(template ? [template.instance.declaration.key] : [])].map(
    (owner) => `${owner}.${attribute}`,
  );
}

function readsOwnVersion(group: NodeGroup, text: string): boolean {
  const holder = holderOf(group);
  const values = branchesOf(holder && trial(text, holder.context));
  return attachmentsOf(group).every(
    ({ template, attribute = '' }) =>
      template !== undefined &&
      values.length > 0 &&
      values.every(
        (value) => templateWithAttribute(group.evaluation, value, attribute)?.identity === template.identity,
      ),
  );
}

/** One number fits one template only. */
function addNumber(holders: readonly Holder[], attachments: readonly Attachment[]): Fix | undefined {
  if (new Set(attachments.map(({ reference }) => termOf(reference))).size > 1) return undefined;
  return askingFix(
    'pin-module-template-version',
    `Add a ${VERSION} number (any but the live one rolls the nodes, and template edits no longer reach them)`,
    { prompt: 'The version of the launch template that the group runs now', pattern: '[1-9][0-9]*', example: '1' },
    (answer) =>
      holders.reduce(
        (rewrite, { file, node }) => rewrite.set(file, node, VERSION, `"${answer}"`, BESIDE),
        new Rewrite(),
      ),
  );
}

/** With no version given, these modules follow their own template by number. */
function deleteAlias([group]: readonly NodeGroup[], context: FixContext): Fix | undefined {
  const setting = group && settingOf(group, VERSION);
  if (!setting || !isLiteral(setting.entry.value)) return undefined;
  const takers = groupsTaking(VERSION, setting, context);
  if (!takers.every((each) => isOnlySetting(each, VERSION, setting) && followsByItself(each))) return undefined;
  const usesOwn = (each: NodeGroup): boolean =>
    attachmentsOf(each).every(({ template }) => template?.instance.module === each.module);
  return new Rewrite()
    .remove(setting.holder.file, setting.holder.node, setting.entry)
    .toFix(
      'delete-module-template-version',
      `Delete ${VERSION}: the module then passes the number itself`,
      takers.every(usesOwn) ? 'safe' : 'review',
    );
}

function followsByItself(group: NodeGroup): boolean {
  return attachmentsOf(group).every(({ template, attribute }) => {
    if (template?.instance.module !== group.module) return isCloudPosse(group) && attribute === 'latest_version';
    const defaultIsLatest = isTrue(template.instance.body.argument('update_default_version'));
    return isCloudPosse(group) || (isEks(group, 18) && (attribute === 'default_version' || defaultIsLatest));
  });
}

/** Cloud Posse takes the version as a list of one. */
function isLiteral(expression: Expression): boolean {
  const inner = unwrap(expression);
  return inner.kind === 'tuple' ? inner.items.every(isLiteral) : inner.kind === 'literal';
}
