import { expect, test } from 'vitest';
import { repository, scratch } from '../support/scratch';
import { group, HEALTHY, json, steadyplan } from './support';

const OPEN = `variable "instance_types" {}\n${group('instance_types = var.instance_types')}`;
const [BEFORE, AFTER] = ['instance_types: [a]\n', 'instance_types: [hunter2]\n'];
const FLAGGED = { unseen: [{ file: 'clusters.yaml', reason: 'file-not-read' }] };
const edited = () => repository({ 'eks/main.tf': OPEN, 'clusters.yaml': BEFORE }).write({ 'clusters.yaml': AFTER });

test('an unseen edit fails only --fail-on unknown, and a new comment accepts it', async () => {
  const repo = edited();
  expect(await json(repo, 'diff', '--fail-on', 'roll')).toMatchObject({ status: 0, ...FLAGGED });
  expect((await json(repo, 'diff', '--fail-on', 'unknown')).status).toBe(1);
  repo.write({ 'clusters.yaml': `# steadyplan:ignore edit-not-compared\n${AFTER}` });
  expect(await json(repo, 'diff', '--fail-on', 'unknown')).toMatchObject({ status: 0, unseen: [{ accepted: true }] });
});

test('check --base reports it without quoting the file, and says what it compared', async () => {
  const { status, out } = await steadyplan(edited(), 'check', '--base', 'HEAD', '--fail-on', 'info');
  expect(status).toBe(1);
  expect(out).toMatch(/^clusters\.yaml:1:1: info: .*\[edit-not-compared\]\n[^]*Compared 1 group in 1 root\./);
  expect(out).not.toContain('hunter2');
});

test.each([
  ['a state', { version: 4, terraform_version: '1.15.5', serial: 1 }, []],
  ['a plan', { format_version: '1.2' }, []],
  ['other JSON', { version: 4 }, [{ file: 'saved.json' }]],
])('%s that is saved beside the text', async (_, start, unseen) => {
  const text = JSON.stringify({ ...start, values: { instance_types: ['a'] } }, null, 2);
  expect(await json(repository({ 'main.tf': OPEN }).write({ 'saved.json': text }), 'diff')).toMatchObject({ unseen });
});

test("a file outside PATH counts, unless it is another module's", async () => {
  const repo = edited().write({ 'other/main.tf': OPEN, 'other/vars/a.tfvars': 'instance_types = []\n' });
  expect(await json(repo, 'diff', 'eks')).toMatchObject(FLAGGED);
});

test('a committed edit counts, and a file that git ignores does not', async () => {
  const repo = edited();
  repo.commit({ '.gitignore': 'out/\n' });
  repo.write({ 'out/a.yaml': AFTER });
  expect(await json(repo, 'diff', '--base', 'HEAD~1')).toMatchObject(FLAGGED);
  expect((await json(repo, 'diff')).unseen).toEqual([]);
});

test('an edit inside a submodule counts', async () => {
  const repo = repository({ 'eks/main.tf': OPEN });
  repo.git('submodule', 'add', repository({ 'clusters.yaml': BEFORE }).folder, 'config');
  repo.commit();
  repo.write({ 'config/clusters.yaml': AFTER });
  expect((await json(repo, 'diff')).unseen).toMatchObject([{ file: 'config/clusters.yaml' }]);
});

test('--base-dir finds the same, and nothing in the copy itself', async () => {
  const folder = scratch({ 'eks/main.tf': OPEN, 'clusters.yaml': AFTER });
  folder.within('old').write({ 'eks/main.tf': OPEN, 'clusters.yaml': BEFORE, 'dev/main.tf': HEALTHY });
  const { unseen } = await json(folder, 'diff', '--base-dir', 'old');
  expect(unseen).toMatchObject([{ file: 'clusters.yaml' }, { file: 'dev', reason: 'root-gone' }]);
});

test('deleting the only root is not "no Terraform modules"', async () => {
  const repo = repository({ 'eks/main.tf': HEALTHY, 'README.md': '' }).remove('eks');
  const { status, out } = await steadyplan(repo, 'diff', '--fail-on', 'unknown');
  expect([status, out]).toEqual([1, expect.stringContaining('1 edit not compared')]);
});

test('a root is found at its old place outside PATH', async () => {
  const backend = 'terraform {\n  cloud {\n    workspaces { name = "eks" }\n  }\n}\n';
  const repo = repository({ 'main.tf': backend + HEALTHY }).remove('main.tf');
  repo.write({ 'envs/prod/main.tf': backend + HEALTHY.replace('m5', 'm7i') });
  expect(await json(repo, 'diff', 'envs')).toMatchObject({ unseen: [], changes: [{ effect: 'replace' }] });
});

test('--env leaves out the other environments, whether edited or gone', async () => {
  const types = (name: string) => `instance_types = ["${name}"]\n`;
  const repo = repository({ 'main.tf': OPEN, 'a.tfvars': types('a'), 'b.tfvars': types('b'), 'c.tfvars': types('c') });
  repo.write({ 'b.tfvars': types('x') }).remove('c.tfvars');
  expect(await json(repo, 'diff', '--env', 'a')).toMatchObject({ changes: [], unseen: [] });
});
