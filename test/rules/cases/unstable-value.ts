import { eks } from '../../modules/calls';
import type { ExpectedFinding, RuleTable } from '../../support/rules';
import {
  attached,
  block,
  eksCall,
  file,
  group,
  IN_MODULE,
  lifecycle,
  localCall,
  resource,
  template,
  variable,
} from '../hcl';

const NOW = '«timestamp()»';
const IGNORE = ['review ignore-unstable-value' as const];
const EMPTY_PLACEMENT: ExpectedFinding = {
  is: 'warning',
  certain: true,
  fixes: ['safe delete-empty-placement'],
  drops: 'placement',
};
const placed = (version: string, value: string) => eks(version, `placement = ${value}`);

export default {
  rule: 'unstable-value',
  faulty: {
    'an empty placement': {
      code: file(template(block('«placement»')), group(attached())),
      finds: [{ ...EMPTY_PLACEMENT, says: '"workers" rolls every node on every apply: placement is empty' }],
    },
    'a placement whose only number is 0': {
      code: file(template(block('«placement»', 'partition_number = 0')), group(attached())),
      finds: [{ is: 'warning', says: 'placement is empty' }],
    },
    'an empty placement behind a pinned version': {
      code: file(template(block('«placement»')), group(attached('1'))),
      finds: [{ ...EMPTY_PLACEMENT, says: 'The launch template of "workers" shows a diff on every plan' }],
    },
    'a placement that is empty by default': {
      code: file(
        variable('zone', 'default = null'),
        template(block('«placement»', 'availability_zone = var.zone')),
        group(attached()),
      ),
      finds: [{ is: 'warning', certain: false, says: 'may roll every node on every apply: placement can be empty' }],
    },
    'an empty placement in early v18': { code: placed('18.2.4', '«{}»'), finds: [EMPTY_PLACEMENT] },
    'an empty placement in v21': { code: placed('21.19.0', '«{}»'), finds: [EMPTY_PLACEMENT] },
    'a placement of nulls in v20': {
      code: placed('20.37.2', '«{ tenancy = null }»'),
      finds: [{ is: 'warning', certain: true, says: '"apps" rolls every node' }],
    },
    'a label that another instance of the block sets by hand': {
      code: file(
        group('for_each = toset(["dev", "prod"])', `labels = { release = each.key == "dev" ? ${NOW} : "v12" }`),
      ),
      finds: [{ is: 'warning', fixes: ['manual ignore-unstable-value'], titled: 'your own edits' }],
    },
    'an empty list in a group that an environment may not have': {
      code: file(
        variable('n'),
        variable('zone'),
        group('count = var.n > 0 ? 1 : 0', 'instance_types = «[]»'),
        '//- prod.tfvars',
        'zone = "a"',
      ),
      finds: [{ is: 'warning', certain: false, fixes: ['safe delete-empty-instance-types'] }],
    },
    'a time in the name': {
      code: file(group(`node_group_name = "workers-\${formatdate("YYYYMMDD", ${NOW})}"`)),
      finds: [
        {
          is: 'error',
          says: '"workers" is replaced on every apply: timestamp() differs each time, and reaches node_group_name.',
          fixes: ['review use-name-prefix', ...IGNORE],
          gives: 'node_group_name_prefix = "workers-"',
        },
      ],
    },
    'a uuid in the prefix': {
      code: file(group('node_group_name_prefix = "p-${substr(«uuid()», 0, 8)}"')),
      finds: [{ is: 'error', fixes: ['review use-name-prefix', ...IGNORE], gives: 'node_group_name_prefix = "p-"' }],
    },
    "the plan's date, which differs only from day to day": {
      code: file(group('node_group_name = "w-${formatdate("YYYYMMDD", «plantimestamp()»)}"')),
      finds: [{ is: 'warning', says: 'may be replaced', fixes: ['review use-name-prefix', ...IGNORE] }],
    },
    "the plan's time without its colons": {
      code: file(group('node_group_name = lower("w-${replace(«plantimestamp()», ":", "")}")')),
      finds: [{ is: 'error', says: 'is replaced', fixes: ['review use-name-prefix', ...IGNORE] }],
    },
    'a keeper': {
      code: file(
        resource('random_pet', 'p', `keepers = { at = ${NOW} }`),
        group('node_group_name = «random_pet.p.id»'),
      ),
      finds: [
        {
          is: 'error',
          says: 'reaches keepers of random_pet.p',
          fixes: ['review use-name-prefix', ...IGNORE],
          drops: 'random_pet',
        },
        { is: 'info', rule: 'random-name', fixes: ['review use-name-prefix'] },
      ],
    },
    'one tag': {
      code: file(group(`tags = { "made at" = ${NOW}, team = "web" }`)),
      finds: [
        {
          is: 'warning',
          says: 'shows a diff on every plan',
          fixes: IGNORE,
          gives: 'ignore_changes = [tags["made at"]]',
        },
      ],
    },
    'a tag merged with tags that cannot be known': {
      code: file(variable('tags', 'type = map(string)'), group(`tags = merge(var.tags, { at = ${NOW} })`)),
      finds: [{ is: 'warning', fixes: IGNORE, gives: 'ignore_changes = [tags["at"]]' }],
    },
    'tags shared with the template, once and by their gravest effect': {
      code: file(
        block('locals', `tags = { at = ${NOW} }`),
        template('tags = local.tags', block('tag_specifications', 'tags = local.tags')),
        group('tags = local.tags', attached()),
      ),
      finds: [
        {
          is: 'warning',
          says: 'rolls every node',
          fixes: IGNORE,
          gives: 'ignore_changes = [tags["at"], tag_specifications[0].tags["at"]]',
        },
      ],
    },
    "the template's own tags, which roll nothing": {
      code: file(template(`tags = { at = ${NOW} }`), group(attached())),
      finds: [{ is: 'warning', says: '"workers" shows a diff', fixes: IGNORE }],
    },
    'user data, which can only be ignored whole': {
      code: file(
        template(`user_data = base64encode("Content-Type: multipart/mixed; boundary=\${${NOW}}")`),
        group(attached()),
      ),
      finds: [
        {
          is: 'warning',
          says: 'rolls every node',
          fixes: ['manual ignore-unstable-value'],
          titled: 'your own edits of user_data',
        },
      ],
    },
    'user data of a pinned template': {
      code: file(template(`user_data = base64encode(${NOW})`), group(attached('"2"'))),
      finds: [
        {
          is: 'warning',
          says: 'The launch template of "workers" shows a diff',
          fixes: ['manual ignore-unstable-value'],
        },
      ],
    },
    "the template's name": {
      code: file(template('name = "nodes-${«uuid()»}"'), group(attached())),
      finds: [{ is: 'error', fixes: IGNORE, gives: 'ignore_changes = [name]' }],
    },
    'a branch that an input can take': {
      code: file(variable('fresh', 'type = bool'), group('node_group_name = var.fresh ? «uuid()» : "workers"')),
      finds: [{ is: 'warning', certain: false, fixes: ['review use-name-prefix', ...IGNORE] }],
    },
    "the EKS module's tags, on the caller's text": {
      code: file(
        eksCall(
          '20.24.0',
          'cluster_name = "shop"',
          `tags = { at = ${NOW} }`,
          'eks_managed_node_groups = { apps = {} }',
        ),
      ),
      finds: [{ is: 'warning', says: '"apps" rolls every node' }],
    },
    'no instance types': {
      code: file(group('instance_types = «[]»')),
      finds: [{ is: 'error', fixes: ['safe delete-empty-instance-types'], drops: 'instance_types' }],
    },
    'no instance types by default, beside a template with none': {
      code: file(variable('types', 'default = []'), template(), group('instance_types = «var.types»', attached())),
      finds: [
        {
          is: 'warning',
          fixes: ['safe delete-empty-instance-types'],
          gives: 'try(length(var.types), 0) > 0 ? var.types : null',
        },
      ],
    },
    'an empty list in one branch, where the other is null': {
      code: file(
        variable('custom', 'type = bool'),
        variable('types', 'default = []'),
        group('instance_types = «var.custom ? null : var.types»'),
      ),
      finds: [
        {
          is: 'warning',
          fixes: ['safe delete-empty-instance-types'],
          gives: 'var.custom ? null : (try(length(var.types), 0) > 0 ? var.types : null)',
        },
      ],
    },
    'a name that one caller of two passes, where ignoring it costs the other': {
      code: file(
        localCall('a', 'name = «uuid()»'),
        localCall('b', 'name = "b"'),
        IN_MODULE,
        variable('name'),
        group('node_group_name = var.name'),
      ),
      finds: [{ is: 'error', instances: 1, fixes: ['manual ignore-unstable-value'] }],
    },
  },
  quiet: {
    'a placement with a value': file(template(block('placement', 'tenancy = "default"')), group(attached())),
    'a placement that cannot be known': file(
      variable('zone'),
      template(block('placement', 'availability_zone = var.zone')),
      group(attached()),
    ),
    'an ignored placement': file(
      template(block('placement'), lifecycle('ignore_changes = [placement]')),
      group(attached()),
    ),
    "an empty placement in a template that is no group's": file(template(block('placement')), group()),
    'an empty placement in v20': placed('20.37.2', '{}'),
    uuidv5: file(group('node_group_name = uuidv5("dns", "shop")', 'tags = { id = "uuid()" }')),
    'an ignored name': file(group('node_group_name = uuid()', lifecycle('ignore_changes = [node_group_name]'))),
    'an ignored tag': file(group('tags = { at = timestamp() }', lifecycle('ignore_changes = [tags["at"]]'))),
    'a template that ignores its name': file(
      template('name = uuid()', lifecycle('ignore_changes = [name]')),
      group(attached(undefined, 'name = aws_launch_template.nodes.name')),
    ),
    'a time that is taken once': file(
      resource('time_static', 't'),
      resource('aws_s3_bucket', 'b', 'tags = { at = timestamp() }'),
      group('tags = { at = time_static.t.rfc3339 }'),
    ),
    'another entry of a map that holds one': file(
      variable('pick'),
      block('locals', 'all = { at = timestamp(), team = "web" }'),
      group('tags = { team = local.all.team, picked = local.all[var.pick] }'),
    ),
    'no instance types beside a template that has one': file(
      template('instance_type = "m5.large"'),
      group('instance_types = []', attached()),
    ),
    'no instance types beside a template that cannot be seen': file(
      group('instance_types = []', attached('"1"', 'id = "lt-0abc"')),
    ),
  },
} satisfies RuleTable;
