import { finish } from '../../analysis';
import { parseArguments, UsageError } from '../arguments';
import { listJson } from '../reporters/list-json';
import { listText } from '../reporters/list-text';
import type { ListOutcome } from '../reporters/outcome';
import { problemsText } from '../reporters/text';
import { Selection, SELECTION_OPTIONS } from '../selection';
import { painterFor, statusOf, type ExitStatus, type Terminal } from '../terminal';
import { baselineFor } from './diff';

const OPTIONS = { ...SELECTION_OPTIONS, format: ['text', 'json'], base: 'value', 'base-dir': 'value' } as const;

export async function list(args: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  const { options, operands } = parseArguments(args, OPTIONS);
  if (operands.length > 1) throw new UsageError('list takes one PATH.');

  const selection = new Selection({ ...options, operands, cwd: terminal.cwd });
  const { analysis, baselineNotes, secrets, sources } = selection;
  const baseline = baselineFor(selection, options);
  await selection.compareWith(baseline, 'if-asked');
  const report = await selection.report();
  // A root whose last group is destroyed holds none any more.
  const changed = new Set(report.changes.map(({ root }) => root));
  const inventories = selection.roots
    .filter((root) => changed.has(root) || analysis.report(root).holds)
    .flatMap((root) => finish(analysis.inventoryOf(root, secrets)) ?? [])
    .filter(
      ({ root, groups, clusters, gaps }) => changed.has(root) || groups.length + clusters.length + gaps.length > 0,
    );
  const outcome: ListOutcome = {
    report,
    inventories,
    baselineProblems: baselineNotes,
    sources,
    secrets,
    ...selection.counts,
    base: baseline.describe(),
    scope: 'node-groups',
  };
  if (options.format === 'json') terminal.out(listJson(outcome));
  else {
    terminal.err(problemsText(outcome, painterFor(terminal, 'stderr')));
    terminal.out(listText(outcome, painterFor(terminal, 'stdout')));
  }
  return statusOf(outcome.report);
}
