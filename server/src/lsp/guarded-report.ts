import { NO_REPORT, problemWith, type Report } from '../analysis';
import { stackTraceOf } from '../text/printable';
import type { Log } from './log';

/**
 * A report even if the analysis throws. `subject` is a root, or words for whatever else is checked.
 * A bug is logged when it first shows, not at every keystroke.
 */
export function guardedReport(work: () => Report, subject: string, log: Log, previous: Report | undefined): Report {
  const report = reportOrFailure(work, subject);
  const logged = new Set(previous?.problems.map(({ message }) => message));
  for (const { kind, message } of report.problems) {
    if (kind === 'internal' && !logged.has(message)) log.error(`Checking ${subject} failed: ${message}`);
  }
  return report;
}

function reportOrFailure(work: () => Report, subject: string): Report {
  try {
    return work();
  } catch (error) {
    return { ...NO_REPORT, problems: [problemWith(subject, stackTraceOf(error), 'internal')] };
  }
}
