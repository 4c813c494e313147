// Between what a state records and the evaluator's values.
import { encodeJson } from '../../expressions/functions/json';
import { isAttributes, isEmpty, isList, Secret, type Recorded } from '../../recorded/attributes';
import { isObject, type Json } from '../../recorded/document';
import { storedValueOf } from '../../recorded/values';
import { convert } from '../../values/convert';
import { plainTextOf } from '../../values/scalar-text';
import { ANY, type Type } from '../../values/types';
import { isMapping, isSequence, isWhollyKnown, type Value } from '../../values/value';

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

const SPELLINGS = { exact: (text: string) => text, trimmed: (text: string) => text.trim(), barest: barestSpelling };

export interface Leeway {
  readonly isSet: boolean;
  /** A data source answers with all the tags that it finds, and not only with those that it was asked for. */
  readonly mayHaveMoreKeys: boolean;
  /** Most providers drop a map's null entries. */
  readonly keepsNulls: boolean;
  /** `trimmed` passes over white space at either end, and `barest` over all that AWS is known to respell. */
  readonly spelling: keyof typeof SPELLINGS;
}

/** A known value as a state or a plan would have it, if it were sensitive. */
export function asSecret(value: Value): Secret {
  return new Secret(JSON.parse(encodeJson(value)));
}

/** Whether the state is what a provider makes of a written value. */
export function agrees(value: Value, recorded: Recorded | undefined, leeway: Leeway): boolean {
  if (value.kind === 'null') return isEmpty(recorded);
  if (!isWhollyKnown(value) || recorded === undefined) return false;
  if (recorded instanceof Secret) return recorded.equals(asSecret(value), leeway.isSet || value.kind === 'set');
  const isLike = (part: Value, stored: Recorded | undefined): boolean =>
    agrees(part, stored, { ...leeway, isSet: false });
  if (isSequence(value)) {
    const stored = isList(recorded) ? recorded : recorded === null ? [] : undefined;
    if (!stored) return false;
    if (!leeway.isSet && value.kind !== 'set')
      return stored.length === value.items.length && value.items.every((item, at) => isLike(item, stored[at]));
    return (
      value.items.every((item) => stored.some((each) => isLike(item, each))) &&
      stored.every((each) => value.items.some((item) => isLike(item, each)))
    );
  }
  if (isMapping(value)) {
    const stored = isAttributes(recorded) ? recorded : recorded === null ? new Map<string, Recorded>() : undefined;
    return (
      stored !== undefined &&
      [...value.entries].every(([key, entry]) =>
        entry.kind === 'null'
          ? stored.get(key) === null || (!stored.has(key) && !leeway.keepsNulls)
          : isLike(entry, stored.get(key)),
      ) &&
      (leeway.mayHaveMoreKeys || [...stored.keys()].every((key) => value.entries.has(key)))
    );
  }
  const spelling = SPELLINGS[leeway.spelling];
  return (
    'value' in value &&
    typeof recorded !== 'object' &&
    spelling(plainTextOf(value)) === spelling(plainTextOf(storedValueOf(recorded)))
  );
}

/** Without what AWS is known to drop or fold: letter case, a URL's scheme, a final dot or slash, and layout. */
function barestSpelling(text: string): string {
  return text.toLowerCase().replace(/^https:\/\/|\s|[./]$/g, '');
}

export function holdsText(recorded: Recorded): boolean {
  return isList(recorded) ? recorded.some(holdsText) : typeof recorded === 'string' && recorded !== '';
}
