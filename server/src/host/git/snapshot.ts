import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { basename, child, dirname, relative } from '../../files/paths';
import { isReadByName } from '../../terraform/file-kinds';
import { conversionsOf, convertsLineEnds } from './checkout';
import { withCrlf } from './line-ends';
import { git, GitError } from './run';
import { entriesOfCommit } from './tree';

export interface StoredFile {
  readonly kind: 'file' | 'link';
  readonly repository: string;
  readonly id: string;
}

export type StoredEntry = StoredFile | { readonly kind: 'folder'; readonly names: string[] };

/** A file as a checkout writes it. */
export interface Content {
  readonly bytes: Buffer;
  /** Git would not record other line ends in the working file, and none are committed. */
  readonly hasLooseLineEnds: boolean;
}

/** A commit's tree and its submodules', by the absolute paths that a checkout gives them. */
export class CommitSnapshot {
  readonly entries = new Map<string, StoredEntry>();
  /** The top repository, then each submodule that is checked out. */
  readonly repositories: string[] = [];
  /** The submodules whose commit is not at hand, by path. Their folders are empty here. */
  readonly unreadSubmodules = new Map<string, { readonly commit: string; readonly isCheckedOut: boolean }>();
  /** By object id; null for an object that the repository lacks. */
  private readonly blobs = new Map<string, Buffer | null>();
  private readonly contents = new Map<string, Content | null>();

  private constructor(readonly top: string) {
    this.entries.set(top, { kind: 'folder', names: [] });
  }

  /** Takes over from `previous` the blobs that the two share. Rejects with GitError. */
  static async load(top: string, commit: string, previous?: CommitSnapshot): Promise<CommitSnapshot> {
    const snapshot = new CommitSnapshot(top);
    await snapshot.addTree(top, commit);
    const wanted: string[] = [];
    for (const [path, entry] of snapshot.entries) {
      if (!('id' in entry)) continue;
      const known = previous?.blobOf(entry);
      if (known) snapshot.blobs.set(entry.id, known);
      // Any other file is fetched once `file()` or the like has asked for it.
      if (entry.kind === 'link' || previous?.contents.has(path) || isReadByName(basename(path))) wanted.push(path);
    }
    await snapshot.fetch(wanted);
    return snapshot;
  }

  /** Whether a folder is the top of this repository, or of a submodule that the commit records. */
  covers(top: string): boolean {
    return this.repositories.includes(top) || this.unreadSubmodules.has(top);
  }

  /** Whether a submodule has gained the commit that it lacked. */
  async canReadMore(): Promise<boolean> {
    for (const [path, { commit }] of this.unreadSubmodules) {
      if (!existsSync(child(path, '.git'))) continue;
      if (await git(path, ['cat-file', '-e', commit]).catch(() => undefined)) return true;
    }
    return false;
  }

  /** Undefined until it has been fetched. */
  blobOf(file: StoredFile): Buffer | null | undefined {
    return this.blobs.get(file.id);
  }

  /** Undefined until it has been fetched, and null when git cannot give it. */
  contentOf(path: string): Content | null | undefined {
    return this.contents.get(path);
  }

  /** A few processes a repository, however many files there are, and one for each file that a filter must give. */
  async fetch(paths: readonly string[]): Promise<void> {
    for (const repository of this.repositories) {
      const files = new Map<string, StoredFile>();
      for (const path of paths) {
        const entry = this.entries.get(path);
        if (entry && 'id' in entry && entry.repository === repository) files.set(relative(repository, path), entry);
      }
      const ids = [...new Set([...files.values()].map(({ id }) => id))].filter((id) => !this.blobs.get(id));
      for (const [id, blob] of await readObjects(repository, ids)) this.blobs.set(id, blob);
      if (files.size > 0) await this.checkOut(repository, files);
    }
  }

  /** Attributes, settings and the index may change while the commit stays. True when a file's content is now another. */
  async refresh(): Promise<boolean> {
    const before = [...this.contents];
    await this.fetch(before.map(([path]) => path));
    return before.some(([path, content]) => !isDeepStrictEqual(content, this.contents.get(path)));
  }

  private async checkOut(repository: string, files: ReadonlyMap<string, StoredFile>): Promise<void> {
    const conversions = await conversionsOf(repository, [...files.keys()]);
    const converted = [...conversions].filter(([name, { lineEnds }]) => lineEnds !== 'kept' && !name.includes('\n'));
    const staged = await readObjects(
      repository,
      converted.map(([name]) => `:0:${name}`),
    );
    for (const [name, conversion] of conversions) {
      const id = files.get(name)?.id ?? '';
      const stored = this.blobs.get(id) ?? null;
      const bytes = stored && conversion.isFiltered ? await filtered(repository, id, name) : stored;
      const isConverted = stored !== null && convertsLineEnds(stored, conversion);
      this.contents.set(
        child(repository, name),
        bytes && {
          bytes: isConverted && conversion.wantsCrlf ? withCrlf(bytes) : bytes,
          hasLooseLineEnds: isConverted && ![stored, staged.get(`:0:${name}`)].some((blob) => blob?.includes('\r\n')),
        },
      );
    }
  }

  private async addTree(repository: string, commit: string): Promise<void> {
    const entries = await entriesOfCommit(repository, commit);
    this.repositories.push(repository);
    for (const { kind, path, id } of entries) {
      if (kind === 'submodule') await this.addSubmodule(child(repository, path), id);
      else this.add(child(repository, path), { kind, repository, id });
    }
  }

  private async addSubmodule(path: string, commit: string): Promise<void> {
    this.add(path, { kind: 'folder', names: [] });
    const isCheckedOut = existsSync(child(path, '.git'));
    try {
      if (isCheckedOut) return await this.addTree(path, commit);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
    }
    this.unreadSubmodules.set(path, { commit, isCheckedOut });
  }

  private add(path: string, entry: StoredEntry): void {
    this.entries.set(path, entry);
    const parent = this.entries.get(dirname(path));
    if (parent?.kind === 'folder') parent.names.push(basename(path));
    else this.add(dirname(path), { kind: 'folder', names: [basename(path)] });
  }
}

/** By the name that each was asked for; null for one that the repository lacks. */
export async function readObjects(repository: string, names: readonly string[]): Promise<Map<string, Buffer | null>> {
  const objects = new Map<string, Buffer | null>();
  if (names.length === 0) return objects;
  const output = await git(repository, ['cat-file', '--batch'], `${names.join('\n')}\n`);
  let at = 0;
  // Each answer is "ID TYPE SIZE", a newline, the bytes and a newline; or the line "NAME missing".
  for (const name of names) {
    const start = output.indexOf('\n', at) + 1;
    const size = / (\d+)\n$/.exec(output.toString('latin1', at, start))?.[1];
    objects.set(name, size === undefined ? null : output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return objects;
}

/** The batch mode reports sizes from before the filter, so each of these rare files takes a process. */
function filtered(repository: string, id: string, name: string): Promise<Buffer | null> {
  return git(repository, ['cat-file', '--filters', `--path=${name}`, id]).catch(() => null);
}
