import type { Evaluation } from '../instances/evaluation';
import type { ResourceInstance } from '../instances/resource-instance';
import type { Steps } from '../memo/steps';
import { TrackedCache } from '../memo/tracked-cache';
import type { Query, Tracker } from '../memo/tracker';
import type { ProviderFacts } from '../providers/facts';
import { haveSameTexts } from '../syntax/walk';
import type { Address } from '../terraform/address';
import { isTrue, isWhollyKnown, type Value } from '../values/value';
import { failureBetween } from './argument-verdict';
import { applies, driftsBy, type ResourceBehaviour } from './behaviour';
import { BodyDifferences } from './body-differences';
import { rollingLater, sparingRunning, withDoubt, type Difference, type ResourceChange, type Upstream } from './change';
import { doubtBetween } from './doubts';
import { creation, presenceDifference, removal } from './existence';
import { MajorChange } from './major-change';
import { ModuleBoundary } from './module-boundary';
import { Pairing } from './pairing';
import { asWritten, type PriorState, type StoredInstance } from './prior-state';
import { Propagation, surestFirst } from './propagation';
import { providerDifferences } from './provider-differences';
import { Reads } from './reads';
import { reason, type Reason } from './reason';
import { Relating, type Relation, type Strictness } from './relation';
import { supposedDifference, type Supposition } from './supposition';
import { TAINTED, triggeredReplacements } from './triggers';
import { allOf, byGravity, effectOf, isCertain, NO_CHANGE } from './verdict';

export interface PlanRequest {
  readonly prior: PriorState;
  readonly evaluation: Evaluation;
  /** By type of resource. */
  readonly behaviours: ReadonlyMap<string, ResourceBehaviour>;
  readonly supposition?: Supposition | undefined;
  /** Plans against itself the configuration that made the prior state, where that is another one. */
  readonly priorPlanner?: Planner | undefined;
  readonly recorded?: RecordedChanges | undefined;
}

/** The changes of managed instances as a real plan has them, to take the place of predicted ones. */
export interface RecordedChanges {
  changeOf(planner: Planner, after: ResourceInstance): ResourceChange;
  removalsOfType(planner: Planner, type: string): ResourceChange[];
  managedTypes(): string[];
}

/** Shows that the prior state's configuration, planned against itself, has nothing to report of an instance. */
export type Proof = (priorPlanner: Planner, earlier: ResourceInstance) => boolean;

/** Stands in the memory for every planner that holds a configuration against itself. */
const AGAINST_ITSELF = {};
/** The questions about all of an instance. The others are named for an argument. */
const [PLANNED, LISTED, BOUNDED] = ['(planned)', '(listed)', '(bounded)'];

/** Predicts what Terraform plans for a configuration, given what exists. It works on demand. */
export class Planner {
  readonly pairing: Pairing;
  readonly facts: ProviderFacts;
  /** Set where the prior state is from another major of the AWS provider. */
  readonly majorChange: MajorChange | undefined;
  readonly supposition: Supposition | undefined;
  readonly propagation: Propagation;
  readonly reads: Reads;
  private readonly boundary: ModuleBoundary;
  private readonly tracker: Tracker<Evaluation>;
  private readonly changes: TrackedCache<Evaluation, ResourceInstance, ResourceChange>;
  private readonly changesByBlock: TrackedCache<Evaluation, string, readonly ResourceChange[]>;
  private hasOtherTexts: boolean | undefined;

  constructor(private readonly request: PlanRequest) {
    const { prior, evaluation, supposition } = request;
    this.pairing = new Pairing(prior, evaluation);
    this.facts = evaluation.project.facts;
    this.majorChange = MajorChange.between(prior.source?.project, evaluation.project);
    this.supposition = supposition;
    this.tracker = evaluation.tracker;
    this.propagation = new Propagation(this);
    this.reads = new Reads(this);
    this.boundary = new ModuleBoundary(this);
    this.changes = new TrackedCache(this.tracker);
    this.changesByBlock = new TrackedCache(this.tracker);
  }

  /**
   * Why a value could not be evaluated, if some of the text behind it is edited: it then looks the same on both sides
   * whatever the edit. `readEarlier` evaluates its predecessor.
   */
  hiddenEditOf(value: Value, readEarlier: (() => unknown) | undefined): Reason | undefined {
    const failure = isWhollyKnown(value) ? undefined : failureBetween(value, value);
    return failure && this.isTextEdited && !(readEarlier && this.readsAsBefore(readEarlier)) ? failure : undefined;
  }

  /** Some file differs from those that made the prior state. */
  private get isTextEdited(): boolean {
    const { isUnedited, prior, after } = this.pairing;
    if (isUnedited) return false;
    this.tracker.noteUnrepeatable();
    this.hasOtherTexts ??= !haveSameTexts(prior.source?.sourceFiles() ?? [], after.sourceFiles());
    return this.hasOtherTexts || (prior.source !== undefined && after.files.differFrom(prior.source.files));
  }

  changeOf(after: ResourceInstance): ResourceChange {
    const unchanged = (before: StoredInstance | undefined): ResourceChange => ({
      address: after.address,
      before,
      after,
      differences: [],
      verdict: NO_CHANGE,
    });
    const proofs: Proof[] = [
      (priorPlanner, earlier) => priorPlanner.isQuietByBoundary(earlier),
      (priorPlanner, earlier) => isQuiet(priorPlanner.changeOf(earlier)),
    ];
    const find = (): ResourceChange[] => [this.plan(after)].filter((change) => !isQuiet(change));
    const recorded = after.declaration.mode === 'managed' ? this.request.recorded : undefined;
    const plan = (): ResourceChange =>
      recorded?.changeOf(this, after) ??
      this.unlessQuiet(after, PLANNED, proofs, find)[0] ??
      unchanged(this.pairing.predecessorOf(after));
    // Terraform refuses a cycle; here it must only end.
    return this.changes.get(after, plan, () => unchanged(after));
  }

  /**
   * What `find` finds of an instance. That is nothing, without a look, if all that the question read is still as it
   * was when it found nothing: in an earlier revision, or in the prior state's own configuration.
   */
  unlessQuiet<T>(
    after: ResourceInstance,
    question: string,
    proofs: readonly Proof[],
    find: () => readonly T[],
  ): readonly T[] {
    const { priorPlanner } = this.request;
    const wasQuiet = (): boolean => {
      const earlier = priorPlanner && asWritten(this.pairing.predecessorOf(after));
      if (!priorPlanner || !earlier?.address.equals(after.address)) return false;
      // What was quiet by other facts proves nothing.
      if (priorPlanner.facts !== this.facts) return false;
      return proofs.some((proof) => this.isStillTrue(() => proof(priorPlanner, earlier)));
    };
    return this.tracker.unlessQuiet(this.query(after.address, question), () => (wasQuiet() ? [] : find()));
  }

  /** Whether `unlessQuiet` would answer from memory. It spares making the instance. */
  isKnownQuiet(address: Address, question: string): boolean {
    return this.tracker.recalled(this.query(address, question)) !== undefined;
  }

  /** Whether all that some work on the prior state's configuration reads is the same now, so that it would end alike. */
  readsAsBefore(work: () => unknown): boolean {
    return this.isStillTrue(() => {
      work();
      return true;
    });
  }

  /** Whether something holds of the prior state's configuration, and all that it read there is the same now. */
  private isStillTrue(holds: () => boolean): boolean {
    const earlier = this.pairing.prior.source?.tracker.track(holds);
    return earlier !== undefined && earlier.value && this.tracker.adopt(earlier.footprint);
  }

  /** For each managed instance of some types, present or gone, whose plan may differ or whose address does. */
  *changesOfTypes(types: readonly string[], isWanted: (address: Address) => boolean): Steps<ResourceChange[]> {
    const { after } = this.pairing;
    const changes: ResourceChange[] = [];
    for (const type of types) {
      for (const address of after.addressesOfType(type).filter(isWanted)) {
        const query = this.query(address, LISTED);
        if (this.tracker.recalled(query)) continue;
        const plan = (): ResourceChange[] =>
          [this.changeOf(after.instanceAt(address) as ResourceInstance)].filter(isWorthTelling);
        changes.push(...this.tracker.unlessQuiet(query, plan));
        yield;
      }
      changes.push(...this.removalsOfType(type, isWanted));
    }
    return changes;
  }

  /** The types of managed resource on either side. */
  managedTypes(): string[] {
    return [...new Set([...this.pairing.after.managedTypes(), ...this.pairing.prior.managedTypes()])];
  }

  /** For each instance of one resource block, present or gone. */
  changesAt(block: Address): readonly ResourceChange[] {
    return this.changesByBlock.get(block.text, () => {
      if (!block.last) return [];
      const present = this.pairing.after.instancesOfResource(block);
      const gone = this.removalsOfType(block.last.type, (address) => address.withoutKeys().equals(block));
      return [...present.map((instance) => this.changeOf(instance)), ...gone];
    });
  }

  /** What is gone from a module call, whatever its keys. */
  removalsBelow(call: Address): ResourceChange[] {
    const isBelow = (address: Address): boolean => address.below(call) !== undefined;
    return (this.request.recorded ?? this.pairing.prior)
      .managedTypes()
      .flatMap((type) => this.removalsOfType(type, isBelow));
  }

  /** What makes the plan fail on the `count` or `for_each` of an instance, or of a call above it. */
  unknownKeysOf(instance: ResourceInstance): Upstream | undefined {
    if (this.request.recorded) return undefined;
    return surestFirst(instance.keySources.flatMap((source) => this.propagation.unknownKeys(source)))[0];
  }

  /** What differs in the arguments of any two instances. */
  differences(before: StoredInstance, after: ResourceInstance): Difference[] {
    return new BodyDifferences(this, before, after, false).all();
  }

  relate(before: Value, after: Value, how: Strictness = 'argument'): Relation {
    return new Relating(this).relate(before, after, how);
  }

  /** Whether a value changes with the supposed edit, if there is one. */
  supposedReach(value: Value): 'surely' | 'perhaps' | undefined {
    return this.supposition?.kind === 'edit' ? this.supposition.reach(value) : undefined;
  }

  /** One that applied to its predecessor still does. */
  behaviourOf(after: ResourceInstance, before?: StoredInstance): ResourceBehaviour | undefined {
    const { mode, type } = after.declaration;
    const behaviour = mode === 'managed' ? this.request.behaviours.get(type) : undefined;
    return [after, asWritten(before)].some((each) => each && applies(behaviour, each)) ? behaviour : undefined;
  }

  driftsOf(instance: ResourceInstance): readonly Difference[] {
    return driftsBy(this.request.behaviours.get(instance.declaration.type), instance);
  }

  /** Against itself: an instance in a description has no differences in its arguments, if all is calm around that. */
  private isQuietByBoundary(instance: ResourceInstance): boolean {
    const isQuietNow = (): boolean => {
      const stored = this.pairing.predecessorOf(instance) ?? instance;
      return (
        this.boundary.isCalm(instance.module) &&
        !this.hasDriftBeside(instance) &&
        [...this.besideText(stored, instance), ...presenceDifference(this, stored, instance)].length === 0
      );
    };
    return this.tracker.recall(this.query(instance.address, BOUNDED), isQuietNow, (answer) => answer);
  }

  /** A drift crosses no boundary, and may reach anything else in its module. */
  private hasDriftBeside({ module }: ResourceInstance): boolean {
    return [...this.request.behaviours].some(
      ([type, behaviour]) =>
        behaviour.drifts && module.instancesOfType(type).some((each) => driftsBy(behaviour, each).length > 0),
    );
  }

  private query({ text: subject }: Address, question: string): Query {
    const { isUnedited, prior } = this.pairing;
    if (this.request.recorded) return { asker: this.request.recorded, subject, question };
    return { asker: isUnedited ? (this.supposition ?? AGAINST_ITSELF) : (prior.source ?? prior), subject, question };
  }

  private plan(after: ResourceInstance): ResourceChange {
    const { address } = after;
    const before = this.pairing.predecessorOf(after);
    if (!before) return { address, before, after, differences: [], verdict: creation(this.pairing, after) };

    const edited = new BodyDifferences(this, before, after, true).all();
    const isEdited = ({ path }: Difference): boolean => edited.some((each) => path.contains(each.path));
    const drifts = this.supposition ? [] : this.driftsOf(after);
    const found = [
      ...edited,
      ...(this.behaviourOf(after, before)?.beyondPlan?.(this, after, edited) ?? []),
      ...drifts.filter((drift) => !isEdited(drift)),
      ...triggeredReplacements(this, after),
      ...this.besideText(before, after),
    ];
    const ofPresence = presenceDifference(this, before, after);
    // What differs is that of an instance which stays, and there may be none.
    const mayBeAnother = ofPresence.length > 0 && !isTrue(before.presence) ? reason('may-not-exist') : undefined;
    const doubt = found.length > 0 ? (doubtBetween(asWritten(before), after) ?? mayBeAnother) : undefined;
    const isTold = edited.some(({ path }) => path.top === 'for_each');
    const differences = [...found.map((each) => withDoubt(each, doubt)), ...(isTold ? [] : ofPresence)]
      .map(unlessUnevaluated)
      .sort(byGravity);
    return { address, before, after, differences, verdict: allOf(differences.map(({ verdict }) => verdict)) };
  }

  /** The differences that nothing in its module's text gives it, and that no boundary therefore shows. */
  private besideText(before: StoredInstance, after: ResourceInstance): Difference[] {
    return [
      ...(before.isTainted ? [TAINTED] : []),
      ...providerDifferences(this, before, after),
      ...supposedDifference(this.supposition, after),
    ];
  }

  removalsOfType(type: string, isWanted: (address: Address) => boolean = () => true): ResourceChange[] {
    if (this.request.recorded)
      return this.request.recorded.removalsOfType(this, type).filter(({ address }) => isWanted(address));
    return this.pairing.goneOfType(type, isWanted).map((gone) => ({
      address: gone.address,
      before: gone.stored,
      after: undefined,
      differences: [],
      verdict: removal(this.pairing, gone),
    }));
  }
}

function isWorthTelling(change: ResourceChange): boolean {
  const { verdict, before, address } = change;
  const isBeyondPlan = sparingRunning(change) !== undefined || rollingLater(change) !== undefined;
  return verdict.atMost !== 'none' || isBeyondPlan || !address.equals(before?.address);
}

function isQuiet({ before, differences }: ResourceChange): boolean {
  return before !== undefined && differences.length === 0;
}

/** A value that could not be evaluated, as while it is being typed, suggests nothing. */
function unlessUnevaluated(difference: Difference): Difference {
  const { verdict, before, after } = difference;
  return isCertain(verdict) || effectOf(verdict) === 'unknown'
    ? difference
    : withDoubt(difference, failureBetween(before, after));
}
