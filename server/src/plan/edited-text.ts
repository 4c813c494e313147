// Values are compared, but a finding has to sit on text: this finds the text that was edited.
import { dirname } from '../files/paths';
import type { Evaluation } from '../instances/evaluation';
import { isUsersStep, usersAncestry } from '../instances/places';
import { holdersAt, isHolder, keyPathAt, nameOfHolder, type Holder } from '../syntax/key-paths';
import type { Attribute, Block, SourceFile } from '../syntax/tree';
import { attributeNamed, nodesAt, spanText, withoutLayout } from '../syntax/walk';
import { isWithin, type Declared } from '../terraform/declarations';
import { ancestryOf, type Site } from '../values/trace';
import type { Value } from '../values/value';

/** Present text that the baseline does not have, and what stood there. */
export interface EditedText extends Declared<Holder> {
  readonly earlier: Declared<Holder> | undefined;
}

function essence({ file, node }: Declared<Holder>): string {
  return withoutLayout(file, node.kind === 'block' ? node : node.value);
}

/** Compares present text with the baseline's. */
export class EditFinder {
  private readonly earlierFiles: ReadonlyMap<string, SourceFile>;
  private readonly edits = new Map<Holder, EditedText | undefined>();

  constructor(before: Evaluation | undefined) {
    this.earlierFiles = new Map(before?.sourceFiles().map((file) => [file.path, file]));
  }

  /** The edit of one argument, entry or block, if it has one. */
  of({ file, node }: Declared<Holder>): EditedText | undefined {
    const earlierFile = this.earlierFiles.get(file.path);
    if (earlierFile?.text === file.text) return undefined;
    if (!this.edits.has(node)) {
      const path = keyPathAt(file, node.start);
      const namesakes = earlierFile
        ? holdersAt(earlierFile, path).map((each) => ({ file: earlierFile, node: each }))
        : [];
      const isKept = namesakes.some(
        (each) => spanText(each.file, each.node) === spanText(file, node) || essence(each) === essence({ file, node }),
      );
      this.edits.set(
        node,
        isKept ? undefined : { file, node, earlier: namesakes.length === 1 ? namesakes[0] : undefined },
      );
    }
    return this.edits.get(node);
  }

  /**
   * The smallest edit that has a part in the first of these values that has any. With `shallow`, in a collection's
   * keys but not its members. Text that was only carried over is the last resort.
   */
  tightestBehind(
    values: readonly (Value | undefined)[],
    shallow = false,
    counts?: (edit: EditedText) => boolean,
  ): EditedText | undefined {
    let carriedOver: EditedText | undefined;
    for (const value of values)
      for (const edit of value ? this.behind(value, shallow) : []) {
        if (counts && !counts(edit)) continue;
        if (!this.isCarriedOver(edit)) return edit;
        carriedOver ??= edit;
      }
    return carriedOver;
  }

  /** The edits that have a part in these values, but for those that only hold another of them. */
  innermostBehind(values: readonly Value[]): EditedText[] {
    const all = [...new Set(values.flatMap((value) => [...this.behind(value, false)]))];
    return all.filter((outer) => !all.some((inner) => inner !== outer && isWithin(inner, outer)));
  }

  /** Whether it is new only where it stands: its block was renamed, or moved to another file of its module. */
  private isCarriedOver(edit: EditedText): boolean {
    const { file, node, earlier } = edit;
    const [block] = nodesAt(file.body, node.start).filter(isHolder);
    if (earlier || block?.kind !== 'block' || block === node) return false;
    const [name = '', ...inner] = keyPathAt(file, node.start);
    const isOfItsSort = ({ type, labels }: Block): boolean =>
      type.text === block.type.text && (labels.length < 2 || labels[0]?.text === block.labels[0]?.text);
    const siblings = [...this.earlierFiles.values()].filter(({ path }) => dirname(path) === dirname(file.path));
    const isNewName = siblings.every((each) => holdersAt(each, [name]).length === 0);
    return siblings.some((each) => {
      const names = isNewName ? each.body.blocks.filter(isOfItsSort).map((old) => nameOfHolder(each, old)) : [name];
      const holders = names.flatMap((old) => holdersAt(each, [old, ...inner]));
      return holders.some((holder) => essence({ file: each, node: holder }) === essence(edit));
    });
  }

  /** Smallest first, and types last. Telling whether a large map is edited takes time, which most callers can spare. */
  private *behind(value: Value, shallow: boolean): Generator<EditedText> {
    const lengthOf = ({ node }: Site): number => node.end - node.start;
    const steps = shallow ? [...ancestryOf(value.trace)].filter(isUsersStep) : usersAncestry(value);
    const sites = steps
      .filter(({ step, site }) => step !== 'variable' && (site.node.kind !== 'block' || step === 'written'))
      .map(({ site }) => site)
      .sort((left, right) => lengthOf(left) - lengthOf(right));
    const constraints = steps.flatMap(({ step, site }) => (step === 'variable' ? constraintsAt(site) : []));
    for (const { file, node } of [...sites, ...constraints]) {
      const edit = isHolder(node) && this.of({ file, node });
      if (edit) yield edit;
    }
  }
}

/** What in a variable's block can make something else of its value. An edit of it may well be about another part. */
function constraintsAt({ file, node }: Site): Declared<Attribute>[] {
  const written =
    node.kind === 'block' ? ['type', 'nullable'].flatMap((name) => attributeNamed(node.body, name) ?? []) : [];
  return written.map((attribute) => ({ file, node: attribute }));
}
