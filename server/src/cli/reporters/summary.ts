// The sentences that sum up a comparison, in text and in Markdown.
import { EFFECTS_BY_HARM, losesCluster, type Change, type Effect } from '../../analysis';
import { comparedSentence, describeCompared, isAnythingCompared, TALLIES } from '../../text/coverage';
import { counted, listed } from '../../text/words';
import type { DiffOutcome } from './outcome';
import { NO_MODULES, skippedRootsOf } from './text';

const COMMIT_DIGITS = 8;

/** Undefined when there was nothing to compare with. */
function describeBaseline({ base, report, sources }: DiffOutcome, quote: (text: string) => string): string | undefined {
  const states = (report.states ?? []).map((path) => quote(sources.relative(path)));
  const ofStates = states.length > 0 ? [`the state in ${listed(states)}`] : [];
  if (states.length > 0 && states.length >= report.compared.environments) return ofStates[0];
  if (base.kind === 'git' && base.commit === null) return ofStates[0];
  const revision =
    base.kind === 'dir'
      ? quote(base.path)
      : `${base.mergeBase ? 'the merge base with ' : ''}${quote(base.ref ?? '')} (${base.commit?.slice(0, COMMIT_DIGITS)})`;
  return [revision, ...ofStates].join(' and ');
}

function talliesOf(all: readonly Change[], amount: (count: number, effect: Effect) => string): string[] {
  return EFFECTS_BY_HARM.flatMap((effect) => {
    const changes = all.filter((change) => change.effect === effect);
    const doubted = effect === 'unknown' ? 0 : changes.filter(({ certain }) => !certain).length;
    return changes.length > 0
      ? `${amount(changes.length, effect)} ${TALLIES[effect]}${doubted > 0 ? ` (${doubted} not certain)` : ''}`
      : [];
  });
}

function summaryOfPlan(
  { root, environment }: NonNullable<DiffOutcome['plan']>,
  changes: readonly Change[],
  against: string | undefined,
  quote: (text: string) => string,
): string {
  if (root === null) return 'The plan was not explained.';
  const where = [
    root !== '.' && `root ${quote(root)}`,
    environment !== null && `environment ${quote(environment)}`,
  ].filter(Boolean);
  const unexplained = changes.filter(({ causes }) => causes.some(({ origin }) => origin === 'unexplained')).length;
  return [
    `In the plan${where.length > 0 ? ` (${where.join(', ')})` : ''}: ${talliesOf(changes, String).join(', ') || 'no node group or cluster changes'}.`,
    ...(unexplained > 0 ? [`We cannot explain ${counted(unexplained, 'change')}, or not in full.`] : []),
    ...(changes.length === 0
      ? []
      : [against ? `Edits are those since ${against}.` : 'With no baseline, a line is where the value is written.']),
  ].join(' ');
}

export function summaryOf(outcome: DiffOutcome, quote: (text: string) => string): string {
  const { report, rootCount, scope, changesLeftOut } = outcome;
  const against = describeBaseline(outcome, quote);
  if (outcome.plan) return summaryOfPlan(outcome.plan, report.changes, against, quote);
  if (against === undefined) return 'Nothing was compared.';
  if (rootCount === 0 && report.unseen.length === 0) return NO_MODULES;
  const { changes, unseen, compared } = report;
  const [lost, rest] = [changes.filter(losesCluster), changes.filter((change) => !losesCluster(change))];
  const tallies = [
    ...talliesOf(lost, (count) => counted(count, 'cluster')),
    ...talliesOf(rest, (count, effect) => `${count}${lost.some((each) => each.effect === effect) ? ' more' : ''}`),
  ];
  if (changesLeftOut > 0) tallies.push(`${counted(changesLeftOut, 'change')} in other files, not listed`);
  if (unseen.length > 0) tallies.push(`${counted(unseen.length, 'edit')} not compared`);
  const others = scope === 'all' ? ', and no other resource is replaced' : '';
  const reach = skippedRootsOf(outcome);
  const isNoneReached = outcome.skippedRoots === rootCount && rootCount > 0;
  if (isNoneReached && tallies.length === 0)
    return `Against ${against}: the edits reach none of ${counted(rootCount, 'root module')}.`;
  if (tallies.length === 0 && !isAnythingCompared(compared))
    return [`Against ${against}: found ${describeCompared(compared)}${others}.`, ...reach].join(' ');
  const accepted = [...changes, ...unseen].filter((each) => each.accepted).length;
  const allClear = compared.groups > 0 ? 'no node group changes' : 'no cluster is replaced';
  return [
    `Against ${against}: ${tallies.join(', ') || allClear + others}.`,
    ...(accepted > 0 ? [`${counted(accepted, 'change')} accepted.`] : []),
    ...(isNoneReached ? [] : [comparedSentence(compared)]),
    ...reach,
  ].join(' ');
}
