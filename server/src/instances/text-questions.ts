// What a module's text says under one name. Any revision can be asked, since a module is named by its address.
import type { Ask } from '../memo/footprint';
import { blocksOfTypeIn, callsToGroupsIn, nodeAt, type ModuleNode } from '../project/module-tree';
import { isSupplied } from '../project/supplied';
import { meet } from '../syntax/spans';
import type { Node } from '../syntax/tree';
import { spanText } from '../syntax/walk';
import type { Address } from '../terraform/address';
import {
  CALL_META_ARGUMENTS,
  contentsOf,
  generatedType,
  META_ARGUMENTS,
  namesIn,
  type Declaration,
  type Declared,
} from '../terraform/declarations';
import { cached } from '../text/caching';
import { fingerprintOf } from '../values/fingerprint';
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
    blocksOfTypeIn(module ? [nodeAt(tree, module) ?? []].flat() : tree.nodes, type).join();
}

/** What the var files give a root variable. */
export function askInput(name: string): Ask<Evaluation> {
  return ({ inputs, opened }) => {
    const entry = inputs.entryFor(name) ?? 'absent';
    if (entry === 'doubtful') return undefined;
    return joined([String(opened.has(name)), typeof entry === 'string' ? entry : spelled(entry)]);
  };
}

/** Each instance observes its own element of this instead. */
const PER_INSTANCE = 'for_each';

/** The `whole` aspect settles every other, except a call's inputs and what is observed for each instance. */
export function isWithinWhole(table: Table, aspect: Aspect): boolean {
  return typeof aspect === 'object' ? table !== 'calls' && aspect.member !== PER_INSTANCE : aspect !== 'whole';
}

function textIn(node: ModuleNode, table: Table, name: string, aspect: Aspect): string | undefined {
  const declared = node.definition[table].get(name);
  // In half-typed text, what a reference names may be there after all. A missing provider block is never guessed at.
  if (!declared) return node.definition.damaged && table !== 'providers' ? undefined : 'absent';
  if (!('contents' in declared)) return spelled(declared);
  if (declared.contents.damaged || declared.lifecycle.damaged) return undefined;
  if (typeof aspect === 'object') return spelledMember(declared, aspect.member);
  if (aspect === 'names') return namesIn(declared.contents).join();
  if (table !== 'calls') return aspect === 'header' ? spelledHeader(declared).text : spelledWhole(declared).text;
  return joined([
    spelledHeader(declared).text,
    calleeOf(node, name),
    aspect === 'whole' ? namesIn(declared.contents).join() : '',
  ]);
}

function calleeOf({ children, unfollowed }: ModuleNode, call: string): string {
  const child = children.get(call);
  const { release, basis, wanted } = child?.description ?? {};
  // Which files a description has goes by the inputs that the call sets.
  const files = child?.description && child.definition.files.map(({ path }) => path);
  return [unfollowed.get(call)?.reason, child?.definition.owner, files, release, basis, wanted].join();
}

function spelledMember({ contents: { attributes, blocks } }: Declaration, name: string): string | undefined {
  const attribute = attributes.get(name);
  let text = attribute ? spelled(attribute) : '';
  for (const block of blocks) if (generatedType(block.node) === name) text = joined([text, spelled(block)]);
  return text;
}

const spelledHeader = cached((declaration: Declaration) => {
  const isCall = declaration.node.type.text === 'module';
  const isMeta = (name: string): boolean => (isCall ? CALL_META_ARGUMENTS.includes(name) : META_ARGUMENTS.has(name));
  return { text: spelledParts(declaration, namesIn(declaration.contents).filter(isMeta)) };
});

const spelledWhole = cached((declaration: Declaration) => {
  const { file, node, contents } = declaration;
  // Unless an override file has a part in it.
  const isOnePiece = contents === contentsOf(file, node.body) && !contents.attributes.has(PER_INSTANCE);
  return { text: isOnePiece ? spelled(declaration) : spelledParts(declaration, namesIn(declaration.contents)) };
});

function spelledParts(declaration: Declaration, names: readonly string[]): string | undefined {
  const isPerInstance = (name: string): boolean => name === PER_INSTANCE && 'mode' in declaration;
  return joined([
    ...names.map((name) => (isPerInstance(name) ? name : spelledMember(declaration, name))),
    // An override file sets these one by one.
    ...[...declaration.lifecycle.attributes.values()].map(spelled),
  ]);
}

/** The same text may be read otherwise where the parser had to recover. */
function spelled(declared: Declared<Node>): string | undefined {
  if (isSupplied(declared)) return joined([fingerprintOf(declared.value)?.toString(), String(declared.isText)]);
  const { file, node } = declared;
  for (const error of file.errors) if (meet(error, node)) return undefined;
  // `terraform fmt` moves every `=` of a block when it gains a longer name.
  return node.kind === 'attribute' ? `${node.name.text}=${spanText(file, node.value)}` : spanText(file, node);
}

function joined(texts: readonly (string | undefined)[]): string | undefined {
  return texts.includes(undefined) ? undefined : texts.join();
}
