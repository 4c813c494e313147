import { dirname, relative, resolve } from '../files/paths';
import type { Owner } from '../syntax/tree';
import { mayBeHalfTyped, type CallDeclaration } from '../terraform/declarations';
import { SETTINGS_FILE } from '../terraform/file-kinds';
import { editionOf } from '../terraform/module-cache';
import type { ModuleDefinition } from '../terraform/module-definition';
import { locationOf, nameOfModule, type RemoteModule } from '../terraform/module-location';
import { isSameSource, parseSource } from '../terraform/module-source';
import type { Problem } from '../terraform/problem';
import { satisfies } from '../terraform/versions';
import { lazy } from '../text/caching';
import { constantArgument, partlyKnownSources, type ModuleUse } from './constants';
import { fetchedModule, type FetchedModule } from './fetched-modules';
import type { InputLayer } from './inputs';
import { installedModules, manifestPath, type InstalledModule } from './installed-modules';
import type { Loader } from './loader';
import type { Description, UnknownRelease } from './module-catalog';
import { asInstalled, settingFor, type CallSetting, type ModuleSetting } from './module-settings';
import type { Environment } from './root';

export type { ModuleSetting };

/** What a call leads to: a module that can be evaluated, or the reason why there is none. */
export type Resolution = Resolved | Unresolved;

/** How a call's module was looked for. */
export interface HowFound {
  /** Its source, evaluated. One that is no constant has a text for each branch, with `COMPUTED` for what is not known. */
  readonly sources?: readonly string[] | undefined;
  /** For a remote module: the dotted names of the calls that lead to it. */
  readonly key?: string;
  /** Present where nothing but a fetched copy would do, whether or not there is one. */
  readonly download?: Download | undefined;
  /** It is a checkout, which stays the same whatever the ref or version. */
  readonly standsForAnyRelease?: boolean;
  /** What taking it for this module rests on, as sentences. */
  readonly assumptions?: readonly string[];
}

export interface Download extends RemoteModule {
  /** It is not in the cache, and is of a kind that `steadyplan fetch` knows. */
  readonly canBeFetched: boolean;
}

export interface Resolved extends HowFound {
  readonly definition: ModuleDefinition;
  /** For a known module and those that it calls. */
  readonly description: Description | undefined;
}

export interface Unresolved extends HowFound {
  readonly reason: 'not-installed' | 'unknown-release' | 'not-a-constant' | 'missing' | 'circular' | 'past-limit';
  /** What to tell the user even if nothing is edited. */
  readonly problem?: Pick<Problem, 'kind' | 'message'>;
}

/** Finds the modules that one root calls, at one revision. */
export interface ModuleResolver {
  /** `route` holds the names of the calls that lead to the caller. */
  resolve(caller: Resolved, call: CallDeclaration, route: readonly string[]): Resolution;
  /** These grow as calls are resolved. */
  readonly problems: readonly Problem[];
  readonly pathsRead: ReadonlySet<string>;
  /** Some source or version rests on a root variable, so an edit of a var file may lead to other modules. */
  readonly readsInputs?: boolean;
}

/** Where to look for a remote module, besides what `terraform init` installed. */
export interface ModuleLookup {
  readonly settings: readonly ModuleSetting[];
  /** Where `steadyplan fetch` puts modules. */
  readonly cacheFolder: string | undefined;
  /** Those of the root, whose variables may choose a module. It is asked only if one does. */
  readonly environments?: () => readonly Environment[];
  /** How the other side of a comparison reads its remote modules. */
  readonly forms?: Forms | undefined;
}

/**
 * By `key`. A description compared with real source would differ in all that it leaves out, so both sides read each
 * module in the same form, or not at all.
 */
export type Forms = ReadonlyMap<string, 'description' | 'source'>;

export const NO_LOOKUP: ModuleLookup = { settings: [], cacheFolder: undefined };

/** Looks in local folders, among our descriptions of known modules, and at the copies of remote ones on disk. */
export class OfflineResolver implements ModuleResolver {
  readonly problems: Problem[] = [];
  readonly pathsRead = new Set<string>();
  readsInputs = false;
  private manifest: ReadonlyMap<string, InstalledModule> | undefined;
  /** By the dotted names of the calls that lead to each module. */
  private readonly uses = new Map<string, ModuleUse>();
  private readonly inputs: () => readonly InputLayer[];

  /** `inputsIn` is the root's. Under Terragrunt, `unitCall` sets the variables that these leave. */
  constructor(
    private readonly loader: Loader,
    private readonly workingFolder: string,
    readonly lookup: ModuleLookup,
    inputsIn: (environment: Environment) => InputLayer,
    private readonly unitCall?: CallDeclaration,
  ) {
    this.inputs = lazy(() => {
      this.readsInputs = true;
      return (lookup.environments?.() ?? []).map(inputsIn);
    });
  }

  resolve(caller: Resolved, call: CallDeclaration, route: readonly string[]): Resolution {
    const { inputs, unitCall } = this;
    const use = this.uses.get(route.join('.')) ?? { definition: caller.definition, call: unitCall, inputs };
    const key = [...route, call.name].join('.');
    const [source, version] = ['source', 'version'].map((name) => constantArgument(use, call, name));
    if (!source) return { reason: 'not-a-constant', sources: partlyKnownSources(use, call) };
    const isLocal = parseSource(source.text).kind === 'local';
    // A half-typed version could be any.
    if (!isLocal && !version && (call.contents.attributes.has('version') || mayBeHalfTyped(call.contents, 'version')))
      return { reason: 'not-a-constant', sources: [source.text] };
    const found = isLocal
      ? this.local(caller, call, source.text)
      : this.remote(call, { source: source.text, version: version?.text }, key);
    if ('reason' in found) return { ...found, sources: [source.text] };
    this.uses.set(key, { definition: found.definition, caller: use, call, inputs });
    const defaults = [...new Set([...source.defaults, ...(version?.defaults ?? [])])];
    const assumed = defaults.map((name) => `var.${name}, which chooses this module, is taken to have its default.`);
    const assumptions = [...assumed, ...(found.assumptions ?? [])];
    return { ...found, sources: [source.text], ...(!isLocal && { key }), assumptions };
  }

  private local(caller: Resolved, call: CallDeclaration, source: string): Resolution {
    const { folder, owner } = caller.definition;
    const path = resolve(folder, source);
    const definition = owner === 'described' ? this.descriptionIn(path, call) : this.load(path, owner);
    if (definition) return { definition, description: caller.description };
    return missing(`${call.key} is not followed: ${JSON.stringify(source)} holds no Terraform files.`);
  }

  private remote(call: CallDeclaration, module: RemoteModule, key: string): Resolution {
    const { catalog } = this.loader;
    const configured = settingFor(module.source, this.lookup.settings);
    const named = configured?.setting.sameAs;
    if (named !== undefined && !catalog.describe({ source: named, version: undefined, inputs: [] })) {
      const message = `${call.key} is not followed: its "sameAs" in ${SETTINGS_FILE}, ${JSON.stringify(named)}, is no known module.`;
      return { reason: 'missing', problem: { kind: 'configuration', message } };
    }
    const site = { ...module, sameAs: configured?.sameAs, inputs: [...call.contents.attributes.keys()] };
    const installed = this.installed(key, module.source, module.version);
    const known = catalog.describe({ ...site, installedVersion: installed?.version });
    // A description is preferred to the source while it is sure: it knows which inputs a fix has to set.
    const form = this.lookup.forms?.get(key);
    if (isSure(known) && form !== 'source') return this.described(known, call);
    if (form === 'description')
      return known?.kind === 'described' ? this.described(known, call) : { reason: 'not-installed' };
    if (configured?.folder) return this.checkedOut(call, module, configured.folder, configured);
    const definition = installed && this.load(installed.folder, 'installed');
    if (definition) return { definition, description: undefined };

    const { cacheFolder } = this.lookup;
    const fetched = cacheFolder === undefined ? undefined : fetchedModule(this.loader, cacheFolder, module);
    const download = { ...module, canBeFetched: !fetched && locationOf(module.source) !== undefined };
    if (fetched) {
      const chosen = catalog.describe({ ...site, installedVersion: fetched.record.release });
      const found =
        isSure(chosen) && form !== 'source' ? this.described(chosen, call) : this.fetched(call, module, fetched);
      return { ...found, download, assumptions: assumptionsOn(module, fetched) };
    }
    if (known?.kind === 'described') {
      // For a network the present text gives way instead: its description is as good for the groups.
      const isRefused = form === 'source' && !known.isNetwork;
      return isRefused ? { reason: 'not-installed', download } : { ...this.described(known, call), download };
    }
    if (known) return { reason: 'unknown-release', problem: { kind: 'notice', message: known.message }, download };
    if (!installed) return { reason: 'not-installed', download };
    return {
      ...missing(`${call.key} is not followed: its installed folder is missing. Run "terraform init".`),
      download,
    };
  }

  private described(description: Description, call: CallDeclaration): Resolution {
    const definition = this.descriptionIn(dirname(description.file), call);
    return definition ? { definition, description } : { reason: 'missing' };
  }

  private descriptionIn(folder: string, { contents }: CallDeclaration): ModuleDefinition | undefined {
    return this.loader.descriptions.definition(folder, (input) => contents.attributes.has(input));
  }

  private checkedOut(call: CallDeclaration, module: RemoteModule, folder: string, by: CallSetting): Resolution {
    const definition = this.load(folder, 'installed');
    const shown = relative(this.workingFolder, folder);
    if (!definition)
      return missing(
        `${call.key} is not followed: ${shown}, where ${SETTINGS_FILE} puts it, holds no Terraform files.`,
      );
    const assumptions = [`${nameOfModule(module)} is taken to be the checkout in ${shown}.`];
    return { definition, description: undefined, standsForAnyRelease: !by.isForOneRef, assumptions };
  }

  private fetched(call: CallDeclaration, module: RemoteModule, { folder }: FetchedModule): Resolution {
    const definition = folder === undefined ? undefined : this.load(folder, 'installed');
    if (definition) return { definition, description: undefined };
    return missing(`${call.key} is not followed: ${nameOfModule(module)}, as fetched, holds no Terraform files.`);
  }

  /**
   * A record left from another source or version says nothing of this call. A call with no record, such as the
   * baseline's of one that is deleted or renamed, takes another call's copy of the same module.
   */
  private installed(key: string, source: string, constraint: string | undefined): InstalledModule | undefined {
    if (!this.manifest) {
      this.pathsRead.add(manifestPath(this.workingFolder));
      const manifest = installedModules(this.loader, this.workingFolder);
      if ('message' in manifest) this.problems.push(manifest);
      this.manifest = 'message' in manifest ? new Map() : manifest;
    }
    const fits = (record: InstalledModule | undefined): boolean =>
      record !== undefined &&
      isSameSource(source, record.source) &&
      (constraint === undefined || satisfies(record.version ?? '', constraint));
    return (this.manifest.has(key) ? [this.manifest.get(key)] : [...this.manifest.values()]).find(fits);
  }

  private load(folder: string, owner: Owner): ModuleDefinition | undefined {
    const real = this.loader.files.realPath(folder);
    this.pathsRead.add(folder).add(real);
    const definition = this.loader.module(real);
    return definition && owner === 'installed' ? asInstalled(definition) : definition;
  }
}

function missing(message: string): Unresolved {
  return { reason: 'missing', problem: { kind: 'module', message } };
}

function isSure(known: Description | UnknownRelease | undefined): known is Description & { isApproximate: false } {
  return known?.kind === 'described' && !known.isApproximate;
}

function assumptionsOn(module: RemoteModule, { record }: FetchedModule): string[] {
  return record.canMove
    ? [`${nameOfModule(module)} is taken as ${editionOf(record)}, as fetched on ${record.day}.`]
    : [];
}
