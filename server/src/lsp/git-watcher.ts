import picomatch from 'picomatch';
import { paths } from '../analysis';
import { DiskFiles } from '../host/disk';
import type { WatchPattern } from '../host/git/baselines';
import { FolderWatcher } from './folder-watcher';
import { attempt, type Log } from './log';

/** One git command writes several files. */
const SETTLING_MS = 50;

/** Notices commits, checkouts and fetches. Clients tend not to watch `.git`, which may also be outside the workspace. */
export class GitWatcher {
  private readonly folders: FolderWatcher;
  private matchers: ((path: string) => boolean)[] = [];
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly log: Log,
    onMove: () => void,
  ) {
    this.folders = new FolderWatcher(log, (path) => {
      if (!this.matchers.some((matches) => matches(path))) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(onMove, SETTLING_MS);
    });
  }

  /** Call it again after each move: a branch with a slash in its name makes a new folder. */
  watch(patterns: readonly WatchPattern[]): void {
    this.matchers = patterns.map(({ folder, glob }) => {
      const subfolders = glob.match(/\w+(?=\/)/g)?.map((name) => paths.child(folder, name)) ?? [];
      this.folders.add(folder);
      for (const subfolder of subfolders) attempt(this.log, `Watching ${subfolder}`, () => this.addTree(subfolder));
      const matches = picomatch(glob, { dot: true });
      return (path) => subfolders.includes(path) || matches(paths.relative(folder, path));
    });
  }

  stop(): void {
    clearTimeout(this.timer);
    this.folders.close();
  }

  private addTree(folder: string): void {
    const entries = new DiskFiles().list(folder);
    if (entries) this.folders.add(folder);
    for (const { name, kind } of entries ?? []) if (kind === 'folder') this.addTree(paths.child(folder, name));
  }
}
