// What the commands and the action share: from paths and options to an analysis, and from that to one report.
import {
  createAnalysis,
  foldersThatReach,
  isVarFile,
  mergeReports,
  paths,
  problemWith,
  type Analysis,
  type AnalysisOptions,
  type InputProblem,
  type Note,
  type Report,
  type Secrets,
} from '../analysis';
import { moduleCacheFolder } from '../host/cache-folder';
import { readData } from '../host/data';
import { toAnalysisPath } from '../host/disk';
import { repositoryAround } from '../host/git/revision';
import { readRecord, readRecordFile } from '../host/records';
import { listed } from '../text/words';
import { UsageError } from './arguments';
import { noBaseline, type Baseline } from './baseline';
import type { CommandOutcome } from './reporters/outcome';
import { Sources } from './sources';
import { rewordSyntaxErrors } from './syntax-errors';
import { findTargets, type Targets } from './targets';

export const SELECTION_OPTIONS = {
  env: 'value',
  'var-file': 'values',
  'only-changed': 'switch',
  state: 'value',
} as const;

export interface SelectionOptions {
  readonly cwd: string;
  readonly operands: readonly string[];
  readonly env?: string;
  readonly 'var-file'?: readonly string[];
  readonly 'only-changed'?: boolean;
  readonly state?: string;
  readonly base?: string;
  readonly 'base-dir'?: string;
  readonly scope?: AnalysisOptions['scope'];
}

export class Selection {
  readonly sources: Sources;
  readonly targets: Targets;
  readonly varFiles: readonly string[];
  readonly analysis: Analysis;
  readonly secrets: Secrets;
  /** Those to report on. */
  roots: readonly string[];
  private readonly allRoots: readonly string[];
  private baseline: Baseline | undefined;
  /** Why some roots have no baseline: where they need one, and where they do not. */
  readonly baselineProblems: InputProblem[] = [];
  readonly baselineNotes: Note[] = [];
  private changesLeftOut = 0;

  /** Finds the root modules. Throws UsageError. */
  constructor(private readonly options: SelectionOptions) {
    this.sources = new Sources(toAnalysisPath(options.cwd));
    this.varFiles = (options['var-file'] ?? []).map((file) => this.sources.absolute(file));
    this.targets = findTargets(options.operands.length > 0 ? options.operands : ['.'], this.sources, this.varFiles);
    const { folders, files } = this.targets;
    const state = options.state && this.sources.absolute(options.state);
    this.analysis = createAnalysis({
      files: this.sources,
      readData,
      folders,
      readableFolders: this.workspacesAround([...folders, ...files]),
      varFiles: this.varFiles.length > 0 ? this.varFiles : undefined,
      environment: options.env,
      baselineOf: (root) => this.baseline?.filesFor(root),
      editedFilesOf: (folder) => this.baseline?.editedFilesOf(folder),
      stateOf: () => state,
      readRecord: (path) => (path === state ? readRecord(path) : readRecordFile(path)),
      scope: options.scope,
      moduleCache: moduleCacheFolder(),
    });
    this.secrets = this.analysis.secrets();
    Array.from(this.analysis.scan());
    const scanned = this.analysis.roots().filter((root) => !this.isInEarlierCopy(root));
    const found = [...new Set([...scanned, ...files.flatMap((file) => this.rootsOf(file))])].sort();
    // A state is that of the root which PATH names, whatever other modules lie below it.
    const named = state ? found.filter((root) => folders.some((folder) => this.sources.realPath(folder) === root)) : [];
    this.roots = this.allRoots = named.length > 0 ? named : found;
    if (this.varFiles.length > 0) this.refuseSeveralRoots('--var-file', 'var files');
    if (state) this.refuseSeveralRoots('--state', 'state file');
    if (!options['only-changed']) this.refuseUnknownEnvironment();
  }

  /** With `if-asked`, the command can do without a baseline that no option asks for. Throws UsageError. */
  async compareWith(baseline: Baseline, need: 'always' | 'if-asked' = 'always'): Promise<void> {
    this.baseline = baseline;
    const missing = await baseline.load(this.targets.folders, this.roots);
    const { state, base, 'only-changed': onlyChanged } = this.options;
    const isAsked = base !== undefined || onlyChanged;
    const told = isAsked || need === 'always' ? this.baselineProblems : this.baselineNotes;
    // A state is enough to compare with.
    for (const [root, reason] of state && !isAsked ? [] : missing) told.push(problemWith(root, noBaseline(reason)));
    if (!onlyChanged) return;
    this.roots = await this.settled(() => this.analysis.reachedByEdits(this.allRoots));
    this.refuseUnknownEnvironment();
  }

  /** Does some work again until the baseline has every file that it asked for. */
  async settled<T>(work: () => T): Promise<T> {
    for (;;) {
      const result = work();
      if (!(await this.baseline?.settle())) return result;
    }
  }

  get counts(): Pick<CommandOutcome, 'rootCount' | 'skippedRoots' | 'changesLeftOut'> {
    const { allRoots, roots, changesLeftOut } = this;
    return { rootCount: allRoots.length, skippedRoots: allRoots.length - roots.length, changesLeftOut };
  }

  /** Everything found in the targets, with the problems met on the way. */
  async report(): Promise<Report> {
    const whole = await this.settled(() =>
      mergeReports([...this.roots.map((root) => this.analysis.report(root)), this.reportBeyondRoots()]),
    );
    this.refuseSeveralEnvironments();
    const report = this.secrets.hideIn(whole);
    const changes = report.changes.filter((change) =>
      this.isWanted(
        [change],
        [change.declaration, ...change.causes].map((place) => place?.file),
      ),
    );
    this.changesLeftOut = report.changes.length - changes.length;
    const problems = await rewordSyntaxErrors(report.problems, this.sources);
    return {
      ...report,
      findings: report.findings.filter((finding) => this.isWanted(finding.instances, [finding.file])),
      changes,
      problems: [...this.targets.problems, ...this.baselineProblems, ...problems],
    };
  }

  private reportBeyondRoots(): Report {
    const report = this.analysis.reportBeyond(this.allRoots);
    const isKept = ({ file }: Note): boolean => !this.isInEarlierCopy(file) && this.isWanted([], [file]);
    return { ...report, unseen: report.unseen.filter(isKept), findings: report.findings.filter(isKept) };
  }

  /** A root that only a file brought in is reported on for that file alone. */
  isWanted(instances: readonly { readonly root: string }[], places: readonly (string | undefined)[]): boolean {
    const { folders, files } = this.targets;
    if (files.length === 0) return true;
    const known = places.filter((place) => place !== undefined);
    const named = files.map((file) => this.sources.realPath(file));
    if (known.some((place) => named.includes(this.sources.realPath(place)))) return true;
    const within = [...known, ...instances.map(({ root }) => root)];
    return within.some((path) => paths.isInsideAny(folders, path));
  }

  /** The root of a var file such as `envs/prod.tfvars` lies above it, where no search has been. */
  private rootsOf(file: string): readonly string[] {
    if (!isVarFile(file)) return this.analysis.rootsOf(file);
    for (const folder of foldersThatReach(file)) {
      if (this.analysis.rootsOfModule(folder).length > 0) break;
    }
    return this.analysis.rootsOf(file);
  }

  /** As in `diff . --base-dir before`, where the search of PATH comes upon the copy too. */
  private isInEarlierCopy(path: string): boolean {
    const baseDir = this.options['base-dir'];
    if (baseDir === undefined) return false;
    const copy = this.sources.absolute(baseDir);
    return paths.isInside(copy, path) && !this.targets.folders.some((folder) => paths.isInside(copy, folder));
  }

  /** An editor is opened on the repository, and `file()` should reach as far here as it does there. */
  private workspacesAround(targets: readonly string[]): string[] {
    const { cwd } = this.sources;
    const workspaces = targets.flatMap(
      (target) => repositoryAround(target) ?? (paths.isInside(cwd, target) ? cwd : []),
    );
    return [...new Set(workspaces)];
  }

  private refuseSeveralRoots(option: string, setting: string): void {
    if (this.roots.length <= 1) return;
    const list = listed(this.roots.map((root) => this.sources.relative(root)));
    throw new UsageError(
      `${option} needs a single root module, but there are ${this.roots.length} (${list}). ` +
        `Name one as PATH, or give each root its ${setting} in .steadyplan.json.`,
    );
  }

  private refuseSeveralEnvironments(): void {
    const { state, env } = this.options;
    const names = state && env === undefined ? this.roots.flatMap((root) => this.analysis.environmentsOf(root)) : [];
    if (names.length > 1)
      throw new UsageError(
        `--state is for one environment. Name it with --env: ${listed(
          names.map(({ name }) => name ?? ''),
          Infinity,
          'or',
        )}.`,
      );
  }

  private refuseUnknownEnvironment(): void {
    const { env: name } = this.options;
    const hasIt = (root: string): boolean => this.analysis.environmentsOf(root).some((each) => each.name === name);
    if (name === undefined || this.roots.length === 0 || [...this.roots, ...this.allRoots].some(hasIt)) return;
    const known = [
      ...new Set(this.allRoots.flatMap((root) => this.analysis.environmentsOf(root).map((each) => each.name))),
    ].sort();
    const choices = known.length > 0 ? `The environments are: ${known.join(', ')}.` : 'None is configured or found.';
    throw new UsageError(`There is no environment ${JSON.stringify(name)}. ${choices}`);
  }
}
