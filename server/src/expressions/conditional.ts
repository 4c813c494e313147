import type { Conditional } from '../syntax/tree';
import { eachBranch, outcomes } from '../values/choice';
import { convert, hasOpenType } from '../values/convert';
import { markedBy, passThrough } from '../values/provenance';
import { perhapsKnown } from '../values/refinements';
import { termOf } from '../values/term';
import { hasAny, isCollectionType, partTypesOf, sameType, typeOf, unify } from '../values/type-relations';
import { ANY, type Type } from '../values/types';
import { derived } from '../values/unknown';
import { failure, isWhollyKnown, type Value } from '../values/value';
import { cursorAt, type Context } from './context';
import { evaluate } from './evaluate';
import { evaluateCondition } from './operators';
import { evaluateApart, noteRisk } from './try';

export function evaluateConditional(node: Conditional, context: Context): Value {
  const at = cursorAt(context, node);
  const test = evaluateCondition(node.test, context);
  const marked = (branch: Value, other: Value): Value =>
    context.scope.lendsNoMarks ? branch : markedBy(other, branch);
  const beside = (branch: Value, other: Value): Value => marked(agreeing(branch, other, context), other);
  if (test.kind === 'bool') {
    const taken = evaluate(test.value ? node.whenTrue : node.whenFalse, context);
    // The other branch matters for its mark and its type, and no type changes a string.
    const keepsType = taken.kind === 'string' && !context.risks;
    const other =
      context.scope.skipsUntakenBranches || (keepsType && context.scope.lendsNoMarks)
        ? taken
        : evaluate(test.value ? node.whenFalse : node.whenTrue, { ...context, risks: undefined });
    const result = keepsType ? marked(taken, other) : beside(taken, other);
    return passThrough(result, 'selected', at.site, [test.trace]);
  }
  const [whenTrue, whenFalse] = [evaluateApart(node.whenTrue, context), evaluateApart(node.whenFalse, context)];
  const branches = [beside(whenFalse, whenTrue), beside(whenTrue, whenFalse)] as const;
  const result = eachBranch(test, (truth) =>
    truth.kind === 'bool' ? passThrough(branches[truth.value ? 1 : 0], 'selected', at.site, [truth.trace]) : truth,
  );
  // A plan keeps the range of a number, which may leave only one.
  const areTwoNumbers = result.kind === 'choice' && branches.every(({ kind }) => kind === 'number');
  const mayBeOneNumber = !areTwoNumbers && branches.some((branch) => typeOf(branch).kind === 'number');
  return mayBeOneNumber ? perhapsKnown(result) : result;
}

/** A conditional's branch, converted to the type that both branches share. */
function agreeing(taken: Value, other: Value, context: Context): Value {
  if (taken === other || taken.kind === 'failure' || other.kind === 'failure') return taken;
  const [own, others] = [typeOf(taken), typeOf(other)];
  if (taken.kind === 'choice' && own.kind === 'any')
    return eachBranch(taken, (branch) => agreeing(branch, other, context));
  if (other.kind === 'choice' && others.kind === 'any') {
    const results = eachBranch(other, (branch) => agreeing(taken, branch, context));
    return outcomes(results).every(({ value }) => termOf(value) === termOf(taken)) ? taken : results;
  }
  const atRisk = (): Value => {
    noteRisk(context, derived('operand', [taken, other]));
    return taken;
  };
  const shared = own.kind === 'any' ? others : others.kind === 'any' ? own : unify([own, others]);
  if (!shared) {
    // A branch that is not known may fail, and then its type does not count.
    return isWhollyKnown(other) && isWhollyKnown(taken) ? failure('the branches differ in type') : atRisk();
  }
  if (context.risks && (mayClash(taken, other) || mayClash(other, taken) || isFragile(own, others, shared))) atRisk();
  return taken.kind === 'unknown' && own.kind === 'any' ? taken : convert(taken, shared);
}

function mayClash(branch: Value, other: Value): boolean {
  return hasOpenType(branch) && !(other.kind === 'null' && other.type.kind === 'any');
}

/**
 * Conversions that Terraform may refuse although a shared type exists: it is strict about untyped nulls among
 * collections, and takes a mixed tuple or object to a collection's type in two steps, of which the second may fail.
 */
function isFragile(own: Type, others: Type, shared: Type): boolean {
  if (!isCollectionType(shared) || own.kind === 'any' || others.kind === 'any') return false;
  if (hasAny(shared) && [own, others].some((type) => !isCollectionType(type) && partTypesOf(type).length > 1))
    return true;
  const parts = partTypesOf(own);
  const common = unify(parts) ?? ANY;
  return isCollectionType(others) && parts.some((part) => !sameType(part, common)) && !sameType(common, shared.element);
}
