// Some computed attributes hold a value that the text does tell.
import type { ResourceInstance } from '../instances/resource-instance';
import type { AttributePath } from '../terraform/attribute-path';
import { branchesOf } from '../values/choice';
import { convert } from '../values/convert';
import { partAt } from '../values/parts';
import { STRING, type Type } from '../values/types';
import { derived } from '../values/unknown';
import { string, type Settled, type Value } from '../values/value';
import type { Planner } from './planner';

const TEXT_MAP: Type = { kind: 'map', element: STRING };

/** What an attribute only repeats, if it is such a one; otherwise the value itself. */
export function echoed(planner: Planner, value: Settled, side: 'before' | 'after'): Value {
  if (value.kind !== 'unknown') return value;
  if (value.operation === 'template') {
    const pieces = value.operands.map((piece) => (piece.kind === 'unknown' ? echoed(planner, piece, side) : piece));
    return pieces.every((piece, at) => piece === value.operands[at]) ? value : joined(pieces);
  }
  const [whole, key] = value.operands;
  if (value.operation === 'index' && whole?.kind === 'unknown' && (key?.kind === 'string' || key?.kind === 'number'))
    return partAt(echoed(planner, whole, side), [key.value]) ?? value;
  if (value.cause?.kind !== 'resource' || value.cause.path.steps.length !== 1) return value;

  const { address, path } = value.cause;
  const { pairing, facts } = planner;
  const present = side === 'after' ? pairing.after.instances.get(address) : undefined;
  const echo = facts.echoedBy(address.last?.type ?? '', path.top);
  const repeated = echo && (present ?? pairing.prior.instanceAt(address))?.attribute(echo.argument);
  if (repeated) return echo.asText ? convert(repeated, TEXT_MAP) : repeated;
  return (present && liveValue(planner, present, path)) ?? value;
}

/** An argument that is now left out or ignored keeps the value that it was last given. */
function liveValue(planner: Planner, instance: ResourceInstance, path: AttributePath): Value | undefined {
  const stored = planner.pairing.predecessorOf(instance);
  const isKept = instance.lifecycle.ignores(path) || planner.factOf(instance, path)?.optionalComputed;
  const given =
    stored && stored !== instance && isKept && !stored.lifecycle.ignores(path) && stored.body.argument(path.top);
  return given && branchesOf(given).every(({ kind }) => kind !== 'null') ? given : undefined;
}

function joined(pieces: readonly Value[]): Value {
  const all: Value[] = [];
  for (const piece of pieces.flatMap((each) =>
    each.kind === 'unknown' && each.operation === 'template' ? each.operands : each,
  )) {
    const last = all.at(-1);
    if (piece.kind === 'string' && last?.kind === 'string') all.splice(-1, 1, string(last.value + piece.value));
    else all.push(piece);
  }
  return all.length > 1 ? derived('template', all, STRING) : (all[0] ?? string(''));
}
