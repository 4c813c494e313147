import { choose, eachBranch, eachCombination } from './choice';
import { convert } from './convert';
import { comparedTraces, passThrough, retrace } from './provenance';
import { askedAbout, mayDifferInType, perhapsKnown } from './refinements';
import { sizeOf } from './size';
import { termOf } from './term';
import { trace, unknownOnlyIf } from './trace';
import { isIdentical, typeOf } from './type-relations';
import { BOOL, type Type } from './types';
import { derived, isNull } from './unknown';
import { anyOf, perhaps } from './unknown-if';
import {
  bool,
  failure,
  isFalse,
  isKnown,
  isPrimitive,
  isSequence,
  isWhollyKnown,
  number,
  string,
  type Known,
  type Settled,
  type Test,
  type Unknown,
  type Value,
} from './value';

/** A larger value with unknowns in it is not compared member by member. */
const LARGEST_COMPARED = 1000;

/** An unknown boolean in the form that keeps its question: true if the test holds, otherwise false. */
function answerTo(test: Test): Value {
  return choose(test, bool(true, test.question.trace), bool(false, test.question.trace));
}

/** A value as a condition: every branch of the result is true, false or a Failure. */
export function truthOf(value: Value): Value {
  return eachBranch(convert(value, BOOL), (settled) => {
    if (settled.kind === 'null') return failure('a condition is null', settled.trace);
    return settled.kind === 'unknown' ? answerTo({ question: settled }) : settled;
  });
}

/** One of two values, by a condition that `truthOf` or `equal` gave. */
export function branchOn(truth: Value, whenTrue: Value, whenFalse: Value): Value {
  return eachBranch(truth, (answer) => {
    if (answer.kind === 'unknown') return choose({ question: answer }, whenTrue, whenFalse);
    if (answer.kind !== 'bool') return answer;
    return passThrough(answer.value ? whenTrue : whenFalse, 'selected', undefined, [answer.trace]);
  });
}

export function negate(value: Value): Value {
  return eachBranch(truthOf(value), (truth) => (truth.kind === 'bool' ? bool(!truth.value, truth.trace) : truth));
}

/** Whether an unknown collection has a key. `try(x.k)`, `can(x["k"])` and `lookup(x, "k")` all ask this. */
export function hasMember(collection: Unknown, key: Value): Test {
  return { question: derived('has', [collection, key], BOOL) };
}

/** Lengths are whole and never negative, so `> 0`, `>= 1` and `!= 0` all ask one question. */
export function isLength(value: Unknown): boolean {
  return value.operation === 'length()';
}

/** What a plan may know of a length is in the length's own condition already. */
export function asCompared(operand: Settled): Settled {
  return operand.kind === 'unknown' && isLength(operand) ? operand : askedAbout('value', operand);
}

export function atLeast(subject: Unknown, bound: Known & { kind: 'number' }): Value {
  if (isLength(subject)) {
    if (bound.value <= (subject.excludes?.(number(0)) ? 1 : 0)) return bool(true, subject.trace);
    if (!Number.isInteger(bound.value)) return atLeast(subject, { ...bound, value: Math.ceil(bound.value) });
  }
  const question = derived('>=', [subject, bound], BOOL);
  return answerTo({ question, atLeast: { subject, bound: bound.value } });
}

/** Terraform's `==`: it converts nothing, so values of different types differ. */
export function equal(left: Value, right: Value): Value {
  return eachCombination([left, right], (given) => {
    const operands = given.map((each, at) =>
      mayDifferInType(each, given[1 - at] as Settled) ? perhapsKnown(each) : asCompared(each),
    );
    const origin = trace('computed', undefined, undefined, comparedTraces(operands));
    const answer = equalSettled(...(operands as [Settled, Settled]));
    // What tells them apart to us, a type or a known member, may do so in a plan.
    const isToldApart = isFalse(answer) && operands.every(({ kind }) => kind !== 'null');
    const ofWholes = isToldApart ? undefined : anyOf(operands.map((each) => each.trace.unknownIf));
    // So may something that only the plan has, and an unknown member then makes no difference.
    const unknownIf = ofWholes === origin.unknownIf ? ofWholes : anyOf([ofWholes, perhaps(origin.unknownIf)]);
    return retrace(answer, () => unknownOnlyIf(origin, unknownIf));
  });
}

function equalSettled(left: Settled, right: Settled): Value {
  if (left.kind === 'failure') return left;
  if (right.kind === 'failure') return right;
  if (left.kind === 'unknown') return equalToUnknown(left, right);
  if (right.kind === 'unknown') return equalToUnknown(right, left);
  if (left.kind !== right.kind) return bool(false);
  if (left.kind === 'number' && right.kind === 'number') return bool(left.value === right.value);
  if (isPrimitive(left) || isPrimitive(right)) return bool(termOf(left) === termOf(right));
  if (isWhollyKnown(left) && isWhollyKnown(right)) {
    return bool(isIdentical(left, right));
  }
  if (typesDiffer(left.element, right.element)) return bool(false);
  if (sizeOf(left) > LARGEST_COMPARED) return openEquality(left, right);
  const pairs = pairMembers(left, right);
  if (!pairs) return bool(false);
  const answers = pairs.map(([a, b]) => (membersDifferInType(a, b) ? bool(false) : equal(a, b)));
  if (answers.some((answer) => isFalse(answer))) return bool(false);
  return answers.every((answer) => answer.kind === 'bool') ? bool(true) : openEquality(left, right);
}

function equalToUnknown(subject: Unknown, other: Known | Unknown): Value {
  if (!isKnown(other)) return openEquality(subject, other);
  if (subject.excludes?.(other)) return bool(false);
  if (isLength(subject) && other.kind === 'number' && other.value === 0) return negate(atLeast(subject, number(1)));
  if (other.kind !== 'null' && subject.type.kind !== 'any' && subject.type.kind !== other.kind) return bool(false);
  if (!isPrimitive(other)) return openEquality(subject, other);
  return answerTo({ question: derived('==', [subject, other], BOOL), equals: { subject, constant: other } });
}

function openEquality(left: Value, right: Value): Value {
  // Terms read alike for a list and a tuple, which `==` tells apart, so the kinds are part of the question.
  const question = derived('equal-collections', [left, right, string(`${left.kind},${right.kind}`)], BOOL);
  return answerTo({ question: { ...question, excludes: isNull } });
}

function pairMembers(left: Exclude<Known, { kind: 'null' }>, right: Known): [Value, Value][] | undefined {
  if (isSequence(left) && isSequence(right)) {
    if (left.items.length !== right.items.length) return undefined;
    return left.items.map((item, index) => [item, right.items[index] as Value]);
  }
  if (!('entries' in left && 'entries' in right) || left.entries.size !== right.entries.size) return undefined;
  if ([...left.entries.keys()].some((key) => !right.entries.has(key))) return undefined;
  return [...left.entries].map(([key, member]) => [member, right.entries.get(key) as Value]);
}

/** Two nulls are equal by themselves, but make collections of different types. */
function membersDifferInType(left: Value, right: Value): boolean {
  return left.kind === 'null' && right.kind === 'null' && typesDiffer(typeOf(left), typeOf(right));
}

function typesDiffer(left: Type, right: Type): boolean {
  if (left.kind === 'any' || right.kind === 'any') return false;
  if (left.kind !== right.kind) return true;
  return 'element' in left && 'element' in right && typesDiffer(left.element, right.element);
}
