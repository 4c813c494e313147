import type { RuleTable } from '../../support/rules';
import { block, eksCall, file, IN_MODULE, lifecycle, localCall, resource, template, variable } from '../hcl';

const CLUSTER = resource('aws_eks_cluster', 'c', 'name = "shop"', 'vpc_config { subnet_ids = ["subnet-a"] }');
const data = (type: string, ...lines: string[]) => block(`data "${type}" "d"`, ...lines);
const group = (...lines: string[]) => resource('aws_eks_node_group', 'workers', ...lines);
const LOOKUP = data('aws_eks_cluster', 'name = aws_eks_cluster.c.name');
const WAITING_SUBNETS = data('aws_subnets', 'depends_on = [aws_eks_cluster.c]');
const fixed = (...gives: string[]) => [
  { is: 'warning' as const, fixes: ['review read-resource-directly' as const], gives },
];

export default {
  rule: 'deferred-input',
  faulty: {
    'a lookup of a managed cluster': {
      code: file(CLUSTER, LOOKUP, group('subnet_ids = «data.aws_eks_cluster.d.vpc_config[0].subnet_ids»')),
      finds: [
        {
          ...fixed('subnet_ids = aws_eks_cluster.c.vpc_config[0].subnet_ids }')[0]!,
          certain: true,
          says: 'Any change to aws_eks_cluster.c replaces "workers": it defers data.aws_eks_cluster.d',
        },
      ],
    },
    'a null_data_source, and keeps the order that its other inputs gave': {
      code: file(
        CLUSTER,
        resource('kubernetes_config_map', 'auth', 'data = {}'),
        data(
          'null_data_source',
          'inputs = {\n  name = aws_eks_cluster.c.name\n  auth = kubernetes_config_map.auth.id\n}',
        ),
        group('cluster_name = «data.null_data_source.d.outputs["name"]»'),
      ),
      finds: fixed('cluster_name = aws_eks_cluster.c.name', 'depends_on = [data.null_data_source.d]'),
    },
    'a null_data_source whose other input the cluster waits for anyway, with no depends_on': {
      code: file(
        resource('aws_iam_role', 'r'),
        resource('aws_eks_cluster', 'c', 'name = "shop"', 'role_arn = aws_iam_role.r.arn'),
        `# Makes the group wait.\n${data('null_data_source', 'inputs = { name = aws_eks_cluster.c.name, role = aws_iam_role.r.arn }')}`,
        group('cluster_name = «data.null_data_source.d.outputs["name"]»'),
      ),
      finds: [
        { ...fixed('cluster_name = aws_eks_cluster.c.name')[0]!, drops: ['depends_on', 'null_data_source', '#'] },
      ],
    },
    'a lookup that reads a variable, which is nothing to wait for': {
      code: file(
        variable('name', 'default = "shop"'),
        resource('aws_eks_cluster', 'c', 'name = var.name'),
        data('aws_eks_cluster', 'name = var.name', 'depends_on = [aws_eks_cluster.c]'),
        group('cluster_name = «data.aws_eks_cluster.d.id»'),
      ),
      finds: [{ ...fixed('cluster_name = aws_eks_cluster.c.id')[0]!, drops: 'depends_on' }],
    },
    'a lookup that a variable can point elsewhere': {
      code: file(
        variable('name', 'default = null'),
        CLUSTER,
        data('aws_eks_cluster', 'name = coalesce(var.name, aws_eks_cluster.c.name)'),
        group('cluster_name = «data.aws_eks_cluster.d.id»'),
      ),
      finds: [{ is: 'warning', fixes: ['manual read-resource-directly'], titled: 'var.name can then no longer' }],
    },
    'a lookup that also serves where the resource is switched off': {
      code: file(
        variable('existing', 'default = false'),
        resource('aws_eks_cluster', 'c', 'count = var.existing ? 0 : 1', 'name = "shop"'),
        data('aws_eks_cluster', 'name = "shop"', 'depends_on = [aws_eks_cluster.c]'),
        group('cluster_name = «data.aws_eks_cluster.d.id»'),
      ),
      finds: [{ is: 'warning', fixes: ['manual read-resource-directly'], titled: 'switched off' }],
    },
    'a lookup with a switch of its own': {
      code: file(
        variable('own', 'default = true'),
        CLUSTER,
        data('aws_eks_cluster', 'count = var.own ? 1 : 0', 'name = aws_eks_cluster.c.name'),
        group('cluster_name = try(«data.aws_eks_cluster.d[0].id», "shared")'),
      ),
      finds: [{ is: 'warning', fixes: ['manual read-resource-directly'], titled: 'off then changes nothing' }],
    },
    'a read in a local, of a cluster found by its literal name': {
      code: file(
        CLUSTER,
        data('aws_eks_cluster', 'name = "shop"', 'depends_on = [aws_eks_cluster.c]'),
        block('locals', 'cluster = «data.aws_eks_cluster.d.id»'),
        group('cluster_name = local.cluster'),
      ),
      finds: fixed('cluster = aws_eks_cluster.c.id'),
    },
    'the id of a template looked up by name': {
      code: file(
        template('name = "nodes"'),
        data('aws_launch_template', 'name = aws_launch_template.nodes.name'),
        group(block('launch_template', 'id = «data.aws_launch_template.d.id»', 'version = "1"')),
      ),
      finds: fixed('id = aws_launch_template.nodes.id'),
    },
    'depends_on, where no resource has the value': {
      code: file(CLUSTER, WAITING_SUBNETS, group('subnet_ids = «data.aws_subnets.d.ids»')),
      finds: [{ is: 'warning' }],
    },
    'a read behind try': {
      code: file(CLUSTER, WAITING_SUBNETS, group('subnet_ids = [try(«data.aws_subnets.d.ids[0]», "subnet-a")]')),
      finds: [{ is: 'warning', certain: true }],
    },
    "a data source chained on a deferred one's computed attribute": {
      code: file(
        CLUSTER,
        LOOKUP,
        data('aws_subnets', block('filter', 'values = [data.aws_eks_cluster.d.vpc_config[0].vpc_id]')),
        group('subnet_ids = «data.aws_subnets.d.ids»'),
      ),
      finds: [{ is: 'warning' }],
    },
    'a depends_on that names one output of a module': {
      code: file(
        block('module "vpc"', 'source = "acme/vpc/aws"'),
        data('aws_subnets', 'depends_on = [module.vpc.private_subnets]'),
        group('subnet_ids = «data.aws_subnets.d.ids»'),
      ),
      finds: [{ is: 'warning', says: 'Any change to module.vpc replaces "workers"' }],
    },
    'any data source in a module called with depends_on': {
      code: file(
        block('module "vpc"', 'source = "acme/vpc/aws"'),
        localCall('nodes', 'depends_on = [module.vpc]'),
        IN_MODULE,
        data('aws_partition'),
        group('node_role_arn = "arn:${«data.aws_partition.d.partition»}:iam::1:role/nodes"'),
      ),
      finds: [{ is: 'warning', says: 'Any change to module.vpc replaces "nodes"' }],
    },
    "a read that is passed to a known module, on the caller's text": {
      code: file(
        CLUSTER,
        WAITING_SUBNETS,
        eksCall(
          '20.24.0',
          'cluster_name = "other"',
          'subnet_ids = «data.aws_subnets.d.ids»',
          'eks_managed_node_groups = { a = {}, b = {} }',
        ),
      ),
      finds: [{ is: 'warning', instances: 2, says: '"a" and "b"' }],
    },
    'a branch that an open input can take': {
      code: file(
        variable('find', 'type = bool'),
        CLUSTER,
        WAITING_SUBNETS,
        group('subnet_ids = var.find ? «data.aws_subnets.d.ids» : ["a"]'),
      ),
      finds: [{ is: 'warning', certain: false, says: 'may replace' }],
    },
  },
  quiet: {
    'an argument that the data source sets itself': file(
      CLUSTER,
      LOOKUP,
      group('cluster_name = data.aws_eks_cluster.d.name'),
    ),
    'a data source chained on such an argument': file(
      CLUSTER,
      LOOKUP,
      data('aws_subnets', 'tags = { cluster = data.aws_eks_cluster.d.name }'),
      group('subnet_ids = data.aws_subnets.d.ids'),
    ),
    'a reference through a local': file(
      CLUSTER,
      block('locals', 'name = aws_eks_cluster.c.id'),
      data('aws_eks_cluster', 'name = local.name'),
      group('cluster_name = data.aws_eks_cluster.d.id'),
    ),
    "a module's output": file(
      block('module "vpc"', 'source = "acme/vpc/aws"'),
      data('aws_subnets', block('filter', 'values = [module.vpc.vpc_id]')),
      group('subnet_ids = data.aws_subnets.d.ids'),
    ),
    'depends_on on the group': file(
      CLUSTER,
      data('aws_subnets'),
      group('subnet_ids = data.aws_subnets.d.ids', 'depends_on = [aws_eks_cluster.c]'),
    ),
    'an ignored argument': file(
      CLUSTER,
      WAITING_SUBNETS,
      group('subnet_ids = data.aws_subnets.d.ids', lifecycle('ignore_changes = [subnet_ids]')),
    ),
    'an argument that updates in place': file(CLUSTER, LOOKUP, group('tags = { arn = data.aws_eks_cluster.d.arn }')),
    'a wait for a resource that is switched off': file(
      resource('aws_eks_cluster', 'c', 'count = 0'),
      WAITING_SUBNETS,
      group('subnet_ids = data.aws_subnets.d.ids'),
    ),
    'a wait for a resource that never changes': file(
      resource('time_sleep', 'pause', 'create_duration = "30s"'),
      data('aws_subnets', 'depends_on = [time_sleep.pause]'),
      group('subnet_ids = data.aws_subnets.d.ids'),
    ),
  },
} satisfies RuleTable;
