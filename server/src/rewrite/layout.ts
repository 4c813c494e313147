// Restores the layout of `terraform fmt` (hclwrite/format.go) around edits, wherever the text had it before them.
import { inOrder, type TextEdit } from './apply';
import { Draft } from './draft';
import { beforeSpaces, indentationUnit, scanLines, startOfLine, startOfNextLine, startsLine, type Line } from './lines';

type Cell = 'equals' | 'comment';

/** The same change as edits that do not overlap, with blank lines, indentation and alignment put right. */
export function layOut(text: string, edits: readonly TextEdit[]): TextEdit[] {
  const draft = new Draft(text);
  const oldLines = scanLines(text);
  draft.apply(withoutOverlaps(edits));
  draft.apply(withoutOverlaps(spareBlankLines(draft)));
  draft.apply(spareFinalLineEnd(draft));
  const unit = indentationUnit(text);
  if (indentationEdits(text, oldLines, unit).length === 0) {
    draft.apply(indentationEdits(draft.text, scanLines(draft.text), unit));
  }
  for (const cell of ['equals', 'comment'] as const) draft.apply(realignment(draft, oldLines, cell));
  return draft.changes().map(({ start, end, text }) => ({ start, end, text }));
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

/** A line that opens brackets indents what follows by one level, however many it opens. */
function indentationEdits(text: string, lines: readonly Line[], unit: string): TextEdit[] {
  const edits: TextEdit[] = [];
  const levels: number[] = [];
  for (const { start, content, end, opens } of lines) {
    for (let closing = -opens; closing > 0 && levels.length > 0;) {
      const open = levels.pop() ?? 0;
      if (open > closing) levels.push(open - closing);
      closing -= open;
    }
    const wanted = unit.repeat(levels.length);
    if (content < end && text.slice(start, content) !== wanted) edits.push({ start, end: content, text: wanted });
    if (opens > 0) levels.push(opens);
  }
  return edits;
}

/** Aligns each run of cells unless one of them comes from a run that its author had left unaligned. */
function realignment(draft: Draft, oldLines: readonly Line[], cell: Cell): TextEdit[] {
  const unaligned = new Set<number | undefined>();
  for (const run of runsOf(oldLines, cell)) {
    if (alignmentEdits(draft.original, run).length > 0) for (const offset of run) unaligned.add(offset);
  }
  return runsOf(scanLines(draft.text), cell)
    .filter((run) => !run.some((offset) => unaligned.has(draft.originOf(offset))))
    .flatMap((run) => alignmentEdits(draft.text, run));
}

/** The offsets of one kind of cell, grouped by unbroken runs of lines that have it. */
function runsOf(lines: readonly Line[], cell: Cell): number[][] {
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

let graphemes: Intl.Segmenter | undefined;

function widthOf(text: string): number {
  if (/^[\t -~]*$/.test(text)) return text.length;
  return [...(graphemes ??= new Intl.Segmenter()).segment(text)].length;
}
