// What the text alone shows of a module's node groups. Where it cannot be followed, names have to do.
import { Dependencies } from '../project/dependencies';
import type { Loader } from '../project/loader';
import { rootModuleOf, unitCallOf, type ModuleNode, type ModuleTree } from '../project/module-tree';
import { folderRoot } from '../project/root';
import type { SourceFile } from '../syntax/tree';
import { UNIT_CALL } from '../terraform/address';
import { inputsOf, type CallDeclaration, type ResourceDeclaration } from '../terraform/declarations';
import { referencesIn } from '../terraform/reference';
import { cached } from '../text/caching';
import { treeOf } from './configuration';
import { poolsDeclaredIn } from './kinds';
import { hiddenGroupCallsIn } from './opaque-modules';

export function mayHoldGroups(tree: ModuleTree): boolean {
  return tree.root.leadsToGroups || tree.nodes.some((node) => groupHoldersIn(node).length > 0);
}

/** Those that a root declares or uses, as the declarations may be generated. Of a unit's unread source, those that it is given. */
export function variablesOf(tree: ModuleTree): Set<string> {
  const { variables, files } = rootModuleOf(tree).definition;
  const unit = unitCallOf(tree);
  if (unit && tree.root.unfollowed.has(unit.name)) return new Set(inputsOf(unit).map(([name]) => name));
  const suspects = files.filter((file) => variablesMentionedIn(file).some((name) => !variables.has(name)));
  const used = suspects.flatMap(({ body }) => body.blocks.flatMap(referencesIn)).filter(({ kind }) => kind === 'var');
  return new Set([...variables.keys(), ...used.map(({ name }) => name)]);
}

/** In comments too. It spares each keystroke a walk through the whole of its file. */
const variablesMentionedIn = cached(({ text }: SourceFile) => [
  ...new Set(Array.from(text.matchAll(/\bvar\.([\w-]+)/g), ([, name = '']) => name)),
]);

/** The root's variables on which a group depends, however indirectly, and whether or not a file sets them. */
export function variablesBehindGroups(tree: ModuleTree): Set<string> {
  if (tree.root.unfollowed.has(UNIT_CALL.name)) return variablesOf(tree);
  const graph = Dependencies.of(tree);
  return new Set(
    tree.nodes.flatMap((node) => groupHoldersIn(node).flatMap((each) => graph.variablesBehind(node, each))),
  );
}

/** The same for the module in a folder. Undefined when it holds no group. */
export function variablesBehindGroupsIn(loader: Loader, folder: string): Set<string> | undefined {
  const definition = loader.module(folder);
  const tree = definition && treeOf(folderRoot(loader, definition));
  return tree && mayHoldGroups(tree) ? variablesBehindGroups(tree) : undefined;
}

/** The groups, and the calls that cannot be followed and sound like some. */
export function groupHoldersIn(node: ModuleNode): (ResourceDeclaration | CallDeclaration)[] {
  return [...poolsDeclaredIn(node), ...hiddenGroupCallsIn(node)];
}
