import { functionCall } from '../../values/operation';
import { deepTrace, passThrough } from '../../values/provenance';
import { alsoUnknownIf } from '../../values/trace';
import { STRING } from '../../values/types';
import { isNull, unsupported } from '../../values/unknown';
import { tuple, type Value } from '../../values/value';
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
export function callFunction(qualifiedName: string, args: readonly Value[], at: Cursor): Value {
  const name = qualifiedName.replace(/^core::/, '');
  const definition = FUNCTIONS.get(name);
  if (definition) return apply(name, definition, args, at);
  const opaque = unsupported(`the function ${name} is not evaluated`, functionCall(name), args);
  const whole = { ...opaque, trace: alsoUnknownIf(opaque.trace, deepTrace(tuple(args)).unknownIf) };
  const result = GIVES_TEXT.has(name) ? { ...whole, type: STRING, excludes: isNull } : opaque;
  return noteRisk(at.context, passThrough(result, 'computed', at.site));
}
