import { LAUNCH_TEMPLATE_TYPE } from '../../../pools/managed/launch-template';
import type { NodeGroup } from '../../../pools/node-group';
import { LONGEST_PREFIX } from '../../../providers/eks-node-group';
import type { Fix } from '../../../rewrite/fix';
import { quote, unwrap } from '../../../rewrite/hcl-text';
import { entryNamed, Rewrite } from '../../../rewrite/rewrite';
import { branchesOf } from '../../../values/choice';
import { isSensitive } from '../../../values/provenance';
import { isMapping } from '../../../values/value';
import type { FixContext } from '../../rule';
import { groupsHeldBy, groupsTaking, hasNoDefault, holderOf, isOnlySetting, settingOf } from './group-text';
import { isCloudPosse, isEks, isSince } from './releases';

const COST = 'replaces the group once, and its name changes with each replacement';

/** `ignore_changes` cannot be passed to a module, so going to a prefix is itself a replacement. */
export function namePrefixFixes([group]: readonly NodeGroup[], context: FixContext): (Fix | undefined)[] {
  if (!group) return [];
  if (isCloudPosse(group)) return [switchToRandomName(group)];
  return [
    isEks(group, 17, 18)
      ? renameToPrefix(group, context)
      : isEks(group, 18)
        ? switchToPrefix(group, context)
        : undefined,
  ];
}

function fitsAsPrefix(group: NodeGroup, separator: string): boolean {
  const names = branchesOf(group.argument('node_group_name'));
  return names.every((name) => name.kind !== 'string' || name.value.length + separator.length <= LONGEST_PREFIX);
}

function renameToPrefix(group: NodeGroup, context: FixContext): Fix | undefined {
  const setting = settingOf(group, 'name');
  if (!setting || entryNamed(setting.holder.node, 'name_prefix')) return undefined;
  const fits = (each: NodeGroup): boolean =>
    isEks(each, 17, 18) && fitsAsPrefix(each, '') && isOnlySetting(each, 'name', setting);
  if (!groupsTaking('name', setting, context).every(fits)) return undefined;
  return new Rewrite()
    .rename(setting.holder.file, setting.entry, 'name_prefix')
    .toFix('use-module-name-prefix', `Use name_prefix (${COST})`, 'manual');
}

function switchToPrefix(group: NodeGroup, context: FixContext): Fix | undefined {
  const setting = settingOf(group, 'use_name_prefix');
  if (!setting || unwrap(setting.entry.value).kind !== 'literal') return undefined;
  const takers = groupsTaking('use_name_prefix', setting, context);
  if (!takers.every((each) => fitsAsPrefix(each, '-'))) return undefined;
  const count = new Set(takers.map(({ address }) => address.text)).size;
  const cost = count > 1 ? `replaces all ${count} groups once, and their names change with each replacement` : COST;
  return new Rewrite()
    .replaceExpression(setting.holder.file, setting.entry.value, 'true')
    .toFix('use-module-name-prefix', `Set use_name_prefix = true (${cost})`, 'manual');
}

/** Cloud Posse has no prefix: it gives a group that creates first a random name, at another address. */
function switchToRandomName(group: NodeGroup): Fix | undefined {
  const setting = settingOf(group, 'create_before_destroy');
  if (!setting || unwrap(setting.entry.value).kind !== 'literal') return undefined;
  return new Rewrite()
    .replaceExpression(setting.holder.file, setting.entry.value, 'true')
    .toFix('use-module-name-prefix', `Set create_before_destroy = true (${COST})`, 'manual');
}

/**
 * For a group whose key in a module's map has changed: adds the inputs that keep what the old key seeded. False, with
 * nothing added, when no input can; a `moved` block would then not save the group.
 */
export function pinKeyedInputs(group: NodeGroup, oldKey: string, rewrite: Rewrite, context: FixContext): boolean {
  const pins = pinsFor(group, oldKey);
  if (pins?.length === 0) return true;
  const holder = holderOf(group);
  if (!pins || !holder || groupsHeldBy(holder, context).some(({ entry }) => entry?.key !== group.entry?.key))
    return false;
  for (const [name, value] of pins) rewrite.set(holder.file, holder.node, name, quote(value));
  return true;
}

function pinsFor(group: NodeGroup, oldKey: string): [input: string, value: string][] | undefined {
  const own = group.entry?.value;
  if (!own) return [];
  if (!isMapping(own)) return undefined;
  const isUnset = (name: string): boolean => (own.entries.get(name)?.kind ?? 'null') === 'null';
  if (isEks(group, 18)) {
    const hasTemplate = group.module.instancesOfType(LAUNCH_TEMPLATE_TYPE).length > 0 || isEks(group, 18, 19);
    const takesKey = hasNoDefault(group, 'launch_template_name') || !isSince(group, '18.11.0');
    const seeded = ['name', ...(hasTemplate && takesKey ? ['launch_template_name'] : [])];
    return seeded.filter(isUnset).map((name) => [name, oldKey]);
  }
  const isGiven = (name: string): boolean => !isUnset(name) || !hasNoDefault(group, name);
  if (isEks(group, 9, 18) && isGiven('name')) return [];
  // Up to v16 the key is also a keeper of the random name.
  if (!isEks(group, 17, 18)) return undefined;
  if (isGiven('name_prefix')) return [];
  const cluster = group.argument('cluster_name');
  return cluster?.kind === 'string' && !isSensitive(cluster)
    ? [['name_prefix', `${cluster.value}-${oldKey}`]]
    : undefined;
}
