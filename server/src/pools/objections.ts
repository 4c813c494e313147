// Whether a fix is as harmless as it claims: the configuration with it, planned against the one without.
import type { CallInstance } from '../instances/call-instance';
import type { Evaluation } from '../instances/evaluation';
import type { ModuleInstance } from '../instances/module-instance';
import type { Steps } from '../memo/steps';
import { editedDifferences, isStanding, type ResourceChange } from '../plan/change';
import type { Planner } from '../plan/planner';
import { REPLACE_ALL, UPDATE_ALL, type Supposition } from '../plan/supposition';
import { allOf, byGravity, endsInstance, isCertain, pointsToEnd } from '../plan/verdict';
import { isLogical } from '../providers/inert';
import type { CallDeclaration, ResourceDeclaration } from '../terraform/declarations';
import { isAsBefore, newlyBroken, outputNamed, usersModules } from './broken-values';
import { compare, type Comparison } from './comparison';
import type { Configuration } from './configuration';
import { downstreamOfEdits, reaches, type Downstream } from './downstream';
import { plannerAgainstItself } from './kinds';
import type { NodeGroup } from './node-group';

export interface Objection {
  /** The fix breaks the plan or certainly costs nodes, so it is no fix at all. */
  readonly isFatal: boolean;
  /** A clause for the fix's title. */
  readonly cost: string;
}

/** `mayDeleteLogical` allows for resources such as `random_pet` to go, which stand for nothing in a cloud. */
export function* objectionTo(
  before: Configuration,
  after: Configuration,
  mayDeleteLogical: boolean,
): Steps<Objection | undefined> {
  const only = downstreamOfEdits(before.evaluation, after.evaluation);
  const comparison = yield* compare({ before, after, alsoLists: () => true, only });
  const broken = yield* newlyBroken(comparison.planner, before.evaluation, only);
  if (broken !== undefined) return { isFatal: true, cost: `${broken} would fail` };
  return changeNow(comparison, before, only, mayDeleteLogical) ?? (yield* changeLater(comparison, before, only));
}

function changeNow(
  { changes, planner, after }: Comparison,
  before: Configuration,
  only: Downstream,
  mayDeleteLogical: boolean,
): Objection | undefined {
  const isExcused = (change: ResourceChange): boolean =>
    change.before && change.after
      ? editedDifferences(change).length === 0
      : mayDeleteLogical && !change.after && isLogical(change.address.type);
  const [gravest] = changes.filter((change) => !isExcused(change)).sort(byGravity);
  if (gravest) {
    const edited = editedDifferences(gravest).map(({ verdict }) => verdict);
    const verdict = edited.length > 0 ? allOf(edited) : gravest.verdict;
    const verb = pointsToEnd(verdict) ? verdict.atMost : 'change';
    const cost = `${isCertain(verdict) ? `${verb}s` : `may ${verb}`} ${gravest.address}`;
    return { isFatal: endsInstance(verdict.atLeast), cost };
  }
  const [earlier, later] = [before.evaluation.root, after.evaluation.root];
  const output = [...later.definition.outputs.keys()].find((name) => {
    const part = outputNamed(name);
    if (!only(part.name) || isAsBefore(planner, earlier, part)) return false;
    return earlier.output(name) && planner.reads.isAnother(() => earlier.output(name), later.output(name));
  });
  if (output !== undefined) return { isFatal: false, cost: `may change the output ${output}` };
  const call = unfollowedCalls(after.evaluation, only).find(
    (each) =>
      isCallRewritten(planner, each) || planner.reads.waitsOf(each).some(({ change }) => change && !isStanding(change)),
  );
  return call && { isFatal: false, cost: `may change something in ${call.address}, which cannot be followed` };
}

/** Those within a fix's reach. No trial shows what becomes of the resources in them. */
export function unfollowedCalls(evaluation: Evaluation, only: Downstream): CallInstance[] {
  return usersModules(evaluation, only)
    .flatMap((module) => module.allCalls())
    .filter(({ module, address }) => !module && reaches(only, address));
}

export function isCallRewritten({ reads }: Planner, call: CallInstance): boolean {
  return reads.editsOf(call).some(({ kind }) => kind !== 'upstream');
}

function* changeLater(
  { planner, after }: Comparison,
  before: Configuration,
  only: Downstream,
): Steps<Objection | undefined> {
  const earlierGroups = new Map(before.groups.map((group) => [group.address.text, group]));
  for (const group of after.groups.filter(({ address }) => reaches(only, address))) {
    const earlier = earlierGroups.get(group.address.text);
    yield;
    // A block with one instance was reached by the fix. Of many instances, most were not.
    const isOneOfMany = group.address.segments.some(({ key }) => key !== undefined);
    if (!earlier || (isOneOfMany && planner.readsAsBefore(() => replacingOnUpdate(earlier)))) continue;
    const added = replacingOnUpdate(group).find((argument) => !replacingOnUpdate(earlier).includes(argument));
    if (added)
      return { isFatal: false, cost: `a later update of what ${added} reads would then replace ${group.address}` };
  }
  for (const supposition of [UPDATE_ALL, REPLACE_ALL]) {
    for (const module of after.evaluation.root.descendants(({ address }) => reaches(only, address))) {
      yield;
      const unknown = unknownKeysIn(module, supposition, only);
      const earlier = unknown.length > 0 ? before.evaluation.moduleAt(module.address) : undefined;
      const block = unknown.find((name) => !earlier || !unknownKeysIn(earlier, supposition, only).includes(name));
      if (block) return { isFatal: false, cost: `a later plan could then fail on the count or for_each of ${block}` };
    }
  }
  return undefined;
}

/** The arguments that replace a group when what they read is merely updated. */
function replacingOnUpdate(group: NodeGroup): string[] {
  const differences = editedDifferences(group.planner(UPDATE_ALL).changeOf(group.resource));
  return differences.filter(({ verdict }) => endsInstance(verdict.atMost)).map(({ path }) => path.top);
}

function unknownKeysIn(module: ModuleInstance, supposition: Supposition, only: Downstream): string[] {
  const { propagation } = plannerAgainstItself(module.evaluation, supposition);
  const { resources, calls } = module.definition;
  const isUnknown = (block: ResourceDeclaration | CallDeclaration): boolean => {
    const source = module.expansionOf(block)?.source;
    return source !== undefined && propagation.unknownKeys(source).length > 0;
  };
  return [...resources.values(), ...calls.values()]
    .filter((block) => (module.call || only(block.key)) && isUnknown(block))
    .map(({ key }) => module.address.qualify(key));
}
