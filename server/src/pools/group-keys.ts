// A release later than those we know, or a fork, may read keys of a group's entry that no description has.
import type { CallInstance } from '../instances/call-instance';
import type { Alteration } from '../plan/alterations';
import type { Planner } from '../plan/planner';
import { NODE_GROUP_ARGUMENTS, NODE_GROUP_TYPE } from '../providers/eks-node-group';
import { obtain } from '../text/caching';
import { writtenElementOf } from '../values/iteration';
import { entriesOf } from '../values/parts';
import { restsOnSyntaxError } from '../values/unknown';
import { isSequence, nullOf, type Value } from '../values/value';
import { GROUP_KEY_TABLES, groupInputsIn } from './module-entry';

/** The keys that an edit changes in some group's entry and that no known release reads, each with its edits. */
export function editedUnknownKeys(
  planner: Planner,
  stored: CallInstance,
  present: CallInstance,
): Map<string, Alteration[]> {
  const known = present.module?.node.description?.knownGroupKeys ?? [];
  return new Map([...known].flatMap(([type, keys]) => [...editedKeysOfType(planner, [stored, present], type, keys)]));
}

function editedKeysOfType(
  planner: Planner,
  sides: readonly CallInstance[],
  type: string,
  known: ReadonlySet<string>,
): Map<string, Alteration[]> {
  const edited = new Map<string, Alteration[]>();
  const [before, after] = sides.map(({ module }) => module && groupInputsIn(module, type)?.body);
  const ofOtherMajors = GROUP_KEY_TABLES.map((table) => entriesByName(after?.argument(table)));
  // A fork is likely to call a key of its own after the resource's argument.
  const isUnknown = (key: string): boolean =>
    !known.has(key) &&
    ((type === NODE_GROUP_TYPE && NODE_GROUP_ARGUMENTS.has(key)) || !ofOtherMajors.some((table) => table.has(key)));
  const compare = (name: string, earlier: Value | undefined, later: Value | undefined): void => {
    // What a half-typed entry seems to lack may be there after all.
    if ([earlier, later].some((each) => each?.kind === 'unknown' && restsOnSyntaxError(each))) return;
    const [was, is] = [entriesByName(earlier), entriesByName(later)];
    for (const key of [...was.keys(), ...is.keys()].filter(isUnknown)) {
      const edit = { name: `${name}.${key}`, before: was.get(key) ?? nullOf(), after: is.get(key) ?? nullOf() };
      if (planner.relate(edit.before, edit.after, 'operand') !== 'same') obtain(edited, key, () => []).push(edit);
    }
  };
  compare('', before?.argument('defaults'), after?.argument('defaults'));
  const earlierGroups = entriesByName(before?.argument('groups'));
  for (const [name, entry] of entriesByName(after?.argument('groups')))
    if (earlierGroups.has(name)) compare(name, earlierGroups.get(name), entry);
  return edited;
}

/** Those of every branch. The entry that all of an unknown map's groups share comes under no name. */
function entriesByName(value: Value | undefined): Map<string, Value> {
  const entries = (value ? entriesOf(value) : []).flatMap(([key, part]): [string, Value][] => {
    if (key !== undefined) return [[key, part]];
    if (isSequence(part)) return part.items.map((item, at) => [String(at), item]);
    const shared = part.kind === 'unknown' ? writtenElementOf(part) : undefined;
    return shared ? [['', shared.value]] : [];
  });
  return new Map(entries);
}
