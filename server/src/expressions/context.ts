import type { Node, SourceFile } from '../syntax/tree';
import type { Address } from '../terraform/address';
import type { Reference } from '../terraform/reference';
import type { Binding, Site } from '../values/trace';
import type { Unknown, Value } from '../values/value';
import type { Budget } from './budget';

/** What an expression can ask of the module around it. */
export interface Scope {
  readonly address: Address;
  readonly budget: Budget;
  readonly files: ReadableFiles;
  /** For text of our own that never relies on one branch of a conditional converting the other. */
  readonly skipsUntakenBranches?: boolean;
  /** For text that Terraform does not evaluate, where a branch has no mark to lend. */
  readonly lendsNoMarks?: boolean;
  resolve(reference: Reference): Value;
  /** A function of the scope's own, tried before Terraform's. */
  ownFunction?(name: string, args: readonly Value[], site: Site): Value | undefined;
}

/** What `file()` and its kin can see. Paths are as the configuration writes them. */
export interface ReadableFiles {
  /** Null when the file is certainly absent, undefined when it may not or cannot be read. */
  read(path: string): { readonly path: string; readonly bytes: Uint8Array } | null | undefined;
  /** The files whose paths start and end so. */
  matching(start: string, end: string): readonly string[];
}

export const NO_FILES: ReadableFiles = { read: () => undefined, matching: () => [] };

export interface Context {
  readonly scope: Scope;
  readonly file: SourceFile;
  readonly bindings?: Binding | undefined;
  /** Inside `try` and `can`: collects an unknown boolean, true on success, for each operation that may fail. */
  readonly risks?: Unknown[] | undefined;
  readonly each?: EachObserver | undefined;
}

/** Hears what an expression reads of `each`. */
export interface EachObserver {
  noteWhole(): void;
  /** One member of `each.value`; without a name, only `each.key` and which members there are. */
  noteMember(name?: string): void;
}

export function bind(context: Context, name: string, value: Value): Context {
  const { scope, file, risks, each } = context;
  return { scope, file, bindings: { name, value, outer: context.bindings }, risks, each };
}

export function boundValue(context: Context, name: string): Value | undefined {
  for (let binding = context.bindings; binding; binding = binding.outer) {
    if (binding.name === name) return binding.value;
  }
  return undefined;
}

export function siteOf({ file, scope, bindings }: Context, node: Node): Site {
  return { file, node, module: scope.address, bindings };
}

/** An expression that is being evaluated: its context, and the site that traces keep of it. */
export interface Cursor {
  readonly context: Context;
  readonly site: Site;
}

export function cursorAt(context: Context, node: Node): Cursor {
  return { context, site: siteOf(context, node) };
}
