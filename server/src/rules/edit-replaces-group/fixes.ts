import { effectOf } from '../../plan/verdict';
import type { PlannedChange } from '../../pools/comparison';
import { NAME } from '../../pools/managed/kind';
import type { Fix } from '../../rewrite/fix';
import { Rewrite } from '../../rewrite/rewrite';
import { listed } from '../../text/words';
import { isBlank } from '../../values/blanks';
import { branchesOf } from '../../values/choice';
import { modulePrefixFix } from '../common/known-modules/names';
import { changeLifecycle } from '../common/lifecycle-edit';
import { prefixFix } from '../common/names/prefix-fix';
import { spreadFrom } from '../common/names/spread';
import { siblingsOf } from '../common/sharing';
import type { FixContext } from '../rule';

const TITLE = 'Create the new group first, under a new name';

/** Leaves the replacement in place, but has the new nodes up before the old ones go. */
export function createFirstFix(
  { group, createsFirst, keepsName, differences }: PlannedChange,
  context: FixContext,
): Fix | undefined {
  if (!group || (createsFirst && !keepsName)) return undefined;
  if (group.entry) return retitled(modulePrefixFix([group], context), TITLE);
  const siblings = siblingsOf(group, context);
  const spreads = siblings.map(spreadFrom);
  const affected = listed([...new Set(spreads.flatMap(({ fixedNames, unseen }) => [...fixedNames, ...unseen]))]);
  const title = affected
    ? `${TITLE} (create_before_destroy spreads to ${affected}, where a fixed name then collides)`
    : TITLE;
  if (siblings.some((each) => !branchesOf(each.argument(NAME)).every(isBlank))) {
    // An ignored prefix would call off a replacement that only a new name asks for.
    const isForName = differences.every(({ path, verdict }) => effectOf(verdict) !== 'replace' || path.dotted === NAME);
    return isForName ? undefined : retitled(prefixFix(group, context), title);
  }
  const rewrite = changeLifecycle(new Rewrite(), group.resource.declaration, { createBeforeDestroy: true });
  return rewrite?.toFix('create-first', title, 'manual');
}

function retitled(fix: Fix | undefined, title: string): Fix | undefined {
  return fix && { id: 'create-first', title, safety: 'manual', edits: fix.edits };
}
