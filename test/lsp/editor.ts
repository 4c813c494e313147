// A small editor for the tests. It talks to the server over the protocol, and keeps its files in a temporary folder.
import { relative } from 'node:path';
import { PassThrough } from 'node:stream';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';
import * as lsp from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  ASK,
  type AskParams,
  CHANGES,
  STATUS,
  type InitializationOptions,
  type Status,
} from '../../server/src/lsp/protocol';
import { serve } from '../../server/src/lsp/serve';
import { Scratch, type Files } from '../support/scratch';

export const CAPABILITIES: lsp.ClientCapabilities = {
  window: { workDoneProgress: true },
  textDocument: {
    hover: { contentFormat: ['markdown', 'plaintext'] },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } }, isPreferredSupport: true },
    publishDiagnostics: {
      relatedInformation: true,
      tagSupport: { valueSet: [lsp.DiagnosticTag.Unnecessary] },
      versionSupport: true,
      codeDescriptionSupport: true,
    },
  },
  workspace: {
    applyEdit: true,
    configuration: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true },
    codeLens: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
  },
};

interface StartOptions {
  folders?: string[];
  capabilities?: lsp.ClientCapabilities;
  options?: InitializationOptions;
}

export function eventually<T>(check: () => T | Promise<T>) {
  return vi.waitFor(check, { timeout: 20_000, interval: 10 });
}

export function shows(editor: Editor, rules: object) {
  return eventually(() => expect(editor.rulesNow()).toEqual(rules));
}

export class Editor extends Scratch {
  readonly published: lsp.PublishDiagnosticsParams[] = [];
  readonly progress: { token: lsp.ProgressToken; kind: string; cancellable?: boolean }[] = [];
  readonly errors: string[] = [];
  readonly messages: string[] = [];
  status?: Status;
  lensRefreshes = 0;
  settings: (scopeUri?: string) => object = () => ({});
  answer: (question: AskParams) => string | null = () => null;
  client!: lsp.MessageConnection;
  private readonly documents = new Map<string, TextDocument>();

  constructor(files: Files = {}) {
    super();
    this.write(files);
  }

  /** With these files committed on `main`, and no server yet. */
  static inRepository(files: Files) {
    return new Editor().startRepository(files);
  }

  /** Starts a server on some files, and waits until it has checked them. */
  static on(files: Files, options?: StartOptions) {
    return new Editor(files).ready(options);
  }

  /** The same, with `main.tf` open. Code actions wait only a second for its check, so that is awaited here. */
  static async editing(text: string | Buffer, others: Files = {}, options?: StartOptions) {
    const editor = await Editor.on({ 'main.tf': text, ...others }, options);
    editor.open('main.tf');
    await editor.settle();
    return editor;
  }

  connect() {
    const [up, down] = [new PassThrough(), new PassThrough()];
    const [reader, writer] = [new lsp.StreamMessageReader(up), new lsp.StreamMessageWriter(down)];
    serve((settings) => lsp.createConnection(reader, writer, settings)).listen();
    const client = (this.client = lsp.createMessageConnection(down, up));
    client.onNotification('textDocument/publishDiagnostics', (params) => void this.published.push(params));
    client.onNotification(STATUS, (status) => void (this.status = status));
    client.onNotification('window/logMessage', ({ type, message }) => void (type === 1 && this.errors.push(message)));
    client.onUnhandledProgress(({ token, value }) => this.progress.push({ token, ...value }));
    client.onRequest('window/showMessageRequest', ({ message }) => (this.messages.push(message), null));
    client.onRequest('window/workDoneProgress/create', () => null);
    client.onRequest('client/registerCapability', () => null);
    client.onRequest('workspace/codeLens/refresh', () => (this.lensRefreshes++, null));
    client.onRequest('workspace/configuration', ({ items }) => items.map(({ scopeUri }) => this.settings(scopeUri)));
    client.onRequest('workspace/applyEdit', ({ edit }) => (this.apply(edit), { applied: true }));
    client.onRequest(ASK, (question: AskParams) => this.answer(question));
    client.listen();
    // It is refused where the test has shut the server down itself.
    onTestFinished(async () => void (await client.sendRequest('shutdown').catch(() => undefined)));
    return client;
  }

  async start({ folders = ['.'], capabilities = CAPABILITIES, options = { asks: true } }: StartOptions = {}) {
    const client = this.client ?? this.connect();
    const workspaceFolders = folders.map((name) => ({ name, uri: this.uri(name) }));
    const params = { processId: null, rootUri: null, workspaceFolders, capabilities, initializationOptions: options };
    await client.sendRequest('initialize', params);
    this.notify('initialized', {});
  }

  async ready(options?: StartOptions) {
    await this.start(options);
    await this.settle();
    return this;
  }

  notify(method: string, params: object) {
    void this.client.sendNotification(method, params);
  }

  /** The server answers this request only when it has checked everything that it was told of. */
  async settle() {
    await eventually(async () => {
      await this.changes();
      if (!this.status || this.status.scan === 'running') throw new Error('The scan is still running');
      // Until git answers, each root is checked as if it had no baseline.
      if (this.status.roots > 0 && this.status.baselines.length === 0) throw new Error('git has not answered yet');
    });
  }

  uri(name: string) {
    return pathToFileURL(this.path(name)).href;
  }

  nameOf(uri: string) {
    return relative(this.folder, fileURLToPath(uri)).replaceAll('\\', '/');
  }

  async tellOfDisk(changes: Record<string, keyof typeof lsp.FileChangeType>) {
    const events = Object.entries(changes).map(([name, type]) => ({
      uri: this.uri(name),
      type: lsp.FileChangeType[type],
    }));
    this.notify('workspace/didChangeWatchedFiles', { changes: events });
    await this.settle();
  }

  text(name: string) {
    return this.documents.get(name)?.getText() ?? this.read(name);
  }

  version(name: string) {
    return this.documents.get(name)!.version;
  }

  open(name: string, text = this.text(name)) {
    const uri = this.uri(name);
    this.documents.set(name, TextDocument.create(uri, 'terraform', 1, text));
    this.notify('textDocument/didOpen', { textDocument: { uri, languageId: 'terraform', version: 1, text } });
  }

  close(name: string) {
    this.documents.delete(name);
    this.notify('textDocument/didClose', { textDocument: { uri: this.uri(name) } });
  }

  /** Types over the first occurrence of some text. */
  type(name: string, old: string, text: string) {
    this.change(name, { range: this.rangeOf(name, old), text });
  }

  change(name: string, change: lsp.TextDocumentContentChangeEvent) {
    const { uri, version } = TextDocument.update(this.documents.get(name)!, [change], this.version(name) + 1);
    this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges: [change] });
  }

  /** Like an editor, it refuses edits that were made for another version. */
  apply(edit: lsp.WorkspaceEdit | undefined) {
    const plain = Object.entries(edit!.changes ?? {}).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
    for (const { textDocument, edits } of (edit!.documentChanges as lsp.TextDocumentEdit[] | undefined) ?? plain) {
      const name = this.nameOf(textDocument.uri);
      if ('version' in textDocument && textDocument.version !== (this.documents.get(name)?.version ?? null))
        throw new Error('Another version');
      if (!this.documents.has(name)) this.open(name);
      this.change(name, { text: TextDocument.applyEdits(this.documents.get(name)!, edits as lsp.TextEdit[]) });
    }
  }

  rangeOf(name: string, text: string): lsp.Range {
    const document = TextDocument.create('', '', 0, this.text(name));
    const start = document.getText().indexOf(text);
    if (start < 0) throw new Error(`${name} does not hold ${text}`);
    return { start: document.positionAt(start), end: document.positionAt(start + text.length) };
  }

  textAt(name: string, range: lsp.Range) {
    return TextDocument.create('', '', 0, this.text(name)).getText(range);
  }

  /** What the Problems panel would hold, by file. */
  get diagnostics(): Record<string, lsp.Diagnostic[]> {
    const latest = new Map(this.published.map(({ uri, diagnostics }) => [this.nameOf(uri), diagnostics]));
    return Object.fromEntries([...latest].filter(([, diagnostics]) => diagnostics.length > 0));
  }

  /** The rules in the Problems panel, by file, once the server has caught up. */
  async rules() {
    await this.settle();
    return this.rulesNow();
  }

  rulesNow() {
    const files = Object.entries(this.diagnostics);
    return Object.fromEntries(files.map(([name, found]) => [name, found.map(({ code }) => code ?? 'problem')]));
  }

  actions(name: string, at: string, only?: string[], token = lsp.CancellationToken.None): Promise<lsp.CodeAction[]> {
    const params = { textDocument: { uri: this.uri(name) }, range: this.rangeOf(name, at) };
    return this.client.sendRequest('textDocument/codeAction', { ...params, context: { diagnostics: [], only } }, token);
  }

  hover(name: string, at: string): Promise<(lsp.Hover & { contents: lsp.MarkupContent }) | null> {
    const position = this.rangeOf(name, at).start;
    return this.client.sendRequest('textDocument/hover', { textDocument: { uri: this.uri(name) }, position });
  }

  lenses(name: string): Promise<lsp.CodeLens[]> {
    return this.client.sendRequest('textDocument/codeLens', { textDocument: { uri: this.uri(name) } });
  }

  changes(params = {}) {
    return this.client.sendRequest(CHANGES, params);
  }
}
