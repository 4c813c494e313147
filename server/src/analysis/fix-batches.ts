import type { Steps } from '../memo/steps';
import { editedTexts } from '../rewrite/apply';
import type { Edit, Fix, Safety } from '../rewrite/fix';
import type { ProposedFix, Trial } from '../rules/rule';
import { meet } from '../syntax/spans';
import type { Node, Span } from '../syntax/tree';
import type { Declared } from '../terraform/declarations';
import { instanceKey } from './locations';

/**
 * Sets of fixes of one grade that can be applied at once. Planning costs much the same for one fix as for many. Fixes
 * on trial stay apart where one could pass on the other's work.
 */
export function* batched<T extends ProposedFix>(fixes: readonly T[]): Steps<T[][]> {
  const batches: Batch<T>[] = [];
  for (const fix of fixes) {
    let batch = batches.find((each) => each.takes(fix));
    if (!batch) batches.push((batch = new Batch<T>(fix.safety)));
    batch.add(fix);
    yield;
  }
  return batches.map((batch) => batch.fixes);
}

export function halvesOf<T>(items: readonly T[]): [T[], T[]] {
  return [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
}

export function textsAfter(fixes: readonly Fix[]): Map<string, string> {
  return editedTexts(fixes.flatMap(({ edits }) => edits));
}

class Batch<T extends ProposedFix> {
  readonly fixes: T[] = [];
  private readonly edits: Edit[] = [];
  private readonly tried = new Set<string>();
  private readonly restsOn: Declared<Node>[] = [];

  constructor(private readonly safety: Safety) {}

  takes(fix: T): boolean {
    const { safety, edits, trials } = fix;
    // Blocks that are added at one place, such as `moved` blocks, may follow each other in any order.
    const clash = (left: Edit, right: Edit): boolean =>
      meets(left, right.file.path, right) && !(trials && left.start === left.end && right.start === right.end);
    const touches = (some: readonly Edit[], texts: readonly Declared<Node>[]): boolean =>
      some.some((edit) => texts.some(({ file, node }) => meets(edit, file.path, node)));
    return (
      safety === this.safety &&
      !edits.some((edit) => this.edits.some((other) => clash(edit, other))) &&
      !touches(edits, this.restsOn) &&
      !trials?.some((trial) => this.tried.has(instanceOf(trial)) || touches(this.edits, trial.restsOn))
    );
  }

  add(fix: T): void {
    this.fixes.push(fix);
    this.edits.push(...fix.edits);
    for (const trial of fix.trials ?? []) {
      this.tried.add(instanceOf(trial));
      this.restsOn.push(...trial.restsOn);
    }
  }
}

function meets(edit: Edit, path: string, span: Span): boolean {
  return meet(edit, span) && edit.file.path === path;
}

function instanceOf({ planner, address }: Trial): string {
  const { project, environment } = planner.pairing.after;
  return instanceKey({ root: project.root.id, environment: environment.name, address: address.text });
}
