import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LIMITS } from '../../server/src/project/limits';
import { block, file, group, namedGroup } from '../rules/hcl';
import { analyse, splitFiles } from '../support/fixture';

const BYSTANDER = namedGroup('bystander', 'remote_access {}');
const steps = (count: number, line: (at: number) => string) => Array.from({ length: count }, (_, at) => line(at));
const chain = (count: number, first: string, next: (previous: string) => string) => [
  block('locals', `v0 = ${first}`, ...steps(count, (at) => `v${at + 1} = ${next(`local.v${at}`)}`)),
  group(`node_group_name = local.v${count}`),
];
const nested = (depth: number, calls: string[]) =>
  steps(depth, (at) =>
    file(`//- m${at}/main.tf`, ...calls.map((name) => block(`module "${name}"`, `source = "../m${at + 1}"`))),
  );
const tower = (depth: number, calls: string[]) => [
  block('module "top"', 'source = "./m0"'),
  ...nested(depth, calls),
  `//- m${depth}/main.tf`,
  block('locals'),
];

const CASES: Record<string, [parts: string[], says: RegExp]> = {
  'a huge count': [[group('count = 1000000000')], /more than 10,000 instances/],
  'counts that add up': [steps(4, (at) => namedGroup(`g${at}`, 'count = 9000')), /this root has more than 30,000/],
  'a count that multiplies the groups of a module': [
    [block('module "m"', 'source = "./m"', 'count = 9000'), '//- m/main.tf', ...steps(9, (at) => namedGroup(`g${at}`))],
    /this root has more than 30,000/,
  ],
  'a huge product': [
    [group('node_group_name = jsonencode(setproduct(range(1000), range(1000), range(1000)))')],
    /evaluation steps/,
  ],
  'loops in loops': [
    [group('node_group_name = length([for a in range(999) : [for b in range(999) : [for c in range(999) : c]]])')],
    /evaluation steps/,
  ],
  'a string that doubles': [chain(60, '"ab"', (previous) => `"\${${previous}}\${${previous}}"`), /evaluation steps/],
  'a list that doubles': [chain(60, '["a"]', (previous) => `concat(${previous}, ${previous})`), /evaluation steps/],
  'a long chain of locals': [chain(5000, '"a"', (previous) => previous), /chained more than 400 deep/],
  'modules that nest too deeply': [tower(70, ['a']), /nest more than 64 deep/],
  'modules that double': [tower(30, ['a', 'b']), /more than 20,000 module calls/],
};

test.each(Object.entries(CASES))('%s gets a clear message, and the rest is analysed', (_title, [parts, says]) => {
  const { findings, problems } = analyse(splitFiles(file(BYSTANDER, ...parts)));
  expect(problems.map(({ kind }) => kind)).toEqual(['limit']);
  expect(problems[0]!.message).toMatch(says);
  expect(findings.map(({ rule }) => rule)).toEqual(['empty-remote-access']);
});

test.each([
  [
    'locals that refer to each other',
    [block('locals', 'a = local.b', 'b = local.a'), group('node_group_name = local.a')],
  ],
  ['a value that doubles by sharing', chain(80, '["a"]', (previous) => `[${previous}, ${previous}]`)],
  [
    'a pattern that would backtrack',
    [group(`node_group_name = can(regex("^(a+)+$", "${'a'.repeat(200)}!")) ? "a" : "b"`)],
  ],
])('%s ends, against a baseline too', (_title, parts) => {
  const files = splitFiles(file(BYSTANDER, ...parts));
  const { findings, problems } = analyse(files, { 'main.tf': files['main.tf']!.replace('"a"', '"z"') });
  expect(problems.filter(({ kind }) => kind !== 'limit')).toEqual([]);
  expect(findings.map(({ rule }) => rule)).toContain('empty-remote-access');
});

test('the docs state each limit', () => {
  const page = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');
  for (const limit of Object.values(LIMITS)) expect(page).toContain(`| ${limit.toLocaleString('en-US')} `);
});
