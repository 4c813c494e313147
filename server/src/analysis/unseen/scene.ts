// What each search for unseen edits is given, and how it words what it finds.
import { basename, relative } from '../../files/paths';
import type { Loader } from '../../project/loader';
import { wholeFile } from '../../terraform/problem';
import { locate } from '../locations';
import type { Location } from '../results';
import { mapSides, type ChangedEntry, type BeforeAndAfter } from './entries';
import type { GroupRoot } from './group-root';
import { textAt } from './reading';

/** The roots that share one baseline. */
export interface Scene {
  readonly loaders: BeforeAndAfter<Loader>;
  /** The workspace's folders. */
  readonly folders: readonly string[];
  /** Asking for these runs every root. */
  roots(): readonly GroupRoot[];
  /** The plain names of all their variables. */
  variables(): ReadonlySet<string>;

  /** Remembers what `work` makes of a file, or of the files directly in a folder, until one changes. */
  remember<T>(path: string, what: string, work: () => T): T;
}

/** A file that is missing or cannot be read is empty. */
export function textsOf(path: string, { loaders }: Scene): BeforeAndAfter<string> {
  return mapSides(loaders, (loader) => textAt(loader, path) ?? '');
}

/** What is gone has no place in the present text, so its file stands for it. */
export function locateEntry({ at, isRemoved }: ChangedEntry): Location {
  return locate(isRemoved ? wholeFile(at.file.path) : at);
}

/** A folder as a message names it: by its path in the workspace, or else by its own name. */
export function nameOfFolder(folder: string, folders: readonly string[]): string {
  const names = folders.map((each) => relative(each, folder));
  const name = names.find((each) => !each.startsWith('..') && each !== '.');
  return JSON.stringify(name ?? basename(folder));
}
