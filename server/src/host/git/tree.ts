import { gitRecords } from './run';

const LINK_MODE = '120000';

export interface TreeEntry {
  readonly kind: 'file' | 'link' | 'submodule';
  /** From the top of the repository. */
  readonly path: string;
  readonly id: string;
  /** In bytes, if it was asked for. */
  readonly size: number;
}

/** All that a commit holds. To tell sizes, git has to have every file's content at hand. */
export async function entriesOfCommit(repository: string, commit: string, withSizes = false): Promise<TreeEntry[]> {
  const records = await gitRecords(repository, ['ls-tree', '-r', '-z', ...(withSizes ? ['--long'] : []), commit]);
  return records.map((record) => {
    const tab = record.indexOf('\t');
    const [mode, type, id = '', size] = record.slice(0, tab).split(/ +/);
    const kind = type === 'commit' ? 'submodule' : mode === LINK_MODE ? 'link' : 'file';
    return { kind, path: record.slice(tab + 1), id, size: Number(size) };
  });
}
