// What a variable's declaration does to the values that it is given, whoever evaluates those.
import { evaluate } from '../expressions/evaluate';
import { typeConstraint } from '../expressions/type-constraint';
import { parseExpression } from '../syntax/fragments';
import type { Attribute } from '../syntax/tree';
import { attributeNamed } from '../syntax/walk';
import {
  isDeclaredSensitive,
  rejectsNull,
  type CallDeclaration,
  type Declaration,
  type Declared,
} from '../terraform/declarations';
import { isDescription } from '../terraform/problem';
import { cached } from '../text/caching';
import { isAlwaysBlank } from '../values/blanks';
import { eachBranch } from '../values/choice';
import { convert, orDefault } from '../values/convert';
import { markDeeply, passThrough } from '../values/provenance';
import { NO_TRACE, SECRET, unknownOnlyIf } from '../values/trace';
import { ANY, type Type } from '../values/types';
import { excluding, isNull } from '../values/unknown';
import { isFalse, isKnown, nullOf, type Known, type Settled, type Value } from '../values/value';
import { constantScope } from './constant-scope';
import { takesRootInputs } from './inputs';
import { throughText, type Supplied } from './supplied';

/** What Terraform makes of a supplied value, before it converts that to the variable's type. */
export function receivedBy(variable: Declaration, { value, isText, file }: Supplied): Value {
  if (!isText) return value;
  const type = variable.contents.attributes.has('type') ? declaredType(variable) : undefined;
  const context = { scope: constantScope(), file: { ...file, owner: 'described' as const } };
  return throughText(value, type, (text) => evaluate(parseExpression(text).expression, context));
}

/** What a variable makes of what it is given. `fallback` stands in for nothing, and with `nullable = false` for null. */
export function valueOfVariable(variable: Declaration, given: Value | undefined, fallback: () => Value): Value {
  const { contents } = variable;
  let value = given ? convert(given, declaredType(variable)) : fallback();
  if (given && rejectsNull(contents)) value = eachBranch(value, (each) => unlessNull(variable, each, fallback));
  return isDeclaredSensitive(contents) ? markDeeply(value, SECRET) : value;
}

/** An unknown may be null too, but a description's defaults are not edited, so it is spared that doubt. */
function unlessNull({ contents, file }: Declaration, given: Settled, fallback: () => Value): Value {
  if (given.kind === 'null')
    return passThrough(fallback(), 'selected', undefined, [unknownOnlyIf(NO_TRACE, given.trace.unknownIf)]);
  if (given.kind !== 'unknown' || isDescription(file) || !contents.attributes.has('default')) return given;
  const standIn = fallback();
  // To a provider an empty value is as good as null, so only a test for null can tell that it stood in.
  return isAlwaysBlank(standIn) ? excluding(given, [nullOf()]) : orDefault(given, standIn);
}

/** Undefined where a run has to set the variable: it has no default, or in the module that is run it rejects its own. */
export function defaultOf(
  variable: Declaration,
  call: CallDeclaration | undefined,
  evaluated: (written: Declared<Attribute>) => Value,
): Value | undefined {
  const written = variable.contents.attributes.get('default');
  const value = written && convert(evaluated(written), declaredType(variable));
  return value && takesRootInputs(call) && isKnown(value) && rejects(variable, value) ? undefined : value;
}

export function declaredType({ contents }: Declaration): Type {
  const attribute = contents.attributes.get('type');
  return attribute ? typeWrittenAs(attribute) : ANY;
}

/** Types are constants, so one serves every instance of a module, and a baseline too. */
const typeWrittenAs = cached(({ file, node }: Declared<Attribute>): Type => {
  // A scope of its own keeps the cached defaults from holding on to an evaluation.
  const context = { scope: constantScope(), file };
  return typeConstraint(node.value, (expression) => evaluate(expression, context)) ?? ANY;
});

/** Whether a plan with this value would stop at `nullable` or at a validation. */
export function rejects({ key: own, contents }: Declaration, candidate: Known): boolean {
  if (isNull(candidate) && rejectsNull(contents)) return true;
  // Other variables stay unknown: their own validations may lead back here.
  const scope = constantScope(({ key }) => (key === own ? candidate : undefined));
  return contents.blocks.some(({ file, node }) => {
    const condition = node.type.text === 'validation' ? attributeNamed(node.body, 'condition') : undefined;
    const verdict = condition && evaluate(condition.value, { scope, file });
    return verdict?.kind === 'failure' || isFalse(verdict);
  });
}
