import { Disposable, workspace } from 'vscode';
import { State, type LanguageClient } from 'vscode-languageclient/node';
import { UNSAVED, type UnsavedParams } from '../../server/src/lsp/protocol';

/** The protocol does not say which documents are dirty, and the tab of a deleted file stays open either way. */
export function reportUnsavedDocuments(client: LanguageClient): Disposable {
  let last: string | undefined;
  const report = (): void => {
    const dirty = workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
    const params: UnsavedParams = { uris: dirty.map(({ uri }) => client.code2ProtocolConverter.asUri(uri)) };
    if (!client.isRunning() || params.uris.join() === last) return;
    last = params.uris.join();
    // A server that has gone is told again when it is back.
    client.sendNotification(UNSAVED, params).catch(() => undefined);
  };
  return Disposable.from(
    workspace.onDidOpenTextDocument(report),
    workspace.onDidChangeTextDocument(report),
    workspace.onDidSaveTextDocument(report),
    workspace.onDidCloseTextDocument(report),
    client.onDidChangeState(({ newState }) => {
      last = undefined;
      if (newState === State.Running) report();
    }),
  );
}
