import type { RuleTable } from '../../support/rules';
import {
  attached,
  autoscaling,
  block,
  cloudPosseCall,
  cluster,
  dynamic,
  eksApps,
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
const IMAGE = 'image_id = "ami-0a"';
const UNSET = ['manual delete-template-setting' as const];
const SCRIPT = 'base64encode("#!/bin/bash\\necho ${aws_eks_cluster.shop.endpoint}")';
const BOTTLEROCKET = 'ami_type = "BOTTLEROCKET_x86_64"';
const types = (count: number) => `[for size in range(${count}) : "m5.\${size}xlarge"]`;
const switchedProfile = (header: string) => [
  variable('own_scaling', 'type = bool'),
  template(dynamic(header, 'var.own_scaling ? [1] : []', 'name = "nodes"')),
  group(attached()),
];
const given = (...lines: string[]) => [
  'create_launch_template = false',
  'launch_template_id = aws_launch_template.nodes.id',
  'launch_template_version = aws_launch_template.nodes.latest_version',
  ...lines,
];

export default {
  rule: 'launch-template-conflict',
  faulty: {
    "a disk size, for certain, though the template's version rests on a default": {
      code: file(
        variable('pinned', 'default = "3"'),
        group('«disk_size» = 100', attached('var.pinned', 'id = "lt-1"')),
      ),
      finds: [{ is: 'error', certain: true, fixes: DELETE }],
    },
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
    'a key with comments, which move with it': {
      code: file(
        template(),
        group('# For the on-call.', access('«ec2_ssh_key» = "ops" # rotated yearly'), '', attached()),
      ),
      finds: [
        {
          is: 'error',
          fixes: ['manual move-to-template', 'manual delete-remote-access'],
          gives: ['{ # For the on-call. # rotated yearly key_name = "ops" }', '"shop" launch_template {'],
        },
      ],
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
          attached('aws_launch_template.nodes[each.key].latest_version', 'id = aws_launch_template.nodes[each.key].id'),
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
      finds: [{ is: 'warning', says: 'it rests on a default', fixes: ['review guard-remote-access'] }],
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
    'a version, a release and an AMI type beside an image id': {
      code: file(
        template(IMAGE),
        group('«version» = "1.33"', '«release_version» = "1.32.0-20250101"', '«ami_type» = "AL2_x86_64"', attached()),
      ),
      finds: [
        { is: 'error', says: 'a version when the launch template sets image_id', fixes: DELETE, drops: '"1.33"' },
        { is: 'error', fixes: DELETE },
        { is: 'error', says: 'other than "CUSTOM"', fixes: DELETE },
      ],
    },
    "the cluster's own version beside an image that is looked up": {
      code: file(
        resource('aws_eks_cluster', 'shop'),
        'data "aws_ssm_parameter" "ami" {}',
        template('image_id = data.aws_ssm_parameter.ami.value'),
        group('«version» = aws_eks_cluster.shop.version', attached()),
      ),
      finds: [{ is: 'error', fixes: DELETE }],
    },
    'an instance type that a pinned version may not have': {
      code: file(template('instance_type = "m5.large"'), group('«instance_types» = ["c5.large"]', attached('"1"'))),
      finds: [{ is: 'warning', certain: false, fixes: DELETE }],
    },
    'an image id that a pinned version may not have': {
      code: file(template(IMAGE), group('«version» = "1.33"', attached('"1"'))),
      finds: [{ is: 'warning', fixes: DELETE }],
    },
    'the version that the EKS module passes itself': {
      code: file(template('image_id = «"ami-0a"»'), eksApps('20.37.2', '"1.33"', ...given())),
      finds: [{ is: 'error', says: 'unless its own input names the image too' }],
    },
    'a custom type with no template': {
      code: file(group('«ami_type» = "CUSTOM"')),
      finds: [{ is: 'error', says: 'there is none' }],
    },
    'each setting that a template may not have': {
      code: file(
        template(
          '«instance_initiated_shutdown_behavior» = "terminate"',
          block('«iam_instance_profile»', 'name = "nodes"'),
          block('«instance_market_options»', 'market_type = "spot"'),
          block('«hibernation_options»', 'configured = true'),
          block('network_interfaces', '«subnet_id» = "subnet-1"', 'delete_on_termination = true'),
        ),
        group(attached()),
      ),
      finds: [
        { is: 'error', says: 'shutdown', fixes: UNSET },
        { is: 'error', says: 'instance profile', fixes: UNSET, drops: 'iam_instance_profile' },
        { is: 'error', says: 'capacity_type = "SPOT"', fixes: UNSET, titled: 'ON_DEMAND' },
        { is: 'error', says: 'hibernation', fixes: UNSET },
        { is: 'error', says: 'subnet', fixes: UNSET, gives: 'network_interfaces { delete_on_termination = true }' },
      ],
    },
    'a profile that an autoscaling group needs, with no fix': {
      code: file(
        template(block('«iam_instance_profile»', 'name = "nodes"')),
        group(attached()),
        resource('aws_autoscaling_group', 'own', attached()),
      ),
      finds: [{ is: 'error' }],
    },
    'security groups in two places': {
      code: file(
        template('vpc_security_group_ids = ["sg-1"]', block('network_interfaces', '«security_groups» = ["sg-2"]')),
        group(attached()),
      ),
      finds: [{ is: 'warning' }],
    },
    'a Capacity Block for a group that is on demand': {
      code: file(template(block('instance_market_options', '«market_type» = "capacity-block"')), group(attached())),
      finds: [{ is: 'error' }],
    },
    'Spot options in an entry of the EKS module': {
      code: file(eksApps('20.37.2', '"1.33"', 'instance_market_options = { market_type = «"spot"» }')),
      finds: [{ is: 'error' }],
    },
    'a plain script as user data': {
      code: file(template('«user_data» = base64encode("#!/bin/bash")'), group(attached())),
      finds: [{ is: 'error', says: 'MIME multipart' }],
    },
    'one that is partly unknown': {
      code: file(cluster('"1.33"'), template(`«user_data» = ${SCRIPT}`), group(attached())),
      finds: [{ is: 'error' }],
    },
    'a bare NodeConfig, on which the user guide is unclear': {
      code: file(template('«user_data» = base64encode("apiVersion: node.eks.aws/v1alpha1")'), group(attached())),
      finds: [{ is: 'warning' }],
    },
    'a script for Bottlerocket': {
      code: file(cluster('"1.33"'), template(`«user_data» = ${SCRIPT}`), group(BOTTLEROCKET, attached())),
      finds: [{ is: 'error', says: 'only as TOML' }],
    },
    'a cloudinit_config for Bottlerocket': {
      code: file(
        block('data "cloudinit_config" "nodes"'),
        template('«user_data» = data.cloudinit_config.nodes.rendered'),
        group(BOTTLEROCKET, attached()),
      ),
      finds: [{ is: 'error', says: 'only as TOML' }],
    },
    'an archive that an older EKS module makes for Bottlerocket': {
      code: file(
        eksApps('19.21.0', '"1.29"', 'ami_type = «"BOTTLEROCKET_x86_64"»', 'pre_bootstrap_user_data = "echo"'),
      ),
      finds: [{ is: 'error', says: 'does not go by ami_type' }],
    },
    'instance requirements': {
      code: file(template(block('«instance_requirements»', block('vcpu_count', 'min = 2'))), group(attached())),
      finds: [{ is: 'warning', says: 'does not support instance requirements' }],
    },
    'more instance types than are documented': {
      code: file(template(), group(`«instance_types» = ${types(21)}`, attached())),
      finds: [{ is: 'warning', says: 'at most 20' }],
    },
    "a profile behind a switch, in a template that is the group's alone": {
      code: file(...switchedProfile('«iam_instance_profile»')),
      finds: [{ is: 'warning', says: 'instance profile', fixes: UNSET }],
    },
    "the EKS module's bootstrap script with no image": {
      code: file(eksApps('18.20.5', '"1.22"', 'enable_bootstrap_user_data = true').replace('apps', '«apps»')),
      finds: [{ is: 'error', says: "The module's bootstrap script" }],
    },
  },
  quiet: {
    'a subnet that is ignored unless an undecided block comes before it': file(
      variable('more', 'type = bool'),
      template(
        dynamic('network_interfaces', 'var.more ? [1] : []', 'device_index = 1'),
        block('network_interfaces', 'subnet_id = "subnet-1"'),
        lifecycle('ignore_changes = [network_interfaces[0].subnet_id]'),
      ),
      group(attached()),
    ),
    'an image id with the custom type': file(template(IMAGE), group('ami_type = "CUSTOM"', attached())),
    'a version only where there is no image id': file(
      variable('ami', 'type = string'),
      template('image_id = var.ami'),
      group('version = var.ami == null ? "1.33" : null', attached()),
    ),
    'an image that the EKS module is told of': file(
      template(IMAGE),
      eksApps('20.37.2', '"1.33"', ...given('ami_id = "ami-0a"')),
    ),
    'an image that is looked up for the EKS module': file(
      'data "aws_ssm_parameter" "ami" {}',
      eksApps('21.2.0', '"1.33"', 'ami_id = data.aws_ssm_parameter.ami.value', 'enable_bootstrap_user_data = true'),
    ),
    'a profile in a template that no group uses': file(template(block('iam_instance_profile', 'name = "a"')), group()),
    'a Capacity Block': file(
      template(block('instance_market_options', 'market_type = "capacity-block"')),
      group('capacity_type = "CAPACITY_BLOCK"', attached()),
    ),
    'a script beside an image id': file(cluster('"1.33"'), template(IMAGE, `user_data = ${SCRIPT}`), group(attached())),
    'an archive': file(
      template('user_data = base64encode("MIME-Version: 1.0\\nContent-Type: multipart/mixed; boundary=b")'),
      group(attached()),
    ),
    'user data whose start is unknown': file(
      variable('head', 'type = string'),
      template('user_data = base64encode("${var.head}\\n#!/bin/bash")'),
      group(attached()),
    ),
    'TOML for Bottlerocket': file(
      template('user_data = base64encode("[settings.kubernetes]")'),
      group(BOTTLEROCKET, attached()),
    ),
    'TOML under the first line of a script': file(
      template('user_data = base64encode("#!/bin/bash\\n[settings.kubernetes]")'),
      group(BOTTLEROCKET, attached()),
    ),
    'settings that the EKS module makes for Bottlerocket': file(
      eksApps('19.21.0', '"1.29"', BOTTLEROCKET, 'platform = "bottlerocket"', 'bootstrap_extra_args = "[settings]"'),
    ),
    '20 instance types': file(template(), group(`instance_types = ${types(20)}`, attached())),
    'a profile behind a switch, in a template that an autoscaling group shares': file(
      ...switchedProfile('iam_instance_profile'),
      autoscaling(attached()),
    ),
    'a script that the EKS module wraps': file(eksApps('19.21.0', '"1.29"', 'pre_bootstrap_user_data = "echo"')),
    "the EKS module's bootstrap for AL2023, which it wraps": file(
      eksApps('20.37.2', '"1.33"', 'ami_type = "AL2023_x86_64_STANDARD"', 'enable_bootstrap_user_data = true'),
    ),
    "a script that Cloud Posse's module wraps": file(
      cloudPosseCall('cluster_name = "shop"', 'before_cluster_joining_userdata = ["echo"]'),
    ),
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
