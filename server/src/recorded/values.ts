// What a state or a plan records, as the evaluator's values.
import { convert } from '../values/convert';
import { markDeeply } from '../values/provenance';
import { Mark, NO_TRACE, type Trace } from '../values/trace';
import { ANY, type Type } from '../values/types';
import { outOfSight } from '../values/unknown';
import { bool, nullOf, number, object, string, tuple, type Value } from '../values/value';
import { isAttributes, isList, Secret, type Recorded } from './attributes';
import { isObject, type Json } from './document';
import { looksLikeUserData } from './user-data';

/** To evaluate with. A secret becomes a text that equals nothing which a user would write. */
export function storedValueOf(recorded: Recorded, origin: Trace = NO_TRACE): Value {
  return valueOf(recorded, origin, string('(not kept)', origin));
}

/** To compare with a prediction, or to show. A secret becomes an unknown, which contradicts none. */
export function plannedValueOf(recorded: Recorded, name?: string): Value {
  return valueOf(recorded, NO_TRACE, outOfSight('a secret'), name);
}

function valueOf(recorded: Recorded, origin: Trace, standIn: Value, name = ''): Value {
  const partOf = (part: Recorded, key = name): Value => valueOf(part, origin, standIn, key);
  if (recorded === null) return nullOf(ANY, origin);
  if (recorded instanceof Secret) return markDeeply(standIn, Mark.sensitive);
  if (isAttributes(recorded))
    return object(new Map([...recorded].map(([key, part]) => [key, partOf(part, key)])), origin);
  if (isList(recorded))
    return tuple(
      recorded.map((part) => partOf(part)),
      origin,
    );
  if (typeof recorded === 'string') {
    // Such a text may be a policy, whose words have to be compared. It is only kept out of sight.
    const text = string(recorded, origin);
    return looksLikeUserData(name, recorded) ? markDeeply(text, Mark.sensitive) : text;
  }
  return typeof recorded === 'number' ? number(recorded, origin) : bool(recorded, origin);
}

/** For an attribute that takes any type, where a tuple is no list and 3 is not "3". */
export function typedValueOf(recorded: Recorded, notation: Json | undefined): Value | undefined {
  const type = typeIn(notation);
  const converted = type && convert(storedValueOf(recorded), type);
  return converted?.kind === 'failure' ? undefined : converted;
}

function typeIn(notation: Json | undefined): Type | undefined {
  if (notation === 'string' || notation === 'number' || notation === 'bool') return { kind: notation };
  if (notation === 'dynamic') return ANY;
  const [kind, inner]: readonly Json[] = Array.isArray(notation) ? notation : [];
  const typeOrAny = (json: Json | undefined): Type => typeIn(json) ?? ANY;
  if (kind === 'list' || kind === 'set' || kind === 'map') return { kind, element: typeOrAny(inner) };
  if (kind === 'tuple' && Array.isArray(inner)) return { kind, elements: inner.map(typeOrAny) };
  if (kind !== 'object' || !isObject(inner)) return undefined;
  return { kind, attributes: new Map(Object.entries(inner).map(([name, json]) => [name, typeOrAny(json)])) };
}
