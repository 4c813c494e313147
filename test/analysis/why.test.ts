import assert from 'node:assert/strict';
import { expect, test } from 'vitest';
import type { Change } from '../../server/src/analysis';
import { group } from '../cli/support';
import { pathOf, scanned, splitFiles, type Files } from '../support/fixture';
import { entryOf, planOf, replacing, variables, WORKERS } from '../support/plans';

function explain(files: Files, plan: string, baseline?: Files) {
  const result = scanned(files, baseline).explainPlan(plan);
  assert(result.kind === 'explained', JSON.stringify(result));
  return { ...result, ...result.report, causes: result.report.changes.flatMap(causesOf) };
}

function causesOf({ causes }: Change): string[] {
  return causes.map((cause) => `${cause.argument} ${cause.origin} ${pathOf(cause)}:${cause.range.start.line}`);
}

const main = (text: string) => ({ 'main.tf': text });
const DISK = replacing('disk_size', 20, 50);
const SIZED = `${group('disk_size = var.disk')}\nvariable "disk" {\n  default = 20\n}\n`;

test("the plan's variables pick the environment, and its var file has the line", () => {
  const files = { 'main.tf': SIZED, 'dev.tfvars': 'disk = 30\n', 'prod.tfvars': '\ndisk = 50\n' };
  expect(explain(files, planOf([DISK], variables({ disk: 50 })))).toMatchObject({
    environment: 'prod',
    causes: ['disk_size text prod.tfvars:2'],
    changes: [{ effect: 'replace', certain: true, order: 'destroy-first', planned: { actions: ['delete', 'create'] } }],
    findings: [
      { rule: 'edit-replaces-group', message: 'The plan replaces "workers": disk_size changes from 20 to 50.' },
    ],
  });
});

test.each([
  ['no file has the value', { 'prod.tfvars': 'disk = 30\n' }],
  ['two environments have it', { 'dev.tfvars': 'disk = 50\n', 'prod.tfvars': 'disk = 50\n' }],
])('no var file is named when %s', (_, varFiles) => {
  const { causes } = explain({ 'main.tf': SIZED, ...varFiles }, planOf([DISK], variables({ disk: 50 })));
  expect(causes).toEqual(['disk_size variable main.tf:8']);
});

test("a deleted entry is named by the baseline's line", () => {
  const baseline = { 'main.tf': SIZED, 'terraform.tfvars': '\n\ndisk = 50\n' };
  const plan = planOf([replacing('disk_size', 50, 20)], variables({ disk: 20 }));
  const { causes, changes } = explain({ ...baseline, 'terraform.tfvars': '\n' }, plan, baseline);
  expect(causes).toEqual(['disk_size edit main.tf:9']);
  expect(changes[0]?.causes[0]?.explanation).toBe('The edit deletes what line 3 of terraform.tfvars had.');
});

test('an edit that only respells a value is not blamed', () => {
  const text = (size: string, step: string) =>
    main(`${group('disk_size = local.b')}\nlocals {\n  first_size = ${size}\n  b = ${step}\n}\n`);
  const [before, after] = [
    text('20 + 0 + 0 + 0 + 0 + 0', 'local.first_size'),
    text('50 + 0 + 0 + 0 + 0 + 0', '(local.first_size)'),
  ];
  expect(explain(after, planOf([DISK]), before).causes).toEqual(['disk_size edit main.tf:9']);
});

test('a number that is written as text agrees with the plan', () => {
  const text = (size: string) => main(group(`disk_size = "${size}"`));
  expect(explain(text('50.0'), planOf([DISK]), text('20')).causes).toEqual([expect.stringContaining('disk_size edit')]);
});

test.each(['', 'region = null'])("a new region is blamed on the provider's line, beside %j", (own) => {
  const text = (region: string) => main(`provider "aws" {\n  region = "${region}"\n}\n${group(own)}`);
  const plan = planOf([replacing('region', 'us-east-1', 'us-west-2')]);
  expect(explain(text('us-west-2'), plan, text('us-east-1')).causes).toEqual(['region edit main.tf:2']);
});

test('an emptied map that is sensitive does not show what it held', () => {
  const entry = replacing('labels', { a: 'hunter2' }, {});
  const plan = planOf([{ ...entry, change: { ...entry.change, after_sensitive: { labels: true } } }]);
  expect(explain(main(group('')), plan).changes[0]?.causes).toMatchObject([{ before: '(sensitive)' }]);
});

test('a name that the text cannot give is not explained', () => {
  const text = (start: string) =>
    main(`variable "x" { type = string }\n${group(`node_group_name = "${start}-\${var.x}"`)}`);
  const plan = planOf([replacing('node_group_name', 'a-1', 'zzz')]);
  expect(explain(text('b'), plan, text('a')).causes).toEqual([expect.stringContaining('unexplained')]);
});

test('a fallback that takes over is blamed on what removes the first choice', () => {
  const text = (count: number) =>
    main(
      `${group('disk_size = try(random_integer.size[0].result, 50)')}\nresource "random_integer" "size" {\n  count = ${count}\n}\n`,
    );
  const plan = planOf([DISK, { address: 'random_integer.size[0]', actions: 'delete' }]);
  expect(explain(text(0), plan, text(1)).causes).toEqual(['disk_size edit main.tf:9']);
});

test('of a map, the entry that the plan changes is blamed, and not one that was applied before', () => {
  const text = (a: string, b: string) => main(group(`labels = {\n  a = "${a}"\n  b = "${b}"\n}`));
  const plan = planOf([
    {
      address: WORKERS,
      actions: 'update',
      before: { labels: { a: '2', b: 'first' } },
      after: { labels: { a: '2', b: 'second' } },
    },
  ]);
  expect(explain(text('2', 'second'), plan, text('1', 'first')).causes).toEqual(['labels edit main.tf:7']);
  expect(explain(text('2', 'second'), plan).causes).toEqual(['labels text main.tf:7']);
});

test.each([
  ['the text has moved on', DISK, 'the text gives another value than the plan has'],
  [
    'a value is unknown for no reason in sight',
    { ...DISK, change: { ...DISK.change, after_unknown: { disk_size: true } } },
    'we cannot see what keeps it unknown until apply',
  ],
])('the action stands, and the declaration is named, when %s', (_, entry, why) => {
  const { changes } = explain(main(group('disk_size = 70')), planOf([entry]), main(group('disk_size = 20')));
  const cause = {
    argument: 'disk_size',
    origin: 'unexplained',
    range: { start: { line: 1 } },
    explanation: `We cannot explain this: ${why}.`,
  };
  expect(changes).toMatchObject([{ effect: 'replace', certain: true, causes: [cause] }]);
});

test('an edit that the plan does not have is no change', () => {
  const plan = planOf([{ address: WORKERS, actions: 'no-op' }]);
  expect(explain(main(group('disk_size = 70')), plan, main(group('disk_size = 20')))).toMatchObject({
    changes: [],
    compared: { groups: 1 },
  });
});

test("a module that cannot be followed gets the action, the attributes, the 409 and the call's line", () => {
  const files = main('\nmodule "pools" {\n  source = "git::https://example.com/pools.git"\n}\n');
  const [apps, batch] = ['apps', 'batch'].map((key) => `module.pools.aws_eks_node_group.this["${key}"]`) as [
    string,
    string,
  ];
  const plan = planOf([
    { ...replacing('disk_size', 20, 50, apps), actions: 'create,delete' },
    { address: batch, actions: 'update', before: { version: '1.32' }, after: { version: '1.33' } },
  ]);
  expect(explain(files, plan)).toMatchObject({
    causes: ['disk_size unexplained main.tf:2', 'version unexplained main.tf:2'],
    changes: [
      {
        name: 'apps',
        effect: 'replace',
        order: 'create-first',
        failure: { certain: true, message: expect.stringContaining('409') },
      },
      { name: 'batch', effect: 'roll', certain: true },
    ],
  });
});

test("a plan's own triggers tell that a group with no text in sight may roll", () => {
  const files = main('\nmodule "pools" {\n  source = "git::https://example.com/pools.git"\n}\n');
  const tagged = (team: string) => ({
    tag: [
      { key: 'kubernetes.io/cluster/shop', value: 'owned' },
      { key: 'team', value: team },
    ],
    instance_refresh: [{ triggers: ['tag'] }],
  });
  const address = 'module.pools.aws_autoscaling_group.this';
  const plan = planOf([{ address, actions: 'update', before: tagged('a'), after: tagged('b') }]);
  expect(explain(files, plan).changes).toMatchObject([{ effect: 'roll', certain: false }]);
});

test('an instance whose key only the plan knows is traced like any other', () => {
  const files = main(
    `${group('for_each = toset(data.aws_subnets.all.ids)\ndisk_size = 50')}\ndata "aws_subnets" "all" {}\n`,
  );
  expect(explain(files, planOf([replacing('disk_size', 20, 50, `${WORKERS}["subnet-a"]`)]))).toMatchObject({
    causes: ['disk_size text main.tf:6'],
    changes: [{ name: 'subnet-a', address: `${WORKERS}["subnet-a"]` }],
  });
});

test('a deleted block has no line without a baseline', () => {
  const plan = planOf([
    { address: WORKERS, actions: 'no-op' },
    { address: 'aws_eks_node_group.old', actions: 'delete' },
  ]);
  expect(explain(main(group('')), plan).changes).toMatchObject([
    { name: 'old', effect: 'destroy', causes: [{ file: '/project' }] },
  ]);
});

test('a move, a deposed object and a deletion outside Terraform are each told', () => {
  const moved = planOf([{ address: WORKERS, actions: 'no-op', entry: { previous_address: 'aws_eks_node_group.old' } }]);
  const deposed = planOf([
    { address: WORKERS, actions: 'no-op' },
    { address: WORKERS, actions: 'delete', entry: { deposed: 'a1' } },
  ]);
  const gone = planOf([{ address: WORKERS, actions: 'create' }], {
    resource_drift: [entryOf({ address: WORKERS, actions: 'delete' })],
  });
  expect([moved, deposed, gone].map((plan) => explain(main(group('')), plan).changes)).toMatchObject([
    [{ effect: 'none', previousAddress: 'aws_eks_node_group.old' }],
    [{ effect: 'destroy', causes: [{ origin: 'deposed' }] }],
    [{ effect: 'create', causes: [{ origin: 'drift' }] }],
  ]);
});

test('the root is found by its blocks, and among twins by its cluster', () => {
  const files = {
    'network/main.tf': 'resource "aws_vpc" "main" {}\n',
    'dev/main.tf': group('disk_size = 50').replace('shop', 'dev'),
    'prod/main.tf': group('disk_size = 50'),
  };
  expect(explain(files, planOf([DISK])).causes).toEqual(['disk_size text prod/main.tf:5']);
});

test("a Terragrunt unit's plan is traced to its inputs", () => {
  const files = {
    'modules/pool/main.tf': SIZED,
    ...splitFiles(
      '//- live/prod/terragrunt.hcl\nterraform {\n  source = "../../modules/pool"\n}\ninputs = {\n  disk = 50\n}\n',
    ),
  };
  expect(explain(files, planOf([DISK], variables({ disk: '50' }))).causes).toEqual([
    'disk_size text live/prod/terragrunt.hcl:5',
  ]);
});

test('explaining a plan leaves the reports as they were', () => {
  const [files, baseline] = [main(group('disk_size = 70')), main(group('disk_size = 20'))];
  const analysis = scanned(files, baseline);
  analysis.explainPlan(planOf([{ address: WORKERS, actions: 'no-op' }]));
  expect(analysis.report('/project')).toEqual(scanned(files, baseline).report('/project'));
});
