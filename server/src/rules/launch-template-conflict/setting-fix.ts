import { otherUsersOf, type SettingRefusal } from '../../pools/managed/refusals/in-template';
import type { Fix } from '../../rewrite/fix';
import { parentOf } from '../../rewrite/hcl-text';
import { Rewrite } from '../../rewrite/rewrite';
import { tidyFix } from '../common/leftovers';
import { isEditable } from '../common/sharing';
import { groupsLaunchedFrom } from '../common/templates/own-template';
import type { FixContext } from '../rule';

/** Deletes a setting from a template that only the node groups beside it use. Anything else may need the setting. */
export function settingFix(
  { template, prohibition, named, group }: SettingRefusal,
  context: FixContext,
): Fix | undefined {
  const { declaration, module } = template;
  const [, cost] = prohibition.deletion ?? [];
  const written = named.block?.declared ?? (named.argument && named.body.contents.attributes.get(named.argument));
  if (!cost || !written || !isEditable(declaration) || module !== group.module) return undefined;
  const servesOtherKind = groupsLaunchedFrom(declaration, context).some(({ kind }) => kind !== group.kind);
  if (servesOtherKind || otherUsersOf(template, group.resource).length > 0) return undefined;
  const { file, node } = written;
  const holder = parentOf(written);
  if (holder?.kind !== 'block') return undefined;
  const name = named.block ? prohibition.block : named.argument;
  const title = `Delete ${name} (${cost}; a new version, which rolls a live group that follows it)`;
  return tidyFix(
    new Rewrite().remove(file, holder, node),
    [module.definition],
    'delete-template-setting',
    title,
    'manual',
  );
}
