import type { BodyInstance } from '../instances/body-instance';
import type { ResourceInstance } from '../instances/resource-instance';
import type { AttributePath } from '../terraform/attribute-path';
import type { Guard } from '../values/choice';
import type { Value } from '../values/value';
import type { Difference } from './change';
import type { Planner } from './planner';
import type { StoredBody, StoredInstance } from './prior-state';

/** Where the plan for a type of resource does not follow from its arguments one by one. */
export interface ResourceBehaviour<Drift extends Difference = Difference> {
  /** By default, to every resource of the type. */
  appliesTo?(instance: ResourceInstance): boolean;
  /** What every plan shows, because the cloud stores something other than what is written. */
  drifts?(instance: ResourceInstance): readonly Drift[];
  /**
   * The arguments of a nested block of which one has to be sent for the cloud to store it. Undefined if it always
   * does.
   */
  storedFor?(path: AttributePath, block: StoredBody): readonly string[] | undefined;
  /** The values to compare in a nested block whose arguments say one thing in several ways; otherwise undefined. */
  lineUp?(blocks: BlockPair): ArgumentPair[] | undefined;
  /** Whether `refine` can find that new nodes change where no plan shows a difference. */
  readonly changesUnplanned?: boolean;
  /** What an edit does to an instance though this plan does not show it, given the differences that it does show. */
  beyondPlan?(planner: Planner, after: ResourceInstance, edited: readonly Difference[]): Difference[];
  /** Has the last word on a difference, and may find that it is none. */
  refine?(
    difference: Difference,
    before: StoredInstance,
    after: ResourceInstance,
    planner: Planner,
  ): Difference | undefined;
}

/** One nested block, before and after, wherever a guard holds. */
export interface BlockPair {
  readonly planner: Planner;
  readonly path: AttributePath;
  readonly before: StoredBody;
  readonly after: BodyInstance;
  /** The resources that hold them. The earlier one has no text if only a state has it. */
  readonly owners: readonly [before: ResourceInstance | undefined, after: ResourceInstance];
  readonly guard: Guard;
}

export type ArgumentPair = readonly [name: string, before: Value | undefined, after: Value | undefined];

export function applies(behaviour: ResourceBehaviour | undefined, instance: ResourceInstance): boolean {
  return behaviour !== undefined && (behaviour.appliesTo?.(instance) ?? true);
}

export function driftsBy<Drift extends Difference>(
  behaviour: ResourceBehaviour<Drift> | undefined,
  instance: ResourceInstance,
): readonly Drift[] {
  if (!behaviour?.drifts || instance.declaration.mode !== 'managed' || !applies(behaviour, instance)) return [];
  return behaviour.drifts(instance);
}
