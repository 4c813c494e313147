import type { ExpectedFinding, RuleTable } from '../../support/rules';
import {
  attached,
  block,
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
  template,
  variable,
} from '../hcl';

const LATEST = '«"$Latest"»';
const BOTH: ExpectedFinding['fixes'] = ['safe use-template-version', 'manual pin-template-version'];
const OUTSIDE: ExpectedFinding['fixes'] = ['manual read-template-version', 'manual pin-template-version'];
const PASSED: ExpectedFinding['fixes'] = ['safe pass-template-version', 'manual pin-template-version'];
const GIVEN = 'template_id = aws_launch_template.nodes.id';
const markedCall = (name: string, ...lines: string[]) => localCall(name, ...lines).replace(/^module "\w+"/, '«$&»');
const inModule = (version: string, ...variables: string[]) =>
  file(variable('template_id'), ...variables, group(attached(version, 'id = var.template_id')));
const LATEST_VERSION = 'aws_launch_template.nodes.latest_version';
const TWO_ENVIRONMENTS = ['//- dev.tfvars', 'env = "dev"', '//- prod.tfvars', 'env = "prod"'];
const unit = (name: string) =>
  file(`//- ${name}/terragrunt.hcl`, block('terraform', 'source = "../nodes"'), `inputs = { env = "${name}" }`);
const orAnother = (id: string, version: string) => ({
  code: file(
    variable('id', 'default = null'),
    block('locals', 'pool = {}', 'own = aws_launch_template.nodes.id'),
    template(),
    group(attached(LATEST, `id = ${id}`)),
  ),
  finds: [{ is: 'warning' as const, fixes: BOTH, gives: version }],
});

export default {
  rule: 'launch-template-version-alias',
  faulty: {
    'an alias in the body of a for over unknown subnets': {
      code: file(
        block('data "aws_subnets" "private"'),
        block('locals', 'pools = { for id in data.aws_subnets.private.ids : id => { version = «"$Latest"» } }'),
        template(),
        group('for_each = local.pools', attached('each.value.version')),
      ),
      finds: [{ is: 'warning', fixes: ['safe use-template-version'] }],
    },
    'an id that an input may take the place of': orAnother(
      'coalesce(var.id, aws_launch_template.nodes.id)',
      `var.id != null && var.id != "" ? "$Latest" : ${LATEST_VERSION}`,
    ),
    'the same in a conditional, through a local': orAnother(
      'var.id != null ? var.id : local.own',
      `var.id != null ? "$Latest" : ${LATEST_VERSION}`,
    ),
    'the same in a try': orAnother(
      'try(local.pool.id, local.own)',
      `can(local.pool.id) ? "$Latest" : ${LATEST_VERSION}`,
    ),
    'the same in a lookup': orAnother(
      'lookup(local.pool, "id", aws_launch_template.nodes.id)',
      `can(local.pool["id"]) ? "$Latest" : ${LATEST_VERSION}`,
    ),
    'an input among the ids in a way that cannot be taken apart': {
      ...orAnother('element(concat([aws_launch_template.nodes.id], [var.id]), 0)', ''),
      finds: [{ is: 'warning', fixes: ['manual pin-template-version'] }],
    },
    'a template that chooses its own name': {
      code: file(
        variable('name', 'default = null'),
        template('name = coalesce(var.name, "nodes")'),
        group(attached(LATEST, 'name = aws_launch_template.nodes.name')),
      ),
      finds: [{ is: 'warning', fixes: BOTH, gives: `version = ${LATEST_VERSION}` }],
    },
    'a literal name, whose template can be switched off': {
      code: file(
        variable('make', 'default = true'),
        template('count = var.make ? 1 : 0', 'name = "nodes"'),
        group(attached(LATEST, 'name = "nodes"')),
      ),
      finds: [{ is: 'warning', fixes: ['manual pin-template-version'] }],
    },
    '$Latest, by id': {
      code: file(template(), group(attached(LATEST))),
      finds: [
        {
          is: 'warning',
          certain: true,
          says: '"workers" shows a diff on every plan: the launch template version is "$Latest"',
          fixes: BOTH,
          gives: 'version = aws_launch_template.nodes.latest_version',
        },
      ],
    },
    '$Default, by a literal name that a template in another file has': {
      code: file(
        group(attached('«"$Default"»', 'name = "nodes"')),
        '//- templates.tf',
        template('name = "nodes"'),
        resource('aws_launch_template', 'other', 'name = "other"'),
      ),
      finds: [{ is: 'warning', fixes: BOTH, gives: 'version = aws_launch_template.nodes.default_version' }],
    },
    'each instance with its own template, which no one number suits': {
      code: file(
        template('for_each = toset(["x", "y"])'),
        group('for_each = { a = "y", b = "x" }', attached(LATEST, 'id = aws_launch_template.nodes[each.value].id')),
      ),
      finds: [
        {
          is: 'warning',
          instances: 2,
          fixes: BOTH,
          pins: ['version = lookup({ a = "3" b = "5" }, each.key, "$Latest")'],
          gives: 'version = aws_launch_template.nodes[each.value].latest_version',
        },
      ],
    },
    'instances that cannot be known': {
      code: file(
        variable('pools', 'type = map(string)'),
        template('for_each = var.pools'),
        group('for_each = var.pools', attached(LATEST, 'id = aws_launch_template.nodes[each.key].id')),
      ),
      finds: [
        {
          is: 'warning',
          fixes: ['safe use-template-version'],
          gives: 'version = aws_launch_template.nodes[each.key].latest_version',
        },
      ],
    },
    'a template reached through a local': {
      code: file(
        template('count = 2'),
        block('locals', 'ids = aws_launch_template.nodes[*].id'),
        group('count = 2', attached(LATEST, 'id = local.ids[count.index]')),
      ),
      finds: [
        {
          is: 'warning',
          fixes: ['safe use-template-version'],
          gives: 'version = aws_launch_template.nodes[count.index].latest_version',
        },
      ],
    },
    'either of two templates': {
      code: file(
        variable('gpu', 'type = bool'),
        template(),
        resource('aws_launch_template', 'gpu'),
        group(attached(LATEST, 'id = var.gpu ? aws_launch_template.gpu.id : aws_launch_template.nodes.id')),
      ),
      finds: [
        {
          is: 'warning',
          fixes: ['safe use-template-version'],
          gives:
            'version = ( var.gpu ? aws_launch_template.gpu.latest_version : aws_launch_template.nodes.latest_version )',
        },
      ],
    },
    'one branch, where the other has the number already': {
      code: file(
        variable('own', 'default = false'),
        template(),
        group(attached(`var.own ? ${LATEST_VERSION} : ${LATEST}`)),
      ),
      finds: [{ is: 'warning', fixes: BOTH, titled: 'leaves var.own unused', gives: `version = ${LATEST_VERSION} }` }],
    },
    'the same in a local, whose test is another local': {
      code: file(
        template(),
        block('locals', 'own = false', `chosen = !local.own ? ${LATEST} : (${LATEST_VERSION})`),
        group(attached('local.chosen')),
      ),
      finds: [{ is: 'warning', fixes: BOTH, gives: `locals { chosen = ${LATEST_VERSION} }` }],
    },
    'two environments, each of which gets its number in its var file': {
      code: file(variable('env'), template(), group(attached(LATEST)), ...TWO_ENVIRONMENTS),
      finds: [
        {
          is: 'warning',
          fixes: BOTH,
          pins: [
            'version = var.launch_template_version',
            '"dev" launch_template_version = "3"',
            '"prod" launch_template_version = "5"',
          ],
        },
      ],
    },
    "two environments that leave a variable's default": {
      code: file(
        variable('env'),
        variable('v', `default = ${LATEST}`),
        template(),
        group(attached('var.v')),
        ...TWO_ENVIRONMENTS,
      ),
      finds: [{ is: 'warning', fixes: BOTH, pins: ['default = "$Latest"', '"dev" v = "3"', '"prod" v = "5"'] }],
    },
    'two environments in JSON, which have to share a number': {
      code: file(
        variable('env'),
        template(),
        group(attached(LATEST)),
        '//- dev.tfvars.json',
        '{ "env": "dev" }',
        '//- prod.tfvars.json',
        '{ "env": "prod" }',
      ),
      finds: [{ is: 'warning', fixes: BOTH, pins: ['version = "3"'] }],
    },
    'two Terragrunt units, each of which gets its number in its inputs': {
      code: file(unit('dev'), unit('prod'), IN_MODULE, variable('env'), template(), group(attached(LATEST))),
      finds: [
        {
          is: 'warning',
          fixes: BOTH,
          pins: ['"dev", launch_template_version = "3"', '"prod", launch_template_version = "5"'],
        },
        { is: 'warning', fixes: BOTH },
      ],
    },
    'a unit with a var file, and with generated text that no fix may edit': {
      code: file(
        unit('dev'),
        block(
          'generate "common"',
          'path = "common.tf"',
          'if_exists = "overwrite"',
          'contents = "variable \\"region\\" { default = 1 }"',
        ),
        '//- dev/terraform.tfvars',
        'region = 2',
        IN_MODULE,
        variable('env'),
        template(),
        group(attached(LATEST)),
      ),
      finds: [
        {
          is: 'warning',
          fixes: BOTH,
          pins: ['"dev", launch_template_version = "3"', 'variable "env" {} variable "launch_template_version"'],
        },
      ],
    },
    'a fallback, where only the literal changes': {
      code: file(
        template(),
        group('for_each = { a = {}, b = { version = "4" } }', attached(`try(each.value.version, ${LATEST})`)),
      ),
      finds: [
        {
          is: 'warning',
          instances: 1,
          fixes: BOTH,
          gives: 'try(each.value.version, aws_launch_template.nodes.latest_version)',
        },
      ],
    },
    'a local that only groups of one template read': {
      code: file(
        template(),
        block('locals', `lt_version = ${LATEST}`),
        namedGroup('a', attached('local.lt_version')),
        namedGroup('b', attached('local.lt_version')),
      ),
      finds: [
        {
          is: 'warning',
          instances: 2,
          says: 'local.lt_version is "$Latest"',
          fixes: BOTH,
          gives: 'lt_version = aws_launch_template.nodes.latest_version',
        },
      ],
    },
    'a local that an autoscaling group reads too': {
      code: file(
        template(),
        block('locals', `lt_version = ${LATEST}`),
        group(attached('local.lt_version')),
        resource('aws_autoscaling_group', 'own', attached('local.lt_version')),
      ),
      finds: [
        {
          is: 'warning',
          fixes: BOTH,
          gives: [
            'lt_version = "$Latest"',
            'version = aws_launch_template.nodes.latest_version',
            'version = local.lt_version',
          ],
        },
      ],
    },
    'a local that groups of two templates read': {
      code: file(
        template(),
        resource('aws_launch_template', 'gpu'),
        block('locals', `lt_version = ${LATEST}`),
        namedGroup('a', attached('local.lt_version')),
        namedGroup('b', attached('local.lt_version', 'id = aws_launch_template.gpu.id')),
      ),
      finds: [
        {
          is: 'warning',
          fixes: BOTH,
          drops: 'lt_version',
          pins: ['nodes.id version = "3"', 'gpu.id version = "5"'],
          gives: [
            'version = aws_launch_template.nodes.latest_version',
            'version = aws_launch_template.gpu.latest_version',
          ],
        },
      ],
    },
    'a map that the template is made from too, where a reference would be a cycle': {
      code: file(
        block('locals', `pools = { a = { version = ${LATEST} } }`),
        template('for_each = local.pools'),
        group('for_each = local.pools', attached('each.value.version', 'id = aws_launch_template.nodes[each.key].id')),
      ),
      finds: [
        {
          is: 'warning',
          fixes: BOTH,
          gives:
            'each.value.version == "$Latest" ? aws_launch_template.nodes[each.key].latest_version : each.value.version',
        },
      ],
    },
    'a default, which a run may still override after the fix': {
      code: file(variable('lt_version', `default = ${LATEST}`), template(), group(attached('var.lt_version'))),
      finds: [
        {
          is: 'warning',
          certain: false,
          says: 'var.lt_version defaults to "$Latest"',
          fixes: BOTH,
          gives: 'var.lt_version == "$Latest" ? aws_launch_template.nodes.latest_version : var.lt_version',
        },
      ],
    },
    'one environment of two': {
      code: file(
        variable('lt_version'),
        template(),
        group(attached('var.lt_version')),
        '//- dev.tfvars',
        `lt_version = ${LATEST}`,
        '//- prod.tfvars',
        'lt_version = "7"',
      ),
      finds: [
        {
          is: 'warning',
          instances: 1,
          fixes: BOTH,
          gives: '? aws_launch_template.nodes.latest_version : var.lt_version',
        },
      ],
    },
    'a template that a data source already reads': {
      code: file(
        block('data "aws_launch_template" "shared"', 'name = "shared"'),
        group(attached(LATEST, 'id = data.aws_launch_template.shared.id')),
      ),
      finds: [
        {
          is: 'warning',
          fixes: ['review use-template-version', 'manual pin-template-version'],
          gives: 'version = data.aws_launch_template.shared.latest_version',
        },
      ],
    },
    'a template in a module that gives its version as an output': {
      code: file(
        localCall('lt'),
        group(attached(LATEST, 'id = module.lt.id')),
        IN_MODULE,
        template(),
        block('output "id"', 'value = aws_launch_template.nodes.id'),
        block('output "newest"', 'value = aws_launch_template.nodes.latest_version'),
      ),
      finds: [{ is: 'warning', fixes: BOTH, gives: 'version = module.lt.newest' }],
    },
    'an outside template under a condition of several lines': {
      code: file(
        variable('a'),
        variable('b'),
        group(
          dynamic(
            'launch_template',
            '(\n  var.a &&\n  var.b\n  ? [1] : []\n)',
            'id = "lt-0abc"',
            `version = ${LATEST}`,
          ),
        ),
      ),
      finds: [{ is: 'warning', fixes: OUTSIDE, gives: 'count = (var.a && var.b) ? 1 : 0' }],
    },
    'an outside template, read only where the group is enabled': {
      code: file(
        block('locals', 'on = true'),
        group(attached(LATEST, 'id = "lt-0abc"'), lifecycle('enabled = local.on')),
      ),
      finds: [{ is: 'warning', fixes: OUTSIDE, gives: ['count = local.on ? 1 : 0', 'workers[0].latest_version'] }],
    },
    "an outside template, read with the group's provider": {
      code: file(group('provider = aws.east', attached(LATEST, 'id = "lt-0abc"'))),
      finds: [
        {
          is: 'warning',
          fixes: OUTSIDE,
          gives: [
            'data "aws_launch_template" "workers" { provider = aws.east id = "lt-0abc" }',
            'version = data.aws_launch_template.workers.latest_version',
          ],
        },
      ],
    },
    "an outside template, read under the block's guard": {
      code: file(
        variable('name', 'default = null'),
        group(
          dynamic(
            'launch_template',
            'var.name != null ? [var.name] : []',
            'name = launch_template.value',
            `version = ${LATEST}`,
          ),
        ),
        '//- terraform.tfvars',
        'name = "shared"',
      ),
      finds: [
        {
          is: 'warning',
          fixes: OUTSIDE,
          gives: [
            'count = var.name != null ? 1 : 0 name = var.name',
            'data.aws_launch_template.workers[0].latest_version',
          ],
        },
      ],
    },
    'outside templates for some instances': {
      code: file(
        block('locals', 'pools = { a = "lt-0a", b = null }'),
        group(
          'for_each = local.pools',
          dynamic('launch_template', 'each.value == null ? [] : [1]', 'id = each.value', `version = ${LATEST}`),
        ),
      ),
      finds: [
        {
          is: 'warning',
          fixes: OUTSIDE,
          gives: 'for_each = { for key, value in local.pools : key => value if value != null }',
        },
      ],
    },
    'a template that some caller may manage, with no data source': {
      code: inModule(LATEST),
      finds: [{ is: 'warning', fixes: ['manual pin-template-version'], gives: 'version = "1"' }],
    },
    'a template that depends on its group, with no reference': {
      code: file(
        template('name = "nodes"', 'depends_on = [aws_eks_node_group.workers]'),
        group(attached(LATEST, 'name = "nodes"')),
      ),
      finds: [{ is: 'warning', fixes: ['manual pin-template-version'] }],
    },
    'an alias that the caller passes': {
      code: file(
        template(),
        localCall('a', GIVEN, `template_version = ${LATEST}`),
        IN_MODULE,
        inModule('var.template_version', variable('template_version')),
      ),
      finds: [{ is: 'warning', fixes: BOTH, gives: 'template_version = aws_launch_template.nodes.latest_version' }],
    },
    "a local module's default, on the call that leaves it": {
      code: file(
        template(),
        markedCall('a', GIVEN),
        localCall('b', GIVEN, 'template_version = "3"'),
        IN_MODULE,
        inModule('var.template_version', variable('template_version', 'default = "$Latest"')),
      ),
      finds: [
        {
          is: 'warning',
          says: 'the module falls back to "$Latest"',
          fixes: PASSED,
          gives: `${GIVEN} template_version = aws_launch_template.nodes.latest_version`,
        },
      ],
    },
    "a local module's fallback, through a local": {
      code: file(
        template(),
        markedCall('a', GIVEN),
        IN_MODULE,
        inModule(
          'local.chosen',
          variable('v', 'default = null'),
          block('locals', 'chosen = var.v != null ? var.v : "$Default"'),
        ),
      ),
      finds: [{ is: 'warning', fixes: PASSED, gives: 'v = aws_launch_template.nodes.default_version' }],
    },
    'an alias that a local module spells out, which gains a variable': {
      code: file(
        template(),
        resource('aws_launch_template', 'gpu'),
        localCall('a', GIVEN),
        localCall('b', 'template_id = aws_launch_template.gpu.id'),
        IN_MODULE,
        inModule(LATEST),
      ),
      finds: [
        {
          is: 'warning',
          instances: 2,
          fixes: PASSED,
          pins: ['nodes.id launch_template_version = "3"', 'gpu.id launch_template_version = "5"'],
          gives: [
            'launch_template_version = aws_launch_template.gpu.latest_version',
            'variable "launch_template_version"',
            'version = var.launch_template_version',
          ],
        },
      ],
    },
    "a local module that one root's template does not settle for another": {
      code: file(
        '//- a/main.tf',
        template(),
        localCall('a', GIVEN).replace('./', '../'),
        '//- b/main.tf',
        localCall('b', 'template_id = "lt-0abc"').replace('./', '../'),
        IN_MODULE,
        inModule(LATEST),
      ),
      finds: [
        { is: 'warning', instances: 1, fixes: ['manual pin-template-version'] },
        { is: 'warning', instances: 1, fixes: ['manual pin-template-version'] },
      ],
    },
    "an installed module's default": {
      code: file(
        template(),
        block('«module "nodes"»', INSTALLED_SOURCE, GIVEN),
        INSTALLED,
        inModule('var.template_version', variable('template_version', 'default = "$Latest"')),
      ),
      finds: [{ is: 'warning', fixes: PASSED, gives: 'template_version = aws_launch_template.nodes.latest_version' }],
    },
    "an alias in the EKS module's entry, for the caller's template": {
      code: file(
        template(),
        eksCall(
          '20.24.0',
          'cluster_name = "shop"',
          `eks_managed_node_groups = {\n  apps = {\n    create_launch_template = false\n    launch_template_id = aws_launch_template.nodes.id\n    launch_template_version = ${LATEST}\n  }\n}`,
        ),
      ),
      finds: [
        { is: 'warning', fixes: BOTH, gives: 'launch_template_version = aws_launch_template.nodes.latest_version' },
      ],
    },
    'a template that sets its own default version': {
      code: file(template('default_version = 2'), group(attached('«"$Default"»'))),
      finds: [{ is: 'warning', fixes: BOTH, gives: 'version = aws_launch_template.nodes.default_version' }],
    },
    'a sensitive version, without printing it': {
      code: file(variable('v', 'sensitive = true', `default = ${LATEST}`), template(), group(attached('var.v'))),
      finds: [{ is: 'warning', says: 'var.v defaults to an alias', fixes: BOTH }],
    },
  },
  quiet: {
    "v18's way to ask for no template, among the defaults": file(
      eksCall(
        '~> 18.0',
        'cluster_name = "shop"',
        'eks_managed_node_group_defaults = { create_launch_template = false, launch_template_name = "" }',
        'eks_managed_node_groups = { apps = {} }',
      ),
    ),
    'open groups that a for hands on to the EKS module': file(
      variable('pools'),
      eksCall(
        '20.37.2',
        'cluster_name = "shop"',
        'eks_managed_node_groups = { for name, pool in var.pools : name => pool }',
      ),
    ),
    'a block that names no template': file(group(attached('"$Latest"', 'id = null'))),
    'the EKS module told to make no template, and given none': file(
      eksCall(
        '20.37.2',
        'cluster_name = "shop"',
        'eks_managed_node_groups = { apps = { create_launch_template = false } }',
      ),
    ),
    "the template's attribute": file(template(), group(attached())),
    'a number': file(template(), group(attached('"3"'))),
    'an autoscaling group': file(template(), resource('aws_autoscaling_group', 'own', attached('"$Latest"'))),
    'an ignored version': file(
      template(),
      group(attached('"$Latest"'), lifecycle('ignore_changes = [launch_template[0].version]')),
    ),
    'an ignored block': file(template(), group(attached('"$Latest"'), lifecycle('ignore_changes = [launch_template]'))),
    'a fallback that cannot be reached': file(
      template(),
      group(attached('coalesce(aws_launch_template.nodes.default_version, "$Default")')),
    ),
    'a block that is never made': file(
      group(dynamic('launch_template', '[]', 'id = "lt-0abc"', 'version = "$Latest"')),
    ),
  },
} satisfies RuleTable;
