// What a difference in a group's launch settings comes to, where the argument alone does not tell.
import { blocksAt } from '../../instances/body-instance';
import type { Difference } from '../../plan/change';
import type { Planner } from '../../plan/planner';
import type { StoredBody } from '../../plan/prior-state';
import { isAlwaysBlank, isFilled } from '../../values/blanks';
import { isTrue } from '../../values/value';
import { keepingByText } from '../naming';
import { LAUNCH_SETTINGS } from './refresh';

const ON_DEMAND_SHARE = ['on_demand_base_capacity', 'on_demand_percentage_above_base_capacity'];

/** A group has exactly one of the launch settings, so the live value of the others is known: they are empty. */
export function switchesSource({ path }: Difference, before: StoredBody, after: StoredBody): boolean {
  const has = (body: StoredBody, name: string): boolean =>
    isFilled(body.argument(name)) ||
    body.blocks(name).some(({ presence, forEach }) => isTrue(presence) && forEach === undefined);
  const [earlier, later] = [before, after].map((body) => LAUNCH_SETTINGS.find((name) => has(body, name)));
  return path.dotted === later && earlier !== undefined && earlier !== later;
}

/** Of a replaced launch configuration whose name is the value: the provider makes up a new name, and keeps a given one. */
export function nameOfSuccessor(
  planner: Planner,
  { after, upstream: [upstream] = [] }: Difference,
): 'new' | 'kept' | undefined {
  const change = upstream?.event === 'replaced' ? upstream.change : undefined;
  if (change?.after?.declaration.type !== 'aws_launch_configuration') return undefined;
  const cause = after?.kind === 'unknown' ? after.cause : undefined;
  if (cause?.kind !== 'resource' || !cause.address.equals(change.address)) return undefined;
  const name = change.after.body.argument('name');
  if (!name || isAlwaysBlank(name)) return 'new';
  // A name that only the apply tells is as a rule the same, which is too little to rule a refresh out.
  const isKnownNow = isFilled(name) && planner.propagation.behind(name).length === 0;
  return isKnownNow && keepingByText(planner, change, 'name') ? 'kept' : undefined;
}

/**
 * Auto Scaling replaces running instances to reach a new share of On-Demand ones, with no refresh.
 * Sources: its API reference, UpdateAutoScalingGroup; CloudFormation's, InstancesDistribution.
 */
export function movesOnDemandShare({ path }: Difference, group: StoredBody): boolean {
  const name = String(path.steps.at(-1));
  if (name !== 'mixed_instances_policy' && name !== 'instances_distribution') return ON_DEMAND_SHARE.includes(name);
  return blocksAt(group, 'mixed_instances_policy', 'instances_distribution').some(
    ({ body }) => !ON_DEMAND_SHARE.every((each) => isAlwaysBlank(body.argument(each))),
  );
}
