// Terraform gives create_before_destroy to everything that a resource with it depends on.
import { sourcesOf } from '../../../values/unknown';
import type { NodeGroup } from '../../../pools/node-group';
import type { GraphResource } from '../../../project/dependencies';
import type { ResourceInstance } from '../../../instances/resource-instance';
import { argumentsOf } from '../arguments';
import { branchesOf, isBlank } from '../values';

/** The argument that holds a unique name, where it is not `name`. */
const NAME_ARGUMENTS: Readonly<Record<string, string>> = {
  aws_db_instance: 'identifier',
  aws_eks_access_entry: 'principal_arn',
  aws_eks_addon: 'addon_name',
  aws_eks_fargate_profile: 'fargate_profile_name',
  aws_eks_node_group: 'node_group_name',
  aws_key_pair: 'key_name',
  aws_lambda_function: 'function_name',
  aws_s3_bucket: 'bucket',
};

export interface Spread {
  /** Dependencies with a fixed name that would newly create first. */
  readonly fixedNames: readonly string[];
  /** Modules that the group reads and that cannot be followed, so may hold more. */
  readonly unseen: readonly string[];
}

export function spreadFrom(group: NodeGroup): Spread {
  if (group.createsFirstBecauseOf) return { fixedNames: [], unseen: [] };
  const { dependencies, calls, root } = group.evaluation;
  const instancesOf = ({ module, declaration }: GraphResource): ResourceInstance[] =>
    [...root.descendants()].flatMap((each) =>
      each.node === module ? (each.instancesOf(declaration.key)?.instances ?? []) : [],
    );
  const fixedNames = dependencies
    .upstreamOf(group.module.node, group.resource.declaration)
    .filter(
      ({ module, declaration }) =>
        declaration.mode === 'managed' && !dependencies.createsFirstBecauseOf(module, declaration),
    )
    .filter((dependency) => instancesOf(dependency).some(hasFixedName))
    .map(({ address }) => address);
  const unseen = argumentsOf(group.resource.body)
    .flatMap(({ value }) => sourcesOf(value))
    .flatMap(({ cause }) => (cause.kind === 'resource' ? (calls.get(cause.address) ?? []) : []))
    .filter(({ parent, declaration }) => !parent.node.children.has(declaration.name))
    .map(({ parent, declaration }) => parent.prefix + declaration.key);
  return { fixedNames, unseen };
}

function hasFixedName({ body, declaration: { type } }: ResourceInstance): boolean {
  const holder = type.startsWith('kubernetes_') ? body.blocks('metadata')[0]?.body : body;
  return branchesOf(holder?.argument(NAME_ARGUMENTS[type] ?? 'name')).some((name) => !isBlank(name));
}
