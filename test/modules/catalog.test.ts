import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readData } from '../../server/src/host/data';
import { looksBeyondText } from '../../server/src/plan/module-boundary';
import { ModuleCatalog, type Description } from '../../server/src/project/module-catalog';
import { parseFile } from '../../server/src/syntax/parse';
import { traversalsIn } from '../../server/src/syntax/references';

const EKS = 'terraform-aws-modules/eks/aws';
const REPOSITORY = 'terraform-aws-modules/terraform-aws-eks';
const catalog = new ModuleCatalog(readData);
const find = (source: string, version?: string, inputs: string[] = [], installedVersion?: string) =>
  catalog.describe({ source, version, inputs, installedVersion });

describe('sources', () => {
  test.each([
    `github.com/${REPOSITORY}?ref=v20.8.5`,
    `github.com/${REPOSITORY}.git?ref=20.8.5`,
    `git@github.com:${REPOSITORY}.git?ref=v20.8.5`,
    `git::https://github.com/${REPOSITORY}.git?depth=1&ref=v20.8.5`,
    `git::ssh://git@github.com/${REPOSITORY}?ref=tags/v20.8.5`,
    `git::https://github.com/${REPOSITORY}.git//?ref=refs/tags/v20.8.5`,
    `git::https://github.com/${REPOSITORY}.git?ref=${JSON.parse(readData('modules/eks/releases.json')!)['20.8.5']}00ff`,
  ])('%s is one release', (source) => {
    expect(find(source)).toMatchObject({
      file: 'modules/eks/18/main.tf',
      oldest: '20.8.5',
      newest: '20.8.5',
      doubt: undefined,
    });
  });

  test.each([
    `${EKS}//modules/eks-managed-node-group`,
    `registry.terraform.io/${EKS}//modules/eks-managed-node-group/`,
    `registry.opentofu.org/${EKS}//modules/eks-managed-node-group`,
    `git::https://github.com/${REPOSITORY}.git//modules/eks-managed-node-group?ref=v21.1.0`,
    `github.com/${REPOSITORY}/modules/eks-managed-node-group?ref=v21.1.0`,
  ])('%s is the submodule', (source) => {
    expect(find(source, '21.1.0')).toMatchObject({ file: 'modules/eks/node-group/main.tf', newest: '21.1.0' });
  });

  test.each([
    './terraform-aws-modules/eks/aws',
    `app.terraform.io/${EKS}`,
    `${EKS}//modules/self-managed-node-group`,
    `${EKS}//modules/karpenter`,
    'terraform-aws-modules/vpc/aws',
    'github.com/someone/terraform-aws-eks',
    `git::https://example.com/github.com/${REPOSITORY}`,
  ])('%s is not a known module', (source) => {
    expect(find(source, '20.8.5')).toBeUndefined();
  });
});

describe('versions', () => {
  test('a range within one description is sure', () => {
    expect(find(EKS, '~> 19.15')).toMatchObject({ oldest: '19.15.0', newest: '19.21.0', doubt: undefined });
    expect(find('github.com/cloudposse/terraform-aws-eks-node-group?ref=v2')).toMatchObject({
      oldest: '2.0.0',
      newest: '2.12.0',
    });
  });

  test('the installed release settles a range, unless the range has moved on', () => {
    expect(find(EKS, '>= 17', [], '19.5.1')).toMatchObject({ oldest: '19.5.1', newest: '19.5.1', doubt: undefined });
    expect(find(EKS, '~> 20.0', [], '19.5.1')).toMatchObject({ oldest: '20.0.0', newest: '20.37.2' });
  });

  test.each([
    [['node_groups', 'cluster_name'], '8'],
    [['eks_managed_node_groups', 'cluster_name'], '18'],
    [['eks_managed_node_groups', 'name'], '21'],
    [[], '21'],
  ])('with no version, the inputs %j choose, in doubt', (inputs, folder) => {
    for (const source of [EKS, `github.com/${REPOSITORY}?ref=master`]) {
      expect(find(source, undefined, inputs)).toMatchObject({
        file: `modules/eks/${folder}/main.tf`,
        doubt: expect.any(String),
      });
    }
  });

  test('a call with no version is not held to the faults of old majors', () => {
    expect(find(EKS, undefined, ['node_groups'])).toMatchObject({ oldest: '17.0.0', newest: '17.24.0' });
  });

  test('a newer release of a known major is taken for the last one known, in doubt', () => {
    for (const version of ['21.99.0', '~> 21.99']) {
      expect(find(EKS, version)).toMatchObject({ kind: 'described', doubt: expect.stringContaining('the nearest') });
    }
  });

  test.each([
    [EKS, '~> 99.0', 'asks for "~> 99.0"'],
    [EKS, 'latest', 'not a valid constraint'],
    [`github.com/${REPOSITORY}?ref=0123456789abcdef`, undefined, 'This commit'],
    ['cloudposse/eks-node-group/aws', '0.28.1', 'from 2.0.0'],
  ])('%s at %s is unknown', (source, version, message) => {
    expect(find(source, version)).toEqual({ kind: 'unknown-release', message: expect.stringContaining(message) });
  });

  test('releases that make no node groups need no notice', () => {
    expect(find(EKS, '7.0.1')).toBeUndefined();
    expect(find('cloudposse/label/null', '0.24.1')).toBeUndefined();
  });
});

describe('what holds by range of releases', () => {
  const described = (version: string, source = EKS) => find(source, version) as Description;

  test('counts only if it holds for every release that the call allows', () => {
    expect(described('~> 18.11').traits.defaultsNameTemplate).toBe(true);
    expect(described('~> 18.10').traits.defaultsNameTemplate).toBeUndefined();
    expect(described('~> 12.2').harmlessInputs).toContain('worker_groups');
    expect(described('~> 12.1').harmlessInputs).not.toContain('worker_groups');
  });

  test('a release in doubt has only the traits of every release', () => {
    expect(Object.keys(described('21.99.0').traits)).toEqual(['selfManagedInputs']);
  });
});

describe.each(
  readdirSync('data/modules', { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.tf')),
)('the description %s', (path) => {
  const file = parseFile(path, readData(`modules/${path}`)!);
  const blocks = (type: string) => file.body.blocks.filter((block) => block.type.text === type);

  test('reads files only in locals, which is where the planner looks for that', () => {
    expect(file.body.blocks.filter((block) => block.type.text !== 'locals' && looksBeyondText(block))).toEqual([]);
  });

  test('parses, and declares exactly the variables and locals that it reads', () => {
    expect(file.errors).toEqual([]);
    const declared = [
      ...blocks('variable').map(({ labels }) => `var.${labels[0]!.text}`),
      ...blocks('locals').flatMap(({ body }) => body.attributes.map(({ name }) => `local.${name.text}`)),
    ];
    const read = file.body.blocks.flatMap(traversalsIn).map(({ names }) => names.slice(0, 2).join('.'));
    const judged = blocks('resource').filter(({ labels }) => labels[0]!.text === 'steadyplan_ignored_input');
    const onlyJudged = judged.map(({ labels }) => `var.${labels[1]!.text}`).filter((name) => declared.includes(name));
    expect(new Set([...read.filter((name) => /^(var|local)\./.test(name)), ...onlyJudged])).toEqual(new Set(declared));
  });

  test('names only releases that exist', () => {
    const releases = JSON.parse(
      readData(path.startsWith('eks') ? 'modules/eks/releases.json' : 'modules/cloudposse/node-group/releases.json')!,
    );
    const named = [...file.text.matchAll(/"(\d+\.\d+\.\d+)"/g)].map(([, release]) => release!);
    expect(named.filter((release) => !(release in releases))).toEqual([]);
  });
});
