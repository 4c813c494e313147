import { siteOf, type Context } from '../expressions/context';
import { TrackedCache } from '../memo/tracked-cache';
import { isSupplied } from '../project/supplied';
import type { Attribute } from '../syntax/tree';
import type { Address, InstanceKey } from '../terraform/address';
import { AttributePath } from '../terraform/attribute-path';
import { inputsOf, type CallDeclaration, type Declared } from '../terraform/declarations';
import { trace } from '../values/trace';
import type { Value } from '../values/value';
import type { Evaluation } from './evaluation';
import { ModuleInstance } from './module-instance';
import type { Repetition } from './repetition';
import { computedAttribute, wholeObject } from './resource-instance';

/** One instance of a module call, as its caller sees it. */
export class CallInstance {
  readonly address: Address;
  readonly key: InstanceKey;
  /** Undefined when the call cannot be followed. */
  readonly module: ModuleInstance | undefined;
  private whole: Value | undefined;
  private inputs: TrackedCache<Evaluation, string, Value> | undefined;

  constructor(
    readonly parent: ModuleInstance,
    readonly declaration: CallDeclaration,
    readonly repetition: Repetition,
  ) {
    this.address = repetition.address;
    this.key = repetition.key;
    const node = parent.node.children.get(declaration.name);
    this.module = node && new ModuleInstance(parent.evaluation, node, this);
    parent.evaluation.calls.set(this.address, this);
  }

  get presence(): Value {
    this.repetition.noteUse();
    return this.repetition.presence;
  }

  get context(): Context {
    return this.repetition.context;
  }

  /** What a reference to this instance gives. */
  get value(): Value {
    if (!this.whole) {
      const { address, module, repetition } = this;
      const origin = trace('computed', siteOf(this.context, this.declaration.node));
      this.whole = wholeObject(address, AttributePath.EMPTY, origin, (output) => {
        repetition.noteUse();
        return module?.output(output) ?? computedAttribute(address, AttributePath.of(output), origin);
      });
    }
    return this.whole;
  }

  /** The names of the arguments that are written, without Terraform's own. */
  inputNames(): string[] {
    this.parent.noteText(this.declaration, 'names');
    return inputsOf(this.declaration).map(([name]) => name);
  }

  /** For whoever reads an argument from the declaration. */
  noteInput(name: string): void {
    this.repetition.noteUse();
    this.parent.noteText(this.declaration, { member: name });
  }

  writtenInput(name: string): Declared<Attribute> | undefined {
    this.noteInput(name);
    return this.declaration.contents.attributes.get(name);
  }

  /** An argument as the caller gives it; undefined when it is not written. */
  input(name: string): Value | undefined {
    const { parent, address } = this;
    const attribute = this.writtenInput(name);
    if (attribute && isSupplied(attribute)) return attribute.value;
    this.inputs ??= new TrackedCache(parent.evaluation.tracker);
    return (
      attribute &&
      this.inputs.get(name, () => parent.valueOf(`${address.shortText}.${name}`, attribute, 'input', this.context))
    );
  }
}
