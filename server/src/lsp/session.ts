import {
  CodeLensRefreshRequest,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { createAnalysis, isRelevantFile, isSkipped, paths, type Edit } from '../analysis';
import { moduleCacheFolder } from '../host/cache-folder';
import { readData } from '../host/data';
import { DiskFiles } from '../host/disk';
import { readRecordFile } from '../host/records';
import { stackTraceOf } from '../text/printable';
import { Baselines } from './baselines';
import { Buffers } from './buffers';
import { watchCache } from './cache-watcher';
import { lensesOf, totalsOf } from './changes';
import { Checker } from './checker';
import { Coordinates } from './coordinates';
import { matters } from './file-events';
import { FolderWatcher } from './folder-watcher';
import { attempt, type Log } from './log';
import { isPlainlyRoot } from './plain-root';
import { GROUPS_CHANGED, STATUS, type InitializationOptions, type Status } from './protocol';
import { Publisher } from './publisher';
import { outdatePlan, Records } from './records';
import { ScanProgress } from './scan-progress';
import { WorkspaceSettings } from './settings';
import { Uris } from './uris';

const STALE_STATUS_MS = 1000;

/** One client's workspace: it passes on what the client and the disk tell us, and sends back what has changed. */
export class Session {
  readonly log: Log;
  readonly options: InitializationOptions;
  readonly capabilities: ClientCapabilities;
  readonly uris: Uris;
  readonly buffers: Buffers;
  readonly coordinates: Coordinates;
  readonly checker: Checker;
  readonly records = new Records();
  readonly moduleCache = moduleCacheFolder();
  /** Those under way, which end with the session. */
  readonly fetches = new Set<AbortController>();
  /** Resolves once the latest settings and folders have been taken in. */
  ready: Promise<void> = Promise.resolve();

  private readonly disk = new DiskFiles();
  private readonly publisher: Publisher;
  private readonly watcher: FolderWatcher;
  private readonly settings: WorkspaceSettings;
  /** Since when some root has been waiting to be checked again. */
  private behindSince: number | undefined;
  private baselines?: Baselines;
  private progress?: ScanProgress;
  private unwatchCache?: () => void;
  private isStopped = false;
  /** What the present analysis and baselines were made for, and what the client was last told, as JSON. */
  private readonly last = { analysis: '', baselines: '', status: '', groups: '', lenses: new Map<string, string>() };

  constructor(
    readonly connection: Connection,
    params: InitializeParams,
    private readonly afterDiagnostics?: () => void,
  ) {
    this.log = connection.console;
    this.capabilities = params.capabilities;
    this.options = (params.initializationOptions as InitializationOptions | undefined) ?? {};
    this.uris = new Uris(this.disk);
    const folders = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
    for (const uri of folders) this.uris.addFolder(uri);

    this.settings = new WorkspaceSettings(connection, this.uris, this.capabilities.workspace?.configuration === true);
    this.watcher = new FolderWatcher(this.log, (path, appearedOrWent) => this.changedOnDisk(path, appearedOrWent));
    this.buffers = new Buffers(this.disk, (folder) => {
      if (this.moduleCache !== undefined && paths.isInside(this.moduleCache, folder)) return;
      if (!this.clientWatches || !this.uris.folderOf(folder)) this.watcher.add(folder);
    });
    this.coordinates = new Coordinates(this.uris, this.buffers);
    this.publisher = new Publisher(
      connection,
      this.capabilities,
      this.uris,
      this.buffers,
      this.coordinates,
      this.options,
    );
    this.checker = new Checker({
      log: this.log,
      openFiles: () => this.buffers.files.flatMap(({ path }) => this.buffers.namesOf(path)).filter(isRelevantFile),
      isInWorkspace: (root) => this.uris.folderOf(root) !== undefined,
      isPlainlyRoot: (folder) => isPlainlyRoot(this.buffers, folder),
      reportInPlaceOf: (root) => this.records.reportOf(root),
      publish: (files) => this.publish(files),
      progressed: (left) => this.progressed(left),
    });
  }

  start(): void {
    const { connection, uris } = this;
    const { workspace } = this.capabilities;
    connection.onDidChangeConfiguration(({ settings }) => this.reconfigure(settings));
    connection.onDidChangeWatchedFiles(({ changes }) => {
      for (const { uri, type } of changes) this.changedOnDisk(uris.pathOf(uri), type !== FileChangeType.Changed);
    });
    if (workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const { uri } of removed) uris.removeFolder(uri);
        for (const { uri } of added) uris.addFolder(uri);
        this.reconfigure();
      });
    }
    if (workspace?.didChangeConfiguration?.dynamicRegistration) {
      void connection.client.register(DidChangeConfigurationNotification.type, { section: 'steadyplan' });
    }
    if (this.clientWatches) {
      void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] });
    }
    if (this.moduleCache !== undefined) this.unwatchCache = watchCache(this.moduleCache, () => this.cacheChanged());
    this.reconfigure();
  }

  stop(): void {
    this.isStopped = true;
    for (const fetch of this.fetches) fetch.abort();
    this.unwatchCache?.();
    this.checker.stop();
    this.baselines?.stop();
    this.watcher.close();
  }

  edited(document: TextDocument): void {
    const known = this.buffers.get(document.uri);
    const path = known?.path ?? this.uris.pathOf(document.uri);
    if (path === undefined) return;
    this.buffers.set(path, document);
    if (!known) this.checker.tabsChanged(path);
    else outdatePlan(this, path);
    this.changed(path);
  }

  closed(document: TextDocument): void {
    const path = this.buffers.get(document.uri)?.path;
    if (path === undefined) return;
    this.buffers.delete(document.uri);
    this.last.lenses.delete(path);
    this.checker.tabsChanged(path);
    this.changed(path);
  }

  unsavedAre(uris: readonly string[]): void {
    for (const { path } of this.buffers.setUnsaved(uris)) this.changed(path);
  }

  workspaceEdit(edits: readonly Edit[]): WorkspaceEdit | undefined {
    return this.coordinates.workspaceEdit(edits, this.capabilities.workspace?.workspaceEdit?.documentChanges === true);
  }

  get isTrusted(): boolean {
    return this.options.trusted !== false;
  }

  /** Any root or baseline may call what was fetched, so the analysis starts over, once no fetch is using it. */
  cacheChanged(): void {
    if (this.isStopped || this.fetches.size > 0) return;
    this.last.analysis = '';
    this.reconfigure();
  }

  private get clientWatches(): boolean {
    return this.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  }

  private changed(path: string): void {
    for (const name of this.buffers.namesOf(path)) {
      this.checker.fileChanged(name);
      attempt(this.log, 'Updating the baseline', () => this.baselines?.fileChanged(name));
    }
  }

  private changedOnDisk(path: string | undefined, appearedOrWent: boolean): void {
    if (path === undefined) return;
    const folder = this.uris.folderOf(path);
    if (!isSkipped(paths.dirname(path), folder)) this.baselines?.diskChanged(path, appearedOrWent);
    if (!matters({ path, appearedOrWent, folder }, this.buffers, this.disk)) return;
    outdatePlan(this, path);
    this.changed(path);
  }

  private reconfigure(pushed?: unknown): void {
    this.ready = this.ready
      .then(() => this.settings.update(pushed))
      .then(() => this.applySettings())
      .catch((error: unknown) => this.log.error(`Applying the settings failed: ${stackTraceOf(error)}`));
  }

  private applySettings(): void {
    const { buffers, checker, log, settings, uris } = this;
    const { folders } = uris;
    const wanted = {
      baselines: JSON.stringify([undefined, ...folders].map((folder) => [folder, settings.of(folder).baseline])),
      analysis: JSON.stringify([folders, settings.of(undefined).scope]),
    };
    if (wanted.baselines !== this.last.baselines) {
      this.baselines?.stop();
      this.baselines = new Baselines({
        working: buffers,
        trusted: this.isTrusted,
        log,
        settingsOf: (root) => settings.of(uris.folderOf(root)).baseline,
        workspaceFolderOf: (root) => uris.folderOf(root),
        onChange: () => checker.recheck(),
      });
      checker.recheck();
    }
    if (wanted.analysis !== this.last.analysis) {
      const { scope } = settings.of(undefined);
      const baselineOf: Baselines['filesOf'] = (root) => this.baselines?.filesOf(root);
      // Git knows nothing of unsaved text.
      const editedFilesOf = (folder: string): string[] => [
        ...(this.baselines?.editedFilesOf(folder) ?? []),
        ...buffers.files.map(({ path }) => path).filter(isRelevantFile),
      ];
      const { moduleCache } = this;
      checker.start(
        createAnalysis({
          files: buffers,
          readData,
          folders,
          scope,
          baselineOf,
          editedFilesOf,
          moduleCache,
          stateOf: (root, environment) => this.records.stateOf(root, environment),
          readRecord: (path) => this.readRecord(path),
        }),
      );
      this.progress?.end();
      this.progress = new ScanProgress(this.connection, () => checker.cancelScan());
    }
    Object.assign(this.last, wanted);
  }

  private readRecord(path: string): string {
    this.buffers.noteRead(path);
    return readRecordFile(path);
  }

  private publish(files: readonly string[]): void {
    let lensesChanged = false;
    for (const path of files) {
      const report = this.checker.reports.forFile(path);
      this.publisher.publish(path, report);
      if (!this.buffers.files.some((file) => file.path === path)) continue;
      const lenses = JSON.stringify(lensesOf(report));
      lensesChanged ||= lenses !== (this.last.lenses.get(path) ?? '[]');
      this.last.lenses.set(path, lenses);
    }
    if (lensesChanged && this.capabilities.workspace?.codeLens?.refreshSupport) {
      void this.connection.sendRequest(CodeLensRefreshRequest.type);
    }
    this.afterDiagnostics?.();
  }

  private progressed(rootsLeft: number): void {
    const { state, reports } = this.checker;
    if (state === 'running') this.progress?.report(rootsLeft);
    else {
      this.progress?.end();
      this.progress = undefined;
    }
    // Totals are taken only when no root is waiting, so they never mix old and new.
    if (state === 'running')
      return this.sendStatus({ scan: state, roots: 0, failures: 0, baselines: [], ...totalsOf([]) });
    if (!this.checker.isFresh()) return this.tellIfBehind(rootsLeft);
    this.behindSince = undefined;
    this.sendStatus({
      scan: state,
      roots: reports.roots.length,
      failures: reports.all.filter(({ problems }) => problems.some(({ kind }) => kind === 'internal')).length,
      baselines: this.baselines?.describe(reports.roots) ?? [],
      ...this.records.describe(reports.all),
      ...totalsOf(reports.all),
    });
    const groups = `${reports.edition} ${this.last.status}`;
    if (groups !== this.last.groups && this.options.showsGroups) void this.connection.sendNotification(GROUPS_CHANGED);
    this.last.groups = groups;
  }

  /** The last totals may be an all-clear, which must not stand for long beside text that it was not made for. */
  private tellIfBehind(rootsLeft: number): void {
    this.behindSince = rootsLeft > 0 ? (this.behindSince ?? performance.now()) : undefined;
    const isOverdue = this.behindSince !== undefined && performance.now() > this.behindSince + STALE_STATUS_MS;
    if (isOverdue && this.last.status)
      this.sendStatus({ ...(JSON.parse(this.last.status) as Status), scan: 'running' });
  }

  private sendStatus(totals: Omit<Status, 'processId'>): void {
    const status: Status = { processId: process.pid, ...totals };
    const json = JSON.stringify(status);
    if (json !== this.last.status) void this.connection.sendNotification(STATUS, status);
    this.last.status = json;
  }
}
