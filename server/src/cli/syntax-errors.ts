// HashiCorp's parser words the syntax errors, so that they read as Terraform's do, and vets every fixed file.
import type { FixedFile, InputProblem } from '../analysis';
import { checkSyntax } from '../host/hcl2json';
import type { Sources } from './sources';

/**
 * That parser does not recover, so after its first error it is believed only about lines that ours complains of too.
 * Our wording stands wherever it has none.
 */
export async function rewordSyntaxErrors(problems: readonly InputProblem[], sources: Sources): Promise<InputProblem[]> {
  const reworded = new Map<InputProblem, InputProblem>();
  const syntaxErrors = problems.filter(({ kind }) => kind === 'syntax');
  for (const file of new Set(syntaxErrors.map((problem) => problem.file))) {
    const text = sources.texts.get(file);
    const [first, ...later] = (text === undefined ? undefined : await checkSyntax(file, text)) ?? [];
    const ours = syntaxErrors.filter((problem) => problem.file === file);
    const counterpart = ours.find(({ range }) => range.start.line === first?.line) ?? ours[0];
    for (const problem of ours) {
      const theirs = problem === counterpart ? first : later.find(({ line }) => line === problem.range.start.line);
      if (!theirs) continue;
      const { line, column, end, message } = theirs;
      reworded.set(problem, { ...problem, message, range: { start: { line, column }, end } });
    }
  }
  return problems.map((problem) => reworded.get(problem) ?? problem);
}

/** Why a fixed text must not be written; undefined when it is valid. */
export async function whyHclRejects({ path, before, after }: FixedFile): Promise<string | undefined> {
  const errors = await checkSyntax(path, after);
  if (!errors) return "HashiCorp's parser could not check the result";
  const [error] = errors;
  if (!error) return undefined;
  const [earlier] = (await checkSyntax(path, before)) ?? [];
  const { line, message } = earlier ?? error;
  const blame = earlier ? 'it has a syntax error' : 'by a bug in Steadyplan, the result would have a syntax error';
  return `${blame} on line ${line} (${message.replace(/\.$/, '')})`;
}
