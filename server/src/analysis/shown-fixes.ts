import { finish } from '../memo/steps';
import { extended, type Fix } from '../rewrite/fix';
import type { Finding } from './results';
import { Secrets } from './secrets';
import type { Analysis } from './service';

/**
 * The fixes to name in output that leaves the user's screen. Every finding can be suppressed, so that is not among
 * them.
 */
export function shownFixesFor(
  findings: readonly Finding[],
  analysis: Pick<Analysis, 'findFixes'>,
  secrets: Secrets,
): Map<Finding, Fix[]> {
  const offered = finish(analysis.findFixes(findings));
  return new Map(
    findings.map((finding, at) => {
      const fixes = (offered[at] ?? []).filter(({ id }) => id !== 'suppress');
      return [finding, fixes.map((fix) => extended(fix, { title: secrets.hideAt(finding, fix.title) }))];
    }),
  );
}
