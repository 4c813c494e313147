// A cluster is no pool, but losing it is worse than losing any.
import type { ResourceInstance } from '../../instances/resource-instance';
import { isStanding, type ResourceChange } from '../../plan/change';
import { asWritten } from '../../plan/prior-state';
import { effectOf, endsInstance } from '../../plan/verdict';
import { CLUSTER_TYPE } from '../../providers/eks-cluster';
import { isUnitCall } from '../../terraform/address';
import { isSensitive } from '../../values/provenance';
import type { PlannedChange } from '../comparison';
import type { ApplyFailure } from '../failure';
import { surest } from '../refusal';
import { clusterUpdateRefusals, deletionRefusal } from './refusals';

export const CLUSTER_NAME_TAKEN = 'the apply fails with a 409, as the new cluster keeps the name';

export function isCluster({ address }: Pick<ResourceChange, 'address'>): boolean {
  return address.type === CLUSTER_TYPE;
}

/** The edit may replace or destroy it, or EKS may refuse its update. Nothing milder is told in the default scope. */
export function endangersCluster(change: ResourceChange): boolean {
  return (endsInstance(change.verdict.atMost) && !isStanding(change)) || clusterUpdateRefusals(change).length > 0;
}

/** Its name in EKS where the text gives that; otherwise the name of the call that makes it, or its label. */
export function labelOfCluster(cluster: ResourceInstance, isSecret = isSensitive): string {
  const name = cluster.body.argument('name');
  if (name?.kind === 'string' && name.value !== '' && !isSecret(name)) return name.value;
  const call = cluster.module.call?.declaration;
  return (call && !isUnitCall(call) ? call : cluster.declaration).name;
}

/** The live cluster is the one at stake, so its name counts. */
export function labelOfChanged({ before, after, address }: ResourceChange): string {
  const cluster = asWritten(before) ?? after;
  return cluster ? labelOfCluster(cluster) : address.text;
}

/** Why EKS does not let a change of a cluster through. */
export function failureOfCluster(change: PlannedChange): ApplyFailure | undefined {
  const kept = deletionRefusal(change.planner, change);
  if (kept) return { certain: kept.certain, message: `the apply fails, as ${kept.cause}` };
  // The change is told as a replacement if it may be one. The refusal is of the other case, and has its own finding.
  const refused = effectOf(change.verdict) === 'replace' ? undefined : surest(clusterUpdateRefusals(change));
  return refused && { certain: refused.certain, message: refused.cause };
}
