// Hovers that come from the provider's facts alone. They show no values, as a provider may hold any of them secret.
import { LAUNCH_TEMPLATE_TYPE } from '../../pools/templates/launch-template';
import { isVersioned } from '../../pools/templates/template-version';
import { CLUSTER_TYPE } from '../../providers/eks-cluster';
import { NODE_GROUP_ARGUMENTS, NODE_GROUP_TYPE } from '../../providers/eks-node-group';
import type { ArgumentEffect, ArgumentFact } from '../../providers/facts';
import { AttributePath } from '../../terraform/attribute-path';
import { code } from '../../text/markdown';
import { describeEffect, editOf, plansNothing, remarksOnArgument } from '../wording';
import { firstSentenceOf, paragraphs, sentence } from './markdown';
import type { ResourceTarget } from './target';

const NOUNS = new Map([
  [NODE_GROUP_TYPE, 'node group'],
  [CLUSTER_TYPE, 'cluster'],
  [LAUNCH_TEMPLATE_TYPE, 'template'],
]);
const NEW_VERSION = 'That makes a new version, which rolls any managed node group that follows the template.';
const DEPENDS = 'That depends on the values, or on the direction of the change.';

export function argumentHover({ type, steps }: ResourceTarget, path: string, fact: ArgumentFact): string {
  const { effect, isBlock, note } = fact;
  const { verb, effect: ofEdit } = editOf(fact);
  if (plansNothing(path) && note) return `**Changing ${code(path)} plans nothing.** ${sentence(note)}`;
  const isInDynamic = steps.slice(0, -1).some(({ node }) => node.kind === 'block' && node.type.text === 'dynamic');
  const trap = type === NODE_GROUP_TYPE ? firstSentenceOf(NODE_GROUP_ARGUMENTS.get(path)?.trap) : undefined;
  const headline =
    effect === 'unknown'
      ? `It is not known whether ${verb.toLowerCase()} ${code(path)} replaces the resource.`
      : `${verb} ${code(path)} ${describeEffect(ofEdit, nounOf(type))}${isInDynamic ? ', if the block is made' : ''}.`;
  const details = [
    note === undefined ? effect === 'may-replace' && DEPENDS : sentence(note),
    type === LAUNCH_TEMPLATE_TYPE &&
      !note &&
      effect === 'update' &&
      isVersioned(AttributePath.of(...path.split('.'))) &&
      NEW_VERSION,
    isBlock && 'Each argument inside it has an effect of its own.',
    ...remarksOnArgument(fact, code),
  ];
  return paragraphs([`**${headline}**`, ...details].filter(Boolean).join(' '), trap && `**Trap:** ${sentence(trap)}`);
}

/** After a verdict on groups, what becomes of the resource under the pointer. Nothing, where that is no news. */
export function itselfLine(type: string, { effect, isBlock }: ArgumentFact): string | undefined {
  const isReplaced = !isBlock && (effect === 'replace' || effect === 'may-replace');
  return isReplaced ? `It ${describeEffect(effect, `${nounOf(type)} itself`)}.` : undefined;
}

function nounOf(type: string): string {
  return NOUNS.get(type) ?? 'resource';
}

/** The arguments to be careful with. Those inside a block that is itself listed with the same effect are left out. */
export function typeHover(type: string, facts: ReadonlyMap<string, ArgumentFact>): string {
  const listOf = (title: string, effect: ArgumentEffect): string | false => {
    const paths = [...facts.keys()].filter((path) => facts.get(path)?.effect === effect);
    const outermost = paths.filter((path) => !paths.some((other) => path.startsWith(`${other}.`)));
    return outermost.length > 0 && `**${title}:** ${outermost.map(code).join(', ')}`;
  };
  const lists = paragraphs(
    listOf(`Replaces the ${nounOf(type)}`, 'replace'),
    listOf('May replace it', 'may-replace'),
    listOf('Rolls every node', 'roll'),
    listOf('Not known', 'unknown'),
  );
  return lists || `No argument of ${code(type)} is known to replace it.`;
}
