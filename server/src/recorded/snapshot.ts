// A state, from `terraform state pull` or `terraform show -json`.
import { providerOf } from '../providers/data-files';
import type { ProviderFacts } from '../providers/facts';
import { Address, type InstanceKey } from '../terraform/address';
import { obtain } from '../text/caching';
import { readAttributes, type Attributes } from './attributes';
import { isObject, objectsIn, parseDocument, RecordError, stepsUpToSet, type Json, type JsonObject } from './document';

export interface RecordedInstance {
  readonly address: Address;
  /** Such as `registry.terraform.io/hashicorp/aws`. */
  readonly provider: string;
  /** Undefined for a resource of a provider that we know nothing about, whose values are not kept. */
  readonly attributes: Attributes | undefined;
  /** Of the attributes that take any type, in Terraform's JSON notation. Only `state pull` tells them. */
  readonly types?: JsonObject | undefined;
  /** The next plan replaces it, whatever the text says. */
  readonly isTainted: boolean;
}

/** By the text of each address. */
export type Snapshot = ReadonlyMap<string, RecordedInstance>;

/** Throws RecordError. */
export function readState(text: string, facts: ProviderFacts): Snapshot {
  const { kind, json } = parseDocument(text, 'state');
  return kind === 'pulled-state' ? snapshotOf(pulledEntries(json), facts) : readShownState(json, facts);
}

/** A plan holds its prior state in this form too. */
export function readShownState({ values }: JsonObject, facts: ProviderFacts): Snapshot {
  const modules = isObject(values) && isObject(values.root_module) ? [values.root_module] : [];
  for (const module of modules) modules.push(...objectsIn(module.child_modules));
  const entries = modules.flatMap((module) =>
    objectsIn(module.resources)
      .filter((resource) => resource.deposed_key === undefined)
      .map((resource) => ({
        module: module.address,
        resource,
        key: resource.index,
        values: resource.values,
        marks: resource.sensitive_values,
        isTainted: resource.tainted === true,
      })),
  );
  return snapshotOf(entries, facts);
}

interface Entry {
  readonly module: Json | undefined;
  /** It has the mode, the type and the name. */
  readonly resource: JsonObject;
  readonly key: Json | undefined;
  readonly values: Json | undefined;
  readonly types?: JsonObject;
  readonly marks: Json | undefined;
  readonly isTainted: boolean;
}

function snapshotOf(entries: readonly Entry[], facts: ProviderFacts): Snapshot {
  const addressOf = addressReader();
  const instances = entries.map(({ module, resource, key, values, types, marks, isTainted }): RecordedInstance => {
    const address = addressOf(module, resource, key);
    const name = address.last as NonNullable<Address['last']>;
    const shared = { address, isTainted, provider: providerIn(resource) };
    return isKnownType(name.type)
      ? { ...shared, types, attributes: readAttributes(name, values, marks, facts) }
      : { ...shared, attributes: undefined };
  });
  return new Map(instances.map((instance) => [instance.address.text, instance]));
}

/** `state pull` names the provider's configuration: `provider["SOURCE"].alias`. */
function providerIn({ provider, provider_name: shown }: JsonObject): string {
  return typeof provider === 'string' ? (provider.split('"')[1] ?? '') : typeof shown === 'string' ? shown : '';
}

/** Whether we know which of a type's attributes are secrets or user data. No value of any other is shown. */
export function isKnownType(type: string): boolean {
  return providerOf(type) !== undefined || type.startsWith('terraform_');
}

/** Makes addresses from their recorded parts, and parses that of each module once. Throws RecordError. */
export function addressReader(): (module: Json | undefined, resource: JsonObject, key: Json | undefined) => Address {
  const modules = new Map<string, Address>();
  const refuse = (): never => {
    throw new RecordError('It is damaged: a resource has no valid address. Have Terraform write it again.');
  };
  const parse = (text: string): Address => Address.fromText(text) ?? refuse();
  return (module, { mode, type, name }, key) => {
    if (typeof type !== 'string' || typeof name !== 'string') return refuse();
    const parent = typeof module === 'string' && module ? obtain(modules, module, () => parse(module)) : Address.ROOT;
    const instanceKey: InstanceKey = typeof key === 'string' || typeof key === 'number' ? key : undefined;
    return parent.child({ mode: mode === 'managed' ? mode : 'data', type, name }, instanceKey);
  };
}

function pulledEntries({ resources }: JsonObject): Entry[] {
  return objectsIn(resources).flatMap((resource) =>
    objectsIn(resource.instances)
      .filter((instance) => instance.deposed === undefined)
      .map((instance) => ({
        module: resource.module,
        resource,
        key: instance.index_key,
        ...valuesAndTypes(instance.attributes),
        marks: marksAt(instance.sensitive_attributes),
        isTainted: instance.status === 'tainted',
      })),
  );
}

/** An attribute that takes any type is stored together with its type. */
function valuesAndTypes(attributes: Json | undefined): Pick<Entry, 'values' | 'types'> {
  const isTyped = (json: Json | undefined): json is JsonObject =>
    isObject(json) && Object.keys(json).sort().join() === 'type,value' && isType(json.type);
  const isType = (json: Json | undefined): boolean =>
    Array.isArray(json) || json === 'string' || json === 'number' || json === 'bool';
  const typed = Object.entries(isObject(attributes) ? attributes : {}).filter(([, json]) => isTyped(json));
  if (!isObject(attributes) || typed.length === 0) return { values: attributes };
  const parts = (name: string): JsonObject =>
    Object.fromEntries(typed.map(([key, json]) => [key, (json as JsonObject)[name]]));
  return { values: { ...attributes, ...parts('value') }, types: parts('type') };
}

/** From a list of sensitive paths to the shape that `show -json` gives. */
function marksAt(paths: Json | undefined): Json {
  type Marks = { [key: string]: Marks | true };
  const top: Marks = Object.create(null);
  for (const path of Array.isArray(paths) ? paths : []) {
    const keys = objectsIn(path).map(({ value }) => (isObject(value) ? value.value : value));
    const steps = stepsUpToSet(keys).map(String);
    const last = steps.pop();
    if (last === undefined) return true;
    const holder = steps.reduce<Marks | true>((at, key) => at === true || (at[key] ??= Object.create(null)), top);
    if (holder !== true) holder[last] = true;
  }
  return top;
}
