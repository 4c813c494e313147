import { argumentOrNull, type BlockInstance } from '../../instances/body-instance';
import { situationsOf } from '../../pools/evidence';
import { templateReferenceOf } from '../../pools/managed/launch-template';
import { resolvesAlias, type Alias, type VersionUse } from '../../pools/managed/template-version';
import type { NodeGroup } from '../../pools/node-group';
import { isBlank } from '../../values/blanks';
import { casesOf } from '../../values/choice';
import { termOf } from '../../values/term';
import { isTrue, type Settled, type Value } from '../../values/value';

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

/** One way for an attached template to turn out. */
export interface VersionCase extends VersionUse {
  /** What is written, where `tried` is what an expression on trial gives. */
  readonly version: Settled;
}

export function versionCases({ group, block }: Attachment, tried: Value = block.presence): VersionCase[] {
  const values = [block.presence, argumentOrNull(block.body, 'version'), ...templateReferenceOf(block), tried];
  return situationsOf(group.resource)
    .flatMap((situation) => casesOf(values, situation))
    .flatMap(({ values: [present, version, id, name, result] }) =>
      isTrue(present) && version && id && name && result ? [{ version, id, name, tried: result }] : [],
    );
}

/** Whether a new version expression gives the right number where `replaces` holds, and the old value elsewhere. */
export function isRightVersion(
  attachment: Attachment,
  tried: Value,
  alias: Alias,
  replaces: (version: Settled) => boolean,
): boolean {
  return versionCases(attachment, tried).every((each) =>
    replaces(each.version)
      ? resolvesAlias(attachment.group.evaluation, each, alias)
      : termOf(each.tried) === termOf(each.version),
  );
}

/** Whether all of them use one template, so that one number can be right. */
export function shareOneTemplate(attachments: readonly Attachment[]): boolean {
  const templates = attachments.flatMap((each) =>
    versionCases(each).map(({ id, name }) => termOf(isBlank(id) ? name : id)),
  );
  const configurations = new Set(attachments.map(({ group }) => group.configuration));
  return (
    new Set(templates).size === 1 && configurations.size === 1 && !attachments.some(({ group }) => group.address.isOpen)
  );
}
