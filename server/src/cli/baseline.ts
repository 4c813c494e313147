import { type BaselineFiles, type FileSource, paths } from '../analysis';
import { quietly } from '../host/quietly';
import { FolderBaseline } from '../host/folder-baseline';
import { GitBaselines, type Revision } from '../host/git/baselines';
import { UsageError } from './arguments';
import type { Selection } from './selection';

export type BaseDescription =
  | { readonly kind: 'git'; readonly ref: string | null; readonly commit: string | null; readonly mergeBase: boolean }
  | { readonly kind: 'dir'; readonly path: string };

/** What the working files are compared with: a git revision or a folder. */
export interface Baseline {
  /** Gives each reason why there is no baseline, with a folder that it holds for. */
  load(folders: readonly string[], roots: readonly string[]): Promise<[folder: string, reason: string][]>;
  filesFor(root: string): BaselineFiles | undefined;
  /** Undefined when it cannot tell which files differ. */
  editedFilesOf(folder: string): readonly string[] | undefined;
  /** True when the analysis has asked for files that were not at hand, and must look again. */
  settle(): Promise<boolean>;
  describe(): BaseDescription;
}

export function gitBaseline(working: FileSource, ref: string | undefined): Baseline {
  const baselines = new GitBaselines({ working, ref });
  let revision: Revision | undefined;
  return {
    async load(folders, roots) {
      const foldersByReason = new Map<string, string>();
      for (const folder of folders) {
        const status = await baselines.load(folder);
        if (status.kind === 'unavailable') foldersByReason.set(status.reason, folder);
      }
      // Only roots need a baseline: a folder outside any repository may hold several.
      const rootsByReason = new Map<string, string>();
      for (const root of roots.length > 0 ? roots : folders) {
        const status = await baselines.load(root);
        if (status.kind === 'ready') revision ??= status;
        else if (!rootsByReason.has(status.reason)) rootsByReason.set(status.reason, root);
      }
      return [...rootsByReason].map(([reason, root]) => [foldersByReason.get(reason) ?? root, reason]);
    },
    filesFor: baselines.baselineOf,
    editedFilesOf: baselines.editedFilesOf,
    settle: () => baselines.settle(),
    describe: () => ({
      kind: 'git',
      ref: revision?.ref ?? ref ?? null,
      commit: revision?.commit ?? null,
      mergeBase: revision?.isMergeBase ?? false,
    }),
  };
}

/** Throws UsageError. */
export function folderBaseline({ sources, targets, varFiles }: Selection, typed: string): Baseline {
  const copy = sources.absolute(typed);
  if (!quietly(() => sources.list(copy))) throw new UsageError(`--base-dir needs a folder that can be read: ${typed}`);
  const [folder = sources.cwd] = [...targets.folders, ...targets.files.map(paths.dirname)];
  const files = new FolderBaseline(sources, folder, copy, varFiles);
  return {
    load: () => Promise.resolve([]),
    filesFor: () => files,
    editedFilesOf: () => undefined,
    settle: () => Promise.resolve(false),
    describe: () => ({ kind: 'dir', path: sources.relative(copy) }),
  };
}

export function noBaseline(reason: string): string {
  return `There is no baseline to compare with: ${reason}.`;
}
