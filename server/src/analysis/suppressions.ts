import { directiveIn, IGNORE } from '../syntax/directive';
import { keyPathAt } from '../syntax/key-paths';
import { touches } from '../syntax/spans';
import type { Comment, Node, SourceFile, Span } from '../syntax/tree';
import { nodesAt } from '../syntax/walk';
import { cached } from '../text/caching';

/** One `steadyplan:ignore` or `steadyplan:ignore-file` comment. */
export interface Suppression {
  readonly file: SourceFile;
  readonly comment: Comment;
  readonly rules: readonly string[];
  /** Where the comment lists its rules. */
  readonly list: Span;
  readonly covers: Span;
  /** With these it accepts the changes that have them, wherever those are reported, and no other. */
  readonly digests: readonly string[] | undefined;
  /** The names of what it stands over and of all around that; empty for one on a whole file. */
  readonly keyPath: readonly string[];
  /** Its text, apart from layout. */
  readonly words: string;
  /** Tells it from others in a way that survives moved lines. */
  readonly identity: string;
}

export const suppressionsIn = cached((file: SourceFile): readonly Suppression[] =>
  file.text.includes(IGNORE) ? file.comments.flatMap((comment, at) => read(file, comment, at)) : [],
);

function read(file: SourceFile, comment: Comment, position: number): Suppression | [] {
  const directive = directiveIn(comment.text);
  if (!directive) return [];
  const { isForWholeFile, rules, digests } = directive;
  const list = { start: comment.start + directive.list.start, end: comment.start + directive.list.end };
  const covers = isForWholeFile ? { start: 0, end: file.text.length } : targetOf(file, comment, position);
  const [keyPath, words] = [
    isForWholeFile ? [] : keyPathAt(file, covers.start),
    comment.text.replace(/\s+/g, ' ').trim(),
  ];
  const identity = JSON.stringify([isForWholeFile ? '' : keyPath, words]);
  return { file, comment, rules, list, covers, digests, keyPath, words, identity };
}

/** The argument or block that starts on the comment's own line, or on the next line of code; otherwise that line. */
function targetOf(file: SourceFile, comment: Comment, position: number): Span {
  const { text, comments } = file;
  let start = skipBlanks(text, text.lastIndexOf('\n', comment.start - 1) + 1);
  for (let at = position; comments[at]?.start === start; at++) start = skipBlanks(text, (comments[at] as Comment).end);
  const around = nodesAt(file.body, start);
  const endsHere = (node: Node): boolean => node.end <= comment.start && node.kind === 'attribute';
  const target = around.find((node) => node.start === start) ?? around.find(endsHere);
  const lineEnd = text.indexOf('\n', start);
  return target ?? { start, end: lineEnd === -1 ? text.length : lineEnd };
}

function skipBlanks(text: string, from: number): number {
  let offset = from;
  while (/\s/.test(text[offset] ?? '')) offset++;
  return offset;
}

export function isCovering({ covers }: Suppression, offset: number): boolean {
  return touches(covers, offset);
}

/** Names one rule of one comment across the roots that share its file. */
export function usageKey({ file, comment }: Suppression, rule: string): string {
  return `${rule} ${comment.start} ${file.path}`;
}
