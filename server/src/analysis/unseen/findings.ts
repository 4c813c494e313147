import { findingAt } from '../findings';
import type { Finding, Report, Unseen } from '../results';
import { EDIT_NOT_COMPARED } from '../rule-list';
import type { Settings } from '../settings-file';

export interface UnseenPolicy {
  settingsOf(edit: Unseen): Settings;
  accepts(edit: Unseen): boolean;
}

/**
 * Drops the unseen edits that are excluded, marks those that a comment accepts, and gives each of the others its
 * finding.
 */
export function withUnseenFindings(report: Report, policy: UnseenPolicy): Report {
  if (report.unseen.length === 0) return report;
  const unseen = report.unseen
    .filter((edit) => !policy.settingsOf(edit).excludes(edit.file))
    .map((edit) => ({ ...edit, accepted: policy.accepts(edit) }));
  const findings = unseen.flatMap((edit): Finding | [] => {
    const told = { rule: EDIT_NOT_COMPARED, certain: false, message: edit.message };
    return edit.accepted ? [] : findingAt(edit, told, policy.settingsOf(edit));
  });
  return { ...report, unseen, findings: [...report.findings, ...findings] };
}
