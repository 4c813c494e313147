import { child } from '../files/paths';
import { parseExpression, parseFile } from '../syntax/parse';
import { automaticVarFiles } from '../terraform/file-kinds';
import type { ModuleDefinition } from '../terraform/module-definition';
import { referencesIn } from '../terraform/reference';
import { string } from '../values/value';
import { layerOf, stacked, varFileLayer, type InputEntry, type InputLayer } from './inputs';
import type { LeftOut } from './left-out';
import type { Loader } from './loader';
import { NO_LOOKUP, OfflineResolver, type ModuleResolver } from './module-resolver';
import type { Supplied } from './supplied';

/** One set of inputs with which a root is planned. */
export interface Environment {
  readonly name: string | null;
  /** Loaded after the automatic ones, weakest first. */
  readonly varFiles: readonly string[];
  readonly workspace?: string | undefined;
  /** No `-var` and no `TF_VAR_` adds to it, so a default that it leaves is the value. */
  readonly isComplete?: boolean;
  /** The path of its state file. */
  readonly state?: string;
  /** As given with `-var`. */
  readonly variables?: Readonly<Record<string, string>>;
  /** It was found by a map that has a fallback, so the root may be run under any other name too. */
  readonly hasFallback?: boolean;
  /** Why it may not be how the root is really run, as a clause. */
  readonly doubt?: string | undefined;
}

/** Something that Terraform is run on, at one revision. */
export interface Root {
  /** Names it in caches and reports. */
  readonly id: string;
  readonly module: ModuleDefinition;
  /** Where Terraform runs: `file()` reads from here, and the lock file lies here. */
  readonly workingFolder: string;
  /** The module that Terragrunt copies there first, so that `file()` finds its files too. */
  readonly moduleFolder?: string | undefined;
  readonly resolver: ModuleResolver;
  /** Why its inputs may be others than they seem, as a clause. */
  readonly doubt?: string | undefined;
  readonly leftOut?: readonly LeftOut[];
  inputsIn(environment: Environment): InputLayer;
}

/** A module that Terraform is run on where it lies. */
export function folderRoot(loader: Loader, module: ModuleDefinition, lookup = NO_LOOKUP): Root {
  const { folder } = module;
  const root: Root = {
    id: folder,
    module,
    workingFolder: folder,
    resolver: new OfflineResolver(loader, folder, lookup, (environment) => root.inputsIn(environment)),
    inputsIn(environment) {
      const automatic = automaticVarFiles(loader.namesIn(folder, 'file')).map((name) => child(folder, name));
      return stacked([...automatic.map((path) => varFileLayer(loader, path)), ...layersOf(environment, loader)]);
    },
  };
  return root;
}

/** What an environment adds to the inputs that a root has anyway, weakest first. */
export function layersOf({ varFiles, variables }: Environment, loader: Loader): InputLayer[] {
  const ofFiles = varFiles.map((path) => varFileLayer(loader, path));
  return variables ? [...ofFiles, layerOfFlags(variables)] : ofFiles;
}

function layerOfFlags(variables: Readonly<Record<string, string>>): InputLayer {
  // This text is in no file, so nothing may point at it or edit it.
  const layer = layerOf(parseFile('-var.tfvars.json', JSON.stringify(variables), 'described'));
  const entryFor = (name: string): InputEntry | Supplied | undefined => {
    const entry = layer.entryFor(name);
    if (typeof entry !== 'object') return entry;
    const text = variables[name] ?? '';
    // A name such as prod is meant as a string, even for a variable of any type.
    const { expression, errors } = parseExpression(text);
    const isText = errors.length === 0 && referencesIn(expression).length === 0;
    return { ...entry, value: string(text), isText };
  };
  return { ...layer, entryFor };
}
