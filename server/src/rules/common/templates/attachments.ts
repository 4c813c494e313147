import { argumentOrNull, type BlockInstance } from '../../../instances/body-instance';
import { situationsOf } from '../../../pools/evidence';
import type { NodeGroup } from '../../../pools/node-group';
import { templateBlocksOf, templateReferenceOf, templatesOf } from '../../../pools/templates/launch-template';
import { resolvesAlias, type Alias, type VersionUse } from '../../../pools/templates/template-version';
import type { Attribute } from '../../../syntax/tree';
import type { Declared } from '../../../terraform/declarations';
import { casesOf } from '../../../values/choice';
import { termOf } from '../../../values/term';
import { isTrue, type Settled, type Value } from '../../../values/value';
import type { FixContext } from '../../rule';
import { isSameNode, siblingsOf } from '../sharing';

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
  return templateBlocksOf(group.resource.body).map((block) => ({ group, block }));
}

export function isSameBlock(a: Attachment, b: Attachment): boolean {
  return isSameNode(a.block.declared, b.block.declared);
}

/** All that the same block makes, in every root and environment. */
export function attachmentsLike(attachment: Attachment, context: FixContext): Attachment[] {
  return siblingsOf(attachment.group, context)
    .flatMap(attachmentsOf)
    .filter((each) => isSameBlock(each, attachment));
}

export function versionArgumentOf({ block }: Attachment): Declared<Attribute> | undefined {
  return block.body.contents.attributes.get('version');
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

/** Whether what a new expression gives is the alias's number, for each present version that it `replaces`. */
export function givesNumber(
  attachment: Attachment,
  tried: Value,
  alias: Alias,
  replaces: (version: Settled) => boolean = () => true,
): boolean {
  return versionCases(attachment, tried).every(
    (each) => !replaces(each.version) || resolvesAlias(attachment.group.resource, each, alias),
  );
}

export function isUnchanged({ tried, version }: VersionCase): boolean {
  return termOf(tried) === termOf(version);
}

/** A template that is named by a literal can depend on its group. */
export function wouldMakeCycle({ group, block }: Attachment): boolean {
  return templatesOf(group.resource, block).some(({ module, declaration }) =>
    group.evaluation.dependencies
      .upstreamOf(module.node, declaration)
      .some((upstream) => upstream.declaration === group.resource.declaration && upstream.module === group.module.node),
  );
}

/** Whether a group has a template in every case in which a value matters. */
export function hasTemplateWhenever(group: NodeGroup, value: Value, matters: (value: Settled) => boolean): boolean {
  const presences = group.blocks('launch_template').map(({ presence }) => presence);
  return casesOf([value, ...presences]).every(
    ({ values: [own, ...present] }) => (own && !matters(own)) || present.some(isTrue),
  );
}

/** An instance with no template needs its key in `remote_access`. */
export function hasTemplateBesideAccess(group: NodeGroup): boolean {
  return group.blocks('remote_access').every(({ presence }) => hasTemplateWhenever(group, presence, isTrue));
}
