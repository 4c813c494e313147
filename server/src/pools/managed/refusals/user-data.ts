// EKS merges a template's user data with its own, which takes a MIME multipart archive on Amazon Linux, and TOML on
// Bottlerocket.
import { argumentOrNull } from '../../../instances/body-instance';
import type { ResourceInstance } from '../../../instances/resource-instance';
import { ARCHIVE_MAKER, ARCHIVE_MAKERS } from '../../../providers/archives';
import { imageOf } from '../../../providers/eks-images';
import { resourcesOfType } from '../../../terraform/module-definition';
import { isBlank } from '../../../values/blanks';
import { branchesOf, eachBranch } from '../../../values/choice';
import { passThrough } from '../../../values/provenance';
import { plainTextOf } from '../../../values/scalar-text';
import { templatePieces } from '../../../values/template';
import { bool, isTrue, string, UNSET, type Settled, type Value } from '../../../values/value';
import type { NodeGroup } from '../../node-group';
import type { Named, Refusal } from '../../refusal';
import { readTemplate, templateArgument } from '../../templates/contents';
import { evidenceFromTemplate } from '../../templates/following';
import { templatesOfGroup } from '../../templates/launch-template';
import { runsStockImage } from '../stock-image';
import { imageIn } from './images';

type UserDataRefusal = Refusal & { readonly named: Named };

export function userDataRefusals(group: NodeGroup): UserDataRefusal[] {
  return [...notAnArchive(group), ...notToml(group)];
}

function notAnArchive(group: NodeGroup): UserDataRefusal[] {
  const { resource } = group;
  const template = templatesOfGroup(group).find((each) => branchesOf(scriptOf(each)).some(isBareScript));
  if (!template) return [];
  const evidence = evidenceFromTemplate(
    resource,
    [
      readTemplate(resource, scriptOf),
      argumentOrNull(resource.body, 'ami_type'),
      templateArgument(resource, 'image_id'),
    ],
    ([text, amiType, imageId]) => isBareScript(text) && (imageIn(amiType, imageId)?.system.startsWith('AL2') ?? false),
  );
  if (!evidence) return [];
  // The user guide says in one place that AL2023 takes a NodeConfig as it is.
  const isNodeConfig = templatePieces(evidence.values[0] as Settled).some((piece) =>
    plainTextOf(piece).includes('node.eks.aws'),
  );
  return [
    {
      group,
      certain: evidence.certain && !isNodeConfig,
      doubt: evidence.doubt,
      cause: 'EKS takes user data for its own Amazon Linux images only as a MIME multipart archive',
      remedy: template.module.node.description
        ? "The module's bootstrap script and your own user data template are not wrapped in one: they are for a group with an image id."
        : 'Wrap it in one, as a cloudinit_config with gzip = false does.',
      values: [],
      named: { body: template.body, argument: 'user_data' },
      sentWith: ['launch_template'],
    },
  ];
}

function notToml(group: NodeGroup): UserDataRefusal[] {
  const { resource } = group;
  const amiType = argumentOrNull(resource.body, 'ami_type');
  const isBottlerocket = (type: Settled | undefined): boolean => imageOf(plainTextOf(type))?.system === 'BOTTLEROCKET';
  if (!branchesOf(amiType).some(isBottlerocket)) return [];
  const template = templatesOfGroup(group).find((each) => branchesOf(isForCloudInit(each)).some(isTrue));
  if (!template) return [];
  const evidence = evidenceFromTemplate(
    resource,
    [readTemplate(resource, isForCloudInit), amiType, templateArgument(resource, 'image_id')],
    ([isRefused, type, imageId]) =>
      isTrue(isRefused) && isBottlerocket(type) && runsStockImage(imageId, { ami_type: type }),
  );
  if (!evidence) return [];
  return [
    {
      group,
      certain: evidence.certain,
      doubt: evidence.doubt,
      cause: 'EKS takes user data for Bottlerocket only as TOML, and this is a script or a MIME archive',
      remedy:
        template.module.node.description && 'This release of the module does not go by ami_type when it makes that.',
      values: evidence.values.slice(1, 2),
      named: { body: template.body, argument: 'user_data' },
      sentWith: ['launch_template'],
    },
  ];
}

function isForCloudInit(template: ResourceInstance): Value {
  if (template.lifecycle.ignores('user_data')) return bool(false);
  if (template.module.node.description) return wrapperOf(template)?.presence ?? bool(false);
  return eachBranch(argumentOrNull(template.body, 'user_data'), (each) => {
    const maker = each.kind === 'unknown' && each.cause?.kind === 'resource' && each.cause.address.type;
    const texts = templatePieces(decoded(each)).map(plainTextOf);
    const start = texts[0]?.trimStart() ?? '';
    // To TOML, the first line of a script is only a comment.
    const isScript = start.startsWith('#!') && !texts.some((text) => /^\s*\[?settings[.\]]/m.test(text));
    return bool(
      (maker && ARCHIVE_MAKERS.includes(maker)) || isScript || /^(?:mime-version|content-type):/i.test(start),
      each.trace,
    );
  });
}

/** The user data before it is encoded. Null if there is none, or none that can be judged. */
function scriptOf(template: ResourceInstance): Value {
  if (template.lifecycle.ignores('user_data') || wrapperOf(template)) return UNSET;
  const written = argumentOrNull(template.body, 'user_data');
  if (hasBareScript(template) || isBlank(written)) return written;
  return eachBranch(written, (each) => passThrough(decoded(each), 'selected', undefined, [each.trace]));
}

/** Such a description has the script itself as user data, and a data source wherever the module wraps it. */
function hasBareScript({ module }: ResourceInstance): boolean {
  return module.node.description !== undefined && resourcesOfType(module.definition, ARCHIVE_MAKER).length > 0;
}

function wrapperOf(template: ResourceInstance): ResourceInstance | undefined {
  return hasBareScript(template) ? template.module.instancesOfType(ARCHIVE_MAKER, 'data')[0] : undefined;
}

function decoded(value: Settled): Value {
  if (value.kind === 'unknown') return (value.operation === 'base64encode()' && value.operands[0]) || UNSET;
  const digits = plainTextOf(value).replace(/\s/g, '');
  return /^[A-Za-z\d+/]+={0,2}$/.test(digits) ? string(Buffer.from(digits, 'base64').toString()) : UNSET;
}

/** An archive opens with its headers, so text that is partly unknown is judged by its start. */
function isBareScript(text: Settled | undefined): boolean {
  const pieces = text ? templatePieces(text) : [];
  const start = plainTextOf(pieces[0]).trimStart();
  if (start === '' || pieces.some((piece) => /multipart\//i.test(plainTextOf(piece)))) return false;
  return pieces.length === 1 || !/^[\w-]+(?::|$)/.test(start);
}
