import type { BodyInstance } from '../../instances/body-instance';
import type { ModuleInstance } from '../../instances/module-instance';
import { placeOf } from '../../instances/places';
import { rootModuleOf, type ModuleNode } from '../../project/module-tree';
import { holdsSensitive, type ProviderFacts } from '../../providers/facts';
import { isEntry } from '../../syntax/key-paths';
import type { Attribute, Expression, SourceFile } from '../../syntax/tree';
import { attributeNamed, stringsIn } from '../../syntax/walk';
import type { Declared } from '../../terraform/declarations';
import { holdsFile } from '../../terraform/module-definition';
import { deepTrace } from '../../values/provenance';
import { render } from '../../values/render';
import type { Site, Trace } from '../../values/trace';
import { string, type Value } from '../../values/value';
import type { RootModel } from '../root-model';
import { declaredSecrets, isMarked } from './declared';

/** Where one root's secrets are written: what is declared secret, and what the traces of its values lead back to. */
export class RootSecrets {
  /** By path. */
  private readonly expressions = new Map<string, Set<Expression>>();
  /** The root's variables that are secret as a whole, in any environment. */
  private readonly variables = new Set<string>();
  private readonly declared = new Map<ModuleNode, Declared<Attribute>[]>();
  /** The modules that declare a secret, and those that lead to one. */
  private readonly wanted = new Set<ModuleNode>();
  private readonly followed = new Set<Trace>();

  constructor(
    private readonly model: RootModel,
    private readonly facts: ProviderFacts,
  ) {
    for (const module of model.tree.nodes) this.readDeclarations(module);
    if (this.isEmpty) return;
    for (const environment of model.environments) {
      for (const { root } of model.configuration(environment).evaluations) {
        for (const module of root.descendants((node) => this.wanted.has(node))) this.followSecretsOf(module);
      }
    }
  }

  get isEmpty(): boolean {
    return this.wanted.size === 0;
  }

  /** A module's file or a var file; undefined when the root loads no such file. */
  fileAt(path: string): SourceFile | undefined {
    const { model } = this;
    const find = (): SourceFile | undefined => model.usersFiles().find((file) => file.path === path);
    if (!find()) for (const environment of model.environments) model.configuration(environment);
    return find();
  }

  expressionsIn(path: string): Expression[] {
    return [...(this.expressions.get(path) ?? [])];
  }

  /** The strings that are written in its secret text, as a message would quote them. */
  strings(): string[] {
    const texts = [...this.expressions.values()].flatMap((all) => [...all].flatMap(stringsIn));
    return texts.filter((text) => text !== '').map((text) => render(string(text), Infinity));
  }

  /** Undefined when the root has no such variable. In a broken file, a mark may have been lost. */
  isSecretVariable(name: string): boolean | undefined {
    const variable = rootModuleOf(this.model.tree).definition.variables.get(name);
    return variable && (this.variables.has(name) || isMarked(variable.contents) || variable.file.errors.length > 0);
  }

  private readDeclarations(module: ModuleNode): void {
    const declared = declaredSecrets(module, this.facts);
    this.declared.set(module, declared);
    for (const { file, node } of declared) this.add(file.path, node.value);
    if (declared.length === 0 && markedVariables(module).length === 0) return;
    for (let node: ModuleNode | undefined = module; node; node = node.caller?.node) this.wanted.add(node);
  }

  private followSecretsOf(module: ModuleInstance): void {
    for (const name of markedVariables(module.node)) this.follow(module.variable(name));
    // Outside any instance, so that a block with a count of zero is followed too.
    for (const attribute of this.declared.get(module.node) ?? []) {
      this.follow(module.valueOf(attribute.node.name.text, attribute, 'argument'));
    }
    for (const { key, mode, type } of module.definition.resources.values()) {
      const paths = this.facts.sensitivePaths(mode, type);
      if (paths.length === 0) continue;
      for (const { body } of module.instancesOf(key)?.instances ?? []) this.followBody(body, '', paths);
    }
  }

  private followBody(body: BodyInstance, prefix: string, paths: readonly string[]): void {
    for (const name of body.contents.attributes.keys()) {
      if (holdsSensitive(prefix + name, paths)) this.follow(body.argument(name));
    }
    for (const type of body.blockTypes().filter((name) => holdsSensitive(prefix + name, paths))) {
      for (const block of body.blocks(type)) this.followBody(block.body, `${prefix}${type}.`, paths);
    }
  }

  /** Back to where a value and its parts were written. What only picked it, such as a condition, is no part of it. */
  private follow(value: Value | undefined): void {
    const ownArgument = value?.trace.site?.node;
    for (const pending = value ? [deepTrace(value)] : []; pending.length > 0;) {
      const each = pending.pop() as Trace;
      // Terraform prints another resource's argument, unless that is a secret in its own right.
      if (this.followed.has(each) || (each.step === 'argument' && each.site?.node !== ownArgument)) continue;
      this.followed.add(each);
      if (each.site) this.note(each.step, each.site);
      if (each.previous) pending.push(each.previous);
      if (each.step === 'computed') for (const influence of each.influences) pending.push(influence);
    }
  }

  private note(step: Trace['step'], site: Site): void {
    const [{ node }, { file }] = [site, placeOf(site)];
    if (isEntry(node)) this.add(file.path, node.value);
    else if (node.kind === 'literal') this.add(file.path, node);
    else if (node.kind === 'block' && step === 'variable') {
      // A default or an entry that another one overrides is as secret as that one.
      const fallback = attributeNamed(node.body, 'default');
      if (fallback) this.add(file.path, fallback.value);
      const isInRoot = holdsFile(rootModuleOf(this.model.tree).definition, file);
      if (isInRoot) this.variables.add(node.labels[0]?.text ?? '');
    }
  }

  private add(path: string, expression: Expression): void {
    this.expressions.set(path, (this.expressions.get(path) ?? new Set<Expression>()).add(expression));
  }
}

function markedVariables({ definition }: ModuleNode): string[] {
  return [...definition.variables].filter(([, { contents }]) => isMarked(contents)).map(([name]) => name);
}
