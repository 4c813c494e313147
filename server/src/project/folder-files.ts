import type { ReadableFiles } from '../expressions/context';
import type { FolderEntry } from '../files/file-source';
import { isInsideAny, resolve } from '../files/paths';
import { isConfigurationFile, isSkippedFolder, isVarFile } from '../terraform/file-kinds';
import { obtain } from '../text/caching';
import type { Loader } from './loader';

/** How many folders deep a path that is only partly known is looked for. */
const FOLDER_DEPTH = 3;

/** The files that `file()` and its kin read from some folder. */
export class FolderFiles implements ReadableFiles {
  private readonly contents = new Map<string, ReturnType<ReadableFiles['read']>>();
  private readonly searches = new Map<string, readonly string[]>();

  constructor(
    private readonly loader: Loader,
    /** Where a relative path starts. With several, the first that has the file. */
    private readonly starts: readonly string[],
    private readonly readable: readonly string[],
    /** The files and folders that were looked at, present or not. */
    readonly pathsRead = new Set<string>(),
  ) {}

  /** Those that have been read. */
  protected get pathsAsWritten(): string[] {
    return [...this.contents.keys()];
  }

  read(written: string): ReturnType<ReadableFiles['read']> {
    if (!this.contents.has(written)) {
      const tried = this.allowed(written).map((path) => ({ path, bytes: this.loader.bytes(path) }));
      const { path, bytes } = tried.find((each) => each.bytes !== null) ?? tried[0] ?? {};
      this.contents.set(written, bytes && path ? { path, bytes } : bytes === null ? null : undefined);
    }
    return this.contents.get(written);
  }

  /** A var file counts only where the path asks for one. */
  matching(start: string, end: string): readonly string[] {
    return obtain(this.searches, JSON.stringify([start, end]), () =>
      this.filesBelow(start.slice(0, start.lastIndexOf('/') + 1), 0).filter(
        (path) => path.startsWith(start) && `/${path}`.endsWith(end) && (isVarFile(end) || !isVarFile(path)),
      ),
    );
  }

  private allowed(written: string): string[] {
    return (written.startsWith('~') ? [] : this.starts).flatMap((start) => {
      const path = resolve(start, written);
      const real = this.loader.files.realPath(path);
      if (!isInsideAny([...this.starts, ...this.readable], real)) return [];
      this.pathsRead.add(path).add(real);
      return path;
    });
  }

  /** As the configuration would write them. Terraform's own files are compared by what they declare. */
  private filesBelow(written: string, depth: number): string[] {
    const folders = this.allowed(written || '.');
    const namesOf = (kind: FolderEntry['kind']): string[] => [
      ...new Set(folders.flatMap((folder) => this.loader.namesIn(folder, kind))),
    ];
    const files = namesOf('file').filter((name) => !isConfigurationFile(name));
    return [
      ...files.map((name) => written + name),
      ...(depth < FOLDER_DEPTH ? namesOf('folder') : [])
        .filter((name) => !name.startsWith('.') && !isSkippedFolder(name))
        .flatMap((name) => this.filesBelow(`${written}${name}/`, depth + 1)),
    ];
  }
}
