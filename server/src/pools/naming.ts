// Whether the successor of a replaced pool or cluster has its name, which AWS refuses while the old one is there.
import { REGION } from '../instances/provider-place';
import { isReadBy, type ResourceChange, type Upstream } from '../plan/change';
import type { Planner } from '../plan/planner';
import { AttributePath } from '../terraform/attribute-path';
import type { Value } from '../values/value';

/** What keeps two pools, or two clusters, of one name from existing together. */
export interface Naming {
  /** Its own name, and the arguments that say among which others of its region that must be unique. */
  readonly identity: readonly [name: string, ...scope: string[]];
  /** How the apply fails when a successor is created while its name is still taken, as a clause. */
  readonly nameTaken: string;
}

/** With `perhaps`, a real plan does not know the value yet. Undefined where it is another. */
export type Keeping = 'surely' | 'perhaps' | undefined;

/** The arguments that say where a name has to be unique. */
export function placeArgumentsOf({ identity: [, ...scope] }: Naming): string[] {
  return [...scope, REGION];
}

/** Of the name and its place together. `keepingOf` tells of one argument, by the text or by a real plan. */
export function keepingOfName(naming: Naming, keepingOf: (argument: string) => Keeping): Keeping {
  const all = [naming.identity[0], ...placeArgumentsOf(naming)].map(keepingOf);
  return all.includes(undefined) ? undefined : all.includes('perhaps') ? 'perhaps' : 'surely';
}

/** One argument of a replaced instance, by the text. A name that is left to the provider is generated anew. */
export function keepingByText(planner: Planner, change: ResourceChange, argument: string): Keeping {
  const { before, after, differences } = change;
  if (argument === REGION) return differences.some(({ path }) => path.top === REGION) ? undefined : 'surely';
  const [earlier, later] = [before?.body.argument(argument), after?.body.argument(argument)];
  if (!earlier || !later || !after?.alwaysGives(AttributePath.of(argument))) return undefined;
  const isKept = planner.relate(earlier, later) === 'same' && endsAsItWas(later, planner.propagation.behind(later));
  return isKept ? 'surely' : undefined;
}

/** A value that is only unknown in the plan, as behind a deferred read or a `try`, is as a rule the same in the end. */
export function endsAsItWas(value: Value | undefined, upstream: readonly Upstream[]): boolean {
  return upstream.every((each) => each.event === 'deferred' || !isReadBy(each, value));
}
