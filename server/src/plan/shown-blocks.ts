// Nested blocks as values: to show in a message, and to find the edited text by.
import { trace } from '../values/trace';
import { nullOf, object, tuple, type Value } from '../values/value';
import type { BlockInstance } from '../instances/body-instance';

export function shownBlock({ body, declared, presence }: BlockInstance): Value {
  const entries = [...body.contents.attributes.keys()].map((name) => [name, body.argument(name) ?? nullOf()] as const);
  const site = { context: body.context, node: declared.node };
  return object(new Map(entries), trace('written', site, undefined, [presence.trace]));
}

export function shownBlocks(blocks: readonly BlockInstance[]): Value | undefined {
  const values = blocks.map(shownBlock);
  return values.length > 1 ? tuple(values) : values[0];
}
