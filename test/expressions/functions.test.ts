import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { render } from '../../server/src/values/render';
import { termOf } from '../../server/src/values/term';
import { sourcesOf, unknown } from '../../server/src/values/unknown';
import { string } from '../../server/src/values/value';
import { input, valueOf } from './support';

const instance = {
  ...unknown({ kind: 'resource', address: 'aws_subnet.a', attribute: undefined }, 'aws_subnet.a'),
  member: (name: string) => string(`the ${name}`),
};
const surroundings = {
  names: {
    'var.text': input('var.text', 'string'),
    'var.flag': input('var.flag', 'bool'),
    'var.list': input('var.list', 'list(string)'),
    'var.map': input('var.map', 'map(string)'),
    'var.object': input('var.object', 'object({ a = string })'),
    'aws_subnet.a': instance,
  },
  files: {
    'a.tftpl': 'echo ${name}',
    'b.tftpl': 'exit ${name}',
    'loop.tftpl': '${templatefile("loop.tftpl", {})}',
    'bad.tftpl': '${',
  },
};
const shown = (expression: string) => render(valueOf(expression, surroundings), 200);
const term = (expression: string) => termOf(valueOf(expression, surroundings));
const causes = (expression: string) => sourcesOf(valueOf(expression, surroundings)).map(({ cause }) => cause.kind);

describe('known arguments', () => {
  test.each([
    ['0.1 + 0.2', '0.3'],
    ['ceil(10 / 3)', '4'],
    ['tostring(1e21)', '"1000000000000000000000"'],
    ['format("%v %05d %.2f %q", 1000000, -7, 1.25, "a")', '"1e+06 -0007 1.25 \\"a\\""'],
    ['length("👍🏽x")', '2'],
    ['toset(["b", 1, "b"])', '["1", "b"]'],
    ['replace("abc", "/(b)/", "$1$1")', '"abbc"'],
    ['replace("abc", "/b*/", "-")', '"-a-c-"'],
    ['yamldecode("a: [yes, 1.5, ~]")', '{ a = [true, 1.5, null] }'],
    ['cidrsubnets("10.1.0.0/16", 4, 8, 4)', '["10.1.0.0/20", "10.1.16.0/24", "10.1.32.0/20"]'],
    ['core::upper("straße")', '"STRAßE"'],
    ['templatefile("a.tftpl", { name = 1 })', '"echo 1"'],
    ['try(file("absent"), "none")', '"none"'],
    ['try(range(1025), "too long")', '"too long"'],
  ])('%s is %s', (expression, expected) => expect(shown(expression)).toBe(expected));
});

describe('partly known arguments', () => {
  test.each([
    ['coalesce("a", var.text)', '"a"'],
    ['coalesce(var.text, "$Default")', '"$Default" or var.text'],
    ['coalesce(var.text, "a") == null', 'false'],
    ['coalescelist(var.list, ["a"])', 'var.list or ["a"]'],
    ['compact([var.text, "", "a"])', '["a"] or [var.text, "a"]'],
    ['lookup(var.map, "k", null)', 'var.map.k or null'],
    ['lookup({ a = 1, b = var.text }, "a", 2)', '1'],
    ['lookup({ a = 1, b = 2 }, var.text, 3)', '1 or 2 or 3'],
    ['lookup(aws_subnet.a, "id")', '"the id"'],
    ['merge(var.map, { a = "x" }).a', '"x"'],
    ['lookup(merge({ a = "x" }, var.map), "a", "y")', 'var.map.a or "x"'],
    ['length([var.text, var.text])', '2'],
    ['length(concat(var.list, ["a"])) > 0', 'true'],
    ['keys({ b = var.text, a = 1 })', '["a", "b"]'],
    ['flatten([[var.text], ["a"]])', '[var.text, "a"]'],
    ['flatten([var.list, ["a"]])', 'flatten([var.list, ["a"]])'],
    ['flatten([var.flag ? ["a"] : [], "b"])', '["a", "b"] or ["b"]'],
    ['contains([var.text, "a"], "a")', 'true'],
    ['anytrue([var.flag, true])', 'true'],
    ['zipmap(["a"], [var.text])', '{ a = var.text }'],
    ['toset([var.flag ? "a" : "b", "a"])', '["a"] or ["a", "b"]'],
    ['join("-", ["apps", var.text])', '"apps-${var.text}"'],
    ['jsonencode({ a = var.flag ? 1 : 2 })', '"{\\"a\\":1}" or "{\\"a\\":2}"'],
    ['templatefile("a.tftpl", { name = var.text })', '"echo ${var.text}"'],
    ['try(element([var.text], 0), "failed")', 'var.text'],
    ['try(var.object.a, "failed")', '"failed" or var.object.a'],
    ['try(can(var.map.a) ? var.map.a : "absent", "failed")', 'var.map.a or "absent"'],
    ['tolist([var.untyped, 1])[0] == "a"', 'true or false'],
  ])('%s is %s', (expression, expected) => expect(shown(expression)).toBe(expected));
});

describe('terms', () => {
  test.each([
    ['lookup(var.map, "k", "d")', 'try(var.map.k, "d")'],
    ['length(var.list) > 0', 'length(var.list) != 0'],
    ['length(var.list) > 0', 'length(var.list) >= 1'],
    ['format("%s-a", var.text)', '"${var.text}-a"'],
    ['toset([var.text, "a"])', 'toset(["a", var.text, "a"])'],
  ])('%s and %s are one value', (left, right) => expect(term(left)).toBe(term(right)));

  test.each([
    ['templatefile("a.tftpl", var.map)', 'templatefile("b.tftpl", var.map)'],
    ['provider::aws::arn_parse("a")', 'provider::aws::arn_parse("b")'],
    ['toset(var.untyped)', 'var.untyped'],
    ['1 / 3', '2 / 3'],
  ])('%s and %s are not', (left, right) => expect(term(left)).not.toBe(term(right)));
});

describe('causes', () => {
  test.each(['timestamp()', 'plantimestamp()', 'uuid()', 'bcrypt("a")', 'substr(md5(uuid()), 0, 4)'])(
    '%s is impure',
    (expression) => expect(causes(expression)).toEqual(['impure']),
  );

  test('a function that we do not have keeps the causes of its arguments', () => {
    expect(causes('formatdate("YYYY", timestamp())')).toEqual(['unsupported', 'impure']);
  });

  test.each([
    'file("/outside")',
    'fileexists("/outside")',
    'templatefile("loop.tftpl", {})',
    'templatefile("bad.tftpl", {})',
    'cidrhost("fd00::/56", 1)',
    'jsondecode("12345678901234567890")',
    'tonumber("0.12345678901234567890")',
    'yamldecode("2024-01-02")',
    '9007199254740991 + 2',
    '1 / 0',
  ])('%s is left unknown', (expression) => expect(causes(expression)).toEqual(['unsupported']));
});

test('the functions that the manual lists as unsupported are so', () => {
  const manual = readFileSync(new URL('../../docs/evaluation.md', import.meta.url), 'utf8');
  const listed = /Provider functions, and these:([^.]*)/.exec(manual)![1]!.match(/(?<=`)\w+(?=`)/g)!;
  expect(listed.map((name) => causes(`${name}("a")`))).toEqual(listed.map(() => ['unsupported']));
});
