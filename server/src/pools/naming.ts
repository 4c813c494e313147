// Whether the successor of a replaced pool or cluster has its name, which AWS refuses while the old one is there.
import { comesOutAsBefore, isReadBy, type Difference, type ResourceChange, type Upstream } from '../plan/change';
import type { Planner } from '../plan/planner';
import { identityArgumentsOf, PROVIDER_ARGUMENT, SCOPE_ARGUMENTS } from '../providers/unique-names';
import { AttributePath } from '../terraform/attribute-path';
import { UNSET, type Value } from '../values/value';
import { evidenceFor } from './evidence';

/** With `perhaps`, it rests on something that is not known. Undefined where it is another. */
export type Keeping = 'surely' | 'perhaps' | undefined;

export interface Replacement {
  /** The successor is created before the old one goes. */
  readonly createsFirst: boolean;
  /** For a group or a cluster: the successor has the same name in the same place. */
  readonly keepsName: Keeping;
}

/** Of the name and its place together. `keepingOf` tells of one argument, by the text or by a real plan. */
export function keepingOfName(type: string, keepingOf: (argument: string) => Keeping): Keeping {
  const all = identityArgumentsOf(type).map(keepingOf);
  return all.includes(undefined) ? undefined : all.includes('perhaps') ? 'perhaps' : 'surely';
}

/** One argument of a replaced instance, by the text. A name that is left to the provider is generated anew. */
export function keepingByText(planner: Planner, change: ResourceChange, argument: string): Keeping {
  const { before, after, differences } = change;
  const differs = differences.some(({ path }) => path.top === argument);
  // Another profile or role may well lead to the same account.
  if (argument === PROVIDER_ARGUMENT) return differs ? 'perhaps' : 'surely';
  const [earlier, later] = [before?.body.argument(argument), after?.body.argument(argument)];
  if (SCOPE_ARGUMENTS.includes(argument) && !differs) {
    // The successor gets what is written, even where its changes are ignored.
    const relation = after?.lifecycle.ignores(argument) ? planner.relate(earlier ?? UNSET, later ?? UNSET) : 'same';
    return relation === 'same' ? 'surely' : relation === 'different' ? undefined : 'perhaps';
  }
  if (!earlier || !later || !after) return undefined;
  const isGiven = (value: Value | undefined): boolean => after.alwaysGives(AttributePath.of(argument), value);
  const isSure = isGiven(later);
  if (!isSure && !evidenceFor(after, [later], ([name]) => isGiven(name))) return undefined;
  const isKept =
    planner.relate(earlier, later) === 'same' &&
    !planner.supposedReach(later) &&
    endsAsItWas(later, planner.propagation.behind(later));
  return isKept ? (isSure ? 'surely' : 'perhaps') : undefined;
}

/** A value that is only unknown in the plan, as behind a deferred read or a `try`, is as a rule the same in the end. */
export function endsAsItWas(value: Value | undefined, upstream: readonly Upstream[]): boolean {
  return upstream.every((each) => each.event === 'deferred' || !isReadBy(each, value) || comesOutAsBefore(each));
}

/** It may come to be in another cluster, region or account, where the same name is another thing. */
export function leavesPlace(differences: readonly Difference[]): boolean {
  return differences.some(({ path }) => SCOPE_ARGUMENTS.includes(path.top));
}
