import type { Change, Effect, Report } from '../../analysis';
import { parseArguments, UsageError, type OptionsOf } from '../arguments';
import { folderBaseline, gitBaseline, type Baseline } from '../baseline';
import { diffJson } from '../reporters/diff-json';
import { diffMarkdown } from '../reporters/diff-markdown';
import { diffText } from '../reporters/diff-text';
import type { DiffOutcome } from '../reporters/outcome';
import { problemsText } from '../reporters/text';
import { Selection, SELECTION_OPTIONS } from '../selection';
import { painterFor, statusOf, type ExitStatus, type Terminal } from '../terminal';

/** Those that `why` has too. */
export const COMPARING_OPTIONS = {
  format: ['text', 'json', 'markdown'],
  base: 'value',
  'base-dir': 'value',
  'fail-on': ['replace', 'roll', 'unknown', 'never'],
} as const;
type ComparingOptions = OptionsOf<typeof COMPARING_OPTIONS>;

const OPTIONS = { ...SELECTION_OPTIONS, ...COMPARING_OPTIONS, scope: ['node-groups', 'all'] } as const;

const FAILING: Readonly<Record<NonNullable<ComparingOptions['fail-on']>, readonly Effect[]>> = {
  replace: ['destroy', 'replace'],
  roll: ['destroy', 'replace', 'roll'],
  unknown: ['destroy', 'replace', 'roll', 'unknown'],
  never: [],
};

export async function diff(args: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  const { options, operands } = parseArguments(args, OPTIONS);
  const { scope = 'node-groups' } = options;
  if (operands.length > 1)
    throw new UsageError('diff takes one PATH. To compare two folders, give the older as --base-dir.');

  const selection = new Selection({ ...options, scope, operands, cwd: terminal.cwd });
  const { sources } = selection;
  const baseline = baselineFor(selection, options);
  await selection.compareWith(baseline);
  const report = await selection.report();
  const outcome: DiffOutcome = {
    report,
    sources,
    secrets: selection.secrets,
    ...selection.counts,
    base: baseline.describe(),
    scope,
  };
  return conclude(outcome, options, terminal);
}

/** Throws UsageError. */
export function baselineFor(selection: Selection, { base, 'base-dir': baseDir }: ComparingOptions): Baseline {
  if (base !== undefined && baseDir !== undefined) throw new UsageError('Give --base or --base-dir, not both.');
  return baseDir === undefined ? gitBaseline(selection.sources, base) : folderBaseline(selection, baseDir);
}

/** Prints the report, and gives the exit status. */
export function conclude(outcome: DiffOutcome, options: ComparingOptions, terminal: Terminal): ExitStatus {
  const [{ report }, { format = 'text' }] = [outcome, options];
  if (format !== 'json') terminal.err(problemsText(outcome, painterFor(terminal, 'stderr')));
  if (format === 'text') terminal.out(diffText(outcome, painterFor(terminal, 'stdout')));
  else terminal.out(format === 'json' ? diffJson(outcome) : diffMarkdown(outcome));

  return statusOf(report, fails(report, options['fail-on'] ?? 'replace'));
}

/** An edit that was not compared counts as an unknown effect. */
export function fails({ changes, unseen }: Pick<Report, 'changes' | 'unseen'>, level: keyof typeof FAILING): boolean {
  const failing = FAILING[level];
  const isGrave = ({ effect, atLeast = effect }: Change): boolean =>
    failing.includes(effect) || failing.includes(atLeast);
  const counting = [...changes.filter(isGrave), ...(failing.includes('unknown') ? unseen : [])];
  return counting.some(({ accepted }) => !accepted);
}
