import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { repository, scratch } from '../support/scratch';
import { group, json } from './support';

const SCRIPT = '#!/bin/sh\necho up\n';
const withCrlf = (text: string) => text.replaceAll('\n', '\r\n');
const withUserData = (expression: string) => `resource "aws_launch_template" "nodes" {
  user_data = ${expression}
}
${group('launch_template {\n  id      = aws_launch_template.nodes.id\n  version = aws_launch_template.nodes.latest_version\n}')}`;

const FROM_FILE = { 'main.tf': withUserData('filebase64("up.sh")'), 'up.sh': SCRIPT };
const FROM_HEREDOC = { 'main.tf': withUserData(`base64encode(<<END\n${SCRIPT}END\n)`) };

test.each([
  ['a file', FROM_FILE, { 'up.sh': withCrlf(SCRIPT) }],
  ['a heredoc', FROM_HEREDOC, { 'main.tf': withCrlf(FROM_HEREDOC['main.tf']) }],
])('other line ends in user data from %s roll the nodes, unless a checkout made them', async (_, before, after) => {
  const repo = repository(before);
  const clone = scratch();
  clone.git('clone', '--config=core.autocrlf=true', pathToFileURL(repo.folder).href, '.');
  expect(Object.keys(after).map((name) => clone.read(name))).toEqual(Object.values(after));
  expect((await json(clone, 'diff')).changes).toEqual([]);
  repo.commit(after);
  expect((await json(repo, 'diff', '--base', 'HEAD~1')).changes).toMatchObject([{ effect: 'roll', certain: true }]);
});

test('other line ends outside any value change nothing', async () => {
  const repo = repository(FROM_FILE).write({ 'main.tf': `\uFEFF${withCrlf(FROM_FILE['main.tf'])}` });
  expect(await json(repo, 'diff', '--fail-on', 'unknown')).toMatchObject({ status: 0, changes: [], unseen: [] });
});
