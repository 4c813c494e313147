import { outcomes } from '../values/choice';
import { sourcesOf } from '../values/unknown';
import { NODE_GROUP_TYPE } from '../providers/eks-node-group';
import type { ProviderFacts } from '../providers/facts';
import type { Configuration } from './configuration';
import type { NodeGroup } from './node-group';
import type { Evaluation } from '../instances/evaluation';
import { basename } from '../files/paths';
import type { ResourceInstance } from '../instances/resource-instance';
import { doubting, isStanding, type ResourceChange } from '../plan/change';
import { Planner, type Selection } from '../plan/planner';

export interface ComparisonInput {
  /** Undefined when the root or the environment is new since the baseline. */
  readonly before: Configuration | undefined;
  readonly after: Configuration;
  readonly facts: ProviderFacts;
  readonly scope: 'node-groups' | 'all';
  /** Why no verdict can be certain. */
  readonly doubt: string | undefined;
}

/** The change to a resource in scope, with what users need to know of it. */
export interface PlannedChange extends ResourceChange {
  /** The present group, or the baseline's if it is gone. Undefined for any other resource. */
  readonly group: NodeGroup | undefined;
  /** With `replace`: the successor is created before the old one goes. */
  readonly createsFirst: boolean;
  /** With `replace` of a group: the successor has the same name in the same cluster. */
  readonly keepsName: boolean;
}

/** What applying the present text would do to what the baseline built. */
export interface Comparison {
  readonly before: Configuration | undefined;
  readonly after: Configuration;
  /** One for each instance in scope whose plan may differ, or whose address does. */
  readonly changes: readonly PlannedChange[];
  readonly planner: Planner;
  /** The groups of either side, each once. */
  readonly groupCount: number;
}

const DORMANT = 'it exists only where a variable is given something other than its default';

/** Yields after each group, so that a caller can pause it. */
export function* compare({ before, after, facts, scope, doubt }: ComparisonInput): Generator<void, Comparison> {
  const planner = new Planner(before?.evaluation, after.evaluation, facts);
  for (const group of after.groups) {
    if (!group.dormant) planner.changeOf(group.resource);
    yield;
  }
  const isGroup: Selection = ({ type }) => type === NODE_GROUP_TYPE;
  const hasGroups = after.groups.length > 0 || (before?.groups.length ?? 0) > 0;
  const groups = new Map([...after.groups, ...(before?.groups ?? [])].map((group) => [group.resource, group]));
  // Half-typed text makes much unknown, and whatever is in doubt then says nothing of the edit.
  const broken = syntaxErrorIn(after, '') ?? (before && syntaxErrorIn(before, "the baseline's "));
  const planned = (by: Planner, change: ResourceChange, why: string | undefined): PlannedChange => {
    const [earlierGroup, group] = [change.before, change.after].map((instance) => instance && groups.get(instance));
    const told = withDoubt(
      broken && change.doubt ? { ...change, effect: 'unknown', doubt: broken, differences: [] } : change,
      why,
    );
    return { ...told, group: group ?? earlierGroup, ...replacement(by, told) };
  };

  const inScope =
    scope === 'all'
      ? planner.changesOf(({ type }) => type.startsWith('aws_'))
      : hasGroups
        ? planner.changesOf(isGroup)
        : [];
  const changes = inScope.filter(isWorthTelling).map((change) => planned(planner, change, doubt));
  // A group that defaults switch off may be live all the same, so its edits are told too.
  const dormant = new Set(after.groups.filter((group) => group.dormant).map((group) => group.evaluation));
  for (const evaluation of dormant) {
    const opened = new Planner(counterpart(before, after, evaluation), evaluation, facts);
    const edited = after.groups
      .filter((group) => group.evaluation === evaluation)
      .map((group) => opened.changeOf(group.resource));
    const isTold = ({ before: earlier }: ResourceChange): boolean =>
      inScope.some((change) => change.before?.address === earlier?.address);
    changes.push(
      ...edited
        .filter((change) => change.before && !isTold(change) && !isStanding(change) && isWorthTelling(change))
        .map((change) => planned(opened, change, DORMANT)),
    );
  }
  const groupCount = after.groups.length + changes.filter((change) => change.group && !change.after).length;
  return { before, after, changes, planner, groupCount };
}

function syntaxErrorIn({ evaluation }: Configuration, whose: string): string | undefined {
  const problem = [...evaluation.tree.problems, ...evaluation.varFiles.problems].find(({ kind }) => kind === 'syntax');
  return problem && `${whose}${basename(problem.file.path)} has a syntax error`;
}

function counterpart(
  before: Configuration | undefined,
  after: Configuration,
  evaluation: Evaluation,
): Evaluation | undefined {
  return before?.evaluations[after.evaluations.indexOf(evaluation)];
}

function isWorthTelling({ effect, before, after }: ResourceChange): boolean {
  return effect !== 'none' || before?.address !== after?.address;
}

function withDoubt(change: ResourceChange, doubt: string | undefined): ResourceChange {
  if (doubt === undefined) return change;
  return {
    ...change,
    doubt: change.doubt ?? doubt,
    differences: change.differences.map((each) => doubting(each, doubt)),
  };
}

function replacement(
  planner: Planner,
  { effect, before, after }: ResourceChange,
): Pick<PlannedChange, 'createsFirst' | 'keepsName'> {
  if (effect !== 'replace' || !before || !after) return { createsFirst: false, keepsName: false };
  const { module, declaration } = after;
  const createsFirst = module.evaluation.dependencies.createsFirstBecauseOf(module.node, declaration) !== undefined;
  const keepsName =
    declaration.type === NODE_GROUP_TYPE &&
    ['node_group_name', 'cluster_name'].every((name) => isKept(planner, before, after, name));
  return { createsFirst, keepsName };
}

function isKept(planner: Planner, before: ResourceInstance, after: ResourceInstance, argument: string): boolean {
  const [earlier, later] = [before.body.argument(argument), after.body.argument(argument)];
  if (!earlier || !later || outcomes(later).some(({ value }) => value.kind === 'null')) return false;
  if (sourcesOf(later).some(({ cause }) => cause.kind === 'impure') || planner.relate(earlier, later) !== 'same')
    return false;
  // A deferred read is unknown in the plan, but gives the same name in the end.
  const event = planner.pending.behind(later)?.upstream.event;
  return event === undefined || event === 'deferred';
}
