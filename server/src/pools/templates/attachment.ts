// In which cases a group has a launch template, and which version it then asks for.
import { argumentOrNull, type BlockInstance } from '../../instances/body-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import { casesOf } from '../../values/choice';
import { isTrue, type Settled, type Value } from '../../values/value';
import { situationsOf } from '../evidence';
import type { NodeGroup } from '../node-group';
import { namesTemplate, templateBlocksOf, templateReferenceOf } from './launch-template';
import type { VersionUse } from './template-version';

/** A group together with one of its launch_template blocks. */
export interface Attachment {
  readonly group: NodeGroup;
  readonly block: BlockInstance;
}

export function attachmentsOf(group: NodeGroup): Attachment[] {
  return templateBlocksOf(group.resource.body).map((block) => ({ group, block }));
}

/** What such a block comes to, for `casesOf` or `evidenceFor`. The version is left out, so that it casts no doubt. */
export function attachmentValuesOf(block: BlockInstance): [present: Value, id: Value, name: Value] {
  return [block.presence, ...templateReferenceOf(block)];
}

/** Whether, in one case of those, the block is there and names a template. */
export function isAttached([present, id, name]: readonly Settled[]): boolean {
  return isTrue(present) && !!id && !!name && namesTemplate(id, name);
}

/** The same values with the version. `versionUseIn` reads one case of these. */
export function versionValuesOf(block: BlockInstance): Value[] {
  return [...attachmentValuesOf(block), argumentOrNull(block.body, 'version')];
}

export function versionUseIn(values: readonly Settled[]): VersionUse | undefined {
  const [, id, name, tried] = values;
  return isAttached(values) && id && name && tried ? { id, name, tried } : undefined;
}

/** One way for an attached template to turn out. */
export interface VersionCase extends VersionUse {
  /** What is written, where `tried` is what an expression on trial gives. */
  readonly version: Settled;
}

/** Each in which the group exists. */
export function versionCasesOf(group: ResourceInstance, block: BlockInstance, tried?: Value): VersionCase[] {
  const values = [...versionValuesOf(block), ...(tried ? [tried] : [])];
  return situationsOf(group)
    .flatMap((situation) => casesOf(values, situation))
    .flatMap(({ values: settled }) => {
      const use = versionUseIn(settled);
      return use ? { ...use, version: use.tried, tried: settled.at(-1) ?? use.tried } : [];
    });
}

export function mayHaveTemplate(group: ResourceInstance): boolean {
  return templateBlocksOf(group.body).some((block) => versionCasesOf(group, block).length > 0);
}

/** Whether a group has a template in every case in which a value matters. */
export function hasTemplateWhenever(
  group: ResourceInstance,
  value: Value,
  matters: (value: Settled) => boolean,
): boolean {
  const blocks = templateBlocksOf(group.body).map(attachmentValuesOf);
  return casesOf([value, ...blocks.flat()]).every(
    ({ values: [own, ...rest] }) =>
      (own && !matters(own)) || blocks.some(({ length }, at) => isAttached(rest.slice(at * length))),
  );
}
