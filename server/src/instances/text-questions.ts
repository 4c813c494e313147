// What a module's text says under one name. Any revision can be asked, since a module is named by its address.
import type { Ask } from '../memo/footprint';
import { callsToGroupsIn, nodeAt, type ModuleNode } from '../project/module-tree';
import type { Node } from '../syntax/tree';
import { textOf } from '../syntax/walk';
import type { Address } from '../terraform/address';
import {
  CALL_META_ARGUMENTS,
  generatedType,
  META_ARGUMENTS,
  type Declaration,
  type Declared,
} from '../terraform/declarations';
import { resourcesOfType } from '../terraform/module-definition';
import { cached } from '../text/caching';
import type { Evaluation } from './evaluation';

export type Table = 'variables' | 'locals' | 'outputs' | 'providers' | 'resources' | 'calls';

/**
 * - `whole`: all of it. For a resource that leaves out the for_each, of which each instance reads its own element. For
 *   a call it leaves out the values of the inputs too.
 * - `header`: its meta-arguments, and for a call the module that it leads to.
 * - `names`: which arguments and nested blocks it has.
 * - `member`: one argument, or the nested blocks of one type.
 */
export type Aspect = 'whole' | 'header' | 'names' | { readonly member: string };

export function askText(module: Address, table: Table, name: string, aspect: Aspect): Ask<Evaluation> {
  return ({ project }) => {
    const node = nodeAt(project.tree, module);
    return node && textIn(node, table, name, aspect);
  };
}

export function askOutputNames(module: Address): Ask<Evaluation> {
  return ({ project }) => {
    const definition = nodeAt(project.tree, module)?.definition;
    return definition && [...definition.outputs.keys()].join();
  };
}

export function askCallsToGroups(module: Address): Ask<Evaluation> {
  return ({ project }) => {
    const node = nodeAt(project.tree, module);
    return node && callsToGroupsIn(node).join();
  };
}

/** The blocks of one type of resource: in one module, or without an address in all of them. */
export function askBlocksOfType(type: string, module?: Address): Ask<Evaluation> {
  return ({ project: { tree } }) =>
    (module ? [nodeAt(tree, module) ?? []].flat() : tree.nodes)
      .flatMap(({ address, definition }) => resourcesOfType(definition, type).map(({ key }) => address.qualify(key)))
      .join();
}

/** What the var files give a root variable. */
export function askInput(name: string): Ask<Evaluation> {
  return ({ inputs, opened }) => {
    const entry = inputs.entryFor(name) ?? 'absent';
    if (entry === 'doubtful') return undefined;
    return joined([String(opened.has(name)), typeof entry === 'string' ? entry : spelled(entry)]);
  };
}

function textIn(node: ModuleNode, table: Table, name: string, aspect: Aspect): string | undefined {
  const declared = node.definition[table].get(name);
  // In half-typed text, what looks absent may be there.
  if (!declared) return node.definition.damaged ? undefined : 'absent';
  if (!('contents' in declared)) return spelled(declared);
  if (declared.contents.damaged || declared.lifecycle.damaged) return undefined;
  if (typeof aspect === 'object') return joined(membersNamed(declared, aspect.member).map(spelled));
  const { header, names, all } = spellingsOf(declared);
  if (aspect === 'names') return names;
  if (table !== 'calls') return aspect === 'header' ? header : all();
  return joined([header, calleeOf(node, name), aspect === 'whole' ? names : '']);
}

function calleeOf({ children, unfollowed }: ModuleNode, call: string): string {
  const child = children.get(call);
  const { file, oldest, newest, doubt } = child?.description ?? {};
  return [unfollowed.get(call)?.reason, child?.definition.owner, file, oldest, newest, doubt].join();
}

function membersNamed({ contents }: Declaration, name: string): Declared<Node>[] {
  const blocks = contents.blocks.filter(({ node }) => generatedType(node) === name);
  return [contents.attributes.get(name) ?? [], blocks].flat();
}

const spellingsOf = cached((declaration: Declaration) => {
  const { attributes, blocks } = declaration.contents;
  const names = [...attributes.keys(), ...blocks.map(({ node }) => generatedType(node))];
  const spell = (wanted: readonly string[]): string | undefined =>
    joined([
      ...[...new Set(wanted)].flatMap((name) => {
        const isPerInstance = name === 'for_each' && 'mode' in declaration;
        return isPerInstance ? name : membersNamed(declaration, name).map(spelled);
      }),
      // An override file sets these one by one.
      ...[...declaration.lifecycle.attributes.values()].map(spelled),
    ]);
  let all: string | undefined;
  return {
    header: spell(names.filter(isMetaArgument(declaration))),
    names: names.join(),
    all: (): string | undefined => (all ??= spell(names)),
  };
});

function isMetaArgument(declaration: Declaration): (name: string) => boolean {
  const isCall = declaration.node.type.text === 'module';
  return (name) => (isCall ? name === 'lifecycle' || CALL_META_ARGUMENTS.includes(name) : META_ARGUMENTS.has(name));
}

/** The same text may be read otherwise where the parser had to recover. */
function spelled({ file, node }: Declared<Node>): string | undefined {
  const isBroken = file.errors.some(({ start, end }) => start <= node.end && node.start <= end);
  return isBroken ? undefined : file.format + textOf(file, node);
}

function joined(texts: readonly (string | undefined)[]): string | undefined {
  return texts.includes(undefined) ? undefined : texts.join();
}
