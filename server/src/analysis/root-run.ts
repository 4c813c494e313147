import { isStanding } from '../plan/change';
import { reason } from '../plan/reason';
import { compare, type Comparison } from '../pools/comparison';
import type { Configuration } from '../pools/configuration';
import { assumptionsOf, unseenCalls } from '../pools/coverage';
import { NodeGroup } from '../pools/node-group';
import type { Environment } from '../project/root';
import { RULES } from '../rules';
import type { Rule, RuleContext } from '../rules/rule';
import type { SourceFile } from '../syntax/tree';
import type { Address } from '../terraform/address';
import { wholeFile, type Place } from '../terraform/problem';
import { describeChange } from './changes';
import { findingKey, findingsFrom, type RuleOccurrence } from './findings';
import { distinctNotes, locate, noteOf } from './locations';
import { NO_REPORT, type Change, type InputProblem, type Unseen } from './results';
import type { RootModel } from './root-model';
import { isEditRule, STANDING_RULES } from './rule-list';
import type { Settings } from './settings-file';
import { suppressionsIn, usageKey, type Suppression } from './suppressions';

export interface RunInput {
  readonly model: RootModel;
  /** Present when there is a baseline; its `model` is undefined for a root that is new since. */
  readonly baseline: { readonly model: RootModel | undefined } | undefined;
  readonly settings: Settings;
  readonly scope: 'node-groups' | 'all';
}

/** Where one environment goes and one comes, its var file was most likely renamed. */
function renamedFrom(before: readonly Environment[], after: readonly Environment[]): Environment | undefined {
  const gone = before.filter(({ name }) => !after.some((each) => each.name === name));
  return gone.length === 1 && before.length === after.length ? gone[0] : undefined;
}

/** Every rule run on one root in each environment, with suppressions applied. */
export class RootRun {
  readonly model: RootModel;
  /** By `findingKey`. */
  readonly occurrences = new Map<string, RuleOccurrence[]>();
  /** By `usageKey`. */
  readonly usedSuppressions = new Set<string>();
  files: ReadonlyMap<string, SourceFile> = new Map();
  report = NO_REPORT;
  /** One for each environment, when there is a baseline. */
  readonly comparisons: Comparison[] = [];
  private readonly changes: Change[] = [];
  private readonly unseen: Unseen[] = [];
  private readonly failures: InputProblem[] = [];
  private acceptedBefore: ReadonlySet<string> | undefined;

  private constructor(private readonly input: RunInput) {
    this.model = input.model;
  }

  /** Yields after each short step, so that a caller can pause it. */
  static *perform(input: RunInput): Generator<void, RootRun> {
    const run = new RootRun(input);
    yield* run.steps();
    return run;
  }

  private *steps(): Generator<void, void> {
    const { model, settings } = this.input;
    const configurations = this.guarded('evaluating the module', () => model.configurations()) ?? [];
    this.files = new Map(model.usersFiles().map((file) => [file.path, file]));
    for (const configuration of configurations) yield* this.check(configuration);
    const all = [...settings.problems, ...model.problems()].filter(({ file }) => !settings.excludes(file.path));
    const problems = all.flatMap(({ kind, ...remark }) => (kind === 'notice' ? [] : { kind, ...noteOf(remark) }));
    this.report = {
      findings: findingsFrom([...this.occurrences.values()], settings.rules),
      problems: distinctNotes([...problems, ...this.failures]),
      notices: distinctNotes(all.filter(({ kind }) => kind === 'notice').map(noteOf)),
      changes: this.changes,
      unseen: distinctNotes(this.unseen.filter(({ file }) => !settings.excludes(file))),
      assumptions: distinctNotes(this.comparisons.flatMap(assumptionsOf).map(noteOf)),
      compared: {
        roots: Math.min(1, this.comparisons.length),
        environments: this.comparisons.length,
        groups: this.comparisons.reduce((sum, { groupCount }) => sum + groupCount, 0),
      },
    };
  }

  private *check(configuration: Configuration): Generator<void, void> {
    const { settings } = this.input;
    let comparison: Comparison | undefined;
    try {
      comparison = yield* this.compare(configuration);
    } catch (error) {
      this.recordFailure('comparing with the baseline', error);
    }
    const context: RuleContext = { configuration, comparison };
    const verdicts: { rule: string; address: Address; isSuppressed: boolean }[] = [];
    for (const rule of RULES) {
      if (settings.rules.get(rule.id) === 'off') continue;
      yield;
      for (const occurrence of this.guarded(`checking ${rule.id}`, () => [...rule.check(context)].filter((each) => each !== undefined)) ?? []) {
        if (settings.excludes(occurrence.at.file.path)) continue;
        const group = occurrence.about instanceof NodeGroup ? [occurrence.about.declaredAt] : [];
        const isSuppressed = this.isSuppressed(rule, [occurrence.at, ...occurrence.related, ...group]);
        if (!isSuppressed) this.record({ rule, configuration, occurrence });
        verdicts.push({ rule: rule.id, address: occurrence.about.address, isSuppressed });
      }
    }
    if (!comparison) return;
    this.comparisons.push(comparison);
    this.guarded('describing the changes', () => {
      this.unseen.push(...unseenCalls(comparison).map((call) => ({ ...noteOf(call), reason: call.reason })));
      for (const change of comparison.changes) {
        const isAboutIt = isStanding(change) ? (rule: string): boolean => STANDING_RULES.includes(rule) : isEditRule;
        const own = verdicts.filter((each) => each.address.equals(change.address) && isAboutIt(each.rule));
        this.changes.push(
          describeChange(change, comparison.after, own.length > 0 && own.every((each) => each.isSuppressed)),
        );
      }
    });
  }

  private record(found: RuleOccurrence): void {
    const key = findingKey(found.rule.id, locate(found.occurrence.at));
    if (!this.occurrences.get(key)?.push(found)) this.occurrences.set(key, [found]);
  }

  private *compare(configuration: Configuration): Generator<void, Comparison | undefined> {
    const { baseline, scope } = this.input;
    if (!baseline) return undefined;
    const environments = baseline.model?.environments ?? [];
    const same = environments.find(({ name }) => name === configuration.environment);
    // Var files may have been split up or joined since, so the only earlier environment is the best guide there is.
    const wasReorganised =
      environments.length === 1 && (configuration.environment === null || environments[0]?.name === null);
    const earlier = same ?? (wasReorganised ? environments[0] : renamedFrom(environments, this.model.environments));
    const doubt = same || !earlier ? undefined : reason('other-environments');
    yield;
    return yield* compare({
      before: earlier && baseline.model?.configuration(earlier),
      after: configuration,
      alsoLists: (type) => scope === 'all' && type.startsWith('aws_'),
      doubt,
    });
  }

  /** A comment counts at the finding, and anywhere on the way from there to the group. */
  private isSuppressed(rule: Rule, places: readonly Place[]): boolean {
    const silencing = places.flatMap(({ file, span }) => {
      const source = this.files.get(file.path);
      return (source ? suppressionsIn(source) : []).filter(
        (each) => each.rules.includes(rule.id) && each.covers.start <= span.start && span.start <= each.covers.end,
      );
    });
    const live = isEditRule(rule.id) ? silencing.filter((each) => this.isNewSinceBaseline(each)) : silencing;
    for (const suppression of live) this.usedSuppressions.add(usageKey(suppression, rule.id));
    return live.length > 0;
  }

  private isNewSinceBaseline({ identity }: Suppression): boolean {
    this.acceptedBefore ??= new Set(
      this.input.baseline?.model?.usersFiles().flatMap((file) => suppressionsIn(file).map((each) => each.identity)),
    );
    return !this.acceptedBefore.has(identity);
  }

  /** A bug of ours in one step costs that step alone. */
  private guarded<T>(activity: string, step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      this.recordFailure(activity, error);
      return undefined;
    }
  }

  private recordFailure(activity: string, error: unknown): void {
    const { folder, files } = this.model.tree.root.definition;
    const message = `Steadyplan failed while ${activity}: ${error instanceof Error ? error.stack : String(error)}`;
    this.failures.push({ kind: 'internal', ...locate(wholeFile(files[0]?.path ?? folder)), message });
  }
}
