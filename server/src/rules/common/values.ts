import { outcomes } from '../../values/choice';
import { pathOf, type Site } from '../../values/trace';
import { sourcesOf } from '../../values/unknown';
import {
  isKnown,
  isPrimitive,
  isSequence,
  membersOf,
  nullOf,
  string,
  type Settled,
  type Value,
} from '../../values/value';
import type { BodyInstance } from '../../instances/body-instance';
import type { Evaluation } from '../../instances/evaluation';
import type { ResourceInstance } from '../../instances/resource-instance';

const NULL = nullOf();

/** Terraform treats an argument that is left out as null. */
export function argumentOrNull(body: BodyInstance, name: string): Value {
  return body.argument(name) ?? NULL;
}

/** Certainly null, "" or an empty list: the provider sends nothing for these. */
export function isBlank(value: Value | undefined): boolean {
  if (!value || value.kind === 'null') return true;
  return value.kind === 'string' ? value.value === '' : isSequence(value) && value.items.length === 0;
}

/** Certainly not blank. An unknown value is neither, unless something rules blanks out. */
export function isFilled(value: Value | undefined): boolean {
  if (value?.kind !== 'unknown') return value !== undefined && isKnown(value) && !isBlank(value);
  if (!value.excludes?.(NULL)) return false;
  return value.type.kind === 'number' || (!('element' in value.type) && value.excludes(string('')));
}

export function branchesOf(value: Value | undefined): Settled[] {
  return value ? outcomes(value).map((outcome) => outcome.value) : [];
}

/** The primitive and unknown values inside a value, in any branch. */
export function leavesOf(value: Value): Settled[] {
  const leaves: Settled[] = [];
  // A value built by doubling has few distinct parts, but very many ways to them.
  const pending = new Set([value]);
  for (const next of pending) {
    if (next.kind === 'choice') pending.add(next.whenTrue).add(next.whenFalse);
    else if (isPrimitive(next) || !isKnown(next)) leaves.push(next);
    else for (const member of membersOf(next)) pending.add(member);
  }
  return leaves;
}

/** Where a value was written or computed. */
export function originOf(value: Value): Site | undefined {
  return pathOf(value.trace).findLast((step) => step.site !== undefined)?.site;
}

/** The resource instances whose computed attributes have a part in a value. */
export function resourcesBehind(evaluation: Evaluation, value: Value): ResourceInstance[] {
  const instances = sourcesOf(value).map(
    ({ cause }) => cause.kind === 'resource' && evaluation.instances.get(cause.address),
  );
  return [...new Set(instances)].filter((instance) => typeof instance === 'object');
}
