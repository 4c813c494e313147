import { placeOfKey } from '../../instances/places';
import { ALWAYS } from '../../instances/repetition';
import { chainsTo, type Link, type ResourceChange, type Upstream } from '../../plan/change';
import type { Planner } from '../../plan/planner';
import { isBlind, isOnDefault, reason } from '../../plan/reason';
import { evidenceFor, weakened, type Certainty, type Evidence } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import type { Place } from '../../terraform/problem';
import { leavesOf } from '../../values/parts';
import { shapeRestsOnDefault } from '../../values/provenance';
import type { Source } from '../../values/unknown-if';
import { isTrue, type Value } from '../../values/value';

/** One way in which something upstream reaches an argument of a group in a plan of the configuration against itself. */
export interface Reach extends Certainty {
  readonly group: NodeGroup;
  /** From the group's own argument to the one that reads the thing at fault. */
  readonly chain: readonly [Link, ...Link[]];
  /** The last link. */
  readonly origin: Link & { readonly upstream: Upstream };
}

/** The ways from a change's differences to an upstream that is wanted, where the author wrote something to support them. */
export function reachesOf(
  group: NodeGroup,
  planner: Planner,
  change: ResourceChange,
  isWanted: (upstream: Upstream) => boolean,
): Reach[] {
  const chains = change.differences.flatMap((difference) => chainsTo(isWanted, change, difference));
  return chains.flatMap((chain) => {
    const origin = chain.at(-1) as Reach['origin'];
    const evidence = chain.map((link) => evidenceOfLink(group, planner, link));
    if (!evidence.every((each) => each !== undefined)) return [];
    const doubts = evidence.flatMap(({ doubt }) => doubt ?? []);
    return { group, chain, origin, certain: doubts.length === 0, doubt: doubts.find(isOnDefault) ?? doubts[0] };
  });
}

/** That the link always holds, or holds in a branch that inputs can take. */
function evidenceOfLink(group: NodeGroup, planner: Planner, { difference, upstream }: Link): Evidence | undefined {
  const { after, presences = [], verdict } = difference;
  if (!upstream || verdict.reasons.some(isBlind)) return undefined;
  const isSure = (value: Value | undefined): boolean =>
    value !== undefined &&
    planner.propagation
      .behind(value)
      .some(({ source, doubt }) => isOneSource(source, upstream.source) && doubt?.kind !== 'open-condition');
  const isAlways = !after || !upstream.doubt;
  const evidence = evidenceFor(
    group.resource,
    [isAlways ? ALWAYS : after, ...presences],
    ([value, ...present]) =>
      present.every(isTrue) && (isAlways || isSure(value) || (value !== undefined && leavesOf(value).some(isSure))),
  );
  return evidence && weakened(evidence, after && shapeRestsOnDefault(after) ? reason('on-a-default') : upstream.doubt);
}

/** The name of the argument that reads the thing at fault. */
export function arrivalOf({ origin }: Reach): Place | undefined {
  const { holder, path } = origin.difference;
  const written = holder?.contents.attributes.get(String(path.steps.at(-1)));
  return written && placeOfKey(written);
}

export function isOneSource(left: Source, right: Source): boolean {
  if (left.kind === 'impure' || right.kind === 'impure')
    return 'site' in left && 'site' in right && left.site.node === right.site.node;
  return left.address.equals(right.address) && String(left.path) === String(right.path);
}
