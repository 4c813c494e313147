import { NAME_ARGUMENT } from '../../../pools/managed/kind';
import type { NodeGroup } from '../../../pools/node-group';
import { LAUNCH_TEMPLATE_TYPE } from '../../../pools/templates/launch-template';
import { LONGEST_PREFIX } from '../../../providers/eks-node-group';
import type { Fix } from '../../../rewrite/fix';
import { isLiteral, quote } from '../../../rewrite/hcl-text';
import { Rewrite } from '../../../rewrite/rewrite';
import { entryNamed } from '../../../syntax/key-paths';
import { branchesOf } from '../../../values/choice';
import { isSensitive } from '../../../values/provenance';
import { isMapping } from '../../../values/value';
import type { FixContext } from '../../rule';
import { withCosts, type CostlyRewrite } from '../costs';
import {
  groupsHeldBy,
  groupsTaking,
  hasNoDefault,
  holderOf,
  isOnlySetting,
  settingOf,
  type Setting,
} from './group-text';
import { firstIfKnown, traitsOf } from './traits';

const COST = 'replaces the group once, and its name changes with each replacement';

interface InputChange extends CostlyRewrite {
  readonly title: string;
}

export function modulePrefixFix(groups: readonly NodeGroup[], context: FixContext): Fix | undefined {
  const group = firstIfKnown(groups);
  const change = group && modulePrefixChange(group, context);
  return change?.rewrite.toFix('use-module-name-prefix', withCosts(change.title, change.costs), 'manual');
}

/** `ignore_changes` cannot be passed to a module, so going to a prefix is itself a replacement. */
export function modulePrefixChange(group: NodeGroup, context: FixContext): InputChange | undefined {
  for (const cure of nameCuresOf(group)) {
    const setting = settingOf(group, cure.replaces ?? cure.input);
    const takers = setting ? groupsTaking(setting, context) : [];
    if (!setting || !takers.every((each) => nameCuresOf(each).some(({ input }) => input === cure.input))) continue;
    const change = cure.replaces ? renamed(setting, cure.input, takers) : switchOn(setting, takers);
    if (change) return change;
  }
  return undefined;
}

/** An input that gives each successor a name of its own: in place of another, or else as a flag. */
interface NameCure {
  readonly input: string;
  readonly replaces?: string;
}

/** Those that its module has and its name is short enough for, the best first. */
export function nameCuresOf(group: NodeGroup): NameCure[] {
  const { fixedNameInput, prefixInput, prefixSwitch, randomNameSwitch } = traitsOf(group);
  const cures: NameCure[] = [];
  if (prefixInput && fixedNameInput && fitsAsPrefix(group, ''))
    cures.push({ input: prefixInput, replaces: fixedNameInput });
  if (prefixSwitch && fitsAsPrefix(group, '-')) cures.push({ input: prefixSwitch });
  if (randomNameSwitch) cures.push({ input: randomNameSwitch });
  return cures;
}

function fitsAsPrefix(group: NodeGroup, separator: string): boolean {
  const names = branchesOf(group.argument(NAME_ARGUMENT));
  return names.every((name) => name.kind !== 'string' || name.value.length + separator.length <= LONGEST_PREFIX);
}

function renamed(setting: Setting, prefix: string, takers: readonly NodeGroup[]): InputChange | undefined {
  if (entryNamed(setting.holder.node, prefix) || !takers.every((each) => isOnlySetting(each, setting)))
    return undefined;
  const rewrite = new Rewrite().rename(setting.holder.file, setting.entry, prefix);
  return { rewrite, title: `Use ${prefix}`, costs: [COST] };
}

function switchOn({ name, holder, entry }: Setting, takers: readonly NodeGroup[]): InputChange | undefined {
  if (!isLiteral(entry.value)) return undefined;
  const count = new Set(takers.map(({ address }) => address.text)).size;
  const cost = count > 1 ? `replaces all ${count} groups once, and their names change with each replacement` : COST;
  const rewrite = new Rewrite().replaceExpression(holder.file, entry.value, 'true');
  return { rewrite, title: `Set ${name} = true`, costs: [cost] };
}

/**
 * For a group whose key in a module's map has changed: adds the inputs that keep what the old key seeded. False, with
 * nothing added, when no input can; a `moved` block would then not save the group.
 */
export function keepKeyedNames(group: NodeGroup, oldKey: string, rewrite: Rewrite, context: FixContext): boolean {
  const names = namesToKeep(group, oldKey);
  if (names?.length === 0) return true;
  const holder = holderOf(group);
  if (!names || !holder || groupsHeldBy(holder, context).some(({ entry }) => entry?.key !== group.entry?.key))
    return false;
  for (const [name, value] of names) rewrite.set(holder.file, holder.node, name, quote(value));
  return true;
}

function namesToKeep(group: NodeGroup, oldKey: string): [input: string, value: string][] | undefined {
  const own = group.entry?.value;
  if (!own) return [];
  if (!isMapping(own)) return undefined;
  const isUnset = (name: string): boolean => (own.entries.get(name)?.kind ?? 'null') === 'null';
  const traits = traitsOf(group);
  const { keyedNameInput, keyedTemplateInput, fixedNameInput, prefixInput } = traits;
  if (keyedNameInput && keyedTemplateInput) {
    const hasTemplate = group.module.instancesOfType(LAUNCH_TEMPLATE_TYPE).length > 0 || traits.attachesTemplateByName;
    const takesKey = hasNoDefault(group, keyedTemplateInput) || !traits.defaultsNameTemplate;
    const seeded = [keyedNameInput, ...(hasTemplate && takesKey ? [keyedTemplateInput] : [])];
    return seeded.filter(isUnset).map((name) => [name, oldKey]);
  }
  const isGiven = (name: string | undefined): boolean =>
    name !== undefined && (!isUnset(name) || !hasNoDefault(group, name));
  if (isGiven(fixedNameInput) || isGiven(prefixInput)) return [];
  // With no prefix to pin, the key is a keeper of a random name.
  const cluster = group.argument('cluster_name');
  return prefixInput && cluster?.kind === 'string' && !isSensitive(cluster)
    ? [[prefixInput, `${cluster.value}-${oldKey}`]]
    : undefined;
}
