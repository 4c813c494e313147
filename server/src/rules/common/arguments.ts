import type { BodyInstance } from '../../instances/body-instance';
import { REGION } from '../../instances/provider-place';
import { PROVIDER_ARGUMENT } from '../../providers/unique-names';
import { isCopyable, sourceOf } from '../../rewrite/hcl-text';
import { AttributePath } from '../../terraform/attribute-path';
import { META_ARGUMENTS, type Declaration } from '../../terraform/declarations';
import type { Value } from '../../values/value';

/** Every argument that a resource sends to its provider, nested ones included. */
export function argumentsOf(body: BodyInstance, around = AttributePath.EMPTY): { path: AttributePath; value: Value }[] {
  return body
    .names()
    .filter((name) => around.steps.length > 0 || !META_ARGUMENTS.has(name))
    .flatMap((name) => {
      const [path, value] = [around.child(name), body.argument(name)];
      return value
        ? { path, value }
        : body.blocks(name).flatMap((block, at) => argumentsOf(block.body, path.child(at)));
    });
}

const PLACING_ARGUMENTS: readonly string[] = [PROVIDER_ARGUMENT, REGION];

/** What a block that a fix adds takes over from another, so as to be in the same place. Undefined if it cannot be copied. */
export function placingLinesOf({ contents }: Declaration): string[] | undefined {
  const written = PLACING_ARGUMENTS.flatMap((argument) => contents.attributes.get(argument) ?? []);
  if (!written.every(({ file, node }) => isCopyable(file, node))) return undefined;
  return written.map(({ file, node }) => `${node.name.text} = ${sourceOf(file, node.value)}`);
}
