import { expect, test } from 'vitest';
import { EKS_MODULE, EKS_UNIT, REMOTE_CALL, SIZED, TERRAGRUNT_TREE } from '../lsp/samples';
import { block, cluster, file, selfManaged } from '../rules/hcl';
import { repository, scratch } from '../support/scratch';
import { group, json, steadyplan } from './support';

const groupsIn = async (main: string) => (await json(scratch({ 'main.tf': main }), 'list')).groups;

test('it shows what each group runs, and what the edit does to it', async () => {
  const repo = repository({ 'main.tf': SIZED }).write({ 'main.tf': SIZED.replace('m5.large', 'm6i.large') });
  const { status, out, err } = await steadyplan(repo, 'list');
  expect({ status, err }).toEqual({ status: 0, err: '' });
  expect(out.replace(/\(\w{8}\)/, '(commit)')).toBe(`\
root .
  cluster shop: not managed here  main.tf:2:21
    sized: will be replaced, old nodes go first  main.tf:1:1
      aws_eks_node_group.sized
      With this edit
        main.tf:13:20: instance_types: ["m5.large"] → ["m6i.large"]
      Instance types  m6i.large
      Image           EKS's default
      Image floats    no: EKS picks a release only when the group is created or rolled
      Kubernetes      the cluster's when the group was created
      Nodes           min 1, desired 1, max 3
      A replacement   destroys the old group first

Against HEAD (commit): 1 to replace. Compared 1 group in 1 root.
`);
});

test('the JSON has the promised fields, for a module entry too', async () => {
  expect(await json(scratch({ 'eks/main.tf': EKS_MODULE }), 'list')).toMatchObject({
    status: 0,
    version: 1,
    groups: [
      {
        kind: 'node-group',
        name: 'apps',
        address: 'module.eks.module.eks_managed_node_group["apps"].aws_eks_node_group.this[0]',
        root: 'eks',
        environment: null,
        file: 'eks/main.tf',
        range: { start: { line: 10, column: 5 } },
        cluster: 'shop',
        instanceTypes: ['m5.large'],
        imageFloats: true,
        createsFirst: true,
        effect: null,
      },
    ],
    clusters: [{ name: 'shop', version: '1.33' }],
    unseen: [],
    errors: [],
  });
});

test('a group that a shared module makes is placed on its own call', async () => {
  const call = (name: string) => `module "${name}" {\n  source = "./nodes"\n}\n`;
  const { groups } = await json(scratch({ 'main.tf': call('apps') + call('web'), 'nodes/main.tf': SIZED }), 'list');
  expect(groups).toMatchObject([
    { name: 'apps', file: 'main.tf', range: { start: { line: 1 } } },
    { name: 'web', file: 'main.tf', range: { start: { line: 4 } } },
  ]);
});

test('the groups of a count are told apart', async () => {
  const { out } = await steadyplan(scratch({ 'main.tf': group('count = 2') }), 'list');
  expect(out.match(/^ {4}workers\S*/gm)).toEqual(['    workers[0]:', '    workers[1]:']);
});

test("an image from AWS's parameter is called looked up, though the provider marks it sensitive", async () => {
  const { out } = await steadyplan(scratch({ 'main.tf': EKS_MODULE.replace('eks_managed', 'self_managed') }), 'list');
  expect(out).toMatch(/Image +looked up on each run/);
});

test('it needs no baseline, unless one is asked for', async () => {
  const folder = scratch({ 'main.tf': SIZED });
  expect(await steadyplan(folder, 'list')).toMatchObject({
    status: 0,
    out: expect.stringMatching(/Found 1 group in 1 root\.\nThere is no baseline/),
  });
  expect(await steadyplan(folder, 'list', '--base', 'main')).toMatchObject({ status: 2 });
});

test('each environment and each unit has its own groups', async () => {
  const folder = scratch({
    ...TERRAGRUNT_TREE,
    'eks/terragrunt.hcl': EKS_UNIT,
    'plain/main.tf': `variable "type" {}\n${SIZED.replace('"m5.large"', 'var.type')}`,
    'plain/prod.tfvars': 'type = "m5.xlarge"\n',
    'plain/staging.tfvars': 'type = "t3.large"\n',
  });
  const { groups } = await json(folder, 'list');
  expect(groups.map((each) => `${each.root} ${each.environment} ${each.name} ${each.instanceTypes}`)).toEqual([
    'eks null apps m5.large',
    'live/heir null sized m5.large',
    'live/own null sized m5.large',
    'plain prod sized m5.xlarge',
    'plain staging sized t3.large',
    'stack/.terragrunt-stack/a null sized m5.large',
  ]);
});

test.each([
  ['pinned', 'release_version = "1.33.0-20250101"', false],
  ['left to EKS', '', false],
  ['read from the recommended release', 'release_version = data.aws_ssm_parameter.image.value', true],
  [
    'ignored',
    'release_version = data.aws_ssm_parameter.image.value\nlifecycle {\n  ignore_changes = [release_version]\n}',
    false,
  ],
  ['from a variable with no value', 'release_version = var.release', null],
])('whether an image floats that is %s', async (_, body, floats) => {
  const lookUp =
    'data "aws_ssm_parameter" "image" {\n  name = "/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/x86_64/standard/recommended/release_version"\n}\n';
  expect(await groupsIn(`variable "release" {}\n${lookUp}${group(body)}`)).toMatchObject([{ imageFloats: floats }]);
});

test('the types come from the launch template where the group names none', async () => {
  const template = 'resource "aws_launch_template" "nodes" {\n  instance_type = "c6i.large"\n}\n';
  const body =
    'launch_template {\n  id = aws_launch_template.nodes.id\n  version = aws_launch_template.nodes.latest_version\n}';
  expect(await groupsIn(template + group(body))).toMatchObject([{ instanceTypes: ['c6i.large'] }]);
});

test("a self-managed group is not put under another provider's cluster of the same name", async () => {
  const listing = async (provider: string) => {
    const main = file(block('provider "aws"', 'alias = "west"'), cluster('1.33', provider), selfManaged());
    return (await steadyplan(scratch({ 'main.tf': main }), 'list')).out;
  };
  expect(await listing('')).not.toContain('not managed here');
  expect(await listing('provider = aws.west')).toContain('cluster shop: not managed here');
});

test('a group that may not exist is not passed off as certain', async () => {
  expect(await groupsIn(`variable "on" {}\n${group('count = var.on ? 1 : 0')}`)).toMatchObject([
    { certain: false, reason: expect.any(String) },
  ]);
});

test.each([
  [{ 'main.tf': REMOTE_CALL }, 'module-not-followed', /^module\.node_groups may hold .*steadyplan fetch/],
  [
    { 'main.tf': `variable "type" {}\n${group('instance_types = [var.type]')}` },
    'value-not-known',
    /^var\.type has no value\. .*\.steadyplan\.json/,
  ],
  [
    { 'terragrunt.hcl': EKS_UNIT.replace('"m5.large"', 'get_env("TYPE")') },
    'value-not-known',
    /^Only a run of this unit knows get_env\("TYPE"\)/,
  ],
  [
    { 'eks/terragrunt.hcl': EKS_UNIT.replace(/"tfr:.*"/, 'get_env("SOURCE")') },
    'module-not-followed',
    /depends on a value that is not known here\.$/,
  ],
])('what cannot be seen is told with its cause (%#)', async (files, reason, message) => {
  const { status, unseen } = await json(scratch(files), 'list');
  expect({ status, unseen }).toMatchObject({
    status: 0,
    unseen: [{ reason, message: expect.stringMatching(message) }],
  });
});

test('a root that only reads a cluster is left out', async () => {
  const { out } = await steadyplan(
    scratch({ 'main.tf': 'data "aws_eks_cluster" "main" {\n  name = "shop"\n}\n' }),
    'list',
  );
  expect(out).toBe('Found no node groups in 1 root.\n');
});

test('a secret is not shown, and control characters stay text', async () => {
  const folder = scratch({
    'main.tf': `variable "type" {\n  sensitive = true\n}\n${group('instance_types = [var.type]\nami_type = "a\\u001b[31m"')}`,
    'terraform.tfvars': 'type = "hunter2"\n',
  });
  for (const format of ['text', 'json']) {
    const { out } = await steadyplan(folder, 'list', '--format', format);
    expect(out).toMatch(/a\\+u001b\[31m/);
    expect(out).not.toContain('hunter2');
    expect(out).not.toContain('\u001b');
  }
});

test.each([
  ['a release', group('release_version = local.shared')],
  ['one type of two', group('instance_types = ["m5.large", local.shared]')],
  ['a part of a type', group('instance_types = ["m5.${local.shared}"]')],
  ['one of two images', `variable "open" {}\n${group('ami_type = var.open ? local.shared : "CUSTOM"')}`],
  ['the largest size', SIZED.replace(/(max_size *= )3/, '$1local.shared')],
  ["a cluster's version", 'resource "aws_eks_cluster" "main" {\n  version = local.shared\n}\n'],
  ["a cluster's name", `resource "aws_eks_cluster" "main" {\n  name = local.shared\n}\n${SIZED}`],
  [
    "the cluster in a self-managed group's tag",
    'resource "aws_autoscaling_group" "nodes" {\n  tag {\n    key   = "kubernetes.io/cluster/${local.shared}"\n    value = "owned"\n  }\n}\n',
  ],
])('%s is not shown if its text also feeds a password', async (_, main) => {
  const shared = 'locals {\n  shared = "7771"\n}\n';
  const database = 'resource "aws_db_instance" "main" {\n  password = local.shared\n}\n';
  expect((await steadyplan(scratch({ 'main.tf': shared + main }), 'list')).out).toContain('7771');
  for (const format of ['text', 'json']) {
    const { status, out } = await steadyplan(
      scratch({ 'main.tf': shared + database + main }),
      'list',
      '--format',
      format,
    );
    expect([status, out.includes('7771')]).toEqual([0, false]);
  }
});

test('a value is not shown if its file is too broken to tell where its secrets are', async () => {
  const database = 'resource "aws_db_instance" "main" {\n  password = local.shared\n}\n';
  const folder = scratch({
    'main.tf': database + group('release_version = local.shared'),
    'locals.tf': 'locals {\n  shared = "7771"\n}\nlocals {\n  half =\n}\n',
  });
  const { out } = await steadyplan(folder, 'list');
  expect(out).toContain('aws_eks_node_group.workers');
  expect(out).not.toContain('7771');
});

test('a file that cannot be parsed fails the run, and the other roots are still listed', async () => {
  const { status, out, err } = await steadyplan(scratch({ 'a/main.tf': SIZED, 'b/main.tf': 'locals {' }), 'list');
  expect(status).toBe(2);
  expect(out).toContain('aws_eks_node_group.sized');
  expect(err).toMatch(/^b\/main\.tf:1/);
});

test('a root whose last group the edit destroys is still shown', async () => {
  const bucket = 'resource "aws_s3_bucket" "logs" {}\n';
  const { out } = await steadyplan(repository({ 'main.tf': bucket + SIZED }).write({ 'main.tf': bucket }), 'list');
  expect(out).toMatch(/^root \.\n {2}sized: will be destroyed[^]*: 1 to destroy\./);
});

test('a root that --only-changed skips is not said to have no groups', async () => {
  const repo = repository({ 'eks/main.tf': SIZED, 'dns/main.tf': 'resource "aws_route53_zone" "a" {}\n' });
  expect((await steadyplan(repo, 'list', '--only-changed')).out).toBe('The edits reach none of 2 root modules.\n');
  repo.write({ 'dns/main.tf': 'resource "aws_route53_zone" "b" {}\n' });
  expect((await steadyplan(repo, 'list', '--only-changed')).out).toBe(
    'Found no node groups in 1 root.\nThe edits reach 1 of 2 root modules.\n',
  );
});
