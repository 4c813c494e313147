import type { Description } from './module-catalog';
import { satisfies } from '../terraform/versions';
import { NODE_GROUP_TYPE } from '../providers/eks-node-group';
import { literalString, type Declaration } from '../terraform/declarations';
import { installedModules, isSameSource, manifestPath, type InstalledModule } from './installed-modules';
import { LIMITS } from './limits';
import { isUsersFile, type Loader } from './loader';
import { resourcesOfType, type ModuleDefinition } from '../terraform/module-definition';
import { dirname, resolve } from '../files/paths';
import type { Problem } from '../terraform/problem';

/** A module as reached by one route of calls, before `count` and `for_each` multiply it. */
export interface ModuleNode {
  readonly definition: ModuleDefinition;
  /** The names of the calls that lead here; empty for the root. */
  readonly route: readonly string[];
  readonly caller: { readonly node: ModuleNode; readonly call: Declaration } | undefined;
  /** By the call's name. A call that cannot be followed has none. */
  readonly children: ReadonlyMap<string, ModuleNode>;
  /** For a known module and those that it calls. */
  readonly description: Description | undefined;
  /** It, or a module below it, declares a node group. */
  readonly leadsToGroups: boolean;
  /** Itself, its group declarations, and the same for the modules below: what each instance of it multiplies. */
  readonly weight: number;
}

export interface ModuleTree {
  readonly root: ModuleNode;
  /** Parents before their children. */
  readonly nodes: readonly ModuleNode[];
  readonly problems: readonly Problem[];
  /** The folders and files that were looked at, present or not. */
  readonly inputs: ReadonlySet<string>;
}

type Target = Pick<ModuleNode, 'definition' | 'description'>;

export function isLocalSource(source: string): boolean {
  return /^\.\.?([/\\]|$)/.test(source);
}

/** Follows every call below a root: to a local folder, to our description of a known module, or to what is installed. */
export function buildModuleTree(loader: Loader, root: ModuleDefinition): ModuleTree {
  return new TreeBuilder(loader, root).build();
}

class TreeBuilder {
  private readonly nodes: ModuleNode[] = [];
  private readonly problems: Problem[] = [];
  private readonly inputs = new Set<string>();
  private manifest: ReadonlyMap<string, InstalledModule> | undefined;

  constructor(
    private readonly loader: Loader,
    private readonly root: ModuleDefinition,
  ) {}

  build(): ModuleTree {
    this.inputs.add(this.root.folder);
    const root = this.grow({ definition: this.root, description: undefined }, undefined);
    const definitions = new Set(this.nodes.map((node) => node.definition));
    const problems = [...definitions].flatMap((definition) => definition.problems);
    return { root, nodes: this.nodes, problems: [...problems, ...this.problems], inputs: this.inputs };
  }

  private grow(target: Target, caller: ModuleNode['caller']): ModuleNode {
    const children = new Map<string, ModuleNode>();
    const route = caller ? [...caller.node.route, caller.call.name] : [];
    const groups = resourcesOfType(target.definition, NODE_GROUP_TYPE).filter(({ mode }) => mode === 'managed').length;
    const node = { ...target, route, caller, children, leadsToGroups: groups > 0, weight: 1 + groups };
    this.nodes.push(node);
    for (const call of target.definition.calls.values()) {
      const callee = this.follow(node, call);
      if (!callee || !this.mayEnter(node, call, callee.definition)) continue;
      const child = this.grow(callee, { node, call });
      children.set(call.name, child);
      node.leadsToGroups ||= child.leadsToGroups;
      node.weight += child.weight;
    }
    return node;
  }

  private mayEnter(from: ModuleNode, call: Declaration, callee: ModuleDefinition): boolean {
    for (let above: ModuleNode | undefined = from; above; above = above.caller?.node) {
      if (above.definition.folder !== callee.folder) continue;
      this.report(
        from,
        call,
        'module',
        `${call.key} calls a module that leads back to it, so the call is not followed.`,
      );
      return false;
    }
    if (from.route.length >= LIMITS.moduleDepth) {
      this.report(
        from,
        call,
        'limit',
        `${call.key} is not followed: modules nest more than ${LIMITS.moduleDepth} deep.`,
      );
      return false;
    }
    if (this.nodes.length <= LIMITS.moduleCalls) return true;
    if (!this.problems.some((problem) => problem.kind === 'limit')) {
      const limit = LIMITS.moduleCalls.toLocaleString('en-US');
      this.report(from, call, 'limit', `This root makes more than ${limit} module calls; the rest are not followed.`);
    }
    return false;
  }

  private follow(from: ModuleNode, call: Declaration): Target | undefined {
    const source = literalString(call.contents, 'source');
    if (source === undefined) return undefined;
    if (!isLocalSource(source)) return this.followRemote(from, call, source);
    const { folder, origin } = from.definition;
    const definition =
      origin === 'described' ? this.loader.description(resolve(folder, source)) : this.load(resolve(folder, source));
    if (definition) return { definition, description: from.description };
    this.report(
      from,
      call,
      'module',
      `${call.key} is not followed: ${JSON.stringify(source)} holds no Terraform files.`,
    );
    return undefined;
  }

  private followRemote(from: ModuleNode, call: Declaration, source: string): Target | undefined {
    const version = literalString(call.contents, 'version');
    // A half-typed version could be any.
    if (version === undefined && (call.contents.attributes.has('version') || call.contents.damaged)) return undefined;
    const installed = this.installed([...from.route, call.name].join('.'), source, version);
    const inputs = [...call.contents.attributes.keys()];
    const known = this.loader.catalog.describe({ source, version, installedVersion: installed?.version, inputs });
    // A description is preferred to the source while it is sure: it knows which inputs a fix has to set.
    const isSure = known?.kind === 'described' && known.doubt === undefined;
    const definition = installed && !isSure ? this.load(installed.folder) : undefined;
    if (definition) return { definition, description: undefined };
    if (known?.kind === 'described') {
      const described = this.loader.description(dirname(known.file));
      return described && { definition: described, description: known };
    }
    if (known) this.report(from, call, 'notice', known.message);
    else if (installed) {
      this.report(
        from,
        call,
        'module',
        `${call.key} is not followed: its installed folder is missing. Run "terraform init".`,
      );
    }
    return undefined;
  }

  /** A record left from another source or version says nothing of this call. */
  private installed(key: string, source: string, constraint: string | undefined): InstalledModule | undefined {
    if (!this.manifest) {
      this.inputs.add(manifestPath(this.root.folder));
      const manifest = installedModules(this.loader, this.root.folder);
      if ('message' in manifest) this.problems.push(manifest);
      this.manifest = 'message' in manifest ? new Map() : manifest;
    }
    const record = this.manifest.get(key);
    if (!record || !isSameSource(source, record.source)) return undefined;
    return constraint === undefined || satisfies(record.version ?? '', constraint) ? record : undefined;
  }

  private load(folder: string): ModuleDefinition | undefined {
    const real = this.loader.files.realPath(folder);
    this.inputs.add(folder).add(real);
    return this.loader.module(real);
  }

  /** A problem inside an installed module is reported on the user's call that leads to it. */
  private report(from: ModuleNode, call: Declaration, kind: Problem['kind'], message: string): void {
    if (!isUsersFile(call.file) && from.caller) return this.report(from.caller.node, from.caller.call, kind, message);
    const { attributes } = call.contents;
    const blamed = (kind === 'notice' ? attributes.get('version') : undefined) ?? attributes.get('source');
    this.problems.push({ kind, file: blamed?.file ?? call.file, span: blamed?.node.value ?? call.node.type, message });
  }
}
