import type { PlannedChange } from '../../../pools/comparison';
import { offered } from '../../../rewrite/fix';
import type { Rule } from '../../rule';
import { occurrencesOf, type EditDetail, type Wording } from './occurrences';
import { restoreFix } from './restore';

/** Reports the edits behind some of a comparison's changes, and offers to undo them. */
export function editRule(
  wording: Wording,
  concerns: (change: PlannedChange) => boolean,
): Omit<Rule<EditDetail>, 'id' | 'summary'> {
  return {
    *check({ comparison }) {
      if (!comparison) return;
      for (const change of comparison.changes) if (concerns(change)) yield* occurrencesOf(comparison, change, wording);
    },
    severityOf: wording.severity,
    fixesAreManual: true,
    fixes: ([first]) => offered(first && restoreFix(first.detail)),
  };
}
