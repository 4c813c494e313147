// Which cluster a managed group belongs to.
import { argumentOrNull } from '../../instances/body-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import { CLUSTER_TYPE } from '../../providers/eks-cluster';
import { eachBranch } from '../../values/choice';
import { outOfSight } from '../../values/unknown';
import type { Value } from '../../values/value';

/** Undefined unless the group's own root manages it. */
export function clusterOf(group: ResourceInstance): ResourceInstance | undefined {
  return clusterNamed(group, argumentOrNull(group.body, 'cluster_name'));
}

/** The Kubernetes version of a group's cluster, in each branch of its name. */
export function clusterVersionOf(group: ResourceInstance): Value {
  return eachBranch(
    argumentOrNull(group.body, 'cluster_name'),
    (name) => clusterNamed(group, name)?.attribute('version') ?? outOfSight('cluster_name'),
  );
}

export function clusterNamed(group: ResourceInstance, name: Value): ResourceInstance | undefined {
  return group.findByName(group.module.evaluation.instancesOfType(CLUSTER_TYPE), name);
}
