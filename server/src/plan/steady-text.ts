// Whether a piece of text, or a whole module's, gives the same result whenever what it refers to is the same.
import { sourcesOf } from '../values/unknown';
import { referencesIn } from '../syntax/references';
import type { Node } from '../syntax/tree';
import { textOf } from '../syntax/walk';
import type { Declared } from '../terraform/declarations';
import type { ModuleDefinition } from '../terraform/module-definition';
import type { ModuleInstance } from '../instances/module-instance';
import type { ModuleNode } from '../project/module-tree';
import { readsUnknownFiles } from './unseen-edits';

/** Functions whose result can change while the text and its references do not. */
const VOLATILE = /\b(?:\w*timestamp|uuid|bcrypt|file\w*|templatefile|templatestring)\s*\(/;

export interface Reads {
  readonly isVolatile: boolean;
  /** Distinct, as `var.x`, `data.a.b`, `module.m.output` or `each.value`. */
  readonly references: readonly { readonly key: string; readonly names: readonly string[] }[];
}

const readsByNode = new WeakMap<Node, Reads>();

export function readsOf({ file, node }: Declared<Node>): Reads {
  let reads = readsByNode.get(node);
  if (!reads) {
    const named = referencesIn(node).map(({ names }) =>
      names.slice(0, names[0] === 'data' || names[0] === 'module' ? 3 : 2),
    );
    const references = [...new Map(named.map((names) => [names.join('.'), names]))].map(([key, names]) => ({
      key,
      names,
    }));
    readsByNode.set(node, (reads = { isVolatile: VOLATILE.test(textOf(file, node)), references }));
  }
  return reads;
}

export function isSameText(before: Declared<Node> | undefined, after: Declared<Node> | undefined): boolean {
  if (!before || !after) return before === after;
  if (before.node === after.node) return true;
  return (
    before.file.format === after.file.format && textOf(before.file, before.node) === textOf(after.file, after.node)
  );
}

/** A description's since() answers by the release. */
export function isSameRelease({ description: before }: ModuleNode, { description: after }: ModuleNode): boolean {
  return before?.oldest === after?.oldest && before?.newest === after?.newest;
}

function isSameTree(before: ModuleNode, after: ModuleNode | undefined): boolean {
  if (!after || !isSameRelease(before, after) || before.children.size !== after.children.size) return false;
  const [earlier, later] = [before.definition, after.definition];
  if (later.damaged || earlier.folder !== later.folder || earlier.files.length !== later.files.length) return false;
  return (
    earlier.files.every((file, at) => file.text === later.files[at]?.text) &&
    [...before.children].every(([name, child]) => isSameTree(child, after.children.get(name)))
  );
}

const volatileLocals = new WeakMap<ModuleDefinition, readonly string[] | 'elsewhere too'>();

function volatileLocalsIn(definition: ModuleDefinition): readonly string[] | 'elsewhere too' {
  let names = volatileLocals.get(definition);
  if (!names) {
    const blocks = definition.files.flatMap((file) => file.body.blocks.map((node) => ({ file, node })));
    const isElsewhere = blocks.some((block) => block.node.type.text !== 'locals' && readsOf(block).isVolatile);
    names = isElsewhere
      ? 'elsewhere too'
      : [...definition.locals].flatMap(([name, local]) => (readsOf(local).isVolatile ? name : []));
    volatileLocals.set(definition, names);
  }
  return names;
}

/** The same text all the way down, which calls nothing impure and reads only files that have not changed. */
export function isSteadyModule(before: ModuleInstance, after: ModuleInstance): boolean {
  const [earlier, later] = [before.evaluation, after.evaluation];
  if (
    !isSameTree(before.node, after.node) ||
    earlier.options.environment.workspace !== later.options.environment.workspace
  )
    return false;
  let readsFiles = false;
  // The baseline's values are kept from one edit to the next, and evaluating them shows which files are read.
  for (const module of before.descendants()) {
    const names = volatileLocalsIn(module.definition);
    if (names === 'elsewhere too') return false;
    const sources = names.flatMap((name) => module.local(name) ?? []).flatMap(sourcesOf);
    if (sources.some((source) => source.cause.kind === 'impure' || readsUnknownFiles(source))) return false;
    readsFiles ||= names.length > 0;
  }
  return !readsFiles || [...earlier.filesRead].every(([path, text]) => later.readFile(path)?.text === text);
}
