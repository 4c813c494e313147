import { IMPURE } from '../../expressions/functions/impure';
import type { ModuleTree } from '../../project/module-tree';
import type { SourceFile } from '../../syntax/tree';
import { functionsCalledIn } from '../../syntax/walk';
import { cached } from '../../text/caching';

/** A template may call an impure function in its turn. */
const UNSTABLE = [...Object.keys(IMPURE), 'templatefile', 'templatestring'];

const unstableCallsIn = cached((file: SourceFile) =>
  // Most files spell none of the names, and need no walk.
  file.format === 'json' || UNSTABLE.some((name) => file.text.includes(name))
    ? file.body.blocks.flatMap((block) => [...functionsCalledIn(block)].filter((name) => UNSTABLE.includes(name)))
    : [],
);

/** False where no value can differ from one plan to the next, which spares evaluating every argument to find one. */
export function mayCallImpureFunction({ nodes }: ModuleTree): boolean {
  const callsOne = (file: SourceFile): boolean => unstableCallsIn(file).length > 0;
  return nodes.some(({ definition }) => definition.owner !== 'described' && definition.files.some(callsOne));
}
