import { SEVERITIES, shownFixesFor, type Report } from '../../analysis';
import { parseArguments, UsageError, type OptionsOf } from '../arguments';
import { gitBaseline } from '../baseline';
import { distinctFiles, planFixes, writeFixes } from '../fixing';
import { checkJson } from '../reporters/check-json';
import { checkText } from '../reporters/check-text';
import { checkGithub } from '../reporters/github';
import type { CheckOutcome } from '../reporters/outcome';
import { paintPatch, patchOf } from '../reporters/patch';
import { checkSarif } from '../reporters/sarif';
import { problemsText } from '../reporters/text';
import { Selection, SELECTION_OPTIONS } from '../selection';
import { painterFor, statusOf, type ExitStatus, type Terminal } from '../terminal';

export const FINDING_LEVELS = [...SEVERITIES, 'never'] as const;

const OPTIONS = {
  ...SELECTION_OPTIONS,
  format: ['text', 'json', 'sarif', 'github'],
  base: 'value',
  fix: 'switch',
  'fix-level': ['safe', 'review'],
  'dry-run': 'switch',
  'fail-on': FINDING_LEVELS,
} as const;
type Options = OptionsOf<typeof OPTIONS>;

export async function check(args: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  const { options, operands } = parseArguments(args, OPTIONS);
  for (const name of ['fix-level', 'dry-run'] as const) {
    if (options[name] && !options.fix) throw new UsageError(`--${name} needs --fix.`);
  }
  if (options['only-changed'] && options.base === undefined) throw new UsageError('--only-changed needs --base.');
  const open = async (): Promise<Selection> => {
    const selection = new Selection({ ...options, operands, cwd: terminal.cwd });
    if (options.base !== undefined) await selection.compareWith(gitBaseline(selection.sources, options.base));
    return selection;
  };

  let selection = await open();
  let report = await selection.report();
  let fixes = options.fix && (await planFixes(selection, options['fix-level'] ?? 'safe', options['dry-run']));
  if (fixes?.files.length && !options['dry-run']) {
    fixes = await writeFixes(fixes, selection.sources);
    // What is left is read from the disk again, not taken on trust.
    selection = await open();
    report = await selection.report();
  }

  const { sources, secrets } = selection;
  const patch = fixes && options['dry-run'] ? patchOf(distinctFiles(fixes.files, sources), selection) : undefined;
  report = { ...report, problems: [...report.problems, ...(fixes?.problems ?? [])] };
  const shownFixes = shownFixesFor(report.findings, selection.analysis, selection.secrets);
  print(options.format ?? 'text', terminal, {
    report,
    sources,
    secrets,
    ...selection.counts,
    hasBase: options.base !== undefined,
    fixesFor: (finding) => shownFixes.get(finding) ?? [],
    fixing: fixes && { applied: fixes.applied, patch },
  });
  return statusOf(report, hasFindings(report, options['fail-on'] ?? 'warning'));
}

export function hasFindings({ findings }: Report, level: (typeof FINDING_LEVELS)[number]): boolean {
  return (
    level !== 'never' && findings.some(({ severity }) => SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(level))
  );
}

function print(format: NonNullable<Options['format']>, terminal: Terminal, outcome: CheckOutcome): void {
  const patch = outcome.fixing?.patch;
  const [paintOut, paintErr] = [painterFor(terminal, 'stdout'), painterFor(terminal, 'stderr')];
  if (format !== 'text') {
    terminal.out({ json: checkJson, sarif: checkSarif, github: checkGithub }[format](outcome));
    if (patch && format !== 'json') terminal.err(paintPatch(patch, paintErr));
  } else if (patch === undefined) {
    terminal.err(problemsText(outcome, paintErr));
    terminal.out(checkText(outcome, paintOut));
  } else {
    // The diff has standard output to itself, so that it can be piped.
    terminal.out(paintPatch(patch, paintOut));
    terminal.err(problemsText(outcome, paintErr) + checkText(outcome, paintErr));
  }
}
