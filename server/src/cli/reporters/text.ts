// The pieces that the text reports of `check` and `diff` share.
import { isWholeFile, type Location } from '../../analysis';
import { asLines, printable } from '../../text/printable';
import { counted } from '../../text/words';
import type { Sources } from '../sources';
import type { Paint } from '../terminal';
import { Excerpts } from './excerpts';
import type { CommandOutcome } from './outcome';

/** `main.tf:9:3`, which terminals and editors turn into a link. */
export function placeText({ file, range: { start } }: Location, sources: Sources): string {
  return `${sources.relative(file)}:${start.line}:${start.column}`;
}

export function placeOfNote(note: Location, sources: Sources): string {
  return isWholeFile(note) ? sources.relative(note.file) : placeText(note, sources);
}

/** What could not be read or is not known. It goes to standard error. */
export function problemsText({ report, sources, secrets }: CommandOutcome, paint: Paint): string {
  const excerpts = new Excerpts(sources.texts, secrets, paint);
  const problems = report.problems.flatMap((problem) => {
    const place = placeOfNote(problem, sources);
    const isBug = problem.kind === 'internal';
    const message = isBug ? problem.message.split('\n').map(printable).join('\n') : printable(problem.message);
    return [
      `${paint('bold', printable(place))}: ${paint('red', isBug ? 'bug in Steadyplan' : 'error')}: ${message}`,
      ...(isWholeFile(problem) ? [] : excerpts.of(problem, 'red')),
    ];
  });
  const notices = report.notices.map(
    (notice) =>
      `${paint('bold', printable(placeOfNote(notice, sources)))}: ${paint('cyan', 'note')}: ${printable(notice.message)}`,
  );
  return asLines([...problems, ...notices]);
}

/** Keeps "No findings" from being read as a clean bill of health. */
export function incompleteness({ report }: CommandOutcome): string[] {
  const count = report.problems.length;
  return count > 0 ? [`${counted(count, 'input error')} ${count === 1 ? 'leaves' : 'leave'} this run incomplete.`] : [];
}

/** What `--only-changed` left out, as a sentence. */
export function skippedRootsOf({ rootCount, skippedRoots }: CommandOutcome): string[] {
  if (skippedRoots === 0) return [];
  const reached = skippedRoots === rootCount ? 'none' : rootCount - skippedRoots;
  return [`The edits reach ${reached} of ${counted(rootCount, 'root module')}.`];
}

export const NO_MODULES = 'No Terraform modules found.';

/** `counts` are those of the findings, such as "2 errors". */
export function foundSentence({ rootCount, skippedRoots }: CommandOutcome, counts: readonly string[]): string {
  if (rootCount === 0 && counts.length === 0) return NO_MODULES;
  const checked = rootCount - skippedRoots;
  return `${counts.join(', ') || 'No findings'}${checked > 0 ? ` in ${counted(checked, 'root module')}` : ''}.`;
}
