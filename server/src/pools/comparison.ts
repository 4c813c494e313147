import { basename } from '../files/paths';
import type { Steps } from '../memo/steps';
import { isStanding, withDoubt, type ResourceChange } from '../plan/change';
import { mayRestOnDamage } from '../plan/damage';
import type { Planner } from '../plan/planner';
import { asApplied, asWritten } from '../plan/prior-state';
import { reason, type Reason } from '../plan/reason';
import { effectOf, endsInstance, isCertain, possibly } from '../plan/verdict';
import { blocksOfTypeIn } from '../project/module-tree';
import { CLUSTER_TYPE } from '../providers/eks-cluster';
import type { Address } from '../terraform/address';
import { endangersCluster, isCluster, labelOfChanged } from './cluster/change';
import { isAmong, type Configuration } from './configuration';
import { reaches, type Downstream } from './downstream';
import { kindOfStored, plannerFor, POOL_TYPES } from './kinds';
import { keepingByText, keepingOfName, type Keeping, type Replacement } from './naming';
import { labelOfGone, type NodeGroup } from './node-group';
import type { PoolKind } from './pool-kind';

export interface ComparisonInput {
  /** Undefined when the root or the environment is new since the baseline. */
  readonly before: Configuration | undefined;
  readonly after: Configuration;
  /** By default `before` is taken as applied. */
  readonly planner?: Planner;
  /** Which types of resource to list besides node groups, and clusters in danger. */
  readonly alsoLists: (type: string) => boolean;
  /** Leaves out the blocks that an edit is known not to reach. */
  readonly only?: Downstream;
  /** Why no verdict can be certain. */
  readonly doubt?: Reason | undefined;
}

/** The change to a resource in scope, with what users need to know of it. */
export interface PlannedChange extends ResourceChange, Replacement {
  readonly planner: Planner;
  /** The present group, or the baseline's if it is gone. Undefined for any other resource. */
  readonly group: NodeGroup | undefined;
  /** Also for a pool that only a state has, and that therefore has no `group`. */
  readonly kind: PoolKind | undefined;
}

/** What applying the present text would do to what the baseline built. */
export interface Comparison {
  readonly before: Configuration | undefined;
  readonly after: Configuration;
  /** One for each instance in scope whose plan may differ, or whose address does. */
  readonly changes: readonly PlannedChange[];
  /** For the groups that exist with every default in force. */
  readonly planner: Planner;
  readonly alsoLists: ComparisonInput['alsoLists'];
  /** The groups of either side, each once. */
  readonly groupCount: number;
  readonly clusterCount: number;
}

/** In scope whatever else is. */
export const WATCHED_TYPES: readonly string[] = [CLUSTER_TYPE, ...POOL_TYPES];

/** Yields after each instance, so that a caller can pause it. */
export function* compare(input: ComparisonInput): Steps<Comparison> {
  const {
    before,
    after,
    alsoLists,
    only,
    doubt,
    planner = plannerFor(asApplied(before?.evaluation), after.evaluation),
  } = input;
  const isWanted = (address: Address): boolean => !only || reaches(only, address);
  // A doubt that comes from half-typed text says nothing of the edit.
  const broken = syntaxErrorIn(after, '') ?? (before && syntaxErrorIn(before, "the baseline's "));
  const planned = (by: Planner, changes: readonly ResourceChange[], why: Reason | undefined): PlannedChange[] => {
    return changes.flatMap((change) => {
      const stored = asWritten(change.before);
      const earlier = stored && before?.groupOf(stored);
      const group = change.after ? after.groupOf(change.after, earlier?.kind) : earlier;
      const kind = group?.kind ?? (change.before && !stored && !change.after ? kindOfStored(change.before) : undefined);
      const isListed = kind || alsoLists(change.address.type) || (isCluster(change) && endangersCluster(change));
      if (!isListed) return [];
      const { verdict, differences } = change;
      const told =
        broken && !isCertain(verdict) && (by.majorChange || mayRestOnDamage(change))
          ? {
              ...change,
              verdict: possibly('replace', broken, endsInstance(verdict.atLeast) ? 'roll' : verdict.atLeast),
              differences: [],
            }
          : { ...withDoubt(change, why), differences: differences.map((each) => withDoubt(each, why)) };
      return asPlanned(by, told, group, kind);
    });
  };

  const hasWanted = (type: string): boolean =>
    !only || [before, after].some((side) => blocksOfTypeIn(side?.evaluation.tree.nodes ?? [], type).some(isWanted));
  const types = planner
    .managedTypes()
    .filter((type) => (WATCHED_TYPES.includes(type) || alsoLists(type)) && hasWanted(type));
  const active = yield* planner.changesOfTypes(types, isWanted);
  const changes = planned(planner, active, doubt);
  // A group or cluster that defaults switch off may be live all the same, so its edits are told too.
  const switches = new Set([...after.switches, ...(before?.switches ?? [])]);
  if (before && switches.size > 0) {
    const opened = plannerOpening(before, after, switches);
    const wasActive = isAmong(WATCHED_TYPES.flatMap((type) => before.evaluation.addressesOfType(type)));
    const isDormant = (change: ResourceChange): boolean =>
      change.before !== undefined && !wasActive(change.before.address);
    const edited = (yield* opened.changesOfTypes(WATCHED_TYPES, isWanted)).filter(
      (each) => isDormant(each) && !isStanding(each),
    );
    changes.push(...planned(opened, edited, reason('off-by-default')));
  }
  const groupCount = after.groups.length + changes.filter((change) => change.kind && !change.after).length;
  const clusterCount =
    after.evaluation.addressesOfType(CLUSTER_TYPE).length +
    changes.filter((change) => isCluster(change) && !change.after).length;
  return { before, after, changes, planner, alsoLists, groupCount, clusterCount };
}

/** What its owner calls the thing that changes. */
export function labelOf(change: PlannedChange): string {
  const { group, kind, address } = change;
  if (!kind) return isCluster(change) ? labelOfChanged(change) : address.text;
  return group?.label ?? labelOfGone(address);
}

function syntaxErrorIn({ evaluation }: Configuration, whose: string): Reason | undefined {
  const problem = evaluation.syntaxError;
  return problem && reason('syntax-error', whose + basename(problem.file.path));
}

/** Compares the two as if the variables that switch things off had no defaults. */
export function plannerOpening(before: Configuration, after: Configuration, switches: ReadonlySet<string>): Planner {
  return plannerFor(asApplied(before.opening(switches)), after.opening(switches));
}

export function asPlanned(
  planner: Planner,
  change: ResourceChange,
  group?: NodeGroup,
  kind = group?.kind,
): PlannedChange {
  return { ...change, planner, group, kind, ...replacement(planner, change, group) };
}

function replacement(planner: Planner, change: ResourceChange, group: NodeGroup | undefined): Replacement {
  const { verdict, before, after } = change;
  if (effectOf(verdict) !== 'replace' || !before || !after) return { createsFirst: false, keepsName: undefined };
  const keepingOf = (argument: string): Keeping => keepingByText(planner, change, argument);
  const keepsName = group || isCluster(change) ? keepingOfName(change.address.type, keepingOf) : undefined;
  return { createsFirst: after.createsFirst, keepsName };
}
