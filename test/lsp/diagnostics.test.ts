import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { DiagnosticSeverity } from 'vscode-languageserver';
import { Editor } from './editor';
import { callWithKey, EMPTY_ACCESS, group, KEY_FROM_VARIABLE, keyVariable } from './samples';

const FOUND = ['empty-remote-access'];

test('a closed file gets its finding, with a link to the shipped page', async () => {
  const editor = await Editor.on({ 'infra/main.tf': EMPTY_ACCESS, 'quiet/main.tf': group('quiet') });
  expect(await editor.rules()).toEqual({ 'infra/main.tf': FOUND });
  const [found] = editor.diagnostics['infra/main.tf']!;
  expect(found).toMatchObject({ severity: DiagnosticSeverity.Error, source: 'steadyplan' });
  expect(editor.textAt('infra/main.tf', found!.range)).toBe('remote_access');
  expect(found!.codeDescription!.href).toMatch(/^file:.*\/docs\/rules\/empty-remote-access\.md$/);
  expect(existsSync(fileURLToPath(found!.codeDescription!.href))).toBe(true);
  expect(editor.errors).toEqual([]);
});

test('an unsaved edit marks a closed file, and closing without saving takes that back', async () => {
  const editor = await Editor.on({ 'main.tf': KEY_FROM_VARIABLE, 'variables.tf': keyVariable('"ops"') });
  editor.open('variables.tf');
  editor.type('variables.tf', '"ops"', 'null');
  expect(await editor.rules()).toEqual({ 'main.tf': FOUND });
  const related = editor.diagnostics['main.tf']![0]!.relatedInformation!;
  expect(related.map(({ location }) => editor.nameOf(location.uri))).toContain('variables.tf');

  editor.close('variables.tf');
  expect(await editor.rules()).toEqual({});
});

test('a file that was never saved counts', async () => {
  const editor = await Editor.on({});
  editor.open('new.tf', EMPTY_ACCESS);
  expect(await editor.rules()).toEqual({ 'new.tf': FOUND });
  editor.close('new.tf');
  expect(await editor.rules()).toEqual({});
});

test('only what changed is published', async () => {
  const editor = await Editor.on({ 'a.tf': EMPTY_ACCESS, 'b.tf': group('other', '  # here') });
  editor.open('b.tf');
  editor.type('b.tf', '# here', '# there');
  await editor.settle();
  expect(editor.published.map(({ uri }) => editor.nameOf(uri))).toEqual(['a.tf']);
  editor.type('b.tf', '# there', 'remote_access {}');
  await editor.settle();
  expect(editor.published.slice(1).map(({ uri, version }) => [editor.nameOf(uri), version])).toEqual([['b.tf', 3]]);
});

test('a module that two roots call has one diagnostic', async () => {
  const editor = await Editor.on({
    'nodes/main.tf': `variable "key" {}\n${EMPTY_ACCESS}`,
    'prod/main.tf': callWithKey('../nodes', '"ops"'),
    'test/main.tf': callWithKey('../nodes', '"ops"'),
  });
  expect(await editor.rules()).toEqual({ 'nodes/main.tf': FOUND });
});

test('workspace folders come and go', async () => {
  const editor = await Editor.on(
    { 'a/main.tf': EMPTY_ACCESS, 'b/main.tf': EMPTY_ACCESS, 'c/main.tf': EMPTY_ACCESS },
    { folders: ['a', 'b'] },
  );
  expect(await editor.rules()).toEqual({ 'a/main.tf': FOUND, 'b/main.tf': FOUND });
  const folder = (name) => ({ name, uri: editor.uri(name) });
  editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: [folder('c')], removed: [folder('a')] } });
  expect(await editor.rules()).toEqual({ 'b/main.tf': FOUND, 'c/main.tf': FOUND });
});

test('a lone file is checked with its module, for as long as it is open', async () => {
  const files = { 'main.tf': KEY_FROM_VARIABLE, 'variables.tf': keyVariable('null'), 'below/main.tf': EMPTY_ACCESS };
  const editor = await Editor.on(files, { folders: [] });
  editor.open('main.tf');
  expect(await editor.rules()).toEqual({ 'main.tf': FOUND });
  editor.close('main.tf');
  expect(await editor.rules()).toEqual({});
});

test('input that cannot be used is named, and the rest is still checked', async () => {
  const editor = await Editor.on({
    'main.tf': EMPTY_ACCESS,
    'broken.tf': 'locals {\n  half =\n}\n',
    'wide.tf': Buffer.from('\uFEFFlocals {}\n', 'utf16le'),
    'calls.tf': 'module "gone" {\n  source = "./gone"\n}\n',
  });
  const { diagnostics } = editor;
  expect(diagnostics['main.tf']).toMatchObject([{ code: FOUND[0] }]);
  expect(diagnostics['broken.tf']).toMatchObject([
    { severity: DiagnosticSeverity.Error, range: { start: { line: 1 } } },
  ]);
  expect(diagnostics['wide.tf']).toMatchObject([{ message: expect.stringContaining('UTF-16') }]);
  expect(diagnostics['calls.tf']).toMatchObject([
    { severity: DiagnosticSeverity.Warning, message: expect.stringContaining('gone') },
  ]);
});

test('the old side of a diff is not taken for the file', async () => {
  const editor = await Editor.on({ 'main.tf': group('workers') });
  const uri = editor.uri('main.tf').replace('file:', 'git:');
  editor.notify('textDocument/didOpen', {
    textDocument: { uri, languageId: 'terraform', version: 1, text: EMPTY_ACCESS },
  });
  expect(await editor.rules()).toEqual({});
});

test('a hover says what changing an argument does, with the unsaved value', async () => {
  const editor = await Editor.on({ 'main.tf': group('workers', '  disk_size = 50') });
  editor.open('main.tf');
  editor.type('main.tf', '50', '75');
  const hover = await editor.hover('main.tf', 'disk_size');
  expect(hover!.contents.kind).toBe('markdown');
  expect(hover!.contents.value).toMatch(/replaces/i);
  expect(hover!.contents.value).toContain('75');
  expect(editor.textAt('main.tf', hover!.range!)).toBe('disk_size');
});
