import { editedDifferences } from '../../plan/change';
import { effectOf } from '../../plan/verdict';
import { offered } from '../../rewrite/fix';
import { occurrencesOf, type EditDetail, type Wording } from '../common/edits/occurrences';
import { restoreFix } from '../common/edits/restore';
import type { Rule } from '../rule';

const WORDING: Wording = {
  effect: 'roll',
  severity: 'info',
  consequence: ({ names }, certain) => `This edit ${certain ? 'rolls' : 'may roll'} every node of ${names}`,
  aftermath: () => 'The plan says "update in-place", and EKS drains each node once its successor is up.',
};

export const editRollsNodes: Rule<EditDetail> = {
  id: 'edit-rolls-nodes',
  summary: 'Against the baseline, the plan says "update in-place" but every node is recycled.',

  *check({ comparison }) {
    for (const change of comparison?.changes ?? []) {
      // A replacement says more, and takes the nodes anyway.
      const isKept = editedDifferences(change).every(({ verdict }) => effectOf(verdict) !== 'replace');
      if (comparison && change.group && isKept) yield* occurrencesOf(comparison, change, WORDING);
    }
  },

  fixesAreManual: true,
  fixes: ([first]) => offered(first && restoreFix(first.detail)),
};
