// An instance that is on one side only is created or destroyed, unless we merely cannot see the other side.
import { outcomes } from '../values/choice';
import { Mark } from '../values/trace';
import type { Value } from '../values/value';
import { isTrue } from '../pools/evidence';
import type { Declaration } from '../terraform/declarations';
import type { Evaluation } from '../instances/evaluation';
import type { ModuleInstance } from '../instances/module-instance';
import { ANY_KEY } from '../instances/repetition';
import type { ResourceInstance } from '../instances/resource-instance';
import { addressOf, isModuleSegment, type Address } from '../terraform/address';
import { ON_A_DEFAULT, type Verdict } from './change';

/** Where the way to an address ends in an evaluation that has no such instance. */
export interface Absence {
  readonly module: ModuleInstance;
  /** The resource or call that no longer has the key; undefined when it is gone altogether. */
  readonly declaration: Declaration | undefined;
  /** Its `count` or `for_each`. */
  readonly source: Value | undefined;
  /** Why the instance may be there after all. */
  readonly blindSpot: string | undefined;
}

export function absenceOf(address: Address, evaluation: Evaluation): Absence {
  let module = evaluation.root;
  for (const segment of address) {
    const name = segment.name.slice('module.'.length);
    const calls = isModuleSegment(segment) ? module.callsOf(name) : undefined;
    const next = calls?.instances.find(({ call }) => call.key === segment.key);
    if (next?.module) {
      module = next.module;
      continue;
    }
    const { definition } = module;
    const declaration = calls ? definition.calls.get(name) : definition.resources.get(segment.name);
    const source = (calls ?? module.instancesOf(segment.name))?.source;
    let blindSpot: string | undefined;
    // Whatever a for_each gives, every instance of it has a key.
    const lacksKey = segment.key === undefined && declaration?.contents.attributes.has('for_each');
    const isOpen = segment.key === ANY_KEY || (source !== undefined && mayHoldMore(source));
    if (next) blindSpot = `${next.call.address} cannot be followed`;
    else if (declaration ? declaration.contents.damaged : definition.damaged)
      blindSpot = 'a file of its module has a syntax error';
    else if (declaration && isOpen && !lacksKey) {
      blindSpot = `the instances of ${module.prefix}${segment.name} are not known here`;
    }
    return { module, declaration, source, blindSpot };
  }
  return { module, declaration: undefined, source: undefined, blindSpot: undefined };
}

/** A choice among known collections does not: an instance is made for each key of each of its branches. */
function mayHoldMore(source: Value): boolean {
  if (source.kind !== 'choice') return source.kind === 'unknown';
  return outcomes(source).some(({ value }) => value.kind === 'unknown' || value.kind === 'failure');
}

/** The verdict on an instance that the other evaluation does not have at `address`. */
export function oneSided(
  effect: 'create' | 'destroy',
  instance: ResourceInstance,
  address: Address,
  other: Evaluation | undefined,
): Verdict {
  const absence = other && absenceOf(address, other);
  if (absence?.blindSpot) return { effect: 'unknown', doubt: absence.blindSpot };
  if (!isTrue(instance.presence) || addressOf(instance).some(({ key }) => key === ANY_KEY)) {
    return { effect, doubt: 'whether it exists depends on a value that is not known here' };
  }
  // What decides between the two sides is the count or for_each that lacks the key.
  const rests = (absence?.source?.trace.marks ?? 0) & Mark.rootDefault;
  return { effect, doubt: rests ? ON_A_DEFAULT : undefined };
}
