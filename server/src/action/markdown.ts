// The job's summary, which is also the comment: the Markdown of `diff`, and then the findings that it does not tell.
import { bySeverity, IGNORE, isChangeRule, type Finding } from '../analysis';
import { asManyAsFit, diffMarkdown } from '../cli/reporters/diff-markdown';
import type { CheckOutcome, DiffOutcome } from '../cli/reporters/outcome';
import { foundSentence, placeOfNote } from '../cli/reporters/text';
import { code, prose } from '../text/markdown';

/** GitHub refuses a comment over 65,536 characters. This leaves room for the marker and the footer. */
const LENGTH = 64_000;

/** `failing` are the findings that fail the step. */
export function reviewMarkdown(outcome: CheckOutcome & DiffOutcome, failing: readonly Finding[]): string {
  const changes = diffMarkdown(outcome);
  const sections = [...howToAccept(failing), ...otherFindings(outcome, LENGTH - changes.length)];
  return changes + sections.map((section) => `\n${section}\n`).join('');
}

function howToAccept(findings: readonly Finding[]): string[] {
  const rules = findings.map(({ rule }) => rule).filter(isChangeRule);
  if (rules.length === 0) return [];
  const comment = code(`# ${IGNORE} ${new Set(rules).size === 1 ? rules[0] : 'RULE'} -- reason`);
  return [`If you mean it, write ${comment} above the annotated line, or accept the change in the editor.`];
}

function otherFindings(outcome: CheckOutcome, length: number): string[] {
  const { report, sources, hasBase } = outcome;
  const items = report.findings
    .filter(({ rule }) => !isChangeRule(rule))
    .sort(bySeverity)
    .map((finding) => {
      const { severity, message, rule } = finding;
      return `- **${severity}** at ${code(placeOfNote(finding, sources))}: ${prose(message)} (${code(rule)})`;
    });
  if (items.length > 0) return ['**Findings:**', asManyAsFit(items, length, 'finding').join('\n')];
  // With a baseline, the comparison has said what was looked at.
  return hasBase || report.problems.length > 0 ? [] : [foundSentence(outcome, [])];
}
