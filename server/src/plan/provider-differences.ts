import { argumentInBlock } from '../instances/body-instance';
import { DEFAULT_TAGS_TYPE } from '../instances/default-tags';
import { PLACE_SETTINGS } from '../instances/provider-place';
import type { SelectedProvider } from '../instances/provider-selection';
import type { ResourceInstance } from '../instances/resource-instance';
import { AttributePath } from '../terraform/attribute-path';
import { string, tuple, UNSET, type Value } from '../values/value';
import { memberOfBody } from './block-values';
import type { Difference } from './change';
import type { Planner } from './planner';
import type { StoredBody, StoredInstance } from './prior-state';
import { reason } from './reason';
import { possibly } from './verdict';

type Provider = SelectedProvider<StoredBody>;

/** What an edit of its `provider` block, or the choice of another, does to a resource. */
export function providerDifferences(planner: Planner, before: StoredInstance, after: ResourceInstance): Difference[] {
  const { mode, type } = after.declaration;
  if (mode !== 'data' && !type.startsWith('aws_')) return [];
  const sides = [before.provider, after.provider] as const;
  if (!type.startsWith('aws_')) return ofOtherProvider(planner, sides);
  const hasTags =
    mode === 'data'
      ? type === DEFAULT_TAGS_TYPE
      : planner.facts.argumentsOf(type)?.has('tags') && !after.lifecycle.ignores('tags_all');
  const tags = hasTags ? differing(planner, sides, (each) => givenByProvider(each, 'tags_all') ?? UNSET) : undefined;
  const ofTags = tags && {
    ...tags,
    path: AttributePath.of('tags_all'),
    verdict: possibly('update', reason('own-tags-may-win')),
  };
  return [...relocations(planner, sides), ...(ofTags ? [ofTags] : [])];
}

/** The settings that differ, of those which say where a provider looks for its resources. */
export function relocations(planner: Planner, sides: readonly [Provider, Provider]): Difference[] {
  const compare = comparing(planner, sides);
  if (differsByNameAlone(sides)) return compare('provider', 'configuration', ({ key }) => string(key));
  return Object.entries(PLACE_SETTINGS).flatMap(([setting, read]) =>
    compare(setting === 'region' ? setting : 'provider', setting, ({ body }) => read(body)),
  );
}

/** We do not know which of its settings say where it looks, so any may give a data source another answer. */
function ofOtherProvider(planner: Planner, sides: readonly [Provider, Provider]): Difference[] {
  const compare = comparing(planner, sides);
  if (differsByNameAlone(sides)) return compare('provider', 'configuration', ({ key }) => string(key));
  const names = new Set(
    sides.flatMap(({ body }) => body?.names() ?? []).filter((name) => !['alias', 'for_each', 'version'].includes(name)),
  );
  const found = [...names].flatMap((name) => compare('provider', name, ({ body }) => settingOf(body, name)));
  // A setting may be a credential.
  return found.map((each) => ({ ...each, before: undefined, after: undefined }));
}

/** With whether each of its blocks is there. */
function settingOf(body: StoredBody | undefined, name: string): Value {
  const presences = body?.blocks(name).map(({ presence }) => presence) ?? [];
  return tuple([(body && memberOfBody(body, name)) ?? UNSET, ...presences]);
}

/** Of a configuration with no block, only the name can be seen. */
function differsByNameAlone([before, after]: readonly [Provider, Provider]): boolean {
  return (!before.body || !after.body) && before.key !== after.key;
}

type Compare = (argument: string, setting: string, valueIn: (provider: Provider) => Value) => Difference[];

function comparing(planner: Planner, sides: readonly [Provider, Provider]): Compare {
  return (argument, setting, valueIn) => {
    const values = differing(planner, sides, valueIn);
    const verdict = possibly('replace', reason('provider-changes', setting));
    return values ? [{ ...values, path: AttributePath.of(argument), verdict }] : [];
  };
}

function differing(
  planner: Planner,
  sides: readonly [Provider, Provider],
  valueIn: (provider: Provider) => Value,
): Pick<Difference, 'before' | 'after'> | undefined {
  const [before, after] = [valueIn(sides[0]), valueIn(sides[1])];
  return planner.relate(before, after) !== 'same' || planner.supposedReach(after) ? { before, after } : undefined;
}

/** What its `provider` block gives a resource for an argument, if anything. */
export function givenByProvider({ body }: Provider, argument: string): Value | undefined {
  if (argument === 'region') return body?.argument('region');
  return argument === 'tags_all' ? argumentInBlock(body, 'default_tags', 'tags') : undefined;
}
