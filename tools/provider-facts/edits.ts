// The changes that are tried on each argument. Rules that depend on the values or the direction show as a mix of answers.
import { asBlocks, configure } from './configuration';
import type { Samples } from './samples';
import type { Argument, Attribute, NestedBlock } from './schema';
import { differs, isFields, isList, UNKNOWN } from './values';
import type { Value } from './values';

export interface Edit {
  readonly argument: Argument;
  /** Edits of the same name, on different arguments, can share a plan. */
  readonly name: string;
  readonly from: Value;
  readonly to: Value;
}

type Pairs = Record<string, readonly [from: Value, to: Value]>;

export function editsOf(argument: Argument, samples: Samples): Edit[] {
  const pairs = argument.kind === 'block' ? blockPairs(argument, samples) : attributePairs(argument, samples);
  return Object.entries(pairs)
    .filter(([, [from, to]]) => differs(from, to))
    .flatMap(([name, [from, to]]) => [
      { argument, name, from, to },
      ...(to === UNKNOWN ? [] : [{ argument, name: `undo ${name}`, from: to, to: from }]),
    ]);
}

function attributePairs({ path, type, required, writeOnly }: Attribute, samples: Samples): Pairs {
  // Its value is in no state and no plan, so no plan can show what changing it does.
  if (writeOnly) return {};
  const sample = (index: number): Value => samples.value(path, type, index);
  const [first, second] = [sample(0), sample(1)];
  const pairs: Pairs = { change: [first, second], unknown: [first, UNKNOWN] };
  // The older SDK does not tell false from null, so setting false would only add noise.
  if (!required) pairs.set = [null, first];
  if (!required && type !== 'bool') pairs['set another'] = [null, second];
  if (type !== 'dynamic' && isList(first) && isList(second) && differs(first, second)) {
    pairs.grow = [first, [...first, ...second]];
  } else if (type[0] === 'map' && isFields(first) && isFields(second)) {
    pairs.grow = [first, { ...first, other: second.key ?? null }];
  }
  for (let index = 2; index < samples.count(path); index++) {
    pairs[`change to ${index}`] = [first, sample(index)];
    pairs[`step to ${index}`] = [sample(index - 1), sample(index)];
  }
  return pairs;
}

function blockPairs(block: NestedBlock, samples: Samples): Pairs {
  const optional = block.attributes.filter(
    (attribute) => attribute.optional && !attribute.writeOnly && attribute.name !== 'tags_all',
  );
  const filled = (sample: number): Value => {
    const settings = new Map(optional.map(({ path, type }) => [path, samples.value(path, type, sample)]));
    return configure(block, settings, samples, sample);
  };
  const [none, one] = [asBlocks(block, []), asBlocks(block, [filled(0)])];
  const pairs: Pairs = {};
  if (block.minItems === 0) pairs.add = [none, one];
  if (block.minItems === 0 && optional.length > 0) {
    pairs['add bare'] = [none, asBlocks(block, [configure(block, new Map(), samples)])];
  }
  if (block.repeats && differs(filled(0), filled(1))) pairs['add second'] = [one, [filled(0), filled(1)]];
  return pairs;
}
