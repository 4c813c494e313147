import type { FileSource, FolderEntry } from '../files/file-source';
import { dirname, isInside, relative, resolve } from '../files/paths';
import { isInstalled } from '../terraform/file-kinds';
import { quietly } from './quietly';

/**
 * An earlier copy of a folder, under that folder's paths. A path that leads out of the folder, such as
 * `../modules/nodes`, is taken from beside the copy where that has it, and otherwise from the working files.
 */
export class FolderBaseline implements FileSource {
  constructor(
    private readonly files: FileSource,
    private readonly folder: string,
    private readonly copy: string,
    /** Files named on the command line: both sides get them unless the copy has its own. */
    private readonly sharedFiles: readonly string[] = [],
  ) {}

  read(path: string): string | undefined {
    return this.files.read(this.inCopy(path)) ?? (this.isShared(path) ? this.files.read(path) : undefined);
  }

  bytes(path: string): Uint8Array | undefined {
    return this.files.bytes(this.inCopy(path)) ?? (this.isShared(path) ? this.files.bytes(path) : undefined);
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    const entries = this.files.list(this.inCopy(folder));
    if (!entries) return this.isShared(folder) ? this.files.list(folder) : undefined;
    const installed = quietly(() => this.files.list(folder))?.filter(
      ({ name }) => isInstalled(`/${name}`) && !entries.some((entry) => entry.name === name),
    );
    return [...(installed ?? []), ...entries];
  }

  realPath(path: string): string {
    const real = this.files.realPath(this.inCopy(path));
    const realCopy = this.files.realPath(this.copy);
    if (!isInside(realCopy, real)) return this.files.realPath(path);
    return resolve(this.files.realPath(this.folder), relative(realCopy, real));
  }

  private inCopy(path: string): string {
    const realFolder = this.files.realPath(this.folder);
    return resolve(this.copy, relative(isInside(realFolder, path) ? realFolder : this.folder, path));
  }

  /** A file that is missing from a folder that the copy has was added since; it is not borrowed. */
  private isShared(path: string): boolean {
    if (isInstalled(path) || this.sharedFiles.includes(path)) return true;
    if (isInside(this.folder, path)) return false;
    return quietly(() => this.files.list(this.inCopy(dirname(path)))) === undefined || this.isFolder(path);
  }

  private isFolder(path: string): boolean {
    return quietly(() => this.files.list(path)) !== undefined;
  }
}
