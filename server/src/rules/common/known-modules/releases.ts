import { releaseNumber } from '../../../terraform/versions';
import type { NodeGroup } from '../../../pools/node-group';

const EKS = 'terraform-aws-modules/eks';

/** Whether every release that the call allows is of terraform-aws-modules/eks, from one major up to another. */
export function isEks({ description }: NodeGroup, fromMajor: number, beforeMajor = Infinity): boolean {
  if (!description?.name.startsWith(EKS) || description.doubt !== undefined) return false;
  return parseInt(description.oldest) >= fromMajor && parseInt(description.newest) < beforeMajor;
}

/** Whether every release that the call allows is this one or later. */
export function isSince({ description }: NodeGroup, release: string): boolean {
  return description !== undefined && releaseNumber(description.oldest) >= releaseNumber(release);
}

export function isCloudPosse({ description }: NodeGroup): boolean {
  return description?.name === 'cloudposse/eks-node-group';
}
