import { md5, sha1 } from '@noble/hashes/legacy';
import { sha256, sha512 } from '@noble/hashes/sha2';
import { STRING } from '../../values/types';
import { list, object, string, type Value } from '../../values/value';
import { giveUp, ofText, ofTwoTexts, refuse, type Invocation, type Definitions } from './definition';
import { sha256Hex } from '../../text/sha256';

const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);
const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');
export const base64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');

/** Each has a twin that reads a file, such as `filemd5`. */
export const DIGESTS: Readonly<Record<string, (bytes: Uint8Array) => string>> = {
  md5: (bytes) => hex(md5(bytes)),
  sha1: (bytes) => hex(sha1(bytes)),
  sha256: sha256Hex,
  sha512: (bytes) => hex(sha512(bytes)),
  base64sha256: (bytes) => base64(sha256(bytes)),
  base64sha512: (bytes) => base64(sha512(bytes)),
};

export const ENCODINGS: Definitions = {
  ...Object.fromEntries(
    Object.entries(DIGESTS).map(([name, digest]) => [name, ofText((text) => digest(bytesOf(text)))]),
  ),
  base64encode: ofText((text) => base64(bytesOf(text))),
  base64decode: ofText((text) => textIn(bytesFromBase64(text))),
  textencodebase64: ofTwoTexts((text, encoding) => base64(Buffer.from(text, encodingNamed(encoding)))),
  textdecodebase64: ofTwoTexts(decodeText),
  urlencode: ofText(encodeQuery),
  csvdecode: ofText(decodeCsv, { kind: 'list', element: { kind: 'any' } }),
};

function bytesFromBase64(text: string): Buffer {
  const digits = text.replace(/[\r\n]/g, '');
  if (digits.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(digits)) refuse('it is not valid Base64');
  return Buffer.from(digits, 'base64');
}

export function textIn(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return refuse('the result is not valid UTF-8');
  }
}

function encodingNamed(name: string): 'utf8' | 'utf16le' {
  if (name === 'UTF-8') return 'utf8';
  return name === 'UTF-16LE' ? 'utf16le' : giveUp('an encoding other than UTF-8 or UTF-16LE');
}

function decodeText(text: string, encoding: string): string {
  const decoded = bytesFromBase64(text).toString(encodingNamed(encoding));
  const isIntact =
    base64(Buffer.from(decoded, encodingNamed(encoding))) === text && !/[\ufffd\p{Surrogate}]/u.test(decoded);
  return isIntact ? decoded : giveUp('text that is not valid in its encoding');
}

function encodeQuery(text: string, call: Invocation): string {
  call.spend(text.length >> 3);
  return text.replace(/[^\w.~-]/gu, (character) =>
    character === ' ' ? '+' : hex(bytesOf(character)).toUpperCase().replace(/../g, '%$&'),
  );
}

function decodeCsv(text: string, call: Invocation): Value {
  call.spend(text.length >> 2);
  const [names = refuse('there is no header'), ...rows] = recordsOf(text.replaceAll('\r\n', '\n'));
  if (new Set(names).size < names.length) refuse('a column is named twice');
  if (rows.some((row) => row.length !== names.length)) refuse('a row has the wrong number of fields');
  const items = rows.map((row) => object(new Map(names.map((name, at) => [name, string(row[at] ?? '')]))));
  return list(items, { kind: 'object', attributes: new Map(names.map((name) => [name, STRING])) });
}

function recordsOf(text: string): string[][] {
  if (text.includes('\r')) giveUp('CSV with a lone carriage return');
  const field = /(?:"([^"]*(?:""[^"]*)*)"|([^",\n]*))(,|\n|$)/y;
  const records: string[][] = [];
  let record: string[] = [];
  while (field.lastIndex < text.length || record.length > 0) {
    const [, quoted, bare = '', end] = field.exec(text) ?? refuse('a quote is out of place');
    const isBlankLine = record.length === 0 && quoted === undefined && bare === '' && end !== ',';
    if (isBlankLine) continue;
    record.push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === ',') continue;
    records.push(record);
    record = [];
  }
  return records;
}
