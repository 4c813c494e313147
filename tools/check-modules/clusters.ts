// An edit must cost the cluster through the description exactly when it does in the real source.
import type { Evaluation } from '../../server/src/instances/evaluation';
import { asApplied } from '../../server/src/plan/prior-state';
import { effectOf, endsInstance, isCertain } from '../../server/src/plan/verdict';
import { plannerFor } from '../../server/src/pools/kinds';
import { CLUSTER_TYPE } from '../../server/src/providers/eks-cluster';
import type { Bench } from './bench';
import { printed, type Family } from './calls';
import { unequal, type Tally } from './differences';

export function* clusterDifferences(bench: Bench, { clusters }: Family, tally: Tally): Generator<string> {
  // The real source does not always say which provider it needs.
  const limit = clusters && bench.callee('described').description?.traits.providerBelow;
  const provider = limit && `provider "aws" { version = "< ${limit}" }\n`;
  const calls = (clusters ? [{}, ...clusters] : [])
    .filter((settings) => bench.accepts(settings))
    .map((settings) => ({
      settings,
      real: bench.configure('real', settings, provider).evaluation,
      described: bench.configure('described', settings).evaluation,
    }));
  for (const before of calls) {
    for (const after of calls.filter((each) => each !== before)) {
      tally.plans++;
      for (const difference of unequal(losses(before.real, after.real), losses(before.described, after.described)))
        yield `${difference}\n      from ${printed(before.settings)} to ${printed(after.settings)}`;
    }
  }
}

/** By address: the cluster's effect, if it may end, and its order. A description leaves out what only updates it. */
function losses(before: Evaluation, after: Evaluation): Map<string, string> {
  const planner = plannerFor(asApplied(before), after);
  const changes = after.instancesOfType(CLUSTER_TYPE).map((cluster) => planner.changeOf(cluster));
  return new Map(
    [...changes, ...planner.removalsOfType(CLUSTER_TYPE)]
      .filter(({ verdict }) => endsInstance(verdict.atMost))
      .map(({ address, verdict, after: cluster }) => [
        address.text,
        `${isCertain(verdict) ? '' : 'may '}${effectOf(verdict)}${cluster?.createsFirstBecauseOf ? ', create first' : ''}`,
      ]),
  );
}
