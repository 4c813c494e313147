import {
  CodeActionKind,
  type ApplyWorkspaceEditParams,
  type CancellationToken,
  type CodeAction,
  type CodeActionParams,
  type Command,
  type Range,
} from 'vscode-languageserver';
import { paths, promptsOf, type Analysis, type Edit, type Fix, type Steps } from '../analysis';
import { whyBytesWouldChange } from '../host/decode';
import { stackTraceOf } from '../text/printable';
import { matchesWhole } from '../text/searching';
import type { OpenFile } from './buffers';
import { actionsFor } from './capabilities';
import { overlap } from './coordinates';
import { diagnosticOf } from './diagnostics';
import { fetchAction } from './fetching';
import { FIX_ALL, fixAllAction } from './fix-all';
import { attempt } from './log';
import { ASK, type AskParams } from './protocol';
import type { Session } from './session';

export const ANSWER_COMMAND = 'steadyplan.askAndFix';

/** A save waits for this request, so it gives up on findings that are not ready by then. */
const PATIENCE_MS = 1000;

/** Names a fix that has a question or an objection, so that it can be found again without the server keeping it. */
export interface AskedFix {
  readonly uri: string;
  readonly range: Range;
  readonly title: string;
}

interface Offer extends Pick<CodeAction, 'kind' | 'diagnostics' | 'isPreferred'> {
  readonly fix: Fix;
  readonly range: Range;
}

export async function codeActions(
  session: Session,
  params: CodeActionParams,
  token: CancellationToken,
): Promise<(CodeAction | Command)[]> {
  const file = await freshFile(session, params.textDocument.uri);
  if (!file) return [];
  const { only } = params.context;
  const { version } = file.document;
  const isWanted = (): boolean =>
    !token.isCancellationRequested && session.buffers.get(params.textDocument.uri)?.document.version === version;
  const wants = (kind: string): boolean => !only || only.some((asked) => `${kind}.`.startsWith(asked && `${asked}.`));

  const fixes = wants(CodeActionKind.QuickFix) ? await quickFixes(session, file, params.range, isWanted) : [];
  const rewrites = wants(CodeActionKind.RefactorRewrite)
    ? await refactorings(session, file, params.range, isWanted)
    : [];
  const offers = [...fixes, ...rewrites.filter((rewrite) => !fixes.some(({ fix }) => hasSameEdits(fix, rewrite.fix)))];
  const actions = (await session.checker.perform(() => actionsOf(session, file, offers), isWanted)) ?? [];
  // Clients ask at every move of the cursor, and a bulk fix is too much work to do unbidden.
  const fixAll = only && wants(FIX_ALL) ? await fixAllAction(session, file, isWanted) : undefined;
  const fetch =
    wants(CodeActionKind.QuickFix) && isWanted()
      ? attempt(session.log, 'Looking for modules to fetch', () => fetchAction(session, file, params.range))
      : undefined;
  const found = [fetch, ...actions, fixAll].filter((action) => action !== undefined);
  return actionsFor(session.capabilities, found);
}

/** Asks a fix's question through the client, and applies the fix to the text as it is after the answer. */
export async function answerQuestion(session: Session, asked: AskedFix): Promise<null> {
  const { connection } = session;
  const fixNow = async (): Promise<Fix | undefined> => {
    const file = await freshFile(session, asked.uri);
    const offers = file
      ? [
          ...(await quickFixes(session, file, asked.range, () => true)),
          ...(await refactorings(session, file, asked.range, () => true)),
        ]
      : [];
    return offers.find(({ fix }) => fix.title === asked.title)?.fix;
  };
  const refuse = (reason: string): null => changeNothing(session, reason);

  const fix = await fixNow();
  const objection = fix && whyBytesWouldBeLost(session, fix.edits);
  if (objection) return refuse(objection);
  const question = fix?.question;
  if (!question) return refuse('the file has changed since the fix was offered');
  const { pattern, expected } = question;
  const prompts = promptsOf(question);
  const answers: string[] = [];
  for (const prompt of prompts) {
    const title = prompts.length > 1 ? `${answers.length + 1} of ${prompts.length}: ${asked.title}` : asked.title;
    const answer: unknown = await connection.sendRequest(ASK, { title, prompt, pattern, expected } satisfies AskParams);
    if (typeof answer !== 'string') return null;
    if (!matchesWhole(answer.trim(), question.pattern)) return refuse(`the answer must be ${expected}`);
    answers.push(answer.trim());
  }
  const now = (await fixNow())?.question;
  // Each answer is for what its own prompt named.
  const edits = now && promptsOf(now).join() === prompts.join() ? now.edits(...answers) : undefined;
  const lateObjection = edits && whyBytesWouldBeLost(session, edits);
  if (lateObjection) return refuse(lateObjection);
  const edit = edits && session.workspaceEdit(edits);
  if (!edit) return refuse('the file has changed since the fix was offered');
  return applyEdit(session, { label: asked.title, edit });
}

export async function applyEdit(session: Session, params: ApplyWorkspaceEditParams): Promise<null> {
  const { capabilities, connection } = session;
  if (capabilities.workspace?.applyEdit === false)
    return changeNothing(session, 'the editor takes no edits from a server');
  // A client that lacks the request answers with an error.
  const { applied } = await connection.workspace.applyEdit(params).catch(() => ({ applied: false }));
  return applied ? null : changeNothing(session, 'the editor did not apply the fix');
}

function changeNothing({ connection }: Session, reason: string): null {
  void connection.window.showWarningMessage(`Steadyplan changed nothing: ${reason}.`);
  return null;
}

async function freshFile({ buffers, checker }: Session, uri: string): Promise<OpenFile | undefined> {
  const path = buffers.get(uri)?.path;
  if (path === undefined) return undefined;
  await checker.whenFresh(path, PATIENCE_MS);
  checker.yieldToClient();
  return checker.isFresh(path) ? buffers.get(uri) : undefined;
}

async function quickFixes(session: Session, file: OpenFile, range: Range, isWanted: () => boolean): Promise<Offer[]> {
  const { checker, coordinates } = session;
  const { findings } = checker.reports.forFile(file.path);
  const near = findings.filter((finding) => overlap(coordinates.range(finding.range, file), range));
  const offered = await tryTo(session, `Fixing ${near[0]?.rule}`, (analysis) => analysis.findFixes(near), isWanted);
  return near.flatMap((finding, at) => {
    const diagnostic = diagnosticOf(finding, coordinates, file);
    const fixes = offered?.[at] ?? [];
    const preferred = fixes.find((fix) => fix.safety === 'safe' && !fix.question);
    return fixes.map((fix) => ({
      fix,
      range: diagnostic.range,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnostic],
      isPreferred: fix === preferred,
    }));
  });
}

async function refactorings(session: Session, file: OpenFile, range: Range, isWanted: () => boolean): Promise<Offer[]> {
  const position = session.coordinates.positionIn(file, range.start);
  const fixes = await tryTo(
    session,
    'Finding refactorings',
    (analysis) => analysis.findRefactorings(file.path, position),
    isWanted,
  );
  return (fixes ?? []).map((fix) => ({ fix, range, kind: CodeActionKind.RefactorRewrite }));
}

/** One kind of action that fails leaves the others on offer. */
async function tryTo<T>(
  { checker, log }: Session,
  activity: string,
  work: (analysis: Analysis) => Steps<T>,
  isWanted: () => boolean,
): Promise<T | undefined> {
  try {
    return await checker.perform(work, isWanted);
  } catch (error) {
    log.error(`${activity} failed: ${stackTraceOf(error)}`);
    return undefined;
  }
}

function* actionsOf(session: Session, file: OpenFile, offers: readonly Offer[]): Steps<CodeAction[]> {
  const actions: CodeAction[] = [];
  for (const offer of offers) {
    const action = actionOf(session, file, offer);
    if (action) actions.push(action);
    yield;
  }
  return actions;
}

function actionOf(session: Session, file: OpenFile, { fix, range, ...rest }: Offer): CodeAction | undefined {
  const { title } = fix;
  const asked: AskedFix = { uri: file.document.uri, range, title };
  const command = { title, command: ANSWER_COMMAND, arguments: [asked] };
  if (fix.question) return session.options.asks ? { title, ...rest, command } : undefined;
  // Editors hide a disabled action, so this one stays in the list and says why when it is picked.
  if (whyBytesWouldBeLost(session, fix.edits)) return { title, ...rest, isPreferred: false, command };
  const edit = session.workspaceEdit(fix.edits);
  return edit && { title, ...rest, edit };
}

/** The editor would decode a file in order to edit it, and write back what that gave. */
function whyBytesWouldBeLost({ buffers }: Session, edits: readonly Edit[]): string | undefined {
  for (const { path, text } of new Set(edits.map(({ file }) => file))) {
    const cause = whyBytesWouldChange(path, text, buffers);
    if (cause) return `in ${paths.basename(path)}, ${cause}`;
  }
  return undefined;
}

function hasSameEdits(a: Fix, b: Fix): boolean {
  const key = (fix: Fix): string =>
    JSON.stringify(fix.edits.map(({ file, start, end, text }) => [file.path, start, end, text]));
  return a.edits.length > 0 && key(a) === key(b);
}
