import { describe, expect, test } from 'vitest';
import { convert } from '../../server/src/values/convert';
import { render } from '../../server/src/values/render';
import { typeTerm, unify } from '../../server/src/values/type-relations';
import { input, typeFrom, valueOf } from './support';
import { VARIABLE_CASES } from './variable-cases';

describe('a value given to a variable', () => {
  test.each(VARIABLE_CASES)('%s takes %s as %s', (type, given, expected) => {
    expect(render(convert(valueOf(given), typeFrom(type)!))).toBe(expected);
  });

  test.each([
    ['object({ a = optional(string, "d") })', '{ a = var.x }', '{ a = "d" or var.x }'],
    ['list(string)', 'var.x ? [1] : [2]', '["1"] or ["2"]'],
    ['set(string)', '[var.x, "a"]', 'toset(["a", var.x])'],
  ])('%s takes %s as %s', (type, given, expected) => {
    expect(render(convert(valueOf(given), typeFrom(type)!))).toBe(expected);
  });
});

test('a value that needs no conversion is returned itself', () => {
  const value = valueOf('{ a = tolist(["x"]), b = 1 }');
  expect(convert(value, typeFrom('object({ a = list(string), b = optional(number, 2) })')!)).toBe(value);
});

test('an unknown keeps its term only while its value cannot change', () => {
  const termAs = (from: string, to: string) => (convert(input('var.x', from), typeFrom(to)!) as { term: string }).term;
  expect(termAs('any', 'string')).toBe('var.x');
  expect(termAs('set(string)', 'list(string)')).toBe('var.x');
  expect(termAs('number', 'string')).not.toBe('var.x');
  expect(termAs('list(string)', 'set(string)')).not.toBe('var.x');
  expect(termAs('any', 'object({ a = optional(number, 1) })')).not.toBe(
    termAs('any', 'object({ a = optional(number, 2) })'),
  );
});

test.each([
  ['number', 'string', 'string'],
  ['tuple([])', 'tuple([number])', 'list(number)'],
  ['set(number)', 'list(string)', 'list(string)'],
  ['object({ a = number })', 'object({ b = string })', 'map(string)'],
  ['number', 'bool', undefined],
  ['tuple([])', 'object({})', undefined],
])('%s and %s unify as %s', (left, right, expected) => {
  const unified = unify([typeFrom(left)!, typeFrom(right)!]);
  expect(unified && typeTerm(unified)).toBe(expected);
});

test.each([
  ['list', 'list(any)'],
  ['"map"', 'map(any)'],
  ['"string"', 'string'],
  ['list(list)', undefined],
  ['optional(string)', undefined],
  ['object({ a = optional(number, "x") })', undefined],
  ['strin', undefined],
])('the constraint %s is %s', (text, expected) => {
  const type = typeFrom(text);
  expect(type && typeTerm(type)).toBe(expected);
});
