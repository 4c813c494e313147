import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { child } from '../files/paths';
import { FETCHED_FOLDER } from '../terraform/file-kinds';
import { realFolder, toAnalysisPath } from './disk';

export const NO_CACHE_FOLDER = 'There is no home folder to keep modules in. Set STEADYPLAN_CACHE_DIR.';

/** Where fetched modules are kept, whether or not any has been. Undefined for a user with no home folder. */
export function moduleCacheFolder(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const own = env.STEADYPLAN_CACHE_DIR || defaultFolder(env);
  if (own === undefined) return undefined;
  // The analysis knows a folder by its real path, which must be the same once the cache has been made.
  return child(realFolder(toAnalysisPath(own)), FETCHED_FOLDER);
}

function defaultFolder({ XDG_CACHE_HOME, LOCALAPPDATA }: NodeJS.ProcessEnv): string | undefined {
  const named = process.platform === 'win32' ? LOCALAPPDATA : XDG_CACHE_HOME;
  if (named && isAbsolute(named)) return join(named, 'steadyplan');
  const home = homeFolder();
  return home && join(home, process.platform === 'darwin' ? 'Library/Caches' : '.cache', 'steadyplan');
}

/** A container may run as a user who has none. */
export function homeFolder(): string | undefined {
  try {
    return homedir() || undefined;
  } catch {
    return undefined;
  }
}
