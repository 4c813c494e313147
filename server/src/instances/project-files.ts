import type { ReadableFiles } from '../expressions/context';
import { isInside, resolve } from '../files/paths';
import { isConfigurationFile, isVarFile } from '../terraform/file-kinds';
import type { Project } from './evaluation';

/** How many folders deep a path that is only partly known is looked for. */
const FOLDER_DEPTH = 3;

/** The files that one evaluation reads through `file()` and its kin. */
export class ProjectFiles implements ReadableFiles {
  /** The files and folders that were looked at, present or not. */
  readonly pathsRead = new Set<string>();
  private readonly contents = new Map<string, ReturnType<ReadableFiles['read']>>();
  private readonly searches = new Map<string, { start: string; end: string; found: readonly string[] }>();

  constructor(private readonly project: Project) {}

  read(written: string): ReturnType<ReadableFiles['read']> {
    if (!this.contents.has(written)) {
      const path = this.allowed(written);
      const bytes = path === undefined ? undefined : this.project.loader.bytes(path);
      this.contents.set(written, bytes && path ? { path, bytes } : bytes === null ? null : undefined);
    }
    return this.contents.get(written);
  }

  matching(start: string, end: string): readonly string[] {
    const key = JSON.stringify([start, end]);
    let search = this.searches.get(key);
    if (!search) {
      const below = this.filesBelow(start.slice(0, start.lastIndexOf('/') + 1), 0);
      const found = below.filter((path) => path.startsWith(start) && `/${path}`.endsWith(end));
      this.searches.set(key, (search = { start, end, found }));
    }
    return search.found;
  }

  /** Whether another revision has the same answer to all that was asked of this one. */
  agreesWith(other: ProjectFiles): boolean {
    const isSame = (left: Uint8Array | undefined, right: Uint8Array | undefined): boolean =>
      left && right ? Buffer.compare(left, right) === 0 : left === right;
    return (
      [...this.contents].every(([path, file]) => isSame(file?.bytes, other.read(path)?.bytes)) &&
      [...this.searches.values()].every(({ start, end, found }) => String(found) === String(other.matching(start, end)))
    );
  }

  private allowed(written: string): string | undefined {
    const { root, loader, readableFolders } = this.project;
    if (written.startsWith('~')) return undefined;
    const path = resolve(root.workingFolder, written);
    const real = loader.files.realPath(path);
    if (![root.workingFolder, ...readableFolders].some((folder) => isInside(folder, real))) return undefined;
    this.pathsRead.add(path).add(real);
    return path;
  }

  /** As the configuration would write them. Terraform's own files are compared by what they declare. */
  private filesBelow(written: string, depth: number): string[] {
    const { loader } = this.project;
    const folder = this.allowed(written || '.');
    if (folder === undefined) return [];
    const files = loader.namesIn(folder, 'file').filter((name) => !isConfigurationFile(name) && !isVarFile(name));
    const folders = depth < FOLDER_DEPTH ? loader.namesIn(folder, 'folder') : [];
    return [
      ...files.map((name) => written + name),
      ...folders
        .filter((name) => !name.startsWith('.') && name !== 'node_modules')
        .flatMap((name) => this.filesBelow(`${written}${name}/`, depth + 1)),
    ];
  }
}
