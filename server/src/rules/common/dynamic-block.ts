import { operandOf } from '../../rewrite/hcl-text';
import { entryNamed } from '../../syntax/key-paths';
import { parseExpression } from '../../syntax/parse';
import { iteratorOf } from '../../syntax/references';
import type { Block, Conditional, Expression } from '../../syntax/tree';
import { attributeNamed, spanText, unwrap } from '../../syntax/walk';
import { respelled, selectionIn } from './expression-text';

export interface DynamicBlock {
  readonly block: Block;
  readonly forEach: Expression;
  readonly iterator: string;
  /** Present when `for_each` is `test ? elements : []`, or the same the other way round. */
  readonly toggle: Toggle | undefined;
}

export interface Toggle {
  readonly conditional: Conditional;
  readonly elements: Expression;
  /** The elements are what a true test gives. */
  readonly onWhenTrue: boolean;
  /** The one element, when `elements` is a tuple of one. */
  readonly only: Expression | undefined;
}

/** Undefined for a static block. */
export function asDynamic(block: Block): DynamicBlock | undefined {
  const forEach = block.type.text === 'dynamic' ? attributeNamed(block.body, 'for_each')?.value : undefined;
  return forEach && { block, forEach, iterator: iteratorOf(block) ?? '', toggle: toggleOf(unwrap(forEach)) };
}

/** Text from a block's content, with `element`, if there is one, wherever it reads the iterator's value. */
export function withElement(text: string, { iterator }: DynamicBlock, element: string | undefined): string {
  const object = element === undefined ? undefined : parseExpression(element).expression;
  return respelled(text, (part, node) => {
    if (part === `${iterator}.value`) return element;
    const [from, name] = node.kind === 'call' ? [] : selectionIn(node);
    if (!element || object?.kind !== 'object' || !from || spanText({ text }, from) !== `${iterator}.value`)
      return undefined;
    const entry = entryNamed(object, String(name));
    return entry && operandOf({ text: element }, entry.value);
  });
}

function toggleOf(conditional: Expression): Toggle | undefined {
  if (conditional.kind !== 'conditional') return undefined;
  const [whenTrue, whenFalse] = [unwrap(conditional.whenTrue), unwrap(conditional.whenFalse)];
  const isEmpty = (branch: Expression): boolean => branch.kind === 'tuple' && branch.items.length === 0;
  if (isEmpty(whenTrue) === isEmpty(whenFalse)) return undefined;
  const elements = isEmpty(whenFalse) ? whenTrue : whenFalse;
  const only = elements.kind === 'tuple' && elements.items.length === 1 ? elements.items[0] : undefined;
  return { conditional, elements, onWhenTrue: elements === whenTrue, only };
}
