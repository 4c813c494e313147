import { unquoted } from '../syntax/fragments';
import { isIdentifier } from '../syntax/native/characters';
import type { Expression } from '../syntax/tree';

/** A name, a map's key or a list's index. */
export type PathStep = string | number;

/** The way from a resource to something inside it, such as `scaling_config[0].desired_size` or `tags["a.b"]`. */
export class AttributePath {
  static readonly EMPTY = new AttributePath([]);

  private constructor(readonly steps: readonly PathStep[]) {}

  static of(...steps: PathStep[]): AttributePath {
    return new AttributePath(steps);
  }

  /** As written in `ignore_changes`. Undefined for anything but names and literal keys. */
  static parse(expression: Expression): AttributePath | undefined {
    const steps = stepsOf(expression)?.map(({ name, index }) => (index?.kind === 'literal' ? index.value : name));
    return steps?.every((step) => typeof step === 'string' || typeof step === 'number')
      ? new AttributePath(steps)
      : undefined;
  }

  child(...steps: PathStep[]): AttributePath {
    return new AttributePath([...this.steps, ...steps]);
  }

  /** The resource's own argument or block that it starts with. */
  get top(): string {
    return String(this.steps[0] ?? '');
  }

  /** Without indexes, as the provider's facts and our reports name an argument: `scaling_config.desired_size`. */
  get dotted(): string {
    return this.steps.filter((step) => typeof step === 'string').join('.');
  }

  /** Whether it is the other path, or leads to something around it. A block's index may be left out of either. */
  contains(other: AttributePath): boolean {
    return other.stepsBelow(this) !== undefined;
  }

  overlaps(other: AttributePath): boolean {
    return this.contains(other) || other.contains(this);
  }

  /** What is left of this path below another; undefined if it does not lead through that one. */
  stepsBelow(outer: AttributePath): readonly PathStep[] | undefined {
    let at = 0;
    for (const step of outer.steps) {
      if (typeof step === 'string' && typeof this.steps[at] === 'number') at++;
      if (step === 0 && typeof this.steps[at] === 'string') continue;
      if (this.steps[at++] !== step) return undefined;
    }
    return this.steps.slice(at);
  }

  toString(): string {
    return this.steps
      .map((step, at) => {
        if (typeof step === 'number' || !isIdentifier(step)) return `[${JSON.stringify(step)}]`;
        return at === 0 ? step : `.${step}`;
      })
      .join('');
  }
}

/** For paths as text, such as `a.b` or `var.a[0]`. A path is within itself. */
export function isWithinDotted(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);
}

/** The first name of such a path. */
export function topOfDotted(path: string): string {
  return path.split(/[.[]/, 1)[0] ?? '';
}

/** One step of a chain such as `a.b[0]`: a name, or an index. */
export interface WrittenStep {
  readonly name?: string;
  readonly index?: Expression;
  /** The chain up to and with this step. */
  readonly node: Expression;
}

/** Undefined unless the expression is a name followed only by members and indexes. */
export function stepsOf(node: Expression): WrittenStep[] | undefined {
  if (node.kind === 'identifier') return [{ name: node.name, node }];
  if (node.kind === 'member') return stepsOf(node.object)?.concat({ name: node.name.text, node });
  return node.kind === 'index' ? stepsOf(node.collection)?.concat({ index: node.key, node }) : undefined;
}

/** The keyword. In a list, `all` is a name like any other. */
export function isIgnoreAll(written: Expression | undefined): boolean {
  return written?.kind === 'identifier' && written.name === 'all';
}

/** What the value of `ignore_changes` names. Everything is the empty path, which contains every other. */
export function pathsIgnoredBy(list: Expression | undefined): AttributePath[] {
  if (isIgnoreAll(list)) return [AttributePath.EMPTY];
  return (list?.kind === 'tuple' ? list.items : []).flatMap((item) =>
    // Only an old Terraform takes "*", and there it means everything.
    item.kind === 'literal' && item.value === '*' ? AttributePath.EMPTY : (AttributePath.parse(unquoted(item)) ?? []),
  );
}
