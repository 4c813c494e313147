import type { PlannedChange } from '../../pools/comparison';
import { takenName } from '../../pools/failure';
import { offered } from '../../rewrite/fix';
import { replacementWording, type EditDetail } from '../common/edits/occurrences';
import { restoreFix } from '../common/edits/restore';
import { editRule } from '../common/edits/rule';
import { leftRunning } from '../common/wording';
import type { Rule } from '../rule';
import { besideFix } from './beside/fix';
import { createFirstFix } from './fixes';
import { typeOnTemplateFix } from './type-on-template';

const WORDING = replacementWording(orderOf);
/** A fix that adds resources costs more to try than the comparison did, so a long report goes without those. */
const MOST_TO_REBUILD = 10;

export const editReplacesGroup: Rule<EditDetail> = {
  id: 'edit-replaces-group',
  summary: 'Against the baseline, a node group is replaced.',
  reports: { of: 'pool', effects: [WORDING.effect] },
  ...editRule(WORDING, ({ group, after }) => group !== undefined && after !== undefined),

  fixes(occurrences, context) {
    const details = occurrences.map(({ detail }) => detail);
    const [first] = details;
    if (!first) return [];
    const changes = [...new Set(details.map(({ change }) => change))];
    const isOneOfFew = context.countOf(editReplacesGroup.id) <= MOST_TO_REBUILD;
    return offered(
      isOneOfFew ? besideFix(details, context) : undefined,
      createFirstFix(first.change, context),
      isOneOfFew ? typeOnTemplateFix(changes, context) : undefined,
      restoreFix(first),
    );
  },
};

function orderOf(change: PlannedChange): string {
  const [{ createsFirst }, taken] = [change, takenName(change)];
  if (!createsFirst) return 'The old nodes go before the new ones exist.';
  if (taken) return `It is created first, so ${taken.message}.`;
  return leftRunning(change, 'group') ?? 'The new nodes come up first, then every pod moves.';
}
