// Whether the plan and the apply get through a change.
import type { ResourceChange } from '../plan/change';
import type { Planner } from '../plan/planner';
import { isBlind } from '../plan/reason';
import { isCertain, pointsToEnd } from '../plan/verdict';
import { blockAt } from '../project/module-tree';
import { Lifecycle } from '../terraform/lifecycle';
import { CLUSTER_NAME_TAKEN, failureOfCluster, isCluster } from './cluster/change';
import type { PlannedChange } from './comparison';
import { collides } from './naming';

export interface ApplyFailure {
  readonly certain: boolean;
  readonly message: string;
}

/** It holds for an instance that is gone too, as long as its block is there. */
function isPrevented(planner: Planner, { address, verdict }: ResourceChange): boolean {
  const declared = blockAt(planner.pairing.after.tree, address)?.declaration;
  return declared !== undefined && Lifecycle.of(declared).preventDestroy && pointsToEnd(verdict);
}

/** Why there is no plan to apply. */
export function planFailureOf(change: ResourceChange & Pick<PlannedChange, 'planner'>): ApplyFailure | undefined {
  const { verdict, after, planner } = change;
  const keys = after && planner.unknownKeysOf(after);
  if (keys && !(keys.doubt && isBlind(keys.doubt))) {
    const message = `the plan ${keys.doubt ? 'may fail' : 'fails'}, as a count or for_each is not known until apply`;
    return { certain: !keys.doubt, message };
  }
  return isPrevented(planner, change)
    ? { certain: isCertain(verdict), message: 'prevent_destroy stops the plan' }
    : undefined;
}

/** Why the plan or the apply does not get through a change. */
export function failureOf(change: PlannedChange): ApplyFailure | undefined {
  return planFailureOf(change) ?? refusalOf(change);
}

function refusalOf(change: PlannedChange): ApplyFailure | undefined {
  const { group } = change;
  const taken = takenName(change);
  if (isCluster(change)) return taken ?? failureOfCluster(change);
  return taken?.certain ? taken : (group?.kind.refusalOf?.(change) ?? taken);
}

/** A successor that is created first, and under the same name. */
export function takenName(change: PlannedChange): ApplyFailure | undefined {
  if (!collides(change)) return undefined;
  const message = change.kind?.nameTaken ?? CLUSTER_NAME_TAKEN;
  if (change.keepsName === 'surely') return { certain: isCertain(change.verdict), message };
  return { certain: false, message: `if what is not yet known comes out as before, ${message}` };
}
