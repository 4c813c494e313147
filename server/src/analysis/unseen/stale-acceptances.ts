// An unseen edit is found by a root or by the survey, so only after both can a comment be said to accept none.
import { dirname } from '../../files/paths';
import type { Loader } from '../../project/loader';
import { spentIn, isSpent } from '../acceptance/spent';
import { locate } from '../locations';
import type { Finding } from '../results';
import { EDIT_NOT_COMPARED } from '../rule-list';
import { usageKey } from '../suppressions';
import { isTolerated, unusedSuppressionFinding, type SuppressionUse } from '../unused-suppressions';
import type { Workspace } from '../workspace';
import { tiedCommentsIn } from './acceptance';
import { parseAt } from './reading';

/** Of one edited file. `used` has the comments that the survey's own edits needed. */
export function staleAcceptancesIn(
  path: string,
  { loader, settings, cache }: Workspace,
  baseline: Loader,
  roots: readonly string[],
  used: ReadonlySet<string>,
): Finding[] {
  const comments = tiedCommentsIn(loader, path);
  if (comments.length === 0) return [];
  const earlier = parseAt(baseline, path);
  const spent = spentIn(earlier ? [earlier] : []);
  // A notice is the very reason for many an unseen edit, and hides none.
  const uses = roots.flatMap((root): SuppressionUse | [] => {
    const result = cache.result(root);
    if (!result?.inputs.has(path) && !result?.inputs.has(dirname(path))) return [];
    return {
      ...result.suppressions,
      complete: result.suppressions.hasEveryEnvironment && result.report.problems.length === 0,
    };
  });
  return comments.flatMap((suppression) => {
    const { file, comment } = suppression;
    const key = usageKey(suppression, EDIT_NOT_COMPARED);
    if (used.has(key) || file.errors.length > 0 || isTolerated(suppression) || isSpent(suppression, spent)) return [];
    const idle = { ...locate({ file, span: comment }), listsNoRule: false, rules: [{ id: EDIT_NOT_COMPARED, key }] };
    return unusedSuppressionFinding(idle, uses, settings.for(dirname(path)));
  });
}
