import type { ResourceChange } from './change';

/** What applying the present text would do to what the baseline built. */
export interface Comparison {
  /** One for each instance in scope whose plan may differ. */
  readonly changes: readonly ResourceChange[];
}
