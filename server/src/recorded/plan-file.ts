// A plan, from `terraform show -json PLAN`.
import type { ProviderFacts } from '../providers/facts';
import { Address, type LocalName } from '../terraform/address';
import { AttributePath } from '../terraform/attribute-path';
import { readAttributes, recordedAt, Secret, type Attributes, type Recorded } from './attributes';
import { isObject, objectsIn, parseDocument, RecordError, stepsUpToSet, type Json, type JsonObject } from './document';
import { addressReader, readShownState, type Snapshot } from './snapshot';

const ACTIONS = {
  'no-op': 'none',
  read: 'read',
  create: 'create',
  update: 'update',
  delete: 'destroy',
  forget: 'forget',
  'delete,create': 'replace',
  'create,delete': 'replace',
  'create,forget': 'replace',
  'forget,create': 'replace',
} as const;

/** What the plan, or the refresh before it, does to one instance. */
export interface RecordedChange {
  readonly address: Address;
  readonly previousAddress: Address | undefined;
  /** In Terraform's own words, as is `reason`. */
  readonly actions: readonly string[];
  readonly reason: string | undefined;
  readonly action: (typeof ACTIONS)[keyof typeof ACTIONS];
  /** Empty where nothing changes. */
  readonly before: Attributes;
  readonly after: Attributes;
  /** In the shape of `after`, with `true` for whatever is not known until apply. */
  readonly unknown: Json | undefined;
  readonly replacePaths: readonly AttributePath[];
}

export interface PlanFile {
  /** By the text of each address, as is `changedOutside`. */
  readonly changes: ReadonlyMap<string, RecordedChange>;
  readonly changedOutside: ReadonlyMap<string, RecordedChange>;
  /** Objects that an earlier replacement left behind, and that this plan destroys. */
  readonly deposed: readonly RecordedChange[];
  /** After the refresh, so a data source has its new answer here. */
  readonly priorState: Snapshot;
  readonly variables: Attributes;
  /** The resources and module calls of the root module, such as `module.eks`. */
  readonly rootBlocks: readonly string[];
}

/** Throws RecordError. */
export function readPlan(text: string, facts: ProviderFacts): PlanFile {
  const { json } = parseDocument(text, 'plan');
  const addressOf = addressReader();
  const read = (entries: readonly JsonObject[]): RecordedChange[] =>
    entries.map((entry) => changeIn(entry, addressOf(entry.module_address, entry, entry.index), facts));
  const byAddress = (entries: readonly JsonObject[]): Map<string, RecordedChange> =>
    new Map(read(entries.filter(({ deposed }) => !deposed)).map((change) => [change.address.text, change]));
  const changes = objectsIn(json.resource_changes);
  const root = objectIn(objectIn(json.configuration).root_module);
  return {
    changes: byAddress(changes),
    changedOutside: byAddress(objectsIn(json.resource_drift)),
    deposed: read(changes.filter(({ deposed }) => deposed)),
    priorState: readShownState(objectIn(json.prior_state), facts),
    variables: variablesIn(objectIn(json.variables), objectIn(root.variables), facts),
    rootBlocks: [
      ...objectsIn(root.resources).map(({ address }) => String(address)),
      ...Object.keys(objectIn(root.module_calls)).map((name) => `module.${name}`),
    ],
  };
}

/** An attribute once the plan is applied, if the plan knows it. */
export function plannedValue(plan: PlanFile, address: Address, { steps }: AttributePath): Recorded | undefined {
  const change = plan.changes.get(address.text);
  const isKept = !change || change.action === 'none';
  const stored = plan.priorState.get(address.text) ?? plan.priorState.get(change?.previousAddress?.text ?? '');
  return recordedAt(isKept ? stored?.attributes : change.after, steps);
}

function objectIn(json: Json | undefined): JsonObject {
  return isObject(json) ? json : {};
}

function changeIn(entry: JsonObject, address: Address, facts: ProviderFacts): RecordedChange {
  const change = objectIn(entry.change);
  const actions = Array.isArray(change.actions) ? change.actions.map(String) : [];
  if (!Object.hasOwn(ACTIONS, actions.join()))
    throw new RecordError('It has an action that this release of Steadyplan does not know. Update Steadyplan.');
  const action = ACTIONS[actions.join() as keyof typeof ACTIONS];
  const name = address.last as LocalName;
  const side = (key: 'before' | 'after'): Attributes =>
    readAttributes(name, action === 'none' ? null : change[key], change[`${key}_sensitive`], facts);
  const { previous_address: previous, action_reason: reason } = entry;
  const paths: readonly Json[] = Array.isArray(change.replace_paths) ? change.replace_paths : [];
  return {
    address,
    previousAddress: typeof previous === 'string' ? Address.fromText(previous) : undefined,
    actions,
    reason: typeof reason === 'string' ? reason : undefined,
    action,
    before: side('before'),
    after: side('after'),
    unknown: action === 'none' ? undefined : change.after_unknown,
    replacePaths: paths
      .filter((steps) => Array.isArray(steps))
      .map((steps) => AttributePath.of(...stepsUpToSet(steps))),
  };
}

function variablesIn(given: JsonObject, declared: JsonObject, facts: ProviderFacts): Attributes {
  const read = (name: string): Recorded => {
    const { value = null } = objectIn(given[name]);
    if (objectIn(declared[name]).sensitive === true) return new Secret(value);
    const holder = readAttributes(
      { mode: 'module', type: '', name },
      { variable: { [name]: value } },
      undefined,
      facts,
    );
    return recordedAt(holder, ['variable', name]) ?? null;
  };
  return new Map(Object.keys(given).map((name) => [name, read(name)]));
}
