import type { Difference } from '../plan/change';
import type { StoredInstance } from '../plan/prior-state';
import { SUFFIX_LENGTH } from '../providers/eks-node-group';
import { restsOnDefault } from '../values/provenance';
import { templatePieces } from '../values/template';
import { knownText, type Value } from '../values/value';
import type { PoolKind } from './pool-kind';

/** From a name that ends so, the provider reads back all that goes before as the prefix. */
const GENERATED_END = new RegExp(`[\\da-f]{${SUFFIX_LENGTH}}$`, 'i');

/** A group with a name of its own has no prefix, and one made from a prefix has a name that starts with it. */
export function switchesNaming(
  { path, before: earlier, after }: Difference,
  { body, lifecycle }: StoredInstance,
  { nameArguments: [nameArgument, prefixArgument] }: PoolKind,
): boolean {
  const isNamed = (value: Value | undefined): value is Value =>
    value !== undefined &&
    !restsOnDefault(value) &&
    (value.kind === 'string' ? value.value !== '' : value.kind === 'unknown' && value.operation === 'template');
  const isHeeded = !lifecycle.ignores(nameArgument) && !lifecycle.ignores(prefixArgument);
  if (!isHeeded || (earlier?.kind ?? 'null') !== 'null' || !isNamed(after)) return false;
  const name = body.argument(nameArgument);
  if (path.dotted === prefixArgument)
    return isNamed(name) && !GENERATED_END.test(knownText(templatePieces(name).at(-1)) ?? '');
  const prefix = path.dotted === nameArgument ? body.argument(prefixArgument) : undefined;
  return (
    isNamed(prefix) && prefix.kind === 'string' && after.kind === 'string' && !after.value.startsWith(prefix.value)
  );
}
