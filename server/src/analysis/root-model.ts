import type { Memories, Project } from '../instances/evaluation';
import { Configuration, projectOf } from '../pools/configuration';
import type { Loader } from '../project/loader';
import type { ModuleTree } from '../project/module-tree';
import { folderRoot, type Environment } from '../project/root';
import type { SourceFile } from '../syntax/tree';
import type { ModuleDefinition } from '../terraform/module-definition';
import { isUsersFile, type Problem } from '../terraform/problem';
import { environmentsOf, NO_ENVIRONMENT, type Search } from './environments';
import type { AnalysisOptions } from './service';
import type { Settings } from './settings-file';

/** One root module at one revision, evaluated in each of its environments on demand. */
export class RootModel {
  readonly project: Project;
  readonly tree: ModuleTree;
  /** Never empty. */
  readonly environments: readonly Environment[];
  private readonly search: Search = { searched: new Set(), notices: [] };
  private readonly evaluated = new Map<Environment, Configuration>();

  /** Undefined for a folder that holds no module. */
  static at(folder: string, loader: Loader, settings: Settings, options: AnalysisOptions, memories?: Memories): RootModel | undefined {
    const definition = loader.module(folder);
    return definition && new RootModel(loader, definition, settings, options, memories);
  }

  private constructor(
    readonly loader: Loader,
    definition: ModuleDefinition,
    settings: Settings,
    private readonly options: AnalysisOptions,
    memories: Memories | undefined,
  ) {
    const readableFolders = [...options.folders, ...(options.readableFolders ?? [])];
    this.project = projectOf(folderRoot(loader, definition), loader, readableFolders, memories);
    this.tree = this.project.tree;
    const { varFiles = [] } = options;
    const named = environmentsOf(loader, definition, settings, this.search);
    if (varFiles.length === 0) this.environments = named.length > 0 ? named : [NO_ENVIRONMENT];
    else {
      const chosen = named.find(({ name }) => name === options.environment) ?? NO_ENVIRONMENT;
      this.environments = [{ ...chosen, varFiles: [...chosen.varFiles, ...varFiles] }];
    }
  }

  /** Those that the options leave to analyse. */
  selectedEnvironments(): readonly Environment[] {
    const { environment } = this.options;
    return this.environments.filter(({ name }) => environment === undefined || name === null || name === environment);
  }

  configuration(environment: Environment): Configuration {
    let configuration = this.evaluated.get(environment);
    if (!configuration) {
      configuration = new Configuration(this.project, environment);
      this.evaluated.set(environment, configuration);
    }
    return configuration;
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
      ...this.search.searched,
      ...evaluations.flatMap(({ files, environment }) => [...files.pathsRead, ...environment.varFiles]),
    ]);
  }

  problems(): Problem[] {
    const notices = this.tree.root.leadsToGroups && !this.options.varFiles?.length ? this.search.notices : [];
    return [
      ...this.tree.problems,
      ...notices,
      ...[...this.evaluated.values()].flatMap(({ evaluation }) => evaluation.problems),
    ];
  }
}
