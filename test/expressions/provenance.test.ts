import { describe, expect, test } from 'vitest';
import { outcomes } from '../../server/src/values/choice';
import { isSensitive, markDeeply, restsOnDefault } from '../../server/src/values/provenance';
import { render } from '../../server/src/values/render';
import { Mark, pathOf, type Trace } from '../../server/src/values/trace';
import { sourcesOf } from '../../server/src/values/unknown';
import { valueOf } from './support';

const textOf = ({ site }: Trace) => site?.file.text.slice(site.node.start, site.node.end);

describe('a picked value leads back to where it was written, and a computed one to the call', () => {
  test.each([
    ['merge({ a = "x" }, { b = "y" }).a', '"x"'],
    ['lookup({ a = "x" }, "b", "y")', '"y"'],
    ['element(concat(["x"], ["y"]), 1)', '"y"'],
    ['coalesce(null, "", "x")', '"x"'],
    ['flatten([[["x"]]])[0]', '"x"'],
    ['sort(distinct(compact(["y", "", "x"])))[0]', '"x"'],
    ['one(toset(values(zipmap(["a"], ["x"]))))', '"x"'],
    ['tolist([1, "x"])[0]', '1'],
    ['concat(["x"], ["y"])', 'concat(["x"], ["y"])'],
    ['upper("x")', 'upper("x")'],
    ['split(",", "x,y")[0]', 'split(",", "x,y")'],
  ])('%s comes from %s', (expression, origin) => {
    expect(textOf(pathOf(valueOf(expression).trace).at(-1)!)).toBe(origin);
  });
});

describe('marks', () => {
  const names = {
    'var.d': markDeeply(valueOf('"a"'), Mark.rootDefault),
    'var.blank': markDeeply(valueOf('""'), Mark.rootDefault),
  };

  test.each([
    'upper(var.d)',
    'lookup({ a = 1 }, var.d)',
    'lookup({}, var.d, 1)',
    'coalesce(var.blank, "b")',
    'length(compact([var.blank]))',
    'length(distinct(["a", var.d]))',
    'length(toset(["a", var.d]))',
    'sort(["b", var.d])[1]',
    'keys(zipmap([var.d], [1]))',
    'keys({ (var.d) = 1 })',
    'contains(["b"], var.d)',
    'try(tonumber(var.d), 1)',
    'try(tonumber(upper(var.d)), 1)',
    'try({}[var.d], 1)',
    'try([][length(var.d)], 1)',
    'try((var.d == "a" ? null : { a = 1 }).a, 2)',
    'try((var.d == "a" ? [] : [1]).a, 2)',
    'try([for item in (var.d == "a" ? null : []) : item], 2)',
    'can({ b = 1 }[var.d])',
    'length(flatten([var.d == "a" ? [] : [1]]))',
    'coalescelist(var.d == "a" ? [] : [1], [2])[0]',
    'merge({ a = 1 }, var.d == "a" ? {} : { a = 2 }).a',
  ])('%s rests on the default', (expression) => {
    for (const { value } of outcomes(valueOf(expression, { names }))) expect(restsOnDefault(value)).toBe(true);
  });

  test.each(['merge({ a = var.d }, { b = 1 }).b', 'element([var.d, "b"], 1)', 'length([var.d])'])(
    '%s does not',
    (expression) => expect(restsOnDefault(valueOf(expression, { names }))).toBe(false),
  );

  test.each([
    'nonsensitive(sensitive("secret"))',
    'upper(sensitive("secret"))',
    '{ a = [sensitive("secret")] }',
    'sensitive({ a = "secret" }).a',
    'keys(sensitive({ secret = 1 }))[0]',
    '"${var.x}${sensitive("secret")}"',
    'provider::aws::arn_parse(sensitive("secret"))',
    'var.x[sensitive("secret")]',
    'jsondecode(sensitive("[\\"secret\\"]"))[0]',
    'var.x ? sensitive("secret") : "public"',
  ])('%s is never printed', (expression) => {
    expect(isSensitive(valueOf(expression))).toBe(true);
    expect(render(valueOf(expression))).toBe('(sensitive)');
  });
});

test('a sensitive key does not become part of the name of an open input', () => {
  expect(sourcesOf(valueOf('var.x[sensitive("secret")]')).map(({ cause }) => cause)).toEqual([
    { kind: 'input', path: 'var.x' },
  ]);
});
