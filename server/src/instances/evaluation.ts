import { Budget, LimitExceeded } from '../expressions/budget';
import { trace, type Site } from '../values/trace';
import { withoutFailures } from '../expressions/try';
import { unsupported } from '../values/unknown';
import type { Value } from '../values/value';
import { Dependencies } from '../project/dependencies';
import { Allowance, LIMITS } from '../project/limits';
import { isUsersFile, type Loader } from '../project/loader';
import { ModuleInstance, type Call } from './module-instance';
import type { ModuleTree } from '../project/module-tree';
import { isInside, resolve } from '../files/paths';
import type { Problem } from '../terraform/problem';
import type { ResourceInstance } from './resource-instance';
import { VarFiles } from '../project/var-files';

export interface Environment {
  readonly name: string | null;
  /** Loaded after the automatic ones, weakest first. */
  readonly varFiles: readonly string[];
  readonly workspace?: string | undefined;
}

export interface EvaluationOptions {
  readonly environment: Environment;
  /** Where `file()` may read, besides the root's own folder. */
  readonly readableFolders: readonly string[];
  /** Root variables whose defaults are set aside, to see what another value would create. */
  readonly opened?: ReadonlySet<string>;
}

/** One root module evaluated in one environment. Nothing is worked out until it is asked for. */
export class Evaluation {
  readonly root: ModuleInstance;
  readonly varFiles: VarFiles;
  readonly dependencies: Dependencies;
  /** These grow as values are evaluated. */
  readonly problems: Problem[] = [];
  readonly inputs = new Set<string>();
  /** What `file()` and its kin were given, by path; undefined for a file that is not there. */
  readonly filesRead = new Map<string, string | undefined>();
  /** Every resource instance made so far, which includes any that a value's cause names. */
  readonly instances = new Map<string, ResourceInstance>();
  /** Likewise for module calls. */
  readonly calls = new Map<string, Call>();
  budget: Budget;
  private readonly whole = new Budget(LIMITS.stepsPerRoot);
  private depth = 0;

  constructor(
    readonly loader: Loader,
    readonly tree: ModuleTree,
    readonly options: EvaluationOptions,
  ) {
    this.budget = this.whole;
    this.varFiles = new VarFiles(loader, tree.root.definition.folder, options.environment.varFiles);
    this.problems.push(...this.varFiles.problems);
    for (const path of options.environment.varFiles) this.inputs.add(path);
    this.dependencies = Dependencies.of(tree);
    this.root = new ModuleInstance(this, tree.root, undefined);
  }

  /** Evaluates something that has a name, within its own limits. An error or an excess makes it unknown. */
  named(name: string, site: Site, compute: () => Value): Value {
    const outer = this.budget;
    this.budget = new Allowance(this.whole);
    try {
      if (++this.depth > LIMITS.referenceDepth) {
        throw new LimitExceeded(`references are chained more than ${LIMITS.referenceDepth} deep`);
      }
      return withoutFailures(compute(), name);
    } catch (error) {
      if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
      const reason = error instanceof LimitExceeded ? error.message : 'it is nested too deeply or is too large';
      this.reportLimit(site, `${name} is treated as unknown: ${reason}.`);
      return { ...unsupported(reason, name), trace: trace('computed', site) };
    } finally {
      this.depth--;
      this.budget = outer;
    }
  }

  reportLimit({ context, node }: Site, message: string): void {
    // Once a root's steps are spent every later value ends the same way, and a few messages say it all.
    if (this.problems.filter((problem) => problem.kind === 'limit').length >= 3) return;
    const call = context.scope instanceof ModuleInstance ? context.scope.usersCall()?.declaration : undefined;
    const own = { file: context.file, span: node.kind === 'attribute' ? node.name : node };
    const place = isUsersFile(context.file) || !call ? own : { file: call.file, span: call.node.type };
    this.problems.push({ kind: 'limit', ...place, message });
  }

  readFile(written: string): { path: string; text: string } | null | undefined {
    const file = this.readAllowed(written);
    this.filesRead.set(written, file?.text);
    return file;
  }

  mayRead(path: string): boolean {
    const real = this.loader.files.realPath(path);
    return [this.tree.root.definition.folder, ...this.options.readableFolders].some((each) => isInside(each, real));
  }

  private readAllowed(written: string): { path: string; text: string } | null | undefined {
    if (written.startsWith('~')) return undefined;
    const path = resolve(this.tree.root.definition.folder, written);
    if (!this.mayRead(path)) return undefined;
    this.inputs.add(path).add(this.loader.files.realPath(path));
    const text = this.loader.text(path);
    if (text === undefined) return null;
    return typeof text === 'string' ? { path, text } : undefined;
  }
}
