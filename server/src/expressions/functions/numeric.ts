import { convert } from '../../values/convert';
import { arithmetic, exactResult, TOO_PRECISE } from '../../values/numbers';
import { ANY, NUMBER } from '../../values/types';
import { list, number, type NumberValue, type Settled, type Value } from '../../values/value';
import {
  giveUp,
  ofNumber,
  plain,
  refuse,
  sequenceOf,
  textOf,
  wholeNumber,
  wholeNumberOf,
  type Definition,
  type Definitions,
  type Invocation,
} from './definition';

/** Terraform's own limit. */
const LONGEST_RANGE = 1024;
const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const NUMBERS = { parameters: [NUMBER], rest: NUMBER, returns: NUMBER };

export const NUMERIC: Definitions = {
  abs: ofNumber(Math.abs),
  ceil: rounding(Math.ceil),
  floor: rounding(Math.floor),
  signum: ofNumber((value) => Math.sign(wholeNumber(value))),
  max: plain<number[]>(NUMBERS, (values) => values.reduce((best, value) => (value > best ? value : best))),
  min: plain<number[]>(NUMBERS, (values) => values.reduce((best, value) => (value < best ? value : best))),
  pow: plain({ parameters: [NUMBER, NUMBER], returns: NUMBER }, power),
  parseint: { parameters: [ANY, NUMBER], returns: NUMBER, needs: 'everything', run: parseInteger },
  range: plain({ ...NUMBERS, returns: { kind: 'list', element: NUMBER } }, range),
  sum: { parameters: [ANY], returns: NUMBER, needs: 'everything', run: sum },
};

/** `ceil(10 / 3)` is known although the quotient is not. */
function rounding(round: (value: number) => number): Definition {
  return {
    parameters: [NUMBER],
    returns: NUMBER,
    needs: 'nothing',
    run([value], call) {
      if (value?.kind === 'number') return number(round(value.value) + 0);
      const [left, right] = value?.kind === 'unknown' && value.operation === '/' ? value.operands : [];
      const quotient = left?.kind === 'number' && right?.kind === 'number' ? left.value / right.value : NaN;
      const isClear = Math.abs(quotient) < 1e9 && Math.abs(quotient - Math.round(quotient)) > 1e-5;
      return isClear ? number(round(quotient) + 0) : call.unknown();
    },
  };
}

/** Terraform computes powers in doubles, and Go and JavaScript may round them differently. */
function power([base, exponent]: [number, number]): number {
  const result = base ** exponent;
  return exponent >= 0 && [base, exponent, result].every(Number.isSafeInteger) ? result : giveUp(TOO_PRECISE);
}

function parseInteger([source, radix]: readonly Settled[]): Value {
  const [text, base] = [textOf(source), wholeNumberOf(radix)];
  if (base < 2 || base > DIGITS.length) refuse('the base must be from 2 to 62');
  if (text.length > 1000) giveUp(TOO_PRECISE);
  const digits = [...text.replace(/^[+-]/, '')].map((digit) =>
    DIGITS.indexOf(base <= 36 && digit < '\x80' ? digit.toLowerCase() : digit),
  );
  if (digits.length === 0 || digits.some((digit) => digit < 0 || digit >= base)) refuse('it is no number in that base');
  const size = digits.reduce((total, digit) => total * base + digit, 0);
  return Number.isSafeInteger(size) ? number(text.startsWith('-') ? 0 - size : size) : giveUp(TOO_PRECISE);
}

function range(bounds: number[]): Value {
  if (bounds.length > 3) refuse('range takes at most three arguments');
  const [start = 0, end = 0, step = end < start ? -1 : 1] = bounds.length === 1 ? [0, ...bounds] : bounds;
  if (step === 0) giveUp('a step of zero');
  if (step < 0 ? end > start : end < start) refuse('the step leads away from the end');
  const items: Value[] = [];
  for (
    let next = start;
    step < 0 ? next > end : next < end;
    next = exactResult('+', next, step) ?? giveUp(TOO_PRECISE)
  ) {
    if (items.push(number(next)) > LONGEST_RANGE) refuse(`a range has at most ${LONGEST_RANGE} values`);
  }
  return list(items, NUMBER);
}

function sum([source]: readonly Settled[], call: Invocation): Value {
  const terms = sequenceOf(source).items.map((item) => convert(item, NUMBER));
  if (terms.length === 0 || terms.some(({ kind }) => kind === 'failure' || kind === 'null'))
    refuse('numbers are required');
  if (terms.some(({ kind }) => kind !== 'number')) return call.unsupported(TOO_PRECISE);
  return terms.reduce((total, term) =>
    total.kind === 'number' ? arithmetic('+', total, term as NumberValue) : giveUp(TOO_PRECISE),
  );
}
