import type { NodeGroup } from '../../../pools/node-group';
import { templatesOfGroup } from '../../../pools/templates/launch-template';
import { isWithin, type ResourceDeclaration } from '../../../terraform/declarations';
import { Lifecycle } from '../../../terraform/lifecycle';
import { usesOf } from '../../../terraform/uses';
import type { FixContext } from '../../rule';
import { groupFinder, isEditable, isSameNode, siblingsOf } from '../sharing';

/** Also those that find it by its name. */
export const groupsLaunchedFrom = groupFinder((group) => templatesOfGroup(group).map(({ declaration }) => declaration));

/** The template that a resource block's groups have to themselves, if it can be given one more argument. */
export function ownTemplateFor(
  argument: string,
  group: NodeGroup,
  context: FixContext,
): ResourceDeclaration | undefined {
  const target = templatesOfGroup(group)[0]?.declaration;
  if (target?.mode !== 'managed' || !isEditable(target)) return undefined;
  if (target.contents.attributes.has(argument) || Lifecycle.of(target).ignores(argument)) return undefined;
  const usesTarget = (sibling: NodeGroup): boolean => {
    const templates = templatesOfGroup(sibling);
    return (
      templates.length > 0 &&
      templates.every((each) => each.module === sibling.module && isSameNode(each.declaration, target))
    );
  };
  const siblings = siblingsOf(group, context);
  const servesOthers =
    usesOf(group.module.definition, target.key).some((use) => !isWithin(use, group.resource.declaration)) ||
    groupsLaunchedFrom(target, context).length !== siblings.length;
  return !servesOthers && siblings.every(usesTarget) ? target : undefined;
}
