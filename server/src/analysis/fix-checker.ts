// A rule proposes a fix and its grade, and the planner has the last word.
import type { Steps } from '../memo/steps';
import type { ResourceChange } from '../plan/change';
import type { Planner } from '../plan/planner';
import { plannerFor } from '../pools/kinds';
import { objectionTo, type Objection } from '../pools/objections';
import type { Loader } from '../project/loader';
import { extended, type Fix } from '../rewrite/fix';
import { affectsPlan } from '../rewrite/kinds';
import { withCosts } from '../rules/common/costs';
import type { ProposedFix, Trial } from '../rules/rule';
import { cached } from '../text/caching';
import { modelsReading, triedCopies, warningsOf, type Fixed, type TrialHost } from './copy-trials';
import { batched, halvesOf, textsAfter } from './fix-batches';
import type { RootModel } from './root-model';

export interface FixCheckerHost extends TrialHost {
  readonly loader: Loader;
  /** The same root over other files. */
  modelOf(root: string, loader: Loader): RootModel | undefined;
}

export class FixChecker {
  /** For each fix that was planned together with others, and found harmless: all of them. */
  private readonly harmlessAmong = new WeakMap<Fix, readonly Fix[]>();

  constructor(private readonly host: FixCheckerHost) {}

  /**
   * Each list with its fixes tried, and the `safe` and `review` ones planned. One that the planner objects to gives way
   * to its fallback, or else becomes `manual` and says why, or else is dropped.
   */
  *checked(proposed: readonly (readonly ProposedFix[])[]): Steps<Fix[][]> {
    const outcomes = yield* this.tried(proposed.flat().filter(({ trials }) => trials));
    const lists = proposed.map((fixes) => fixes.flatMap((fix) => (fix.trials ? (outcomes.get(fix) ?? []) : fix)));
    const graded = lists.flat().filter(({ id, safety }) => safety !== 'manual' && affectsPlan(id));
    const substitutes = new Map<Fix, Fix | []>();
    const pending = yield* batched(graded);
    for (const batch of pending) {
      const objection = yield* this.objectionTo(batch);
      const [only] = batch;
      if (objection && batch.length > 1) pending.push(...halvesOf(batch));
      else if (objection && only)
        substitutes.set(only, (yield* this.harmlessFallback(only)) ?? demoted(only, objection));
    }
    return lists.map((fixes) =>
      fixes
        .flatMap((fix) => substitutes.get(fix) ?? fix)
        .sort((left, right) => Number(left.safety === 'manual') - Number(right.safety === 'manual')),
    );
  }

  /** To all of these at once, in every root and environment that reads a file they edit. */
  *objectionTo(fixes: readonly Fix[]): Steps<Objection | undefined> {
    const planned = fixes[0] && this.harmlessAmong.get(fixes[0]);
    if (planned?.length === fixes.length && fixes.every((fix) => this.harmlessAmong.get(fix) === planned))
      return undefined;
    const texts = textsAfter(fixes);
    const loader = this.host.loader.withTexts(texts);
    const mayDeleteLogical = fixes.some(({ safety }) => safety === 'review');
    for (const before of modelsReading(this.host, texts)) {
      const after = this.host.modelOf(before.beginQuery().project.root.id, loader);
      if (!after) return { isFatal: true, cost: 'leaves a root that cannot be read' };
      for (const environment of before.environments) {
        yield;
        const objection = yield* objectionTo(
          before.configuration(environment),
          after.configuration(environment),
          mayDeleteLogical,
        );
        if (objection) return objection;
      }
    }
    for (const fix of fixes) this.harmlessAmong.set(fix, fixes);
    return undefined;
  }

  /** For each of these, the first of itself and its fallbacks that passes its trials, if one does. */
  private *tried(fixes: readonly ProposedFix[]): Steps<Map<Fix, ProposedFix>> {
    const passed = new Map<Fix, ProposedFix>();
    for (let round = new Map(fixes.map((fix) => [fix, fix])); round.size > 0;) {
      const next = new Map<ProposedFix, ProposedFix>();
      for (const batch of yield* batched([...round.keys()])) {
        const fixed = this.host.evaluationsWith(textsAfter(batch));
        const changeFor = yield* this.changesWith(batch, fixed);
        const passing = new Set<ProposedFix>();
        for (const fix of batch) {
          yield;
          if (fix.trials?.every((trial) => trial.isPassedBy(changeFor(trial)))) passing.add(fix);
        }
        const copying = [...passing].filter(({ copies }) => copies);
        const outcomes = yield* triedCopies(this.host, copying, copying.length === batch.length ? fixed : undefined);
        for (const fix of batch) {
          const [first, outcome = {}] = [round.get(fix) as Fix, outcomes.get(fix)];
          const [{ fault }, warnings] = [outcome, warningsOf(outcome)];
          if (passing.has(fix) && !fault) {
            passed.set(first, warnings.length > 0 ? extended(fix, { title: withCosts(fix.title, warnings) }) : fix);
            continue;
          }
          const renamed = fault && fault !== 'other' ? fix.copies?.renamedFor(fault) : undefined;
          const fallback = renamed ? Object.assign(renamed, { fallback: fix.fallback }) : fix.fallback?.();
          if (fallback) next.set(fallback, first);
        }
      }
      round = next;
    }
    return passed;
  }

  /** Plans only the instances that are on trial. */
  private *changesWith(
    fixes: readonly ProposedFix[],
    fixed: Fixed,
  ): Steps<(trial: Trial) => ResourceChange | undefined> {
    const again = cached(({ pairing: { prior, after } }: Planner) => {
      const evaluation = fixed(after);
      prior.source?.beginQuery();
      return { planner: evaluation && (prior.live?.replan(evaluation) ?? plannerFor(prior, evaluation)) };
    });
    for (const { planner } of fixes.flatMap(({ trials = [] }) => trials)) yield void again(planner);
    return (trial) => {
      const { planner } = again(trial.planner);
      const instance = planner?.pairing.after.instanceAt(trial.address);
      return instance && planner?.changeOf(instance);
    };
  }

  private *harmlessFallback(fix: Fix): Steps<Fix | undefined> {
    for (let next = fix.fallback?.(); next; next = next.fallback?.())
      if (next.safety !== 'manual' && !(yield* this.objectionTo([next]))) return next;
    return undefined;
  }
}

function demoted({ id, title, edits }: Fix, { isFatal, cost }: Objection): Fix | [] {
  return isFatal ? [] : { id, title: withCosts(title, [cost]), safety: 'manual', edits };
}
