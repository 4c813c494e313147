import { formatNumber } from './numbers';
import { sortedEntries } from './order';
import { isSensitive } from './provenance';
import { termOf } from './term';
import { isSequence, type Choice, type Mapping, type Unknown, type Value } from './value';

const NAME = /^[a-z_][\w-]*$/i;
const OPERATORS = new Set(['+', '-', '*', '/', '%', '==', '>=']);
/** Operations that are named like a function but that nobody can call. */
const INTERNAL = /^(all|can|default|element\d+|for|has|if|key\d+|object|rows|splat|succeeds|text)$/;
const UNKNOWN = '(unknown)';

type Pieces = Iterable<string>;

/** One line of HCL-like text for a message or hover. It stops early, so a huge value costs little. */
export function render(value: Value, maxLength = 120): string {
  if (isSensitive(value)) return '(sensitive)';
  let text = '';
  for (const piece of piecesOf(value, maxLength)) {
    text += piece;
    if (text.length > maxLength) return `${text.slice(0, Math.max(0, maxLength - 1)).replace(/[\ud800-\udbff]$/, '')}…`;
  }
  return text;
}

function* piecesOf(value: Value, limit: number): Pieces {
  switch (value.kind) {
    case 'null':
      return yield 'null';
    case 'bool':
      return yield String(value.value);
    case 'number':
      return yield formatNumber(value.value);
    case 'string':
      return yield `"${escaped(value.value, limit)}"`;
    case 'failure':
      return yield '(error)';
    case 'unknown':
      return yield* unknownPieces(value, limit);
    case 'choice':
      return yield* alternatives(value, limit);
    default:
      return yield* isSequence(value) ? listed('[', value.items, ']', limit) : mappingPieces(value, limit);
  }
}

/** Also escapes what would break the line or reorder it on screen. */
function escaped(text: string, limit: number): string {
  return JSON.stringify(text.slice(0, limit + 1))
    .slice(1, -1)
    .replace(/([$%])\{/g, '$1$1{')
    .replace(
      /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

function* listed(open: string, items: readonly Value[], close: string, limit: number): Pieces {
  yield open;
  for (const [at, item] of items.entries()) {
    if (at > 0) yield ', ';
    yield* piecesOf(item, limit);
  }
  yield close;
}

function* mappingPieces(mapping: Mapping, limit: number): Pieces {
  if (mapping.entries.size === 0) return yield '{}';
  for (const [at, [key, member]] of sortedEntries(mapping).entries()) {
    yield `${at > 0 ? ',' : '{'} ${NAME.test(key) ? key : `"${escaped(key, limit)}"`} = `;
    yield* piecesOf(member, limit);
  }
  yield ' }';
}

function leavesOf(value: Value): Value[] {
  return value.kind === 'choice' ? [...leavesOf(value.whenTrue), ...leavesOf(value.whenFalse)] : [value];
}

function* alternatives(choice: Choice, limit: number): Pieces {
  const leaves = leavesOf(choice).filter((leaf) => leaf.kind !== 'failure');
  const distinct = new Map(leaves.map((leaf) => [termOf(leaf), leaf]));
  for (const [at, leaf] of [...distinct.values()].entries()) {
    if (at > 0) yield ' or ';
    yield* piecesOf(leaf, limit);
  }
}

function* unknownPieces(value: Unknown, limit: number): Pieces {
  const { cause, operation = '', operands } = value;
  const [first, second] = operands;
  if (cause?.kind === 'input') return yield cause.path;
  if (cause?.kind === 'resource') return yield cause.attribute ? `${cause.address}.${cause.attribute}` : cause.address;
  if (cause?.kind === 'impure') return yield `${cause.name}()`;
  // An input whose value is out of sight still has a name.
  if (!first && /^(?:var|terraform)\.[\w-]+$/.test(operation || value.term)) return yield operation || value.term;
  if (operation === 'template') return yield* templatePieces(operands, limit);
  if (first && (operation === 'tostring' || operation === 'default' || operation.startsWith('convert:'))) {
    return yield* piecesOf(first, limit);
  }
  if (first && !second && operation === 'element') return yield* listed('', [first], '[*]', limit);
  if (first && second && operation === 'index') {
    yield* piecesOf(first, limit);
    const isName = second.kind === 'string' && NAME.test(second.value);
    return yield* isName ? [`.${second.value}`] : listed('[', [second], ']', limit);
  }
  if (first && second && OPERATORS.has(operation)) {
    yield* listed('(', [first], ` ${operation} `, limit);
    return yield* listed('', [second], ')', limit);
  }
  if (!first || !/^[a-z][\w:]*$/.test(operation) || INTERNAL.test(operation)) return yield UNKNOWN;
  yield* listed(`${operation}(`, operands, ')', limit);
}

function* templatePieces(parts: readonly Value[], limit: number): Pieces {
  yield '"';
  for (const part of parts)
    yield* part.kind === 'string' ? [escaped(part.value, limit)] : listed('${', [part], '}', limit);
  yield '"';
}
