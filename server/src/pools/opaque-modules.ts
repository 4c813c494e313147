// All that can be seen of a module that is not followed is its call. These judge from that whether it makes nodes.
import { literalString, type CallDeclaration } from '../terraform/declarations';
import { parseSource } from '../terraform/module-source';

/** Inputs that only a module of Kubernetes nodes has. */
const GROUP_INPUT = /(?:^|_)(?:node_?(?:groups?|pools?)|worker_groups?)(?:_defaults?)?$|^(?:ami_type|capacity_type)$/;
const SIZING_INPUT = /instance_types?$|(?:^|_)(?:desired|min|max)_(?:size|capacity|nodes)$/;

const NODE_WORDS = /^(?:nodes?|nodegroups?|nodepools?|workers?|ng)$/;
const CLUSTER_WORDS = /^(?:eks|kubernetes|k8s|kube|cluster)$/;
/** What runs on or beside a cluster, and clusters of other things. */
const OTHER_WORDS = new RegExp(
  `^(?:${[
    'iam|irsa|roles?|polic(?:y|ies)|identity|auth|oidc|access|addons?|helm|charts?|controller|operator|karpenter|fargate',
    'autoscaler|termination|ingress|dns|csi|logs?|logging|monitoring|alarms?|namespaces?|secrets?|kms|vpc|sg|security',
    'rds|aurora|ecs|emr|msk|kafka|redis|elasticache|memcached|docdb|documentdb|redshift|neptune|opensearch|elasticsearch',
    'lambda',
  ].join('|')})$`,
);

export function mayHoldGroups({ name, contents }: CallDeclaration): boolean {
  const written = literalString(contents, 'source');
  const source = written === undefined ? undefined : parseSource(written);
  const path = !source ? '' : source.kind === 'local' ? source.path : `${source.name}/${source.subfolder}`;
  const wordsIn = (text: string): string[] => text.toLowerCase().split(/[^a-z\d]+/);
  const [ofSource, ofName] = [wordsIn(path), wordsIn(name)];
  if (ofSource.some((word) => /^(?:google|gke|azurerm|aks)$/.test(word))) return false;
  const inputs = [...contents.attributes.keys()];
  const isOther = ofSource.some((word) => OTHER_WORDS.test(word));
  if (inputs.some((input) => GROUP_INPUT.test(input)) && !ofSource.includes('elasticache')) return true;
  if (isOther) return false;
  const namesNodes = (words: readonly string[]): boolean =>
    words.some((word) => NODE_WORDS.test(word) || CLUSTER_WORDS.test(word));
  if (namesNodes(ofSource)) return true;
  // A call's name is often that of the cluster it serves, so it counts only beside an input that sizes something.
  const isSized = inputs.some((input) => SIZING_INPUT.test(input));
  const servesCluster = inputs.some((input) =>
    /^(?:eks_)?cluster_(?:name|version)$|^(?:kubernetes|k8s|eks)_version$/.test(input),
  );
  return (
    ofName.every((word) => NODE_WORDS.test(word) || CLUSTER_WORDS.test(word)) ||
    (isSized && (namesNodes(ofName) || servesCluster))
  );
}
