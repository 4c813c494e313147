import type { Fix } from '../rewrite/fix';
import { Rewrite } from '../rewrite/rewrite';
import { IGNORE } from '../syntax/directive';
import type { SourceFile } from '../syntax/tree';
import { isEditRule } from './rule-list';
import { suppressionsIn, type Suppression } from './suppressions';

/** Adds the comment that silences one finding. For an `edit-*` rule, that accepts this one change. */
export function suppressFix(rule: string, file: SourceFile, offset: number): Fix | undefined {
  if (file.format === 'json') return undefined;
  const title = isEditRule(rule) ? 'Accept this one change' : `Ignore ${rule} here`;
  const directive = `${IGNORE} ${rule} -- ${isEditRule(rule) ? 'accepted' : 'intended'}`;
  // An acceptance that the baseline already holds counts for nothing, so a new one must read differently.
  const earlier = suppressionsIn(file).filter(({ comment }) => isEditRule(rule) && comment.text.includes(directive));
  const numbers = earlier.map(({ comment }) => Number(/\((\d+)\)\s*$/.exec(comment.text)?.[1] ?? 1));
  const text = earlier.length > 0 ? `${directive} (${Math.max(...numbers) + 1})` : directive;
  return {
    id: 'suppress',
    title,
    safety: 'manual',
    // Every finding offers this and few take it, so the file is not scanned until then.
    get edits() {
      return new Rewrite().commentAbove(file, offset, text).edits();
    },
  };
}

export function removeSuppressionFix(
  { file, comment, rules, list }: Suppression,
  unused: readonly string[],
): Fix | undefined {
  const kept = rules.filter((rule) => !unused.includes(rule));
  const shortened =
    file.text.slice(comment.start, list.start) + kept.join(',') + file.text.slice(list.end, comment.end);
  const title = kept.length > 0 ? `Remove ${unused.join(', ')} from the comment` : 'Remove the comment';
  return new Rewrite()
    .replaceComment(file, comment, kept.length > 0 ? shortened : undefined)
    .toFix('remove-suppression', title, 'review');
}
