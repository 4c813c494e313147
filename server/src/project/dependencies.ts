import type { Node } from '../syntax/tree';
import type { Address } from '../terraform/address';
import {
  repetitionOf,
  type CallDeclaration,
  type Declaration,
  type ResourceDeclaration,
} from '../terraform/declarations';
import { Lifecycle } from '../terraform/lifecycle';
import { indexOfResources } from '../terraform/module-definition';
import { referencesIn, type Reference } from '../terraform/reference';
import { cached, obtain } from '../text/caching';
import { describedCall, isAnnotation } from './module-catalog';
import { callersOf, rootModuleOf, type ModuleNode, type ModuleTree } from './module-tree';

/** A resource or data source in Terraform's graph, where instances do not count. */
export interface GraphResource {
  readonly module: ModuleNode;
  readonly declaration: ResourceDeclaration;
  /** Without instance keys. */
  readonly address: Address;
}

/** Something whose pending change makes Terraform put off reading a data source until apply. */
export interface Awaited {
  /** A managed resource; or a module call, for what is deleted from it or cannot be seen in it. Without keys. */
  readonly target: Address;
  readonly resource: GraphResource | undefined;
  /** The reference, `depends_on` item or condition that makes it wait, and where that is written. */
  readonly through: { readonly declaration: Declaration; readonly node: Node };
  readonly kind: 'reference' | 'depends_on' | 'module-depends_on' | 'condition';
}

/** A named thing in one module. `expand` stands for the arguments of the module's call that all of it waits for. */
interface Vertex {
  readonly module: ModuleNode;
  readonly kind: 'resource' | 'var' | 'local' | 'output' | 'module' | 'expand';
  /** For a resource, its key. */
  readonly name: string;
  readonly resource: GraphResource | undefined;
  edges?: readonly Vertex[];
}

/** Everything in a module waits for these arguments of its call. */
function awaitedArgumentsOf(call: Declaration): (Node | undefined)[] {
  return [repetitionOf(call)?.node, call.contents.attributes.get('depends_on')?.node];
}

/** A resource in one call of its module, as any of its instances tells it. */
interface ResourceBlock {
  readonly module: { readonly node: ModuleNode };
  readonly declaration: ResourceDeclaration;
}

/** Who depends on whom, from references alone, as Terraform works it out before it evaluates anything. */
export class Dependencies {
  private readonly vertices = new Map<string, Vertex>();
  private readonly awaited = new Map<Vertex, readonly Awaited[]>();
  private inherited: Map<Vertex, GraphResource> | undefined;

  static readonly of = cached((tree: ModuleTree): Dependencies => new Dependencies(tree));

  private constructor(private readonly tree: ModuleTree) {}

  /** Every resource and data source that this one depends on, however indirectly; nearest first. */
  upstreamOf(module: ModuleNode, declaration: ResourceDeclaration): GraphResource[] {
    return [...this.reach(this.edgesOf(this.vertex(module, 'resource', declaration.key)))].flatMap(
      (vertex) => vertex.resource ?? [],
    );
  }

  dependsOn(one: ResourceBlock, other: ResourceBlock): boolean {
    return this.upstreamOf(one.module.node, one.declaration).some(
      ({ module, declaration }) => module === other.module.node && declaration === other.declaration,
    );
  }

  /** The root's variables that a resource or a call depends on, however indirectly. */
  variablesBehind(module: ModuleNode, block: ResourceDeclaration | CallDeclaration): string[] {
    return this.behind(module, block)
      .filter((each) => each.kind === 'var' && each.module === rootModuleOf(this.tree))
      .map((each) => each.name);
  }

  /** The modules that hold anything on which a resource or a call depends. */
  modulesBehind(module: ModuleNode, block: ResourceDeclaration | CallDeclaration): Set<ModuleNode> {
    return new Set(this.behind(module, block).map((each) => each.module));
  }

  private behind(module: ModuleNode, { mode, key, name }: ResourceDeclaration | CallDeclaration): Vertex[] {
    return [
      ...this.reach([mode === 'module' ? this.vertex(module, mode, name) : this.vertex(module, 'resource', key)]),
    ];
  }

  /**
   * Whether what has the references `kept` is sure to wait for all that a data source does, other than by way of it.
   * What an unfollowed or a described module's output waits for is not known, so only the same reference stands for it.
   */
  impliesWaitsOf(module: ModuleNode, data: ResourceDeclaration, kept: readonly Reference[]): boolean {
    const skipped = this.vertex(module, 'resource', data.key);
    const covered = new Set([this.vertex(module, 'expand'), ...kept.flatMap((each) => this.targetsOf(module, each))]);
    for (const vertex of covered)
      if (vertex !== skipped) for (const next of this.sureEdgesOf(vertex)) covered.add(next);
    const isKept = ({ kind, key, member }: Reference): boolean =>
      kept.some((each) => each.key === key && (kind !== 'module' || [undefined, member].includes(each.member)));
    const lost = referringPartsOf(data).flatMap((part) => referencesIn(part).filter((each) => !isKept(each)));
    const pending = new Set(lost.flatMap((each) => this.targetsOf(module, each)));
    for (const vertex of pending) {
      const { kind, resource, module: owner } = vertex;
      if (kind === 'module' || (owner.description && (kind === 'expand' || !covered.has(vertex)))) return false;
      if (covered.has(vertex)) continue;
      if (resource?.declaration.mode === 'managed') return false;
      for (const next of this.edgesOf(vertex)) pending.add(next);
    }
    return true;
  }

  /** The resource whose `create_before_destroy` this one has: itself, or one that depends on it. */
  createsFirstBecauseOf(module: ModuleNode, declaration: ResourceDeclaration): GraphResource | undefined {
    const vertex = this.vertex(module, 'resource', declaration.key);
    if (createsFirst(module, declaration)) return vertex.resource;
    this.inherited ??= this.spreadCreateBeforeDestroy();
    return this.inherited.get(vertex);
  }

  private spreadCreateBeforeDestroy(): Map<Vertex, GraphResource> {
    const inherited = new Map<Vertex, GraphResource>();
    for (const module of this.tree.nodes) {
      for (const declaration of module.definition.resources.values()) {
        if (declaration.mode === 'data' || !createsFirst(module, declaration)) continue;
        const dependent = this.vertex(module, 'resource', declaration.key);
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
    const { module, kind, name } = vertex;
    const call = kind === 'module' ? module.definition.calls.get(name) : undefined;
    if (!call || module.children.has(call.name)) return this.edgesOf(vertex);
    return this.referredTo(module, awaitedArgumentsOf(call));
  }

  /**
   * What defers a data source: a managed resource that it names directly, and whatever its `depends_on` or that of a
   * call above it leads to. A reference through a local or a variable does so only if it has a condition.
   */
  awaitedBy(module: ModuleNode, data: ResourceDeclaration): readonly Awaited[] {
    return obtain(this.awaited, this.vertex(module, 'resource', data.key), () => this.findAwaited(module, data));
  }

  /** Every wait of the data sources in a module and below it. Most configurations have none. */
  waitsBelow(module: ModuleNode): Awaited[] {
    const { reads } = indexOfResources(module.definition);
    return [
      ...reads.flatMap((data) => this.awaitedBy(module, data)),
      ...[...module.children.values()].flatMap((child) => this.waitsBelow(child)),
    ];
  }

  /** What the `depends_on` of a call, and of each call above it, leads to. */
  awaitedByCall(caller: ModuleNode, call: CallDeclaration): Awaited[] {
    const dependsOn = call.contents.attributes.get('depends_on');
    const own = dependsOn ? this.awaitedThrough('module-depends_on', caller, call, dependsOn.node) : [];
    return caller.caller ? [...own, ...this.awaitedByCall(caller.caller.node, caller.caller.call)] : own;
  }

  private findAwaited(module: ModuleNode, data: ResourceDeclaration): Awaited[] {
    const dependsOn = data.contents.attributes.get('depends_on')?.node;
    const kind = Lifecycle.of(data).hasConditions ? 'condition' : 'reference';
    const own = referringPartsOf(data).flatMap((part) =>
      this.awaitedThrough(part === dependsOn && kind === 'reference' ? 'depends_on' : kind, module, data, part),
    );
    const ofCalls = module.caller ? this.awaitedByCall(module.caller.node, module.caller.call) : [];
    // With a condition it waits for every dependency, and so for those of each call's count or for_each.
    const callers = kind === 'condition' ? callersOf(module).flatMap(({ caller }) => caller ?? []) : [];
    const ofRepetitions = callers.flatMap(({ node, call }) => {
      const repetition = repetitionOf(call);
      return repetition ? this.awaitedThrough(kind, node, call, repetition.node) : [];
    });
    return [...own, ...ofCalls, ...ofRepetitions];
  }

  private awaitedThrough(kind: Awaited['kind'], owner: ModuleNode, declaration: Declaration, part: Node): Awaited[] {
    return referencesIn(part).flatMap((reference) => {
      const named = this.targetsOf(owner, reference);
      // A resource has its own turn in the plan, so only for other things does Terraform look further upstream.
      const looksFurther = kind === 'condition' || (kind !== 'reference' && reference.kind !== 'resource');
      const reached = looksFurther ? [...this.reach(named)] : named.filter(({ resource }) => resource);
      return reached.flatMap(({ module, kind: vertexKind, name, resource }) => {
        const call = vertexKind === 'module' ? module.definition.calls.get(name) : undefined;
        const target =
          resource?.declaration.mode === 'managed' && !isAnnotation(resource.declaration.type)
            ? resource.address
            : call && module.address.child(call);
        return target ? { target, resource, kind, through: { declaration, node: reference.node } } : [];
      });
    });
  }

  private reach(starts: readonly Vertex[]): Set<Vertex> {
    const reached = new Set(starts);
    for (const vertex of reached) for (const next of this.edgesOf(vertex)) reached.add(next);
    return reached;
  }

  private vertex(module: ModuleNode, kind: Vertex['kind'], name = ''): Vertex {
    return obtain(this.vertices, `${module.address} ${kind} ${name}`, () => {
      const declaration = kind === 'resource' ? module.definition.resources.get(name) : undefined;
      const resource = declaration && { module, declaration, address: module.address.child(declaration) };
      return { module, kind, name, resource };
    });
  }

  private edgesOf(vertex: Vertex): readonly Vertex[] {
    return (vertex.edges ??= [...new Set(this.findEdges(vertex))]);
  }

  private findEdges({ module, kind, name, resource }: Vertex): Vertex[] {
    const { definition, caller } = module;
    const around = caller && kind !== 'expand' ? [this.vertex(module, 'expand')] : [];
    if (resource) return [...around, ...this.referredTo(module, referringPartsOf(resource.declaration))];
    if (kind === 'local') return [...around, ...this.referredTo(module, [definition.locals.get(name)?.node])];
    if (kind === 'output')
      return [...around, ...this.referredTo(module, referringPartsOf(definition.outputs.get(name)))];
    if (kind === 'module') return [...around, ...this.insideCall(module, name)];
    if (!caller) return [];
    const given =
      kind === 'expand' ? awaitedArgumentsOf(caller.call) : [caller.call.contents.attributes.get(name)?.node];
    const above = kind === 'expand' && caller.node.caller ? [this.vertex(caller.node, 'expand')] : around;
    return [...above, ...this.referredTo(caller.node, given)];
  }

  private insideCall(module: ModuleNode, name: string): Vertex[] {
    const child = module.children.get(name);
    if (!child) return this.referredTo(module, referringPartsOf(module.definition.calls.get(name)));
    const { resources, calls, outputs, variables } = child.definition;
    const tables = { resource: resources, module: calls, output: outputs, var: variables };
    return Object.entries(tables).flatMap(([kind, table]) =>
      [...table.keys()].map((key) => this.vertex(child, kind as keyof typeof tables, key)),
    );
  }

  private referredTo(module: ModuleNode, nodes: readonly (Node | undefined)[]): Vertex[] {
    return nodes.flatMap((node) => (node ? referencesIn(node).flatMap((each) => this.targetsOf(module, each)) : []));
  }

  private targetsOf(module: ModuleNode, { kind, name, key, member }: Reference): Vertex[] {
    const child = kind === 'module' && member !== undefined ? module.children.get(name) : undefined;
    if (child && member !== undefined) {
      // A description lists only some outputs, and none of the rest depends on a node group.
      const isListed = child.definition.outputs.has(member);
      if (!isListed && child.description?.isNetwork) return [this.vertex(module, 'module', name)];
      return [isListed ? this.vertex(child, 'output', member) : this.vertex(child, 'expand')];
    }
    if (kind === 'resource') return module.definition.resources.has(key) ? [this.vertex(module, kind, key)] : [];
    return kind === 'var' || kind === 'local' || kind === 'module' ? [this.vertex(module, kind, name)] : [];
  }
}

/** A description may write `create_before_destroy = since("3.3.0")`. */
function createsFirst({ description }: ModuleNode, declaration: Declaration): boolean {
  const written = declaration.lifecycle.attributes.get('create_before_destroy')?.node.value;
  const [release] = written?.kind === 'call' ? written.args : [];
  const described =
    written?.kind === 'call' && release?.kind === 'literal'
      ? describedCall(description, written.name.text, release.value)
      : undefined;
  return described ?? Lifecycle.of(declaration).createBeforeDestroy;
}

/** The parts of a block that can hold references. `ignore_changes` and `provider` only look as if they did. */
export function referringPartsOf(declaration: Declaration | undefined): Node[] {
  if (!declaration) return [];
  const { contents, lifecycle } = declaration;
  const attributes = [...contents.attributes].filter(([name]) => name !== 'provider' && name !== 'providers');
  return [
    ...attributes.map(([, { node }]) => node),
    ...contents.blocks.map(({ node }) => node).filter((block) => block.type.text !== 'lifecycle'),
    ...lifecycle.blocks.map(({ node }) => node),
    ...['replace_triggered_by', 'enabled'].flatMap((name) => lifecycle.attributes.get(name)?.node ?? []),
  ];
}
