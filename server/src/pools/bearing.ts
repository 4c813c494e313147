// Which modules of a tree matter to its node groups.
import { Dependencies } from '../project/dependencies';
import { callersOf, type ModuleNode, type ModuleTree } from '../project/module-tree';
import { groupHoldersIn } from './group-inputs';
import { soundsLikeGroupCall } from './opaque-modules';

/** It is the description of a network from which some group takes a value. */
export function isNetworkOfGroups(tree: ModuleTree, node: ModuleNode): boolean {
  return node.description?.isNetwork === true && bearsOnGroups(tree, node);
}

/** It holds node groups, may hold some that we cannot see, or gives a value to any such. */
export function bearsOnGroups(tree: ModuleTree, node: ModuleNode): boolean {
  if (node.leadsToGroups || (node.caller && soundsLikeGroupCall(node.caller.node, node.caller.call))) return true;
  return tree.nodes.some((holder) =>
    groupHoldersIn(holder).some((group) =>
      [holder, ...Dependencies.of(tree).modulesBehind(holder, group)].some((each) => callersOf(each).includes(node)),
    ),
  );
}
