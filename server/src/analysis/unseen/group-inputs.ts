// What the text alone shows of a module's node groups. Where it cannot be followed, names have to do.
import { Dependencies } from '../../project/dependencies';
import type { Loader } from '../../project/loader';
import { buildModuleTree, type ModuleNode, type ModuleTree } from '../../project/module-tree';
import { NODE_GROUP_TYPE } from '../../providers/eks-node-group';
import { literalString, type Declaration } from '../../terraform/declarations';
import { resourcesOfType, type ModuleDefinition } from '../../terraform/module-definition';

const GROUP_MODULE =
  /(?<![a-z])eks(?![a-z])|node.?(?:group|pool)|^(?:(?:k8s|kubernetes)(?:.cluster)?|cluster|nodes|workers)$/i;
/** Modules that stand beside a cluster, and those of other clouds. */
const OTHER_MODULE =
  /(?<![a-z])(?:add-?ons?|irsa|iam|roles?|identity|auth|karpenter|fargate|helm|controller|autoscaler|csi|vpc|google|gcp|gke|azure|azurerm|aks)(?![a-z])/i;
const GROUP_INPUT =
  /(?<!num_)node_?(?:groups|pools)$|node_?group_(?:defaults|instance|name$)|^(?:node_|eks_|worker_)?instance_types$|(?:^|_)(?:ami|capacity)_type$|^(?:eks|worker)_\w*instance_type/i;

/** Whether the name at the end of a source or folder is that of a module with node groups. */
export function soundsLikeGroupModule(source: string): boolean {
  const [address = '', subfolder = ''] = (source.split('?', 1)[0] ?? '').replace(/^(?:\w+::)?\w+:\/\//, '').split('//');
  const namesIn = (path: string): string[] => path.split('/').filter((part) => !/^\.*$/.test(part));
  // A registry address ends with its provider.
  const [inner, outer] = [namesIn(subfolder).at(-1), namesIn(address).findLast((part) => part !== 'aws')];
  const name = (inner ?? outer ?? '').replace(/\.git$/, '');
  return GROUP_MODULE.test(name) && !OTHER_MODULE.test(name);
}

export function soundsLikeGroupInput(name: string): boolean {
  return GROUP_INPUT.test(name);
}

export function mayHoldGroups(tree: ModuleTree): boolean {
  return tree.root.leadsToGroups || tree.nodes.some((node) => groupHoldersIn(node).length > 0);
}

/** Those that it declares or uses: Terragrunt may generate the declarations. */
export function variablesOf({ variables, files }: ModuleDefinition): Set<string> {
  const used = files.flatMap(({ text }) => text.match(/(?<=\bvar\.)[\w-]+/g) ?? []);
  return new Set([...variables.keys(), ...used]);
}

/** The root's variables on which a group depends, however indirectly, and whether or not a file sets them. */
export function variablesBehindGroups(tree: ModuleTree): Set<string> {
  const graph = Dependencies.of(tree);
  return new Set(
    tree.nodes.flatMap((node) => groupHoldersIn(node).flatMap((each) => graph.variablesBehind(node, each))),
  );
}

/** The same for the module in a folder. Undefined when it holds no group. */
export function groupInputsOf(loader: Loader, folder: string): Set<string> | undefined {
  const definition = loader.module(folder);
  const tree = definition && buildModuleTree(loader, definition);
  return tree && mayHoldGroups(tree) ? variablesBehindGroups(tree) : undefined;
}

/** The groups, and the calls that cannot be followed and sound like some. */
function groupHoldersIn({ definition, children }: ModuleNode): Declaration[] {
  const calls = [...definition.calls.values()].filter(({ name, contents }) => {
    if (children.has(name) || definition.origin === 'described') return false;
    const source = literalString(contents, 'source') ?? '';
    return soundsLikeGroupModule(source) || [...contents.attributes.keys()].some(soundsLikeGroupInput);
  });
  return [...resourcesOfType(definition, NODE_GROUP_TYPE).filter(({ mode }) => mode === 'managed'), ...calls];
}
