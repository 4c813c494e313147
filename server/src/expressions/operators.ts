import type { Binary, Conditional, Unary } from '../syntax/tree';
import { isDescription } from '../terraform/problem';
import { eachBranch, eachCombination } from '../values/choice';
import { asCompared, atLeast, equal, isLength, negate, truthOf } from '../values/conditions';
import { convert } from '../values/convert';
import { arithmetic } from '../values/numbers';
import { comparedTraces, passThrough, retrace } from '../values/provenance';
import { perhapsKnown } from '../values/refinements';
import { secrecyIn, trace, unknownOnlyIf, type Site } from '../values/trace';
import { BOOL, NUMBER } from '../values/types';
import { derived, isNull, unsupported } from '../values/unknown';
import { anyOf, perhaps } from '../values/unknown-if';
import { bool, failure, isKnown, number, type Settled, type Value } from '../values/value';
import { siteOf, type Context } from './context';
import { evaluate } from './evaluate';
import { evaluateApart, mayBeRefused, noteRisk } from './try';

const COMPARISONS: readonly Binary['operator'][] = ['==', '!=', '<', '<=', '>', '>='];

/** Marks a value as made at a site from these operands. */
export function computedFrom(operands: readonly Value[], site: Site, result: Value): Value {
  const origin = trace('computed', site, undefined, comparedTraces(operands));
  return retrace(result, () => origin);
}

/** Evaluates a condition, noting for `try` that an unknown one may be null or no boolean at all. */
export function evaluateCondition(expression: Conditional['test'], context: Context): Value {
  const value = evaluate(expression, context);
  if (context.risks && mayBeRefused(value, BOOL)) noteRisk(context, derived('operand', [value]));
  return truthOf(value);
}

export function evaluateUnary(node: Unary, context: Context): Value {
  const site = siteOf(context, node);
  if (node.operator === '!') {
    const truth = evaluateCondition(node.operand, context);
    return computedFrom([truth], site, negate(truth));
  }
  const operand = evaluate(node.operand, context);
  return computedFrom([operand], site, onNumbers('*', number(-1), operand, context));
}

export function evaluateBinary(node: Binary, context: Context): Value {
  const { operator } = node;
  if (operator === '&&' || operator === '||') return evaluateLogical(node, context);
  const [left, right] = [evaluate(node.left, context), evaluate(node.right, context)];
  const site = siteOf(context, node);
  if (!COMPARISONS.includes(operator))
    return computedFrom([left, right], site, onNumbers(operator as NumericOperator, left, right, context));
  const answer = compare(operator, left, right, context);
  return retrace(computedFrom([left, right], site, answer), (old) => unknownOnlyIf(old, answer.trace.unknownIf));
}

function compare(operator: Binary['operator'], left: Value, right: Value, context: Context): Value {
  if (operator === '==') return equal(left, right);
  if (operator === '!=') return negate(equal(left, right));
  return eachCombination([left, right], (given) => {
    const operands = given.map(asCompared) as [Settled, Settled];
    const origin = trace('computed', undefined, undefined, comparedTraces(operands));
    const answer = retrace(onNumbers(operator as NumericOperator, ...operands, context), () => origin);
    return answer.kind === 'bool' ? perhapsKnown(answer) : answer;
  });
}

/** Either side can settle the result, even if evaluating the other fails, as in Terraform 1.12 and later. */
function evaluateLogical(node: Binary, context: Context): Value {
  const site = siteOf(context, node);
  const settling = node.operator === '||';
  const settles = (side: Value): boolean => side.kind === 'bool' && side.value === settling;
  const givenLeft = evaluateApart(node.left, context);
  const left = truthOf(givenLeft);
  // A side with a mark or a plan's unknown behind it settles the result only if the other cannot.
  const settlesPlainly = (side: Value): boolean => settles(side) && side.trace.marks === 0 && !side.trace.unknownIf;
  // A description's guards spare much work this way, and hide nothing sensitive.
  if (settlesPlainly(left) && !context.risks && isDescription(context.file)) return computedFrom([left], site, left);
  const givenRight = evaluateApart(node.right, context);
  const right = truthOf(givenRight);
  if (
    context.risks &&
    [givenLeft, givenRight].some((side) => mayBeRefused(side, BOOL, settles(left) || settles(right)))
  ) {
    noteRisk(context, derived(node.operator, [givenLeft, givenRight]));
  }
  const misfit = [givenLeft, givenRight].find((side) => isKnown(side) && convert(side, BOOL).kind === 'failure');
  if (misfit) return computedFrom([misfit], site, failure('an operand is no boolean'));
  // The side that has no say still makes the result sensitive.
  const secrecy = trace('computed', undefined, undefined, undefined, secrecyIn(left.trace) | secrecyIn(right.trace));
  const settledBy = (side: Value): Value =>
    computedFrom([passThrough(side, 'selected', undefined, [secrecy])], site, side);
  if (settlesPlainly(left)) return settledBy(left);
  if (settlesPlainly(right)) return settledBy(right);
  if (settles(left)) return settledBy(left);
  if (settles(right) && left.kind === 'bool' && right.trace.marks === 0) return settledBy(right);
  if (givenLeft.kind === 'null' || givenRight.kind === 'null') {
    const result = unsupported('releases differ on a null operand', node.operator, [givenLeft, givenRight], BOOL);
    return computedFrom([givenLeft, givenRight], site, noteRisk(context, result));
  }
  const result = eachBranch(left, (first) => {
    if (settles(first)) return first;
    return first.kind === 'failure' ? eachBranch(right, (second) => (settles(second) ? second : first)) : right;
  });
  // A side that may settle the result hides an unknown on the other.
  const [ofLeft, ofRight] = [left.trace.unknownIf, right.trace.unknownIf];
  const unknownIf = anyOf([
    right.kind === 'bool' ? ofLeft : perhaps(ofLeft),
    left.kind === 'bool' ? ofRight : perhaps(ofRight),
  ]);
  return retrace(computedFrom([left, right], site, result), (old) => unknownOnlyIf(old, unknownIf));
}

type NumericOperator = Exclude<Binary['operator'], '&&' | '||' | '==' | '!='>;

function onNumbers(operator: NumericOperator, left: Value, right: Value, context: Context): Value {
  return eachCombination([convert(left, NUMBER), convert(right, NUMBER)], (operands) => {
    const [a, b] = operands as [Settled, Settled];
    const failed = operands.find((operand) => operand.kind === 'failure');
    if (failed) return failed;
    if (a.kind === 'null' || b.kind === 'null') return failure('an operand is null');
    const result = onSettledNumbers(operator, a, b);
    return a.kind === 'number' && b.kind === 'number' ? result : noteRisk(context, result);
  });
}

function onSettledNumbers(operator: NumericOperator, left: Settled, right: Settled): Value {
  switch (operator) {
    case '>=':
      return notLess(left, right);
    case '<=':
      return notLess(right, left);
    case '<':
      return negate(notLess(left, right));
    case '>':
      return negate(notLess(right, left));
    default:
      if (left.kind === 'number' && right.kind === 'number') return arithmetic(operator, left, right);
      return { ...derived(operator, [left, right], NUMBER), excludes: isNull };
  }
}

function notLess(left: Settled, right: Settled): Value {
  if (left.kind === 'number' && right.kind === 'number') return bool(left.value >= right.value);
  if (left.kind === 'unknown' && right.kind === 'number') return atLeast(left, right);
  if (left.kind === 'number' && right.kind === 'unknown' && isLength(right)) {
    return negate(atLeast(right, { ...left, value: Math.floor(left.value) + 1 }));
  }
  return truthOf(derived('>=', [left, right], BOOL));
}
