import { LRUCache } from 'lru-cache';
import type { Memories, Project } from '../instances/evaluation';
import { Configuration, projectOf } from '../pools/configuration';
import { mayHoldGroups } from '../pools/group-inputs';
import type { Loader } from '../project/loader';
import type { Forms } from '../project/module-resolver';
import { unitCallOf, type ModuleTree } from '../project/module-tree';
import { folderRoot, type Environment } from '../project/root';
import type { SourceFile } from '../syntax/tree';
import { isUsersFile, type Problem } from '../terraform/problem';
import { Unit } from '../terragrunt/unit';
import { unitRoot } from '../terragrunt/unit-root';
import { obtain } from '../text/caching';
import { environmentsOf, selectedAmong, withVarFiles } from './environments';
import { copiesIn, lookupFor } from './module-lookup';
import type { AnalysisOptions } from './service';
import type { Settings } from './settings-file';
import { readableIn } from './workspace';

const KEPT_FALLBACKS = 4;

/** One root module at one revision, evaluated in each of its environments on demand. */
export class RootModel {
  readonly loader: Loader;
  readonly tree: ModuleTree;
  /** Never empty. */
  readonly environments: readonly Environment[];
  /** The name of the environment whose own var file the options give. */
  readonly nameOfGivenVarFile: string | null;
  /** Where environments were looked for. */
  private readonly searched = new Set<string>();
  private readonly evaluated = new Map<Environment, Configuration>();
  /** Typing a key makes a new one with each keystroke, so only the latest keep their values. */
  private readonly onFallbacks = new LRUCache<string, Environment>({
    max: KEPT_FALLBACKS,
    dispose: (environment) => this.evaluated.delete(environment),
  });

  /** Undefined for a folder that holds neither a module nor a Terragrunt unit. */
  static at(
    folder: string,
    loader: Loader,
    settings: Settings,
    options: AnalysisOptions,
    memories?: Memories,
    forms?: Forms,
  ): RootModel | undefined {
    const unit = Unit.at(folder, loader, readableIn(options));
    const definition = unit ? undefined : loader.module(folder);
    const rootWith = unit
      ? unitRoot.bind(undefined, unit)
      : definition && folderRoot.bind(undefined, loader, definition);
    if (!rootWith) return undefined;
    const lookup = { ...lookupFor(loader, rootWith, settings, options), forms };
    const readableFolders = [...readableIn(options), ...copiesIn(lookup, loader)];
    return new RootModel(projectOf(rootWith(lookup), loader, readableFolders, memories), settings, options, forms);
  }

  private constructor(
    readonly project: Project,
    private readonly settings: Settings,
    private readonly options: AnalysisOptions,
    /** How the other side of a comparison has it read known modules. */
    readonly forms: Forms | undefined,
  ) {
    const { loader, tree } = project;

    this.loader = loader;
    this.tree = tree;
    const { varFiles = [] } = options;
    const named = environmentsOf(project, settings, this.searched, options.environment);
    this.nameOfGivenVarFile = named.findLast((each) => varFiles.includes(each.varFiles.at(-1) ?? ''))?.name ?? null;
    this.environments = withVarFiles(named, options);
  }

  /**
   * The same root once some var files have changed. An environment that reads none of them keeps its values. Undefined
   * where var files or the baseline have a part in which modules it reads, as in a Terragrunt unit.
   */
  afterEditsOf(varFiles: ReadonlySet<string>): RootModel | undefined {
    if (unitCallOf(this.tree) || this.project.root.resolver.readsInputs || this.forms) return undefined;
    const next = new RootModel(this.project, this.settings, this.options, undefined);
    const kept = new Map([...this.evaluated].map(([environment, each]) => [JSON.stringify(environment), each]));
    const isUnaffected = ({ evaluations, evaluation: { inputs, environment } }: Configuration): boolean => {
      const now = this.project.root.inputsIn(environment);
      const [before, after] = [inputs.files, now.files];
      return (
        inputs.problems.length + now.problems.length === 0 &&
        before.length === after.length &&
        before.every((file, at) => file === after[at]) &&
        evaluations.every(({ files }) => ![...varFiles].some((path) => files.pathsRead.has(path)))
      );
    };
    for (const environment of next.environments) {
      const configuration = kept.get(JSON.stringify(environment));
      if (configuration && isUnaffected(configuration)) next.evaluated.set(environment, configuration);
    }
    return next.beginQuery();
  }

  /** Those that the options leave to analyse. */
  selectedEnvironments(): readonly Environment[] {
    return selectedAmong(this.environments, this.options.environment);
  }

  /** An environment that only another revision names, if this one could have been run so, on a map's fallback. */
  onFallback(environment: Environment): Environment | undefined {
    if (environment.varFiles.length > 0 || !this.environments.some(({ hasFallback }) => hasFallback)) return undefined;
    return obtain<string, Environment>(this.onFallbacks, JSON.stringify(environment), () => environment);
  }

  configuration(environment: Environment): Configuration {
    return obtain(this.evaluated, environment, () => new Configuration(this.project, environment));
  }

  /** Call before each run, hover or fix: values that are kept must not use up the budget of later questions. */
  beginQuery(): this {
    for (const { evaluations } of this.evaluated.values())
      for (const evaluation of evaluations) evaluation.beginQuery();
    return this;
  }

  configurations(): Configuration[] {
    return this.selectedEnvironments().map((environment) => this.configuration(environment));
  }

  /** The user's own files that the evaluations so far have loaded, var files included. */
  usersFiles(): SourceFile[] {
    const modules = this.tree.nodes.flatMap((node) => node.definition.files);
    const varFiles = [...this.evaluated.values()].flatMap(({ evaluation }) => evaluation.inputs.files);
    return [...new Set([...modules, ...varFiles])].filter(isUsersFile);
  }

  /** The files and folders that the results so far rest on, present or not. */
  inputs(): Set<string> {
    const evaluations = [...this.evaluated.values()].flatMap((each) => each.evaluations);
    return new Set([
      ...this.tree.pathsRead,
      ...this.searched,
      ...evaluations.flatMap(({ files, environment }) => [...files.pathsRead, ...environment.varFiles]),
    ]);
  }

  /** Those to report, with the settings' own. */
  problems(
    settings: Settings,
    evaluations = [...this.evaluated.values()].map(({ evaluation }) => evaluation),
  ): Problem[] {
    // Most units of a Terragrunt tree have nothing to do with groups, and what is not known of those is no news.
    const isQuiet = unitCallOf(this.tree) && !mayHoldGroups(this.tree);
    return [
      ...settings.problems,
      ...this.tree.problems.filter(({ kind }) => !isQuiet || kind !== 'notice'),
      ...evaluations.flatMap(({ problems }) => problems),
    ].filter(({ file }) => !settings.excludes(file.path));
  }
}
