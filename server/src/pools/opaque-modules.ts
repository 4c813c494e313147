// All that can be seen of a module that is not followed is its call. These judge from names whether it makes nodes.
import { basename, dirname } from '../files/paths';
import { COMPUTED } from '../project/constants';
import { lookupOf, type ModuleNode } from '../project/module-tree';
import type { Attribute } from '../syntax/tree';
import { isUnitCall } from '../terraform/address';
import type { CallDeclaration, Declared } from '../terraform/declarations';
import { parseSource } from '../terraform/module-source';

const GROUP_MODULE =
  /(?<![a-z])eks(?![a-z])|node.?(?:group|pool)|^(?:(?:k8s|kubernetes)(?:.(?:cluster|nodes|workers))?|cluster|nodes|workers)$/i;
/** Modules that stand beside a cluster, and those of other clouds. */
const OTHER_MODULE =
  /(?<![a-z])(?:add-?ons?|irsa|iam|roles?|identity|auth|karpenter|fargate|helm|controller|autoscaler|csi|vpc|ecs|emr|rds|elasticache|google|gcp|gke|azure|azurerm|aks)(?![a-z])/i;
/** The part of another service's module that makes its cluster. */
const OTHER_CLUSTER = /(?:\/|terraform-aws-)(?:ecs|emr|rds|elasticache)(?:\/aws|\.git)?\/\/(?:modules\/)?cluster\b/;
const GROUP_INPUT =
  /(?<!num_)node_?(?:groups|pools)$|node_?group_(?:defaults|instance|name$)|^(?:node_|eks_|worker_)?instance_types$|(?:^|_)(?:ami|capacity)_type$|^(?:eks|worker)_\w*instance_type/i;
const SIZING_INPUT = /instance_type$|(?:^|_)(?:desired|min|max)_(?:size|capacity|nodes)$/;
const KUBERNETES_INPUT = /^(?:eks_)?cluster_(?:name|version)$|^(?:kubernetes|k8s|eks)_version$/;
/** The name at the end of a source or folder. */
function nameIn(source: string): string {
  const parsed = parseSource(source);
  const path = parsed.kind === 'local' ? parsed.path : parsed.subfolder || `${parsed.host}/${parsed.name}`;
  // A registry address ends with its provider.
  return path.split('/').findLast((part) => !/^(?:\.*|aws)$/.test(part)) ?? '';
}

export function soundsLikeGroupModule(source: string): boolean {
  return GROUP_MODULE.test(nameIn(source)) && !OTHER_MODULE.test(nameIn(source)) && !OTHER_CLUSTER.test(source);
}

function soundsLikeGroupInput(name: string): boolean {
  return GROUP_INPUT.test(name);
}

export function soundsLikeGroupCall(from: ModuleNode, call: CallDeclaration): boolean {
  const { name, contents, file } = call;
  const { sources: known = [] } = lookupOf(from, call);
  // Where a unit's source is computed, its folder is the only name to go by.
  const sources = known.length > 0 ? known : [isUnitCall(call) ? `./${basename(dirname(file.path))}` : ''];
  // Where a variable picks the module, it may be any.
  const isPicked = new Set(sources.map(nameIn)).size > 1;
  const mayBeAny = (source: string): boolean =>
    (isPicked || nameIn(source).includes(COMPUTED)) && !OTHER_MODULE.test(`${nameIn(source)} ${name}`);
  // A unit is often given all the values of its environment, so those from shared files say nothing of it.
  const isOwn = (input: Declared<Attribute>): boolean =>
    !isUnitCall({ name }) || [file, contents.attributes.get('source')?.file].includes(input.file);
  const inputs = [...contents.attributes].flatMap(([input, written]) => (isOwn(written) ? input : []));
  return file.owner !== 'described' && sources.some((each) => mayBeAny(each) || soundsLikeGroups(each, name, inputs));
}

/** For whatever runs a module: a call, a Stack's component, or a unit of a Terragrunt stack. */
export function soundsLikeGroups(source: string, name: string, inputs: readonly string[]): boolean {
  if (/\/(?:google|azurerm)(?:\/|$)/.test(source)) return false;
  if (soundsLikeGroupModule(source) || inputs.some(soundsLikeGroupInput)) return true;
  if (OTHER_MODULE.test(nameIn(source))) return false;
  // A call is often named for the cluster that it serves, so that counts only alone or beside an input that sizes it.
  const isSized = inputs.some((input) => SIZING_INPUT.test(input));
  return (
    /^(?:eks|node_?groups?)$/.test(name) ||
    (isSized && (soundsLikeGroupModule(name) || inputs.some((input) => KUBERNETES_INPUT.test(input))))
  );
}

/** A module's calls that cannot be followed, and sound like node groups. */
export function hiddenGroupCallsIn(node: ModuleNode): CallDeclaration[] {
  const { definition, unfollowed } = node;
  return [...definition.calls.values()].filter((call) => unfollowed.has(call.name) && soundsLikeGroupCall(node, call));
}
