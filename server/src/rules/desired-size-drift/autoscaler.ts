// What shows that a configuration uses the Kubernetes Cluster Autoscaler.
import type { BodyInstance } from '../../instances/body-instance';
import type { Evaluation } from '../../instances/evaluation';
import type { ModuleInstance } from '../../instances/module-instance';
import { declarationOf, headerOf, placeOf, usersPath, type Remark } from '../../instances/places';
import type { ResourceInstance } from '../../instances/resource-instance';
import { doubtOfDefault, type Certainty } from '../../pools/evidence';
import { POOL_TYPES } from '../../pools/kinds';
import { LAUNCH_TEMPLATE_TYPE } from '../../pools/templates/launch-template';
import { lookupOf } from '../../project/module-tree';
import { CLUSTER_TYPE } from '../../providers/eks-cluster';
import { spanText } from '../../syntax/walk';
import type { Declaration } from '../../terraform/declarations';
import { cached } from '../../text/caching';
import { branchesOf } from '../../values/choice';
import { restsOnDefault } from '../../values/provenance';
import { scalarText } from '../../values/scalar-text';
import { isMapping, isTrue, type Settled, type Value } from '../../values/value';

export const AUTOSCALER_TAG = 'k8s.io/cluster-autoscaler/';

export interface AutoscalerSign extends Remark, Certainty {}

const ITS_NAME = /cluster[-_]autoscaler/;
/** On these the tag is found wherever it was written; on other types, only in the resource's own text. */
const TAGGED_TYPES = [...POOL_TYPES, 'aws_autoscaling_group_tag', LAUNCH_TEMPLATE_TYPE, CLUSTER_TYPE];
const searched = cached((evaluation: Evaluation) => ({ sign: search(evaluation) }));

export function autoscalerSignIn(evaluation: Evaluation): AutoscalerSign | undefined {
  return searched(evaluation).sign;
}

function search(evaluation: Evaluation): AutoscalerSign | undefined {
  // Most configurations never name it, and need nothing more evaluated.
  const files = [
    ...evaluation.tree.nodes.flatMap(({ definition }) => (definition.owner === 'user' ? definition.files : [])),
    ...evaluation.inputs.files,
  ];
  if (!files.some(({ text }) => ITS_NAME.test(text))) return undefined;
  let doubtful: AutoscalerSign | undefined;
  for (const module of evaluation.root.descendants()) {
    for (const sign of signsIn(module)) {
      if (sign.certain) return sign;
      doubtful ??= sign;
    }
  }
  return doubtful;
}

function* signsIn(module: ModuleInstance): Generator<AutoscalerSign> {
  const installing = (declaration: Declaration, presence: Value): AutoscalerSign => ({
    ...headerOf(module.usersBlock(declaration)),
    message: 'The Cluster Autoscaler is installed here.',
    certain: isSure(presence),
    doubt: doubtOfDefault(presence),
  });
  const spelling = [...module.definition.resources.values()].filter(
    ({ file, node, mode }) => mode === 'managed' && spanText(file, node).includes(AUTOSCALER_TAG),
  );
  for (const type of new Set([...TAGGED_TYPES, ...spelling.map((declaration) => declaration.type)]))
    for (const resource of module.instancesOfType(type)) yield* tagsOf(resource);
  for (const { body, declaration, presence } of module.instancesOfType('helm_release')) {
    if (namesIt(body.argument('chart'))) yield installing(declaration, presence);
  }
  for (const type of ['kubernetes_deployment', 'kubernetes_deployment_v1']) {
    for (const { body, declaration, presence } of module.instancesOfType(type)) {
      if (body.blocks('metadata').some((block) => namesIt(block.body.argument('name'))))
        yield installing(declaration, presence);
    }
  }
  if (module.definition.owner !== 'user') return;
  for (const declaration of module.definition.calls.values()) {
    // A module that can be followed shows what it installs.
    if (module.node.children.has(declaration.name)) continue;
    const { sources = [] } = lookupOf(module.node, declaration);
    const isItsModule =
      sources.length > 0 && sources.every((each) => ITS_NAME.test(each) && !/iam|irsa|role|polic/.test(each));
    const flag = declaration.contents.attributes.get(isItsModule ? 'enabled' : 'enable_cluster_autoscaler');
    for (const call of isItsModule || flag ? (module.callsOf(declaration.name)?.instances ?? []) : []) {
      const enabled = (flag && call.input(flag.node.name.text)) ?? call.presence;
      if (branchesOf(enabled).some(isTrue))
        yield installing(declaration, isSure(call.presence) ? enabled : call.presence);
    }
  }
}

function isSure(presence: Value): boolean {
  return isTrue(presence) && !restsOnDefault(presence);
}

function namesIt(value: Value | undefined): boolean {
  return branchesOf(value).some(
    (each) => each.kind === 'string' && /(?:^|[/-])cluster-autoscaler(?:-chart)?$/.test(each.value),
  );
}

function* tagsOf(resource: ResourceInstance): Generator<AutoscalerSign> {
  const { body, presence } = resource;
  const nested = (type: string): BodyInstance[] => body.blocks(type).map((block) => block.body);
  const maps = [body, ...nested('tag_specifications')].flatMap((each) => each.argument('tags') ?? []);
  const keys = nested('tag').flatMap((tag) => tag.argument('key') ?? []);
  for (const value of [...maps, ...keys]) {
    const found = autoscalerTagIn(value);
    if (!found) continue;
    const [step] = usersPath(found);
    yield {
      ...(step ? placeOf(step.site) : declarationOf(resource)),
      message: 'This tag is for the Cluster Autoscaler.',
      certain: value.kind !== 'choice' && isSure(presence),
      doubt: doubtOfDefault(presence),
    };
  }
}

/** For the value of one of the autoscaler's tags. */
export function isOff(flag: Settled): boolean {
  return scalarText(flag) === 'false';
}

/** One key that cannot be known, as with a cluster's name in it, makes a whole map unknown. Its parts still show. */
function autoscalerTagIn(value: Value): Value | undefined {
  const parts = new Set(branchesOf(value));
  for (const part of parts) {
    if (part.kind === 'string' && part.value.startsWith(AUTOSCALER_TAG)) return part;
    if (part.kind === 'unknown') for (const operand of part.operands.flatMap(branchesOf)) parts.add(operand);
    for (const [key, flag] of isMapping(part) ? part.entries : []) {
      if (key.startsWith(AUTOSCALER_TAG) && !branchesOf(flag).every(isOff)) return flag;
    }
  }
  return undefined;
}
