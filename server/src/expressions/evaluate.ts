import type { Call, Expression, Member, ObjectConstructor } from '../syntax/tree';
import { calledName, spanText } from '../syntax/walk';
import { namesNeededAfter } from '../terraform/address';
import { referenceTo } from '../terraform/reference';
import { eachBranch, eachCombination } from '../values/choice';
import { convert } from '../values/convert';
import { inexact } from '../values/numbers';
import { withIntact } from '../values/intact';
import { passThrough, takenFrom } from '../values/provenance';
import { trace, type Trace } from '../values/trace';
import { ANY, STRING } from '../values/types';
import { derived, isNull, SYNTAX_ERROR, unevaluated } from '../values/unknown';
import {
  bool,
  failure,
  isSequence,
  nullOf,
  number,
  object,
  string,
  tuple,
  type Unknown,
  type Value,
} from '../values/value';
import { index, member } from './access';
import { evaluateConditional } from './conditional';
import { boundValue, cursorAt, siteOf, type Context, type Cursor } from './context';
import { callFunction } from './functions';
import { evaluateFor, evaluateSplat, evaluateTemplateFor, SPLAT_ITEM } from './loops';
import { evaluateBinary, evaluateUnary } from './operators';
import { concatenate } from './templates';
import { evaluateCan, evaluateTry, noteRisk, unlessFailed, withoutFailures } from './try';

/** Evaluates as far as can be known. It throws only LimitExceeded. */
export function evaluate(node: Expression, context: Context): Value {
  context.scope.budget.spend(1);
  const at = cursorAt(context, node);
  switch (node.kind) {
    case 'literal': {
      const [{ value }, origin] = [node, trace('written', at.site)];
      if (typeof value === 'string') return string(value, origin);
      if (typeof value === 'boolean') return bool(value, origin);
      if (value === null) return nullOf(ANY, origin);
      return node.inexact
        ? { ...inexact('tonumber()', [string(spanText(context.file, node))]), trace: origin }
        : number(value, origin);
    }
    case 'template': {
      const parts = node.parts.map((part) => evaluate(part, context));
      return node.unwrapped && parts[0] ? parts[0] : concatenate(parts, at);
    }
    case 'identifier': {
      if (node.name === 'each') context.each?.noteWhole();
      const bound = boundValue(context, node.name);
      return passThrough(bound ?? context.scope.resolve(referenceTo([node.name])), 'reference', at.site);
    }
    case 'member': {
      const names = referenceNames(node, context);
      if (names) return passThrough(context.scope.resolve(referenceTo(names)), 'reference', at.site);
      return member(evaluateHolder(node.object, node.name.text, context), node.name.text, at);
    }
    case 'index':
      return index(evaluateHolder(node.collection, nameIn(node.key), context), evaluate(node.key, context), at);
    case 'splat':
      return evaluateSplat(node, context);
    case 'splat-item':
      return boundValue(context, SPLAT_ITEM) ?? opaque('it is outside a splat', at);
    case 'call':
      return evaluateCall(node, at);
    case 'unary':
      return evaluateUnary(node, context);
    case 'binary':
      return evaluateBinary(node, context);
    case 'conditional':
      return evaluateConditional(node, context);
    case 'tuple': {
      const items = node.items.map((item) => evaluate(item, context));
      return unlessFailed(items, (all) => tuple(all, trace('written', at.site)));
    }
    case 'object':
      return evaluateObject(node, at);
    case 'for':
      return evaluateFor(node, context);
    case 'template-for':
      return evaluateTemplateFor(node, context);
    case 'parenthesized':
      return evaluate(node.inner, context);
    case 'invalid':
      return opaque(SYNTAX_ERROR, at);
  }
}

/** Evaluates something of which only the member `name` is then read. For `each`, less is noted than all of it. */
function evaluateHolder(node: Expression, name: string | undefined, context: Context): Value {
  const isEach = (part: Expression): boolean => part.kind === 'identifier' && part.name === 'each';
  if (!context.each || name === undefined) return evaluate(node, context);
  if (node.kind === 'member' && node.name.text === 'value' && isEach(node.object)) context.each.noteMember(name);
  else if (name === 'key' && isEach(node)) context.each.noteMember();
  else return evaluate(node, context);
  return evaluate(node, { ...context, each: undefined });
}

function nameIn(key: Expression | undefined): string | undefined {
  return key?.kind === 'literal' && typeof key.value === 'string' ? key.value : undefined;
}

/** An unknown that stands for a piece of text, and so differs when the text does. */
function opaque(reason: string, at: Cursor): Unknown {
  const text = spanText(at.context.file, at.site.node);
  return unevaluated(reason, text, trace('computed', at.site));
}

/** The names of a whole reference, such as `var.x` or `data.a.b`, when that is what this node is. */
function referenceNames({ object: left, name }: Member, context: Context): string[] | undefined {
  const isFree = (root: string): boolean => boundValue(context, root) === undefined;
  if (left.kind === 'identifier') return isFree(left.name) ? [left.name, name.text] : undefined;
  if (left.kind !== 'member' || left.object.kind !== 'identifier') return undefined;
  const root = left.object.name;
  return namesNeededAfter(root) === 3 && isFree(root) ? [root, left.name.text, name.text] : undefined;
}

function evaluateObject(node: ObjectConstructor, at: Cursor): Value {
  const written = evaluateItems(node, at);
  return node.damaged ? withIntact({ ...opaque(SYNTAX_ERROR, at), excludes: isNull }, written) : written;
}

function evaluateItems(node: ObjectConstructor, at: Cursor): Value {
  const { context } = at;
  const names = node.items.map(({ key }) => nameIn(key));
  const keys = names.includes(undefined)
    ? node.items.map((item) => convert(evaluate(item.key, context), STRING))
    : undefined;
  const values = node.items.map((item) => {
    const value = passThrough(evaluate(item.value, context), 'entry', siteOf(context, item));
    // One entry's failure must not take the others with it, as it may come from the damage.
    return node.damaged ? withoutFailures(value, spanText(context.file, item)) : value;
  });
  // Nearly every key is a plain name, which needs no evaluating.
  if (!keys) return unlessFailed(values, (all) => objectOf(names as string[], all, trace('written', at.site)));
  return unlessFailed(values, (all) =>
    eachCombination(keys, (settled) => {
      const failed = settled.find((key) => key.kind === 'failure' || key.kind === 'null');
      if (failed) return failure('a key is not a string', failed.trace);
      const known = settled.flatMap((key) => (key.kind === 'string' ? [key.value] : []));
      if (known.length < settled.length) return noteRisk(context, derived('object', [...settled, ...all]));
      const computedKeys = settled.filter((key) => key.trace.step !== 'written').map((key) => key.trace);
      return objectOf(known, all, trace('written', at.site, undefined, computedKeys));
    }),
  );
}

function objectOf(names: readonly string[], values: readonly Value[], origin: Trace): Value {
  const entries = new Map<string, Value>();
  names.forEach((name, position) => entries.set(name, values[position] as Value));
  return object(entries, origin);
}

function evaluateCall(node: Call, at: Cursor): Value {
  const { context } = at;
  const name = calledName(node);
  if (name === 'try' || name === 'can') {
    if (node.expandLast) return opaque('its arguments are expanded', at);
    return (name === 'try' ? evaluateTry : evaluateCan)(node.args, at);
  }
  const call = (args: readonly Value[]): Value => {
    const own = context.scope.ownFunction?.(name, args, at.site);
    if (!own) return callFunction(name, args, at);
    return own.kind === 'unknown' ? noteRisk(context, own) : own;
  };
  const lookedUp = name === 'lookup' && node.args.length <= 3 && !node.expandLast ? nameIn(node.args[1]) : undefined;
  return unlessFailed(
    node.args.map((arg, position) => evaluateHolder(arg, position === 0 ? lookedUp : undefined, context)),
    (args) => {
      const last = args.at(-1);
      if (!node.expandLast || !last) return call(args);
      return eachBranch(last, (rest) => {
        if (rest.kind === 'unknown') return noteRisk(context, derived('expanded-call', [string(name), ...args]));
        if (!isSequence(rest)) return failure('only a list can be expanded');
        const result = call([...args.slice(0, -1), ...rest.items.map((item) => takenFrom(rest, item))]);
        return takenFrom(rest, result);
      });
    },
  );
}
