import { describe, expect, test } from 'vitest';
import { group, hoverOn } from '../support/hover';

const WORKERS = '`aws_eks_node_group.workers`';
const template = (body: string, version = 'aws_launch_template.t.latest_version') =>
  `resource "aws_launch_template" "t" {\n${body}\n}\n` +
  group(`launch_template {\n id = aws_launch_template.t.id\n version = ${version}\n}`);

describe('what feeds a node group', () => {
  const users = group('capacity_type = local.type') + group('capacity_type = var.type', 'batch') + group('', 'other');
  const places = {
    variable: 'variable "type"',
    reference: 'var.type',
    entry: 'type',
  };

  test.each(['variable', 'reference', 'entry'] as const)('a %s names every group that it replaces', (place) => {
    const at = { ...places, [place]: `«${places[place]}»` };
    const hover = hoverOn(
      `${at.variable} {}\nlocals {\n type = ${at.reference}\n}\n${users}//- terraform.tfvars\n${at.entry} = "SPOT"`,
    );
    expect(hover?.split('\n')).toEqual([
      '**Changing this replaces 2 node groups.**',
      '',
      `- ${WORKERS}: \`capacity_type = "SPOT"\``,
      '- `aws_eks_node_group.batch`: `capacity_type = "SPOT"`',
    ]);
  });

  test('a local names only the groups that read it', () => {
    const hover = hoverOn(`variable "type" {}\nlocals {\n «type» = var.type\n}\n${users}`);
    expect(hover).toBe(`**Changing this replaces a node group.**\n\n- ${WORKERS}: \`capacity_type = var.type\``);
  });

  test('an entry of a map names its own instance and argument', () => {
    const hover = hoverOn(`locals {
  pools = {
    a = { «types» = ["m5.large"], disk = 1 }
    b = { types = ["m5.large"], disk = 1 }
  }
}
${group('for_each = local.pools\ninstance_types = each.value.types\ndisk_size = each.value.disk')}`);
    expect(hover?.split('\n\n')).toEqual([
      '**Changing this replaces a node group.**',
      '- `aws_eks_node_group.workers["a"]`: `instance_types = ["m5.large"]`',
      'The order matters: reordering the list counts as a change.',
    ]);
  });

  test.each([
    ['a condition', group('capacity_type = var.x == "a" ? "SPOT" : "ON_DEMAND"'), '`capacity_type`'],
    [
      'a dynamic block that makes nothing now',
      group('dynamic "remote_access" {\n for_each = var.x == "b" ? [1] : []\n content {\n }\n}'),
      '`remote_access`',
    ],
  ])('%s may replace it', (_title, text, way) => {
    expect(hoverOn(`«variable "x"» { default = "a" }\n${text}`)).toBe(
      `**Changing this may replace a node group.**\n\n- ${WORKERS}: ${way}`,
    );
  });

  test.each([
    [
      "a role's name",
      `resource "aws_iam_role" "r" {\n name = var.x\n}\n${group('node_role_arn = aws_iam_role.r.arn')}`,
      '`node_role_arn` through `aws_iam_role.r`',
    ],
    [
      'a keeper',
      `resource "random_pet" "p" {\n keepers = { x = var.x }\n}\n${group('node_group_name = "w-${random_pet.p.id}"')}`,
      '`node_group_name` through `random_pet.p`',
    ],
    [
      "the range of the subnet's VPC",
      `resource "aws_vpc" "v" {\n cidr_block = var.x\n}\nresource "aws_subnet" "s" {\n vpc_id = aws_vpc.v.id\n}\n` +
        group('subnet_ids = [aws_subnet.s.id]'),
      '`subnet_ids` through `aws_subnet.s`',
    ],
    [
      'a tag of something that a lookup of its subnets waits for',
      `resource "aws_iam_role" "r" {\n tags = { a = var.x }\n}\ndata "aws_subnets" "s" {\n depends_on = [aws_iam_role.r]\n}\n` +
        group('subnet_ids = data.aws_subnets.s.ids'),
      '`subnet_ids` through `data.aws_subnets.s`',
    ],
  ])('%s replaces it', (_title, text, way) => {
    expect(hoverOn(`«variable "x"» { default = "a" }\n${text}`)).toBe(
      `**Changing this replaces a node group.**\n\n- ${WORKERS}: ${way}`,
    );
  });

  test('a version rolls it', () => {
    expect(hoverOn(`«variable "x"» {}\n${group('version = var.x')}`)).toContain('rolls every node of a node group');
  });

  test('a group that may be destroyed is named beside one that is replaced', () => {
    const counted = group('count = var.x', 'spare');
    expect(hoverOn(`«variable "x"» { default = 1 }\n${group('disk_size = var.x')}\n${counted}`)).toMatch(
      /replaces a node group[^]*workers[^]*may destroy a node group[^]*spare/,
    );
  });

  test('an argument of a template that the group follows rolls it', () => {
    const hover = hoverOn(template('«image_id» = "ami-1"'));
    expect(hover).toContain('`image_id` updates the resource in place');
    expect(hover).toContain(`rolls every node of a node group.**\n\n- ${WORKERS}: \`launch_template.version\` through`);
    const byDefault = template(
      'image_id = var.x\nupdate_default_version = true',
      'aws_launch_template.t.default_version',
    );
    expect(hoverOn(`«variable "x"» {}\n${byDefault}`)).toContain('rolls every node');
  });

  test.each([
    ['a label', group('labels = { a = var.x }')],
    ['nothing', group('disk_size = 1')],
    ['an ignored argument', group('disk_size = var.x\nlifecycle {\n ignore_changes = [disk_size]\n}')],
    [
      "a role's tags",
      `resource "aws_iam_role" "r" {\n tags = var.x\n}\n${group('node_role_arn = aws_iam_role.r.arn')}`,
    ],
    ["a template's own tags", template('tags = var.x')],
    ['a template whose version is pinned', template('image_id = var.x', '3')],
    ['a template whose default stays', template('image_id = var.x', 'aws_launch_template.t.default_version')],
    [
      "another module's variable of that name",
      `module "m" {\n source = "./m"\n x = 1\n}\n//- m/main.tf\nvariable "x" {}\n${group('disk_size = var.x')}`,
    ],
    [
      'nothing, beside resources that read each other',
      `resource "aws_subnet" "a" {\n vpc_id = aws_subnet.b.id\n}\nresource "aws_subnet" "b" {\n vpc_id = aws_subnet.a.id\n}\n` +
        group('subnet_ids = [aws_subnet.a.id]'),
    ],
  ])('a variable that feeds %s has no hover', (_title, text) => {
    expect(hoverOn(`«variable "x"» {}\n${text}`)).toBeUndefined();
  });

  test.each([
    'local.pools != null ? local.pools : {}',
    'coalesce(local.pools, {})',
    'length(local.pools) > 0 ? local.pools : {}',
  ])('a test of the whole map does not make every entry feed every argument: %s', (pools) => {
    const users = group(`for_each = ${pools}\ndisk_size = each.value.disk`);
    expect(hoverOn(`locals {\n pools = { a = { «role» = 1, disk = 1 } }\n}\n${users}`)).toBeUndefined();
  });

  test('a var-file entry that another overrides has no hover', () => {
    const files = '//- terraform.tfvars\n«x» = 1\n//- z.auto.tfvars\nx = 2';
    expect(hoverOn(`variable "x" {}\n${group('disk_size = var.x')}${files}`)).toBeUndefined();
  });

  test('a sensitive value stays hidden', () => {
    const text = `variable "x" { sensitive = true }\n${group('node_group_name = var.x')}//- terraform.tfvars\n«x» = "hunter2"`;
    expect(hoverOn(text)).toContain('`node_group_name = (sensitive)`');
  });

  test('a long list of groups is cut short', () => {
    const hover = hoverOn(`«variable "x"» {}\n${group('count = 30\ndisk_size = var.x')}`);
    expect(hover).toMatch(/replaces 30 node groups[^]*\[7\][^\n]*\n- and 22 more$/);
  });
});

describe('the inputs of terraform-aws-modules/eks', () => {
  const call = (inputs: string) =>
    `module "eks" {\n source = "terraform-aws-modules/eks/aws"\n version = "20.31.0"\n cluster_name = "c"\n${inputs}\n}`;
  const entry = (line: string) => call(`eks_managed_node_groups = {\n apps = {\n${line}\n}\n other = {}\n}`);

  test.each([
    [
      '«instance_types» = ["m5.large"]',
      'replaces a node group.**\n\n- `apps` of `module.eks`: `instance_types = ["m5.large"]`',
    ],
    ['«max_size» = 5', 'updates a node group in place.**\n\n- `apps` of `module.eks`: `scaling_config.max_size = 5`'],
    ['«desired_size» = 2', 'plans nothing'],
    ['«key_name» = "ops"', '`launch_template.version` through its `aws_launch_template`'],
  ])('%s', (line, expected) => expect(hoverOn(entry(line))).toContain(expected));

  test.each(['20.31.0', '21.3.0'])('an entry of v%s has no part in the arguments beside it', (version) => {
    const hover = hoverOn(entry('«max_size» = 5\ninstance_types = ["m5.large"]').replace('20.31.0', version));
    expect(hover).toMatch(/^\*\*Changing this updates a node group in place[^]*max_size = 5`$/);
  });

  test('a default names the groups that do not override it', () => {
    const hover = hoverOn(
      call(
        'eks_managed_node_group_defaults = { «capacity_type» = "SPOT" }\neks_managed_node_groups = {\n a = {}\n b = { capacity_type = "ON_DEMAND" }\n}',
      ),
    );
    expect(hover).toContain('- `a` of `module.eks`: `capacity_type = "SPOT"`');
    expect(hover).not.toContain('`b`');
  });
});
