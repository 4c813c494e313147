// Whether a piece of text, or a whole module's, gives the same result whenever what it refers to is the same.
import { FUNCTIONS } from '../expressions/functions';
import { IMPURE } from '../expressions/functions/impure';
import type { ModuleInstance } from '../instances/module-instance';
import type { ModuleNode, ModuleTree } from '../project/module-tree';
import type { Node, SourceFile } from '../syntax/tree';
import { functionsCalledIn, textOf } from '../syntax/walk';
import type { Declared } from '../terraform/declarations';
import type { ModuleDefinition } from '../terraform/module-definition';
import { sourcesOf } from '../values/unknown';

/** Whether a node calls a function whose result can change while the text and its references do not. */
export function isVolatile(node: Node): boolean {
  for (const name of functionsCalledIn(node)) if (mayBeUnstable(name) || FUNCTIONS.get(name)?.pathsRead) return true;
  return false;
}

/** A template may call an impure function in its turn. */
function mayBeUnstable(name: string): boolean {
  return Object.hasOwn(IMPURE, name) || name === 'templatefile' || name === 'templatestring';
}

const unstableFiles = new WeakMap<SourceFile, boolean>();

/** False where no value can differ from one plan to the next, which spares evaluating every argument to find one. */
export function mayCallImpureFunction({ nodes }: ModuleTree): boolean {
  const callsOne = (file: SourceFile): boolean => {
    if (!unstableFiles.has(file))
      unstableFiles.set(
        file,
        file.body.blocks.some((block) => [...functionsCalledIn(block)].some(mayBeUnstable)),
      );
    return unstableFiles.get(file) === true;
  };
  return nodes.some(({ definition }) => definition.owner !== 'described' && definition.files.some(callsOne));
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
    const isElsewhere = blocks.some((block) => block.node.type.text !== 'locals' && isVolatile(block.node));
    names = isElsewhere
      ? 'elsewhere too'
      : [...definition.locals].flatMap(([name, local]) => (isVolatile(local.node) ? name : []));
    volatileLocals.set(definition, names);
  }
  return names;
}

/** The same text all the way down, which calls nothing impure and reads only files that have not changed. */
export function isSteadyModule(before: ModuleInstance, after: ModuleInstance): boolean {
  const [earlier, later] = [before.evaluation, after.evaluation];
  if (!isSameTree(before.node, after.node) || earlier.environment.workspace !== later.environment.workspace)
    return false;
  let readsFiles = false;
  // The baseline's values are kept from one edit to the next, and evaluating them shows which files are read.
  for (const module of before.descendants()) {
    const names = volatileLocalsIn(module.definition);
    if (names === 'elsewhere too') return false;
    const sources = names.flatMap((name) => module.local(name) ?? []).flatMap(sourcesOf);
    if (sources.some((source) => source.cause.kind === 'impure')) return false;
    readsFiles ||= names.length > 0;
  }
  return !readsFiles || earlier.files.agreesWith(later.files);
}
