// Restores the layout of `terraform fmt` (hclwrite/format.go) around edits, wherever the text had it before them.
import { cached } from '../text/caching';
import { graphemesOf, isPlainAscii } from '../text/graphemes';
import { inOrder, type TextEdit } from './apply';
import { Draft } from './draft';
import {
  beforeSpaces,
  indentationUnit,
  indexOfLineAt,
  scanLines,
  startOfLine,
  startOfNextLine,
  startsLine,
  type LayoutLine,
} from './lines';

type Cell = 'equals' | 'comment';

/** The same change as edits that do not overlap, with blank lines, indentation and alignment put right. */
export function layOut(file: { readonly text: string }, edits: readonly TextEdit[]): TextEdit[] {
  const { lines, unit, levels } = layoutOf(file);
  const [first, last] = surroundingsOf(lines, edits);
  const start = lines[first]?.start ?? 0;
  const text = file.text.slice(start, lines[last + 1]?.start);
  const draft = new Draft(text);
  draft.apply(withoutOverlaps(shifted(edits, -start)));
  draft.apply(withoutOverlaps(spareBlankLines(draft)));
  draft.apply(spareFinalLineEnd(draft));
  const around = levels?.[first];
  if (around) {
    const edited = scanLines(draft.text);
    draft.apply(indentationEdits(draft.text, edited, unit, levelsOf(edited, around)));
  }
  const oldLines = scanLines(text);
  for (const cell of ['equals', 'comment'] as const) draft.apply(realignment(draft, oldLines, cell));
  return shifted(draft.changes(), start);
}

/** `levels` has what is open at each line, unless the file is not indented as `terraform fmt` would. */
export const layoutOf = cached(({ text }: { readonly text: string }) => {
  const [lines, unit] = [scanLines(text), indentationUnit(text)];
  const levels = levelsOf(lines, []);
  return { lines, unit, levels: indentationEdits(text, lines, unit, levels).length === 0 ? levels : undefined };
});

/** The first and last line that edits can affect. Laying out a whole file for each of its fixes would be slow. */
function surroundingsOf(lines: readonly LayoutLine[], edits: readonly TextEdit[]): [first: number, last: number] {
  // Such a line ends every run of aligned cells, and of blank lines.
  const isBoundary = (line: LayoutLine | undefined): boolean =>
    !line || (line.content < line.end && line.equals === undefined && line.comment === undefined);
  let first = indexOfLineAt(lines, Math.min(...edits.map(({ start }) => start))) - 1;
  let last = indexOfLineAt(lines, Math.max(...edits.map(({ end }) => end))) + 1;
  while (!isBoundary(lines[first])) first--;
  while (!isBoundary(lines[last])) last++;
  return [Math.max(first, 0), last];
}

function shifted(edits: readonly TextEdit[], by: number): TextEdit[] {
  return edits.map(({ start, end, text }) => ({ start: start + by, end: end + by, text }));
}

/** A deletion gives way to what other edits write inside it. Other overlaps stay, for `applyEdits` to refuse. */
function withoutOverlaps(edits: readonly TextEdit[]): TextEdit[] {
  const merged: TextEdit[] = [];
  for (const edit of inOrder(edits)) {
    const last = merged.at(-1);
    if (last && edit.start < last.end && (last.text === '' || edit.text === '' || edit.start === edit.end)) {
      merged[merged.length - 1] = { start: last.start, end: Math.max(last.end, edit.end), text: last.text + edit.text };
    } else merged.push(edit);
  }
  return merged;
}

/** Where whole lines went, a blank line may now be doubled, or stand first or last in its body. */
function spareBlankLines(draft: Draft): TextEdit[] {
  const { text } = draft;
  return draft.changes().flatMap(({ at, text: written }) => {
    if (written !== '' || startOfLine(text, at) !== at) return [];
    const above = { start: startOfLine(text, Math.max(at - 1, 0)), end: at, text: '' };
    const below = { start: at, end: startOfNextLine(text, at), text: '' };
    const [before = '', after = ''] = [above, below].map(({ start, end }) => text.slice(start, end).trim());
    if (at < text.length && after === '' && (before === '' || /[{[(]$/.test(before))) return [below];
    return at > 0 && before === '' && /^(?:[}\])]|$)/.test(after) ? [above] : [];
  });
}

function spareFinalLineEnd({ text, original }: Draft): TextEdit[] {
  if (original === '' || original.endsWith('\n') || !text.endsWith('\n')) return [];
  const start = text.length - (text.endsWith('\r\n') ? 2 : 1);
  // A heredoc's closing marker needs its line end.
  const last = scanLines(text).at(-2);
  return last && text.slice(last.start, last.end).includes('\n') ? [] : [{ start, end: text.length, text: '' }];
}

/** For each level of indentation, how many brackets the line that began it left open. */
type Levels = readonly number[];

/** Those at the start of each line. A line that opens brackets indents what follows by one level, however many. */
function levelsOf(lines: readonly LayoutLine[], around: Levels): Levels[] {
  let levels = around;
  return lines.map(({ opens }) => {
    const atStart = levels;
    levels = opens > 0 ? [...levels, opens] : closed(levels, -opens);
    return atStart;
  });
}

function closed(levels: Levels, brackets: number): Levels {
  const open = levels.at(-1);
  if (brackets <= 0 || open === undefined) return levels;
  return open > brackets ? levels.with(-1, open - brackets) : closed(levels.slice(0, -1), brackets - open);
}

function indentationEdits(
  text: string,
  lines: readonly LayoutLine[],
  unit: string,
  levels: readonly Levels[],
): TextEdit[] {
  return lines.flatMap(({ start, content, end, opens }, at) => {
    const wanted = unit.repeat(closed(levels[at] ?? [], -opens).length);
    return content < end && text.slice(start, content) !== wanted ? { start, end: content, text: wanted } : [];
  });
}

/** Aligns each run of cells unless one of them comes from a run that its author had left unaligned. */
function realignment(draft: Draft, oldLines: readonly LayoutLine[], cell: Cell): TextEdit[] {
  const wasAligned = new Map<number | undefined, boolean>();
  for (const run of runsOf(oldLines, cell)) {
    const isAligned = alignmentEdits(draft.original, run).length === 0;
    for (const offset of run) wasAligned.set(offset, isAligned);
  }
  const lines = scanLines(draft.text);
  // A value that now spans lines has left its run.
  const loose = lines.flatMap(({ openEquals }) => openEquals ?? []).filter((at) => wasAligned.get(draft.originOf(at)));
  return [...runsOf(lines, cell), ...loose.map((offset) => [offset])]
    .filter((run) => !run.some((offset) => wasAligned.get(draft.originOf(offset)) === false))
    .flatMap((run) => alignmentEdits(draft.text, run));
}

/** The offsets of one kind of cell, grouped by unbroken runs of lines that have it. */
function runsOf(lines: readonly LayoutLine[], cell: Cell): number[][] {
  const runs: number[][] = [];
  let run: number[] | undefined;
  for (const { [cell]: offset } of lines) {
    if (offset === undefined) run = undefined;
    else if (run) run.push(offset);
    else runs.push((run = [offset]));
  }
  return runs;
}

function alignmentEdits(text: string, run: readonly number[]): TextEdit[] {
  const cells = run.map((end) => {
    const start = beforeSpaces(text, end);
    return { start, end, column: startsLine(text, end) ? 0 : widthOf(text.slice(startOfLine(text, end), start)) };
  });
  const widest = cells.reduce((most, { column }) => Math.max(most, column), 0);
  return cells
    .map(({ start, end, column }) => ({ start, end, text: ' '.repeat(widest - column + 1) }))
    .filter((edit) => text.slice(edit.start, edit.end) !== edit.text);
}

function widthOf(text: string): number {
  return isPlainAscii(text) ? text.length : graphemesOf(text).length;
}
