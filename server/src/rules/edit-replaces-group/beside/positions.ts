// A new key moves the groups after it up by one. The plan shows that for a resource, but not for an output or for a
// module that we cannot see.
import { CallInstance } from '../../../instances/call-instance';
import type { Node } from '../../../syntax/tree';
import { calledName, nodesAt, unwrap } from '../../../syntax/walk';
import { isUsersFile } from '../../../terraform/problem';
import { usesOf, type Use } from '../../../terraform/uses';
import { levelsOf, moduleAround, type Side } from './pieces';

/** Whether the user's text picks one of an entry's groups by its position. */
export function isPickedByPosition({ node, group }: Side): boolean {
  if (node.kind !== 'object-item') return false;
  return levelsOf(group).some((level) => {
    const { definition } = moduleAround(level);
    const isKeyed = typeof level.key === 'string' || level instanceof CallInstance;
    return (
      isKeyed && isUsersFile(level.declaration.file) && usesOf(definition, level.declaration.key).some(isPositional)
    );
  });
}

function isPositional({ file, node, member }: Use): boolean {
  // Of a module's outputs, only those that say so are known to list its groups.
  if (member !== undefined && !/group|pool|asg/.test(member)) return false;
  const around = nodesAt(file.body, node.start);
  const isOneEntry = around.some((each) => each.kind === 'index' && each.collection === node);
  return around
    .flatMap((each) => listPickedFrom(each) ?? [])
    .some((list) => list === node || (!isOneEntry && ['call', 'for', 'splat'].includes(list.kind)));
}

function listPickedFrom(node: Node): Node | undefined {
  if (node.kind === 'call') return calledName(node) === 'element' && node.args[0] ? unwrap(node.args[0]) : undefined;
  const isNumbered = node.kind === 'index' && node.key.kind === 'literal' && typeof node.key.value !== 'string';
  return isNumbered ? unwrap(node.collection) : undefined;
}
