// Looks for the edits that lie outside every root's comparison: in files that no root read, and in roots that are gone.
import type { FileSource } from '../../files/file-source';
import { ancestors, basename, dirname, isInside, isInsideAny } from '../../files/paths';
import type { Loader } from '../../project/loader';
import {
  automaticVarFiles,
  isConfigurationFile,
  isDataFile,
  isStackFile,
  isTerragruntFile,
  isVarFile,
  mayFeedRoot,
  SETTINGS_FILE,
  TERRAGRUNT_STACK,
  TERRAGRUNT_UNIT,
} from '../../terraform/file-kinds';
import { Reading } from '../../terragrunt/reading';
import { stackOf } from '../../terragrunt/stacks';
import { lazy, obtain } from '../../text/caching';
import { takesVarFiles } from '../environments/var-files';
import { distinctNotes } from '../locations';
import { NO_REPORT, type Report, type Unseen } from '../results';
import type { RootResult } from '../root-cache';
import { RootModel } from '../root-model';
import { isLeftOut, readableIn, type Workspace } from '../workspace';
import { isAccepted } from './acceptance';
import { withUnseenFindings } from './findings';
import { goneRoot } from './gone-roots';
import { GroupRoot } from './group-root';
import { unreadInputsIn } from './input-files';
import { karpenterFileEdits } from './karpenter/files';
import { PathCache } from './path-cache';
import { editsForUnitsIn } from './possible-units';
import type { Scene } from './scene';
import { switchedVarFileIn, withoutIdleScripts } from './scripts';
import { stackEditsIn } from './stacks';
import { staleAcceptancesIn } from './stale-acceptances';
import { unfollowedUnitEditsIn } from './terragrunt-stacks';
import { workspaceVariablesIn } from './workspace-variables';

export class Survey {
  private caches = new Map<FileSource, PathCache>();
  private readonly groupRoots = new WeakMap<RootResult, GroupRoot>();

  constructor(private readonly workspace: Workspace) {}

  invalidate(path: string): void {
    for (const known of this.caches.values()) known.forget(path);
  }

  report(roots: readonly string[]): Report {
    const { options, loader, settings, cache } = this.workspace;
    const baselines = new Set([...options.folders, ...roots].flatMap((place) => options.baselineOf?.(place) ?? []));
    this.caches = new Map([...baselines].map((source) => [source, this.caches.get(source) ?? new PathCache()]));
    const earlier = new Map<Unseen, Loader>();
    const editedFiles = new Map<string, Loader>();
    for (const [source, known] of this.caches) {
      const [edited, baseline] = [this.editedSince(source, roots), cache.baselines.loaderOf(source)];
      for (const path of edited) editedFiles.set(path, baseline);
      for (const edit of this.against(source, edited, known, roots)) earlier.set(edit, baseline);
    }
    const used = new Set<string>();
    const report = withUnseenFindings(
      { ...NO_REPORT, unseen: distinctNotes([...earlier.keys()]) },
      {
        settingsOf: ({ file }) => settings.for(dirname(file)),
        accepts: (edit) => isAccepted(edit, { working: loader, baseline: earlier.get(edit), used }),
      },
    );
    const stale = [...editedFiles].flatMap(([path, baseline]) =>
      staleAcceptancesIn(path, this.workspace, baseline, roots, used),
    );
    return { ...report, findings: [...report.findings, ...stale] };
  }

  private sharing(source: FileSource, places: readonly string[]): string[] {
    return places.filter((place) => this.workspace.options.baselineOf?.(place) === source);
  }

  private editedSince(source: FileSource, roots: readonly string[]): string[] {
    const { options, loader, cache } = this.workspace;
    const [folders, baseline] = [this.sharing(source, options.folders), cache.baselines.loaderOf(source)];
    const listed =
      options.editedFilesOf?.(folders[0] ?? this.sharing(source, roots)[0] ?? '') ??
      folders.flatMap((folder) => [...baseline.filesBelow(folder), ...loader.filesBelow(folder)]);
    return [...new Set(listed)].filter((path) => mayFeedRoot(path) && !isLeftOut(this.workspace, path, dirname(path)));
  }

  private against(
    source: FileSource,
    edited: readonly string[],
    known: PathCache,
    allRoots: readonly string[],
  ): Unseen[] {
    if (edited.length === 0) return [];
    const { options, loader, index, cache } = this.workspace;
    const roots = this.sharing(source, allRoots);
    const loaders = { before: cache.baselines.loaderOf(source), after: loader };

    // Most edits are of Terraform files, and need no look at any other root.
    const groupRoots = lazy(() => roots.flatMap((root) => this.groupRootOf(root, allRoots.length === 1) ?? []));
    const scene: Scene = {
      loaders,
      folders: options.folders,
      roots: groupRoots,
      variables: lazy(() => new Set(groupRoots().flatMap(({ variables }) => [...variables.keys()]))),
      remember: (path, what, work) => known.recall(path, what, work),
    };
    const foldersOf = (isWanted: (name: string) => boolean): string[] => [
      ...new Set(edited.filter((path) => isWanted(basename(path))).map(dirname)),
    ];
    const unread = edited.filter((path) => !this.isRead(path, roots, scene));
    const named = withoutIdleScripts(unread, scene)
      .filter((path) => !this.isBesideOtherModule(path))
      .flatMap((path) => [...unreadInputsIn(path, scene), ...switchedVarFileIn(path, scene)]);

    const withVariables = foldersOf((name) => isConfigurationFile(name) || isVarFile(name));
    const stacks = foldersOf((name) => name === TERRAGRUNT_STACK).filter((folder) =>
      isInsideAny(options.folders, folder),
    );
    const fedStacks = this.sharing(source, index.stacksReading(edited));
    const touched = new Set([
      ...foldersOf((name) => isConfigurationFile(name) || name === TERRAGRUNT_UNIT).flatMap((folder) => [
        folder,
        ...index.calleesOf(folder),
      ]),
      ...stacks.flatMap((folder) =>
        stackOf(new Reading(loaders.before, folder, readableIn(options))).units.map((unit) => unit.folder),
      ),
    ]);
    const moved = new Set(roots.filter((root) => touched.has(root)).map((root) => cache.result(root)?.movedFrom));
    const perhapsGone = [...touched].filter((folder) => isInsideAny(options.folders, folder) && !moved.has(folder));
    return [
      ...perhapsGone.flatMap((folder) => goneRoot(folder, index, cache.baselines.rootsOf(source), scene, options)),
      ...named,
      ...edited
        .filter((path) => isConfigurationFile(basename(path)))
        .flatMap((path) => this.forPossibleUnits(path, scene)),
      ...karpenterFileEdits(
        edited.filter((path) => isDataFile(basename(path))),
        scene,
        (path) => this.isBesideOtherModule(path) || roots.some((root) => cache.result(root)?.filesRead.has(path)),
      ),
      ...[...new Set([...stacks, ...fedStacks])].flatMap((folder) =>
        unfollowedUnitEditsIn(folder, readableIn(options), scene),
      ),
      ...foldersOf(isStackFile)
        .filter((folder) => isInsideAny(options.folders, folder))
        .flatMap((folder) => stackEditsIn(folder, scene)),
      ...withVariables.flatMap((folder) => workspaceVariablesIn(folder, scene)),
    ];
  }

  private forPossibleUnits(path: string, scene: Scene): Unseen[] {
    const { index, cache } = this.workspace;
    const units = index.unitsThatMayRun(dirname(path));
    if (units.length === 0) return [];
    const changes = index.rootsAbove(dirname(path)).flatMap((root) => cache.result(root)?.report.changes ?? []);
    const causes = changes.flatMap(({ standing, causes: own }) => (standing ? [] : own));
    return editsForUnitsIn(path, units, causes, scene);
  }

  private groupRootOf(folder: string, isAlone: boolean): GroupRoot | undefined {
    const { options, loader, settings, cache } = this.workspace;
    const result = cache.result(folder);
    if (!result?.groupVariables) return undefined;
    const load = (): RootModel | undefined => RootModel.at(folder, loader, settings.for(folder), options);
    const [variables, varFiles] = [result.groupVariables, result.environments.flatMap((each) => each.varFiles)];
    return obtain(this.groupRoots, result, () => new GroupRoot(folder, variables, varFiles, isAlone, load));
  }

  /** A root with no groups may read a file only to pass it on, so its reading counts for var files and Terragrunt's alone. */
  private isRead(path: string, roots: readonly string[], { loaders }: Scene): boolean {
    const name = basename(path);
    if (isConfigurationFile(name) || name === SETTINGS_FILE || name === TERRAGRUNT_STACK) return true;
    const isBesideModule = (loader: Loader): boolean => loader.holdsModule(dirname(path));
    if (automaticVarFiles([name]).length > 0 && [loaders.after, loaders.before].some(isBesideModule)) return true;
    const { cache } = this.workspace;
    const isReadBy = (root: string): boolean => {
      const result = cache.result(root);
      return !!result?.filesRead.has(path) && (isVarFile(name) || isTerragruntFile(name) || !!result.groupVariables);
    };
    return roots.filter((root) => cache.hasRun(root)).some(isReadBy) || roots.some(isReadBy);
  }

  /** Outside the folders that were searched, a file near a module is taken to be that module's. */
  private isBesideOtherModule(path: string): boolean {
    const { options, loader } = this.workspace;
    if (isInsideAny(options.folders, path)) return false;
    const isApart = (folder: string): boolean => !options.folders.some((each) => isInside(folder, each));
    return (
      isTerragruntFile(path) ||
      ancestors(dirname(path))
        .filter(isApart)
        .some((folder) => (isVarFile(path) ? takesVarFiles(folder, loader) : loader.holdsModule(folder)))
    );
  }
}
