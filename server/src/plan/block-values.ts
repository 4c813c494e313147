// Nested blocks as a value: one object, or a tuple of several.
import { siteOf } from '../expressions/context';
import { BodyInstance, type BlockInstance } from '../instances/body-instance';
import { trace } from '../values/trace';
import { object, tuple, type Value } from '../values/value';
import type { StoredBlock, StoredBody } from './prior-state';

type Blocks = readonly (StoredBlock | BlockInstance)[];

/** Their own arguments: to show in a message, and to find the edited text by. */
export function shownBlocks(blocks: Blocks): Value | undefined {
  return asValue(blocks, (body, name) => body.argument(name));
}

/** With the blocks inside them, so that all that they read is behind the value. */
export function wholeBlocks(blocks: Blocks): Value | undefined {
  return asValue(blocks, memberOfBody);
}

/** An argument, or the nested blocks of a type. For a `dynamic` that makes none, its `for_each`. */
export function memberOfBody(body: StoredBody | BodyInstance, name: string): Value | undefined {
  if (!body.hasBlocks(name)) return body.argument(name);
  return wholeBlocks(body.blocks(name)) ?? tuple('forEachsOf' in body ? body.forEachsOf(name) : []);
}

function asValue(blocks: Blocks, read: typeof memberOfBody): Value | undefined {
  const values = blocks.map((block) => {
    const entries = block.body.names().flatMap((name) => {
      const value = read(block.body, name);
      return value ? [[name, value] as const] : [];
    });
    const site = 'declared' in block ? siteOf(block.body.context, block.declared.node) : undefined;
    return object(new Map(entries), trace('written', site, undefined, [block.presence.trace]));
  });
  return values.length > 1 ? tuple(values) : values[0];
}
