// Text that says "nothing", and text that asks whether a value is that.
import type { Expression } from './tree';
import { calledName, unwrap } from './walk';

/** Null or "", as written. */
export function isBlankLiteral(expression: Expression): boolean {
  const inner = unwrap(expression);
  return inner.kind === 'literal' && (inner.value === null || inner.value === '');
}

/** Those, or a collection that is written with no members. */
export function isEmptyLiteral(expression: Expression): boolean {
  const inner = unwrap(expression);
  return inner.kind === 'tuple' || inner.kind === 'object' ? inner.items.length === 0 : isBlankLiteral(inner);
}

export interface BlankTest {
  readonly subject: Expression;
  /** It is true where there is something. */
  readonly isForFilled: boolean;
}

/** For `x != null`, `x != ""` or `length(x) > 0`, and their opposites. */
export function blankTestIn(test: Expression): BlankTest | undefined {
  if (test.kind !== 'binary' || !['==', '!=', '>'].includes(test.operator)) return undefined;
  const { left, operator, right } = test;
  const subjectOf = (side: Expression, other: Expression): Expression | undefined => {
    if (operator !== '>' && isEmptyLiteral(other)) return side;
    const isLength = side.kind === 'call' && calledName(side) === 'length';
    return isLength && other.kind === 'literal' && other.value === 0 ? side.args[0] : undefined;
  };
  const subject = subjectOf(left, right) ?? (operator === '>' ? undefined : subjectOf(right, left));
  return subject && { subject, isForFilled: operator !== '==' };
}
