import type { FileSource } from '../files/file-source';
import { basename, dirname, isInside, isInsideAny } from '../files/paths';
import { Evaluation } from '../instances/evaluation';
import type { Steps } from '../memo/steps';
import type { Configuration } from '../pools/configuration';
import type { NodeGroup } from '../pools/node-group';
import type { Objection } from '../pools/objections';
import { MANIFEST } from '../project/installed-modules';
import { Loader } from '../project/loader';
import type { Environment } from '../project/root';
import type { Fix, Safety } from '../rewrite/fix';
import { linesOf, type Position } from '../syntax/positions';
import { isConfigurationFile, isReadByName, isTerragruntFile, isVarFile, SETTINGS_FILE } from '../terraform/file-kinds';
import { isUsersFile } from '../terraform/problem';
import { cached, lazy } from '../text/caching';
import { rootsReachedByEdits } from './edit-reach';
import { foldersThatReach } from './environments/var-files';
import { fixAll, type Workbench } from './fix-all';
import { Fixer } from './fixer';
import { hoverAt } from './hover';
import { takeInventory } from './inventory';
import type { Inventory } from './inventory/types';
import { notesOf } from './locations';
import { ModuleIndex } from './module-index';
import { OutsideCallers } from './outside-callers';
import { remoteCallsOf, type RemoteCall } from './remote-calls';
import { NO_REPORT, type Finding, type Hover, type PlanExplanation, type Report } from './results';
import { RootCache, type RootResult } from './root-cache';
import type { RootModel } from './root-model';
import { Secrets } from './secrets';
import type { Analysis, AnalysisOptions, BulkFix, BulkFixOptions } from './service';
import { SettingsFinder } from './settings-finder';
import { Survey } from './unseen/survey';
import { unusedSuppressionFinding, type SuppressionUse } from './unused-suppressions';
import { explainPlan } from './why';
import { isLeftOut, readableIn, type Workspace } from './workspace';

export function createAnalysis(options: AnalysisOptions): Analysis {
  return new WorkspaceAnalysis(options);
}

/** Whether a change to a file matters by its name alone. A file that `file()` reads matters too. */
export function isRelevantFile(path: string): boolean {
  const name = basename(path);
  return isReadByName(name) || name === MANIFEST;
}

class WorkspaceAnalysis implements Analysis, Workbench {
  private readonly loader: Loader;
  private readonly settings: SettingsFinder;
  private readonly index: ModuleIndex;
  private readonly cache: RootCache;
  private readonly fixer: Fixer;
  private readonly survey: Survey;
  private readonly outside: OutsideCallers;
  private readonly workspace: Workspace;
  private readonly inventories = new WeakMap<RootResult, Inventory>();

  /** A copy shares the trees, baselines and memories of its `original`. */
  constructor(
    private readonly options: AnalysisOptions,
    original?: WorkspaceAnalysis,
  ) {
    this.loader = new Loader(options.files, options.readData, original?.loader);
    this.settings = new SettingsFinder(this.loader);
    this.index = new ModuleIndex(this.loader, this.settings, readableIn(options));
    if (original) this.index.copyFrom(original.index);
    this.cache = new RootCache(this.loader, this.settings, options, original?.cache);
    this.fixer = new Fixer({
      loader: this.loader,
      cache: this.cache,
      rootsOf: (path) => this.rootsOf(path),
      modelsUsing: (path) => this.modelsUsing(path),
      modelOf: (root, loader) => this.cache.modelOver(loader, root),
      evaluationsWith: (texts) => this.evaluationsWith(texts),
      configurationsUsing: (path) => this.configurationsUsing(path),
      suppressionUses: (path) => this.suppressionUses(path),
      baselineAt: (path) => this.baselineAt(path),
      secrets: () => this.secrets(),
    });
    this.workspace = { options, loader: this.loader, settings: this.settings, index: this.index, cache: this.cache };
    this.survey = new Survey(this.workspace);
    this.outside = new OutsideCallers(this.workspace);
  }

  *scan(): Generator<string, void> {
    const seen = new Set<string>();
    for (const folder of this.options.folders) yield* this.index.scan(folder, seen);
  }

  roots(): readonly string[] {
    return this.index
      .folders()
      .filter((folder) => this.index.isRoot(folder))
      .sort();
  }

  rootsOf(path: string): readonly string[] {
    const folder = dirname(path);
    const isEnvironment = isVarFile(basename(path));
    for (const near of isEnvironment ? foldersThatReach(path) : [folder]) {
      const mayHoldIt = near === folder || this.isInWorkspace(near);
      if (mayHoldIt && !this.index.has(near) && this.mayIndex(near)) this.index.update(near);
      if (isEnvironment && this.index.isRoot(near)) this.cache.result(near);
    }
    // Unlike a var file that changes, one that is only looked at matters just to the roots that have read it.
    const reading = this.cache.rootsReading(path, 'configuration').filter((root) => this.index.isRoot(root));
    const holders = [folder, ...this.index.foldersDecidedBy(path)].flatMap((each) => this.index.withStackUnits(each));
    return [...new Set([...holders.flatMap((each) => this.index.rootsAbove(each)), ...reading])].sort();
  }

  rootsOfModule(folder: string): readonly string[] {
    if (!this.index.has(folder) && this.mayIndex(folder)) this.index.update(folder);
    return [...this.index.rootsAbove(folder)].sort();
  }

  invalidate(path: string): readonly string[] {
    return [...new Set([path, ...this.loader.linksTo(path)].flatMap((each) => this.invalidateOne(each)))].sort();
  }

  invalidateRoot(root: string): void {
    this.cache.forget(root);
  }

  private invalidateOne(path: string): string[] {
    const name = basename(path);
    const kind =
      isConfigurationFile(name) || isTerragruntFile(name) ? 'configuration' : isVarFile(name) ? 'var-file' : 'other';
    const changed = name === SETTINGS_FILE ? dirname(path) : path;
    this.loader.invalidate(path);
    this.survey.invalidate(path);
    this.outside.invalidate(path);
    this.cache.noteChange(path, kind);
    if (kind === 'other') this.settings.clear();

    const stale = new Set([...this.cache.rootsReading(changed, kind), ...this.cache.rootsLookingFor(path)]);
    const decided = this.index.foldersDecidedBy(path);
    const holders =
      kind === 'other' ? this.index.folders().filter((folder) => isInside(changed, folder)) : [dirname(path)];
    const folders = [...holders, ...decided].flatMap((folder) => this.index.withStackUnits(folder));
    const calledBefore = new Set(folders.flatMap((folder) => [...this.index.calleesOf(folder)]));
    for (const folder of folders) for (const root of this.index.rootsAbove(folder)) stale.add(root);
    // A module may have become a root or stopped being one, and a comment in it may have gained or lost its use.
    const sharing = new Set([...stale].flatMap((root) => this.rootsSharingWith(root)));
    for (const callee of calledBefore) if (this.index.isRoot(callee)) sharing.add(callee);

    const updated = [...this.reindex(changed, kind, holders), ...decided];
    for (const folder of decided) this.index.update(folder);
    const indexed = updated.flatMap((folder) => this.index.withStackUnits(folder));
    for (const folder of indexed) for (const root of this.index.rootsAbove(folder)) stale.add(root);
    const calledNow = new Set(indexed.flatMap((folder) => [...this.index.calleesOf(folder)]));
    for (const callee of new Set([...calledBefore, ...calledNow])) {
      if (calledBefore.has(callee) && calledNow.has(callee)) continue;
      for (const below of this.index.reachedFrom(callee))
        for (const root of [below, ...this.index.rootsAbove(below)]) sharing.add(root);
    }
    for (const root of stale) this.cache.forget(root);
    return [...stale, ...sharing];
  }

  private reindex(path: string, kind: string, known: readonly string[]): readonly string[] {
    if (kind === 'var-file') return [];
    if (kind === 'configuration') {
      const folder = dirname(path);
      if (this.mayIndex(folder) && (this.index.has(folder) || this.isInWorkspace(folder))) this.index.update(folder);
      return known;
    }
    for (const folder of known) this.index.forget(folder);
    const tops = this.isInWorkspace(path) ? [path] : this.options.folders.filter((folder) => isInside(path, folder));
    const scanned = tops.filter((top) => this.mayIndex(top)).flatMap((top) => [...this.index.scan(top)]);
    // A lone file's folder was taken in on demand, not by a scan.
    const lone = known.filter((folder) => !this.isInWorkspace(folder) && this.mayIndex(folder));
    for (const folder of lone) this.index.update(folder);
    return [...scanned, ...lone];
  }

  private isInWorkspace(path: string): boolean {
    return isInsideAny(this.options.folders, path);
  }

  private mayIndex(folder: string): boolean {
    return !isLeftOut({ options: this.options, settings: this.settings }, folder);
  }

  /** The roots that share with this one a local module that holds suppression comments. */
  private rootsSharingWith(root: string): string[] {
    return this.index
      .reachedFrom(root)
      .filter((folder) => this.index.hasSuppressions(folder))
      .flatMap((folder) => this.index.rootsAbove(folder));
  }

  *prepare(root: string): Steps<void> {
    if (this.index.isRoot(root)) yield* this.cache.prepare(root);
  }

  report(root: string): Report {
    if (!this.index.isRoot(root)) return NO_REPORT;
    const problems = this.index.problemsOf(root);
    if (problems) return { ...NO_REPORT, ...notesOf(problems) };
    const result = this.cache.result(root);
    if (!result || result.suppressions.idle.length === 0) return result?.report ?? NO_REPORT;
    const settings = this.settings.for(root);
    const unused = result.suppressions.idle.flatMap((idle) =>
      unusedSuppressionFinding(idle, this.suppressionUses(idle.file), settings),
    );
    return { ...result.report, findings: [...result.report.findings, ...unused] };
  }

  reachedByEdits(roots: readonly string[]): string[] {
    return rootsReachedByEdits(this.workspace, roots);
  }

  reportBeyond(roots: readonly string[]): Report {
    return this.survey.report(roots);
  }

  private suppressionUses(path: string): SuppressionUse[] {
    return this.rootsOf(path).flatMap((root) => this.cache.result(root)?.suppressions ?? []);
  }

  private baselineAt(path: string): Loader | undefined {
    const place = this.rootsOf(path)[0] ?? this.options.folders.find((folder) => isInside(folder, path));
    const source = place === undefined ? undefined : this.options.baselineOf?.(place);
    return source && this.cache.baselines.loaderOf(source);
  }

  *inventoryOf(root: string, secrets?: Secrets): Steps<Inventory | undefined> {
    if (!this.index.isRoot(root)) return undefined;
    yield* this.cache.prepare(root);
    const result = this.cache.result(root);
    const kept = result && !secrets ? this.inventories.get(result) : undefined;
    if (!result || kept) return kept;
    // A model of its own, so that listing every root does not push out the one that is being edited.
    const model = this.cache.modelOver(this.loader, root);
    const inventory = model && structuredClone(yield* takeInventory(model, secrets));
    if (inventory && !secrets) this.inventories.set(result, inventory);
    return inventory;
  }

  remoteCallsOf(root: string): RemoteCall[] {
    return remoteCallsOf(this.workspace, root);
  }

  environmentsOf(root: string): readonly Environment[] {
    return this.cache.result(root)?.environments ?? [];
  }

  findFixes(findings: readonly Finding[], level: Safety = 'manual'): Steps<Fix[][]> {
    return this.fixer.fixesFor(findings, level);
  }

  *findRefactorings(path: string, position: Position): Steps<Fix[]> {
    const file = this.loader.parsedFile(path);
    return file && isUsersFile(file) ? yield* this.fixer.refactoringsAt(file, linesOf(file).offsetAt(position)) : [];
  }

  fixAll(options: BulkFixOptions): Steps<BulkFix> {
    return fixAll(this.options.files, this, options);
  }

  objectionTo(fixes: readonly Fix[]): Steps<Objection | undefined> {
    return this.fixer.objectionTo(fixes);
  }

  copyOver(files: FileSource): Workbench {
    return new WorkspaceAnalysis({ ...this.options, files }, this);
  }

  explainPlan(text: string, roots = this.roots()): PlanExplanation {
    return explainPlan(text, roots, this.workspace, this);
  }

  hoverAt(path: string, position: Position): Hover | undefined {
    const file = this.loader.parsedFile(path);
    if (!file) return undefined;
    const context = {
      file,
      facts: this.loader.facts,
      loader: this.loader,
      evaluationsWith: (texts: ReadonlyMap<string, string>) => this.evaluationsWith(texts),
      recordOf: ({ evaluation, address }: NodeGroup) => this.cache.states.recordOf(evaluation, address),
      configurations: lazy(() => this.configurationsUsing(path)),
    };
    return hoverAt(context, linesOf(file).offsetAt(position));
  }

  secrets(): Secrets {
    return new Secrets(this.loader, {
      rootsOf: (path) => this.rootsOf(path),
      modelOf: (root, loader) => this.cache.modelOver(loader, root),
    });
  }

  private evaluationsWith(texts: ReadonlyMap<string, string>): (evaluation: Evaluation) => Evaluation | undefined {
    const loader = this.loader.withTexts(texts);
    const again = cached(({ project: { root }, environment, opened }: Evaluation) => {
      const project = this.cache.modelOver(loader, root.id)?.project;
      return { evaluation: project && new Evaluation(project, environment, opened) };
    });
    return (evaluation) => again(evaluation).evaluation;
  }

  private modelsUsing(path: string): RootModel[] {
    const roots = this.rootsOf(path);
    return [...roots.flatMap((root) => this.cache.model(root) ?? []), ...this.outside.modelsUsing(path, roots)];
  }

  private configurationsUsing(path: string): Configuration[] {
    // An edit must be right for the environments that this run leaves out, too.
    return this.modelsUsing(path).flatMap((model) => model.environments.map((each) => model.configuration(each)));
  }
}
