import { functionCall } from '../../values/operation';
import { deepTrace, passThrough } from '../../values/provenance';
import { alsoUnknownIf } from '../../values/trace';
import { STRING } from '../../values/types';
import { isNull, unsupported } from '../../values/unknown';
import { tuple, type Unknown, type Value } from '../../values/value';
import type { Cursor } from '../context';
import { noteRisk } from '../try';
import { apply } from './apply';
import { CONVERSIONS } from './conversions';
import type { Definition } from './definition';
import { ENCODINGS } from './encodings';
import { FALLBACKS } from './fallbacks';
import { FILES } from './files';
import { FORMATS } from './format';
import { IMPURE } from './impure';
import { JSON_FUNCTIONS } from './json';
import { LISTS } from './lists';
import { MAPS } from './maps';
import { NETWORKS } from './networks';
import { NUMERIC } from './numeric';
import { PATTERNS } from './patterns';
import { SEARCHES } from './searches';
import { SETS } from './sets';
import { TEXTS } from './texts';
import { YAML_FUNCTIONS } from './yaml';

export const FUNCTIONS: ReadonlyMap<string, Definition> = new Map(
  [
    CONVERSIONS,
    ENCODINGS,
    FALLBACKS,
    FILES,
    FORMATS,
    IMPURE,
    JSON_FUNCTIONS,
    LISTS,
    MAPS,
    NETWORKS,
    NUMERIC,
    PATTERNS,
    SEARCHES,
    SETS,
    TEXTS,
    YAML_FUNCTIONS,
  ].flatMap((group) => Object.entries(group)),
);

/** Functions that we do not evaluate, but whose result is certainly a string. */
const GIVES_TEXT = new Set([
  'abspath',
  'base64gzip',
  'dirname',
  'formatdate',
  'pathexpand',
  'rsadecrypt',
  'timeadd',
  'uuidv5',
]);

/** Calls one of Terraform's functions. One that we do not have gives an unknown, since a newer Terraform may have it. */
export function callFunction(name: string, args: readonly Value[], at: Cursor): Value {
  const definition = FUNCTIONS.get(name);
  if (definition) return apply(name, definition, args, at);
  return noteRisk(at.context, passThrough(notEvaluated(name, args), 'computed', at.site));
}

function notEvaluated(name: string, args: readonly Value[]): Unknown {
  const result = unsupported(`the function ${name} is not evaluated`, functionCall(name), args);
  if (!GIVES_TEXT.has(name)) return result;
  // A text has no parts, so a plan that lacks any part of an argument lacks all of it.
  const trace = alsoUnknownIf(result.trace, deepTrace(tuple(args)).unknownIf);
  return { ...result, type: STRING, excludes: isNull, trace };
}
