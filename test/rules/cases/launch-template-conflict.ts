import type { RuleTable } from '../../support/rules';
import {
  attached,
  block,
  dynamic,
  eksCall,
  file,
  group,
  lifecycle,
  namedGroup,
  resource,
  template,
  variable,
} from '../hcl';

const access = (...lines: string[]) => block('remote_access', ...lines);
const DELETE = ['manual delete-conflicting-argument' as const];
const whenGiven = dynamic('launch_template', 'each.value == null ? [] : [1]', 'id = each.value', 'version = "1"');

export default {
  rule: 'launch-template-conflict',
  faulty: {
    'a disk size, even if ignored': {
      code: file(template(), group('«disk_size» = 100', attached(), lifecycle('ignore_changes = [disk_size]'))),
      finds: [
        {
          is: 'error',
          says: '"workers" fails at create, though the plan passes',
          fixes: DELETE,
          drops: 'disk_size = 100',
        },
      ],
    },
    "a root variable's default size": {
      code: file(variable('disk', 'default = 50'), template(), group('«disk_size» = var.disk', attached())),
      finds: [{ is: 'warning', says: 'may fail', fixes: DELETE }],
    },
    'a size that an instance with no template needs, with no fix': {
      code: file(group('for_each = { a = "lt-0a", b = null }', '«disk_size» = 100', whenGiven)),
      finds: [{ is: 'error', instances: 1 }],
    },
    'a key': {
      code: file(
        resource('aws_key_pair', 'ops'),
        template('name_prefix = "nodes-"'),
        group(access('«ec2_ssh_key» = aws_key_pair.ops.key_name'), attached()),
      ),
      finds: [
        {
          is: 'error',
          fixes: ['manual move-to-template', 'manual delete-remote-access'],
          gives: 'name_prefix = "nodes-" key_name = aws_key_pair.ops.key_name',
          drops: 'remote_access',
        },
      ],
    },
    'a key beside a shared template, which does not get it': {
      code: file(template(), group(access('«ec2_ssh_key» = "ops"'), attached()), namedGroup('other', attached())),
      finds: [{ is: 'error', fixes: ['manual delete-remote-access'] }],
    },
    'an instance type in both places': {
      code: file(template('instance_type = "m5.large"'), group('«instance_types» = ["m5.large"]', attached())),
      finds: [{ is: 'error', fixes: DELETE }],
    },
    'only the instance whose template has a type': {
      code: file(
        template('for_each = { a = "m5.large", b = null }', 'instance_type = each.value'),
        group(
          'for_each = toset(["a", "b"])',
          '«instance_types» = ["t3.large"]',
          attached('"1"', 'id = aws_launch_template.nodes[each.key].id'),
        ),
      ),
      finds: [{ is: 'error', instances: 1, says: '"a" fails' }],
    },
    'security groups with no key': {
      code: file(group(access('«source_security_group_ids» = ["sg-1"]'))),
      finds: [{ is: 'error', fixes: ['manual delete-remote-access'] }],
    },
    'security groups with a key that is null by default': {
      code: file(
        variable('key', 'default = null'),
        group(access('ec2_ssh_key = var.key', '«source_security_group_ids» = ["sg-1"]')),
      ),
      finds: [{ is: 'warning', fixes: ['review guard-remote-access'] }],
    },
    "a key beside the EKS module's own template": {
      code: file(
        eksCall(
          '20.24.0',
          'cluster_name = "shop"',
          'eks_managed_node_groups = { apps = { remote_access = { ec2_ssh_key = «"ops"» } } }',
        ),
      ),
      finds: [{ is: 'error', fixes: ['manual move-module-key', 'manual delete-module-remote-access'] }],
    },
  },
  quiet: {
    'each argument by itself': file(
      group(
        'disk_size = 100',
        'instance_types = ["m5.large"]',
        access('ec2_ssh_key = "ops"', 'source_security_group_ids = ["sg-1"]'),
      ),
    ),
    'instance types beside a template with none': file(template(), group('instance_types = ["m5.large"]', attached())),
    'a size only where there is no template': file(
      variable('id', 'type = string'),
      group(
        'disk_size = var.id == null ? 100 : null',
        dynamic('launch_template', 'var.id == null ? [] : [1]', 'id = var.id', 'version = "1"'),
      ),
    ),
    'a required variable, which may be null': file(
      variable('disk', 'type = number'),
      template(),
      group('disk_size = var.disk', attached()),
    ),
    'a null size': file(template(), group('disk_size = null', attached())),
  },
} satisfies RuleTable;
