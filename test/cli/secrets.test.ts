import { expect, test } from 'vitest';
import { redact, Secrets } from '../../server/src/cli/secrets';
import { repository, scratch } from '../support/scratch';
import { group, steadyplan } from './support';

const MARKED = 'variable "key" {\n  sensitive = true\n}\nvariable "other" {}\n';

function shown(name: string, text: string, others: Record<string, string> = {}) {
  const secrets = new Secrets(new Map(Object.entries({ [name]: text, ...others })));
  return redact(text, { start: 0, end: text.length }, secrets.spansIn(name, text));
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
    '/x.tfvars',
    'key = «{»\n«  a = 1»\n«}»\nother = 2\n',
    { '/v.tf': MARKED },
  ],
  ['a var file under any name', '/values.txt', 'key = «"a"»\n', { '/v.tf': MARKED }],
  ['a JSON var file entry', '/x.tfvars.json', '{"key": «"a"», "other": 2}', { '/v.tf': MARKED }],
  [
    'an entry for a variable declared in JSON',
    '/x.tfvars',
    'key = «"a"»',
    { '/v.tf.json': '{"variable": {"key": {"sensitive": true}}}' },
  ],
  ['the argument of sensitive()', '/main.tf', 'resource "a" "b" {\n  c = [sensitive(«"a"»), "b"]\n}'],
  ['a sensitive output', '/main.tf', 'output "a" {\n  value = «"a"»\n  sensitive = true\n}'],
  [
    'what feeds a sensitive input',
    '/main.tf',
    'module "m" {\n  key = local.a\n}\nlocals {\n  a = «"x${var.b}"»\n  c = "c"\n}\nvariable "b" { default = «"b"» }',
    { '/m/v.tf': MARKED },
  ],
  ['an entry that nothing declares', '/x.tfvars', 'other = 1\ntoken = «"a"»\n', { '/v.tf': MARKED }],
  [
    'an entry declared in a broken file',
    '/x.tfvars',
    'key = «1»',
    { '/v.tf': 'variable "key" {\n  sensitive true\n}' },
  ],
  ['all of a broken var file', '/x.tfvars', '«other = "a»\n«key = 1»', {}],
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
