import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { DiskFiles } from '../../server/src/host/disk';
import { Buffers } from '../../server/src/lsp/buffers';
import { scratch } from '../support/scratch';

function opened(onDisk: string | Buffer, inEditor: string) {
  const path = scratch({ 'main.tf': onDisk }).path('main.tf');
  const buffers = new Buffers(new DiskFiles(), () => {});
  buffers.set(path, TextDocument.create('file:///main.tf', 'terraform', 1, inEditor));
  return { buffers, path };
}

test.each([
  ['a byte order mark that the editor hides', '\uFEFFa\n', 'b\n', '\uFEFFb\n'],
  ['one that it shows', '\uFEFFa\n', '\uFEFFb\n', '\uFEFFb\n'],
  ['line ends that the user changed', 'a\n', 'a\r\n', 'a\r\n'],
  ['mixed line ends that were only opened', 'a\r\nb\n', 'a\nb\n', 'a\r\nb\n'],
])("a buffer's bytes, with %s", (_, onDisk, inEditor, expected) => {
  const { buffers, path } = opened(onDisk, inEditor);
  expect(buffers.bytes(path)).toEqual(Buffer.from(expected));
  expect(buffers.read(path)).toBe(expected.replace('\uFEFF', ''));
});

test('opening a UTF-16 file does not make it one that Terraform can read', () => {
  const bytes = Buffer.from('\uFEFFa = 1\n', 'utf16le');
  const { buffers, path } = opened(bytes, 'a = 1\n');
  buffers.setUnsaved([]);
  expect(() => buffers.read(path)).toThrow('UTF-16');
  expect(buffers.bytes(path)).toEqual(bytes);
});
