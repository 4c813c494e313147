// Terraform gives create_before_destroy to everything that a resource with it depends on.
import type { ResourceInstance } from '../../../instances/resource-instance';
import type { NodeGroup } from '../../../pools/node-group';
import type { GraphResource } from '../../../project/dependencies';
import { nameArgumentOf } from '../../../providers/unique-names';
import { listed } from '../../../text/words';
import { isBlank } from '../../../values/blanks';
import { branchesOf } from '../../../values/choice';
import { sourcesOf } from '../../../values/unknown';
import { argumentsOf } from '../arguments';

interface Spread {
  /** Dependencies with a fixed name that would newly create first. */
  readonly fixedNames: readonly string[];
  /** Modules that the group reads and that cannot be followed, so may hold more. */
  readonly unseen: readonly string[];
}

/** As clauses of a fix's title. */
export function costsOfCreatingFirst(groups: readonly NodeGroup[]): string[] {
  const spreads = groups.map(spreadFrom);
  const across = (part: keyof Spread): string => listed([...new Set(spreads.flatMap((spread) => spread[part]))]);
  const [fixedNames, unseen] = [across('fixedNames'), across('unseen')];
  return [
    fixedNames && `create_before_destroy spreads to ${fixedNames}, whose fixed name would then collide on replacement`,
    unseen && `create_before_destroy spreads into ${unseen}, where a fixed name may then collide`,
  ].filter((cost) => cost !== '');
}

function spreadFrom(group: NodeGroup): Spread {
  if (group.createsFirstBecauseOf) return { fixedNames: [], unseen: [] };
  const { dependencies, calls } = group.evaluation;
  const instancesOf = ({ module, declaration }: GraphResource): ResourceInstance[] =>
    group.evaluation
      .instancesOfModule(module.address)
      .flatMap((each) => each.instancesOf(declaration.key)?.instances ?? []);
  const fixedNames = dependencies
    .upstreamOf(group.module.node, group.resource.declaration)
    .filter(
      ({ module, declaration }) =>
        declaration.mode === 'managed' && !dependencies.createsFirstBecauseOf(module, declaration),
    )
    .filter((dependency) => instancesOf(dependency).some(hasFixedName))
    .map(({ address }) => address.text);
  const unseen = argumentsOf(group.resource.body)
    .flatMap(({ value }) => sourcesOf(value))
    .flatMap(({ cause }) => (cause.kind === 'resource' ? (calls.get(cause.address) ?? []) : []))
    .filter(({ module }) => !module)
    .map((call) => call.address.withKey(undefined).text);
  return { fixedNames, unseen };
}

function hasFixedName({ body, declaration: { type } }: ResourceInstance): boolean {
  const holder = type.startsWith('kubernetes_') ? body.blocks('metadata')[0]?.body : body;
  return branchesOf(holder?.argument(nameArgumentOf(type))).some((name) => !isBlank(name));
}
