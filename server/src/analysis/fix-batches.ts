import type { Steps } from '../memo/steps';
import type { Edit, Safety } from '../rewrite/fix';
import type { ProposedFix } from '../rules/rule';

/**
 * Sets of fixes of one grade that can be applied at once. Planning costs much the same for one fix as for many. Two
 * fixes that are on trial for one instance stay apart, so that neither passes on the other's work.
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

class Batch<T extends ProposedFix> {
  readonly fixes: T[] = [];
  private readonly edits: Edit[] = [];
  private readonly tried = new Set<string>();

  constructor(private readonly safety: Safety) {}

  takes(fix: T): boolean {
    // Blocks that are added at one place, such as `moved` blocks, may follow each other in any order.
    const goTogether = (left: Edit, right: Edit): boolean =>
      left.end < right.start ||
      right.end < left.start ||
      left.file.path !== right.file.path ||
      (fix.trials !== undefined && left.start === left.end && right.start === right.end);
    return (
      fix.safety === this.safety &&
      !instancesTriedBy(fix).some((each) => this.tried.has(each)) &&
      fix.edits.every((edit) => this.edits.every((other) => goTogether(edit, other)))
    );
  }

  add(fix: T): void {
    this.fixes.push(fix);
    this.edits.push(...fix.edits);
    for (const instance of instancesTriedBy(fix)) this.tried.add(instance);
  }
}

function instancesTriedBy({ trials = [] }: ProposedFix): string[] {
  return trials.map(
    ({
      planner: {
        pairing: { after },
      },
      address,
    }) => JSON.stringify([after.project.root.id, after.environment.name, address.text]),
  );
}
