import type { Project } from '../../instances/evaluation';
import type { Environment } from '../../project/root';
import type { AnalysisOptions } from '../service';
import type { Settings } from '../settings-file';
import { environmentOfOneFile, environmentsFrom } from './layers';
import { selectedBy } from './selectors';
import { varFilesOf, type FoundFile } from './var-files';

export const NO_ENVIRONMENT: Environment = { name: null, varFiles: [] };

/**
 * A root's environments: those configured, or else those that its var files and its maps by workspace point to.
 * `asked` is the name of the one that a run wants.
 */
export function environmentsOf(
  project: Project,
  settings: Settings,
  searched: Set<string>,
  asked: string | undefined,
): readonly Environment[] {
  const configured = settings.environments.get(project.root.id);
  if (configured) return configured;
  const files = varFilesOf(project, (path) => !settings.excludes(path), searched);
  const found = withWorkspaces(environmentsFrom(files, project.root.id), project);
  if (asked === undefined || found.some(({ name }) => name === asked)) return found;
  return [...found, ...standingIn(asked, files, project.root.id)];
}

function withWorkspaces(ofFiles: readonly Environment[], project: Project): Environment[] {
  const selected = selectedBy(project, ofFiles.length === 0);
  if (ofFiles.length === 0) return selected;
  const named = ofFiles.map((each) => {
    const { workspace, hasFallback } = selected.find(({ name }) => name === each.name) ?? {};
    return workspace === undefined ? each : { ...each, workspace, ...(hasFallback && { hasFallback }) };
  });
  // An environment whose workspace is open stands for those that have no file too.
  if (named.every(({ workspace }) => workspace === undefined) || needsVarFile(project)) return named;
  // A key `default` mostly holds what the others start from.
  return [...named, ...selected.filter(({ name }) => name !== 'default' && !named.some((each) => each.name === name))];
}

function needsVarFile({ root, tree }: Project): boolean {
  const automatic = root.inputsIn(NO_ENVIRONMENT);
  return [...tree.root.definition.variables.values()].some(
    ({ name, contents }) => !contents.attributes.has('default') && !automatic.entryFor(name),
  );
}

/** A name may be that of one layer. And only var files of its own are proof that a root has no such environment. */
function standingIn(asked: string, files: readonly FoundFile[], root: string): Environment[] {
  if (!files.some(({ isOwn }) => isOwn)) return [NO_ENVIRONMENT];
  return [files, files.filter(({ hasStrays }) => !hasStrays)]
    .flatMap((some) => environmentOfOneFile(asked, some, root) ?? [])
    .slice(0, 1);
}

/** Var files in the options make one environment: the chosen one with these on top. */
export function withVarFiles(
  named: readonly Environment[],
  { environment, varFiles = [] }: Pick<AnalysisOptions, 'environment' | 'varFiles'>,
): readonly Environment[] {
  if (varFiles.length === 0) return named.length > 0 ? named : [NO_ENVIRONMENT];
  const chosen = named.find(({ name }) => name === environment) ?? NO_ENVIRONMENT;
  return [{ ...chosen, varFiles: [...chosen.varFiles, ...varFiles] }];
}

export function selectedAmong(all: readonly Environment[], chosen: string | undefined): Environment[] {
  return all.filter(({ name }) => chosen === undefined || name === null || name === chosen);
}
