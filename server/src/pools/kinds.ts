import type { Evaluation } from '../instances/evaluation';
import { Planner } from '../plan/planner';
import type { PriorState } from '../plan/prior-state';
import type { Supposition } from '../plan/supposition';
import { MANAGED_GROUP } from './managed/kind';
import type { PoolKind } from './pool-kind';

export const POOL_KINDS: readonly PoolKind[] = [MANAGED_GROUP];

export const POOL_TYPES: readonly string[] = POOL_KINDS.map(({ type }) => type);

const BEHAVIOURS = new Map(POOL_KINDS.map(({ type, behaviour }) => [type, behaviour]));

export function isPoolType(type: string | undefined): boolean {
  return POOL_TYPES.some((each) => each === type);
}

/** The one planner, with what it has to know of pools. */
export function plan(prior: PriorState, configuration: Evaluation, supposition?: Supposition): Planner {
  return new Planner({ prior, configuration, behaviours: BEHAVIOURS, supposition });
}
