import { entryNamed, keyOfEntry, type Entry } from '../syntax/key-paths';
import { endOfLine } from '../syntax/native/characters';
import { contains } from '../syntax/spans';
import type { Attribute, Block, Comment, Expression, Node, SourceFile, Span, Tuple } from '../syntax/tree';
import { spanText } from '../syntax/walk';
import { lazy, obtain } from '../text/caching';
import { matchesWhole } from '../text/searching';
import { applyEdits, type TextEdit } from './apply';
import { promptsOf, type Edit, type Fix, type Question, type Safety } from './fix';
import { keyText, needsParentheses, type NodeInFile } from './hcl-text';
import type { FixId } from './kinds';
import { layOut, layoutOf } from './layout';
import {
  beforeSpaces,
  indentationOfLine,
  indentationUnit,
  indexOfLineAt,
  scanLines,
  startOfLine,
  startsLine,
} from './lines';
import { memberEdits, memberNodes, spreadOut, type Container, type MemberChanges } from './members';
import { afterLineOf, commentsIn, fitted, insertedLines, insertion, linesAbove, ownLinesOf, rescued } from './spacing';
import { columnOf, wrapped } from './wrapping';

export type EntryContainer = Exclude<Container, Tuple>;

/**
 * Collects the operations of one fix, in any number of files. New text takes the form of hcl-text.ts, and is fitted
 * to each file's indentation and line ends. What is removed takes its own comments along, and all others stay.
 */
export class Rewrite {
  /** The nodes that are removed or replaced. */
  readonly taken: NodeInFile[] = [];
  private readonly direct = new Map<SourceFile, TextEdit[]>();
  private readonly replaced = new Map<SourceFile, Span[]>();
  private readonly mayWrap = new Map<SourceFile, Set<Expression>>();
  /** Written last, so that nothing comes between a comment and its line. */
  private readonly headings = new Map<SourceFile, TextEdit[]>();
  private readonly containers = new Map<Container, MemberChanges>();

  /** Adds parentheses if the new expression would otherwise bind to what is around it. */
  replaceExpression(file: SourceFile, expression: Expression, text: string): this {
    this.taken.push({ file, node: expression });
    return this.replace(file, expression, needsParentheses(file, expression, text) ? `(${text})` : text);
  }

  replaceBlock(file: SourceFile, block: Block, text: string): this {
    this.taken.push({ file, node: block });
    return this.replace(file, block, text);
  }

  /** Adds text at either end of an expression, which stays as it is written. */
  surround(file: SourceFile, expression: Expression, before: string, after: string): this {
    const indentation = indentationOfLine(file.text, expression.start);
    const fit = (offset: number, text: string): TextEdit => insertion(offset, fitted(file, offset, text, indentation));
    return this.edit(file, fit(expression.start, before), fit(expression.end, after));
  }

  /** Breaks an expression up if the edits within it make its line too long. */
  wrap(file: SourceFile, expression: Expression): this {
    obtain(this.mayWrap, file, () => new Set()).add(expression);
    return this;
  }

  /** Replaces an entry's value, or adds the entry as `add` does. */
  set(file: SourceFile, container: EntryContainer, name: string, value: string, after?: readonly string[]): this {
    const entry = entryNamed(container, name);
    return entry ? this.replaceExpression(file, entry.value, value) : this.add(file, container, name, value, after);
  }

  /** Adds an entry after the first name in `after` that is present, or else after the last entry, below any comments. */
  add(
    file: SourceFile,
    container: EntryContainer,
    name: string,
    value: string,
    after: readonly string[] = [],
    comments: readonly string[] = [],
  ): this {
    const named = after.map((neighbour) => entryNamed(container, neighbour)).find((entry) => entry !== undefined);
    const last = memberNodes(container).findLast((member) => member.kind !== 'block');
    const text = [...comments, `${keyText(name)} = ${value}`].join('\n');
    this.changesTo(file, container).added.push({ text, after: named ?? last });
    return this;
  }

  /** Gives an entry another name, and perhaps another value. */
  rename(file: SourceFile, entry: Entry, name: string, value?: string): this {
    this.replace(file, keyOfEntry(entry), keyText(name));
    return value === undefined ? this : this.replaceExpression(file, entry.value, value);
  }

  /** Removes an attribute, block, object item or tuple item from what holds it. */
  remove(file: SourceFile, container: Container, member: Node): this {
    this.taken.push({ file, node: member });
    this.changesTo(file, container).removed.add(member);
    return this;
  }

  /** Adds a block after a blank line: last, or after the given member. Asked twice, it adds one. */
  addBlock(file: SourceFile, container: SourceFile | Block, text: string, after?: Attribute | Block): this {
    const { added } = this.changesTo(file, container);
    if (!added.some((earlier) => earlier.text === text)) added.push({ text, after, spaced: true });
    return this;
  }

  addToTuple(file: SourceFile, tuple: Tuple, text: string): this {
    this.changesTo(file, tuple).added.push({ text });
    return this;
  }

  /** Adds a member like another: after it, or at the end of a tuple, where positions may count. */
  addBeside(file: SourceFile, container: Container, member: Node, text: string): this {
    const isTuple = 'kind' in container && container.kind === 'tuple';
    const [first, second] = memberNodes(container);
    const areApart = !first || !second || /\n\s*\n/.test(file.text.slice(first.end, second.start));
    const spaced = member.kind === 'block' || (!isTuple && areApart && text.includes('\n'));
    this.changesTo(file, container).added.push({ text, after: isTuple ? undefined : member, spaced });
    return this;
  }

  /** Replaces text along with its comments, for a caller that keeps those elsewhere. */
  overwrite(file: SourceFile, { start, end }: Span, text: string): this {
    return this.edit(file, { start, end, text: fitted(file, start, text, indentationOfLine(file.text, start)) });
  }

  /** Puts `# text` above the line that holds an offset, or above the heredoc that holds it. */
  commentAbove(file: SourceFile, offset: number, text: string): this {
    const { lines } = layoutOf(file);
    const line = lines[indexOfLineAt(lines, offset)];
    obtain(this.headings, file, () => []).push(linesAbove(file, line?.start ?? 0, commentText(text)));
    return this.edit(file);
  }

  /** Replaces a comment with another, given whole; with no text, removes it. */
  replaceComment(file: SourceFile, comment: Span, text?: string): this {
    if (text !== undefined) return this.edit(file, { start: comment.start, end: comment.end, text });
    const isAlone = startsLine(file.text, comment.start) && endOfLine(file.text, comment.end) === comment.end;
    const trailing = { start: beforeSpaces(file.text, comment.start), end: comment.end };
    return this.edit(file, { ...((isAlone ? ownLinesOf(file, comment) : undefined) ?? trailing), text: '' });
  }

  /** Turns a nested block into a `dynamic` one whose `content` is its body. Replace any of its values first. */
  makeDynamic(file: SourceFile, block: Block, forEach: string): this {
    const { text } = file;
    const lead = 'for_each = ';
    const opening = `${lead}${wrapped(columnOf(file, block.start) + 2 + lead.length, forEach)}\ncontent {`;
    this.replace(file, block.type, `dynamic "${block.type.text}"`);
    const start = afterLineOf(file, block.body.start);
    if (start === undefined) return this.edit(file, ...spreadOut(file, block, `\n${opening}\n  `, '\n}'));

    const [end, unit] = [startOfLine(text, block.body.end), indentationUnit(text)];
    const [first] = memberNodes(block);
    const indentation = first ? indentationOfLine(text, first.start) : indentationOfLine(text, block.start) + unit;
    const isTaken = (offset: number): boolean =>
      this.taken.some((each) => each.file === file && each.node.start < offset && offset < each.node.end);
    const deeper = scanLines(text.slice(start, end))
      .filter((line) => line.content < line.end && !isTaken(start + line.start))
      .map((line) => insertion(start + line.start, unit));
    const [head, tail] = [insertedLines(file, start, opening, indentation), insertedLines(file, end, '}', indentation)];
    return this.edit(file, head, ...deeper, tail);
  }

  /** Undefined when there is nothing to do, or when a file is not the user's own or is in JSON syntax. */
  toFix(id: FixId, title: string, safety: Safety, locks?: readonly string[]): Fix | undefined {
    const files = this.files();
    if (files.length === 0 || files.some(({ format, owner }) => format === 'json' || owner !== 'user'))
      return undefined;
    const edits = lazy(() => this.edits());
    return {
      id,
      title,
      safety,
      locks,
      get edits() {
        return edits();
      },
    };
  }

  /** Whether new text spells a name such as `local.x`. */
  writes(name: string): boolean {
    return this.newTexts().some((text) =>
      text
        .split(name)
        .slice(1)
        .some((rest) => !/^[\w-]/.test(rest)),
    );
  }

  files(): SourceFile[] {
    return [...new Set([...this.direct.keys(), ...[...this.containers.values()].map(({ file }) => file)])];
  }

  edits(): Edit[] {
    return this.files().flatMap((file) => {
      const changed = [...this.containers].filter(([, changes]) => changes.file === file);
      const direct = [...(this.mayWrap.get(file) ?? [])].reduce(
        (all, expression) => withWrapped(file, all, expression),
        this.direct.get(file) ?? [],
      );
      const edits = [...direct, ...this.rescues(file), ...changed.flatMap((entry) => memberEdits(...entry))];
      return layOut(file, [...edits, ...(this.headings.get(file) ?? [])]).map((edit) => ({ ...edit, file }));
    });
  }

  private newTexts(): string[] {
    const added = [...this.containers.values()].flatMap((changes) => changes.added);
    return [...[...this.direct.values()].flat(), ...added].map(({ text }) => text);
  }

  /** For the comments in replaced text, unless they were copied to somewhere. */
  private rescues(file: SourceFile): TextEdit[] {
    const isCopied = ({ text }: Comment): boolean => this.newTexts().some((each) => each.includes(text));
    return (this.replaced.get(file) ?? []).flatMap((span) =>
      rescued(
        file,
        commentsIn(file, span).filter((comment) => !isCopied(comment)),
        span.start,
      ),
    );
  }

  private replace(file: SourceFile, { start, end }: Span, text: string): this {
    const replacement = { start, end, text: fitted(file, start, text, indentationOfLine(file.text, start)) };
    if (this.direct.get(file)?.some((edit) => edit.start === start && edit.text === replacement.text)) return this;
    obtain(this.replaced, file, () => []).push(replacement);
    return this.edit(file, replacement);
  }

  private edit(file: SourceFile, ...edits: TextEdit[]): this {
    obtain(this.direct, file, () => []).push(...edits);
    return this;
  }

  private changesTo(file: SourceFile, container: Container): MemberChanges {
    return obtain(this.containers, container, () => ({ file, added: [], removed: new Set<Node>() }));
  }
}

/** A `manual` fix that first asks something. */
export function askingFix(
  id: FixId,
  title: string,
  question: Omit<Question, 'edits'>,
  rewrite: (...answers: string[]) => Rewrite,
): Fix | undefined {
  const prompts = promptsOf(question);
  if (!rewrite(...prompts.map(() => question.example)).toFix(id, title, 'manual')) return undefined;
  const edits = (...answers: string[]): Edit[] => {
    const failed = prompts.find((_, at) => !matchesWhole(answers[at] ?? '', question.pattern));
    if (failed === undefined) return rewrite(...answers).edits();
    throw new Error(`The answer to "${failed}" must be ${question.expected}.`);
  };
  return { id, title, safety: 'manual', edits: [], question: { ...question, edits } };
}

/** If an expression has to be wrapped, one edit takes the place of those within it. */
function withWrapped(file: SourceFile, edits: TextEdit[], { start, end }: Span): TextEdit[] {
  const within = edits.filter((edit) => contains({ start, end }, edit));
  const moved = within.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
  const line = applyEdits(spanText(file, { start, end }), moved);
  const text = wrapped(columnOf(file, start), line);
  if (within.length === 0 || text === line) return edits;
  const whole = { start, end, text: fitted(file, start, text, indentationOfLine(file.text, start)) };
  return [...edits.filter((edit) => !within.includes(edit)), whole];
}

export function commentText(text: string): string {
  return `# ${text.replace(/[\r\n]+/g, ' ')}`;
}
