// A provider's resource type in a few lines, with rules that the generator has to find out.
import { isDeepStrictEqual } from 'node:util';
import type { Complaint, ResourceType } from '../../tools/provider-facts/provider-client';
import { blockFromWire, type ValueType, type WireBlock } from '../../tools/provider-facts/schema';
import { isUnknown, type Fields, type Step } from '../../tools/provider-facts/values';

type Flag = 'required' | 'computed' | 'writeOnly';

export const attribute = (name: string, type: ValueType = 'string', ...flags: Flag[]) => ({
  name,
  type: JSON.stringify(type),
  required: flags.includes('required'),
  optional: !flags.includes('required'),
  computed: flags.includes('computed'),
  writeOnly: flags.includes('writeOnly'),
});

export const block = (name: string, inside: Partial<WireBlock>, { nesting = 2, minItems = 0, maxItems = 1 } = {}) => ({
  name,
  nesting,
  minItems,
  maxItems,
  block: { attributes: [], blocks: [], ...inside },
});

export interface Behaviour extends Partial<WireBlock> {
  /** The paths that it reports, whether or not they changed. It may throw. */
  replaces?: (prior: Fields, planned: Fields) => Step[][];
  plans?: (proposed: Fields, prior: Fields) => Fields;
  refuses?: (proposed: Fields) => string | false;
  validates?: (config: Fields) => Complaint[];
  asksAws?: (prior: Fields, planned: Fields) => boolean;
}

export function fakeResource({ attributes = [], blocks = [], ...behaviour }: Behaviour): ResourceType {
  return {
    schema: blockFromWire({ attributes, blocks }),
    validate: async (config) => behaviour.validates?.(config) ?? [],
    plan: async (prior, proposed) => {
      const refusal = behaviour.refuses?.(proposed);
      if (refusal) return { text: refusal, argument: '' };
      const planned = behaviour.plans?.(proposed, prior) ?? proposed;
      const requiresReplace = behaviour.replaces?.(prior, planned) ?? [];
      return { planned, requiresReplace, legacy: true, awsCalls: Number(behaviour.asksAws?.(prior, planned) ?? 0) };
    },
  };
}

export function changed(name: string, prior: Fields, planned: Fields): boolean {
  return isUnknown(planned[name]) || !isDeepStrictEqual(prior[name], planned[name]);
}
