// How a person would ask whether there is an SSH key. All is HCL text, in the form of hcl-text.ts.
import { fillingOf } from '../../providers/filled';
import { operandOf, quote, sourceOf, standalone } from '../../rewrite/hcl-text';
import { fitsAt } from '../../rewrite/wrapping';
import { blankTestIn, isBlankLiteral } from '../../syntax/blank-tests';
import { parseExpression } from '../../syntax/parse';
import type { Conditional, Expression } from '../../syntax/tree';
import { calledName, nodesIn, spanText, unwrap } from '../../syntax/walk';
import { asOperand, isPlainName, isSameText, parsed, takesConjunct } from './expression-text';

/** Holds when `test` gives `onWhenTrue`. */
export interface WrittenCondition {
  /** Ready to stand before a `?`. */
  readonly test: string;
  readonly onWhenTrue: boolean;
}

/** A key without the conditional that switches it off. */
export interface Key {
  readonly value: string;
  /** The conditional's own. It holds wherever there is a key. */
  readonly given: WrittenCondition | undefined;
  /** There is a key if this holds and `subject` is neither null nor "". Each is absent where it would add nothing. */
  readonly when: WrittenCondition | undefined;
  readonly subject: string | undefined;
}

interface Source {
  readonly text: string;
}

/** Where a `for_each` in a resource's `dynamic` block starts, and what follows its test. */
const AROUND_TEST = '    for_each =  ? [1] : []'.length;
const KEY_PAIR = /^aws_key_pair\.[\w-]+(?:\[[^[\]]*\])?\.(\w+)$/;

/** `outer` is the condition under which the key is looked at. */
export function keyIn(text: string, outer?: WrittenCondition): Key {
  const [source, whole] = [{ text }, parsed(text)];
  const switched = whole.kind === 'conditional' && isBlankLiteral(whole.whenTrue) !== isBlankLiteral(whole.whenFalse);
  const own = switched ? conditionOf(source, whole, isBlankLiteral(whole.whenFalse)) : undefined;
  const isPeeled =
    switched && own && (!outer || (isSameText(outer.test, own.test) && outer.onWhenTrue === own.onWhenTrue));
  const node = isPeeled ? unwrap(own.onWhenTrue ? whole.whenTrue : whole.whenFalse) : whole;
  const [value, given] = [standalone(source, node), isPeeled ? own : outer];
  if (given && isNeverBlank(source, node)) return { value, given, when: given, subject: undefined };
  const tested = given && subjectOf(given, value);
  return { value, given, when: tested ? undefined : given, subject: tested ?? value };
}

export function conditionOf(source: Source, { test }: Conditional, onWhenTrue: boolean): WrittenCondition {
  const inner = unwrap(test);
  return { test: inner.kind === 'conditional' ? operandOf(source, inner) : standalone(source, inner), onWhenTrue };
}

/** `on` where a condition holds, and otherwise `off`. */
export function conditionalText({ test, onWhenTrue }: WrittenCondition, on: string, off: string): string {
  return onWhenTrue ? `${test} ? ${on} : ${off}` : `${test} ? ${off} : ${on}`;
}

/** The branch that a conditional takes where a condition holds, if it asks the same. */
export function branchUnder(
  condition: WrittenCondition | undefined,
  source: Source,
  written: Expression,
): string | undefined {
  const node = unwrap(written);
  if (!condition || node.kind !== 'conditional') return undefined;
  if (!isSameText(conditionOf(source, node, true).test, condition.test)) return undefined;
  return standalone(source, unwrap(condition.onWhenTrue ? node.whenTrue : node.whenFalse));
}

/** A short reference, which reads well when it is repeated. */
export function isRepeatable(text: string): boolean {
  const isTraversal = nodesIn(parsed(text)).every(({ kind }) =>
    ['identifier', 'member', 'index', 'literal'].includes(kind),
  );
  return isTraversal && fitsAt(AROUND_TEST, neitherBlank(text));
}

export function neitherBlank(operand: string): string {
  return `${operand} != null && ${operand} != ""`;
}

/** The opposite of `hasKey`. */
export function hasNoKey(text: string): string {
  return isRepeatable(text) ? `${text} == null || ${text} == ""` : `length(${compacted(text)}) == 0`;
}

/** A test that is true for a key. It plans for a sensitive one too. */
export function hasKey(text: string): string {
  return isRepeatable(text) ? neitherBlank(text) : `length(${compacted(text)}) > 0`;
}

/** The condition for a key, if it can be put with no function and nothing but a short reference repeated. */
export function plainCondition({ when, subject }: Key): WrittenCondition | undefined {
  if (subject === undefined) return when;
  if (!when) return isRepeatable(subject) ? { test: neitherBlank(subject), onWhenTrue: true } : undefined;
  const test = `${when.test} && ${neitherBlank(subject)}`;
  const isJoinable = when.onWhenTrue && takesConjunct(parseExpression(when.test).expression);
  const isShort = isRepeatable(subject) && fitsAt(AROUND_TEST, test);
  return cannotFail(subject) && isJoinable && isShort ? { test, onWhenTrue: true } : undefined;
}

export function conditionFor(key: Key): WrittenCondition {
  const { when, subject = key.value } = key;
  const test = hasKey(when ? conditionalText(when, asOperand(subject), 'null') : subject);
  return plainCondition(key) ?? { test, onWhenTrue: true };
}

/** A list of the key, or an empty one. Terraform 1.9 and older refuse it as a `for_each` if the key is sensitive. */
export function listOf({ when, subject, value }: Key): string {
  const list = compacted(subject ?? value);
  return when ? conditionalText(when, list, '[]') : list;
}

/** Before Terraform 1.12 `&&` evaluates both sides, so only such a key may be tested beside what guards it. */
export function cannotFail(text: string): boolean {
  const node = parsed(text);
  const isCaught = node.kind === 'call' && calledName(node) === 'try' && node.args.at(-1)?.kind === 'literal';
  return isCaught || isPlainName(text);
}

export function conjuncts(test: Expression, operator: '&&' | '||'): Expression[] {
  const inner = unwrap(test);
  const isJoined = inner.kind === 'binary' && inner.operator === operator;
  return isJoined ? [...conjuncts(inner.left, operator), ...conjuncts(inner.right, operator)] : [inner];
}

/** The spelling of a value that a condition tests, if it asks nothing but whether that is blank. */
export function subjectOf({ test, onWhenTrue }: WrittenCondition, value: string): string | undefined {
  const subjects = conjuncts(parsed(test), onWhenTrue ? '&&' : '||').map((each) => {
    const asked = blankTestIn(each);
    return asked?.isForFilled === onWhenTrue ? standalone({ text: test }, unwrap(asked.subject)) : undefined;
  });
  const [first] = subjects;
  const isOne = first !== undefined && subjects.every((each) => each !== undefined && isSameText(each, first));
  return isOne && isSameText(coreOf(first), coreOf(value)) ? first : undefined;
}

/** Equal for `m.k`, `m["k"]`, `lookup(m, "k", "")` and `try(m.k, null)`, which differ only where there is no key. */
function coreOf(text: string): string {
  const core = (node: Expression): string => {
    const [first, ...others] = node.kind === 'call' ? node.args : [];
    if (node.kind === 'call' && calledName(node) === 'try' && first && others.every(isBlankLiteral)) return core(first);
    const part = (each: Expression): string => spanText({ text }, each);
    const [name, ...fallback] = others;
    if (node.kind === 'call' && calledName(node) === 'lookup' && first && name && fallback.every(isBlankLiteral))
      return `${part(first)}[${part(name)}]`;
    return node.kind === 'member' ? `${part(node.object)}[${quote(node.name.text)}]` : part(node);
  };
  return core(parsed(text));
}

function isNeverBlank(source: Source, node: Expression): boolean {
  const parts = node.kind === 'template' ? node.parts : [node];
  return (
    parts.some((part) => part.kind === 'literal' && !isBlankLiteral(part)) ||
    fillingOf('aws_key_pair', KEY_PAIR.exec(spanText(source, node))?.[1] ?? '') !== undefined
  );
}

function compacted(text: string): string {
  return `compact([${sourceOf({ text }, parsed(text))}])`;
}
