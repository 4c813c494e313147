import type { Value } from '../../values/value';
import type { Attribute } from '../../syntax/tree';
import type { BodyInstance } from '../../instances/body-instance';
import { META_ARGUMENTS, type Declared } from '../../terraform/declarations';

export interface WrittenArgument {
  /** Such as `launch_template.version`. */
  readonly path: string;
  /** The same as `ignore_changes` spells it, such as `launch_template[0].version`. */
  readonly indexedPath: string;
  readonly value: Value;
  readonly written: Declared<Attribute>;
  /** Of each block around it. */
  readonly presences: readonly Value[];
}

/** Every argument that a resource sends to its provider, nested ones included. */
export function argumentsOf(body: BodyInstance, isNested = false): WrittenArgument[] {
  const isSent = (name: string): boolean => isNested || !META_ARGUMENTS.has(name);
  const own = [...body.contents.attributes].flatMap(([name, written]) => {
    const value = isSent(name) ? body.argument(name) : undefined;
    return value ? [{ path: name, indexedPath: name, value, written, presences: [] }] : [];
  });
  const nested = body
    .blockTypes()
    .filter(isSent)
    .flatMap((type) =>
      body.blocks(type).flatMap((block, index) =>
        argumentsOf(block.body, true).map((inner) => ({
          ...inner,
          path: `${type}.${inner.path}`,
          indexedPath: `${type}[${index}].${inner.indexedPath}`,
          presences: [block.presence, ...inner.presences],
        })),
      ),
    );
  return [...own, ...nested];
}
