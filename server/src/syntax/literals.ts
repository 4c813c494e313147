import { fitsDouble } from './decimals';
import type { Invalid, Literal } from './tree';

/** Text below the combining marks is always in normal form. */
const MAY_COMPOSE = /[\u0300-\uffff]/;
/** A double holds any number of this many digits. */
const SAFE_DIGITS = 15;

export function literal(value: Literal['value'], start: number, end: number): Literal {
  return { kind: 'literal', start, end, value };
}

export function invalid(start: number, end: number): Invalid {
  return { kind: 'invalid', start, end };
}

/** Terraform keeps every string in Unicode normal form C. */
export function stringLiteral(value: string, start: number, end: number): Literal {
  return literal(MAY_COMPOSE.test(value) ? value.normalize('NFC') : value, start, end);
}

/** Undefined when `digits` is not a number. */
export function numberLiteral(digits: string, start: number, end: number): Literal | undefined {
  const value = Number(digits);
  if (Number.isNaN(value)) return undefined;
  const plainlyExact = digits.length <= SAFE_DIGITS && !/e/i.test(digits);
  if (plainlyExact || fitsDouble(digits)) {
    return literal(value, start, end);
  }
  return { kind: 'literal', start, end, value, inexact: true };
}

/** The texts that HCL converts to a bool. */
export const BOOLEANS: ReadonlyMap<string, boolean> = new Map([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);
