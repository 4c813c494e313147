import type { Link } from '../../plan/change';
import { UPDATE_ALL } from '../../plan/supposition';
import type { NodeGroup } from '../../pools/node-group';
import { offered } from '../../rewrite/fix';
import { isOneSource, reachesOf, type Reach } from '../common/standing';
import { inEachGroup, type Occurrence, type Rule } from '../rule';
import { chainOf, nameOfAwaited, placeOfRead, type DeferredRead } from './chain';
import { directReferenceFix } from './fixes';

export const deferredInput: Rule<DeferredRead> = {
  id: 'deferred-input',
  summary: 'A replacing argument reads a data source that an unrelated change defers to apply time.',
  explains: ['deferred-read'],

  *check({ configuration: { managedGroups: groups, evaluation } }) {
    if (groups.length === 0 || evaluation.dependencies.waitsBelow(evaluation.tree.root).length === 0) return;
    yield* inEachGroup(groups, occurrencesIn);
  },

  fixes: (occurrences) => offered(directReferenceFix(occurrences.map(({ detail }) => detail))),
};

function* occurrencesIn(group: NodeGroup): Generator<Occurrence<DeferredRead>> {
  const planner = group.planner(UPDATE_ALL);
  const reaches = reachesOf(group, planner, planner.changeOf(group.resource), ({ awaited }) => awaited !== undefined);
  const replacing = reaches.filter(
    ({ chain }) => chain[0].difference.verdict.atMost === 'replace' && chain.every(isCarriedOn),
  );
  // One read may wait for many things, and the first says enough.
  const isFirst = (reach: Reach, at: number): boolean =>
    replacing.findIndex(
      ({ origin }) =>
        origin.difference === reach.origin.difference &&
        isOneSource(origin.upstream.source, reach.origin.upstream.source),
    ) === at;
  yield* replacing.filter(isFirst).flatMap(describe);
}

/** Everything is supposed updated, so an update on the way would have happened without the read. */
function isCarriedOn({ upstream }: Link): boolean {
  return upstream?.event === 'replaced' || upstream?.event === 'deferred';
}

function describe(reach: Reach): Occurrence<DeferredRead> | [] {
  const { group, origin, certain, doubt } = reach;
  const { awaited, reads = [], source } = origin.upstream;
  const [[data], reader] = [reads, origin.change.after];
  if (!awaited || !data || !reader || source.kind === 'impure') return [];
  const read = { ...reach, awaited, data, reads, attribute: source.path.top };
  const argument = origin.difference.path.dotted;
  const effect =
    reader === group.resource
      ? `${argument} is`
      : argument === 'keepers'
        ? `the keepers of ${reader.declaration.key} are`
        : `${argument} of ${reader.declaration.key} is`;
  return {
    about: group,
    at: placeOfRead(read),
    severity: 'warning',
    certain,
    doubt,
    message: ({ names }) =>
      `Any change to ${nameOfAwaited(awaited)} ${certain ? 'replaces' : 'may replace'} ${names}: ` +
      `it defers ${data.declaration.key} until apply, so ${effect} unknown in the plan.`,
    related: chainOf(read),
    detail: read,
  };
}
