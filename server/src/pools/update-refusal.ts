// What the refusals of an update share, whether of a group or of a cluster.
import type { ResourceInstance } from '../instances/resource-instance';
import { editedDifferences, type Difference, type ResourceChange } from '../plan/change';
import { asWritten, type StoredInstance } from '../plan/prior-state';
import { endsInstance, isCertain } from '../plan/verdict';
import { render } from '../values/render';
import type { Value } from '../values/value';
import { minorIn, type Grounds } from './refusal';

export interface UpdateRefusal extends Grounds {
  /** The one that EKS refuses. A group that is made anew need have none. */
  readonly difference: Difference | undefined;
  readonly value?: Value;
}

export interface Update {
  readonly before: ResourceInstance;
  /** The same instance as a state file has it, where one is used. */
  readonly live: StoredInstance | undefined;
  readonly after: ResourceInstance;
  /** By dotted path. */
  readonly differenceAt: (path: string) => Difference | undefined;
}

/** The API reference allows no way back, and the user guide has one for the roll back of a cluster. */
export function rollBack(what: 'group' | 'cluster', difference: Difference | undefined): UpdateRefusal | undefined {
  const step = minorIn(difference?.after) - minorIn(difference?.before);
  if (!difference || !(step < 0)) return undefined;
  const cause = `EKS takes a ${what} back only by one minor, within 7 days of an upgrade, and this goes from ${fromAndTo(difference)}`;
  return { difference, certain: step < -1, cause };
}

/** For a difference that has both values. */
export function fromAndTo({ before, after }: Difference): string {
  return `${render(before as Value)} to ${render(after as Value)}`;
}

/** Undefined unless the instance may be kept. */
export function updateIn(change: ResourceChange): Update | undefined {
  const [before, { after }] = [asWritten(change.before), change];
  if (!before || !after || endsInstance(change.verdict.atLeast)) return undefined;
  const differences = editedDifferences(change);
  const live = change.before === before ? undefined : change.before;
  return { before, live, after, differenceAt: (dotted) => differences.find(({ path }) => path.dotted === dotted) };
}

/** A replacement would get round it, and a difference that may not come about asks nothing of EKS. */
export function certainIfSent(refusal: UpdateRefusal, { verdict }: ResourceChange): UpdateRefusal {
  const isSent = refusal.difference !== undefined && isCertain(refusal.difference.verdict);
  return { ...refusal, certain: refusal.certain && isSent && !endsInstance(verdict.atMost) };
}

/** A template's version that is unknown in the plan, and comes out as it was, is not sent. */
export function mayBeSent({ path, verdict }: Difference): boolean {
  return path.top !== 'launch_template' || verdict.atMost !== 'update';
}
