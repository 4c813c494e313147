// An edit inside a collection that cannot be known changes the term of its every element, whatever it touched.
import { isKnown, isPrimitive, isWhollyKnown, membersOf, type Unknown, type Value } from '../values/value';
import type { Difference } from './change';

const DOUBT = 'the edit changes a for_each whose elements are not known here';

/** Where the elements changed, one unknown outcome stands for every doubtful difference that has no plain values. */
export function foldOpenElements(differences: readonly Difference[]): Difference[] {
  const [collections] = differences.flatMap(({ before, after }) => {
    const [earlier, later] = [elementsIn(before), elementsIn(after)];
    const [gone, come] = [onlyIn(earlier, later), onlyIn(later, earlier)];
    return gone && come ? [{ before: gone.operands[0], after: come.operands[0] }] : [];
  });
  if (!collections) return [...differences];
  const isPlain = (value: Value | undefined): boolean => value !== undefined && isWhollyKnown(value);
  return [
    ...differences.filter(({ surelyDiffers, before, after }) => surelyDiffers || (isPlain(before) && isPlain(after))),
    { argument: 'for_each', ...collections, effect: 'unknown', doubt: DOUBT, surelyDiffers: false },
  ];
}

function onlyIn(some: readonly Unknown[], others: readonly Unknown[]): Unknown | undefined {
  return some.find(({ term }) => !others.some((other) => other.term === term));
}

/** The stand-ins for any key or element of a `for_each` that a value reads. */
function elementsIn(value: Value | undefined): Unknown[] {
  const found: Unknown[] = [];
  const parts = new Set(value ? [value] : []);
  for (const part of parts) {
    if (isPrimitive(part) || part.kind === 'failure' || isWhollyKnown(part)) continue;
    if (isKnown(part)) for (const member of membersOf(part)) parts.add(member);
    else if (part.kind === 'choice') parts.add(part.test.question).add(part.whenTrue).add(part.whenFalse);
    else if (/^(?:element|key)0?$/.test(part.operation ?? '') && part.operands.length === 1) found.push(part);
    else for (const operand of part.operands) parts.add(operand);
  }
  return found;
}
