import type { RuleTable } from '../../support/rules';
import {
  block,
  CREATE_FIRST,
  dynamic,
  eksCall,
  file,
  group,
  IN_MODULE,
  INSTALLED,
  INSTALLED_SOURCE,
  lifecycle,
  localCall,
  namedGroup,
  resource,
  variable,
} from '../hcl';

const access = (...lines: string[]) => block('«remote_access»', ...lines);
const quiet = (...lines: string[]) => block('remote_access', ...lines);
const KEY = 'ec2_ssh_key = var.key';
const NULL_KEY = variable('key', 'type = string', 'default = null');
const BLANK_KEY = variable('key', 'type = string', 'default = ""');
const GUARDED = 'for_each = var.key != null && var.key != "" ? [1] : []';
const tightened = (gives: string) => [
  { is: 'warning' as const, fixes: ['safe tighten-remote-access-guard' as const], gives },
];
const guarded = (forEach: string, ...content: string[]) => [
  {
    is: 'warning' as const,
    fixes: ['safe guard-remote-access' as const],
    gives: dynamic('remote_access', forEach, ...content),
  },
];
const FROM_ELEMENT = 'ec2_ssh_key = remote_access.value';
const POOLS = variable('pools', 'type = any', 'default = { a = { key = "" }, b = { key = "ops", from = ["sg-1"] } }');

export default {
  rule: 'empty-remote-access',
  faulty: {
    'a key with a loop of its own, whose variable the filter must not take': {
      code: file(
        block('locals', 'keys = [{ team = "web", name = "ops" }]'),
        group(
          dynamic(
            '«remote_access»',
            '[for team in ["db"] : { team = team }]',
            'ec2_ssh_key = one([for item in local.keys : item.name if item.team == remote_access.value.team])',
          ),
        ),
      ),
      finds: [{ ...tightened('item.team == outer_item.team')[0]!, is: 'error' }],
    },
    'each literal way to be empty, and not the group with a key (provider report 11063)': {
      code: file(
        namedGroup('braces', access()),
        namedGroup('nothing', access('ec2_ssh_key = null')),
        namedGroup('text', access('ec2_ssh_key = ""', 'source_security_group_ids = []')),
        namedGroup('real', quiet('ec2_ssh_key = "ops"')),
      ),
      finds: [
        {
          is: 'error',
          says: '"braces" is replaced on every apply: remote_access has no key.',
          fixes: ['safe delete-remote-access'],
          drops: 'remote_access {}',
        },
        { is: 'error', says: 'because ec2_ssh_key is null.', fixes: ['safe delete-remote-access'] },
        { is: 'error', says: 'because ec2_ssh_key is "".', fixes: ['safe delete-remote-access'] },
      ],
    },
    'an optional key under for_each, with a random name that misses it (module report 618)': {
      code: file(
        variable('teams', 'default = { web = { type = "c6i.large" } }'),
        resource('random_pet', 'team', 'for_each = var.teams', 'keepers = { type = each.value["type"] }'),
        group(
          'for_each = var.teams',
          'node_group_name = «join("-", ["eks", each.key, random_pet.team[each.key].id])»',
          'instance_types = [each.value.type]',
          access('ec2_ssh_key = lookup(each.value, "key", "") == "" ? null : each.value.key'),
          CREATE_FIRST,
        ),
      ),
      finds: [
        {
          is: 'warning',
          rule: 'random-name',
          says: 'may fail with a 409 on a change to remote_access',
          fixes: ['review use-name-prefix'],
          drops: 'random_pet',
        },
        {
          is: 'warning',
          says: /^"web" may be replaced .* 409/,
          fixes: ['safe guard-remote-access'],
          gives: 'for_each = compact([lookup(each.value, "key", "")]) content { ec2_ssh_key = remote_access.value }',
        },
      ],
    },
    "a root variable's null default": {
      code: file(NULL_KEY, group('# SSH is optional.', access('# by name', `${KEY} # may be null`))),
      finds: [
        {
          is: 'warning',
          certain: false,
          says: 'because var.key defaults to null.',
          fixes: ['safe guard-remote-access'],
          gives: `dynamic "remote_access" { ${GUARDED} content { # by name`,
        },
      ],
    },
    'a var file that sets it empty': {
      code: file(variable('key'), group(access(KEY)), '//- terraform.tfvars', 'key = ""'),
      finds: [
        {
          is: 'error',
          says: '"workers" is replaced on every apply: remote_access is empty because var.key is "".',
          fixes: ['safe guard-remote-access'],
        },
      ],
    },
    'a sensitive key, without saying which empty value it has': {
      code: file(variable('key', 'default = ""', 'sensitive = true'), group(`«remote_access» { ${KEY} }`)),
      finds: [
        {
          is: 'warning',
          says: 'var.key defaults to an empty value',
          fixes: ['safe guard-remote-access'],
          gives: GUARDED,
        },
      ],
    },
    'a branch that an open input can take': {
      code: file(variable('ssh', 'type = bool'), group(access('ec2_ssh_key = var.ssh ? "ops" : null'))),
      finds: [{ ...guarded('var.ssh ? [1] : []', 'ec2_ssh_key = "ops"')[0]!, says: 'can be null' }],
    },
    'two arguments that ask the same, which the fix asks once': {
      code: file(
        POOLS,
        group(
          'for_each = var.pools',
          access(
            'ec2_ssh_key = lookup(each.value, "key", "") != "" ? each.value.key : null',
            'source_security_group_ids = lookup(each.value, "key", "") != "" ? lookup(each.value, "from", []) : null',
          ),
        ),
      ),
      finds: guarded(
        'compact([lookup(each.value, "key", "")])',
        FROM_ELEMENT,
        'source_security_group_ids = lookup(each.value, "from", [])',
      ),
    },
    'a lookup by a name that is not spelled out': {
      code: file(
        variable('keys', 'default = {}'),
        variable('env', 'default = "dev"'),
        group(access('ec2_ssh_key = lookup(var.keys, var.env, "") != "" ? var.keys[var.env] : null')),
      ),
      finds: guarded('compact([lookup(var.keys, var.env, "")])', FROM_ELEMENT),
    },
    'a conditional that only turns "" into null': {
      code: file(BLANK_KEY, group(access('ec2_ssh_key = var.key != "" ? var.key : null'))),
      finds: guarded('var.key != null && var.key != "" ? [1] : []', KEY),
    },
    'a flag beside a key that may be blank too': {
      code: file(NULL_KEY, variable('ssh', 'default = false'), group(access('ec2_ssh_key = var.ssh ? var.key : null'))),
      finds: guarded('var.ssh && var.key != null && var.key != "" ? [1] : []', KEY),
    },
    'a test that keeps the key from failing, which stays in front': {
      code: file(
        variable('keys', 'default = []'),
        group(access('ec2_ssh_key = length(var.keys) == 0 ? null : var.keys[0]')),
      ),
      finds: guarded('length(var.keys) == 0 ? [] : compact([var.keys[0]])', FROM_ELEMENT),
    },
    'a choice between two keys': {
      code: file(
        NULL_KEY,
        variable('live', 'default = false'),
        variable('ops', 'default = "ops"'),
        group(access('ec2_ssh_key = var.live ? var.ops : var.key')),
      ),
      finds: guarded('compact([var.live ? var.ops : var.key])', FROM_ELEMENT),
    },
    'a long sensitive key, which older Terraform could not plan as an element': {
      code: file(
        variable('ssh', 'default = { key = "" }', 'sensitive = true'),
        group(access('ec2_ssh_key = lookup(var.ssh, "key", null)')),
      ),
      finds: guarded(
        'length(compact([lookup(var.ssh, "key", null)])) > 0 ? [1] : []',
        'ec2_ssh_key = lookup(var.ssh, "key", null)',
      ),
    },
    'an empty block with a comment of its own': {
      code: file(group('# No SSH here.', access('# ec2_ssh_key = "ops"'), '', '# Cheaper.', 'capacity_type = "SPOT"')),
      finds: [{ is: 'error', fixes: ['safe delete-remote-access'], gives: '"shop" # Cheaper.', drops: 'ops' }],
    },
    'a key that spans lines': {
      code: file(NULL_KEY, group(access('ec2_ssh_key = try(\n  var.key, # first\n  null,\n)'))),
      finds: [{ is: 'warning', fixes: ['safe guard-remote-access'] }],
    },
    'only the instances with no key, as one finding': {
      code: file(group('for_each = { a = null, b = "ops", c = null }', access('ec2_ssh_key = each.value'))),
      finds: [{ is: 'error', instances: 2, says: '"a" and "c" are replaced', fixes: ['safe guard-remote-access'] }],
    },
    'a group that is off by default': {
      code: file(variable('on', 'default = false'), group('count = var.on ? 1 : 0', access())),
      finds: [{ is: 'warning', fixes: ['safe delete-remote-access'] }],
    },
    'no key beside security groups that are empty today': {
      code: file(block('locals', 'from = []'), group(access('source_security_group_ids = local.from'))),
      finds: [{ is: 'error', fixes: ['review delete-remote-access'] }],
    },
    'a guard against null alone': {
      code: file(BLANK_KEY, group(dynamic('«remote_access»', 'var.key != null ? [1] : []', KEY))),
      finds: tightened(GUARDED),
    },
    'a guard against "" alone, written the other way round': {
      code: file(
        NULL_KEY,
        group(dynamic('«remote_access»', 'var.key == "" ? [] : [var.key]', 'ec2_ssh_key = remote_access.value')),
      ),
      finds: tightened('for_each = var.key == null || var.key == "" ? [] : [var.key]'),
    },
    'a guard on a flag, which the fix keeps': {
      code: file(
        NULL_KEY,
        variable('ssh', 'default = true'),
        group(dynamic('«remote_access»', 'var.ssh ? [1] : []', KEY)),
      ),
      finds: tightened('var.ssh && var.key != null && var.key != "" ? [1] : []'),
    },
    'a guard that keeps the key from failing, which the fix tests first': {
      code: file(
        variable('ssh', 'default = { key = null }'),
        group(dynamic('«remote_access»', 'var.ssh != null ? [var.ssh] : []', 'ec2_ssh_key = remote_access.value.key')),
      ),
      finds: tightened('var.ssh != null ? (var.ssh.key != null && var.ssh.key != "" ? [var.ssh] : []) : []'),
    },
    'a guard against null on a lookup': {
      code: file(
        POOLS,
        group(
          'for_each = var.pools',
          dynamic(
            '«remote_access»',
            'lookup(each.value, "key", null) != null ? [1] : []',
            'ec2_ssh_key = each.value.key',
          ),
        ),
      ),
      finds: tightened(dynamic('remote_access', 'compact([lookup(each.value, "key", null)])', FROM_ELEMENT)),
    },
    'a guard on the size of an object, with a key that cannot fail': {
      code: file(
        variable('ssh', 'default = { key = null }'),
        group(
          dynamic(
            '«remote_access»',
            'length(var.ssh) > 0 ? [var.ssh] : []',
            'ec2_ssh_key = try(remote_access.value.key, null)',
            'source_security_group_ids = try(remote_access.value.from, [])',
          ),
        ),
      ),
      finds: tightened('length(var.ssh) > 0 && length(compact([try(var.ssh.key, null)])) > 0 ? [var.ssh] : []'),
    },
    'a list of objects, whose filter the fix puts on a line of its own': {
      code: file(
        variable('remote_access', 'default = [{ ec2_ssh_key = null }]'),
        group(
          dynamic(
            '«remote_access»',
            'var.remote_access',
            'ec2_ssh_key = lookup(remote_access.value, "ec2_ssh_key", null)',
          ),
        ),
      ),
      finds: tightened(
        '[ for item in var.remote_access : item if length(compact([lookup(item, "ec2_ssh_key", null)])) > 0 ]',
      ),
    },
    'a splat for a guard': {
      code: file(BLANK_KEY, group(dynamic('«remote_access»', 'var.key[*]', 'ec2_ssh_key = remote_access.value'))),
      finds: tightened('for_each = var.key != null && var.key != "" ? [var.key] : []'),
    },
    'a splat of a sensitive key, which older Terraform could not plan if filtered': {
      code: file(
        variable('key', 'default = ""', 'sensitive = true'),
        group(dynamic('«remote_access»', 'var.key[*]', KEY)),
      ),
      finds: tightened('for_each = var.key != null && var.key != "" ? [var.key] : []'),
    },
    "a local module's default, once for two callers": {
      code: file(
        localCall('a'),
        localCall('b'),
        localCall('c', 'key = "ops"'),
        IN_MODULE,
        NULL_KEY,
        group(access(KEY)),
      ),
      finds: [{ is: 'error', instances: 2, fixes: ['safe guard-remote-access'] }],
    },
    "an installed module's block, on the caller's value": {
      code: file(
        block('module "nodes"', INSTALLED_SOURCE, 'key = «""»'),
        INSTALLED,
        variable('key'),
        group(quiet(KEY)),
      ),
      finds: [{ is: 'error' }],
    },
    "the EKS module's empty input from v21": {
      code: file(
        eksCall(
          '21.3.0',
          'name = "shop"',
          'eks_managed_node_groups = {\n  apps = {\n    use_custom_launch_template = false\n    remote_access = «{}»\n  }\n}',
        ),
      ),
      finds: [{ is: 'error', says: '"apps" is replaced on every apply', fixes: ['safe delete-module-remote-access'] }],
    },
    'JSON syntax, with no fix': {
      code: '//- main.tf.json\n{ "resource": { "aws_eks_node_group": { "workers": { «"remote_access"»: {} } } } }',
      finds: [{ is: 'error' }],
    },
  },
  quiet: {
    'a branch without a key, which the filter of a for leaves out': file(
      variable('pools'),
      group(
        'for_each = { for name, pool in var.pools : name => { key = pool.ssh ? "ops" : null } if pool.ssh }',
        block('remote_access', 'ec2_ssh_key = each.value.key'),
      ),
    ),
    'a key from a key pair': file(
      resource('aws_key_pair', 'ops', 'key_name_prefix = "ops"'),
      group(quiet('ec2_ssh_key = aws_key_pair.ops.key_name')),
    ),
    'a required variable': file(variable('key', 'type = string'), group(quiet(KEY))),
    'a default that a var file overrides': file(NULL_KEY, group(quiet(KEY)), '//- terraform.tfvars', 'key = "ops"'),
    'a default that validation rejects': file(
      variable('key', 'default = ""', block('validation', 'condition = var.key != ""', 'error_message = "No."')),
      group(quiet(KEY)),
    ),
    'a full guard': file(NULL_KEY, group(dynamic('remote_access', 'var.key != null && var.key != "" ? [1] : []', KEY))),
    'a guard that matches the default': file(
      NULL_KEY,
      group(dynamic('remote_access', 'var.key != null ? [1] : []', KEY)),
    ),
    'a guard by length beside a test for ""': file(
      variable('key', 'type = string'),
      group(dynamic('remote_access', 'length(var.key) > 0 ? [1] : []', 'ec2_ssh_key = var.key == "" ? null : var.key')),
    ),
    'ignored changes': file(group(quiet(), lifecycle('ignore_changes = [remote_access]'))),
    'a count of 0': file(group('count = 0', quiet())),
    "the EKS module's empty input in v20": file(
      eksCall('20.24.0', 'cluster_name = "shop"', 'eks_managed_node_groups = { apps = { remote_access = {} } }'),
    ),
  },
} satisfies RuleTable;
