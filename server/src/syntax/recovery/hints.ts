// When a brace is missing, the grammar allows many readings. These hints choose between them, and do nothing else.
import type { Group } from './groups';
import { startsItem, type Line } from './lines';

const META_ARGUMENTS = 'count for_each depends_on';

/** Every name that may stand in these nested blocks. */
const CONTENTS = vocabulary({
  lifecycle: `create_before_destroy prevent_destroy ignore_changes replace_triggered_by precondition postcondition
    action_trigger destroy enabled`,
  dynamic: 'for_each iterator labels content',
  validation: 'condition error_message',
  precondition: 'condition error_message',
  postcondition: 'condition error_message',
  timeouts: 'create read update delete default',
  scaling_config: 'desired_size max_size min_size',
  update_config: 'max_unavailable max_unavailable_percentage update_strategy',
  launch_template: 'id name version launch_template_specification override',
  remote_access: 'ec2_ssh_key source_security_group_ids',
  taint: 'key value effect',
});

/** Names that are far likelier in these top-level blocks than in anything inside them. */
const TYPICAL = vocabulary({
  resource: `${META_ARGUMENTS} lifecycle provisioner tags ami_type capacity_type cluster_name disk_size instance_types
    labels launch_template node_group_name node_group_name_prefix node_role_arn release_version remote_access
    scaling_config subnet_ids taint update_config`,
  module: `${META_ARGUMENTS} providers eks_managed_node_groups eks_managed_node_group_defaults node_groups`,
  variable: 'type default nullable sensitive validation',
});

function vocabulary(names: Record<string, string>): ReadonlyMap<string, readonly string[]> {
  return new Map(Object.entries(names).map(([block, list]) => [block, list.split(/\s+/)]));
}

/** Whether `line` stands directly inside `group`; undefined when nothing tells. */
export function belongs(line: Line, group: Group, indented: boolean): boolean | undefined {
  if (indented && group.indentedInParent) {
    return line.shape === 'closer' ? line.indent === group.line.indent : line.indent > group.line.indent;
  }
  if (!startsItem(line) || group.kind === 'brackets') return undefined;
  if (group.kind === 'object' && line.shape === 'header') return false;
  const name = line.words[0] ?? '';
  const contents = group.kind === 'block' ? CONTENTS.get(blockTypeOf(group)) : undefined;
  if (contents) return contents.includes(name) || (name === 'dynamic' && contents.includes(labelOf(line)));
  if (TYPICAL.get(blockTypeOf(group))?.includes(name)) return true;
  if (group.owner && TYPICAL.get(blockTypeOf(group.owner))?.includes(name)) return false;
  // Arguments have lower-case names, and a map of objects starts with an object.
  const opensObject = line.brackets.length === 1 && line.brackets[0]?.token === '{';
  const takesAnyName = group.kind === 'object' || blockTypeOf(group) === 'locals';
  return takesAnyName && (opensObject || !/^[a-z_][a-z\d_]*$/.test(name)) ? true : undefined;
}

function blockTypeOf({ kind, line, parent }: Group): string {
  if (kind !== 'block') return '';
  return line.words[0] === 'content' && parent ? labelOf(parent.line) : (line.words[0] ?? '');
}

function labelOf(header: Line): string {
  return header.words[1]?.replaceAll('"', '') ?? '';
}

/** Whether indentation follows the brackets, apart from what one broken line explains. */
export function isIndented(lines: readonly Line[]): boolean {
  let steps = 0;
  let surprises = 0;
  let previous: Line | undefined;
  for (const line of lines) {
    if (previous) {
      const opens = '{[('.includes(previous.brackets.at(-1)?.token ?? ' ');
      const expected = Number(opens) - Number(line.shape === 'closer');
      if (Math.sign(line.indent - previous.indent) !== expected) surprises++;
      else if (expected !== 0) steps++;
    }
    previous = line;
  }
  return surprises < steps && surprises <= 1 + steps / 3;
}
