import { Configuration } from '../pools/configuration';
import type { SourceFile } from '../syntax/tree';
import type { Environment } from '../instances/evaluation';
import { isUsersFile, type Loader } from '../project/loader';
import type { ModuleDefinition } from '../terraform/module-definition';
import { buildModuleTree, type ModuleTree } from '../project/module-tree';
import type { Problem } from '../terraform/problem';
import { environmentsOf, NO_ENVIRONMENT, type Search } from './environments';
import type { AnalysisOptions } from './service';
import type { Settings } from './settings-file';

/** One root module at one revision, evaluated in each of its environments on demand. */
export class RootModel {
  readonly tree: ModuleTree;
  /** Never empty. */
  readonly environments: readonly Environment[];
  private readonly search: Search = { searched: new Set(), notices: [] };
  private readonly evaluated = new Map<Environment, Configuration>();

  constructor(
    readonly loader: Loader,
    definition: ModuleDefinition,
    settings: Settings,
    private readonly options: AnalysisOptions,
  ) {
    this.tree = buildModuleTree(loader, definition);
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
      const readableFolders = [...this.options.folders, ...(this.options.readableFolders ?? [])];
      configuration = new Configuration(this.loader, this.tree, { environment, readableFolders });
      this.evaluated.set(environment, configuration);
    }
    return configuration;
  }

  configurations(): Configuration[] {
    return this.selectedEnvironments().map((environment) => this.configuration(environment));
  }

  /** The user's own files that the evaluations so far have loaded, var files included. */
  usersFiles(): SourceFile[] {
    const modules = this.tree.nodes.flatMap((node) => node.definition.files);
    const varFiles = [...this.evaluated.values()].flatMap(({ evaluation }) => evaluation.varFiles.files);
    return [...new Set([...modules, ...varFiles])].filter(isUsersFile);
  }

  /** The files and folders that the results so far rest on, present or not. */
  inputs(): Set<string> {
    const evaluations = [...this.evaluated.values()].flatMap((each) => each.evaluations);
    return new Set([...this.tree.inputs, ...this.search.searched, ...evaluations.flatMap(({ inputs }) => [...inputs])]);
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
