// Adding to and removing from a body, object or tuple. All changes to one are worked out together, because the
// commas and line breaks that each needs depend on the others.
import { directiveIn } from '../syntax/directive';
import { isEntry } from '../syntax/key-paths';
import { contains } from '../syntax/spans';
import type { Block, Comment, Node, ObjectConstructor, SourceFile, Span, Tuple } from '../syntax/tree';
import { itemsOf, nodesIn } from '../syntax/walk';
import type { TextEdit } from './apply';
import { commentsHeading } from './comments';
import { beforeSpaces, indentationAt, indentationOfLine, indentationUnit, startOfLine, startsLine } from './lines';
import {
  afterLineOf,
  commentsIn,
  deletion,
  fitted,
  insertedLines,
  insertion,
  isSuppression,
  ownLinesOf,
  rescued,
} from './spacing';

/** A file stands for its top level, as in a var file. */
export type Container = SourceFile | Block | ObjectConstructor | Tuple;

export interface Addition {
  readonly text: string;
  /** The member to follow; by default the last one. */
  readonly after?: Node | undefined;
  /** Set apart by a blank line, as blocks are. */
  readonly spaced?: boolean;
}

export interface MemberChanges {
  readonly file: SourceFile;
  readonly added: Addition[];
  readonly removed: Set<Node>;
}

export function memberNodes(container: Container): readonly Node[] {
  return 'body' in container ? itemsOf(container.body) : container.items;
}

export function memberEdits(container: Container, changes: MemberChanges): TextEdit[] {
  const { file, added, removed } = changes;
  const members = memberNodes(container);
  const kept = members.filter((member) => !removed.has(member));
  const removals = [...removed].flatMap((member) => removal(file, member, members, kept));
  if (!('kind' in container)) return [...removals, ...linesAdded(changes, kept, file.text.length, '')];

  const inside = container.kind === 'block' ? container.body : { start: container.start + 1, end: container.end - 1 };
  const goes = (comment: Span): boolean => removals.some((each) => contains(each, comment));
  const isVacated =
    kept.length === 0 && commentsIn(file, inside).every(goes) && removals.every(({ text }) => text === '');
  if (isVacated && added.length === 0) return [{ start: inside.start, end: inside.end, text: '' }];
  const outer = indentationOfLine(file.text, container.start);
  const first = members.find((member) => startsLine(file.text, member.start));
  const indentation = first ? indentationOfLine(file.text, first.start) : outer + indentationUnit(file.text);

  if (startsLine(file.text, inside.end)) {
    const end = startOfLine(file.text, inside.end);
    if (container.kind === 'block') return [...removals, ...linesAdded(changes, kept, end, indentation)];
    return [...removals, ...itemLinesAdded(container, changes, kept, end, indentation)];
  }
  if (added.length === 0) return removals;
  if (container.kind === 'block') {
    const lines = added.map(({ text, spaced }, index) => (spaced && kept.length + index > 0 ? `\n${text}` : text));
    return [...removals, ...spreadOut(file, container, kept.length > 0 ? '\n' : '', `\n${lines.join('\n')}`)];
  }

  const items = fitted(file, inside.start, added.map(({ text }) => text).join(', '), outer);
  const last = kept.at(-1);
  if (last) return [...removals, insertion(last.end, `, ${items}`)];
  const padding = container.kind === 'object' ? ' ' : '';
  if (isVacated) return [{ start: inside.start, end: inside.end, text: padding + items + padding }];
  return [...removals, insertion(inside.start, padding + items)];
}

/** What people wrote above, in and after a member that has its lines to itself. */
export function ownCommentsOf(file: SourceFile, container: Container, member: Node): Comment[] {
  const lines = ownLinesOf(file, member);
  const below = memberNodes(container).find(({ start }) => start > member.start);
  const own = lines ? [...commentsHeading(file, member, below), ...commentsIn(file, lines)] : [];
  return own.filter(({ text }) => !directiveIn(text));
}

/** Opens a one-line block up, with text before and after what it holds. */
export function spreadOut(file: SourceFile, block: Block, before: string, after: string): TextEdit[] {
  const { start, end } = block.body;
  const outer = indentationOfLine(file.text, block.start);
  const inner = outer + indentationUnit(file.text);
  const contentEnd = Math.max(beforeSpaces(file.text, end), start);
  const contentStart = Math.min(start + indentationAt(file.text, start).length, contentEnd);
  return [
    { start, end: contentStart, text: fitted(file, start, before, inner) },
    { start: contentEnd, end, text: fitted(file, start, after, inner) + fitted(file, start, '\n', outer) },
  ];
}

function removal(file: SourceFile, member: Node, members: readonly Node[], kept: readonly Node[]): TextEdit[] {
  const sharesLine = (from: Span, to: Span): boolean => !file.text.slice(from.end, to.start).includes('\n');
  let [first, last] = [members.indexOf(member), members.indexOf(member)];
  const at = (index: number): Node => members[index] ?? member;
  const goesToo = (index: number): boolean => index in members && !kept.includes(at(index));
  while (goesToo(first - 1) && sharesLine(at(first - 1), at(first))) first--;
  while (goesToo(last + 1) && sharesLine(at(last), at(last + 1))) last++;
  if (at(first) !== member) return [];

  const run = { start: member.start, end: at(last).end };
  const lines = ownLinesOf(file, { start: run.start, end: commaAfter(file, run) ?? run.end });
  if (lines) {
    const below = kept.find(({ start }) => start > member.start);
    const isItem = member.kind !== 'block' && !isEntry(member);
    const above = commentsHeading(file, member, below)
      .filter((comment) => !isItem || isSuppression(comment))
      .flatMap((comment) => ownLinesOf(file, comment) ?? [])
      .map((span) => ({ ...span, text: '' }));
    if (isItem) return [...above, ...deletion(file, lines)];
    const ofFile = commentsIn(file, lines).filter(({ text }) => directiveIn(text)?.isForWholeFile);
    return [...rescued(file, ofFile, lines.start), ...above, { ...lines, text: '' }];
  }
  const [previous, next] = [members[first - 1], members[last + 1]];
  if (next && sharesLine(run, next)) return deletion(file, { start: run.start, end: next.start });
  const closesLine = afterLineOf(file, run.end) !== undefined;
  if (previous && sharesLine(previous, run) && !closesLine)
    return deletion(file, { start: previous.end, end: run.end });
  const start = startsLine(file.text, run.start) ? run.start : beforeSpaces(file.text, run.start);
  return deletion(file, { start, end: commaAfter(file, run) ?? run.end });
}

/** The offset just past the comma that follows a member. */
function commaAfter(file: SourceFile, member: Span): number | undefined {
  const comma = /(?:\s|\/\*(?:(?!\*\/)[^])*\*\/|(?:#|\/\/)[^\n]*\n)*,/y;
  comma.lastIndex = member.end;
  return comma.test(file.text) ? comma.lastIndex : undefined;
}

function linesAdded(changes: MemberChanges, kept: readonly Node[], end: number, indentation: string): TextEdit[] {
  const { file, added } = changes;
  const endsInBlankLine = /\n[ \t]*\r?\n$/.test(file.text.slice(Math.max(end - 80, 0), end));
  return added.map(({ text, after, spaced }, index) => {
    const offset = (after && afterLineOf(file, after.end)) ?? end;
    const followsText = index > 0 || (kept.length > 0 && !(offset === end && endsInBlankLine));
    return insertedLines(file, offset, spaced && followsText ? `\n${text}` : text, indentation);
  });
}

function itemLinesAdded(
  container: ObjectConstructor | Tuple,
  changes: MemberChanges,
  kept: readonly Node[],
  end: number,
  indentation: string,
): TextEdit[] {
  const last = kept.at(-1);
  const lastHasComma = last !== undefined && commaAfter(changes.file, last) !== undefined;
  const needsCommas = container.kind === 'tuple' && changes.added.length > 0;
  const comma = needsCommas || lastHasComma ? ',' : '';
  const added = changes.added.map((addition) => ({ ...addition, text: addition.text + comma }));
  const lines = linesAdded({ ...changes, added }, kept, end, indentation);
  if (!needsCommas || !last || lastHasComma) return lines;
  // Nothing may follow a heredoc's closing marker on its line.
  const isHeredoc = nodesIn(last).some(
    ({ start, end }) => end === last.end && changes.file.text.startsWith('<<', start),
  );
  return [isHeredoc ? insertedLines(changes.file, end, ',', indentation) : insertion(last.end, ','), ...lines];
}
