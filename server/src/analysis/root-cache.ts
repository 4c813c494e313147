import { LRUCache } from 'lru-cache';
import type { FileSource } from '../files/file-source';
import { dirname, isInside } from '../files/paths';
import type { Memories } from '../instances/evaluation';
import { finish } from '../memo/steps';
import type { Loader } from '../project/loader';
import { Baselines } from './baselines';
import { foldersThatReach } from './environments';
import type { Report } from './results';
import { RootModel } from './root-model';
import { RootRun } from './root-run';
import type { AnalysisOptions } from './service';
import type { SettingsFinder } from './settings-finder';
import { isAccepted } from './unseen/acceptance';
import { withBaselineGaps } from './unseen/baseline-gaps';
import { EarlierRoots } from './unseen/earlier-roots';
import { earlierSelf } from './unseen/earlier-self';
import { environmentEdits } from './unseen/environment-edits';
import { withUnseenFindings } from './unseen/findings';
import { mayHoldGroups, variablesOf } from './unseen/group-inputs';
import { suppressionUse, type SuppressionUse } from './unused-suppressions';

/** A run holds its root's trees and values, so only those of the roots being worked on are kept. */
const KEPT_RUNS = 4;

/** What is remembered of every root: plain data, which holds on to no tree. */
export interface RootResult {
  readonly report: Report;
  readonly suppressions: SuppressionUse;
  readonly environments: readonly string[];
  readonly inputs: ReadonlySet<string>;
  /** What either side read, and the var files of environments that were not asked for. */
  readonly filesRead: ReadonlySet<string>;
  /** Its variables, if it may hold groups. */
  readonly groupVariables: ReadonlySet<string> | undefined;
  /** The folder that it had in the baseline, if that is another. */
  readonly movedFrom: string | undefined;
  readonly baseline: FileSource | undefined;
}

/** Runs roots, and remembers each result until something that it rests on changes. */
export class RootCache {
  readonly baselines: Baselines;
  /** Counts changes of any file, so that a run which was paused across one can tell. */
  private revision = 0;
  private readonly results = new Map<string, RootResult>();
  private readonly runs = new LRUCache<string, RootRun>({ max: KEPT_RUNS });
  private M: Memories = new Map();
  private held: Map<string, RootRun> | undefined;

  constructor(
    private readonly loader: Loader,
    private readonly settings: SettingsFinder,
    private readonly options: AnalysisOptions,
  ) {
    this.baselines = new Baselines(loader, options);
  }

  result(root: string): RootResult | undefined {
    // Asking for a report counts as a use, so that the background scan does not push out the open root's run.
    if (this.isCurrent(root)) this.runs.get(root);
    else this.run(root);
    return this.results.get(root);
  }

  /** Keeps every run that `work` asks for until it ends: it may compare what two looks at one root gave it. */
  holding<T>(work: () => T): T {
    const outer = this.held;
    this.held = outer ?? new Map();
    try {
      return work();
    } finally {
      this.held = outer;
    }
  }

  run(root: string): RootRun | undefined {
    const run = (this.isCurrent(root) && (this.runs.get(root) ?? this.held?.get(root))) || finish(this.stepsOf(root));
    if (run && !this.held?.has(root)) run.model.beginQuery();
    if (run) this.held?.set(root, run);
    return run;
  }

  noteChange(path: string, isParsedFile: boolean): void {
    this.revision++;
    this.baselines.invalidate(path, isParsedFile);
  }

  /** Runs a root in short steps, and starts over if a file changes between two of them. */
  *prepare(root: string): Generator<void, void> {
    while (!this.isCurrent(root)) {
      const [steps, revision] = [this.stepsOf(root), this.revision];
      while (revision === this.revision && !this.isCurrent(root)) {
        if (steps.next().done) return;
        yield;
      }
    }
  }

  private *stepsOf(root: string): Generator<void, RootRun | undefined> {
    this.forget(root);
    yield* this.loader.parseAhead(root);
    const settings = this.settings.for(root);
    const model = RootModel.at(root, this.loader, settings, this.options, this.M);
    if (!model) return undefined;
    yield;
    const source = this.options.baselineOf?.(root);
    const earlier =
      source && earlierSelf(root, settings, this.loader, source, this.baselines, this.earlierRoots(source));
    const baseline = earlier && { model: earlier.model };
    yield;
    const run = yield* RootRun.perform({
      model,
      baseline,
      settings,
      scope: this.options.scope ?? 'node-groups',
    });
    const earlierFiles = baseline?.model?.usersFiles().map(({ path }) => path) ?? [];
    const compared = run.comparisons.flatMap(({ before }) => (before ? [before.environment] : []));
    const unseen = [...run.report.unseen, ...(earlier ? environmentEdits(model, earlier, compared, this.options) : [])];
    const report = withUnseenFindings(
      withBaselineGaps({ ...run.report, unseen }, source, [model, baseline?.model], this.options.folders),
      {
        settingsOf: () => settings,
        accepts: (edit) => isAccepted(edit, this.loader, baseline?.model?.loader, earlierFiles),
      },
    );
    this.runs.set(root, run);
    this.results.set(root, {
      // A slice of a string keeps the whole file's text alive; a copy does not.
      ...structuredClone({
        report,
        suppressions: suppressionUse(run, settings),
        environments: model.environments.flatMap(({ name }) => name ?? []),
        inputs: new Set([...model.inputs(), ...(earlier?.sharingState ?? [])]),
        filesRead: new Set([model, earlier?.model ?? []].flat().flatMap(filesReadBy)),
        groupVariables: mayHoldGroups(model.tree) ? variablesOf(model.tree.root.definition) : undefined,
        movedFrom: earlier?.movedFrom,
      }),
      baseline: source,
    });
    return run;
  }

  earlierRoots(source: FileSource): EarlierRoots {
    const { folders, readableFolders = [] } = this.options;
    return EarlierRoots.of(this.baselines.loaderOf(source), [...readableFolders, ...folders]);
  }

  forget(root: string): void {
    this.results.delete(root);
    this.runs.delete(root);
  }

  /** The roots, among those that have run, whose results rest on a path. */
  rootsReading(path: string, kind: 'configuration' | 'var-file' | 'other'): string[] {
    const folders = kind === 'var-file' ? foldersThatReach(path) : [dirname(path)];
    const reads = ({ inputs }: RootResult): boolean =>
      inputs.has(path) ||
      folders.some((folder) => inputs.has(folder)) ||
      (kind === 'other' && [...inputs].some((input) => isInside(path, input)));
    return [...this.results].filter(([, result]) => reads(result)).map(([root]) => root);
  }

  private isCurrent(root: string): boolean {
    const result = this.results.get(root);
    return result !== undefined && result.baseline === this.options.baselineOf?.(root);
  }
}

/** A folder of nothing but declarations is never planned: its var files are for the modules that copy them. */
function filesReadBy(model: RootModel): string[] {
  const { resources, calls } = model.tree.root.definition;
  if (resources.size + calls.size === 0) return [];
  return [...model.inputs(), ...model.environments.flatMap(({ varFiles }) => varFiles)];
}
