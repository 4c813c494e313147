// `steadyplan why`: a real plan, put on the text that it was made from.
import { finish } from '../../memo/steps';
import { PlanChanges } from '../../plan/recorded/changes';
import type { Configuration } from '../../pools/configuration';
import { plannerAsRecorded } from '../../pools/kinds';
import { RecordError } from '../../recorded/document';
import { readPlan, type PlanFile } from '../../recorded/plan-file';
import type { Fix } from '../../rewrite/fix';
import { topOfDotted } from '../../terraform/attribute-path';
import { withClusters } from '../../text/coverage';
import { EnvironmentRun } from '../environment-run';
import { byFinding, findingsFrom, mergeReports } from '../findings';
import { decisiveCauses } from '../harm';
import { notesOf } from '../locations';
import {
  NO_REPORT,
  type Change,
  type ChangeCause,
  type Finding,
  type PlanExplanation,
  type Remedy,
  type Report,
} from '../results';
import { RootModel } from '../root-model';
import { earlierEnvironmentOf } from '../root-run';
import type { Secrets } from '../secrets';
import type { Analysis } from '../service';
import type { Settings } from '../settings-file';
import { shownFixesFor } from '../shown-fixes';
import { Silencer } from '../silencer';
import type { Workspace } from '../workspace';
import { Explainer, type Explained } from './explainer';
import { findingsOf, rulesBehind } from './findings';
import { fitOf, type Fit } from './fitting';
import { configurationWith } from './inputs';

/** What the ordinary analysis of the same text has to add. */
type TextAnalysis = Pick<Analysis, 'report' | 'findFixes' | 'secrets'>;

export function explainPlan(
  text: string,
  roots: readonly string[],
  workspace: Workspace,
  ordinary: TextAnalysis,
): PlanExplanation {
  const { loader, settings, options } = workspace;
  try {
    const plan = readPlan(text, loader.facts);
    const models = roots.flatMap((root) => RootModel.at(root, loader, settings.for(root), options) ?? []);
    const fit = fitOf(plan, models);
    const { root, environment } = fit.configuration;
    return { kind: 'explained', root, environment, report: reportOn(plan, fit, workspace, ordinary) };
  } catch (error) {
    if (error instanceof RecordError) return { kind: 'refused', message: error.message };
    throw error;
  }
}

function reportOn(plan: PlanFile, fit: Fit, workspace: Workspace, ordinary: TextAnalysis): Report {
  const { before, after } = sidesOf(fit, workspace);
  const [changes, secrets, settings] = [new PlanChanges(plan), ordinary.secrets(), workspace.settings.for(after.root)];
  const planner = plannerAsRecorded(changes, after.evaluation, before?.evaluation);
  const explainer = new Explainer({ changes, planner, before, after, secrets });
  const subjects = [...plan.changes.values(), ...plan.deposed].flatMap((recorded) => {
    const subject = explainer.subjectOf(recorded);
    return subject ? { recorded, ...subject } : [];
  });
  const explained = subjects.flatMap(({ recorded, change, kind }) => explainer.explain(recorded, change, kind) ?? []);
  const standing = explained.some((each) => rulesBehind(each).size > 0) ? standingIn(after, settings) : [];
  const behind = new Map(explained.map((each) => [each, standing.filter(isBehind(each))]));
  const relevant = [...new Set([...behind.values()].flat())];
  const remedies = remediesFor(relevant, ordinary, secrets);
  const groups = subjects.filter(({ kind }) => kind).length;
  const problems = fit.model.problems(settings, [after.evaluation]);
  const report = mergeReports([
    {
      ...NO_REPORT,
      changes: explained.map((each) =>
        withAcceptanceAndRemedies(
          each,
          behind.get(each)?.flatMap((found) => remedies.get(found) ?? []) ?? [],
          ordinary,
        ),
      ),
      ...notesOf(problems),
      compared: { roots: 1, environments: 1, groups, ...withClusters(subjects.length - groups) },
    },
  ]);
  return secrets.hideIn({
    ...report,
    holds: { groups },
    findings: [...explained.flatMap((each) => findingsOf(each, settings)), ...relevant],
  });
}

/** The baseline gets the run's own values too, so that those are no edit. */
function sidesOf(
  { inputs, configuration }: Fit,
  { cache }: Workspace,
): { before?: Configuration; after: Configuration } {
  const { model, earlier } = cache.sidesOf(configuration.root) ?? {};
  if (!model || !earlier?.model) return { after: configuration };
  const counterpart = earlierEnvironmentOf(inputs.environment, model, earlier.model)?.before?.evaluation.environment;
  const before = configurationWith(earlier.model, { ...inputs, environment: counterpart ?? inputs.environment });
  return { before, after: configurationWith(model, inputs) };
}

/** What the rules find with the plan's inputs. The plan shows it, so no comment silences it. */
function standingIn(configuration: Configuration, settings: Settings): Finding[] {
  const { occurrences } = finish(
    EnvironmentRun.perform({
      configuration,
      name: configuration.environment,
      against: undefined,
      state: undefined,
      settings,
      scope: 'node-groups',
      silencer: new Silencer(new Map(), undefined),
    }),
  );
  return findingsFrom([...byFinding(occurrences).values()], settings.rules);
}

function isBehind(explained: Explained): (finding: Finding) => boolean {
  const rules = rulesBehind(explained);
  return ({ rule, instances }) => rules.has(rule) && instances.some(({ address }) => address === explained.inText);
}

/** The fixes are those that `check` offers, which the planner has tried in every environment. */
function remediesFor(findings: readonly Finding[], ordinary: TextAnalysis, secrets: Secrets): Map<Finding, Remedy> {
  const remedyOf = ({ rule, file, range }: Finding, [best]: readonly Fix[]): Remedy => ({
    rule,
    file,
    range,
    fix: best?.title ?? null,
  });
  return new Map(
    [...shownFixesFor(findings, ordinary, secrets)].map(([finding, fixes]) => [finding, remedyOf(finding, fixes)]),
  );
}

/** What a comment accepts for `diff`, it accepts in a plan. One with a digest does not if the plan has more causes. */
function withAcceptanceAndRemedies(
  { change, inText }: Explained,
  remedies: readonly Remedy[],
  ordinary: TextAnalysis,
): Change {
  const argumentOf = ({ argument }: ChangeCause): string => topOfDotted(argument);
  const grave = decisiveCauses(change).map(argumentOf);
  const isAccepted = ({ accepted, isTied, causes, address, effect, environment }: Change): boolean =>
    accepted &&
    (!isTied || grave.every((argument) => causes.map(argumentOf).includes(argument))) &&
    address === inText &&
    effect === change.effect &&
    (environment ?? change.environment) === change.environment;
  return {
    ...change,
    accepted: ordinary.report(change.root).changes.some(isAccepted),
    planned: { ...change.planned, remedies },
  };
}
