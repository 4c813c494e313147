import type { Evaluation } from '../instances/evaluation';
import type { Call, ModuleInstance } from '../instances/module-instance';
import type { ResourceInstance } from '../instances/resource-instance';
import { addressOf, addressOfCall, printAddress, type Address } from '../terraform/address';
import { Refactorings } from './refactorings';

const modules = new WeakMap<Evaluation, readonly ModuleInstance[]>();

export function modulesOf(evaluation: Evaluation): readonly ModuleInstance[] {
  let all = modules.get(evaluation);
  if (!all) modules.set(evaluation, (all = [...evaluation.root.descendants()]));
  return all;
}

function callsIn(holders: readonly ModuleInstance[]): Call[] {
  const expansions = holders.flatMap((module) =>
    [...module.definition.calls.keys()].map((name) => module.callsOf(name)),
  );
  return expansions.flatMap((expansion) => expansion?.instances.map(({ call }) => call) ?? []);
}

/** Which instance of the baseline each present instance continues. */
export class Pairing {
  readonly refactorings: Refactorings;
  private readonly byType = new Map<string, Map<string, ResourceInstance>>();
  private callsByDestination: Map<string, Call> | undefined;

  constructor(
    readonly before: Evaluation | undefined,
    readonly after: Evaluation,
  ) {
    this.refactorings = new Refactorings(after.tree);
  }

  predecessorOf(instance: ResourceInstance): ResourceInstance | undefined {
    const { type, mode } = instance.declaration;
    let table = this.byType.get(`${mode} ${type}`);
    if (!table) {
      const earlier = this.earlierModules().flatMap((module) => module.instancesOfType(type, mode));
      this.byType.set(`${mode} ${type}`, (table = this.byDestination(earlier, addressOf)));
    }
    return table.get(instance.address);
  }

  predecessorOfCall(call: Call): Call | undefined {
    this.callsByDestination ??= this.byDestination(callsIn(this.earlierModules()), addressOfCall);
    return this.callsByDestination.get(call.address);
  }

  /** Whether two addresses, of resources or module calls, are one thing then and now. */
  continues(before: string, after: string): boolean {
    const [instance, call] = [this.after.instances.get(after), this.after.calls.get(after)];
    return (instance ? this.predecessorOf(instance) : call && this.predecessorOfCall(call))?.address === before;
  }

  presentCalls(): Call[] {
    return callsIn(modulesOf(this.after));
  }

  earlierModules(): readonly ModuleInstance[] {
    return this.before ? modulesOf(this.before) : [];
  }

  private byDestination<T extends { readonly address: string }>(
    items: readonly T[],
    addressIn: (item: T) => Address,
  ): Map<string, T> {
    const table = new Map<string, T>();
    for (const item of items) {
      const destination = printAddress(this.refactorings.destination(addressIn(item)));
      // Terraform moves nothing onto an address that is taken.
      if (destination === item.address || !table.has(destination)) table.set(destination, item);
    }
    return table;
  }
}
