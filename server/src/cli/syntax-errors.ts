// HashiCorp's parser words the syntax errors, so that they read as Terraform's do.
import { isOursAlone, LineIndex, type InputProblem } from '../analysis';
import { checkSyntax } from '../host/hcl2json';
import type { Sources } from './sources';

/** Better wording is not worth the seconds that a longer text takes. */
const LONGEST_REWORDED = 1_000_000;

/** Only each file's first error: that parser does not recover, so its later ones are mostly echoes of the first. */
export async function rewordSyntaxErrors(problems: readonly InputProblem[], sources: Sources): Promise<InputProblem[]> {
  const reworded = new Map<InputProblem | undefined, InputProblem>();
  const syntaxErrors = problems.filter(({ kind }) => kind === 'syntax');
  for (const file of new Set(syntaxErrors.map((problem) => problem.file))) {
    const text = sources.texts.get(file);
    const ours = syntaxErrors.filter((problem) => problem.file === file);
    if (text === undefined || text.length > LONGEST_REWORDED || ours.some(isOursAlone)) continue;
    const [theirs] = (await checkSyntax(file, text)) ?? [];
    if (!theirs) continue;
    const { line, column, end } = theirs;
    const message = theirs.message + hintAbout(text, new LineIndex(text).offsetAt(theirs));
    const counterpart = ours.find(({ range }) => range.start.line === line) ?? ours[0];
    reworded.set(counterpart, { kind: 'syntax', file, message, range: { start: { line, column }, end } });
  }
  return problems.map((problem) => reworded.get(problem) ?? problem);
}

/** "Invalid character" is no help when the character cannot be seen. */
function hintAbout(text: string, offset: number): string {
  const character = text.charAt(offset);
  if (character === '\r' && text[offset + 1] !== '\n')
    return ' The line ends in a lone CR; save the file with LF or CRLF.';
  if (/[ \t\r\n]/.test(character) || !/[\p{Cc}\p{Cf}\p{Z}]/u.test(character)) return '';
  return ` The invisible character here is U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}.`;
}
