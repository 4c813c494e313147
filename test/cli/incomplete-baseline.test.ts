import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { repository, type Scratch, scratch } from '../support/scratch';
import { HEALTHY, json } from './support';

const RESIZED = HEALTHY.replace('m5.large', 'm6i.large');
const CALL = 'module "nodes" {\n  source = "./vendor"\n}\n';
const QUIET = { status: 0, changes: [], unseen: [] };
const REPLACED = { status: 1, changes: [{ effect: 'replace' }], unseen: [] };

const diff = (folder: Scratch, ...args: string[]) => json(folder, 'diff', '--fail-on', 'unknown', ...args);
const incomplete = (file: string, words: string) => ({
  status: 1,
  changes: [],
  unseen: [{ file, reason: 'baseline-incomplete', message: expect.stringContaining(words) }],
});

describe("a pipeline's detached checkout", () => {
  function checkout(defaultBranch: string, ...fetch: string[]) {
    const origin = repository({ 'a/main.tf': HEALTHY, 'b/main.tf': HEALTHY });
    origin.git('branch', '--move', defaultBranch);
    origin.git('checkout', '-b', 'topic');
    const tip = origin.commit({ 'a/main.tf': RESIZED });
    origin.git('checkout', defaultBranch);
    const folder = scratch();
    folder.git('init');
    folder.git('remote', 'add', 'origin', pathToFileURL(origin.folder).href);
    folder.git(
      '-c',
      'remote.origin.followRemoteHEAD=never',
      'fetch',
      'origin',
      ...fetch.map((arg) => arg.replace('TIP', tip)),
    );
    folder.git('checkout', '--detach', tip);
    return folder;
  }

  test('finds a default branch called develop', async () => {
    expect(await diff(checkout('develop'))).toMatchObject({ ...REPLACED, base: { ref: 'origin/develop' } });
  });

  test('says once that it cannot tell the default branch, and the advice works', async () => {
    const folder = checkout('live');
    expect(await diff(folder)).toMatchObject(incomplete('.', 'git remote set-head origin --auto'));
    expect((await json(folder, 'diff')).status).toBe(0);
    expect(await diff(folder, '--base', 'HEAD')).toMatchObject(QUIET);
    folder.git('remote', 'set-head', 'origin', '--auto');
    expect(await diff(folder)).toMatchObject(REPLACED);
  });

  test.each([
    [['TIP'], '--base'],
    [['--depth=1', 'TIP'], 'shallow'],
    [['--depth=1'], 'no merge base'],
  ])('with only %j fetched, it says so', async (fetch, words) => {
    expect(await diff(checkout('main', ...fetch))).toMatchObject(incomplete('.', words));
  });
});

test('a repository that has had nothing from a remote is quiet', async () => {
  const repo = repository({ 'main.tf': HEALTHY });
  repo.git('checkout', '--detach');
  expect(await diff(repo)).toMatchObject(QUIET);
  repo.git('checkout', 'main');
  repo.git('remote', 'add', 'origin', scratch().folder);
  expect(await diff(repo)).toMatchObject(QUIET);
});

describe("a submodule without the baseline's commit", () => {
  function bumped(files: Record<string, string>, inSubmodule: string) {
    const library = repository({ [inSubmodule]: HEALTHY });
    const origin = repository(files);
    origin.git('submodule', 'add', pathToFileURL(library.folder).href, 'vendor');
    origin.commit();
    library.commit({ [inSubmodule]: RESIZED });
    origin.git('submodule', 'update', '--remote');
    origin.commit();
    const clone = scratch();
    clone.git('clone', '--recurse-submodules', '--shallow-submodules', pathToFileURL(origin.folder).href, '.');
    return clone;
  }

  test.each([
    ['a module', CALL],
    ['a root', 'locals {}\n'],
  ])('is reported when it holds %s, and the advice works', async (_, main) => {
    const clone = bumped({ 'main.tf': main }, 'main.tf');
    const report = await diff(clone, '--base', 'HEAD~1');
    expect(report).toMatchObject(incomplete('vendor', 'git fetch'));
    clone.within('vendor').git(.../"git (.*)"/.exec(report.unseen[0].message)![1]!.split(' '));
    expect(await diff(clone, '--base', 'HEAD~1')).toMatchObject(REPLACED);
  });

  test('is quiet when no root reads it', async () => {
    expect(await diff(bumped({ 'main.tf': HEALTHY }, 'notes.md'), '--base', 'HEAD~1')).toMatchObject(QUIET);
  });

  test('is reported when it is removed with its call', async () => {
    const clone = bumped({ 'main.tf': CALL }, 'main.tf');
    clone.git('rm', 'vendor');
    expect(await diff(clone.write({ 'main.tf': 'locals {}\n' }))).toMatchObject(incomplete('vendor', 'gone'));
  });
});

test('outside a sparse checkout, a changed root is reported and an unchanged one is not', async () => {
  const repo = repository({ 'a/main.tf': HEALTHY, 'b/main.tf': HEALTHY, 'c/main.tf': HEALTHY });
  repo.commit({ 'b/main.tf': RESIZED, 'c/README.md': 'New' });
  repo.git('sparse-checkout', 'set', 'a');
  expect(await diff(repo)).toMatchObject({ ...QUIET, notices: [] });
  expect(await diff(repo, 'a', '--base', 'HEAD~1')).toMatchObject(QUIET);
  expect(await diff(repo, '--base', 'HEAD~1')).toMatchObject(incomplete('b/main.tf', 'sparse'));
});
