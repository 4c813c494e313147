import type { Budget } from '../expressions/budget';
import { siteOf, type Context, type ReadableFiles, type Scope } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { withoutFailures } from '../expressions/try';
import { relative } from '../files/paths';
import type { ModuleNode } from '../project/module-tree';
import type { Attribute, SourceFile } from '../syntax/tree';
import { Address, printKey, type InstanceKey, type ResourceMode } from '../terraform/address';
import { AttributePath } from '../terraform/attribute-path';
import { literalString, type CallDeclaration, type Declared } from '../terraform/declarations';
import { resourcesOfType, type ModuleDefinition } from '../terraform/module-definition';
import type { Reference } from '../terraform/reference';
import { releaseNumber } from '../terraform/versions';
import { atLeast } from '../values/conditions';
import { convert } from '../values/convert';
import { markDeeply, passThrough } from '../values/provenance';
import { SECRET, trace, type Site, type Step } from '../values/trace';
import { NUMBER, STRING } from '../values/types';
import { isNull, unevaluated, unknown } from '../values/unknown';
import { bool, number, string, type Value } from '../values/value';
import { BodyInstance } from './body-instance';
import type { Evaluation } from './evaluation';
import { ALWAYS, expand, type Expansion, type Repetition } from './repetition';
import { computedAttribute, ResourceInstance, wholeObject } from './resource-instance';
import { declaredType, undeclaredValue, variableValue } from './variables';

/** One instance of a module call. */
export interface ModuleCall extends Repetition {
  readonly parent: ModuleInstance;
  readonly declaration: CallDeclaration;
  readonly address: Address;
}

/** A call as its caller sees it. `module` is undefined when it cannot be followed. */
export interface CallInstance {
  readonly call: ModuleCall;
  readonly module: ModuleInstance | undefined;
  readonly value: Value;
  /** An argument as the caller gives it; undefined when it is not written. */
  input(name: string): Value | undefined;
}

export const WORKSPACE = 'terraform.workspace';

const UNDER_WAY = Symbol('under way');

export interface ProviderInstance {
  readonly key: InstanceKey;
  readonly body: BodyInstance;
  readonly value: Value;
}

/** A module with its inputs given: the scope in which its expressions are evaluated, each at most once. */
export class ModuleInstance implements Scope {
  readonly definition: ModuleDefinition;
  readonly address: Address;
  readonly presence: Value;
  private readonly memory = new Map<object, unknown>();

  constructor(
    readonly evaluation: Evaluation,
    readonly node: ModuleNode,
    readonly call: ModuleCall | undefined,
  ) {
    this.definition = node.definition;
    this.address = call?.address ?? Address.ROOT;
    this.presence = call?.presence ?? ALWAYS;
  }

  get skipsUntakenBranches(): boolean {
    return this.definition.owner === 'described';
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

  /** For an installed or described module: the call in the user's own text that leads here. */
  usersCall(): ModuleCall | undefined {
    if (this.definition.owner === 'user') return undefined;
    return this.call?.parent.usersCall() ?? this.call;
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
        return this.path(name);
      case 'terraform':
        return name === 'workspace' || name === 'env' ? this.workspace() : undefined;
      default:
        return this.instancesOf(key)?.value;
    }
  }

  variable(name: string): Value | undefined {
    const declaration = this.definition.variables.get(name);
    if (!declaration) return undefined;
    return this.once(declaration, () => {
      const site = siteOf(this.contextIn(declaration.file), declaration.node);
      return this.evaluation.named(this.address.qualify(declaration.key), site, () => variableValue(this, declaration));
    });
  }

  local(name: string): Value | undefined {
    const attribute = this.definition.locals.get(name);
    return attribute && this.once(attribute, () => this.valueOf(`local.${name}`, attribute, 'local'));
  }

  output(name: string): Value | undefined {
    const declaration = this.definition.outputs.get(name);
    const attribute = declaration?.contents.attributes.get('value');
    if (!declaration || !attribute) return undefined;
    return this.once(declaration, () => {
      const given = this.valueOf(declaration.key, attribute, 'output');
      const value = withoutFailures(convert(given, declaredType(declaration)), this.address.qualify(declaration.key));
      return literalString(declaration.contents, 'sensitive') === 'true' ? markDeeply(value, SECRET) : value;
    });
  }

  /** The instances of a resource or data source, by its key: `TYPE.NAME` or `data.TYPE.NAME`. */
  instancesOf(key: string): Expansion<ResourceInstance> | undefined {
    const declaration = this.definition.resources.get(key);
    if (!declaration) return undefined;
    return this.once(declaration, () =>
      expand(this, declaration, (each) => new ResourceInstance(this, declaration, each)),
    );
  }

  /** The instances of every resource of one type in this module. */
  instancesOfType(type: string, mode: ResourceMode = 'managed'): ResourceInstance[] {
    return resourcesOfType(this.definition, type)
      .filter((declaration) => declaration.mode === mode)
      .flatMap((declaration) => this.instancesOf(declaration.key)?.instances ?? []);
  }

  callsOf(name: string): Expansion<CallInstance> | undefined {
    const declaration = this.definition.calls.get(name);
    if (!declaration) return undefined;
    return this.once(declaration, () => expand(this, declaration, (each) => this.enter(declaration, each)));
  }

  allCalls(): CallInstance[] {
    return [...this.definition.calls.keys()].flatMap((name) => this.callsOf(name)?.instances ?? []);
  }

  /** The configurations that a `provider` block makes: one, or with OpenTofu's `for_each` several. */
  providersOf(key: string): Expansion<ProviderInstance> | undefined {
    const declaration = this.definition.providers.get(key);
    if (!declaration) return undefined;
    return this.once(declaration, () =>
      expand(this, declaration, ({ key: instanceKey, context }) => {
        const body = new BodyInstance(this, `provider.${key}${printKey(instanceKey)}`, declaration.contents, context);
        return { key: instanceKey, body, value: ALWAYS };
      }),
    );
  }

  /** This instance and those below it, keeping to the modules that `wanted` accepts. */
  *descendants(wanted: (node: ModuleNode) => boolean = () => true): Generator<ModuleInstance> {
    yield this;
    for (const [name, child] of this.node.children) {
      if (!wanted(child)) continue;
      for (const { module } of this.callsOf(name)?.instances ?? []) if (module) yield* module.descendants(wanted);
    }
  }

  private enter(declaration: CallDeclaration, repetition: Repetition): CallInstance {
    const address = this.address.child(declaration, repetition.key);
    const call = { ...repetition, parent: this, declaration, address };
    const node = this.node.children.get(declaration.name);
    const module = node && new ModuleInstance(this.evaluation, node, call);
    const origin = trace('computed', siteOf(repetition.context, declaration.node));
    const member = (output: string): Value =>
      module?.output(output) ?? computedAttribute(address, AttributePath.of(output), origin);
    const inputs = new Map<string, Value>();
    const input = (name: string): Value | undefined => {
      const attribute = declaration.contents.attributes.get(name);
      if (attribute && !inputs.has(name))
        inputs.set(name, this.valueOf(`${address.shortText}.${name}`, attribute, 'input', call.context));
      return inputs.get(name);
    };
    const instance = { call, module, value: wholeObject(address, AttributePath.EMPTY, origin, member), input };
    this.evaluation.calls.set(address, instance);
    return instance;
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
    const remembered = this.memory.get(key);
    if (remembered !== undefined) return remembered === UNDER_WAY ? undefined : (remembered as T);
    this.memory.set(key, UNDER_WAY);
    try {
      const result = compute();
      this.memory.set(key, result);
      return result;
    } catch (error) {
      this.memory.delete(key);
      throw error;
    }
  }

  private path(name: string): Value | undefined {
    const folder = this.evaluation.project.root.workingFolder;
    if (name === 'module' && this.definition.owner !== 'described')
      return string(relative(folder, this.definition.folder));
    if (name === 'cwd') return string(folder);
    return name === 'root' ? string('.') : undefined;
  }

  private workspace(): Value {
    const { workspace } = this.evaluation.environment;
    if (workspace !== undefined) return string(workspace);
    const input = unknown({ kind: 'input', path: WORKSPACE }, WORKSPACE, STRING);
    return {
      ...input,
      excludes: (candidate) => isNull(candidate) || (candidate.kind === 'string' && !candidate.value),
    };
  }

  /** `since("18.2.5")`, in a description: whether the module's release is that one or a later one. */
  ownFunction(name: string, [release]: readonly Value[], site: Site): Value | undefined {
    const { description } = this.node;
    if (name !== 'since' || !description || release?.kind !== 'string') return undefined;
    const [bound, origin] = [releaseNumber(release.value), trace('computed', site)];
    if (releaseNumber(description.oldest) >= bound) return bool(true, origin);
    if (releaseNumber(description.newest) < bound) return bool(false, origin);
    const path = `release of ${description.name} ${description.oldest} to ${description.newest}`;
    return atLeast(unknown({ kind: 'release', path }, path, NUMBER, origin), number(bound));
  }
}
