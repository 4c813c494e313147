// Writes one piece twice: as the baseline has it, and under a new name as it is now.
import { applyEdits } from '../../../rewrite/apply';
import { commentsHeading } from '../../../rewrite/comments';
import { parentOf, quote, sourceOf } from '../../../rewrite/hcl-text';
import { startsLine } from '../../../rewrite/lines';
import type { Container } from '../../../rewrite/members';
import { Rewrite } from '../../../rewrite/rewrite';
import { commentsIn, isSuppression } from '../../../rewrite/spacing';
import { directiveIn } from '../../../syntax/directive';
import { contains } from '../../../syntax/spans';
import type { Node, Span } from '../../../syntax/tree';
import { spanText } from '../../../syntax/walk';
import type { Declared } from '../../../terraform/declarations';
import { referencesIn } from '../../../terraform/reference';
import { respelled } from '../../common/expression-text';
import { restrictRepetition } from '../../common/repetition';
import { isEditRule } from '../../rule';
import { labelsOf, renamedSettings, type CopyNaming } from './names';
import type { Piece, Side } from './pieces';
import { constantsBehind, pinsFor } from './pins';
import { setAll, settingsOfSide, valueOf } from './settings';
import { addSwitchedEntry } from './switch';

export interface Copying {
  readonly naming: CopyNaming;
  /** The side that spells out the values which come from elsewhere. */
  readonly pinned: keyof Piece;
  /** The blocks that are copied with the group's: the copy's key for each one's own. */
  readonly copiesOf: ReadonlyMap<string, string>;
  /** The variable that the copy waits for, if only some environments get it. */
  readonly enabledBy: string | undefined;
}

/** `pieces` are the instances of one text. Gives the constants from elsewhere that it now spells out. */
export function writeTwice(rewrite: Rewrite, pieces: readonly [Piece, ...Piece[]], copying: Copying): Declared<Node>[] {
  const [{ earlier, present }] = pieces;
  const { file, node } = present;
  const pins = pinsFor(pieces, copying.pinned);
  const old = new Rewrite();
  if (copying.pinned === 'earlier') setAll(old, earlier, pins);
  const own = new Map([...(copying.pinned === 'present' ? pins : []), ...renamedSettings(pieces, copying.naming)]);
  const labels = labelsOf(present, copying.naming);

  const copy = [...suppressionsAbove(present), headOf(present, labels?.copy) + copyOf(present, own, copying)].join(
    '\n',
  );
  rewrite.commentAbove(file, node.start, whatRemains(present, labels, copying));
  const kept = contentsAfter(old, earlier);
  if (kept !== sourceOf(file, contentsOf(present))) rewrite.overwrite(file, contentsOf(present), kept);
  if (copying.enabledBy && node.kind !== 'block')
    addSwitchedEntry(rewrite, present, copy, copying.enabledBy, copying.naming);
  else rewrite.addBeside(file, (parentOf(present) as Container | undefined) ?? file, node, copy);
  const spelt = [...pins].flatMap(([name, text]) => (sourceOf(file, node).includes(text) ? [] : name));
  return constantsBehind(
    pieces.map((piece) => piece[copying.pinned]),
    spelt,
  );
}

function headOf({ node }: Side, label: string | undefined): string {
  if (label === undefined) return '';
  if (node.kind !== 'block') return `${label} = `;
  return `${node.type.text} ${[...node.labels.slice(0, -1).map(({ text }) => text), label].map(quote).join(' ')} `;
}

/** What was silenced for the old group is as true of its copy. */
function suppressionsAbove({ file, node }: Side): string[] {
  const above = startsLine(file.text, node.start) ? commentsHeading(file, node, undefined) : [];
  return above.filter(isSuppression).flatMap(({ text }) => (acceptsEdit(text) ? [] : text));
}

function acceptsEdit(comment: string): boolean {
  return directiveIn(comment)?.rules.every(isEditRule) ?? false;
}

/** It stands over the old text, and so goes when that does. */
function whatRemains(
  { instance, group }: Side,
  labels: ReturnType<typeof labelsOf>,
  { copiesOf, enabledBy }: Copying,
): string {
  if (copiesOf.has(instance.declaration.key) && instance !== group.resource && instance.declaration.mode !== 'module')
    return 'Remove this with the old node group.';
  if (enabledBy)
    return `Superseded where ${enabledBy} is set: apply and drain this group's nodes. Remove it once every run sets that.`;
  const steps = `Superseded by ${labels?.copy ?? 'the last entry'}: apply, drain this group's nodes, then remove it.`;
  const isPositional = !labels && /^\d+$/.test(String(instance.key));
  return isPositional ? `${steps} Later entries then need moved blocks.` : steps;
}

/** The copy reads the other copies, and takes along no acceptance of an edit. */
function copyOf(side: Side, texts: ReadonlyMap<string, string>, { copiesOf, enabledBy }: Copying): string {
  const { file, node } = side;
  const rewrite = new Rewrite();
  const rewired = (text: string): string => respelled(text, (part) => copiesOf.get(part));
  setAll(rewrite, side, new Map([...texts].map(([name, text]) => [name, rewired(text)])));
  const settings = settingsOfSide(side);
  const rewritten = [...texts.keys()].flatMap((name) => settings.get(name)?.entry?.value ?? []);
  const isKept = ({ start }: Span): boolean => !rewritten.some((each) => each.start <= start && start < each.end);
  for (const { key, node: reference } of referencesIn(node))
    if (copiesOf.has(key) && isKept(reference))
      rewrite.replaceExpression(file, reference, rewired(spanText(file, reference)));
  for (const comment of commentsIn(file, node))
    if (acceptsEdit(comment.text) && isKept(comment)) rewrite.replaceComment(file, comment);
  const needsCount =
    enabledBy !== undefined && node.kind === 'block' && !restrictRepetition(rewrite, file, node, `var.${enabledBy}`);
  const contents = contentsAfter(rewrite, side);
  return needsCount ? contents.replace('\n', `\n  count = var.${enabledBy} ? 1 : 0\n\n`) : contents;
}

/** A block's braces and what they hold, or an entry's value. */
function contentsOf(side: Side): Span {
  return side.node.kind === 'block' ? { start: side.node.body.start - 1, end: side.node.end } : valueOf(side);
}

function contentsAfter(rewrite: Rewrite, side: Side): string {
  const { file } = side;
  const { start, end } = contentsOf(side);
  const edits = rewrite.edits().filter((edit) => contains({ start, end }, edit));
  const text = applyEdits(file.text, edits);
  return sourceOf({ ...file, text }, { start, end: end + text.length - file.text.length });
}
