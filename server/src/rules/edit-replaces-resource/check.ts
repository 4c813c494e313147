import { isCluster } from '../../pools/cluster/change';
import { replacementWording, type EditDetail } from '../common/edits/occurrences';
import { editRule } from '../common/edits/rule';
import { leftRunning } from '../common/wording';
import type { Rule } from '../rule';

const WORDING = replacementWording(
  (change) =>
    leftRunning(change, 'one') ??
    (change.createsFirst ? 'The new one is created first.' : 'The old one is destroyed first.'),
);

export const editReplacesResource: Rule<EditDetail> = {
  id: 'edit-replaces-resource',
  summary: 'With scope "all": against the baseline, an AWS resource other than a node group or a cluster is replaced.',
  ...editRule(WORDING, (change) => !change.group && !isCluster(change) && change.after !== undefined),
};
