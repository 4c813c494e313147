import { argumentOrNull, blocksAt } from '../../instances/body-instance';
import { attributeBehind, type ResourceInstance } from '../../instances/resource-instance';
import { CLUSTER_TYPE } from '../../providers/eks-cluster';
import { isAlwaysBlank } from '../../values/blanks';
import { outOfSight } from '../../values/unknown';
import { knownText, tuple, UNSET, type Value } from '../../values/value';
import { clusterNamed } from '../cluster/membership';
import type { Profile } from '../profile';
import { launchArgument, templateArgument } from '../templates/contents';
import { getsTemplateAsWritten, ignoresVersion } from '../templates/following';
import { LAUNCH_TEMPLATE_TYPE, templateBlocksOf, templatesOfGroup } from '../templates/launch-template';
import { clusterTagOf } from './membership';

export function profileOf(group: ResourceInstance): Profile {
  const { body } = group;
  const launcher = launcherOf(group);
  const launched = (name: string): Value => {
    if (launcher && launcher.declaration.type !== LAUNCH_TEMPLATE_TYPE) return launchArgument(launcher, name);
    // A mixed policy may give each instance type a template of its own.
    return launcher || templateBlocksOf(body).length === 1 ? templateArgument(group, name) : outOfSight(name);
  };
  const overrides = blocksAt(body, 'mixed_instances_policy', 'launch_template', 'override').map((each) =>
    argumentOrNull(each.body, 'instance_type'),
  );
  const markets = launcher?.body.blocks('instance_market_options') ?? [];
  return {
    cluster: joinedCluster(group),
    instanceTypes: overrides.length > 0 ? tuple(overrides) : launched('instance_type'),
    isSpot: markets.some((market) => knownText(market.body.argument('market_type')) === 'spot'),
    image: launched('image_id'),
    build: { value: launched('image_id'), isIgnored: launcher?.lifecycle.ignores('image_id') || ignoresVersion(group) },
    version: undefined,
    sizes: {
      min: argumentOrNull(body, 'min_size'),
      desired: argumentOrNull(body, 'desired_capacity'),
      max: argumentOrNull(body, 'max_size'),
    },
    mayLagTemplate: launcher !== undefined && !getsTemplateAsWritten(group),
  };
}

/** The one launch template or launch configuration, if its text is in sight. */
function launcherOf(group: ResourceInstance): ResourceInstance | undefined {
  const { body, module } = group;
  const named = body.argument('launch_configuration');
  const launchers = isAlwaysBlank(named)
    ? templatesOfGroup({ resource: group })
    : [named && attributeBehind(module.evaluation, named)?.instance];
  const [launcher, ...others] = new Set(launchers);
  return others.length === 0 && launcher?.declaration.mode === 'managed' ? launcher : undefined;
}

/** The cluster that its tag names, or that the same call of a known module makes. */
function joinedCluster(group: ResourceInstance): Profile['cluster'] {
  const { module } = group;
  const [named, call] = [clusterTagOf(group.body), module.node.description && module.usersCall()];
  const [own, another] = module.evaluation
    .instancesOfType(CLUSTER_TYPE)
    .filter((each) => call && each.module.usersCall() === call);
  return (another ? undefined : own) ?? (named && clusterNamed(group, named)) ?? named ?? UNSET;
}
