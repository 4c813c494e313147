// The comments that accept an unseen edit. Unlike a rule's finding, that may lie in a file of any format.
import { basename } from '../../files/paths';
import type { Loader } from '../../project/loader';
import { directiveIn } from '../../syntax/directive';
import { parseFile } from '../../syntax/parse';
import { linesOf, type Position } from '../../syntax/positions';
import type { SourceFile } from '../../syntax/tree';
import { isHclFile } from '../../terraform/file-kinds';
import { accepts } from '../acceptance/claim';
import { isSpent, spentBy, spentIn, type Marked } from '../acceptance/spent';
import { claimsOfUnseen } from '../acceptance/text-claim';
import { isWholeFile } from '../locations';
import type { Location } from '../results';
import type { RootRun } from '../root-run';
import { EDIT_NOT_COMPARED } from '../rule-list';
import { isCovering, suppressionsIn, usageKey, type Suppression } from '../suppressions';
import { parseAt, textAt } from './reading';

/** A string may hold one of these too, so each on a line is tried. */
const COMMENT_START = /(?<!\S)(?:#|\/\/)/g;

interface PlainComment extends Marked {
  readonly covers: (start: Position) => boolean;
}

export interface AcceptanceContext {
  readonly working: Loader;
  readonly baseline: Loader | undefined;
  /** Takes the usage key of each comment that accepts by a digest. */
  readonly used: Set<string>;
  /** For an edit that a root found. It knows the edit's values, and the comments in all of the root's files. */
  readonly run?: RootRun;
}

export function isAccepted(edit: Location, context: AcceptanceContext): boolean {
  return isAcceptedByDigest(edit, context) || isAcceptedByPlace(edit, context);
}

/** It spares parsing most files. */
function mayHaveComment(loader: Loader, path: string): boolean {
  return isHclFile(basename(path)) && (textAt(loader, path)?.includes(EDIT_NOT_COMPARED) ?? false);
}

/** The comments of a file that are tied to an unseen edit. */
export function tiedCommentsIn(loader: Loader, path: string): Suppression[] {
  const file = mayHaveComment(loader, path) && parseAt(loader, path);
  return file ? suppressionsIn(file).filter(({ rules, digests }) => digests && rules.includes(EDIT_NOT_COMPARED)) : [];
}

/** Whether such comments accept all that an edit claims. */
function isAcceptedByDigest(edit: Location, { working, baseline, used, run }: AcceptanceContext): boolean {
  const comments = [...tiedCommentsIn(working, edit.file), ...(run?.silencer.acceptancesOf(EDIT_NOT_COMPARED) ?? [])];
  const file = comments.length > 0 && isHclFile(basename(edit.file)) && parseAt(working, edit.file);
  if (!file) return false;
  const claims = claimsOfUnseen(run?.claimsAt(EDIT_NOT_COMPARED, edit) ?? [], edit, file, baseline);
  const accepting = claims.map((claim) => comments.filter((comment) => accepts(comment, claim)));
  for (const comment of accepting.flat()) used.add(usageKey(comment, EDIT_NOT_COMPARED));
  return accepting.every((some) => some.length > 0);
}

/** By a comment with no digest. */
function isAcceptedByPlace(edit: Location, { working, baseline, run }: AcceptanceContext): boolean {
  const { file, range } = edit;
  // What has no place of its own, such as a removed key, is accepted by a comment anywhere in its file.
  const covering = plainCommentsIn(working, file).filter(({ covers }) => isWholeFile(edit) || covers(range.start));
  if (covering.length === 0 || !baseline) return covering.length > 0;
  const treesIn = (loader: Loader): SourceFile[] => [parseAt(loader, file) ?? []].flat();
  const spent = isHclFile(basename(file))
    ? spentIn(treesIn(baseline), treesIn(working))
    : spentBy(plainCommentsIn(baseline, file));
  return covering.some((comment) => !isSpent(comment, spent) && !(run && isSpent(comment, run.silencer.spent())));
}

function plainCommentsIn(loader: Loader, path: string): PlainComment[] {
  const text = textAt(loader, path);
  if (!text?.includes(EDIT_NOT_COMPARED)) return [];
  if (!isHclFile(basename(path))) return lineComments(text);
  const file = parseFile(path, text);
  return suppressionsIn(file)
    .filter(({ rules, digests }) => !digests && rules.includes(EDIT_NOT_COMPARED))
    .map((each) => ({ identity: each.identity, covers: (start) => isCovering(each, linesOf(file).offsetAt(start)) }));
}

/** In YAML, a script or our settings, a comment covers its line or the next, and what is indented below that. */
function lineComments(text: string): PlainComment[] {
  const lines = text.split('\n');
  const indentOf = (line: string): number => (/^\s*(?:#|\/\/|$)/.test(line) ? Infinity : line.search(/\S/));
  return lines.flatMap((line, at): PlainComment | [] => {
    const comment = Array.from(line.matchAll(COMMENT_START), ({ index }) => line.slice(index).trim()).find(directiveIn);
    const directive = comment && directiveIn(comment);
    if (!directive || directive.digests || !directive.rules.includes(EDIT_NOT_COMPARED)) return [];
    const { isForWholeFile } = directive;
    const first = lines.findIndex((each, index) => index >= at && indentOf(each) < Infinity);
    const target = lines[first];
    if (isForWholeFile || target === undefined) return { identity: comment, covers: () => isForWholeFile };
    const next = lines.findIndex((each, index) => index > first && indentOf(each) <= indentOf(target));
    return {
      identity: `${/[\w-]+/.exec(target)?.[0]} ${comment}`,
      covers: ({ line: number }) => number > first && (next === -1 || number <= next),
    };
  });
}
