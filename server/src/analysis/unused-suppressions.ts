import { editReplacesResource } from '../rules/edit-replaces-resource/check';
import { isEditRule } from '../rules/rule';
import { suggestion } from '../text/spelling';
import { findingAt } from './findings';
import { locate } from './locations';
import type { Finding, Location } from './results';
import type { RootRun } from './root-run';
import { EDIT_NOT_COMPARED, RULE_IDS, UNUSED_SUPPRESSION } from './rule-list';
import type { ComparedScope } from './service';
import type { Settings } from './settings-file';
import { isCovering, suppressionsIn, usageKey, type Suppression } from './suppressions';

/** A comment with rules that silenced nothing in one root. Another root that shares the file may still need them. */
export interface IdleSuppression extends Location {
  readonly listsNoRule: boolean;
  readonly rules: readonly { readonly id: string; readonly key: string }[];
}

/** What one root can say of the comments in its files. */
export interface SuppressionUse {
  readonly used: ReadonlySet<string>;
  readonly idle: readonly IdleSuppression[];
  /** Everything was analysed, so a comment that was not used has nothing to silence. */
  readonly complete: boolean;
  readonly hasEveryEnvironment: boolean;
}

export function suppressionUse(
  run: RootRun,
  used: ReadonlySet<string>,
  settings: Settings,
  scope: ComparedScope | undefined,
): SuppressionUse {
  const { model, report } = run;
  const didCompare = (id: string): boolean =>
    run.comparisons.length > 0 && id !== EDIT_NOT_COMPARED && (scope === 'all' || id !== editReplacesResource.id);
  // One that the baseline has may still be needed against an older baseline, unless its text has been edited again.
  const mayBeStale = (comment: Suppression, id: string): boolean =>
    run.silencer.acceptancesOf(id).includes(comment) ||
    [...run.occurrences.values()]
      .flat()
      .some(
        ({ rule, occurrence: { at } }) =>
          rule.id === id && at.file.path === comment.file.path && isCovering(comment, at.span.start),
      );
  const isJudged = (comment: Suppression, id: string): boolean => {
    if (!RULE_IDS.includes(id)) return true;
    if (id === UNUSED_SUPPRESSION || settings.rules.get(id) === 'off') return false;
    return !isEditRule(id) || (comment.digests !== undefined && didCompare(id) && mayBeStale(comment, id));
  };
  const idle = [...run.files.values()].flatMap((file) => {
    const suppressions = settings.excludes(file.path) ? [] : suppressionsIn(file);
    return suppressions.flatMap((suppression) => {
      const { comment } = suppression;
      const rules = suppression.rules
        .filter((id) => isJudged(suppression, id))
        .map((id) => ({ id, key: usageKey(suppression, id) }));
      const unused = rules.filter(({ key }) => !used.has(key));
      const listsNoRule = suppression.rules.length === 0;
      return (unused.length > 0 || listsNoRule) && !isTolerated(suppression)
        ? { ...locate({ file, span: comment }), listsNoRule, rules: unused }
        : [];
    });
  });
  const hasEveryEnvironment = model.selectedEnvironments().length === model.environments.length;
  const complete = hasEveryEnvironment && report.problems.length === 0 && report.notices.length === 0;
  return { used, idle, complete, hasEveryEnvironment };
}

export function isTolerated({ file, covers }: Suppression): boolean {
  return suppressionsIn(file).some(
    (other) => other.rules.includes(UNUSED_SUPPRESSION) && isCovering(other, covers.start),
  );
}

/** The rules of a comment that none of the roots sharing its file needs. */
export function unusedRules(idle: IdleSuppression, uses: readonly SuppressionUse[]): string[] {
  return idle.rules
    .filter(({ id, key }) => !RULE_IDS.includes(id) || uses.every(({ used, complete }) => complete && !used.has(key)))
    .map(({ id }) => id);
}

export function unusedSuppressionFinding(
  idle: IdleSuppression,
  uses: readonly SuppressionUse[],
  settings: Settings,
): Finding | [] {
  const unused = unusedRules(idle, uses);
  if (unused.length === 0 && !idle.listsNoRule) return [];
  return findingAt(idle, { rule: UNUSED_SUPPRESSION, certain: true, message: messageFor(unused) }, settings);
}

function messageFor(unused: readonly string[]): string {
  const misspelt = unused.find((id) => !RULE_IDS.includes(id));
  if (misspelt) return `There is no rule called ${misspelt}.${suggestion(misspelt, RULE_IDS)}`;
  if (unused.some(isEditRule))
    return 'This comment accepts nothing now: the edit is no longer the one that it was written for. Accept the edit again, or remove the comment.';
  const cause = unused.length > 0 ? `${unused.join(', ')} finds nothing here` : 'it names no rule';
  return `This suppression is not needed: ${cause}.`;
}
