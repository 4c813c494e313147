// Where the provider decides by the values whether a cluster is replaced. docs/proofs.md names the proofs.
import { argumentOrNull, flagIn, type BodyInstance } from '../../instances/body-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import { decided } from '../../plan/argument-verdict';
import type { ResourceBehaviour } from '../../plan/behaviour';
import { reachesProvider, type Difference } from '../../plan/change';
import type { StoredInstance } from '../../plan/prior-state';
import { reason, type Reason } from '../../plan/reason';
import { allOf, possibly, type Verdict } from '../../plan/verdict';
import { BOOTSTRAP_ADMIN, FIRST_MAJOR_TO_DROP_NODE_ROLE, FIRST_TO_UPDATE_NETWORK } from '../../providers/eks-cluster';
import { isAlwaysBlank, isBlank } from '../../values/blanks';
import { branchesOf } from '../../values/choice';
import { isFalse, isTrue, knownText, type Value } from '../../values/value';
import { runsBelow } from '../provider-release';

type Judge = (difference: Difference, before: StoredInstance, after: ResourceInstance) => Verdict;

const JUDGES: ReadonlyMap<string, Judge> = new Map([
  ['access_config', access],
  ['compute_config.node_role_arn', nodeRole],
  ['encryption_config', encryption],
  ['kubernetes_network_config', serviceNetwork],
  ['kubernetes_network_config.ip_family', ipFamily],
  ['vpc_config.security_group_ids', network],
  ['vpc_config.subnet_ids', network],
]);

export const CLUSTER_BEHAVIOUR: ResourceBehaviour = {
  refine(difference, before, after) {
    const judge = reachesProvider(difference) ? JUDGES.get(difference.path.dotted) : undefined;
    return judge ? { ...difference, verdict: judge(difference, before, after) } : difference;
  },
};

const NO_REPLACEMENT = possibly('update', reason('was-not-set'));
const AS_BY_DEFAULT = possibly('replace', reason('default-is-written', 'it was not set'));

/** A block that EKS filled in is now written. Its bodies, unless we cannot tell that this is all that happens. */
function newlyWritten(
  { path, upstream }: Difference,
  before: StoredInstance,
  after: ResourceInstance,
): BodyInstance[] | undefined {
  if (upstream || before.body.blocks(path.top).length > 0 || before.lifecycle.ignores(path)) return undefined;
  return after.body.blocks(path.top).map(({ body }) => body);
}

/** Encryption can be turned on, and never off. */
function encryption({ path, verdict, after }: Difference, before: StoredInstance): Verdict {
  const stored = before.body.blocks(path.top);
  if (before.lifecycle.ignores(path)) return verdict;
  if (stored.length === 0) return decided('update', verdict);
  return !after && stored.every(({ presence }) => isTrue(presence)) ? decided('replace', verdict) : verdict;
}

/** The state of a cluster made without the block says that its creator is an admin, unless it is from early 2024. */
function access(difference: Difference, before: StoredInstance, after: ResourceInstance): Verdict {
  const bodies = newlyWritten(difference, before, after);
  if (!bodies) return difference.verdict;
  if (after.lifecycle.ignores(BOOTSTRAP_ADMIN)) return NO_REPLACEMENT;
  const keepsAdmin = bodies.every((body) => isTrue(flagIn(body, String(BOOTSTRAP_ADMIN.steps.at(-1)))));
  return keepsAdmin ? AS_BY_DEFAULT : withMainReason(difference.verdict, reason('creator-was-admin'));
}

function withMainReason(verdict: Verdict, why: Reason): Verdict {
  const others = verdict.reasons.filter(({ kind }) => kind !== 'was-not-set' && kind !== 'provider-decides');
  return { ...verdict, reasons: [why, ...others] };
}

/** Auto Mode needs the block for its load balancer alone, which replaces nothing. */
function serviceNetwork(difference: Difference, before: StoredInstance, after: ResourceInstance): Verdict {
  const { path, verdict } = difference;
  const verdicts = newlyWritten(difference, before, after)?.flatMap((body) =>
    ['ip_family', 'service_ipv4_cidr'].map((name) => {
      const value = argumentOrNull(body, name);
      if (isAlwaysBlank(value) || after.lifecycle.ignores(path.child(name))) return NO_REPLACEMENT;
      return isIpv4(value) ? AS_BY_DEFAULT : verdict;
    }),
  );
  return verdicts ? allOf(verdicts) : verdict;
}

function ipFamily({ verdict, before, after, upstream }: Difference): Verdict {
  return !upstream && isAlwaysBlank(before) && isIpv4(after) ? AS_BY_DEFAULT : verdict;
}

function isIpv4(value: Value | undefined): boolean {
  return knownText(value) === 'ipv4';
}

/** Auto Mode's role can be set once, and taken away together with the node pools. */
function nodeRole(difference: Difference, stored: StoredInstance, instance: ResourceInstance): Verdict {
  const { path, verdict, before, after, holder } = difference;
  if (stored.lifecycle.ignores(path)) return verdict;
  if (isAlwaysBlank(before)) return decided('update', verdict);
  if (branchesOf(before).some(isBlank) || !holder) return verdict;
  if (!isAlwaysBlank(after)) return branchesOf(after).some(isBlank) ? verdict : decided('replace', verdict);
  const enabled = flagIn(holder, 'enabled');
  const hasNoPools = isFalse(enabled) || isAlwaysBlank(holder.argument('node_pools'));
  return hasNoPools && !runsBelow(instance, FIRST_MAJOR_TO_DROP_NODE_ROLE) ? decided('update', verdict) : verdict;
}

function network({ verdict }: Difference, _: StoredInstance, after: ResourceInstance): Verdict {
  return runsBelow(after, FIRST_TO_UPDATE_NETWORK) ? decided('replace', verdict) : verdict;
}
