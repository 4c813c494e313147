import { editedDifferences, replacingPaths, type Difference } from '../../plan/change';
import { isCertain } from '../../plan/verdict';
import type { PlannedChange } from '../../pools/comparison';
import { MANAGED_GROUP } from '../../pools/managed/kind';
import { isAlwaysBlank } from '../../values/blanks';
import type { EditDetail, Wording } from '../common/edits/occurrences';
import { editRule } from '../common/edits/rule';
import { rollingSentence } from '../common/wording';
import type { Rule } from '../rule';

const WORDING: Wording = {
  effect: 'roll',
  severity: () => 'info',
  aftermath: (change) =>
    rollingSentence(change.kind) +
    (dropsTemplate(change)
      ? ' That does not detach the launch template, so every later plan shows the update again.'
      : ''),
};

export const editRollsNodes: Rule<EditDetail> = {
  id: 'edit-rolls-nodes',
  summary: 'Against the baseline, the plan says "update in-place" but every node is recycled.',
  reports: { of: 'pool', effects: [WORDING.effect] },
  // A replacement says more, and takes the nodes anyway.
  ...editRule(WORDING, (change) => change.group !== undefined && replacingPaths(change).length === 0),
};

function dropsTemplate(change: PlannedChange): boolean {
  const isDropped = ({ path, after, verdict }: Difference): boolean =>
    path.dotted === 'launch_template' && isAlwaysBlank(after) && isCertain(verdict);
  return change.group?.kind === MANAGED_GROUP && editedDifferences(change).some(isDropped);
}
