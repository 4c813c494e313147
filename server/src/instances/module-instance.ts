import type { Budget } from '../expressions/budget';
import { atLeast } from '../values/conditions';
import type { Context, Scope } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { markDeeply, passThrough } from '../values/provenance';
import { Mark, trace, type Site, type Step } from '../values/trace';
import { NUMBER, STRING } from '../values/types';
import { isNull, unknown, unsupported } from '../values/unknown';
import { bool, number, string, type Unknown, type Value } from '../values/value';
import { releaseNumber } from '../terraform/versions';
import type { Attribute, SourceFile } from '../syntax/tree';
import { literalString, type Declaration, type Declared } from '../terraform/declarations';
import type { Evaluation } from './evaluation';
import { resourcesOfType, type ModuleDefinition } from '../terraform/module-definition';
import type { ModuleNode } from '../project/module-tree';
import { relative } from '../files/paths';
import { ALWAYS, expand, keySuffix, type Expansion, type Repetition } from './repetition';
import { computedAttribute, ResourceInstance } from './resource-instance';
import { undeclaredValue, variableValue } from './variables';

/** One instance of a module call. */
export interface Call extends Repetition {
  readonly parent: ModuleInstance;
  readonly declaration: Declaration;
  readonly address: string;
}

/** A call as its caller sees it. `module` is undefined when it cannot be followed. */
export interface CallInstance {
  readonly call: Call;
  readonly module: ModuleInstance | undefined;
  readonly value: Value;
}

const UNDER_WAY = Symbol('under way');

function keyOf(names: readonly string[]): string {
  return (names[0] === 'resource' ? names.slice(1) : names).join('.');
}

/** A module with its inputs given: the scope in which its expressions are evaluated, each at most once. */
export class ModuleInstance implements Scope {
  readonly definition: ModuleDefinition;
  /** What the addresses inside it start with, such as `module.eks[0].`; empty for the root. */
  readonly prefix: string;
  readonly presence: Value;
  private readonly memory = new Map<object, unknown>();

  constructor(
    readonly evaluation: Evaluation,
    readonly node: ModuleNode,
    readonly call: Call | undefined,
  ) {
    this.definition = node.definition;
    this.prefix = call ? `${call.address}.` : '';
    this.presence = call?.presence ?? ALWAYS;
  }

  get skipsUntakenBranches(): boolean {
    return this.definition.origin === 'described';
  }

  get budget(): Budget {
    return this.evaluation.budget;
  }

  contextIn(file: SourceFile): Context {
    return { scope: this, file };
  }

  /** For an installed or described module: the call in the user's own text that leads here. */
  usersCall(): Call | undefined {
    if (this.definition.origin === 'local') return undefined;
    return this.call?.parent.usersCall() ?? this.call;
  }

  resolve(names: readonly string[]): Value {
    return this.lookUp(names) ?? unsupported('it is not declared, or refers to itself', this.prefix + keyOf(names));
  }

  private lookUp(names: readonly string[]): Value | undefined {
    const [root, name] = [names[0], names[1] ?? ''];
    switch (root) {
      case 'var':
        return this.variable(name) ?? undeclaredValue(this, name);
      case 'local':
        return this.local(name);
      case 'module':
        return this.callsOf(name)?.value;
      case 'path':
        return this.path(name);
      case 'terraform':
      case 'tofu':
        return name === 'workspace' || name === 'env' ? this.workspace() : undefined;
      default:
        return this.instancesOf(keyOf(names))?.value;
    }
  }

  variable(name: string): Value | undefined {
    const declaration = this.definition.variables.get(name);
    if (!declaration) return undefined;
    return this.once(declaration, () => {
      const site = { context: this.contextIn(declaration.file), node: declaration.node };
      return this.evaluation.named(this.prefix + declaration.key, site, () => variableValue(this, declaration));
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
      const value = this.valueOf(declaration.key, attribute, 'output');
      return literalString(declaration.contents, 'sensitive') === 'true' ? markDeeply(value, Mark.sensitive) : value;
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
  instancesOfType(type: string, mode: 'managed' | 'data' = 'managed'): ResourceInstance[] {
    return resourcesOfType(this.definition, type)
      .filter((declaration) => declaration.mode === mode)
      .flatMap((declaration) => this.instancesOf(declaration.key)?.instances ?? []);
  }

  callsOf(name: string): Expansion<CallInstance> | undefined {
    const declaration = this.definition.calls.get(name);
    if (!declaration) return undefined;
    return this.once(declaration, () => expand(this, declaration, (each) => this.enter(declaration, each)));
  }

  /** This instance and those below it, keeping to the modules that `wanted` accepts. */
  *descendants(wanted: (node: ModuleNode) => boolean = () => true): Generator<ModuleInstance> {
    yield this;
    for (const [name, child] of this.node.children) {
      if (!wanted(child)) continue;
      for (const { module } of this.callsOf(name)?.instances ?? []) if (module) yield* module.descendants(wanted);
    }
  }

  private enter(declaration: Declaration, repetition: Repetition): CallInstance {
    const address = this.prefix + declaration.key + keySuffix(repetition.key);
    const call = { ...repetition, parent: this, declaration, address };
    const node = this.node.children.get(declaration.name);
    const module = node && new ModuleInstance(this.evaluation, node, call);
    const origin = trace('computed', { context: repetition.context, node: declaration.node });
    const computed = (output: string | undefined): Unknown => computedAttribute(address, output, origin);
    const value = { ...computed(undefined), member: (output: string) => module?.output(output) ?? computed(output) };
    this.evaluation.calls.set(address, call);
    return { call, module, value };
  }

  /** Evaluates one of this module's attributes, in `context` if it has `each` or an iterator in scope. */
  valueOf(name: string, { file, node }: Declared<Attribute>, step: Step, context = this.contextIn(file)): Value {
    const site = { context: context.file === file ? context : { ...context, file }, node };
    return this.evaluation.named(this.prefix + name, site, () =>
      passThrough(evaluate(node.value, site.context), step, site),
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
    const { folder } = this.evaluation.tree.root.definition;
    if (name === 'module' && this.definition.origin !== 'described')
      return string(relative(folder, this.definition.folder));
    if (name === 'cwd') return string(folder);
    return name === 'root' ? string('.') : undefined;
  }

  private workspace(): Value {
    const { workspace } = this.evaluation.options.environment;
    if (workspace !== undefined) return string(workspace);
    const input = unknown({ kind: 'input', path: 'terraform.workspace' }, 'terraform.workspace', STRING);
    return {
      ...input,
      excludes: (candidate) => isNull(candidate) || (candidate.kind === 'string' && !candidate.value),
    };
  }

  readFile(path: string): ReturnType<Scope['readFile']> {
    return this.evaluation.readFile(path);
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
