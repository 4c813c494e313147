import { DiagnosticSeverity, DiagnosticTag, type Diagnostic } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Finding, InputProblem, Note, Report, Severity } from '../analysis';
import { rulePagePath } from '../host/data';
import type { OpenFile } from './buffers';
import type { Coordinates } from './coordinates';

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** A module that is not there or a limit that was met leaves us with less to say, but may be fine for Terraform. */
const PROBLEM_SEVERITIES: Record<InputProblem['kind'], Severity> = {
  syntax: 'error',
  configuration: 'error',
  unreadable: 'warning',
  module: 'warning',
  limit: 'warning',
  internal: 'warning',
};

export function diagnosticsOf(report: Report, coordinates: Coordinates, open: OpenFile | undefined): Diagnostic[] {
  return [
    ...report.findings.map((finding) => diagnosticOf(finding, coordinates, open)),
    ...report.problems.map((problem) => plain(problem, PROBLEM_SEVERITIES[problem.kind], coordinates, open)),
    ...report.notices.map((notice) => plain(notice, 'info', coordinates, open)),
  ];
}

export function diagnosticOf(finding: Finding, coordinates: Coordinates, open: OpenFile | undefined): Diagnostic {
  return {
    ...plain(finding, finding.severity, coordinates, open),
    code: finding.rule,
    codeDescription: { href: URI.file(rulePagePath(finding.rule)).toString() },
    relatedInformation: finding.related.map((note) => ({
      location: coordinates.location(note),
      message: note.message,
    })),
    ...(finding.rule === 'unused-suppression' && { tags: [DiagnosticTag.Unnecessary] }),
  };
}

function plain(note: Note, severity: Severity, coordinates: Coordinates, open: OpenFile | undefined): Diagnostic {
  return {
    range: coordinates.range(note.range, open),
    severity: SEVERITIES[severity],
    source: 'steadyplan',
    message: note.message,
  };
}
