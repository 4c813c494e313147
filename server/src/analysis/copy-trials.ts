// A fix that copies groups is tried in every root and environment that reads a file which it edits.
import type { Evaluation } from '../instances/evaluation';
import type { Steps } from '../memo/steps';
import { outcomeOfCopies, type CopiesOutcome, type Original } from '../rules/common/edits/copies';
import type { ProposedFix } from '../rules/rule';
import { overlaps } from '../syntax/spans';
import { groupBy } from '../text/grouping';
import { listed } from '../text/words';
import { halvesOf, textsAfter } from './fix-batches';
import type { RootModel } from './root-model';
import type { Secrets } from './secrets';

/** The same root and environment with some fixes made. */
export type Fixed = (evaluation: Evaluation) => Evaluation | undefined;

export interface TrialHost {
  /** The roots that read a file. */
  modelsUsing(path: string): readonly RootModel[];
  /** The same root and environment with other texts in some files. */
  evaluationsWith(texts: ReadonlyMap<string, string>): Fixed;
  secrets(): Secrets;
}

/** The roots in which a fix that leaves these texts has to be right. */
export function modelsReading(host: TrialHost, texts: ReadonlyMap<string, string>): RootModel[] {
  return [...new Set([...texts.keys()].flatMap((path) => host.modelsUsing(path)))];
}

const RELABELLED = 'its labels or taints follow the new name, so check what selects its nodes';

/** What the title of a fix that passed has to add. */
export function warningsOf({ relabelled = [], disturbed = [] }: CopiesOutcome): string[] {
  return [
    ...(relabelled.length > 0 ? [RELABELLED] : []),
    ...(disturbed.length > 0
      ? [`may also change or replace ${listed([...new Set(disturbed)], 2)}, so check the plan`]
      : []),
  ];
}

/** All at once, and in halves where that fails. `fixed` has just these fixes made, if the caller has that already. */
export function* triedCopies(
  host: TrialHost,
  fixes: readonly ProposedFix[],
  fixed: Fixed | undefined,
): Steps<Map<ProposedFix, CopiesOutcome>> {
  const outcomes = new Map<ProposedFix, CopiesOutcome>();
  const pending = fixes.length > 0 ? [fixes] : [];
  for (const batch of pending) {
    const {
      fault,
      relabelled = [],
      disturbed = [],
    } = yield* outcomeOf(host, batch, batch === fixes ? fixed : undefined);
    if ((fault || disturbed.length > 0) && batch.length > 1) pending.push(...halvesOf(batch));
    else {
      for (const fix of batch)
        outcomes.set(
          fix,
          fault ? { fault } : { disturbed, relabelled: relabelled.filter((it) => fix.copies?.of.includes(it)) },
        );
    }
  }
  return outcomes;
}

function* outcomeOf(host: TrialHost, fixes: readonly ProposedFix[], given: Fixed | undefined): Steps<CopiesOutcome> {
  const texts = textsAfter(fixes);
  const fixed = given ?? host.evaluationsWith(texts);
  const originals = fixes.flatMap(({ copies }) => copies?.of ?? []);
  const relabelled: Original[] = [];
  const disturbed: string[] = [];
  // Most fixes that fail do so where the group is.
  const isOwn = ({ project }: RootModel): number =>
    Number(originals.some(({ present }) => present.configuration.root === project.root.id));
  const models = modelsReading(host, texts);
  for (const model of models.sort((left, right) => isOwn(right) - isOwn(left))) {
    for (const environment of model.beginQuery().environments) {
      const { root, environment: name, evaluation } = model.configuration(environment);
      const own = originals.filter(
        ({ present: { configuration: its } }) => its.root === root && its.environment === name,
      );
      const dormant = own.find(({ present }) => present.dormant)?.present.evaluation;
      for (const before of dormant ? [evaluation, dormant] : [evaluation]) {
        const [after, there] = [fixed(before), own.filter(({ present }) => before.instanceAt(present.address))];
        const outcome: CopiesOutcome = after ? yield* outcomeOfCopies(before, after, there) : { fault: 'other' };
        if (outcome.fault) return outcome;
        relabelled.push(...(outcome.relabelled ?? []));
        disturbed.push(...(outcome.disturbed ?? []));
      }
    }
  }
  return quotesSecret(host, fixes) ? { fault: 'other' } : { relabelled, disturbed };
}

/** A value need not be marked to be one: it is enough that it also feeds a password. */
function quotesSecret(host: TrialHost, fixes: readonly ProposedFix[]): boolean {
  const quotes = fixes.flatMap(({ copies }) => copies?.quotes ?? []);
  return groupBy(quotes, ({ file }) => file).some((inFile) => {
    const { path, text } = inFile[0].file;
    const spans = host
      .secrets()
      .after([[path, text]])
      .spansIn(path);
    return inFile.some(({ node }) => spans?.some((secret) => overlaps(secret, node)) ?? true);
  });
}
