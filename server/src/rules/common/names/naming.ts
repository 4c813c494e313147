import { resourcesBehind, type ResourceInstance } from '../../../instances/resource-instance';
import { MANAGED_GROUP } from '../../../pools/managed/kind';
import type { NodeGroup } from '../../../pools/node-group';
import { isRandom } from '../../../providers/type-names';
import { nameArgumentOf, nameArgumentsOf } from '../../../providers/unique-names';
import { isNeverBlank } from '../../../values/blanks';
import { sourcesOf } from '../../../values/unknown';
import type { Value } from '../../../values/value';

export const NAME_ARGUMENTS: readonly string[] = nameArgumentsOf(MANAGED_GROUP.type);

export function isImpure(value: Value): boolean {
  return sourcesOf(value).some(({ cause }) => cause.kind === 'impure');
}

/** Given, and the same from one plan to the next. */
export function isSteady(name: Value): boolean {
  return isNeverBlank(name) && !isImpure(name);
}

/** The unique name that a resource's text gives it, if any. */
export function givenNameOf({ body, declaration: { type } }: ResourceInstance): Value | undefined {
  const holder = type.startsWith('kubernetes_') ? body.blocks('metadata')[0]?.body : body;
  return holder?.argument(nameArgumentOf(type));
}

/** The resources that compute a part of a name, but for those that it only shares with the cluster's name. */
export function ownSourcesIn(group: NodeGroup, name: Value): ResourceInstance[] {
  return withoutShared(group, resourcesBehind(group.evaluation, name));
}

export function ownRandomsIn(group: NodeGroup, name: Value): ResourceInstance[] {
  const randoms = resourcesBehind(group.evaluation, name).filter(({ declaration }) => isRandom(declaration.type));
  return withoutShared(group, randoms);
}

function withoutShared(group: NodeGroup, sources: ResourceInstance[]): ResourceInstance[] {
  if (sources.length === 0) return sources;
  const ofCluster = clusterNamesOf(group).flatMap((each) => resourcesBehind(group.evaluation, each));
  return sources.filter((source) => !ofCluster.includes(source));
}

/** The group's `cluster_name`, and the names given to the clusters or modules that it is read from. */
function clusterNamesOf(group: NodeGroup): Value[] {
  const given = group.argument('cluster_name');
  if (!given) return [];
  const { instances, calls } = group.evaluation;
  const behind = sourcesOf(given).flatMap(({ cause }) => {
    if (cause.kind !== 'resource') return [];
    const [call, instance] = [calls.get(cause.address), instances.get(cause.address)];
    return ['name', 'cluster_name', 'inputs'].flatMap(
      (name) => call?.input(name) ?? instance?.body.argument(name) ?? [],
    );
  });
  return [given, ...behind];
}
