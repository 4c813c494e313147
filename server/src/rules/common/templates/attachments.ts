import type { NodeGroup } from '../../../pools/node-group';
import {
  attachmentsOf,
  hasTemplateWhenever,
  versionCasesOf,
  type Attachment,
  type VersionCase,
} from '../../../pools/templates/attachment';
import { templatesOf } from '../../../pools/templates/launch-template';
import { resolvesAlias, type Alias } from '../../../pools/templates/template-version';
import type { Attribute } from '../../../syntax/tree';
import type { Declared } from '../../../terraform/declarations';
import { termOf } from '../../../values/term';
import { isTrue, type Settled, type Value } from '../../../values/value';
import type { FixContext } from '../../rule';
import { isSameNode, siblingsOf } from '../sharing';

export interface AliasUse extends Attachment {
  readonly alias: Alias;
  /** The branch of the version that is the alias. */
  readonly value: Value;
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

export function versionCases({ group, block }: Attachment, tried?: Value): VersionCase[] {
  return versionCasesOf(group.resource, block, tried);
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
  return templatesOf(group.resource, block).some((each) =>
    group.evaluation.dependencies.dependsOn(each, group.resource),
  );
}

/** An instance with no template needs its key in `remote_access`. */
export function hasTemplateBesideAccess(group: NodeGroup): boolean {
  return group.blocks('remote_access').every(({ presence }) => hasTemplateWhenever(group.resource, presence, isTrue));
}
