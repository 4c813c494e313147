import { chmodSync, lstatSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { planFixes, writeFixes } from '../../server/src/cli/fixing';
import { Selection } from '../../server/src/cli/selection';
import { MemoryFiles } from '../../server/src/analysis';
import { whyUnfitToWrite } from '../../server/src/host/vetting';
import { repository, scratch } from '../support/scratch';
import { TEXT_FORMS } from '../support/text-forms';
import { EMPTY_ACCESS, group, json, LATEST_VERSION, places, RANDOM_NAME, steadyplan } from './support';

const FIXED = LATEST_VERSION.replace('"$Latest"', 'aws_launch_template.nodes.latest_version');

test('--fix writes safe fixes and reports what is left; review fixes wait to be asked for', async () => {
  const folder = scratch({ 'a/main.tf': LATEST_VERSION });
  folder.within('b').write(RANDOM_NAME);
  expect(await json(folder, 'check', '--fix')).toMatchObject({
    status: 0,
    fixed: [{ rule: 'launch-template-version-alias', files: ['a/main.tf'] }],
    findings: [{ rule: 'random-name' }],
  });
  expect([folder.read('a/main.tf'), folder.read('b/main.tf')]).toEqual([FIXED, RANDOM_NAME['main.tf']]);

  const { out } = await steadyplan(folder, 'check', '--fix', '--fix-level', 'review');
  expect(out).toMatch(/^b\/main\.tf: fixed: .*\[random-name\]\n\nApplied 1 fix\.\nNo findings/);
  expect(folder.read('b/main.tf')).toContain('node_group_name_prefix');
  expect(folder.read('b/names.tf')).not.toContain('random_pet');
});

test("given a file, it fixes that file's findings alone", async () => {
  const folder = scratch({ 'main.tf': LATEST_VERSION, 'other.tf': group('remote_access {}', 'other') });
  await steadyplan(folder, 'check', '--fix', 'main.tf');
  expect(places(await json(folder, 'check'))).toEqual(['other.tf:5:3 empty-remote-access']);
});

test('a module outside PATH is fixed only if that suits its other callers too', async () => {
  const module = `${group('lifecycle { create_before_destroy = true }')}output "name" { value = aws_eks_node_group.workers.node_group_name }\n`;
  const call = 'module "nodes" { source = "../nodes" }\n';
  const fixedBeside = async (rest: string) => {
    const folder = scratch({ 'nodes/main.tf': module, 'dev/main.tf': call, 'prod/main.tf': call + rest });
    await steadyplan(folder.within('dev'), 'check', '--fix', '--fix-level', 'review');
    return folder.read('nodes/main.tf');
  };
  expect(await fixedBeside('')).toContain('node_group_name_prefix');
  expect(await fixedBeside('resource "terraform_data" "a" { for_each = toset([module.nodes.name]) }\n')).toBe(module);
});

describe('files as people save them', () => {
  const forms: Record<string, (text: string) => string> = {
    ...TEXT_FORMS,
    plain: (text) => text,
    'mixed line ends': (text) => text.replace(/\{\n/g, '{\r\n'),
    'a byte order mark': (text) => `\uFEFF${text}`,
  };

  test.each(Object.entries(forms))(
    '%s: found, shown as a diff that git applies, and fixed in form',
    async (_, form) => {
      const name = 'équipe à part/node group.tf';
      const [before, after] = [form(LATEST_VERSION), form(FIXED)];
      const repo = repository({ [name]: before });
      const column = before.split('\n')[6]!.indexOf('"$Latest"') + 1;
      expect(places(await json(repo, 'check'))).toEqual([`${name}:7:${column} launch-template-version-alias`]);

      const dryRun = await steadyplan(repo, 'check', '--fix', '--dry-run');
      expect([dryRun.status, repo.read(name)]).toEqual([1, before]);
      repo.write({ 'fixes.patch': dryRun.out }).git('apply', 'fixes.patch');
      expect(repo.read(name)).toBe(after);

      expect((await steadyplan(repo.write({ [name]: before }), 'check', '--fix')).status).toBe(0);
      expect(repo.read(name)).toBe(after);
    },
  );

  test('a diff applies at the first and last lines too', async () => {
    const before = `\uFEFF${group('remote_access {}')
      .replace(/\n {2}cluster.*\n.*\n/, '')
      .trimEnd()}`;
    const [patched, fixed] = [repository({ 'main.tf': before }), scratch({ 'main.tf': before })];
    patched
      .write({ 'fixes.patch': (await steadyplan(patched, 'check', '--fix', '--dry-run')).out })
      .git('apply', 'fixes.patch');
    await steadyplan(fixed, 'check', '--fix');
    expect(patched.read('main.tf')).toBe(fixed.read('main.tf'));
    expect(fixed.read('main.tf')).not.toContain('remote_access');
  });

  test('an emoji before a finding counts two columns, and two cells under the carets', async () => {
    const withEmoji = (text: string) => text.replace('version = ', 'version = /* 🚀é */ ');
    const folder = scratch({ 'main.tf': withEmoji(LATEST_VERSION) });
    const { out } = await steadyplan(folder, 'check');
    expect(out).toMatch(/^main\.tf:7:25: /);
    expect(out).toContain(`| ${' '.repeat(24)}^^^^^^^^^\n`);
    await steadyplan(folder, 'check', '--fix');
    expect(folder.read('main.tf')).toBe(withEmoji(FIXED));
  });

  test.each([
    ['UTF-16', Buffer.from(`\uFEFF${EMPTY_ACCESS}`, 'utf16le')],
    ['line 1 is not UTF-8, and its bytes would be lost', Buffer.from(`# café\n${EMPTY_ACCESS}`, 'latin1')],
  ])('a file is left as it is, with the words: %s', async (encoding, bytes) => {
    const folder = scratch({ 'a/main.tf': bytes, 'b/main.tf': LATEST_VERSION });
    const report = await json(folder, 'check', '--fix');
    expect(report).toMatchObject({
      status: 2,
      errors: [{ file: 'a/main.tf', message: expect.stringContaining(encoding) }],
    });
    expect(readFileSync(folder.path('a/main.tf'))).toEqual(bytes);
    expect(folder.read('b/main.tf')).toBe(FIXED);
  });

  test('Latin-1 in a comment does not keep a file from being checked', async () => {
    const report = await json(scratch({ 'main.tf': Buffer.from(`# café\n${EMPTY_ACCESS}`, 'latin1') }), 'check');
    expect(report).toMatchObject({ status: 1, errors: [], findings: [{ rule: 'empty-remote-access' }] });
  });

  test('a loop of folder links is walked once', async () => {
    const folder = scratch({ 'a/main.tf': LATEST_VERSION }).link('a/up', '..').link('a/self', '.');
    expect(places(await json(folder, 'check'))).toEqual(['a/main.tf:7:15 launch-template-version-alias']);
    expect((await json(folder, 'check', '--fix')).fixed).toHaveLength(1);
  });

  test('a file linked into two modules is written once, and stays linked', async () => {
    const folder = scratch({ 'shared.txt': LATEST_VERSION })
      .link('a/main.tf', '../shared.txt')
      .link('b/main.tf', '../shared.txt');
    expect((await steadyplan(folder, 'check', '--fix')).status).toBe(0);
    expect(folder.read('shared.txt')).toBe(FIXED);
    expect(lstatSync(folder.path('a/main.tf')).isSymbolicLink()).toBe(true);
  });
});

describe('what is left alone', () => {
  test('a linked file whose modules disagree', async () => {
    const [shared = '', template = ''] = LATEST_VERSION.replace(
      'id      = aws_launch_template.nodes.id',
      'name    = "nodes"',
    ).split(/(?<=\n\}\n)\n/);
    const folder = scratch({ 'a/main.tf': shared, 'a/template.tf': template }).link('b/main.tf', '../a/main.tf');
    expect((await json(folder, 'check', '--fix')).errors).toMatchObject([
      { file: 'a/main.tf', message: expect.stringContaining('same file as b/main.tf') },
    ]);
    expect(folder.read('a/main.tf')).toBe(shared);
  });

  test('a file with a syntax error', async () => {
    const broken = `${group('remote_access {}', 'other')}\nlocals {\n  a =\n}\n`;
    const folder = scratch({ 'main.tf': LATEST_VERSION, 'broken.tf': broken });
    expect((await steadyplan(folder, 'check', '--fix')).status).toBe(2);
    expect([folder.read('main.tf'), folder.read('broken.tf')]).toEqual([FIXED, broken]);
  });

  test("a result that HashiCorp's parser rejects", async () => {
    const vet = (after) => whyUnfitToWrite({ path: '/main.tf', before: 'a = 1\n', after }, new MemoryFiles());
    expect(await vet('a = 2\n')).toBeUndefined();
    expect(await vet('a = (\n')).toContain('by a bug in Steadyplan');
  });

  test('a read-only file, and the other half of its fix', async () => {
    const folder = scratch({ ...RANDOM_NAME, 'other/main.tf': LATEST_VERSION });
    chmodSync(folder.path('main.tf'), 0o444);
    expect((await json(folder, 'check', '--fix', '--fix-level', 'review', '--dry-run')).fixed).toHaveLength(2);
    const report = await json(folder, 'check', '--fix', '--fix-level', 'review');
    expect(report).toMatchObject({
      status: 2,
      errors: [{ file: 'main.tf', message: 'This file was not fixed: it is read-only.' }],
    });
    expect([folder.read('names.tf'), folder.read('other/main.tf')]).toEqual([RANDOM_NAME['names.tf'], FIXED]);
  });

  test('a file saved while the fixes were worked out, and the other half of its fix', async () => {
    const folder = scratch({ ...RANDOM_NAME, 'other/main.tf': LATEST_VERSION });
    const selection = new Selection({ cwd: folder.folder, operands: [] });
    const plan = await planFixes(selection, 'review');
    folder.write({ 'names.tf': '# saved since\n' });
    const { applied, problems } = await writeFixes(plan, selection.sources);
    expect(problems).toMatchObject([{ file: folder.path('names.tf'), message: expect.stringContaining('changed') }]);
    expect(applied.map(({ finding }) => finding.rule)).toEqual(['launch-template-version-alias']);
    expect(['names.tf', 'main.tf', 'other/main.tf'].map((name) => folder.read(name))).toEqual([
      '# saved since\n',
      RANDOM_NAME['main.tf'],
      FIXED,
    ]);
  });
});
