import { effectOf } from '../../plan/verdict';
import type { PlannedChange } from '../../pools/comparison';
import { MANAGED_GROUP } from '../../pools/managed/kind';
import { nameArgumentOf } from '../../providers/unique-names';
import type { Fix } from '../../rewrite/fix';
import { Rewrite } from '../../rewrite/rewrite';
import { isAlwaysBlank } from '../../values/blanks';
import { withCosts, type CostlyRewrite } from '../common/costs';
import { modulePrefixChange } from '../common/known-modules/names';
import { changeLifecycle } from '../common/lifecycle-edit';
import { canTidyUnplanned, prefixChange } from '../common/names/prefix-fix';
import { costsOfCreatingFirst } from '../common/names/spread';
import { siblingsOf } from '../common/sharing';
import type { FixContext } from '../rule';

const TITLE = 'Create the new group first, under a new name';

/** Leaves the replacement in place, but has the new nodes up before the old ones go. */
export function createFirstFix(change: PlannedChange, context: FixContext): Fix | undefined {
  const way = wayToCreateFirst(change, context);
  return way?.rewrite.toFix('create-first', withCosts(TITLE, way.costs), 'manual');
}

function wayToCreateFirst(
  { group, createsFirst, keepsName, differences }: PlannedChange,
  context: FixContext,
): CostlyRewrite | undefined {
  if (!group || (createsFirst && !keepsName)) return undefined;
  const isManaged = group.kind === MANAGED_GROUP;
  if (group.entry) return isManaged ? modulePrefixChange(group, context) : undefined;
  const name = nameArgumentOf(group.kind.type);
  const siblings = siblingsOf(group, context);
  if (siblings.some((each) => !isAlwaysBlank(each.argument(name)))) {
    // An ignored prefix would call off a replacement that only a new name asks for.
    const isForName = differences.every(({ path, verdict }) => effectOf(verdict) !== 'replace' || path.dotted === name);
    return isForName || !isManaged ? undefined : prefixChange(group, context, canTidyUnplanned(group, context));
  }
  const rewrite = changeLifecycle(new Rewrite(), group.resource.declaration, { createBeforeDestroy: true });
  return rewrite && { rewrite, costs: costsOfCreatingFirst(siblings) };
}
