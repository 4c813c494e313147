import type { NodeGroup } from '../../../pools/node-group';
import { lockedReleases, providerConstraints } from '../../../project/toolchain';
import { FIRST_WITH_PREFIX } from '../../../providers/eks-node-group';
import { parseConstraint, releaseNumber } from '../../../terraform/versions';

/** False when the lock file or a version constraint holds the provider below the first release with a prefix. */
export function providerTakesPrefix({ evaluation: { project } }: NodeGroup): boolean {
  const locked = lockedReleases(project.loader, project.root.workingFolder, 'aws');
  return [...locked, ...providerConstraints(project.tree, 'aws')].every(allowsPrefix);
}

/** A constraint that rules out the first such release allows a later one only by naming something later. */
function allowsPrefix(text: string): boolean {
  const constraint = parseConstraint(text);
  if (!constraint || constraint.allows(FIRST_WITH_PREFIX)) return true;
  return constraint.bounds.some((bound) => releaseNumber(bound) > releaseNumber(FIRST_WITH_PREFIX));
}
