// A description is closed: all that happens in it follows from what crosses its boundary. Looking at that alone spares
// evaluating every entry of a large map in order to learn what it reads.
import { FUNCTIONS } from '../expressions/functions';
import { MAY_BE_IMPURE } from '../expressions/functions/impure';
import type { CallInstance } from '../instances/call-instance';
import type { Evaluation } from '../instances/evaluation';
import type { ModuleInstance } from '../instances/module-instance';
import type { Ask } from '../memo/footprint';
import { TrackedCache } from '../memo/tracked-cache';
import { Dependencies } from '../project/dependencies';
import { nodeAt, type ModuleNode, type ModuleTree } from '../project/module-tree';
import { isSupplied } from '../project/supplied';
import type { Node } from '../syntax/tree';
import { functionsCalledIn } from '../syntax/walk';
import type { Address } from '../terraform/address';
import { inputsOf } from '../terraform/declarations';
import type { ModuleDefinition } from '../terraform/module-definition';
import { referencesIn } from '../terraform/reference';
import { cached } from '../text/caching';
import { uniqueBy } from '../text/grouping';
import { UNSET, type Value } from '../values/value';
import type { Planner } from './planner';

/** For a planner that holds a configuration against itself. */
export class ModuleBoundary {
  private readonly byBlock: TrackedCache<Evaluation, string, boolean>;

  constructor(private readonly planner: Planner) {
    this.byBlock = new TrackedCache(planner.pairing.after.tracker);
  }

  /**
   * Whether nothing that can enter an instance of a description is unknown in the plan, or differs on each. All of it
   * counts as read, which is more than planning the instance would read.
   */
  isCalm(module: ModuleInstance): boolean {
    const { call, node } = module;
    if (!call || node.definition.owner !== 'described') return false;
    call.context.each?.noteWhole();
    const { presence, repetition, parent, declaration } = call;
    const fromFiles = (): Value[] =>
      module
        .descendants()
        .flatMap((each) => localsReadingFiles(each.definition).flatMap((name) => each.local(name) ?? []));
    return (
      this.byBlock.get(
        parent.address.qualify(declaration.key),
        () => this.isSharedCalm(call, module),
        () => false,
      ) &&
      this.areCalm([presence, repetition.element?.value ?? UNSET]) &&
      this.areCalm(fromFiles())
    );
  }

  /** What is the same for every instance of the call. */
  private isSharedCalm({ parent, declaration }: CallInstance, module: ModuleInstance): boolean {
    parent.noteText(declaration, 'whole');
    const inputs = inputsOf(declaration);
    for (const [member] of inputs) parent.noteText(declaration, { member });
    const references = inputs
      .flatMap(([, { node }]) => referencesIn(node))
      .filter(({ kind }) => kind !== 'each' && kind !== 'count');
    return (
      inputs.every(([, { node }]) => !looksBeyondText(node)) &&
      !waitsOnOutside(module) &&
      this.areCalm(inputs.flatMap(([, input]) => (isSupplied(input) ? input.value : []))) &&
      this.areCalm(uniqueBy(references, ({ key }) => key).map((reference) => parent.resolve(reference)))
    );
  }

  private areCalm(values: readonly Value[]): boolean {
    return values.every((value) => this.planner.propagation.behind(value).length === 0);
  }
}

/** Whether it calls a function that reads a file or differs on each plan. A template may call either. */
export function looksBeyondText(node: Node): boolean {
  return [...functionsCalledIn(node)].some((name) => MAY_BE_IMPURE.includes(name) || FUNCTIONS.get(name)?.pathEnds);
}

/** Descriptions make such calls only in locals; a test holds them to that. */
const localsReadingFiles = cached(({ locals }: ModuleDefinition) =>
  [...locals].flatMap(([name, { node }]) => (looksBeyondText(node) ? name : [])),
);

/** A read that waits for something outside its module is deferred by a change that no input shows. */
function waitsOnOutside({ evaluation, node }: ModuleInstance): boolean {
  const { observer, project } = evaluation;
  observer.note(node, 'waits', () => askWaitsOnOutside(node.address));
  return waitsOnOutsideIn(project.tree, node);
}

function askWaitsOnOutside(module: Address): Ask<Evaluation> {
  return ({ project: { tree } }) => {
    const node = nodeAt(tree, module);
    return node && String(waitsOnOutsideIn(tree, node));
  };
}

function waitsOnOutsideIn(tree: ModuleTree, node: ModuleNode): boolean {
  return Dependencies.of(tree)
    .waitsBelow(node)
    .some(({ target }) => !target.text.startsWith(node.address.qualify('')));
}
