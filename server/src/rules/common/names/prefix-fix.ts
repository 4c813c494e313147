import type { ResourceInstance } from '../../../instances/resource-instance';
import { PREFIX_ARGUMENT } from '../../../pools/managed/kind';
import type { NodeGroup } from '../../../pools/node-group';
import { runsBelow } from '../../../pools/provider-release';
import { FIRST_WITH_PREFIX } from '../../../providers/eks-node-group';
import { extended, type Fix } from '../../../rewrite/fix';
import { Rewrite } from '../../../rewrite/rewrite';
import { isBlank } from '../../../values/blanks';
import { branchesOf } from '../../../values/choice';
import type { Settled } from '../../../values/value';
import type { FixContext } from '../../rule';
import { costFor, withCosts, type CostlyRewrite } from '../costs';
import { isNullLiteral } from '../expression-text';
import { deleteLeftovers, lockOf } from '../leftovers';
import { changeLifecycle } from '../lifecycle-edit';
import { isEditable, siblingsOf } from '../sharing';
import { reviewKeepers } from './keepers';
import { NAME_ARGUMENTS, ownRandomsIn } from './naming';
import { prefixFor } from './prefix-text';
import { idleReadersOfName, lookupsByName } from './readers';
import { costsOfCreatingFirst } from './spread';

const WHY = 'Keeps the live group, which was not named by this prefix.';

interface PrefixChange extends CostlyRewrite {
  readonly locks: readonly string[];
}

export function prefixFix(group: NodeGroup, context: FixContext, tidies = true): Fix | undefined {
  const change = prefixChange(group, context, tidies);
  if (!change) return undefined;
  const { rewrite, costs, locks } = change;
  if (tidies && costs.length > 0 && !canTidyUnplanned(group, context)) return prefixFix(group, context, false);
  const title = withCosts('Use a name prefix, keeping the live group', costs);
  const fix = rewrite.toFix('use-name-prefix', title, costs.length > 0 ? 'manual' : 'review', locks);
  // Deleting a resource is a pending change too, which defers the reads that wait for its module.
  return fix && tidies ? extended(fix, { fallback: () => prefixFix(group, context, false) }) : fix;
}

/** A manual fix is not planned, so it deletes a resource only in a root module, for which nothing can wait. */
export function canTidyUnplanned(group: NodeGroup, context: FixContext): boolean {
  return siblingsOf(group, context).every(({ module }) => !module.call);
}

/**
 * Moves a resource to a prefix that is ignored until the group's next replacement, so the live group stays.
 * Whatever then replaces it creates first, under a new name. With `tidies`, what only fed the old name goes too.
 */
export function prefixChange(group: NodeGroup, context: FixContext, tidies = true): PrefixChange | undefined {
  const { declaration } = group.resource;
  const siblings = siblingsOf(group, context);
  const written = NAME_ARGUMENTS.flatMap((name) => declaration.contents.attributes.get(name) ?? []);
  const nulls = written.filter(({ node }) => isNullLiteral(node.value));
  const [name, second] = written.filter((each) => !nulls.includes(each));
  const isTooOld = siblings.some(({ resource }) => runsBelow(resource, FIRST_WITH_PREFIX));
  if (!name || second || !isEditable(declaration) || isTooOld) return undefined;
  const valuesIn = (sibling: NodeGroup): Settled[] => branchesOf(sibling.argument(name.node.name.text));
  // A null cannot go into a template, and its group has a generated name already.
  const prefix = siblings.flatMap(valuesIn).some(isBlank) ? undefined : prefixFor(siblings, name.file, name.node.value);
  if (!prefix) return undefined;

  const rewrite = new Rewrite().rename(name.file, name.node, PREFIX_ARGUMENT, prefix);
  for (const { file, node } of nulls) rewrite.remove(file, declaration.node, node);
  const ignore = group.lifecycle.ignores(PREFIX_ARGUMENT) ? [] : [PREFIX_ARGUMENT];
  if (!changeLifecycle(rewrite, declaration, { createBeforeDestroy: true, ignore, why: WHY })) return undefined;
  const leftovers = tidies ? deleteLeftovers(rewrite, group.module.definition, true).locks : [];

  const randomsOf = (sibling: NodeGroup): ResourceInstance[] =>
    valuesIn(sibling).flatMap((value) => ownRandomsIn(sibling, value));
  // The last group to let go of a random resource deletes it, and has to know that it is the last.
  const locks = siblings.flatMap(randomsOf).map(({ declaration }) => lockOf(declaration));
  return { rewrite, costs: costsOf(siblings, randomsOf), locks: [...locks, ...leftovers] };
}

function costsOf(groups: readonly NodeGroup[], randomsOf: (group: NodeGroup) => ResourceInstance[]): string[] {
  const keepers = groups.flatMap((group) => reviewKeepers(group, randomsOf(group)).deliberate);
  const randoms = groups.flatMap(randomsOf);
  const keysOf = (some: readonly ResourceInstance[]): string[] => some.map(({ declaration }) => declaration.key);
  const ordering = keysOf(randoms.filter(({ declaration }) => declaration.contents.attributes.has('depends_on')));
  const triggered = keysOf(randoms.filter(({ lifecycle }) => lifecycle.replaceTriggeredBy.length > 0));
  return [
    ...costsOfCreatingFirst(groups),
    ...costFor(groups.flatMap(lookupsByName), (names) => `${names} would go on looking for the old name`),
    ...costFor(groups.flatMap(idleReadersOfName), (names) => `a later plan could fail on the for_each of ${names}`),
    ...costFor(keepers, (names) => `the keeper ${names} no longer forces a replacement`),
    ...costFor(triggered, (names) => `the replace_triggered_by of ${names} no longer replaces the group`),
    ...costFor(ordering, (names) => `the group no longer waits for the depends_on of ${names}`),
  ];
}
