import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, expectRules, hoverText, open, test, type, uriOf } from './harness';

export { run } from './harness';

test("files keep the other extension's language, and every feature works in them", async () => {
  await expectRules('closed/main.tf', ['empty-remote-access']);
  const values = await open('typing/terraform.tfvars');
  await type(values, '', 'key = ""\n');
  await eventually(() => assert.notDeepEqual(vscode.languages.getDiagnostics(uriOf('typing/main.tf')), []));
  const main = await open('typing/main.tf');
  assert.match(await hoverText(main, 'subnet_ids'), /replaces/i);
  assert.deepEqual([main.languageId, values.languageId], ['terraform', 'terraform-vars']);
});

test('a kind of file that it does not claim is still highlighted', async () => {
  await vscode.workspace.fs.writeFile(uriOf('closed/more.tofu'), new Uint8Array());
  const document = await open('closed/more.tofu');
  await eventually(() => assert.equal(document.languageId, 'steadyplan-terraform'));
});
