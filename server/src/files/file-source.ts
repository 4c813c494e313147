/**
 * The one way the analysis sees files: the disk, the editor's buffers, a git revision or a test's strings.
 * Paths are absolute and normalised, with forward slashes and a lower-case drive letter (see paths.ts).
 */
export interface FileSource {
  /** The text without any byte order mark; undefined when there is no such file. Throws UnreadableFile. */
  read(path: string): string | undefined;
  /** The file as `file()` and `filebase64()` get it, byte for byte; undefined when there is none. Throws UnreadableFile. */
  bytes(path: string): Uint8Array | undefined;
  /** A folder's entries, with symbolic links followed; undefined when there is no such folder. Throws UnreadableFile. */
  list(folder: string): readonly FolderEntry[] | undefined;
  /** The path with symbolic links resolved; the path itself when it has none or does not exist. */
  realPath(path: string): string;
}

export interface FolderEntry {
  readonly name: string;
  readonly kind: 'file' | 'folder';
  /** It is a symbolic link, where the source can tell at no cost. */
  readonly isLink?: true;
}

/** The message names the cause, such as "permission denied" or "it is a loop of symbolic links". */
export class UnreadableFile extends Error {
  /** For a message that stands at the file, or after its name. */
  get sentence(): string {
    return `Cannot be read: ${this.message}.`;
  }
}
