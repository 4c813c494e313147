import { LRUCache } from 'lru-cache';
import type { FileSource } from '../files/file-source';
import { dirname, isInside } from '../files/paths';
import type { Memories } from '../instances/evaluation';
import { finish, type Steps } from '../memo/steps';
import { mayHoldGroups, variablesOf } from '../pools/group-inputs';
import type { Loader } from '../project/loader';
import { formsToGiveWayTo, rootModuleOf } from '../project/module-tree';
import type { Environment } from '../project/root';
import { makesAnything } from '../terraform/module-definition';
import { BaselineModels, KEPT_ROOTS } from './baseline-models';
import { ANY_VAR_FILE, foldersThatReach, mayOfferVarFile } from './environments/var-files';
import type { Report } from './results';
import { RootModel } from './root-model';
import { RootRun } from './root-run';
import type { AnalysisOptions } from './service';
import type { Settings } from './settings-file';
import type { SettingsFinder } from './settings-finder';
import { States } from './states';
import { isAccepted } from './unseen/acceptance';
import { withBaselineGaps } from './unseen/baseline-gaps';
import { earlierSelf, sharedState, type EarlierSelf } from './unseen/earlier-self';
import { environmentEdits } from './unseen/environment-edits';
import { withUnseenFindings } from './unseen/findings';
import { unloadedInputs } from './unseen/unloaded-inputs';
import { suppressionUse, type SuppressionUse } from './unused-suppressions';

/** Of one root. Typing the name of a workspace makes another with each keystroke. */
const KEPT_MEMORIES = 64;

/** What is remembered of every root: plain data, which holds on to no tree. */
export interface RootResult {
  readonly report: Report;
  readonly suppressions: SuppressionUse;
  readonly environments: readonly Environment[];
  readonly inputs: ReadonlySet<string>;
  /** What either side read, and the var files of environments that were not asked for. */
  readonly filesRead: ReadonlySet<string>;
  /** Its variables, if it may hold groups. */
  readonly groupVariables: ReadonlySet<string> | undefined;
  /** The folder that it had in the baseline, if that is another. */
  readonly movedFrom: string | undefined;
  readonly baseline: FileSource | undefined;
}

export type FileKind = 'configuration' | 'var-file' | 'other';

interface Sides {
  readonly model: RootModel;
  readonly earlier?: EarlierSelf;
}

/** What is kept of a root that is being worked on. */
interface Work {
  readonly memories: Memories;
  /** The latest, and the revision that it was made at. */
  model?: RootModel;
  revision?: number;
  /** The last that came to its end. */
  run?: RootRun;
  /** The files that have changed since. Undefined once any of them is no var file. */
  editedVarFiles?: Set<string>;
}

/** Runs roots, and remembers each result until something that it rests on changes. */
export class RootCache {
  readonly baselines: BaselineModels;
  readonly states: States;
  /** Counts changes of any file, so that a run which was paused across one can tell. */
  private revision = 0;
  private readonly results = new Map<string, RootResult>();
  private readonly work = new LRUCache<string, Work>({ max: KEPT_ROOTS });
  private held: Map<string, RootRun> | undefined;

  constructor(
    private readonly loader: Loader,
    private readonly settings: SettingsFinder,
    private readonly options: AnalysisOptions,
    private readonly original?: RootCache,
  ) {
    this.baselines = original?.baselines ?? new BaselineModels(loader, options);
    this.states = original?.states ?? new States(options, loader.facts);
  }

  result(root: string): RootResult | undefined {
    // Asking for a report counts as a use, so that the background scan does not push out the open root's run.
    if (this.isCurrent(root)) this.work.get(root);
    else this.run(root);
    return this.results.get(root);
  }

  /** Keeps every run that some steps ask for until they end: they may compare what two looks at one root gave them. */
  *holding<T>(steps: Steps<T>): Steps<T> {
    const held = new Map<string, RootRun>();
    for (;;) {
      const step = this.whileHolding(held, () => steps.next());
      if (step.done) return step.value;
      yield;
    }
  }

  private whileHolding<T>(held: Map<string, RootRun>, work: () => T): T {
    const outer = this.held;
    this.held = held;
    try {
      return work();
    } finally {
      this.held = outer;
    }
  }

  run(root: string): RootRun | undefined {
    const held = this.held?.get(root);
    if (held) return held;
    const run = (this.isCurrent(root) && this.work.get(root)?.run) || finish(this.stepsOf(root));
    run?.model.beginQuery();
    if (run) this.held?.set(root, run);
    return run;
  }

  /** For what needs a root's values and not its findings, and so need not wait for a run that is under way. */
  model(root: string): RootModel | undefined {
    const work = this.held || this.isCurrent(root) ? undefined : this.work.get(root);
    return work?.revision === this.revision ? work.model?.beginQuery() : this.run(root)?.model;
  }

  noteChange(path: string, kind: FileKind): void {
    this.revision++;
    // A copy shares its original's baselines, which the fixes that it tries out leave as they are.
    if (!this.original) this.baselines.invalidate(path, kind !== 'other');
    this.states.invalidate(path);
    for (const work of this.work.values()) {
      if (kind === 'var-file') work.editedVarFiles?.add(path);
      else work.editedVarFiles = undefined;
    }
  }

  /** Runs a root in short steps, and starts over if a file changes between two of them. */
  *prepare(root: string): Steps<void> {
    while (!this.isCurrent(root)) {
      const [steps, revision] = [this.stepsOf(root), this.revision];
      while (revision === this.revision && !this.isCurrent(root)) {
        if (steps.next().done) return;
        yield;
      }
    }
  }

  private *stepsOf(root: string): Steps<RootRun | undefined> {
    this.forget(root);
    yield* this.loader.parseAhead(root);
    const settings = this.settings.for(root);
    const work: Work = this.work.get(root) ?? { memories: this.memoriesOf(root) };
    const { memories, editedVarFiles } = work;
    // The last run holds all of the root's old values, which only an edit of var files leaves of any use.
    if (!editedVarFiles) work.run = undefined;
    const own =
      (editedVarFiles && work.run?.model.afterEditsOf(editedVarFiles)) ??
      RootModel.at(root, this.loader, settings, this.options, memories);
    if (!own) return undefined;
    this.work.set(root, Object.assign(work, { model: own, revision: this.revision }));
    yield;
    const source = this.options.baselineOf?.(root);
    const { model, earlier }: Sides = source ? this.beside(source, own, settings, memories) : { model: own };
    work.model = model;
    const baseline = earlier && { model: earlier.model };
    yield;
    const run = yield* RootRun.perform({
      model,
      lastRun: work.run,
      baseline,
      settings,
      scope: this.options.scope ?? 'node-groups',
      states: this.states,
    });
    const compared = run.comparisons.flatMap(({ before }) => (before ? [before.environment] : []));
    const searched = new Set(earlier?.sharingState);
    const areVarFilesNamed = settings.environments.has(root) || !!this.options.varFiles?.length;
    const unseen = [...run.report.unseen];
    if (earlier) {
      unseen.push(...environmentEdits(model, earlier, compared, this.options));
      unseen.push(...sharedState(model, earlier, (other) => this.modelOver(this.loader, other)));
    }
    if (earlier?.model)
      unseen.push(...unloadedInputs({ earlier: earlier.model, present: model, areVarFilesNamed, searched }));
    const used = new Set(run.usedSuppressions);
    const report = withUnseenFindings(
      withBaselineGaps({ ...run.report, unseen }, source, [model, baseline?.model], this.options.folders),
      {
        settingsOf: () => settings,
        accepts: (edit) =>
          isAccepted(edit, {
            working: this.loader,
            baseline: source && this.baselines.loaderOf(source),
            used,
            run,
          }),
      },
    );
    work.run = run;
    work.editedVarFiles = new Set();
    this.work.set(root, work);
    this.results.set(root, {
      // A slice of a string keeps the whole file's text alive; a copy does not.
      ...structuredClone({
        report,
        suppressions: suppressionUse(run, used, settings, this.options.scope),
        environments: model.environments.filter(({ name }) => name !== null),
        inputs: new Set([
          ...model.inputs(),
          ...searched,
          ...model.environments.flatMap((each) => this.states.pathFor(root, each) ?? []),
        ]),
        filesRead: new Set([model, earlier?.model ?? []].flat().flatMap(filesReadBy)),
        groupVariables: mayHoldGroups(model.tree) ? variablesOf(model.tree) : undefined,
        movedFrom: earlier?.movedFrom,
      }),
      baseline: source,
    });
    return run;
  }

  /** A root and its earlier self. Both read a known module in one form: its description, if either has no more. */
  private beside(source: FileSource, own: RootModel, settings: Settings, memories: Memories): Sides {
    const earlier = earlierSelf(own, settings, source, this.baselines, memories);
    const forms = !own.forms && earlier.model && formsToGiveWayTo(own.tree, earlier.model.tree);
    const described = forms && RootModel.at(own.project.root.id, this.loader, settings, this.options, memories, forms);
    return described ? this.beside(source, described, settings, memories) : { model: own, earlier };
  }

  /** A root and its earlier self, where it has a baseline, in models that share nothing with its runs. */
  sidesOf(root: string): Sides | undefined {
    const [settings, source, memories] = [this.settings.for(root), this.options.baselineOf?.(root), new Map()];
    const model = source && RootModel.at(root, this.loader, settings, this.options, memories);
    return source && model && this.beside(source, model, settings, memories);
  }

  /** What is remembered says what it read, so it serves the baseline and any other text of the root as well. */
  private memoriesOf(root: string): Memories {
    return this.work.peek(root)?.memories ?? this.original?.memoriesOf(root) ?? new LRUCache({ max: KEPT_MEMORIES });
  }

  /** A root over other files than the working ones. */
  modelOver(loader: Loader, root: string): RootModel | undefined {
    const forms = this.work.peek(root)?.model?.forms;
    return RootModel.at(root, loader, this.settings.for(root), this.options, this.memoriesOf(root), forms);
  }

  forget(root: string): void {
    this.results.delete(root);
  }

  /** The roots, among those that have run, whose results rest on a path. */
  rootsReading(path: string, kind: FileKind): string[] {
    const folders = kind === 'var-file' ? foldersThatReach(path) : [dirname(path)];
    const reads = ({ inputs }: RootResult): boolean =>
      inputs.has(path) ||
      folders.some((folder) => inputs.has(folder)) ||
      (kind === 'other' && [...inputs].some((input) => isInside(path, input)));
    return [...this.results].filter(([, result]) => reads(result)).map(([root]) => root);
  }

  /** The roots that have looked for var files far and wide, if a change at a path may have made them one. */
  rootsLookingFor(path: string): string[] {
    const looking = [...this.results].flatMap(([root, { inputs }]) => (inputs.has(ANY_VAR_FILE) ? root : []));
    return looking.length > 0 && mayOfferVarFile(path, this.loader) ? looking : [];
  }

  hasRun(root: string): boolean {
    return this.results.has(root);
  }

  private isCurrent(root: string): boolean {
    const result = this.results.get(root);
    return result !== undefined && result.baseline === this.options.baselineOf?.(root);
  }
}

/** The var files beside mere declarations are for the modules that copy those. */
function filesReadBy(model: RootModel): string[] {
  if (!makesAnything(rootModuleOf(model.tree).definition)) return [];
  return [...model.inputs(), ...model.environments.flatMap(({ varFiles }) => varFiles)];
}
