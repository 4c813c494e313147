import { printableJson } from '../../text/printable';
import { instancesToJson, isCompared, noteToJson, type CheckOutcome, type CommandOutcome } from './outcome';

export function checkJson(outcome: CheckOutcome): string {
  const { report, sources, fixing } = outcome;
  return printableJson({
    version: 1,
    compared: isCompared(outcome) ? report.compared : undefined,
    findings: report.findings.map((finding) => ({
      rule: finding.rule,
      severity: finding.severity,
      certain: finding.certain,
      message: finding.message,
      instances: instancesToJson(finding, sources),
      file: sources.relative(finding.file),
      range: finding.range,
      related: finding.related.map((note) => noteToJson(note, sources)),
      fixes: outcome.fixesFor(finding).map(({ title, safety }) => ({ title, safety })),
    })),
    ...problemsJson(outcome),
    fixed: fixing?.applied.map(({ finding, title, paths }) => ({
      rule: finding.rule,
      title,
      files: paths.map((path) => sources.relative(path)),
    })),
    patch: fixing?.patch,
  });
}

export function problemsJson({ report, sources }: CommandOutcome): object {
  return {
    errors: report.problems.map((problem) => noteToJson(problem, sources)),
    notices: report.notices.map((notice) => noteToJson(notice, sources)),
  };
}
