import type { Evaluation } from '../instances/evaluation';
import type { ResourceInstance } from '../instances/resource-instance';
import { applies, driftsBy, type ResourceBehaviour } from '../plan/behaviour';
import { memberOfBody } from '../plan/block-values';
import type { Difference } from '../plan/change';
import { Planner, type RecordedChanges } from '../plan/planner';
import { asApplied, type PriorState, type StoredInstance } from '../plan/prior-state';
import type { Supposition } from '../plan/supposition';
import type { UnfinishedNode } from '../project/module-tree';
import { CLUSTER_TYPE } from '../providers/eks-cluster';
import { nameArgumentsOf } from '../providers/unique-names';
import { Address } from '../terraform/address';
import type { ResourceDeclaration } from '../terraform/declarations';
import { resourcesOfType } from '../terraform/module-definition';
import { cached, obtain } from '../text/caching';
import { textsIn } from '../values/parts';
import { CLUSTER_BEHAVIOUR } from './cluster/behaviour';
import { MANAGED_GROUP } from './managed/kind';
import { TEMPLATE_BEHAVIOUR } from './managed/template-behaviour';
import type { PoolKind } from './pool-kind';
import { SELF_MANAGED_GROUP } from './self-managed/kind';
import { LAUNCH_TEMPLATE_TYPE } from './templates/launch-template';

export const POOL_KINDS: readonly PoolKind[] = [MANAGED_GROUP, SELF_MANAGED_GROUP];

export const POOL_TYPES: readonly string[] = POOL_KINDS.map(({ type }) => type);

export const POOL_NAME_ARGUMENTS: readonly string[] = POOL_TYPES.flatMap(nameArgumentsOf);

const BEHAVIOURS = new Map<string, ResourceBehaviour>([
  ...POOL_KINDS.map(({ type, behaviour }) => [type, behaviour] as const),
  [CLUSTER_TYPE, CLUSTER_BEHAVIOUR],
  [LAUNCH_TEMPLATE_TYPE, TEMPLATE_BEHAVIOUR],
]);

/** The kind of pool that a resource is, if it is one. */
export function kindOf(resource: ResourceInstance): PoolKind | undefined {
  const { mode, type } = resource.declaration;
  return POOL_KINDS.find((kind) => mode === 'managed' && kind.type === type && applies(kind.behaviour, resource));
}

/** The same for one whose text is gone. */
export function kindOfStored({ address, body }: StoredInstance): PoolKind | undefined {
  return kindShownBy(address, () => textsIn(...body.names().flatMap((name) => memberOfBody(body, name) ?? [])));
}

/** The same by the strings that a state or a plan has of it. */
export function kindShownBy(address: Address, texts: () => readonly string[]): PoolKind | undefined {
  return POOL_KINDS.find(({ type, isShownBy }) => type === address.type && (isShownBy?.(new Set(texts())) ?? true));
}

/** The argument that an autoscaler moves. */
export function isDesiredSize(dotted: string): boolean {
  return POOL_KINDS.some(({ desiredSize }) => desiredSize.path.dotted === dotted);
}

/** What every plan shows of a resource because of how it is stored. */
export function driftsOf(resource: ResourceInstance): readonly Difference[] {
  return driftsBy(BEHAVIOURS.get(resource.declaration.type), resource);
}

/** The resources of a module that its text shows to be pools. */
export function poolsDeclaredIn(module: UnfinishedNode): ResourceDeclaration[] {
  return POOL_KINDS.flatMap(({ type, isLikelyIn }) => {
    const declared = resourcesOfType(module.definition, type).filter(({ mode }) => mode === 'managed');
    return declared.length > 0 && (isLikelyIn?.(module) ?? true) ? declared : [];
  });
}

/** The one planner, with what it has to know of pools. */
export function plannerFor(prior: PriorState, evaluation: Evaluation): Planner {
  const priorPlanner = prior.live ? undefined : prior.source && plannerAgainstItself(prior.source);
  return new Planner({ prior, evaluation, behaviours: BEHAVIOURS, priorPlanner });
}

/** The same planner over a real plan's changes. With no baseline, the text stands for its own past. */
export function plannerAsRecorded(recorded: RecordedChanges, evaluation: Evaluation, baseline = evaluation): Planner {
  return new Planner({ prior: asApplied(baseline), evaluation, behaviours: BEHAVIOURS, recorded });
}

const ownPlanners = cached<Evaluation, WeakMap<object, Planner>>(() => new WeakMap());

/** As it stands, or with something supposed. */
export function plannerAgainstItself(evaluation: Evaluation, supposition?: Supposition): Planner {
  const make = (): Planner =>
    new Planner({ prior: asApplied(evaluation), evaluation, behaviours: BEHAVIOURS, supposition });
  return obtain(ownPlanners(evaluation), supposition ?? evaluation, make);
}
