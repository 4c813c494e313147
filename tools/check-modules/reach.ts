// What a change may reach in a real module, worked out from its references alone, so that it holds for every call.
import { Dependencies } from '../../server/src/project/dependencies';
import { callersOf, type ModuleNode, type ModuleTree } from '../../server/src/project/module-tree';
import { CLUSTER_TYPE } from '../../server/src/providers/eks-cluster';
import type { ProviderFacts } from '../../server/src/providers/facts';
import type { Attribute, Block, Expression, Node, SourceFile } from '../../server/src/syntax/tree';
import { attributeNamed, itemsOf, nodesAt } from '../../server/src/syntax/walk';
import { namesNeededAfter } from '../../server/src/terraform/address';
import { isWithinDotted } from '../../server/src/terraform/attribute-path';
import {
  generatedType,
  META_ARGUMENTS,
  type CallDeclaration,
  type Declared,
  type ResourceDeclaration,
} from '../../server/src/terraform/declarations';
import { referencesIn, type WrittenReference } from '../../server/src/terraform/reference';

/** In place of an argument's path: the resource may be made anew, or the data source may answer otherwise or later. */
const EVERYTHING = '';
const REPETITION = ['count', 'for_each'];

/** Our facts are of the newest provider. The older ones that old releases run on replace the cluster for these. */
const ONCE_REPLACING = ['vpc_config.security_group_ids', 'vpc_config.subnet_ids', 'remote_network_config'];

/** It errs only towards reaching too much: every branch is taken, and what it has no facts on is replaced. */
export class Reach {
  /** By qualified name, the paths that may change. Those of a variable or a local are its keys. */
  private readonly changed = new Map<string, Set<string>>();
  private size = 0;

  /** `start` is the key of a variable or a data source in `origin`. */
  constructor(
    private readonly tree: ModuleTree,
    private readonly facts: ProviderFacts,
    origin: ModuleNode,
    start: string,
  ) {
    this.mark(origin, start);
    for (let before = 0; before < this.size;) {
      before = this.size;
      for (const module of tree.nodes) this.spreadIn(module);
    }
  }

  /** The groups of these types that may change in any way. */
  groups(types: readonly string[]): string[] {
    return this.resources((type, paths) => types.includes(type) && paths.size > 0);
  }

  replacedClusters(): string[] {
    return this.resources((type, paths) => type === CLUSTER_TYPE && paths.has(EVERYTHING));
  }

  has(module: ModuleNode, key: string): boolean {
    return this.pathsOf(module, key).size > 0;
  }

  private resources(isWanted: (type: string, paths: ReadonlySet<string>) => boolean): string[] {
    return this.tree.nodes.flatMap((module) =>
      [...module.definition.resources.values()]
        .filter(({ mode, type, key }) => mode === 'managed' && isWanted(type, this.pathsOf(module, key)))
        .map(({ key }) => module.address.qualify(key)),
    );
  }

  private spreadIn(module: ModuleNode): void {
    const { locals, outputs, calls, resources } = module.definition;
    for (const [name, { file, node }] of locals)
      for (const key of this.editedKeys(module, file, node.value)) this.mark(module, `local.${name}`, key);
    for (const { key, contents } of outputs.values())
      if (this.reads(module, contents.attributes.get('value'))) this.mark(module, key);
    for (const call of calls.values()) this.spreadThrough(module, call);
    for (const resource of resources.values()) this.spreadTo(module, resource);
  }

  private spreadThrough(module: ModuleNode, call: CallDeclaration): void {
    const child = module.children.get(call.name);
    const edited = [...call.contents.attributes].filter(([, given]) => this.reads(module, given)).map(([name]) => name);
    // With other instances, or out of sight, anything in it and from it may differ.
    if (edited.some((name) => !child || REPETITION.includes(name))) this.mark(module, call.key);
    if (!child) return;
    for (const [name, { file, node }] of call.contents.attributes)
      for (const key of this.editedKeys(module, file, node.value)) this.mark(child, `var.${name}`, key);
  }

  /** One map of defaults may hold what self-managed groups read beside what managed ones do. */
  private editedKeys(module: ModuleNode, file: SourceFile, node: Expression): string[] {
    if (!this.reads(module, { file, node })) return [];
    if (node.kind === 'call' && node.name.text === 'merge' && !node.expandLast)
      return node.args.flatMap((argument) => this.editedKeys(module, file, argument));
    if (node.kind === 'object') {
      const edited = node.items.filter((item) => this.reads(module, { file, node: item }));
      return edited.map(({ key }) => (key.kind === 'literal' ? String(key.value) : EVERYTHING));
    }
    const [whole] = referencesIn(node).filter((each) => each.node === node && each.member === undefined);
    return whole?.kind === 'var' || whole?.kind === 'local' ? [...this.pathsOf(module, whole.key)] : [EVERYTHING];
  }

  private spreadTo(module: ModuleNode, resource: ResourceDeclaration): void {
    const { key, mode, type, file, node, lifecycle } = resource;
    const isInOtherInstance = callersOf(module).some(({ caller }) => caller && this.has(caller.node, caller.call.key));
    const isDeferred =
      mode === 'data' &&
      Dependencies.of(this.tree)
        .awaitedBy(module, resource)
        .some(({ target, resource: awaited }) => !awaited || this.changed.has(target.text));
    const deciding = [
      ...REPETITION.map((name) => resource.contents.attributes.get(name)),
      lifecycle.attributes.get('replace_triggered_by'),
    ];
    if (isInOtherInstance || isDeferred || deciding.some((each) => this.reads(module, each))) this.mark(module, key);
    const items = itemsOf(node.body).filter((item) => !META_ARGUMENTS.has(nameOf(item)));
    for (const path of items.flatMap((item) => this.editedPaths(module, file, item)))
      this.mark(module, key, mode === 'managed' && this.isUpdatedInPlace(type, path) ? path : EVERYTHING);
  }

  private editedPaths(module: ModuleNode, file: SourceFile, item: Attribute | Block): string[] {
    const name = nameOf(item);
    if (item.kind === 'attribute') return this.reads(module, { file, node: item }) ? [name] : [];
    const forEach = item.type.text === 'dynamic' ? attributeNamed(item.body, 'for_each') : undefined;
    if (forEach && this.reads(module, { file, node: forEach })) return [name];
    const inside = forEach ? item.body.blocks.flatMap(({ body }) => itemsOf(body)) : itemsOf(item.body);
    return inside.flatMap((inner) => this.editedPaths(module, file, inner)).map((path) => `${name}.${path}`);
  }

  private isUpdatedInPlace(type: string, path: string): boolean {
    if (type === CLUSTER_TYPE && ONCE_REPLACING.some((each) => contains(each, path) || contains(path, each)))
      return false;
    const below = [...(this.facts.argumentsOf(type) ?? [])].filter(([each]) => contains(path, each));
    return below.length > 0 && below.every(([, { effect }]) => effect === 'update');
  }

  private reads(module: ModuleNode, text: Declared<Node> | undefined): boolean {
    return text !== undefined && referencesIn(text.node).some((each) => this.isChanged(module, text.file, each));
  }

  private isChanged(module: ModuleNode, file: SourceFile, reference: WrittenReference): boolean {
    const { kind, key, name, member } = reference;
    const paths = this.pathsOf(module, key);
    if (paths.has(EVERYTHING)) return true;
    const child = kind === 'module' ? module.children.get(name) : undefined;
    if (child) {
      const outputs = member === undefined ? [...child.definition.outputs.keys()] : [member];
      return outputs.some((output) => this.has(child, `output.${output}`));
    }
    if (paths.size === 0) return false;
    const access = accessTo(file, reference);
    if (kind !== 'resource') {
      const keyRead = member ?? literalKeyOf(access, reference.node);
      return keyRead === undefined || paths.has(keyRead);
    }
    const names = namesIn(access);
    const read = names.slice(namesNeededAfter(names[0] ?? '')).join('.');
    const tops = [...paths].map((path) => path.replace(/\..*/, ''));
    const recomputed = this.facts.recomputedBy(key.replace(/\..*/, ''), tops).map(({ attribute }) => attribute);
    const derived = [...recomputed, ...(tops.includes('tags') ? ['tags_all'] : [])];
    return [...paths, ...derived].some((path) => contains(read, path) || contains(path, read));
  }

  private pathsOf(module: ModuleNode, key: string): ReadonlySet<string> {
    return this.changed.get(module.address.qualify(key)) ?? new Set();
  }

  private mark(module: ModuleNode, key: string, path = EVERYTHING): void {
    const paths = this.pathsOf(module, key);
    if (paths.has(path)) return;
    this.changed.set(module.address.qualify(key), new Set([...paths, path]));
    this.size++;
  }
}

function nameOf(item: Attribute | Block): string {
  return item.kind === 'attribute' ? item.name.text : generatedType(item);
}

function contains(outer: string, inner: string): boolean {
  return outer === EVERYTHING || isWithinDotted(inner, outer);
}

/** A reference together with the members, indexes and splats that follow it. */
function accessTo(file: SourceFile, { node }: WrittenReference): Node {
  const isAccess = ({ kind, start }: Node): boolean => start === node.start && /^(?:member|index|splat)$/.test(kind);
  return nodesAt(file.body, node.start).find(isAccess) ?? node;
}

function literalKeyOf(access: Node, collection: Node): string | undefined {
  const key = access.kind === 'index' && access.collection === collection ? access.key : undefined;
  return key?.kind === 'literal' ? String(key.value) : undefined;
}

function namesIn(node: Node): string[] {
  if (node.kind === 'member') return [...namesIn(node.object), node.name.text];
  if (node.kind === 'index') return namesIn(node.collection);
  if (node.kind === 'splat') return [...namesIn(node.source), ...namesIn(node.each)];
  return node.kind === 'identifier' ? [node.name] : [];
}
