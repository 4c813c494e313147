import { resourcesBehind } from '../../../instances/resource-instance';
import { editedDifferences } from '../../../plan/change';
import { effectOf, isGraver } from '../../../plan/verdict';
import type { Comparison } from '../../../pools/comparison';
import type { NodeGroup } from '../../../pools/node-group';
import { nameArgumentsOf } from '../../../providers/unique-names';
import { blockText, quote } from '../../../rewrite/hcl-text';
import { Rewrite } from '../../../rewrite/rewrite';
import type { Block } from '../../../syntax/tree';
import { isSameName, isUnitCall, printName, type Segment } from '../../../terraform/address';
import type { Declared } from '../../../terraform/declarations';
import { isUsersFile } from '../../../terraform/problem';
import { isSensitive } from '../../../values/provenance';
import { withTrials, type FixContext, type ProposedFix, type Trial } from '../../rule';
import { indexText } from '../expression-text';
import { keepKeyedNames } from '../known-modules/names';
import { isEditable, withoutState } from '../sharing';
import type { Rename } from './renames';

interface Move {
  readonly from: readonly Segment[];
  readonly to: readonly Segment[];
  /** The block that the `moved` block goes after. */
  readonly beside: Declared<Block>;
}

export interface Renaming extends Rename {
  readonly comparison: Comparison;
  /** The new one, unless it is a cluster. */
  readonly group: NodeGroup | undefined;
}

/** Adds the `moved` blocks for renamed groups or clusters, and for what was renamed with them. */
export function movedFix(renames: readonly Renaming[], context: FixContext): ProposedFix | undefined {
  if (renames.some((each) => isStillDeclared(each, context))) return undefined;
  const rewrite = new Rewrite();
  const moves = new Map<string, Move>();
  const kept = new Set<string>();
  for (const { comparison, before, after, group } of renames) {
    const own = { before, after };
    // A module may make each group in a call of its own, which moves as a whole.
    const all = group?.entry && typeof after.key !== 'string' ? [own] : [own, ...companionsOf(own, comparison)];
    for (const move of all.map(moveFor)) moves.set(`${move.beside.file.path} ${printed(move.from)}`, move);
    const oldKey = before.address.segments.findLast(({ key }) => typeof key === 'string')?.key;
    if (!group?.entry) all.forEach((rename) => keepOwnNames(rename, comparison, rewrite, kept));
    else if (typeof oldKey === 'string' && oldKey !== group.entry.key && !kept.has(oldKey)) {
      const written = withoutState(group, context);
      if (!written || !keepKeyedNames(written, oldKey, rewrite, context)) return undefined;
      kept.add(oldKey);
    }
  }
  // Terragrunt's files take no moved block, and someone else's module is not ours to edit.
  if ([...moves.values()].some(({ beside }) => !isUsersFile(beside.file))) return undefined;
  const keepsNames = rewrite.files().length > 0;
  for (const { from, to, beside } of moves.values()) {
    const text = blockText('moved', [`from = ${printed(from)}`, `to = ${printed(to)}`]);
    rewrite.addBlock(beside.file, beside.file, text, beside.node);
  }
  const title = `It was renamed: add a moved block${keepsNames ? ', and keep the names that the old key gave' : ''}`;
  return withTrials(rewrite.toFix('add-moved-block', title, 'manual'), renames.map(survivalOf));
}

/** Terraform refuses a move from an instance that is still there, as it may be in another environment of the root. */
function isStillDeclared({ comparison, before, after }: Renaming, context: FixContext): boolean {
  return context
    .configurationsUsing(after.module.usersBlock(after.declaration).file.path)
    .some(
      ({ root, evaluation }) => root === comparison.after.root && evaluation.instanceAt(before.address) !== undefined,
    );
}

/** Trading a destruction for a replacement would be no fix. */
function survivalOf({ comparison: { planner }, after: { address } }: Renaming): Trial {
  const isPassedBy: Trial['isPassedBy'] = (change) =>
    change?.before !== undefined && editedDifferences(change).every(({ verdict }) => !isGraver(verdict.atMost, 'roll'));
  return { planner, address, restsOn: [], isPassedBy };
}

function printed(address: readonly Segment[]): string {
  return address.map(({ key, ...name }) => printName(name) + indexText(key)).join('.');
}

/** The shortest addresses that say it, relative to the deepest module that is right for all of its callers. */
function moveFor({ before, after }: Rename): Move {
  let [from, to] = [before.address.segments, after.address.segments];
  const isSame = (left: Segment | undefined, right: Segment | undefined): boolean =>
    left !== undefined && isSameName(left, right) && left.key === right?.key;
  // Where only a module call or its key differs, moving the call takes everything in it along.
  while (from.length === to.length && from.length > 1 && isSame(from.at(-1), to.at(-1)))
    [from, to] = [from.slice(0, -1), to.slice(0, -1)];
  const [source, target] = [from.at(-1) as Segment, to.at(-1) as Segment];
  const isRelabelled =
    from.length === to.length &&
    source.key === target.key &&
    from.slice(0, -1).every((each, at) => isSame(each, to[at]));
  const modules = [after.module, ...after.module.callsAbove.map(({ parent }) => parent)].reverse();
  const owner = modules[to.length - 1];
  const isGone =
    source.mode === 'module'
      ? !owner?.definition.calls.has(source.name)
      : !owner?.definition.resources.has(printName(source));
  if (isRelabelled && isGone && owner?.definition.owner === 'user') {
    const beside = modules[to.length]?.call?.declaration ?? after.declaration;
    return { from: [{ ...source, key: undefined }], to: [{ ...target, key: undefined }], beside };
  }
  const top = Number(isUnitCall(to[0]));
  return { from: from.slice(top), to: to.slice(top), beside: modules[top + 1]?.call?.declaration ?? after.declaration };
}

/** The templates, roles and random resources that the group reads and that were renamed along with it. */
function companionsOf(rename: Rename, { planner }: Comparison): Rename[] {
  const found = [rename];
  for (const { before, after } of found) {
    for (const { upstream: [upstream] = [], before: earlierValue } of planner.differences(before, after)) {
      const later = upstream?.event === 'created' ? upstream.change?.after : undefined;
      if (!later || !earlierValue || found.some((each) => each.after === later)) continue;
      const gone = planner
        .removalsOfType(later.declaration.type)
        .filter(({ verdict }) => effectOf(verdict) === 'destroy');
      const read = resourcesBehind(before.module.evaluation, earlierValue);
      const earlier = read.find((instance) => gone.some((change) => change.before === instance));
      if (earlier) found.push({ before: earlier, after: later });
    }
  }
  return found.slice(1);
}

/** Where the new key changes a name, makes the argument give the old name for that key alone. */
function keepOwnNames({ before, after }: Rename, { planner }: Comparison, rewrite: Rewrite, kept: Set<string>): void {
  if (typeof after.key !== 'string' || !isEditable(after.declaration)) return;
  for (const { path, verdict, before: value } of planner.differences(before, after)) {
    const [argument, effect] = [path.dotted, effectOf(verdict)];
    const written = after.declaration.contents.attributes.get(argument);
    if (effect !== 'replace' || !written || value?.kind !== 'string' || isSensitive(value)) continue;
    const id = `${after.declaration.key} ${argument} ${after.key}`;
    if (!nameArgumentsOf(after.declaration.type).includes(argument) || kept.has(id)) continue;
    kept.add(id);
    const test = `each.key == ${quote(after.key)}`;
    rewrite.surround(written.file, written.node.value, `${test} ? ${quote(value.value)} : `, '');
  }
}
