// A resource's attributes as Terraform recorded them. A secret is dropped as it is read, and only its hash is kept.
import { Digest } from '../memo/digest';
import { isInSensitive, type ProviderFacts } from '../providers/facts';
import type { LocalName } from '../terraform/address';
import type { PathStep } from '../terraform/attribute-path';
import { isObject, type Json } from './document';
import { isUserData } from './user-data';

export type Recorded = null | boolean | number | string | Secret | readonly Recorded[] | Attributes;
export type Attributes = ReadonlyMap<string, Recorded>;

/** It can be told from another value, and nothing more. */
export class Secret {
  /** It is a list or a map with nothing in it, which stands for an argument that is left out. */
  readonly hasNoMembers: boolean;
  readonly #hash: number | undefined;
  readonly #hashAsSet: number | undefined;

  constructor(json: Json) {
    const hashOf = (text: string): number | undefined => new Digest().addText(text).result;
    this.hasNoMembers = typeof json === 'object' && json !== null && Object.keys(json).length === 0;
    this.#hash = hashOf(canonical(json));
    this.#hashAsSet = Array.isArray(json) ? hashOf(`[${[...new Set(json.map(canonical))].sort().join()}]`) : this.#hash;
  }

  equals(other: Secret, asSets = false): boolean {
    return asSets ? this.#hashAsSet === other.#hashAsSet : this.#hash === other.#hash;
  }
}

/** The text to hash. A hash allows no leeway later, so it leaves out a scalar's type and a map's null entries. */
function canonical(json: Json | undefined): string {
  if (Array.isArray(json)) return `[${json.map(canonical).join()}]`;
  if (!isObject(json)) return json === null ? 'null' : JSON.stringify(String(json));
  const keys = Object.keys(json).filter((key) => json[key] !== null);
  return `{${keys.sort().map((key) => `${JSON.stringify(key)}:${canonical(json[key])}`)}}`;
}

/** No value that we compare nests as deep. */
const MAX_DEPTH = 50;

export function isAttributes(recorded: Recorded | undefined): recorded is Attributes {
  return recorded instanceof Map;
}

export function isList(recorded: Recorded | undefined): recorded is readonly Recorded[] {
  return Array.isArray(recorded);
}

/** How the state holds an argument that is left out. */
export function isEmpty(recorded: Recorded | undefined): boolean {
  if (recorded instanceof Secret) return recorded.hasNoMembers;
  return isAttributes(recorded) ? recorded.size === 0 : isList(recorded) ? recorded.length === 0 : !recorded;
}

export function holdsSecret(recorded: Recorded): boolean {
  if (isAttributes(recorded)) return [...recorded.values()].some(holdsSecret);
  return isList(recorded) ? recorded.some(holdsSecret) : recorded instanceof Secret;
}

export function holdsText(recorded: Recorded): boolean {
  return isList(recorded) ? recorded.some(holdsText) : typeof recorded === 'string' && recorded !== '';
}

export function recordedAt(recorded: Recorded | undefined, steps: readonly (string | number)[]): Recorded | undefined {
  return steps.reduce<Recorded | undefined>(
    (part, step) => (isAttributes(part) ? part.get(String(step)) : isList(part) ? part[Number(step)] : undefined),
    recorded,
  );
}

/** `marks` has the shape of `values`, with `true` wherever Terraform marks something sensitive. */
export function readAttributes(
  { mode, type }: LocalName,
  values: Json | undefined,
  marks: Json | undefined,
  facts: ProviderFacts,
): Attributes {
  const sensitive = mode === 'module' ? [] : facts.sensitivePaths(mode, type);
  const read = (json: Json, marked: Json | undefined, dotted: string, depth: number): Recorded => {
    if (json === null || json === '') return json;
    const isSecret = marked === true || isUserData(dotted, json) || isInSensitive(dotted, sensitive);
    if (depth > MAX_DEPTH) return new Secret(null);
    if (isSecret && depth > 0) return new Secret(json);
    if (Array.isArray(json)) return json.map((item: Json, at) => read(item, markAt(marked, at), dotted, depth + 1));
    if (!isObject(json)) return json as Recorded;
    return new Map(
      Object.entries(json).map(([key, item = null]) => [
        key,
        read(item, markAt(marked, key), dotted ? `${dotted}.${key}` : key, depth + 1),
      ]),
    );
  };
  const attributes = read(values ?? null, marks, '', 0);
  return isAttributes(attributes) ? attributes : new Map();
}

/** What Terraform's tree of marks has under one step. A mark on the whole holds for each part. */
export function markAt(marks: Json | undefined, step: PathStep): Json | undefined {
  if (typeof marks !== 'object' || marks === null) return marks;
  return Object.hasOwn(marks, step) ? (marks as Record<PathStep, Json>)[step] : undefined;
}
