import { structuredPatch } from 'diff';
import { type FixedFile, redact, type Secrets } from '../../analysis';
import { BYTE_ORDER_MARK } from '../../text/byte-order-mark';
import { asLines, printable } from '../../text/printable';
import type { Paint, Style } from '../terminal';
import type { CommandOutcome } from './outcome';

const CONTEXT_LINES = 3;
const LINE_STYLES: Readonly<Record<string, Style>> = { '+': 'green', '-': 'red', '@': 'cyan' };

/** A unified diff. `git apply` takes it, unless a line in it had a secret or a control character to hide. */
export function patchOf(
  files: readonly FixedFile[],
  { sources, secrets }: Pick<CommandOutcome, 'sources' | 'secrets'>,
): string {
  const fixedSecrets = secrets.after(files.map(({ path, after }) => [path, after]));
  return asLines(
    files.flatMap(({ path, before, after }) => {
      const mark = sources.hasByteOrderMark(path) ? BYTE_ORDER_MARK : '';
      const shownLines = (text: string, known: Secrets): string[] => {
        const whole = { start: 0, end: text.length };
        return (mark + redact(text, whole, known.spansIn(path) ?? [whole])).split('\n');
      };
      const [oldLines, newLines] = [shownLines(before, secrets), shownLines(after, fixedSecrets)];
      const { hunks } = structuredPatch('', '', mark + before, mark + after, '', '', { context: CONTEXT_LINES });
      const name = printable(sources.relative(path));
      // A tab tells `patch` where a name with spaces ends.
      const end = name.includes(' ') ? '\t' : '';
      return [
        `--- a/${name}${end}`,
        `+++ b/${name}${end}`,
        ...hunks.flatMap((hunk) => {
          let [oldAt, newAt] = [hunk.oldStart - 1, hunk.newStart - 1];
          const body = hunk.lines.map((line) => {
            if (line.startsWith('\\')) return line;
            if (line.startsWith(' ')) newAt++;
            const shown = (line.startsWith('+') ? newLines[newAt++] : oldLines[oldAt++]) ?? '';
            return line.charAt(0) + (shown.endsWith('\r') ? `${printable(shown.slice(0, -1))}\r` : printable(shown));
          });
          return [`@@ -${rangeOf(hunk.oldStart, hunk.oldLines)} +${rangeOf(hunk.newStart, hunk.newLines)} @@`, ...body];
        }),
      ];
    }),
  );
}

/** An empty range is named by the line before it. */
function rangeOf(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}

export function paintPatch(patch: string, paint: Paint): string {
  return patch.replace(/^[-+@].*/gm, (line) => paint(LINE_STYLES[line.charAt(0)] ?? 'dim', line));
}
