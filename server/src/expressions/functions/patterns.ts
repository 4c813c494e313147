import { LRUCache } from 'lru-cache';
import { RE2JS, RE2JSSyntaxException, type Matcher } from 're2js';
import { ANY, STRING, type Type } from '../../values/types';
import { list, nullOf, object, string, tuple, type Value } from '../../values/value';
import { giveUp, ofTwoTexts, plain, refuse, type Invocation, type Definitions } from './definition';
import { occurrences } from './texts';
import { obtain } from '../../text/caching';

/** Functions of regular expressions. RE2 is Go's dialect, and never backtracks. */
export const PATTERNS: Definitions = {
  regex: ofTwoTexts(firstMatch, ANY),
  regexall: ofTwoTexts(allMatches, { kind: 'list', element: ANY }),
  replace: plain({ parameters: [STRING, STRING, STRING], returns: STRING }, replace),
};

const compiled = new LRUCache<string, RE2JS>({ max: 64 });

function compile(pattern: string, call: Invocation): RE2JS {
  // Counted repeats are written out when compiled; RE2 refuses more than 1,000 copies.
  const counts = Array.from(pattern.matchAll(/\{(?:\d*,)?(\d{1,4}),?\}/g), ([, count]) => Number(count) || 1);
  call.spend(pattern.length * Math.ceil(counts.reduce((copies, count) => Math.min(1000, copies * count), 1) / 4));
  try {
    return obtain<string, RE2JS>(compiled, pattern, () => RE2JS.compile(pattern));
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) refuse('the regular expression is invalid');
    return giveUp('a regular expression that could not be compiled');
  }
}

/** Like Go, leaves out an empty match that touches the match before it. */
function* matchesOf(expression: RE2JS, text: string, call: Invocation): Generator<Matcher> {
  const matcher = expression.matcher(text);
  const scanCost = (from: number): number => Math.ceil(((text.length - from) * expression.programSize()) / 32);
  // With a pattern such as `a*b|a`, each search may read the rest of the text before it settles for a short match.
  const mayRescan = /[(|]/.test(expression.pattern()) && /[*+{]/.test(expression.pattern());
  call.spend(scanCost(0));
  let [position, previousEnd] = [0, -1];
  while (position <= text.length) {
    call.spend(1 + (mayRescan && position > 0 ? scanCost(position) : 0));
    if (!matcher.find(position)) return;
    const [start, end] = [matcher.start(), matcher.end()];
    if (end > start || start !== previousEnd) yield matcher;
    previousEnd = end;
    position = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
}

function resultTypeOf(expression: RE2JS): Type {
  const names = Object.keys(expression.namedGroups());
  if (expression.groupCount() === 0) return STRING;
  if (names.length === 0) return { kind: 'tuple', elements: Array<Type>(expression.groupCount()).fill(STRING) };
  if (names.length < expression.groupCount()) refuse('named and unnamed groups are mixed');
  return { kind: 'object', attributes: new Map(names.map((name) => [name, STRING])) };
}

function resultOf(match: Matcher, type: Type): Value {
  const group = (which: number | string): Value => {
    const text = match.group(which);
    return typeof text === 'string' ? string(text) : nullOf(STRING);
  };
  if (type.kind === 'tuple') return tuple(type.elements.map((_, at) => group(at + 1)));
  return type.kind === 'object'
    ? object(new Map([...type.attributes.keys()].map((name) => [name, group(name)])))
    : group(0);
}

function firstMatch(pattern: string, text: string, call: Invocation): Value {
  const expression = compile(pattern, call);
  const type = resultTypeOf(expression);
  const [match] = matchesOf(expression, text, call);
  return match ? resultOf(match, type) : refuse('the pattern does not match');
}

function allMatches(pattern: string, text: string, call: Invocation): Value {
  const expression = compile(pattern, call);
  const type = resultTypeOf(expression);
  return list(
    Array.from(matchesOf(expression, text, call), (match) => resultOf(match, type)),
    type,
  );
}

function replace([text, part, replacement]: [string, string, string], call: Invocation): string {
  if (part.length < 2 || !part.startsWith('/') || !part.endsWith('/')) {
    call.spendOnText(occurrences(text, part) * (replacement.length + 8));
    return (part === '' ? ['', ...text, ''] : text.split(part)).join(replacement);
  }
  const expression = compile(part.slice(1, -1), call);
  let [result, position] = ['', 0];
  for (const match of matchesOf(expression, text, call)) {
    result += text.slice(position, match.start()) + expand(replacement, match, expression, call);
    position = match.end();
  }
  return result + text.slice(position);
}

/** Go's `$1`, `${name}` and `$$`. A name runs as far as it can, and one that no group has gives nothing. */
function expand(template: string, match: Matcher, expression: RE2JS, call: Invocation): string {
  call.spendOnText(template.length);
  return template.replace(/\$(?:\$|\{([\p{L}\p{Nd}_]+)\}|([\p{L}\p{Nd}_]+))/gu, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return '$';
    const index = /^(0|[1-9]\d*)$/.test(name) ? Number(name) : expression.namedGroups()[name];
    const text = typeof index === 'number' && index <= expression.groupCount() ? (match.group(index) ?? '') : '';
    call.spendOnText(text.length);
    return text;
  });
}
