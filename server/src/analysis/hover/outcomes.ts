// What an edit of the text under the pointer does to each group, as the planner has it.
import { causesUpstream, editedDifferences, type Difference, type ResourceChange } from '../../plan/change';
import { endUnder, mayNotExist } from '../../plan/existence';
import type { Planner } from '../../plan/planner';
import type { SupposedEdit } from '../../plan/supposed-edit';
import { allOf, effectOf, isCertain, isGraver } from '../../plan/verdict';
import { isInDoubt } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import { getsTemplateAsWritten, whatHoldsVersion } from '../../pools/templates/following';
import { templatesOfGroup } from '../../pools/templates/launch-template';
import { isVersioned } from '../../pools/templates/template-version';
import type { Value } from '../../values/value';
import type { HoverContext } from './context';
import { flagFlipped } from './flags';
import { renamedBy } from './renames';
import type { SourceTarget } from './target';

/** Gravest first. With `rolls-later` and `template-only`, this plan changes the launch template and not the group. */
export const EFFECTS = [
  'replace',
  'destroy',
  'unknown',
  'forget',
  'roll',
  'rolls-later',
  'new-nodes',
  'update',
  'ignored',
  'template-only',
  'none',
] as const;
export type HoverEffect = (typeof EFFECTS)[number];

export interface GroupOutcome {
  readonly group: NodeGroup;
  readonly effect: HoverEffect;
  readonly certain: boolean;
  /** Where the effect is in doubt: the nodes are rolled in any case. */
  readonly rollsAtLeast?: boolean;
  /** Those that have this effect. */
  readonly differences: readonly Difference[];
  readonly plan?: Plan;
}

export interface Plan {
  readonly planner: Planner;
  readonly change: ResourceChange;
}

/** One for each of the groups that the edit has anything to do with, gravest first. */
export function outcomesOf(
  context: HoverContext,
  source: SourceTarget,
  edit: SupposedEdit,
  groups: readonly NodeGroup[],
): GroupOutcome[] {
  const supposed = groups.flatMap((group) => {
    const planner = group.planner(edit);
    return outcomeIn(group, { planner, change: planner.changeOf(group.resource) }) ?? [];
  });
  const renamed = new Set(renamedBy(context, source, edit, groups));
  const destroyed = [...renamed].map((group) =>
    edit.needsDefault(group.resource.presence) ? madeUncertain(gone(group)) : gone(group),
  );
  const kept = supposed.flatMap((outcome) => {
    const { group, differences } = outcome;
    if (renamed.has(group)) return [];
    // An edit of a list of keys does not change a group. It takes the group away, or leaves it alone.
    if (keysOf(group).some((key) => edit.becomes(key))) return madeUncertain(gone(group));
    const isOnDefault = differences.length > 0 && differences.every((each) => needsDefault(edit, each));
    return isOnDefault ? madeUncertain(outcome) : outcome;
  });
  const rank = ({ effect, certain }: GroupOutcome): number => 2 * EFFECTS.indexOf(effect) + Number(!certain);
  return [...destroyed, ...withFlagTried(context, edit, kept)].sort((left, right) => rank(left) - rank(right));
}

export function untouched(group: NodeGroup, effect: HoverEffect): GroupOutcome {
  return { group, effect, certain: true, differences: [] };
}

function gone(group: NodeGroup): GroupOutcome {
  const { resource } = group;
  return {
    ...untouched(group, endUnder(resource.declaration)),
    certain: !isInDoubt(resource) && !mayNotExist(resource),
  };
}

export function madeUncertain(outcome: GroupOutcome): GroupOutcome {
  return { ...outcome, certain: false, rollsAtLeast: false };
}

/** What is in doubt for any other value is not for a flag. */
function withFlagTried(context: HoverContext, edit: SupposedEdit, outcomes: readonly GroupOutcome[]): GroupOutcome[] {
  const flipped = outcomes.every(({ certain }) => certain) ? undefined : flagFlipped(context, edit);
  return outcomes.flatMap((outcome) => {
    const plan = flipped?.(outcome.group);
    return plan ? (outcomeIn(outcome.group, plan) ?? []) : outcome;
  });
}

/** Its own key and those of the calls above it. Under another key it is another group. */
function keysOf({ resource, module }: NodeGroup): Value[] {
  return [resource, ...module.callsAbove].flatMap(({ repetition }) => repetition.element?.key ?? []);
}

function needsDefault(edit: SupposedEdit, difference: Difference): boolean {
  const causes = causesUpstream(difference);
  return causes.length > 0
    ? causes.every((each) => needsDefault(edit, each))
    : !!difference.after && edit.needsDefault(difference.after);
}

function outcomeIn(group: NodeGroup, plan: Plan): GroupOutcome | undefined {
  const { planner, change } = plan;
  const isSure = (verdict = change.verdict): boolean => !isInDoubt(group.resource) && isCertain(verdict);
  if (!change.after) return { ...gone(group), certain: isSure() };

  const all = editedDifferences(change).filter(({ verdict }) =>
    verdict.reasons.every(({ kind }) => kind !== 'syntax-error'),
  );
  const effect = EFFECTS.find((each) => all.some((difference) => effectOfDifference(difference) === each));
  if (!effect) return ofTemplateAlone(group, planner);
  const differences = all.filter((difference) => effectOfDifference(difference) === effect);
  const certain = differences.some(({ verdict, rollsLater }) => isSure(verdict) && rollsLater !== 'perhaps');
  const rolls = !isInDoubt(group.resource) && isGraver(allOf(all.map(({ verdict }) => verdict)).atLeast, 'update');
  return { group, effect, certain, rollsAtLeast: !certain && rolls && effect !== 'roll', differences, plan };
}

function effectOfDifference({ isIgnored, sparesRunning, rollsLater, verdict }: Difference): HoverEffect {
  if (rollsLater) return 'rolls-later';
  if (sparesRunning) return 'new-nodes';
  if (isIgnored) return 'ignored';
  const effect = effectOf(verdict);
  return EFFECTS.find((each) => each === effect) ?? 'update';
}

function ofTemplateAlone(group: NodeGroup, planner: Planner): GroupOutcome | undefined {
  const edited = templatesOfGroup(group).flatMap(({ address }) => {
    const template = planner.pairing.after.instanceAt(address);
    return template?.declaration.mode === 'managed' ? editedDifferences(planner.changeOf(template)) : [];
  });
  if (edited.length === 0) return undefined;
  const stays = untouched(group, 'template-only');
  if (!edited.some(({ path }) => isVersioned(path))) return stays;
  const hold = whatHoldsVersion(group.resource);
  return hold || !getsTemplateAsWritten(group.resource) ? { ...stays, certain: hold?.certain === true } : stays;
}
