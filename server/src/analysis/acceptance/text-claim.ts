// The claim of an unseen edit whose values are not known.
import { basename } from '../../files/paths';
import type { Loader } from '../../project/loader';
import { nameOfHolder } from '../../syntax/key-paths';
import { linesOf } from '../../syntax/positions';
import type { SourceFile } from '../../syntax/tree';
import { itemsOf } from '../../syntax/walk';
import type { Place } from '../../terraform/problem';
import { string } from '../../values/value';
import { isWholeFile } from '../locations';
import type { Location } from '../results';
import { EDIT_NOT_COMPARED } from '../rule-list';
import { changedEntries, type FlatEntry } from '../unseen/entries';
import { hclEntries } from '../unseen/hcl-entries';
import { parseAt } from '../unseen/reading';
import type { Claim } from './claim';
import { spentIn } from './spent';

export interface TextClaim extends Claim {
  /** The keys of the present entries whose values it has. */
  readonly places: readonly Place[];
}

/** What an unseen edit claims: all that the runs of roots say of it, and if they say nothing, what its text does. */
export function claimsOfUnseen(
  evaluated: readonly Claim[],
  edit: Location,
  file: SourceFile,
  baseline: Loader | undefined,
): readonly (Claim | TextClaim)[] {
  return evaluated.length > 0 ? evaluated : [textClaim(edit, file, baseline)];
}

/** One finding may stand for several edits, so all that differs in the outermost block or argument counts. */
function textClaim(edit: Location, file: SourceFile, baseline: Loader | undefined): TextClaim {
  const earlier = baseline && parseAt(baseline, file.path);
  const offset = linesOf(file).offsetAt(edit.range.start);
  const around = isWholeFile(edit)
    ? undefined
    : itemsOf(file.body).find(({ start, end }) => start <= offset && offset < end);
  const entriesIn = (side: SourceFile): FlatEntry[] =>
    hclEntries(
      itemsOf(side.body)
        .filter((node) => !around || nameOfHolder(side, node) === nameOfHolder(file, around))
        .map((node) => ({ file: side, node })),
    );
  const [before, after] = [earlier ? entriesIn(earlier) : [], entriesIn(file)];
  const edited = (from: FlatEntry[], to: FlatEntry[]): FlatEntry[] =>
    changedEntries({ before: from, after: to }).filter(({ isRemoved }) => !isRemoved);
  const [was, is] = [edited(after, before), edited(before, after)];
  const nameOf = ({ keys }: FlatEntry): string => JSON.stringify([basename(file.path), ...keys]);
  return {
    rule: EDIT_NOT_COMPARED,
    environment: null,
    labels: [],
    alterations: [
      ...was.map((entry) => ({ name: nameOf(entry), before: string(entry.value) })),
      ...is.map((entry) => ({ name: nameOf(entry), after: string(entry.value) })),
    ],
    spent: spentIn(earlier ? [earlier] : []),
    places: is.map(({ at }) => at),
  };
}
