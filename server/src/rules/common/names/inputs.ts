// What an expression reads, as dotted paths, so that a keeper and an argument can be told to read the same thing.
import { unwrap } from '../../../rewrite/hcl-text';
import { entryNamed } from '../../../rewrite/rewrite';
import { referencesIn } from '../../../syntax/references';
import type { Expression, Node } from '../../../syntax/tree';
import { childrenOf } from '../../../syntax/walk';
import type { ResourceInstance } from '../../../instances/resource-instance';

/** Such as `var.pools.*.size`, where `*` is the instance's own key. */
export type InputPath = string;

export function covers(whole: InputPath, part: InputPath): boolean {
  return part === whole || part.startsWith(`${whole}.`);
}

export function overlap(a: InputPath, b: InputPath): boolean {
  return covers(a, b) || covers(b, a);
}

/** What a part of a resource reads. A local that reads something itself stands for that. */
export function inputsOf(resource: ResourceInstance, node: Node): InputPath[] {
  const { locals } = resource.module.definition;
  const forEach = resource.declaration.contents.attributes.get('for_each')?.node.value;
  const collection = (forEach && pathOf(forEach)) ?? 'each';
  const paths = new Set(pathsIn(node).map((path) => path.replace(/^each\.value(?=\.|$)/, `${collection}.*`)));
  const inputs: InputPath[] = [];
  for (const path of paths) {
    const [root, name = '', ...keys] = path.split('.');
    const written = root === 'local' ? partOf(locals.get(name)?.node.value, keys) : undefined;
    const behind = written ? pathsIn(written) : [];
    if (behind.length === 0) inputs.push(path);
    for (const each of behind) paths.add(each);
  }
  return inputs;
}

function partOf(written: Expression | undefined, [key, ...rest]: readonly string[]): Expression | undefined {
  if (!written || key === undefined) return written;
  const inner = unwrap(written);
  return inner.kind === 'object' ? partOf(entryNamed(inner, key)?.value, rest) : undefined;
}

function pathsIn(node: Node): InputPath[] {
  const free = new Set(referencesIn(node).map(({ names }) => names[0]));
  const collect = (part: Node): InputPath[] => {
    const path = pathOf(part);
    if (path === undefined) return childrenOf(part).flatMap(collect);
    const isConstant = isOwnKey(path) || !free.has(path.split('.')[0]);
    return [...(isConstant ? [] : [path]), ...(part.kind === 'call' ? part.args.slice(2).flatMap(collect) : [])];
  };
  return collect(node);
}

function isOwnKey(path: string | undefined): boolean {
  return path === 'each.key' || path === 'count.index';
}

function pathOf(node: Node): InputPath | undefined {
  const step = (from: Expression | undefined, key: Expression | undefined): InputPath | undefined => {
    const base = from && pathOf(from);
    const name = key?.kind === 'literal' ? String(key.value) : key && isOwnKey(pathOf(key)) ? '*' : undefined;
    return base && name !== undefined ? `${base}.${name}` : undefined;
  };
  switch (node.kind) {
    case 'identifier':
      return node.name;
    case 'member': {
      const base = pathOf(node.object);
      return base && `${base}.${node.name.text}`;
    }
    case 'index':
      return step(node.collection, node.key);
    case 'call':
      return node.name.text === 'lookup' ? step(node.args[0], node.args[1]) : undefined;
    default:
      return undefined;
  }
}
