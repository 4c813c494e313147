import { outcomes } from '../values/choice';
import { pathOf, type Site } from '../values/trace';
import { isMapping, isSequence, type Value } from '../values/value';
import type { Description } from '../project/module-catalog';
import type { BlockInstance } from '../instances/body-instance';
import type { GraphResource } from '../project/dependencies';
import type { Evaluation } from '../instances/evaluation';
import type { Lifecycle } from '../terraform/lifecycle';
import { isUsersFile } from '../project/loader';
import { resourcesOfType } from '../terraform/module-definition';
import type { Call, ModuleInstance } from '../instances/module-instance';
import type { Place } from '../terraform/problem';
import type { InstanceKey } from '../instances/repetition';
import type { ResourceInstance } from '../instances/resource-instance';
import type { Configuration } from './configuration';
import { headerOf } from '../instances/places';

/** How the user's text declares a group that someone else's module creates. */
export interface ModuleEntry {
  readonly call: Call;
  /** Where the module takes a map of groups: the input's name, the group's key in it, and the value under that key. */
  readonly input: string | undefined;
  readonly key: string | undefined;
  readonly value: Value | undefined;
  /** The `key = { ... }` item, when the user's text has one. */
  readonly item: Site | undefined;
}

/** One instance of aws_eks_node_group, the same whether a resource or a module declared it. */
export class NodeGroup {
  readonly address: string;
  /** Undefined for a resource in the user's own text. */
  readonly entry: ModuleEntry | undefined;

  constructor(
    readonly configuration: Configuration,
    readonly resource: ResourceInstance,
    /** It exists only if a root variable is given something other than its default. */
    readonly dormant: boolean,
  ) {
    this.address = resource.address;
    const call = resource.module.usersCall();
    this.entry = call && entryIn(call, resource);
  }

  get module(): ModuleInstance {
    return this.resource.module;
  }

  /** For a dormant group, not the configuration's main one. */
  get evaluation(): Evaluation {
    return this.module.evaluation;
  }

  get lifecycle(): Lifecycle {
    return this.resource.lifecycle;
  }

  /** The known module that creates it. */
  get description(): Description | undefined {
    return this.module.node.description;
  }

  /** What the user calls it: its key, the name of the call that makes it, or the resource's label. */
  get label(): string {
    const { key, declaration, module } = this.resource;
    const { call } = this.entry ?? module;
    if (this.entry?.input && /^\d+$/.test(this.entry.key ?? '')) return `${this.entry.input}[${this.entry.key}]`;
    const keys: InstanceKey[] = [this.entry?.key, key, call?.key];
    const named = keys.find((each) => typeof each === 'string');
    if (named !== undefined || !call) return named ?? declaration.name;
    const others = this.entry ? [] : resourcesOfType(module.definition, declaration.type);
    return others.length > 1 ? `${call.declaration.name}.${declaration.name}` : call.declaration.name;
  }

  /** The resource's header, the module entry's key, or the module call's header. Always in the user's text. */
  get declaredAt(): Place {
    const item = this.entry?.item;
    if (item?.node.kind === 'object-item') return { file: item.context.file, span: item.node.key };
    return headerOf(this.entry?.call.declaration ?? this.resource.declaration);
  }

  argument(name: string): Value | undefined {
    return this.resource.body.argument(name);
  }

  blocks(type: string): readonly BlockInstance[] {
    return this.resource.body.blocks(type);
  }

  /** The resource whose `create_before_destroy` it has: itself, or one that depends on it. */
  get createsFirstBecauseOf(): GraphResource | undefined {
    return this.evaluation.dependencies.createsFirstBecauseOf(this.module.node, this.resource.declaration);
  }
}

function entryIn(call: Call, resource: ResourceInstance): ModuleEntry {
  const keys = [resource.key];
  let callee = resource.module;
  for (; callee.call && callee.call !== call; callee = callee.call.parent) keys.push(callee.call.key);
  const key = keys.findLast((each) => typeof each === 'string');
  const inputs =
    key === undefined
      ? []
      : [...call.declaration.contents.attributes.keys()].filter((name) => /groups?$|pools?$/.test(name));
  for (const input of inputs) {
    const given = callee.variable(input);
    const branches = given ? outcomes(given).map((outcome) => outcome.value) : [];
    // Up to v20 the EKS module takes a list too, and keys its groups by position.
    const [value] = branches.flatMap((each) =>
      isMapping(each)
        ? (each.entries.get(key as string) ?? [])
        : isSequence(each)
          ? (each.items[Number(key)] ?? [])
          : [],
    );
    if (!value) continue;
    const item = pathOf(value.trace).find(
      ({ step, site }) => step === 'entry' && site && isUsersFile(site.context.file),
    );
    return { call, input, key, value, item: item?.site };
  }
  return { call, input: undefined, key, value: undefined, item: undefined };
}
