// Terraform gives create_before_destroy to everything that a resource with it depends on.
import type { ResourceInstance } from '../../../instances/resource-instance';
import { UPDATE_ALL } from '../../../plan/supposition';
import { endsInstance } from '../../../plan/verdict';
import type { NodeGroup } from '../../../pools/node-group';
import type { GraphResource } from '../../../project/dependencies';
import { nameArgumentOf } from '../../../providers/unique-names';
import { nodesIn } from '../../../syntax/walk';
import { isAlwaysBlank } from '../../../values/blanks';
import { sourcesOf } from '../../../values/unknown';
import { argumentsOf } from '../arguments';
import { costFor } from '../costs';
import { givenNameOf } from './naming';

/** As clauses of a fix's title. */
export function costsOfCreatingFirst(groups: readonly NodeGroup[]): string[] {
  const newly = groups.filter((group) => !group.resource.createsFirstBecauseOf);
  const [givenNames, unseen] = [newly.flatMap(givenNamesUpstream), newly.flatMap(unseenModulesRead)];
  return [
    ...costFor(
      givenNames,
      (names) => `create_before_destroy spreads to ${names}, whose name would then collide on replacement`,
    ),
    ...costFor(
      newly.flatMap(attachmentsUpstream),
      (names) => `create_before_destroy spreads to ${names}, whose replacement would then detach the policy`,
    ),
    ...costFor(unseen, (names) => `create_before_destroy spreads into ${names}, where a fixed name may then collide`),
  ];
}

function newlyCreatingFirst({ evaluation: { dependencies }, module, resource }: NodeGroup): GraphResource[] {
  return dependencies
    .upstreamOf(module.node, resource.declaration)
    .filter(
      (each) =>
        each.declaration.mode === 'managed' && !dependencies.createsFirstBecauseOf(each.module, each.declaration),
    );
}

/** Those with a name which a replacement may keep. Of one that is switched off, only the text tells. */
function givenNamesUpstream(group: NodeGroup): string[] {
  const hasName = ({ address, declaration, module }: GraphResource): boolean => {
    const instances = group.evaluation.instancesOfResource(address);
    if (instances.length > 0 || module.description) return instances.some((each) => !isAlwaysBlank(givenNameOf(each)));
    const written = declaration.contents.attributes.get(nameArgumentOf(declaration.type))?.node.value;
    return written !== undefined && !nodesIn(written).some((node) => node.kind === 'literal' && node.value === null);
  };
  return newlyCreatingFirst(group)
    .filter(hasName)
    .map(({ address }) => address.text);
}

/** A deferred read can replace one with its like. Attaching that first does nothing, and the old one then detaches. */
function attachmentsUpstream(group: NodeGroup): string[] {
  const isReplacedOnUpdate = (each: ResourceInstance): boolean =>
    endsInstance(group.planner(UPDATE_ALL).changeOf(each).verdict.atLeast);
  return newlyCreatingFirst(group)
    .filter(({ declaration }) => declaration.type === 'aws_iam_role_policy_attachment')
    .filter(({ address }) => group.evaluation.instancesOfResource(address).some(isReplacedOnUpdate))
    .map(({ address }) => address.text);
}

/** Modules that cannot be followed, so may hold more. */
function unseenModulesRead({ resource, evaluation: { calls } }: NodeGroup): string[] {
  return argumentsOf(resource.body)
    .flatMap(({ value }) => sourcesOf(value))
    .flatMap(({ cause }) => (cause.kind === 'resource' ? (calls.get(cause.address) ?? []) : []))
    .filter(({ module }) => !module)
    .map((call) => call.address.withKey(undefined).text);
}
