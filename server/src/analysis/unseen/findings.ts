import type { Finding, Report, Unseen } from '../results';
import { EDIT_NOT_COMPARED } from '../rule-list';
import type { Settings } from '../settings-file';

export interface Judge {
  settingsOf(edit: Unseen): Settings;
  accepts(edit: Unseen): boolean;
}

/** Marks the unseen edits that a comment accepts, and gives each of the others its finding. */
export function withUnseenFindings(report: Report, judge: Judge): Report {
  if (report.unseen.length === 0) return report;
  const unseen = report.unseen.map((edit) => ({ ...edit, accepted: judge.accepts(edit) }));
  const findings = unseen.flatMap((edit): Finding | [] => {
    const { file, range, message, accepted } = edit;
    const settings = judge.settingsOf(edit);
    const severity = settings.rules.get(EDIT_NOT_COMPARED) ?? 'info';
    if (accepted || severity === 'off' || settings.excludes(file)) return [];
    return { rule: EDIT_NOT_COMPARED, severity, certain: false, message, instances: [], file, range, related: [] };
  });
  return { ...report, unseen, findings: [...report.findings, ...findings] };
}
