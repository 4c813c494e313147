// An EKS managed node group. docs/proofs.md names the proof of each special case.
import { withDoubt, type Difference } from '../../plan/change';
import type { StoredInstance } from '../../plan/prior-state';
import { reason } from '../../plan/reason';
import { NODE_GROUP_TYPE } from '../../providers/eks-node-group';
import { nameArgumentsOf } from '../../providers/unique-names';
import { withNamingSwitch } from '../naming-switch';
import type { PoolKind } from '../pool-kind';
import { aliasOf, lineUpTemplates, rollIfValueMoves } from '../templates/template-version';
import { DESIRED_SIZE, groupDrifts, SSH_KEY } from './drifts';
import { laterRoll } from './later-roll';
import { profileOf } from './profile';
import { groupFailure } from './refusals/failure';
import { SCALE } from './refusals/updates';

export const [NAME_ARGUMENT, PREFIX_ARGUMENT] = nameArgumentsOf(NODE_GROUP_TYPE);

export const MANAGED_GROUP: PoolKind = {
  id: 'node-group',
  type: NODE_GROUP_TYPE,
  nameTaken: 'the apply fails with a 409, as the new group keeps the name',
  rolling: 'EKS drains each node once its successor is up',
  desiredSize: { path: DESIRED_SIZE, command: SCALE },
  refusalOf: groupFailure,
  profileOf,
  behaviour: {
    drifts: groupDrifts,
    // With no key, EKS either keeps nothing of the block or refuses the group.
    storedFor: (path) => (path.dotted === 'remote_access' ? [SSH_KEY] : undefined),
    lineUp: (blocks) => (blocks.path.dotted === 'launch_template' ? lineUpTemplates(blocks) : undefined),
    refine,
    beyondPlan: laterRoll,
  },
};

function refine(difference: Difference, before: StoredInstance): Difference {
  const { verdict } = difference;
  if (verdict.atMost !== 'roll') return withNamingSwitch(difference, before);
  if ([difference.before, difference.after].some(aliasOf)) return withDoubt(difference, reason('alias-may-match'));
  return rollIfValueMoves(difference);
}
