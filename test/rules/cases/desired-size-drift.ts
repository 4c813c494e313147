import type { RuleTable } from '../../support/rules';
import { block, CREATE_FIRST, file, group, IN_MODULE, lifecycle, localCall, resource, variable } from '../hcl';

const scaling = (desired = '«desired_size»', max = '9') =>
  block('scaling_config', `${desired} = 2`, 'min_size = 2', `max_size = ${max}`);
const SCALING = scaling('desired_size');
const TAG = 'tags = { "k8s.io/cluster-autoscaler/enabled" = "true" }';
const chart = (...lines: string[]) => resource('helm_release', 'scaler', 'chart = "cluster-autoscaler"', ...lines);
const FINDS = [
  {
    is: 'info' as const,
    fixes: ['review ignore-desired-size' as const],
    gives: 'ignore_changes = [scaling_config[0].desired_size]',
  },
];
const addons = (enabled: boolean) =>
  block('module "addons"', 'source = "aws-ia/eks-blueprints-addons/aws"', `enable_cluster_autoscaler = ${enabled}`);

export default {
  rule: 'desired-size-drift',
  faulty: {
    "the group's tag": { code: file(group(TAG, scaling(), CREATE_FIRST)), finds: FINDS },
    "a tag with a cluster's name that cannot be known": {
      code: file(
        variable('cluster'),
        group('tags = { "k8s.io/cluster-autoscaler/${var.cluster}" = "owned" }', scaling()),
      ),
      finds: FINDS,
    },
    "a tag on the group's autoscaling group": {
      code: file(
        group(scaling()),
        resource(
          'aws_autoscaling_group_tag',
          't',
          block('tag', 'key = "k8s.io/cluster-autoscaler/node-template/label/team"'),
        ),
      ),
      finds: FINDS,
    },
    'the chart, beside the module that has the group': {
      code: file(chart(), localCall('a'), IN_MODULE, group(scaling())),
      finds: FINDS,
    },
    'the tag on a security group': {
      code: file(resource('aws_security_group', 'nodes', TAG), group(scaling())),
      finds: FINDS,
    },
    'an add-ons module that installs it': { code: file(addons(true), group(scaling())), finds: FINDS },
    'a module that a root with no autoscaler shares, with no fix': {
      code: file(
        '//- a/main.tf',
        chart(),
        localCall('a').replace('./', '../'),
        '//- b/main.tf',
        localCall('b').replace('./', '../'),
        IN_MODULE,
        group(scaling()),
      ),
      finds: [{ is: 'info', instances: 1 }],
    },
  },
  quiet: {
    'no autoscaler': file(group(SCALING)),
    'an ignored size': file(group(TAG, SCALING, lifecycle('ignore_changes = [scaling_config[0].desired_size]'))),
    'an ignored block': file(group(TAG, SCALING, lifecycle('ignore_changes = [scaling_config]'))),
    'a group with no room to scale': file(group(TAG, scaling('desired_size', '2'))),
    'nor with one limit as a text': file(group(TAG, scaling('desired_size', '"2"'))),
    'a group that opts out': file(chart(), group(TAG.replace('"true"', '"false"'), SCALING)),
    'a chart that is not installed': file(chart('count = 0'), addons(false), group(SCALING)),
    'a policy that only names the tag': file(
      resource('aws_iam_policy', 'p', 'policy = "aws:ResourceTag/k8s.io/cluster-autoscaler/enabled"'),
      group(SCALING),
    ),
  },
} satisfies RuleTable;
