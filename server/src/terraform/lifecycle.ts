import type { Expression } from '../syntax/tree';
import { cached } from '../text/caching';
import { AttributePath, pathsIgnoredBy, type PathStep } from './attribute-path';
import { literalFlag, type Declaration } from './declarations';

export type Ignoring = Pick<Lifecycle, 'ignores' | 'ignoredInside'>;

/** Whether an earlier `ignore_changes` hid an argument, or a part of it that the later one does not. */
export function wasIgnored(path: AttributePath, before: Ignoring, after: Ignoring): boolean {
  const isStillIgnored = (steps: readonly PathStep[]): boolean =>
    after.ignores(AttributePath.of(...path.steps, ...steps));
  return before.ignores(path) || !before.ignoredInside(path).every(isStillIgnored);
}

/** The constants of a resource's `lifecycle` block. */
export class Lifecycle {
  /** As written. `Dependencies.createsFirstBecauseOf` adds what it inherits, and what a description sets by release. */
  readonly createBeforeDestroy: boolean;
  readonly preventDestroy: boolean;
  /** `destroy = false`: the object is left running where it would be destroyed. */
  readonly forgets: boolean;
  readonly ignored: readonly AttributePath[];
  readonly replaceTriggeredBy: readonly Expression[];
  /** It has a precondition or a postcondition. */
  readonly hasConditions: boolean;
  /** It is half typed, so any of this may be incomplete. */
  readonly damaged: boolean;

  static readonly of = cached((declaration: Declaration): Lifecycle => new Lifecycle(declaration));

  private constructor({ lifecycle }: Declaration) {
    const triggers = lifecycle.attributes.get('replace_triggered_by')?.node.value;
    this.createBeforeDestroy = literalFlag(lifecycle, 'create_before_destroy') === true;
    this.preventDestroy = literalFlag(lifecycle, 'prevent_destroy') === true;
    this.forgets = literalFlag(lifecycle, 'destroy') === false;
    this.ignored = pathsIgnoredBy(lifecycle.attributes.get('ignore_changes')?.node.value);
    this.replaceTriggeredBy = triggers?.kind === 'tuple' ? triggers.items : triggers ? [triggers] : [];
    this.hasConditions =
      lifecycle.blocks.length > 0 || ['precondition', 'postcondition'].some((name) => lifecycle.attributes.has(name));
    this.damaged =
      lifecycle.damaged || [...lifecycle.attributes.values()].some(({ node }) => node.value.kind === 'invalid');
  }

  /** Whether `ignore_changes` covers all of an argument, by its own path or by that of a block around it. */
  ignores(path: AttributePath | string): boolean {
    if (this.ignored.length === 0) return false;
    const whole = typeof path === 'string' ? AttributePath.of(path) : path;
    return this.ignored.some((ignored) => ignored.contains(whole));
  }

  /** The keys and elements inside an argument that are ignored, each as the steps from the argument. */
  ignoredInside(path: AttributePath): (readonly PathStep[])[] {
    return this.ignored.map((each) => each.stepsBelow(path) ?? []).filter((steps) => steps.length > 0);
  }
}
