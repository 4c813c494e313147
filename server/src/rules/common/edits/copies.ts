// Whether a fix that copies groups does just that: the text with it, planned against the text without.
import type { Evaluation } from '../../../instances/evaluation';
import { usersAncestry, type UsersStep } from '../../../instances/places';
import { scopeOf } from '../../../instances/provider-place';
import { resourcesBehind, type ResourceInstance } from '../../../instances/resource-instance';
import type { Steps } from '../../../memo/steps';
import { changedPaths, editedDifferences, replacingPaths, type ResourceChange } from '../../../plan/change';
import type { Planner } from '../../../plan/planner';
import { asApplied } from '../../../plan/prior-state';
import { newlyBroken } from '../../../pools/broken-values';
import { isCluster } from '../../../pools/cluster/change';
import { downstreamOfEdits, reaches } from '../../../pools/downstream';
import { plannerFor, POOL_NAME_ARGUMENTS, POOL_TYPES } from '../../../pools/kinds';
import type { NodeGroup } from '../../../pools/node-group';
import { isCallRewritten, unfollowedCalls } from '../../../pools/objections';
import { templatesOfGroup } from '../../../pools/templates/launch-template';
import { isLogical } from '../../../providers/inert';
import { longestNamesOf, nameArgumentsOf } from '../../../providers/unique-names';
import { isWithin } from '../../../terraform/declarations';
import { isUsersFile } from '../../../terraform/problem';
import { cached } from '../../../text/caching';
import { groupBy, indexBy } from '../../../text/grouping';
import { isAlwaysBlank } from '../../../values/blanks';
import { branchesOf } from '../../../values/choice';
import { termOf } from '../../../values/term';
import { sourcesOf } from '../../../values/unknown';
import { knownText, UNSET, type Value } from '../../../values/value';
import { argumentsOf } from '../arguments';
import { givenNameOf } from '../names/naming';

/** A group that gets a copy, in the baseline and now. */
export interface Original {
  readonly earlier: NodeGroup;
  readonly present: NodeGroup;
}

/** Another name may cure these. */
export type NameFault = 'taken' | 'too-long';

export interface CopiesOutcome {
  readonly fault?: NameFault | 'other';
  /** Those whose copy has other labels or taints, because these are made from its name. */
  readonly relabelled?: readonly Original[];
  /** The resources and unfollowed calls that a copy may change, as it does one that picks a group by its position. */
  readonly disturbed?: readonly string[];
}

/** What a copy may have otherwise, as it may be made from its name. */
const NAMED = [...POOL_NAME_ARGUMENTS, 'description', 'tags', 'tag_specifications', 'user_data'];
const SELECTED_BY = ['labels', 'taint'];
const WRONG: CopiesOutcome = { fault: 'other' };

/** In one root and environment, which may have none of the originals and must then stay as it is. */
export function* outcomeOfCopies(
  before: Evaluation,
  after: Evaluation,
  originals: readonly Original[],
): Steps<CopiesOutcome> {
  const [planner, only] = [plannerFor(asApplied(before), after), downstreamOfEdits(before, after)];

  if (after.syntaxError || (yield* newlyBroken(planner, before, only)) !== undefined) return WRONG;
  const unfollowed = unfollowedCalls(after, only);
  if (unfollowed.some(({ address }) => !before.callAt(address))) return WRONG;

  const changes = yield* planner.changesOfTypes(planner.managedTypes(), (address) => reaches(only, address));
  const baseline = originals[0]?.earlier.evaluation;
  const addresses = new Set(originals.map(({ present }) => present.address.text));
  const isNew = ({ before: stored, after: made }: ResourceChange): boolean => !stored && made !== undefined;
  const others = changes.filter((change) => !isNew(change) && !addresses.has(change.address.text));
  const made = changes.filter(isNew).map((change) => change.after as ResourceInstance);
  const sinceBaseline = plannerFor(asApplied(baseline), after);
  if (changes.filter(isNew).some(isCluster) || others.some(isHarmed(baseline, sinceBaseline, made))) return WRONG;

  const copies = made.filter(({ declaration }) => POOL_TYPES.includes(declaration.type));
  if (copies.length !== originals.length) return WRONG;
  const relabelled: Original[] = [];
  for (const original of originals) {
    const group = before.instanceAt(original.present.address) as ResourceInstance;
    const at = copies.findIndex((copy) => unlike(group, copy, made).every((name) => SELECTED_BY.includes(name)));
    const [copy] = at === -1 ? [] : copies.splice(at, 1);
    if (!copy) return WRONG;
    if (unlike(group, copy, made).length > 0) relabelled.push(original);
    yield;
  }
  const fault = nameFaultIn(made, after);
  const disturbed = [
    ...others.filter((change) => changesWithCopy(change, sinceBaseline)),
    ...unfollowed.filter((call) => [planner, sinceBaseline].every((each) => isCallRewritten(each, call))),
  ].map(({ address }) => address.text);
  return fault ? { fault } : { relabelled, disturbed };
}

/** An argument changes with the fix, and not back to what the baseline has. */
function changesWithCopy(change: ResourceChange, sinceBaseline: Planner): boolean {
  const changed = changedPaths(change).map(({ dotted }) => dotted);
  // A public module keeps its own resources in step with its groups.
  if (!change.after || !isUsersFile(change.after.declaration.file) || changed.length === 0) return false;
  return changedPaths(sinceBaseline.changeOf(change.after)).some(({ dotted }) => changed.includes(dotted));
}

function isEdited(change: ResourceChange): boolean {
  return !change.before || !change.after || changedPaths(change).length > 0;
}

/**
 * A cluster and any other group have to stay as they are. What lists the groups, such as aws-auth, may be updated. The
 * rest may only go back to the baseline, and where that undoes an edit of its own, a copy has to carry the edit on.
 */
function isHarmed(
  baseline: Evaluation | undefined,
  sinceBaseline: Planner,
  made: readonly ResourceInstance[],
): (change: ResourceChange) => boolean {
  const isReplaced = (change: ResourceChange): boolean => replacingPaths(change).length > 0;
  return (change) => {
    const type = change.address.type;
    if (!isEdited(change)) return false;
    if (!baseline || POOL_TYPES.includes(type) || isCluster(change)) return true;
    const hasCopy = made.some(({ declaration }) => declaration.type === type);
    if (!change.after) return !hasCopy || baseline.instanceAt(change.address) !== undefined;
    const left = sinceBaseline.changeOf(change.after);
    if (isEdited(left)) return isReplaced(change) && isReplaced(left);
    return !hasCopy && editedDifferences(change).some(({ upstream = [] }) => upstream.length === 0);
  };
}

const argumentsByPath = cached(
  ({ body }: ResourceInstance) => new Map(argumentsOf(body).map((each) => [String(each.path), each])),
);

/** The arguments in which a copy, or its template, differs other than by its name or by reading another copy. */
function unlike(original: ResourceInstance, copy: ResourceInstance, made: readonly ResourceInstance[]): string[] {
  const [ours, theirs] = [argumentsByPath(original), argumentsByPath(copy)];
  const earlier = original.module.evaluation;
  const isInOtherCopy = ({ step, site }: UsersStep): boolean =>
    step === 'argument' && !isWithin(site, copy.declaration) && made.some((each) => isWithin(site, each.declaration));
  const readsCopy = (value: Value): boolean =>
    sourcesOf(value).some(({ cause }) => cause.kind === 'resource' && !earlier.instanceAt(cause.address)) ||
    usersAncestry(value).some(isInOtherCopy);
  const looksUpAlike = (was: Value, is: Value): boolean => {
    const known = lookupsBehind(was, earlier);
    return lookupsBehind(is, copy.module.evaluation).every((lookup) => known.includes(lookup));
  };
  const [template, copied] = [original, copy].map((resource) => templatesOfGroup({ resource })[0]);
  const hasOwnTemplate = template && copied && !earlier.instanceAt(copied.address);
  const differing = [...new Map([...ours, ...theirs])].flatMap(([key, { path }]) => {
    const [was, is] = [ours.get(key)?.value ?? UNSET, theirs.get(key)?.value ?? UNSET];
    const isExcused = NAMED.includes(path.top) || (hasOwnTemplate && path.top === 'launch_template');
    return isExcused || termOf(was) === termOf(is) || (readsCopy(is) && looksUpAlike(was, is)) ? [] : path.top;
  });
  return hasOwnTemplate ? [...differing, ...unlike(template, copied, made)] : differing;
}

/** What each data source in a value asks for. One that goes by the group's key or name finds something else for a copy. */
function lookupsBehind(value: Value, evaluation: Evaluation): string[] {
  return resourcesBehind(evaluation, value)
    .filter(({ declaration }) => declaration.mode === 'data')
    .map((read) => read.declaration.type + termOfArguments(read));
}

function termOfArguments(resource: ResourceInstance): string {
  return JSON.stringify([...argumentsByPath(resource)].map(([path, { value }]) => [path, termOf(value)]).sort());
}

function nameFaultIn(made: readonly ResourceInstance[], after: Evaluation): NameFault | undefined {
  const inCloud = made.filter(({ declaration }) => !isLogical(declaration.type));
  if (inCloud.some(hasTooLongName)) return 'too-long';
  for (const ofType of groupBy(inCloud, ({ declaration }) => declaration.type)) {
    const namesakes = indexBy(after.instancesOfType(ofType[0].declaration.type).flatMap(identitiesOf), (each) => each);
    if (ofType.flatMap(identitiesOf).some((identity) => namesakes.get(identity)?.length !== 1)) return 'taken';
  }
  return undefined;
}

function hasTooLongName({ body, declaration: { type } }: ResourceInstance): boolean {
  const [[name, prefix], longest] = [nameArgumentsOf(type), longestNamesOf(type)];
  const isOver = (argument: string, most = Infinity): boolean =>
    branchesOf(body.argument(argument)).some((each) => (knownText(each)?.length ?? 0) > most);
  return isOver(name, longest?.name) || isOver(prefix, longest?.prefix);
}

/**
 * What no two resources of a type may share. One that has no name is told by all of its arguments: two attachments
 * of a policy to one role are the same attachment, and removing the old one would take it from the new group.
 */
function identitiesOf(resource: ResourceInstance): string[] {
  const { body, declaration } = resource;
  const [name, [, prefix]] = [givenNameOf(resource), nameArgumentsOf(declaration.type)];
  if (isAlwaysBlank(name)) {
    if (longestNamesOf(declaration.type) || !isAlwaysBlank(body.argument(prefix))) return [];
    return [termOfArguments(resource)];
  }
  const scope = scopeOf(resource).map(termOf);
  const names = branchesOf(name).filter((each) => !isAlwaysBlank(each));
  return [...new Set(names.map((each) => JSON.stringify([termOf(each), ...scope])))];
}
