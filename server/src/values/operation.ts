import type { BinaryOperator } from '../syntax/tree';

/** A function by its name and two parentheses, which no other operation has: `index()` is not `index`. */
export type FunctionCall = `${string}()`;

/** What an unknown was computed by. */
export type Operation =
  | FunctionCall
  | BinaryOperator
  | 'index' // `a[b]` or `a.b`
  | 'has' // whether `a[b]` exists
  | 'if'
  | 'template'
  | 'convert'
  | 'object' // a constructor with a key that is not known
  | 'equal-collections'
  | 'expanded-call' // `f(list...)`
  | Loop
  | 'picked' // an attribute of any instance, the key that picks one, and what decides the keys
  | 'element' // any one element of a collection
  | 'key' // that element's key
  | 'succeeds' // the question whether something inside a `try` does not fail
  | 'operand'; // a value's use by an operator, which may refuse it

/** `rows` is a `for` over a known collection, where a filter or a key is not known. */
const LOOPS = ['for', 'grouping-for', 'rows', 'grouping-rows', 'template-for', 'splat', 'instances'] as const;
export type Loop = (typeof LOOPS)[number];

const SHAPE_READERS: readonly Operation[] = ['has', 'key', '==', 'length()', 'keys()'];
const CONTAINERS: readonly Operation[] = [
  ...(['convert', 'object', 'toset()', 'tolist()', 'tomap()'] as const),
  ...(['merge()', 'concat()', 'flatten()', 'values()', 'reverse()'] as const),
];

const ONE_TO_ONE: readonly (Operation | undefined)[] = [
  ...(['jsonencode()', 'base64encode()', 'base64gzip()'] as const),
  ...(['md5()', 'sha1()', 'sha256()', 'sha512()', 'base64sha256()', 'base64sha512()'] as const),
];

const SHOWING: readonly (Operation | undefined)[] = [
  ...(['template', 'convert', 'index', 'picked', '+', '-'] as const),
  ...(['format()', 'formatlist()', 'join()', 'yamlencode()'] as const),
  ...(['sort()', 'tonumber()', 'tostring()', 'toset()'] as const),
];

/** They make no difference to a set. */
export const REORDERING: readonly (Operation | undefined)[] = [
  'sort()',
  'distinct()',
  'reverse()',
  'tolist()',
  'toset()',
  'convert',
];
/** A provider makes these conversions itself, or they keep the text. `tonumber` does not: it turns "1.30" into 1.3. */
export const CONVERTING: readonly (Operation | undefined)[] = ['tostring()', 'tobool()', 'tolist()', 'tomap()'];

/** They write a number or a bool otherwise than the same as a string. */
export const ENCODERS: readonly Operation[] = ['jsonencode()', 'yamlencode()'];

export function functionCall(name: string): FunctionCall {
  return `${name}()`;
}

export function functionNameOf(operation: Operation | undefined): string | undefined {
  return operation?.endsWith('()') ? operation.slice(0, -2) : undefined;
}

export function isLoop(operation: Operation | undefined): operation is Loop {
  return LOOPS.some((loop) => loop === operation);
}

/** It gives another result for another operand. */
export function isOneToOne(operation: Operation | undefined): boolean {
  return ONE_TO_ONE.includes(operation);
}

/** Its result shows what it is given, so an ordinary change of an operand shows too. */
export function showsOperands(operation: Operation | undefined): boolean {
  return isOneToOne(operation) || SHOWING.includes(operation);
}

/** It looks at a collection's keys or length, and at none of its members. */
export function readsOnlyShape(operation: Operation): boolean {
  return SHAPE_READERS.includes(operation);
}

/** Its result holds all the members of its operands. */
export function keepsMembers(operation: Operation): boolean {
  return CONTAINERS.includes(operation);
}
