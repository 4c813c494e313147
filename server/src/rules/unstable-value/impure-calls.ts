import { MAY_BE_IMPURE } from '../../expressions/functions/impure';
import type { ModuleTree } from '../../project/module-tree';
import type { SourceFile } from '../../syntax/tree';
import { functionsCalledIn } from '../../syntax/walk';
import { cached } from '../../text/caching';

const unstableCallsIn = cached((file: SourceFile) =>
  // Most files spell none of the names, and need no walk.
  file.format === 'json' || MAY_BE_IMPURE.some((name) => file.text.includes(name))
    ? file.body.blocks.flatMap((block) => [...functionsCalledIn(block)].filter((name) => MAY_BE_IMPURE.includes(name)))
    : [],
);

/** False where no value can differ from one plan to the next, which spares evaluating every argument to find one. */
export function mayCallImpureFunction({ nodes }: ModuleTree): boolean {
  const callsOne = (file: SourceFile): boolean => unstableCallsIn(file).length > 0;
  return nodes.some(({ definition }) => definition.owner !== 'described' && definition.files.some(callsOne));
}
