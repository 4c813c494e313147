// Values are compared, but a finding has to sit on text: this finds the text that was edited.
import { ancestryOf, type Site } from '../values/trace';
import type { Value } from '../values/value';
import { headerOf, isUsersStep, usersAncestry } from '../instances/places';
import type { Attribute, Block, Node, ObjectItem, SourceFile } from '../syntax/tree';
import { childrenOf, itemsOf, nodesAt, textOf } from '../syntax/walk';
import type { Declared } from '../terraform/declarations';
import type { Evaluation } from '../instances/evaluation';
import type { Place } from '../terraform/problem';

/** Something that gives a name a value, or a block. */
export type Holder = Attribute | ObjectItem | Block;

/** Present text that the baseline does not have, and what stood there. */
export interface TextEdit extends Declared<Holder> {
  readonly earlier: Declared<Holder> | undefined;
}

export function isHolder(node: Node): node is Holder {
  return node.kind === 'attribute' || node.kind === 'object-item' || node.kind === 'block';
}

function nameOf(file: SourceFile, holder: Holder): string {
  if (holder.kind === 'block') return [holder.type, ...holder.labels].map(({ text }) => text).join(' ');
  if (holder.kind === 'attribute') return holder.name.text;
  return holder.key.kind === 'literal' ? String(holder.key.value) : textOf(file, holder.key);
}

/** The names of the blocks, arguments and object keys around an offset. They stay the same when lines move. */
export function keyPathAt(file: SourceFile, offset: number): string[] {
  return nodesAt(file.body, offset)
    .filter(isHolder)
    .map((holder) => nameOf(file, holder));
}

export function holdersAt(file: SourceFile, path: readonly string[]): Holder[] {
  const nearest = (node: Node): Holder[] => (isHolder(node) ? [node] : childrenOf(node).flatMap(nearest));
  let found: Holder[] = itemsOf(file.body);
  for (const [depth, name] of path.entries()) {
    found = (depth === 0 ? found : found.flatMap(childrenOf).flatMap(nearest)).filter(
      (holder) => nameOf(file, holder) === name,
    );
  }
  return found;
}

function essence({ file, node }: Declared<Holder>): string {
  return textOf(file, node.kind === 'block' ? node : node.value).replace(/\s+/g, '');
}

/** Compares present text with the baseline's. */
export class EditFinder {
  private readonly earlierFiles: ReadonlyMap<string, SourceFile>;
  private readonly edits = new Map<Holder, TextEdit | undefined>();

  constructor(before: Evaluation | undefined) {
    const files = before
      ? [...before.tree.nodes.flatMap((node) => node.definition.files), ...before.varFiles.files]
      : [];
    this.earlierFiles = new Map(files.map((file) => [file.path, file]));
  }

  /** The edit of one argument, entry or block, if it has one. */
  of({ file, node }: Declared<Holder>): TextEdit | undefined {
    const earlierFile = this.earlierFiles.get(file.path);
    if (earlierFile?.text === file.text) return undefined;
    if (!this.edits.has(node)) {
      const path = keyPathAt(file, node.start);
      const namesakes = earlierFile
        ? holdersAt(earlierFile, path).map((each) => ({ file: earlierFile, node: each }))
        : [];
      const isKept = namesakes.some((each) => essence(each) === essence({ file, node }));
      this.edits.set(
        node,
        isKept ? undefined : { file, node, earlier: namesakes.length === 1 ? namesakes[0] : undefined },
      );
    }
    return this.edits.get(node);
  }

  /** The edits that have a part in a value, tightest first. With `shallow`, in a collection's keys but not its members. */
  behind(value: Value | undefined, shallow = false): TextEdit[] {
    if (!value) return [];
    const steps = shallow ? [...ancestryOf(value.trace)].filter(isUsersStep) : usersAncestry(value);
    const sites = steps
      .filter(({ step, site }) => step !== 'variable' && (site.node.kind !== 'block' || step === 'written'))
      .map(({ site }) => site);
    const edits = new Set(
      sites.flatMap(({ context, node }: Site) => (isHolder(node) ? (this.of({ file: context.file, node }) ?? []) : [])),
    );
    return [...edits].sort((left, right) => left.node.end - left.node.start - (right.node.end - right.node.start));
  }
}

/** A value on one line, or else its name: a squiggle over many lines hides what it points at. */
export function placeOfHolder({ file, node }: Declared<Holder>): Place {
  if (node.kind === 'block') return headerOf({ file, node });
  const isOneLine = !textOf(file, node.value).includes('\n');
  return { file, span: isOneLine ? node.value : node.kind === 'attribute' ? node.name : node.key };
}
