// Sizes that contradict one another.
import { argumentIfThere, argumentOrNull } from '../../../instances/body-instance';
import type { StoredInstance } from '../../../plan/prior-state';
import { AttributePath } from '../../../terraform/attribute-path';
import { branchesOf } from '../../../values/choice';
import { isKnown, isTrue, UNSET, type Settled, type Value } from '../../../values/value';
import { evidenceFor } from '../../evidence';
import type { NodeGroup } from '../../node-group';
import { showSize, sizeIn, type Refusal } from '../../refusal';

export interface SizeRefusal extends Refusal {
  /** Where the desired size alone is out of bounds: the nearest that is not. */
  readonly nearest?: Settled | undefined;
}

export type Sizes = readonly [min: Value, desired: Value, max: Value];

export const SIZE_ARGUMENTS = ['min_size', 'desired_size', 'max_size'] as const;

export function sizesOf({ body }: StoredInstance): Sizes {
  const isDamaged = body.blocks('scaling_config').some((block) => block.body.damaged);
  const read = (name: string): Value => (isDamaged ? UNSET : argumentIfThere(body, 'scaling_config', name));
  return SIZE_ARGUMENTS.map(read) as [Value, Value, Value];
}

export function sizeRefusals(group: NodeGroup): SizeRefusal[] {
  const sizes = sizesOf(group.resource);
  return [...outOfOrder(group, sizes), ...tooManyUnavailable(group, sizes[2])];
}

function isAbove(upper: Value | undefined, lower: Value | undefined): boolean {
  return sizeIn(upper) > sizeIn(lower);
}

interface SizeFault extends Pick<SizeRefusal, 'cause' | 'values' | 'nearest'> {
  /** The two arguments that contradict each other. */
  readonly names: readonly string[];
}

/** What is wrong with a minimum, a desired size and a maximum, in that order, if anything is. */
export function sizeFault(sizes: readonly Settled[]): SizeFault | undefined {
  const [min, desired, max] = sizes as [Settled, Settled, Settled];
  if (isAbove(min, max)) {
    const cause = `EKS refuses a minimum size of ${showSize(min)} above a maximum of ${showSize(max)}`;
    return { names: ['min_size', 'max_size'], values: [min, max], cause };
  }
  if (!isAbove(min, desired) && !isAbove(desired, max)) return undefined;
  const [name, bound, nearest] = isAbove(min, desired)
    ? ['min_size', 'below the minimum', min]
    : ['max_size', 'above the maximum', max];
  const cause = `EKS refuses a desired size of ${showSize(desired)} ${bound} of ${showSize(nearest)}`;
  return { names: ['desired_size', name], values: [desired, nearest], cause, nearest };
}

function outOfOrder(group: NodeGroup, sizes: Sizes): SizeRefusal[] {
  if (sizes.every(isKnown) && !sizeFault(sizes as readonly Settled[])) return [];
  const evidence = evidenceFor(group.resource, sizes, (each) => sizeFault(each) !== undefined);
  const fault = evidence && sizeFault(evidence.values);
  if (!evidence || !fault) return [];
  const sparesLive = fault.names.some((name) => group.lifecycle.ignores(sizePath(name)));
  return [
    {
      ...fault,
      group,
      certain: evidence.certain,
      doubt: evidence.doubt,
      sparesLive,
      sentWith: sparesLive ? [] : ['scaling_config'],
    },
  ];
}

function sizePath(name: string): AttributePath {
  return AttributePath.of('scaling_config', 0, name);
}

/** Never certain: the API reference does not have this limit, and the report of it is from 2022. */
function tooManyUnavailable(group: NodeGroup, max: Value): SizeRefusal[] {
  return group.blocks('update_config').flatMap(({ body, presence }) => {
    const count = argumentOrNull(body, 'max_unavailable');
    if (!branchesOf(count).some((each) => sizeIn(each) > 1)) return [];
    const evidence = evidenceFor(
      group.resource,
      [count, max, presence],
      ([each, most, present]) => isTrue(present) && isAbove(each, most),
    );
    if (!evidence) return [];
    const [refused, most] = evidence.values as [Settled, Settled];
    const cause = `EKS has refused a max_unavailable, here ${showSize(refused)}, above the maximum size, here ${showSize(most)}`;
    return [
      { group, values: [refused, most], certain: false, doubt: evidence.doubt, cause, sentWith: ['update_config'] },
    ];
  });
}
