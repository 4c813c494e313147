// What relies on a group's fixed name, in ways that no plan of the present text shows.
import { NAME_ARGUMENT } from '../../../pools/managed/kind';
import type { NodeGroup } from '../../../pools/node-group';
import { NODE_GROUP_TYPE } from '../../../providers/eks-node-group';
import { spanText } from '../../../syntax/walk';
import { referencesThroughLocals } from '../../../terraform/uses';
import { termOf } from '../../../values/term';
import { pathOf } from '../../../values/trace';
import { knownText } from '../../../values/value';

/** The data sources that spell the name out, and do not take it from the group. */
export function lookupsByName(group: NodeGroup): string[] {
  const name = group.argument(NAME_ARGUMENT);
  if (!name) return [];
  return group.evaluation.instancesOfType(NODE_GROUP_TYPE, 'data').flatMap(({ body, address }) => {
    const wanted = body.argument(NAME_ARGUMENT);
    const isCopy = wanted && termOf(wanted) === termOf(name) && !pathOf(wanted.trace).includes(name.trace);
    const [own, theirs] = [group.resource.body, body].map((each) => knownText(each.argument('cluster_name')));
    return isCopy && (!own || !theirs || own === theirs) ? address.withoutKeys().text : [];
  });
}

/** The blocks whose `for_each` names the group in a part that is switched off. The planner judges those that are on. */
export function idleReadersOfName({ module, resource }: NodeGroup): string[] {
  const { definition } = module;
  return [...definition.resources.values(), ...definition.calls.values()].flatMap((block) => {
    const forEach = block.contents.attributes.get('for_each');
    if (!forEach) return [];
    const spellsName = spanText(forEach.file, forEach.node).includes(NAME_ARGUMENT);
    const readsName = referencesThroughLocals(definition, forEach.node).some(
      ({ key, member }) => key === resource.declaration.key && (member === NAME_ARGUMENT || spellsName),
    );
    return readsName && module.expansionOf(block)?.instances.length === 0 ? module.address.qualify(block.key) : [];
  });
}
