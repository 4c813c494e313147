import { isRelevantFile, isSkippedFolder, paths } from '../analysis';
import type { Buffers } from './buffers';

export interface FileEvent {
  readonly path: string;
  readonly appearedOrWent: boolean;
  readonly inWorkspace: boolean;
}

/** Whether a change on disk can change a report. Everything is watched, since `file()` may read any name. */
export function matters(event: FileEvent, buffers: Buffers, disk: Pick<Buffers, 'list'>): boolean {
  const { path, appearedOrWent, inWorkspace } = event;
  if (paths.basename(path) === '.git') return appearedOrWent;
  const wasConsulted = buffers.wasConsulted(path);
  if (!wasConsulted && isInSkippedFolder(path) && !buffers.wasConsulted(paths.dirname(path))) return false;
  // A folder that is renamed or deleted comes as one event, with none for its files.
  if (isFolder(path, disk)) return appearedOrWent && (inWorkspace || wasConsulted);
  return wasConsulted || isRelevantFile(path) || paths.basename(path) === '.gitignore';
}

export function isInSkippedFolder(path: string): boolean {
  return paths.dirname(path).split('/').some(isSkippedFolder);
}

function isFolder(path: string, disk: Pick<Buffers, 'list'>): boolean {
  try {
    return disk.list(path) !== undefined;
  } catch {
    // Only a folder can refuse to be listed.
    return true;
  }
}
