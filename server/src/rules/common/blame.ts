// Where a finding sits, and the way from there to its group.
import type { BodyInstance } from '../../instances/body-instance';
import { placeOf, trailOf, usersPath, type Remark } from '../../instances/places';
import type { NodeGroup } from '../../pools/node-group';
import { isUsersFile, type Place } from '../../terraform/problem';
import type { Value } from '../../values/value';

/** Where the user wrote the first of these values that they wrote at all; otherwise where they declare the group. */
export function whereWritten(group: NodeGroup, ...values: readonly (Value | undefined)[]): Place {
  const step = values.flatMap((value) => (value ? usersPath(value) : []))[0];
  return step ? placeOf(step.site) : group.declaredAt;
}

/** The argument's value in the user's own resource; otherwise the user's text behind it. */
export function whereSet(group: NodeGroup, argument: string, value: Value): Place {
  const written = group.resource.body.contents.attributes.get(argument);
  return written && !group.entry ? { file: written.file, span: written.node.value } : whereWritten(group, value);
}

/** The same for an argument that is at fault by being there at all: its name, in the resource or in a block of it. */
export function whereNamed(group: NodeGroup, body: BodyInstance, argument: string, value: Value | undefined): Place {
  const written = body.contents.attributes.get(argument);
  return written && !group.entry ? { file: written.file, span: written.node.name } : whereWritten(group, value);
}

function isSamePlace(a: Place, b: Place): boolean {
  return a.file.path === b.file.path && a.span.start === b.span.start && a.span.end === b.span.end;
}

/** Related locations: the rule's own remarks that are in the user's text, a value's named stops, and the group. */
export function wayToGroup(group: NodeGroup, at: Place, value?: Value, own: readonly Remark[] = []): Remark[] {
  const declared = { ...group.declaredAt, message: 'The node group is declared here.' };
  const remarks = [...own.filter(({ file }) => isUsersFile(file)), ...(value ? trailOf(value) : []), declared];
  return remarks.filter(
    (remark, index) => ![at, ...remarks.slice(0, index)].some((shown) => isSamePlace(remark, shown)),
  );
}
