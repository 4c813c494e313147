import { spawnSync } from 'node:child_process';
import { chmodSync, linkSync, lstatSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { replaceFiles } from '../../server/src/host/replace-files';
import { type Scratch, scratch } from '../support/scratch';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, renameSync: vi.fn(fs.renameSync), writeFileSync: vi.fn(fs.writeFileSync) };
});

const OLD = { 'a.tf': 'old', 'b.tf': 'old' };
const edits = (folder: Scratch, ...names: string[]) =>
  names.map((name) => ({ path: folder.path(name), before: 'old', after: 'new' }));
const contents = (folder: Scratch) =>
  Object.fromEntries(readdirSync(folder.folder).map((name) => [name, folder.read(name)]));
const failure = (code: string) => () => {
  throw Object.assign(new Error(code), { code });
};

/** Replaces both files in another process, which sends itself a signal after that many renames. */
function interrupt(folder: Scratch, signal: string, renames: number) {
  const script = `
    const fs = require('node:fs');
    const rename = fs.renameSync;
    const { replaceFiles, withoutInterruption } = require(${JSON.stringify(resolve('server/src/host/replace-files.ts'))});
    let done = 0;
    fs.renameSync = (...names) => { if (done++ === ${renames}) process.kill(process.pid, '${signal}'); rename(...names); };
    withoutInterruption(() => replaceFiles(${JSON.stringify(edits(folder, 'a.tf', 'b.tf'))}));`;
  return spawnSync(process.execPath, ['--require', 'tsx/cjs', '--eval', script]).signal;
}

test('the byte order mark, mode and links are kept', () => {
  const folder = scratch({ 'real.tf': '\uFEFFold' }).link('link.tf', 'real.tf');
  chmodSync(folder.path('real.tf'), 0o640);
  replaceFiles(edits(folder, 'link.tf'));
  expect(contents(folder)).toEqual({ 'link.tf': '\uFEFFnew', 'real.tf': '\uFEFFnew' });
  expect(lstatSync(folder.path('link.tf')).isSymbolicLink()).toBe(true);
  expect(statSync(folder.path('real.tf')).mode & 0o777).toBe(0o640);
});

test('one read-only file stops the whole set', () => {
  const folder = scratch(OLD);
  chmodSync(folder.path('b.tf'), 0o444);
  expect(() => replaceFiles(edits(folder, 'a.tf', 'b.tf'))).toThrow(
    expect.objectContaining({ path: folder.path('b.tf'), message: 'it is read-only' }),
  );
  expect(contents(folder)).toEqual(OLD);
});

test('a file that changed meanwhile keeps that change', () => {
  const folder = scratch({ ...OLD, 'b.tf': 'typed since' });
  expect(() => replaceFiles(edits(folder, 'a.tf', 'b.tf'))).toThrow('it changed after it was analysed');
  expect(contents(folder)).toEqual({ ...OLD, 'b.tf': 'typed since' });
});

test('hard links are not split', () => {
  const folder = scratch({ 'a.tf': 'old' });
  linkSync(folder.path('a.tf'), folder.path('b.tf'));
  expect(() => replaceFiles(edits(folder, 'a.tf'))).toThrow('hard links');
  expect(contents(folder)).toEqual(OLD);
});

test('a full disk leaves everything as it was', () => {
  const folder = scratch(OLD);
  const write = vi.mocked(writeFileSync);
  write.mockImplementationOnce(write.getMockImplementation()!).mockImplementationOnce(failure('ENOSPC'));
  expect(() => replaceFiles(edits(folder, 'a.tf', 'b.tf'))).toThrow('the disk is full');
  expect(contents(folder)).toEqual(OLD);
});

test('a rename that fails takes back the ones before it', () => {
  const folder = scratch(OLD);
  const rename = vi.mocked(renameSync);
  rename.mockImplementationOnce(rename.getMockImplementation()!).mockImplementationOnce(failure('EBUSY'));
  expect(() => replaceFiles(edits(folder, 'a.tf', 'b.tf'))).toThrow('another program has it locked');
  expect(contents(folder)).toEqual(OLD);
});

test('a declaration is removed only after the file that stops using it is written', () => {
  const folder = scratch({ 'a.tf': 'resource "random_pet" "a" {}', 'b.tf': 'old' });
  vi.mocked(renameSync).mockClear();
  replaceFiles([{ path: folder.path('a.tf'), before: folder.read('a.tf'), after: '' }, ...edits(folder, 'b.tf')]);
  expect(vi.mocked(renameSync).mock.calls.map(([, target]) => target)).toEqual([
    folder.path('b.tf'),
    folder.path('a.tf'),
  ]);
});

test.each(['SIGINT', 'SIGTERM'])('%s between two files takes effect after the second', (signal) => {
  const folder = scratch(OLD);
  expect(interrupt(folder, signal, 1)).toBe(signal);
  expect(contents(folder)).toEqual({ 'a.tf': 'new', 'b.tf': 'new' });
});

test('SIGKILL leaves the old files, and drafts that the next run clears away', () => {
  const folder = scratch(OLD);
  expect(interrupt(folder, 'SIGKILL', 0)).toBe('SIGKILL');
  expect(contents(folder)).toMatchObject(OLD);
  expect(readdirSync(folder.folder)).toHaveLength(4);
  replaceFiles(edits(folder, 'a.tf', 'b.tf'));
  expect(contents(folder)).toEqual({ 'a.tf': 'new', 'b.tf': 'new' });
});
