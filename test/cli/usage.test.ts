import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { RULE_LIST } from '../../server/src/analysis';
import { repository, scratch } from '../support/scratch';
import { EMPTY_ACCESS, HEALTHY, json, steadyplan } from './support';

test.each([
  ['chek', '"chek" is not a command. Did you mean check?'],
  ['main.tf', 'The commands are check, diff, list, why, explain, fetch, init, lsp.'],
  ['check --fromat json', 'There is no option --fromat. Did you mean --format?'],
  ['check --constructor', 'There is no option --constructor.'],
  ['check --format xml', '--format takes text, json, sarif or github, not "xml".'],
  ['check --format', '--format needs a value: text, json, sarif or github.'],
  ['check --base --fix', '--base needs a value.'],
  ['check --base=', '--base needs a value.'],
  ['check --fix=no', '--fix takes no value.'],
  ['check --env a --env b', '--env is given twice.'],
  ['check --dry-run', '--dry-run needs --fix.'],
  ['check --fix-level review', '--fix-level needs --fix.'],
  ['check --fix --fix-level manual', '--fix-level takes safe or review'],
  ['check --var-file x.tfvars', '--var-file needs a single root module, but there are 2 (a and b).'],
  ['check --env prod', 'There is no environment "prod". None is configured or found.'],
  ['check ', 'An argument is empty.'],
  ['diff a b', 'diff takes one PATH.'],
  ['diff --base HEAD --base-dir a', 'Give --base or --base-dir, not both.'],
  ['diff --base-dir missing', '--base-dir needs a folder that can be read: missing'],
  ['diff --format sarif', '--format takes text, json or markdown'],
  ['explain', 'explain takes one resource type'],
  ['explain random-nam', 'Nearest: random-name'],
  ['explain aws_eks_node_group.instance_type', 'Nearest: instance_types'],
  ['explain aws_vpc --aws five', '--aws takes a major of the AWS provider'],
  ['lsp --socket 1', 'There is no option --socket.'],
])('"%s" is wrong usage', async (line, message) => {
  const result = await steadyplan(scratch({ 'a/main.tf': HEALTHY, 'b/main.tf': HEALTHY }), ...line.split(' '));
  expect(result).toEqual({ status: 2, out: '', err: expect.stringContaining(message) });
});

test('help and the version go to standard output, unless no command was given', async () => {
  const folder = scratch();
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await steadyplan(folder, '--version')).toEqual({ status: 0, out: `${version}\n`, err: '' });
  const overview = await steadyplan(folder, '--help');
  expect(overview).toEqual({ status: 0, out: expect.stringContaining('steadyplan check [PATH...]'), err: '' });
  expect(await steadyplan(folder)).toEqual({ status: 2, out: '', err: overview.out });
  expect(await steadyplan(folder, 'help', 'diff')).toEqual(await steadyplan(folder, 'diff', '--wrong', '-h'));
});

test.each(['check', 'diff', 'list', 'why'])('the manual has every option in the help of %s', async (command) => {
  const options = (await steadyplan(scratch(), command, '--help')).out.match(/^ {2}--[a-z-]+/gm)!;
  const manual = readFileSync('docs/command-line.md', 'utf8');
  expect(options.filter((option) => !manual.includes(`| \`${option.trim()}`))).toEqual([]);
});

test.each(RULE_LIST.map(({ id }) => id))('explain %s prints its page', async (rule) => {
  const { out: page, ...rest } = await steadyplan(scratch(), 'explain', rule);
  expect(rest).toEqual({ status: 0, err: '' });
  const unlinked = readFileSync(`docs/rules/${rule}.md`, 'utf8').replace(/\[([^[\]]*)\]\((?!https:)[^)]*\)/g, '$1');
  expect(page.split('\n## See also\n')[0]).toBe(unlinked);
  expect(await json(scratch(), 'explain', rule)).toMatchObject({ version: 1, rule, page });
});

test('explain tells what changing an argument does', async () => {
  const folder = scratch();
  expect(await json(folder, 'explain', 'aws_eks_node_group')).toMatchObject({
    version: 1,
    type: 'aws_eks_node_group',
    arguments: { instance_types: { effect: 'replace' }, 'launch_template.version': { effect: 'roll' } },
  });
  expect((await steadyplan(folder, 'explain', 'aws_eks_node_group')).out).toMatch(
    /rolls every node:\n( {2}.*\n)* {2}release_version\n/,
  );
  const { out } = await steadyplan(folder, 'explain', 'aws_eks_node_group.instance_types');
  expect(out).toMatch(
    /^Changing aws_eks_node_group.instance_types replaces the resource\.\n[^]*Trap: [^]*Way around: /,
  );
});

test('explain answers for the provider of the current folder, unless another is named', async () => {
  const folder = scratch({ 'main.tf': 'terraform {\n  required_providers {\n    aws = "~> 5.0"\n  }\n}\n' });
  expect((await steadyplan(folder, 'explain', 'aws_vpc')).out).toContain('From version 5.100.0 of the aws provider.');
  expect(await json(folder, 'explain', 'aws_vpc', '--aws', '6')).toMatchObject({ provider: { version: '6.46.0' } });
});

test("each pre-commit hook's command stops a commit that breaks a group", async () => {
  const repo = repository({ 'main.tf': HEALTHY });
  const hooks: { entry: string }[] = parse(readFileSync('.pre-commit-hooks.yaml', 'utf8'));
  const statuses = () =>
    Promise.all(hooks.map(async ({ entry }) => (await steadyplan(repo, ...entry.split(' ').slice(1))).status));
  expect(await statuses()).toEqual([0, 0]);
  repo.write({ 'main.tf': EMPTY_ACCESS.replace('"shop"', '"other"') });
  expect(await statuses()).toEqual([1, 1]);
});

test('the hooks run whatever is staged, and pass where there is no Terraform', async () => {
  const hooks: { entry: string; always_run?: boolean }[] = parse(readFileSync('.pre-commit-hooks.yaml', 'utf8'));
  const repo = repository({ 'README.md': 'old' }).write({ 'README.md': 'new' });
  expect(hooks.map(({ always_run }) => always_run)).toEqual([true, true]);
  for (const { entry } of hooks) expect((await steadyplan(repo, ...entry.split(' ').slice(1))).status).toBe(0);
});

test("explain takes the provider of a Terragrunt unit's source", async () => {
  const folder = scratch({
    'terragrunt.hcl': 'terraform {\n  source = "./nodes"\n}\n',
    'nodes/main.tf': 'terraform {\n  required_providers {\n    aws = "~> 5.0"\n  }\n}\n',
  });
  expect(await json(folder, 'explain', 'aws_vpc')).toMatchObject({ provider: { version: '5.100.0' } });
});
