import { isInside } from '../files/paths';
import type { Loader } from '../project/loader';
import { isInstalled, isSkipped } from '../terraform/file-kinds';
import type { ModuleIndex } from './module-index';
import type { RootCache } from './root-cache';
import type { AnalysisOptions } from './service';
import type { SettingsFinder } from './settings-finder';

/** The parts of an analysis, for the work that looks across all of its roots. */
export interface Workspace {
  readonly options: AnalysisOptions;
  readonly loader: Loader;
  readonly settings: SettingsFinder;
  readonly index: ModuleIndex;
  readonly cache: RootCache;
}

/** Where `file()` and Terragrunt's functions may read. */
export function readableIn({ folders, readableFolders = [] }: AnalysisOptions): string[] {
  return [...folders, ...readableFolders];
}

/** Whether a file or folder is excluded, or lies where no search looks. `folder` is the one whose settings count. */
export function isLeftOut(
  { options, settings }: Pick<Workspace, 'options' | 'settings'>,
  path: string,
  folder = path,
): boolean {
  const top = options.folders.find((each) => isInside(each, path));
  return (top ? isSkipped(path, top) : isInstalled(path)) || settings.for(folder).excludes(path);
}
