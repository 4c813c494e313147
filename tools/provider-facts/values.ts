// Terraform's values as the plugin protocol carries them: MessagePack, with an extension type for "unknown".
import { isDeepStrictEqual } from 'node:util';
import { decode, encode, ExtData } from '@msgpack/msgpack';

export type Value = null | string | number | boolean | Uint8Array | ExtData | readonly Value[] | Fields;
export interface Fields {
  readonly [name: string]: Value;
}
export type Step = string | number;

export const UNKNOWN = new ExtData(0, Uint8Array.of(0));

export function isUnknown(value: Value | undefined): value is ExtData {
  return value instanceof ExtData;
}

export function isList(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

export function isFields(value: Value | undefined): value is Fields {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function pack(value: Value): { msgpack: Uint8Array } {
  return { msgpack: encode(value) };
}

export function unpack(bytes: Uint8Array): Value {
  return decode(bytes) as Value;
}

export function holdsUnknown(value: Value): boolean {
  return isUnknown(value) || ((isList(value) || isFields(value)) && Object.values(value).some(holdsUnknown));
}

export function differs(prior: Value, planned: Value): boolean {
  return holdsUnknown(planned) || !isDeepStrictEqual(prior, planned);
}

/** Null where the path leads nowhere, and unknown where it passes through an unknown. */
export function valueAt(root: Value, steps: readonly Step[]): Value {
  let value = root;
  for (const step of steps) {
    if (isUnknown(value)) break;
    value = (isList(value) ? value[Number(step)] : isFields(value) ? value[step] : null) ?? null;
  }
  return value;
}

/** The values of a dotted path in every instance of the blocks on the way. */
export function valuesNamed(value: Value, names: readonly string[]): Value[] {
  const [name, ...rest] = names;
  if (name === undefined || isUnknown(value)) return [value];
  if (isList(value)) return value.flatMap((element) => valuesNamed(element, names));
  return isFields(value) ? valuesNamed(value[name] ?? null, rest) : [];
}
