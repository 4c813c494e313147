import type { Steps } from '../memo/steps';
import { doubtAboutInputs } from '../plan/doubts';
import { reason } from '../plan/reason';
import { assumptionsOf } from '../pools/assumptions';
import type { Comparison } from '../pools/comparison';
import type { Configuration } from '../pools/configuration';
import { mayHoldGroups } from '../pools/group-inputs';
import { blocksOfTypeIn } from '../project/module-tree';
import type { Environment } from '../project/root';
import { CLUSTER_TYPE } from '../providers/eks-cluster';
import type { SourceFile } from '../syntax/tree';
import { withClusters } from '../text/coverage';
import { likelyRename } from '../text/grouping';
import type { Claim } from './acceptance/claim';
import { EnvironmentRun, internalProblem, type EnvironmentInput } from './environment-run';
import { byFinding, findingsFrom, withStates, type RuleOccurrence } from './findings';
import { distinctNotes, noteOf, notesOf } from './locations';
import { assumptionsOnProvider } from './provider-assumptions';
import type { InputProblem, Location, Report } from './results';
import type { RootModel } from './root-model';
import type { ComparedScope } from './service';
import type { Settings } from './settings-file';
import { Silencer } from './silencer';
import type { States } from './states';

export interface RunInput {
  readonly model: RootModel;
  /** A run of the same root with the same settings, whose environments may serve again. */
  readonly lastRun: RootRun | undefined;
  /** Present when there is a baseline; its `model` is undefined for a root that is new since. */
  readonly baseline: { readonly model: RootModel | undefined } | undefined;
  readonly settings: Settings;
  readonly scope: ComparedScope;
  readonly states: States;
}

/** The environment whose var file seems to have got another name. */
function renamedFrom(before: readonly Environment[], after: readonly Environment[]): Environment | undefined {
  const rename = likelyRename(
    before.map(({ name }) => name),
    after.map(({ name }) => name),
  );
  return before.find(({ name }) => name === rename?.from);
}

/** The runs of all of a root's environments, as one report. */
export class RootRun {
  /** By `findingKey`. */
  readonly occurrences: ReadonlyMap<string, RuleOccurrence[]>;
  /** By `usageKey`. */
  readonly usedSuppressions: ReadonlySet<string>;
  /** One for each environment, when there is a baseline. */
  readonly comparisons: readonly Comparison[];
  readonly report: Report;

  static *perform({ model, lastRun, baseline, settings, scope, states }: RunInput): Steps<RootRun> {
    const failures: InputProblem[] = [];
    const againstOf = new Map<Configuration, EnvironmentInput['against']>();
    for (const environment of model.selectedEnvironments()) {
      try {
        const configuration = model.configuration(environment);
        againstOf.set(configuration, baseline && earlierEnvironmentOf(environment, model, baseline.model));
      } catch (error) {
        failures.push(internalProblem(model.project, 'evaluating the module', error));
      }
      yield;
    }
    const files = new Map(model.usersFiles().map((file) => [file.path, file]));
    const silencer = new Silencer(files, baseline?.model);
    const runs: EnvironmentRun[] = [];
    for (const [configuration, against] of againstOf) {
      const state = states.useFor(configuration.evaluation, against?.before?.evaluation);
      const same = lastRun?.runs.find(
        (run) => run.configuration === configuration && isSameCounterpart(run.against, against) && !state && !run.state,
      );
      const name = configuration.environment ?? model.nameOfGivenVarFile;
      runs.push(
        same ?? (yield* EnvironmentRun.perform({ configuration, name, against, state, settings, scope, silencer })),
      );
    }
    return new RootRun(model, files, silencer, runs, settings, failures);
  }

  private constructor(
    readonly model: RootModel,
    readonly files: ReadonlyMap<string, SourceFile>,
    readonly silencer: Silencer,
    private readonly runs: readonly EnvironmentRun[],
    settings: Settings,
    failures: readonly InputProblem[],
  ) {
    this.occurrences = byFinding(runs.flatMap((run) => run.occurrences));
    this.usedSuppressions = new Set(runs.flatMap((run) => [...run.usedSuppressions]));
    this.comparisons = runs.flatMap((run) => run.comparison ?? []);
    const { problems, notices } = notesOf(model.problems(settings));
    const ofStates = runs.flatMap((run) => run.state?.report ?? []);
    const predictions = runs.flatMap((run) => run.prediction ?? []);
    this.report = {
      findings: findingsFrom([...this.occurrences.values()], settings.rules),
      problems: distinctNotes([
        ...problems,
        ...failures,
        ...runs.flatMap((run) => run.failures),
        ...ofStates.flatMap((each) => each.problems ?? []),
      ]),
      notices: distinctNotes([...notices, ...ofStates.flatMap((each) => each.notices ?? [])]),
      changes: runs.flatMap((run) => run.changes),
      unseen: distinctNotes(runs.flatMap((run) => run.unseen)).map(({ file, range, message, reason }) => ({
        file,
        range,
        message,
        reason,
      })),
      assumptions: distinctNotes([
        ...predictions.flatMap((each) => [...assumptionsOf(each), ...assumptionsOnProvider(each)]).map(noteOf),
        ...ofStates.flatMap((each) => each.assumptions ?? []),
      ]),
      ...withStates(ofStates),
      ...holdingsOf(model, runs),
      compared: {
        roots: Math.min(1, predictions.length),
        environments: predictions.length,
        groups: predictions.reduce((sum, { groupCount }) => sum + groupCount, 0),
        ...withClusters(predictions.reduce((sum, { clusterCount }) => sum + clusterCount, 0)),
      },
    };
  }

  /** What a finding of an `edit-*` rule claims in each environment, accepted or not. */
  claimsAt(rule: string, location: Location): Claim[] {
    return this.runs.flatMap((run) => run.claimsAt(rule, location));
  }
}

function holdingsOf({ tree }: RootModel, runs: readonly EnvironmentRun[]): Pick<Report, 'holds'> {
  const groups = runs.reduce((sum, { configuration }) => sum + configuration.groups.length, 0);
  const hasCluster = (): boolean =>
    blocksOfTypeIn(tree.nodes, CLUSTER_TYPE).some(({ last }) => last?.mode === 'managed');
  return groups > 0 || mayHoldGroups(tree) || hasCluster() ? { holds: { groups } } : {};
}

/** What an environment is compared with. */
export function earlierEnvironmentOf(
  environment: Environment,
  model: RootModel,
  baseline: RootModel | undefined,
): EnvironmentInput['against'] {
  const [{ name }, environments] = [environment, baseline?.environments ?? []];
  const same = environments.find((each) => each.name === name);
  // Var files may have been split up or joined since, so the only earlier environment is the best guide there is.
  const wasReorganised = environments.length === 1 && (name === null || environments[0]?.name === null);
  const earlier =
    same ??
    baseline?.onFallback(environment) ??
    (wasReorganised ? environments[0] : renamedFrom(environments, model.environments));
  const { evaluation } = model.configuration(environment);
  return {
    before: earlier && baseline?.configuration(earlier),
    doubt: earlier && !same ? reason('other-environments') : doubtAboutInputs(evaluation),
  };
}

function isSameCounterpart(left: EnvironmentInput['against'], right: typeof left): boolean {
  return left && right ? left.before === right.before && left.doubt?.kind === right.doubt?.kind : left === right;
}
