import type { Expression } from '../syntax/tree';
import { literalString, type Declaration } from './declarations';

const lifecycles = new WeakMap<Declaration, Lifecycle>();

/** A resource's `lifecycle` block, which holds only constants. */
export class Lifecycle {
  /** Its own setting. Dependencies.createsFirstBecauseOf tells whether it inherits one. */
  readonly createBeforeDestroy: boolean;
  readonly preventDestroy: boolean;
  /** Dotted paths without list indexes, such as `scaling_config.desired_size` or `tags.Name`. */
  readonly ignored: readonly string[] | 'all';
  readonly replaceTriggeredBy: readonly Expression[];
  /** It is half typed, so any of this may be incomplete. */
  readonly damaged: boolean;

  static of(declaration: Declaration): Lifecycle {
    let lifecycle = lifecycles.get(declaration);
    if (!lifecycle) lifecycles.set(declaration, (lifecycle = new Lifecycle(declaration)));
    return lifecycle;
  }

  private constructor({ lifecycle }: Declaration) {
    const written = (name: string): Expression | undefined => lifecycle.attributes.get(name)?.node.value;
    const itemsOf = (list: Expression | undefined): readonly Expression[] => (list?.kind === 'tuple' ? list.items : []);
    const ignoreChanges = written('ignore_changes');
    const paths = itemsOf(ignoreChanges).map(pathOf);
    this.createBeforeDestroy = literalString(lifecycle, 'create_before_destroy') === 'true';
    this.preventDestroy = literalString(lifecycle, 'prevent_destroy') === 'true';
    this.ignored = (ignoreChanges && pathOf(ignoreChanges) === 'all') || paths.includes('*') ? 'all' : paths;
    this.replaceTriggeredBy = itemsOf(written('replace_triggered_by'));
    this.damaged =
      lifecycle.damaged || [...lifecycle.attributes.values()].some(({ node }) => node.value.kind === 'invalid');
  }

  /** Whether `ignore_changes` covers an argument, by its own path or by that of a block around it. */
  ignores(path: string): boolean {
    if (this.ignored === 'all') return true;
    if (this.ignored.length === 0) return false;
    const plain = withoutIndexes(path);
    return this.ignored.some((ignored) => plain === ignored || plain.startsWith(`${ignored}.`));
  }
}

function withoutIndexes(path: string): string {
  return path.replace(/\[\d+\]|\.\d+(?=\.|$)/g, '');
}

function pathOf(reference: Expression): string {
  switch (reference.kind) {
    case 'identifier':
      return reference.name;
    case 'member':
      return `${pathOf(reference.object)}.${reference.name.text}`;
    case 'index': {
      const key = reference.key.kind === 'literal' ? reference.key.value : undefined;
      return typeof key === 'string' ? `${pathOf(reference.collection)}.${key}` : pathOf(reference.collection);
    }
    case 'literal':
      // Terraform 0.11 quoted these, and later releases still take that.
      return withoutIndexes(String(reference.value));
    default:
      return '';
  }
}
