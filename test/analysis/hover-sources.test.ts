import { describe, expect, test } from 'vitest';
import { group, hoverOn } from '../support/hover';

const opening = (fixture: string) => hoverOn(fixture)?.split('\n')[0];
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
    const name = place === 'entry' ? 'type' : 'var.type';
    expect(hover?.split('\n\n')).toEqual([
      `**Changing \`${name}\` replaces node groups \`workers\` and \`batch\`; old nodes go first.** Now: \`capacity_type = "SPOT"\``,
      '**Way around:** Add the new group beside the old one, then drain and remove the old one.',
    ]);
  });

  test('a value that is wrapped in a list gets the advice on that list', () => {
    const hover = hoverOn(
      `variable "x" {}\n${group('instance_types = [var.x]')}//- terraform.tfvars\n«x» = "m5.large"`,
    );
    expect(hover).toMatch(/Now: `instance_types = \["m5.large"\]`[^]*Way around:\*\* Add the new group/);
  });

  test('one group in two environments is one group', () => {
    const files = '//- dev.tfvars\nx = 20\n//- prod.tfvars\nx = 50';
    expect(opening(`«variable "x"» {}\n${group('disk_size = var.x')}${files}`)).toContain('node group `workers` (');
  });

  test('a local names only the groups that read it', () => {
    expect(opening(`variable "type" {}\nlocals {\n «type» = var.type\n}\n${users}`)).toContain(
      'replaces node group `workers`; old nodes go first.** Now: `capacity_type = var.type`',
    );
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
      '**Changing `types` replaces node group `a`; old nodes go first.** Now: `instance_types = ["m5.large"]`',
      expect.stringContaining('The order matters'),
      expect.stringContaining('a single type on a launch template (`instance_type`), along with `disk_size`.'),
    ]);
  });

  test('a map names the keys in it that replace', () => {
    const users = group('disk_size = local.pool.disk\nlabels = { tier = local.pool.tier }');
    expect(hoverOn(`locals {\n «pool» = { disk = 1, tier = "web" }\n}\n${users}`)).toBe(
      '**Changing `pool` may replace node group `workers`.** Of what it holds, `disk` would.',
    );
  });

  test('a variable that is part of a key destroys, whatever else it feeds', () => {
    const users = group('for_each = { for zone in ["a"] : "${var.x}-${zone}" => zone }\nlabels = { x = var.x }');
    const text = `variable "x" {}\n${users}//- terraform.tfvars\nx = "prod"`;
    expect(hoverOn(text.replace('variable "x"', '«$&»'))).toBe('**Changing `var.x` destroys node group `prod-a`.**');
    expect(hoverOn(text.replace('{ x =', '{ «x» ='))).toBe('**Changing `x` updates node group `prod-a` in place.**');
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
      `**Changing \`var.x\` may replace node group \`workers\`.** It gets there through ${way}.`,
    );
  });

  test.each([
    [
      "a role's name",
      `resource "aws_iam_role" "r" {\n name = var.x\n}\n${group('node_role_arn = aws_iam_role.r.arn')}`,
      '`aws_iam_role.r`',
    ],
    [
      'a keeper',
      `resource "random_pet" "p" {\n keepers = { x = var.x }\n}\n${group('node_group_name = "w-${random_pet.p.id}"')}`,
      '`random_pet.p`',
    ],
    [
      "the range of the subnet's VPC",
      `resource "aws_vpc" "v" {\n cidr_block = var.x\n}\nresource "aws_subnet" "s" {\n vpc_id = aws_vpc.v.id\n}\n` +
        group('subnet_ids = [aws_subnet.s.id]'),
      '`aws_subnet.s`',
    ],
    [
      'a tag of something that a lookup of its subnets waits for',
      `resource "aws_iam_role" "r" {\n tags = { a = var.x }\n}\ndata "aws_subnets" "s" {\n depends_on = [aws_iam_role.r]\n}\n` +
        group('subnet_ids = data.aws_subnets.s.ids'),
      '`data.aws_subnets.s`',
    ],
  ])('%s replaces it', (_title, text, way) => {
    expect(opening(`«variable "x"» { default = "a" }\n${text}`)).toBe(
      `**Changing \`var.x\` replaces node group \`workers\`; old nodes go first.** It gets there through ${way}.`,
    );
  });

  test('a version rolls it', () => {
    expect(hoverOn(`«variable "x"» {}\n${group('version = var.x')}`)).toContain('rolls every node of group `workers`');
  });

  test('a key of a group that need not exist only may destroy it', () => {
    const keyed = (keys: string) =>
      opening(`variable "on" {}\nlocals { «colour» = "blue" }\n${group(`for_each = ${keys}`)}`);
    expect(keyed('toset([local.colour])')).toContain(' destroys ');
    expect(keyed('var.on ? toset([local.colour]) : toset([])')).toContain('may destroy');
  });

  test('a group that may be destroyed is named beside one that is replaced', () => {
    const counted = group('count = var.x', 'spare');
    expect(hoverOn(`«variable "x"» { default = 1 }\n${group('disk_size = var.x')}\n${counted}`)).toMatch(
      /replaces node group `workers`.* It may destroy `spare`\./,
    );
  });

  test('an argument of a template that the group follows rolls it', () => {
    for (const version of [undefined, '"$Latest"'])
      expect(hoverOn(template('«image_id» = "ami-1"', version))).toBe(
        '**Changing `image_id` rolls every node of group `workers`.**',
      );
    const byDefault = template(
      'image_id = var.x\nupdate_default_version = true',
      'aws_launch_template.t.default_version',
    );
    expect(hoverOn(`«variable "x"» {}\n${byDefault}`)).toContain('rolls every node');
  });

  test.each([
    [undefined, 'rolls every node of group `workers` one apply later.'],
    ['"$Latest"', 'may roll every node of group `workers`.'],
    ['3', 'does not reach node group `workers`.'],
  ])("a template's description, under version %s", (version, verdict) => {
    expect(hoverOn(template('«description» = "a"', version))).toContain(verdict);
  });

  test.each([
    ['a default', 'variable "v" { default = "3" }'],
    ['an open input', 'variable "v" {}'],
  ])('a version from %s may be another, which an edit of the template does reach', (_, declaration) => {
    expect(hoverOn(`${declaration}\n${template('«image_id» = "a"', 'var.v')}`)).toContain('may not reach');
  });

  test('a count that the edit makes unknown is the trap', () => {
    const users = group('count = aws_iam_role.r.arn != "x" ? 1 : 0\nnode_role_arn = aws_iam_role.r.arn');
    expect(hoverOn(`resource "aws_iam_role" "r" {\n «name» = "a"\n}\n${users}`)).toContain(
      'Then the plan fails, as a count or `for_each` is not known until apply',
    );
  });

  test.each([
    ['a label', group('labels = { a = var.x }'), 'updates node group `workers` in place'],
    ['an ignored argument', group('disk_size = var.x\nlifecycle {\n ignore_changes = [disk_size]\n}'), 'plans nothing'],
    ["a template's own tags", template('tags = var.x'), 'updates node group `workers` in place'],
    ['a template whose version is pinned', template('image_id = var.x', '3'), 'does not reach'],
    [
      'a template whose default stays',
      template('image_id = var.x', 'aws_launch_template.t.default_version'),
      'does not reach',
    ],
  ])('a variable that feeds %s disturbs no node', (_title, text, verdict) => {
    expect(hoverOn(`«variable "x"» {}\n${text}//- terraform.tfvars\nx = "a"`)).toContain(`\`var.x\` ${verdict}`);
  });

  test.each([
    ['nothing', group('disk_size = 1')],
    [
      "a role's tags",
      `resource "aws_iam_role" "r" {\n tags = var.x\n}\n${group('node_role_arn = aws_iam_role.r.arn')}`,
    ],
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
    expect(hover).toContain(' 30 node groups; old nodes go first:** `workers[0]`, `workers[1]` and 28 more.');
  });
});
