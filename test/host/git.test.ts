import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import picomatch from 'picomatch';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DiskFiles } from '../../server/src/host/disk';
import { GitBaselines, type GitBaselinesOptions } from '../../server/src/host/git/baselines';
import { MemoryFiles } from '../../server/src/files/memory-files';
import { repository, type Scratch, scratch } from '../support/scratch';

vi.mock('node:child_process', { spy: true });
afterEach(() => vi.unstubAllEnvs());
const processCount = () => vi.mocked(spawn).mock.calls.length;

async function open(folder: Scratch, options: Partial<GitBaselinesOptions> = {}) {
  const baselines = new GitBaselines({ working: new DiskFiles(), ...options });
  const status = await baselines.load(folder.path());
  const files = () => baselines.baselineOf(folder.path())!;
  return {
    baselines,
    status,
    files,
    read: (name: string) => files().read(folder.path(name)),
    bytes: (name: string) => Buffer.from(files().bytes(folder.path(name))!).toString('latin1'),
    names: (name = '.') =>
      files()
        .list(folder.path(name))
        ?.map((entry) => entry.name)
        .filter((entry) => entry !== '.git'),
  };
}

function cloneOf(origin: Scratch, ...options: string[]) {
  const clone = scratch();
  clone.git('clone', ...options, pathToFileURL(origin.folder).href, '.');
  return clone;
}

describe('choosing the revision', () => {
  test('without a remote it is HEAD', async () => {
    const repo = repository({ 'main.tf': 'old' });
    const commit = repo.git('rev-parse', 'HEAD');
    expect((await open(repo)).status).toEqual({ kind: 'ready', ref: 'HEAD', commit, isMergeBase: false });
  });

  test("it is the merge base with the remote's default branch, whatever that is called", async () => {
    const origin = repository({ 'main.tf': 'fork' });
    origin.git('checkout', '-b', 'trunk');
    const fork = origin.commit();
    const clone = cloneOf(origin);
    clone.commit({ 'main.tf': 'mine' });
    const tip = origin.commit({ 'main.tf': 'theirs' });
    clone.git('fetch');
    const { status, read } = await open(clone);
    expect(status).toEqual({ kind: 'ready', ref: 'origin/trunk', commit: fork, isMergeBase: true });
    expect(read('main.tf')).toBe('fork');
    expect((await open(clone, { ref: 'origin/trunk' })).status).toMatchObject({ commit: tip });
    expect((await open(clone, { ref: 'origin/trunk...' })).status).toMatchObject({ commit: fork });
  });

  test("a pipeline's checkout, which records no default branch, uses main", async () => {
    const clone = cloneOf(repository({ 'main.tf': 'old' }));
    clone.git('remote', 'set-head', 'origin', '--delete');
    clone.commit({ 'main.tf': 'new' });
    expect((await open(clone)).status).toMatchObject({ ref: 'origin/main', isMergeBase: true });
  });

  test('a branch that only the remote has is pointed out', async () => {
    const origin = repository({ 'main.tf': '' });
    origin.git('branch', 'release');
    expect((await open(cloneOf(origin), { ref: 'release' })).status).toMatchObject({
      reason: expect.stringContaining('but "origin/release" is'),
    });
  });

  test('a shallow clone falls back to HEAD and says so', async () => {
    const origin = repository({ 'main.tf': 'fork' });
    origin.git('checkout', '-b', 'topic');
    origin.commit({ 'main.tf': 'topic' });
    origin.git('checkout', 'main');
    for (const extra of [[], ['--no-single-branch']]) {
      const clone = cloneOf(origin, '--depth=1', '--branch=topic', ...extra);
      expect((await open(clone)).status).toMatchObject({ ref: 'HEAD', caveat: expect.stringContaining('shallow') });
      expect((await open(clone, { ref: 'HEAD~1' })).status).toMatchObject({
        reason: expect.stringContaining('shallow'),
      });
    }
  });

  test('no repository, no commits and no git each say so', async () => {
    const folder = scratch();
    expect((await open(folder)).status).toEqual({
      kind: 'unavailable',
      reason: 'this folder is not in a git repository',
    });
    folder.git('init');
    const empty = await open(folder);
    expect(empty.status).toEqual({ kind: 'unavailable', reason: 'this repository has no commits yet' });
    expect(empty.files()).toBeUndefined();
    folder.commit({ 'main.tf': 'first' });
    expect(await empty.baselines.refresh()).toBe(true);
    expect(empty.read('main.tf')).toBe('first');
    vi.stubEnv('PATH', folder.folder);
    expect((await open(folder)).status).toMatchObject({ reason: 'git is not installed, or not on PATH' });
  });

  test.each([
    '--output=made',
    '--all',
    '^HEAD',
    'HEAD; touch made',
    '$(touch made)',
    'HEAD..HEAD',
    'HEAD:main.tf',
    '...',
  ])('the ref %s is only a name that git does not know', async (ref) => {
    const repo = repository({ 'main.tf': 'old' });
    expect((await open(repo, { ref })).status).toMatchObject({ reason: expect.stringContaining('is not a commit') });
    expect(existsSync(repo.path('made'))).toBe(false);
  });

  test("a hook's variables do not lead to another repository", async () => {
    const [repo, other] = [repository({ 'main.tf': 'ours' }), repository({ 'main.tf': 'theirs' })];
    vi.stubEnv('GIT_DIR', other.path('.git'));
    expect((await open(repo)).read('main.tf')).toBe('ours');
  });
});

describe('the files', () => {
  test('edits, additions and deletions are undone', async () => {
    const repo = repository({ 'a b/é.tf': '\uFEFFold', 'a b/gone.tf': 'gone' });
    repo.write({ 'a b/é.tf': 'new', 'a b/added.tf': 'added', 'a b/staged.tf': 'staged' }).remove('a b/gone.tf');
    repo.git('add', 'a b/staged.tf');
    const { read, names } = await open(repo.within('a b'));
    expect(['é.tf', 'gone.tf', 'added.tf', 'staged.tf'].map(read)).toEqual(['old', 'gone', undefined, undefined]);
    expect(names()).toEqual(['gone.tf', 'é.tf']);
  });

  test('ignored files, installed modules and files outside the repository are the working ones', async () => {
    const repo = repository({ '.gitignore': '*.tfvars\n', 'main.tf': '', '.terraform/modules/a/main.tf': 'committed' });
    repo.write({
      'envs/prod.tfvars': 'saved',
      '.terraform/modules/a/main.tf': 'installed',
      '.terraform/new.tf': 'new',
    });
    const outside = scratch({ 'x.tfvars': 'outside' });
    const working = new MemoryFiles([[repo.path('envs/prod.tfvars'), 'unsaved']], new DiskFiles());
    const { read, names, files, baselines } = await open(repo, { working });
    expect(names()).toEqual(['.gitignore', '.terraform', 'envs', 'main.tf']);
    expect(['envs/prod.tfvars', '.terraform/modules/a/main.tf', '.terraform/new.tf'].map(read)).toEqual([
      'unsaved',
      'installed',
      'new',
    ]);
    expect(files().read(outside.path('x.tfvars'))).toBe('outside');
    expect(await baselines.settle()).toBe(false);

    const before = files();
    baselines.invalidate(repo.path('main.tf'));
    expect(files()).toBe(before);
    baselines.invalidate(repo.path('envs/prod.tfvars'));
    expect(files()).not.toBe(before);
  });

  test('a file made after loading is an addition once git has been asked, unless it is ignored', async () => {
    const repo = repository({ '.gitignore': '*.tfvars\n', 'main.tf': '' });
    const onChange = vi.fn();
    const { read } = await open(repo, { onChange });
    repo.write({ 'new.tf': 'new', 'new.tfvars': 'ignored' });
    expect(['new.tf', 'new.tfvars'].map(read)).toEqual(['new', 'ignored']);
    await vi.waitFor(() => expect(onChange).toHaveBeenCalledOnce(), 20_000);
    expect(['new.tf', 'new.tfvars'].map(read)).toEqual([undefined, 'ignored']);
  });

  test('reading runs no process, and loading runs as few for many files as for one', async () => {
    const many = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`m${index}/main.tf`, `# ${index}`]));
    const [small, large] = [repository({ 'main.tf': '' }), repository(many)];
    const start = processCount();
    await open(small);
    const forOne = processCount() - start;
    const { read } = await open(large);
    expect(Object.keys(many).map(read)).toEqual(Object.values(many));
    expect(forOne).toBeGreaterThan(0);
    expect(processCount() - start).toBe(2 * forOne);
  });

  test('files that are not Terraform are fetched together, once asked for', async () => {
    const repo = repository({ 'a.tpl': 'old a', 'b.tpl': 'b', 'gone.tpl': 'gone' });
    repo.write({ 'a.tpl': 'new a' }).remove('gone.tpl');
    const { read, baselines } = await open(repo);
    const start = processCount();
    expect(['a.tpl', 'b.tpl', 'gone.tpl'].map(read)).toEqual(['new a', 'b', undefined]);
    expect(await baselines.settle()).toBe(true);
    expect(['a.tpl', 'b.tpl', 'gone.tpl'].map(read)).toEqual(['old a', 'b', 'gone']);
    expect(await baselines.settle()).toBe(false);
    expect(
      vi
        .mocked(spawn)
        .mock.calls.slice(start)
        .filter(([, args]) => args.includes('cat-file')),
    ).toHaveLength(1);
  });

  test('autocrlf is no edit, in edited and renamed files too', async () => {
    const origin = repository({ 'same.tf': 'a\nb\n', 'edited.tf': 'a\nb\n', 'renamed.tf': 'c\n' });
    const clone = cloneOf(origin, '--config=core.autocrlf=true');
    expect(clone.read('same.tf')).toBe('a\r\nb\r\n');
    const { read } = await open(clone.write({ 'edited.tf': 'a\r\nc\r\n' }).remove('renamed.tf'));
    expect(['same.tf', 'edited.tf', 'renamed.tf'].map(read)).toEqual(['a\r\nb\r\n', 'a\r\nb\r\n', 'c\r\n']);
  });

  test.each([
    ['core.autocrlf=true', ''],
    ['core.autocrlf=yes', ''],
    ['core.autocrlf=input', ''],
    ['core.autocrlf=false', ''],
    ['core.autocrlf=true', '* -text'],
    ['core.autocrlf=true', '* text eol=lf'],
    ['core.autocrlf=false', '* eol=crlf'],
    ['core.autocrlf=false', '* text=auto eol=crlf'],
    ['core.eol=crlf', '* text'],
    ['core.eol=crlf', '* ident'],
  ])('with %s and the attributes %j, the bytes are those of a checkout', async (setting, attributes) => {
    const stored = {
      'lf.txt': '$Id$\nb\n',
      'crlf.txt': 'a\r\nb\r\n',
      'mixed.txt': 'a\r\nb\n',
      'mark.txt': '\uFEFFa\n',
      'binary.txt': '\0\n',
    };
    const origin = repository(stored).write({ '.gitattributes': attributes });
    origin.git('add', '.gitattributes');
    origin.git('commit', '--message', 'Add attributes');
    const clone = cloneOf(origin, `--config=${setting}`);
    const names = Object.keys(stored);
    const checkedOut = names.map((name) => readFileSync(clone.path(name), 'latin1'));
    for (const name of names) clone.remove(name);
    const { read, bytes, baselines } = await open(clone);
    names.forEach(read);
    await baselines.settle();
    expect(names.map(bytes)).toEqual(checkedOut);
  });

  test.each([
    ['core.autocrlf=true', 'a\nb\n'],
    ['core.autocrlf=input', 'a\r\nb\r\n'],
  ])('line ends that %s keeps out of a commit are no edit', async (setting, written) => {
    const clone = cloneOf(repository({ 'main.tf': 'a\nb\n' }), `--config=${setting}`).write({ 'main.tf': written });
    expect(clone.git('diff')).toBe('');
    expect((await open(clone)).bytes('main.tf')).toBe(written);
  });

  test.each([
    ['false', 'a\n', 'a\r\n'],
    ['false', 'a\r\n', 'a\n'],
    ['input', 'a\n', 'a\r\n'],
    ['input', 'a\r\n', 'a\n'],
    ['false', '\xef\xbb\xbfa\n', 'a\n'],
  ])('with core.autocrlf=%s, a commit from %j to %j is an edit', async (autocrlf, before, after) => {
    const origin = repository({ 'main.tf': Buffer.from(before, 'latin1') });
    const ref = origin.git('rev-parse', 'HEAD');
    const clone = cloneOf(origin, `--config=core.autocrlf=${autocrlf}`);
    const { bytes, baselines } = await open(clone, { ref });
    origin.commit({ 'main.tf': after });
    clone.git('pull');
    await baselines.refresh();
    expect([bytes('main.tf'), clone.read('main.tf')]).toEqual([before, after]);
  });

  test('what a sparse checkout leaves out is not in the baseline either, and what was deleted is', async () => {
    const repo = repository({ 'a/main.tf': 'a', 'a/gone.tf': 'gone', 'b/c/main.tf': 'c' }).remove('a/gone.tf');
    const { read, names, baselines } = await open(repo);
    repo.git('sparse-checkout', 'set', 'a');
    expect(await baselines.refresh()).toBe(true);
    expect(names()).toEqual(['a']);
    expect(['a/gone.tf', 'b/c/main.tf'].map(read)).toEqual(['gone', undefined]);
    repo.git('sparse-checkout', 'disable');
    expect(await baselines.refresh()).toBe(true);
    expect(read('b/c/main.tf')).toBe('c');
  });

  test('links lead where they led in the commit', async () => {
    const repo = repository({ 'v1/main.tf': 'one', 'v2/main.tf': 'two' });
    repo.link('current', 'v1').link('env/main.tf', '../current/main.tf').link('loop.tf', 'loop.tf').commit();
    repo.remove('current').link('current', 'v2').link('added', 'v2');
    const { read, files } = await open(repo);
    expect(read('env/main.tf')).toBe('one');
    expect(read('added/main.tf')).toBeUndefined();
    expect(files().realPath(repo.path('env/main.tf'))).toBe(repo.path('v1/main.tf'));
    expect(files().list(repo.path())).toContainEqual({ name: 'current', kind: 'folder' });
    expect(() => read('loop.tf')).toThrow('loop of symbolic links');
  });

  test('a workspace may be opened through a link into the repository', async () => {
    const repo = repository({ 'infra/main.tf': 'old' }).write({ 'infra/main.tf': 'new' });
    expect((await open(scratch().link('work', repo.path('infra')).within('work'))).read('main.tf')).toBe('old');
  });

  test('a file that a filter stores encrypted is read through the filter', async () => {
    const repo = repository({ '.gitattributes': '*.tfvars filter=crypt\n' });
    repo.git('config', 'filter.crypt.clean', 'printf "\\0GITCRYPT\\0"; cat');
    repo.git('config', 'filter.crypt.smudge', 'tail -c +11');
    repo.commit({ 'prod.tfvars': 'a = 1\n' });
    expect(repo.git('show', 'HEAD:prod.tfvars')).toContain('GITCRYPT');
    expect((await open(repo.write({ 'prod.tfvars': 'a = 2\n' }))).read('prod.tfvars')).toBe('a = 1\n');
  });

  test('a submodule is read at the commit that the baseline records', async () => {
    const repo = repository({ 'main.tf': '' });
    repo.git('submodule', 'add', repository({ 'main.tf': 'v1' }).folder, 'vendor');
    repo.commit();
    repo.within('vendor').commit({ 'main.tf': 'v2', 'added.tf': '' });
    const { read, files, baselines } = await open(repo);
    expect(['vendor/main.tf', 'vendor/added.tf'].map(read)).toEqual(['v1', undefined]);
    await baselines.load(repo.path('vendor'));
    expect(baselines.baselineOf(repo.path('vendor'))).toBe(files());

    repo.git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},vendor`);
    repo.git('commit', '--message', 'Point at a commit that was never fetched');
    await baselines.refresh();
    expect(read('vendor/main.tf')).toBe('v2');
    expect(files().gaps).toEqual([{ path: repo.path('vendor'), message: expect.stringContaining('lacks') }]);
  });
});

test('a worktree has its own baseline, which a commit moves and the watched files announce', async () => {
  const repo = repository({ 'main.tf': 'first' });
  const tree = scratch();
  repo.git('worktree', 'add', '-b', 'topic', tree.folder);
  const { baselines, files, read } = await open(tree);
  const before = files();
  expect(await baselines.refresh()).toBe(false);
  expect(files()).toBe(before);

  tree.commit({ 'main.tf': 'second' });
  expect(await baselines.refresh()).toBe(true);
  expect(read('main.tf')).toBe('second');
  const isWatched = picomatch(baselines.watchPatterns().map(({ folder, glob }) => `${folder}/${glob}`));
  for (const name of ['HEAD', 'logs/HEAD', 'refs/heads/topic', 'packed-refs']) {
    expect(isWatched(tree.git('rev-parse', '--path-format=absolute', '--git-path', name)), name).toBe(true);
  }
  expect(isWatched(tree.git('rev-parse', '--path-format=absolute', '--git-path', 'index'))).toBe(false);
});
