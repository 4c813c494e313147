// An object, a list or a block holds several values, of which only some may have the gravest effect.
import { differencesBehind } from '../../plan/change';
import { type SupposedEdit } from '../../plan/supposed-edit';
import { isEntry, nameOfHolder } from '../../syntax/key-paths';
import type { Node } from '../../syntax/tree';
import { childrenOf } from '../../syntax/walk';
import type { Declared } from '../../terraform/declarations';
import { heldBy } from '../../values/holding';
import { type GroupOutcome } from './outcomes';
import { placeKey } from './target';

/** The keys that surely have these outcomes. Undefined where every part does, or there are none to tell apart. */
export function decidingKeys(
  outcomes: readonly GroupOutcome[],
  edit: SupposedEdit,
  block: Declared<Node> | undefined,
): string[] | undefined {
  const causes = differencesBehind(outcomes.flatMap(({ differences }) => differences));
  const held = causes.flatMap(({ after }) => (after ? [...heldBy(after)] : []));
  const arrivesWhole = !block && held.some((step) => edit.steps.has(step));
  if (causes.length === 0 || arrivesWhole) return undefined;

  const texts = block ? [block] : edit.origins().filter(({ node }) => node.kind !== 'block');
  const distinct = new Map(texts.map(({ file, node }) => [node, file]));
  const parts = [...distinct].flatMap(([node, file]) => partsOf(node).map((part) => ({ file, part })));
  const heldPlaces = new Set(held.map(({ site }) => site && placeKey(site)));
  const deciding = parts.filter(
    ({ file, part }) => heldPlaces.has(placeKey({ file, node: part })) && !isEmptyObject(part),
  );
  if (deciding.length === parts.length) return undefined;
  return [...new Set(deciding.flatMap(({ file, part }) => (isEntry(part) ? nameOfHolder(file, part) : [])))];
}

function partsOf(node: Node): readonly Node[] {
  const leaves = leavesIn(node);
  if (leaves.length > 0) return leaves;
  if (node.kind === 'for') return [node.value];
  return node.kind === 'tuple' ? node.items.filter(({ kind }) => kind === 'literal') : [];
}

/** The entries that hold no others. What a `dynamic` block repeats over is none of its values. */
function leavesIn(node: Node): Node[] {
  const isDynamic = node.kind === 'block' && node.type.text === 'dynamic';
  const inside = (isDynamic ? node.body.blocks : childrenOf(node)).flatMap(leavesIn);
  return inside.length === 0 && isEntry(node) ? [node] : inside;
}

/** What it does depends on the key that it is given. */
function isEmptyObject(node: Node): boolean {
  return isEntry(node) && node.value.kind === 'object';
}
