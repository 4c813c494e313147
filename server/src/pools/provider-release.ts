import type { ResourceInstance } from '../instances/resource-instance';
import { isProviderBelow } from '../project/toolchain';
import { compareReleases, majorOf } from '../terraform/versions';

/** Its known module, the lock file or a constraint holds a resource's AWS provider below a release. */
export function runsBelow({ module: { evaluation, node } }: ResourceInstance, release: string): boolean {
  const limit = node.description?.traits.providerBelow;
  if (limit !== undefined && compareReleases(limit, release) <= 0) return true;
  // The memo observes neither the lock file nor the constraints.
  evaluation.tracker.noteUnrepeatable();
  const { loader, root, tree, aws } = evaluation.project;
  // Another module's limit holds for the whole root, and has had its say in the major.
  return aws.major < majorOf(release) || isProviderBelow(loader, root.workingFolder, tree, release);
}
