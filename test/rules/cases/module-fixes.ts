// What the rules find in calls of the known modules, and the fixes that speak those modules' inputs.
import { cloudPosse, eks, eksGiven, eksWith, submodule, TEMPLATE } from '../../modules/calls';
import type { ExpectedFinding, RuleCase, RuleTable } from '../../support/rules';

const one =
  (rule: string, is: ExpectedFinding['is']) =>
  (code: string, expected: Partial<ExpectedFinding> = {}): RuleCase => ({ code, finds: [{ rule, is, ...expected }] });
const alias = one('launch-template-version-alias', 'warning');
const empty = one('empty-remote-access', 'error');
const conflict = one('launch-template-conflict', 'error');
const collision = one('name-collision', 'info');

const BY_ID = 'launch_template_id = aws_launch_template.own.id';
const GIVEN = `create_launch_template = false\n${BY_ID}`;
const NO_TEMPLATE = 'use_custom_launch_template = false';
const PIN = 'manual pin-module-template-version';
const ADD = { fixes: ['safe add-module-template-version', PIN] } satisfies Partial<ExpectedFinding>;
const DELETE = {
  fixes: ['safe delete-module-template-version', 'manual pin-template-version'],
  drops: 'launch_template_version',
} satisfies Partial<ExpectedFinding>;
const OPTIONAL_KEY = '\nlocals {\n  key = «null»\n}\n';
const marked = (version: string, settings: string, others = ''): string =>
  eksWith(version, { '«apps»': settings }, others);

export default {
  rule: 'launch-template-version-alias',
  faulty: {
    'the fallback to $Default': alias(marked('~> 20.0', GIVEN) + TEMPLATE, {
      ...ADD,
      certain: true,
      gives: `${BY_ID} launch_template_version = aws_launch_template.own.default_version`,
    }),
    'the fallback in the submodule': alias(submodule('21.19.0', GIVEN, '«nodes') + TEMPLATE, {
      ...ADD,
      gives: 'own.default_version',
    }),
    'the fallback in v18, which attaches by name': alias(
      marked('18.31.2', 'create_launch_template = false\nlaunch_template_name = aws_launch_template.own.name') +
        TEMPLATE,
      { ...ADD, gives: 'own.default_version' },
    ),
    'the fallback to $Latest in v17': alias(marked('17.24.0', BY_ID) + TEMPLATE, {
      ...ADD,
      gives: 'own.latest_version',
    }),
    'a template for each call': alias(
      `${submodule('20.37.2', 'for_each = aws_launch_template.own\ncreate_launch_template = false\nlaunch_template_id = each.value.id', '«nodes')}
resource "aws_launch_template" "own" {
  for_each = toset(["a", "b"])
}
`,
      {
        fixes: ['safe add-module-template-version', PIN],
        pins: ['launch_template_version = lookup({ a = "3" b = "5" }, each.key, "$Default")'],
        instances: 2,
        gives: 'launch_template_version = each.value.default_version',
      },
    ),
    'a template that a variable can set aside': alias(
      `${marked('20.37.2', GIVEN.replace('false', 'var.create'))}
variable "create" { default = false }
resource "aws_launch_template" "own" {}
`,
      { fixes: ['manual add-module-template-version', PIN], titled: 'create_launch_template keeps its value' },
    ),
    'a template that is read': alias(
      `${marked('20.37.2', GIVEN.replace('aws_', 'data.aws_'))}\ndata "aws_launch_template" "own" {\n  name = "own"\n}\n`,
      { fixes: ['review add-module-template-version', PIN], gives: 'data.aws_launch_template.own.default_version' },
    ),
    'a template given in the defaults': alias(
      marked('20.37.2', 'min_size = 1', `eks_managed_node_group_defaults = { ${GIVEN.replace('\n', ', ')} }`) +
        TEMPLATE,
      { ...ADD, gives: 'min_size = 1 launch_template_version = aws_launch_template.own.default_version' },
    ),
    'groups in a local': alias(
      `${eksGiven('20.37.2', 'local.groups')}${TEMPLATE}\nlocals {\n  groups = { «apps» = { ${GIVEN.replace('\n', ', ')} } }\n}\n`,
      { ...ADD, gives: 'own.default_version' },
    ),
    'a local that self-managed groups read too, which a new key would change': alias(
      `${eksGiven('20.37.2', 'local.groups', 'self_managed_node_groups = local.groups\nself_managed_node_group_defaults = { instance_refresh = {} }')}${TEMPLATE}
locals {
  groups = { «apps» = { ${GIVEN.replace('\n', ', ')} } }
}
`,
    ),
    'a typed variable, which would drop a new key': alias(
      `${eksGiven('20.37.2', 'var.groups')}
variable "groups" {
  type = map(object({ create_launch_template = bool, launch_template_id = string }))
}
//- terraform.tfvars
groups = { «apps» = { create_launch_template = false, launch_template_id = "lt-1" } }
`,
    ),
    'a template known only by its id': alias(
      marked('20.37.2', 'create_launch_template = false\nlaunch_template_id = "lt-1"'),
      {
        fixes: [PIN],
        gives: 'launch_template_version = "1"',
      },
    ),
    "an alias on the module's own template": alias(
      eks('21.19.0', 'min_size = 1\nlaunch_template_version = «"$Latest"»'),
      DELETE,
    ),
    'an alias among the defaults': alias(
      eks('18.31.2', '', 'eks_managed_node_group_defaults = { launch_template_version = «"$Default"» }'),
      DELETE,
    ),
    'an alias for Cloud Posse': alias(cloudPosse('3.4.0', 'launch_template_version = [«"$Latest"»]'), DELETE),
    '$Latest where the default version lags, which deleting would change': alias(
      eks('20.37.2', 'update_launch_template_default_version = false\nlaunch_template_version = «"$Latest"»'),
      { fixes: ['manual pin-template-version'] },
    ),
    "the module's own template in 17.1": alias(marked('17.1.0', 'create_launch_template = true'), {
      fixes: [PIN],
    }),

    'remote_access = {} in v21': empty(eks('21.0.0', `${NO_TEMPLATE}\nremote_access = «{}»`), {
      fixes: ['safe delete-module-remote-access'],
      drops: 'remote_access',
    }),
    'a null key in v20': empty(eks('20.37.2', `${NO_TEMPLATE}\nremote_access = { ec2_ssh_key = «null» }`), {
      fixes: ['safe delete-module-remote-access'],
    }),
    'an optional key in v20': empty(
      eks('20.37.2', `${NO_TEMPLATE}\nremote_access = { ec2_ssh_key = local.key }`) + OPTIONAL_KEY,
      {
        fixes: ['safe guard-module-remote-access'],
        gives: 'local.key != null && local.key != "" ? { ec2_ssh_key = local.key } : {}',
      },
    ),
    'the same beside security groups, whose type a conditional could not unify': empty(
      eks('20.37.2', `${NO_TEMPLATE}\nremote_access = { ec2_ssh_key = local.key, source_security_group_ids = [] }`) +
        OPTIONAL_KEY,
      {
        fixes: ['safe guard-module-remote-access'],
        gives: '[] } : argument => given if local.key != null && local.key != "" }',
      },
    ),
    'an optional key in v21': empty(
      submodule('21.19.0', `${NO_TEMPLATE}\nremote_access = { ec2_ssh_key = local.key }`) + OPTIONAL_KEY,
      {
        fixes: ['safe guard-module-remote-access'],
        gives: 'local.key != null && local.key != "" ? { ec2_ssh_key = local.key } : null',
      },
    ),
    'an empty block that hides a default with a key': empty(
      eks(
        '20.37.2',
        `${NO_TEMPLATE}\nremote_access = { ec2_ssh_key = «""» }`,
        'eks_managed_node_group_defaults = { remote_access = { ec2_ssh_key = "ops" } }',
      ),
    ),
    'a null key_name in v17': empty(eks('17.24.0', 'key_name = local.key') + OPTIONAL_KEY, {
      fixes: ['safe blank-module-key'],
      gives: 'key_name = local.key == null ? "" : local.key',
    }),
    'remote_access = {} where the newest allowed release minds': empty(
      submodule('>= 20.0', `${NO_TEMPLATE}\nremote_access = «{}»`),
      {
        certain: true,
        fixes: ['safe delete-module-remote-access'],
      },
    ),

    "a key beside the module's own template": conflict(eks('19.21.0', 'remote_access = { ec2_ssh_key = «"ops"» }'), {
      fixes: ['manual move-module-key', 'manual delete-module-remote-access'],
      gives: 'key_name = "ops"',
    }),

    'a name in v17': collision(eks('17.24.0', 'name = «"pool"»'), {
      fixes: ['manual use-module-name-prefix'],
      titled: 'replaces the group once',
      gives: 'name_prefix = "pool"',
    }),
    'use_name_prefix = false': collision(eks('18.0.0', 'name = "pool"\nuse_name_prefix = «false»'), {
      fixes: ['manual use-module-name-prefix'],
      titled: 'replaces the group once',
      gives: 'use_name_prefix = true',
    }),
    "Cloud Posse's fixed name, which inherits create_before_destroy from 3.3.0": collision(
      cloudPosse('3.3.0', 'create_before_destroy = false').replace('module "nodes"', '«module "nodes"»'),
      { fixes: ['manual use-module-name-prefix'], gives: 'create_before_destroy = true' },
    ),
    'a name too long to be a prefix': collision(
      eks('21.19.0', `name = "${'n'.repeat(37)}"\nuse_name_prefix = «false»`),
    ),
  },
  quiet: {
    'a name alone from v18': eks('18.0.0', 'name = "pool"'),
    'remote_access = {} in v20': eks('20.37.2', `${NO_TEMPLATE}\nremote_access = {}`),
    'a fallback that cannot be reached': eks('20.37.2', `create_launch_template = false\n${NO_TEMPLATE}`),
    "the module's own template": eks('21.19.0'),
    'an alias that 17.3 translates': eks(
      '17.3.0',
      'create_launch_template = true\nlaunch_template_version = "$Latest"',
    ),
    'a given template with its version':
      eks('20.37.2', `${GIVEN}\nlaunch_template_version = aws_launch_template.own.latest_version`) + TEMPLATE,
    "Cloud Posse's random name": cloudPosse('3.4.0'),
    "Cloud Posse's fixed name before 3.3.0": cloudPosse('3.2.0', 'create_before_destroy = false'),
    "Cloud Posse's given template": cloudPosse('3.4.0', 'launch_template_id = [aws_launch_template.own.id]') + TEMPLATE,
    'self-managed groups, Fargate and Auto Mode': eksWith(
      '21.19.0',
      {},
      `self_managed_node_groups = { a = { use_name_prefix = false, launch_template_version = "$Latest", instance_refresh = {} } }
       fargate_profiles = { a = { name = "a" } }
       compute_config = { enabled = true, node_pools = ["general-purpose"] }`,
    ),
    'worker groups': eksWith(
      '17.24.0',
      {},
      'worker_groups_launch_template = [{ name = "a", launch_template_version = "$Latest" }]',
    ),
    'groups that cannot be seen': `${eksGiven('21.19.0', 'var.groups')}\nvariable "groups" {}`,
  },
} satisfies RuleTable;
