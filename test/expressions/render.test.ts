import { expect, test } from 'vitest';
import { render } from '../../server/src/values/render';
import { valueOf } from './support';

test.each([
  '["m5.large", "m6i.large"]',
  '{ a = null, "b/c" = {} }',
  '"line\\nbreak $${literal} \\u202e"',
  '"apps-${var.x.name}"',
  'upper(var.x)',
  '(var.x + 1)',
  'var.x[var.y]',
  'timestamp()',
])('%s reads as it was written', (expression) => expect(render(valueOf(expression))).toBe(expression));

test('an unknown that no short expression describes says only that', () => {
  expect(render(valueOf('[for item in var.x : item]'))).toBe('(unknown)');
});

test('long text is cut between characters, and never shown as a digest', () => {
  expect(render(valueOf('"a👍👍"'), 4)).toBe('"a…');
  expect(render(valueOf(`upper("${'a'.repeat(500)}\${var.x}")`), 12)).toBe('upper("aaaa…');
});
