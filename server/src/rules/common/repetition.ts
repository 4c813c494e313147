// A block's `count`, `for_each` or `enabled`, as the text of a fix.
import type { ResourceInstance } from '../../instances/resource-instance';
import { isCopyable, operandOf, sourceOf } from '../../rewrite/hcl-text';
import type { Rewrite } from '../../rewrite/rewrite';
import type { Block, SourceFile } from '../../syntax/tree';
import { repetitionIn, repetitionOf, type Declaration } from '../../terraform/declarations';
import { referencesThroughLocals } from '../../terraform/uses';
import { mentions, respelled } from './expression-text';

export interface Companion {
  /** Its own `count` or `for_each`, if it needs one. */
  readonly lines: readonly string[];
  /** How the block that it goes with refers to the right instance. */
  readonly index: string;
}

/** For a new block with one instance for each of another's, and only where `guard` holds. Undefined if that cannot be written. */
export function companionOf(declaration: Declaration, guard?: string): Companion | undefined {
  const written = repetitionOf(declaration);
  if (written && !isCopyable(written.file, written.node)) return undefined;
  const by = written?.node.name.text;
  const text = written && (by === 'enabled' ? operandOf : sourceOf)(written.file, written.node.value);
  if (by === 'for_each') {
    const filter = guard && respelled(guard, (part) => ({ 'each.key': 'key', 'each.value': 'value' })[part]);
    if (filter && mentions(filter, 'each')) return undefined;
    return { lines: [`for_each = ${filter ? keepingIf(filter).join(text) : text}`], index: '[each.key]' };
  }
  if (guard && (mentions(guard, 'count') || guard.includes('?'))) return undefined;
  // The block's own test goes first, as it may be what keeps the guard from failing.
  if (by === 'count') {
    const count = guard ? `(${text}) == 0 ? 0 : (${guard} ? (${text}) : 0)` : text;
    return { lines: [`count = ${count}`], index: '[count.index]' };
  }
  if (text && guard) return { lines: [`count = ${text} ? (${guard} ? 1 : 0) : 0`], index: '[0]' };
  const test = text ?? guard;
  return test ? { lines: [`count = ${test} ? 1 : 0`], index: '[0]' } : { lines: [], index: '' };
}

/** Leaves a block its instances only where `test` holds. False if it is not repeated, and so needs a `count`. */
export function restrictRepetition(rewrite: Rewrite, file: SourceFile, block: Block, test: string): boolean {
  const written = repetitionIn(block);
  if (!written) return false;
  const { name, value } = written;
  // A conditional would need an empty collection of the same type.
  if (name.text === 'for_each') rewrite.surround(file, value, ...keepingIf(test));
  else
    rewrite.replaceExpression(
      file,
      value,
      `${test} ? ${operandOf(file, value)} : ${name.text === 'count' ? 0 : false}`,
    );
  return true;
}

/** What goes before and after a collection. */
function keepingIf(test: string): [string, string] {
  return ['{ for key, value in ', ` : key => value if ${test} }`];
}

/** Whether an input can switch a block off by its `count` or `enabled`, and leave the other one on. */
export function canBeOffWithout(block: ResourceInstance, other: ResourceInstance): boolean {
  const [own = [], others = []] = [block, other].map(({ declaration, module }) => {
    const written = repetitionOf(declaration)?.node;
    const isSwitch = written && written.name.text !== 'for_each';
    return isSwitch ? referencesThroughLocals(module.definition, written).map(({ key }) => key) : [];
  });
  return own.some((key) => key !== other.declaration.key && !others.includes(key));
}
