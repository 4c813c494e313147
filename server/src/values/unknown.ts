import { isLoop, keepsMembers, readsOnlyShape, type Operation } from './operation';
import { deepTrace, inEitherBranch, unknownInChoice } from './provenance';
import { shorten, termOf } from './term';
import { NO_TRACE, trace, unknownOnlyIf } from './trace';
import { ignoresTypeAt, typesSeenBy } from './typed-terms';
import { ANY, type Type } from './types';
import { anyOf, perhaps, type UnknownIf } from './unknown-if';
import {
  ingredientsOf,
  isPrimitive,
  isWhollyKnown,
  UNSET,
  type Cause,
  type Known,
  type Unknown,
  type Value,
} from './value';

export function unknown(cause: Cause, term: string, type: Type = ANY, origin = NO_TRACE): Unknown {
  return { kind: 'unknown', type, term: shorten(term), operands: [], cause, trace: origin };
}

/** The result of an operation on values that are not all known. */
export function derived(operation: Operation, operands: readonly Value[], type: Type = ANY): Unknown {
  const terms = operands.map((each, at) =>
    each.kind === 'unknown' && ignoresTypeAt(operation, operands, at) ? each.term : termOf(each),
  );
  const deep = trace('computed', undefined, undefined, operands.map(deepTrace));
  const [whole, part] = deep.unknownIf ? unknownsOf(operation, operands, deep.unknownIf) : [];
  return {
    kind: 'unknown',
    type,
    term: shorten(`${operation}<${terms.join(',')}>${typesSeenBy(operation, operands)}`),
    operation,
    operands,
    partUnknownIf: part,
    trace: unknownOnlyIf(deep, whole),
  };
}

/** When Terraform, which has the values that we lack, knows nothing of the result; and when it lacks only a part. */
function unknownsOf(operation: Operation, operands: readonly Value[], anywhere: UnknownIf): [UnknownIf, UnknownIf] {
  // How many members a set has, and in which order, depends on what they are.
  const tops = operands.map((operand) =>
    operand.kind === 'unknown' && operand.type.kind === 'set'
      ? anyOf([operand.trace.unknownIf, perhaps(operand.partUnknownIf)])
      : operand.trace.unknownIf,
  );
  if (operation === 'if') {
    const [question, whenTrue, whenFalse] = operands as [Value, Value, Value];
    const inside = inEitherBranch({ whenTrue, whenFalse }, deepTrace(whenTrue), deepTrace(whenFalse));
    return [unknownInChoice(question, whenTrue, whenFalse), inside];
  }
  // The keys of an object come before its values, and a row is a filter, a key and a value.
  if (operation === 'object') return [anyOf(tops.slice(0, tops.length / 2)), anywhere];
  if (operation.endsWith('rows')) return [anyOf(tops.filter((_, at) => at % 3 < 2)), perhaps(anywhere)];
  if (isLoop(operation) && operation !== 'template-for')
    return [anyOf([tops[0], perhaps(anyOf(tops.slice(1, -1)))]), perhaps(anywhere)];
  // A later argument may have the same key, and then takes a member's place.
  if (operation === 'merge()')
    return [anyOf(tops), anyOf([deepTrace(operands.at(-1) ?? UNSET).unknownIf, perhaps(anywhere)])];
  if (keepsMembers(operation)) return [anyOf(tops), anywhere];
  const top = anyOf(tops);
  return [readsOnlyShape(operation) || top === anywhere ? top : anyOf([top, perhaps(anywhere)]), undefined];
}

/** The result of an operation that we cannot carry out, even on known values. */
export function unsupported(reason: string, operation: Operation, operands: readonly Value[], type?: Type): Unknown {
  return { ...derived(operation, operands, type), cause: { kind: 'unsupported', reason } };
}

/** The reason why half-typed text is `unevaluated`. */
export const SYNTAX_ERROR = 'it has a syntax error';

/** Stands for something whose value we failed to work out. */
export function unevaluated(reason: string, name: string, origin = NO_TRACE): Unknown {
  return unknown({ kind: 'unevaluated', reason }, `!${name}`, ANY, origin);
}

/** Something that is given where we cannot look. */
export function outOfSight(path: string): Unknown {
  return unknown({ kind: 'out-of-sight', path }, path);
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
    if (next.kind === 'unknown' && next.cause) sources.set(term, { ...next, cause: next.cause });
    for (const part of ingredientsOf(next)) pending.push(part);
  }
  return [...sources.values()];
}

/** For an open input, or a part of one. */
export function inputPathOf({ cause }: Unknown): string | undefined {
  return cause?.kind === 'input' || cause?.kind === 'passed-on' ? cause.path : undefined;
}

/** The name of the variable at the start of such a path. */
export function variableInPath(path: string): string | undefined {
  return /^var\.([\w-]+)/.exec(path)?.[1];
}

/** Whether it is an attribute of a data source, as it stands. */
export function isLookedUp(value: Value): boolean {
  return value.kind === 'unknown' && value.cause?.kind === 'resource' && value.cause.address.last?.mode === 'data';
}

export function restsOnSyntaxError(value: Value): boolean {
  return !isPrimitive(value) && sourcesOf(value).some(isSyntaxError);
}

export function isSyntaxError({ cause }: Unknown): boolean {
  return cause?.kind === 'unevaluated' && cause.reason === SYNTAX_ERROR;
}

/** The same unknown, now known to be none of these constants. */
export function excluding(value: Unknown, constants: readonly Known[]): Unknown {
  const terms = constants.map(termOf);
  return {
    ...value,
    excludes: (candidate) => terms.includes(termOf(candidate)) || (value.excludes?.(candidate) ?? false),
  };
}
