import { offered } from '../../rewrite/fix';
import { occurrencesOf, replacementWording, type EditDetail } from '../common/edits/occurrences';
import { restoreFix } from '../common/edits/restore';
import type { Rule } from '../rule';

const WORDING = replacementWording(({ createsFirst }) =>
  createsFirst ? 'The new one is created first.' : 'The old one is destroyed first.',
);

export const editReplacesResource: Rule<EditDetail> = {
  id: 'edit-replaces-resource',
  summary: 'With scope "all": against the baseline, an AWS resource other than a node group is replaced.',

  *check({ comparison }) {
    for (const change of comparison?.changes ?? []) {
      if (comparison && !change.group && change.after) yield* occurrencesOf(comparison, change, WORDING);
    }
  },

  fixesAreManual: true,
  fixes: ([first]) => offered(first && restoreFix(first.detail)),
};
