// Edits that leave an unknown value looking the same. None may pass in silence, and none may alarm its neighbours.
import { expect, test } from 'vitest';
import { block, file, group, IN_MODULE, localCall, variable } from '../rules/hcl';
import { analyse, splitFiles, verdictOf } from '../support/fixture';

function verdicts(before: string, after: string) {
  return analyse(splitFiles(after), splitFiles(before)).changes.map(verdictOf);
}

const OPEN = variable('x');
const DATA = ['//- groups/prod.yml', 'type: OLD'];
const BY_NAME = 'yamldecode(file("groups/${var.x}.yml")).type';
const SHAPE = 'object({ a = optional(string, "OLD"), b = optional(string, "kept") })';
const typed = (type: string) => block('variable "x"', `type = ${type}`);
const output = [IN_MODULE, block('output "type"', 'value = "OLD"')];

const CASES: Record<string, [blocks: string[], expected: string[]]> = {
  'a file under an unknown name': [[OPEN, group(`ami_type = ${BY_NAME}`), ...DATA], ['may unknown']],
  'a template under an unknown name': [
    [OPEN, group('ami_type = templatefile("groups/${var.x}.yml", {})'), ...DATA],
    ['may unknown'],
  ],
  'such a file, read by a module that is not edited': [
    [
      OPEN,
      localCall('n', 'x = var.x'),
      IN_MODULE,
      OPEN,
      block('locals', `type = ${BY_NAME}`),
      group('ami_type = local.type'),
      ...DATA,
    ],
    ['may unknown'],
  ],
  'a file of a fileset': [
    [group('for_each = fileset(path.module, "groups/*.yml")', 'ami_type = yamldecode(file(each.key)).type'), ...DATA],
    ['may unknown'],
  ],
  'a file that the name cannot match': [
    [OPEN, group(`ami_type = ${BY_NAME}`), '//- groups/README.md', 'OLD', '//- other/prod.yml', 'OLD'],
    [],
  ],
  'the default of an optional attribute': [[typed(SHAPE), group('ami_type = var.x.a')], ['may replace']],
  'that default in the elements of a map': [
    [typed(`map(${SHAPE})`), group('for_each = var.x', 'ami_type = each.value.a')],
    ['may replace'],
  ],
  'that default, passed on to a module': [
    [typed(SHAPE), localCall('n', 'x = var.x'), IN_MODULE, OPEN, group('ami_type = var.x.a')],
    ['may replace'],
  ],
  'the default of another attribute': [[typed(SHAPE), group('ami_type = var.x.b')], []],
  'the default of another attribute of a map that gives the names': [
    [typed(`map(${SHAPE})`), group('for_each = var.x', 'node_group_name = each.key', 'ami_type = each.value.b')],
    [],
  ],
  'the question to a data source that gives the instances': [
    [block('data "aws_subnets" "s"', 'tags = { tier = "OLD" }'), group('for_each = toset(data.aws_subnets.s.ids)')],
    ['may unknown'],
  ],
  'a default that decides the count': [[typed(SHAPE), group('count = var.x.a == "on" ? 1 : 0')], ['may unknown']],
  'an output of the instance under an unknown key': [
    [OPEN, localCall('n', 'for_each = toset(["a", "b"])'), group('ami_type = module.n[var.x].type'), ...output],
    ['may unknown'],
  ],
  'an output of unknown instances': [
    [OPEN, localCall('n', 'for_each = var.x'), group('instance_types = [for m in module.n : m.type]'), ...output],
    ['may unknown'],
  ],
};

test.each(Object.entries(CASES))('%s', (_title, [blocks, expected]) => {
  const before = file(...blocks);
  expect(verdicts(before, before.replaceAll('OLD', 'NEW'))).toEqual(expected);
  expect(verdicts(before, before)).toEqual([]);
});

test('a file whose name is partly sensitive is not named', () => {
  const before = file(
    OPEN,
    block('variable "s"', 'sensitive = true', 'default = "hidden"'),
    group('ami_type = file("${var.s}/${var.x}.txt")'),
    '//- hidden/prod.txt',
    'OLD',
  );
  const { changes } = analyse(splitFiles(before.replace('OLD', 'NEW')), splitFiles(before));
  expect(changes.map(({ reason }) => reason)).toEqual(['a file changes, and we cannot tell whether it is read']);
});

test('a renamed var file is compared with what it was', () => {
  const having = (name: string, value: string) =>
    file(OPEN, group('ami_type = var.x'), '//- dev.tfvars', 'x = "a"', `//- ${name}.tfvars`, `x = "${value}"`);
  expect(verdicts(having('prod', 'b'), having('production', 'c'))).toEqual(['may replace']);
  expect(verdicts(having('prod', 'b'), having('production', 'b'))).toEqual([]);
});
