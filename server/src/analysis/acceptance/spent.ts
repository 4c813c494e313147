// A comment accepts one edit. Once the baseline has the comment, that edit is in the past, and the comment is spent.
import { holdersAt } from '../../syntax/key-paths';
import type { SourceFile } from '../../syntax/tree';
import { indexBy } from '../../text/grouping';
import { suppressionsIn, type Suppression } from '../suppressions';

/** The marks of a baseline's comments. */
export type Spent = ReadonlySet<string>;

export type Marked = Pick<Suppression, 'identity'> & Partial<Pick<Suppression, 'digests'>>;

/** A comment with digests goes by those, so that it may move or be reworded. */
function marksOf({ digests, identity }: Marked): readonly string[] {
  return digests ?? [identity];
}

export function spentBy(comments: readonly Marked[]): Spent {
  return new Set(comments.flatMap(marksOf));
}

/** With the `present` files, also the comments that only came along when a block or key around them was renamed. */
export function spentIn(baseline: readonly SourceFile[], present: readonly SourceFile[] = []): Spent {
  const earlier = baseline.flatMap(suppressionsIn);
  const isGoneFrom = (files: readonly SourceFile[], { keyPath }: Suppression): boolean =>
    keyPath.length > 0 && files.every((file) => holdersAt(file, keyPath).length === 0);
  const [byWords, identities] = [indexBy(earlier, ({ words }) => words), spentBy(earlier)];
  const cameAlong = (comment: Suppression): boolean =>
    !comment.digests &&
    !isSpent(comment, identities) &&
    (byWords.get(comment.words) ?? []).some((old) => isGoneFrom(present, old)) &&
    isGoneFrom(baseline, comment);
  return spentBy([...earlier, ...present.flatMap(suppressionsIn).filter(cameAlong)]);
}

export function isSpent(comment: Marked, spent: Spent): boolean {
  return marksOf(comment).every((mark) => spent.has(mark));
}
