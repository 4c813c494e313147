import { expect, test } from 'vitest';
import { FUNCTIONS } from '../../server/src/expressions/functions';
import { IMPURE } from '../../server/src/expressions/functions/impure';
import type { Known } from '../../server/src/values/value';
import { admits } from './admits';
import { FORMS, GENERAL_FORMS } from './generator';
import { checkSoundness } from './soundness';
import { valueOf } from './support';

const ROUNDS = Number(process.env.EVALUATOR_ROUNDS ?? 6);
const SEED = Number(process.env.EVALUATOR_SEED ?? 1);

test.for([true, false])(
  'what we conclude of an open input holds for each value of it (typed: %s)',
  { timeout: ROUNDS * 10_000 },
  (typed) => {
    const { violations, checked, informative } = checkSoundness(SEED, ROUNDS, typed);
    if (process.env.EVALUATOR_ROUNDS) console.info(`${checked} checks, ${informative} with more than an unknown`);
    expect(violations).toEqual([]);
    expect(checked).toBeGreaterThan(ROUNDS * 400);
    // Answering "unknown" to everything would be sound too.
    expect(informative / checked).toBeGreaterThan(0.7);
  },
);

test.each([
  ['var.x == "a" ? 1 : 2', '2'],
  ['[var.x, 1]', '["a", 2]'],
  ['upper(var.x)', '"a"'],
  ['"${var.x}-b"', 'null'],
])('the property rejects %s as an account of %s when var.x is "a"', (open, actual) => {
  const inputs = { values: { 'var.x': valueOf('"a"') }, mayBeStringified: false };
  expect(admits(valueOf(open), valueOf(actual) as Known, inputs)).toBe(false);
});

test('every pure function is among the generated forms', () => {
  const called = new Set([...Object.values(FORMS).flat(), ...GENERAL_FORMS].join().match(/\w+(?=\()/g));
  expect([...FUNCTIONS.keys()].filter((name) => !called.has(name))).toEqual(['fileset', ...Object.keys(IMPURE)]);
});
