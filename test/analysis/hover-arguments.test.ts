import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NODE_GROUP_ARGUMENTS } from '../../server/src/providers/eks-node-group';
import { code } from '../../server/src/text/markdown';
import { group, hoverOn } from '../support/hover';

const lock = (version: string, registry = 'registry.terraform.io') =>
  `provider "${registry}/hashicorp/aws" {\n  version = "${version}"\n}\nprovider "${registry}/hashicorp/random" {\n  version = "3.6.0"\n}\n`;

describe('on a node group', () => {
  test('gives the verdict, the value, the trap and the way around', () => {
    expect(hoverOn(group('«instance_types» = ["m5.large", "m6i.large"]\ndisk_size = 50'))?.split('\n\n')).toEqual([
      '**Changing `instance_types` replaces node group `workers`; old nodes go first.** Now: `["m5.large", "m6i.large"]`',
      '**Trap:** The order matters: reordering the list replaces the group too.',
      '**Way around:** Add the new group beside the old one. Or set a single type on a launch template (`instance_type`), ' +
        'along with `disk_size`. Attaching one replaces the group once; later changes roll the nodes instead.',
    ]);
  });

  test.each([...NODE_GROUP_ARGUMENTS].filter(([path]) => !path.startsWith('timeouts')))(
    'knows %s',
    (path, { isBlock, effect, whenAdded }) => {
      const names = path.split('.');
      const last = `«${names.pop()}» ${isBlock ? '{\n}' : '= 1'}`;
      const beside = names[0] === 'remote_access' && !last.includes('ec2_ssh_key') ? '\nec2_ssh_key = "ops"' : '';
      const hover = hoverOn(group(names.reduceRight((inner, name) => `${name} {\n${inner}\n}`, last + beside)));
      const verb = { replace: 'replaces', roll: 'rolls', update: 'updates' }[(whenAdded ?? effect) as 'roll'];
      expect(hover).toMatch(new RegExp(`^\\*\\*[^*]+ ${verb} `));
      expect(hover?.includes('Now: `1`')).toBe(!isBlock);
    },
  );

  test('a timeout plans nothing', () => {
    expect(hoverOn(group('timeouts {\n«create» = "1h"\n}'))).toContain('`timeouts.create` plans nothing.');
  });

  test.each([
    [
      'cluster_name = "c"\nnode_group_name = "w"\nlifecycle {\n create_before_destroy = true\n}',
      'The apply fails with a 409',
    ],
    ['lifecycle {\n prevent_destroy = true\n}', 'Then `prevent_destroy` stops the plan.'],
  ])('a replacement that cannot go through is the trap: %j', (more, trap) => {
    const hover = hoverOn(group(`«disk_size» = 20\n${more}`));
    expect(hover).toContain(`replaces node group \`workers\`.** Now: \`20\`\n\n**Trap:** ${trap}`);
  });

  test('an empty remote_access block has its trap', () => {
    expect(hoverOn(group('«remote_access» {}'))).toContain('**Trap:** A block with no key replaces the group on every');
  });

  test.each([
    ['var.key', 'For an optional key, write a dynamic block'],
    ['"ops"', 'Add the new group beside the old one'],
  ])('the way around remote_access with the key %s', (key, way) => {
    const hover = hoverOn(`variable "key" {}\n${group(`«remote_access» {\n ec2_ssh_key = ${key}\n}`)}`);
    expect(hover).toContain(`**Way around:** ${way}`);
  });

  test('a block names the arguments in it that replace', () => {
    expect(hoverOn(group('«launch_template» {\n id = "lt-1"\n version = 3\n}'))).toContain(
      'may replace node group `workers`.** Of what it holds, `id` would.',
    );
  });

  test('lists the values by instance and environment', () => {
    const hover = hoverOn(`variable "size" {}
${group('for_each = { a = 10, b = var.size }\n«disk_size» = each.value')}
//- prod.tfvars
size = 50
//- test.tfvars
size = 10`);
    expect(hover).toContain('Now: `10` in `a` (`prod`, `test`) and `b` (`test`); `50` in `b` (`prod`)\n');
  });

  test('counts values that are too many to list', () => {
    expect(hoverOn(group('count = 9\n«disk_size» = 20 + count.index'))).toContain('Now: 9 values, such as `20`\n');
  });

  test('shows the value that each caller gives a local module', () => {
    const hover = hoverOn(`module "a" {\n  source = "./m"\n  type = "SPOT"\n}
module "b" {\n  source = "./m"\n}
//- m/main.tf
variable "type" { default = "ON_DEMAND" }
${group('«capacity_type» = var.type')}`);
    expect(hover).toContain('Now: `"SPOT"` in `a`; `"ON_DEMAND"` in `b`');
  });

  test('is sure of an argument that reads a default', () => {
    const hover = hoverOn(`variable "type" { default = "m5.large" }\n${group('«instance_types» = [var.type]')}`);
    expect(hover).toContain('`instance_types` replaces node group');
  });

  test('tells repeated blocks apart', () => {
    expect(hoverOn(group('taint {\n key = "a"\n}\ntaint {\n «key» = "b"\n}'))).toMatch(/Now: `"b"`$/);
  });

  test('sees through a dynamic block', () => {
    const dynamic = (header: string, key: string, each: string) =>
      `variable "key" {}\n${group(`${header} {\n for_each = ${each}\n content {\n ${key} = remote_access.value\n }\n}`)}`;
    expect(hoverOn(dynamic('«dynamic "remote_access"»', 'ec2_ssh_key', '[]'))).toContain('may replace node group');
    expect(hoverOn(dynamic('dynamic "remote_access"', '«ec2_ssh_key»', '[]'))).toContain(
      'replaces the node group, if the block is made.',
    );
    expect(hoverOn(dynamic('dynamic "remote_access"', '«ec2_ssh_key»', '["ops"]'))).toContain('Now: `"ops"`\n');
    expect(hoverOn(dynamic('dynamic "remote_access"', '«ec2_ssh_key»', 'var.key != null ? ["ops"] : []'))).toContain(
      'Now: `"ops"` (if the block is made)',
    );
  });

  test('reads JSON syntax', () => {
    const json = '{"resource": {"aws_eks_node_group": {"w": {"launch_template": {«"version"»: "3"}}}}}';
    expect(hoverOn(`//- main.tf.json\n${json}`)).toMatch(/`version` rolls every node[^]*Now: `"3"`/);
    const onBlock = json.replace(/[«»]/g, '').replace('"launch_template"', '«$&»');
    expect(hoverOn(`//- main.tf.json\n${onBlock}`)).toContain('`launch_template` rolls every node of group `w`.');
  });

  test('sets names and values in its advice as code', () => {
    expect(hoverOn(group('scaling_config {\n«desired_size» = 1\n}'))).toContain(
      'Add `ignore_changes = [scaling_config[0].desired_size]`, ',
    );
    expect(hoverOn(group('launch_template {\nid = "lt-1"\n«version» = "$Latest"\n}'))).toMatch(
      /`"\$Latest"` and[^]*`latest_version`,/,
    );
  });

  test('says when ignore_changes covers the argument', () => {
    expect(hoverOn(group('«disk_size» = 1\nlifecycle {\n ignore_changes = [disk_size]\n}'))).toContain(
      'under `ignore_changes`',
    );
  });

  test('works beside a half-typed line', () => {
    expect(hoverOn(group('ami_type = \n«disk_size» = 5'))).toContain('Now: `5`');
  });

  test.each(['«ec2_ssh_key» = var.key', '«ec2_ssh_key» = "x-${var.key}"'])('hides a sensitive value: %s', (line) => {
    const hover = hoverOn(
      `variable "key" {\n sensitive = true\n default = "hunter2"\n}\n${group(`remote_access {\n${line}\n}`)}`,
    );
    expect(hover).toContain('(sensitive)');
    expect(hover).not.toContain('hunter2');
  });

  test("keeps users' text inside a code span", () => {
    expect(hoverOn(group('«node_group_name» = "`[a](b)``\\n# c"'))).toContain('Now: ```"`[a](b)``\\n# c"```\n');
    const staysInside = (text: string) => {
      const [, fence, inside] = /^(`+)(.*[^`])\1$/u.exec(code(text))!;
      expect(inside).not.toContain(fence);
    };
    const tricky = fc.string({ unit: fc.constantFrom('`', '\n', '\r', ' ', '*', '[', '<', 'a', '\u2028') });
    fc.assert(fc.property(tricky, staysInside), { seed: 6 });
  });
});

describe('on any other resource', () => {
  const resource = (type: string, body: string) => `resource "${type}" "x" {\n${body}\n}\n`;

  test.each([
    ['aws_subnet', '«cidr_block» = "10.0.0.0/24"', 'Changing `cidr_block` replaces the resource.'],
    ['aws_vpc', '«instance_tenancy» = "dedicated"', 'may replace the resource.'],
    ['aws_iam_role', '«description» = ""', 'updates the resource in place.'],
    ['aws_iam_role', '«path» = "/a/"', 'Left out, it is `"/"`.'],
    ['aws_eks_cluster', 'vpc_config {\n«subnet_ids» = []\n}', 'It is a set'],
    ['aws_subnet', '«availability_zone» = "a"', 'Left out, it usually keeps its live value.'],
    ['aws_launch_template', '«monitoring» {}', 'rolls any managed node group that follows'],
    ['random_pet', '«keepers» = {}', 'From random provider 3.'],
    ['terraform_data', '«triggers_replace» = 1', 'replaces the resource.'],
  ])('%s: %s', (type, body, expected) => expect(hoverOn(resource(type, body))).toContain(expected));

  test('shows no value', () => {
    expect(hoverOn(resource('aws_key_pair', '«public_key» = "hunter2"'))).not.toContain('hunter2');
  });

  test('sums up the type', () => {
    expect(hoverOn('resource «"aws_iam_role"» "x" {}')).toContain(
      '**Replaces the resource:** `name`, `name_prefix`, `path`',
    );
  });

  test.each([
    resource('aws_nothing', '«name» = 1'),
    resource('aws_subnet', '«nothing» = 1'),
    resource('aws_subnet', '«constructor» = 1'),
    resource('constructor', '«name» = 1'),
    resource('aws_subnet', 'tags = { «vpc_id» = 1 }'),
    resource('aws_subnet', 'vpc_id = «"vpc-1"»'),
    group('lifecycle {\n«create_before_destroy» = true\n}'),
    'data "aws_subnet" "x" {\n«vpc_id» = 1\n}',
  ])('has none for %j', (text) => expect(hoverOn(text)).toBeUndefined());

  test.each([
    [lock('5.31.0'), 'From AWS provider 5.100.0.'],
    [lock('5.100.0', 'registry.opentofu.org'), 'From AWS provider 5.100.0.'],
    [lock('6.2.0'), 'From AWS provider 6.46.0.'],
    [lock('3.74.1'), 'From AWS provider 5.100.0. This is run with provider 3, which may differ.'],
    [lock('7.0.0'), 'From AWS provider 6.46.0. This is run with provider 7, which may differ.'],
    ['provider "registry', 'From AWS provider 6.46.0.'],
  ])('names the release that the lock file leads to: %j', (text, line) => {
    const hover = hoverOn(`${resource('aws_subnet', '«vpc_id» = 1')}//- .terraform.lock.hcl\n${text}`);
    expect(hover?.split('\n').at(-1)).toBe(line);
  });

  test("gives that release's facts", () => {
    const text = resource('aws_cognito_user_pool', '«name» = "a"');
    expect(hoverOn(text)).toContain('updates the resource in place');
    expect(hoverOn(`${text}//- .terraform.lock.hcl\n${lock('5.100.0')}`)).toContain('replaces the resource');
  });

  test('says what the provider ignores', () => {
    expect(hoverOn(resource('aws_db_instance', '«engine» = "mysql"'))).toContain('The provider ignores letter case.');
  });

  test("uses the lock file of a child module's root", () => {
    const caller = `module "m" {\n source = "./m"\n}\n//- .terraform.lock.hcl\n${lock('4.67.0')}`;
    expect(hoverOn(`${caller}//- m/main.tf\n${resource('aws_subnet', '«vpc_id» = 1')}`)).toContain(
      'run with provider 4',
    );
  });
});

test('a group that is never destroyed is left running when its count goes to 0', () => {
  const kept = group('count = local.on ? 1 : 0\nlifecycle {\n destroy = false\n}');
  expect(hoverOn(`locals {\n «on» = true\n}\n${kept}`)).toContain('running, outside the state');
});
