import { declarationOf, trailOf } from '../instances/places';
import { blame, blameRemoval, type Blame } from '../plan/blame';
import { isStanding, makesUnknown, rollingLater, sparingRunning, type Link } from '../plan/change';
import { wordsFor } from '../plan/reason';
import { effectOf, isCertain, mainReason, surelyChanges } from '../plan/verdict';
import { isCluster } from '../pools/cluster/change';
import { labelOf, type Comparison, type PlannedChange } from '../pools/comparison';
import type { Configuration } from '../pools/configuration';
import { failureOf } from '../pools/failure';
import type { NodeGroup } from '../pools/node-group';
import { causeClause, remarksOnLink } from '../rules/common/edits/causes';
import { successorsIn } from '../rules/common/edits/renames';
import { meet } from '../syntax/spans';
import { isTerragruntFile } from '../terraform/file-kinds';
import type { Place } from '../terraform/problem';
import { cached } from '../text/caching';
import { groupBy } from '../text/grouping';
import { KNOWN_AFTER_APPLY, render } from '../values/render';
import { secrecyOf, shownSides } from '../values/secrecy';
import type { Value } from '../values/value';
import { distinctNotes, locate, noteOf } from './locations';
import type { Change, ChangeCause, Effect, Location, Note } from './results';

export const LONGEST_VALUE = 400;

/** A change as plain data. */
export function describeChange(change: PlannedChange, comparison: Comparison, accepted: boolean): Change {
  const causes = causesOf(change);
  const told = describeWith(change, comparison.after, { accepted, failure: failureOf(change), causes });
  const group = told.effect === 'destroy' && change.kind ? newcomersIn(comparison).get(change) : undefined;
  if (!group) return told;
  const declaration = nearestOwner(locate(group.declaredAt), causes);
  return { ...told, successor: { name: group.label, address: group.address.text, declaration } };
}

/** For each group that is destroyed, the one that it was renamed to, or else the next new one of the same block. */
const newcomersIn = cached((comparison: Comparison): ReadonlyMap<PlannedChange, NodeGroup> => {
  const found = new Map(successorsIn(comparison));
  const taken = new Set(found.values());
  const blockOf = ({ address }: PlannedChange): string => address.withoutKeys().text;
  for (const ofBlock of groupBy(comparison.changes, blockOf)) {
    const having = (effect: Effect): PlannedChange[] => ofBlock.filter(({ verdict }) => effectOf(verdict) === effect);
    const created = having('create').flatMap(({ group }) => (group && !taken.has(group) ? group : []));
    const gone = having('destroy').filter((change) => !found.has(change));
    for (const [at, group] of created.entries()) if (gone[at]) found.set(gone[at], group);
  }
  return found;
});

/** The same where the failure and the causes are known in another way, as from a real plan. */
export function describeWith(
  change: PlannedChange,
  { root, environment }: Configuration,
  { accepted, failure, causes }: Pick<Change, 'accepted' | 'failure' | 'causes'>,
): Change {
  const { address, before, after, verdict, group } = change;
  const [effect, doubt, standing] = [effectOf(verdict), mainReason(verdict), isStanding(change)];
  const [spared, later] = [sparingRunning(change)?.sparesRunning, rollingLater(change)];
  const notes = [
    spared && `it reaches new nodes only, as ${spared}`,
    later &&
      `its launch template gets a new version, so the next apply ${later === 'surely' ? 'rolls' : 'may roll'} the nodes`,
    standing && 'every plan shows this, with or without the edit',
    doubt && wordsFor(doubt),
  ];
  const reason = notes.filter(Boolean).join('; ');
  return {
    root,
    environment,
    kind: change.kind?.id ?? (isCluster(change) ? 'cluster' : 'resource'),
    name: labelOf(change),
    address: address.text,
    previousAddress: before && !before.address.equals(address) ? before.address.text : null,
    effect,
    certain: isCertain(verdict),
    ...(!isCertain(verdict) && surelyChanges(verdict) && { atLeast: verdict.atLeast }),
    ...(effect === 'replace' && { order: change.createsFirst ? 'create-first' : 'destroy-first' }),
    ...(failure && { failure }),
    causes,
    ...(reason && { reason }),
    standing,
    accepted,
    ...(after && { declaration: nearestOwner(locate(group?.declaredAt ?? declarationOf(after)), causes) }),
  };
}

/** A module that Terragrunt runs is shared by its units, so a change is shown where one of them sets the value. */
function nearestOwner(declared: Location, causes: readonly Location[]): Location {
  const { file, range } = [declared, ...causes].find((each) => isTerragruntFile(each.file)) ?? declared;
  return { file, range };
}

function causesOf(change: PlannedChange): ChangeCause[] {
  const { planner, address, verdict, before: stored, after: instance } = change;
  if (!instance) {
    // An instance that we merely cannot see has no cause to show; the reason says why.
    if (!stored || effectOf(verdict) === 'unknown') return [];
    const at = locate(blameRemoval(planner, stored, address));
    return [{ argument: 'address', effect: effectOf(verdict), before: stored.address.text, after: null, ...at }];
  }
  const declaredAt = change.group?.declaredAt ?? declarationOf(instance);
  return change.differences.map((difference) => {
    const isSecret = secrecyOf(difference.before, difference.after) === 'secret';
    // The change's own address has named the module already.
    const print = (value: Value): string => render(value, LONGEST_VALUE, instance.module.address);
    const [before = null, written = null] = shownSides([difference.before, difference.after], print);
    const upstream = difference.verdict.atMost === 'none' ? undefined : difference.upstream?.[0];
    // A call such as timestamp() says more than that its value is not known.
    const isUnknownNow = upstream !== undefined && makesUnknown(upstream) && upstream.event !== 'unstable';
    const looksAlike = !isSecret && !difference.standing && written !== null && written === before;
    const after = isUnknownNow ? KNOWN_AFTER_APPLY : looksAlike ? '(may differ)' : written;
    const { at, chain } = blame(planner, change, difference, declaredAt);
    return {
      argument: difference.path.dotted,
      effect: effectOf(difference.verdict),
      before,
      after,
      ...locate(at),
      ...(chain[0].upstream && !isSecret && startsInUsersText(chain) && { explanation: `${causeClause(chain)}.` }),
      steps: notesAlong(chain, at),
    };
  });
}

/** The way through someone else's module is in names that the user has never seen. */
function startsInUsersText(chain: Blame['chain']): boolean {
  return !chain.at(-1)?.change.after?.module.usersCall();
}

/** The way from the text at a place to the argument at the end of a chain. */
export function notesAlong(chain: Blame['chain'], at: Place): Note[] {
  const { difference } = chain.at(-1) as Link;
  const trail = difference.after ? trailOf(difference.after) : [];
  const isElsewhere = ({ file, span }: Place): boolean => file.path !== at.file.path || !meet(span, at.span);
  const [{ change, difference: own, upstream }] = chain;
  const arrival =
    upstream && change.after ? [{ ...declarationOf(change.after), message: `That reaches ${own.path.dotted}.` }] : [];
  return distinctNotes(
    [...trail.filter(isElsewhere), ...chain.toReversed().flatMap(remarksOnLink), ...arrival].map(noteOf),
  );
}
