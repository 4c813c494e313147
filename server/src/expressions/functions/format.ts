import { convert } from '../../values/convert';
import { deepTrace, retrace } from '../../values/provenance';
import { sizeOf } from '../../values/size';
import { unknownOnlyIf } from '../../values/trace';
import { ANY, BOOL, NUMBER, STRING } from '../../values/types';
import { isSequence, isWhollyKnown, list, string, tuple, type Settled, type Value } from '../../values/value';
import { concatenate } from '../templates';
import { unlessFailed } from '../try';
import { charactersOf } from './characters';
import { giveUp, refuse, STRINGS, textOf, type Definitions, type Invocation } from './definition';
import { formatFixed, formatGeneral, formatInteger, type Verb } from './format-numbers';
import { encodeJson } from './json';

const VERB = /%(?:%|([0#\-+ ]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z]))?/g;
const FORMAT = { parameters: [STRING], rest: ANY, nullableFrom: 1 };

export const FORMATS: Definitions = {
  format: { ...FORMAT, returns: STRING, needs: 'nothing', comparesMembers: true, unknownWith: 'any-part', run: format },
  formatlist: { ...FORMAT, returns: STRINGS, needs: 'shape', comparesMembers: true, run: formatList },
};

/** An unknown under a bare `%s` goes in as it would in a template, so that the text around it is not lost. */
function format([pattern, ...args]: readonly Value[], call: Invocation): Value {
  if (pattern?.kind !== 'string') return call.unknown();
  const parts: Value[] = [];
  let [position, next, highest] = [0, 0, 0];
  for (const match of pattern.value.matchAll(VERB)) {
    const [whole, flags = '', width = '0', precision, index, letter] = match;
    parts.push(string(pattern.value.slice(position, match.index) + (whole === '%%' ? '%' : '')));
    position = match.index + whole.length;
    if (whole === '%%') continue;
    if (!letter) refuse('the format is invalid');
    next = index ? Number(index) : next + 1;
    highest = Math.max(highest, next);
    const arg = args[next - 1] ?? refuse('there are too few arguments');
    const verb = {
      letter,
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
    };
    call.spend(sizeOf(arg) + (verb.precision ?? 0));
    call.spendOnText(verb.width);
    if (isWhollyKnown(arg)) parts.push(string(formatOne(verb, arg, call)));
    else if (whole === '%s') parts.push(arg);
    else return call.unknown();
  }
  if (highest < args.length) refuse('there are too many arguments');
  return concatenate([...parts, string(pattern.value.slice(position))], call.at);
}

function formatOne(verb: Verb, arg: Value, call: Invocation): string {
  if (verb.letter === 'v') {
    const isPlain = !verb.flags.includes('#');
    if (isPlain && arg.kind === 'number') return pad(verb, formatGeneral(arg.value), call);
    return pad(verb, isPlain && arg.kind === 'string' ? arg.value : encodeJson(arg), call);
  }
  if (!'tbdoxXeEfgGsq'.includes(verb.letter)) refuse('there is no such verb');
  const value = convert(arg, verb.letter === 't' ? BOOL : 'sq'.includes(verb.letter) ? STRING : NUMBER);
  switch (value.kind) {
    case 'bool':
      return String(value.value);
    case 'string': {
      const text = verb.precision ? charactersOf(value.value, call).slice(0, verb.precision).join('') : value.value;
      return pad(verb, verb.letter === 'q' ? encodeJson(string(text)) : text, call);
    }
    case 'number':
      if ('eEgG'.includes(verb.letter)) giveUp(`the verb %${verb.letter}`);
      return verb.letter === 'f' ? formatFixed(verb, value.value) : formatInteger(verb, value.value);
    default:
      return value.kind === 'unknown' ? giveUp('a very long number') : refuse('the value does not fit the verb');
  }
}

function pad({ flags, width }: Verb, text: string, call: Invocation): string {
  if (width === 0) return text;
  const padding = (flags.includes('0') ? '0' : ' ').repeat(Math.max(0, width - charactersOf(text, call).length));
  return flags.includes('-') ? text + padding : padding + text;
}

function formatList([pattern, ...args]: readonly Settled[], call: Invocation): Value {
  if (!args.every((arg) => isWhollyKnown(arg) || isSequence(arg))) return call.unknown();
  const [count = 1, other] = new Set(args.filter(isSequence).map(({ items }) => items.length));
  if (other !== undefined) refuse('the lists differ in length');
  const rows = Array.from({ length: count }, (_, at) => {
    call.spendOnText(textOf(pattern).length);
    const row = args.map((arg) => (isSequence(arg) ? (arg.items[at] as Value) : arg));
    const { unknownIf } = deepTrace(tuple(row));
    return retrace(format([pattern as Settled, ...row], call), (old) => unknownOnlyIf(old, unknownIf));
  });
  return unlessFailed(rows, (texts) => list(texts, STRING));
}
