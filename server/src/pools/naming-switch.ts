import type { Difference } from '../plan/change';
import type { StoredInstance } from '../plan/prior-state';
import { certainly } from '../plan/verdict';
import { SUFFIX_LENGTH } from '../providers/eks-node-group';
import { nameArgumentsOf } from '../providers/unique-names';
import { isFilled } from '../values/blanks';
import { restsOnDefault } from '../values/provenance';
import { templatePieces } from '../values/template';
import { knownText, type Value } from '../values/value';

/** From a name that ends so, the provider reads back all that goes before as the prefix. */
const GENERATED_END = new RegExp(`[\\da-f]{${SUFFIX_LENGTH}}$`, 'i');

/** The same difference, which certainly replaces the group if that goes from a name to a prefix or back. */
export function withNamingSwitch(difference: Difference, stored: StoredInstance): Difference {
  const isSwitch = difference.verdict.atMost === 'replace' && switchesNaming(difference, stored);
  return isSwitch ? { ...difference, verdict: certainly('replace') } : difference;
}

/** A group with a name of its own has no prefix, and one made from a prefix has a name that starts with it. */
function switchesNaming(
  { path, before: earlier, after }: Difference,
  { address, body, lifecycle }: StoredInstance,
): boolean {
  const [nameArgument, prefixArgument] = nameArgumentsOf(address.type);
  const isNamed = (value: Value | undefined): value is Value => !!value && isFilled(value) && !restsOnDefault(value);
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
