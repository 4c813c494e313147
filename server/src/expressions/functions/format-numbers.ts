import { significand } from '../../syntax/decimals';
import { asTerraformHolds, formatNumber, nearestInteger, TOO_PRECISE } from '../../values/numbers';
import { giveUp, refuse } from './definition';

/** One `%` sequence of a format. */
export interface Verb {
  readonly letter: string;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
}

const BASES: Readonly<Record<string, number>> = { b: 2, o: 8, d: 10, x: 16, X: 16 };

/** `%v`, which turns to an exponent sooner than a conversion to a string does. */
export function formatGeneral(value: number): string {
  const { digits, point } = significand(String(value));
  const exponent = point - 1;
  if (exponent >= -4 && exponent < 6) return formatNumber(value);
  const mantissa = digits.length > 1 ? `${digits[0]}.${digits.slice(1)}` : digits;
  return `${value < 0 ? '-' : ''}${mantissa}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

export function formatInteger(verb: Verb, value: number): string {
  if (!Number.isInteger(value)) refuse('a whole number is required');
  if (verb.flags.includes('#') || verb.precision !== undefined) giveUp('an unusual integer format');
  const digits = BigInt(formatNumber(Math.abs(value))).toString(BASES[verb.letter]);
  return signedAndPadded(verb, value < 0, verb.letter === 'X' ? digits.toUpperCase() : digits);
}

export function formatFixed(verb: Verb, value: number): string {
  const places = verb.precision ?? 6;
  if (places > 15) giveUp(TOO_PRECISE);
  const [numerator, denominator] = asTerraformHolds(Math.abs(value));
  const digits = String(nearestInteger([numerator * 10n ** BigInt(places), denominator])).padStart(places + 1, '0');
  const text = places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
  return signedAndPadded(verb, value < 0 || Object.is(value, -0), text);
}

function signedAndPadded({ flags, width }: Verb, isNegative: boolean, digits: string): string {
  if (flags.includes('-') && flags.includes('0')) giveUp('padding that depends on the release of Go');
  const sign = isNegative ? '-' : (['+', ' '].find((flag) => flags.includes(flag)) ?? '');
  if (flags.includes('-')) return (sign + digits).padEnd(width);
  return flags.includes('0') ? sign + digits.padStart(width - sign.length, '0') : (sign + digits).padStart(width);
}
