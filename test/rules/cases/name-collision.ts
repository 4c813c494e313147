import type { RuleTable } from '../../support/rules';
import { block, CREATE_FIRST, eksCall, file, group, IN_MODULE, lifecycle, localCall, resource, variable } from '../hcl';

const NAME = 'node_group_name = «"workers"»';
const PLAIN = 'node_group_name = "workers"';
const fixed = (...gives: string[]) => [{ is: 'info' as const, fixes: ['review use-name-prefix' as const], gives }];

export default {
  rule: 'name-collision',
  faulty: {
    'a literal name': {
      code: file(group(NAME, CREATE_FIRST)),
      finds: [
        {
          ...fixed('node_group_name_prefix = "workers-"', 'create_before_destroy = true # Keeps the live group')[0]!,
          certain: true,
          says: '"workers" fails with a 409 on any replacement',
        },
      ],
    },
    'an order that comes through the depends_on of an unseen module': {
      code: file(
        group(NAME),
        block('module "platform"', 'source = "acme/platform/aws"', 'depends_on = [aws_eks_node_group.workers]'),
        resource('aws_security_group', 'extra', 'vpc_id = module.platform.vpc_id', CREATE_FIRST),
      ),
      finds: fixed('node_group_name_prefix'),
    },
    'a group that is never destroyed, so that its successor comes while it has the name': {
      code: file(group(NAME, lifecycle('destroy = false'))),
      finds: [{ ...fixed('node_group_name_prefix')[0]!, says: 'destroy = false makes the new group while' }],
    },
    'a name that a lookup repeats': {
      code: file(group(NAME, CREATE_FIRST), block('data "aws_eks_node_group" "same"', PLAIN)),
      finds: [{ is: 'info', fixes: ['manual use-name-prefix'], titled: 'looking for the old name' }],
    },
    'a name that a lookup takes from the group': {
      code: file(
        group(NAME, CREATE_FIRST),
        block('data "aws_eks_node_group" "same"', 'node_group_name = aws_eks_node_group.workers.node_group_name'),
      ),
      finds: fixed('node_group_name_prefix'),
    },
    'a name that is a key behind a switch that is off': {
      code: file(
        variable('on', 'default = false'),
        group(NAME, CREATE_FIRST),
        resource(
          'terraform_data',
          'alarm',
          'for_each = toset(var.on ? [aws_eks_node_group.workers.node_group_name] : [])',
        ),
      ),
      finds: [{ is: 'info', fixes: ['manual use-name-prefix'], titled: 'for_each of terraform_data.alarm' }],
    },
    'a name that another run may leave out': {
      code: file(
        variable('name', 'default = null'),
        group('node_group_name = «var.name»', CREATE_FIRST),
        '//- terraform.tfvars',
        'name = "a"',
      ),
      finds: fixed('var.name != null && var.name != "" ? "${var.name}-" : null'),
    },
    'an optional attribute as the name': {
      code: file(
        variable('pools', 'type = map(object({ name = optional(string) }))'),
        group('for_each = var.pools', 'node_group_name = «each.value.name»', CREATE_FIRST),
        '//- terraform.tfvars',
        'pools = { a = { name = "a" } }',
      ),
      finds: fixed('"${each.value.name}-" : null'),
    },
    'a one-line lifecycle': {
      code: file(group(NAME, 'lifecycle { create_before_destroy = true }')),
      finds: fixed('ignore_changes = [node_group_name_prefix]'),
    },
    'an ignored name, and merges into the list': {
      code: file(
        group(
          NAME,
          lifecycle('create_before_destroy = true', 'ignore_changes = [\n  node_group_name, # by hand\n  tags\n]'),
        ),
      ),
      finds: fixed('tags, node_group_name_prefix, ]'),
    },
    'a group that ignores everything': {
      code: file(group(NAME, lifecycle('create_before_destroy = true', 'ignore_changes = all'))),
      finds: fixed('ignore_changes = all }'),
    },
    'a name too long for a prefix': {
      code: file(group(`node_group_name = «"${'n'.repeat(50)}"»`, CREATE_FIRST)),
      finds: fixed(`"${'n'.repeat(36)}-"`),
    },
    'a name that holds what looks like an interpolation': {
      code: file(group('node_group_name = «"a$${b}"»', CREATE_FIRST)),
      finds: fixed('"a$${b}-"'),
    },
    'short names under for_each': {
      code: file(group('for_each = toset(["a", "b"])', 'node_group_name = «"shop-${each.key}"»', CREATE_FIRST)),
      finds: fixed('"shop-${each.key}-"'),
    },
    'a name that is too long for one caller': {
      code: file(
        localCall('a', 'name = "a"'),
        localCall('b', `name = "${'b'.repeat(40)}"`),
        IN_MODULE,
        variable('name'),
        group('node_group_name = «var.name»', CREATE_FIRST),
      ),
      finds: fixed('"${substr(var.name, 0, 36)}-"'),
    },
    'a name that another caller leaves null, with no fix': {
      code: file(
        localCall('a', 'name = "a"'),
        localCall('b'),
        IN_MODULE,
        variable('name', 'default = null'),
        group('node_group_name = «var.name»', CREATE_FIRST),
      ),
      finds: [{ is: 'info', instances: 1 }],
    },
    'create_before_destroy inherited through a local': {
      code: file(
        group(NAME, lifecycle('create_before_destroy = false')),
        block('locals', 'arn = aws_eks_node_group.workers.arn'),
        resource('terraform_data', 'after', 'input = local.arn', CREATE_FIRST),
      ),
      finds: [{ ...fixed('create_before_destroy = true # Keeps')[0]!, says: 'inherited from terraform_data.after' }],
    },
    "create_before_destroy inherited through a call's enabled": {
      code: file(
        group(NAME),
        localCall('after', lifecycle('enabled = aws_eks_node_group.workers.cluster_name != ""')),
        IN_MODULE,
        resource('terraform_data', 'after', CREATE_FIRST),
      ),
      finds: [
        { ...fixed('create_before_destroy = true')[0]!, says: 'inherited from module.after.terraform_data.after' },
      ],
    },
    "another form of the random part in the cluster's name": {
      code: file(
        resource('random_id', 'it', 'byte_length = 4'),
        resource(
          'aws_eks_node_group',
          'workers',
          'cluster_name = random_id.it.hex',
          'node_group_name = «random_id.it.dec»',
          CREATE_FIRST,
        ),
      ),
      finds: [{ is: 'info', certain: false, fixes: ['review use-name-prefix'] }],
    },
    'an override file, with no fix': {
      code: file(group(NAME), '//- override.tf', resource('aws_eks_node_group', 'workers', CREATE_FIRST)),
      finds: [{ is: 'info' }],
    },
    'an edit that replaces the group under its name': {
      baseline: file(group(PLAIN, 'disk_size = 20', CREATE_FIRST)),
      code: file(group(NAME, 'disk_size = 50 # steadyplan:ignore edit-replaces-group -- planned', CREATE_FIRST)),
      finds: [
        {
          is: 'error',
          says: 'This apply fails with a 409: the change to disk_size replaces "workers"',
          fixes: ['review use-name-prefix'],
        },
      ],
    },
    "the EKS module's switch for a prefix": {
      code: file(
        eksCall(
          '20.24.0',
          'cluster_name = "shop"',
          'eks_managed_node_groups = { apps = { use_name_prefix = «false» } }',
        ),
      ),
      finds: [{ is: 'info', fixes: ['manual use-module-name-prefix'] }],
    },
    'a provider that is held to a release with no prefix, with no fix': {
      code: file(
        block('terraform', block('required_providers', 'aws = { version = "~> 3.30.0" }')),
        group(NAME, CREATE_FIRST),
      ),
      finds: [{ is: 'info' }],
    },
    'a provider that is locked to one, with no fix': {
      code: file(
        group(NAME, CREATE_FIRST),
        '//- .terraform.lock.hcl',
        block('provider "registry.terraform.io/hashicorp/aws"', 'version = "3.39.0"'),
      ),
      finds: [{ is: 'info' }],
    },
    'a provider that may be an old or a new one': {
      code: file(
        block('terraform', block('required_providers', 'aws = { version = "~> 3.30" }')),
        group(NAME, CREATE_FIRST),
      ),
      finds: fixed('node_group_name_prefix'),
    },
    'a one-line lifecycle that inherits the order and ignores something else': {
      code: file(
        group(NAME, 'lifecycle { ignore_changes = [tags] }'),
        resource('terraform_data', 'after', 'depends_on = [aws_eks_node_group.workers]', CREATE_FIRST),
      ),
      finds: fixed('ignore_changes = [tags, node_group_name_prefix] create_before_destroy = true'),
    },
    'no error for a replacement that the baseline has too': {
      baseline: file(group(PLAIN, 'remote_access {}', CREATE_FIRST)),
      code: file(
        '# steadyplan:ignore-file empty-remote-access -- its own table',
        group(NAME, 'remote_access {}', CREATE_FIRST),
      ),
      finds: fixed('node_group_name_prefix'),
    },
  },
  quiet: {
    'a fixed name that destroys first': file(group(PLAIN)),
    'an unseen module that takes the group for one thing and gives another to what creates first': file(
      group(PLAIN),
      block('module "platform"', 'source = "acme/platform/aws"', 'addons_after = [aws_eks_node_group.workers.id]'),
      resource('aws_security_group', 'extra', 'vpc_id = module.platform.vpc_id', CREATE_FIRST),
    ),
    'a prefix': file(group('node_group_name_prefix = "workers-"', CREATE_FIRST)),
    'no name': file(group(CREATE_FIRST)),
    'a dependency that creates first': file(
      resource('aws_iam_role', 'r', CREATE_FIRST),
      group(PLAIN, 'node_role_arn = aws_iam_role.r.arn'),
    ),
    'a name in the EKS module from v18, where it is a prefix': file(
      eksCall('18.31.2', 'cluster_name = "shop"', 'eks_managed_node_groups = { apps = { name = "apps" } }'),
    ),
  },
} satisfies RuleTable;
