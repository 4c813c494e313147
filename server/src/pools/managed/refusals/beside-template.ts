// Arguments of a group that EKS refuses beside its launch template, or beside what that sets.
import { argumentOrNull, type BlockInstance } from '../../../instances/body-instance';
import { headerOf, type Remark } from '../../../instances/places';
import { isZero } from '../../../plan/argument-verdict';
import { OWN_IMAGE } from '../../../providers/eks-images';
import { MOST_TYPES_BESIDE_TEMPLATE, NODE_GROUP_ARGUMENTS } from '../../../providers/eks-node-group';
import { isAlwaysBlank, isBlank, isFilled } from '../../../values/blanks';
import { branchesOf, casesOf } from '../../../values/choice';
import { plainTextOf } from '../../../values/scalar-text';
import { isSequence, isTrue, UNSET, type Settled, type Value } from '../../../values/value';
import { evidenceFor } from '../../evidence';
import type { NodeGroup } from '../../node-group';
import { type Named, type Refusal } from '../../refusal';
import { attachmentValuesOf, hasTemplateWhenever, isAttached, mayHaveTemplate } from '../../templates/attachment';
import { isGiven, launchArgument, templateArgument } from '../../templates/contents';
import { evidenceFromTemplate, restingOnTemplate } from '../../templates/following';
import { templateNamedBy, templatesOf, templatesOfGroup } from '../../templates/launch-template';
import { SECURITY_GROUPS, SSH_KEY } from '../drifts';
import { type ImageArgument, SET_BY_IMAGE, asksForStockImage } from '../stock-image';

const WORDS = {
  [SSH_KEY]: ['EKS refuses remote_access beside a launch template', 'Set key_name on the template instead.'],
  [SECURITY_GROUPS]: ['EKS refuses source_security_group_ids without an ec2_ssh_key'],
  disk_size: [
    'EKS refuses disk_size beside a launch template',
    "Size the disk in the template's block_device_mappings instead.",
  ],
  instance_types: ['EKS refuses instance_types when the launch template sets instance_type too'],
} as const;

export interface Conflict extends Refusal {
  readonly named: Named;
  /** The group's own argument that has to go, if one does. */
  readonly spare?: keyof typeof WORDS | ImageArgument;
  /** The remote_access block, when the argument is one of its own. */
  readonly access?: BlockInstance | undefined;
}

/** A way in which a group might conflict: it does if `value` is set while `holds` is true of `others`. */
interface Suspicion {
  readonly argument: keyof typeof WORDS;
  readonly access?: BlockInstance;
  readonly value: Value | undefined;
  readonly others: readonly Value[];
  readonly holds: (others: readonly Settled[]) => boolean;
  readonly otherSide?: Remark;
}

export function conflictsBesideTemplate(group: NodeGroup): Conflict[] {
  return [
    ...[...suspicionsOf(group)].flatMap((suspicion) => examine(group, suspicion) ?? []),
    ...besideImage(group),
    ...withoutImage(group),
    ...tooManyTypes(group),
  ];
}

function* suspicionsOf(group: NodeGroup): Generator<Suspicion> {
  const accesses = group.blocks('remote_access').filter(({ body }) => !body.contents.damaged);
  for (const access of accesses) {
    yield {
      access,
      argument: SECURITY_GROUPS,
      value: access.body.argument(SECURITY_GROUPS),
      others: [access.presence, argumentOrNull(access.body, SSH_KEY)],
      holds: ([present, key]) => isTrue(present) && isBlank(key),
    };
  }
  for (const block of group.blocks('launch_template')) yield* besideTemplate(group, block, accesses);
}

function* besideTemplate(
  group: NodeGroup,
  block: BlockInstance,
  accesses: readonly BlockInstance[],
): Generator<Suspicion> {
  const attachment = attachmentValuesOf(block);
  const attached = { ...headerOf(block.declared), message: 'The launch template is attached here.' };
  const shared = { others: attachment, holds: isAttached, otherSide: attached };
  yield { ...shared, argument: 'disk_size', value: group.argument('disk_size') };
  for (const access of accesses) {
    yield {
      ...shared,
      access,
      argument: SSH_KEY,
      value: access.body.argument(SSH_KEY),
      others: [access.presence, ...attachment],
      holds: ([present, ...rest]) => isTrue(present) && isAttached(rest),
    };
  }
  const types = group.argument('instance_types');
  for (const template of types ? templatesOf(group.resource, block) : []) {
    const written = template.declaration.contents.attributes.get('instance_type');
    if (!written) continue;
    yield {
      argument: 'instance_types',
      value: types,
      others: [...attachment, launchArgument(template, 'instance_type')],
      holds: ([present, id, name, type]) =>
        isTrue(present) && isFilled(type) && templateNamedBy(group.resource, id, name)?.instance === template,
      otherSide: { file: written.file, span: written.node, message: 'The template sets its instance type here.' },
    };
  }
}

/** What a group may have, and could not keep if it were given a template. */
export function barredByTemplate(group: NodeGroup): string[] {
  const hasDisk = branchesOf(group.argument('disk_size')).some(isDiskSent);
  return [...(hasDisk ? ['disk_size'] : []), ...(group.blocks('remote_access').length > 0 ? ['remote_access'] : [])];
}

function isDiskSent(size: Settled | undefined): boolean {
  return !isZero(size ?? UNSET, NODE_GROUP_ARGUMENTS.get('disk_size'));
}

function examine(group: NodeGroup, suspicion: Suspicion): Conflict | undefined {
  const { argument, access, value, others, holds, otherSide } = suspicion;
  const evidence =
    value &&
    evidenceFor(
      group.resource,
      [value, ...others],
      ([own, ...rest]) => isFilled(own) && (argument !== 'disk_size' || isDiskSent(own)) && holds(rest),
    );
  if (!evidence) return undefined;
  const [cause, remedy] = WORDS[argument];
  return {
    group,
    certain: (argument === 'instance_types' ? restingOnTemplate(evidence, group.resource) : evidence).certain,
    doubt: evidence.doubt,
    cause,
    remedy,
    values: evidence.values.slice(0, 1),
    named: { body: (access ?? group.resource).body, argument },
    otherSide,
    sentWith: argument === 'instance_types' ? ['launch_template'] : [],
    spare: argument,
    access,
  };
}

/** Whether the template surely has what such an argument would say, wherever the group has one. */
export function isSpare({ resource }: NodeGroup, argument: NonNullable<Conflict['spare']>): boolean {
  const value = argumentOrNull(resource.body, argument);
  if (argument === 'disk_size') return hasTemplateWhenever(resource, value, isDiskSent);
  const rival = templateArgument(resource, argument === 'instance_types' ? 'instance_type' : 'image_id');
  return casesOf([value, rival]).every(({ values: [own, theirs] }) => isBlank(own) || isGiven(theirs));
}

function besideImage(group: NodeGroup): Conflict[] {
  if (!templatesOfGroup(group).some(({ body }) => branchesOf(body.argument('image_id')).some(isGiven))) return [];
  const { resource } = group;
  const imageId = templateArgument(resource, 'image_id');
  return SET_BY_IMAGE.flatMap((argument) => {
    const evidence = evidenceFromTemplate(
      resource,
      [argumentOrNull(resource.body, argument), imageId],
      ([value, image]) => asksForStockImage(argument, value) && isGiven(image),
    );
    if (!evidence) return [];
    const [value, image] = evidence.values;
    const what = argument === 'ami_type' ? `an ami_type other than "${OWN_IMAGE}"` : `a ${argument}`;
    return {
      group,
      certain: evidence.certain,
      doubt: evidence.doubt,
      cause: `EKS refuses ${what} when the launch template sets image_id`,
      remedy: group.description && 'The module passes one unless its own input names the image too.',
      // What a module passes is often the cluster's version, which is not at fault.
      values: group.description ? [image] : [value, image],
      named: { body: resource.body, argument },
      sentWith: [argument],
      sparesLive: group.lifecycle.ignores(argument),
      spare: argument,
    };
  });
}

function withoutImage(group: NodeGroup): Conflict[] {
  const { resource } = group;
  const amiType = argumentOrNull(resource.body, 'ami_type');
  const isOwn = (type: Settled | undefined): boolean => plainTextOf(type) === OWN_IMAGE;
  if (!branchesOf(amiType).some(isOwn)) return [];
  const imageId = templateArgument(resource, 'image_id');
  const evidence = isAlwaysBlank(imageId) && evidenceFor(resource, [amiType, imageId], ([type]) => isOwn(type));
  if (!evidence) return [];
  return [
    {
      group,
      // Only the refusal of a group with no template at all is on record.
      certain: evidence.certain && !mayHaveTemplate(resource),
      doubt: evidence.doubt,
      cause: `EKS takes the image for ami_type "${OWN_IMAGE}" from a launch template's image_id, and there is none`,
      values: evidence.values.slice(0, 1),
      named: { body: resource.body, argument: 'ami_type' },
      sentWith: [],
    },
  ];
}

/** Never certain: the documents have this limit, but no report of it is known. */
function tooManyTypes(group: NodeGroup): Conflict[] {
  const { resource } = group;
  const types = argumentOrNull(resource.body, 'instance_types');
  const areTooMany = (all: Settled | undefined): boolean =>
    all !== undefined && isSequence(all) && all.items.length > MOST_TYPES_BESIDE_TEMPLATE;
  if (!branchesOf(types).some(areTooMany)) return [];
  return group.blocks('launch_template').flatMap((block) => {
    const values = [types, ...attachmentValuesOf(block)];
    const evidence = evidenceFor(resource, values, ([all, ...rest]) => areTooMany(all) && isAttached(rest));
    if (!evidence) return [];
    const cause = `EKS documents at most ${MOST_TYPES_BESIDE_TEMPLATE} instance_types beside a launch template`;
    const named = { body: resource.body, argument: 'instance_types' };
    return [{ group, certain: false, cause, values: evidence.values.slice(0, 1), named, sentWith: [] }];
  });
}
