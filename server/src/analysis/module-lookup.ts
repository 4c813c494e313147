// Tells a root's resolver what the settings and the options say of remote modules.
import { projectOf } from '../pools/configuration';
import type { Loader } from '../project/loader';
import type { ModuleLookup } from '../project/module-resolver';
import type { Environment, Root } from '../project/root';
import { environmentsOf, NO_ENVIRONMENT, selectedAmong, withVarFiles } from './environments';
import type { AnalysisOptions } from './service';
import type { Settings } from './settings-file';
import { readableIn } from './workspace';

export function lookupFor(
  loader: Loader,
  rootWith: (lookup: ModuleLookup) => Root,
  settings: Settings,
  options: AnalysisOptions,
): ModuleLookup {
  const { moduleCache, environment: chosen } = options;
  const lookup = { settings: settings.modules, cacheFolder: moduleCache };
  const environments = (): Environment[] => {
    // They are looked for without the modules that they choose.
    const root = rootWith(lookup);
    const named = environmentsOf(projectOf(root, loader, readableIn(options)), settings, new Set(), chosen);
    const wanted = selectedAmong(withVarFiles(named, options), chosen);
    return wanted.length > 0 ? wanted : [NO_ENVIRONMENT];
  };
  return { ...lookup, environments };
}

/** The folders that hold copies of remote modules, which may read their own files. */
export function copiesIn({ settings, cacheFolder }: ModuleLookup, loader: Loader): string[] {
  const checkouts = settings.flatMap(({ path }) => (path ? loader.files.realPath(path) : []));
  return cacheFolder === undefined ? checkouts : [cacheFolder, ...checkouts];
}
