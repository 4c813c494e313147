import { deepTrace } from './provenance';
import { shorten, termOf } from './term';
import { NO_TRACE, trace } from './trace';
import { ANY, type Type } from './types';
import {
  isKnown,
  isPrimitive,
  isWhollyKnown,
  membersOf,
  type Cause,
  type Known,
  type Unknown,
  type Value,
} from './value';

export function unknown(cause: Cause, term: string, type: Type = ANY, origin = NO_TRACE): Unknown {
  return { kind: 'unknown', type, term: shorten(term), operands: [], cause, trace: origin };
}

/** The result of an operation on values that are not all known. */
export function derived(operation: string, operands: readonly Value[], type: Type = ANY): Unknown {
  return {
    kind: 'unknown',
    type,
    term: shorten(`${operation}(${operands.map(termOf).join(',')})`),
    operation,
    operands,
    trace: trace('computed', undefined, undefined, operands.map(deepTrace)),
  };
}

/** The result of an operation that we cannot carry out, even on known values. */
export function unsupported(reason: string, operation: string, operands: readonly Value[] = [], type?: Type): Unknown {
  return { ...derived(operation, operands, type), cause: { kind: 'unsupported', reason } };
}

export function isNull(candidate: Known): boolean {
  return candidate.kind === 'null';
}

/** The unknowns where the ignorance about a value starts: those that have a `cause`. */
export function sourcesOf(value: Value): (Unknown & { readonly cause: Cause })[] {
  const sources = new Map<string, Unknown & { readonly cause: Cause }>();
  const visitedTerms = new Set<string>();
  const pending = [value];
  for (const next of pending) {
    if (isPrimitive(next) || next.kind === 'failure' || isWhollyKnown(next)) continue;
    const term = termOf(next);
    if (visitedTerms.has(term)) continue;
    visitedTerms.add(term);
    if (isKnown(next)) for (const member of membersOf(next)) pending.push(member);
    else if (next.kind === 'choice') pending.push(next.test.question, next.whenTrue, next.whenFalse);
    else {
      if (next.cause) sources.set(term, { ...next, cause: next.cause });
      for (const operand of next.operands) pending.push(operand);
    }
  }
  return [...sources.values()];
}

/** The same unknown, now known to be none of these constants. */
export function excluding(value: Unknown, constants: readonly Known[]): Unknown {
  const terms = constants.map(termOf);
  return {
    ...value,
    excludes: (candidate) => terms.includes(termOf(candidate)) || (value.excludes?.(candidate) ?? false),
  };
}
