// An edit leaves most of a configuration alone. Seeing that from the text spares evaluating it on every keystroke.
import { boundValue, type Context, type Scope } from '../expressions/context';
import type { BodyInstance } from '../instances/body-instance';
import type { Evaluation } from '../instances/evaluation';
import { ModuleInstance } from '../instances/module-instance';
import type { ResourceInstance } from '../instances/resource-instance';
import type { Node } from '../syntax/tree';
import { textOf } from '../syntax/walk';
import { generatedType, META_ARGUMENTS, type Declared } from '../terraform/declarations';
import { referencesIn, type Reference } from '../terraform/reference';
import { typeOf } from '../values/convert';
import { isRedacted } from '../values/provenance';
import { termOf } from '../values/term';
import { sameType } from '../values/type-relations';
import { sourcesOf } from '../values/unknown';
import { isWhollyKnown, type Value } from '../values/value';
import { failureBetween } from './argument-verdict';
import type { Planner } from './planner';
import { isSameRelease, isSameText, isSteadyModule, isVolatile } from './steady-text';

/** Past this many references in a row, evaluation decides. */
const DEEPEST = 100;

/** Tells whether something certainly has the baseline's value, with nothing pending behind it. */
export class Untouched {
  private readonly answers = new Map<object, Map<string | object, boolean>>();
  private depth = 0;

  constructor(private readonly planner: Planner) {}

  /** For one argument of a resource, or all its nested blocks of one type. False means not proven, so compare the values. */
  isProvablyUnchanged(before: BodyInstance, after: BodyInstance, name: string): boolean {
    return this.isWholeBodyUnchanged(before, after) || this.member(before, after, name);
  }

  /** For a local or an output, as it is written in two instances of one module. */
  isProvablySame(
    [before, earlier]: readonly [ModuleInstance, Declared<Node> | undefined],
    [after, later]: readonly [ModuleInstance, Declared<Node>],
  ): boolean {
    return !!earlier && this.text(earlier, later, before.contextIn(earlier.file), after.contextIn(later.file));
  }

  /** Every argument and nested block of a resource. */
  isWholeBodyUnchanged(before: BodyInstance, after: BodyInstance): boolean {
    return this.module(before.context.scope, after.context.scope) || this.body(before, after);
  }

  private body(before: BodyInstance, after: BodyInstance): boolean {
    return this.remembered(after, before, () => {
      const names = before.contents === after.contents ? after.names() : new Set([...before.names(), ...after.names()]);
      for (const name of names) if (!META_ARGUMENTS.has(name) && !this.member(before, after, name)) return false;
      return true;
    });
  }

  private member(before: BodyInstance, after: BodyInstance, name: string): boolean {
    const [earlier, later] = [before, after].map(({ contents }) => {
      const attribute = contents.attributes.get(name);
      return attribute ? [attribute] : contents.blocks.filter(({ node }) => generatedType(node) === name);
    }) as [Declared<Node>[], Declared<Node>[]];
    return (
      earlier.length === later.length &&
      earlier.every((each, at) => this.text(each, later[at], before.context, after.context))
    );
  }

  /** A whole module instance: the same text all the way down, given the same inputs. */
  private module(before: Scope, after: Scope): boolean {
    if (!(before instanceof ModuleInstance && after instanceof ModuleInstance)) return false;
    const [earlier, later] = [before.call, after.call];
    if (!earlier || !later || !before.address.equals(after.address)) return false;
    return this.remembered(after, '', () => {
      if (this.waitsOnOutside(after) || !this.hasSameSurroundings()) return false;
      const [given, now] = [earlier.declaration.contents, later.declaration.contents];
      if (given.damaged || now.damaged || given.attributes.size !== now.attributes.size) return false;
      if (!isSteadyModule(before, after)) return false;
      const isRepetition = (name: string): boolean => name === 'count' || name === 'for_each';
      return [...given.attributes].every(([name, input]) =>
        isRepetition(name)
          ? now.attributes.has(name)
          : this.text(input, now.attributes.get(name), earlier.context, later.context),
      );
    });
  }

  /** A data source that waits for something outside its module is deferred by a change that no input shows. */
  private waitsOnOutside({ node, evaluation }: ModuleInstance): boolean {
    return !this.remembered(node, '', () =>
      evaluation.dependencies.waitsBelow(node).every(({ target }) => target.text.startsWith(node.address.qualify(''))),
    );
  }

  /** A provider's settings, and a move, reach into a module by other ways than its inputs. */
  private hasSameSurroundings(): boolean {
    const { prior, after } = this.planner.pairing;
    return this.remembered(after, '', () => {
      const [earlier, later] = [prior.source, after].map((side) => (side ? movesIn(side) : ''));
      const modules = after.tree.nodes.filter(({ definition }) => definition.providers.size > 0);
      return (
        earlier === later &&
        modules.every(({ address, definition }) => {
          const [[was], [is]] = [prior.source?.instancesOfModule(address) ?? [], after.instancesOfModule(address)];
          return [...definition.providers].every(([key, provider]) => {
            const old = was?.definition.providers.get(key);
            return (
              !key.startsWith('aws') ||
              (was && is && old && this.text(old, provider, was.contextIn(old.file), is.contextIn(provider.file)))
            );
          });
        })
      );
    });
  }

  private text(
    before: Declared<Node> | undefined,
    after: Declared<Node> | undefined,
    earlier: Context,
    later: Context,
  ): boolean {
    if (!before || !isSameText(before, after)) return before === after;
    const [from, to] = [earlier.scope, later.scope];
    if (!(from instanceof ModuleInstance && to instanceof ModuleInstance)) return false;
    if (!isSameRelease(from.node, to.node)) return false;
    return (
      !isVolatile(before.node) &&
      referencesIn(before.node).every((reference) => {
        const { kind, key, member } = reference;
        const bound = kind === 'each' || kind === 'count' ? boundValue(later, kind) : undefined;
        if (bound) return this.remembered(bound, from.address.text, () => this.value(boundValue(earlier, kind), bound));
        const name = from.address.qualify(kind === 'module' ? `${key}.${member}` : key);
        return this.remembered(to, name, () => this.reference(from, to, reference));
      })
    );
  }

  private reference(before: ModuleInstance, after: ModuleInstance, reference: Reference): boolean {
    const { kind, name, key, member: output } = reference;
    const byValue = (): boolean => this.value(before.resolve(reference), after.resolve(reference));
    switch (kind) {
      case 'var':
        return this.input(before, after, name) || byValue();
      case 'local': {
        const [earlier, later] = [before.definition.locals.get(name), after.definition.locals.get(name)];
        return (later && this.isProvablySame([before, earlier], [after, later])) || byValue();
      }
      case 'module': {
        const [earlier, later] = [before, after].map((module) => module.callsOf(name)?.value);
        if (output === undefined || earlier?.kind !== 'unknown' || later?.kind !== 'unknown') return false;
        return this.value(earlier.member?.(output), later.member?.(output));
      }
      case 'path':
      case 'terraform':
        return byValue();
      default:
        return this.resources(before, after, key);
    }
  }

  private input(before: ModuleInstance, after: ModuleInstance, name: string): boolean {
    const [earlier, later] = [before, after].map(({ definition }) => definition.variables.get(name));
    if (!before.call || !after.call || !earlier || !later || later.contents.damaged) return false;
    const isSame = (argument: string): boolean =>
      isSameText(earlier.contents.attributes.get(argument), later.contents.attributes.get(argument));
    if (earlier !== later && !['type', 'default', 'nullable', 'sensitive'].every(isSame)) return false;
    const [given, now] = [before.call.declaration.contents, after.call.declaration.contents];
    if (given.damaged || now.damaged) return false;
    return this.text(given.attributes.get(name), now.attributes.get(name), before.call.context, after.call.context);
  }

  private resources(before: ModuleInstance, after: ModuleInstance, key: string): boolean {
    const [earlier, later] = [before.instancesOf(key), after.instancesOf(key)];
    if (!earlier || !later || termOf(earlier.value) !== termOf(later.value)) return false;
    return later.instances.every((instance, at) => this.resource(earlier.instances[at], instance));
  }

  private resource(before: ResourceInstance | undefined, after: ResourceInstance): boolean {
    if (
      !before ||
      this.planner.pairing.predecessorOf(after) !== before ||
      this.planner.propagation.behind(after.value).length > 0
    )
      return false;
    const ignoresAlike = String(before.lifecycle.ignored) === String(after.lifecycle.ignored);
    return ignoresAlike && this.isWholeBodyUnchanged(before.body, after.body);
  }

  private value(before: Value | undefined, after: Value | undefined): boolean {
    if (!before || !after || termOf(before) !== termOf(after) || !sameType(typeOf(before), typeOf(after))) return false;
    if (isRedacted(before) !== isRedacted(after) || this.planner.propagation.behind(after).length > 0) return false;
    if (isWhollyKnown(after)) return true;
    // A resource or module as a whole has one term whatever its attributes hold.
    const hidesMore = sourcesOf(after).some(({ cause, member }) => cause.kind === 'impure' || member !== undefined);
    return !hidesMore && failureBetween(after, after) === undefined;
  }

  private remembered(owner: object, key: string | object, work: () => boolean): boolean {
    let known = this.answers.get(owner);
    if (!known) this.answers.set(owner, (known = new Map<string | object, boolean>()));
    let answer = known.get(key);
    if (answer === undefined) {
      known.set(key, false);
      answer = ++this.depth <= DEEPEST && work();
      this.depth--;
      known.set(key, answer);
    }
    return answer;
  }
}

function movesIn({ tree }: Evaluation): string {
  const blocks = tree.nodes.flatMap(({ definition }) => definition.otherBlocks);
  return blocks.flatMap(({ file, node }) => (node.type.text === 'terraform' ? [] : textOf(file, node))).join();
}
