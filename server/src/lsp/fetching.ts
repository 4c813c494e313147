// The quick fix that fetches remote modules. It is the editor's only way to the network.
import { CodeActionKind, type CodeAction, type Range } from 'vscode-languageserver';
import { isEditRule, type Note, type Unseen } from '../analysis';
import { NO_CACHE_FOLDER } from '../host/cache-folder';
import { fetchModules, isMissed, type FetchResult } from '../host/fetch';
import { printable } from '../text/printable';
import { counted } from '../text/words';
import type { OpenFile } from './buffers';
import { overlap } from './coordinates';
import { diagnosticsOf } from './diagnostics';
import { FETCH_COMMAND, type FetchArgument } from './protocol';
import type { Session } from './session';

const TITLE = 'Fetch the remote modules, so that Steadyplan can read them';
const REASONS: readonly Unseen['reason'][] = ['module-not-followed', 'release-not-known'];

/** On what is said of a module that is not followed: an unseen edit, or a doubt or a notice on its call. */
export function fetchAction(session: Session, file: OpenFile, range: Range): CodeAction | undefined {
  if (!session.isTrusted) return undefined;
  const { checker, coordinates } = session;
  const isNear = (note: Pick<Note, 'file' | 'range'>): boolean =>
    note.file === file.path && overlap(coordinates.range(note.range, file), range);
  const report = checker.reports.forFile(file.path);
  const findings = report.findings.filter((each) => !each.certain && isEditRule(each.rule) && isNear(each));
  const notices = report.notices.filter(isNear);
  if (findings.length + notices.length === 0) return undefined;

  const wouldHelp = (root: string): boolean => {
    const isUnseen = checker.reports.of(root)?.unseen.some((edit) => REASONS.includes(edit.reason) && isNear(edit));
    return checker.analysis
      .remoteCallsOf(root)
      .some(({ canBeFetched, call }) => canBeFetched && (isUnseen || (call && isNear(call))));
  };
  if (!checker.reports.rootsMentioning(file.path).some(wouldHelp)) return undefined;
  const argument: FetchArgument = { uri: file.document.uri };
  return {
    title: TITLE,
    kind: CodeActionKind.QuickFix,
    diagnostics: diagnosticsOf({ ...report, findings, notices, problems: [] }, coordinates, file),
    command: { title: TITLE, command: FETCH_COMMAND, arguments: [argument] },
  };
}

/** Fetches for the roots that read a file, with their text as it is in the editor. */
export async function fetchFor(session: Session, argument: Partial<FetchArgument> | undefined): Promise<null> {
  const { connection, checker, moduleCache: cache, log } = session;
  const warn = (message: string): null => {
    void connection.window.showWarningMessage(inert(message));
    return null;
  };
  // Any client can send the command, offered or not.
  if (!session.isTrusted) return warn('Steadyplan fetches nothing in Restricted Mode.');
  if (cache === undefined) return warn(NO_CACHE_FOLDER);
  const uri = typeof argument?.uri === 'string' ? argument.uri : '';
  const [path, folder] = [session.uris.pathOf(uri), session.uris.pathOfFolder(uri)];
  if (path === undefined || folder === undefined) return null;

  const roots = new Set(
    checker.reports.of(folder)
      ? [folder]
      : [...checker.analysis.rootsOf(path), ...checker.reports.rootsMentioning(path)],
  );
  const stop = new AbortController();
  const progress = await connection.window.createWorkDoneProgress();
  progress.begin('Steadyplan', undefined, 'fetching modules', true);
  progress.token.onCancellationRequested(() => stop.abort());
  session.fetches.add(stop);
  let results: FetchResult[];
  try {
    results = await fetchModules({
      cache,
      signal: stop.signal,
      modules: () => {
        checker.fileChanged(cache);
        return Promise.resolve([...roots].flatMap((root) => checker.analysis.remoteCallsOf(root)));
      },
      onStart: (module) => progress.report(inert(`fetching ${module}`)),
      onResult: ({ message }) => log.info(printable(message)),
    });
  } finally {
    session.fetches.delete(stop);
    progress.done();
    session.cacheChanged();
  }
  const [first, ...others] = results.filter(isMissed);
  if (!first || stop.signal.aborted) return null;
  return warn(first.message + (others.length > 0 ? ` The log names ${counted(others.length, 'other')}.` : ''));
}

/** VS Code makes a link of `[text](command:…)` in a notification, and these quote sources and servers. */
function inert(message: string): string {
  return printable(message).replaceAll('](', '] (');
}
