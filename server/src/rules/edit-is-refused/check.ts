import type { ResourceInstance } from '../../instances/resource-instance';
import { alterationsOf } from '../../plan/alterations';
import { blame } from '../../plan/blame';
import { editedDifferences } from '../../plan/change';
import { isCluster } from '../../pools/cluster/change';
import { clusterUpdateRefusals } from '../../pools/cluster/refusals';
import type { Comparison, PlannedChange } from '../../pools/comparison';
import { isInDoubt } from '../../pools/evidence';
import { MANAGED_GROUP } from '../../pools/managed/kind';
import { groupUpdateRefusals } from '../../pools/managed/refusals/updates';
import type { UpdateRefusal } from '../../pools/update-refusal';
import { offered } from '../../rewrite/fix';
import { subjectOfChange, type EditDetail } from '../common/edits/occurrences';
import { restoreFix } from '../common/edits/restore';
import { whereWritten } from '../common/finding-places';
import { lossSentence } from '../common/refusals';
import type { Occurrence, Rule, Severity } from '../rule';

const severityOf = (certain: boolean): Severity => (certain ? 'error' : 'warning');

export const editIsRefused: Rule<EditDetail | undefined> = {
  id: 'edit-is-refused',
  summary: 'Against the baseline, the plan passes and EKS refuses the change to a live group or cluster.',

  *check({ comparison }) {
    if (!comparison) return;
    for (const change of comparison.changes.filter(({ group }) => group?.kind === MANAGED_GROUP))
      for (const refusal of groupUpdateRefusals(change)) yield occurrenceOf(comparison, change, refusal);
    for (const change of comparison.changes.filter(isCluster))
      for (const refusal of clusterUpdateRefusals(change)) yield occurrenceOf(comparison, change, refusal);
  },

  severityOf,
  fixesAreManual: true,
  fixes: ([first]) => offered(first?.detail && restoreFix(first.detail)),
};

function occurrenceOf(
  comparison: Comparison,
  change: PlannedChange,
  refusal: UpdateRefusal,
): Occurrence<EditDetail | undefined> {
  const { group, planner } = change;
  const { difference, value, cause, remedy } = refusal;
  const resource = change.after as ResourceInstance;
  const certain = refusal.certain && !isInDoubt(resource);
  const { about, name, declared } = subjectOfChange(change);
  const found = difference && blame(planner, change, difference, declared);
  const sentences = [`${cause}.`, remedy, group && lossSentence(change)].filter(Boolean).join(' ');
  return {
    about,
    at: found?.at ?? (group ? whereWritten(group, value) : declared),
    severity: severityOf(certain),
    certain,
    message: ({ names }) =>
      `This edit passes the plan and ${certain ? 'fails' : 'may fail'} to apply to ${names}: ${sentences}`,
    related: [{ ...declared, message: `EKS ${certain ? 'refuses' : 'may refuse'} to update ${name}.` }],
    // EKS may refuse a value for what stands beside it, so the whole change counts.
    alterations: () => [
      { name: difference?.path.dotted ?? '', after: value },
      ...editedDifferences(change).flatMap((each) => alterationsOf(each)),
    ],
    detail: found && { comparison, change, blame: found },
  };
}
