// Verdicts that test/terraform cannot ask a real plan for: those where the text alone does not tell.
import { describe, expect, test } from 'vitest';
import {
  attached,
  block,
  eksCall,
  file,
  group,
  IN_MODULE,
  lifecycle,
  localCall,
  moved,
  namedGroup,
  resource,
  template,
  variable,
} from '../rules/hcl';
import { analyse, splitFiles, verdictOf } from '../support/fixture';

function verdicts(before: string, after: string, scope: 'node-groups' | 'all' = 'node-groups') {
  const { changes } = analyse(splitFiles(after), splitFiles(before), { scope });
  return changes.map((change) => verdictOf(change) + (change.standing ? ' always' : ''));
}

const APPS = 'eks_managed_node_groups = { apps = {} }';
const OPEN = variable('x');
const vpc = (cidr: string) => block('module "vpc"', 'source = "acme/vpc/aws"', `cidr = "${cidr}"`);
const subnets = (tier: string, name = 's') => block(`data "aws_subnets" "${name}"`, `tags = { tier = "${tier}" }`);
const access = (key: string) => block('remote_access', `ec2_ssh_key = ${key}`);
const guarded = (key: string) =>
  block(
    'dynamic "remote_access"',
    `for_each = ${key} != null && ${key} != "" ? [1] : []`,
    block('content', `ec2_ssh_key = ${key}`),
  );
const provider = (...lines: string[]) => block('provider "aws"', ...lines);

const perSubnet = (version: string, entry: string, filter = '') => [
  subnets('private'),
  eksCall(
    version,
    'cluster_name = "shop"',
    `${version < '18' ? 'node_groups' : 'eks_managed_node_groups'} = { for id in data.aws_subnets.s.ids : id => { ${entry} } ${filter} }`,
  ),
];
const underOpenKey = (entry: string) => [
  OPEN,
  eksCall('20.31.0', 'cluster_name = "shop"', `eks_managed_node_groups = { "\${var.x}-apps" = { ${entry} } }`),
];

const CASES: Record<string, [before: string[], after: string[], expected: string[]]> = {
  'an open input under another name': [
    [OPEN, group('ami_type = var.x')],
    [OPEN, block('locals', 'y = var.x'), group('ami_type = local.y')],
    [],
  ],
  'an edit beside a variable that a wrapper declares': [
    [group('node_group_name = "${var.env}-a"')],
    [group('node_group_name = "${var.env}-a"', 'labels = { team = "shop" }')],
    ['update'],
  ],
  'other text around such a variable': [
    [group('node_group_name = "${var.env}-a"')],
    [group('node_group_name = "${var.env}-b"')],
    ['replace'],
  ],
  'one such variable for another, as while a name is being typed': [
    [group('ami_type = var.image')],
    [group('ami_type = var.ima')],
    ['may unknown'],
  ],
  'such a variable, with another value in a var file': [
    [group('ami_type = var.image'), '//- terraform.tfvars', 'image = "a"'],
    [group('ami_type = var.image'), '//- terraform.tfvars', 'image = "b"'],
    ['may unknown'],
  ],
  'a size, for a group in each of some unknown subnets': [
    perSubnet('20.31.0', 'max_size = 3'),
    perSubnet('20.31.0', 'max_size = 4'),
    ['update'],
  ],
  'an instance type for such groups': [
    perSubnet('20.31.0', 'instance_types = ["m5.large"]'),
    perSubnet('20.31.0', 'instance_types = ["m6i.large"]'),
    ['replace'],
  ],
  'a version for such groups, in v17': [
    perSubnet('17.24.0', 'version = "1.29", create_launch_template = true'),
    perSubnet('17.24.0', 'version = "1.30", create_launch_template = true'),
    ['roll'],
  ],
  'a size for such groups behind a filter': [
    perSubnet('20.31.0', 'max_size = 3', 'if id != "a"'),
    perSubnet('20.31.0', 'max_size = 4', 'if id != "a"'),
    ['update'],
  ],
  'a size, for a group under an unknown key': [underOpenKey('max_size = 3'), underOpenKey('max_size = 4'), ['update']],
  'other keys for the same unknown elements': [
    [OPEN, group('for_each = { for pool in var.x : pool.name => pool }')],
    [OPEN, group('for_each = { for pool in var.x : pool.zone => pool }')],
    ['may unknown'],
  ],
  'a key taken from a map that has other keys in some workspaces': [
    [group('for_each = merge({ a = 1, b = 1 }, terraform.workspace == "live" ? { c = 1 } : {})')],
    [group('for_each = merge({ a = 1 }, terraform.workspace == "live" ? { c = 1 } : {})')],
    ['destroy'],
  ],
  'a key taken from a map that may be an open input instead': [
    [OPEN, variable('y'), group('for_each = var.y ? { a = 1, b = 1 } : var.x')],
    [OPEN, variable('y'), group('for_each = var.y ? { a = 1 } : var.x')],
    ['may unknown'],
  ],
  'a for_each over an open input, newly added': [
    [OPEN, group()],
    [OPEN, group('for_each = var.x')],
    ['may unknown', 'destroy'],
  ],
  'one template written two ways': [
    [OPEN, group('node_group_name = "${var.x}-a-b"')],
    [OPEN, block('locals', 'y = "${var.x}-a"'), group('node_group_name = "${local.y}-b"')],
    [],
  ],
  'other text around an open input': [
    [OPEN, group('node_group_name = "${var.x}-a"')],
    [OPEN, group('node_group_name = "${var.x}-b"')],
    ['replace'],
  ],
  'a literal for an open input': [[OPEN, group('ami_type = var.x')], [OPEN, group('ami_type = "a"')], ['may replace']],
  'a root default': [
    [variable('x', 'default = "a"'), group('ami_type = var.x')],
    [variable('x', 'default = "b"'), group('ami_type = var.x')],
    ['may replace'],
  ],
  'one branch of an open condition': [
    [OPEN, group('ami_type = var.x ? "a" : "b"')],
    [OPEN, group('ami_type = var.x ? "a" : "c"')],
    ['may replace'],
  ],
  'the default, newly written': [[group()], [group('capacity_type = "ON_DEMAND"')], ['may unknown']],
  'the default, no longer ignored': [
    [group('disk_size = 20', lifecycle('ignore_changes = all'))],
    [group('disk_size = 20', lifecycle('ignore_changes = [cluster_name]'))],
    ['may unknown'],
  ],
  '`all` in a list, where it is no keyword': [
    [group('disk_size = 20', lifecycle('ignore_changes = [all]'))],
    [group('disk_size = 30', lifecycle('ignore_changes = [all]'))],
    ['replace'],
  ],
  'our own guard around an open key': [[OPEN, group(access('var.x'))], [OPEN, group(guarded('var.x'))], []],
  'a subnet added to unknown ones': [
    [resource('aws_subnet', 'a'), resource('aws_subnet', 'b'), group('subnet_ids = [aws_subnet.a.id]')],
    [
      resource('aws_subnet', 'a'),
      resource('aws_subnet', 'b'),
      group('subnet_ids = [aws_subnet.b.id, aws_subnet.a.id]'),
    ],
    ['replace'],
  ],
  'sorting an unknown set': [
    [subnets('a'), group('subnet_ids = data.aws_subnets.s.ids')],
    [subnets('a'), group('subnet_ids = sort(data.aws_subnets.s.ids)')],
    [],
  ],
  'a renamed data source': [
    [subnets('a'), group('subnet_ids = data.aws_subnets.s.ids')],
    [subnets('a', 't'), group('subnet_ids = data.aws_subnets.t.ids')],
    [],
  ],
  'another question to a data source': [
    [subnets('a'), group('subnet_ids = data.aws_subnets.s.ids')],
    [subnets('b'), group('subnet_ids = data.aws_subnets.s.ids')],
    ['may replace'],
  ],
  'an input of a module that cannot be followed': [
    [vpc('a'), group('subnet_ids = module.vpc.ids')],
    [vpc('b'), group('subnet_ids = module.vpc.ids')],
    ['may unknown'],
  ],
  'the same, when the group does not read it': [[vpc('a'), group()], [vpc('b'), group()], []],
  'a moved template': [
    [template('name = "a"'), group(attached())],
    [
      template('name = "a"').replace('"nodes"', '"lt"'),
      group(attached().replaceAll('.nodes.', '.lt.')),
      moved('aws_launch_template.nodes', 'aws_launch_template.lt'),
    ],
    [],
  ],
  'a circle of moved blocks': [
    [namedGroup('a')],
    [
      namedGroup('a'),
      moved('aws_eks_node_group.a', 'aws_eks_node_group.b'),
      moved('aws_eks_node_group.b', 'aws_eks_node_group.a'),
    ],
    [],
  ],
  'an import': [
    [resource('aws_vpc', 'v')],
    [group(), block('import', 'to = aws_eks_node_group.workers', 'id = "shop:w"')],
    ['may unknown'],
  ],
  'a half-typed value': [[group('ami_type = "a"')], [group('ami_type = "b')], ['may unknown']],
  'a half-typed line in a module call': [
    [eksCall('20.24.0', APPS)],
    [eksCall('20.24.0', '"payments', APPS)],
    // The cluster and the group.
    ['may unknown', 'may unknown'],
  ],
  'a half-typed name in a module call that starts none of its inputs': [
    [eksCall('20.24.0', APPS)],
    [eksCall('20.24.0', 'payments', APPS)],
    [],
  ],
  'a half-typed name in a module call that may become the defaults of its groups': [
    [eksCall('20.24.0', APPS)],
    [eksCall('20.24.0', 'eks_managed_node_group_d', APPS)],
    ['may unknown'],
  ],
  'a half-typed name in a condition': [[group('count = 1')], [group('count = var.enab ? 1 : 0')], ['may unknown']],
  'a removed region': [[group('region = "a"')], [group()], ['may unknown']],
  'a subnet added to a set of unknown ones': [
    [resource('aws_subnet', 'a'), resource('aws_subnet', 'b'), group('subnet_ids = toset([aws_subnet.a.id])')],
    [
      resource('aws_subnet', 'a'),
      resource('aws_subnet', 'b'),
      group('subnet_ids = toset([aws_subnet.b.id, aws_subnet.a.id])'),
    ],
    ['replace'],
  ],
  'a module that can no longer be followed': [
    [localCall('n'), IN_MODULE, group()],
    [block('module "n"', 'source = "acme/n/aws"')],
    ['may unknown'],
  ],
  'keys that become unknown': [
    [group('for_each = toset(["a"])')],
    [OPEN, group('for_each = var.x')],
    ['may unknown', 'may unknown'],
  ],
  'a count that comes to rest on an input': [
    [group('count = 1')],
    [OPEN, group('count = var.x ? 1 : 0')],
    ['may destroy'],
  ],
  'a group that is off by default': [
    [variable('on', 'default = false'), group('count = var.on ? 1 : 0', 'ami_type = "a"')],
    [variable('on', 'default = false'), group('count = var.on ? 1 : 0', 'ami_type = "b"')],
    ['may replace'],
  ],
  "the provider's region": [[provider('region = "a"'), group()], [provider('region = "b"'), group()], ['may unknown']],
  'a label beside an empty remote_access': [
    [group(access('null'))],
    [group(access('null'), 'labels = { a = "b" }')],
    ['replace always'],
  ],
  'a timestamp in a tag': [
    [group('tags = { at = timestamp() }')],
    [group('tags = { at = timestamp() }')],
    ['update always'],
  ],
};

describe('the verdict on', () => {
  test.each(Object.entries(CASES))('%s', (_title, [before, after, expected]) => {
    expect(verdicts(file(...before), file(...after))).toEqual(expected);
  });
});

test('a var file that cannot be read is a problem, and casts no doubt on what the edit leaves alone', () => {
  const labelled = (team: string) => splitFiles(file(OPEN, group('ami_type = var.x', `labels = { team = "${team}" }`)));
  const { changes, problems } = analyse(labelled('b'), labelled('a'), { varFiles: ['/project/secret.tfvars'] });
  expect(problems).toMatchObject([{ kind: 'unreadable' }]);
  expect(changes).toMatchObject([{ effect: 'update', certain: true, causes: [{ argument: 'labels' }] }]);
});

test('a cause names things as its module does, and never shows one text on both sides', () => {
  const called = (cidr: string) =>
    splitFiles(file(localCall('pool'), IN_MODULE, vpc(cidr), group('subnet_ids = module.vpc.subnets')));
  const [change] = analyse(called('b'), called('a')).changes;
  expect(change?.causes).toMatchObject([{ before: 'module.vpc.subnets', after: '(may differ)' }]);
});

test('a cause shows any element of a collection as a splat', () => {
  const zoned = (subnet: string) =>
    splitFiles(file(subnets('a'), group('for_each = toset(data.aws_subnets.s.ids)', `subnet_ids = [${subnet}]`)));
  const [change] = analyse(zoned('each.value'), zoned('"subnet-a"')).changes;
  expect(change?.causes[0]?.after).toMatch(/data\.aws_subnets\.s\.ids\)?\[\*\]/);
});

test('other resources are listed only with the scope "all"', () => {
  const [before, after] = ['a', 'b'].map((name) => file(resource('aws_iam_role', 'r', `name = "${name}"`)));
  expect([verdicts(before!, after!), verdicts(before!, after!, 'all')]).toEqual([[], ['replace']]);
});

test('an acceptance counts until the baseline has it', () => {
  const sized = (type: string, comment = '') => splitFiles(file(group(comment, `ami_type = "${type}"`)));
  const ACCEPT = '# steadyplan:ignore edit-replaces-group -- planned';
  const outcome = (after: ReturnType<typeof sized>, before: typeof after) => {
    const { changes, findings } = analyse(after, before);
    return [findings.length, changes[0]?.accepted];
  };
  expect(outcome(sized('b', ACCEPT), sized('a'))).toEqual([0, true]);
  expect(outcome(sized('c', `\n\n${ACCEPT}`), sized('b', ACCEPT))).toEqual([1, false]);
  expect(outcome(sized('c', `${ACCEPT} again`), sized('b', ACCEPT))).toEqual([0, true]);
});

describe('text that is the same is still compared when', () => {
  const reading = (text: string) => [
    localCall('n'),
    IN_MODULE,
    block('locals', 'type = trimspace(file("type.txt"))'),
    group('ami_type = local.type'),
    '//- type.txt',
    text,
  ];
  const giving = (value: string) => [
    localCall('n', 'for_each = toset(["a"])'),
    group('for_each = module.n', 'ami_type = each.value.type'),
    IN_MODULE,
    block('output "type"', `value = "${value}"`),
  ];
  const tagging = (team: string) => [
    provider(block('default_tags', `tags = { team = "${team}" }`)),
    localCall('n'),
    IN_MODULE,
    template(),
    group(attached()),
  ];
  const reordering = (ids: string) => [
    resource('aws_eks_cluster', 'c', block('vpc_config', `subnet_ids = ${ids}`)),
    group('ami_type = one(aws_eks_cluster.c.vpc_config[0].subnet_ids)'),
  ];
  const aliased = (size: string) => [
    template('name = "t"', `instance_type = "${size}"`),
    localCall('n'),
    IN_MODULE,
    group(attached('"$Latest"', 'name = "t"')),
  ];

  test.each([
    ['a file that it reads changes', reading('a'), reading('b'), ['replace']],
    ['an output behind each.value changes', giving('a'), giving('b'), ['replace']],
    ["the provider's default tags change", tagging('a'), tagging('b'), ['may update']],
    ['an argument that it reads from a resource changes', reordering('["a"]'), reordering('["b"]'), ['replace']],
    ['a template that it follows by name changes', aliased('a'), aliased('b'), ['roll']],
  ])('%s', (_title, before, after, expected) => expect(verdicts(file(...before), file(...after))).toEqual(expected));
});

test("a cause leaves its own module out of references, but not out of the user's text", () => {
  const inModule = (suffix: string, role: string) =>
    splitFiles(
      file(
        localCall('n'),
        IN_MODULE,
        resource('aws_iam_role', 'a'),
        resource('aws_iam_role', 'b'),
        group(`ami_type = "module.n.${suffix}"`, `node_role_arn = aws_iam_role.${role}.arn`),
      ),
    );
  const { changes } = analyse(inModule('y', 'b'), inModule('x', 'a'));
  expect(changes[0]!.causes.map(({ after }) => after)).toEqual(['"module.n.y"', 'aws_iam_role.b.arn']);
});
