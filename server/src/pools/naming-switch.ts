import type { Difference } from '../plan/change';
import type { StoredInstance } from '../plan/prior-state';
import { restsOnDefault } from '../values/provenance';
import type { Value } from '../values/value';
import type { PoolKind } from './pool-kind';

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
  if (path.dotted === prefixArgument) return isNamed(body.argument(nameArgument));
  const prefix = path.dotted === nameArgument ? body.argument(prefixArgument) : undefined;
  return (
    isNamed(prefix) && prefix.kind === 'string' && after.kind === 'string' && !after.value.startsWith(prefix.value)
  );
}
