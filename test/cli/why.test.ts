import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { planOf, replacing, variables, WORKERS, type Entry } from '../support/plans';
import { repository, scratch } from '../support/scratch';
import { group, json, steadyplan } from './support';

const FORMATS = ['text', 'json', 'markdown'];
const PLAN = planOf([replacing('disk_size', 20, 50)]);
const sized = (size: number) => `${group('disk_size = local.disk')}\nlocals {\n  disk = ${size}\n}\n`;

test('it names the edited line in each format', async () => {
  const folder = repository({ 'main.tf': sized(20) }).write({ 'main.tf': sized(50), 'plan.json': PLAN });
  const { status, out, err } = await steadyplan(folder, 'why', 'plan.json');
  expect({ status, err }).toEqual({ status: 1, err: '' });
  expect(out).toMatch(
    /^workers: replaced, old nodes go first\n {2}aws_eks_node_group.workers\n {2}main.tf:9:10: disk_size: 20 -> 50\n\nIn the plan: 1 to replace. Edits are those since HEAD/,
  );
  expect((await steadyplan(folder, 'why', 'plan.json', '--format', 'markdown')).out).toContain(
    '`disk_size`: `20` → `50` at `main.tf:9:10`',
  );
  expect(await json(folder, 'why', 'plan.json')).toMatchObject({
    version: 1,
    plan: { file: 'plan.json', root: '.', environment: null },
    changes: [{ effect: 'replace', causes: [{ file: 'main.tf', origin: 'edit' }], planned: { returns: false } }],
  });
});

test('it needs no baseline, unless one is asked for', async () => {
  const folder = scratch({ 'main.tf': sized(50), 'plan.json': PLAN });
  expect(await json(folder, 'why', 'plan.json')).toMatchObject({
    status: 1,
    changes: [{ causes: [{ origin: 'text' }] }],
  });
  expect(await steadyplan(folder, 'why', 'plan.json', '--base', 'main')).toMatchObject({
    status: 2,
    err: expect.stringContaining('no baseline'),
  });
});

test('a syntax error in an excluded file is no trouble, as for diff', async () => {
  const files = { 'main.tf': `${sized(50)}module "old" { source = "./old" }`, 'old/main.tf': 'a = = 1' };
  const folder = scratch({ ...files, 'plan.json': PLAN });
  expect((await steadyplan(folder, 'why', 'plan.json')).status).toBe(2);
  folder.write({ '.steadyplan.json': '{ "exclude": ["old"] }' });
  expect((await steadyplan(folder, 'why', 'plan.json')).status).toBe(1);
});

test('--fail-on works as for diff, and a new comment accepts a change', async () => {
  const roll = planOf([
    { address: WORKERS, actions: 'update', before: { version: '1.32' }, after: { version: '1.33' } },
  ]);
  const rolling = scratch({ 'main.tf': group('version = "1.33"'), 'plan.json': roll });
  const statusAt = async (level: string) => (await steadyplan(rolling, 'why', 'plan.json', '--fail-on', level)).status;
  expect([await statusAt('replace'), await statusAt('roll'), await statusAt('never')]).toEqual([0, 1, 0]);

  const accepting = sized(50).replace('  disk = ', '  # steadyplan:ignore edit-replaces-group -- on Friday\n$&');
  const accepted = repository({ 'main.tf': sized(20) }).write({ 'main.tf': accepting, 'plan.json': PLAN });
  expect(await json(accepted, 'why', 'plan.json')).toMatchObject({ status: 0, changes: [{ accepted: true }] });
});

test('an acceptance that is tied to one cause takes no further one of the plan', async () => {
  const comment = '# steadyplan:ignore edit-replaces-group(digest:5b4477)';
  const [before, after] = [
    { disk_size: 20, ami_type: 'a' },
    { disk_size: 50, ami_type: 'b' },
  ];
  const change = { replace_paths: [['disk_size'], ['ami_type']] };
  const both = planOf([{ ...replacing('disk_size', 20, 50), before, after, change }]);
  const folder = repository({ 'main.tf': sized(20) }).write({
    'main.tf': `${comment}\n${sized(50)}`,
    'one.json': PLAN,
    'both.json': both,
  });
  const statusOf = async (...args: string[]) => (await steadyplan(folder, ...args)).status;
  expect([
    await statusOf('diff'),
    await statusOf('check', '--base', 'HEAD'),
    await statusOf('why', 'one.json'),
  ]).toEqual([0, 0, 0]);
  expect(await statusOf('why', 'both.json')).toBe(1);
});

test('a diff that will be back comes with its rule and its fix', async () => {
  const plan = planOf([replacing('remote_access', [], [{ ec2_ssh_key: null }])]);
  const { out } = await steadyplan(
    scratch({ 'main.tf': group('remote_access {}'), 'plan.json': plan }),
    'why',
    'plan.json',
  );
  expect(out).toContain('every plan shows this');
  expect(out).toContain('Fix for empty-remote-access at main.tf:5:3: Delete the empty remote_access block');
});

const SHOW = 'Run "terraform plan -out=tfplan", then "terraform show -json tfplan".';

test.each([
  ['PK\x03\x04hunter2', `It is a binary plan, which only Terraform can read. ${SHOW}`],
  [
    '{"@level":"info","@message":"hunter2"}\n{"@level":"info"}\n',
    `It is the log that "plan -json" prints, which has no values. ${SHOW}`,
  ],
  ['{"encrypted_data":"hunter2"}', `It is encrypted, and only OpenTofu has the key. ${SHOW}`],
  ['{"format_version":"1.2","variables":{"a":{"value":"hunter2', `Its JSON is cut short or damaged. ${SHOW}`],
  ['', `It is empty. ${SHOW}`],
  ['Terraform will perform hunter2', `It is not the JSON of a plan or a state. ${SHOW}`],
  [Buffer.from(PLAN, 'utf16le'), `It is UTF-16 or binary, where UTF-8 is needed. ${SHOW}`],
  ['{"name":"hunter2"}', `It is JSON, but neither a plan nor a state. ${SHOW}`],
  ['{"version":4,"serial":1,"resources":[]}', `It is a state, not a plan. ${SHOW}`],
  [
    planOf([], { errored: true }),
    `Planning ended in an error, so the plan is incomplete; mend that error first. ${SHOW}`,
  ],
  [
    planOf([], { format_version: '2.0' }),
    'Its format is newer than this release of Steadyplan reads. Update Steadyplan.',
  ],
  [
    planOf([{ address: WORKERS, actions: 'hunter2' }]),
    'It has an action that this release of Steadyplan does not know. Update Steadyplan.',
  ],
  [
    planOf([], { resource_changes: [{ address: 'hunter2' }] }),
    'It is damaged: a resource has no valid address. Have Terraform write it again.',
  ],
  [
    planOf([{ address: 'aws_vpc.main', actions: 'create' }]),
    'It belongs to another root module: none here has its aws_vpc.main. Name the folder that it was made in.',
  ],
  [
    planOf([{ address: WORKERS, actions: 'update', before: { cluster_name: 'hunter2' } }]),
    'It belongs to another root module: the text here names another cluster. Name the folder that it was made in.',
  ],
])('refusal %#: says the cause and what to do, and quotes nothing', async (plan, message) => {
  expect(await steadyplan(scratch({ 'main.tf': sized(50), 'plan.json': plan }), 'why', 'plan.json')).toEqual({
    status: 2,
    err: `plan.json: error: ${message}\n`,
    out: 'The plan was not explained.\n1 input error leaves this run incomplete.\n',
  });
});

test.each([
  [
    { 'a/main.tf': sized(50), 'b/main.tf': sized(50), 'plan.json': PLAN },
    'It fits 2 root modules equally well (a and b).',
  ],
  [{ 'plan.json': PLAN }, 'There is no Terraform module to explain it by.'],
  [{ 'main.tf': sized(50) }, 'Cannot be read: no such file or folder.'],
])('refusal for the folder %#', async (files, message) => {
  expect(await json(scratch(files), 'why', 'plan.json')).toMatchObject({
    status: 2,
    plan: { root: null },
    errors: [{ file: 'plan.json', message: expect.stringContaining(message) }],
  });
});

const keeper = (before: unknown, after: unknown, name = 'value'): Entry[] =>
  [
    replacing('keepers', { [name]: before }, { [name]: after }, 'random_pet.name'),
    {
      address: WORKERS,
      actions: 'delete,create',
      change: { replace_paths: [['node_group_name']], after_unknown: { node_group_name: true } },
    },
  ].map((entry, at) => (at === 0 ? { ...entry, change: { ...entry.change, after_unknown: { id: true } } } : entry));
const named = (keepers: string, rest = '') =>
  `${group('').replace('name = "workers"', 'name = random_pet.name.id')}resource "random_pet" "name" {\n  keepers = { ${keepers} }\n}\n${rest}\n`;
const label = (marks: object = {}): Entry[] => [
  {
    address: WORKERS,
    actions: 'update',
    before: { labels: { key: 'hunter1' } },
    after: { labels: { key: 'hunter2' } },
    change: { ...marks },
  },
];
const LABELLED = `${group('labels = { key = "x-${var.key}" }')}variable "key" {}\n`;
const encoded = (script: string) => Buffer.from(script).toString('base64');

test.each<[string, string, string]>([
  [
    'the plan marks it',
    group('labels = { key = "hunter2" }'),
    planOf(label({ after_sensitive: { labels: { key: true } } })),
  ],
  [
    'the plan marks only the old value',
    group('labels = { key = "hunter2" }'),
    planOf(label({ before_sensitive: { labels: true } })),
  ],
  [
    'only the text marks its variable',
    `${group('labels = { key = nonsensitive(var.key) }')}variable "key" {\n  sensitive = true\n}\n`,
    planOf(label(), variables({ key: 'hunter2' })),
  ],
  [
    "only the plan's configuration marks its variable",
    LABELLED,
    planOf(label(), {
      ...variables({ key: 'hunt' }),
      configuration: { root_module: { variables: { key: { sensitive: true } } } },
    }),
  ],
  [
    'a keeper is named for user data',
    named('user_data = "hunter2"'),
    planOf(keeper('hunter1', 'hunter2', 'user_data')),
  ],
  ['a keeper holds a script', named('value = "a\\nhunter2"'), planOf(keeper('a\nhunter1', 'a\nhunter2'))],
  [
    'a keeper holds a variable of user data',
    named('value = "x-${var.extra_userdata}"', 'variable "extra_userdata" {}'),
    planOf(keeper('x-hunter1', 'x-hunter2'), variables({ extra_userdata: 'hunter2' })),
  ],
  [
    "a keeper holds a template's user data",
    named('value = "hunter2"', 'resource "aws_launch_template" "nodes" {}'),
    planOf([
      ...keeper('hunter1', 'hunter2'),
      { address: 'aws_launch_template.nodes', actions: 'update', after: { user_data: encoded('hunter2') } },
    ]),
  ],
  [
    'user data rolls the nodes',
    `${group('launch_template {\n  version = aws_launch_template.nodes.latest_version\n}')}resource "aws_launch_template" "nodes" {\n  user_data = "hunter2"\n}\n`,
    planOf([
      {
        address: 'aws_launch_template.nodes',
        actions: 'update',
        before: { user_data: 'hunter1' },
        after: { user_data: 'hunter2' },
        change: { after_unknown: { latest_version: true } },
      },
      {
        address: WORKERS,
        actions: 'update',
        before: { launch_template: [{ version: '1' }] },
        after: { launch_template: [{}] },
        change: { after_unknown: { launch_template: [{ version: true }] } },
      },
    ]),
  ],
])('no format prints a secret where %s', async (_, configuration, plan) => {
  const folder = scratch({
    'now/main.tf': configuration,
    'old/main.tf': configuration.replaceAll('hunter2', 'hunter1'),
    'plan.json': plan,
  });
  for (const format of FORMATS) {
    for (const baseline of [[], ['--base-dir', 'old']]) {
      const { out, err } = await steadyplan(folder, 'why', 'plan.json', 'now', '--format', format, ...baseline);
      expect(out).toContain('sensitive');
      expect(out + err).not.toMatch(/hunter|aHVudGVy/);
    }
  }
});

test('a plan may come slowly through a pipe that does not block', async () => {
  const records = JSON.stringify(join(import.meta.dirname, '../../server/src/host/records.ts'));
  // Touching process.stdin makes the pipe non-blocking, as another process that shares it may have.
  const script = `process.stdin.pause(); const { readRecord } = require(${records}); console.error('ready'); process.stdout.write(readRecord(0));`;
  const child = spawn(process.execPath, ['--require', 'tsx/cjs', '--eval', script]);
  const printed = text(child.stdout);
  await new Promise((resolve) => child.stderr.once('data', resolve));
  for (const piece of [PLAN.slice(0, 20), PLAN.slice(20)]) {
    await setTimeout(150);
    child.stdin.write(piece);
  }
  child.stdin.end();
  expect(await printed).toBe(PLAN);
});
