import type { Expression } from '../syntax/tree';
import type { Call, ModuleInstance } from '../instances/module-instance';
import { keySuffix, type InstanceKey } from '../instances/repetition';
import type { ResourceInstance } from '../instances/resource-instance';

/** `module.eks["a"]` or `aws_eks_node_group.x[0]`: one part of an address. */
export interface Segment {
  readonly name: string;
  readonly key: InstanceKey;
}

export type Address = readonly Segment[];

export function printAddress(address: Address): string {
  return address.map(({ name, key }) => name + keySuffix(key)).join('.');
}

export function isModuleSegment({ name }: Segment): boolean {
  return name.startsWith('module.');
}

export function addressOfCall({ parent, declaration, key }: Call): Address {
  return [...addressOfModule(parent), { name: declaration.key, key }];
}

function addressOfModule(module: ModuleInstance): Address {
  return module.call ? addressOfCall(module.call) : [];
}

export function addressOf({ module, declaration, key }: ResourceInstance): Address {
  return [...addressOfModule(module), { name: declaration.key, key }];
}

/** An address as written in `moved`, `removed` or `import`. `keyOf` gives the value of a key that is no literal. */
export function parseAddress(expression: Expression, keyOf?: (key: Expression) => InstanceKey): Address | undefined {
  const parts: (string | { readonly key: InstanceKey })[] = [];
  let node = expression;
  while (node.kind !== 'identifier') {
    if (node.kind === 'member') {
      parts.unshift(node.name.text);
      node = node.object;
    } else if (node.kind === 'index') {
      const literal = node.key.kind === 'literal' ? node.key.value : undefined;
      parts.unshift({ key: typeof literal === 'string' || typeof literal === 'number' ? literal : keyOf?.(node.key) });
      node = node.collection;
    } else return undefined;
  }
  parts.unshift(node.name);

  const address: Segment[] = [];
  while (parts.length > 0) {
    const names = parts.splice(0, parts[0] === 'data' ? 3 : 2);
    if (names.length < 2 || !names.every((name) => typeof name === 'string')) return undefined;
    const [next] = parts;
    if (typeof next === 'object') parts.shift();
    address.push({ name: names.join('.'), key: typeof next === 'object' ? next.key : undefined });
  }
  return address;
}
