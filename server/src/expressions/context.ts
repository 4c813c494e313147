import type { SourceFile } from '../syntax/tree';
import type { Budget } from './budget';
import type { Site } from '../values/trace';
import type { Unknown, Value } from '../values/value';

/** What an expression can ask of the module around it. */
export interface Scope {
  readonly budget: Budget;
  /** For text of our own that never relies on one branch of a conditional converting the other. */
  readonly skipsUntakenBranches?: boolean;
  /** The value of `var.x`, `local.x`, `module.x`, `TYPE.NAME`, `path.module` (two names) or `data.TYPE.NAME` (three). */
  resolve(names: readonly string[]): Value;
  /** A file for `file()` and its kin: null when it is certainly absent, undefined when it may not or cannot be read. */
  readFile(path: string): { readonly path: string; readonly text: string } | null | undefined;
  /** A function of the scope's own, tried before Terraform's. */
  ownFunction?(name: string, args: readonly Value[], site: Site): Value | undefined;
}

/** A name bound by `for`, `dynamic`, `count` or `for_each`. */
export interface Binding {
  readonly name: string;
  readonly value: Value;
  readonly outer: Binding | undefined;
}

export interface Context {
  readonly scope: Scope;
  readonly file: SourceFile;
  readonly bindings?: Binding | undefined;
  /** Inside `try` and `can`: collects an unknown boolean, true on success, for each operation that may fail. */
  readonly risks?: Unknown[] | undefined;
}

export function bind(context: Context, name: string, value: Value): Context {
  const { scope, file, risks } = context;
  return { scope, file, bindings: { name, value, outer: context.bindings }, risks };
}

export function boundValue(context: Context, name: string): Value | undefined {
  for (let binding = context.bindings; binding; binding = binding.outer) {
    if (binding.name === name) return binding.value;
  }
  return undefined;
}
