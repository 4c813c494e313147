import { createHash } from 'node:crypto';

/** The types that a node group usually depends on, and the group itself. Every check and audit includes them. */
export const NODE_GROUP_DEPENDENCIES = [
  'aws_eks_cluster',
  'aws_eks_node_group',
  'aws_iam_role',
  'aws_iam_role_policy_attachment',
  'aws_key_pair',
  'aws_kms_key',
  'aws_launch_template',
  'aws_placement_group',
  'aws_security_group',
  'aws_subnet',
  'aws_vpc',
];

/** Ordered by a hash of the seed and the name, so a release that adds types hardly changes the sample. */
export function seededSample(types: readonly string[], seed: string, size: number): string[] {
  const ranked = types.map((type) => ({ type, rank: createHash('sha256').update(`${seed}:${type}`).digest('hex') }));
  return ranked
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .slice(0, size)
    .map(({ type }) => type);
}
