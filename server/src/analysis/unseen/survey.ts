// Looks for the edits that lie outside every root's comparison: in files that no root read, and in roots that are gone.
import type { FileSource } from '../../files/file-source';
import { ancestors, basename, dirname, isInside } from '../../files/paths';
import type { Loader } from '../../project/loader';
import {
  automaticVarFiles,
  isConfigurationFile,
  isSkippedFolder,
  isStackFile,
  isVarFile,
  mayFeedRoot,
} from '../../terraform/file-kinds';
import { wholeFile } from '../../terraform/problem';
import { distinctNotes, locate } from '../locations';
import type { ModuleIndex } from '../module-index';
import { NO_REPORT, type Report, type Unseen } from '../results';
import type { RootCache, RootResult } from '../root-cache';
import { RootModel } from '../root-model';
import type { AnalysisOptions } from '../service';
import { SETTINGS_FILE } from '../settings-file';
import { SettingsFinder } from '../settings-finder';
import { isAccepted } from './acceptance';
import { backendOf } from './backend';
import { withUnseenFindings } from './findings';
import { mayHoldGroups, variablesBehindGroups } from './group-inputs';
import { unreadInputsIn } from './input-files';
import { Memory } from './memory';
import { nameOfFolder, type GroupRoot, type Scene } from './scene';
import { stackEditsIn } from './stacks';
import { terragruntEditsIn } from './terragrunt';
import { filesBelow } from './walk';
import { workspaceVariablesIn } from './workspace-variables';

export interface Workspace {
  readonly options: AnalysisOptions;
  readonly loader: Loader;
  readonly settings: SettingsFinder;
  readonly index: ModuleIndex;
  readonly cache: RootCache;
}

export class Survey {
  private memories = new Map<FileSource, Memory>();
  private readonly groupRoots = new WeakMap<RootResult, GroupRoot>();

  constructor(private readonly workspace: Workspace) {}

  invalidate(path: string): void {
    for (const memory of this.memories.values()) memory.forget(path);
  }

  report(roots: readonly string[]): Report {
    const { options, loader, settings, cache } = this.workspace;
    const baselines = new Set([...options.folders, ...roots].flatMap((place) => options.baselineOf?.(place) ?? []));
    this.memories = new Map([...baselines].map((source) => [source, this.memories.get(source) ?? new Memory()]));
    const earlier = new Map<Unseen, Loader>();
    for (const [source, memory] of this.memories) {
      for (const edit of this.against(source, memory, roots)) earlier.set(edit, cache.baselines.loaderOf(source));
    }
    return withUnseenFindings(
      { ...NO_REPORT, unseen: distinctNotes([...earlier.keys()]) },
      {
        settingsOf: ({ file }) => settings.for(dirname(file)),
        accepts: (edit) => isAccepted(edit, loader, earlier.get(edit), []),
      },
    );
  }

  private against(source: FileSource, memory: Memory, allRoots: readonly string[]): Unseen[] {
    const { options, loader, cache } = this.workspace;
    const isOwn = (place: string): boolean => options.baselineOf?.(place) === source;
    const [folders, roots] = [options.folders.filter(isOwn), allRoots.filter(isOwn)];
    const loaders = { before: cache.baselines.loaderOf(source), after: loader };
    const listed =
      options.editedFilesOf?.(folders[0] ?? roots[0] ?? '') ??
      folders.flatMap((folder) => [...filesBelow(loaders.before, folder), ...filesBelow(loader, folder)]);
    const edited = [...new Set(listed)].filter((path) => mayFeedRoot(path) && !this.isLeftOut(path));
    if (edited.length === 0) return [];

    const results = new Map(
      roots.flatMap((root) => (cache.result(root) ? [[root, cache.result(root) as RootResult]] : [])),
    );
    const scene: Scene = {
      loaders,
      folders: options.folders,
      edited,
      roots: [...results].flatMap(([root, result]) => this.groupRootOf(root, result) ?? []),
      remember: (path, what, work) => memory.recall(path, what, work),
    };
    const foldersOf = (isWanted: (name: string) => boolean): string[] => [
      ...new Set(edited.filter((path) => isWanted(basename(path))).map(dirname)),
    ];
    const unread = edited.filter((path) => !this.isRead(path, [...results.values()], scene));
    const named = unread.filter((path) => !this.isAnotherModules(path)).flatMap((path) => unreadInputsIn(path, scene));
    const others = unread.filter((path) => !named.some(({ file }) => file === path));
    const withVariables =
      scene.roots.length > 0 ? foldersOf((name) => isConfigurationFile(name) || isVarFile(name)) : [];
    return [
      ...this.goneRoots(foldersOf(isConfigurationFile), source, [...results.values()], scene),
      ...named,
      ...terragruntEditsIn(others, scene),
      ...foldersOf(isStackFile)
        .filter((folder) => this.isInWorkspace(folder))
        .flatMap((folder) => stackEditsIn(folder, scene)),
      ...withVariables.flatMap((folder) => workspaceVariablesIn(folder, scene)),
    ];
  }

  /** A root is gone when its folder holds no module any more, or when it kept a state and is now only called. */
  private goneRoots(
    edited: readonly string[],
    source: FileSource,
    results: readonly RootResult[],
    scene: Scene,
  ): Unseen[] {
    const { options, index, cache } = this.workspace;
    const { before } = scene.loaders;
    const candidates = new Set(edited.flatMap((folder) => [folder, ...index.calleesOf(folder)]));
    return [...candidates].flatMap((folder): Unseen | [] => {
      if (index.isRoot(folder) || !this.isInWorkspace(folder) || results.some((each) => each.movedFrom === folder))
        return [];
      if (index.has(folder) && !scene.remember('', `state of ${folder}`, () => backendOf(before, folder))) return [];
      const hadGroups = scene.remember('', `groups in ${folder}`, () => {
        if (!cache.earlierRoots(source).has(folder)) return false;
        const definition = before.module(folder);
        const model = definition && new RootModel(before, definition, new SettingsFinder(before).for(folder), options);
        if (!model?.tree.root.leadsToGroups) return model !== undefined && mayHoldGroups(model.tree);
        return model.configurations().some(({ groups }) => groups.length > 0);
      });
      if (!hadGroups) return [];
      const message = `The root module ${nameOfFolder(folder, scene.folders)} had node groups, and is ${index.has(folder) ? 'now called as a module' : 'deleted or moved'}, so they are not compared. A moved root is compared if its backend block still names the same state. If it is gone for good, list it under "exclude" in ${SETTINGS_FILE}.`;
      return { ...locate(wholeFile(folder)), reason: 'root-gone', message };
    });
  }

  private groupRootOf(folder: string, result: RootResult): GroupRoot | undefined {
    const { options, loader, settings } = this.workspace;
    if (!result.groupVariables) return undefined;
    let root = this.groupRoots.get(result);
    if (!root) {
      const fromModel = (work: (model: RootModel) => Iterable<string>): (() => ReadonlySet<string>) => {
        let names: ReadonlySet<string> | undefined;
        return () => {
          const definition = names ? undefined : loader.module(folder);
          return (names ??= new Set(
            definition && work(new RootModel(loader, definition, settings.for(folder), options)),
          ));
        };
      };
      const groupInputs = fromModel(({ tree }) => variablesBehindGroups(tree));
      const openInputs = fromModel((model) => {
        const { leadsToGroups, definition } = model.tree.root;
        // Evaluation tells nothing of a group that cannot be followed, or of a variable that is not declared.
        const untold = [...groupInputs()].filter((name) => !leadsToGroups || !definition.variables.has(name));
        return [...untold, ...model.configurations().flatMap((each) => [...each.openInputs()])];
      });
      this.groupRoots.set(result, (root = { folder, variables: result.groupVariables, groupInputs, openInputs }));
    }
    return root;
  }

  /** A root with no groups may read a file only to pass it on, so its reading counts for var files alone. */
  private isRead(path: string, results: readonly RootResult[], { loaders }: Scene): boolean {
    const name = basename(path);
    if (isConfigurationFile(name) || name === SETTINGS_FILE) return true;
    const isBesideModule = (loader: Loader): boolean => loader.namesIn(dirname(path), 'file').some(isConfigurationFile);
    if (automaticVarFiles([name]).length > 0 && [loaders.after, loaders.before].some(isBesideModule)) return true;
    return results.some(({ filesRead, groupVariables }) => filesRead.has(path) && (isVarFile(name) || groupVariables));
  }

  /** Outside the folders that were searched, a file near a module is taken to be that module's. */
  private isAnotherModules(path: string): boolean {
    const { options, loader } = this.workspace;
    if (this.isInWorkspace(path)) return false;
    const isApart = (folder: string): boolean => !options.folders.some((each) => isInside(folder, each));
    return ancestors(dirname(path))
      .filter(isApart)
      .some((folder) => loader.namesIn(folder, 'file').some(isConfigurationFile));
  }

  private isLeftOut(path: string): boolean {
    const { options, settings } = this.workspace;
    const top = options.folders.find((folder) => isInside(folder, path)) ?? '';
    return path.slice(top.length).split('/').some(isSkippedFolder) || settings.for(dirname(path)).excludes(path);
  }

  private isInWorkspace(path: string): boolean {
    return this.workspace.options.folders.some((folder) => isInside(folder, path));
  }
}
