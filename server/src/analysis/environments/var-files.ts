// Which var files are a root's. Nothing in Terraform says so, so their keys and their paths have to.
import { ancestors, basename, child, dirname, isInside, relative } from '../../files/paths';
import type { Project } from '../../instances/evaluation';
import { mayHoldGroups, variablesBehindGroups } from '../../pools/group-inputs';
import { LIMITS } from '../../project/limits';
import type { Loader } from '../../project/loader';
import { rootModuleOf, unitCallOf } from '../../project/module-tree';
import {
  automaticVarFiles,
  isConfigurationFile,
  isSkippedFolder,
  isVarFile,
  isVisibleVarFile,
  TERRAGRUNT_UNIT,
  withoutVarFileEnding,
} from '../../terraform/file-kinds';
import { makesAnything, type ModuleDefinition } from '../../terraform/module-definition';
import { isSharedLayer } from './layers';

/** Beside a root, only folders of these names are near it; below it, any that is no module. */
const SIBLING_FOLDERS = ['env', 'envs', 'environments', 'vars', 'tfvars', 'config'];
const FOLDER_DEPTH = 2;
/** Stands among the paths that a root's results rest on, if a var file anywhere could be one of its own. */
export const ANY_VAR_FILE = 'any var file';

export interface FoundFile {
  readonly path: string;
  readonly keys: readonly string[];
  /** It also sets variables that the root lacks. */
  readonly hasStrays: boolean;
  /** It lies near the root, and sets nothing else. */
  readonly isOwn: boolean;
  /** It may as well be another root's. */
  readonly isGuess: boolean;
}

/** A var file's folder, and those above it from which a search can have reached it. */
export function foldersThatReach(varFile: string): string[] {
  return ancestors(dirname(varFile)).slice(0, FOLDER_DEPTH + 1);
}

/** Those near the root; or else, for a root with groups, those anywhere in the repository. */
export function varFilesOf(project: Project, isWanted: (path: string) => boolean, searched: Set<string>): FoundFile[] {
  const { root, tree, loader } = project;
  const { definition, description } = rootModuleOf(tree);
  if (definition.variables.size === 0 || description) return [];
  const loadedByUnit = new Set(tree.root.definition.files.map(({ path }) => path));
  const candidates = (paths: readonly string[]): Candidate[] =>
    paths
      .filter((path) => isWanted(path) && !loadedByUnit.has(path))
      .sort()
      .flatMap((path) => candidateAt(path, definition, loader) ?? []);
  const near = candidates(withoutSiblings(varFilesNear(root.id, loader, searched), project, searched));
  if (near.length > 0)
    return near.map((each) => ({
      ...each,
      isOwn: !each.hasStrays,
      isGuess: each.hasStrays && !isInside(root.id, each.path),
    }));
  if (unitCallOf(tree) || !mayHoldGroups(tree)) return [];
  searched.add(ANY_VAR_FILE);
  const top = project.readableFolders.filter((folder) => isInside(folder, root.id)).sort()[0];
  const far = (top === undefined ? [] : loader.varFilesBelow(top)).filter(
    (path) => !isAnotherModules(path, root.id, loader, searched),
  );
  return likeliest(candidates(far), project);
}

/** Every var file near a root, whatever it sets. */
export function varFilesNear(root: string, loader: Loader, searched = new Set<string>()): string[] {
  const below = (folder: string, depth: number): string[] => {
    searched.add(folder);
    const names = loader.namesIn(folder, 'file');
    const isModule = folder !== root && (names.some(isConfigurationFile) || names.includes(TERRAGRUNT_UNIT));
    // A module is parsed only where the answer decides about a var file.
    if (isModule && !(names.some(isVarFile) && onlyDeclares(folder, loader))) return [];
    const automatic = folder === root ? automaticVarFiles(names) : [];
    const own = names.filter((name) => isVisibleVarFile(name) && !automatic.includes(name));
    const folders =
      depth < FOLDER_DEPTH ? loader.namesIn(folder, 'folder').filter((name) => !isSkippedFolder(name)) : [];
    return [
      ...own.map((name) => child(folder, name)),
      ...folders.flatMap((name) => below(child(folder, name), depth + 1)),
    ];
  };
  const siblings = SIBLING_FOLDERS.map((name) => child(dirname(root), name)).filter((folder) => folder !== root);
  return [...below(root, 0), ...siblings.flatMap((folder) => below(folder, 1))];
}

type Candidate = Omit<FoundFile, 'isOwn' | 'isGuess'>;

/**
 * A file that mostly sets the root's variables; Terraform only warns of the rest. One that cannot be read counts too,
 * so that it is reported and its root is not judged on defaults alone.
 */
function candidateAt(path: string, { variables }: ModuleDefinition, loader: Loader): Candidate | undefined {
  const loaded = loader.file(path);
  if (!loaded || 'problem' in loaded) return loaded && { path, keys: [], hasStrays: false };
  const { body, errors } = loaded.file;
  const keys = body.attributes.map(({ name }) => name.text).filter((name) => variables.has(name));
  const hasStrays = keys.length < body.attributes.length;
  const fits = hasStrays ? keys.length * 2 > body.attributes.length : keys.length > 0 || errors.length > 0;
  return fits ? { path, keys, hasStrays } : undefined;
}

/** Where one is named for the root, as `envs/prod/eks.tfvars` is, those named for a root beside it are that root's. */
function withoutSiblings(paths: readonly string[], { root, tree, loader }: Project, searched: Set<string>): string[] {
  const parent = dirname(root.id);
  const namedBy = (path: string): string[] =>
    withoutVarFileEnding(relative(parent, path))
      .split('/')
      .slice(1)
      .map((name) => child(parent, name));
  const isTakenBy = (folder: string, path: string): boolean => {
    searched.add(folder);
    const module = tree.nodes.some(({ definition }) => definition.folder === folder)
      ? undefined
      : loader.module(folder);
    return !!module && makesAnything(module) && candidateAt(path, module, loader)?.hasStrays === false;
  };
  const outside = paths.filter((path) => !isInside(root.id, path));
  const own = outside.filter((path) => namedBy(path).includes(root.id));
  const others = own.length > 0 ? outside.filter((path) => !own.includes(path) && !isSharedLayer(path)) : [];
  return paths.filter((path) => !others.includes(path) || !namedBy(path).some((folder) => isTakenBy(folder, path)));
}

function isAnotherModules(path: string, root: string, loader: Loader, searched: Set<string>): boolean {
  const folders = foldersThatReach(path).filter((folder, at) => at === 0 || !isInside(folder, root));
  if (folders.some((folder) => takesVarFiles(folder, loader))) return true;
  for (const folder of folders) searched.add(folder);
  return false;
}

/** Whether the var files in a folder are its own. A module that makes nothing, such as a copy of `variables.tf`, has none. */
export function takesVarFiles(folder: string, loader: Loader): boolean {
  return makesAnything(loader.module(folder)) || loader.namesIn(folder, 'file').includes(TERRAGRUNT_UNIT);
}

/** A find nearby is taken as sure, so the sample inputs of a module that only computes outputs must not pass for one. */
function onlyDeclares(folder: string, loader: Loader): boolean {
  const module = loader.module(folder);
  return !takesVarFiles(folder, loader) && !(module?.outputs.size && module.variables.size);
}

/** Whether a change at a path can give a root a var file from afar: one that is new, or that a module has let go of. */
export function mayOfferVarFile(path: string, loader: Loader): boolean {
  const holdsOne = (folder: string): boolean => loader.filesBelow(folder, LIMITS.foldersSearched).some(isVarFile);
  const [name, folder] = [basename(path), dirname(path)];
  if (isConfigurationFile(name) || name === TERRAGRUNT_UNIT) return !takesVarFiles(folder, loader) && holdsOne(folder);
  return isVarFile(name) || holdsOne(path);
}

/** Of the files that feed a group, those whose paths say the most of the root's own; and the layers beside them. */
function likeliest(candidates: readonly Candidate[], { root, tree }: Project): FoundFile[] {
  if (candidates.length === 0) return [];
  const behindGroups = variablesBehindGroups(tree);
  const wordsIn = (path: string): string[] =>
    path
      .toLowerCase()
      .split(/[^a-z\d]+/)
      .filter(Boolean);
  const affinityOf = ({ path }: Candidate): number => {
    const own = relative(dirname(path), root.id).replace(/^(?:\.\.\/?)+/, '');
    const words = wordsIn(withoutVarFileEnding(relative(root.id, path)));
    return new Set(wordsIn(own).filter((word) => words.includes(word))).size;
  };
  const feeding = candidates.filter(({ keys }) => keys.some((key) => behindGroups.has(key)));
  const best = Math.max(...feeding.map(affinityOf));
  const chosen = feeding.filter((each) => isSharedLayer(each.path) || affinityOf(each) === best);
  return chosen.map((each) => ({ ...each, isOwn: false, isGuess: best === 0 || each.hasStrays }));
}
