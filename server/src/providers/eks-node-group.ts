// Every argument of aws_eks_node_group. It needs no data file; a test holds it equal to what the provider answers.
// Sources: internal/service/eks/node_group.go of the provider, the CreateNodegroup API reference, and docs/proofs.md.
import { factFromRow, type ArgumentFact, type ArgumentRow, type DefaultValue } from './argument';

export const NODE_GROUP_TYPE = 'aws_eks_node_group';

/** The first release of the AWS provider with node_group_name_prefix, by its changelog. */
export const FIRST_WITH_PREFIX = '3.40.0';
export const LONGEST_NAME = 63;
/** What the provider adds to a prefix, of any resource's name. */
export const SUFFIX_LENGTH = 26;
export const longestPrefixOf = (longestName: number): number => longestName - SUFFIX_LENGTH;
export const LONGEST_PREFIX = longestPrefixOf(LONGEST_NAME);
export const MOST_TYPES_BESIDE_TEMPLATE = 20;
export const KEEPS_ARCHITECTURE = 'EKS refuses a change to another architecture.';

interface Advice extends Pick<ArgumentFact, 'whenAdded' | 'whenRemoved' | 'note'> {
  /** What EKS chooses when the argument is left out of a group that has no launch template. */
  readonly serverDefault?: DefaultValue;
  /** Plain text, as is `wayAround`. A hover may show the first sentence alone. */
  readonly trap?: string;
  /** How to get the change without the effect, and what that costs. */
  readonly wayAround?: string;
}

export interface NodeGroupArgument extends ArgumentFact, Advice {}

const CREATE_FIRST =
  'Use node_group_name_prefix with create_before_destroy, so that the new group exists before the old one goes. ' +
  'It is still a replacement, and the name changes each time.';
const SPARE_BESIDE_TEMPLATE = 'EKS refuses the new group if it still has disk_size or remote_access.';
const TEMPLATE_COST = `Attaching a launch template to a live group replaces it once. ${SPARE_BESIDE_TEMPLATE}`;
const KEY_ON_TEMPLATE = `Set key_name on a launch template in place of this block, where a change rolls the nodes instead. ${TEMPLATE_COST}`;
const SAME_TEMPLATE: Advice = {
  trap:
    'Another template replaces the group, and so does renaming this one. ' +
    'Switching between id and name of the same template changes nothing.',
  wayAround:
    'Edit the template and follow its latest_version, which keeps the group but rolls every node. EKS refuses a first image_id that way.',
};
const WAITING: Advice = { note: 'It only bounds how long Terraform waits, so by itself an edit plans nothing.' };
const NAME_MIGRATION =
  'Move to node_group_name_prefix with create_before_destroy and ignore_changes = [node_group_name_prefix], which ' +
  'leaves the live group alone. The name changes at the next replacement, and create_before_destroy spreads to ' +
  'everything the group depends on.';

function silentRemoval(fallback: string): string {
  return `Removing it plans nothing; the next replacement then silently falls back to ${fallback}.`;
}

const ARGUMENTS: Readonly<Record<string, readonly [ArgumentRow, Advice?]>> = {
  ami_type: [
    ['replace', 'string', 'optional+computed'],
    {
      trap: `${silentRemoval('the AMI type that EKS chooses')} That is for x86, so with Graviton types the create fails.`,
      wayAround:
        'Set image_id on a launch template, where a change rolls the nodes instead. EKS refuses version, ' +
        'release_version and this argument beside it, so all three must go. You then supply the bootstrap user data ' +
        `yourself. ${TEMPLATE_COST} One that has a template must be replaced too, as EKS refuses its first image_id.`,
    },
  ],
  capacity_type: [
    ['replace', 'string', 'optional+computed'],
    { serverDefault: 'ON_DEMAND', trap: silentRemoval('ON_DEMAND'), wayAround: CREATE_FIRST },
  ],
  cluster_name: [
    ['replace', 'string', 'required'],
    {
      trap: 'Read from a computed attribute of a data source that is deferred to apply time, it replaces the group though the name is the same.',
      wayAround:
        'Refer to the id of the aws_eks_cluster resource itself, which changes nothing now. By its name, the group ' +
        'stays when the cluster is replaced, and EKS refuses to delete a cluster that has groups.',
    },
  ],
  disk_size: [
    ['replace', 'number', 'optional+computed'],
    {
      serverDefault: 20,
      trap: `${silentRemoval('20 GiB (50 on Windows)')} Beside a launch template it passes the plan and fails at create.`,
      wayAround: `Size the disk in block_device_mappings of a launch template in place of this argument, where a change rolls the nodes instead. ${TEMPLATE_COST}`,
    },
  ],
  force_update_version: [
    ['update', 'bool', 'optional'],
    { trap: 'When true, a later roll goes ahead even where a pod disruption budget keeps a node from draining.' },
  ],
  instance_types: [
    ['replace', 'list(string)', 'optional+computed'],
    {
      serverDefault: ['t3.medium'],
      trap: `The order matters: reordering the list replaces the group too. ${silentRemoval('t3.medium')}`,
      wayAround: `With one instance type, set instance_type on a launch template in place of this argument, where a change rolls the nodes instead. ${KEEPS_ARCHITECTURE} ${TEMPLATE_COST}`,
    },
  ],
  labels: [['update', 'map(string)', 'optional']],
  launch_template: [
    ['may-replace', 'block', 'optional'],
    {
      whenAdded: 'replace',
      whenRemoved: 'roll',
      note: `Adding the block replaces the group. ${SPARE_BESIDE_TEMPLATE}`,
      trap: 'Removing the block plans an update in place, which asks EKS to roll the nodes and does not detach the template.',
      wayAround: CREATE_FIRST,
    },
  ],
  'launch_template.id': [['replace', 'string', 'optional+computed'], SAME_TEMPLATE],
  'launch_template.name': [['replace', 'string', 'optional+computed'], SAME_TEMPLATE],
  'launch_template.version': [
    ['roll', 'string', 'required'],
    {
      trap: 'EKS answers "$Latest" and "$Default" with a number, so either shows a diff on every plan.',
      wayAround:
        "Use the template's latest_version, and every edit of the template rolls the nodes; or pin a number, and no " +
        'edit reaches the group until you raise it.',
    },
  ],
  node_group_name: [
    ['replace', 'string', 'optional+computed'],
    {
      trap: 'With create_before_destroy, any replacement under the same name fails with a 409. Without it, the nodes go before their successors exist.',
      wayAround: NAME_MIGRATION,
    },
  ],
  node_group_name_prefix: [
    ['replace', 'string', 'optional+computed'],
    {
      trap: `It holds at most ${LONGEST_PREFIX} characters, and without create_before_destroy a replacement still destroys first.`,
      wayAround:
        'Add ignore_changes = [node_group_name_prefix]. A new prefix then takes effect only at the next replacement.',
    },
  ],
  node_repair_config: [['update', 'block', 'optional+computed']],
  'node_repair_config.enabled': [['update', 'bool', 'optional']],
  'node_repair_config.max_parallel_nodes_repaired_count': [['update', 'number', 'optional']],
  'node_repair_config.max_parallel_nodes_repaired_percentage': [['update', 'number', 'optional']],
  'node_repair_config.max_unhealthy_node_threshold_count': [['update', 'number', 'optional']],
  'node_repair_config.max_unhealthy_node_threshold_percentage': [['update', 'number', 'optional']],
  'node_repair_config.node_repair_config_overrides': [['update', 'list(block)', 'optional']],
  'node_repair_config.node_repair_config_overrides.min_repair_wait_time_mins': [['update', 'number', 'required']],
  'node_repair_config.node_repair_config_overrides.node_monitoring_condition': [['update', 'string', 'required']],
  'node_repair_config.node_repair_config_overrides.node_unhealthy_reason': [['update', 'string', 'required']],
  'node_repair_config.node_repair_config_overrides.repair_action': [['update', 'string', 'required']],
  node_role_arn: [
    ['replace', 'string', 'required'],
    {
      trap: "Changing the role's name or path replaces the role, and the group with it.",
      wayAround: "Change the role's policies instead, which leaves the group alone but affects every user of the role.",
    },
  ],
  region: [
    ['replace', 'string', 'optional+computed'],
    { note: "It exists from provider 6.0. Setting it to the provider's own region changes nothing." },
  ],
  release_version: [
    ['roll', 'string', 'optional+computed'],
    {
      trap: 'Read from the SSM parameter of the recommended AMI, it rolls the nodes whenever AWS publishes a release.',
      wayAround:
        "Pin a release, so that the nodes get patches only when you raise it. Raise it together with the group's version, as EKS refuses a release of another minor.",
    },
  ],
  remote_access: [
    ['replace', 'block', 'optional'],
    {
      trap: 'A block with no key replaces the group on every apply. A key beside a launch template fails at create.',
      wayAround: `For an optional key, write a dynamic block guarded against null and "", which costs nothing. ${KEY_ON_TEMPLATE}`,
    },
  ],
  'remote_access.ec2_ssh_key': [
    ['replace', 'string', 'optional'],
    {
      trap: 'A key that is null or "" leaves the block empty, which replaces the group on every apply.',
      wayAround: KEY_ON_TEMPLATE,
    },
  ],
  'remote_access.source_security_group_ids': [
    ['replace', 'set(string)', 'optional'],
    {
      trap: 'Without a key it passes the plan and fails at create.',
      wayAround: `Set vpc_security_group_ids on a launch template in place of this block, where a change rolls the nodes instead. List the cluster's security group too, as EKS no longer adds it. ${TEMPLATE_COST}`,
    },
  ],
  scaling_config: [['update', 'block', 'required']],
  'scaling_config.desired_size': [
    ['update', 'number', 'required'],
    {
      trap: 'Where an autoscaler moves it, every apply puts it back, which can remove busy nodes.',
      wayAround:
        'Add ignore_changes = [scaling_config[0].desired_size], though your own edits of it are then ignored too. A min_size above the live size then fails at apply.',
    },
  ],
  'scaling_config.max_size': [['update', 'number', 'required']],
  'scaling_config.min_size': [
    ['update', 'number', 'required'],
    {
      trap: 'Where the desired size is ignored, a minimum above the live size fails at apply.',
      wayAround: 'Scale the live group up first, with aws eks update-nodegroup-config.',
    },
  ],
  subnet_ids: [
    ['replace', 'set(string)', 'required'],
    {
      trap: 'Adding one subnet replaces the whole group, and so does a new match of a data source that lists subnets.',
      wayAround: 'Add a second group for the new subnet. That is one more group to run.',
    },
  ],
  tags: [
    ['update', 'map(string)', 'optional'],
    {
      trap: "The same tags in a launch template's tag_specifications make a new version of it, which rolls a group that follows it.",
    },
  ],
  taint: [['update', 'set(block)', 'optional']],
  'taint.effect': [['update', 'string', 'required']],
  'taint.key': [['update', 'string', 'required']],
  'taint.value': [['update', 'string', 'optional']],
  timeouts: [['update', 'block', 'optional'], WAITING],
  'timeouts.create': [['update', 'string', 'optional'], WAITING],
  'timeouts.delete': [['update', 'string', 'optional'], WAITING],
  'timeouts.update': [['update', 'string', 'optional'], WAITING],
  update_config: [['update', 'block', 'optional+computed']],
  'update_config.max_unavailable': [['update', 'number', 'optional']],
  'update_config.max_unavailable_percentage': [['update', 'number', 'optional']],
  'update_config.update_strategy': [['update', 'string', 'optional']],
  version: [
    ['roll', 'string', 'optional+computed'],
    {
      trap: "Tied to the cluster's version, it rolls the nodes in the same apply that upgrades the control plane.",
      wayAround:
        'Give the group a version of its own, which you then have to raise in a second apply. Raise the cluster first, as EKS refuses a group that is ahead of it.',
    },
  ],
};

/** By dotted path, such as `launch_template.version`. */
export const NODE_GROUP_ARGUMENTS: ReadonlyMap<string, NodeGroupArgument> = new Map(
  Object.entries(ARGUMENTS).map(([path, [row, advice]]) => [path, { ...factFromRow(row), ...advice }]),
);
