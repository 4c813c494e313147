import { escapeString } from '../syntax/escaping';
import { isIdentifier } from '../syntax/native/characters';
import { Address } from '../terraform/address';
import { uniqueBy } from '../text/grouping';
import { printable } from '../text/printable';
import { cutAfter } from '../text/words';
import { branchesOf } from './choice';
import { formatNumber } from './numbers';
import { functionNameOf } from './operation';
import { sortedEntries } from './order';
import { isSensitive } from './provenance';
import { termOf } from './term';
import { isSequence, type Choice, type Mapping, type Unknown, type Value } from './value';

const OPERATORS = new Set(['+', '-', '*', '/', '%', '==', '>=']);
const UNKNOWN = '(unknown)';
export const SENSITIVE = '(sensitive)';
export const KNOWN_AFTER_APPLY = '(known after apply)';

type Pieces = Iterable<string>;

interface Style {
  readonly maxLength: number;
  /** References to things inside this module leave its address out. */
  readonly within: Address;
}

/** One line of HCL-like text for a message or hover. It stops early, so a huge value costs little. */
export function render(value: Value, maxLength = 120, within = Address.ROOT): string {
  if (isSensitive(value)) return SENSITIVE;
  let text = '';
  for (const piece of piecesOf(value, { maxLength, within })) {
    text += piece;
    if (text.length > maxLength) return cutAfter(text, Math.max(0, maxLength - 1));
  }
  return text;
}

function* piecesOf(value: Value, style: Style): Pieces {
  switch (value.kind) {
    case 'null':
      return yield 'null';
    case 'bool':
      return yield String(value.value);
    case 'number':
      return yield formatNumber(value.value);
    case 'string':
      return yield `"${escaped(value.value, style)}"`;
    case 'failure':
      return yield '(error)';
    case 'unknown':
      return yield* unknownPieces(value, style);
    case 'choice':
      return yield* alternatives(value, style);
    default:
      return yield* isSequence(value) ? listed('[', value.items, ']', style) : mappingPieces(value, style);
  }
}

/** Also escapes what would break the line or reorder it on screen. */
function escaped(text: string, style: Style): string {
  return printable(escapeString(text.slice(0, style.maxLength + 1)));
}

function* listed(open: string, items: readonly Value[], close: string, style: Style): Pieces {
  yield open;
  for (const [at, item] of items.entries()) {
    if (at > 0) yield ', ';
    yield* piecesOf(item, style);
  }
  yield close;
}

function* mappingPieces(mapping: Mapping, style: Style): Pieces {
  if (mapping.entries.size === 0) return yield '{}';
  for (const [at, [key, member]] of sortedEntries(mapping).entries()) {
    yield `${at > 0 ? ',' : '{'} ${isIdentifier(key) ? key : `"${escaped(key, style)}"`} = `;
    yield* piecesOf(member, style);
  }
  yield ' }';
}

function* alternatives(choice: Choice, style: Style): Pieces {
  const leaves = branchesOf(choice).filter((leaf) => leaf.kind !== 'failure');
  for (const [at, leaf] of uniqueBy(leaves, termOf).entries()) {
    if (at > 0) yield ' or ';
    yield* piecesOf(leaf, style);
  }
}

function* unknownPieces(value: Unknown, style: Style): Pieces {
  const { cause, operation, operands } = value;
  const [first, second] = operands;
  if (cause?.kind === 'resource') {
    const address = cause.address.textWithin(style.within);
    return yield cause.path.steps.length > 0 ? `${address}.${cause.path}` : address;
  }
  if (cause?.kind === 'impure') return yield `${cause.name}()`;
  if (cause && 'path' in cause && cause.path) return yield cause.path;
  if (!operation || !first || cause?.kind === 'unevaluated') return yield UNKNOWN;
  if (operation === 'template') return yield* interpolated(operands, style);
  if (['tostring()', 'convert', 'picked'].includes(operation)) return yield* piecesOf(first, style);
  if (operation === 'element') return yield* listed('', [first], '[*]', style);
  if (second && operation === 'index') {
    yield* piecesOf(first, style);
    const isName = second.kind === 'string' && isIdentifier(second.value);
    return yield* isName ? [`.${second.value}`] : listed('[', [second], ']', style);
  }
  if (second && OPERATORS.has(operation)) {
    yield* listed('(', [first], ` ${operation} `, style);
    return yield* listed('', [second], ')', style);
  }
  const name = functionNameOf(operation);
  yield* name === undefined ? [UNKNOWN] : listed(`${name}(`, operands, ')', style);
}

function* interpolated(parts: readonly Value[], style: Style): Pieces {
  yield '"';
  for (const part of parts)
    yield* part.kind === 'string' ? [escaped(part.value, style)] : listed('${', [part], '}', style);
  yield '"';
}
