// What a variable's declaration does to the values that it is given, whoever evaluates those.
import { evaluate } from '../expressions/evaluate';
import { typeConstraint } from '../expressions/type-constraint';
import { parseExpression } from '../syntax/fragments';
import type { Attribute } from '../syntax/tree';
import { attributeNamed } from '../syntax/walk';
import { rejectsNull, type Declaration, type Declared } from '../terraform/declarations';
import { cached } from '../text/caching';
import { ANY, type Type } from '../values/types';
import { isNull } from '../values/unknown';
import { isFalse, type Known, type Value } from '../values/value';
import { constantScope } from './constant-scope';
import { throughText, type Supplied } from './supplied';

/** What Terraform makes of a value from Terragrunt, before it converts that to the variable's type. */
export function receivedBy(variable: Declaration, { value, isText, file }: Supplied): Value {
  if (!isText) return value;
  const type = variable.contents.attributes.has('type') ? declaredType(variable) : undefined;
  const context = { scope: constantScope(), file: { ...file, owner: 'described' as const } };
  return throughText(value, type, (text) => evaluate(parseExpression(text).expression, context));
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

/** Whether a plan with this value would stop at `nullable` or at a validation. Such a default makes it required. */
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
