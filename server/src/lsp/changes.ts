// Words the changes against the baseline for code lenses, the status bar and the list of changes.
import type { CodeLens, CodeLensParams, Range } from 'vscode-languageserver';
import {
  anchorOf,
  byHarm,
  decisiveCauses,
  describeCause,
  losesCluster,
  mergeReports,
  NO_REPORT,
  qualifiersOf,
  remarksOn,
  verbOf,
  type Change,
  type ChangeCause,
  type Location,
  type Report,
} from '../analysis';
import { groupBy } from '../text/grouping';
import { abridged, capitalised, listed } from '../text/words';
import {
  SHOW_CHANGES_COMMAND,
  type ChangeCount,
  type ChangesParams,
  type ListedChange,
  type ListedEffect,
  type Status,
  type UnseenEdit,
} from './protocol';
import type { Session } from './session';

type Listed = Change & { readonly effect: ListedEffect };

const MAX_ARGUMENTS = 5;
const LENS_PATIENCE_MS = 60_000;
const LIST_PATIENCE_MS = 5000;

/** What the status says of the groups and of the comparison. */
export function totalsOf(
  reports: readonly Report[],
): Pick<Status, 'groups' | 'changes' | 'compared' | 'unseen' | 'unseenAccepted'> {
  const { compared, unseen } = coverageOf(reports);
  const unseenAccepted = unseen.filter(({ accepted }) => accepted).length;
  return {
    groups: reports.reduce((sum, { holds }) => sum + (holds?.groups ?? 0), 0),
    changes: countChanges(reports),
    compared,
    unseen: unseen.length,
    ...(unseenAccepted > 0 && { unseenAccepted }),
  };
}

/** This runs after each keystroke, so the findings are left out of the merge. */
function coverageOf(reports: readonly Report[]): Pick<Report, 'compared' | 'unseen'> {
  return mergeReports(reports.map(({ compared, unseen }) => ({ ...NO_REPORT, compared, unseen })));
}

export async function listUnseen({ buffers, checker, coordinates }: Session): Promise<UnseenEdit[]> {
  await checker.whenFresh(undefined, LIST_PATIENCE_MS);
  return coverageOf(checker.reports.all).unseen.map((edit) => ({
    location: coordinates.location(edit),
    canOpen: buffers.canRead(edit.file),
    reason: edit.reason,
    message: edit.message,
    accepted: edit.accepted ?? false,
  }));
}

function countChanges(reports: readonly Report[]): ChangeCount[] {
  return groupBy(worstFirst(reports.flatMap(listedIn)), outcomeOf).map((alike) => ({
    effect: alike[0].effect,
    certain: alike[0].certain,
    instances: alike.length,
    ...(losesCluster(alike[0]) && { kind: 'cluster' }),
    ...(alike[0].accepted && { accepted: true }),
  }));
}

export async function codeLenses(session: Session, { textDocument }: CodeLensParams): Promise<CodeLens[]> {
  const { buffers, checker, coordinates, options } = session;
  const file = buffers.get(textDocument.uri);
  if (!file) return [];
  await checker.whenFresh(file.path, LENS_PATIENCE_MS);
  if (!checker.isFresh(file.path)) return [];
  return lensesOf(checker.reports.forFile(file.path)).map(({ title, declaration }) => {
    const range = coordinates.range(declaration.range, file);
    const params: ChangesParams = { declaration: { uri: textDocument.uri, range } };
    const action = options.showsChanges ? { command: SHOW_CHANGES_COMMAND, arguments: [params] } : { command: '' };
    return { range, command: { title, ...action } };
  });
}

/** One lens for each effect at each place in one file's report. */
export function lensesOf(report: Report): { title: string; declaration: Location }[] {
  const byDeclaration = groupBy(worstFirst(listedIn(report)), (change) => JSON.stringify(anchorOf(change)?.range));
  return byDeclaration.flatMap((declared) =>
    groupBy(declared, outcomeOf).flatMap((alike) => {
      const declaration = anchorOf(alike[0]);
      return declaration ? { title: summaryOf(alike) + reachOf(alike), declaration } : [];
    }),
  );
}

export async function listChanges(session: Session, params: ChangesParams | undefined): Promise<ListedChange[]> {
  const { checker, coordinates, uris } = session;
  await checker.whenFresh(undefined, LIST_PATIENCE_MS);
  const wanted = params?.declaration;
  const isWanted = (change: Listed): boolean => {
    const anchor = anchorOf(change);
    const at = anchor && coordinates.location(anchor);
    return !wanted || (at?.uri === wanted.uri && startAlike(at.range, wanted.range));
  };
  return worstFirst(checker.reports.all.flatMap(listedIn).filter(isWanted)).map((change) => ({
    name: change.name,
    address: change.address,
    root: uris.uriOf(change.root),
    environment: change.environment,
    effect: change.effect,
    summary: summaryOf([change]),
    detail: detailOf(change),
    declaration: change.declaration && coordinates.location(change.declaration),
    causes: change.causes.map((cause) => ({ text: causeOnOneLine(cause), location: coordinates.location(cause) })),
  }));
}

function startAlike(a: Range, b: Range): boolean {
  return a.start.line === b.start.line && a.start.character === b.start.character;
}

/** What every plan shows, edit or no edit, has its own rule and is left out. */
function listedIn(report: Report): Listed[] {
  return report.changes.filter((change): change is Listed => change.effect !== 'none' && !change.standing);
}

function worstFirst(changes: Listed[]): Listed[] {
  const name = (change: Listed): string => `${change.root} ${change.environment} ${change.address}`;
  return byHarm(changes.sort((a, b) => (name(a) < name(b) ? -1 : 1)));
}

function outcomeOf(change: Listed): string {
  return `${verbOf(change)} ${change.accepted}`;
}

function summaryOf(alike: readonly [Listed, ...Listed[]]): string {
  const [first] = alike;
  const names = [...new Set(alike.flatMap(decisiveCauses).map(({ argument }) => argument))].filter(Boolean);
  const causes = names.length > 0 ? `: ${abridged(names, MAX_ARGUMENTS, 'and ').join(', ')}` : '';
  return verbOf(first) + (first.declaration ? causes : whatGoes(alike)) + (first.accepted ? ' (accepted)' : '');
}

/** What is gone has no text of its own to stand over, so it is named. */
function whatGoes(alike: readonly Listed[]): string {
  const named = (all: readonly { readonly name: string }[]): string =>
    listed([...new Set(all.map(({ name }) => JSON.stringify(name)))]);
  const successors = alike.flatMap(({ successor }) => successor ?? []);
  return ` ${named(alike)}${successors.length > 0 ? `, and creates ${named(successors)}` : ''}`;
}

/** Which instances a lens speaks of, where its declaration may have several. */
function reachOf(alike: readonly Listed[]): string {
  const environments = [...new Set(alike.flatMap(({ environment }) => environment ?? []))];
  const instances = new Set(alike.map(({ root, address }) => `${root} ${address}`)).size;
  const parts = [
    ...(instances > 1 && alike[0]?.declaration ? [`${instances} instances`] : []),
    ...(environments.length > 0 ? [`in ${environments.join(', ')}`] : []),
  ];
  return parts.length > 0 ? ` (${parts.join(' ')})` : '';
}

function detailOf(change: Listed): string {
  const moved = change.previousAddress === null ? [] : [`moved from ${change.previousAddress}`];
  const sentences = [...moved, ...qualifiersOf(change)].map((clause) => `${capitalised(clause)}.`);
  return [...sentences, ...remarksOn(change)].join(' ');
}

function causeOnOneLine(cause: ChangeCause): string {
  return describeCause(cause).replace(/\s*\n\s*/g, ' ');
}
