// Edits that replace a group, each as `«old→new»`, for "Move the instance type to the launch template".
import {
  attached,
  block,
  CREATE_FIRST,
  eksApps,
  file,
  group,
  IN_MODULE,
  lifecycle,
  localCall,
  namedGroup,
  resource,
  template,
  variable,
} from './hcl';

interface MoveCase {
  readonly code: string;
  /** Text that the files hold after the fix. Runs of white space compare as one space. */
  readonly gives: readonly string[];
  /** Part of the fix's title. */
  readonly title?: string;
}

const TYPES = 'instance_types = ["«m5→m6i».large"]';
const NAMED = 'node_group_name = "workers"';
const POOLS = block('locals', 'pools = { apps = "«m5→m6i».large" }');
const PER_POOL = ['for_each = local.pools', 'instance_types = [each.value]'];
const OWN = 'aws_launch_template.nodes[each.key]';

export const MOVED: Record<string, MoveCase> = {
  'a group with no template': {
    code: file(group(NAMED, TYPES)),
    title:
      'Move the instance type to a new launch template (replaces the group once, old nodes go first; later type changes roll it)',
    gives: [
      `${NAMED} launch_template { id = aws_launch_template.workers.id version = aws_launch_template.workers.latest_version } }`,
      'resource "aws_launch_template" "workers" { name_prefix = "workers-" instance_type = "m6i.large" }',
    ],
  },
  'a group that creates first, with a comment on its type': {
    code: file(group('# Sized for the sale.', `${TYPES} # two cores`, CREATE_FIRST)),
    title: 'once, new nodes come first',
    gives: ['latest_version } lifecycle {', '# Sized for the sale. instance_type = "m6i.large" # two cores'],
  },
  'a group with a template of its own': {
    code: file(template('name = "nodes"', 'key_name = "ops"'), group(NAMED, TYPES, attached())),
    title: 'Move the instance type to the launch template (replaces the group once',
    gives: ['name = "nodes" instance_type = "m6i.large" key_name', 'instance_types = []'],
  },
  'a list in a var file': {
    code: file(variable('types'), group('instance_types = var.types'), '//- terraform.tfvars', TYPES.slice(9)),
    gives: ['instance_type = one(var.types)'],
  },
  'a for_each, in another region, beside a template of the same label': {
    code: file(POOLS, resource('aws_launch_template', 'workers'), group('provider = aws.east', ...PER_POOL)),
    gives: [
      '"workers_2" { for_each = local.pools provider = aws.east name_prefix = "workers-" instance_type = each.value }',
      'id = aws_launch_template.workers_2[each.key].id',
    ],
  },
  'a module that is edited itself, and an output of something else': {
    code: file(
      localCall('apps'),
      IN_MODULE,
      group('count = 1', TYPES),
      block('output "arn"', 'value = aws_eks_node_group.workers[0].arn'),
    ),
    gives: ['instance_type = "m6i.large"'],
  },
  "OpenTofu's enabled": {
    code: file(block('locals', 'on = true'), group(TYPES, lifecycle('enabled = local.on'))),
    gives: ['aws_launch_template.workers[0].id', '"workers" { count = local.on ? 1 : 0'],
  },
  'a count': { code: file(group('count = 2', TYPES)), gives: ['aws_launch_template.workers[count.index].id'] },
  'a template for each key': {
    code: file(
      POOLS,
      template('for_each = local.pools'),
      group(...PER_POOL, attached(`${OWN}.latest_version`, `id = ${OWN}.id`)),
    ),
    gives: ['for_each = local.pools instance_type = each.value }'],
  },
};

export const NOT_MOVED: Record<string, string> = {
  'two types': file(group('instance_types = ["m5.large"«→, "m6i.large"»]')),
  'another argument': file(group('instance_types = ["m5.large"]', 'capacity_type = "«ON_DEMAND→SPOT»"')),
  'a disk size, which EKS refuses beside a template': file(group(TYPES, 'disk_size = 50')),
  'remote access, likewise': file(group(TYPES, block('remote_access', 'ec2_ssh_key = "ops"'))),
  'a name that the successor would find taken': file(group(NAMED, TYPES, CREATE_FIRST)),
  prevent_destroy: file(group(TYPES, lifecycle('prevent_destroy = true'))),
  'a name that is made from the type': file(
    block('locals', 'family = "«m5→m6i»"'),
    group('node_group_name = local.family', 'instance_types = ["${local.family}.large"]'),
  ),
  'a template that another group has too': file(template(), group(TYPES, attached()), namedGroup('jobs', attached())),
  'a template that another group finds by its name': file(
    template('name = "nodes"'),
    group(TYPES, attached()),
    namedGroup('jobs', attached('"$Latest"', 'name = "nodes"')),
  ),
  'a pinned version of the template': file(template(), group(TYPES, attached('3'))),
  'a template that is kept elsewhere': file(group(TYPES, attached('3', 'id = "lt-1"'))),
  'one template for instances with types of their own': file(POOLS, template(), group(...PER_POOL, attached())),
  'an instance that the edit leaves alone': file(
    block('locals', 'pools = { apps = "«m5→m6i».large", jobs = "c5.large" }'),
    group(...PER_POOL),
  ),
  'an environment that the edit leaves alone': file(
    variable('types'),
    group('instance_types = var.types'),
    '//- dev.tfvars\ntypes = ["t3.large"]',
    '//- prod.tfvars',
    TYPES.slice(9),
  ),
  "one caller's input, as others may be out of sight": file(
    localCall('apps', TYPES),
    IN_MODULE,
    variable('instance_types'),
    group('instance_types = var.instance_types'),
  ),
  'a var file that a run has to name, likewise': file(
    variable('types'),
    group('instance_types = var.types'),
    '//- prod.tfvars',
    TYPES.slice(9),
  ),
  'a type that another input would keep': file(
    variable('env'),
    group('instance_types = [var.env == "prod" ? "m5.4xlarge" : "«m5→m6i».large"]'),
    '//- terraform.tfvars\nenv = "dev"',
  ),
  'a group that ignores its template': file(
    template(),
    group(TYPES, attached(), lifecycle('ignore_changes = [launch_template]')),
  ),
  "a group that would ignore a new template's version": file(
    group(TYPES, lifecycle('ignore_changes = [launch_template[0].version]')),
  ),
  'a template that ignores its type': file(
    template(lifecycle('ignore_changes = [instance_type]')),
    group(TYPES, attached()),
  ),
  'types that an output reads': file(
    group(TYPES),
    block('output "type"', 'value = aws_eks_node_group.workers.instance_types[0]'),
  ),
  'a group that is handed on whole': file(group(TYPES), block('output "group"', 'value = aws_eks_node_group.workers')),
  'the EKS module, whose template takes no type': file(eksApps('20.24.0', '"1.31"', TYPES)),
};
