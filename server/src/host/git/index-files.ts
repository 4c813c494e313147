// What git's index says of the working files.
import { child } from '../../files/paths';
import { isInstalled } from '../../terraform/file-kinds';
import { gitRecords } from './run';

export interface WorkingFile {
  /** The staged object, or a submodule's commit. An untracked file has none. */
  readonly id?: string;
  /** Git has been told not to look at it on disk, as a sparse checkout does. */
  readonly isSkipped: boolean;
}

/** The files that git tracks or would track, by their absolute paths. Rejects with GitError. */
export async function workingFilesOf(repositories: readonly string[]): Promise<Map<string, WorkingFile>> {
  const files = new Map<string, WorkingFile>();
  const args = ['ls-files', '-z', '-t', '--stage', '--cached', '--others', '--exclude-standard'];
  for (const repository of repositories) {
    // Each record is "TAG MODE ID STAGE\tNAME", or "? NAME".
    for (const record of await gitRecords(repository, args)) {
      const start = record.startsWith('?') ? 2 : record.indexOf('\t') + 1;
      const [[tag, , id], name] = [record.slice(0, start).split(' '), record.slice(start)];
      if (!isInstalled(`/${name}`)) files.set(child(repository, name), { id, isSkipped: tag === 'S' });
    }
  }
  return files;
}
