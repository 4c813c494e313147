// A rule proposes a grade for its fix, and the planner has the last word.
import { MemoryFiles } from '../files/memory-files';
import { finish } from '../memo/steps';
import { objectionTo, type Objection } from '../pools/objections';
import type { Loader } from '../project/loader';
import { editedTexts } from '../rewrite/apply';
import type { Edit, Fix } from '../rewrite/fix';
import { FIX_KINDS } from '../rewrite/kinds';
import type { RootModel } from './root-model';

export interface FixCheckerHost {
  readonly loader: Loader;
  /** The roots that read a file. */
  modelsUsing(path: string): readonly RootModel[];
  /** The same root over other files. */
  modelOf(root: string, loader: Loader): RootModel | undefined;
}

export class FixChecker {
  constructor(private readonly host: FixCheckerHost) {}

  /**
   * Each list with its `safe` and `review` fixes checked. One that the planner objects to gives way to its fallback, or
   * else becomes `manual` and says why, or else is dropped.
   */
  checked(lists: readonly (readonly Fix[])[]): Fix[][] {
    const objections = new Map<Fix, Objection>();
    const bisect = (fixes: readonly Fix[]): void => {
      const objection = this.objectionTo(fixes);
      if (objection && fixes.length === 1) objections.set(fixes[0] as Fix, objection);
      else if (objection) for (const half of halvesOf(fixes)) bisect(half);
    };
    // Planning costs as much for one fix as for many, and most are harmless.
    for (const batch of batchesOf(
      lists.flat().filter(({ id, safety }) => safety !== 'manual' && FIX_KINDS[id].affectsPlan),
    ))
      bisect(batch);
    return lists.map((fixes) =>
      fixes
        .flatMap((fix) => {
          const objection = objections.get(fix);
          return objection ? (this.harmlessFallback(fix) ?? demoted(fix, objection)) : fix;
        })
        .sort((left, right) => Number(left.safety === 'manual') - Number(right.safety === 'manual')),
    );
  }

  /** To all of these at once, in every root and environment that reads a file they edit. */
  objectionTo(fixes: readonly Fix[]): Objection | undefined {
    const texts = editedTexts(fixes.flatMap(({ edits }) => edits));
    const loader = this.host.loader.over(new MemoryFiles(texts, this.host.loader.files));
    const mayDeleteLogical = fixes.some(({ safety }) => safety === 'review');
    for (const before of new Set([...texts.keys()].flatMap((path) => this.host.modelsUsing(path)))) {
      const after = this.host.modelOf(before.beginQuery().project.root.id, loader);
      for (const environment of before.environments) {
        const objection =
          after && finish(objectionTo(before.configuration(environment), after.configuration(environment), mayDeleteLogical));
        if (objection) return objection;
      }
    }
    return undefined;
  }

  private harmlessFallback(fix: Fix): Fix | undefined {
    const next = fix.fallback?.();
    return next && (next.safety !== 'manual' && !this.objectionTo([next]) ? next : this.harmlessFallback(next));
  }
}

function demoted({ id, title, edits }: Fix, { isFatal, cost }: Objection): Fix | [] {
  return isFatal ? [] : { id, title: `${title} (${cost})`, safety: 'manual', edits };
}

export function halvesOf<T>(items: readonly T[]): [T[], T[]] {
  return [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
}

/** Sets of fixes of one grade whose edits do not meet. */
function batchesOf(fixes: readonly Fix[]): Fix[][] {
  const batches: { fixes: Fix[]; edits: Edit[] }[] = [];
  const meet = (left: Edit, right: Edit): boolean =>
    left.start <= right.end && right.start <= left.end && left.file.path === right.file.path;
  for (const fix of fixes) {
    let batch = batches.find(
      ({ fixes: [first], edits }) =>
        first?.safety === fix.safety && !fix.edits.some((edit) => edits.some((other) => meet(edit, other))),
    );
    if (!batch) batches.push((batch = { fixes: [], edits: [] }));
    batch.fixes.push(fix);
    batch.edits.push(...fix.edits);
  }
  return batches.map((batch) => batch.fixes);
}
