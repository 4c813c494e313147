// Which major of the AWS provider a root is run with.
import { NEWEST_AWS_MAJOR } from '../providers/data-files';
import { majorOf, satisfies } from '../terraform/versions';
import type { Loader } from './loader';
import type { ModuleTree } from './module-tree';
import { awsConstraints, isBelow, lockedAwsReleases, type Requirement } from './toolchain';

export interface AwsChoice {
  readonly major: number;
  /** The locked release or the constraint that decides it. There is none where a known module does, or nothing. */
  readonly basis?: Requirement;
  /** Nothing rules out an older major: this one is only what a first `init` would take. */
  readonly isOpen?: boolean;
}

/** By the lock file, or else the newest that the constraints and the known modules allow. */
export function awsChoiceOf(loader: Loader, folder: string, tree: ModuleTree): AwsChoice {
  const constraints = awsConstraints(tree);
  const [locked] = lockedAwsReleases(loader, folder, constraints);
  if (locked) return { major: majorOf(locked.text), basis: locked };

  const limits = tree.nodes.flatMap(({ description }) => description?.traits.providerBelow ?? []);
  const needingNewest = constraints.find(({ text }) => !satisfies(`${NEWEST_AWS_MAJOR - 1}.999.0`, text));
  for (let major = 1; major < NEWEST_AWS_MAJOR; major++) {
    const next = `${major + 1}.0.0`;
    const basis = constraints.find(({ text }) => isBelow(text, next));
    if (basis) return { major, basis };
    if (!needingNewest && limits.some((limit) => isBelow(`< ${limit}`, next))) return { major };
  }
  return { major: NEWEST_AWS_MAJOR, ...(needingNewest ? { basis: needingNewest } : { isOpen: true }) };
}
