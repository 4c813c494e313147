import { execFileSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readData } from '../../server/src/host/data';
import { MAX_FILE_BYTES } from '../../server/src/host/decode';
import { DiskFiles } from '../../server/src/host/disk';
import { UnreadableFile } from '../../server/src/files/file-source';
import { scratch } from '../support/scratch';

const disk = new DiskFiles();
const TEXT = 'a = 1\n# café\n';
const read = (content: string | Buffer) => disk.read(scratch({ 'main.tf': content }).path('main.tf'));

describe('encodings', () => {
  test.each([TEXT, '', 'a', '🙂', 'a = 1\r\nb = 2\n'])(
    '%j is read as it is, with or without a byte order mark',
    (text) => {
      expect(read(text)).toBe(text);
      expect(read(`\uFEFF${text}`)).toBe(text);
    },
  );

  test.each([
    ['UTF-16LE', Buffer.from(`\uFEFF${TEXT}`, 'utf16le'), 'it is UTF-16'],
    ['UTF-16BE', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16(), 'it is UTF-16'],
    ['UTF-16LE without a mark', Buffer.from(TEXT, 'utf16le'), 'it is UTF-16'],
    ['UTF-16BE without a mark', Buffer.from(TEXT, 'utf16le').swap16(), 'it is UTF-16'],
    ['UTF-32LE', Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]), 'it is UTF-32'],
    ['git-crypt', Buffer.from('\0GITCRYPT\0\xf3\x9a', 'latin1'), 'it is encrypted by git-crypt'],
    ['Latin-1', Buffer.from(TEXT, 'latin1'), 'line 2 is not UTF-8 (Latin-1'],
    ['a character cut short', Buffer.from('a\nb\n🙂').subarray(0, -1), 'line 3 is not UTF-8'],
  ])('%s is refused by name', (_, bytes, cause) => {
    expect(() => read(bytes)).toThrow(UnreadableFile);
    expect(() => read(bytes)).toThrow(cause);
  });
});

test('a file is read up to the size limit and refused past it', () => {
  const path = scratch({ 'big.tf': '#'.repeat(MAX_FILE_BYTES) }).path('big.tf');
  expect(disk.read(path)).toHaveLength(MAX_FILE_BYTES);
  truncateSync(path, MAX_FILE_BYTES + 1);
  expect(() => disk.read(path)).toThrow('over the limit of 10 MB');
});

test('what is absent, or of the other kind, is undefined', () => {
  const folder = scratch({ 'a/main.tf': TEXT });
  for (const name of ['missing.tf', 'a', 'a/main.tf/below']) expect(disk.read(folder.path(name))).toBeUndefined();
  for (const name of ['missing', 'a/main.tf']) expect(disk.list(folder.path(name))).toBeUndefined();
  expect(disk.realPath(folder.path('missing'))).toBe(folder.path('missing'));
});

test('a named pipe is refused without waiting for a writer', () => {
  const path = scratch().path('pipe.tf');
  execFileSync('mkfifo', [path]);
  expect(() => disk.read(path)).toThrow('not a regular file');
});

test('links are followed, and broken ones say what is wrong', () => {
  const folder = scratch({ 'real/main.tf': TEXT })
    .link('file.tf', 'real/main.tf')
    .link('folder', 'real')
    .link('dangling.tf', 'nowhere')
    .link('loop.tf', 'loop.tf');
  expect(disk.list(folder.path())?.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    'dangling.tf file',
    'file.tf file',
    'folder folder',
    'loop.tf file',
    'real folder',
  ]);
  expect(disk.read(folder.path('file.tf'))).toBe(TEXT);
  expect(disk.realPath(folder.path('folder/main.tf'))).toBe(folder.path('real/main.tf'));
  expect(() => disk.read(folder.path('dangling.tf'))).toThrow('does not exist');
  expect(() => disk.read(folder.path('loop.tf'))).toThrow('loop of symbolic links');
});

test('shipped data is found, and nothing beside it', () => {
  expect(JSON.parse(readData('aws/_index.json')!)).toBeTypeOf('object');
  expect(readData('aws/no-such-file.json')).toBeUndefined();
  expect(readData('../package.json')).toBeUndefined();
});
