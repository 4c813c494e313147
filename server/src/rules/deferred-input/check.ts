import { restsOnDefault } from '../../values/provenance';
import { isWhollyKnown, type Value } from '../../values/value';
import { NODE_GROUP_ARGUMENTS } from '../../providers/eks-node-group';
import { deferralsOf, hasWaitingDataSource } from '../../plan/deferral';
import { evidenceFor, isTrue } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import { isReachedInEveryBranch } from '../../plan/reach';
import { ALWAYS } from '../../instances/repetition';
import type { ResourceInstance } from '../../instances/resource-instance';
import { chainOf, nameOfAwaited, placeOfRead, type DeferredRead } from './chain';
import { directReferenceFix } from './fixes';
import type { Occurrence, Rule } from '../rule';
import { resourcesBehind } from '../common/values';

const REPLACING = [...NODE_GROUP_ARGUMENTS]
  .filter(([, fact]) => fact.effect === 'replace' && !fact.isBlock)
  .map(([path]) => path);

export const deferredInput: Rule<DeferredRead> = {
  id: 'deferred-input',
  summary: 'A replacing argument reads a data source that an unrelated change defers to apply time.',

  *check({ configuration }) {
    if (configuration.groups.length === 0 || !hasWaitingDataSource(configuration.evaluation)) return;
    for (const group of configuration.groups) {
      if (group.lifecycle.damaged) continue;
      for (const argument of REPLACING) {
        if (group.lifecycle.ignores(argument)) continue;
        for (const [value, presence] of valuesOf(group, argument)) {
          if (isWhollyKnown(value)) continue;
          yield* examine({ group, argument, random: undefined }, value, presence);
          for (const random of resourcesBehind(group.evaluation, value).filter(isKeptByKeepers)) {
            yield* examine({ group, argument, random }, random.body.argument('keepers') as Value, presence);
          }
        }
      }
    }
  },

  fixes: (occurrences) => [directReferenceFix(occurrences.map(({ detail }) => detail)) ?? []].flat(),
};

function valuesOf(group: NodeGroup, path: string): [value: Value, presence: Value][] {
  const [first = '', inner] = path.split('.');
  const bodies = inner === undefined ? [{ body: group.resource.body, presence: ALWAYS }] : group.blocks(first);
  return bodies.flatMap(({ body, presence }) => {
    const value = body.argument(inner ?? first);
    return value ? [[value, presence] as [Value, Value]] : [];
  });
}

function isKeptByKeepers({ declaration, lifecycle }: ResourceInstance): boolean {
  return (
    declaration.type.startsWith('random_') &&
    declaration.contents.attributes.has('keepers') &&
    !lifecycle.ignores('keepers')
  );
}

function* examine(
  use: Omit<DeferredRead, 'deferral'>,
  value: Value,
  presence: Value,
): Generator<Occurrence<DeferredRead>> {
  const { group, argument, random } = use;
  for (const deferral of deferralsOf(group.evaluation, value)) {
    const reads = (each: Value): boolean => isReachedInEveryBranch(each, (term) => term === deferral.source.term);
    const evidence = reads(value)
      ? evidenceFor(group, [presence], ([present]) => isTrue(present))
      : evidenceFor(
          group,
          [presence, value],
          ([present, branch]) => isTrue(present) && branch !== undefined && reads(branch),
        );
    if (!evidence) continue;
    const read = { ...use, deferral };
    const certain = evidence.certain && !restsOnDefault({ ...ALWAYS, trace: value.trace });
    const effect = random ? `the keepers of ${random.declaration.key} are` : `${argument} is`;
    const [data] = deferral.reads;
    yield {
      about: group,
      at: placeOfRead(read),
      severity: 'warning',
      certain,
      message: ({ names }) =>
        `Any change to ${nameOfAwaited(deferral.awaited)} ${certain ? 'replaces' : 'may replace'} ${names}: ` +
        `it defers ${data.declaration.key} until apply, so ${effect} unknown in the plan.`,
      related: chainOf(read),
      detail: read,
    };
  }
}
