// Reads what a module's description says of the inputs that one group is given. See docs/module-descriptions.md.
import type { BodyInstance } from '../../instances/body-instance';
import { placeOfKey, usersPath } from '../../instances/places';
import { evidenceFor, isInDoubt, type Certainty } from '../../pools/evidence';
import { GROUP_KEY_TABLES } from '../../pools/module-entry';
import type { NodeGroup } from '../../pools/node-group';
import { isSince, type Description } from '../../project/module-catalog';
import { isEntry, nameOfHolder } from '../../syntax/key-paths';
import type { Place } from '../../terraform/problem';
import { isBlank } from '../../values/blanks';
import { branchesOf } from '../../values/choice';
import { isMapping, isSequence, isTrue, knownText, type Value } from '../../values/value';
import { calleeOf, defaultsOf, groupInputsOf } from '../common/known-modules/group-text';

export interface Disregard extends Certainty {
  readonly because: string;
  /** This release's name for the same input. */
  readonly called?: string | undefined;
  /** The `steadyplan_ignored_input` block, which may hold a remedy. */
  readonly block?: BodyInstance;
}

/** One input of one group, which the description has something to say about. */
export interface GivenInput {
  readonly group: NodeGroup;
  readonly name: string;
  readonly value: Value;
  /** The input's name in the user's text. */
  readonly at: Place;
  /** Undefined when it has an effect here. */
  readonly disregard: Disregard | undefined;
}

const IGNORED = 'steadyplan_ignored_input';

export function suspectInputsOf(group: NodeGroup): GivenInput[] {
  const { description, entry, module } = group;
  if (!description || !entry) return [];
  const tables = groupInputsOf(group)?.body;
  const isSuspect = (name: string): boolean =>
    module.definition.resources.has(`${IGNORED}.${name}`) ||
    GROUP_KEY_TABLES.some((table) => lookUp(tables, table, name));
  const [own, defaults] = [knownEntriesOf(entry.value), knownEntriesOf(defaultsOf(group))];
  const neverDefaulted = tables?.argument('never_defaulted');
  const isOwnOnly = (name: string): boolean =>
    neverDefaulted !== undefined &&
    isSequence(neverDefaulted) &&
    neverDefaulted.items.some((item) => knownText(item) === name);
  // A group whose own inputs cannot be seen may override any default.
  if (tables && !(entry.value && isMapping(entry.value))) return [];
  const names = new Set(
    tables ? [...own.keys(), ...defaults.keys()] : entry.call.declaration.contents.attributes.keys(),
  );

  return [...names].flatMap((name) => {
    const isMisplaced = !own.has(name) && isOwnOnly(name);
    if (!isMisplaced && !isSuspect(name)) return [];
    const value = tables ? (own.get(name) ?? defaults.get(name)) : calleeOf(group).variable(name);
    const at = value && !branchesOf(value).every(isEmpty) ? placeOfName(name, value) : undefined;
    if (!value || !at) return [];
    const disregard = isMisplaced
      ? {
          because: `the module reads ${name} only from a group's own settings`,
          certain: !isInDoubt(group.resource),
        }
      : (byRelease(group, description, tables, name, names) ?? byOtherInputs(group, name));
    // Under that name, the defaults input would ignore it too.
    const staysIgnored = !own.has(name) && disregard?.called !== undefined && isOwnOnly(disregard.called);
    return [{ group, name, value, at, disregard: staysIgnored ? { ...disregard, called: undefined } : disregard }];
  });
}

function byRelease(
  { resource }: NodeGroup,
  description: Description,
  tables: BodyInstance | undefined,
  name: string,
  given: ReadonlySet<string>,
): Disregard | undefined {
  const [added, removed, called, supersededBy] = GROUP_KEY_TABLES.map((table) => lookUp(tables, table, name));
  const successor = called ?? supersededBy;
  const [module, certain] = [description.name, !isInDoubt(resource)];
  if (added)
    return isSince(description, added) ? undefined : { because: `${module} reads it only from ${added}`, certain };
  if (removed && !isSince(description, removed)) return undefined;
  // Beside its successor, it is likely a key that the caller's own code reads.
  if (successor)
    return given.has(successor)
      ? undefined
      : { because: `this version of ${module} takes ${successor} instead`, certain, called };
  return removed ? { because: `${module} has not read it since ${removed}`, certain } : undefined;
}

function byOtherInputs(group: NodeGroup, name: string): Disregard | undefined {
  const instances = group.module.instancesOf(`${IGNORED}.${name}`)?.instances;
  const block = instances?.find(({ key }) => key === undefined || key === group.resource.key)?.body;
  const [when, because] = [block?.argument('when'), block?.argument('because')];
  // An input that counts in one branch of the caller's is there for that branch.
  const evidence =
    when && because && isTrue(when) ? evidenceFor(group.resource, [when, because], () => true) : undefined;
  return (
    evidence && {
      because: knownText(evidence.values[1]) ?? '',
      certain: evidence.certain,
      doubt: evidence.doubt,
      block,
    }
  );
}

function placeOfName(name: string, value: Value): Place | undefined {
  for (const { site } of usersPath(value).reverse()) {
    const { node, file } = site;
    if (isEntry(node) && nameOfHolder(file, node) === name) return placeOfKey({ file, node });
  }
  return undefined;
}

function isEmpty(value: Value): boolean {
  return isBlank(value) || (isMapping(value) && value.entries.size === 0);
}

function knownEntriesOf(value: Value | undefined): ReadonlyMap<string, Value> {
  return value && isMapping(value) ? value.entries : new Map();
}

function lookUp(tables: BodyInstance | undefined, table: string, name: string): string | undefined {
  return knownText(knownEntriesOf(tables?.argument(table)).get(name));
}
