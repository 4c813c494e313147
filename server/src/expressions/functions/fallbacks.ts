import { isBlank } from '../../values/blanks';
import { eachBranch } from '../../values/choice';
import { atLeast, branchOn, equal } from '../../values/conditions';
import { convert, convertAmong, hasOpenType } from '../../values/convert';
import { lengthOfUnknown } from '../../values/iteration';
import { deepTrace, passThrough, retrace } from '../../values/provenance';
import { alsoUnknownIf, NO_TRACE, trace } from '../../values/trace';
import { isPrimitiveType, typeOf, unify } from '../../values/type-relations';
import { ANY, STRING } from '../../values/types';
import { excluding } from '../../values/unknown';
import { anyOf } from '../../values/unknown-if';
import {
  failure,
  isKnown,
  list,
  nullOf,
  number,
  string,
  type Sequence,
  type Settled,
  type Value,
} from '../../values/value';
import { partOrFailure } from '../access';
import { mayBeRefused } from '../try';
import { mappingOf, refuse, sequenceOf, STRINGS, type Definitions, type Invocation } from './definition';

/** Past these, the branches would be given up anyway. */
const MAX_UNDECIDED_MEMBERS = 2;
const MAX_POSSIBLE_KEYS = 8;

const BLANKS = [nullOf(), string('')];
const COALESCES = {
  parameters: [],
  rest: ANY,
  nullableFrom: 0,
  needs: 'nothing',
  picks: true,
  spreadsSecrets: true,
  unknownWith: 'own',
} as const;

/** Functions that pass over what is absent, and so branch on whether an unknown is. */
export const FALLBACKS: Definitions = {
  coalesce: { ...COALESCES, run: coalesce },
  coalescelist: { ...COALESCES, run: coalesceList },
  compact: {
    parameters: [STRINGS],
    returns: STRINGS,
    needs: 'shape',
    picks: true,
    spreadsSecrets: true,
    comparesMembers: true,
    unknownWith: 'any-part',
    run: compact,
  },
  lookup: {
    parameters: [ANY, STRING],
    rest: ANY,
    nullableFrom: 2,
    mayReturnNull: true,
    needs: 'nothing',
    picks: true,
    unknownWith: 'own',
    run: (args, call) => unknownWithAny(args.slice(0, 2), lookup(args, call)),
  },
};

/** The result is unknown in a plan if one of these is, whatever it picked. */
function unknownWithAny(deciding: readonly Value[], result: Value): Value {
  const unknownIf = anyOf(deciding.map((each) => each.trace.unknownIf));
  return unknownIf ? retrace(result, (old) => alsoUnknownIf(old, unknownIf)) : result;
}

function unlessBlank(value: Value, present: (value: Value) => Value, otherwise: Value, blanks = BLANKS): Value {
  const narrowed = value.kind === 'unknown' ? excluding(value, blanks) : value;
  return blanks.reduceRight((result, blank) => branchOn(equal(value, blank), otherwise, result), present(narrowed));
}

/** Walks from the last candidate to the first, so that each knows what follows it. */
function firstOf(candidates: readonly Value[], pick: (candidate: Value, otherwise: Value) => Value): Value {
  return candidates.reduceRight<Value>(
    (otherwise, candidate) => unknownWithAny([candidate], pick(candidate, otherwise)),
    failure('every argument is empty'),
  );
}

function coalesce(args: readonly Settled[], call: Invocation): Value {
  const type = unify(args.map(typeOf)) ?? refuse('all arguments must have the same type');
  if (args.filter((arg) => arg.kind !== 'null').length > 1 && args.some(hasOpenType)) call.noteMayFail();
  const hasCollections = args.some((arg) => typeOf(arg).kind !== 'any' && !isPrimitiveType(typeOf(arg)));
  const candidates = args.map((arg) => convertAmong(arg, type));
  if (candidates.some((candidate) => candidate.kind === 'failure'))
    return call.unsupported('its arguments differ in type');
  return firstOf(candidates, (candidate, otherwise) => {
    // An empty string is passed over only among strings.
    const mayBeText =
      type.kind === 'string' || (candidate.kind === 'unknown' && candidate.type.kind === 'any' && !hasCollections);
    return unlessBlank(candidate, (present) => present, otherwise, mayBeText ? BLANKS : [nullOf()]);
  });
}

function coalesceList(args: readonly Settled[], call: Invocation): Value {
  for (const arg of args) {
    const { kind } = typeOf(arg);
    if (kind === 'any' && arg.kind === 'unknown') call.noteMayFail();
    else if (kind !== 'list' && kind !== 'tuple') refuse('all arguments must be lists or tuples');
  }
  return firstOf(args, (candidate, otherwise) => {
    if (candidate.kind === 'unknown')
      return branchOn(atLeast(lengthOfUnknown(candidate), number(1)), candidate, otherwise);
    return candidate.kind !== 'null' && sequenceOf(candidate).items.length > 0 ? candidate : otherwise;
  });
}

function compact([source]: readonly Settled[], call: Invocation): Value {
  const { items } = source as Sequence;
  const isUndecided = (item: Value): boolean =>
    !isKnown(item) && BLANKS.some((blank) => equal(item, blank).kind !== 'bool');
  const [only, another] = items;
  if (only?.kind === 'choice' && !another)
    return eachBranch(only, (branch) => (branch.kind === 'failure' ? branch : compact([list([branch], STRING)], call)));
  if (items.filter(isUndecided).length > MAX_UNDECIDED_MEMBERS || items.some((item) => item.kind === 'choice'))
    return call.unknown();
  const dropped = items.filter(isBlank).map(deepTrace);
  const origin = dropped.length > 0 ? trace('computed', call.at.site, undefined, dropped) : NO_TRACE;
  const keep = (kept: readonly Value[]): Value => {
    const at = kept.findIndex(isUndecided);
    if (at < 0) return list(kept, STRING, origin);
    return unlessBlank(kept[at] as Value, (present) => keep(kept.with(at, present)), keep(kept.toSpliced(at, 1)));
  };
  return keep(items.filter((item) => !isBlank(item)));
}

function lookup(args: readonly Settled[], call: Invocation): Value {
  const [source, key, given, extra] = args as [Settled, Settled, Settled?, Settled?];
  if (extra) refuse('lookup takes at most three arguments');
  const type = typeOf(source);
  if (!['any', 'map', 'object'].includes(type.kind)) refuse('a map or object is required');
  const fallback = given && type.kind === 'map' ? convert(given, type.element) : given;
  if (fallback?.kind === 'failure') return fallback;
  if (given && type.kind === 'map' && mayBeRefused(given, type.element, true)) call.noteMayFail();
  if (source.kind === 'unknown') {
    if (type.kind === 'any' && !source.member) call.noteMayFail();
    return eachBranch(partOrFailure(source, key), (part) =>
      part.kind === 'failure' && fallback ? passThrough(fallback, 'selected', undefined, [part.trace]) : part,
    );
  }
  const { entries, element } = mappingOf(source);
  const absent = fallback ?? failure('there is no such key');
  if (key.kind === 'string') return entries.get(key.value) ?? absent;
  if (entries.size > MAX_POSSIBLE_KEYS) return call.unknown(element);
  return [...entries].reduceRight<Value>(
    (otherwise, [name, member]) => branchOn(equal(key, string(name)), member, otherwise),
    absent,
  );
}
