import { existsSync, type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type FileSource, type FolderEntry, UnreadableFile } from '../files/file-source';
import { ancestors, child, normalize, relative, resolve as resolveBelow } from '../files/paths';
import { decode, refuseIfTooLarge } from './decode';
import { describeSystemError, codeOf } from './system-errors';

/** A native path, relative to the working directory or absolute, as the analysis spells it. */
export function toAnalysisPath(nativePath: string): string {
  return normalize(resolve(nativePath));
}

/** The files on disk. It caches nothing. Node accepts the analysis's spelling of a path on Windows too. */
export class DiskFiles implements FileSource {
  read(path: string): string | undefined {
    const bytes = this.bytes(path);
    return bytes && decode(path, bytes);
  }

  bytes(path: string): Buffer | undefined {
    try {
      // Looking before opening keeps a named pipe or a device from blocking us.
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats && isLink(path)) throw new UnreadableFile('it is a symbolic link to a file that does not exist');
      if (!stats || stats.isDirectory()) return undefined;
      if (!stats.isFile()) throw new UnreadableFile('it is a pipe, socket or device, not a regular file');
      refuseIfTooLarge(stats.size);
      return readFileSync(path);
    } catch (error) {
      return absentOrUnreadable(error);
    }
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    try {
      // Most folders that are asked for are not there, and an exception costs more than a look.
      if (!statSync(folder, { throwIfNoEntry: false })) return undefined;
      return readdirSync(folder, { withFileTypes: true })
        .map((entry) => ({
          name: entry.name,
          kind: kindOf(folder, entry),
          ...(entry.isSymbolicLink() && { isLink: true as const }),
        }))
        .sort(byName);
    } catch (error) {
      return absentOrUnreadable(error);
    }
  }

  realPath(path: string): string {
    try {
      return existsSync(path) ? normalize(realpathSync.native(path)) : path;
    } catch {
      return path;
    }
  }
}

export function byName(a: FolderEntry, b: FolderEntry): number {
  return a.name < b.name ? -1 : 1;
}

function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** A broken link counts as a file, so that reading it says what is wrong with it. */
function kindOf(folder: string, entry: Dirent): FolderEntry['kind'] {
  try {
    return (entry.isSymbolicLink() ? statSync(child(folder, entry.name)) : entry).isDirectory() ? 'folder' : 'file';
  } catch {
    return 'file';
  }
}

function absentOrUnreadable(error: unknown): undefined {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
  throw error instanceof UnreadableFile ? error : new UnreadableFile(describeSystemError(error));
}

/** The real path of a folder that need not be there, by what is there above it. */
export function realFolder(folder: string, files: Pick<FileSource, 'realPath'> = new DiskFiles()): string {
  for (const above of ancestors(folder)) {
    const real = files.realPath(above);
    if (real !== above) return resolveBelow(real, relative(above, folder));
  }
  return folder;
}
