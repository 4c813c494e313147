import type { Call, Expression, Member, ObjectConstructor, Span } from '../syntax/tree';
import { index, member } from './access';
import { eachBranch, eachCombination } from '../values/choice';
import { evaluateConditional } from './conditional';
import { boundValue, type Context } from './context';
import { convert } from '../values/convert';
import { callFunction } from './functions';
import { evaluateFor, evaluateSplat, evaluateTemplateFor, SPLAT_ITEM } from './loops';
import { evaluateBinary, evaluateUnary } from './operators';
import { passThrough, takenFrom } from '../values/provenance';
import { concatenate } from './templates';
import { trace, type Site } from '../values/trace';
import { evaluateCan, evaluateTry, noteRisk, unlessFailed } from './try';
import { ANY, NUMBER, STRING, type Type } from '../values/types';
import { derived, unsupported } from '../values/unknown';
import { bool, failure, isSequence, nullOf, number, object, string, tuple, type Unknown, type Value } from '../values/value';

/** Evaluates as far as can be known. It throws only LimitExceeded. */
export function evaluate(node: Expression, context: Context): Value {
  context.scope.budget.spend(1);
  const site = { context, node };
  switch (node.kind) {
    case 'literal': {
      const [{ value }, origin] = [node, trace('written', site)];
      if (typeof value === 'string') return string(value, origin);
      if (typeof value === 'boolean') return bool(value, origin);
      if (value === null) return nullOf(ANY, origin);
      return node.inexact ? opaque('the number has too many digits', site, NUMBER) : number(value, origin);
    }
    case 'template': {
      const parts = node.parts.map((part) => evaluate(part, context));
      return node.unwrapped && parts[0] ? parts[0] : concatenate(parts, site);
    }
    case 'identifier': {
      const bound = boundValue(context, node.name);
      return passThrough(bound ?? context.scope.resolve([node.name]), 'reference', site);
    }
    case 'member': {
      const names = referenceNames(node, context);
      if (names) return passThrough(context.scope.resolve(names), 'reference', site);
      return member(evaluate(node.object, context), node.name.text, site);
    }
    case 'index':
      return index(evaluate(node.collection, context), evaluate(node.key, context), site);
    case 'splat':
      return evaluateSplat(node, context);
    case 'splat-item':
      return boundValue(context, SPLAT_ITEM) ?? opaque('it is outside a splat', site);
    case 'call':
      return evaluateCall(node, site);
    case 'unary':
      return evaluateUnary(node, context);
    case 'binary':
      return evaluateBinary(node, context);
    case 'conditional':
      return evaluateConditional(node, context);
    case 'tuple': {
      const items = node.items.map((item) => evaluate(item, context));
      return unlessFailed(items, (all) => tuple(all, trace('written', site)));
    }
    case 'object':
      return evaluateObject(node, site);
    case 'for':
      return evaluateFor(node, context);
    case 'template-for':
      return evaluateTemplateFor(node, context);
    case 'parenthesized':
      return evaluate(node.inner, context);
    case 'invalid':
      return opaque('it has a syntax error', site);
  }
}

/** An unknown that stands for a piece of text, and so differs when the text does. */
function opaque(reason: string, site: Site, type: Type = ANY): Unknown {
  const { start, end }: Span = site.node;
  const text = string(site.context.file.text.slice(start, end));
  return { ...unsupported(reason, 'text', [text], type), trace: trace('computed', site) };
}

/** The names of a whole reference, such as `var.x` or `data.a.b`, when that is what this node is. */
function referenceNames({ object: left, name }: Member, context: Context): string[] | undefined {
  const isFree = (root: string): boolean => boundValue(context, root) === undefined;
  const takesThreeNames = (root: string): boolean => root === 'data' || root === 'ephemeral' || root === 'resource';
  if (left.kind === 'identifier') return isFree(left.name) ? [left.name, name.text] : undefined;
  if (left.kind !== 'member' || left.object.kind !== 'identifier') return undefined;
  const root = left.object.name;
  return takesThreeNames(root) && isFree(root) ? [root, left.name.text, name.text] : undefined;
}

function evaluateObject(node: ObjectConstructor, site: Site): Value {
  const { context } = site;
  if (node.damaged) return opaque('it has a syntax error', site);
  const keys = node.items.map((item) => convert(evaluate(item.key, context), STRING));
  const values = node.items.map((item) => passThrough(evaluate(item.value, context), 'entry', { context, node: item }));
  return unlessFailed(values, (all) =>
    eachCombination(keys, (settled) => {
      const failed = settled.find((key) => key.kind === 'failure' || key.kind === 'null');
      if (failed) return failure('a key is not a string', failed.trace);
      const names = settled.flatMap((key) => (key.kind === 'string' ? [key.value] : []));
      if (names.length < settled.length) return noteRisk(context, derived('object', [...settled, ...all]));
      const computedKeys = settled.filter((key) => key.trace.step !== 'written').map((key) => key.trace);
      const entries = new Map(names.map((name, at) => [name, all[at] as Value]));
      return object(entries, trace('written', site, undefined, computedKeys));
    }),
  );
}

function evaluateCall(node: Call, site: Site): Value {
  const { context } = site;
  const name = node.name.text.replace(/^core::/, '');
  if (name === 'try' || name === 'can') {
    if (node.expandLast) return opaque('its arguments are expanded', site);
    return (name === 'try' ? evaluateTry : evaluateCan)(node.args, site);
  }
  const call = (args: readonly Value[]): Value => {
    const own = context.scope.ownFunction?.(name, args, site);
    if (!own) return callFunction(name, args, site);
    return own.kind === 'unknown' ? noteRisk(context, own) : own;
  };
  return unlessFailed(
    node.args.map((arg) => evaluate(arg, context)),
    (args) => {
      const last = args.at(-1);
      if (!node.expandLast || !last) return call(args);
      return eachBranch(last, (rest) => {
        if (rest.kind === 'unknown') return noteRisk(context, derived(`${name}...`, args));
        if (!isSequence(rest)) return failure('only a list can be expanded');
        const result = call([...args.slice(0, -1), ...rest.items.map((item) => takenFrom(rest, item))]);
        return takenFrom(rest, result);
      });
    },
  );
}
