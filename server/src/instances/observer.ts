import type { EachObserver } from '../expressions/context';
import type { Ask, Observation } from '../memo/footprint';
import type { Tracker } from '../memo/tracker';
import type { ModuleNode } from '../project/module-tree';
import type { Address } from '../terraform/address';
import { obtain } from '../text/caching';
import { isMapping, type Value } from '../values/value';
import type { Evaluation } from './evaluation';
import { askElement, askMemberOfElement } from './questions';
import { askText, type Aspect, type Table } from './text-questions';

/** Tells an evaluation's tracker what is read of the text. Each question is asked once, and its answer shared. */
export class Observer {
  private readonly observations = new Map<object, Map<string, Observation<Evaluation>>>();

  constructor(private readonly tracker: Tracker<Evaluation>) {}

  noteText(module: ModuleNode, table: Table, name: string, aspect: Aspect = 'whole'): void {
    // A description's text goes with its release, which the header of the user's call has.
    if (this.tracker.isListening && module.definition.owner !== 'described')
      this.tracker.note(this.text(module, table, name, aspect));
  }

  /** `key` tells the question from the others about `owner`. `question` is called only the first time. */
  note(owner: object, key: string, question: () => Ask<Evaluation>): void {
    if (this.tracker.isListening) this.tracker.note(this.observed(owner, key, () => this.tracker.observe(question())));
  }

  private text(module: ModuleNode, table: Table, name: string, aspect: Aspect): Observation<Evaluation> {
    const isMember = typeof aspect === 'object';
    return this.observed(module, `${table} ${name} ${isMember ? `.${aspect.member}` : aspect}`, () => {
      const isApart = aspect === 'whole' || (isMember && (table === 'calls' || aspect.member === 'for_each'));
      const within = isApart ? undefined : this.text(module, table, name, 'whole');
      return this.tracker.observe(askText(module.address, table, name, aspect), within);
    });
  }

  private observed(owner: object, key: string, observe: () => Observation<Evaluation>): Observation<Evaluation> {
    return obtain(
      obtain(this.observations, owner, () => new Map()),
      key,
      observe,
    );
  }
}

/** Notes what one instance of a `for_each` reads of its own element, so that it does not rest on the others. */
export class ElementObserver implements EachObserver {
  private whole: Observation<Evaluation> | undefined;
  private shape: Observation<Evaluation> | undefined;
  private members: Map<string, Observation<Evaluation>> | undefined;

  constructor(
    private readonly tracker: Tracker<Evaluation>,
    private readonly instance: Address,
    private readonly value: Value,
  ) {}

  noteWhole(): void {
    if (this.tracker.isListening) this.tracker.note(this.observeWhole());
  }

  noteMember(name?: string): void {
    const { tracker, instance, value } = this;
    if (!tracker.isListening) return;
    tracker.note((this.shape ??= tracker.observe(askElement(instance, 'shape'), this.observeWhole())));
    if (name === undefined || !isMapping(value) || !value.entries.has(name)) return;
    this.members ??= new Map();
    tracker.note(obtain(this.members, name, () => tracker.observe(askMemberOfElement(instance, name), this.whole)));
  }

  private observeWhole(): Observation<Evaluation> {
    return (this.whole ??= this.tracker.observe(askElement(this.instance, 'whole')));
  }
}
