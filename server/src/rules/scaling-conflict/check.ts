import { sizeRefusals, type SizeRefusal } from '../../pools/managed/refusals/sizes';
import type { NodeGroup } from '../../pools/node-group';
import { sizeIn } from '../../pools/refusal';
import { offered } from '../../rewrite/fix';
import { isSensitive } from '../../values/provenance';
import { refusedGroups } from '../common/refusals';
import { setConstant } from '../common/set-constant';
import type { Rule } from '../rule';

export const scalingConflict: Rule<SizeRefusal> = {
  id: 'scaling-conflict',
  summary: 'Sizes that contradict one another pass the plan, and EKS refuses them.',
  explains: ['refusal'],
  check: (context) => refusedGroups(context, sizeRefusals),
  fixesAreManual: true,

  fixes([first], context) {
    if (!first?.detail.nearest) return [];
    const { group } = first.detail;
    const rewrite = setConstant(
      group,
      { block: 'scaling_config', argument: 'desired_size', textFor: nearest },
      context,
    );
    const cost = first.detail.sparesLive ? 'a new group starts with that many nodes' : 'the group gets that many nodes';
    return offered(rewrite?.toFix('set-desired-size', `Set desired_size to ${nearest(group)} (${cost})`, 'manual'));
  },
};

function nearest(group: NodeGroup): string | undefined {
  const size = sizeRefusals(group)[0]?.nearest;
  return size && !isSensitive(size) ? String(sizeIn(size)) : undefined;
}
