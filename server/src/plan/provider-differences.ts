import { argumentOrNull } from '../instances/body-instance';
import { DEFAULT_TAGS_TYPE } from '../instances/default-tags';
import { givenByProvider, PLACE_SETTINGS, REGION } from '../instances/provider-place';
import type { SelectedProvider } from '../instances/provider-selection';
import type { ResourceInstance } from '../instances/resource-instance';
import { isAws } from '../providers/type-names';
import { PROVIDER_ARGUMENT } from '../providers/unique-names';
import { AttributePath } from '../terraform/attribute-path';
import { isFilled } from '../values/blanks';
import { branchesOf } from '../values/choice';
import { string, tuple, UNSET, type Value } from '../values/value';
import { memberOfBody } from './block-values';
import type { Difference } from './change';
import type { Planner } from './planner';
import type { StoredBody, StoredInstance } from './prior-state';
import { reason } from './reason';
import { possibly } from './verdict';

type Provider = SelectedProvider<StoredBody>;
type Settings = Readonly<Record<string, (body: StoredBody | undefined) => Value>>;

const PROVIDER = AttributePath.of(PROVIDER_ARGUMENT);

/** What an edit of its `provider` block, or the choice of another, does to a resource. */
export function providerDifferences(planner: Planner, before: StoredInstance, after: ResourceInstance): Difference[] {
  const { mode, type } = after.declaration;
  if (mode !== 'data' && !isAws(type)) return [];
  const sides = [before.provider, after.provider] as const;
  if (!isAws(type)) return ofOtherProvider(planner, sides);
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
  const hasOwnRegion = (): boolean =>
    after.factOf({ dotted: REGION })?.optionalComputed === true &&
    [before, after].every(({ body }) => branchesOf(argumentOrNull(body, REGION)).every(isFilled));
  const moves = relocations(planner, sides).filter(({ path }) => path.top !== REGION || !hasOwnRegion());
  return [...moves, ...(ofTags ? [ofTags] : [])];
}

/** The settings that differ, of those which say where a provider looks for its resources. */
export function relocations(planner: Planner, sides: readonly [Provider, Provider]): Difference[] {
  return settingDifferences(planner, sides, PLACE_SETTINGS);
}

/** We do not know which of its settings say where it looks, so any may give a data source another answer. */
function ofOtherProvider(planner: Planner, sides: readonly [Provider, Provider]): Difference[] {
  const names = new Set(
    sides.flatMap(({ body }) => body?.names() ?? []).filter((name) => !['alias', 'for_each', 'version'].includes(name)),
  );
  const settings: Settings = Object.fromEntries([...names].map((name) => [name, (body) => settingOf(body, name)]));
  const found = settingDifferences(planner, sides, settings);
  // A setting may be a credential.
  return found.map((each) => ({ ...each, path: PROVIDER, before: undefined, after: undefined }));
}

/** With whether each of its blocks is there. */
function settingOf(body: StoredBody | undefined, name: string): Value {
  const presences = body?.blocks(name).map(({ presence }) => presence) ?? [];
  return tuple([(body && memberOfBody(body, name)) ?? UNSET, ...presences]);
}

function settingDifferences(planner: Planner, sides: readonly [Provider, Provider], settings: Settings): Difference[] {
  const compare = (setting: string, valueIn: (provider: Provider) => Value): Difference[] => {
    const values = differing(planner, sides, valueIn);
    const path = setting === REGION ? AttributePath.of(REGION) : PROVIDER;
    return values ? [{ ...values, path, verdict: possibly('replace', reason('provider-changes', setting)) }] : [];
  };
  // Of a configuration with no block, only the name can be seen.
  if (sides.some(({ body }) => !body) && sides[0].key !== sides[1].key)
    return compare('configuration', ({ key }) => string(key));
  return Object.entries(settings).flatMap(([setting, read]) => compare(setting, ({ body }) => read(body)));
}

function differing(
  planner: Planner,
  sides: readonly [Provider, Provider],
  valueIn: (provider: Provider) => Value,
): Pick<Difference, 'before' | 'after'> | undefined {
  const [before, after] = [valueIn(sides[0]), valueIn(sides[1])];
  return planner.relate(before, after) !== 'same' || planner.supposedReach(after) ? { before, after } : undefined;
}
