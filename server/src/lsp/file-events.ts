import { isRelevantFile, isSkipped, paths } from '../analysis';
import type { Buffers } from './buffers';

export interface FileEvent {
  readonly path: string;
  readonly appearedOrWent: boolean;
  /** The workspace folder that it lies in. */
  readonly folder: string | undefined;
}

/** Whether a change on disk can change a report. Everything is watched, since `file()` may read any name. */
export function matters(event: FileEvent, buffers: Buffers, disk: Pick<Buffers, 'list'>): boolean {
  const { path, appearedOrWent, folder } = event;
  if (paths.basename(path) === '.git') return appearedOrWent;
  const wasConsulted = buffers.wasConsulted(path);
  if (!wasConsulted && isSkipped(paths.dirname(path), folder) && !buffers.wasConsulted(paths.dirname(path)))
    return false;
  // A folder that is renamed or deleted comes as one event, with none for its files.
  if (isFolder(path, disk)) return appearedOrWent && (folder !== undefined || wasConsulted);
  return wasConsulted || isRelevantFile(path) || paths.basename(path) === '.gitignore';
}

function isFolder(path: string, disk: Pick<Buffers, 'list'>): boolean {
  try {
    return disk.list(path) !== undefined;
  } catch {
    // Only a folder can refuse to be listed.
    return true;
  }
}
