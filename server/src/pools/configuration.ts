import type { BodyInstance } from '../instances/body-instance';
import { deepTrace } from '../values/provenance';
import { ancestryOf, Mark } from '../values/trace';
import type { Value } from '../values/value';
import { NODE_GROUP_TYPE } from '../providers/eks-node-group';
import { Evaluation, type EvaluationOptions } from '../instances/evaluation';
import type { Loader } from '../project/loader';
import type { ModuleInstance } from '../instances/module-instance';
import type { ModuleTree } from '../project/module-tree';
import type { Expansion } from '../instances/repetition';
import type { ResourceInstance } from '../instances/resource-instance';
import { templatesIn } from './managed/launch-template';
import { NodeGroup } from './node-group';

/** One switch may hide another, as when a module that is off holds a group that is off. */
const MOST_OPENINGS = 3;

/** The node groups of one root module in one environment. */
export class Configuration {
  readonly root: string;
  readonly environment: string | null;
  /** With every default in force. */
  readonly evaluation: Evaluation;
  /** `evaluation`, then those that set aside the defaults which switch groups off. */
  readonly evaluations: readonly Evaluation[];
  /** Dormant ones last. */
  readonly groups: readonly NodeGroup[];

  constructor(loader: Loader, tree: ModuleTree, options: EvaluationOptions) {
    this.root = tree.root.definition.folder;
    this.environment = options.environment.name;
    this.evaluation = new Evaluation(loader, tree, options);
    const evaluations = [this.evaluation];
    const { resources, switches } = survey(this.evaluation);
    const groups = resources.map((resource) => new NodeGroup(this, resource, false));
    for (let opened = 0; switches.size > opened && evaluations.length <= MOST_OPENINGS;) {
      opened = switches.size;
      const evaluation = new Evaluation(loader, tree, { ...options, opened: new Set(switches) });
      evaluations.push(evaluation);
      const found = survey(evaluation);
      const seen = new Set(groups.flatMap(({ address }) => [address, withoutKeys(address)]));
      const isNew = ({ address }: ResourceInstance): boolean =>
        !seen.has(address.includes('[*]') ? withoutKeys(address) : address);
      groups.push(...found.resources.filter(isNew).map((resource) => new NodeGroup(this, resource, true)));
      for (const name of found.switches) switches.add(name);
    }
    this.evaluations = evaluations;
    this.groups = groups;
  }

  /** The root variables that no file in sight sets, and on which a group's arguments or existence rest. */
  openInputs(): Set<string> {
    const names = new Set<string>();
    const visit = (body: BodyInstance, root: ModuleInstance): void => {
      for (const name of body.contents.attributes.keys()) note(body.argument(name), root);
      for (const type of body.blockTypes()) for (const block of body.blocks(type)) visit(block.body, root);
    };
    const note = (value: Value | undefined, root: ModuleInstance): void => {
      for (const { step, site } of value ? ancestryOf(deepTrace(value)) : []) {
        const isRootVariable = step === 'variable' && site?.context.scope === root && site.node.kind === 'block';
        const name = isRootVariable ? site.node.labels[0]?.text : undefined;
        if (name !== undefined && !root.evaluation.varFiles.entryFor(name)) names.add(name);
      }
    };
    for (const { resource, evaluation } of this.groups) {
      note(resource.presence, evaluation.root);
      visit(resource.body, evaluation.root);
    }
    for (const each of this.groups.length > 0 ? this.evaluations : [])
      for (const { body } of templatesIn(each)) visit(body, each.root);
    return names;
  }
}

export function withoutKeys(address: string): string {
  return address.replace(/\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\]/g, '');
}

/** The group instances, and the root variables whose defaults leave a group or a module of groups with no instance. */
function survey(evaluation: Evaluation): { resources: ResourceInstance[]; switches: Set<string> } {
  const resources: ResourceInstance[] = [];
  const switches = new Set<string>();
  const noteIfOff = ({ instances, source }: Expansion<unknown>): void => {
    if (source && instances.length === 0)
      for (const name of defaultsBehind(source, evaluation.root)) switches.add(name);
  };
  if (!evaluation.tree.root.leadsToGroups) return { resources, switches };
  for (const module of evaluation.root.descendants((node) => node.leadsToGroups)) {
    for (const { key, type, mode } of module.definition.resources.values()) {
      const expansion = type === NODE_GROUP_TYPE && mode === 'managed' ? module.instancesOf(key) : undefined;
      if (!expansion) continue;
      resources.push(...expansion.instances);
      noteIfOff(expansion);
    }
    for (const [name, child] of module.node.children) {
      const expansion = child.leadsToGroups ? module.callsOf(name) : undefined;
      if (expansion) noteIfOff(expansion);
    }
  }
  return { resources, switches };
}

/** The names of the root variables whose defaults have a part in a value's top level. */
function defaultsBehind(value: Value, root: ModuleInstance): string[] {
  if (!(value.trace.marks & Mark.rootDefault)) return [];
  return [...ancestryOf(value.trace)].flatMap(({ step, site, marks }) => {
    const isRootDefault = step === 'variable' && site?.context.scope === root && marks & Mark.rootDefault;
    return isRootDefault && site.node.kind === 'block' ? (site.node.labels[0]?.text ?? []) : [];
  });
}
