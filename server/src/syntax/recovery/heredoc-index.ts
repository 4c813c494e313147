interface MarkerLine {
  readonly end: number;
  readonly closes: boolean;
}

/** A line that holds only a marker, or that ends by opening a heredoc as a value. */
const MARKER_LINE = /(?:^[ \t]*([\p{ID_Continue}-]+)[ \t]*|[=(,][ \t]*<<-?([\p{ID_Continue}-]+))$/gmu;

/** Finds where heredocs end without reading each to the end of the file. Ask in the order of the text. */
export class HeredocIndex {
  /** By marker, last in the text first. */
  private readonly pending = new Map<string, MarkerLine[]>();

  constructor(text: string) {
    for (const match of [...text.matchAll(MARKER_LINE)].reverse()) {
      const marker = match[1] ?? match[2] ?? '';
      const lines = this.pending.get(marker) ?? [];
      lines.push({ end: match.index + match[0].length, closes: match[1] !== undefined });
      this.pending.set(marker, lines);
    }
  }

  /** Undefined if no marker follows, or if the next one belongs to a later heredoc. */
  endOf(marker: string, opening: number): number | undefined {
    const lines = this.pending.get(marker) ?? [];
    while ((lines.at(-1)?.end ?? Infinity) <= opening) lines.pop();
    const next = lines.at(-1);
    return next?.closes ? next.end : undefined;
  }
}
