import type { Value } from '../evaluation/value';
import type { ResourceInstance } from '../workspace/resource-instance';

export type Effect = 'create' | 'destroy' | 'forget' | 'replace' | 'roll' | 'update' | 'none' | 'unknown';

/** What the plan holds for one instance. */
export interface ResourceChange {
  readonly before: ResourceInstance | undefined;
  readonly after: ResourceInstance | undefined;
  readonly effect: Effect;
  readonly certain: boolean;
  /** With `replace`: the successor is created first. */
  readonly createsFirst: boolean;
  /** Gravest first. */
  readonly differences: readonly Difference[];
  /** Why it is not certain, as a clause. */
  readonly doubt: string | undefined;
}

/** One argument or nested block that differs, or will be unknown when the plan is made. */
export interface Difference {
  /** A dotted path, such as `launch_template.version`. */
  readonly argument: string;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
  readonly effect: Effect;
  readonly certain: boolean;
  readonly doubt: string | undefined;
  /** The change to another resource, or the deferred read, that makes this argument unknown. */
  readonly upstream: Upstream | undefined;
}

export interface Upstream {
  /** The resource, data source or module call whose attribute is read. */
  readonly address: string;
  readonly event: 'created' | 'replaced' | 'updated' | 'deferred' | 'changed';
  /** The change that starts it: the resource's own, or the one that a deferred read waits for. */
  readonly change: ResourceChange | undefined;
}
