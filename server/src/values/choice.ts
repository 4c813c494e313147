import { passThrough, retrace, unknownInChoice } from './provenance';
import { scalarText } from './scalar-text';
import { termOf } from './term';
import { trace, unknownOnlyIf } from './trace';
import { derived } from './unknown';
import { either } from './unknown-if';
import type { Choice, Settled, Test, Value } from './value';

/** A value with more branches than this becomes one unknown. */
const MAX_BRANCHES = 16;
/** Each further question doubles the combinations to try. */
const MAX_QUESTIONS = 6;

export interface Assumption {
  readonly test: Test;
  readonly holds: boolean;
}

/** Assumptions that hold together. An empty guard always holds. */
export type Guard = readonly Assumption[];

export interface Outcome {
  readonly guard: Guard;
  readonly value: Settled;
}

/** The value that is `whenTrue` if the test holds, and otherwise `whenFalse`. */
export function choose(test: Test, whenTrue: Value, whenFalse: Value): Value {
  const yes = assume(whenTrue, { test, holds: true });
  const no = assume(whenFalse, { test, holds: false });
  if (isSame(whenTrue, whenFalse)) return standingForBoth(whenTrue, whenFalse);
  if (isSame(yes, no)) return standingForBoth(yes, no);
  const leafCount = countLeaves(yes) + countLeaves(no);
  if (leafCount > MAX_BRANCHES) return derived('if', [test.question, yes, no]);
  const origin = unknownOnlyIf(
    trace('computed', undefined, undefined, [test.question.trace, yes.trace, no.trace]),
    unknownInChoice(test.question, yes, no),
  );
  return { kind: 'choice', test, whenTrue: yes, whenFalse: no, leafCount, trace: origin };
}

function isSame(left: Value, right: Value): boolean {
  return left.kind === right.kind && termOf(left) === termOf(right);
}

/** Two branches with one value. They may still have come by ways of which a plan knows only one. */
function standingForBoth(kept: Value, twin: Value): Value {
  const unknownIf = either(kept.trace.unknownIf, twin.trace.unknownIf);
  return retrace(kept, (old) => unknownOnlyIf(trace('selected', undefined, old, [twin.trace]), unknownIf));
}

function countLeaves(value: Value): number {
  return value.kind === 'choice' ? value.leafCount : 1;
}

/** What one assumption says of another test, if anything. */
export function decide(test: Test, { test: known, holds }: Assumption): boolean | undefined {
  if (test.question.term === known.question.term) return holds;
  const [asked, equals] = [test.equals, holds ? known.equals : undefined];
  // Under another type, the same constant makes another question.
  if (asked && equals && termOf(asked.subject) === termOf(equals.subject))
    return scalarText(asked.constant) === scalarText(equals.constant) ? undefined : false;
  if (known.atLeast && test.atLeast?.subject.term === known.atLeast.subject.term) {
    if (holds && test.atLeast.bound <= known.atLeast.bound) return true;
    if (!holds && test.atLeast.bound >= known.atLeast.bound) return false;
  }
  return undefined;
}

/** Narrows the top level of a value. Choices inside a collection are narrowed when they are taken out. */
export function assume(value: Value, assumption: Assumption): Value {
  if (value.kind === 'unknown') {
    const { equals } = assumption.test;
    // Null is null under any type.
    const isSubject =
      assumption.holds &&
      equals?.subject.term === value.term &&
      (equals.constant.kind === 'null' || termOf(equals.subject) === termOf(value));
    return isSubject ? { ...equals.constant, trace: value.trace } : value;
  }
  if (value.kind !== 'choice') return value;
  const answer = decide(value.test, assumption);
  if (answer !== undefined) return assume(answer ? value.whenTrue : value.whenFalse, assumption);
  const [whenTrue, whenFalse] = [assume(value.whenTrue, assumption), assume(value.whenFalse, assumption)];
  return whenTrue === value.whenTrue && whenFalse === value.whenFalse ? value : choose(value.test, whenTrue, whenFalse);
}

export function assumeAll(value: Value, guard: Guard): Value {
  return guard.reduce(assume, value);
}

/** What made an operation fail also picks the fallback of an enclosing `try`. */
function blaming(operands: readonly Value[], result: Value): Value {
  if (result.kind !== 'failure' || operands.includes(result)) return result;
  return passThrough(
    result,
    'computed',
    undefined,
    operands.map((operand) => operand.trace),
  );
}

/** Applies an operation to each branch of one value. */
export function eachBranch(value: Value, operation: (settled: Settled) => Value): Value {
  if (value.kind !== 'choice') return blaming([value], operation(value));
  return choose(value.test, eachBranch(value.whenTrue, operation), eachBranch(value.whenFalse, operation));
}

/** Applies an operation to each consistent combination of several values' branches. */
export function eachCombination(values: readonly Value[], operation: (settled: readonly Settled[]) => Value): Value {
  if (values.every((value) => value.kind !== 'choice')) return blaming(values, operation(values));
  if (new Set(values.flatMap(questionsIn)).size > MAX_QUESTIONS) return operation(values.map(settle));
  const { test } = values.find((value) => value.kind === 'choice') as Choice;
  const under = (holds: boolean): Value =>
    eachCombination(
      values.map((value) => assume(value, { test, holds })),
      operation,
    );
  return choose(test, under(true), under(false));
}

function questionsIn(value: Value): string[] {
  if (value.kind !== 'choice') return [];
  return [value.test.question.term, ...questionsIn(value.whenTrue), ...questionsIn(value.whenFalse)];
}

/** Gives up a choice's branches for one unknown. */
export function settle(value: Value): Settled {
  return value.kind === 'choice' ? derived('if', [value.test.question, value.whenTrue, value.whenFalse]) : value;
}

/** Each branch that a value can take under a guard, with that guard extended by the way there. */
export function outcomes(value: Value, guard: Guard = []): Outcome[] {
  const narrowed = assumeAll(value, guard);
  if (narrowed.kind !== 'choice') return [{ guard, value: narrowed }];
  const { test } = narrowed;
  return [
    ...outcomes(narrowed.whenTrue, [...guard, { test, holds: true }]),
    ...outcomes(narrowed.whenFalse, [...guard, { test, holds: false }]),
  ];
}

export function branchesOf(value: Value | undefined): Settled[] {
  if (value?.kind !== 'choice') return value ? [value] : [];
  return outcomes(value).map((outcome) => outcome.value);
}

/** One consistent way for several values to turn out. */
export interface Case {
  readonly guard: Guard;
  readonly values: readonly Settled[];
}

const MAX_CASES = 256;

/** Every consistent combination of the values' branches under a guard. A value that would make too many is unknown. */
export function casesOf(values: readonly Value[], guard: Guard = []): Case[] {
  let cases: Case[] = [{ guard, values: [] }];
  for (const value of values) {
    const split = cases.flatMap((each) =>
      outcomes(value, each.guard).map((next) => ({ guard: next.guard, values: [...each.values, next.value] })),
    );
    cases =
      split.length <= MAX_CASES
        ? split
        : cases.map((each) => ({ ...each, values: [...each.values, settle(assumeAll(value, each.guard))] }));
  }
  return cases;
}
