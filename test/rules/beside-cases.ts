// Edits that replace a group, each as `«old→new»`, for "Add the new group beside the old one".
import {
  attached,
  block,
  cloudPosseCall,
  cluster,
  CREATE_FIRST,
  dynamic,
  eksApps,
  eksCall,
  file,
  group,
  IN_MODULE,
  lifecycle,
  localCall,
  namedGroup,
  resource,
  sizes,
  template,
  variable,
} from './hcl';

export interface BesideCase {
  readonly code: string;
  /** Text that the files hold after the fix. Runs of white space compare as one space. */
  readonly gives: readonly string[];
  /** How many groups are created, in all environments. One by default. */
  readonly creates?: number;
  readonly titled?: string;
}

const SWITCHED = ' (a new variable adds it here alone, and the old one can go once all have moved)';
const TYPES = 'instance_types = ["«m5→m6i».large"]';
const [OLD, NEW] = ['instance_types = ["m5.large"]', 'instance_types = ["m6i.large"]'];
const NAMED = 'node_group_name = "workers"';
const entry = (key: string, ...lines: string[]) => block(`${key} =`, ...lines);
const POOLS = [entry('apps', TYPES), entry('jobs', 'instance_types = ["c5.large"]')];
const perPool = (source: string, ...lines: string[]) =>
  group(`for_each = ${source}`, 'node_group_name = each.key', 'instance_types = each.value.instance_types', ...lines);
const COPIED_ENTRY = [`apps = { ${OLD} } apps-v2 = { ${NEW} } jobs = {`];
const eks = (...lines: string[]) => eksCall('20.24.0', 'cluster_name = "shop"', ...lines);
const managed = (...entries: string[]) => entry('eks_managed_node_groups', ...entries);
const submodule = (...lines: string[]) =>
  block(
    'module "nodes"',
    'source = "terraform-aws-modules/eks/aws//modules/eks-managed-node-group"',
    'version = "20.24.0"',
    'cluster_name = "shop"',
    ...lines,
  );
const unit = (...blocks: string[]) =>
  file(
    '//- live/terragrunt.hcl',
    block('terraform', 'source = "../nodes"'),
    ...blocks,
    IN_MODULE,
    variable('pools', 'type = any'),
  );
const PROD_ALONE = ['//- dev.tfvars\ntypes = ["t3.large"]', '//- prod.tfvars\ntypes = ["«m5→m6i».large"]\n# More.'];
const listed = (...items: string[]) => `pools = [\n${items.join(',\n').replace(/^/gm, '  ')}\n]`;
const item = (name: string, types: string) => block('', `name = "${name}"`, types).trimStart();
const LISTED = block('locals', listed(item('apps', TYPES), item('jobs', 'instance_types = ["m6i.large"]')));
const ENV = variable('env', 'default = "dev"');
const BASE = 'base = "«m5→m6i».large"';
const BY_ENV = '[var.env == "prod" ? "m5.4xlarge" : local.base]';
const KEPT_BY_ENV = 'instance_types = [var.env == "prod" ? "m5.4xlarge" : "m5.large"] }';
const INCLUDE = block('include "root"', 'path = find_in_parent_folders("root.hcl")', 'merge_strategy = "deep"');
const INCLUDED =
  file('//- root.hcl', entry('inputs', entry('pools', entry('apps', TYPES, 'disk = 20')))) +
  unit(INCLUDE, 'inputs = { pools = { apps = { disk = 50 } } }');

export const OFFERED: Record<string, BesideCase> = {
  'a resource, with edits in place too': {
    code: file(group(NAMED, TYPES, sizes(1, 2, '«4→8»'))),
    gives: [
      "# Superseded by workers_v2: apply, drain this group's nodes, then remove it. resource",
      `"workers" { cluster_name = "shop" ${NAMED} ${OLD} ${sizes(1, 2, 4)} }`,
      `"workers_v2" { cluster_name = "shop" node_group_name = "workers-v2" ${NEW} ${sizes(1, 2, 8)} }`,
    ],
  },
  'a name that the edit changes itself': {
    code: file(group('node_group_name = "«blue→green»"')),
    gives: ['node_group_name = "blue" }', 'node_group_name = "green" }'],
  },
  'a name that is an expression': {
    code: file(variable('name'), group('node_group_name = var.name', TYPES)),
    gives: ['node_group_name = "${var.name}-v2"'],
  },
  'a prefix at its limit': {
    code: file(group(`node_group_name_prefix = "${'w'.repeat(36)}-"`, TYPES)),
    gives: [`node_group_name_prefix = "${'w'.repeat(33)}-v2-"`],
  },
  'a second generation, beside a label that a moved block has used up': {
    code: file(
      namedGroup('workers_v2', 'node_group_name = "workers-v2"', TYPES),
      block('moved', 'from = aws_eks_node_group.workers_v3', 'to = aws_eks_node_group.workers_v2'),
    ),
    gives: ['"workers_v4" { cluster_name = "shop" node_group_name = "workers-v4"'],
  },
  'a name that is taken, though no file spells it': {
    code: file(group(NAMED, TYPES), namedGroup('other', 'node_group_name = "workers-v${1 + 1}"')),
    gives: ['node_group_name = "workers-v3"'],
  },
  'a resource that moves as well': {
    code: file(
      namedGroup('«old→apps»', NAMED, TYPES),
      `«→${block('moved', 'from = aws_eks_node_group.old', 'to = aws_eks_node_group.apps')}»`,
    ),
    gives: [`"apps" { cluster_name = "shop" ${NAMED} ${OLD} }`, '"apps_v2" {'],
  },
  'every instance of a count': {
    code: file(group('count = 2', 'node_group_name = "w-${count.index}"', TYPES)),
    gives: ['node_group_name = "w-${count.index}-v2"'],
    creates: 2,
  },
  'every instance of a for_each, in every environment': {
    code: file(
      variable('zones'),
      group('for_each = toset(var.zones)', 'node_group_name = each.key', TYPES),
      '//- dev.tfvars\nzones = ["a"]',
      '//- prod.tfvars\nzones = ["a", "b"]',
    ),
    gives: ['node_group_name = "${each.key}-v2"'],
    creates: 3,
  },
  'a group that is off by default': {
    code: file(variable('on', 'default = false'), group('count = var.on ? 1 : 0', NAMED, TYPES)),
    gives: ['"workers_v2" {'],
    creates: 0,
  },
  'comments, but no acceptance of an earlier edit': {
    code: file(
      group(
        '# steadyplan:ignore name-collision -- known',
        NAMED,
        '# steadyplan:ignore edit-rolls-nodes -- planned',
        `${TYPES}«→ # for the sale»`,
        'lifecycle {\n  create_before_destroy = true\n}',
      ),
    ),
    gives: [
      `known ${NAMED} # steadyplan:ignore edit-rolls-nodes -- planned ${OLD} lifecycle`,
      `known node_group_name = "workers-v2" ${NEW} # for the sale`,
    ],
  },
  'a local that two groups share': {
    code: file(
      block('locals', 'size = "«m5→m6i».large"'),
      group('instance_types = [local.size]'),
      namedGroup('jobs', 'instance_types = [local.size]'),
    ),
    gives: [
      'size = "m6i.large"',
      `"jobs" { cluster_name = "shop" ${OLD} }`,
      '"jobs_v2" { cluster_name = "shop" instance_types = [local.size] }',
    ],
    creates: 2,
  },
  "a local in one branch of a var file's condition": {
    code: file(
      variable('env'),
      block('locals', BASE),
      group(`instance_types = ${BY_ENV}`),
      '//- terraform.tfvars\nenv = "dev"',
    ),
    gives: [KEPT_BY_ENV, `"workers_v2" { cluster_name = "shop" instance_types = ${BY_ENV} }`],
  },
  "a local in one branch of a default's condition": {
    code: file(ENV, block('locals', BASE), group(`instance_types = ${BY_ENV}`)),
    gives: [KEPT_BY_ENV, `"workers_v2" { cluster_name = "shop" instance_types = ${BY_ENV} }`],
  },
  'a default in one branch of a condition': {
    code: file(
      ENV,
      variable('base', 'default = "«m5→m6i».large"'),
      group(`instance_types = ${BY_ENV.replace('local', 'var')}`),
    ),
    gives: ['"m5.4xlarge" : var.base] }', '"m5.4xlarge" : "m6i.large"] }', 'default = "m5.large"'],
  },
  'a local that is a condition itself': {
    code: file(
      ENV,
      block('locals', 'size = var.env == "prod" ? "m5.4xlarge" : "«m5→m6i».large"'),
      group('instance_types = [local.size]'),
    ),
    gives: ['[(var.env == "prod" ? "m5.4xlarge" : "m5.large")]'],
  },
  'a map of types that an input picks from': {
    code: file(
      variable('tier'),
      block('locals', 'sizes = { small = "«m5→m6i».large", big = "m5.4xlarge" }'),
      group('instance_types = [local.sizes[var.tier]]'),
      '//- terraform.tfvars\ntier = "small"',
    ),
    gives: ['[{ small = "m5.large" big = "m5.4xlarge" }[var.tier]]'],
  },
  'an included entry that the one unit adds to': {
    code: INCLUDED + perPool('var.pools', 'disk_size = each.value.disk'),
    gives: [`apps = { ${OLD} disk = 20 }`, `apps-v2 = { disk = 50, ${NEW} }`],
  },
  'the only var file in sight, which a run has to name': {
    code: file(variable('types'), group('instance_types = var.types'), PROD_ALONE[1]!),
    gives: ['instance_types = var.types }', 'count = var.enable_workers_v2 ? 1 : 0'],
    titled: SWITCHED,
  },
  'a call whose module has one name for every group, and another caller': {
    code: file(
      localCall('nodes', TYPES),
      IN_MODULE,
      variable('instance_types'),
      group('node_group_name = "fixed"', 'instance_types = var.instance_types'),
      '//- other/main.tf',
      block('module "nodes"', 'source = "../nodes"', OLD),
    ),
    gives: [`"./nodes" ${OLD} enable_workers_v2 = true }`, `"../nodes" ${OLD} }`],
    titled: SWITCHED,
  },
  'a lookup for each key that asks for the same': {
    code: file(
      block('locals', entry('pools', ...POOLS)),
      block('data "aws_subnets" "of"', 'for_each = local.pools', 'tags = { Tier = "private" }'),
      perPool('local.pools', 'subnet_ids = data.aws_subnets.of[each.key].ids'),
    ),
    gives: COPIED_ENTRY,
  },
  'a group that is picked by its key': {
    code: file(
      eks(managed(...POOLS)),
      block(
        'output "jobs"',
        'value = module.eks.eks_managed_node_groups["jobs"].node_group_autoscaling_group_names[0]',
      ),
    ),
    gives: COPIED_ENTRY,
  },
  'a resource that reads a list of the groups': {
    code: file(
      eks(managed(...POOLS)),
      block('locals', 'names = module.eks.eks_managed_node_groups_autoscaling_group_names'),
      resource('aws_autoscaling_attachment', 'jobs', 'autoscaling_group_name = local.names[1]'),
    ),
    gives: COPIED_ENTRY,
    titled: ' (may also change or replace aws_autoscaling_attachment.jobs, so check the plan)',
  },
  'a map that a module which is not followed reads too': {
    code: file(
      block('locals', entry('pools', ...POOLS)),
      perPool('local.pools'),
      block('module "alarms"', 'source = "git::https://example.com/alarms.git"', 'pools = values(local.pools)'),
    ),
    gives: COPIED_ENTRY,
    titled: ' (may also change or replace module.alarms, so check the plan)',
  },
  'a local that holds what only the state knows': {
    code: file(
      block('data "aws_subnets" "a"'),
      block('data "aws_subnets" "b"', 'tags = { tier = "b" }'),
      block('locals', 'subnets = data.aws_subnets.«a→b».ids'),
      group('subnet_ids = local.subnets', TYPES),
    ),
    gives: [`subnet_ids = data.aws_subnets.a.ids ${OLD}`, `subnet_ids = local.subnets ${NEW}`],
  },
  "a variable's default, which a run may override": {
    code: file(variable('types', 'default = ["«m5→m6i».large"]'), group('instance_types = var.types')),
    gives: ['default = ["m5.large"]', `"workers_v2" { cluster_name = "shop" ${NEW} }`],
  },
  'a var file that feeds a dynamic block': {
    code: file(
      variable('key'),
      group(dynamic('remote_access', '[1]', 'ec2_ssh_key = var.key')),
      '//- terraform.tfvars\nkey = "«ops→dev»"',
    ),
    gives: ['ec2_ssh_key = var.key } } } resource', 'ec2_ssh_key = "dev" } } } key = "ops"'],
  },
  "one environment's value for a resource that all of them have": {
    code: file(variable('types'), group(NAMED, 'instance_types = var.types'), ...PROD_ALONE),
    gives: [
      'variable "enable_workers_v2" {',
      `"workers_v2" { count = var.enable_workers_v2 ? 1 : 0 cluster_name = "shop" node_group_name = "workers-v2" ${NEW} }`,
      'types = ["m5.large"] # More. enable_workers_v2 = true',
    ],
    titled: SWITCHED,
  },
  'the same with a count': {
    code: file(variable('types'), group('count = 2', 'instance_types = var.types'), ...PROD_ALONE),
    gives: ['count = var.enable_workers_v2 ? 2 : 0'],
    creates: 2,
    titled: SWITCHED,
  },
  'the same with a for_each': {
    code: file(variable('types'), group('for_each = toset(["a"])', 'instance_types = var.types'), ...PROD_ALONE),
    gives: ['for_each = { for key, value in toset(["a"]) : key => value if var.enable_workers_v2 }'],
    titled: SWITCHED,
  },
  "the same with OpenTofu's enabled": {
    code: file(variable('types'), group('instance_types = var.types', lifecycle('enabled = true')), ...PROD_ALONE),
    gives: ['enabled = var.enable_workers_v2 ? true : false'],
    titled: SWITCHED,
  },
  'the same for a call': {
    code: file(variable('types'), submodule('name = "apps"', 'instance_types = var.types'), ...PROD_ALONE),
    gives: ['module "nodes_v2" { count = var.enable_nodes_v2 ? 1 : 0'],
    titled: SWITCHED,
  },
  'the same for an entry of the EKS module': {
    code: file(
      variable('types'),
      eks(managed(entry('apps', 'instance_types = var.types', 'disk_size = null'), POOLS[1]!)),
      ...PROD_ALONE,
    ),
    gives: [
      'eks_managed_node_groups = merge({ # Superseded where enable_apps_v2 is set',
      `}, local.apps_v2) } locals { apps_v2 = var.enable_apps_v2 ? { apps-v2 = { ${NEW} disk_size = null } } : {} }`,
      'types = ["m5.large"] # More. enable_apps_v2 = true',
    ],
    titled: SWITCHED,
  },
  'the same for two entries of a local, which differ in shape': {
    code: file(
      variable('types'),
      block(
        'locals',
        entry(
          'pools',
          entry('apps', 'instance_types = var.types', 'labels = { a = "b" }'),
          entry('jobs', 'instance_types = var.types'),
        ),
      ),
      perPool('local.pools'),
      ...PROD_ALONE,
    ),
    gives: ['}, local.apps_v2, local.jobs_v2)', `jobs_v2 = var.enable_apps_v2 ? { jobs-v2 = { ${NEW} } } : {}`],
    creates: 2,
    titled: SWITCHED,
  },
  'a var file that Terragrunt picks by an environment variable': {
    code:
      '//- live/prod.tfvars\npools = ["«m5→m6i».large"]\n# More.\n' +
      unit('inputs = jsondecode(read_tfvars_file("${get_env("STAGE", "prod")}.tfvars"))') +
      group('instance_types = var.pools'),
    gives: ['pools = ["m5.large"] # More. enable_workers_v2 = true', 'instance_types = var.pools }'],
    titled: SWITCHED,
  },
  "one unit's input for a resource that several have": {
    code:
      file(
        '//- dev/terragrunt.hcl',
        block('terraform', 'source = "../nodes"'),
        entry('inputs', 'pools = ["t3.large"]'),
      ) +
      unit(entry('inputs', 'pools = ["«m5→m6i».large"]')) +
      group('instance_types = var.pools'),
    gives: ['inputs = { pools = ["m5.large"] enable_workers_v2 = true }'],
    titled: SWITCHED,
  },
  'a var file that Terragrunt reads, with a secret beside the type': {
    code:
      '//- live/prod.tfvars\npools = ["«m5→m6i».large"]\npassword = "hunter2"\n# More.\n' +
      unit('inputs = jsondecode(read_tfvars_file("prod.tfvars"))') +
      file(variable('password', 'sensitive = true'), group('instance_types = var.pools')),
    gives: [
      'pools = ["m5.large"] password = "hunter2" # More. enable_workers_v2 = true',
      'instance_types = var.pools }',
    ],
    titled: SWITCHED,
  },
  'a suppression above the block': {
    code: file(`# The workers.\n# steadyplan:ignore name-collision\n${group(NAMED, TYPES, CREATE_FIRST)}`),
    gives: ['} # steadyplan:ignore name-collision resource "aws_eks_node_group" "workers_v2"'],
  },
  'a variable that is renamed in the same edit': {
    code: file(
      variable('«size→disk»'),
      group('disk_size = var.«size→disk»', TYPES),
      '//- terraform.tfvars\n«size→disk» = 50',
    ),
    gives: [`disk_size = var.disk ${OLD}`],
  },
  'an upgrade of the cluster in the same edit': {
    code: file(
      cluster('"1.«31→32»"'),
      group('version = aws_eks_cluster.shop.version', 'ami_type = "«AL2_x86_64→AL2023_x86_64_STANDARD»"'),
    ),
    gives: ['version = "1.31" ami_type = "AL2_x86_64"', 'name = "shop" version = "1.32"'],
  },
  'a template that is edited too': {
    code: file(template('name = "nodes"', 'key_name = "«ops→dev»"'), group(TYPES, attached())),
    gives: [
      '# Remove this with the old node group. resource "aws_launch_template" "nodes" { name = "nodes" key_name = "ops"',
      '"nodes_v2" { name = "nodes-v2" key_name = "dev" }',
      'id = aws_launch_template.nodes_v2.id version = aws_launch_template.nodes_v2.latest_version',
    ],
  },
  'a template whose new name is what replaces the group': {
    code: file(template('name = "«old→new»"'), group(NAMED, attached())),
    gives: ['"nodes" { name = "old" }', '"nodes_v2" { name = "new" }', 'id = aws_launch_template.nodes_v2.id'],
  },
  'a random name that keeps the type': {
    code: file(
      resource('random_pet', 'p', 'keepers = { type = "«m5→m6i».large" }'),
      group('node_group_name = "w-${random_pet.p.id}"', 'instance_types = [random_pet.p.keepers.type]'),
    ),
    gives: [
      '"p" { keepers = { type = "m5.large" } }',
      '"w-${random_pet.p_v2.id}-v2"',
      '[random_pet.p_v2.keepers.type]',
    ],
  },
  'a map in a local': {
    code: file(block('locals', entry('pools', ...POOLS)), perPool('local.pools')),
    gives: COPIED_ENTRY,
  },
  "a map in a variable's default": {
    code: file(variable('pools', entry('default', ...POOLS)), perPool('var.pools')),
    gives: COPIED_ENTRY,
  },
  "a map in one environment's var file": {
    code: file(
      variable('pools', 'type = map(object({ instance_types = list(string), disk = optional(number, 20) }))'),
      perPool('var.pools'),
      '//- dev.tfvars',
      entry('pools', entry('apps', OLD)),
      '//- prod.tfvars',
      entry('pools', ...POOLS),
    ),
    gives: COPIED_ENTRY,
  },
  'a map on one line': {
    code: file(block('locals', `pools = { "apps" = { ${TYPES} } }`), perPool('local.pools')),
    gives: [`pools = { "apps" = { ${OLD} }, "apps-v2" = { ${NEW} } }`],
  },
  'a map of plain values': {
    code: file(
      block('locals', entry('pools', 'apps = "«m5→m6i».large"')),
      group('for_each = local.pools', 'node_group_name = each.key', 'instance_types = [each.value]'),
    ),
    gives: ['apps = "m5.large" apps-v2 = "m6i.large"'],
  },
  'entries that are merged over shared values': {
    code: file(
      block('locals', entry('shared', TYPES), entry('pools', 'apps = {}', entry('jobs', OLD))),
      perPool('{ for key, pool in local.pools : key => merge(local.shared, pool) }'),
    ),
    gives: [`apps = { ${OLD} } apps-v2 = {}`],
  },
  'entries that fall back on a local': {
    code: file(
      block('locals', TYPES, entry('pools', 'apps = {}', entry('jobs', OLD))),
      group('for_each = local.pools', 'instance_types = try(each.value.instance_types, local.instance_types)'),
    ),
    gives: [`apps = { ${OLD} } apps-v2 = {}`],
  },
  'an entry that is written elsewhere': {
    code: file(block('locals', entry('apps', TYPES), entry('pools', 'apps = local.apps')), perPool('local.pools')),
    gives: [`apps = merge(local.apps, { ${OLD} }) apps-v2 = local.apps`],
  },
  'an entry that makes a template of the same key': {
    code: file(
      block('locals', entry('pools', entry('apps', 'template_name = "big"', 'key_name = "«ops→dev»"', TYPES))),
      template('for_each = local.pools', 'name = each.value.template_name', 'key_name = each.value.key_name'),
      perPool(
        'local.pools',
        attached('aws_launch_template.nodes[each.key].latest_version', 'id = aws_launch_template.nodes[each.key].id'),
      ),
    ),
    gives: ['apps-v2 = { template_name = "big-v2" key_name = "dev"'],
  },
  'labels that are made from the key': {
    code: file(block('locals', entry('pools', ...POOLS)), perPool('local.pools', 'labels = { pool = each.key }')),
    gives: COPIED_ENTRY,
    titled: ' (its labels or taints follow the new name, so check what selects its nodes)',
  },
  'an entry that makes a group in each zone': {
    code: file(
      block('locals', entry('pools', ...POOLS)),
      perPool('merge([for zone in ["a", "b"] : { for key, pool in local.pools : "${key}-${zone}" => pool }]...)'),
    ),
    gives: COPIED_ENTRY,
    creates: 2,
  },
  'a list that is keyed by name': {
    code: file(LISTED, perPool('{ for pool in local.pools : pool.name => pool }')),
    gives: [`name = "jobs" ${NEW} }, { name = "apps-v2" ${NEW} }, ]`],
  },
  'a list that is counted off, at its end': {
    code: file(
      LISTED,
      group(
        'count = length(local.pools)',
        'node_group_name = local.pools[count.index].name',
        'instance_types = local.pools[count.index].instance_types',
      ),
    ),
    gives: [`need moved blocks. { name = "apps" ${OLD} }`, `name = "jobs" ${NEW} }, { name = "apps-v2" ${NEW} }, ]`],
  },
  'a call of a local module': {
    code: file(
      localCall('apps', 'project_name = "shop"', TYPES),
      localCall('jobs', 'project_name = "shop"', 'name = "jobs"', OLD),
      IN_MODULE,
      variable('project_name'),
      variable('name', 'default = "nodes"'),
      variable('instance_types'),
      group('node_group_name = "${var.project_name}-${var.name}"', 'instance_types = var.instance_types'),
    ),
    gives: [`module "apps_v2" { source = "./nodes" project_name = "shop" ${NEW} name = "nodes-v2" }`],
  },
  'a call whose module makes a key pair and a template for each group': {
    code: file(
      localCall('apps', 'name = "apps"', TYPES),
      IN_MODULE,
      variable('name'),
      variable('instance_types'),
      resource('aws_key_pair', 'nodes', 'key_name = var.name'),
      template('name = var.name', 'key_name = aws_key_pair.nodes.key_name'),
      group('node_group_name = var.name', 'instance_types = var.instance_types', attached()),
    ),
    gives: [`module "apps_v2" { source = "./nodes" name = "apps-v2" ${NEW} }`],
  },
  'a resource in a module that makes more than nodes': {
    code: file(
      localCall('shop', TYPES),
      IN_MODULE,
      variable('instance_types'),
      resource('aws_sqs_queue', 'orders', 'name_prefix = "orders-"'),
      group('instance_types = var.instance_types'),
    ),
    gives: [
      `"./nodes" ${OLD} enable_workers_v2 = true }`,
      '"workers" { cluster_name = "shop" instance_types = var.instance_types }',
      '"workers_v2" { count = var.enable_workers_v2 ? 1 : 0',
    ],
    titled: SWITCHED,
  },
  "a caller's value that reaches a map inside its module": {
    code: file(
      localCall('shop', TYPES),
      IN_MODULE,
      variable('instance_types'),
      resource('aws_sqs_queue', 'orders', 'name_prefix = "orders-"'),
      block('locals', entry('pools', entry('apps', 'instance_types = var.instance_types'))),
      perPool('local.pools'),
    ),
    gives: [`"./nodes" ${OLD} enable_apps_v2 = true }`, '}, local.apps_v2) }'],
    titled: SWITCHED,
  },
  'a map that a local module takes': {
    code: file(localCall('nodes', entry('pools', ...POOLS)), IN_MODULE, variable('pools'), perPool('var.pools')),
    gives: COPIED_ENTRY,
  },
  "Terragrunt's inputs": {
    code: unit(entry('inputs', entry('pools', ...POOLS))) + perPool('var.pools'),
    gives: COPIED_ENTRY,
  },
  "a local of Terragrunt's": {
    code:
      unit(
        block('locals', TYPES),
        entry('inputs', entry('pools', entry('apps', 'instance_types = local.instance_types'))),
      ) + perPool('var.pools'),
    gives: [`apps = { ${OLD} } apps-v2 = { instance_types = local.instance_types }`],
  },
  "Terragrunt's inputs to the EKS module": {
    code: file(
      '//- live/terragrunt.hcl',
      block('terraform', 'source = "tfr:///terraform-aws-modules/eks/aws?version=20.24.0"'),
      entry('inputs', 'cluster_name = "shop"', managed(...POOLS)),
    ),
    gives: COPIED_ENTRY,
  },
  'an entry of the EKS module, with a script': {
    code: file(eks(managed(entry('apps', TYPES, 'pre_bootstrap_user_data = <<-EOT\n  echo «a→b»\nEOT')))),
    gives: [`apps = { ${OLD} pre_bootstrap_user_data = <<-EOT echo a EOT }`, `apps-v2 = { ${NEW}`, 'echo b'],
  },
  'an entry with fixed names': {
    code: file(
      eksApps(
        '21.3.0',
        '"1.33"',
        'name = "web"',
        'iam_role_name = "web-role"',
        'iam_role_use_name_prefix = false',
        'launch_template_name = "web-lt"',
        'launch_template_use_name_prefix = false',
        'key_name = "web"',
        TYPES,
      ),
    ),
    gives: [
      'apps-v2 = { name = "web-v2" iam_role_name = "web-role-v2" iam_role_use_name_prefix = false',
      'launch_template_name = "web-lt-v2" launch_template_use_name_prefix = false key_name = "web"',
    ],
  },
  "a key that leaves no room in its role's prefix": {
    code: file(eks(managed(entry('general-purpose-spot', TYPES)))),
    gives: ['general-purpose-s-v2 = {'],
  },
  "the module's defaults, with a fixed name among them": {
    code: file(
      eks(
        entry('eks_managed_node_group_defaults', TYPES, 'iam_role_name = "nodes"', 'iam_role_use_name_prefix = false'),
        managed(entry('apps', 'min_size = 1')),
      ),
    ),
    gives: [`apps = { min_size = 1 ${OLD} }`, 'apps-v2 = { min_size = 1 iam_role_name = "nodes-v2" }'],
  },
  "the module's subnets and version, which every entry inherits": {
    code: file(
      eks(
        'cluster_version = "1.«31→32»"',
        'control_plane_subnet_ids = ["c"]',
        'subnet_ids = ["a"«→, "b"»]',
        managed('apps = {}', 'jobs = {}'),
      ),
    ),
    gives: ['apps = { subnet_ids = ["a"], cluster_version = "1.31" } apps-v2 = {}', 'jobs-v2 = {}'],
    creates: 2,
  },
  'an entry of node_groups, with a random name': {
    code: file(eksCall('16.2.0', 'cluster_name = "shop"', entry('node_groups', ...POOLS))),
    gives: COPIED_ENTRY,
  },
  'an entry of node_groups, with a fixed name': {
    code: file(eksCall('17.24.0', 'cluster_name = "shop"', entry('node_groups', entry('apps', 'name = "web"', TYPES)))),
    gives: [`apps-v2 = { name = "web-v2" ${NEW} }`],
  },
  'a call of the submodule': {
    code: file(submodule('name = "apps"', TYPES)),
    gives: [`name = "apps" ${OLD} }`, 'module "nodes_v2" {', `name = "apps-v2" ${NEW}`],
  },
  "a call of Cloud Posse's module": {
    code: file(cloudPosseCall('cluster_name = "shop"', 'subnet_ids = ["a"]', TYPES)),
    gives: ['name = "apps-v2"'],
  },
  "a call of Cloud Posse's module that is named by its context": {
    code: file(
      cloudPosseCall('cluster_name = "shop"', 'subnet_ids = ["a"]', TYPES).replace(
        'name = "apps"',
        'context = { name = "apps" }',
      ),
    ),
    gives: ['attributes = ["v2"]'],
  },
};

export const NOT_OFFERED: Record<string, string> = {
  'one instance of a for_each over names': file(
    group('for_each = toset(["a", "b"])', 'instance_types = [each.key == "a" ? "«m5→m6i».large" : "c5.large"]'),
  ),
  'a secret, which would have to be spelt out': file(
    variable('types', 'sensitive = true'),
    group('instance_types = var.types'),
    '//- terraform.tfvars\ntypes = ["«m5→m6i».large"]',
  ),
  'a value that is a password too': file(
    variable('key'),
    group(block('remote_access', 'ec2_ssh_key = var.key')),
    resource('aws_db_instance', 'db', 'password = var.key'),
    '//- terraform.tfvars\nkey = "«ops→dev»"',
  ),
  'a role that is replaced': file(
    resource('aws_iam_role', 'nodes', 'name = "«a→b»"'),
    group('node_role_arn = aws_iam_role.nodes.arn'),
  ),
  'a default that has to go back, and that another resource reads too': file(
    variable('size', 'default = "«m5→m6i».large"'),
    group('instance_types = [var.size]'),
    resource('aws_instance', 'bastion', 'instance_type = var.size'),
  ),
  'an entry that makes a cluster too': file(
    block('locals', entry('pools', ...POOLS)),
    resource('aws_eks_cluster', 'each', 'for_each = local.pools', 'name = each.key'),
    perPool('local.pools').replace('"shop"', 'aws_eks_cluster.each[each.key].id'),
  ),
  'another cluster': file(group(NAMED).replace('shop', '«shop→store»')),
  'a type that EKS refuses': file(group('ami_type = "AL2023_x86_64_STANDARD"', 'instance_types = ["«m5→m6g».large"]')),
  'an edited template that another group follows too': file(
    template('key_name = "«ops→dev»"'),
    group(TYPES, attached()),
    namedGroup('jobs', attached()),
  ),
  "one environment's value for an entry that reads its call's each": file(
    variable('types'),
    eks('for_each = toset(["a"])', managed(entry('apps', 'instance_types = var.types', 'labels = { of = each.key }'))),
    ...PROD_ALONE,
  ),
  "one environment's value for an entry of an override file": file(
    variable('types'),
    block('locals', 'pools = {}'),
    perPool('local.pools'),
    '//- override.tf',
    block('locals', entry('pools', entry('apps', 'instance_types = var.types'))),
    ...PROD_ALONE,
  ),
  "a module's default, which a caller may override": file(
    localCall('shop'),
    IN_MODULE,
    variable('types', 'default = ["«m5→m6i».large"]'),
    resource('aws_sqs_queue', 'orders', 'name_prefix = "orders-"'),
    group('instance_types = var.types'),
  ),
  "a unit's value that reaches an entry of an included file": file(
    '//- root.hcl',
    block('locals', 'env = read_terragrunt_config("${get_terragrunt_dir()}/env.hcl").locals'),
    entry('inputs', entry('pools', entry('apps', 'instance_types = local.env.instance_types'))),
    '//- live/env.hcl',
    block('locals', TYPES),
    unit(INCLUDE) + perPool('var.pools'),
  ),
  'a local that rests on an input, between the edit and the group': file(
    ENV,
    block('locals', BASE, `types = ${BY_ENV}`),
    group('instance_types = local.types'),
  ),
  'an inherited value that rests on an input': file(
    ENV,
    block('locals', BASE),
    eks(entry('eks_managed_node_group_defaults', `instance_types = ${BY_ENV}`), managed('apps = {}')),
  ),
  'subnets that are looked up by the key': file(
    block('locals', entry('pools', ...POOLS)),
    block('data "aws_subnets" "of"', 'for_each = local.pools', 'tags = { Pool = each.key }'),
    perPool('local.pools', 'subnet_ids = data.aws_subnets.of[each.key].ids'),
  ),
  'a side map that goes by the key': file(
    block('locals', entry('pools', ...POOLS), 'subnets = { apps = ["a"] }'),
    perPool('local.pools', 'subnet_ids = lookup(local.subnets, each.key, ["b"])'),
  ),
  ...Object.fromEntries(
    ['each.value.instance_types', 'var.pools[each.key].instance_types'].map((types) => [
      `an included entry that one of two units adds to, read as ${types}`,
      file('//- dev/terragrunt.hcl', block('terraform', 'source = "../nodes"'), INCLUDE) +
        INCLUDED +
        group('for_each = var.pools', 'disk_size = each.value.disk', `instance_types = ${types}`),
    ]),
  ),
  "a module's groups that are picked by position": file(
    eks(managed(...POOLS)),
    block('output "jobs"', 'value = module.eks.eks_managed_node_groups_autoscaling_group_names[1]'),
  ),
  "a resource's instances that are picked by position": file(
    block('locals', entry('pools', ...POOLS)),
    perPool('local.pools'),
    block('output "jobs"', 'value = values(aws_eks_node_group.workers)[1].arn'),
  ),
  'an entry that would attach a policy to a shared role twice': file(
    block('locals', entry('pools', ...POOLS)),
    perPool('local.pools'),
    resource('aws_iam_role_policy_attachment', 'a', 'for_each = local.pools', 'role = "nodes"', 'policy_arn = "arn"'),
  ),
  'a var file in JSON': file(
    variable('pools'),
    perPool('var.pools'),
    '//- terraform.tfvars.json\n{ "pools": { "apps": { "instance_types": ["«m5→m6i».large"] }, "jobs": { "instance_types": ["a"] } } }',
  ),
};
