// The hover on any text that reaches a group: the verdict in one line, then a trap and a way around.
// An editor shows a diagnostic and its Quick Fix link in the same few lines, so each part is one short paragraph.
import { dirname } from '../../files/paths';
import type { Difference } from '../../plan/change';
import { SupposedEdit } from '../../plan/supposed-edit';
import { isCertain } from '../../plan/verdict';
import type { NodeGroup } from '../../pools/node-group';
import type { Span } from '../../syntax/tree';
import type { Address } from '../../terraform/address';
import { usesOf } from '../../terraform/uses';
import { code } from '../../text/markdown';
import { listed } from '../../text/words';
import { pathOf } from '../../values/trace';
import { isSequence } from '../../values/value';
import { adviceOn } from './advice';
import { bystandersOf } from './bystanders';
import { causeOf } from './causes';
import type { HoverContext } from './context';
import { groupNamer } from './group-names';
import { paragraphs } from './markdown';
import { decidingKeys } from './mixed-keys';
import { EFFECTS, madeUncertain, outcomesOf, untouched, type GroupOutcome } from './outcomes';
import { nowLine, presentAt, presentOf, type Present } from './present-values';
import { isStepThrough, type ResourceTarget, type SourceTarget } from './target';
import { alike, alsoLine, verdictLine } from './verdict-line';

const MAX_KEYS = 3;

/**
 * Undefined when no group has to do with the text. Inside a resource there is also `resource`, and `onItself` if the
 * edit does something to that which is worth saying.
 */
export function groupHover(
  context: HoverContext,
  source: SourceTarget,
  resource?: ResourceTarget,
  onItself?: string,
): string | undefined {
  const configurations = context.configurations();
  const groups = configurations.flatMap((configuration) => configuration.groups);
  const isHovered = (group: NodeGroup, address: Address): boolean =>
    address.type === resource?.type &&
    address.last?.name === resource?.name &&
    group.evaluation.moduleAt(address.parent)?.definition.folder === dirname(context.file.path);
  const own = resource ? groups.filter((group) => isHovered(group, group.address)) : [];

  const edit = new SupposedEdit((step) => isStepThrough(source, step), true);
  const isContained = own.length > 0 && !own.some(isRead);
  const reached = outcomesOf(context, source, edit, isContained ? own : inReach(context, source, groups));
  const outcomes = reached.length > 0 ? reached : entriesAround(context, source.span, groups);
  const [gravest, next] = alike(outcomes);
  if (!gravest) return undefined;

  const [first] = gravest;
  const affected = new Set(outcomes.map(({ group }) => group));
  const nameOf = groupNamer(configurations, [...affected]);
  const arrivals = gravest.map(({ differences }) => differences.find((each) => isSameValue(each, edit)));
  const ownArgument = own.length > 0 ? resource?.steps.map(({ name }) => name).join('.') : undefined;
  const advice = adviceOn(gravest, ownArgument ?? sharedArgument(arrivals), own.length > 0);

  const keys = isDisturbing(first) ? decidingKeys(gravest, edit, source.block) : undefined;
  if (keys) {
    const [doubted = gravest] = alike(outcomes.filter(({ effect }) => effect === first.effect).map(madeUncertain));
    return paragraphs(
      `${verdictLine(source.name, doubted, nameOf)} ${dependsOn(keys)}`,
      ...(source.block ? advice : []),
    );
  }

  const presents = resource
    ? own.flatMap((group): Present[] =>
        affected.has(group) && !source.block ? [[group, presentAt(context, group, resource)]] : [],
      )
    : gravest.map(({ group }, at): Present => [group, arrivals[at] && presentOf(context, group, arrivals[at])]);
  const opening = [
    verdictLine(source.name, gravest, nameOf),
    causeOf(gravest, isHovered),
    onItself,
    next && isDisturbing(next[0]) && alsoLine(next, nameOf),
    nowLine(presents, nameOf),
  ];
  return paragraphs(opening.filter(Boolean).join(' '), ...advice);
}

/** Whether anything in its module reads the group, and so may pass an edit on to another. */
function isRead({ module, resource }: NodeGroup): boolean {
  return usesOf(module.definition, resource.declaration.key).some(
    ({ block }) => block.type.text !== 'output' || module.call !== undefined,
  );
}

function inReach(context: HoverContext, source: SourceTarget, groups: readonly NodeGroup[]): NodeGroup[] {
  const isBystander = bystandersOf(context, source);
  return groups.filter((group) => !isBystander(group));
}

/** The entries of a known module that hold the pointer. All that its release reads of them is described. */
function entriesAround({ file }: HoverContext, { start, end }: Span, groups: readonly NodeGroup[]): GroupOutcome[] {
  return groups.flatMap((group) => {
    const { entry, description } = group;
    const item = entry?.item?.file.path === file.path ? entry.item.node : undefined;
    const isComplete = description && !description.isApproximate && description.knownGroupKeys.size === 0;
    const isInside = item !== undefined && item.start < start && end <= item.end;
    return isComplete && isInside && !group.resource.repetition.isHalfTyped ? untouched(group, 'none') : [];
  });
}

function isDisturbing({ effect }: GroupOutcome): boolean {
  return EFFECTS.indexOf(effect) < EFFECTS.indexOf('update');
}

/** The edited value is the argument or an item of it, unchanged. One that a test on the value merely picks is not. */
function isSameValue({ after, upstream, verdict }: Difference, { steps }: SupposedEdit): boolean {
  const values = after ? [after, ...(isSequence(after) ? after.items : [])] : [];
  return !upstream && isCertain(verdict) && values.some(({ trace }) => pathOf(trace).some((step) => steps.has(step)));
}

function sharedArgument(arrivals: readonly (Difference | undefined)[]): string | undefined {
  const paths = new Set(arrivals.map((each) => each?.path.dotted));
  return paths.size === 1 ? [...paths][0] : undefined;
}

function dependsOn(keys: readonly string[]): string {
  return keys.length === 0
    ? 'That depends on what you change in it.'
    : `Of what it holds, ${listed(keys.map(code), MAX_KEYS)} would.`;
}
