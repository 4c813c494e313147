import {
  CodeActionKind,
  ErrorCodes,
  ResponseError,
  TextDocuments,
  TextDocumentSyncKind,
  type ApplyWorkspaceEditParams,
  type Connection,
  type ConnectionOptions,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { stackTraceOf } from '../text/printable';
import { APPLY_COMMAND, takesActionLiterals } from './capabilities';
import { ANSWER_COMMAND, answerQuestion, applyEdit, codeActions, type AskedFix } from './code-actions';
import { codeLenses, listChanges, listUnseen } from './changes';
import { fetchFor } from './fetching';
import { FIX_ALL } from './fix-all';
import { groupRows, settingsFileOf } from './groups';
import { hover } from './hover';
import { LifeCycle } from './life-cycle';
import {
  CHANGES,
  CLEAR_RECORDS,
  EXPLAIN_PLAN,
  FETCH_COMMAND,
  GROUPS,
  REVISIONS,
  ROOTS,
  SETTINGS_FILE_OF,
  UNSAVED,
  UNSEEN,
  USE_STATE,
  type ChangesParams,
  type FetchArgument,
  type UnsavedParams,
} from './protocol';
import { clearRecords, answerPlanRequest, listRoots, useState } from './records';
import { revisions } from './revisions';
import { Session } from './session';

const ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL];

const COMMANDS = new Map<string, (session: Session, argument: unknown) => Promise<null>>([
  [ANSWER_COMMAND, (session, argument) => answerQuestion(session, argument as AskedFix)],
  [APPLY_COMMAND, (session, argument) => applyEdit(session, argument as ApplyWorkspaceEditParams)],
  [FETCH_COMMAND, (session, argument) => fetchFor(session, argument as FetchArgument | undefined)],
]);

/** Makes a connection that answers one client. It is not listening yet. */
export function serve(connect: (options: ConnectionOptions) => Connection, afterDiagnostics?: () => void): Connection {
  const lifeCycle = new LifeCycle();
  const connection = connect({ messageStrategy: lifeCycle });
  lifeCycle.listen(connection);
  const documents = new TextDocuments(TextDocument);
  let session: Session | undefined;

  /** A request that fails is logged and answered with nothing: an error would pop up at every keystroke. */
  const answer =
    <Params extends unknown[], Result>(
      what: string,
      handler: (session: Session, ...params: Params) => Result | Promise<Result>,
    ) =>
    async (...params: Params): Promise<Result | null> => {
      try {
        await session?.ready;
        return session ? await handler(session, ...params) : null;
      } catch (error) {
        connection.console.error(`${what} failed: ${stackTraceOf(error)}`);
        return null;
      }
    };

  connection.onInitialize((params) => {
    session = new Session(connection, params, afterDiagnostics);
    lifeCycle.phase = 'initialized';
    return {
      serverInfo: { name: 'Steadyplan' },
      capabilities: {
        textDocumentSync: { openClose: true, save: true, change: TextDocumentSyncKind.Incremental },
        hoverProvider: true,
        codeLensProvider: { resolveProvider: false },
        codeActionProvider: takesActionLiterals(params.capabilities) ? { codeActionKinds: ACTION_KINDS } : true,
        executeCommandProvider: { commands: [...COMMANDS.keys()] },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  connection.onInitialized(() => session?.start());
  connection.onShutdown(() => {
    lifeCycle.phase = 'shut down';
    session?.stop();
  });

  documents.onDidChangeContent(({ document }) => session?.edited(document));
  documents.onDidClose(({ document }) => session?.closed(document));
  documents.onDidSave(({ document }) => session?.buffers.saved(document.uri));
  documents.listen(connection);
  connection.onNotification(UNSAVED, (params?: UnsavedParams) => session?.unsavedAre(params?.uris ?? []));

  connection.onHover(answer('A hover', hover));
  connection.onCodeAction(answer('Finding code actions', codeActions));
  connection.onCodeLens(answer('Finding code lenses', codeLenses));
  connection.onExecuteCommand(({ command, arguments: given }) => {
    const run = COMMANDS.get(command);
    if (!run) return new ResponseError(ErrorCodes.InvalidParams, `There is no command ${JSON.stringify(command)}.`);
    return answer('A fix', run)(given?.[0]);
  });
  connection.onRequest(
    CHANGES,
    answer('Listing changes', (current, params?: ChangesParams) => listChanges(current, params)),
  );
  connection.onRequest(UNSEEN, answer('Listing unseen edits', listUnseen));
  connection.onRequest(GROUPS, answer('Listing groups', groupRows));
  connection.onRequest(SETTINGS_FILE_OF, answer('Finding the settings file', settingsFileOf));
  connection.onRequest(REVISIONS, answer('Listing revisions', revisions));
  connection.onRequest(ROOTS, answer('Listing roots', listRoots));
  connection.onRequest(USE_STATE, answer('Using a state', useState));
  connection.onRequest(EXPLAIN_PLAN, answer('Explaining a plan', answerPlanRequest));
  connection.onRequest(CLEAR_RECORDS, answer('Clearing the plan and the state', clearRecords));
  return connection;
}
