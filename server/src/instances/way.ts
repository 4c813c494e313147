import { keyed, printName, type Address, type Segment } from '../terraform/address';
import type { CallInstance } from './call-instance';
import type { ModuleInstance } from './module-instance';
import type { ResourceInstance } from './resource-instance';

/** How far the text leads towards an address. */
export interface Way {
  readonly module: ModuleInstance;
  /** What it is to have next: the resource, or a call that it lacks or that cannot be followed. */
  readonly segment: Segment | undefined;
  /** The last call on the way, whether or not it can be followed. */
  readonly call: CallInstance | undefined;
  readonly instance: ResourceInstance | undefined;
}

export function wayFrom(top: ModuleInstance, { segments }: Address, pick = keyed): Way {
  let module = top;
  for (const segment of segments) {
    if (segment.mode !== 'module') {
      const instance = pick(module.instancesOf(printName(segment))?.instances, segment.key);
      return { module, segment, call: module.call, instance };
    }
    const call = pick(module.callsOf(segment.name)?.instances, segment.key);
    if (!call?.module) return { module, segment, call: call ?? module.call, instance: undefined };
    module = call.module;
  }
  return { module, segment: undefined, call: module.call, instance: undefined };
}
