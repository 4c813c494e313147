// What a unit takes from outside its files: other units' outputs, and feature flags.
import { relative, resolve } from '../files/paths';
import { blocksOfType } from '../syntax/walk';
import { markDeeply } from '../values/provenance';
import { shorten, termOf } from '../values/term';
import { Mark } from '../values/trace';
import { isNull, outOfSight } from '../values/unknown';
import { isFalse, isTrue, object, UNSET, type Unknown, type Value } from '../values/value';
import type { Config, Written } from './config';
import { deepMerge } from './merging';

/** The `dependency` object, or with `only` just that member of it. */
export function dependenciesOf(unit: Config, only?: string): Value {
  const labels = [...unit.mergedBlocks((body) => blocksOfType(body, 'dependency')).keys()];
  const wanted = labels.filter((label) => label === (only ?? label));
  return object(new Map(wanted.map((label) => [label, object(new Map([['outputs', outputsOf(unit, label)]]))])));
}

/** The blocks that make up one dependency, weakest first. Only a deep merge keeps more than one. */
function blocksOf(unit: Config, label: string): Written[] {
  const own = (config: Config): Written[] =>
    blocksOfType(config.file.body, 'dependency').flatMap((node) =>
      node.labels[0]?.text === label ? { config, node } : [],
    );
  return unit.mergedWith(own, (weaker, stronger, strategy) =>
    strategy === 'deep' || stronger.length === 0 ? [...weaker, ...stronger] : stronger,
  );
}

/** They come from the other unit's state, so they stay the same while they are read from the same unit. */
function outputsOf(unit: Config, label: string): Value {
  const blocks = blocksOf(unit, label);
  const all = (name: string): Value[] => blocks.flatMap(({ config, node }) => config.argument(node, name) ?? []);
  const last = (name: string): Value => all(name).at(-1) ?? UNSET;
  const isSkipped = isTrue(last('skip_outputs')) || isFalse(last('enabled'));
  const mocks = isSkipped ? all('mock_outputs') : [];
  if (mocks.length > 0) return mocks.reduceRight((stronger, weaker) => deepMerge(weaker, stronger));
  const path = last('config_path');
  const { folder } = unit.position;
  const target = path.kind === 'string' ? relative(unit.reading.repository, resolve(folder, path.value)) : termOf(path);
  const output = (...names: string[]): Unknown => ({
    ...outOfSight([`dependency.${label}.outputs`, ...names].join('.')),
    term: shorten([`outputs of ${target}`, ...names].join('.')),
    trace: path.trace,
  });
  return { ...output(), excludes: isNull, member: output };
}

/** A run may set any flag, so a default is only the likely value. */
export function featuresOf(unit: Config): Value {
  const flags = [...unit.mergedBlocks((body) => blocksOfType(body, 'feature'))].map(([label, { config, node }]) => {
    const fallback = config.argument(node, 'default');
    const value = fallback ? markDeeply(fallback, Mark.rootDefault) : outOfSight(`feature.${label}.value`);
    return [label, object(new Map([['value', value]]))] as const;
  });
  return object(new Map(flags));
}
