// Which autoscaling groups hold the nodes of an EKS cluster. Nothing declares that, so it is read from signs.
import { argumentOrNull, type BodyInstance } from '../../instances/body-instance';
import { attributeBehind, type ResourceInstance } from '../../instances/resource-instance';
import type { StoredBody } from '../../plan/prior-state';
import type { UnfinishedNode } from '../../project/module-tree';
import { ARCHIVE_MAKERS } from '../../providers/archives';
import type { SourceFile } from '../../syntax/tree';
import { spanText } from '../../syntax/walk';
import { cached } from '../../text/caching';
import { allPartsOf } from '../../values/parts';
import { isSensitive } from '../../values/provenance';
import { isMapping, knownText, string, type Value } from '../../values/value';
import { LAUNCH_TEMPLATE_TYPE, templatesOfGroup } from '../templates/launch-template';

/** The tag that EKS and eksctl write, the names of EKS images, and the ways in which those are told to join. */
const EKS_SIGN =
  /\beks:cluster-name|amazon-eks-(?:node|gpu|arm64)|EKS_Optimized|\/eks\/optimized-ami|aws-k8s-|ubuntu-eks|\/etc\/eks\/bootstrap|node\.eks\.aws|Start-EKSBootstrap/;
/** The nodes of any Kubernetes on AWS have it. */
const CLUSTER_TAG = /kubernetes\.io\/cluster\//;
const OTHER_KUBERNETES = /kops\.k8s\.io|\b(?:kubeadm|rke2|k3s|talos)\b/i;

/** The arguments and blocks that may hold a sign, for each type that leads from a group to its image or user data. */
const TELLING: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    aws_autoscaling_group: ['tag', 'tags', 'launch_configuration'],
    [LAUNCH_TEMPLATE_TYPE]: ['image_id', 'user_data', 'tag_specifications'],
    aws_launch_configuration: ['image_id', 'user_data', 'user_data_base64'],
    aws_ami: ['filter', 'name_regex'],
    aws_ssm_parameter: ['name'],
    ...Object.fromEntries(ARCHIVE_MAKERS.map((type) => [type, ['part']])),
    template_file: ['template'],
  }),
);

export function joinsCluster(group: ResourceInstance): boolean {
  const { node, evaluation } = group.module;
  if (node.description) return true;
  const query = { asker: joinsCluster, subject: group.address.text };
  return evaluation.tracker.recall(
    query,
    () => showsCluster(textsBehind(group)),
    () => true,
  );
}

/** The name of the cluster in a group's tags, where the text gives it. */
export function clusterTagOf(group: StoredBody): Value | undefined {
  const keys = group.blocks('tag').flatMap(({ body }) => body.argument('key') ?? []);
  const key = keys.find((each) => CLUSTER_TAG.test(knownText(each) ?? '') && !isSensitive(each));
  return key && string(knownText(key)?.split('/').at(-1) ?? '', key.trace);
}

export function showsCluster(texts: ReadonlySet<string>): boolean {
  const decoded = [...texts].flatMap((text) => [text, Buffer.from(text, 'base64').toString()]);
  const has = (sign: RegExp): boolean => decoded.some((text) => sign.test(text));
  // "shared" is the value for what a cluster merely uses.
  const isOwned = texts.has('owned') || !texts.has('shared');
  return has(EKS_SIGN) || (has(CLUSTER_TAG) && isOwned && !has(OTHER_KUBERNETES));
}

/** Every string and key in what tells of a group. The known parts of an unknown value count too. */
function textsBehind(group: ResourceInstance): Set<string> {
  const { evaluation } = group.module;
  const templates = templatesOfGroup({ resource: group });
  const [resources, texts] = [new Set([group, ...templates]), new Set<string>()];
  for (const { body, declaration } of resources) {
    for (const value of allPartsOf(...valuesIn(body, TELLING.get(declaration.type) ?? []))) {
      if (value.kind === 'string') texts.add(value.value);
      if (isMapping(value)) for (const key of value.entries.keys()) texts.add(key);
      const source = attributeBehind(evaluation, value);
      if (source) resources.add(source.instance);
    }
  }
  return texts;
}

function valuesIn(body: BodyInstance, names: readonly string[]): Value[] {
  return names.flatMap((name) => [
    argumentOrNull(body, name),
    ...body.forEachsOf(name),
    ...body.blocks(name).flatMap((block) => valuesIn(block.body, block.body.names())),
  ]);
}

const hasSign = (text: string): boolean => EKS_SIGN.test(text) || CLUSTER_TAG.test(text);
const fileHasSign = cached(({ text }: SourceFile) => hasSign(text));

/** A module that serves any autoscaling group gets its signs from a caller. Someone else's counts only by its call. */
export function mayJoinCluster(module: UnfinishedNode): boolean {
  const { definition, description, caller } = module;
  if (description || definition.files.some(fileHasSign)) return true;
  if (!caller) return false;
  return definition.owner === 'user'
    ? mayJoinCluster(caller.node)
    : hasSign(spanText(caller.call.file, caller.call.node));
}
