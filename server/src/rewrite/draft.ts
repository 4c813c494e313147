import { applyEdits, inOrder, type TextEdit } from './apply';

const NEW = -1;

/** A text under several rounds of edits, which can be told as one round against the original. */
export class Draft {
  text: string;
  /** For each character, its offset in the original. */
  private origins: Int32Array;

  constructor(readonly original: string) {
    this.text = original;
    this.origins = new Int32Array(original.length).map((_, offset) => offset);
  }

  apply(edits: readonly TextEdit[]): void {
    if (edits.length === 0) return;
    this.text = applyEdits(this.text, edits);
    const origins = new Int32Array(this.text.length).fill(NEW);
    let [read, written] = [0, 0];
    for (const edit of inOrder(edits)) {
      origins.set(this.origins.subarray(read, edit.start), written);
      written += edit.start - read + edit.text.length;
      read = edit.end;
    }
    origins.set(this.origins.subarray(read), written);
    this.origins = origins;
  }

  /** Undefined for a character that an edit wrote. */
  originOf(offset: number): number | undefined {
    const origin = this.origins[offset];
    return origin === NEW ? undefined : origin;
  }

  /** The edits so far, against the original; `at` is where each one's text starts in the draft. */
  changes(): (TextEdit & { readonly at: number })[] {
    const changes = [];
    let [expected, at] = [0, 0];
    for (let offset = 0; offset <= this.text.length; offset++) {
      const origin = this.origins[offset] ?? this.original.length;
      if (origin === NEW) continue;
      const isChanged = origin !== expected || offset !== at;
      if (isChanged) changes.push({ start: expected, end: origin, text: this.text.slice(at, offset), at });
      [expected, at] = [origin + 1, offset + 1];
    }
    return changes;
  }
}
