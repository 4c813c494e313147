import type * as lsp from 'vscode-languageserver';
import { linesOf, type Edit, type Location, type Position, type Range } from '../analysis';
import { BYTE_ORDER_MARK } from '../text/byte-order-mark';
import type { Buffers, OpenFile } from './buffers';
import type { Uris } from './uris';

/** Converts places and edits. The protocol counts from 0, and a client may count a byte order mark as a column. */
export class Coordinates {
  constructor(
    private readonly uris: Uris,
    private readonly buffers: Buffers,
  ) {}

  positionIn(file: OpenFile, { line, character }: lsp.Position): Position {
    return { line: line + 1, column: Math.max(1, character + 1 - (line === 0 ? markWidth(file) : 0)) };
  }

  range({ start, end }: Range, file: OpenFile | undefined): lsp.Range {
    const convert = ({ line, column }: Position): lsp.Position => ({
      line: line - 1,
      character: column - 1 + (line === 1 ? markWidth(file) : 0),
    });
    return { start: convert(start), end: convert(end) };
  }

  location({ file, range }: Location): lsp.Location {
    const open = this.buffers.bufferOf(file);
    return { uri: open?.document.uri ?? this.uris.uriOf(file), range: this.range(range, open) };
  }

  /** Undefined when a file no longer has the text that the edits were made for. */
  workspaceEdit(edits: readonly Edit[], versioned: boolean): lsp.WorkspaceEdit | undefined {
    const documents = new Map<string, lsp.TextDocumentEdit & { edits: lsp.TextEdit[] }>();
    for (const edit of edits) {
      const { path, text } = edit.file;
      const { uri, range } = this.location({ file: path, range: linesOf(edit.file).rangeOf(edit) });
      let document = documents.get(uri);
      if (!document) {
        if (this.buffers.read(path) !== text) return undefined;
        document = { textDocument: { uri, version: this.buffers.get(uri)?.document.version ?? null }, edits: [] };
        documents.set(uri, document);
      }
      document.edits.push({ range, newText: edit.text });
    }
    if (versioned) return { documentChanges: [...documents.values()] };
    return { changes: Object.fromEntries([...documents].map(([uri, document]) => [uri, document.edits])) };
  }
}

export function overlap(a: lsp.Range, b: lsp.Range): boolean {
  return !isBefore(a.end, b.start) && !isBefore(b.end, a.start);
}

function isBefore(a: lsp.Position, b: lsp.Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}

function markWidth(file: OpenFile | undefined): number {
  return file?.document.getText().startsWith(BYTE_ORDER_MARK) ? 1 : 0;
}
