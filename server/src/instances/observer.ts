import type { EachObserver } from '../expressions/context';
import type { Ask, Observation } from '../memo/footprint';
import type { Tracker } from '../memo/tracker';
import type { ModuleNode } from '../project/module-tree';
import type { Address } from '../terraform/address';
import { obtain } from '../text/caching';
import { isMapping, type Value } from '../values/value';
import type { Evaluation } from './evaluation';
import { askElement, askMemberOfElement } from './questions';
import { askText, isWithinWhole, type Aspect, type Table } from './text-questions';

/** Tells an evaluation's tracker what is read of the text. Each question is asked once, and its answer shared. */
export class Observer {
  private readonly texts = new Map<ModuleNode, Tables>();
  private readonly others = new Map<object, Observations>();

  constructor(private readonly tracker: Tracker<Evaluation>) {}

  noteText(module: ModuleNode, table: Table, name: string, aspect: Aspect = 'whole'): void {
    // A description's text goes with its release, which the header of the user's call has.
    if (this.tracker.isListening && module.definition.owner !== 'described')
      this.tracker.note(this.text(module, table, name, aspect));
  }

  /** `key` tells the question from the others about `owner`. `question` is called only the first time. */
  note(owner: object, key: string, question: () => Ask<Evaluation>): void {
    const { tracker } = this;
    if (tracker.isListening)
      tracker.note(obtain(obtain(this.others, owner, newObservations), key, () => tracker.observe(question())));
  }

  /** This is the hottest path of tracking, so it makes no key and no closure for a question that it knows. */
  private text(module: ModuleNode, table: Table, name: string, aspect: Aspect): Observation<Evaluation> {
    const tables = obtain(this.texts, module, newTables);
    const { whole, members } = obtain((tables[table] ??= new Map()), name, newAspects);
    const [known, key] = typeof aspect === 'object' ? [members, aspect.member] : [whole, aspect];
    let observation = known.get(key);
    if (!observation) {
      const within = isWithinWhole(table, aspect) ? this.text(module, table, name, 'whole') : undefined;
      known.set(key, (observation = this.tracker.observe(askText(module.address, table, name, aspect), within)));
    }
    return observation;
  }
}

type Observations = Map<string, Observation<Evaluation>>;
type Tables = Partial<Record<Table, Map<string, { readonly whole: Observations; readonly members: Observations }>>>;

const newTables = (): Tables => ({});
const newAspects = (): { whole: Observations; members: Observations } => ({ whole: new Map(), members: new Map() });
const newObservations = (): Observations => new Map();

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
    // Each branch of a conditional has members of its own.
    if (name !== undefined && value.kind === 'choice') this.noteWhole();
    if (name === undefined || !isMapping(value) || !value.entries.has(name)) return;
    this.members ??= new Map();
    tracker.note(obtain(this.members, name, () => tracker.observe(askMemberOfElement(instance, name), this.whole)));
  }

  private observeWhole(): Observation<Evaluation> {
    return (this.whole ??= this.tracker.observe(askElement(this.instance, 'whole')));
  }
}
