import { basename } from '../files/paths';
import type { BlockInstance } from '../instances/body-instance';
import type { Evaluation } from '../instances/evaluation';
import type { ModuleInstance } from '../instances/module-instance';
import { declarationOf } from '../instances/places';
import type { ResourceInstance } from '../instances/resource-instance';
import { driftsBy } from '../plan/behaviour';
import type { Planner } from '../plan/planner';
import type { Supposition } from '../plan/supposition';
import type { Description } from '../project/module-catalog';
import { isUnitCall, type Address } from '../terraform/address';
import type { Lifecycle } from '../terraform/lifecycle';
import { resourcesOfType } from '../terraform/module-definition';
import type { Place } from '../terraform/problem';
import type { Value } from '../values/value';
import type { Configuration } from './configuration';
import { plannerAgainstItself } from './kinds';
import { moduleEntryOf, type ModuleEntry } from './module-entry';
import type { Drift, PoolKind } from './pool-kind';
import { QuietChecks } from './quiet-checks';

/** One pool of nodes, the same whether a resource or a module declared it. */
export class NodeGroup {
  private instance: ResourceInstance | undefined;
  private quietChecks: QuietChecks | undefined;

  constructor(
    readonly configuration: Configuration,
    readonly kind: PoolKind,
    /** For a dormant group, not the configuration's main one. */
    readonly evaluation: Evaluation,
    readonly address: Address,
  ) {}

  /** Made on first use, which for most groups never comes in a keystroke. */
  get resource(): ResourceInstance {
    return (this.instance ??= this.evaluation.instanceAt(this.address) as ResourceInstance);
  }

  /** Undefined for a resource in the user's own text. */
  get entry(): ModuleEntry | undefined {
    return moduleEntryOf(this.resource);
  }

  get checks(): QuietChecks {
    return (this.quietChecks ??= new QuietChecks(this));
  }

  get dormant(): boolean {
    return this.evaluation.isDormant;
  }

  /** What every plan shows because of how it is stored. */
  get drifts(): readonly Drift[] {
    return driftsBy(this.kind.behaviour, this.resource);
  }

  /** Plans its configuration against itself: as it stands, or with something supposed. */
  planner(supposition?: Supposition): Planner {
    return plannerAgainstItself(this.evaluation, supposition);
  }

  get module(): ModuleInstance {
    return this.resource.module;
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
    const { entry, address, module } = this;
    if (!entry) return labelAt(address, resourcesOfType(module.definition, address.type).length > 1);
    const { input, key, call } = entry;
    if (key !== undefined) return input && /^\d+$/.test(key) ? `${input}[${key}]` : key;
    if (isUnitCall(call.declaration)) return basename(this.configuration.root);
    return labelAt(call.address.child(this.resource.declaration, address.last?.key));
  }

  /** The resource's header, the module entry's key, or the module call's header. Always in the user's text. */
  get declaredAt(): Place {
    const item = this.entry?.item;
    if (item?.node.kind === 'object-item') return { file: item.file, span: item.node.key, whole: item.node };
    return declarationOf(this.resource);
  }

  argument(name: string): Value | undefined {
    return this.resource.body.argument(name);
  }

  blocks(type: string): readonly BlockInstance[] {
    return this.resource.body.blocks(type);
  }
}

/** What a group is called as far as its address tells. `hasSiblings`: its module declares others of its type. */
function labelAt({ last, parent: { last: call } }: Address, hasSiblings = false): string {
  const [key, name] = [[last?.key, call?.key].find((each) => typeof each === 'string'), last?.name ?? ''];
  if (key !== undefined || !call || isUnitCall(call)) return key ?? name;
  return hasSiblings ? `${call.name}.${name}` : call.name;
}

/** With no text to tell what stands beside a group, its label keeps all that may set it apart. */
export function labelOfGone(address: Address): string {
  const [label, keys] = [labelAt(address, address.last?.name !== 'this'), address.segments.map(({ key }) => key)];
  const key = keys.findLast((each) => typeof each === 'string');
  return key === undefined || key === label ? label : `${key}.${label}`;
}
