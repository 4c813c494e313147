import type { BlockInstance } from '../instances/body-instance';
import type { ResourceInstance } from '../instances/resource-instance';
import type { ResourceBehaviour } from '../plan/behaviour';
import type { Difference } from '../plan/change';
import type { UnfinishedNode } from '../project/module-tree';
import type { AttributePath } from '../terraform/attribute-path';
import type { PlannedChange } from './comparison';
import type { Evidence } from './evidence';
import type { ApplyFailure } from './failure';
import type { Profile } from './profile';

/** One way to run a pool of nodes: what it is called, how its plan comes about, and what AWS then refuses. */
export interface PoolKind {
  /** A change's `kind` in reports. */
  readonly id: 'node-group' | 'self-managed-group';
  /** The type of resource that is one pool, wherever `behaviour` applies to it. */
  readonly type: string;
  /** How the apply fails when a successor is created while its name is still taken, as a clause. */
  readonly nameTaken: string;
  readonly behaviour: ResourceBehaviour<Drift>;
  /** Whether the text alone suggests that a module's resources of the type are pools. By default they all are. */
  readonly isLikelyIn?: (module: UnfinishedNode) => boolean;
  /** The same by the strings that a state or a plan has of a resource. */
  readonly isShownBy?: (texts: ReadonlySet<string>) => boolean;
  /** What a roll does to the nodes, as a clause. */
  readonly rolling: string;
  /** The size that an autoscaler moves, and the start of the command that sets it on a live pool. */
  readonly desiredSize: { readonly path: AttributePath; readonly command: string };
  readonly profileOf: (pool: ResourceInstance) => Profile;
  /** Why AWS refuses a change that passes the plan, if it does. */
  readonly refusalOf?: (change: PlannedChange) => ApplyFailure | undefined;
}

/** Something that is written one way and stored another, so that every plan shows a difference. */
export interface Drift extends Difference {
  readonly kind: 'empty-remote-access' | 'version-alias' | 'empty-instance-types' | 'empty-placement';
  /** The case that shows it. Its first value is the one at fault. */
  readonly evidence: Evidence;
  readonly block: BlockInstance | undefined;
}
