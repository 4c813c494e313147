import { argumentOrNull } from '../../instances/body-instance';
import { declarationOf, headerOf } from '../../instances/places';
import type { ResourceInstance } from '../../instances/resource-instance';
import type { Steps } from '../../memo/steps';
import { reason, wordsFor } from '../../plan/reason';
import { labelOfCluster } from '../../pools/cluster/change';
import type { Configuration } from '../../pools/configuration';
import { doubtAbout } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import type { Profile } from '../../pools/profile';
import { CLUSTER_TYPE } from '../../providers/eks-cluster';
import { isUsersFile, type Place } from '../../terraform/problem';
import { cached } from '../../text/caching';
import { isSensitive, markDeeply } from '../../values/provenance';
import { Mark } from '../../values/trace';
import { isTrue, string, type Value } from '../../values/value';
import { distinctNotes, locate } from '../locations';
import type { RootModel } from '../root-model';
import type { Secrets } from '../secrets';
import { factsOf, textFact } from './facts';
import { hiddenCalls, openVariables, undescribedGroups, valuesOfTheRun, type Profiled } from './gaps';
import type { Inventory, ListedCluster, ListedGroup } from './types';

/** Marks a value as sensitive if it is not to be shown. */
type Guard = (value: Value) => Value;

/** The clusters and groups of a root in each of its environments, and what keeps others out of sight. */
export function* takeInventory(model: RootModel, secrets?: Secrets): Steps<Inventory> {
  const guard: Guard = cached((value: Value) => (secrets?.isBehind(value) ? markDeeply(value, Mark.sensitive) : value));
  const [configurations, profiled, groups]: [Configuration[], Profiled[], ListedGroup[]] = [[], [], []];
  for (const environment of model.selectedEnvironments()) {
    const configuration = model.configuration(environment);
    configurations.push(configuration);
    for (const group of configuration.groups) {
      yield;
      const found = { group, profile: guarded(group.kind.profileOf(group.resource), guard) };
      profiled.push(found);
      groups.push(listedGroup(found, guard));
    }
  }
  const { tree, project } = model;
  return {
    root: project.root.id,
    environments: configurations.map(({ environment }) => environment),
    clusters: configurations.flatMap((each) =>
      each.evaluation.instancesOfType(CLUSTER_TYPE).map((cluster) => listedCluster(cluster, each, guard)),
    ),
    groups,
    gaps: distinctNotes([
      ...hiddenCalls(tree),
      ...configurations.flatMap(undescribedGroups),
      ...openVariables(tree, profiled),
      ...valuesOfTheRun(tree, profiled),
    ]),
  };
}

function guarded(profile: Profile, guard: Guard): Profile {
  const { cluster, instanceTypes, image, build, version, sizes } = profile;
  return {
    ...profile,
    cluster: 'address' in cluster ? cluster : guard(cluster),
    instanceTypes: guard(instanceTypes),
    image: guard(image),
    build: { ...build, value: guard(build.value) },
    version: version && guard(version),
    sizes: { min: guard(sizes.min), desired: guard(sizes.desired), max: guard(sizes.max) },
  };
}

function guardedLabel(cluster: ResourceInstance, guard: Guard): string {
  return labelOfCluster(cluster, (name) => isSensitive(guard(name)));
}

function listedCluster(cluster: ResourceInstance, { root, environment }: Configuration, guard: Guard): ListedCluster {
  return {
    root,
    environment,
    address: cluster.address.text,
    name: guardedLabel(cluster, guard),
    version: textFact(guard(argumentOrNull(cluster.body, 'version'))),
    ...locate(declarationOf(cluster)),
  };
}

function listedGroup({ group, profile }: Profiled, guard: Guard): ListedGroup {
  const { root, environment } = group.configuration;
  return {
    kind: group.kind.id,
    name: group.label,
    address: group.address.text,
    root,
    environment,
    ...locate(ownPlaceOf(group)),
    doubt: caveatOn(group),
    cluster: clusterOf(profile, guard),
    facts: factsOf(group, profile),
  };
}

/** A module that makes one group is shared by all its calls, so the call is that group's own text. */
function ownPlaceOf({ entry, module: { call }, label, declaredAt }: NodeGroup): Place {
  const isNamedByCall = !entry && call && [call.key, call.declaration.name].includes(label);
  return isNamedByCall && isUsersFile(call.declaration.file) ? headerOf(call.declaration) : declaredAt;
}

function clusterOf({ cluster }: Profile, guard: Guard): ListedGroup['cluster'] {
  if (!('address' in cluster)) return { name: textFact(cluster, 'not known'), address: null };
  return { name: textFact(string(guardedLabel(cluster, guard))), address: cluster.address.text };
}

function caveatOn({ dormant, address, resource }: NodeGroup): string | undefined {
  if (address.isOpen && !dormant) return 'it stands for any number of groups, whose keys are not known here';
  const doubt = dormant || isTrue(resource.presence) ? doubtAbout(resource) : reason('may-not-exist');
  return doubt && wordsFor(doubt);
}
