import { EDIT_NOT_COMPARED, SEVERITIES, type Finding, type Fix, type Severity } from '../../analysis';
import { comparedSentence } from '../../text/coverage';
import { asLines, printable } from '../../text/printable';
import { counted, listed } from '../../text/words';
import type { Paint, Style } from '../terminal';
import { Excerpts } from './excerpts';
import { isCompared, type CheckOutcome } from './outcome';
import { foundSentence, incompleteness, placeOfNote, placeText, skippedRootsOf } from './text';

const SEVERITY_STYLES: Readonly<Record<Severity, Style>> = { error: 'red', warning: 'yellow', info: 'blue' };
const MAX_NAMES = 6;
const DETAIL_INDENT = '     ';

export function checkText(outcome: CheckOutcome, paint: Paint): string {
  const excerpts = new Excerpts(outcome.sources.texts, outcome.secrets, paint);
  const offers = outcome.report.findings.map((finding) => outcome.fixesFor(finding));
  const findings = outcome.report.findings.flatMap((finding, index) => {
    const style = SEVERITY_STYLES[finding.severity];
    const place = paint('bold', printable(placeOfNote(finding, outcome.sources)));
    return [
      `${place}: ${paint(style, finding.severity)}: ${printable(finding.message)} ${paint('dim', `[${finding.rule}]`)}`,
      // Nothing marks the secrets in a file that was not evaluated.
      ...(finding.rule === EDIT_NOT_COMPARED ? [] : excerpts.of(finding, style)),
      ...detailsOf(finding, offers[index] ?? [], outcome).map(
        ([label, text]) => `${DETAIL_INDENT}${paint('cyan', `${label}:`)} ${printable(text)}`,
      ),
      '',
    ];
  });
  return asLines([...appliedFixes(outcome, paint), ...findings, ...summaryOf(outcome, offers, paint)]);
}

function detailsOf(finding: Finding, fixes: readonly Fix[], { sources, rootCount }: CheckOutcome): [string, string][] {
  const distinct = (names: (string | null)[]): string[] => [...new Set(names)].filter((name) => name !== null);
  const addresses = distinct(finding.instances.map(({ address }) => address));
  const environments = distinct(finding.instances.map(({ environment }) => environment));
  const roots = distinct(finding.instances.map(({ root }) => root));
  const isRootPlain = rootCount === 1 || (roots.length === 1 && finding.file.startsWith(`${roots[0]}/`));
  const named = (noun: string, names: string[]): [string, string][] =>
    names.length > 0 ? [[names.length === 1 ? noun : `${noun}s`, listed(names, MAX_NAMES)]] : [];
  return [
    ...finding.related.map((note): [string, string] => ['note', `${placeText(note, sources)}: ${note.message}`]),
    ...named('instance', addresses.length > 1 ? addresses : []),
    ...named('root', isRootPlain ? [] : roots.map((root) => sources.relative(root))),
    ...named('environment', environments),
    ...fixes.map((fix): [string, string] => [`fix (${fix.safety})`, fix.title]),
  ];
}

function appliedFixes({ fixing, sources }: CheckOutcome, paint: Paint): string[] {
  const verb = paint('green', fixing?.patch === undefined ? 'fixed' : 'would fix');
  const lines = (fixing?.applied ?? []).map(({ finding, title }) => {
    const file = paint('bold', printable(sources.relative(finding.file)));
    return `${file}: ${verb}: ${printable(title)} ${paint('dim', `[${finding.rule}]`)}`;
  });
  return lines.length > 0 ? [...lines, ''] : [];
}

function summaryOf(outcome: CheckOutcome, offers: readonly (readonly Fix[])[], paint: Paint): string[] {
  const { report, fixing } = outcome;
  const counts = SEVERITIES.flatMap((severity) => {
    const count = report.findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? paint(SEVERITY_STYLES[severity], counted(count, severity)) : [];
  });
  const lines = [
    foundSentence(outcome, counts),
    ...(isCompared(outcome) && report.compared.roots > 0 ? [comparedSentence(report.compared)] : []),
    ...skippedRootsOf(outcome),
    ...incompleteness(outcome),
  ];
  if (fixing) {
    const fixes = counted(fixing.applied.length, 'fix', 'fixes');
    lines.unshift(fixing.patch === undefined ? `Applied ${fixes}.` : `Would apply ${fixes}; nothing was written.`);
  }
  return [
    ...lines,
    ...(fixing?.patch === undefined ? nextSteps(offers, fixing !== undefined) : []),
    ...explainHint(outcome),
  ];
}

function nextSteps(offers: readonly (readonly Fix[])[], hasFixed: boolean): string[] {
  const has = (fixes: readonly Fix[], safety: Fix['safety']): boolean => fixes.some((fix) => fix.safety === safety);
  const safe = offers.filter((fixes) => has(fixes, 'safe')).length;
  const review = offers.filter((fixes) => !has(fixes, 'safe') && has(fixes, 'review')).length;
  return [
    ...(safe > 0 && !hasFixed ? [`--fix mends ${counted(safe, 'finding')} with no change to the plan.`] : []),
    ...(review > 0
      ? [`--fix --fix-level review mends ${review}${safe > 0 && !hasFixed ? ' more' : ''}; add --dry-run to see how.`]
      : []),
  ];
}

function explainHint({ report: { findings } }: CheckOutcome): string[] {
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  return rules.length > 0 ? [`To learn more, run "steadyplan explain ${rules.length === 1 ? rules[0] : 'RULE'}".`] : [];
}
