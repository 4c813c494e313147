import type { BodyInstance } from '../instances/body-instance';
import type { ResourceInstance } from '../instances/resource-instance';
import type { Awaited } from '../project/dependencies';
import { isRandom } from '../providers/type-names';
import type { Address } from '../terraform/address';
import { AttributePath } from '../terraform/attribute-path';
import { holdsUnknown } from '../values/holding';
import { sourcesOf } from '../values/unknown';
import type { Source } from '../values/unknown-if';
import type { Cause, Unknown, Value } from '../values/value';
import type { StoredInstance } from './prior-state';
import type { Reason } from './reason';
import { byGravity, doubted, effectOf, isCertain, isGraver, NO_CHANGE, oneOf, type Verdict } from './verdict';

/** What the plan holds for one instance. */
export interface ResourceChange {
  /** Where the plan lists it: after every move, even if it is then destroyed. */
  readonly address: Address;
  readonly verdict: Verdict;
  readonly before: StoredInstance | undefined;
  readonly after: ResourceInstance | undefined;
  /** Gravest first. */
  readonly differences: readonly Difference[];
}

/** One argument or nested block that differs, or will be unknown when the plan is made. */
export interface Difference {
  readonly path: AttributePath;
  readonly verdict: Verdict;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
  /** The present block that holds the argument. */
  readonly holder?: BodyInstance;
  /** Of each block around it. */
  readonly presences?: readonly Value[];
  /** What makes it unknown or different from elsewhere, the surest first. */
  readonly upstream?: readonly Upstream[];
  /** Besides what comes from upstream, its own value may be another. */
  readonly isEditedToo?: boolean;
  /** Every plan shows it, so it is not the edit's doing. */
  readonly standing?: boolean;
  /** Terraform plans an update, but the provider sees no change: only whether it is sensitive differs. */
  readonly onlyMarks?: boolean;
  /** It would differ under the supposed edit, but for `ignore_changes`. */
  readonly isIgnored?: boolean;
  /** Only what a pool starts from now on gets the new value. Why, as a clause. */
  readonly sparesRunning?: string;
  /** This plan shows nothing of it, and the one after the apply rolls the nodes. */
  readonly rollsLater?: 'surely' | 'perhaps';
}

/** How something that a value reads comes to be unknown in the plan, or to give another answer. */
export interface Upstream {
  readonly source: Source;
  /** With `changed` the plan knows the new value, and we do not. `unstable` is a call such as `timestamp()`. */
  readonly event: 'created' | 'replaced' | 'updated' | 'deferred' | 'changed' | 'unstable';
  /** Undefined when it is certain. */
  readonly doubt: Reason | undefined;
  /** What starts it: the resource's own change, or the one that a deferred read waits for. */
  readonly change?: ResourceChange | undefined;
  /** The differences of that change which have a part in it, gravest first. */
  readonly causes?: readonly Difference[] | undefined;
  /** For a deferred read: the data source, then any that its own arguments read. The last one does the waiting. */
  readonly reads?: readonly ResourceInstance[];
  readonly awaited?: Awaited | undefined;
}

export function reachesProvider({ onlyMarks, isIgnored }: Difference): boolean {
  return !onlyMarks && !isIgnored;
}

/** As surely as its verdict is certain. */
export function isMadeAnew({ verdict }: ResourceChange): boolean {
  return effectOf(verdict) === 'create' || effectOf(verdict) === 'replace';
}

/** Otherwise the plan knows the new value. */
export function makesUnknown({ event }: Pick<Upstream, 'event'>): boolean {
  return event !== 'changed';
}

/** Whether every plan has it, edit or no edit. */
export function isStandingUpstream({ event, causes = [] }: Upstream): boolean {
  return event === 'unstable' || (causes.length > 0 && causes.every(({ standing }) => standing));
}

/** The differences that the edit makes, gravest first. */
export function editedDifferences({ differences }: ResourceChange): Difference[] {
  return differences.filter(({ standing }) => !standing);
}

/** Beside a certain cause, the possible ones add nothing. */
export function leadingCauses(differences: readonly Difference[]): readonly Difference[] {
  const sure = differences.filter(({ verdict }) => isCertain(verdict));
  return sure.length > 0 ? sure : differences;
}

/** The differences of other resources that bring one about. */
export function causesUpstream({ upstream = [] }: Difference): Difference[] {
  return upstream.flatMap(({ causes = [] }) => causes);
}

/** Some differences, and all those upstream that cause them. */
export function differencesBehind(differences: readonly Difference[]): Difference[] {
  const all = new Set(differences);
  for (const difference of all) for (const cause of causesUpstream(difference)) all.add(cause);
  return [...all];
}

/** The paths of the edit's differences that point to a replacement. */
export function replacingPaths(change: ResourceChange): AttributePath[] {
  return editedDifferences(change).flatMap(({ path, verdict }) => (effectOf(verdict) === 'replace' ? path : []));
}

/** The paths of those that the plan may show. */
export function changedPaths(change: ResourceChange): AttributePath[] {
  return editedDifferences(change).flatMap(({ path, verdict }) => (verdict.atMost === 'none' ? [] : path));
}

/** The edit that what is running does not get, unless something else in the change may restart that. */
export function sparingRunning(change: ResourceChange): Difference | undefined {
  if (isGraver(change.verdict.atMost, 'update')) return undefined;
  return editedDifferences(change).find(({ sparesRunning }) => sparesRunning !== undefined);
}

/** Unless this plan may restart the nodes already. */
export function rollingLater({ verdict, differences }: ResourceChange): Difference['rollsLater'] {
  return isGraver(verdict.atMost, 'update') ? undefined : differences.find(({ rollsLater }) => rollsLater)?.rollsLater;
}

/** The plan has this effect with or without the edit, which adds no cause of its own. */
export function isStanding(change: ResourceChange): boolean {
  const effect = effectOf(change.verdict);
  return (
    change.differences.length > 0 && editedDifferences(change).every(({ verdict }) => effectOf(verdict) !== effect)
  );
}

/** What holds of an argument that turns out in one of several ways, each a difference or, if undefined, none. */
export function acrossCases(cases: readonly (Difference | undefined)[]): Difference | undefined {
  const [gravest] = cases.filter((each) => each !== undefined).sort(byGravity);
  return gravest && { ...gravest, verdict: oneOf(cases.map((each) => each?.verdict ?? NO_CHANGE)) };
}

export function withDoubt<T extends { readonly verdict: Verdict }>(judged: T, why: Reason | undefined): T {
  return why ? { ...judged, verdict: doubted(judged.verdict, why) } : judged;
}

/** One step on the way back from a change to what starts it. */
export interface Link {
  readonly change: ResourceChange;
  readonly difference: Difference;
  readonly upstream: Upstream | undefined;
}

/** Every way back from a difference, nearest link first, to an upstream that `isWanted` accepts. */
export function chainsTo(
  isWanted: (upstream: Upstream) => boolean,
  change: ResourceChange,
  difference: Difference,
  seen = new Set<Difference>(),
): [Link, ...Link[]][] {
  if (seen.has(difference)) return [];
  seen.add(difference);
  return (difference.upstream ?? []).flatMap((upstream): [Link, ...Link[]][] => {
    const [link, earlier] = [{ change, difference, upstream }, upstream.change];
    if (isWanted(upstream)) return [[link]];
    const further = earlier ? (upstream.causes ?? []).flatMap((cause) => chainsTo(isWanted, earlier, cause, seen)) : [];
    return further.map((chain) => [link, ...chain]);
  });
}

/** Whether a value is made from what changes upstream. Otherwise it is only unknown in the plan, as beside it in a `try`. */
export function isReadBy({ source }: Upstream, value: Value | undefined): boolean {
  return (value ? sourcesOf(value) : []).some(({ cause }) => isSource(source, cause));
}

/** Whether a value holds what changes upstream, and that is sure to come out otherwise. */
export function passesOn(upstream: Upstream, value: Value | undefined): boolean {
  const isPart = ({ cause }: Unknown): boolean | undefined =>
    cause && isSource(upstream.source, cause) ? isMoved(upstream, cause) : undefined;
  return value !== undefined && !mayComeOutAsBefore(upstream) && holdsUnknown(value, isPart);
}

/** A resource that is read whole is unknown as a whole, though most of its attributes come out as before. */
function isMoved({ source, event }: Upstream, cause: Cause): boolean {
  if (source.kind !== 'whole' || cause.kind !== 'resource' || cause.path.steps.length === 0) return true;
  return event !== 'updated' && cause.path.top === 'id';
}

/** Whether an attribute that is unknown in the plan is sure to come out as it was, as a role's id does with its name. */
export function comesOutAsBefore(upstream: Upstream): boolean {
  const { event, change } = upstream;
  const argument = event === 'replaced' ? repeatedArgument(upstream) : undefined;
  if (!argument || !change?.after?.alwaysGives(argument) || change.after.lifecycle.ignores(argument)) return false;
  return !change.differences.some(({ path }) => path.overlaps(argument));
}

function repeatedArgument({ source, change }: Upstream): AttributePath | undefined {
  if (source.kind !== 'attribute' || !change?.after) return undefined;
  const { declaration, module } = change.after;
  const echo = module.evaluation.project.facts.echoedBy(declaration.type, source.path.top);
  return echo && AttributePath.of(echo.argument);
}

/** Of a resource that is made anew, only an id that the cloud picks and a random value are sure to differ. */
function mayComeOutAsBefore(upstream: Upstream): boolean {
  const { event, source, change } = upstream;
  if (event === 'deferred') return true;
  if (source.kind !== 'attribute' || !change?.after) return false;
  const isEcho = repeatedArgument(upstream) !== undefined;
  if (event !== 'replaced') return event === 'updated' && isEcho;
  if (isEcho) return true;
  return source.path.top !== 'id' && !isRandom(change.after.declaration.type);
}

function isSource(source: Source, cause: Cause): boolean {
  if (source.kind === 'impure') return cause.kind === 'impure';
  return (
    cause.kind === 'resource' &&
    cause.address.equals(source.address) &&
    (source.kind === 'whole' || cause.path.top === source.path.top)
  );
}

/** A resource's own tags, with or without the provider's default ones. */
export function isTags({ top }: AttributePath): boolean {
  return top === 'tags' || top === 'tags_all';
}
