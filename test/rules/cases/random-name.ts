import type { RuleTable } from '../../support/rules';
import {
  attached,
  block,
  CREATE_FIRST,
  eksCall,
  file,
  group,
  IN_MODULE,
  lifecycle,
  localCall,
  namedGroup,
  resource,
  template,
  variable,
} from '../hcl';

const pet = (...lines: string[]) => resource('random_pet', 'p', ...lines);
const NAME = 'node_group_name = «"workers-${random_pet.p.id}"»';
const TYPES = variable('types', 'default = ["m5.large"]');
const USES_TYPES = 'instance_types = var.types';
const KEEPS_TYPES = 'keepers = { types = join(",", var.types) }';
const REVIEW = ['review use-name-prefix' as const];
const MANUAL = ['manual use-name-prefix' as const];

export default {
  rule: 'random-name',
  faulty: {
    'a pet with a comment, which goes when it does': {
      code: file(
        TYPES,
        `# Lets two groups live side by side.\n${pet()}`,
        `# The nodes.\n${group(NAME, USES_TYPES, CREATE_FIRST)}`,
      ),
      finds: [{ is: 'warning', fixes: REVIEW, gives: '} # The nodes. resource', drops: 'side by side' }],
    },
    'a trigger that the keepers leave out': {
      code: file(
        variable('round', 'default = 1'),
        resource('terraform_data', 'round', 'input = var.round'),
        pet(),
        group(NAME, lifecycle('create_before_destroy = true', 'replace_triggered_by = [terraform_data.round]')),
      ),
      finds: [{ is: 'warning', says: /409 on a change to replace_triggered_by/, fixes: REVIEW }],
    },
    'a pet that a trigger replaces': {
      code: file(
        TYPES,
        resource('terraform_data', 'round'),
        pet(lifecycle('replace_triggered_by = [terraform_data.round]')),
        group(NAME, USES_TYPES, CREATE_FIRST),
      ),
      finds: [{ is: 'warning', fixes: MANUAL, titled: 'replace_triggered_by of random_pet.p' }],
    },
    'a role with a fixed name that is switched off': {
      code: file(
        TYPES,
        pet(),
        variable('role', 'default = "given"'),
        resource('aws_iam_role', 'r', 'count = var.role == null ? 1 : 0', 'name = "nodes"'),
        group(NAME, USES_TYPES, 'node_role_arn = var.role == null ? aws_iam_role.r[0].arn : var.role'),
      ),
      finds: [{ is: 'warning', fixes: MANUAL, titled: 'spreads to aws_iam_role.r' }],
    },
    'a policy attachment that a deferred read replaces': {
      code: file(
        TYPES,
        pet(),
        resource('aws_vpc', 'main'),
        block('data "aws_partition" "p"', 'depends_on = [aws_vpc.main]'),
        resource('aws_iam_role_policy_attachment', 'a', 'policy_arn = "arn:${data.aws_partition.p.partition}:x"'),
        group(NAME, USES_TYPES, 'depends_on = [aws_iam_role_policy_attachment.a]'),
      ),
      finds: [{ is: 'warning', fixes: MANUAL, titled: 'detach the policy' }],
    },
    'an ignored name, which a replacement still reuses': {
      code: file(
        pet(),
        variable('size'),
        group(
          'node_group_name = «"shop-${random_pet.p.id}"»',
          'disk_size = var.size',
          lifecycle('create_before_destroy = true', 'ignore_changes = [node_group_name]'),
        ),
      ),
      finds: [{ is: 'warning', says: 'fails with a 409 on a change to disk_size', fixes: ['review use-name-prefix'] }],
    },
    'an argument of which the keepers hold one branch': {
      code: file(
        pet('keepers = { role = var.role }'),
        variable('role'),
        resource('aws_iam_role', 'own'),
        group(
          'node_group_name = «"shop-${random_pet.p.id}"»',
          'node_role_arn = var.role == "" ? aws_iam_role.own.arn : var.role',
        ),
      ),
      finds: [
        { is: 'warning', says: 'node_role_arn (through aws_iam_role.own.arn)', fixes: ['review use-name-prefix'] },
      ],
    },
    'keepers that miss an input': {
      code: file(TYPES, pet(), group(NAME, USES_TYPES, CREATE_FIRST)),
      finds: [
        {
          is: 'warning',
          says: '"workers" fails with a 409 on a change to instance_types',
          fixes: REVIEW,
          gives: ['node_group_name_prefix = "workers-"', 'ignore_changes = [node_group_name_prefix]'],
          drops: 'random_pet',
        },
      ],
    },
    'the same without create_before_destroy, which the fix adds': {
      code: file(TYPES, pet(), group(NAME, USES_TYPES)),
      finds: [{ is: 'warning', says: 'old nodes first', fixes: REVIEW, gives: 'create_before_destroy = true' }],
    },
    'keepers that cover every input, as an info': {
      code: file(TYPES, pet(KEEPS_TYPES), group(NAME, USES_TYPES, 'disk_size = 50', CREATE_FIRST)),
      finds: [{ is: 'info', fixes: REVIEW }],
    },
    'keepers that reach the input by another route': {
      code: file(
        variable('pools', 'default = { a = { type = "m5.large" } }'),
        block('locals', 'pools = var.pools'),
        pet('for_each = local.pools', 'keepers = { type = var.pools[each.key]["type"] }'),
        group(
          'for_each = var.pools',
          'node_group_name = «random_pet.p[each.key].id»',
          'instance_types = [each.value.type]',
        ),
      ),
      finds: [{ is: 'info', fixes: REVIEW, gives: 'node_group_name_prefix = "workers-"' }],
    },
    'an input read back from the keepers, so the random resource stays': {
      code: file(
        variable('type'),
        pet('keepers = { type = var.type }'),
        group(NAME, 'instance_types = [random_pet.p.keepers.type]'),
      ),
      finds: [{ is: 'info', fixes: REVIEW, gives: 'resource "random_pet" "p"' }],
    },
    'an input that is part of the name': {
      code: file(
        variable('type'),
        pet(),
        group('node_group_name = «"${var.type}-${random_pet.p.id}"»', 'instance_types = [var.type]'),
      ),
      finds: [{ is: 'info', fixes: REVIEW, gives: '"${substr(var.type, 0, 36)}-"' }],
    },
    'a keeper on labels': {
      code: file(
        variable('labels', 'default = {}'),
        pet('keepers = { labels = jsonencode(var.labels) }'),
        group(NAME, 'labels = var.labels', CREATE_FIRST),
      ),
      finds: [{ is: 'warning', says: 'when labels would only update', fixes: REVIEW }],
    },
    'a deliberate keeper, which makes the fix manual': {
      code: file(
        template(),
        pet('keepers = {\n  id = aws_launch_template.nodes.id\n  image = aws_launch_template.nodes.latest_version\n}'),
        group(NAME, attached(), CREATE_FIRST),
      ),
      finds: [{ is: 'info', fixes: MANUAL, titled: 'the keeper image no longer forces' }],
    },
    'a random part in the middle, through a local that goes too': {
      code: file(
        resource('random_id', 'r', 'byte_length = 2'),
        block('locals', 'name = format("%s-%s-nodes", local.env, random_id.r.hex)', 'env = "prod"'),
        group('node_group_name = «local.name»'),
      ),
      finds: [
        {
          is: 'info',
          fixes: REVIEW,
          gives: ['node_group_name_prefix = "${local.env}-nodes-"', 'locals { env = "prod" }'],
          drops: 'random_id',
        },
      ],
    },
    'a random resource that something else uses': {
      code: file(pet(), group(NAME), block('output "pet"', 'value = random_pet.p.id')),
      finds: [{ is: 'info', fixes: REVIEW, gives: 'resource "random_pet" "p"' }],
    },
    'two groups that share one': {
      code: file(pet(), namedGroup('a', NAME), namedGroup('b', NAME)),
      finds: [
        { is: 'info', fixes: REVIEW, gives: 'resource "random_pet" "p"' },
        { is: 'info', fixes: REVIEW },
      ],
    },
    'a random prefix': {
      code: file(pet(), group('node_group_name_prefix = «"workers-${random_pet.p.id}-"»', CREATE_FIRST)),
      finds: [
        {
          is: 'info',
          says: 'the prefix comes from random_pet.p',
          fixes: REVIEW,
          gives: 'node_group_name_prefix = "workers-"',
        },
      ],
    },
    'a dependency with a fixed name, which the title names': {
      code: file(
        pet(),
        resource('aws_iam_role', 'nodes', 'name = "nodes"'),
        group(NAME, 'node_role_arn = aws_iam_role.nodes.arn'),
      ),
      finds: [{ is: 'warning', fixes: MANUAL, titled: 'spreads to aws_iam_role.nodes' }],
    },
    'a dependency with a fixed name that creates first already': {
      code: file(
        pet(),
        resource('aws_iam_role', 'nodes', 'name = "nodes"'),
        group(NAME, 'node_role_arn = aws_iam_role.nodes.arn', CREATE_FIRST),
      ),
      finds: [{ is: 'warning', fixes: REVIEW }],
    },
    'a dependency with a prefix': {
      code: file(
        pet(),
        resource('aws_iam_role', 'nodes', 'name_prefix = "nodes"'),
        group(NAME, 'node_role_arn = aws_iam_role.nodes.arn'),
      ),
      finds: [{ is: 'warning', fixes: REVIEW }],
    },
    'a dependency that cannot be seen into': {
      code: file(
        pet(),
        block('module "vpc"', 'source = "acme/vpc/aws"'),
        group(NAME, 'subnet_ids = module.vpc.private_subnets'),
      ),
      finds: [{ is: 'warning', fixes: MANUAL, titled: 'into module.vpc' }],
    },
    "a random name that a caller passes, which the module's other callers do not share": {
      code: file(
        pet(),
        localCall('a', 'name = random_pet.p.id'),
        localCall('b', 'name = "b"'),
        IN_MODULE,
        variable('name'),
        group('node_group_name = «var.name»'),
      ),
      finds: [{ is: 'info', instances: 1 }],
    },
    "the EKS module's pet, up to v16": {
      code: file(
        eksCall('16.2.0', 'cluster_name = "shop"', 'node_groups = { «apps» = { instance_types = ["m5.large"] } }'),
      ),
      finds: [{ is: 'info', says: "the module's random_pet" }],
    },
    'a keeper on a data source that a change to the cluster defers': {
      code: file(
        resource('aws_eks_cluster', 'c', 'name = "shop"'),
        block('data "aws_subnets" "s"', 'depends_on = [aws_eks_cluster.c]'),
        pet(
          'keepers = { subnets = join(",", data.aws_subnets.s.ids) } # steadyplan:ignore deferred-input -- its own table',
        ),
        group(NAME, 'subnet_ids = ["subnet-a"]', CREATE_FIRST),
      ),
      finds: [{ is: 'warning', says: 'whose keepers read data.aws_subnets.s', fixes: MANUAL }],
    },
    "a keeper that only relays the cluster's name, so is not deliberate": {
      code: file(
        variable('cluster'),
        block('data "null_data_source" "relay"', 'inputs = { name = var.cluster }'),
        pet('keepers = { cluster = data.null_data_source.relay.outputs.name }'),
        resource('aws_eks_node_group', 'g', 'cluster_name = var.cluster', NAME),
      ),
      finds: [{ is: 'info', fixes: REVIEW }],
    },
    'keepers merged from a local and a branch': {
      code: file(
        TYPES,
        variable('k8s'),
        block('locals', 'kept = { types = join(",", var.types) }'),
        pet('keepers = merge(local.kept, var.k8s == null ? {} : { release = var.k8s })'),
        group(NAME, USES_TYPES, 'version = var.k8s'),
      ),
      finds: [{ is: 'info', fixes: MANUAL, titled: 'the keeper release no longer' }],
    },
    "the user's random part in the EKS module's prefix": {
      code: file(
        pet(),
        eksCall(
          '20.24.0',
          'cluster_name = "shop"',
          'eks_managed_node_groups = { apps = { name = "apps-${«random_pet.p.id»}" } }',
        ),
      ),
      finds: [{ is: 'info', says: 'the prefix comes from random_pet.p' }],
    },
  },
  quiet: {
    "a copy of Cloud Posse's module": file(
      variable('context'),
      resource('random_pet', 'cbd'),
      group('node_group_name = random_pet.cbd.id', CREATE_FIRST),
    ),
    "a random suffix in the cluster's name": file(
      pet(),
      resource('aws_eks_cluster', 'c', 'name = "shop-${random_pet.p.id}"'),
      resource('aws_eks_node_group', 'g', 'cluster_name = aws_eks_cluster.c.name', 'node_group_name = "workers"'),
    ),
    "a name made from such a cluster's name": file(
      pet(),
      block('locals', 'cluster = "shop-${random_pet.p.id}"'),
      resource('aws_eks_cluster', 'c', 'name = local.cluster'),
      resource(
        'aws_eks_node_group',
        'g',
        'cluster_name = aws_eks_cluster.c.id',
        'node_group_name = "${local.cluster}-workers"',
      ),
    ),
    'a random tag': file(pet(), group('tags = { pet = random_pet.p.id }')),
    'an ignored name whose keepers are complete': file(
      pet('keepers = { size = var.size }'),
      variable('size'),
      group(
        'node_group_name = random_pet.p.id',
        'disk_size = var.size',
        lifecycle('create_before_destroy = true', 'ignore_changes = [node_group_name]'),
      ),
    ),
    'an ignored prefix': file(
      pet(),
      group('node_group_name_prefix = random_pet.p.id', lifecycle('ignore_changes = [node_group_name_prefix]')),
    ),
    "Cloud Posse's deliberate pet": file(
      block(
        'module "nodes"',
        'source = "cloudposse/eks-node-group/aws"',
        'version = "3.1.0"',
        'name = "apps"',
        'cluster_name = "shop"',
        'subnet_ids = ["subnet-a"]',
      ),
    ),
    'the EKS module from v17': file(eksCall('17.24.0', 'cluster_name = "shop"', 'node_groups = { apps = {} }')),
  },
} satisfies RuleTable;
