import type { Call, Expression, ObjectConstructor } from '../syntax/tree';
import { convert } from '../values/convert';
import { ANY, BOOL, NUMBER, STRING, type Type } from '../values/types';
import type { Value } from '../values/value';

type EvaluateDefault = (expression: Expression) => Value;

const KEYWORDS = new Map([
  ['any', ANY],
  ['string', STRING],
  ['number', NUMBER],
  ['bool', BOOL],
]);

/** Terraform 0.11's forms, which stand only for a whole constraint. */
const BARE = new Map<unknown, Type>([
  ['list', { kind: 'list', element: ANY }],
  ['map', { kind: 'map', element: ANY }],
]);
const QUOTED = new Map<unknown, Type>([...BARE, ['string', STRING]]);

/** Reads a variable's `type`; undefined when it is no type constraint. */
export function typeConstraint(expression: Expression, evaluateDefault: EvaluateDefault): Type | undefined {
  if (expression.kind === 'literal') return QUOTED.get(expression.value);
  return (expression.kind === 'identifier' && BARE.get(expression.name)) || readType(expression, evaluateDefault);
}

function readType(expression: Expression, evaluateDefault: EvaluateDefault): Type | undefined {
  if (expression.kind === 'parenthesized') return readType(expression.inner, evaluateDefault);
  if (expression.kind === 'identifier') return KEYWORDS.get(expression.name);
  if (expression.kind !== 'call') return undefined;
  const [argument, extra] = expression.args;
  if (!argument || extra) return undefined;
  const kind = expression.name.text;
  if (kind === 'list' || kind === 'set' || kind === 'map') {
    const element = readType(argument, evaluateDefault);
    return element && { kind, element };
  }
  if (kind === 'object' && argument.kind === 'object') return readObject(argument, evaluateDefault);
  if (kind !== 'tuple' || argument.kind !== 'tuple') return undefined;
  const elements = argument.items.map((item) => readType(item, evaluateDefault));
  return elements.every((element) => element !== undefined) ? { kind, elements } : undefined;
}

function readObject(expression: ObjectConstructor, evaluateDefault: EvaluateDefault): Type | undefined {
  if (expression.damaged) return undefined;
  const attributes = new Map<string, Type>();
  const optional = new Map<string, Value | undefined>();
  for (const { key, value } of expression.items) {
    const [declared, fallback, extra] = isOptional(value) ? value.args : [value];
    const type = declared && !extra && readType(declared, evaluateDefault);
    if (!type || key.kind !== 'literal') return undefined;
    const name = String(key.value);
    attributes.set(name, type);
    if (!isOptional(value)) continue;
    const standIn = fallback && convert(evaluateDefault(fallback), type);
    if (standIn?.kind === 'failure') return undefined;
    optional.set(name, standIn?.kind === 'null' ? undefined : standIn);
  }
  return optional.size > 0 ? { kind: 'object', attributes, optional } : { kind: 'object', attributes };
}

function isOptional(expression: Expression): expression is Call {
  return expression.kind === 'call' && expression.name.text === 'optional';
}
