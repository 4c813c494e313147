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
    ['UTF-16 that starts with a comment', Buffer.from(`# a\n${TEXT}`, 'utf16le'), 'it is UTF-16'],
    ['git-crypt', Buffer.from('\0GITCRYPT\0\xf3\x9a', 'latin1'), 'encrypted'],
    ['Latin-1 in a string', Buffer.from('# café\na = "# café"\n', 'latin1'), 'line 2 is not UTF-8'],
    ['Latin-1 in a heredoc', Buffer.from('a = <<E\n# café\nE\n', 'latin1'), 'line 2 is not UTF-8'],
    ['a character cut short', Buffer.from('a\nb\n🙂').subarray(0, -1), 'line 3 is not UTF-8'],
  ])('%s is refused, as Terraform refuses it, but its bytes are at hand', (_, bytes, cause) => {
    expect(() => read(bytes)).toThrow(UnreadableFile);
    expect(() => read(bytes)).toThrow(cause);
    expect(disk.bytes(scratch({ 'main.tf': bytes }).path('main.tf'))).toEqual(bytes);
  });

  test.each([
    ['main.tf', '# café\na = 1 // é\nb = /* é*/ 2\n'],
    ['terraform.tfvars', 'a = 1 # é'],
    ['main.tf.json', '{"locals": {"a": "café"}}'],
  ])('Latin-1 in %s is read where Terraform reads it', (name, text) => {
    const path = scratch({ [name]: Buffer.from(text, 'latin1') }).path(name);
    expect(disk.read(path)).toBe(text.replaceAll('é', '\uFFFD'));
  });

  test('a replacement character that is really in a string is kept', () => {
    expect(read('a = "\uFFFD"\n')).toBe('a = "\uFFFD"\n');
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
