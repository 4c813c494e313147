// Some computed attributes hold a value that the text does tell.
import { partOf } from '../expressions/access';
import type { ResourceInstance } from '../instances/resource-instance';
import { TWINS } from '../providers/twins';
import type { AttributePath } from '../terraform/attribute-path';
import { convert } from '../values/convert';
import { partAt } from '../values/parts';
import { joinPieces } from '../values/template';
import { STRING, type Type } from '../values/types';
import type { Settled, Value } from '../values/value';
import type { Planner } from './planner';
import { asWritten } from './prior-state';

const TEXT_MAP: Type = { kind: 'map', element: STRING };

/** What an attribute only repeats, if it is such a one; otherwise the value itself. */
export function echoed(planner: Planner, value: Settled, side: 'before' | 'after'): Value {
  if (value.kind !== 'unknown') return value;
  if (value.operation === 'template') {
    const pieces = value.operands.map((piece) => (piece.kind === 'unknown' ? echoed(planner, piece, side) : piece));
    return pieces.every((piece, at) => piece === value.operands[at]) ? value : joinPieces(pieces);
  }
  const [whole, key] = value.operands;
  if (value.operation === 'index' && whole?.kind === 'unknown' && (key?.kind === 'string' || key?.kind === 'number')) {
    const collection = echoed(planner, whole, side);
    if (collection === whole) return value;
    return (collection.kind === 'unknown' ? partOf(collection, key) : partAt(collection, [key.value])) ?? value;
  }
  if (value.cause?.kind !== 'resource') return value;

  const { address, path } = value.cause;
  const { pairing, facts } = planner;
  const present = side === 'after' ? pairing.after.instances.get(address) : undefined;
  const live = present && pairing.prior.live && pairing.predecessorOf(present)?.liveAt?.(path);
  if (live || path.steps.length !== 1) return live ?? value;
  const instance = present ?? pairing.prior.instanceAt(address);
  const read = address.last?.mode === 'data' ? asWritten(instance) : undefined;
  const twin = read && twinOf(read, path.top);
  if (twin) return twin.attribute(path.top);
  const echo = facts.echoedBy(address.type, path.top);
  const repeated = echo && instance?.attribute(echo.argument);
  if (repeated) return echo.asText ? convert(repeated, TEXT_MAP) : repeated;
  return (present && keptValue(planner, present, path)) ?? value;
}

/** An argument that is now left out or ignored keeps the value that it was last given. */
function keptValue(planner: Planner, instance: ResourceInstance, path: AttributePath): Value | undefined {
  const stored = planner.pairing.predecessorOf(instance);
  const isKept = instance.lifecycle.ignores(path) || instance.factOf(path)?.optionalComputed;
  const given =
    stored && stored !== instance && isKept && !stored.lifecycle.ignores(path) && stored.body.argument(path.top);
  return given && instance.alwaysGives(path, given) ? given : undefined;
}

/** The managed resource of the same module that a data source looks up, if both have the attribute alike. */
export function twinOf(read: ResourceInstance, attribute: string): ResourceInstance | undefined {
  const { module, declaration, body } = read;
  const { shared = [], foundBy = [] } = TWINS.get(declaration.type) ?? {};
  if (!shared.includes(attribute)) return undefined;
  return read.findByName(
    module.instancesOfType(declaration.type),
    ...foundBy.flatMap((name) => body.argument(name) ?? []),
  );
}
