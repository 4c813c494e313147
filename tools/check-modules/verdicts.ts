// The planner must say the same of a call whose surroundings change, from the real source as through the description.
import { asApplied } from '../../server/src/plan/prior-state';
import type { Verdict } from '../../server/src/plan/verdict';
import { LAUNCH_TEMPLATE_TYPE } from '../../server/src/pools/templates/launch-template';
import { plannerFor, POOL_TYPES } from '../../server/src/pools/kinds';
import { satisfies } from '../../server/src/terraform/versions';
import type { Bench, Side } from './bench';
import { EDITED_SURROUNDINGS, printed, type PendingCall, type Settings } from './calls';
import { unequal, type Tally } from './differences';

export function* verdictDifferences(bench: Bench, call: PendingCall, tally: Tally): Generator<string> {
  const after = { ...call.given, ...call.edit };
  if (!bench.accepts(after) || (call.releases && !satisfies(bench.release, call.releases))) return;
  const [real, described] = [verdicts(bench, 'real', call, after), verdicts(bench, 'described', call, after)];
  tally.plans++;
  for (const difference of unequal(real, described)) yield `${difference}\n      with ${printed(after)}, planned`;
}

/** By address: the range of each verdict, each argument of a group that differs, and whether the plan fails. */
function verdicts(bench: Bench, side: Side, { given, isHedged }: PendingCall, after: Settings): Map<string, string> {
  const prior = asApplied(bench.configure(side, given).evaluation);
  const planner = plannerFor(prior, bench.configure(side, after, EDITED_SURROUNDINGS).evaluation);
  const shown = ({ verdict }: { verdict: Verdict }): string => (isHedged ? verdict.atMost : rangeOf(verdict));
  const found = new Map<string, string>();
  const changes = POOL_TYPES.flatMap((type) => [
    ...planner.pairing.after.instancesOfType(type).map((group) => planner.changeOf(group)),
    ...planner.removalsOfType(type),
  ]);
  for (const change of changes) {
    const { address, differences, after: group } = change;
    found.set(address.text, shown(change));
    // The tags of an autoscaling group are stand-ins, so only the whole verdict speaks for them.
    for (const difference of differences.filter(({ path }) => path.top !== 'tag'))
      found.set(`${address}.${difference.path.dotted}`, shown(difference));
    if (group && planner.unknownKeysOf(group)) found.set(`${address} fails the plan`, 'true');
    for (const template of group?.module.instancesOfType(LAUNCH_TEMPLATE_TYPE) ?? [])
      found.set(template.address.text, shown(planner.changeOf(template)));
  }
  return found;
}

/** A plan shows a roll as an update. That one is sure to roll may be plain in a description and hidden in the source. */
function rangeOf({ atLeast, atMost }: Verdict): string {
  return `${atLeast === 'roll' ? 'update' : atLeast} to ${atMost}`;
}
