// A term leaves out most types, as a provider converts 50 to "50" anyway. These are the places where a type counts.
import { cached } from '../text/caching';
import { uniqueBy } from '../text/grouping';
import { ENCODERS, isLoop, readsOnlyShape, type Operation } from './operation';
import { leavesOf } from './parts';
import { shorten } from './term';
import { hasObject, partTypesOf, sameType, typeTerm } from './type-relations';
import type { Type } from './types';
import { inputPathOf, sourcesOf } from './unknown';
import type { Unknown, Value } from './value';

const AS_SET = ':set';

/**
 * Whether one given value comes out otherwise in it than in its like: with other attributes, or with a part in another
 * order.
 */
export const reshapes: (type: Type) => boolean = cached((type) => hasObject(type) || partTypesOf(type).some(hasSet));

const hasSet: (type: Type) => boolean = cached((type) => type.kind === 'set' || partTypesOf(type).some(hasSet));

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
  // Against null or a primitive, only whether it is there counts.
  if (operation === '==') return true;
  const { kind } = collection.type;
  // A part of these has its own type only when it is picked by name.
  const isByName = (operation === 'index' || operation === 'has') && key?.kind === 'string';
  if (kind === 'tuple' || (kind === 'object' && !isByName)) return false;
  const isOverCollection = isLoop(operation) && !operation.endsWith('rows');
  return isOverCollection || operation === 'index' || operation === 'element' || readsOnlyShape(operation);
}

/** For an encoder: the types of what comes from open inputs and is declared to hold numbers or bools. */
export function encodedTypesOf(operation: Operation, operands: readonly Value[]): string {
  if (!ENCODERS.includes(operation)) return '';
  const inputs = operands
    .flatMap(leavesOf)
    .flatMap((leaf) =>
      leaf.kind === 'unknown' && hasScalar(leaf.type) && sourcesOf(leaf).some(inputPathOf) ? leaf : [],
    );
  return uniqueBy(inputs, ({ term }) => term)
    .map(({ type }) => typeTerm(type))
    .sort()
    .join();
}

const hasScalar: (type: Type) => boolean = cached(
  (type) => type.kind === 'number' || type.kind === 'bool' || partTypesOf(type).some(hasScalar),
);

export function differInAttributes(before: Unknown, after: Unknown): boolean {
  return (hasObject(before.type) || hasObject(after.type)) && !sameType(before.type, after.type);
}

/** Whether a conversion to a number may give another text, as "1.30" comes out as 1.3. */
export function mayLoseText({ type, cause }: Unknown): boolean {
  const isNumber =
    cause?.kind === 'resource' &&
    (VERSION_ATTRIBUTES.includes(cause.path.dotted) || cause.address.type === 'random_integer');
  return type.kind === 'any' && !isNumber;
}

/** A launch template's numbers. They are left untyped, so that to write one as text makes no other value. */
export const VERSION_ATTRIBUTES: readonly string[] = ['latest_version', 'default_version'];
