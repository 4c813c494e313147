import { NO_REPORT, problemWith, UnreadableFile, type PlanExplanation, type Report } from '../../analysis';
import { readRecord, STANDARD_INPUT } from '../../host/records';
import { parseArguments, UsageError } from '../arguments';
import { Selection } from '../selection';
import { rewordSyntaxErrors } from '../syntax-errors';
import type { ExitStatus, Terminal } from '../terminal';
import { baselineFor, COMPARING_OPTIONS, conclude } from './diff';

const OPTIONS = { ...COMPARING_OPTIONS, env: 'value', 'var-file': 'values' } as const;

export async function why(args: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  const { options, operands } = parseArguments(args, OPTIONS);
  const [file, ...folders] = operands;
  if (file === undefined)
    throw new UsageError('why needs a plan: the output of "terraform show -json tfplan", or - for standard input.');
  if (folders.length > 1) throw new UsageError('why takes one plan and one PATH.');

  const selection = new Selection({ ...options, operands: folders, cwd: terminal.cwd });
  const { sources } = selection;
  const baseline = baselineFor(selection, options);
  await selection.compareWith(baseline, 'if-asked');
  const path = sources.absolute(file);
  const explanation = await explained(file === '-' ? STANDARD_INPUT : path, selection);
  const report: Report =
    explanation.kind === 'explained'
      ? explanation.report
      : { ...NO_REPORT, problems: [problemWith(path, explanation.message)] };
  const problems = [
    ...selection.targets.problems,
    ...selection.baselineProblems,
    ...(await rewordSyntaxErrors(report.problems, sources)),
  ];
  const { root = null, environment = null } = explanation.kind === 'explained' ? explanation : {};
  const outcome = {
    report: { ...report, problems },
    sources,
    secrets: selection.secrets,
    ...selection.counts,
    base: baseline.describe(),
    scope: 'node-groups',
    plan: { file: sources.relative(path), root: root && sources.relative(root), environment },
  } as const;
  return conclude(outcome, options, terminal);
}

async function explained(source: Parameters<typeof readRecord>[0], selection: Selection): Promise<PlanExplanation> {
  try {
    const text = readRecord(source);
    return await selection.settled(() => selection.analysis.explainPlan(text, selection.roots));
  } catch (error) {
    if (error instanceof UnreadableFile) return { kind: 'refused', message: error.sentence };
    throw error;
  }
}
