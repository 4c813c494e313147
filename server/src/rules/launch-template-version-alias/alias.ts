import { termOf } from '../../values/term';
import { pathOf } from '../../values/trace';
import type { Settled, Value } from '../../values/value';
import { casesOf, isTrue, situationsOf } from '../../pools/evidence';
import { ALIASES } from '../../pools/managed/launch-template';
import type { NodeGroup } from '../../pools/node-group';
import type { Node } from '../../syntax/tree';
import type { BlockInstance } from '../../instances/body-instance';
import type { Declared } from '../../terraform/declarations';
import { templateNamedBy, templateReferenceOf, templateWithAttribute } from '../common/templates';
import { argumentOrNull, isBlank, originOf } from '../common/values';

export { ALIASES };
export type Alias = keyof typeof ALIASES;

/** A group together with one of its launch_template blocks. */
export interface Attachment {
  readonly group: NodeGroup;
  readonly block: BlockInstance;
}

export interface AliasUse extends Attachment {
  readonly alias: Alias;
  /** The branch of the version that is the alias. */
  readonly value: Value;
}

export function attachmentsOf(group: NodeGroup): Attachment[] {
  return group.blocks('launch_template').map((block) => ({ group, block }));
}

export function isAlias(value: Settled | undefined, alias: Alias): boolean {
  return value?.kind === 'string' && value.value === alias;
}

export function writtenAt(value: Value): Declared<Node> | undefined {
  const site = originOf(value);
  return site && { file: site.context.file, node: site.node };
}

/** One way for an attached template to turn out. */
export interface VersionCase {
  readonly version: Settled;
  readonly id: Settled;
  readonly name: Settled;
  /** What an expression on trial gives in this case. */
  readonly tried: Settled;
}

export function versionCases({ group, block }: Attachment, tried: Value = block.presence): VersionCase[] {
  const values = [block.presence, argumentOrNull(block.body, 'version'), ...templateReferenceOf(block), tried];
  return situationsOf(group.resource)
    .flatMap((situation) => casesOf(values, situation))
    .flatMap(({ values: [present, version, id, name, result] }) =>
      isTrue(present) && version && id && name && result ? [{ version, id, name, tried: result }] : [],
    );
}

/** Whether what was tried is the alias's number for the very template that the group uses. */
export function resolvesAlias({ evaluation }: NodeGroup, { id, name, tried }: VersionCase, alias: Alias): boolean {
  const source = templateWithAttribute(evaluation, tried, ALIASES[alias]);
  const used = templateNamedBy(evaluation, id, name);
  // A template may set its default version itself.
  const configured = used?.instance.body.argument(ALIASES[alias]);
  if (!source) return configured !== undefined && pathOf(tried.trace).includes(configured.trace);
  if (source.instance.declaration.mode === 'managed') return source.identity === used?.identity;
  // A data source on a template that another module manages sees its edits one apply late.
  const [readId, readName] = (['id', 'name'] as const).map((each) => source.instance.body.argument(each));
  const read =
    readId?.kind === 'choice' || readName?.kind === 'choice'
      ? undefined
      : templateNamedBy(evaluation, readId, readName);
  if (read && read.instance.module !== source.instance.module) return false;
  const [written, wanted] = isBlank(id) ? [readName, name] : [readId, id];
  return source.identity === used?.identity || (written !== undefined && termOf(written) === termOf(wanted));
}

/** Whether a new version expression gives the right number where `replaces` holds, and the old value elsewhere. */
export function isRightVersion(
  attachment: Attachment,
  tried: Value,
  alias: Alias,
  replaces: (version: Settled) => boolean,
): boolean {
  return versionCases(attachment, tried).every((each) =>
    replaces(each.version) ? resolvesAlias(attachment.group, each, alias) : termOf(each.tried) === termOf(each.version),
  );
}

/** Whether all of them use one template, so that one number can be right. */
export function shareOneTemplate(attachments: readonly Attachment[]): boolean {
  const templates = attachments.flatMap((each) =>
    versionCases(each).map(({ id, name }) => termOf(isBlank(id) ? name : id)),
  );
  const configurations = new Set(attachments.map(({ group }) => group.configuration));
  return (
    new Set(templates).size === 1 &&
    configurations.size === 1 &&
    !attachments.some(({ group }) => group.address.includes('[*]'))
  );
}
