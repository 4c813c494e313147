import { Budget, limitBehind, LimitExceeded } from '../expressions/budget';
import type { Context } from '../expressions/context';
import { mayFail, withoutFailures } from '../expressions/try';
import { Memory } from '../memo/memory';
import { TrackedCache } from '../memo/tracked-cache';
import { Tracker } from '../memo/tracker';
import type { AwsChoice } from '../project/aws-choice';
import { Dependencies } from '../project/dependencies';
import type { InputEntry, InputLayer } from '../project/inputs';
import { Allowance, LIMITS } from '../project/limits';
import type { Loader } from '../project/loader';
import { isAnnotation } from '../project/module-catalog';
import { modulesLeadingTo, type ModuleTree } from '../project/module-tree';
import type { Environment, Root } from '../project/root';
import type { ProviderFacts } from '../providers/facts';
import type { SourceFile } from '../syntax/tree';
import { AddressMap, printName, type Address, type ResourceMode } from '../terraform/address';
import type { AttributePath } from '../terraform/attribute-path';
import { indexOfResources, resourcesOfType } from '../terraform/module-definition';
import { isUsersFile, type Problem } from '../terraform/problem';
import { cached, obtain } from '../text/caching';
import { trace, type Site } from '../values/trace';
import { unevaluated } from '../values/unknown';
import type { Value } from '../values/value';
import type { CallInstance } from './call-instance';
import { ModuleInstance } from './module-instance';
import { Observer } from './observer';
import { ProjectFiles } from './project-files';
import type { Expansion, Repetition } from './repetition';
import type { ResourceInstance } from './resource-instance';
import { askBlocksOfType, askInput } from './text-questions';

/** What is the same in every environment of a root. */
export interface Project {
  readonly root: Root;
  readonly tree: ModuleTree;
  readonly loader: Loader;
  readonly aws: AwsChoice;
  /** Those of the major that is nearest to `aws`. */
  readonly facts: ProviderFacts;
  /** Where `file()` may read, besides the root's own folder. */
  readonly readableFolders: readonly string[];
  readonly memories: Memories;
  /** The providers in the state, where one is used. */
  readonly liveProviders?: readonly string[];
}

/** What a state has for an attribute that only the provider knows. Undefined leaves it unknown. */
export type LiveValues = (instance: ResourceInstance, unknown: Value, path: AttributePath) => Value | undefined;

/** What earlier revisions of one root found, for each of its evaluations. */
export interface Memories {
  get(key: string): Memory<Evaluation> | undefined;
  set(key: string, memory: Memory<Evaluation>): unknown;
}

/** Once a root's steps are spent every later value ends the same way, and a few messages say it all. */
const MAX_LIMIT_MESSAGES = 3;

/** One root evaluated in one environment. Nothing is worked out until it is asked for. */
export class Evaluation {
  readonly tracker: Tracker<Evaluation>;
  readonly observer: Observer;
  readonly root: ModuleInstance;
  readonly inputs: InputLayer;
  readonly files: ProjectFiles;
  /** These grow as values are evaluated. */
  readonly problems: Problem[];
  /** The names of the user's values that fail, in some branch at least. */
  readonly failing = new Set<string>();

  /** Every instance made so far, which includes any that a value's cause or trace names. */
  readonly instances = new AddressMap<ResourceInstance>();
  readonly calls = new AddressMap<CallInstance>();
  budget: Budget;
  private queryBudget = new Budget(LIMITS.stepsPerRoot);
  private readonly byType: TrackedCache<Evaluation, string, readonly ResourceInstance[]>;
  private readonly addressesByType: TrackedCache<Evaluation, string, readonly Address[]>;
  private depth = 0;

  constructor(
    readonly project: Project,
    readonly environment: Environment,
    /** Root variables whose defaults are set aside, to see what another value would create. */
    readonly opened: ReadonlySet<string> = new Set(),
    readonly live?: LiveValues,
  ) {
    // The provider's facts are read with no observation, so each major has a memory of its own.
    const { name, isComplete } = environment;
    const key = JSON.stringify([name, isComplete, this.doubt, project.facts.awsMajor, ...[...opened].sort()]);
    this.tracker = new Tracker<Evaluation>(
      this,
      obtain(project.memories, key, () => new Memory()),
    );
    this.observer = new Observer(this.tracker);
    this.byType = new TrackedCache(this.tracker);
    this.addressesByType = new TrackedCache(this.tracker);
    this.budget = this.queryBudget;
    this.inputs = project.root.inputsIn(environment);
    this.problems = [...this.inputs.problems];
    this.files = new ProjectFiles(project, this.observer);
    this.root = new ModuleInstance(this, project.tree.root, undefined);
  }

  /** All of the text. A computation that looks here is run again after any edit, so prefer an instance's own methods. */
  get tree(): ModuleTree {
    this.tracker.noteUnrepeatable();
    return this.project.tree;
  }

  /** Why the root may really be run with other inputs, as a clause. */
  get doubt(): string | undefined {
    return this.environment.doubt ?? this.project.root.doubt;
  }

  get dependencies(): Dependencies {
    return Dependencies.of(this.tree);
  }

  /** What the var files give a root variable. */
  entryFor(variable: string): InputEntry | undefined {
    this.observer.note(this.inputs, variable, () => askInput(variable));
    return this.inputs.entryFor(variable);
  }

  /** Each question gets the whole budget, however many the same values have answered before. */
  beginQuery(): void {
    this.budget = this.queryBudget = new Budget(LIMITS.stepsPerRoot);
  }

  /** The configuration's files and those of its inputs. */
  sourceFiles(): SourceFile[] {
    return [...new Set([...this.tree.nodes.flatMap(({ definition }) => definition.files), ...this.inputs.files])];
  }

  sourceFile(path: string): SourceFile | undefined {
    return this.sourceFiles().find((file) => file.path === path);
  }

  /** The first in the configuration or its inputs. */
  get syntaxError(): Problem | undefined {
    return [...this.tree.problems, ...this.inputs.problems].find(({ kind }) => kind === 'syntax');
  }

  /** Every instance of a type, in every module that can be followed. */
  instancesOfType(type: string, mode: ResourceMode = 'managed'): readonly ResourceInstance[] {
    return this.byType.get(`${mode} ${type}`, () =>
      this.modulesWith(type).flatMap((module) => module.instancesOfType(type, mode)),
    );
  }

  /** The same for managed instances, without making those that an edit has left alone. */
  addressesOfType(type: string): readonly Address[] {
    return this.addressesByType.get(type, () =>
      this.modulesWith(type).flatMap((module) => {
        const query = { asker: Evaluation, subject: module.address.text, question: type };
        const list = (): Address[] => {
          module.call?.repetition.noteUse();
          return module.instancesOfType(type).map(({ address }) => address);
        };
        return this.tracker.recall(query, list, () => true);
      }),
    );
  }

  private modulesWith(type: string): ModuleInstance[] {
    this.observer.note(this.byType, type, () => askBlocksOfType(type));
    const onTheWay = modulesLeadingTo(this.project.tree, [type]);
    return this.root
      .descendants((node) => onTheWay.has(node))
      .filter(({ node }) => resourcesOfType(node.definition, type).length > 0);
  }

  /** The instances of the module at an address, whatever its keys. */
  instancesOfModule({ segments }: Address): ModuleInstance[] {
    return segments.reduce<ModuleInstance[]>(
      (modules, { name }) =>
        modules.flatMap((module) => module.callsOf(name)?.instances.flatMap((each) => each.module ?? []) ?? []),
      [this.root],
    );
  }

  /** The instances of the resource at an address, whatever its keys. */
  instancesOfResource({ parent, last }: Address): ResourceInstance[] {
    return last
      ? this.instancesOfModule(parent).flatMap((module) => module.instancesOf(printName(last))?.instances ?? [])
      : [];
  }

  /** The instances of the call at an address, whatever its keys. */
  instancesOfCall(address: Address): CallInstance[] {
    const name = address.last?.name ?? '';
    return this.instancesOfModule(address.parent).flatMap((module) => module.callsOf(name)?.instances ?? []);
  }

  /** It shows what exists only if a root variable is given something other than its default. */
  get isDormant(): boolean {
    return this.opened.size > 0;
  }

  /** The types of managed resource that are declared anywhere. */
  managedTypes(): readonly string[] {
    return typesIn(this.tree);
  }

  moduleAt(address: Address): ModuleInstance | undefined {
    return address.last ? this.callAt(address)?.module : this.root;
  }

  callAt(address: Address): CallInstance | undefined {
    return this.made(this.calls, address);
  }

  instanceAt(address: Address): ResourceInstance | undefined {
    return this.made(this.instances, address);
  }

  repetitionAt(address: Address): Repetition | undefined {
    return (address.last?.mode === 'module' ? this.callAt(address) : this.instanceAt(address))?.repetition;
  }

  /** All instances of the resource or call at an address, whatever its last key. */
  expansionAt({ parent, last }: Address): Expansion<ResourceInstance | CallInstance> | undefined {
    return last && this.moduleAt(parent)?.expansionOf(last);
  }

  private made<T>(table: AddressMap<T>, address: Address): T | undefined {
    // An instance notes for itself that it is there, so its neighbours do not count as read.
    return table.get(address) ?? (this.tracker.unheard(() => this.expansionAt(address)) && table.get(address));
  }

  /** The scope in which a site of this evaluation's traces was evaluated. */
  contextAt({ module, file, bindings }: Site): Context {
    return { scope: this.moduleAt(module) ?? this.root, file, bindings };
  }

  /** Evaluates something that has a name, within its own limits. An error or an excess makes it unknown. */
  named(name: string, site: Site, compute: () => Value): Value {
    const outer = this.budget;
    this.budget = new Allowance(this.queryBudget);
    try {
      if (++this.depth > LIMITS.referenceDepth) {
        throw new LimitExceeded(`references are chained more than ${LIMITS.referenceDepth} deep`);
      }
      const value = compute();
      if (mayFail(value) && isUsersFile(site.file)) this.failing.add(name);
      return withoutFailures(value, name);
    } catch (error) {
      const reason = limitBehind(error);
      // It stopped before it had read everything, and the message must be given again.
      this.tracker.noteUnrepeatable();
      this.reportLimit(site, `${name} is treated as unknown: ${reason}.`);
      return unevaluated(reason, name, trace('computed', site));
    } finally {
      this.depth--;
      this.budget = outer;
    }
  }

  private reportLimit({ file, node, module }: Site, message: string): void {
    if (this.problems.filter((problem) => problem.kind === 'limit').length >= MAX_LIMIT_MESSAGES) return;
    const call = this.moduleAt(module)?.usersCall()?.declaration;
    const own = { file, span: node.kind === 'attribute' ? node.name : node };
    const place = isUsersFile(file) || !call ? own : { file: call.file, span: call.node.type };
    this.problems.push({ kind: 'limit', ...place, message });
  }
}

const typesIn = cached(({ nodes }: ModuleTree): readonly string[] => {
  const types = new Set(nodes.flatMap(({ definition }) => [...indexOfResources(definition).managedTypes]));
  return [...types].filter((type) => !isAnnotation(type));
});
