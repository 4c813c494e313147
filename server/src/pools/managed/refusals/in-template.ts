// Settings that EC2 allows in a launch template, and EKS does not.
import { argumentOrNull, isSureBlock, type BlockInstance } from '../../../instances/body-instance';
import { ALWAYS } from '../../../instances/repetition';
import type { ResourceInstance } from '../../../instances/resource-instance';
import type { Block } from '../../../syntax/tree';
import { AttributePath } from '../../../terraform/attribute-path';
import { usesOf } from '../../../terraform/uses';
import { isBlank } from '../../../values/blanks';
import { assumeAll } from '../../../values/choice';
import { convert } from '../../../values/convert';
import { plainTextOf } from '../../../values/scalar-text';
import { BOOL } from '../../../values/types';
import { bool, isFalse, isSequence, isTrue, UNSET, type Settled } from '../../../values/value';
import { situationsOf } from '../../evidence';
import type { NodeGroup } from '../../node-group';
import type { Named, Refusal } from '../../refusal';
import { isGiven, launchArgument, readTemplate } from '../../templates/contents';
import { evidenceFromTemplate } from '../../templates/following';
import { templatesOfGroup } from '../../templates/launch-template';

export interface Prohibition {
  /** The nested block that holds the argument, if one does. */
  readonly block?: string;
  /** With none, the block is at fault by being there. */
  readonly argument?: string;
  /** An argument of the group or of the template that has a say too. */
  readonly beside?: readonly ['group' | 'template', string];
  readonly isRefused: (value: Settled | undefined, beside: Settled | undefined) => boolean;
  /** The documents rule it out, but no report of the refusal is known. */
  readonly isInDoubt?: boolean;
  readonly cause: string;
  readonly remedy?: string;
  /** What can be deleted to mend it, and what the nodes then get. */
  readonly deletion?: readonly ['block' | 'argument', string];
}

export interface SettingRefusal extends Refusal {
  readonly named: Named;
  readonly template: ResourceInstance;
  readonly prohibition: Prohibition;
}

const PROFILE = {
  block: 'iam_instance_profile',
  isRefused: isGiven,
  cause: 'EKS refuses an instance profile in a launch template',
  remedy: "The nodes get the group's node_role_arn.",
  deletion: ['block', "the nodes get the group's role"],
} as const;

const HIBERNATION = {
  block: 'hibernation_options',
  argument: 'configured',
  cause: 'EKS refuses hibernation options in a launch template',
  deletion: ['block', 'the nodes cannot hibernate'],
} as const;

const hasGroups = (value: Settled | undefined): boolean =>
  value !== undefined && isSequence(value) && value.items.length > 0;

const PROHIBITIONS: readonly Prohibition[] = [
  { ...PROFILE, argument: 'name' },
  { ...PROFILE, argument: 'arn' },
  {
    block: 'network_interfaces',
    argument: 'subnet_id',
    isRefused: isGiven,
    cause: 'EKS refuses a subnet in a launch template',
    remedy: "The nodes get the group's subnet_ids.",
    deletion: ['argument', "the nodes use all of the group's subnets"],
  },
  {
    block: 'network_interfaces',
    argument: 'security_groups',
    beside: ['template', 'vpc_security_group_ids'],
    isRefused: (own, others) => hasGroups(own) && hasGroups(others),
    isInDoubt: true,
    cause: 'EKS takes security groups on a launch template or on its network interface, but not on both',
  },
  {
    block: 'instance_market_options',
    argument: 'market_type',
    isRefused: (type) => plainTextOf(type) === 'spot',
    cause: 'EKS refuses Spot options in a launch template',
    remedy: 'Set capacity_type = "SPOT" on the group instead.',
    deletion: ['block', "the group's capacity_type decides, which is ON_DEMAND unless set"],
  },
  {
    block: 'instance_market_options',
    argument: 'market_type',
    beside: ['group', 'capacity_type'],
    isRefused: (type, capacity) =>
      plainTextOf(type) === 'capacity-block' &&
      (isBlank(capacity) || ['ON_DEMAND', 'SPOT'].includes(plainTextOf(capacity))),
    cause: 'EKS refuses a Capacity Block in a launch template unless capacity_type is "CAPACITY_BLOCK"',
  },
  { ...HIBERNATION, isRefused: (flag = UNSET) => isTrue(convert(flag, BOOL)) },
  { ...HIBERNATION, isRefused: (flag = UNSET) => isFalse(convert(flag, BOOL)), isInDoubt: true },
  {
    block: 'instance_requirements',
    isRefused: isTrue,
    isInDoubt: true,
    cause: 'EKS does not support instance requirements in a launch template',
    remedy: "List the types in the group's instance_types.",
  },
  {
    argument: 'instance_initiated_shutdown_behavior',
    isRefused: isGiven,
    cause: 'EKS refuses a shutdown behaviour in a launch template',
    deletion: ['argument', 'EKS decides what a shutdown does'],
  },
];

export function settingsInTemplate(group: NodeGroup): SettingRefusal[] {
  return templatesOfGroup(group).flatMap((template) => {
    const written = template.declaration.mode === 'managed' ? template.body.names() : [];
    return PROHIBITIONS.filter(({ block, argument }) => written.some((name) => name === (block ?? argument))).flatMap(
      (prohibition) => {
        const blocks = prohibition.block ? template.body.blocks(prohibition.block) : [undefined];
        return blocks.flatMap((block) => examine(group, template, prohibition, block) ?? []);
      },
    );
  });
}

function examine(
  group: NodeGroup,
  template: ResourceInstance,
  prohibition: Prohibition,
  block: BlockInstance | undefined,
): SettingRefusal | undefined {
  const { resource } = group;
  const { argument, beside, isRefused, cause, remedy, deletion } = prohibition;
  const { body } = block ?? template;
  const value = argument ? body.argument(argument) : block?.presence;
  if (!value || mayBeIgnored(template, prohibition, block)) return undefined;
  const other = beside
    ? [beside[0] === 'group' ? argumentOrNull(resource.body, beside[1]) : launchArgument(template, beside[1])]
    : [];
  const evidence = evidenceFromTemplate(
    resource,
    [value, readTemplate(resource, (used) => bool(used === template)), block?.presence ?? ALWAYS, ...other],
    ([own, isUsed, present, theirs]) => isTrue(isUsed) && isTrue(present) && isRefused(own, theirs),
  );
  if (!evidence || (block && isForAnother(resource, template, block))) return undefined;
  return {
    group,
    template,
    prohibition,
    certain: evidence.certain && !prohibition.isInDoubt,
    doubt: evidence.doubt,
    cause,
    remedy,
    values: evidence.values.slice(0, 1),
    named: { body, argument, block: !argument || deletion?.[0] === 'block' ? block : undefined },
    sentWith: ['launch_template'],
  };
}

/** An undecided `dynamic` block leaves open which index it and those after it have. */
function mayBeIgnored(
  { body, lifecycle }: ResourceInstance,
  { block: type, argument }: Prohibition,
  block: BlockInstance | undefined,
): boolean {
  const inside = argument ? [argument] : [];
  if (!type || !block) return lifecycle.ignores(AttributePath.of(...inside));
  const blocks = body.blocks(type);
  const earlier = blocks.slice(0, blocks.indexOf(block));
  const least = earlier.filter(isSureBlock).length;
  const most = [...earlier, block].some(({ standsForMany }) => standsForMany) ? Infinity : earlier.length;
  const named = lifecycle.ignored.flatMap(({ steps }) => steps.filter((step) => typeof step === 'number'));
  return [least, ...named].some(
    (index) => least <= index && index <= most && lifecycle.ignores(AttributePath.of(type, index, ...inside)),
  );
}

/** A block behind an open switch, in a template that also serves an autoscaling group, say, is taken to be for that. */
function isForAnother(group: ResourceInstance, template: ResourceInstance, { presence }: BlockInstance): boolean {
  if (situationsOf(group).every((situation) => isTrue(assumeAll(presence, situation)))) return false;
  return otherUsersOf(template, group).some(({ type }) => type.text === 'resource');
}

/** The blocks that refer to a template, apart from resources of the group's type. */
export function otherUsersOf({ module, declaration }: ResourceInstance, group: ResourceInstance): Block[] {
  return usesOf(module.definition, declaration.key)
    .map(({ block }) => block)
    .filter(({ type, labels }) => type.text !== 'resource' || labels[0]?.text !== group.declaration.type);
}
