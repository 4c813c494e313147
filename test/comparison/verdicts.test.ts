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
  namedGroup,
  resource,
  template,
  variable,
} from '../rules/hcl';
import { analyse, splitFiles } from '../support/fixture';

function verdicts(before: string, after: string, scope: 'node-groups' | 'all' = 'node-groups') {
  const { analysis } = analyse(splitFiles(after), splitFiles(before), { scope });
  const changes = analysis.roots().flatMap((root) => analysis.report(root).changes);
  return changes.map(
    ({ effect, certain, standing }) => `${certain ? '' : 'may '}${effect}${standing ? ' always' : ''}`,
  );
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
const moved = (from: string, to: string) => block('moved', `from = ${from}`, `to = ${to}`);
const provider = (...lines: string[]) => block('provider "aws"', ...lines);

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
    [eksCall('20.24.0', 'payments', APPS)],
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
  const { analysis } = analyse(labelled('b'), labelled('a'), { varFiles: ['/project/secret.tfvars'] });
  const { changes, problems } = analysis.report('/project');
  expect(problems).toMatchObject([{ kind: 'unreadable' }]);
  expect(changes).toMatchObject([{ effect: 'update', certain: true, causes: [{ argument: 'labels' }] }]);
});

test('a cause names things as its module does, and never shows one text on both sides', () => {
  const called = (cidr: string) =>
    splitFiles(file(localCall('pool'), IN_MODULE, vpc(cidr), group('subnet_ids = module.vpc.subnets')));
  const [change] = analyse(called('b'), called('a')).analysis.report('/project').changes;
  expect(change?.causes).toMatchObject([{ before: 'module.vpc.subnets', after: '(may differ)' }]);
});

test('other resources are listed only with the scope "all"', () => {
  const [before, after] = ['a', 'b'].map((name) => file(resource('aws_iam_role', 'r', `name = "${name}"`)));
  expect([verdicts(before!, after!), verdicts(before!, after!, 'all')]).toEqual([[], ['replace']]);
});

test('an acceptance counts until the baseline has it', () => {
  const sized = (type: string, comment = '') => splitFiles(file(group(comment, `ami_type = "${type}"`)));
  const ACCEPT = '# steadyplan:ignore edit-replaces-group -- planned';
  const outcome = (after: ReturnType<typeof sized>, before: typeof after) => {
    const { analysis, findings } = analyse(after, before);
    return [findings.length, analysis.report('/project').changes[0]?.accepted];
  };
  expect(outcome(sized('b', ACCEPT), sized('a'))).toEqual([0, true]);
  expect(outcome(sized('c', `\n\n${ACCEPT}`), sized('b', ACCEPT))).toEqual([1, false]);
  expect(outcome(sized('c', `${ACCEPT} again`), sized('b', ACCEPT))).toEqual([0, true]);
});
