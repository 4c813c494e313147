import type { TextDocument } from 'vscode-languageserver-textdocument';
import { paths, type FileSource, type FolderEntry } from '../analysis';
import { hasByteOrderMark, refuseIfTooLarge } from '../host/decode';
import { quietly } from '../host/quietly';
import { BYTE_ORDER_MARK, withoutMark } from '../text/byte-order-mark';

export interface OpenFile {
  readonly path: string;
  /** Differs from `path` for a symbolic link. */
  readonly realPath: string;
  readonly document: TextDocument;
  /** Its text was the disk's when it was last edited or saved. */
  readonly seemsSaved: boolean;
}

/**
 * The editor's open files laid over the disk. A tab outlives its file, so only unsaved edits make a file exist.
 * It remembers what the analysis looked at, since only that matters.
 */
export class Buffers implements FileSource {
  /** By URI, the last edited last. */
  private readonly open = new Map<string, OpenFile>();
  private readonly consulted = new Set<string>();
  /** From a file to the symbolic links that it was read through. */
  private readonly links = new Map<string, Set<string>>();
  /** The URIs with unsaved edits, from a client that tells us. */
  private unsaved?: ReadonlySet<string>;

  constructor(
    private readonly disk: FileSource,
    private readonly onFolderUsed: (folder: string) => void,
  ) {}

  /** The last edited first. */
  get files(): OpenFile[] {
    return [...this.open.values()].reverse();
  }

  get(uri: string): OpenFile | undefined {
    return this.open.get(uri);
  }

  set(path: string, document: TextDocument): void {
    const realPath = this.open.get(document.uri)?.realPath ?? this.disk.realPath(path);
    this.open.delete(document.uri);
    const saved = quietly(() => this.disk.read(path));
    const seemsSaved = saved !== undefined && shows(document.getText(), saved);
    this.open.set(document.uri, { path, realPath, document, seemsSaved });
  }

  saved(uri: string): void {
    const file = this.open.get(uri);
    if (file) this.open.set(uri, { ...file, seemsSaved: true });
  }

  /** Gives the files for which that is news. */
  setUnsaved(uris: readonly string[]): OpenFile[] {
    const before = new Set(this.files.filter((file) => this.isUnsaved(file)));
    this.unsaved = new Set(uris);
    return this.files.filter((file) => this.isUnsaved(file) !== before.has(file));
  }

  delete(uri: string): void {
    this.open.delete(uri);
  }

  /** The buffer that stands for a path: its own, or that of another name for the same file. */
  bufferOf(path: string, realPath = this.disk.realPath(path)): OpenFile | undefined {
    const { files } = this;
    return files.find((file) => file.path === path) ?? files.find((file) => file.realPath === realPath);
  }

  /** Every path whose text changes when this one's does. */
  namesOf(path: string): string[] {
    const realPath = this.disk.realPath(path);
    return [...new Set([path, realPath, ...(this.links.get(realPath) ?? [])])];
  }

  /** Whether the analysis has asked for this path, found or not, or for anything below it. */
  wasConsulted(path: string): boolean {
    return this.consulted.has(path);
  }

  read(path: string): string | undefined {
    const buffer = this.lookUp(path);
    if (!buffer) return this.disk.read(path);
    const isUnsaved = this.isUnsaved(buffer);
    const saved = isUnsaved ? quietly(() => this.disk.read(path)) : this.disk.read(path);
    // Where the two differ, places must fit the text on the screen, even if the editor has yet to reload it.
    const text = buffer.document.getText();
    if (saved === undefined) return isUnsaved ? withoutMark(text) : undefined;
    return shows(text, saved) ? saved : withoutMark(text);
  }

  /** False for a folder, and for a file that is deleted. */
  canRead(path: string): boolean {
    return quietly(() => this.read(path)) !== undefined;
  }

  bytes(path: string): Uint8Array | undefined {
    const buffer = this.lookUp(path);
    if (!buffer || !this.isUnsaved(buffer)) return this.disk.bytes(path);
    const [text, saved] = [buffer.document.getText(), quietly(() => this.disk.bytes(path))];
    // An editor hides a file's byte order mark, and writes it back.
    const bytes = Buffer.from(saved && hasByteOrderMark(saved) ? BYTE_ORDER_MARK + withoutMark(text) : text);
    refuseIfTooLarge(bytes.length);
    return bytes;
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    this.consult(folder, folder);
    const onDisk = this.disk.list(folder);
    const unsaved = new Set<string>();
    for (const file of this.open.values()) {
      if (paths.dirname(file.path) === folder && this.isUnsaved(file)) unsaved.add(paths.basename(file.path));
    }
    for (const entry of onDisk ?? []) unsaved.delete(entry.name);
    if (unsaved.size === 0) return onDisk;
    return [...(onDisk ?? []), ...[...unsaved].map((name) => ({ name, kind: 'file' as const }))];
  }

  realPath(path: string): string {
    return this.disk.realPath(path);
  }

  /** For a file that is read past the buffers, so that its changes are heard of. */
  noteRead(path: string): void {
    this.lookUp(path);
  }

  private isUnsaved({ document, seemsSaved }: OpenFile): boolean {
    return this.unsaved?.has(document.uri) ?? !seemsSaved;
  }

  /** Notes that the analysis has asked for a path, and gives its buffer. */
  private lookUp(path: string): OpenFile | undefined {
    const realPath = this.disk.realPath(path);
    if (realPath !== path) this.links.set(realPath, (this.links.get(realPath) ?? new Set<string>()).add(path));
    for (const name of new Set([path, realPath])) this.consult(name, paths.dirname(name));
    return this.bufferOf(path, realPath);
  }

  private consult(path: string, folder: string): void {
    if (!this.consulted.has(path)) for (const above of paths.ancestors(path)) this.consulted.add(above);
    this.onFolderUsed(folder);
  }
}

/** Whether a buffer is what opening the saved text gives. An editor makes mixed line ends all of one kind. */
function shows(buffer: string, saved: string): boolean {
  const text = withoutMark(buffer);
  if (text === saved) return true;
  const isMixed = saved.includes('\r\n') && /(?<!\r)\n/.test(saved);
  return isMixed && text.replaceAll('\r\n', '\n') === saved.replaceAll('\r\n', '\n');
}
