// Which roots the edits since the baseline can reach. Most are ruled out by where the edited files lie.
import type { FileSource } from '../files/file-source';
import { ancestors, basename, child, dirname, isInside, isInsideAny } from '../files/paths';
import { manifestPath } from '../project/installed-modules';
import { literalString } from '../terraform/declarations';
import {
  automaticVarFiles,
  configurationFiles,
  isConfigurationFile,
  isVarFile,
  LOCK_FILE,
  SETTINGS_FILE,
} from '../terraform/file-kinds';
import { obtain } from '../text/caching';
import { groupBy } from '../text/grouping';
import { takesVarFiles, varFilesNear } from './environments/var-files';
import { ModuleIndex, OPEN_SOURCE } from './module-index';
import { readableIn, type Workspace } from './workspace';

/** A function that reads a file, a path that is handed to a module, or a Helm chart or a pattern of manifests. */
const MAY_READ_FILES =
  /\b(?:file\w*|templatefile)\s*\(|\bpath\.(?:module|root|cwd)\b|(?:_path|_file|\bchart|\bpattern|\bfilename)"?\s*[=:]|"[\w.-]+\/[\w./-]+\.[a-z]+"/;

/** Those of `roots` that an edit reaches, or of which there is no telling. */
export function rootsReachedByEdits(workspace: Workspace, roots: readonly string[]): string[] {
  const { options, loader, settings, index } = workspace;
  // The search for roots leaves out the modules that lie outside its folders, or are excluded.
  const calls = new ModuleIndex(loader, settings, readableIn(options));
  calls.copyFrom(index);
  const folders = new Set(roots);
  for (const folder of folders) {
    if (!calls.has(folder)) calls.update(folder);
    for (const callee of calls.calleesOf(folder)) folders.add(callee);
  }
  return groupBy(roots, (root) => options.baselineOf?.(root))
    .flatMap((alike) => {
      const source = options.baselineOf?.(alike[0]);
      // What a baseline lacks may be the edit.
      if (!source || source.gaps?.length) return alike;
      const reach = new Reach(workspace, calls, source, alike);
      return alike.filter((root) => reach.includes(root));
    })
    .sort();
}

class Reach {
  /** The folders with an edited Terraform file that is loaded by its name alone. */
  private readonly editedFolders = new Set<string>();
  private readonly editedSettings: string[] = [];
  /** Only evaluating a root tells whether it reads one of these. */
  private readonly others: string[] = [];
  private readonly varFiles = new Map<string, readonly string[]>();
  private readonly mentioned = new Map<string, boolean>();
  private readonly realPaths = new Map<string, string>();

  /** With no list of the edited files, every root is run to see what it reads. */
  private readonly isListed: boolean;

  constructor(
    private readonly workspace: Workspace,
    private readonly calls: ModuleIndex,
    private readonly source: FileSource,
    roots: readonly [string, ...string[]],
  ) {
    const { options, loader, index, cache } = workspace;
    const listed = options.editedFilesOf?.(roots[0]);
    this.isListed = listed !== undefined;
    const inModules = (): string[] =>
      [...new Set(roots.flatMap((root) => [...ancestors(root), ...calls.reachedFrom(root)]))].flatMap((folder) =>
        [loader, cache.baselines.loaderOf(source)].flatMap((side) =>
          side.namesIn(folder, 'file').map((name) => child(folder, name)),
        ),
      );
    const targets = [...index.links(), ...calls.links()].map((link) => [link, loader.files.realPath(link)] as const);
    for (const path of new Set(listed ?? inModules())) {
      const viaLinks = targets.flatMap(([link, target]) =>
        isInside(target, path) ? link + path.slice(target.length) : [],
      );
      for (const each of [path, ...viaLinks]) this.take(each);
    }
  }

  includes(root: string): boolean {
    // Nothing tells what a root reads that cannot be read itself.
    if (this.workspace.index.problemsOf(root)) return true;
    const folders = this.calls.reachedFrom(root);
    if (folders.some((folder) => this.editedFolders.has(folder))) return true;
    if (this.editedSettings.some((folder) => isInside(folder, root))) return true;
    const checkouts = this.workspace.settings.for(root).modules.flatMap(({ path }) => path ?? []);
    if (checkouts.length > 0 && !this.isListed) return true;
    if ([...this.editedFolders].some((folder) => isInsideAny(checkouts, folder))) return true;
    const filesRead = (): ReadonlySet<string> => this.workspace.cache.result(root)?.filesRead ?? new Set();
    // Only the root's own run resolves these calls.
    const isBeyondIndex = checkouts.length > 0 || folders.some((folder) => this.hasOpenSource(folder));
    if (
      isBeyondIndex &&
      this.editedFolders.size > 0 &&
      [...filesRead()].some((path) => this.editedFolders.has(dirname(path)))
    )
      return true;
    if (!this.isListed) return [...filesRead()].some((path) => this.differs(path));
    // A submodule that was added or removed is listed as one path, and so is a link that now leads to another folder.
    if (this.others.some((path) => folders.some((folder) => this.isBehind(path, folder)))) return true;
    const hasInstalled = (): boolean => this.workspace.loader.text(manifestPath(root)) !== undefined;
    const mayRead = (path: string): boolean =>
      this.workspace.index.isTerragrunt(root) ||
      this.mayHoldVarFileOf(root, path) ||
      hasInstalled() ||
      isBeyondIndex ||
      folders.some((folder) => this.mentions(folder, MAY_READ_FILES));
    const suspects = this.others.filter(mayRead);
    return (
      suspects.length > 0 &&
      [...filesRead()].some((read) => suspects.some((path) => this.isBehind(path, read)) && this.differs(read))
    );
  }

  private take(path: string): void {
    const name = basename(path);
    const isLoadedByName = isConfigurationFile(name) || name === LOCK_FILE || automaticVarFiles([name]).length > 0;
    if ((isLoadedByName || name === SETTINGS_FILE) && !this.differs(path)) return;
    if (name === SETTINGS_FILE) this.editedSettings.push(dirname(path));
    if (isLoadedByName) this.editedFolders.add(dirname(path));
    if (!isConfigurationFile(name)) this.others.push(path);
  }

  /** Git also lists a file that was only touched. */
  private differs(path: string): boolean {
    const { loader, cache } = this.workspace;
    const [before, after] = [cache.baselines.loaderOf(this.source).bytes(path), loader.bytes(path)];
    return before && after ? Buffer.compare(before, after) !== 0 : before !== null || after !== null;
  }

  private mayHoldVarFileOf(root: string, path: string): boolean {
    const { settings, options, loader } = this.workspace;
    const named = [options, ...(settings.for(root).environments.get(root) ?? [])].flatMap(
      ({ varFiles = [] }) => varFiles,
    );
    // The search for environments may have found it, in either revision, or a link may lead to it.
    const found = obtain(this.varFiles, root, () => varFilesNear(root, loader));
    return (
      [...named, ...found].some((each) => this.isBehind(path, each)) ||
      // One that no module beside it takes may be any root's. What is gone may have been a folder of them.
      (isVarFile(basename(path))
        ? dirname(path) === root || !takesVarFiles(dirname(path), loader)
        : loader.bytes(path) === null && !basename(path).includes('.'))
    );
  }

  /** Whether an edit listed at one path is an edit of another. Either may be a link, and the first a folder. */
  private isBehind(listed: string, path: string): boolean {
    const real = (each: string): string =>
      obtain(this.realPaths, each, () => this.workspace.loader.files.realPath(each));
    return isInside(listed, path) || isInside(real(listed), real(path));
  }

  private hasOpenSource(folder: string): boolean {
    const calls = this.mentions(folder, OPEN_SOURCE) ? this.workspace.loader.module(folder)?.calls : undefined;
    return [...(calls?.values() ?? [])].some(({ contents }) => literalString(contents, 'source') === undefined);
  }

  private mentions(folder: string, pattern: RegExp): boolean {
    const { loader } = this.workspace;
    return obtain(this.mentioned, `${pattern.source} ${folder}`, () =>
      configurationFiles(loader.namesIn(folder, 'file')).some((name) => loader.mentions(child(folder, name), pattern)),
    );
  }
}
