import { describe, expect, test } from 'vitest';
import { eksGiven } from '../modules/calls';
import { block, file, group, IN_MODULE, localCall, namedGroup, resource, variable } from '../rules/hcl';
import { analyseEdit, verdictOf } from '../support/fixture';

/** Entry b is replaced, and c is left alone. */
const entries = (inA: string, between = '') =>
  [
    '{',
    `  a = {\n    instance_types = ["m5.large"]\n    ${inA}\n  }`,
    `  ${between}`,
    '  b = {\n    instance_types = ["«m5→c5».large"]\n  }',
    '  c = {\n    instance_types = ["m5.large"]\n  }',
    '}',
  ].join('\n');

const eks = (groups: string) => eksGiven('21.10.0', groups.replaceAll('\n', '\n  '));
const each = (groups: string, ...lines: string[]) =>
  group(
    `for_each = ${groups}`,
    'instance_types = each.value.instance_types',
    'capacity_type = try(each.value.capacity_type, "ON_DEMAND")',
    ...lines,
  );
const local = (map: string) => block('locals', `groups = ${map}`);
const TYPED = variable(
  'groups',
  'type = map(object({ instance_types = list(string), capacity_type = optional(string) }))',
);
const unit = (...lines: string[]) => [
  '//- m/main.tf',
  TYPED,
  each('var.groups'),
  '//- prod/terragrunt.hcl',
  block('terraform', 'source = "../m"'),
  ...lines,
];

const FORMS: Record<string, (map: string) => string[]> = {
  'a module call': (map) => [eks(map)],
  'a local': (map) => [eks('local.groups'), local(map)],
  'a merge of maps': (map) => [each('merge({ z = { instance_types = ["a"] } }, local.groups)'), local(map)],
  'a loop with defaults': (map) => [
    each('{ for name, entry in local.groups : name => merge({ capacity_type = "SPOT" }, entry) }'),
    local(map),
  ],
  'a loop with a filter': (map) => [
    eks('{ for name, entry in local.groups : name => entry if try(entry.enabled, true) }'),
    local(map),
  ],
  'a map with a template for each group': (map) => [
    resource('aws_launch_template', 'own', 'for_each = local.groups'),
    each('local.groups', block('launch_template', 'id = aws_launch_template.own[each.key].id', 'version = "1"')),
    local(map),
  ],
  'a var file': (map) => [TYPED, each('var.groups'), '//- terraform.tfvars', `groups = ${map}`],
  "a unit's inputs": (map) => unit(block('inputs =', `groups = ${map}`)),
  'a file that a unit reads': (map) => [
    ...unit(block('inputs =', 'groups = read_terragrunt_config("env.hcl").locals.groups')),
    '//- prod/env.hcl',
    local(map),
  ],
};

/** By key, with `*` for the entries that cannot be read. */
function verdicts(...parts: string[]): Record<string, string> {
  const { changes, problems } = analyseEdit(file(...parts));
  expect(problems.map(({ kind }) => kind)).toEqual(['syntax']);
  return Object.fromEntries(
    changes.map((change) => [/\["?(\w+|\*)/.exec(change.address)?.[1] ?? change.name, verdictOf(change)]),
  );
}

const UNKNOWN = 'may unknown';

describe.each(Object.entries(FORMS))('in %s', (_, form) => {
  test.each(['«→capacity_ty»', 'capacity_ty«pe = "SPOT"→»', 'capacity_type = «"SPOT"→"SP»', '«→labels = {»'])(
    '%s in one entry leaves only that one unknown',
    (typed) => {
      const { '*': open = UNKNOWN, ...named } = verdicts(...form(entries(typed)));
      expect([named, open]).toEqual([{ a: UNKNOWN, b: 'replace' }, UNKNOWN]);
    },
  );

  test.each(['gp', '"gp'])('%s between the entries leaves them all as they were', (typed) =>
    expect(verdicts(...form(entries('', `«→${typed}»`)))).toEqual({ b: 'replace', '*': UNKNOWN }),
  );

  test('an entry that is typed over is neither destroyed nor cleared', () =>
    expect(verdicts(...form(entries('', 'gp«u = { instance_types = ["g5.large"] }→»')))).toEqual({
      b: 'replace',
      gpu: UNKNOWN,
      '*': UNKNOWN,
    }));

  test('the finding on another entry stays as it was', () => {
    const [whole, broken] = ['', '«→gp»'].map((typed) => analyseEdit(file(...form(entries('', typed)))).findings);
    expect(whole).toMatchObject([{ rule: 'edit-replaces-group' }]);
    expect(broken).toEqual(whole);
  });
});

test('a doubt that has nothing to do with the damage stays what it was', () =>
  expect(verdicts(variable('groups', `default = ${entries('«→capacity_ty»')}`), each('var.groups'))).toEqual({
    a: UNKNOWN,
    b: 'may replace',
  }));

test('an entry that is read by its name holds', () =>
  expect(verdicts(local(entries('', '«→gp»')), group('instance_types = local.groups.b.instance_types'))).toEqual({
    workers: 'replace',
  }));

test('a half-typed key may override the default that it is merged over', () => {
  const merged = `merge({ capacity_type = "SPOT" }, {\n  disk = 1\n  «→capacity_ty»\n})`;
  const parts = [variable('settings', 'type = map(string)'), group('capacity_type = var.settings.capacity_type')];
  const call = block('module "nodes"', 'source = "./nodes"', `settings = ${merged}`);
  expect(verdicts(call, '//- nodes/main.tf', ...parts)).toEqual({ nodes: UNKNOWN });
});

test('a half-typed condition raises no alarm', () =>
  expect(verdicts(group('count = local.on ? 1 : 0'), block('locals', 'on = «true→»'))).toEqual({ 0: UNKNOWN }));

test('damage to a unit outside its inputs and locals leaves every group unknown', () =>
  expect(verdicts(...unit(block('inputs =', `groups = ${entries('')}`), '«→inclu»'))).toEqual({
    a: UNKNOWN,
    b: UNKNOWN,
    c: UNKNOWN,
  }));

const SETTINGS = [
  variable('types'),
  variable('ami_type', 'default = "AL2023_x86_64_STANDARD"'),
  namedGroup('a', 'ami_type = var.ami_type'),
  namedGroup('b', 'instance_types = [var.types]'),
  namedGroup('c'),
];

describe.each<[string, (...lines: string[]) => string[]]>([
  ['a var file', (...lines) => [...SETTINGS, '//- terraform.tfvars', ...lines]],
  ['a module call', (...lines) => [localCall('nodes', ...lines), IN_MODULE, ...SETTINGS]],
  [
    "a unit's inputs",
    (...lines) => [
      IN_MODULE,
      ...SETTINGS,
      '//- prod/terragrunt.hcl',
      block('terraform', 'source = "../nodes"'),
      block('inputs =', ...lines),
    ],
  ],
])('a name without a value in %s', (_, form) => {
  const typing = (line: string) => {
    const { changes, unseen } = analyseEdit(file(...form(line, 'types = "«m5→c5».large" # a comment')));
    const told = changes.map((change) => `${change.address.at(-1)} ${verdictOf(change)}`);
    return [...told.sort(), ...unseen.map(({ reason }) => reason)];
  };

  test.each(['«→ami_t»', 'ami_t«ype = "BOTTLEROCKET_x86_64"→»'])('puts in doubt what it may become: %s', (line) =>
    expect(typing(line)).toEqual([`a ${UNKNOWN}`, 'b replace']),
  );

  test('and nothing else', () => expect(typing('«→other»')).toEqual(['b replace']));

  test('unlike other damage', () => expect(typing('«→"other»')).toContain(`a ${UNKNOWN}`));
});

test('a name without a value leaves the entries of a known module as they were', () =>
  expect(verdicts(eksGiven('21.10.0', entries('').replaceAll('\n', '\n  '), '«→enable_irs»'))).toEqual({
    b: 'replace',
  }));

test('a half-typed for_each of a call puts all in it in doubt', () =>
  expect(verdicts(localCall('nodes', '«→for_e»'), IN_MODULE, group())).toEqual({ nodes: UNKNOWN }));

test("a unit's half-typed input may override that of an included file", () =>
  expect(
    verdicts(
      ...[IN_MODULE, variable('ami_type'), group('ami_type = var.ami_type')],
      ...['//- root.hcl', block('inputs =', 'ami_type = "a"')],
      '//- prod/terragrunt.hcl',
      block('include "root"', 'path = "../root.hcl"'),
      block('terraform', 'source = "../nodes"'),
      block('inputs =', 'ami_t«ype = "b"→»'),
    ),
  ).toEqual({ workers: UNKNOWN }));

test('a name without a value leaves the release of a module from git as it was', () => {
  const source = 'source = "github.com/terraform-aws-modules/terraform-aws-eks?ref=v20.28.0"';
  const call = block('module "eks"', source, '«→enable_irs»', `eks_managed_node_groups = ${entries('')}`);
  expect(verdicts(call)).toEqual({ b: 'replace' });
});

test('the keys of a half-typed entry are not taken for removed', () => {
  const call = eksGiven('21.99.0', entries('novel = 1\n    «→capacity_ty»').replaceAll('\n', '\n  '));
  expect(analyseEdit(call).unseen).toEqual([]);
});

test('an entry that fails beside a half-typed one leaves the others', () =>
  expect(verdicts(each('local.groups'), local(entries('', '«→z = { a = [][0] }\n  gp»')))).toMatchObject({
    b: 'replace',
  }));

test('a template whose id is half typed may still name an image', () => {
  const code = file(group('instance_types = ["m6g.large"]', block('launch_template', 'version = "1"', 'id')));
  expect(analyseEdit(code).findings).toEqual([]);
});
