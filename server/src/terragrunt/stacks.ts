// The units that `terragrunt stack generate` would make from a `terragrunt.stack.hcl`. Nothing is written.
import { child, resolve } from '../files/paths';
import { GENERATED_STACK, TERRAGRUNT_STACK, TERRAGRUNT_UNIT } from '../terraform/file-kinds';
import { withGaps } from '../values/gaps';
import { isTrue, knownText, UNSET, type Value } from '../values/value';
import { Config, type Written } from './config';
import type { Reading } from './reading';
import { callSourceOf } from './source';

/** Stacks inside stacks. It also ends one that holds itself. */
const MAX_DEPTH = 4;
const FILE_OF = new Map([
  ['unit', TERRAGRUNT_UNIT],
  ['stack', TERRAGRUNT_STACK],
]);

export interface StackUnit {
  /** Where it would be generated, with a gap for any part of that which is not known. */
  readonly folder: string;
  /** The folder that it is a copy of. */
  readonly template: string;
  readonly values: Value | undefined;
}

export interface Stack {
  readonly units: StackUnit[];
  /** The `unit` and `stack` blocks whose source is remote, not known or not there. */
  readonly unfollowed: Written[];
}

/** The stack in the folder that `reading` is for, with those inside it. */
export function stackOf(reading: Reading): Stack {
  const found: Stack = { units: [], unfollowed: [] };
  const expand = (stack: StackUnit, depth: number): void => {
    const file = reading.parseOwn(child(stack.template, TERRAGRUNT_STACK));
    if (!file) return;
    const config = new Config(file, reading, stack);
    for (const node of file.body.blocks) {
      const ownFile = FILE_OF.get(node.type.text);
      if (ownFile === undefined) continue;
      const path = config.argument(node, 'path') ?? UNSET;
      const [source, values] = [knownText(config.argument(node, 'source')), config.argument(node, 'values')];
      // Inside another stack, a relative source starts from the generated copy.
      const local = source === undefined ? undefined : callSourceOf(source, stack.folder).folder;
      const template = local && reading.original(local);
      const isInPlace = isTrue(config.argument(node, 'no_dot_terragrunt_stack'));
      const folder = resolve(isInPlace ? stack.folder : child(stack.folder, GENERATED_STACK), withGaps(path).text);
      const isTooDeep = ownFile === TERRAGRUNT_STACK && depth >= MAX_DEPTH;
      if (!template || !reading.exists(child(template, ownFile)) || folder === stack.folder || isTooDeep) {
        found.unfollowed.push({ config, node });
        continue;
      }
      reading.copies.set(folder, template);
      if (ownFile === TERRAGRUNT_STACK) expand({ folder, template, values }, depth + 1);
      else found.units.push({ folder, template, values });
    }
  };
  expand({ folder: reading.folder, template: reading.folder, values: undefined }, 1);
  return found;
}
