import { isRelevantFile, paths } from '../analysis';
import type { Buffers } from './buffers';

const NEVER_SCANNED = /\/(?:\.git|node_modules|\.terragrunt-(?:cache|stack))\//;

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
  if (!wasConsulted && NEVER_SCANNED.test(path) && !buffers.wasConsulted(paths.dirname(path))) return false;
  // A folder that is renamed or deleted comes as one event, with none for its files.
  if (isFolder(path, disk)) return appearedOrWent && (inWorkspace || wasConsulted);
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
