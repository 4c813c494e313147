import { mayFeedRoot, paths, type BaselineFiles, type FileSource } from '../analysis';
import { uniqueBy } from '../text/grouping';
import { GitBaselines, type BaselineStatus } from '../host/git/baselines';
import { stackTraceOf } from '../text/printable';
import { GitWatcher } from './git-watcher';
import type { Log } from './log';
import type { ShownBaseline } from './protocol';
import type { BaselineSettings } from './settings';

/** A checkout or a build writes many files; git is asked about them once. */
const RELIST_DELAY_MS = 200;

export const NO_GIT_UNTRUSTED = 'git is not run in Restricted Mode';

export interface BaselinesOptions {
  readonly working: FileSource;
  readonly trusted: boolean;
  readonly log: Log;
  readonly settingsOf: (root: string) => BaselineSettings;
  readonly workspaceFolderOf: (root: string) => string | undefined;
  readonly onChange: () => void;
}

/** Each root's baseline, by its folder's settings. Git runs in the background: a root has none until it answers. */
export class Baselines {
  private readonly byRef = new Map<string | undefined, GitBaselines>();
  /** Undefined while git is being asked. */
  private readonly statuses = new Map<string, ShownBaseline | undefined>();
  private readonly announced = new Set<string>();
  private readonly watcher: GitWatcher;
  private stopped = false;
  private relisting?: NodeJS.Timeout;

  constructor(private readonly options: BaselinesOptions) {
    this.watcher = new GitWatcher(options.log, () => this.inBackground(this.refresh()));
  }

  filesOf(root: string): BaselineFiles | undefined {
    this.statusOf(root);
    return this.gitOf(root)?.baselineOf(root);
  }

  editedFilesOf(folder: string): readonly string[] {
    return this.gitOf(folder)?.editedFilesOf(folder) ?? [];
  }

  /** The different baselines of some roots; undefined while git is being asked about any. */
  describe(roots: readonly string[]): ShownBaseline[] | undefined {
    const statuses = roots.map((root) => this.statusOf(root));
    if (!statuses.every((status) => status !== undefined)) return undefined;
    return uniqueBy(statuses, (status) => JSON.stringify(status));
  }

  fileChanged(path: string): void {
    for (const git of this.byRef.values()) git.invalidate(path);
    if (paths.basename(path) === '.git') this.inBackground(this.refresh());
  }

  /** A file that no root has read may differ from the baseline now. What appears or goes may be a folder of them. */
  diskChanged(path: string, appearedOrWent: boolean): void {
    if (this.relisting || !(appearedOrWent || mayFeedRoot(path))) return;
    this.relisting = setTimeout(() => this.inBackground(this.relist()), RELIST_DELAY_MS);
  }

  stop(): void {
    clearTimeout(this.relisting);
    this.stopped = true;
    this.watcher.stop();
  }

  private gitOf(root: string): GitBaselines | undefined {
    const { working, trusted, settingsOf, onChange } = this.options;
    const { enabled, ref } = settingsOf(root);
    if (!trusted || !enabled) return undefined;
    if (!this.byRef.has(ref)) this.byRef.set(ref, new GitBaselines({ working, ref, onChange }));
    return this.byRef.get(ref);
  }

  private statusOf(root: string): ShownBaseline | undefined {
    if (!this.options.trusted) return { unavailable: NO_GIT_UNTRUSTED };
    if (!this.options.settingsOf(root).enabled) return { unavailable: 'steadyplan.baseline.enabled is off' };
    if (!this.statuses.has(root)) {
      this.statuses.set(root, undefined);
      this.inBackground(this.load(root));
    }
    return this.statuses.get(root);
  }

  private async load(root: string): Promise<void> {
    const git = this.gitOf(root);
    if (!git) return;
    const { log, workspaceFolderOf, onChange } = this.options;
    const [files, patterns] = [git.baselineOf(root), git.watchPatterns().length];
    // The workspace's repository comes first, so that it claims its submodules.
    const status = await git
      .load(workspaceFolderOf(root) ?? root)
      .then(() => git.load(root))
      .then(statusFor, (error: unknown) => {
        log.error(`Loading the baseline of ${root} failed: ${stackTraceOf(error)}`);
        return { unavailable: 'loading it failed; see the log' };
      });
    if (this.stopped) return;
    const lost = 'ref' in status ? undefined : this.options.settingsOf(root).ref;
    this.statuses.set(root, lost === undefined ? status : { ...status, lost });
    if (git.watchPatterns().length !== patterns) this.watch();
    const text = 'ref' in status ? `${status.ref} (${status.commit})` : `none, as ${status.unavailable}`;
    if (!this.announced.has(text)) log.info(`Baseline of ${root}: ${text}`);
    this.announced.add(text);
    if (git.baselineOf(root) !== files || ![...this.statuses.values()].includes(undefined)) onChange();
  }

  private async relist(): Promise<void> {
    this.relisting = undefined;
    const changed = await Promise.all([...this.byRef.values()].map((git) => git.relistEdits()));
    if (!this.stopped && changed.includes(true)) this.options.onChange();
  }

  private async refresh(): Promise<void> {
    const moved = await Promise.all([...this.byRef.values()].map((git) => git.refresh()));
    if (this.stopped) return;
    if (moved.includes(true)) this.options.onChange();
    this.announced.clear();
    this.watch();
    await Promise.all([...this.statuses.keys()].map((root) => this.load(root)));
  }

  private watch(): void {
    this.watcher.watch([...this.byRef.values()].flatMap((git) => git.watchPatterns()));
  }

  private inBackground(work: Promise<void>): void {
    work.catch((error: unknown) => this.options.log.error(`Updating the baseline failed: ${stackTraceOf(error)}`));
  }
}

function statusFor(status: BaselineStatus): ShownBaseline {
  if (status.kind === 'unavailable') return { unavailable: status.reason };
  const { ref, commit, isMergeBase, caveat } = status;
  return { ref: isMergeBase ? `the merge base with ${ref}` : ref, commit, caveat };
}
