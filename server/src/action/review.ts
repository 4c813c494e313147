import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  EDIT_NOT_COMPARED,
  instanceKey,
  isEditRule,
  problemWith,
  shownFixesFor,
  type Finding,
  type InputProblem,
  type Report,
} from '../analysis';
import { gitBaseline, noBaseline } from '../cli/baseline';
import { hasFindings } from '../cli/commands/check';
import { fails } from '../cli/commands/diff';
import { fetch } from '../cli/commands/fetch';
import { checkText } from '../cli/reporters/check-text';
import { diffJson } from '../cli/reporters/diff-json';
import { diffText } from '../cli/reporters/diff-text';
import { checkGithub } from '../cli/reporters/github';
import type { CheckOutcome, DiffOutcome } from '../cli/reporters/outcome';
import { checkSarif } from '../cli/reporters/sarif';
import { problemsText } from '../cli/reporters/text';
import { Selection } from '../cli/selection';
import { EXIT, statusOf, type ExitStatus, type Paint } from '../cli/terminal';
import { indexBy } from '../text/grouping';
import type { EventBaseline } from './baseline';
import type { Inputs } from './inputs';
import { reviewMarkdown } from './markdown';
import { log, sendCommands, temporaryFolder } from './runner';

export interface Review {
  readonly status: ExitStatus;
  readonly markdown: string;
  /** Whether it is worth a comment where there is none yet. */
  readonly hasNews: boolean;
  readonly outputs: Readonly<Record<string, string | undefined>>;
}

const unpainted: Paint = (_, text) => text;

/** Does the work of `check` and `diff` in one analysis, and annotates the lines. Throws UsageError. */
export async function review(inputs: Inputs, folder: string, baseline: EventBaseline): Promise<Review> {
  const outcome = await analyse(inputs, folder, baseline);
  const { report } = outcome;
  // GitHub shows ten annotations of each level, so those about the edit go first.
  const findings = report.findings.toSorted((a, b) => Number(isEditRule(b.rule)) - Number(isEditRule(a.rule)));
  sendCommands(checkGithub({ ...outcome, report: { ...report, findings } }));
  log(problemsText(outcome, unpainted) + [checkText, diffText].map((text) => text(outcome, unpainted)).join('\n'));

  const status = statusOf(report, isFailing(report, inputs.failOn));
  const files = temporaryFolder();
  const saved = (name: string, text: string): string => {
    writeFileSync(join(files, name), text);
    return join(files, name);
  };
  return {
    status,
    markdown: reviewMarkdown(outcome, status === EXIT.found ? failingIn(report, inputs.failOn) : []),
    hasNews:
      status !== EXIT.clean ||
      report.changes.length + report.unseen.length > 0 ||
      findings.some(({ rule, severity }) => severity !== 'info' || isEditRule(rule)),
    outputs: {
      replaces: replaces(outcome),
      base: baseline.kind === 'commit' ? baseline.commit : undefined,
      json: saved('diff.json', diffJson(outcome)),
      sarif: saved('check.sarif', checkSarif(outcome)),
    },
  };
}

async function analyse(inputs: Inputs, cwd: string, baseline: EventBaseline): Promise<CheckOutcome & DiffOutcome> {
  const base = baseline.kind === 'commit' ? baseline : undefined;
  const hasModules = !inputs.fetchModules || (await fetchModules(inputs, cwd, base?.commit ?? 'HEAD'));
  const selection = new Selection({
    cwd,
    operands: [inputs.path],
    env: inputs.environment,
    base: base?.commit,
    'only-changed': inputs.onlyChanged && base !== undefined,
  });
  const { sources, secrets } = selection;
  if (base) await selection.compareWith(gitBaseline(sources, base.commit));
  const report = await selection.report();
  const problems: InputProblem[] = [];
  const complain = (message: string): unknown => problems.push(problemWith(sources.absolute(inputs.path), message));
  if (baseline.kind === 'lost') complain(noBaseline(baseline.reason));
  if (baseline.kind === 'none' && inputs.failOn.changes.length > 0)
    complain('The input fail-on asks about changes, but this event has no baseline. Name one with the input base.');
  if (!hasModules) complain('Not every remote module could be fetched. The log says why.');
  const shownFixes = shownFixesFor(report.findings, selection.analysis, selection.secrets);
  return {
    report: { ...report, problems: [...problems, ...report.problems] },
    sources,
    secrets,
    ...selection.counts,
    hasBase: base !== undefined,
    fixesFor: (finding) => shownFixes.get(finding) ?? [],
    base: { kind: 'git', ref: base?.name ?? null, commit: base?.commit ?? null, mergeBase: base?.isMergeBase ?? false },
    scope: 'node-groups',
  };
}

async function fetchModules({ path, environment }: Inputs, cwd: string, base: string): Promise<boolean> {
  const args = [`--base=${base}`, ...(environment ? [`--env=${environment}`] : []), '--', path];
  return (await fetch(args, { cwd, out: log, err: log, hasColour: () => false })) === EXIT.clean;
}

function isFailing(report: Report, { findings, changes }: Inputs['failOn']): boolean {
  return findings.some((level) => hasFindings(report, level)) || changes.some((level) => fails(report, level));
}

/** A finding fails the step by its own severity, or by the change that it tells of. */
function failingIn(report: Report, failOn: Inputs['failOn']): Finding[] {
  const changesAt = indexBy(report.changes, instanceKey);
  return report.findings.filter((finding) => {
    const changes = finding.instances.flatMap((instance) => changesAt.get(instanceKey(instance)) ?? []);
    const unseen = finding.rule === EDIT_NOT_COMPARED ? report.unseen : [];
    return isFailing({ ...report, findings: [finding], changes, unseen }, failOn);
  });
}

/** A later step may apply on the strength of "false", so any doubt leaves it unsaid. */
function replaces({ report, hasBase, rootCount, changesLeftOut }: CheckOutcome): 'true' | 'false' | undefined {
  if (fails(report, 'replace')) return 'true';
  const unknown = report.changes.filter(({ effect }) => effect === 'unknown');
  const isWhole = hasBase && rootCount > 0 && changesLeftOut === 0 && report.problems.length === 0;
  const isInDoubt = !isWhole || fails({ ...report, changes: unknown }, 'unknown');
  return isInDoubt ? undefined : 'false';
}
