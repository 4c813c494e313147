import type { Project } from '../instances/evaluation';
import type { Steps } from '../memo/steps';
import { isStanding } from '../plan/change';
import { doubtAboutInputs } from '../plan/doubts';
import { compare, type Comparison, type ComparisonInput } from '../pools/comparison';
import type { Configuration } from '../pools/configuration';
import { unseenCalls } from '../pools/coverage';
import { liveSides } from '../pools/live/state';
import { NodeGroup } from '../pools/node-group';
import { isAws } from '../providers/type-names';
import type { Snapshot } from '../recorded/snapshot';
import { RULES } from '../rules';
import { isEditRule, type Occurrence, type Rule } from '../rules/rule';
import type { Place } from '../terraform/problem';
import { cached, lazy, obtain } from '../text/caching';
import { stackTraceOf } from '../text/printable';
import { accepts, type Claim, type UnseenInRun } from './acceptance/claim';
import { claimsAmong, type ClaimContext, type RuleClaims } from './acceptance/rule-claims';
import { describeChange } from './changes';
import type { RuleOccurrence } from './findings';
import { locationKey, noteOf, problemWith } from './locations';
import type { Change, InputProblem, Location } from './results';
import { EDIT_NOT_COMPARED, isChangeRule, rulesExplaining } from './rule-list';
import type { ComparedScope } from './service';
import type { Settings } from './settings-file';
import type { Silencer } from './silencer';
import type { StateUse } from './states';
import { usageKey, type Suppression } from './suppressions';
import { karpenterEdits } from './unseen/karpenter/resources';
import { leftOutEdits } from './unseen/left-out';

const STANDING_RULES = rulesExplaining(['standing']);

export interface EnvironmentInput {
  readonly configuration: Configuration;
  /** Its environment, however that was asked for. */
  readonly name: string | null;
  /** Present when there is a baseline. */
  readonly against: Pick<ComparisonInput, 'before' | 'doubt'> | undefined;
  readonly state: StateUse | undefined;
  readonly settings: Settings;
  readonly scope: ComparedScope;
  readonly silencer: Silencer;
}

/** Every rule run on one root in one environment, with suppressions applied. */
export class EnvironmentRun {
  readonly occurrences: RuleOccurrence[] = [];
  /** By `usageKey`. */
  readonly usedSuppressions = new Set<string>();
  readonly changes: Change[] = [];
  readonly unseen: UnseenInRun[] = [];
  readonly failures: InputProblem[] = [];
  /** With the baseline. */
  comparison: Comparison | undefined;
  /** With the state where there is one, and otherwise the same. */
  prediction: Comparison | undefined;
  /** By address: each rule that found something there, and the comments that silence it. */
  private readonly silencings = new Map<
    string,
    { readonly rule: string; readonly comments: readonly Suppression[] }[]
  >();
  /** By `edit-*` rule: the claims of what no plain comment silences. */
  private readonly claims = new Map<string, () => RuleClaims>();

  private constructor(
    readonly configuration: Configuration,
    readonly against: EnvironmentInput['against'],
    readonly state: StateUse | undefined,
    private readonly claimContext: () => ClaimContext,
  ) {}

  static *perform(input: EnvironmentInput): Steps<EnvironmentRun> {
    const { configuration, name, against, state, settings, scope, silencer } = input;
    const claimContext = (): ClaimContext => ({ root: configuration.root, environment: name, spent: silencer.spent() });
    const run = new EnvironmentRun(configuration, against, state, claimContext);
    const alsoLists = (type: string): boolean => scope === 'all' && isAws(type);
    if (against)
      run.comparison = yield* run.guarded(
        'comparing with the baseline',
        compare({ ...against, after: configuration, alsoLists }),
      );
    run.prediction = state?.snapshot
      ? yield* run.guarded('comparing with the state', run.compareWith(state.snapshot, alsoLists))
      : run.comparison;
    for (const rule of RULES)
      if (settings.rules.get(rule.id) !== 'off') yield* run.guarded(`checking ${rule.id}`, run.check(rule, input));
    if (run.prediction) yield* run.guarded('describing the changes', run.describe(run.prediction));
    return run;
  }

  claimsAt(rule: string, location: Location): Claim[] {
    if (rule !== EDIT_NOT_COMPARED) return this.claims.get(rule)?.().at(location) ?? [];
    const there = this.unseen.filter((edit) => locationKey(edit) === locationKey(location));
    const alterations = there.flatMap((edit) => edit.alterations?.() ?? []);
    return alterations.length > 0 ? [{ ...this.claimContext(), rule, labels: [], alterations }] : [];
  }

  private *compareWith(snapshot: Snapshot, alsoLists: Comparison['alsoLists']): Steps<Comparison> {
    const { evaluation } = this.configuration;
    const doubt = doubtAboutInputs(evaluation);
    const sides = liveSides(snapshot, this.against?.before?.evaluation ?? evaluation, evaluation);
    return yield* compare({ ...sides, alsoLists, doubt });
  }

  private *check(rule: Rule, { settings, silencer }: EnvironmentInput): Steps<void> {
    const { configuration } = this;
    const silenced = new Map<Occurrence, readonly Suppression[]>();
    for (const occurrence of rule.check({ configuration, comparison: this.prediction })) {
      yield;
      if (occurrence && !settings.excludes(occurrence.at.file.path))
        silenced.set(occurrence, silencer.covering(rule, placesOf(occurrence)));
    }
    const open = [...silenced].flatMap(([occurrence, comments]) => (comments.length === 0 ? occurrence : []));
    if (isEditRule(rule.id) && open.length > 0) {
      const isOpen = (each: Occurrence): boolean =>
        !settings.excludes(each.at.file.path) && silencer.covering(rule, placesOf(each)).length === 0;
      const claims = lazy(() =>
        claimsAmong(rule.id, this.claimContext(), open, this.withoutState(rule).filter(isOpen)),
      );
      this.claims.set(rule.id, claims);
      const acceptances = silencer.acceptancesOf(rule.id);
      const accepting = cached((claim: Claim) => acceptances.filter((comment) => accepts(comment, claim)));
      if (acceptances.length > 0) for (const each of open) silenced.set(each, claims().of(each).flatMap(accepting));
    }
    for (const [occurrence, comments] of silenced) {
      for (const comment of comments) this.usedSuppressions.add(usageKey(comment, rule.id));
      if (comments.length === 0) this.occurrences.push({ rule, configuration, occurrence });
      const silencings = obtain(this.silencings, occurrence.about.address.text, () => []);
      silencings.push({ rule: rule.id, comments });
    }
  }

  /** What a rule would find against the baseline, where a state has taken the place of that. */
  private withoutState(rule: Rule): Occurrence[] {
    const { configuration, comparison, prediction } = this;
    if (!comparison || comparison === prediction) return [];
    return [...rule.check({ configuration, comparison })].filter((each) => each !== undefined);
  }

  private *describe(prediction: Comparison): Steps<void> {
    const { comparison } = this;
    if (comparison) {
      for (const call of unseenCalls(comparison))
        this.unseen.push({ ...noteOf(call), reason: call.reason, alterations: call.alterations });
      this.unseen.push(...leftOutEdits(comparison), ...karpenterEdits(comparison));
    }
    for (const change of prediction.changes) {
      yield;
      const isAboutIt = isStanding(change) ? (rule: string): boolean => STANDING_RULES.includes(rule) : isChangeRule;
      const own = this.silencings.get(change.address.text)?.filter(({ rule }) => isAboutIt(rule)) ?? [];
      const accepted = own.length > 0 && own.every(({ comments }) => comments.length > 0);
      const isTied =
        accepted && own.some(({ rule, comments }) => isEditRule(rule) && comments.some(({ digests }) => digests));
      this.changes.push({ ...describeChange(change, prediction, accepted), ...(isTied && { isTied }) });
    }
  }

  /** A bug of ours in one step costs that step alone. */
  private *guarded<T>(activity: string, steps: Steps<T>): Steps<T | undefined> {
    try {
      return yield* steps;
    } catch (error) {
      this.failures.push(internalProblem(this.configuration.evaluation.project, activity, error));
      return undefined;
    }
  }
}

/** A comment counts at the finding, and anywhere on the way from there to the group. */
function placesOf({ about, at, related }: Occurrence): Place[] {
  return [at, ...related, ...(about instanceof NodeGroup ? [about.declaredAt] : [])];
}

export function internalProblem({ tree }: Project, activity: string, error: unknown): InputProblem {
  const { folder, files } = tree.root.definition;
  const message = `Steadyplan failed while ${activity}: ${stackTraceOf(error)}`;
  return problemWith(files[0]?.path ?? folder, message, 'internal');
}
