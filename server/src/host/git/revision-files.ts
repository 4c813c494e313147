import { type FileSource, type FolderEntry, UnreadableFile } from '../../files/file-source';
import { ancestors, basename, child, dirname, isInside, resolve } from '../../files/paths';
import { isInstalled } from '../../terraform/file-kinds';
import { quietly, withWorkingLineEnds } from '../baseline-text';
import { decode } from '../decode';
import { byName } from '../disk';
import { gitRecords } from './run';
import type { Snapshot, StoredEntry, StoredFile } from './snapshot';

/** Linux's limit. */
const MAX_LINKS = 40;

/**
 * A commit's files under the working tree's paths. What git does not keep (ignored files, `.terraform/`, anything
 * outside the repository) comes from the working files.
 *
 * Reading never runs git. Where only git could answer, the working file stands in, so that nothing looks edited, and
 * the question waits for `settle`.
 */
export class RevisionFiles implements FileSource {
  /** The working files that git tracks or would track. */
  private versioned = new Set<string>();
  private readonly unfetched = new Map<string, string | undefined>();
  /** Working files that the commit lacks and that we take to be ignored, though they may just be newer than `versioned`. */
  private readonly presumedIgnored = new Set<string>();
  private hasNewPresumptions = false;
  private readonly realFolders = new Map<string, string>();

  constructor(
    readonly snapshot: Snapshot,
    private readonly working: FileSource,
    private readonly onQuestion: () => void,
  ) {}

  read(path: string): string | undefined {
    const real = this.follow(path);
    const entry = this.entryAt(real);
    if (!entry) return this.isAdded(real) ? undefined : this.readUnversioned(real);
    return entry.kind === 'file' ? this.readStored(real, entry) : undefined;
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    const real = this.follow(folder);
    const entry = this.entryAt(real);
    if (entry ? entry.kind !== 'folder' : this.isAdded(real)) return undefined;
    const stored = entry?.kind === 'folder' ? entry.names.filter((name) => !isInstalled(`/${name}`)) : undefined;
    const unversioned = (stored ? quietly(() => this.working.list(real)) : this.working.list(real))?.filter(
      ({ name }) => {
        const path = child(real, name);
        return (isInstalled(path) || !this.snapshot.entries.has(path)) && !this.versioned.has(path);
      },
    );
    if (!stored) return unversioned;
    return [...stored.map((name) => ({ name, kind: this.kindOf(child(real, name)) })), ...(unversioned ?? [])].sort(
      byName,
    );
  }

  realPath(path: string): string {
    const real = quietly(() => this.follow(path));
    if (real === undefined) return path;
    return this.snapshot.entries.has(real) ? real : this.working.realPath(real);
  }

  /** Whether the working file at this path, if there is one, stands for the baseline's. */
  borrows(path: string): boolean {
    const real = this.working.realPath(path);
    return !this.entryAt(real) && !this.isAdded(real);
  }

  /** Puts the waiting questions to git. True when an answer given earlier has turned out wrong. */
  async settle(): Promise<boolean> {
    const standIns = [...this.unfetched];
    this.unfetched.clear();
    await this.snapshot.fetch(standIns.map(([path]) => path));
    const wasAdded = this.hasNewPresumptions && (await this.listVersioned());
    return wasAdded || standIns.some(([path, text]) => quietly(() => this.read(path)) !== text);
  }

  /** Asks git which working files it does not ignore. True when that changes an answer given earlier. */
  async listVersioned(): Promise<boolean> {
    this.hasNewPresumptions = false;
    const versioned = new Set<string>();
    for (const repository of this.snapshot.repositories) {
      const names = await gitRecords(repository, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
      for (const name of names) if (!isInstalled(`/${name}`)) versioned.add(child(repository, name));
    }
    this.versioned = versioned;
    const mistaken = [...this.presumedIgnored].filter((path) => this.isAdded(path));
    for (const path of mistaken) this.presumedIgnored.delete(path);
    return mistaken.length > 0;
  }

  private entryAt(real: string): StoredEntry | undefined {
    return isInstalled(real) ? undefined : this.snapshot.entries.get(real);
  }

  /** For a path that the commit lacks. Git lists a new link or submodule, not the files below it. */
  private isAdded(real: string): boolean {
    if (isInstalled(real)) return false;
    return ancestors(real).some((path) => this.versioned.has(path) && !this.snapshot.repositories.includes(path));
  }

  private readUnversioned(real: string): string | undefined {
    const text = this.working.read(real);
    if (
      text !== undefined &&
      isInside(this.snapshot.top, real) &&
      !isInstalled(real) &&
      !this.presumedIgnored.has(real)
    ) {
      this.presumedIgnored.add(real);
      this.hasNewPresumptions = true;
      this.onQuestion();
    }
    return text;
  }

  private readStored(real: string, file: StoredFile): string | undefined {
    const blob = this.snapshot.blobOf(file);
    if (blob === null) throw new UnreadableFile('git cannot give its content at the baseline');
    if (blob) return withWorkingLineEnds(decode(blob), real, this.working);
    const standIn = this.working.read(real);
    this.unfetched.set(real, standIn);
    this.onQuestion();
    return standIn;
  }

  private kindOf(path: string): FolderEntry['kind'] {
    const kind = this.snapshot.entries.get(path)?.kind;
    if (kind !== 'link') return kind === 'file' ? 'file' : 'folder';
    return quietly(() => this.snapshot.entries.get(this.follow(path))?.kind === 'folder' || this.isWorkingFolder(path))
      ? 'folder'
      : 'file';
  }

  private isWorkingFolder(link: string): boolean {
    const real = this.follow(link);
    return !this.snapshot.entries.has(real) && this.working.list(real) !== undefined;
  }

  /** Resolves links as the commit has them, and outside the repository as the disk has them. */
  private follow(path: string, links = 0): string {
    if (links > MAX_LINKS) throw new UnreadableFile('it is a loop of symbolic links');
    const parent = dirname(path);
    if (parent === path || parent === '') return path;
    const folder = this.realFolders.get(parent) ?? this.follow(parent, links);
    this.realFolders.set(parent, folder);
    const located = child(folder, basename(path));
    if (!isInside(this.snapshot.top, located)) return this.working.realPath(located);
    const entry = this.entryAt(located);
    if (entry?.kind === 'unavailable') throw new UnreadableFile(entry.reason);
    if (entry?.kind !== 'link') return located;
    return this.follow(resolve(folder, this.snapshot.blobOf(entry)?.toString() ?? basename(path)), links + 1);
  }
}
