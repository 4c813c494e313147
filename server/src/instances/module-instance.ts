import type { Budget } from '../expressions/budget';
import { siteOf, type Context, type ReadableFiles, type Scope } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { withoutFailures } from '../expressions/try';
import type { Ask } from '../memo/footprint';
import { TrackedCache } from '../memo/tracked-cache';
import { Dependencies } from '../project/dependencies';
import { describedCall } from '../project/module-catalog';
import { callsToGroupsIn, type ModuleNode } from '../project/module-tree';
import { declaredType } from '../project/variable-rules';
import type { Attribute, SourceFile } from '../syntax/tree';
import {
  Address,
  printKey,
  printName,
  type InstanceKey,
  type LocalName,
  type ResourceMode,
} from '../terraform/address';
import {
  isDeclaredSensitive,
  type CallDeclaration,
  type Declaration,
  type Declared,
  type ResourceDeclaration,
} from '../terraform/declarations';
import { resourcesOfType, type ModuleDefinition } from '../terraform/module-definition';
import type { Reference } from '../terraform/reference';
import { convert } from '../values/convert';
import { markDeeply, passThrough } from '../values/provenance';
import { SECRET, trace, type Site, type Step } from '../values/trace';
import { unevaluated } from '../values/unknown';
import { bool, type Value } from '../values/value';
import { BodyInstance } from './body-instance';
import { CallInstance } from './call-instance';
import type { Evaluation } from './evaluation';
import { isProviderBlock } from './provider-place';
import { askSurroundings } from './questions';
import { ALWAYS, expand, type Expansion } from './repetition';
import { ResourceInstance } from './resource-instance';
import { surroundingValue } from './surroundings';
import { askBlocksOfType, askCallsToGroups, askOutputNames, type Aspect, type Table } from './text-questions';
import { undeclaredValue, variableValue } from './variables';

export interface ProviderInstance {
  readonly key: InstanceKey;
  readonly body: BodyInstance;
  readonly value: Value;
}

/** A module with its inputs given: the scope in which its expressions are evaluated, each at most once. */
export class ModuleInstance implements Scope {
  readonly address: Address;
  private readonly cache: TrackedCache<Evaluation, object, unknown>;

  constructor(
    readonly evaluation: Evaluation,
    readonly node: ModuleNode,
    readonly call: CallInstance | undefined,
  ) {
    this.cache = new TrackedCache(evaluation.tracker);
    this.address = call?.address ?? Address.ROOT;
  }

  get presence(): Value {
    return this.call?.presence ?? ALWAYS;
  }

  /** All of its text. A computation that looks here is run again after any edit, so prefer the methods below. */
  get definition(): ModuleDefinition {
    if (this.node.definition.owner !== 'described') this.evaluation.tracker.noteUnrepeatable();
    return this.node.definition;
  }

  get skipsUntakenBranches(): boolean {
    return this.node.definition.owner === 'described';
  }

  get budget(): Budget {
    return this.evaluation.budget;
  }

  get files(): ReadableFiles {
    return this.evaluation.files;
  }

  contextIn(file: SourceFile): Context {
    return { scope: this, file };
  }

  /** The calls that lead here, nearest first. */
  get callsAbove(): CallInstance[] {
    return this.call ? [this.call, ...this.call.parent.callsAbove] : [];
  }

  /** For an installed or described module: the call in the user's own text that leads here. */
  usersCall(): CallInstance | undefined {
    if (this.node.definition.owner === 'user') return undefined;
    return this.call?.parent.usersCall() ?? this.call;
  }

  /** One of its blocks if the user wrote it, or else the user's call that leads here. */
  usersBlock<T>(own: T): T | CallDeclaration {
    return this.usersCall()?.declaration ?? own;
  }

  resolve(reference: Reference): Value {
    return (
      this.lookUp(reference) ??
      unevaluated('it is not declared, or refers to itself', this.address.qualify(reference.key))
    );
  }

  private lookUp({ kind, name, key }: Reference): Value | undefined {
    switch (kind) {
      case 'var':
        return this.variable(name) ?? undeclaredValue(this, name);
      case 'local':
        return this.local(name);
      case 'module':
        return this.callsOf(name)?.value;
      case 'path':
      case 'terraform':
        this.evaluation.observer.note(this.node, key, () => askSurroundings(this.node.address, kind, name));
        return surroundingValue(this.evaluation, this.node, kind, name);
      default:
        return this.instancesOf(key)?.value;
    }
  }

  variableDeclared(name: string): Declaration | undefined {
    return this.declared('variables', name);
  }

  variable(name: string): Value | undefined {
    const declaration = this.variableDeclared(name);
    if (!declaration) return undefined;
    return this.once(declaration, () => {
      const site = siteOf(this.contextIn(declaration.file), declaration.node);
      return this.evaluation.named(this.address.qualify(declaration.key), site, () => variableValue(this, declaration));
    });
  }

  local(name: string): Value | undefined {
    const attribute = this.declared('locals', name);
    return attribute && this.once(attribute, () => this.valueOf(`local.${name}`, attribute, 'local'));
  }

  output(name: string): Value | undefined {
    const declaration = this.declared('outputs', name);
    const attribute = declaration?.contents.attributes.get('value');
    if (!declaration || !attribute) return undefined;
    return this.once(declaration, () => {
      const given = this.valueOf(declaration.key, attribute, 'output');
      const value = withoutFailures(convert(given, declaredType(declaration)), this.address.qualify(declaration.key));
      return isDeclaredSensitive(declaration.contents) ? markDeeply(value, SECRET) : value;
    });
  }

  outputNames(): string[] {
    this.evaluation.observer.note(this.node, 'outputs', () => askOutputNames(this.node.address));
    return [...this.node.definition.outputs.keys()];
  }

  /** The instances of a resource or data source, by its key: `TYPE.NAME` or `data.TYPE.NAME`. */
  instancesOf(key: string): Expansion<ResourceInstance> | undefined {
    const declaration = this.declared('resources', key, 'header');
    if (!declaration) return undefined;
    return this.once(declaration, () =>
      expand(this, declaration, (each) => new ResourceInstance(this, declaration, each)),
    );
  }

  /** The instances of every resource of one type in this module. */
  instancesOfType(type: string, mode: ResourceMode = 'managed'): ResourceInstance[] {
    return this.expansionsOfType(type, mode).flatMap(({ instances }) => instances);
  }

  expansionsOfType(type: string, mode: ResourceMode = 'managed'): Expansion<ResourceInstance>[] {
    this.evaluation.observer.note(this.node, `type ${type}`, () => askBlocksOfType(type, this.node.address));
    return resourcesOfType(this.node.definition, type)
      .filter((declaration) => declaration.mode === mode)
      .flatMap((declaration) => this.instancesOf(declaration.key) ?? []);
  }

  /** The calls of the modules that declare a node group, or call one that does. */
  callsToGroups(): Expansion<CallInstance>[] {
    this.evaluation.observer.note(this.node, 'calls to groups', () => askCallsToGroups(this.node.address));
    return callsToGroupsIn(this.node).flatMap((name) => this.callsOf(name) ?? []);
  }

  callsOf(name: string): Expansion<CallInstance> | undefined {
    const declaration = this.declared('calls', name, 'header');
    if (!declaration) return undefined;
    return this.once(declaration, () => expand(this, declaration, (each) => new CallInstance(this, declaration, each)));
  }

  allCalls(): CallInstance[] {
    return [...this.definition.calls.keys()].flatMap((name) => this.callsOf(name)?.instances ?? []);
  }

  /** The configurations that a `provider` block makes: one, or with OpenTofu's `for_each` several. */
  providersOf(key: string): Expansion<ProviderInstance> | undefined {
    const declaration = this.declared('providers', key);
    if (!declaration) return undefined;
    return this.once(declaration, () =>
      expand(this, declaration, ({ key: instanceKey, context }) => {
        const label = `provider.${key}${printKey(instanceKey)}`;
        const body = new BodyInstance(this, label, declaration.contents, context, isProviderBlock);
        return { key: instanceKey, body, value: ALWAYS };
      }),
    );
  }

  /** This instance and those below it, keeping to the modules that `wanted` accepts. */
  descendants(wanted: (node: ModuleNode) => boolean = () => true, found: ModuleInstance[] = []): ModuleInstance[] {
    found.push(this);
    for (const [name, child] of this.node.children)
      if (wanted(child))
        for (const { module } of this.callsOf(name)?.instances ?? []) module?.descendants(wanted, found);
    return found;
  }

  /** For one of this module's resources, calls or providers. */
  noteText(declaration: Declaration, aspect: Aspect): void {
    const { observer, tracker } = this.evaluation;
    if (!tracker.isListening) return;
    const kind = declaration.node.type.text;
    if (kind === 'module') observer.noteText(this.node, 'calls', declaration.name, aspect);
    else if (kind === 'provider') observer.noteText(this.node, 'providers', declaration.key);
    else observer.noteText(this.node, 'resources', declaration.key, aspect);
  }

  /** All instances of one of its resources or calls. */
  expansionOf(block: LocalName): Expansion<ResourceInstance | CallInstance> | undefined {
    return block.mode === 'module' ? this.callsOf(block.name) : this.instancesOf(printName(block));
  }

  /** The whole graph. The memo observes only `question` about the block, so the caller may take no more from it. */
  graphAround(
    block: ResourceDeclaration | CallDeclaration,
    question: (block: Address) => Ask<Evaluation>,
  ): Dependencies {
    const { observer, project } = this.evaluation;
    observer.note(question, this.node.address.qualify(block.key), () => question(this.node.address.child(block)));
    return Dependencies.of(project.tree);
  }

  private declared<T extends Table>(table: T, name: string, aspect?: Aspect): ReturnType<ModuleDefinition[T]['get']> {
    this.evaluation.observer.noteText(this.node, table, name, aspect);
    return this.node.definition[table].get(name) as ReturnType<ModuleDefinition[T]['get']>;
  }

  /** Evaluates one of this module's attributes, in `context` if it has `each` or an iterator in scope. */
  valueOf(name: string, { file, node }: Declared<Attribute>, step: Step, context = this.contextIn(file)): Value {
    const inFile = context.file === file ? context : { ...context, file };
    const site = siteOf(inFile, node);
    return this.evaluation.named(this.address.qualify(name), site, () =>
      passThrough(evaluate(node.value, inFile), step, site),
    );
  }

  /** Undefined for something that is asked for while it is being worked out: a cycle. */
  private once<T>(key: object, compute: () => T): T | undefined {
    return this.cache.get(key, compute, () => undefined) as T | undefined;
  }

  ownFunction(name: string, [release]: readonly Value[], site: Site): Value | undefined {
    const answer = describedCall(this.node.description, name, release?.kind === 'string' && release.value);
    return answer === undefined ? undefined : bool(answer, trace('computed', site));
  }
}
