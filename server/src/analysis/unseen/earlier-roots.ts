import type { Loader } from '../../project/loader';
import { ModuleIndex } from '../module-index';
import { SettingsFinder } from '../settings-finder';
import { backendOf } from './backend';

/** The root modules of a baseline. They are looked for only once a root seems to have gone or moved. */
export class EarlierRoots {
  private scanned: ModuleIndex | undefined;
  private states: Map<string, string | undefined> | undefined;

  constructor(
    private readonly baseline: Loader,
    private readonly folders: readonly string[],
  ) {}

  has(folder: string): boolean {
    return this.index().isRoot(folder);
  }

  /** The other folders that kept the state which this root now keeps, unless its own folder kept it too. */
  sharingStateWith(root: string, working: Loader): string[] {
    const state = backendOf(working, root, this.folders)?.state;
    if (state === undefined || backendOf(this.baseline, root, this.folders)?.state === state) return [];
    this.states ??= new Map(
      this.index()
        .folders()
        .map((folder) => [folder, backendOf(this.baseline, folder, this.folders)?.state]),
    );
    return [...this.states].filter(([folder, each]) => each === state && this.has(folder)).map(([folder]) => folder);
  }

  private index(): ModuleIndex {
    if (!this.scanned) {
      const [index, seen] = [
        new ModuleIndex(this.baseline, new SettingsFinder(this.baseline), this.folders),
        new Set<string>(),
      ];
      for (const folder of this.folders) Array.from(index.scan(folder, seen));
      this.scanned = index;
    }
    return this.scanned;
  }
}
