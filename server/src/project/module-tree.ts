import { Address, printName, UNIT_CALL } from '../terraform/address';
import type { CallDeclaration, ResourceDeclaration } from '../terraform/declarations';
import { resourcesOfType, type ModuleDefinition } from '../terraform/module-definition';
import { isUsersFile, type Place, type Problem } from '../terraform/problem';
import { LIMITS } from './limits';
import type { Forms, HowFound, ModuleResolver, Resolved, Unresolved } from './module-resolver';

/** A module as reached by one route of calls, before `count` and `for_each` multiply it. */
export interface ModuleNode extends Resolved {
  /** Without keys. */
  readonly address: Address;
  readonly caller: { readonly node: ModuleNode; readonly call: CallDeclaration } | undefined;
  /** By the call's name. Each call is in one of these two. */
  readonly children: ReadonlyMap<string, ModuleNode>;
  readonly unfollowed: ReadonlyMap<string, Unresolved>;
  /** It, or a module below it, declares a node group. */
  readonly leadsToGroups: boolean;
  /** Itself, its group declarations, and the same for the modules below: what each instance of it multiplies. */
  readonly weight: number;
}

/** What is known of a module before its calls are followed. */
export type UnfinishedNode = Resolved & Pick<ModuleNode, 'caller'>;

export interface ModuleTree {
  readonly root: ModuleNode;
  /** Parents before their children. */
  readonly nodes: readonly ModuleNode[];
  readonly problems: readonly Problem[];
  /** The folders and files that were looked at, present or not. */
  readonly pathsRead: ReadonlySet<string>;
}

/** Follows every call below a root module. */
export function buildModuleTree(
  definition: ModuleDefinition,
  resolver: ModuleResolver,
  groupsDeclaredIn: (module: UnfinishedNode) => readonly ResourceDeclaration[],
): ModuleTree {
  const nodes: ModuleNode[] = [];
  const problems: Problem[] = [];

  function grow(target: Resolved, caller: ModuleNode['caller']): ModuleNode {
    const [children, unfollowed] = [new Map<string, ModuleNode>(), new Map<string, Unresolved>()];
    const address = caller ? caller.node.address.child(caller.call) : Address.ROOT;
    const groups = groupsDeclaredIn({ ...target, caller }).length;
    const node = { ...target, address, caller, children, unfollowed, leadsToGroups: groups > 0, weight: 1 + groups };
    nodes.push(node);
    for (const call of target.definition.calls.values()) {
      const found = resolver.resolve(
        target,
        call,
        address.segments.map(({ name }) => name),
      );
      const callee = 'reason' in found ? found : (whyNotFollowed(node, call, found.definition) ?? found);
      if ('reason' in callee) {
        unfollowed.set(call.name, { ...callee, sources: found.sources });
        if (callee.problem) problems.push({ ...placeOfCall(node, call, callee), ...callee.problem });
        continue;
      }
      const child = grow(callee, { node, call });
      children.set(call.name, child);
      node.leadsToGroups ||= child.leadsToGroups;
      node.weight += child.weight;
    }
    return node;
  }

  function whyNotFollowed(from: ModuleNode, call: CallDeclaration, callee: ModuleDefinition): Unresolved | undefined {
    if (
      callersOf(from).some(
        ({ definition: { folder, calls } }) => folder === callee.folder && !calls.has(UNIT_CALL.name),
      )
    ) {
      const message = `${call.key} calls a module that leads back to it, so the call is not followed.`;
      return { reason: 'circular', problem: { kind: 'module', message } };
    }
    if (from.address.segments.length >= LIMITS.moduleDepth)
      return pastLimit(`${call.key} is not followed: modules nest more than ${LIMITS.moduleDepth} deep.`);
    if (nodes.length <= LIMITS.moduleCalls) return undefined;
    if (problems.some(({ kind }) => kind === 'limit')) return { reason: 'past-limit' };
    const limit = LIMITS.moduleCalls.toLocaleString('en-US');
    return pastLimit(`This root makes more than ${limit} module calls; the rest are not followed.`);
  }

  const root = grow({ definition, description: undefined }, undefined);
  const ofFiles = [...new Set(nodes.map((node) => node.definition))].flatMap((each) => each.problems);
  return {
    root,
    nodes,
    problems: [...ofFiles, ...resolver.problems, ...problems],
    pathsRead: new Set([definition.folder, ...resolver.pathsRead]),
  };
}

/** The module that Terraform is run on. For a Terragrunt unit that can be followed, it is the source. */
export function rootModuleOf({ root }: ModuleTree): ModuleNode {
  return root.children.get(UNIT_CALL.name) ?? root;
}

/** The call of a Terragrunt unit's source. Undefined for any other root. */
export function unitCallOf({ root }: ModuleTree): CallDeclaration | undefined {
  return root.definition.calls.get(UNIT_CALL.name);
}

/** An address as Terraform has it, in a tree that may start with the call of a unit. */
export function addressIn(tree: ModuleTree, address: Address): Address {
  return unitCallOf(tree) ? Address.of([{ ...UNIT_CALL, key: undefined }, ...address.segments]) : address;
}

/** How the module of a call was looked for, whether or not it is followed. */
export function lookupOf(from: ModuleNode, { name }: Pick<CallDeclaration, 'name'>): HowFound {
  return from.children.get(name) ?? from.unfollowed.get(name) ?? {};
}

/** The module itself, then each one above it. */
export function callersOf(node: ModuleNode): ModuleNode[] {
  return [node, ...(node.caller ? callersOf(node.caller.node) : [])];
}

/** The nearest call in the user's own text: this one, or one on the way to it. */
export function usersCallAbove(from: ModuleNode, call?: CallDeclaration): CallDeclaration | undefined {
  return [call, ...callersOf(from).map(({ caller }) => caller?.call)].find((each) => each && isUsersFile(each.file));
}

/** The same for a module of either revision, in the present text. */
export function presentCallAbove(present: ModuleTree, from: ModuleNode, name = ''): CallDeclaration | undefined {
  const [nearest] = callersOf(from).flatMap(({ address }) => nodeAt(present, address) ?? []);
  return nearest && usersCallAbove(nearest, nodeAt(present, from.address)?.definition.calls.get(name));
}

/** The modules that declare a resource of one of the types, and all those above them. */
export function modulesLeadingTo({ nodes }: ModuleTree, types: readonly string[]): Set<ModuleNode> {
  const holds = ({ definition }: ModuleNode): boolean =>
    types.some((type) => resourcesOfType(definition, type).length > 0);
  return new Set(nodes.filter(holds).flatMap(callersOf));
}

export function formsIn({ nodes }: ModuleTree): Forms {
  return new Map(nodes.flatMap(({ key, description }) => (key ? [[key, description ? 'description' : 'source']] : [])));
}

/** The modules that are read from source now, and of which the baseline has only a description. Undefined if none is. */
export function formsToGiveWayTo(present: ModuleTree, earlier: ModuleTree): Forms | undefined {
  const own = formsIn(present);
  const differing = [...formsIn(earlier)].filter(([key, form]) => form === 'description' && own.get(key) === 'source');
  return differing.length > 0 ? new Map(differing) : undefined;
}

export function blocksOfTypeIn(nodes: readonly ModuleNode[], type: string): Address[] {
  return nodes.flatMap(({ address, definition }) =>
    resourcesOfType(definition, type).map((each) => address.child(each)),
  );
}

/** The names of the calls that lead to node groups. */
export function callsToGroupsIn({ children }: ModuleNode): string[] {
  return [...children].flatMap(([name, { leadsToGroups }]) => (leadsToGroups ? name : []));
}

/** The module at an address, whatever its keys. */
export function nodeAt({ root }: ModuleTree, module: Address): ModuleNode | undefined {
  return module.segments.reduce<ModuleNode | undefined>((node, { name }) => node?.children.get(name), root);
}

/** The resource or call at an address, whatever its keys. */
export function blockAt(
  tree: ModuleTree,
  { parent, last }: Address,
): { readonly module: ModuleNode; readonly declaration: ResourceDeclaration | CallDeclaration } | undefined {
  const module = nodeAt(tree, parent);
  const { calls, resources } = module?.definition ?? {};
  const declaration = last && (last.mode === 'module' ? calls?.get(last.name) : resources?.get(printName(last)));
  return module && declaration && { module, declaration };
}

function pastLimit(message: string): Unresolved {
  return { reason: 'past-limit', problem: { kind: 'limit', message } };
}

/** A problem inside an installed module is reported on the user's call that leads to it. */
function placeOfCall(from: ModuleNode, written: CallDeclaration, why: Unresolved): Place {
  const call = usersCallAbove(from, written) ?? written;
  const { attributes } = call.contents;
  const blamed = (why.reason === 'unknown-release' ? attributes.get('version') : undefined) ?? attributes.get('source');
  return { file: blamed?.file ?? call.file, span: blamed?.node.value ?? call.node.type };
}
