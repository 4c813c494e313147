import { termOf } from '../values/term';
import { sourcesOf } from '../values/unknown';
import { isKnown, isPrimitive, membersOf, type Value } from '../values/value';

/** Whether, however the open questions turn out, a value is computed from one of the marked unknowns. */
export function isReachedInEveryBranch(start: Value, isMarked: (term: string) => boolean): boolean {
  const known = new Map<string, boolean>();
  const reaches = (value: Value): boolean => {
    if (isPrimitive(value) || value.kind === 'failure') return false;
    const term = termOf(value);
    if (!known.has(term)) known.set(term, work(value));
    return known.get(term) ?? false;
  };
  const work = (value: Exclude<Value, { kind: 'failure' }>): boolean => {
    if (isPrimitive(value)) return false;
    if (isKnown(value)) return [...membersOf(value)].some(reaches);
    if (value.kind === 'choice')
      return reaches(value.test.question) || (reaches(value.whenTrue) && reaches(value.whenFalse));
    // An operation with an open input may pick another operand than the marked one.
    const picksByInput = value.operation !== 'template' && sourcesOf(value).some(({ cause }) => cause.kind === 'input');
    return isMarked(value.term) || (!picksByInput && value.operands.some(reaches));
  };
  return reaches(start);
}
