// A term leaves out most types, as a provider converts 50 to "50" anyway. These are the places where a type counts.
import { cached } from '../text/caching';
import { uniqueBy } from '../text/grouping';
import { ENCODERS, isLoop, readsOnlyShape, type Operation } from './operation';
import { leavesOf } from './parts';
import { shorten } from './term';
import { partTypesOf, typeTerm } from './type-relations';
import type { Type } from './types';
import { inputPathOf, sourcesOf } from './unknown';
import type { Unknown, Value } from './value';

const AS_SET = ':set';

/**
 * Whether one given value comes out otherwise in it than in its like: with other attributes, with a part in another
 * order, or as a number, which makes 1.3 of "1.30".
 */
const reshapes: (type: Type) => boolean = cached(
  (type) => type.kind === 'number' || type.kind === 'object' || partTypesOf(type).some(reshapesPart),
);

function reshapesPart(type: Type): boolean {
  return type.kind === 'set' || reshapes(type);
}

/** What an unknown's type adds to its term. Mostly that is nothing. */
export function typeInTerm({ type, isNumeral }: Unknown): string {
  return reshapes(type) && !isNumeral ? `:${typeTerm(type)}` : '';
}

/** The term of something that is given in a declared type. A set has lost the order that it was given in. */
export function inputTerm(name: string, type: Type): string {
  return shorten(type.kind === 'set' ? name + AS_SET : name);
}

/** One input with one default, which is a set on just one side. */
export function differsOnlyAsSet(left: Unknown, right: Unknown): boolean {
  return left.term + AS_SET === right.term || left.term === right.term + AS_SET;
}

/** Whether a collection's type has no say in an operation, as whatever that takes from it has a type of its own. */
export function ignoresTypeAt(operation: Operation, operands: readonly Value[], position: number): boolean {
  const [collection, key] = operands;
  if (position > 0 || collection?.kind !== 'unknown') return false;
  // Against null only whether it is there counts, and `typesSeenBy` has the rest.
  if (operation === '==') return true;
  const { kind } = collection.type;
  // A part of these has its own type only when it is picked by name.
  const isByName = (operation === 'index' || operation === 'has') && key?.kind === 'string';
  if (kind === 'tuple' || (kind === 'object' && !isByName)) return false;
  const isOverCollection = isLoop(operation) && !operation.endsWith('rows');
  return isOverCollection || operation === 'index' || operation === 'element' || readsOnlyShape(operation);
}

/** For an operation that tells 1 from "1": the types of the unknowns in it that may be either. */
export function typesSeenBy(operation: Operation, operands: readonly Value[]): string {
  const isAgainstScalar = operation === '==' && operands.some(({ kind }) => kind === 'number' || kind === 'bool');
  if (!isAgainstScalar && operation !== 'equal-collections' && !ENCODERS.includes(operation)) return '';
  // What a provider gives is nearly always text, unless it is compared with something else.
  const counts = (leaf: Unknown): boolean => !leaf.isNumeral && (isAgainstScalar || sourcesOf(leaf).some(inputPathOf));
  const open = operands.flatMap(leavesOf).flatMap((leaf) => (leaf.kind === 'unknown' && counts(leaf) ? leaf : []));
  return uniqueBy(open, ({ term }) => term)
    .map(({ type }) => typeTerm(type))
    .sort()
    .join();
}
