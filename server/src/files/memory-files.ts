import type { FileSource, FolderEntry } from './file-source';
import { child, isInside } from './paths';

/** Texts held in memory, laid over another source or standing alone. */
export class MemoryFiles implements FileSource {
  private readonly texts: Map<string, string>;

  constructor(
    texts: Iterable<readonly [path: string, text: string]> = [],
    private readonly below?: FileSource,
  ) {
    this.texts = new Map(texts);
  }

  set(path: string, text: string): void {
    this.texts.set(path, text);
  }

  /** Uncovers the file below, if there is one. */
  delete(path: string): void {
    this.texts.delete(path);
  }

  read(path: string): string | undefined {
    return this.texts.get(path) ?? this.below?.read(path);
  }

  bytes(path: string): Uint8Array | undefined {
    const text = this.texts.get(path);
    return text === undefined ? this.below?.bytes(path) : new TextEncoder().encode(text);
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    const below = this.below?.list(folder);
    const held = [...this.texts.keys()].filter((path) => path !== folder && isInside(folder, path));
    if (held.length === 0) return below;
    const entries = new Map(below?.map((entry) => [entry.name, entry]));
    for (const path of held) {
      const [name = '', ...deeper] = path.slice(child(folder, '').length).split('/');
      entries.set(name, { name, kind: deeper.length > 0 ? 'folder' : 'file' });
    }
    return [...entries.values()];
  }

  realPath(path: string): string {
    return this.below?.realPath(path) ?? path;
  }
}
