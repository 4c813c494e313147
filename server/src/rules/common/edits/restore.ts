import { dirname } from '../../../files/paths';
import type { Evaluation } from '../../../instances/evaluation';
import { usersPath } from '../../../instances/places';
import { editsIn } from '../../../plan/blame';
import { differencesBehind, type Difference, type ResourceChange } from '../../../plan/change';
import type { EditedText } from '../../../plan/edited-text';
import type { PlannedChange } from '../../../pools/comparison';
import { firstFixOf } from '../../../rewrite/fix';
import { isCopyable, parentOf, sourceOf } from '../../../rewrite/hcl-text';
import { Rewrite, type EntryContainer } from '../../../rewrite/rewrite';
import { entryNamed, holdersAt, isEntry, isHolder, keyPathAt, type Holder } from '../../../syntax/key-paths';
import type { Node } from '../../../syntax/tree';
import { childrenOf, nodesAt, spanText } from '../../../syntax/walk';
import type { Declared } from '../../../terraform/declarations';
import { isTerragruntFile } from '../../../terraform/file-kinds';
import { isDeclared } from '../../../terraform/module-definition';
import { referencesIn, type Reference } from '../../../terraform/reference';
import { cached } from '../../../text/caching';
import { withTrials, type ProposedFix, type Trial } from '../../rule';
import type { EditDetail } from './occurrences';

/** Undoes the edit that a finding sits on. Of the ways to do that, the smallest that a trial shows to work is offered. */
export function restoreFix(detail: EditDetail): ProposedFix | undefined {
  const { planner, address } = detail.change;
  const restsOn = editsBehind(detail.change);
  const trial: Trial = { planner, address, restsOn, isPassedBy: (remaining) => isRestored(remaining, detail) };
  return firstFixOf(waysBack(detail), (way) =>
    withTrials(way()?.toFix('restore-baseline-value', "Restore the baseline's value", 'manual'), [trial]),
  );
}

/** The innermost edits that have a part in any of a change's differences. */
export const editsBehind = cached(({ planner, differences }: PlannedChange): readonly EditedText[] =>
  editsIn(planner).innermostBehind(differencesBehind(differences).flatMap(({ after }) => after ?? [])),
);

/** Smallest first. Most are never needed, so each is worked out when its turn comes. */
function waysBack({ comparison, blame: { edit, chain } }: EditDetail): (() => Rewrite | undefined)[] {
  const { evaluation } = comparison.after;
  const { before } = (chain.at(-1) ?? chain[0]).difference;
  const earlier = (before ? usersPath(before) : []).flatMap(({ site: { file, node } }) =>
    isHolder(node) ? { file, node } : [],
  );
  const puttingBack = earlier.map((holder) => () => putBack(holder, evaluation));
  if (!edit) return puttingBack;

  const undoEdit = (): Rewrite | undefined => {
    // In a block that was renamed or moved, the old text is found by the value's own way, not by its place.
    const name = keyPathAt(edit.file, edit.node.start).at(-1);
    const namesake = earlier.find(({ file, node }) => keyPathAt(file, node.start).at(-1) === name);
    return undo({ ...edit, earlier: edit.earlier ?? namesake }, evaluation);
  };
  const undoNestedBlock = (): Rewrite | undefined => {
    const [, node] = nodesAt(edit.file.body, edit.node.start);
    const whole = node?.kind === 'block' ? editsIn(comparison.planner).of({ file: edit.file, node }) : undefined;
    return whole && undo(whole, evaluation);
  };
  return [undoEdit, undoNestedBlock, ...puttingBack];
}

/** The argument no longer differs, and nothing else now differs. */
function isRestored(remaining: ResourceChange | undefined, { change, blame }: EditDetail): boolean {
  const isOld = (found: Difference): boolean =>
    change.differences.some(
      (each) => each.path.dotted === found.path.dotted && Boolean(each.standing) === Boolean(found.standing),
    );
  const blamed = blame.chain[0].difference;
  return (remaining?.differences ?? []).every((each) =>
    each.standing ? blamed.before !== undefined || isOld(each) : each.path.top !== blamed.path.top && isOld(each),
  );
}

export function undo(
  { file, node, earlier }: EditedText,
  evaluation: Evaluation,
  rewrite = new Rewrite(),
): Rewrite | undefined {
  if (!earlier) {
    const container = parentOf({ file, node });
    // A local or a default that is new is referred to, and cannot just go.
    const isNeeded = container?.kind === 'block' && ['locals', 'variable', 'output'].includes(container.type.text);
    if (isNeeded || (container && container.kind !== 'block' && container.kind !== 'object')) return undefined;
    return rewrite.remove(file, container ?? file, node);
  }
  if (node.kind === 'block') {
    return fitsNow(earlier, evaluation)
      ? rewrite.replaceBlock(file, node, sourceOf(earlier.file, earlier.node))
      : undefined;
  }
  // An object may hold other edits too.
  if (earlier.node.kind === 'block' || (node.value.kind === 'object' && spanText(file, node.value).includes('\n')))
    return undefined;
  if (!fitsNow({ file: earlier.file, node: earlier.node.value }, evaluation)) return undefined;
  return rewrite.replaceExpression(file, node.value, sourceOf(earlier.file, earlier.node.value));
}

/** Writes an argument, entry or nested block of the baseline back where it stood. */
function putBack({ file: earlierFile, node }: Declared<Holder>, evaluation: Evaluation): Rewrite | undefined {
  const file = evaluation.sourceFile(earlierFile.path);
  const path = keyPathAt(earlierFile, node.start);
  const name = path.at(-1);
  if (!file || name === undefined) return undefined;
  if (holdersAt(file, path).length > 0 || !fitsNow({ file: earlierFile, node }, evaluation)) return undefined;
  const [parent, another] = holdersAt(file, path.slice(0, -1));
  const container = path.length === 1 ? file : parent && !another ? containerIn(parent) : undefined;
  if (!container || entryNamed(container, name)) return undefined;
  if (isEntry(node)) return new Rewrite().add(file, container, name, sourceOf(earlierFile, node.value));
  return path.length > 1 && 'body' in container
    ? new Rewrite().addBlock(file, container, sourceOf(earlierFile, node))
    : undefined;
}

function containerIn(holder: Holder): EntryContainer | undefined {
  if (holder.kind === 'block') return holder;
  const [value] = childrenOf(holder).slice(-1);
  return value?.kind === 'object' ? value : undefined;
}

/** Whether old text can be copied, and all that it refers to is still declared. */
function fitsNow({ file, node }: Declared<Node>, { tree }: Evaluation): boolean {
  const module = tree.nodes.find(({ definition }) => definition.folder === dirname(file.path))?.definition;
  // The fix is tried anyway, and only Terragrunt's evaluation can tell what its references name.
  if (isTerragruntFile(file.path)) return isCopyable(file, node);
  const isStillThere = (reference: Reference): boolean => module !== undefined && isDeclared(module, reference);
  // A name with no provider's prefix is the iterator of a dynamic block around the text.
  const named = referencesIn(node).filter(({ kind, key }) => kind !== 'resource' || /^(?:data\.|[^.]*_)/.test(key));
  return file.format === 'hcl' && isCopyable(file, node) && named.every(isStillThere);
}
