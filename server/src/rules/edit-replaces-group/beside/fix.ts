// Blue and green: the old group stays as the baseline has it, and a copy takes the edit.
import { changedPaths } from '../../../plan/change';
import type { EditedText } from '../../../plan/edited-text';
import { asWritten } from '../../../plan/prior-state';
import { MANAGED_GROUP } from '../../../pools/managed/kind';
import { leavesPlace } from '../../../pools/naming';
import type { NodeGroup } from '../../../pools/node-group';
import { firstFixOf } from '../../../rewrite/fix';
import { parentOf } from '../../../rewrite/hcl-text';
import { Rewrite } from '../../../rewrite/rewrite';
import { groupBy } from '../../../text/grouping';
import { withCosts } from '../../common/costs';
import type { EditDetail } from '../../common/edits/occurrences';
import { editsBehind, undo } from '../../common/edits/restore';
import { groupFinder, keyOfText, onePerText, withoutState } from '../../common/sharing';
import { isEditedForSome } from '../../common/unseen-runs';
import { withTrials, type Copies, type FixContext, type ProposedFix, type Trial } from '../../rule';
import { freeNumber, labelsOf, type CopyNaming } from './names';
import { levelsOf, waysToCopy, type Piece, type Replaced, type Side } from './pieces';
import { isOutside } from './pins';
import { isPickedByPosition } from './positions';
import { addSwitch, canBeSwitched, mergeCopies, switchFor } from './switch';
import { writeTwice } from './text';

const TITLE = 'Add the new group beside the old one';
const SWITCHED = 'a new variable adds it here alone, and the old one can go once all have moved';
/** The next number is tried this often, where a name that no file spells turns out to be taken. */
const MORE_NUMBERS = 2;
/** Long names are cut first, and then all of them. */
const CUTS = [Infinity, 12, 0];

interface Way {
  readonly replaced: readonly Replaced[];
  /** The pieces, by their text. */
  readonly sets: readonly [Piece, ...Piece[]][];
  /** With `present`, the edits outside the pieces are undone, and the copy spells the new values out. */
  readonly pinned: keyof Piece;
  /** Other environments or callers may have the text too, and must not get its copy. */
  readonly isSwitched?: boolean;
}

export function besideFix(details: readonly EditDetail[], context: FixContext): ProposedFix | undefined {
  const all = groupBy(details, ({ change }) => change).map(([detail]) => asReplaced(detail, context));
  if (!all.every((each) => each !== undefined)) return undefined;
  const edited = new Set(all.map(({ present }) => present.configuration.id));
  const edits = all.flatMap(({ change }) => editsBehind(change));
  const mayServeOthers = ([{ present }]: readonly [Piece, ...Piece[]]): boolean =>
    isEditedForSome(
      present.file,
      present.group,
      edits.filter((edit) => isOutside(edit, present)),
    );
  const ofEach = all.map((each) =>
    waysToCopy(each).filter((way) => !way.some(({ present }) => isPickedByPosition(present))),
  );
  const most = ofEach.reduce((count, { length }) => Math.max(count, length), 0);
  const ways = Array.from({ length: ofEach.some(({ length }) => length === 0) ? 0 : most }, (_, at): Way[] => {
    const pieces = ofEach.flatMap((each) => each[at] ?? each.at(-1) ?? []);
    const sets = groupBy(pieces, ({ present }) => keyOfText(present));
    const others = sets.flatMap((set) => othersMadeBy(set, context));
    if (others.length > 0 || sets.some(mayServeOthers)) {
      const areElsewhere = others.every((other) => !edited.has(other.configuration.id));
      return areElsewhere && canBeSwitched(sidesOf(sets))
        ? [{ replaced: all, sets, pinned: 'present', isSwitched: true }]
        : [];
    }
    return (['earlier', 'present'] as const).map((pinned): Way => ({ replaced: all, sets, pinned }));
  });
  const plainFirst = ways.flat().sort((left, right) => Number(!!left.isSwitched) - Number(!!right.isSwitched));
  return firstFixOf(plainFirst, (way) => fixOf(way, { number: freeNumber(way.sets), cutsAbove: Infinity }));
}

function sidesOf(sets: Way['sets']): Side[] {
  return sets.map(([{ present }]) => present);
}

const groupsMadeBy = groupFinder((group) =>
  group.dormant ? [] : levelsOf(group).map(({ declaration }) => declaration),
);

/** The groups that the edit leaves alone, and that a plain copy of a block would double. */
function othersMadeBy(pieces: readonly [Piece, ...Piece[]], context: FixContext): NodeGroup[] {
  const [{ present }] = pieces;
  const keyOf = (group: NodeGroup): string => JSON.stringify([group.configuration.id, group.address.text]);
  const own = new Set(pieces.map((piece) => keyOf(piece.present.group)));
  return present.node.kind === 'block' ? groupsMadeBy(present, context).filter((each) => !own.has(keyOf(each))) : [];
}

function asReplaced(detail: EditDetail, context: FixContext): Replaced | undefined {
  const { comparison, change } = detail;
  const stored = asWritten(change.before);
  const [earlier, present] = [stored && comparison.before?.groupOf(stored), withoutState(change.group, context)];
  // A group cannot stay behind in a cluster that goes, and one that EKS refuses is no successor.
  if (present?.kind !== MANAGED_GROUP || leavesPlace(change.differences) || present.kind.refusalOf?.(change)?.certain)
    return undefined;
  return earlier && { ...detail, earlier, present };
}

function fixOf(way: Way, naming: CopyNaming, numbersLeft = MORE_NUMBERS): ProposedFix | undefined {
  const { replaced, sets, pinned } = way;
  const rewrite = new Rewrite();
  const undone = pinned === 'present' ? undoOutside(way, rewrite) : [];
  if (!undone) return undefined;
  const [switched] = way.isSwitched ? sidesOf(sets) : [];
  const enabledBy = switched && switchFor(switched, naming);
  if (
    switched &&
    enabledBy &&
    !(addSwitch(rewrite, enabledBy, switched, undone) && mergeCopies(rewrite, sidesOf(sets), naming))
  )
    return undefined;
  const copiesOf = new Map(
    sets.flatMap(([{ present }]) => {
      const { key, name } = present.instance.declaration;
      const label = present.node.kind === 'block' && labelsOf(present, naming)?.copy;
      return label ? [[key, key.slice(0, -name.length) + label] as const] : [];
    }),
  );
  const quotes = sets.flatMap((pieces) => writeTwice(rewrite, pieces, { naming, pinned, copiesOf, enabledBy }));
  const fix = rewrite.toFix('add-group-beside', withCosts(TITLE, switched ? [SWITCHED] : []), 'manual');
  const renamedFor: Copies['renamedFor'] = (fault) => {
    if (fault === 'taken')
      return numbersLeft > 0 ? fixOf(way, { ...naming, number: naming.number + 1 }, numbersLeft - 1) : undefined;
    const cutsAbove = CUTS.find((length) => length < naming.cutsAbove);
    return cutsAbove === undefined ? undefined : fixOf(way, { ...naming, cutsAbove }, numbersLeft);
  };
  const trials = replaced.map((each) => stillnessOf(each, way));
  return withTrials(fix, trials, { of: replaced, quotes, renamedFor });
}

/** Gives the edits that it undoes. Undefined if there is none, or one that cannot be undone. */
function undoOutside({ replaced, sets }: Way, rewrite: Rewrite): EditedText[] | undefined {
  const edits = replaced.flatMap(({ change, present: { evaluation } }) =>
    editsBehind(change)
      .filter((edit) => sets.every(([{ present }]) => isOutside(edit, present)))
      .map((edit) => ({ edit, evaluation })),
  );
  const distinct = onePerText(edits, ({ edit }) => edit);
  const isUndone = distinct.length > 0 && distinct.every(({ edit, evaluation }) => undo(edit, evaluation, rewrite));
  return isUndone ? distinct.map(({ edit }) => edit) : undefined;
}

/** Against the baseline, the plan has nothing for the old group. */
function stillnessOf({ change }: Replaced, { sets }: Way): Trial {
  // Two items added to the end of one list would each bring a comma.
  const lists = sets.flatMap(([{ present }]) => {
    const node = parentOf(present);
    return node?.kind === 'tuple' ? { file: present.file, node } : [];
  });
  return {
    planner: change.planner,
    address: change.address,
    restsOn: [...editsBehind(change), ...lists],
    isPassedBy: (left) => left?.before !== undefined && changedPaths(left).length === 0,
  };
}
