import { describe, expect, test } from 'vitest';
import { code, prose } from '../../server/src/text/markdown';
import { repository, scratch } from '../support/scratch';
import { EMPTY_ACCESS, group, HEALTHY, json, places, steadyplan } from './support';

const RESIZED = HEALTHY.replace('m5.large', 'm6i.large');
const edited = (before: string, after: string) => repository({ 'main.tf': before }).write({ 'main.tf': after });

test('JSON has the documented shape', async () => {
  const repo = edited(HEALTHY, RESIZED);
  expect(await json(repo, 'diff', '--base', 'main')).toEqual({
    status: 1,
    version: 1,
    base: { kind: 'git', ref: 'main', commit: repo.git('rev-parse', 'HEAD'), mergeBase: false },
    compared: { roots: 1, environments: 1, groups: 1 },
    changes: [
      {
        kind: 'node-group',
        name: 'workers',
        root: '.',
        environment: null,
        address: 'aws_eks_node_group.workers',
        previousAddress: null,
        effect: 'replace',
        certain: true,
        order: 'destroy-first',
        causes: [
          {
            argument: 'instance_types',
            before: '["m5.large"]',
            after: '["m6i.large"]',
            file: 'main.tf',
            range: { start: expect.objectContaining({ line: 5 }), end: expect.objectContaining({ line: 5 }) },
          },
        ],
        standing: false,
        accepted: false,
      },
    ],
    unseen: [],
    assumptions: [],
    errors: [],
    notices: [],
  });
});

test('text and Markdown give the verdict, the values and the baseline', async () => {
  const repo = edited(HEALTHY, RESIZED);
  const commit = repo.git('rev-parse', '--short=8', 'HEAD');
  expect((await steadyplan(repo, 'diff')).out.replace(/:5:\d+/, ':5')).toBe(`\
workers: replaced, old nodes go first
  aws_eks_node_group.workers
  main.tf:5: instance_types: ["m5.large"] -> ["m6i.large"]

Against HEAD (${commit}): 1 to replace. Compared 1 group in 1 root.
`);
  expect((await steadyplan(repo, 'diff', '--format', 'markdown')).out.replace(/:5:\d+/, ':5')).toBe(`\
### Steadyplan

- **\`workers\`: replaced, old nodes go first**
  - \`aws_eks_node_group.workers\`
  - \`instance_types\`: \`["m5.large"]\` → \`["m6i.large"]\` at \`main.tf:5\`

Against \`HEAD\` (${commit}): 1 to replace. Compared 1 group in 1 root.
`);
});

test.each([
  ['nothing', HEALTHY, `# Reworded\n${HEALTHY}`, [0, 0, 0, 0]],
  ['a creation', 'locals {}\n', HEALTHY, [0, 0, 0, 0]],
  ['an update', group('labels = { a = "1" }'), group('labels = { a = "2" }'), [0, 0, 0, 0]],
  ['an unknown', group('count = 1'), group('count = 1\ncapacity_type = "ON_DEMAND"'), [0, 0, 1, 0]],
  ['a roll', group('version = "1.30"'), group('version = "1.31"'), [0, 1, 1, 0]],
  ['a replacement', HEALTHY, RESIZED, [1, 1, 1, 0]],
  ['a destruction', HEALTHY, 'locals {}\n', [1, 1, 1, 0]],
])('the exit status for %s follows --fail-on', async (_, before, after, expected) => {
  const folder = scratch({ 'old/main.tf': before, 'new/main.tf': after });
  const statuses = [];
  for (const level of ['', 'roll', 'unknown', 'never']) {
    statuses.push(
      (await steadyplan(folder, 'diff', 'new', '--base-dir', 'old', ...(level ? ['--fail-on', level] : []))).status,
    );
  }
  expect(statuses).toEqual(expected);
});

test('a --base-dir inside PATH is not itself compared', async () => {
  const report = await json(scratch({ 'main.tf': RESIZED, 'before/main.tf': HEALTHY }), 'diff', '--base-dir', 'before');
  expect(report).toMatchObject({ base: { kind: 'dir', path: 'before' }, changes: [{ root: '.', effect: 'replace' }] });
});

test('a new comment accepts one change and no later one', async () => {
  const accepted = RESIZED.replace('  instance_types', '  # steadyplan:ignore edit-replaces-group -- planned\n$&');
  const repo = edited(HEALTHY, accepted);
  expect(await json(repo, 'diff')).toMatchObject({ status: 0, changes: [{ effect: 'replace', accepted: true }] });
  expect((await steadyplan(repo, 'check', '--base', 'HEAD')).status).toBe(0);
  repo.commit();
  repo.write({ 'main.tf': accepted.replace('m6i', 'm7i') });
  expect(await json(repo, 'diff')).toMatchObject({ status: 1, changes: [{ accepted: false }] });
});

test('check runs the edit rules only with --base', async () => {
  const repo = edited(HEALTHY, RESIZED);
  expect(places(await json(repo, 'check'))).toEqual([]);
  expect((await json(repo, 'check', '--base', 'HEAD')).findings).toMatchObject([{ rule: 'edit-replaces-group' }]);
});

test('--scope all adds other resources', async () => {
  const role = (name: string) => `resource "aws_iam_role" "app" {\n  name = "${name}"\n}\n`;
  const repo = edited(role('old'), role('new'));
  expect(await json(repo, 'diff')).toMatchObject({ status: 0, changes: [] });
  expect(await json(repo, 'diff', '--scope', 'all')).toMatchObject({
    status: 1,
    changes: [{ address: 'aws_iam_role.app', effect: 'replace' }],
  });
});

test('an edit to a file that file() reads counts, and an ignored var file does not', async () => {
  const repo = repository({
    '.gitignore': '*.tfvars\n',
    'main.tf': `${group('instance_types = jsondecode(file("types.json"))\ndisk_size = var.disk')}variable "disk" {\n  default = 20\n}\n`,
    'types.json': '["m5.large"]',
  }).write({ 'terraform.tfvars': 'disk = 50\n' });
  expect((await json(repo, 'diff')).changes).toEqual([]);
  repo.write({ 'types.json': '["m6i.large"]' });
  expect((await json(repo, 'diff')).changes).toMatchObject([
    { effect: 'replace', causes: [{ argument: 'instance_types' }] },
  ]);
});

test('without a baseline it says why, and never "no changes"', async () => {
  const folder = scratch({ 'main.tf': EMPTY_ACCESS });
  expect(await steadyplan(folder, 'diff')).toEqual({
    status: 2,
    out: expect.stringMatching(/^Nothing was compared\./),
    err: '.: error: There is no baseline to compare with: this folder is not in a git repository.\n',
  });
  expect(await json(repository({ 'main.tf': EMPTY_ACCESS }), 'check', '--base', 'mian')).toMatchObject({
    status: 2,
    findings: [{ rule: 'empty-remote-access' }],
    errors: [{ message: expect.stringContaining('"mian" is not a commit') }],
  });
});

describe("users' strings in Markdown", () => {
  test.each([
    ['a|b <img>', '`a|b <img>`'],
    ['a`` **b**', '```a`` **b**```'],
    ['`a', '`` `a ``'],
    ['a\n# b', '`a\\n# b`'],
  ])('the value %j stays in its code span', (text, expected) => expect(code(text)).toBe(expected));

  test.each([
    ['[a](b) <b> *c*', '\\[a\\](b) \\<b\\> \\*c\\*'],
    ['ask @team about #12 at https://example.com', 'ask `@team` about `#12` at `https://example.com`'],
    ['1. a', '1\\. a'],
  ])('the sentence %j stays text', (text, expected) => expect(prose(text)).toBe(expected));

  test("a long report is cut to fit GitHub's limit, and says so", async () => {
    const many = (type: string) =>
      Array.from({ length: 600 }, (_, at) => group(`instance_types = ["${type}"]`, `g${at}`)).join('');
    const { out } = await steadyplan(edited(many('a'), many('b')), 'diff', '--format', 'markdown');
    expect(out.length).toBeLessThan(65_536);
    expect(out).toMatch(/and \d+ more changes[^]*600 to replace/);
  });
});

test('a root that is gone is named, and a called module that has moved is not', async () => {
  const calling = (folder: string) => `module "nodes" {\n  source = "../${folder}"\n}\n`;
  const repo = repository({ 'old/main.tf': HEALTHY, 'kept/main.tf': calling('a'), 'a/main.tf': HEALTHY })
    .remove('old')
    .remove('a')
    .write({ 'kept/main.tf': calling('b'), 'b/main.tf': HEALTHY });
  expect(await json(repo, 'diff')).toMatchObject({
    changes: [],
    unseen: [{ file: 'old', reason: 'root-gone' }],
  });
});

test('a comparison of one file does not read as an all-clear for the others', async () => {
  const folder = repository({ 'main.tf': group('disk_size = 20'), 'outputs.tf': 'output "a" {\n  value = 1\n}\n' });
  expect((await steadyplan(folder, 'diff', 'outputs.tf')).out).toContain('no node group changes');
  const { out } = await steadyplan(folder.write({ 'main.tf': group('disk_size = 50') }), 'diff', 'outputs.tf');
  expect(out).toContain(': 1 change in other files, not listed.');
});
