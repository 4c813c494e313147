// Edits of module calls that the planner cannot follow to their end, and the near misses that must stay quiet.
import { describe, expect, test } from 'vitest';
import type { Unseen } from '../../server/src/analysis/results';
import { analyse, pathOf, splitFiles } from '../support/fixture';
import { cloudPosse, eks, eksSelfManaged, submodule } from './calls';

function compared(before: string, after: string) {
  const files = splitFiles(after);
  const { reports, changes } = analyse(files, splitFiles(before));
  const unseen = reports.flatMap((report) => report.unseen);
  const lineOf = (edit: Unseen): string =>
    (files[pathOf(edit)]?.split('\n')[edit.range.start.line - 1] ?? '').trim().replace(/ +/g, ' ');
  return {
    /** Each as its reason and the line that it sits on. */
    unseen: unseen.map((edit) => `${edit.reason}: ${lineOf(edit)}`),
    messages: unseen.map(({ message }) => message),
    effects: changes.map(({ effect }) => effect).filter((each) => each !== 'none'),
  };
}

const QUIET = { unseen: [], messages: [], effects: [] };
const WRAPPER = 'git::https://example.com/platform/eks-nodes.git?ref=v1';

function opaque(settings: string, { name = 'nodes', source = WRAPPER } = {}): string {
  return `module "${name}" {\n  source = "${source}"\n  ${settings}\n}\n`;
}

const queue = (delay: number): string => `resource "aws_sqs_queue" "jobs" {\n  delay_seconds = ${delay}\n}\n`;

describe('a call that cannot be followed and may hold groups', () => {
  test('has an input changed', () => {
    expect(compared(opaque('size = 1'), opaque('size = 2'))).toMatchObject({
      unseen: ['module-not-followed: size = 2'],
      messages: [
        'This edit changes size of module.nodes, which may hold node groups and is not followed. ' +
          'Run "steadyplan fetch", so that Steadyplan can read the module.',
      ],
    });
  });

  test('is reported where the value is edited, however far from the call', () => {
    const sized = (size: number): string => `${opaque('size = local.size')}locals {\n  size = ${size} # here\n}\n`;
    expect(compared(sized(1), sized(2)).unseen).toEqual(['module-not-followed: size = 2 # here']);
  });

  test.each([
    ['loses an input', 'size = 1', '', 'module "nodes" {'],
    ['gets a null in place of its default', '', 'size = null', 'size = null'],
    ['loses an instance', 'count = 2', 'count = 1', 'module "nodes" {'],
  ])('%s', (_, before, after, line) => {
    expect(compared(opaque(before), opaque(after)).unseen).toEqual([`module-not-followed: ${line}`]);
  });

  test('is bumped, which only a fetch can show', () => {
    const { unseen, messages } = compared(opaque(''), opaque('', { source: WRAPPER.replace('v1', 'v2') }));
    expect(unseen).toEqual([expect.stringMatching(/^module-not-followed: source = .*v2/)]);
    expect(messages[0]).toMatch(/changes the source or version of module\.nodes, .* Run "steadyplan fetch"/);
  });

  test("is a unit's source that cannot be fetched, which no terraform init would show", () => {
    const unit = (size: number) =>
      `//- live/terragrunt.hcl\nterraform {\n  source = "s3::https://s3.example.com/eks-nodes.zip"\n}\ninputs = { size = ${size} }`;
    expect(compared(unit(1), unit(2)).messages).toEqual([expect.stringContaining('. Name a checkout of it in')]);
  });

  test('is of a kind that cannot be fetched', () => {
    const source = 's3::https://s3.example.com/modules/eks-nodes-1.zip';
    expect(compared(opaque('size = 1', { source }), opaque('size = 2', { source })).messages[0]).toMatch(
      /terraform init/,
    );
    const [first, second] = ['A', 'B'].map((version) => opaque('', { source: `${source}?version=${version}` }));
    expect(compared(first!, second!).messages[0]).toMatch(/changes the source or version/);
    const bumped = opaque('', { source: source.replace('-1', '-2') });
    expect(compared(opaque('', { source }), bumped).messages[0]).toMatch(/cannot both be read/);
  });

  test('gets another AWS provider, or its own goes to another region', () => {
    const passing = (alias: string) => opaque(`providers = { aws = aws.${alias} }`);
    expect(compared(passing('east'), passing('west')).unseen).toEqual([
      'module-not-followed: providers = { aws = aws.west }',
    ]);
    const beside = (settings: string) => `${opaque('')}provider "aws" {\n  ${settings}\n}\n`;
    expect(compared(beside('region = "a"'), beside('region = "b"')).messages).toEqual([
      expect.stringContaining('changes the AWS provider of module.nodes'),
    ]);
    expect(compared(beside('max_retries = 1'), beside('max_retries = 2'))).toEqual(QUIET);
  });

  test('has an edit inside an input that cannot be evaluated', () => {
    const merged = (size: number, delay: number) =>
      opaque(`groups = merge(yamldecode(file("generated.yaml")), { a = ${size} })`) + queue(delay);
    expect(compared(merged(1, 1), merged(2, 1)).messages).toEqual([expect.stringContaining('changes groups of')]);
    expect(compared(merged(1, 1), merged(1, 2))).toEqual(QUIET);
  });

  test('is renamed', () => {
    const { unseen, messages } = compared(opaque(''), opaque('', { name: 'pool' }));
    expect(unseen).toHaveLength(1);
    expect(messages[0]).toMatch(/^module\.nodes is gone.*add a moved block/);
  });

  test('is removed', () => {
    expect(compared(opaque('') + queue(1), queue(1)).messages).toEqual([
      expect.stringContaining('module.nodes is gone'),
    ]);
  });

  test('waits for something that changes', () => {
    const waiting = opaque('depends_on = [aws_sqs_queue.jobs]');
    expect(compared(waiting + queue(1), waiting + queue(2))).toMatchObject({
      unseen: ['module-not-followed: depends_on = [aws_sqs_queue.jobs]'],
      messages: [expect.stringContaining('something that module.nodes waits for')],
    });
  });

  test('is not said to need an init where that would not help', () => {
    const missing = (size: number): string => opaque(`size = ${size}`, { source: './eks-nodes' });
    expect(compared(missing(1), missing(2)).messages).toEqual([expect.stringMatching(/followed\. Read the plan/)]);
  });

  const vpc = (version: string): string =>
    opaque(`version = "${version}"`, { name: 'network', source: 'terraform-aws-modules/vpc/aws' });
  const addOn = (size: number): string =>
    opaque(`cluster_name = "shop"\n  size = ${size}`, { name: 'eks_addons', source: 'acme/eks-addons/aws' });
  const github = (source: string): string => opaque('', { source: `${source}/eks-nodes.git?ref=v1` });

  test.each([
    ['the bump of an unrelated module', opaque('') + vpc('5.0.0'), opaque('') + vpc('5.1.0')],
    ['the removal of an unrelated module', opaque('') + vpc('5.0.0'), opaque('')],
    ['an edit of a module that stands beside a cluster', addOn(1), addOn(2)],
    ['a new call', queue(1), queue(1) + opaque('size = 1')],
    ['a new instance', opaque('count = 1'), opaque('count = 2')],
    ['a respelled source', github('github.com/acme'), github('git::https://github.com/acme')],
    [
      'a moved call',
      opaque(''),
      `${opaque('', { name: 'pool' })}moved {\n  from = module.nodes\n  to = module.pool\n}`,
    ],
    [
      'a call that is forgotten',
      opaque('') + queue(1),
      `${queue(1)}removed {\n  from = module.nodes\n  lifecycle {\n    destroy = false\n  }\n}`,
    ],
    ['a refactoring', opaque('size = 2'), `${opaque('size = local.half * 2')}locals {\n  half = 1\n}`],
    ['an edit of what it does not wait for', opaque('') + queue(1), opaque('') + queue(2)],
  ])('is quiet about %s', (_, before, after) => {
    expect(compared(before, after)).toEqual(QUIET);
  });
});

describe('an input that the description of a known module lacks', () => {
  const edited = (version: string, before: string, after: string, group = '', rest = '') =>
    compared(eks(version, group, before) + rest, eks(version, group, after) + rest);
  const ADD_ONS = ['cluster_addons = {}', 'cluster_addons = { coredns = {} }'] as const;

  test('is reported if it may reach a group', () => {
    expect(edited('21.3.0', 'security_group_name = "/a/"', 'security_group_name = "/b/"')).toMatchObject({
      unseen: ['input-not-described: security_group_name = "/b/"'],
      messages: [
        'This edit changes security_group_name of module.eks, and Steadyplan does not know what ' +
          'terraform-aws-modules/eks does with that. Read the plan for this change.',
      ],
    });
  });

  test.each([
    ['21.3.0', '', 'create_security_group = false'],
    ['20.37.2', '', 'an_input_of_the_future = 1'],
    ['20.37.2', '', 'cluster_additional_security_group_ids = ["sg-1"]'],
    ['12.1.0', 'worker_groups = []', 'worker_groups = [{}]'],
    ['17.24.0', 'worker_groups = []', 'worker_groups = [{}]'],
    ['17.24.0', '', 'worker_groups_launch_template = [{}]'],
  ])('at %s, %j to %j is reported', (version, before, after) => {
    expect(edited(version, before, after).unseen).toEqual([`input-not-described: ${after}`]);
  });

  test.each([
    ['17.24.0', '', 'worker_ami_owner_id = "1"'],
    ['~> 19.0', ...ADD_ONS],
    ['20.37.2', 'access_entries = {}', 'access_entries = { ops = { principal_arn = "arn:a" } }'],
    ['20.37.2', '', 'node_security_group_additional_rules = { all = {} }'],
    ['20.37.2', 'fargate_profiles = { a = {} }', ''],
    ['21.3.0', '', 'self_managed_node_groups = {}'],
    ['21.3.0', '', 'cloudwatch_log_group_retention_in_days = 7'],
    ['21.3.0', 'security_group_name = "/a/"', 'security_group_name = lower("/A/")'],
  ])('at %s, %j to %j is quiet', (version, before, after) => {
    expect(edited(version, before, after)).toEqual(QUIET);
  });

  describe('beside the self-managed groups of v17, which are not described', () => {
    const WORKERS = 'worker_groups = [{}]';
    const beside = (after: string) => edited('17.24.0', WORKERS, `${WORKERS}\n${after}`);

    test.each([
      'worker_ami_owner_id = "1"',
      'workers_group_defaults = { ami_id = "ami-1" }',
      'cluster_security_group_id = "sg-1"',
    ])('%s is reported once', (after) => {
      expect(beside(after).unseen).toEqual([`input-not-described: ${after}`]);
      expect(beside(after).messages[0]).toContain('may reach its self-managed groups');
    });

    test('an upgrade is reported', () => {
      const { unseen } = compared(eks('17.23.0', '', WORKERS), eks('17.24.0', '', WORKERS));
      expect(unseen).toEqual(['input-not-described: version = "17.24.0"']);
    });

    test.each(['kubeconfig_name = "a"', 'node_groups_defaults = {}'])('%s is quiet', (after) => {
      expect(beside(after)).toEqual(QUIET);
    });
  });

  test('is quiet where it is harmless in the submodule or at Cloud Posse', () => {
    expect(compared(submodule('20.37.2'), submodule('20.37.2', 'iam_role_tags = { a = "b" }'))).toEqual(QUIET);
    expect(compared(cloudPosse('3.4.0'), cloudPosse('3.4.0', 'node_role_policy_arns = ["arn:a"]'))).toEqual(QUIET);
  });

  test('is reported behind an installed module', () => {
    const wrapped = (path: string): string => `${opaque(`path = "${path}"`)}
//- .terraform/modules/modules.json
{ "Modules": [{ "Key": "nodes", "Source": "${WRAPPER}", "Dir": ".terraform/modules/nodes" }] }
//- .terraform/modules/nodes/main.tf
variable "path" {}
${eks('21.3.0', '', 'security_group_name = var.path')}`;
    expect(compared(wrapped('/a/'), wrapped('/b/')).unseen).toEqual(['input-not-described: path = "/b/"']);
  });

  describe('and that is harmless by itself', () => {
    const WAITS = 'depends_on = [module.eks]';
    const subnets = `data "aws_subnets" "all" {\n  ${WAITS}\n}\n`;
    const network = opaque(WAITS, { name: 'network', source: 'acme/network/aws' });
    const groupIn = (ids: string): string => `resource "aws_eks_node_group" "own" {\n  subnet_ids = ${ids}\n}\n`;

    test.each([
      ['data.aws_subnets.all', subnets + groupIn('data.aws_subnets.all.ids')],
      ['module.network', network + groupIn('module.network.ids')],
      ['module.nodes', opaque(WAITS)],
      ['module.nodes', submodule('20.37.2', `pre_bootstrap_user_data = "echo"\n${WAITS}`)],
    ])('is reported where %s waits for the module and leads to a group', (waiter, rest) => {
      expect(edited('20.37.2', ...ADD_ONS, '', rest)).toMatchObject({
        unseen: [`input-not-described: ${ADD_ONS[1]}`],
        messages: [expect.stringContaining(`for which ${waiter} waits`)],
      });
    });

    test.each([subnets + groupIn('["subnet-a"]'), network, submodule('20.37.2', WAITS)])(
      'is quiet where what waits reaches no group (%#)',
      (rest) => {
        expect(edited('20.37.2', ...ADD_ONS, '', rest)).toEqual(QUIET);
      },
    );
  });

  describe('on a major upgrade', () => {
    const upgraded = (before: string, after: string) => compared(eks('20.37.2', '', before), eks('21.3.0', '', after));
    const named = (prefix: string, name: string): string => `${prefix}security_group_name = "${name}"`;

    test('adds nothing to the verdict if it is only renamed', () => {
      const { unseen, effects } = upgraded(
        `${ADD_ONS[1]}\ncluster_endpoint_public_access = true\n${named('cluster_', 'a')}`,
        `addons = { coredns = {} }\nendpoint_public_access = true\n${named('', 'a')}`,
      );
      expect(unseen).toEqual([]);
      expect(effects).toEqual(upgraded('', '').effects);
    });

    test('is reported once if it is changed as well, or dropped', () => {
      const [before, after] = [named('cluster_', 'a'), named('', 'b')];
      expect(upgraded(before, after).unseen).toEqual([`input-not-described: ${after}`]);
      expect(upgraded(before, '').messages).toEqual([expect.stringContaining('changes cluster_security_group_name')]);
    });
  });
});

describe('a release that is not known', () => {
  test('of a known major is reported on the bump to it', () => {
    const { unseen, messages } = compared(eks('21.19.0'), eks('21.99.0'));
    expect(unseen).toEqual(['release-not-known: version = "21.99.0"']);
    expect(messages[0]).toMatch(/Pin a release up to 21\.\d+\.\d+, run "steadyplan fetch", or update Steadyplan/);
  });

  test('is reported on the way back too, with no advice to do what the edit does', () => {
    const { unseen, messages } = compared(eks('21.99.0'), eks('21.19.0'));
    expect(unseen).toEqual(['release-not-known: version = "21.19.0"']);
    expect(messages[0]).toMatch(/in the baseline the call asks for .* knows\. Read the plan/);
  });

  test.each([
    ['~> 21.0', '~> 21.98'],
    ['21.98.0', '21.99.0'],
  ])('is reported on the bump from %s to %s', (before, after) => {
    expect(compared(eks(before), eks(after)).unseen).toEqual([`release-not-known: version = "${after}"`]);
  });

  describe('may read a key of a group that no known release reads', () => {
    const edited = (version: string, key: string) => compared(eks(version, `${key} = 1`), eks(version, `${key} = 2`));

    test.each(['21.99.0', '~> 21.0'])('so at %s its edit is reported', (version) => {
      expect(edited(version, 'warm_nodes').unseen).toEqual(['input-not-described: warm_nodes = 2']);
      expect(compared(eks(version, 'warm_nodes = 1'), eks(version)).unseen).toHaveLength(1);
      expect(compared(eks(version, 'warm_nodes = 1'), eks(version, 'warm_nodes = 2 - 1'))).toEqual(QUIET);
    });

    test('and each kind of group has keys of its own', () => {
      const ofKind = (call: typeof eks, key: string) =>
        compared(call('21.99.0', `${key} = 1`), call('21.99.0', `${key} = 2`)).unseen;
      expect(ofKind(eksSelfManaged, 'force_update_version')).toEqual(['input-not-described: force_update_version = 2']);
      expect(ofKind(eksSelfManaged, 'health_check_grace_period')).toEqual([]);
      expect(ofKind(eks, 'health_check_grace_period')).toHaveLength(1);
    });

    test.each([
      ['21.19.0', 'warm_nodes'],
      ['~> 20.0', 'warm_nodes'],
      ['21.99.0', 'iam_role_description'],
      ['21.99.0', 'max_capacity'],
    ])('but at %s an edit of %s is quiet', (version, key) => {
      expect(edited(version, key)).toEqual(QUIET);
    });
  });

  test('of another major leaves the cluster and each group unknown', () => {
    expect(compared(eks('21.19.0'), eks('99.0.0')).effects).toEqual(['unknown', 'unknown']);
  });

  test('of another major is reported on any edit of its call', () => {
    expect(compared(eks('99.0.0', 'min_size = 1'), eks('99.0.0', 'min_size = 2')).unseen).toEqual([
      'release-not-known: min_size = 2',
    ]);
  });

  test.each([
    ['21.99.0', '21.99.0'],
    ['99.0.0', '99.0.0'],
    ['21.18.0', '21.19.0'],
  ])('%s to %s beside an unrelated edit is quiet', (before, after) => {
    expect(compared(eks(before) + queue(1), eks(after) + queue(2))).toEqual(QUIET);
  });
});
