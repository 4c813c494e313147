// An image of EKS's own that does not fit the instance types or the Kubernetes version.
import { argumentOrNull } from '../../../instances/body-instance';
import type { ResourceInstance } from '../../../instances/resource-instance';
import {
  architectureOf,
  DEFAULT_IMAGE,
  familyOf,
  FIRST_GRAVITON,
  imageOf,
  LAST_AL2_MINOR,
  parseRelease,
  type Image,
} from '../../../providers/eks-images';
import { NODE_GROUP_ARGUMENTS } from '../../../providers/eks-node-group';
import { isAlwaysBlank, isBlank } from '../../../values/blanks';
import { branchesOf, eachBranch } from '../../../values/choice';
import { passThrough } from '../../../values/provenance';
import { render } from '../../../values/render';
import { plainTextOf } from '../../../values/scalar-text';
import { isSequence, string, type Settled, type Value } from '../../../values/value';
import { clusterVersionOf } from '../../cluster/membership';
import { evidenceFor, type Certainty } from '../../evidence';
import type { NodeGroup } from '../../node-group';
import { minorIn, type Refusal } from '../../refusal';
import { templateArgument, typeInTemplate } from '../../templates/contents';
import { restingOnTemplate } from '../../templates/following';
import { runsStockImage, type ImageArgument } from '../stock-image';

export interface ImageRefusal extends Refusal {
  /** What the group has, and an image that would fit in its place. */
  readonly swap?: { readonly amiType: Settled; readonly wanted: Image } | undefined;
}

export const NO_AL2 = `EKS has no Amazon Linux 2 image after Kubernetes 1.${LAST_AL2_MINOR}`;

export function imageRefusals(group: NodeGroup): ImageRefusal[] {
  if (group.resource.body.damaged) return [];
  const amiType = argumentOrNull(group.resource.body, 'ami_type');
  return [...otherProcessor(group, amiType), ...retiredSystem(group, amiType), ...otherMinor(group, amiType)];
}

/** Undefined where the image is the template's, or may be. */
export function imageIn(amiType: Settled | undefined, imageId: Settled | undefined): Image | undefined {
  if (!runsStockImage(imageId, { ami_type: amiType })) return undefined;
  return isBlank(amiType) ? DEFAULT_IMAGE : imageOf(plainTextOf(amiType));
}

function otherProcessor(group: NodeGroup, amiType: Value): ImageRefusal[] {
  const { resource } = group;
  const types = instanceTypesOf(resource);
  const misfitIn = (image: Image | undefined, all: Settled | undefined): Value | undefined =>
    image && membersIn(all).find((type) => !fits(plainTextOf(type), image));
  // Most groups fit whatever their template has, which then need not be read.
  const mayMisfit = (each: Settled): boolean =>
    branchesOf(types).some((all) => misfitIn(imageIn(each, undefined), all));
  if (!branchesOf(amiType).some(mayMisfit)) return [];

  const evidence = evidenceFor(
    resource,
    [amiType, types, templateArgument(resource, 'image_id')],
    ([type, all, imageId]) => misfitIn(imageIn(type, imageId), all) !== undefined,
  );
  if (!evidence) return [];
  const [type, all, imageId] = evidence.values as [Settled, Settled, Settled];
  const image = imageIn(type, imageId) as Image;
  const misfit = misfitIn(image, all);
  const architecture = architectureOf(plainTextOf(misfit)) ?? image.architecture;
  const isTooOld = architecture === image.architecture;
  const isMixed = membersIn(all).some((each) => architectureOf(plainTextOf(each)) !== architecture);
  const isOwn = isSequence(all);
  const which = isBlank(type) ? 'the default image' : `ami_type ${render(type)}`;
  const isDefault = !isOwn && isAlwaysBlank(typeInTemplate(resource));
  const instance = `the ${isDefault ? 'default ' : ''}instance type ${render(misfit as Value)}`;
  const { certain, doubt } = isBlank(type) || !isOwn ? restingOnTemplate(evidence, resource) : evidence;
  return [
    {
      group,
      values: [misfit, type],
      // That a1 and the default type are refused follows from the documents, but no report of it is known.
      certain: certain && !isTooOld && !isDefault,
      doubt,
      cause: isTooOld
        ? `EKS does not support ${which} on ${instance}, which is older than Graviton2`
        : `EKS refuses ${instance}, which is ${architecture}, with ${which}, which is for ${image.architecture}`,
      remedy: isMixed && !isTooOld ? 'One group cannot mix architectures.' : undefined,
      sentWith: isOwn ? [] : ['launch_template'],
      swap: isMixed || isTooOld || isDefault ? undefined : { amiType: type, wanted: { ...image, architecture } },
    },
  ];
}

/** A group's own list, or else one type. */
export function instanceTypesOf(group: ResourceInstance): Value {
  const own = argumentOrNull(group.body, 'instance_types');
  return eachBranch(own, (each) => (isBlank(each) ? typeByTemplate(group, each) : each));
}

/** The one type that a group with none of its own gets. */
function typeByTemplate(group: ResourceInstance, blank: Settled): Value {
  const [standard] = NODE_GROUP_ARGUMENTS.get('instance_types')?.serverDefault as readonly [string];
  const type = eachBranch(typeInTemplate(group), (each) =>
    isBlank(each) ? passThrough(string(standard), 'selected', undefined, [each.trace]) : each,
  );
  return passThrough(type, 'selected', undefined, [blank.trace]);
}

function membersIn(types: Settled | undefined): readonly Value[] {
  return types && isSequence(types) ? types.items : types ? [types] : [];
}

function fits(instanceType: string, { system, architecture }: Image): boolean {
  if (system === 'AL2023' && familyOf(instanceType) === FIRST_GRAVITON) return false;
  return (architectureOf(instanceType) ?? architecture) === architecture;
}

function retiredSystem(group: NodeGroup, amiType: Value): ImageRefusal[] {
  if (!branchesOf(amiType).some(isAl2)) return [];
  const found = againstVersion(group, 'ami_type', [amiType], ([type], minor) => isAl2(type) && minor > LAST_AL2_MINOR);
  const [type] = found?.values ?? [];
  if (!found || !type) return [];
  return [
    {
      group,
      values: [type, found.version],
      certain: found.certain,
      doubt: found.doubt,
      cause: `${NO_AL2}, and ${found.clause}`,
      remedy: 'Move to AL2023 or Bottlerocket first, which replaces the group.',
      sentWith: found.isOwn ? ['version'] : [],
      sparesLive: !found.isOwn || group.lifecycle.ignores('version') || group.lifecycle.ignores('ami_type'),
      swap: { amiType: type, wanted: { ...(imageOf(plainTextOf(type)) as Image), system: 'AL2023' } },
    },
  ];
}

function otherMinor(group: NodeGroup, amiType: Value): ImageRefusal[] {
  const release = group.argument('release_version');
  if (!release || !branchesOf(release).some((each) => parseRelease(plainTextOf(each)))) return [];
  const found = againstVersion(
    group,
    'release_version',
    [release, amiType],
    ([each, type], minor) =>
      imageOf(plainTextOf(type))?.system !== 'BOTTLEROCKET' &&
      Math.abs((parseRelease(plainTextOf(each))?.minor ?? NaN) - minor) > 0,
  );
  const [refused] = found?.values ?? [];
  if (!found || !refused) return [];
  return [
    {
      group,
      values: [refused, found.version],
      certain: found.certain,
      doubt: found.doubt,
      cause: `EKS refuses the release ${render(refused)}, which is of another Kubernetes version: ${found.clause}`,
      sentWith: found.isOwn ? ['release_version'] : [],
      sparesLive: !found.isOwn || group.lifecycle.ignores('version') || group.lifecycle.ignores('release_version'),
    },
  ];
}

interface VersionEvidence extends Certainty {
  readonly values: readonly Settled[];
  readonly version: Settled;
  /** Otherwise it is the cluster's, which only a new group takes. */
  readonly isOwn: boolean;
  readonly clause: string;
}

/** Evidence about an argument, whose value comes first, and the Kubernetes minor that the group would be created with. */
function againstVersion(
  { resource }: NodeGroup,
  argument: ImageArgument,
  values: readonly Value[],
  holds: (values: readonly Settled[], minor: number) => boolean,
): VersionEvidence | undefined {
  const own = argumentOrNull(resource.body, 'version');
  const effective = eachBranch(own, (each) => (isBlank(each) ? clusterVersionOf(resource) : each));
  // Beside an image of the template's, the fault is that there is an AMI type or a release at all.
  const evidence = evidenceFor(
    resource,
    [effective, own, templateArgument(resource, 'image_id'), ...values],
    ([version, , imageId, ...rest]) =>
      runsStockImage(imageId, { [argument]: rest[0] }) && holds(rest, minorIn(version)),
  );
  if (!evidence) return undefined;
  const [version, written, , ...rest] = evidence.values as [Settled, Settled, Settled, ...Settled[]];
  const isOwn = !isBlank(written);
  const clause = `${isOwn ? "the group's version is" : "a new group takes its cluster's version,"} ${render(version)}`;
  return { certain: evidence.certain, doubt: evidence.doubt, values: rest, version, isOwn, clause };
}

export function isAl2(amiType: Value | undefined): boolean {
  return imageOf(plainTextOf(amiType))?.system === 'AL2';
}
