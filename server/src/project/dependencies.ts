import { releaseNumber } from '../terraform/versions';
import { referencesIn } from '../syntax/references';
import type { Node } from '../syntax/tree';
import type { Declaration, ResourceDeclaration } from '../terraform/declarations';
import { Lifecycle } from '../terraform/lifecycle';
import type { ModuleNode, ModuleTree } from './module-tree';

/** A resource or data source in Terraform's graph, where instances do not count. */
export interface GraphResource {
  readonly module: ModuleNode;
  readonly declaration: ResourceDeclaration;
  /** Without instance keys. */
  readonly address: string;
}

/** Something whose pending change makes Terraform put off reading a data source until apply. */
export interface Awaited {
  /** A managed resource, or the address of a module call that cannot be followed. */
  readonly target: GraphResource | string;
  /** The reference or `depends_on` item that makes it wait, and where that is written. */
  readonly through: { readonly module: ModuleNode; readonly declaration: Declaration; readonly node: Node };
  readonly kind: 'reference' | 'depends_on' | 'module-depends_on';
}

/** A named thing in one module: a resource, `var.x`, `local.x`, `output.x`, `module.x`, or `expand` for the call's own arguments. */
interface Vertex {
  readonly module: ModuleNode;
  readonly key: string;
  readonly address: string;
  readonly resource: GraphResource | undefined;
  edges?: readonly Vertex[];
}

const EXPAND = 'expand';
/** Everything in a module waits for these arguments of its call. */
const CALL_ARGUMENTS = ['count', 'for_each', 'depends_on'];
const graphs = new WeakMap<ModuleTree, Dependencies>();

/** Who depends on whom, from references alone, as Terraform works it out before it evaluates anything. */
export class Dependencies {
  private readonly vertices = new Map<string, Vertex>();
  private inherited: Map<Vertex, GraphResource> | undefined;

  static of(tree: ModuleTree): Dependencies {
    let graph = graphs.get(tree);
    if (!graph) graphs.set(tree, (graph = new Dependencies(tree)));
    return graph;
  }

  private constructor(private readonly tree: ModuleTree) {}

  /** Every resource and data source that this one depends on, however indirectly; nearest first. */
  upstreamOf(module: ModuleNode, declaration: ResourceDeclaration): GraphResource[] {
    return [...this.reach(this.edgesOf(this.vertex(module, declaration.key)))].flatMap(
      (vertex) => vertex.resource ?? [],
    );
  }

  /** The root's variables that a resource or a call depends on, however indirectly. */
  variablesBehind(module: ModuleNode, { key }: Declaration): string[] {
    const reached = [...this.reach([this.vertex(module, key)])];
    return reached.flatMap(({ address }) => (address.startsWith('var.') ? address.slice('var.'.length) : []));
  }

  /** The resource whose `create_before_destroy` this one has: itself, or one that depends on it. */
  createsFirstBecauseOf(module: ModuleNode, declaration: ResourceDeclaration): GraphResource | undefined {
    const vertex = this.vertex(module, declaration.key);
    if (createsFirst(module, declaration)) return vertex.resource;
    this.inherited ??= this.spreadCreateBeforeDestroy();
    return this.inherited.get(vertex);
  }

  private spreadCreateBeforeDestroy(): Map<Vertex, GraphResource> {
    const inherited = new Map<Vertex, GraphResource>();
    for (const module of this.tree.nodes) {
      for (const declaration of module.definition.resources.values()) {
        if (declaration.mode === 'data' || !createsFirst(module, declaration)) continue;
        const dependent = this.vertex(module, declaration.key);
        const pending = [...this.edgesOf(dependent)];
        for (const vertex of pending) {
          if (inherited.has(vertex) || !dependent.resource) continue;
          inherited.set(vertex, dependent.resource);
          pending.push(...this.sureEdgesOf(vertex));
        }
      }
    }
    return inherited;
  }

  /** An output of a module that cannot be followed may rest on any of its inputs, so none of them is sure. */
  private sureEdgesOf(vertex: Vertex): readonly Vertex[] {
    const { module, key } = vertex;
    const call = key.startsWith('module.') ? module.definition.calls.get(key.slice('module.'.length)) : undefined;
    if (!call || module.children.has(call.name)) return this.edgesOf(vertex);
    return this.referredTo(
      module,
      CALL_ARGUMENTS.map((name) => call.contents.attributes.get(name)?.node),
    );
  }

  /**
   * What defers a data source: a managed resource that it names directly or in `depends_on`, and the `depends_on` of
   * the calls above it. A reference through a local or a variable does not, nor does another data source.
   */
  awaitedBy(module: ModuleNode, data: ResourceDeclaration): Awaited[] {
    const awaited: Awaited[] = [];
    const add = (kind: Awaited['kind'], owner: ModuleNode, declaration: Declaration, within: Node): void => {
      for (const { names, node } of referencesIn(within)) {
        // Depending on a whole module waits for everything upstream of it too.
        const named = this.targetsOf(owner, kind === 'reference' ? names : names.slice(0, names[0] === 'data' ? 3 : 2));
        const isWhole = kind !== 'reference' && names[0] === 'module';
        for (const { resource, key, module: holder, address } of isWhole ? this.reach(named) : named) {
          const isOpaque = isWhole && key.startsWith('module.') && !holder.children.has(key.slice('module.'.length));
          const target = resource?.declaration.mode === 'managed' ? resource : isOpaque ? address : undefined;
          if (target) awaited.push({ target, kind, through: { module: owner, declaration, node } });
        }
      }
    };
    for (const [name, { node }] of data.contents.attributes) {
      if (name !== 'provider') add(name === 'depends_on' ? name : 'reference', module, data, node);
    }
    for (const { node } of data.contents.blocks) add('reference', module, data, node);
    for (let caller = module.caller; caller; caller = caller.node.caller) {
      const dependsOn = caller.call.contents.attributes.get('depends_on');
      if (dependsOn) add('module-depends_on', caller.node, caller.call, dependsOn.node);
    }
    return awaited;
  }

  private reach(starts: readonly Vertex[]): Set<Vertex> {
    const reached = new Set(starts);
    for (const vertex of reached) for (const next of this.edgesOf(vertex)) reached.add(next);
    return reached;
  }

  private vertex(module: ModuleNode, key: string): Vertex {
    const address = module.route.map((name) => `module.${name}.`).join('') + key;
    let vertex = this.vertices.get(address);
    if (!vertex) {
      const declaration = module.definition.resources.get(key);
      vertex = { module, key, address, resource: declaration && { module, declaration, address } };
      this.vertices.set(address, vertex);
    }
    return vertex;
  }

  private edgesOf(vertex: Vertex): readonly Vertex[] {
    return (vertex.edges ??= [...new Set(this.findEdges(vertex))]);
  }

  private findEdges({ module, key, resource }: Vertex): Vertex[] {
    const { definition, caller } = module;
    const [kind = '', name = ''] = key.split('.');
    const around = caller && key !== EXPAND ? [this.vertex(module, EXPAND)] : [];
    if (resource) return [...around, ...this.referredTo(module, partsOf(resource.declaration))];
    if (kind === 'local') return [...around, ...this.referredTo(module, [definition.locals.get(name)?.node])];
    if (kind === 'output') return [...around, ...this.referredTo(module, partsOf(definition.outputs.get(name)))];
    if (kind === 'module') return [...around, ...this.insideCall(module, name)];
    if (!caller) return [];
    const given = (key === EXPAND ? CALL_ARGUMENTS : [name]).map(
      (argument) => caller.call.contents.attributes.get(argument)?.node,
    );
    const above = key === EXPAND && caller.node.caller ? [this.vertex(caller.node, EXPAND)] : around;
    return [...above, ...this.referredTo(caller.node, given)];
  }

  private insideCall(module: ModuleNode, name: string): Vertex[] {
    const child = module.children.get(name);
    if (!child) return this.referredTo(module, partsOf(module.definition.calls.get(name)));
    const { resources, calls, outputs, variables } = child.definition;
    const declarations = [resources, calls, outputs, variables].flatMap((table) => [...table.values()]);
    return declarations.map((declaration) => this.vertex(child, declaration.key));
  }

  private referredTo(module: ModuleNode, nodes: readonly (Node | undefined)[]): Vertex[] {
    return nodes.flatMap((node) =>
      node ? referencesIn(node).flatMap(({ names }) => this.targetsOf(module, names)) : [],
    );
  }

  private targetsOf(module: ModuleNode, names: readonly string[]): Vertex[] {
    const [root, name = '', output] = names;
    if (root === 'module' && output !== undefined) {
      const child = module.children.get(name);
      if (child?.definition.outputs.has(output)) return [this.vertex(child, `output.${output}`)];
      // A description lists only some outputs, and none of the rest depends on a node group.
      if (child) return [this.vertex(child, EXPAND)];
    }
    const key = names.slice(0, root === 'data' ? 3 : 2).join('.');
    const isNamed = root === 'var' || root === 'local' || root === 'module' || module.definition.resources.has(key);
    return isNamed ? [this.vertex(module, key)] : [];
  }
}

/** A description may write `create_before_destroy = since("3.3.0")`, which holds if every allowed release is that late. */
function createsFirst({ description }: ModuleNode, declaration: Declaration): boolean {
  const written = declaration.lifecycle.attributes.get('create_before_destroy')?.node.value;
  const release = written?.kind === 'call' && written.name.text === 'since' ? written.args[0] : undefined;
  if (!description || release?.kind !== 'literal') return Lifecycle.of(declaration).createBeforeDestroy;
  return releaseNumber(description.oldest) >= releaseNumber(String(release.value));
}

/** The parts of a block that can hold references. `ignore_changes` and `provider` only look as if they did. */
function partsOf(declaration: Declaration | undefined): Node[] {
  if (!declaration) return [];
  const { contents, lifecycle } = declaration;
  const attributes = [...contents.attributes].filter(([name]) => name !== 'provider' && name !== 'providers');
  return [
    ...attributes.map(([, { node }]) => node),
    ...contents.blocks.map(({ node }) => node).filter((block) => block.type.text !== 'lifecycle'),
    ...lifecycle.blocks.map(({ node }) => node),
    ...[lifecycle.attributes.get('replace_triggered_by')?.node ?? []].flat(),
  ];
}
