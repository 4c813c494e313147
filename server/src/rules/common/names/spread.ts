// Terraform gives create_before_destroy to everything that a resource with it depends on.
import type { NodeGroup } from '../../../pools/node-group';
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
    ...costFor(unseen, (names) => `create_before_destroy spreads into ${names}, where a fixed name may then collide`),
  ];
}

/** Dependencies that would newly create first, and have a name which a replacement may keep. */
function givenNamesUpstream(group: NodeGroup): string[] {
  const { dependencies } = group.evaluation;

  return dependencies
    .upstreamOf(group.module.node, group.resource.declaration)
    .filter(
      ({ module, declaration }) =>
        declaration.mode === 'managed' && !dependencies.createsFirstBecauseOf(module, declaration),
    )
    .filter(({ address }) =>
      group.evaluation.instancesOfResource(address).some((each) => !isAlwaysBlank(givenNameOf(each))),
    )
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
