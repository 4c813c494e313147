import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { EMPTY_ACCESS } from '../../lsp/samples';
import { eventually, expectRules, extension, open, shown, test, uriOf } from './harness';

export { run } from './harness';

test('plain text stays plain text, and starts no server', async () => {
  const document = await open('notes.txt');
  await eventually(() => assert.ok(extension().isActive));
  await sleep(3000);
  assert.equal(document.languageId, 'plaintext');
  assert.equal(shown().processId, undefined);
});

test('the first Terraform file starts it, even from outside the workspace', async () => {
  await vscode.workspace.fs.writeFile(uriOf('../lone/main.tf'), Buffer.from(EMPTY_ACCESS));
  await open('../lone/main.tf');
  await expectRules('../lone/main.tf', ['empty-remote-access']);
});
