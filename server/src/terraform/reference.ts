import { traversalsIn } from '../syntax/references';
import type { Expression, Node } from '../syntax/tree';
import { cached } from '../text/caching';
import { localNameIn, namesNeededAfter, printName } from './address';

const NAMED_KINDS = ['var', 'local', 'path', 'terraform', 'each', 'count', 'self'] as const;

/** What an expression names in its module. */
export interface Reference {
  /** `other` is a bare name, or an ephemeral resource. */
  readonly kind: (typeof NAMED_KINDS)[number] | 'module' | 'resource' | 'other';
  /** The variable's, local's, call's or resource's own name. */
  readonly name: string;
  /** Its declaration's key: `var.x`, `module.x`, `TYPE.NAME` or `data.TYPE.NAME`. */
  readonly key: string;
  /** The name that follows it, such as a module's output. */
  readonly member: string | undefined;
}

export interface WrittenReference extends Reference {
  /** The reference, with the names that follow it. */
  readonly node: Expression;
}

export function referenceTo(names: readonly string[]): Reference {
  const [written = '', name = ''] = names;
  const length = namesNeededAfter(written);
  const member = names[length];
  const kind = NAMED_KINDS.find((each) => each === (written === 'tofu' ? 'terraform' : written));
  if (kind && name) return { kind, name, key: `${kind}.${name}`, member };
  const local = localNameIn(names)?.name;
  if (!local) return { kind: 'other', name: written, key: names.slice(0, length).join('.'), member };
  return { kind: local.mode === 'module' ? 'module' : 'resource', name: local.name, key: printName(local), member };
}

/** In the order written. Names bound by a `for` or a `dynamic` block inside the node are left out. */
export const referencesIn = cached((node: Node): readonly WrittenReference[] =>
  traversalsIn(node).map((each) => ({ ...referenceTo(each.names), node: each.node })),
);
