import { unicodeEscape } from '../../text/printable';
import { formatNumber, parseNumber, TOO_PRECISE } from '../../values/numbers';
import { sortedEntries } from '../../values/order';
import { ANY, STRING } from '../../values/types';
import { bool, isMapping, isSequence, nullOf, number, object, string, tuple, type Value } from '../../values/value';
import { giveUp, ofText, refuse, type Definitions, type Invocation } from './definition';

/** Deeper data is left unknown, so that nothing that walks it runs out of stack. */
export const DEEPEST_DATA = 100;

export const JSON_FUNCTIONS: Definitions = {
  jsonencode: {
    parameters: [ANY],
    nullableFrom: 0,
    returns: STRING,
    needs: 'everything',
    run: ([value]) => string(encodeJson(value ?? nullOf())),
  },
  jsondecode: { ...ofText(decodeJson, ANY), mayReturnNull: true },
};

/** Of a wholly known value, as Go writes it: keys in order, and HTML's special characters escaped. */
export function encodeJson(value: Value): string {
  if (isSequence(value)) return `[${value.items.map(encodeJson).join()}]`;
  if (isMapping(value))
    return `{${sortedEntries(value)
      .map(([key, member]) => `${quote(key)}:${encodeJson(member)}`)
      .join()}}`;
  if (value.kind === 'string') return quote(value.value);
  if (value.kind === 'number') return formatNumber(value.value);
  return value.kind === 'bool' ? String(value.value) : 'null';
}

function quote(text: string): string {
  return JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

function decodeJson(text: string, call: Invocation): Value {
  call.spend(text.length >> 4);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    refuse('it is not valid JSON');
  }
  // JSON.parse rounds long numbers and drops repeated keys without a word, so the text is checked for both.
  const outsideStrings = text.replace(/\\./g, '').replace(/"[^"]*"/g, '');
  for (const [digits] of outsideStrings.matchAll(/-?\d[\d.eE+-]*/g)) {
    if (parseNumber(digits) === 'inexact') giveUp(TOO_PRECISE);
  }
  const keys = { count: 0 };
  const value = fromJson(data, 0, keys);
  return keys.count === outsideStrings.split(':').length - 1 ? value : giveUp('JSON with a repeated key');
}

function fromJson(data: unknown, depth: number, keys: { count: number }): Value {
  if (depth > DEEPEST_DATA) giveUp(`data nested more than ${DEEPEST_DATA} deep`);
  if (typeof data === 'string') return string(data.replace(/\p{Surrogate}/gu, '\ufffd'));
  if (typeof data === 'number') return number(data);
  if (typeof data === 'boolean') return bool(data);
  if (Array.isArray(data)) return tuple(data.map((item) => fromJson(item, depth + 1, keys)));
  if (!data) return nullOf();
  const entries = Object.entries(data);
  keys.count += entries.length;
  return object(new Map(entries.map(([key, member]) => [key, fromJson(member, depth + 1, keys)])));
}
