import type { NodeGroup } from '../../pools/node-group';
import { offered, type Fix } from '../../rewrite/fix';
import { isCopyable, isLiteral, sourceOf } from '../../rewrite/hcl-text';
import { startsLine } from '../../rewrite/lines';
import { Rewrite } from '../../rewrite/rewrite';
import { entryByEntry } from '../../rewrite/wrapping';
import { entryNamed } from '../../syntax/key-paths';
import { isMapping, knownText } from '../../values/value';
import {
  deletionOf,
  groupsTaking,
  hasNoDefault,
  holderOf,
  isOnlySetting,
  settingOf,
  type Setting,
} from '../common/known-modules/group-text';
import type { FixContext } from '../rule';
import { suspectInputsOf, type Disregard, type GivenInput } from './inputs';

/** In a remedy, it stands for the ignored input's own expression. */
const VALUE = 'VALUE';

/** None is applied in bulk: deleting the input gives up what it asked for, and honouring it changes live nodes. */
export function ignoredInputFixes({ group, name }: GivenInput, context: FixContext): Fix[] {
  const setting = settingOf(group, name);
  if (!setting) return [];
  const takers = groupsTaking(setting, context);
  const disregards = takers.map((each) => suspectInputsOf(each).find((input) => input.name === name)?.disregard);
  if (!disregards.every((disregard) => disregard !== undefined)) return [];
  const deletion = deletionOf(setting, takers);
  return offered(
    deletion || !disregards[0]?.called ? honour(setting, takers, disregards) : undefined,
    deletion?.toFix('delete-ignored-input', `Delete ${name} (the plan stays as it is)`, 'manual'),
  );
}

function honour(setting: Setting, takers: readonly NodeGroup[], disregards: readonly Disregard[]): Fix | undefined {
  const { name, holder, entry } = setting;
  const agreed = (read: (disregard: Disregard) => string | undefined): string | undefined => {
    const [first, ...others] = new Set(disregards.map(read));
    return others.length === 0 ? first : undefined;
  };
  const called = agreed((disregard) => disregard.called);
  if (called) {
    const title = `Rename ${name} to ${called} (it then takes effect, which can replace or roll the group)`;
    return new Rewrite().rename(holder.file, entry, called).toFix('honour-ignored-input', title, 'manual');
  }
  const [set, to, cost] = ['set', 'to', 'cost'].map((part) => agreed(({ block }) => knownText(block?.argument(part))));
  if (!set || !to || !cost) return undefined;
  if (!to.includes(VALUE)) {
    const present = entryNamed(holder.node, set);
    const isOverridden = takers.some((each) => !present && setsItself(each, set));
    if (isOverridden || (present && !isLiteral(present.value))) return undefined;
    return new Rewrite()
      .set(holder.file, holder.node, set, to, [name])
      .toFix('honour-ignored-input', `Set ${set} = ${to} (${cost})`, 'manual');
  }
  const isFree = (each: NodeGroup): boolean =>
    !setsItself(each, set) && hasNoDefault(each, set) && isOnlySetting(each, setting);
  if (!takers.every(isFree) || !isCopyable(holder.file, entry.value)) return undefined;
  const shape = startsLine(holder.file.text, entry.start) ? entryByEntry(to) : to;
  const value = shape.replace(VALUE, () => sourceOf(holder.file, entry.value));
  return new Rewrite()
    .rename(holder.file, entry, set, value)
    .toFix('honour-ignored-input', `Move ${name} into ${set} (${cost})`, 'manual');
}

function setsItself(group: NodeGroup, name: string): boolean {
  const own = group.entry?.value;
  if (own) return !isMapping(own) || own.entries.has(name);
  const holder = holderOf(group);
  return !holder || entryNamed(holder.node, name) !== undefined;
}
