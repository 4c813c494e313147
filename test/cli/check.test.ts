import { describe, expect, test } from 'vitest';
import { scratch } from '../support/scratch';
import { EMPTY_ACCESS, group, HEALTHY, json, LATEST_VERSION, places, RANDOM_NAME, steadyplan } from './support';

const KEYED = `${group('remote_access {\n  ec2_ssh_key = var.key\n}')}\nvariable "key" {\n  type = string\n}\n`;

test('JSON has the documented shape', async () => {
  expect(await json(scratch({ 'infra/main.tf': EMPTY_ACCESS }), 'check')).toEqual({
    status: 1,
    version: 1,
    findings: [
      {
        rule: 'empty-remote-access',
        severity: 'error',
        certain: true,
        message: expect.stringContaining('"workers" is replaced on every apply'),
        instances: [{ root: 'infra', environment: null, address: 'aws_eks_node_group.workers' }],
        file: 'infra/main.tf',
        range: { start: { line: 5, column: 3 }, end: { line: 5, column: 16 } },
        related: expect.any(Array),
        fixes: [{ title: expect.any(String), safety: 'safe' }],
      },
    ],
    errors: [],
    notices: [],
  });
});

test('text quotes the line, and names the fix and the next step', async () => {
  const { out, err } = await steadyplan(scratch({ 'main.tf': EMPTY_ACCESS }), 'check');
  expect(out).toMatch(/^main\.tf:5:3: error: "workers" .* \[empty-remote-access\]\n/);
  expect(out).toContain('\n   5 |   remote_access {}\n     |   ^^^^^^^^^^^^^\n');
  expect(out).toMatch(/\n {5}fix \(safe\): .+\n\n1 error in 1 root module\.\n--fix mends 1 finding/);
  expect(err).toBe('');
});

test('a clean run says what it looked at', async () => {
  expect(await steadyplan(scratch({ 'main.tf': HEALTHY }), 'check')).toEqual({
    status: 0,
    out: 'No findings in 1 root module.\n',
    err: '',
  });
  expect(await steadyplan(scratch(), 'check')).toEqual({ status: 0, out: 'No Terraform modules found.\n', err: '' });
});

test.each([
  ['an error', { 'main.tf': EMPTY_ACCESS }, [1, 1, 1, 1, 0]],
  ['a warning', { 'main.tf': LATEST_VERSION }, [1, 0, 1, 1, 0]],
  ['an info', RANDOM_NAME, [0, 0, 0, 1, 0]],
  ['a syntax error', { 'main.tf': 'a = ' }, [2, 2, 2, 2, 2]],
])('the exit status for %s follows --fail-on', async (_, files, expected) => {
  const folder = scratch(files);
  const statuses = [];
  for (const level of ['', 'error', 'warning', 'info', 'never']) {
    statuses.push((await steadyplan(folder, 'check', ...(level ? ['--fail-on', level] : []))).status);
  }
  expect(statuses).toEqual(expected);
});

describe('paths', () => {
  const files = {
    'a/main.tf': EMPTY_ACCESS,
    'a/more.tf': group('remote_access {}', 'more'),
    'b/main.tf': EMPTY_ACCESS,
    'notes.md': '',
  };
  const filesOf = async (...paths: string[]) =>
    places(await json(scratch(files), 'check', ...paths)).map((place) => place.split(':')[0]);

  test('a file gets only its own findings, and nothing is reported twice', async () => {
    expect(await filesOf('a/more.tf')).toEqual(['a/more.tf']);
    expect(await filesOf('a/more.tf', 'b')).toEqual(['a/more.tf', 'b/main.tf']);
    expect(await filesOf('.', 'a', './a/', 'a/main.tf')).toEqual(['a/main.tf', 'a/more.tf', 'b/main.tf']);
  });

  test('a file is analysed with its module', async () => {
    const folder = scratch({ 'main.tf': KEYED, 'terraform.tfvars': 'key = null\n', 'other.tf': '' });
    expect(places(await json(folder, 'check', 'main.tf'))).toEqual(['main.tf:5:3 empty-remote-access']);
  });

  test('they are printed relative to the working directory', async () => {
    const report = await json(scratch(files).within('a'), 'check', '../b');
    expect(report.findings).toMatchObject([{ file: '../b/main.tf', instances: [{ root: '../b' }] }]);
  });

  test('a wrong one is named, and the others are still checked', async () => {
    const report = await json(scratch(files), 'check', 'missing', 'notes.md', 'b');
    expect(report).toMatchObject({
      status: 2,
      findings: [{ file: 'b/main.tf' }],
      errors: [
        { file: 'missing', message: 'There is no such file or folder.' },
        { file: 'notes.md', message: expect.stringContaining('not a Terraform file') },
      ],
    });
  });
});

describe('environments', () => {
  const files = { 'main.tf': KEYED, 'envs/dev.tfvars': 'key = "ops"\n', 'envs/prod.tfvars': 'key = ""\n' };

  test('a finding names those that it holds for, and --env picks one', async () => {
    const folder = scratch(files);
    expect((await steadyplan(folder, 'check')).out).toContain('environment: prod\n');
    expect((await steadyplan(folder, 'check', '--env', 'prod')).status).toBe(1);
    expect((await steadyplan(folder, 'check', '--env', 'dev')).status).toBe(0);
    expect((await steadyplan(folder, 'check', '--env', 'prd')).err).toContain('The environments are: dev, prod.');
  });

  test('a var file given as PATH is analysed with its root', async () => {
    const folder = scratch({
      'main.tf': LATEST_VERSION.replace('"$Latest"', 'var.v') + 'variable "v" {}\n',
      'envs/prod.tfvars': 'v = "$Latest"\n',
    });
    expect(places(await json(folder, 'check', 'envs/prod.tfvars'))).toEqual([
      'envs/prod.tfvars:1:5 launch-template-version-alias',
    ]);
  });

  test('the last --var-file wins, and a missing one is an error', async () => {
    const folder = scratch(files);
    const status = async (...names: string[]) =>
      (await steadyplan(folder, 'check', ...names.flatMap((name) => ['--var-file', `envs/${name}.tfvars`]))).status;
    expect([await status('dev', 'prod'), await status('prod', 'dev'), await status('typo')]).toEqual([1, 0, 2]);
  });
});

test("a syntax error has HashiCorp's wording, and the rest is still reported", async () => {
  const folder = scratch({ 'main.tf': EMPTY_ACCESS, 'broken.tf': 'locals {\n  a = 1 2\n}\n' });
  const { status, out, err } = await steadyplan(folder, 'check');
  expect(status).toBe(2);
  expect(err).toMatch(/^broken\.tf:2:9: error: Missing newline after argument: .*\n {3}2 \| {3}a = 1 2\n/);
  expect(out).toContain('[empty-remote-access]');
  expect(out).toContain('1 input error leaves this run incomplete.');
});

test("a syntax error in JSON, which HashiCorp's parser is not asked about, has ours", async () => {
  const report = await json(scratch({ 'main.tf.json': '{\n  "locals": [1 2]\n}' }), 'check');
  expect(report).toMatchObject({ status: 2, errors: [{ file: 'main.tf.json', range: { start: { line: 2 } } }] });
});

test('each later syntax error keeps its own cause', async () => {
  const { errors } = await json(scratch({ 'main.tf': 'locals {\n  a = "x\n}\nlocals {\n  b = [1 2]\n}\n' }), 'check');
  expect(errors).toMatchObject([
    { range: { start: { line: 2 } }, message: expect.stringContaining('Invalid multi-line string') },
    { range: { start: { line: 5 } }, message: expect.not.stringContaining('string') },
  ]);
});

test.each([
  ['deep nesting', `a = ${'['.repeat(1000)}`, 'nested more than'],
  ['old Mac line ends', HEALTHY.replaceAll('\n', '\r'), 'lone CR'],
  ['a no-break space', HEALTHY.replace('= ', '=\u00a0'), 'U+00A0'],
])('a syntax error from %s names the cause', async (_, text, cause) => {
  expect((await json(scratch({ 'main.tf': text }), 'check')).errors[0].message).toContain(cause);
});

test('GitHub annotations carry the place, and keep odd names as text', async () => {
  const folder = scratch({ 'a,b: 100%\n::error::/main.tf': EMPTY_ACCESS });
  const { out } = await steadyplan(folder, 'check', '--format', 'github');
  const [, properties, message] = /^::error ([^:]*)::(.*)\n$/.exec(out)!;
  expect(properties!.split(',')).toEqual([
    'title=Steadyplan (empty-remote-access)',
    'file=a%2Cb%3A 100%25\\n%3A%3Aerror%3A%3A/main.tf',
    'line=5',
    'endLine=5',
    'col=3',
    'endColumn=16',
  ]);
  expect(message).toMatch(/^"workers" is replaced.*%0AFix \(safe\): /);
});

test.each([['text'], ['json'], ['sarif'], ['github'], ['text', '--fix', '--dry-run']])(
  'control characters do not reach the terminal in %s %s',
  async (...args) => {
    const code = group('for_each = toset(["\\u001b[2J\\u009b"])\n\nremote_access {} # \x1b[31m \u202e');
    const { out, err } = await steadyplan(scratch({ '\x07.tf': code }), 'check', '--format', ...args);
    expect(out + err).toContain('empty-remote-access');
    expect(out + err).not.toMatch(/(?!\n)\p{Cc}|\u202e/u);
  },
);
