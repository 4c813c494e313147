import { describe, expect, test } from 'vitest';
import { redact } from '../../server/src/analysis';
import { Selection } from '../../server/src/cli/selection';
import { repository, scratch } from '../support/scratch';
import { group, json, steadyplan } from './support';

const MARKED = 'variable "key" {\n  sensitive = true\n}\nvariable "other" {}\n';
const database = (body: string) => `resource "aws_db_instance" "db" {\n  ${body}\n}\n`;

function shown(path: string, text: string, others: Record<string, string> = {}) {
  const folder = scratch(
    Object.fromEntries(Object.entries({ [path]: text, ...others }).map(([name, each]) => [`.${name}`, each])),
  );
  const varFiles = path.endsWith('.txt') ? [`.${path}`] : [];
  const { secrets } = new Selection({ cwd: folder.folder, operands: [], 'var-file': varFiles });
  const whole = { start: 0, end: text.length };
  return redact(text, whole, secrets.spansIn(folder.path(`.${path}`)) ?? [whole]);
}

/** «…» marks what must be hidden; everything else must be shown. */
test.each<[string, string, string, Record<string, string>?]>([
  [
    'a default',
    '/main.tf',
    'variable "key" {\n  default = «"a"»\n  sensitive = true\n}\nvariable "b" { default = "b" }',
  ],
  ['an ephemeral default', '/main.tf', 'variable "key" {\n  default = «1»\n  ephemeral = true\n}'],
  ['nothing where sensitive is false', '/main.tf', 'variable "key" {\n  default = "a"\n  sensitive = false\n}'],
  [
    'a var file entry, on each of its lines',
    '/terraform.tfvars',
    'key = «{»\n«  a = 1»\n«}»\nother = 2\n',
    { '/v.tf': MARKED },
  ],
  ['a var file under any name', '/values.txt', 'key = «"a"»\n', { '/v.tf': MARKED }],
  ['a JSON var file entry', '/terraform.tfvars.json', '{"key": «"a"», "other": 2}', { '/v.tf': MARKED }],
  [
    'an entry for a variable declared in JSON',
    '/terraform.tfvars',
    'key = «"a"»',
    { '/v.tf.json': '{"variable": {"key": {"sensitive": true}}}' },
  ],
  ['the argument of sensitive()', '/main.tf', 'resource "a" "b" {\n  c = [sensitive(«"a"»), "b"]\n}'],
  ['a sensitive output', '/main.tf', 'output "a" {\n  value = «"a"»\n  sensitive = true\n}'],
  [
    'what feeds a sensitive input',
    '/main.tf',
    'module "m" {\n  source = "./m"\n  key = local.a\n}\nlocals {\n  a = «"x${var.b}"»\n  c = "c"\n}\nvariable "b" { default = «"b"» }',
    { '/m/v.tf': MARKED },
  ],
  ['an entry that nothing declares', '/terraform.tfvars', 'other = 1\ntoken = «"a"»\n', { '/v.tf': MARKED }],
  [
    'an entry declared in a broken file',
    '/terraform.tfvars',
    'key = «1»',
    { '/v.tf': 'variable "key" {\n  sensitive true\n}' },
  ],
  ['all of a broken var file', '/terraform.tfvars', '«other = "a»\n«key = 1»', { '/v.tf': MARKED }],
  [
    'all of a file that no root loads',
    '/users.json',
    '«{"key": "a"}»',
    { '/v.tf': 'locals {\n  a = file("users.json")\n}' },
  ],
  ['an argument that the provider marks', '/main.tf', database('password = «"a"»\n  username = "b"')],
  ['the same in JSON', '/main.tf.json', '{"resource": {"aws_db_instance": {"db": {"password": «"a"», "port": 1}}}}'],
  [
    'one entry of an object, and not the condition that picks it',
    '/main.tf',
    `${database('password = local.db.password')}locals {\n  db = { password = «local.on ? "a" : "b"», user = "c" }\n  on = true\n}`,
  ],
  [
    'what feeds a resource that is switched off',
    '/main.tf',
    `${database('count = 0\n  password = var.a')}variable "a" { default = «"a"» }\nvariable "b" { default = "b" }`,
  ],
  [
    'what feeds each instance',
    '/terraform.tfvars',
    'dbs = { a = { password = «"a"», port = 1 }, b = { password = «"b"», port = 2 } }',
    {
      '/v.tf': `variable "dbs" {\n  type = map(object({ password = string, port = number }))\n}\n${database('for_each = var.dbs\n  password = each.value.password')}`,
    },
  ],
  [
    'what feeds a dynamic block',
    '/main.tf',
    'resource "aws_mq_broker" "a" {\n  dynamic "user" {\n    for_each = [{ name = "a", key = «"b"» }]\n    content {\n      password = user.value.key\n    }\n  }\n}',
  ],
  [
    'an entry that another one overrides',
    '/terraform.tfvars',
    'a = «"old"»',
    { '/z.auto.tfvars': 'a = "new"', '/v.tf': `variable "a" {}\n${database('password = var.a')}` },
  ],
  [
    "nothing in another resource's argument, which Terraform prints",
    '/main.tf',
    'resource "aws_ssm_parameter" "a" {\n  value = aws_eks_cluster.a.name\n}\nresource "aws_eks_cluster" "a" {\n  name = "shop"\n}',
  ],
  ['nothing for a namesake in another root', '/a/main.tf', 'variable "key" { default = "a" }', { '/b/v.tf': MARKED }],
])('hides %s', (_, name, marked, others) => {
  expect(shown(name, marked.replace(/[«»]/g, ''), others)).toBe(marked.replace(/«.*?»/g, '(sensitive)'));
});

const FORMATS = [
  ['text'],
  ['json'],
  ['sarif'],
  ['github'],
  ['text', '--fix', '--dry-run'],
  ['json', '--fix', '--dry-run'],
];
const TEMPLATE = `${group('launch_template {\n  id      = aws_launch_template.nodes.id\n  version = var.key.version\n}')}
resource "aws_launch_template" "nodes" {}
`;

test.each([
  [
    'a var file',
    { 'main.tf': TEMPLATE + MARKED, 'terraform.tfvars': 'key = { token = "hunter2", version = "$Latest" }\n' },
  ],
  [
    'a default',
    {
      'main.tf': `${TEMPLATE}variable "key" {\n  sensitive = true\n  default   = { token = "hunter2", version = "$Latest" }\n}\n`,
    },
  ],
  ['a line beside a fix', { 'main.tf': group('remote_access {}\ntags = { a = sensitive("hunter2") }') }],
  [
    'a broken line',
    { 'main.tf': group('remote_access {}'), 'v.tf': 'variable "a" {\n  default = "hunter2\n  sensitive = true\n}\n' },
  ],
])('no format of check prints a secret in %s', async (_, files) => {
  const folder = scratch(files);
  for (const format of FORMATS) {
    const { status, out, err } = await steadyplan(folder, 'check', '--format', ...format);
    expect(status).toBeGreaterThan(0);
    expect(out + err).toContain('workers');
    expect(out + err).not.toContain('hunter2');
  }
});

test('no format prints a secret that an edit changes', async () => {
  const repo = repository({
    'main.tf': group('remote_access {\n  ec2_ssh_key = var.key\n}') + MARKED,
    'terraform.tfvars': 'key = "hunter2"\n',
  });
  repo.write({ 'terraform.tfvars': 'key = "hunter3"\n' });
  const commands = [
    ...FORMATS.map((format) => ['check', '--format', ...format]),
    ...['text', 'json', 'markdown'].map((format) => ['diff', '--format', format]),
  ];
  for (const command of commands) {
    const { status, out, err } = await steadyplan(repo, ...command, '--base', 'HEAD');
    expect(status).toBe(1);
    expect(out + err).not.toContain('hunter');
  }
});

const LONG = 'x'.repeat(500);

test.each([
  ['an ephemeral variable', 'variable "key" {\n  ephemeral = true\n}\n', '"hunter2"', '"hunter3"'],
  ['a password too', `variable "key" {}\n${database('password = var.key')}`, '"hunter2"', '"hunter3"'],
  ['a long password', `variable "key" {}\n${database('password = var.key')}`, `"hunter2${LONG}"`, `"hunter3${LONG}"`],
  ['a number', `variable "key" {}\n${database('password = var.key')}`, '4711', '4712'],
  ['a heredoc', `variable "key" {}\n${database('password = var.key')}`, '<<E\nhunter2\nE', '<<E\nhunter3\nE'],
])('what an excerpt hides is in no message, when the value is %s', async (_, declarations, before, after) => {
  const repo = repository({
    'main.tf':
      group('remote_access {\n  ec2_ssh_key = upper(var.key)\n}\ninstance_types = [var.other]') +
      declarations +
      'variable "other" {}\n',
    'terraform.tfvars': `key = ${before}\nother = "m5.large"\n`,
  });
  repo.write({ 'terraform.tfvars': `key = ${after}\nother = "m6i.large"\n` });
  expect((await steadyplan(repo, 'check', '--base', 'HEAD')).out).toContain('key = (sensitive)');
  const commands = [
    ...FORMATS.map((format) => ['check', '--format', ...format]),
    ...['text', 'json', 'markdown'].map((format) => ['diff', '--format', format]),
  ];
  for (const command of commands) {
    const { out, err } = await steadyplan(repo, ...command, '--base', 'HEAD');
    expect(out + err).toContain('m6i.large');
    expect(out + err).not.toMatch(/hunter|\b471[12]\b/i);
  }
});

test('SARIF leaves out a fix that would bring back a secret', async () => {
  const main = group('remote_access {\n  ec2_ssh_key = var.key\n}') + MARKED.replace('true', 'true\n  default = "a"');
  const repo = repository({ 'main.tf': main, 'terraform.tfvars': 'other = 1\nkey = "hunter2"\n' });
  repo.write({ 'terraform.tfvars': 'other = 1\n' });
  const { findings } = await json(repo, 'check', '--base', 'HEAD');
  expect(findings[0].fixes).toContainEqual({ title: "Restore the baseline's value", safety: 'manual' });
  expect((await steadyplan(repo, 'check', '--base', 'HEAD', '--format', 'sarif')).out).not.toContain('hunter2');
});

test("diff --scope all does not print a database's password", async () => {
  const repo = repository({ 'main.tf': database('password = "hunter2"\n  username = "old"') });
  repo.write({ 'main.tf': database('password = "hunter3"\n  username = "new"') });
  for (const format of ['text', 'json', 'markdown']) {
    const { out } = await steadyplan(repo, 'diff', '--scope', 'all', '--format', format);
    expect(out).toMatch(/username[^]*new/);
    expect(out).not.toContain('hunter');
  }
});

describe('a value that is not marked, and also feeds a password', () => {
  const text = (value: string, ...more: string[]) =>
    [
      `locals {\n  shared = "${value}"\n}\n`,
      'resource "aws_db_instance" "main" {\n  password = local.shared\n}\n',
      ...more,
    ].join('');
  const labelled = group('labels = { a = local.shared }');

  test.each([
    ['why an update fails', text('before', labelled), text('hunter 2!', labelled)],
    ['a cause that now reads it', text('hunter2', group('labels = { a = "x" }')), text('hunter2', labelled)],
    ['a cause that read it', text('hunter2', labelled), text('hunter2', group('labels = { a = "x" }'))],
    [
      'why a creation fails whose finding is silenced',
      text('hunter 2!'),
      `# steadyplan:ignore-file invalid-label\n${text('hunter 2!', labelled)}`,
    ],
    ['why a creation fails', text('hunter 2!'), text('hunter 2!', labelled)],
    [
      'a cause in a file with a syntax error',
      text('before', labelled),
      text('hunter2', labelled, 'locals {\n  half =\n}\n'),
    ],
  ])('is not in %s', async (_, before, after) => {
    const folder = repository({ 'main.tf': before }).write({ 'main.tf': after });
    for (const format of ['text', 'json', 'markdown']) {
      const { out } = await steadyplan(folder, 'diff', '--format', format);
      expect(out).toContain('sensitive');
      expect(out).not.toContain('hunter');
    }
  });
});
