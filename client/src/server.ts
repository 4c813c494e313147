import { window, workspace, type Disposable, type ExtensionContext, type LogOutputChannel } from 'vscode';
import { LanguageClient, RevealOutputChannelOn, State, TransportKind } from 'vscode-languageclient/node';
import {
  ASK,
  GROUPS_CHANGED,
  STATUS,
  type AskParams,
  type InitializationOptions,
  type Status,
} from '../../server/src/lsp/protocol';
import { matchesWhole } from '../../server/src/text/searching';
import { CONFIGURATION_FILES, TERRAFORM_FILES } from './language';
import { withoutLinks } from './plain-text';
import { linkToRenderedPage } from './rule-pages';
import { reportUnsavedDocuments } from './unsaved';

export type ServerState = 'starting' | 'stopped' | Status;

/** The language server's process. LanguageClient restarts it after a crash, up to five times in three minutes. */
export class Server {
  private client?: LanguageClient;
  private unsavedReports?: Disposable;
  /** Starts and stops run one after another. */
  private transition: Promise<void> = Promise.resolve();
  wasStarted = false;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
    private readonly onState: (state: ServerState) => void,
    private readonly onGroupsChanged: () => void,
  ) {}

  start(): Promise<void> {
    return this.wasStarted ? this.transition : this.restart();
  }

  restart(): Promise<void> {
    this.wasStarted = true;
    void this.stop();
    return this.enqueue(() => (this.client = this.createClient()).start());
  }

  stop(): Promise<void> {
    return this.enqueue(async () => {
      const { client } = this;
      this.client = undefined;
      this.unsavedReports?.dispose();
      client?.diagnostics?.clear();
      if (client?.isRunning()) await client.dispose();
    });
  }

  /** Undefined when the server is not running. */
  async request<Answer>(method: string, params: object = {}): Promise<Answer | undefined> {
    await this.start();
    return this.requestIfRunning(method, params);
  }

  /** The same for what is not worth starting the server for. */
  async requestIfRunning<Answer>(method: string, params: object = {}): Promise<Answer | undefined> {
    return this.client?.isRunning() ? this.client.sendRequest(method, params) : undefined;
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.transition = this.transition.then(step).catch((error: unknown) => this.log.error(String(error)));
    return this.transition;
  }

  private createClient(): LanguageClient {
    const run = { module: this.context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
    const debug = { ...run, options: { execArgv: ['--enable-source-maps', '--inspect=6009'] } };
    const initializationOptions: InitializationOptions = {
      trusted: workspace.isTrusted,
      asks: true,
      checksJson: true,
      showsChanges: true,
      showsGroups: true,
    };
    const client = new LanguageClient(
      'steadyplan',
      'Steadyplan',
      { run, debug },
      {
        documentSelector: [TERRAFORM_FILES, CONFIGURATION_FILES],
        initializationOptions,
        diagnosticCollectionName: 'steadyplan',
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkToRenderedPage)),
        },
      },
    );
    client.onNotification(STATUS, (status: Status) => this.onState(status));
    client.onNotification(GROUPS_CHANGED, this.onGroupsChanged);
    client.onRequest(ASK, ask);
    this.unsavedReports = reportUnsavedDocuments(client);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) return;
      // A new process knows nothing of what the last one published, and so would never withdraw it.
      client.diagnostics?.clear();
      this.onState(newState === State.Starting ? 'starting' : 'stopped');
    });
    return client;
  }
}

async function ask(question: AskParams): Promise<string | null> {
  const prompt = withoutLinks(question.prompt);
  const refusal = withoutLinks(`Enter ${question.expected ?? `text that matches ${question.pattern}`}.`);
  const answer = await window.showInputBox({
    title: question.title,
    prompt,
    ignoreFocusOut: true,
    validateInput: (text) => (matchesWhole(text.trim(), question.pattern) ? undefined : refusal),
  });
  return answer?.trim() ?? null;
}
