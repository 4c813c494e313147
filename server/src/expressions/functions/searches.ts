import { uniqueBy } from '../../text/grouping';
import { branchOn, equal, truthOf } from '../../values/conditions';
import { convert } from '../../values/convert';
import { compareText } from '../../values/order';
import { deepTrace } from '../../values/provenance';
import { perhapsKnown } from '../../values/refinements';
import { sizeOf } from '../../values/size';
import { termOf } from '../../values/term';
import { trace } from '../../values/trace';
import { typeOf, unify } from '../../values/type-relations';
import { ANY, BOOL, NUMBER, STRING } from '../../values/types';
import { bool, failure, isTrue, list, number, type Sequence, type Settled, type Value } from '../../values/value';
import {
  ANY_LIST,
  orderedOf,
  refuse,
  sequenceOf,
  STRINGS,
  textOf,
  type Definition,
  type Definitions,
  type Invocation,
} from './definition';

/** Functions that depend on what a list's members are. */
export const SEARCHES: Definitions = {
  contains: { parameters: [ANY, ANY], returns: BOOL, needs: 'nothing', asks: 'value', run: contains },
  index: { parameters: [ANY, ANY], returns: NUMBER, needs: 'everything', unknownWith: 'some-parts', run: indexOf },
  alltrue: quantifier(false),
  anytrue: quantifier(true),
  distinct: { parameters: [ANY_LIST], returns: ANY_LIST, needs: 'everything', picks: true, run: distinct },
  sort: { parameters: [STRINGS], returns: STRINGS, needs: 'everything', picks: true, run: sort },
  matchkeys: {
    parameters: [ANY_LIST, ANY_LIST, ANY_LIST],
    returns: ANY_LIST,
    needs: 'everything',
    picks: true,
    run: matchKeys,
  },
};

function any(answers: readonly Value[]): Value {
  const found =
    answers.find(isTrue) ?? answers.reduceRight((rest, answer) => branchOn(answer, bool(true), rest), bool(false));
  // An answer that a plan has, and we do not, may settle it without one that the plan lacks.
  return answers.filter(({ kind }) => kind !== 'bool').length > 1 ? perhapsKnown(found) : found;
}

function contains(args: readonly Settled[], call: Invocation): Value {
  const [source, wanted] = args as [Settled, Settled];
  if (source.kind === 'unknown') return call.unknown();
  call.spend(sizeOf(source));
  return any(sequenceOf(source).items.map((item) => equal(item, wanted)));
}

function indexOf(args: readonly Settled[]): Value {
  const [source, wanted] = args as [Settled, Settled];
  const at = orderedOf(source).items.findIndex((item) => isTrue(equal(item, wanted)));
  return at < 0 ? failure('the item is not in the list') : number(at);
}

/** One member that is `settling` decides the result. Null counts as false. */
function quantifier(settling: boolean): Definition {
  return {
    parameters: [{ kind: 'list', element: BOOL }],
    returns: BOOL,
    needs: 'shape',
    // `alltrue` stops at the first member that it does not know, and `anytrue` looks further.
    unknownWith: settling ? 'any-argument' : 'some-parts',
    run([source]) {
      const truths = sequenceOf(source).items.map((item) => equal(item, bool(true)));
      const answers = truths.map((truth) => branchOn(truth, bool(settling), bool(!settling)));
      return branchOn(truthOf(any(answers)), bool(settling), bool(!settling));
    },
  };
}

/** The members of a list that is ordered or filtered by all of them. */
function rearranged(source: Sequence, items: readonly Value[], by: readonly Value[], call: Invocation): Value {
  const origin = trace('computed', call.at.site, undefined, by.map(deepTrace));
  return list(items, source.element, origin);
}

function distinct([source]: readonly Settled[], call: Invocation): Value {
  const sequence = sequenceOf(source);
  return rearranged(sequence, uniqueBy(sequence.items, termOf), [sequence], call);
}

function sort([source]: readonly Settled[], call: Invocation): Value {
  const sequence = sequenceOf(source);
  const texts = sequence.items.map((item) => ({ item, text: textOf(item) }));
  const items = texts.sort((left, right) => compareText(left.text, right.text)).map(({ item }) => item);
  return rearranged({ ...sequence, element: STRING }, items, [sequence], call);
}

function matchKeys(args: readonly Settled[], call: Invocation): Value {
  const [values, keys, wanted] = args as [Sequence, Sequence, Sequence];
  const type = unify([typeOf(keys), typeOf(wanted)]) ?? refuse('keys and searchset must have one type');
  if (values.items.length !== keys.items.length) refuse('keys and values must have one length');
  const [ownKeys = [], wantedKeys] = [keys, wanted].map((each) => sequenceOf(convert(each, type)).items.map(termOf));
  const searched = new Set(wantedKeys);
  return rearranged(
    values,
    values.items.filter((_, at) => searched.has(ownKeys[at] ?? '')),
    [keys, wanted],
    call,
  );
}
