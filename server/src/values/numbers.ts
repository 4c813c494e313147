import { significand, DECIMAL, fitsDouble } from '../syntax/decimals';
import type { Operation } from './operation';
import { NUMBER } from './types';
import { unsupported } from './unknown';
import { number, type NumberValue, type Value } from './value';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%';

type Fraction = readonly [numerator: bigint, denominator: bigint];

/** The bits that Terraform keeps of a number. */
const PRECISION = 512;

const ON_DOUBLES: Record<ArithmeticOperator, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => (left % right) + 0,
};

const ON_FRACTIONS: Record<Exclude<ArithmeticOperator, '%'>, (left: Fraction, right: Fraction) => Fraction> = {
  '+': ([a, b], [c, d]) => [a * d + c * b, b * d],
  '-': ([a, b], [c, d]) => [a * d - c * b, b * d],
  '*': ([a, b], [c, d]) => [a * c, b * d],
  '/': ([a, b], [c, d]) => (c < 0n ? [-a * d, -b * c] : [a * d, b * c]),
};

/** Terraform's result, or an unknown when no double stands for it. The caller gives the result its trace. */
export function arithmetic(operator: ArithmeticOperator, left: NumberValue, right: NumberValue): Value {
  const result = exactResult(operator, left.value, right.value);
  return result === undefined ? inexact(operator, [left, right]) : number(result);
}

export const TOO_PRECISE = 'a number with more digits than Steadyplan keeps';

/** A number that has more digits than we keep. */
export function inexact(operation: Operation, operands: readonly Value[]): Value {
  const result = unsupported(TOO_PRECISE, operation, operands, NUMBER);
  return { ...result, excludes: (candidate) => candidate.kind !== 'number' };
}

/** A double stands for its shortest decimal, as Terraform would read that decimal. */
export function exactResult(operator: ArithmeticOperator, left: number, right: number): number | undefined {
  const estimate = ON_DOUBLES[operator](left, right);
  if (!Number.isFinite(estimate)) return undefined;
  const areWhole = [left, right, estimate].every(Number.isSafeInteger);
  if (areWhole && (operator !== '/' || left % right === 0)) return estimate;
  if (operator === '%') return undefined;
  const [a, b] = round(ON_FRACTIONS[operator](asTerraformHolds(left), asTerraformHolds(right)));
  return [estimate, Number(estimate.toPrecision(15))].find((candidate) => {
    if (!Number.isFinite(candidate)) return false;
    const [c, d] = asTerraformHolds(candidate);
    return a * d === c * b;
  });
}

export function asTerraformHolds(value: number): Fraction {
  const [whole = '', fraction = ''] = formatNumber(value).split('.');
  return round([BigInt(whole + fraction), 10n ** BigInt(fraction.length)]);
}

/** To the nearest binary number of Terraform's precision, ties to even. */
function round([numerator, denominator]: Fraction): Fraction {
  if (numerator === 0n) return [0n, 1n];
  const size = numerator < 0n ? -numerator : numerator;
  const scaled = (shift: number): Fraction =>
    shift >= 0 ? [size << BigInt(shift), denominator] : [size, denominator << BigInt(-shift)];
  let shift = PRECISION - size.toString(2).length + denominator.toString(2).length;
  if (scaled(shift)[0] / scaled(shift)[1] >= 1n << BigInt(PRECISION)) shift--;
  const mantissa = nearestInteger(scaled(shift)) * (numerator < 0n ? -1n : 1n);
  return shift >= 0 ? [mantissa, 1n << BigInt(shift)] : [mantissa << BigInt(-shift), 1n];
}

/** Of a fraction that is not negative, ties to even. */
export function nearestInteger([numerator, denominator]: Fraction): bigint {
  const [quotient, twiceRest] = [numerator / denominator, (numerator % denominator) * 2n];
  const roundsUp = twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n);
  return roundsUp ? quotient + 1n : quotient;
}

/** As Terraform turns a number into a string: never with an exponent. */
export function formatNumber(value: number): string {
  if (Object.is(value, -0)) return '-0';
  const text = String(value);
  if (!text.includes('e')) return text;
  const { digits, point } = significand(text);
  const plain = point > 0 ? digits.padEnd(point, '0') : `0.${'0'.repeat(-point)}${digits}`;
  return value < 0 ? `-${plain}` : plain;
}

/** As Terraform turns a string into a number; undefined when it refuses to. */
export function parseNumber(text: string): number | 'inexact' | undefined {
  if (!DECIMAL.test(text)) return /^[+-]?([iI]nf|(?=\.?\d)\d*(\.\d*)?[pP][+-]?\d+)$/.test(text) ? 'inexact' : undefined;
  const value = Number(text);
  return fitsDouble(text) ? value : 'inexact';
}
