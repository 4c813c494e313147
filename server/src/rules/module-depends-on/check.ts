import { argumentOrNull } from '../../instances/body-instance';
import type { Evaluation } from '../../instances/evaluation';
import { declarationOf, placeOfKey, type Remark } from '../../instances/places';
import { resourcesBehind, type ResourceInstance } from '../../instances/resource-instance';
import { UPDATE_ALL } from '../../plan/supposition';
import { labelOfCluster } from '../../pools/cluster/change';
import { evidenceFor } from '../../pools/evidence';
import { plannerAgainstItself } from '../../pools/kinds';
import type { NodeGroup } from '../../pools/node-group';
import type { Awaited } from '../../project/dependencies';
import type { ModuleNode } from '../../project/module-tree';
import { CLUSTER_TYPE } from '../../providers/eks-cluster';
import { offered } from '../../rewrite/fix';
import { Rewrite } from '../../rewrite/rewrite';
import { spanText } from '../../syntax/walk';
import type { Address } from '../../terraform/address';
import type { Declaration } from '../../terraform/declarations';
import { isUsersFile, type Place } from '../../terraform/problem';
import { listed } from '../../text/words';
import { isTrue } from '../../values/value';
import { wayToGroup } from '../common/finding-places';
import { isEditable } from '../common/sharing';
import { inEachGroup, type Occurrence, type Rule } from '../rule';

/** A policy attachment of a role whose ARN comes from a read that a call's `depends_on` defers. */
interface Exposure {
  readonly role: ResourceInstance;
  readonly read: ResourceInstance;
  readonly waits: readonly Awaited[];
  /** A `count` or `for_each` on the way needs the read too, so the plan stops before it gets to a replacement. */
  readonly stopsPlan: boolean;
}

/** The group or cluster whose role it is. */
interface Owner {
  readonly about: Occurrence['about'];
  readonly resource: ResourceInstance;
  /** The words before its name. */
  readonly role: string;
  readonly related: (at: Place) => Remark[];
}

export const moduleDependsOn: Rule<Declaration> = {
  id: 'module-depends-on',
  summary:
    "depends_on on a module call that creates a node or cluster role gets the role's policy attachments replaced.",
  explains: ['deferred-read'],

  *check({ configuration: { managedGroups: groups, evaluation } }) {
    if (!evaluation.tree.nodes.some(isBelowDependsOn)) return;
    const told = new Set<Declaration>();
    for (const found of inEachGroup(groups, ofGroup)) {
      if (found) told.add(found.detail);
      yield found;
    }
    for (const address of evaluation.addressesOfType(CLUSTER_TYPE)) yield* ofCluster(evaluation, address, told);
  },

  fixes([first]) {
    const call = first?.detail;
    const dependsOn = call?.contents.attributes.get('depends_on');
    if (!call || !dependsOn || !isEditable(call)) return [];
    const title = 'Delete depends_on (the module then waits only for what its inputs refer to)';
    const rewrite = new Rewrite().remove(call.file, call.node, dependsOn.node);
    return offered(rewrite.toFix('delete-module-depends-on', title, 'manual'));
  },
};

function ofGroup(group: NodeGroup): Occurrence<Declaration>[] {
  const exposure = exposureOf(group.resource, 'node_role_arn');
  if (!exposure) return [];
  const related = (at: Place): Remark[] => wayToGroup(group, at);
  const owner = { about: group, resource: group.resource, role: 'the node role of', related };
  return callsBehind(exposure).flatMap((call) => examine(owner, exposure, call) ?? []);
}

/** `told` are the calls that are reported for a group already, with the same fix. */
function ofCluster(
  evaluation: Evaluation,
  address: Address,
  told: ReadonlySet<Declaration>,
): Occurrence<Declaration>[] {
  const cluster = (): ResourceInstance => evaluation.instanceAt(address) as ResourceInstance;
  const query = { asker: ofCluster, subject: address.text };
  const [exposure] = evaluation.tracker.unlessQuiet(query, () => [exposureOf(cluster(), 'role_arn') ?? []].flat());
  const calls = exposure ? callsBehind(exposure).filter((call) => !told.has(call)) : [];
  if (!exposure || calls.length === 0) return [];
  const [resource, planner] = [cluster(), plannerAgainstItself(evaluation, UPDATE_ALL)];
  // The module may hand what it reads on to a group's module, which then counts on it.
  const stopsPlan =
    exposure.stopsPlan ||
    exposure.read.module
      .descendants()
      .flatMap((module) => module.instancesOfType(exposure.read.declaration.type, 'data'))
      .some((read) => planner.unknownKeysOf(read)?.event === 'deferred');
  const about = { address, label: labelOfCluster(resource) };
  const related = (): Remark[] => [
    { ...declarationOf(resource), message: `It affects the role of the cluster ${JSON.stringify(about.label)}.` },
  ];
  const owner = { about, resource, role: 'the role of the cluster', related };
  return calls.flatMap((call) => examine(owner, { ...exposure, stopsPlan }, call) ?? []);
}

function callsBehind({ waits }: Exposure): Declaration[] {
  return [...new Set(waits.map(({ through }) => through.declaration))];
}

function isBelowDependsOn({ caller }: ModuleNode): boolean {
  return caller !== undefined && (caller.call.contents.attributes.has('depends_on') || isBelowDependsOn(caller.node));
}

/** Of the role that an argument names. One that lets the plan through says more than one that stops it. */
function exposureOf({ module, body }: ResourceInstance, argument: string): Exposure | undefined {
  if (!isBelowDependsOn(module.node)) return undefined;
  const { evaluation } = module;
  const planner = plannerAgainstItself(evaluation, UPDATE_ALL);
  const isByDependsOn = ({ kind, through }: Awaited): boolean =>
    kind === 'module-depends_on' && isUsersFile(through.declaration.file);
  const roles = resourcesBehind(evaluation, argumentOrNull(body, argument)).filter(
    ({ declaration }) => declaration.type === 'aws_iam_role' && declaration.mode === 'managed',
  );
  const exposures = roles.flatMap((role) =>
    role.module.instancesOfType('aws_iam_role_policy_attachment').flatMap((attachment) => {
      const difference = planner.changeOf(attachment).differences.find(({ path }) => path.top === 'policy_arn');
      const read = difference?.upstream?.find(({ awaited }) => awaited && isByDependsOn(awaited))?.reads?.at(-1);
      if (!difference?.after || !read || !isAttachedTo(role, attachment)) return [];
      const waits = read.awaited.filter(isByDependsOn);
      const stopsPlan = [attachment, ...(difference.upstream ?? []).flatMap(({ reads = [] }) => reads)].some(
        (each) => planner.unknownKeysOf(each)?.event === 'deferred',
      );
      return { role, read, waits, stopsPlan };
    }),
  );
  return exposures.find(({ stopsPlan }) => !stopsPlan) ?? exposures[0];
}

/** By reference, since a role with a fixed name leaves no mark on the value. */
function isAttachedTo(role: ResourceInstance, attachment: ResourceInstance): boolean {
  return attachment.module.evaluation.dependencies.dependsOn(attachment, role);
}

function examine(
  owner: Owner,
  { role, read, waits, stopsPlan }: Exposure,
  call: Declaration,
): Occurrence<Declaration> | undefined {
  const dependsOn = call.contents.attributes.get('depends_on');
  const evidence = evidenceFor(owner.resource, [role.presence], ([present]) => isTrue(present));
  if (!dependsOn || !evidence) return undefined;
  const { certain, doubt } = evidence;
  const at = placeOfKey(dependsOn);
  const items = waits
    .filter(({ through }) => through.declaration === call)
    .map(({ through }) => spanText(dependsOn.file, through.node));
  const trigger = `A pending change to ${listed([...new Set(items)], undefined, 'or')}`;
  const consequence = (names: string): string =>
    stopsPlan
      ? `${certain ? 'makes' : 'may make'} the plan of ${names} fail on an unknown count or for_each`
      : `${certain ? 'replaces' : 'may replace'} the policy attachments of ${owner.role} ${names}`;
  return {
    about: owner.about,
    at,
    severity: 'warning',
    certain,
    doubt,
    message: ({ names }) =>
      `${trigger} ${consequence(names)}: depends_on defers the module's read of ${read.declaration.type} until apply.`,
    related: owner.related(at),
    detail: call,
  };
}
