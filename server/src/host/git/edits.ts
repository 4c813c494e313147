import { child } from '../../files/paths';
import { gitRecords } from './run';

const SUBMODULE_MODE = ':160000';

/**
 * The files that may differ from a commit: edited, added or deleted. It can name one that was only
 * touched, since `git diff`, which would tell, locks the index against the user's own commands. Rejects with GitError.
 */
export async function editedFiles(
  repository: string,
  commit: string,
  submodules: readonly string[],
): Promise<string[]> {
  const [tracked, untracked] = await Promise.all([
    gitRecords(repository, ['diff-index', '--raw', '-z', '--no-renames', '--ignore-submodules=none', commit, '--']),
    gitRecords(repository, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const paths = untracked.map((name) => child(repository, name));
  // Each is ":MODE MODE ID ID STATUS", then a name.
  for (let at = 0; at < tracked.length; at += 2) {
    const [mode, , earlier = ''] = tracked[at]?.split(' ') ?? [];
    const path = child(repository, tracked[at + 1] ?? '');
    if (mode !== SUBMODULE_MODE || !submodules.includes(path)) paths.push(path);
    else for (const inner of await editedFiles(path, earlier, submodules)) paths.push(inner);
  }
  return [...new Set(paths)].sort();
}
