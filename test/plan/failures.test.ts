// What a change says of a plan or an apply that fails.
import { describe, expect, test } from 'vitest';
import { block, cluster, file, group, lifecycle, resource, variable } from '../rules/hcl';
import { analyseEdit } from '../support/fixture';

const REPLACED = 'disk_size = «20→50»';
const failureOfGroup = (...blocks: string[]) =>
  analyseEdit(file(...blocks)).changes.find(({ kind }) => kind !== 'cluster')?.failure;

test.each([
  ['depends on', 'depends_on = [aws_eks_cluster.shop]', true],
  ['only names', '', false],
])('a group that %s a cluster whose update is refused', (_, line, isLost) => {
  const failure = failureOfGroup(cluster('"«1.33→1.30»"'), group(REPLACED, line));
  expect(failure?.message.includes('leaves no nodes') ?? false).toBe(isLost);
});

test('a group that may be made anew too far behind its cluster may fail', () => {
  const old = group('version = "1.28"', 'disk_size = var.disk');
  expect(failureOfGroup(variable('disk', 'default = «20→50»'), cluster('"1.33"'), old)).toMatchObject({
    certain: false,
    message: expect.stringContaining('minors behind'),
  });
});

describe('a successor that is created first under the same name', () => {
  const failureWith = (settings: string, cluster: string, ...more: string[]) => {
    const lines = [`cluster_name = "${cluster}"`, 'node_group_name = "w"', 'disk_size = «20→50»'];
    const workers = resource(
      'aws_eks_node_group',
      'workers',
      ...lines,
      lifecycle('create_before_destroy = true', ...more),
    );
    return analyseEdit(file(block('provider "aws"', settings), workers)).changes[0]?.failure?.certain;
  };

  test('fails in the same place', () => expect(failureWith('', 'a', 'ignore_changes = [cluster_name]')).toBe(true));
  test('is no error of its own where the plan fails first', () => {
    const settings = lifecycle('create_before_destroy = true', 'prevent_destroy = true');
    const { findings } = analyseEdit(file(group('node_group_name = "w"', 'disk_size = «20→50»', settings)));
    expect(findings.map(({ message }) => message).join()).toContain('prevent_destroy stops the plan');
    expect(findings.map(({ message }) => message).join()).not.toContain('409');
  });
  test('may fail where only one branch gives a name', () => {
    const named = group(
      'node_group_name = var.fixed ? "w" : null',
      REPLACED,
      lifecycle('create_before_destroy = true'),
    );
    expect(failureOfGroup(variable('fixed'), named)).toMatchObject({
      certain: false,
      message: expect.stringContaining('409'),
    });
  });
  test.each([
    ['path = "/«a→b»/"', 'name = "nodes"', true],
    ['path = "/«a→b»/"', 'name_prefix = "nodes"', undefined],
    ['path = "/"', 'name = "«a→b»"', undefined],
  ])('that is the id of a role with %s and %s: %s', (path, name, certain) => {
    const named = group('node_group_name = aws_iam_role.r.id', lifecycle('create_before_destroy = true'));
    expect(failureOfGroup(resource('aws_iam_role', 'r', path, name), named)?.certain).toBe(certain);
  });
  test('may fail under another profile', () => expect(failureWith('profile = "«a→b»"', 'a')).toBe(false));
  test('may fail in a cluster that we cannot tell from the old one', () =>
    expect(failureWith('', '«a→${terraform.workspace}»', 'ignore_changes = [cluster_name]')).toBe(false));
  test('does not in another cluster, though that edit is ignored', () =>
    expect(failureWith('', '«a→b»', 'ignore_changes = [cluster_name]')).toBeUndefined());
});

test('a cluster with destroy = false is not said to be lost', () => {
  const kept = resource('aws_eks_cluster', 'shop', 'name = "«a→b»"', lifecycle('destroy = false'));
  expect(analyseEdit(file(kept)).findings.map(({ message }) => message)).toEqual([
    expect.stringContaining('is left running'),
  ]);
});
