import { Evaluation, type LiveValues, type Memories, type Project } from '../instances/evaluation';
import type { ModuleInstance } from '../instances/module-instance';
import { variablesBehind } from '../instances/places';
import type { Expansion } from '../instances/repetition';
import type { ResourceInstance } from '../instances/resource-instance';
import { editedDifferences } from '../plan/change';
import { SupposedEdit } from '../plan/supposed-edit';
import { awsChoiceOf } from '../project/aws-choice';
import type { Loader } from '../project/loader';
import { buildModuleTree, modulesLeadingTo, type ModuleTree } from '../project/module-tree';
import type { Environment, Root } from '../project/root';
import { CLUSTER_TYPE } from '../providers/eks-cluster';
import type { Address } from '../terraform/address';
import type { Declaration } from '../terraform/declarations';
import { lazy, obtain } from '../text/caching';
import { indexBy } from '../text/grouping';
import { restsOnDefault, shapeRestsOnDefault } from '../values/provenance';
import { Mark } from '../values/trace';
import { nullOf } from '../values/value';
import { kindOf, POOL_KINDS, POOL_TYPES, poolsDeclaredIn } from './kinds';
import { MANAGED_GROUP } from './managed/kind';
import { NodeGroup } from './node-group';
import type { PoolKind } from './pool-kind';

/** A default can set `count = 0`, and each switch that this hides needs another pass. */
const MAX_REEVALUATIONS = 3;

export function treeOf({ module, resolver }: Root): ModuleTree {
  return buildModuleTree(module, resolver, poolsDeclaredIn);
}

export function projectOf(
  root: Root,
  loader: Loader,
  readableFolders: readonly string[],
  memories: Memories = new Map(),
): Project {
  const tree = treeOf(root);
  const aws = awsChoiceOf(loader, root.workingFolder, tree);
  return { root, tree, loader, aws, facts: loader.facts.ofAwsMajor(aws.major), readableFolders, memories };
}

/** The node groups of one root in one environment. */
export class Configuration {
  /** The root's id. */
  readonly root: string;
  readonly environment: string | null;
  /** With every default in force. */
  readonly evaluation: Evaluation;
  /** The root variables whose defaults may keep a group or a cluster from existing. */
  readonly switches: ReadonlySet<string>;
  /** Dormant ones last. */
  readonly groups: readonly NodeGroup[];
  private byAddress: ReadonlyMap<string, NodeGroup> | undefined;
  private readonly byKind = new Map<PoolKind, readonly NodeGroup[]>();
  private readonly opened = new Map<string, Evaluation>();

  constructor(project: Project, environment: Environment, liveValues?: LiveValues) {
    this.root = project.root.id;
    this.environment = environment.name;
    this.evaluation = new Evaluation(project, environment, new Set(), liveValues);
    // A state tells which groups exist.
    const switches = liveValues ? new Set<string>() : this.switchesFoundBy(switchesIn);
    this.switches = switches;
    const active = this.groupsIn(this.evaluation);
    const isActive = lazy(() => isAmong(active.map(({ address }) => address)));
    const opened = switches.size > 0 ? this.groupsIn(this.opening(switches)) : [];
    const dormant = opened.filter(({ address }) => !isActive()(address));
    this.groups = [...active, ...dormant];
  }

  /** Equal for one root and environment, in any revision. */
  get id(): string {
    return JSON.stringify([this.root, this.environment]);
  }

  /** Every evaluation made so far, the one with its defaults first. */
  get evaluations(): Evaluation[] {
    return [this.evaluation, ...this.opened.values()];
  }

  /** Opening one switch may show another behind it. */
  switchesFoundBy(find: (evaluation: Evaluation) => Iterable<string>): Set<string> {
    const switches = new Set(find(this.evaluation));
    for (let [pass, count] = [1, 0]; switches.size > count && pass < MAX_REEVALUATIONS; pass++) {
      count = switches.size;
      for (const name of find(this.opening(switches))) switches.add(name);
    }
    return switches;
  }

  /** The evaluation in which these root variables have no value. */
  opening(variables: ReadonlySet<string>): Evaluation {
    const key = [...variables].sort().join();
    const { project, environment } = this.evaluation;
    if (variables.size === 0) return this.evaluation;
    return obtain(this.opened, key, () => new Evaluation(project, environment, new Set(variables)));
  }

  /** The standing rules are each about one kind. */
  groupsOfKind(kind: PoolKind): readonly NodeGroup[] {
    return obtain(this.byKind, kind, () => this.groups.filter((group) => group.kind === kind));
  }

  get managedGroups(): readonly NodeGroup[] {
    return this.groupsOfKind(MANAGED_GROUP);
  }

  /** Undefined for any other resource, unless it is to be taken for a pool of some kind. */
  groupOf(resource: ResourceInstance, takenFor?: PoolKind): NodeGroup | undefined {
    const { address, module } = resource;
    this.byAddress ??= new Map(this.groups.map((group) => [group.address.text, group]));
    const listed = this.byAddress.get(address.text);
    if (listed?.evaluation === module.evaluation) return listed;
    const kind = takenFor ?? kindOf(resource);
    return kind && new NodeGroup(this, kind, module.evaluation, address);
  }

  private groupsIn(evaluation: Evaluation): NodeGroup[] {
    return POOL_KINDS.flatMap((kind) =>
      evaluation
        .addressesOfType(kind.type)
        .map((address) => new NodeGroup(this, kind, evaluation, address))
        // Asking makes the instance, which most groups can be spared.
        .filter((group) => !kind.behaviour.appliesTo || kindOf(group.resource) === kind),
    );
  }

  /** The root variables that no file in sight sets, and that would change a group if they were given another value. */
  openInputs(): Set<string> {
    const { definition, evaluation } = this.evaluation.root;
    const changesGroup = (declaration: Declaration): boolean => {
      const supposition = new SupposedEdit(({ step, site }) => step === 'variable' && site?.node === declaration.node);
      return this.groups.some(
        (group) => editedDifferences(group.planner(supposition).changeOf(group.resource)).length > 0,
      );
    };
    const open = [...definition.variables.values()].filter(
      ({ name }) => typeof evaluation.inputs.entryFor(name) !== 'object',
    );
    return new Set(open.filter(changesGroup).map(({ name }) => name));
  }
}

/** Whether an address is one of some, or by an open key stands for one. */
export function isAmong(addresses: readonly Address[]): (address: Address) => boolean {
  const texts = new Set(addresses.map(({ text }) => text));
  const byBlock = lazy(() => indexBy(addresses, (each) => each.withoutKeys().text));
  const standsForOne = (open: Address): boolean =>
    (byBlock().get(open.withoutKeys().text) ?? []).some((each) => open.standsFor(each));
  return (address) => texts.has(address.text) || (address.isOpen && standsForOne(address));
}

/** The root variables whose defaults leave out all instances of a group or a module of groups, or as flags may leave out some. */
function switchesIn(evaluation: Evaluation): Set<string> {
  const { root, tracker } = evaluation;
  const modules = root.node.leadsToGroups ? root.descendants((node) => node.leadsToGroups) : [];
  const ofGroups = modules.flatMap((module) =>
    tracker.unlessQuiet({ asker: switchesIn, subject: module.address.text }, () => switchesOf(module)),
  );
  return new Set([...ofGroups, ...switchesOfClusters(evaluation)]);
}

/** The same for a root in which clusters are declared, and none exists. */
function switchesOfClusters(evaluation: Evaluation): string[] {
  return evaluation.addressesOfType(CLUSTER_TYPE).length > 0 ? [] : switchesOfTypes(evaluation, [CLUSTER_TYPE]);
}

/** The same for resources of any types. */
export function switchesOfTypes(evaluation: Evaluation, types: readonly string[]): string[] {
  const onTheWay = modulesLeadingTo(evaluation.project.tree, types);
  const modules = onTheWay.size > 0 ? evaluation.root.descendants((node) => onTheWay.has(node)) : [];
  return modules.flatMap((module) => {
    const calls = [...module.node.children].flatMap(
      ([name, child]) => (onTheWay.has(child) && module.callsOf(name)) || [],
    );
    return switchesBehind(module, types, calls);
  });
}

function switchesOf(module: ModuleInstance): string[] {
  module.call?.repetition.noteUse();
  return switchesBehind(module, POOL_TYPES, module.callsToGroups());
}

/** Those of one module's resources of some types, and of its calls that lead to more. */
function switchesBehind(
  module: ModuleInstance,
  types: readonly string[],
  calls: readonly Expansion<unknown>[],
): string[] {
  const { root, tracker } = module.evaluation;
  const expansions = [...types.flatMap((type) => module.expansionsOfType(type)), ...calls];
  return expansions.flatMap(({ source, instances }) => {
    if (!source || !shapeRestsOnDefault(source)) return [];
    // This follows the trace further than a fingerprint does.
    tracker.noteUnrepeatable();
    return variablesBehind(source, root, Mark.rootDefault).filter((name) => {
      const value = root.variable(name);
      // A flag that is on behind a count has already made all that it can.
      const isFlag = value?.kind === 'bool' && !(value.value && source.kind === 'number');
      return restsOnDefault(value ?? nullOf()) && (instances.length === 0 || isFlag);
    });
  });
}
