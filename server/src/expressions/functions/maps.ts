import { obtain } from '../../text/caching';
import { intactOf, withIntact } from '../../values/intact';
import { elementsOf } from '../../values/iteration';
import { entriesOver } from '../../values/parts';
import { deepTrace } from '../../values/provenance';
import { trace } from '../../values/trace';
import { sameType, typeOf } from '../../values/type-relations';
import { ANY, STRING } from '../../values/types';
import { isKnown, isMapping, list, map, object, string, tuple, type Settled, type Value } from '../../values/value';
import {
  mappingOf,
  orderedOf,
  refuse,
  sequenceOf,
  STRINGS,
  textOf,
  type Definitions,
  type Invocation,
} from './definition';

const LISTS_BY_KEY = { kind: 'map', element: STRINGS } as const;

export const MAPS: Definitions = {
  keys: { parameters: [ANY], needs: 'shape', picks: true, asks: 'shape', run: keys },
  values: { parameters: [ANY], needs: 'shape', picks: true, run: values },
  merge: { parameters: [], rest: ANY, nullableFrom: 0, needs: 'nothing', picks: true, run: merge },
  zipmap: { parameters: [STRINGS, ANY], needs: 'shape', picks: true, run: zipMap },
  transpose: { parameters: [LISTS_BY_KEY], returns: LISTS_BY_KEY, needs: 'everything', run: transpose },
};

function keys([source]: readonly Settled[]): Value {
  const names = elementsOf(mappingOf(source)).map(({ key }) => key);
  return source?.kind === 'map' ? list(names, STRING) : tuple(names);
}

function values([source]: readonly Settled[]): Value {
  const members = elementsOf(mappingOf(source)).map(({ value }) => value);
  return source?.kind === 'map' ? list(members, source.element) : tuple(members);
}

/** With an unknown among the arguments the result is unknown, but `partOfMerge` still finds the members that are not. */
function merge(args: readonly Settled[], call: Invocation): Value {
  const types = args.map(typeOf);
  const isMisfit = types.some(({ kind }) => kind !== 'any' && kind !== 'map' && kind !== 'object');
  // Terraform stops checking types at the first untyped null.
  if (isMisfit && types.some(({ kind }) => kind === 'any')) return call.unsupported('an argument is no map');
  if (isMisfit) refuse('all arguments must be maps or objects');
  if (!args.every(isKnown)) return withIntact(call.unknown(), intactOfMerge(args));
  const entries = entriesOver(args.filter(({ kind }) => kind !== 'null').map(mappingOf));
  const [first] = types;
  return first?.kind === 'map' && types.every((type) => sameType(type, first))
    ? map(entries, first.element)
    : object(entries);
}

/** A half-typed key is likely to override a default, and unlikely to be the name of another whole entry. */
function intactOfMerge(args: readonly Settled[]): Value | undefined {
  const sources = args.map((each) => intactOf(each) ?? each);
  if (!sources.every(isKnown)) return undefined;
  return object(new Map([...entriesOver(sources)].filter(([, member]) => isMapping(member))));
}

function zipMap([names, members]: readonly Settled[], call: Invocation): Value {
  const [keyList, source] = [sequenceOf(names), orderedOf(members)];
  if (keyList.items.length !== source.items.length) refuse('keys and values must have one length');
  if (!keyList.items.every(isKnown)) return call.unknown();
  const entries = new Map(keyList.items.map((key, at) => [textOf(key), source.items[at] as Value]));
  const origin = trace('computed', call.at.site, undefined, [deepTrace(keyList)]);
  return source.kind === 'list' ? map(entries, source.element, origin) : object(entries, origin);
}

function transpose([source]: readonly Settled[]): Value {
  const groups = new Map<string, Value[]>();
  for (const { key, value } of elementsOf(mappingOf(source)))
    for (const item of sequenceOf(value).items) obtain(groups, textOf(item), () => []).push(string(textOf(key)));
  return map(new Map([...groups].map(([name, keys]) => [name, list(keys, STRING)])), STRINGS);
}
