// Where a finding sits, and the way from there to its group.
import type { Value } from '../../values/value';
import type { NodeGroup } from '../../pools/node-group';
import { placeOf, trailOf, usersPath, type Remark } from '../../instances/places';
import type { Place } from '../../terraform/problem';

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

function isSamePlace(a: Place, b: Place): boolean {
  return a.file.path === b.file.path && a.span.start === b.span.start && a.span.end === b.span.end;
}

/** Related locations: any remarks of the rule's own, a value's named stops, and the group. */
export function wayToGroup(group: NodeGroup, at: Place, value?: Value, own: readonly Remark[] = []): Remark[] {
  const declared = { ...group.declaredAt, message: 'The node group is declared here.' };
  const remarks = [...own, ...(value ? trailOf(value) : []), declared];
  return remarks.filter(
    (remark, index) => ![at, ...remarks.slice(0, index)].some((shown) => isSamePlace(remark, shown)),
  );
}
