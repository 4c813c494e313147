// From a plan's addresses and paths to the text.
import type { BodyInstance } from '../../instances/body-instance';
import type { Evaluation } from '../../instances/evaluation';
import type { ModuleInstance } from '../../instances/module-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import { type Way, wayFrom } from '../../instances/way';
import { addressIn } from '../../project/module-tree';
import { UNIT_CALL, type Address } from '../../terraform/address';
import { AttributePath } from '../../terraform/attribute-path';
import type { Value } from '../../values/value';
import { wholeBlocks } from '../block-values';

/** What Terraform takes for the root module, which for a Terragrunt unit is its source. */
export function terraformRoot({ root }: Evaluation): ModuleInstance {
  return root.callsOf(UNIT_CALL.name)?.instances[0]?.module ?? root;
}

export function wayTo(address: Address, evaluation: Evaluation): Way {
  return wayFrom(evaluation.root, addressIn(evaluation.tree, address));
}

/** What the text has at a path of a resource. */
export interface WrittenPart {
  readonly holder: BodyInstance;
  /** The way to `holder`. */
  readonly around: AttributePath;
  readonly value: Value | undefined;
  readonly isBlock: boolean;
  /** Of each `dynamic` that makes it, or a block around it. */
  readonly forEachs: readonly Value[];
}

export function writtenAt(instance: ResourceInstance, { steps }: AttributePath): WrittenPart {
  let [holder, around] = [instance.body, AttributePath.EMPTY];
  const forEachs: Value[] = [];
  for (let at = 0; ; at++) {
    const name = String(steps[at]);
    const isBlock = holder.hasBlocks(name) || holder.takesBlocks(name);
    const blocks = isBlock ? holder.blocks(name) : [];
    forEachs.push(...holder.forEachsOf(name));
    const index = typeof steps[at + 1] === 'number' ? Number(steps[++at]) : 0;
    // The plan counts only the blocks that are there.
    const isCounted = blocks.every(({ presence, standsForMany }) => presence.kind === 'bool' && !standsForMany);
    const block = isCounted ? blocks[index] : blocks.length === 1 ? blocks[0] : undefined;
    if (!block || at >= steps.length - 1)
      return {
        holder,
        around,
        forEachs,
        isBlock,
        value: blocks.length > 0 ? wholeBlocks(holder.blocks(name)) : holder.argument(name),
      };
    [holder, around] = [block.body, around.child(name).child(index)];
  }
}
