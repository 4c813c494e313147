// A unit's `inputs`, merged with those of the files that it includes.
import { eachCombination } from '../values/choice';
import { intactOf } from '../values/intact';
import { entriesOver, mergedIn } from '../values/parts';
import { trace } from '../values/trace';
import { derived } from '../values/unknown';
import {
  isKnown,
  isMapping,
  isOpenMerge,
  isPrimitive,
  isSequence,
  object,
  tuple,
  type Settled,
  type Value,
} from '../values/value';
import type { Config } from './config';

export const MERGE_STRATEGIES = ['shallow', 'deep', 'no_merge'] as const;
export type MergeStrategy = (typeof MERGE_STRATEGIES)[number];

/** Maps of inputs, weakest first. Any that is no map cannot be read, and may set anything. */
export function inputLayersOf(unit: Config): Value[] {
  const own = (config: Config): Value[] => layersIn(config.argument(config.file, 'inputs'));
  return unit.mergedWith(
    own,
    (weaker, stronger, strategy) => [...weaker, ...(strategy === 'deep' ? deeplyOver(weaker, stronger) : stronger)],
    ({ unread }) => [unread()],
  );
}

/** The same as one value. Undefined when there are none. */
export function inputsAsValue(unit: Config): Value | undefined {
  const layers = inputLayersOf(unit);
  if (!layers.every(isMapping)) return derived('merge()', layers);
  return layers.length > 0 ? object(entriesOver(layers)) : undefined;
}

/** A `merge()` with an argument that is not known still shows the others, and a half-typed map its finished entries. */
export function layersIn(inputs: Value | undefined): Value[] {
  if (!inputs || inputs.kind === 'null') return [];
  if (isOpenMerge(inputs)) return mergedIn(inputs).flatMap(layersIn);
  const intact = intactOf(inputs);
  return intact ? [inputs, intact] : [inputs];
}

function deeplyOver(weaker: readonly Value[], stronger: readonly Value[]): Value[] {
  const below = entriesOver(weaker);
  const merge = ([key, member]: [string, Value]): [string, Value] => [key, deepMerge(below.get(key), member)];
  return stronger.map((layer) =>
    isMapping(layer) ? { ...layer, entries: new Map([...layer.entries].map(merge)) } : layer,
  );
}

/** Maps are merged key by key and lists are joined. Anything else replaces what was there, even a null. */
export function deepMerge(weaker: Value | undefined, stronger: Value): Value {
  if (!weaker) return stronger;
  return eachCombination([weaker, stronger], (both) => {
    const [below, above] = both as [Settled, Settled];
    const origin = trace('computed', undefined, undefined, [below.trace, above.trace]);
    if (isPrimitive(below) || isPrimitive(above)) return above;
    if (isSequence(below) && isSequence(above)) return tuple([...below.items, ...above.items], origin);
    if (isMapping(below) && isMapping(above))
      return object(entriesOver([below, ...deeplyOver([below], [above])]), origin);
    return isKnown(below) && isKnown(above) ? above : derived('deep_merge()', both);
  });
}
