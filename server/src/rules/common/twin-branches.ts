import { applyEdits } from '../../rewrite/apply';
import { parentOf, sourceOf } from '../../rewrite/hcl-text';
import type { Rewrite } from '../../rewrite/rewrite';
import type { Call, Expression, Node, SourceFile } from '../../syntax/tree';
import { calledName, spanText, unwrap } from '../../syntax/walk';
import { isSameText, respelled } from './expression-text';

/** The parts of an expression of which it gives one: a conditional's branches, or what `try` or `coalesce` is given. */
export function alternativesOf(node: Node): readonly Expression[] {
  if (node.kind === 'conditional') return [node.whenTrue, node.whenFalse];
  const picksOne = node.kind === 'call' && ['try', 'coalesce'].includes(calledName(node)) && !node.expandLast;
  return picksOne ? node.args : [];
}

/** Replaces an expression, and drops any choice that is then between the same. */
export function replaceAmongAlternatives(rewrite: Rewrite, file: SourceFile, place: Expression, text: string): Rewrite {
  const parent = parentOf({ file, node: place });
  if (!parent || parent.kind === 'block' || parent.kind === 'attribute' || parent.kind === 'object-item')
    return rewrite.replaceExpression(file, place, text);
  const alternatives = alternativesOf(parent);
  const others = alternatives.filter((each) => each !== place);
  const isTwin = (other: Expression | undefined): boolean =>
    other !== undefined && isSameText(spanText(file, other), text);
  const isSoleValue = isSpareWrapper(file, parent) || (alternatives.includes(place) && others.every(isTwin));
  if (isSoleValue) return replaceAmongAlternatives(rewrite, file, parent, text);
  // It is never reached after its twin, and stands for one that comes next.
  const isSpare = alternatives.slice(0, alternatives.indexOf(place) + 2).some((each) => each !== place && isTwin(each));
  if (parent.kind === 'call' && alternatives.includes(place) && isSpare)
    return rewrite.replaceExpression(file, parent, callWithout(file, parent, place));
  return rewrite.replaceExpression(file, place, text);
}

/** With `x` for each `test ? x : x`. */
export function withoutTwinBranches(text: string): string {
  return respelled(text, (_, node) => {
    const [first, second] =
      node.kind === 'conditional' ? alternativesOf(node).map((each) => spanText({ text }, each)) : [];
    return first && second && isSameText(first, second) ? withoutTwinBranches(first) : undefined;
  });
}

/** Parentheses or `"${…}"`, except around an object's key, which they make an expression. */
function isSpareWrapper(file: SourceFile, node: Expression): boolean {
  const around = parentOf({ file, node });
  const isKey = around?.kind === 'object-item' && around.key === node;
  return unwrap(node) !== node && /^["(]/.test(spanText(file, node)) && !isKey;
}

function callWithout(file: SourceFile, call: Call, argument: Expression): string {
  const at = call.args.indexOf(argument);
  const [previous, next] = [call.args[at - 1], call.args[at + 1]];
  const [start, end] = next ? [argument.start, next.start] : [previous?.end ?? argument.start, argument.end];
  const text = applyEdits(file.text, [{ start, end, text: '' }]);
  return sourceOf({ text }, { start: call.start, end: call.end - (end - start) });
}
