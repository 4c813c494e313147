import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { repository, scratch } from '../support/scratch';
import { EMPTY_ACCESS, group, HEALTHY, json, steadyplan } from './support';

const call = (source: string) => `module "m" {\n  source = "${source}"\n}\n`;
const sized = (value: string) => group(`instance_types = [${value}]`);
const FROM_VARIABLE = `variable "size" {}\n${sized('var.size')}`;
const LARGER = sized('"m6i.large"');

const FILES = {
  'README.md': 'Clusters\n',
  'live/broken/main.tf': 'locals {\n',
  'live/broken/README.md': 'Broken\n',
  'live/faulty/main.tf': EMPTY_ACCESS,
  'live/plain/main.tf': HEALTHY,
  'live/caller/main.tf': call('../../modules/outer'),
  'live/staged/main.tf': FROM_VARIABLE,
  'live/staged/envs/prod.tfvars': 'size = "m5.large"\n',
  'live/auto/main.tf': FROM_VARIABLE,
  'live/auto/terraform.tfvars': 'size = "m5.large"\n',
  'live/reader/main.tf': sized('trimspace(file("../../size.txt"))'),
  'size.txt': 'm5.large\n',
  'modules/outer/main.tf': call('../inner'),
  'modules/inner/main.tf': HEALTHY,
};

const outcomeOf = ({ status, compared, changes, errors }) => ({
  status,
  roots: compared.roots,
  changes: changes.map(({ root, effect }) => `${effect} ${root}`),
  errors: errors.length,
});

test.each([
  ['a root', { 'live/plain/main.tf': LARGER }, 'live/plain'],
  ['a module two calls down', { 'modules/inner/main.tf': LARGER }, 'live/caller'],
  ["an environment's var file", { 'live/staged/envs/prod.tfvars': 'size = "m6i.large"\n' }, 'live/staged'],
  ['an automatic var file', { 'live/auto/terraform.tfvars': 'size = "m6i.large"\n' }, 'live/auto'],
  ['a file that file() reads', { 'size.txt': 'm6i.large\n' }, 'live/reader'],
])('an edit of %s reaches only the root that reads it', async (_, edits, root) => {
  const expected = { status: 1, roots: 1, changes: [`replace ${root}`], errors: 0 };
  const repo = repository(FILES).write(edits);
  expect(outcomeOf(await json(repo, 'diff', '--only-changed'))).toEqual(expected);
  expect(outcomeOf(await json(repo, 'diff', 'live', '--only-changed'))).toEqual(expected);
  const copies = scratch(
    Object.fromEntries(
      ['old', 'new'].flatMap((side) =>
        Object.entries({ ...FILES, ...(side === 'new' && edits) }).map(([name, text]) => [`${side}/${name}`, text]),
      ),
    ),
  );
  const against = await json(copies, 'diff', 'new', '--base-dir', 'old', '--only-changed');
  expect(outcomeOf(against)).toEqual({ ...expected, changes: [`replace new/${root}`] });
});

test.each(['deploy/prod', 'infra/envs/prod'])(
  'a var file in %s, beside declarations alone, is read',
  async (folder) => {
    const repo = repository({
      'infra/eks/main.tf': FROM_VARIABLE,
      [`${folder}/variables.tf`]: 'variable "size" {}\n',
      [`${folder}/prod.tfvars`]: 'size = "m5.large"\n',
      ...(folder.includes('envs') && { 'infra/envs/dev.tfvars': 'size = "t3.large"\n' }),
    }).write({ [`${folder}/prod.tfvars`]: 'size = "m6i.large"\n' });
    expect(outcomeOf(await json(repo, 'diff', '--only-changed')).changes).toEqual(['replace infra/eks']);
  },
);

test('a module whose call an override file turns elsewhere is a root', async () => {
  const files = { 'main.tf': call('./a'), 'override.tf': call('./b'), 'a/main.tf': HEALTHY, 'b/main.tf': HEALTHY };
  const repo = repository(files).write({ 'a/main.tf': LARGER });
  expect(outcomeOf(await json(repo, 'diff', '--only-changed')).changes).toEqual(['replace a']);
});

const BY_FLAVOUR = `variable "flavour" {\n  default = "a"\n}\n${sized('file("${path.module}/${var.flavour}.txt")')}`;
test.each([
  [
    'a source that a var file gives',
    {
      'live/main.tf': 'variable "impl" {}\nmodule "m" {\n  source  = var.impl\n  flavour = "b"\n}\n',
      'live/terraform.tfvars': 'impl = "../ng"\n',
    },
    { 'ng/main.tf': BY_FLAVOUR.replace('.txt', '.text'), 'ng/b.text': 'm6i.large' },
  ],
  [
    'a checkout',
    {
      'live/main.tf': 'module "m" {\n  source  = "acme/nodes/aws"\n  flavour = "b"\n}\n',
      '.steadyplan.json': JSON.stringify({ version: 1, modules: { 'acme/nodes/aws': { path: 'ng' } } }),
    },
    { 'ng/b.txt': 'm6i.large' },
  ],
])('an edit reaches a root through %s', async (_, files, edits) => {
  const repo = repository({ ...files, 'ng/main.tf': BY_FLAVOUR, 'ng/b.txt': 'm5.large' }).write(edits);
  expect(outcomeOf(await json(repo, 'diff', 'live', '--only-changed')).changes).toEqual(['replace live']);
});

test('a README, or a file that was only touched, reaches no root, however broken one is', async () => {
  const repo = repository(FILES).write({ 'README.md': 'More\n', 'live/broken/README.md': 'Still broken\n' });
  utimesSync(repo.path('live/broken/main.tf'), 1, 1);
  expect((await steadyplan(repo, 'diff')).status).toBe(2);
  const { status, out, err } = await steadyplan(repo, 'diff', '--only-changed');
  expect({ status, err }).toEqual({ status: 0, err: '' });
  expect(out).toContain('the edits reach none of 7 root modules.');
  expect((await steadyplan(repo, 'check', '--base', 'HEAD', '--only-changed')).status).toBe(0);
});

test('a root that is reached keeps its errors and its older findings, and is named', async () => {
  const repo = repository(FILES).write({ 'live/faulty/more.tf': '# note\n' });
  const { out, status } = await steadyplan(repo, 'check', '--base', 'HEAD', '--only-changed');
  expect(status).toBe(1);
  expect(out).toMatch(/\[empty-remote-access\][^]*1 error in 1 root module\.[^]*The edits reach 1 of 7 root modules\./);
  expect((await steadyplan(repo, 'diff', '--only-changed')).out).toContain('workers in live/faulty: replaced');
  repo.write({ 'live/broken/more.tf': '# note\n' });
  expect(await json(repo, 'diff', '--only-changed')).toMatchObject({
    status: 2,
    errors: [{ file: 'live/broken/main.tf' }],
  });
});

test('a deleted module reaches its callers, and a deleted root is still unseen', async () => {
  const repo = repository(FILES);
  repo.git('rm', '-rq', 'modules/inner', 'live/plain');
  const { errors, unseen } = await json(repo, 'diff', '--only-changed');
  expect(errors).toMatchObject([{ file: 'modules/outer/main.tf' }]);
  expect(unseen).toMatchObject([{ file: 'live/plain', reason: 'root-gone' }]);
});

test('an unread file that may feed a root is unseen, though it reaches none', async () => {
  const open = `variable "instance_types" {}\n${group('instance_types = var.instance_types')}`;
  const repo = repository({ ...FILES, 'live/open/main.tf': open, 'clusters.yaml': 'instance_types: [a]\n' });
  repo.write({ 'clusters.yaml': 'instance_types: [b]\n' });
  const report = await json(repo, 'diff', '--only-changed', '--fail-on', 'unknown');
  expect(report).toMatchObject({ status: 1, errors: [], unseen: [{ reason: 'file-not-read' }] });
});

test('an edit reaches a root through a symbolic link, and through the settings above it', async () => {
  const repo = repository({ ...FILES, 'live/linked/main.tf': '', 'shared/groups.txt': HEALTHY });
  repo.link('live/linked/groups.tf', '../../shared/groups.txt');
  repo.commit({});
  repo.write({ 'shared/groups.txt': LARGER });
  expect(outcomeOf(await json(repo, 'diff', '--only-changed')).changes).toEqual(['replace live/linked']);
  repo.write({ 'live/faulty/.steadyplan.json': '{}' });
  expect((await json(repo, 'diff', '--only-changed')).compared.roots).toBe(2);
});

test.each([
  ['a folder of var files', 'live/a/envs', FROM_VARIABLE, 'prod.tfvars', (size: string) => `size = "${size}"\n`],
  ['a folder that file() reads', 'live/a/data', sized('file("data/size")'), 'size', (size: string) => size],
])('a link to %s reaches its root when it is pointed elsewhere', async (_, link, main, name, text) => {
  const repo = repository({
    'live/a/main.tf': main,
    [`v1/${name}`]: text('m5.large'),
    [`v2/${name}`]: text('m6i.large'),
  });
  repo.link(link, '../../v1');
  repo.commit();
  repo.remove(link);
  repo.link(link, '../../v2');
  expect(outcomeOf(await json(repo, 'diff', 'live', '--only-changed')).changes).toEqual(['replace live/a']);
});

test('an edit reaches a root through a linked var file beside it, outside PATH', async () => {
  const repo = repository({
    'live/a/main.tf': FROM_VARIABLE,
    'live/envs/.keep': '',
    'far/a/b/prod.tfvars': 'size = "a"\n',
  });
  repo.link('live/envs/prod.tfvars', '../../far/a/b/prod.tfvars');
  repo.commit();
  repo.write({ 'far/a/b/prod.tfvars': 'size = "b"\n' });
  expect(outcomeOf(await json(repo, 'diff', 'live/a', '--only-changed')).changes).toEqual(['replace live/a']);
});

test('--fix leaves alone the roots that are not reached', async () => {
  const repo = repository(FILES).write({ 'live/plain/main.tf': EMPTY_ACCESS });
  const { fixed } = await json(repo, 'check', '--base', 'HEAD', '--only-changed', '--fix');
  expect(fixed).toMatchObject([{ files: ['live/plain/main.tf'] }]);
});

test('it needs a baseline, and an environment that only another root has is no mistake', async () => {
  const repo = repository(FILES).write({ 'live/plain/main.tf': LARGER });
  expect(await steadyplan(repo, 'check', '--only-changed')).toMatchObject({
    status: 2,
    err: expect.stringContaining('--only-changed needs --base.'),
  });
  expect((await json(scratch({ 'main.tf': HEALTHY }), 'diff', '--only-changed')).status).toBe(2);
  expect((await json(repo, 'diff', '--only-changed', '--env', 'prod')).status).toBe(1);
  expect((await steadyplan(repo, 'diff', '--only-changed', '--env', 'prd')).err).toContain('no environment "prd"');
});

test('a link to a module reaches its root when it is pointed elsewhere', async () => {
  const repo = repository({
    'live/a/main.tf': call('../../modules/current'),
    'modules/v1/main.tf': HEALTHY,
    'modules/v2/main.tf': LARGER,
  });
  repo.link('modules/current', 'v1');
  repo.commit();
  repo.remove('modules/current');
  repo.link('modules/current', 'v2');
  expect(outcomeOf(await json(repo, 'diff', 'live', '--only-changed')).changes).toEqual(['replace live/a']);
});

test('a file that only an installed module reads reaches its root', async () => {
  const record = {
    Key: 'm',
    Source: 'registry.terraform.io/acme/nodes/aws',
    Version: '1.0.0',
    Dir: '.terraform/modules/m',
  };
  const repo = repository({
    'live/a/main.tf': call('acme/nodes/aws'),
    'live/a/size': 'm5.large',
    'live/a/.terraform/modules/modules.json': JSON.stringify({ Modules: [record] }),
    'live/a/.terraform/modules/m/main.tf': sized('file("size")'),
  });
  repo.commit();
  repo.write({ 'live/a/size': 'm6i.large' });
  expect(outcomeOf(await json(repo, 'diff', 'live', '--only-changed')).changes).toEqual(['replace live/a']);
});
