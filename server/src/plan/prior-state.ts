import type { BlockInstance } from '../instances/body-instance';
import type { Evaluation } from '../instances/evaluation';
import type { SelectedProvider } from '../instances/provider-selection';
import { ResourceInstance } from '../instances/resource-instance';
import type { Address, ResourceMode } from '../terraform/address';
import type { AttributePath } from '../terraform/attribute-path';
import type { Lifecycle } from '../terraform/lifecycle';
import type { Trace } from '../values/trace';
import type { Value } from '../values/value';
import type { Planner } from './planner';

/** The arguments and nested blocks that a resource was last applied with. */
export interface StoredBody {
  /** Something that looks absent may not be. */
  readonly damaged: boolean;
  names(): string[];
  /** Whether nested blocks of a type are written, though a `dynamic` may make none. */
  hasBlocks(type: string): boolean;
  argument(name: string): Value | undefined;
  blocks(type: string): readonly StoredBlock[];
}

export type StoredBlock = Pick<BlockInstance, 'presence' | 'forEach' | 'standsForMany'> & { readonly body: StoredBody };

export interface StoredInstance {
  readonly address: Address;
  /** True, or a choice of true and false. */
  readonly presence: Value;
  readonly body: StoredBody;
  /** What it ignored has a live value that `body` does not tell. */
  readonly lifecycle: Pick<Lifecycle, 'ignores' | 'ignoredInside' | 'forgets' | 'damaged'>;
  readonly provider: SelectedProvider<StoredBody>;
  /** The next plan replaces it, whatever the text says. */
  readonly isTainted?: boolean;
  /** For an instance of a state file: the same one in the baseline, and what the state has of an attribute. */
  readonly written?: ResourceInstance | undefined;
  liveAt?(path: AttributePath, origin?: Trace): Value | undefined;
  attribute(name: string): Value;
}

/** What exists before the plan. */
export interface PriorState {
  managedTypes(): readonly string[];
  instancesOfType(type: string, mode: ResourceMode): readonly StoredInstance[];
  /** Those of the managed instances. */
  addressesOfType(type: string): readonly Address[];
  instanceAt(address: Address): StoredInstance | undefined;
  /** The configuration that is taken to have made it. */
  readonly source: Evaluation | undefined;
  /** For a state file, which may hold more or other than `source` says. */
  readonly live?: {
    /** Plans another text against it. */
    replan(edited: Evaluation): Planner;
    isBeyondSight(stored: StoredInstance, address: Address): boolean;
  };
}

/** A configuration taken as applied, with no drift since; or, with none, an empty state. */
export function asApplied(source: Evaluation | undefined): PriorState {
  return {
    managedTypes: () => source?.managedTypes() ?? [],
    instancesOfType: (type, mode) => source?.instancesOfType(type, mode) ?? [],
    addressesOfType: (type) => source?.addressesOfType(type) ?? [],
    instanceAt: (address) => source?.instanceAt(address),
    source,
  };
}

/** The text behind a stored instance. */
export function asWritten(stored: StoredInstance | undefined): ResourceInstance | undefined {
  return stored instanceof ResourceInstance ? stored : stored?.written;
}
