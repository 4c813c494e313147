import { existsSync } from 'node:fs';
import { basename, child, dirname } from '../../files/paths';
import { git, GitError, gitRecords } from './run';

/** Fetched with the tree. Any other file is fetched once `file()` or the like has asked for it. */
const TERRAFORM_FILE = /\.(?:tf|tofu|tfvars)(?:\.json)?$|\/\.steadyplan\.json$|\/\.terraform\.lock\.hcl$/;

/** Git holds these files encrypted or as a pointer, and a filter gives their content. */
const FILTERED_STARTS = ['\0GITCRYPT\0', 'version https://git-lfs.github.com/spec/'];

export interface StoredFile {
  readonly kind: 'file' | 'link';
  readonly repository: string;
  readonly id: string;
}

export type StoredEntry =
  | StoredFile
  | { readonly kind: 'folder'; readonly names: string[] }
  | { readonly kind: 'unavailable'; readonly reason: string };

/** A commit's tree and its submodules', by the absolute paths that a checkout gives them. */
export class Snapshot {
  readonly entries = new Map<string, StoredEntry>();
  /** The top repository, then each submodule that is checked out. */
  readonly repositories: string[] = [];
  /** By object id; null for an object that the repository lacks. */
  private readonly blobs = new Map<string, Buffer | null>();

  private constructor(readonly top: string) {
    this.entries.set(top, { kind: 'folder', names: [] });
  }

  /** Takes over from `previous` the blobs that the two share. Rejects with GitError. */
  static async load(top: string, commit: string, previous?: Snapshot): Promise<Snapshot> {
    const snapshot = new Snapshot(top);
    await snapshot.addTree(top, commit);
    const wanted: string[] = [];
    for (const [path, entry] of snapshot.entries) {
      if (!('id' in entry)) continue;
      const known = previous?.blobOf(entry);
      if (known) snapshot.blobs.set(entry.id, known);
      else if (entry.kind === 'link' || TERRAFORM_FILE.test(path)) wanted.push(path);
    }
    await snapshot.fetch(wanted);
    return snapshot;
  }

  /** Undefined until it has been fetched. */
  blobOf(file: StoredFile): Buffer | null | undefined {
    return this.blobs.get(file.id);
  }

  /** One process a repository, however many files there are. */
  async fetch(paths: readonly string[]): Promise<void> {
    for (const repository of this.repositories) {
      const pathsById = new Map<string, string>();
      for (const path of paths) {
        const entry = this.entries.get(path);
        if (entry && 'id' in entry && entry.repository === repository) pathsById.set(entry.id, path);
      }
      if (pathsById.size === 0) continue;
      const output = await git(repository, ['cat-file', '--batch'], `${[...pathsById.keys()].join('\n')}\n`);
      for (const [id, blob] of splitBatch(output)) {
        const path = pathsById.get(id) ?? '';
        this.blobs.set(id, blob && isFiltered(blob) ? await filtered(repository, id, path) : blob);
      }
    }
  }

  private async addTree(repository: string, commit: string): Promise<void> {
    const records = await gitRecords(repository, ['ls-tree', '-r', '-z', commit]);
    this.repositories.push(repository);
    for (const record of records) {
      const tab = record.indexOf('\t');
      const [mode, type, id = ''] = record.slice(0, tab).split(' ');
      const path = child(repository, record.slice(tab + 1));
      if (type === 'commit') await this.addSubmodule(path, id);
      else this.add(path, { kind: mode === '120000' ? 'link' : 'file', repository, id });
    }
  }

  private async addSubmodule(path: string, commit: string): Promise<void> {
    this.add(path, { kind: 'folder', names: [] });
    if (!existsSync(child(path, '.git'))) return;
    try {
      await this.addTree(path, commit);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      const reason = `the submodule lacks the baseline's commit ${commit.slice(0, 12)}; run "git fetch" in it`;
      this.entries.set(path, { kind: 'unavailable', reason });
    }
  }

  private add(path: string, entry: StoredEntry): void {
    this.entries.set(path, entry);
    const parent = this.entries.get(dirname(path));
    if (parent?.kind === 'folder') parent.names.push(basename(path));
    else this.add(dirname(path), { kind: 'folder', names: [basename(path)] });
  }
}

/** Each answer is "ID TYPE SIZE", a newline, the bytes and a newline; or the line "ID missing". */
function* splitBatch(output: Buffer): Generator<[id: string, blob: Buffer | null]> {
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    yield [id, size === undefined ? null : output.subarray(start, start + Number(size))];
    at = size === undefined ? start : start + Number(size) + 1;
  }
}

function isFiltered(blob: Buffer): boolean {
  return FILTERED_STARTS.some((start) => blob.toString('latin1', 0, start.length) === start);
}

/** The batch mode reports sizes from before the filter, so each of these rare files takes a process. */
function filtered(repository: string, id: string, path: string): Promise<Buffer | null> {
  const pathInRepository = path.slice(child(repository, '').length);
  return git(repository, ['cat-file', '--filters', `--path=${pathInRepository}`, id]).catch(() => null);
}
