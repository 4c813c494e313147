// What only the text that a fix takes away had a use for.
import { referringPartsOf } from '../../project/dependencies';
import { TWINS } from '../../providers/twins';
import { isRandom } from '../../providers/type-names';
import type { Fix, Safety } from '../../rewrite/fix';
import type { FixId } from '../../rewrite/kinds';
import type { Rewrite } from '../../rewrite/rewrite';
import type { Node } from '../../syntax/tree';
import { nodesAt } from '../../syntax/walk';
import { isWithin, type Declaration, type Declared, type ResourceDeclaration } from '../../terraform/declarations';
import { Lifecycle } from '../../terraform/lifecycle';
import { holdsFile, type ModuleDefinition } from '../../terraform/module-definition';
import { isUsersFile } from '../../terraform/problem';
import { usesOf } from '../../terraform/uses';
import { uniqueBy } from '../../text/grouping';
import { costFor, withCosts } from './costs';
import { referredToBy } from './expression-text';
import { isEditable } from './sharing';

/** Each fix that has a lock takes a round of a bulk fix, and rounds are few. */
const MOST_USES_TO_WAIT_FOR = 4;

/** Two fixes with one lock are not made in one round. */
export function lockOf({ file, key }: Pick<Declaration, 'file' | 'key'>): string {
  return `${file.path} ${key}`;
}

export interface Leftovers {
  /** What is still used, though perhaps only by text that another fix takes away. */
  readonly locks: readonly string[];
  /** Unused too. They stay, since a caller or a `-var` out of sight may set them. */
  readonly variables: readonly string[];
}

/** Adds to a finished rewrite: the locals and plain lookups that it leaves unused go too, and if asked, random resources. */
export function deleteLeftovers(rewrite: Rewrite, definition: ModuleDefinition, alsoRandoms = false): Leftovers {
  const [locks, variables] = [new Set<string>(), new Set<string>()];
  if (definition.damaged || definition.files.some(({ format }) => format === 'json'))
    return { locks: [], variables: [] };
  const gone = rewrite.taken.filter(({ file }) => holdsFile(definition, file));
  const deleted: Declared<Node>[] = [];
  const pending = gone.flatMap(({ node }) => referredToBy(node));
  for (const key of pending) {
    const named = key.startsWith('local.') ? definition.locals.get(key.slice('local.'.length)) : undefined;
    const local = named && isUsersFile(named.file) ? named : undefined;
    const resource = definition.resources.get(key);
    const target = local ?? (resource && isDisposable(resource, alsoRandoms) ? resource : undefined);
    if ((target ? deleted.includes(target) : !key.startsWith('var.')) || rewrite.writes(key)) continue;
    // A variable's own validation is no use of it.
    const uses = usesOf(definition, key).filter(
      ({ block }) => `var.${block.labels[0]?.text}` !== key || block.type.text !== 'variable',
    );
    const left = uses.filter((use) => !gone.some((each) => isWithin(use, each))).length;
    if (!target) {
      if (left === 0) variables.add(key);
    } else if (left === 0) {
      gone.push(target);
      deleted.push(target);
      pending.push(...(local ? [local.node] : referringPartsOf(resource)).flatMap(referredToBy));
    } else if (left <= MOST_USES_TO_WAIT_FOR) locks.add(lockOf({ file: target.file, key }));
  }

  for (const { file, node } of deleted) {
    const [block] = nodesAt(file.body, node.start);
    if (block?.kind !== 'block') continue;
    const goesWhole = block === node || block.body.attributes.every((each) => deleted.some((one) => one.node === each));
    if (goesWhole) rewrite.remove(file, file, block);
    else rewrite.remove(file, block, node);
  }
  return { locks: [...locks], variables: [...variables] };
}

/** Other data sources may be there for what reading them does or checks. */
function isDisposable(resource: ResourceDeclaration, alsoRandoms: boolean): boolean {
  const { mode, type } = resource;
  const isInert = mode === 'data' ? type === 'null_data_source' || TWINS.has(type) : alsoRandoms && isRandom(type);
  return isInert && isEditable(resource) && !Lifecycle.of(resource).hasConditions;
}

export function deleteAllLeftovers(
  rewrite: Rewrite,
  definitions: readonly ModuleDefinition[],
): ReturnType<typeof deleteLeftovers>[] {
  return uniqueBy(definitions, ({ folder }) => folder).map((each) => deleteLeftovers(rewrite, each));
}

/** The fix of a finished rewrite, without its leftovers in the modules that it edits. */
export function tidyFix(
  rewrite: Rewrite,
  definitions: readonly ModuleDefinition[],
  id: FixId,
  title: string,
  safety: Safety,
): Fix | undefined {
  const all = deleteAllLeftovers(rewrite, definitions);
  const remarks = costFor(
    all.flatMap(({ variables }) => variables),
    (names) => `leaves ${names} unused`,
  );
  return rewrite.toFix(
    id,
    withCosts(title, remarks),
    safety,
    all.flatMap(({ locks }) => locks),
  );
}
