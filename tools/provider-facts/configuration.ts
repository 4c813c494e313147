// Builds the values that Terraform would send: a configuration, and the new state that it proposes.
import { isDeepStrictEqual } from 'node:util';
import type { Samples } from './samples';
import type { Block, NestedBlock, ValueType } from './schema';
import { isFields, isList, isUnknown } from './values';
import type { Fields, Value } from './values';

/** Values by dotted path, for attributes and for whole blocks. */
export type Settings = ReadonlyMap<string, Value>;

export function emptyBlock(block: Block): Fields {
  return Object.fromEntries([
    ...block.attributes.map(({ name }) => [name, null]),
    ...block.blocks.map((nested) => [nested.name, asBlocks(nested, [])]),
  ]);
}

export function asBlocks(block: NestedBlock, instances: readonly Value[]): Value {
  return block.nesting === 'single' ? (instances[0] ?? null) : instances;
}

function instancesIn(blocks: Value | undefined): Fields[] {
  return (isList(blocks) ? blocks : [blocks]).filter(isFields);
}

/** What the schema requires, taken from the samples of that number, and the settings with the blocks that hold them. */
export function configure(block: Block, settings: Settings, samples: Samples, sample = 0): Fields {
  const fields: Record<string, Value> = {};
  for (const { name, path, type, required } of block.attributes) {
    const setting = settings.get(path);
    fields[name] = setting !== undefined ? setting : required ? samples.value(path, type, sample) : null;
  }
  for (const nested of block.blocks) {
    const setting = settings.get(nested.path);
    const needed = nested.minItems > 0 || [...settings.keys()].some((path) => path.startsWith(`${nested.path}.`));
    fields[nested.name] =
      setting !== undefined ? setting : asBlocks(nested, needed ? [configure(nested, settings, samples, sample)] : []);
  }
  return fields;
}

/** Terraform's rule: the configuration, with the prior value of each computed attribute that it leaves out. */
export function propose(block: Block, prior: Fields | undefined, config: Fields): Fields {
  if (!prior) return config;
  const fields = { ...config };
  for (const { name, computed } of block.attributes) {
    if (computed && config[name] === null) fields[name] = prior[name] ?? null;
  }
  for (const nested of block.blocks) {
    const before = instancesIn(prior[nested.name]);
    const proposed = instancesIn(config[nested.name]).map((instance, index) =>
      nested.nesting === 'set'
        ? (before.find((each) => isDeepStrictEqual(propose(nested, each, instance), each)) ?? instance)
        : propose(nested, before[index], instance),
    );
    fields[nested.name] = asBlocks(nested, proposed);
  }
  return fields;
}

/** The state that applying a plan could leave. The older SDK stores a zero value where the framework stores null. */
export function applied(block: Block, planned: Fields, legacy: boolean): Fields {
  const fields = { ...planned };
  for (const { name, type } of block.attributes) {
    const value = planned[name] ?? null;
    fields[name] = isUnknown(value) && legacy ? zeroOf(type) : withoutUnknowns(value);
  }
  for (const nested of block.blocks) {
    const instances = instancesIn(planned[nested.name]).map((instance) => applied(nested, instance, legacy));
    fields[nested.name] = asBlocks(nested, instances);
  }
  return fields;
}

function withoutUnknowns(value: Value): Value {
  if (isList(value)) return value.map(withoutUnknowns);
  if (!isFields(value)) return isUnknown(value) ? null : value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, withoutUnknowns(each)]));
}

function zeroOf(type: ValueType): Value {
  if (typeof type === 'string') return { string: '', number: 0, bool: false, dynamic: null }[type];
  return { list: [], set: [], map: {}, object: null }[type[0]];
}
