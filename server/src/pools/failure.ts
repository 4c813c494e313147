// Whether the plan and the apply get through a change.
import type { Evaluation } from '../instances/evaluation';
import type { ResourceInstance } from '../instances/resource-instance';
import { isBlind } from '../plan/reason';
import { effectOf, isCertain, pointsToEnd } from '../plan/verdict';
import { blockAt } from '../project/module-tree';
import { PROVIDER_ARGUMENT } from '../providers/unique-names';
import type { Address } from '../terraform/address';
import { Lifecycle } from '../terraform/lifecycle';
import { CLUSTER_NAME_TAKEN, failureOfCluster, isCluster } from './cluster/change';
import type { PlannedChange } from './comparison';

export interface ApplyFailure {
  readonly certain: boolean;
  readonly message: string;
}

/** It holds for an instance that is gone too, as long as its block is there. */
function preventsDestroy({ tree }: Evaluation, address: Address): boolean {
  const declared = blockAt(tree, address)?.declaration;
  return declared !== undefined && Lifecycle.of(declared).preventDestroy;
}

/** Why there is no plan to apply. */
export function planFailureOf(
  change: Pick<PlannedChange, 'address' | 'verdict' | 'after' | 'planner'>,
): ApplyFailure | undefined {
  const { verdict, after, planner } = change;
  const keys = after && planner.unknownKeysOf(after);
  if (keys && !(keys.doubt && isBlind(keys.doubt))) {
    const message = `the plan ${keys.doubt ? 'may fail' : 'fails'}, as a count or for_each is not known until apply`;
    return { certain: !keys.doubt, message };
  }
  return pointsToEnd(verdict) && preventsDestroy(planner.pairing.after, change.address)
    ? { certain: isCertain(verdict), message: 'prevent_destroy stops the plan' }
    : undefined;
}

/** The old one goes before its successor is there, unless the plan never gets that far. */
export function destroysFirst(change: PlannedChange): boolean {
  const { verdict, createsFirst, planner, address } = change;
  if (effectOf(verdict) !== 'replace' || createsFirst) return false;
  return !planFailureOf(change)?.certain && !preventsDestroy(planner.pairing.after, address);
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

/** Whether any replacement of an instance gets as far as creating the successor while the old one is there. */
export function meetsSuccessor({ createsFirst, lifecycle }: ResourceInstance): boolean {
  return createsFirst && !lifecycle.preventDestroy;
}

/** A successor that is created first, and under the same name. No apply gets to that after a plan that fails. */
export function takenName(change: PlannedChange): ApplyFailure | undefined {
  if (!change.createsFirst || !change.keepsName || planFailureOf(change)?.certain) return undefined;
  const message = change.kind?.nameTaken ?? CLUSTER_NAME_TAKEN;
  if (change.keepsName === 'surely') return { certain: isCertain(change.verdict), message };
  const isOtherProvider = change.differences.some(({ path }) => path.top === PROVIDER_ARGUMENT);
  const condition = isOtherProvider ? 'the account stays the same' : 'what is not known comes out as the same name';
  return { certain: false, message: `if ${condition}, ${message}` };
}

/** A sentence to follow the one on the change. */
export function sentenceOn({ certain, message }: ApplyFailure): string {
  return `${certain ? 'Then' : 'If so,'} ${message}.`;
}
