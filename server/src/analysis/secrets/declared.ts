// The expressions that a module's own text declares secret, whether or not anything evaluates them.
import type { ModuleNode } from '../../project/module-tree';
import { holdsSensitive, type ProviderFacts } from '../../providers/facts';
import type { Attribute, Block, Body, Node, SourceFile } from '../../syntax/tree';
import { calledName, childrenOf, itemsOf, spanText } from '../../syntax/walk';
import { contentsOf, generatedType, literalFlag, type Contents, type Declared } from '../../terraform/declarations';
import { cached } from '../../text/caching';

export const MARKINGS = ['sensitive', 'ephemeral'];

/** For a variable or an output. A flag that we cannot read is taken to be set. */
export function isMarked(contents: Contents | undefined): boolean {
  return MARKINGS.some((name) => contents?.attributes.has(name) && literalFlag(contents, name) !== false);
}

/** The argument of a `sensitive()` call comes as an attribute too, so that it can be evaluated like one. */
export function declaredSecrets(module: ModuleNode, facts: ProviderFacts): Declared<Attribute>[] {
  return module.definition.files.flatMap((file) => {
    const marked = file.body.blocks.flatMap((block) => markedArguments(file, block, module));
    return [...marked, ...secretsOfFile(facts)(file)].map((node) => ({ file, node }));
  });
}

/** Those that no other file has a say in, so that an edit looks again only at its own file. */
const secretsOfFile = cached((facts: ProviderFacts) =>
  cached((file: SourceFile) =>
    file.body.blocks.flatMap((block) => [...providersSecrets(block, facts), ...markedByCalls(file, block)]),
  ),
);

function providersSecrets({ type, labels: [label], body }: Block, facts: ProviderFacts): Attribute[] {
  const mode = type.text === 'resource' ? 'managed' : type.text === 'data' ? 'data' : undefined;
  return mode ? sensitiveIn(body, '', facts.sensitivePaths(mode, label?.text ?? '')) : [];
}

function markedArguments(file: SourceFile, block: Block, module: ModuleNode): Attribute[] {
  const { variables, outputs } = module.definition;
  const [{ attributes }, label] = [block.body, block.labels[0]?.text ?? ''];
  // An override file may add the mark, or take it away.
  const ifMarked = (merged: Contents | undefined, argument: string): Attribute[] =>
    isMarked(merged) || isMarked(contentsOf(file, block.body))
      ? attributes.filter(({ name }) => name.text === argument)
      : [];
  switch (block.type.text) {
    case 'variable':
      return ifMarked(variables.get(label)?.contents, 'default');
    case 'output':
      return ifMarked(outputs.get(label)?.contents, 'value');
    case 'module': {
      const inputs = module.children.get(label)?.definition.variables;
      return attributes.filter(({ name }) => isMarked(inputs?.get(name.text)?.contents));
    }
    default:
      return [];
  }
}

function sensitiveIn(body: Body, prefix: string, paths: readonly string[]): Attribute[] {
  if (paths.length === 0) return [];
  return itemsOf(body).flatMap((item) => {
    const path = prefix + (item.kind === 'block' ? generatedType(item) : item.name.text);
    if (!holdsSensitive(path, paths)) return [];
    if (item.kind === 'attribute') return item;
    const bodies = item.type.text === 'dynamic' ? item.body.blocks.map((content) => content.body) : [item.body];
    return bodies.flatMap((inner) => sensitiveIn(inner, `${path}.`, paths));
  });
}

function markedByCalls(file: SourceFile, block: Block): Attribute[] {
  if (!spanText(file, block).includes('sensitive')) return [];
  const found: Attribute[] = [];
  // A loop, since a long chain of operators is a tree too deep to recurse into.
  for (const pending: [Node, Attribute | undefined][] = [[block, undefined]]; pending.length > 0;) {
    const [node, outer] = pending.pop() as (typeof pending)[number];
    const holder = node.kind === 'attribute' ? node : outer;
    if (holder && node.kind === 'call' && calledName(node) === 'sensitive') {
      found.push(...node.args.map((value) => ({ ...holder, value })));
    } else for (const child of childrenOf(node)) pending.push([child, holder]);
  }
  return found;
}
