import { NO_REPORT, type InputProblem, type Report } from '../analysis';
import { describeError, type Log } from './log';

/** The report on a folder, even if the analysis throws. A bug is logged when it first shows, not at every keystroke. */
export function guardedReport(work: () => Report, root: string, log: Log, previous: Report | undefined): Report {
  const report = reportOrFailure(work, root);
  const logged = new Set(previous?.problems.map(({ message }) => message));
  for (const { kind, message } of report.problems) {
    if (kind === 'internal' && !logged.has(message)) log.error(`Checking ${root} failed: ${message}`);
  }
  return report;
}

function reportOrFailure(work: () => Report, root: string): Report {
  try {
    return work();
  } catch (error) {
    const start = { line: 1, column: 1 };
    const failure: InputProblem = {
      file: root,
      range: { start, end: start },
      kind: 'internal',
      message: describeError(error),
    };
    return { ...NO_REPORT, problems: [failure] };
  }
}
