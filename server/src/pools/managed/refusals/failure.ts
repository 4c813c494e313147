// What a refusal does to the apply of one change.
import { editedDifferences, isMadeAnew } from '../../../plan/change';
import { effectOf, isCertain } from '../../../plan/verdict';
import { clusterOf } from '../../cluster/membership';
import { clusterUpdateRefusals, deletionRefusal } from '../../cluster/refusals';
import type { PlannedChange } from '../../comparison';
import { destroysFirst, planFailureOf, type ApplyFailure } from '../../failure';
import { surest, type Grounds, type Refusal } from '../../refusal';
import { mayBeSent } from '../../update-refusal';
import { refusalsOf } from './creation';
import { groupUpdateRefusals } from './updates';

/** Whether the apply of a change asks EKS for what it refuses. */
export function runsInto(change: PlannedChange, { sentWith }: Refusal): 'surely' | 'perhaps' | undefined {
  const sent = editedDifferences(change).filter((each) => sentWith.includes(each.path.top) && mayBeSent(each));
  const verdicts = [...sent, ...(isMadeAnew(change) ? [change] : [])].map(({ verdict }) => verdict);
  return verdicts.some(isCertain) ? 'surely' : verdicts.length > 0 ? 'perhaps' : undefined;
}

/** The worst case of a refusal, as a clause, where the change makes it so. */
export function lossIn(change: PlannedChange): string | undefined {
  if (!destroysFirst(change)) return undefined;
  return `old group ${isCertain(change.verdict) && !planFailureOf(change) ? 'is' : 'may be'} destroyed first, so that failure leaves no nodes`;
}

export function groupFailure(change: PlannedChange): ApplyFailure | undefined {
  const { group, after, verdict, createsFirst } = change;
  if (!group || !after) return undefined;
  const asWritten = refusalsOf(group).flatMap((refusal): Grounds[] => {
    const met = runsInto(change, refusal);
    return met ? [{ cause: refusal.cause, certain: refusal.certain && met === 'surely' }] : [];
  });
  const refused = surest([...refusalsOfCluster(change), ...asWritten, ...groupUpdateRefusals(change)]);
  if (!refused) return undefined;
  const loss = lossIn(change);
  const keeps = effectOf(verdict) === 'replace' && createsFirst && 'old group runs on, as the new one is created first';
  const aftermath = loss ?? keeps;
  return { certain: refused.certain, message: aftermath ? `${refused.cause}; the ${aftermath}` : refused.cause };
}

/** A group that depends on its cluster is made or updated after that, but destroyed before. */
function refusalsOfCluster({ after, planner }: PlannedChange): Grounds[] {
  const cluster = after && clusterOf(after);
  if (!cluster) return [];
  const change = planner.changeOf(cluster);
  const undeleted = deletionRefusal(planner, change);
  // A cluster that creates first is deleted last, when its groups are done. Finding that out walks the whole graph.
  const blocking = undeleted && !cluster.createsFirst ? [undeleted] : [];
  const refusals = [...clusterUpdateRefusals(change), ...blocking];
  if (refusals.length === 0) return [];
  return after.module.evaluation.dependencies.dependsOn(after, cluster) ? refusals : [];
}
