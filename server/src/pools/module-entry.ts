import type { Evaluation } from '../instances/evaluation';
import type { ModuleCall } from '../instances/module-instance';
import { isUsersStep, variablesBehind } from '../instances/places';
import type { ResourceInstance } from '../instances/resource-instance';
import type { Ask } from '../memo/footprint';
import type { Address } from '../terraform/address';
import { cached } from '../text/caching';
import { branchesOf } from '../values/choice';
import { fingerprintOf, joinedPrints } from '../values/fingerprint';
import { partAt } from '../values/parts';
import { pathOf, type Site } from '../values/trace';
import { isSequence, type Value } from '../values/value';

/** How the user's text declares a group that someone else's module creates. */
export interface ModuleEntry {
  readonly call: ModuleCall;
  /** Where the module takes a map of groups: the input's name, the group's key in it, and the value under that key. */
  readonly input: string | undefined;
  readonly key: string | undefined;
  readonly value: Value | undefined;
  /** The `key = { ... }` item, when the user's text has one. */
  readonly item: Site | undefined;
}

/** Undefined for a resource in the user's own text. */
export function entryOf(resource: ResourceInstance): ModuleEntry | undefined {
  const { evaluation } = resource.module;
  const { entry } = foundFor(resource);
  // It is found in the map of all the groups, but only what it comes to matters.
  if (entry) evaluation.observer.note(resource, 'entry', () => askEntry(resource.address));
  return entry;
}

function askEntry(group: Address): Ask<Evaluation> {
  return (evaluation) => {
    const resource = evaluation.instanceAt(group);
    const { input, key, value } = (resource && foundFor(resource).entry) ?? {};
    return joinedPrints([JSON.stringify([input, key]), value ? fingerprintOf(value) : '']);
  };
}

const foundFor = cached((resource: ResourceInstance) => ({
  entry: resource.module.evaluation.tracker.track(() => findEntry(resource)).value,
}));

function findEntry(resource: ResourceInstance): ModuleEntry | undefined {
  const call = resource.module.usersCall();
  if (!call) return undefined;
  // The outermost for_each below the call is over the caller's map of groups.
  let callee = resource.module;
  let [key, source] = [resource.key, callee.instancesOf(resource.declaration.key)?.source];
  for (; callee.call && callee.call !== call; callee = callee.call.parent) {
    const { parent, declaration, key: outer } = callee.call;
    if (typeof outer === 'string') [key, source] = [outer, parent.callsOf(declaration.name)?.source];
  }
  if (typeof key !== 'string') return { call, input: undefined, key: undefined, value: undefined, item: undefined };
  for (const input of source ? variablesBehind(source, callee) : []) {
    // Up to v20 the EKS module takes a list too, and keys its groups by position.
    const [value] = branchesOf(callee.variable(input)).flatMap(
      (each) => partAt(each, [isSequence(each) ? Number(key) : key]) ?? [],
    );
    if (!value) continue;
    const item = pathOf(value.trace).find((step) => step.step === 'entry' && isUsersStep(step));
    return { call, input, key, value, item: item?.site };
  }
  return { call, input: undefined, key, value: undefined, item: undefined };
}
