// A comment accepts one edit. Once the baseline has the comment, that edit is in the past, and the comment is spent.
import type { SourceFile } from '../../syntax/tree';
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

export function spentIn(files: readonly SourceFile[]): Spent {
  return spentBy(files.flatMap(suppressionsIn));
}

export function isSpent(comment: Marked, spent: Spent): boolean {
  return marksOf(comment).every((mark) => spent.has(mark));
}
