import { asWritten, type StoredInstance } from '../../plan/prior-state';
import { effectOf } from '../../plan/verdict';
import type { Comparison, PlannedChange } from '../../pools/comparison';
import { offered } from '../../rewrite/fix';
import { destructionOf } from '../common/edits/loss';
import { movedFix, type Renaming } from '../common/edits/moved-fix';
import type { Wording } from '../common/edits/occurrences';
import { successorsIn } from '../common/edits/renames';
import type { Occurrence, Rule, Severity } from '../rule';

const severityOf = (): Severity => 'warning';

export const editDestroysGroup: Rule<Renaming | undefined> = {
  id: 'edit-destroys-group',
  summary: "Against the baseline, a node group's address is gone and no moved or removed block keeps it.",
  reports: { of: 'pool', effects: ['destroy'] },

  *check({ comparison }) {
    if (!comparison) return;
    for (const change of comparison.changes) {
      const { verdict, kind, before } = change;
      if (effectOf(verdict) === 'destroy' && kind && before) yield occurrenceFor(comparison, change, before);
    }
  },

  severityOf,
  fixesAreManual: true,
  fixes(occurrences, context) {
    const renames = occurrences.flatMap(({ detail }) => detail ?? []);
    return renames.length > 0 ? offered(movedFix(renames, context)) : [];
  },
};

function occurrenceFor(
  comparison: Comparison,
  change: PlannedChange,
  stored: StoredInstance,
): Occurrence<Renaming | undefined> {
  const [before, group] = [asWritten(stored), successorsIn(comparison).get(change)];
  const isInSameBlock = !group?.entry?.item && group?.resource.declaration.key === before?.declaration.key;
  const successor = group && { address: group.address, at: isInSameBlock ? undefined : group.declaredAt };
  const order = group ? 'Nothing makes the old nodes wait for the new ones.' : 'Every pod on it is evicted.';
  const wording: Wording = { effect: 'destroy', severity: severityOf, aftermath: () => order };
  return {
    ...destructionOf(change, { stored, thing: 'group', successor }, wording),
    detail: group && before && { comparison, before, after: group.resource, group },
  };
}
