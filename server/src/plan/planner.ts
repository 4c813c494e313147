import type { Value } from '../values/value';
import { NODE_GROUP_TYPE } from '../providers/eks-node-group';
import type { ProviderFacts } from '../providers/facts';
import { isTrue } from '../pools/evidence';
import type { ResourceDeclaration } from '../terraform/declarations';
import type { Evaluation } from '../instances/evaluation';
import type { ModuleInstance } from '../instances/module-instance';
import type { ModuleNode } from '../project/module-tree';
import { ANY_KEY } from '../instances/repetition';
import type { ResourceInstance } from '../instances/resource-instance';
import { addressOf } from '../terraform/address';
import { failureBetween } from './argument-verdict';
import { BodyDifferences } from './body-differences';
import { doubting, gravestFirst, type Difference, type ResourceChange, type Verdict } from './change';
import { oneSided } from './existence';
import { foldOpenElements } from './open-elements';
import { modulesOf, Pairing } from './pairing';
import { PendingValues } from './pending';
import { providerDifferences } from './provider-settings';
import { Relating, type Relation } from './relation';
import { standingDifferences } from './standing';
import { triggeredReplacements } from './triggers';
import { UnseenEdits } from './unseen-edits';
import { Untouched } from './untouched';

export type Selection = (declaration: ResourceDeclaration, module: ModuleNode) => boolean;

const NOTHING: Verdict = { effect: 'none', doubt: undefined };

/** Predicts the plan for the present text, supposing that the baseline has been applied. It works on demand. */
export class Planner {
  readonly pairing: Pairing;
  readonly pending = new PendingValues(this);
  readonly untouched = new Untouched(this);
  readonly unseen: UnseenEdits;
  /** Some file differs from the baseline's. */
  readonly isEdited: boolean;
  private readonly changes = new Map<ResourceInstance, ResourceChange>();

  constructor(
    before: Evaluation | undefined,
    after: Evaluation,
    readonly facts: ProviderFacts,
  ) {
    this.pairing = new Pairing(before, after);
    this.unseen = new UnseenEdits(before, after);
    const [earlier, later] = [before ? textsOf(before) : new Set<string>(), textsOf(after)];
    this.isEdited = earlier.size !== later.size || [...later].some((text) => !earlier.has(text));
  }

  relate(before: Value, after: Value, asSet?: boolean): Relation {
    return new Relating(this.pairing, (earlier, later) => this.readsAlike(earlier, later)).relate(before, after, asSet);
  }

  /** The selected resources' instances, present or gone. */
  changesOf(isSelected: Selection): ResourceChange[] {
    const selected = (modules: readonly ModuleInstance[]): ResourceInstance[] =>
      modules.flatMap((module) =>
        [...module.definition.resources.values()]
          .filter((declaration) => declaration.mode === 'managed' && isSelected(declaration, module.node))
          .flatMap(({ key }) => module.instancesOf(key)?.instances ?? []),
      );
    const present = selected(modulesOf(this.pairing.after)).map((instance) => this.changeOf(instance));
    const continued = new Set(present.map((change) => change.before?.address));
    const gone = selected(this.pairing.earlierModules()).filter(({ address }) => !continued.has(address));
    return [...present, ...gone.map((instance) => this.removalOf(instance))];
  }

  changeOf(after: ResourceInstance): ResourceChange {
    let change = this.changes.get(after);
    if (!change) {
      // Terraform refuses a cycle; here it must only end.
      this.changes.set(after, { before: undefined, after, differences: [], ...NOTHING });
      this.changes.set(after, (change = this.plan(after)));
    }
    return change;
  }

  differences(before: ResourceInstance, after: ResourceInstance): Difference[] {
    return new BodyDifferences(this, before, after).all();
  }

  private plan(after: ResourceInstance): ResourceChange {
    const before = this.pairing.predecessorOf(after);
    if (!before) {
      const address = addressOf(after);
      const verdict: Verdict = this.pairing.refactorings.isAdopted(address)
        ? { effect: 'unknown', doubt: 'it is imported, and what it takes over is not known here' }
        : oneSided('create', after, address, this.pairing.before);
      return { before, after, differences: [], ...verdict };
    }
    const { type, mode } = after.declaration;
    const hasTags = (): boolean => this.facts.argumentsOf(type)?.has('tags') ?? false;
    const own = this.differences(before, after);
    const edited = after.address.includes('[*]') ? foldOpenElements(own) : own;
    const standing = mode === 'managed' && type === NODE_GROUP_TYPE ? standingDifferences(after) : [];
    const found = [
      ...edited,
      ...standing.filter(({ argument }) => !edited.some((each) => each.argument.startsWith(argument))),
      ...triggeredReplacements(this, before, after),
      ...(mode === 'managed' && type.startsWith('aws_') ? providerDifferences(before, after, hasTags) : []),
    ];
    const doubt = doubtAbout(before) ?? doubtAbout(after);
    const differences = [
      ...(doubt ? found.map((each) => doubting(each, doubt)) : found),
      ...(edited.some(({ argument }) => argument === 'for_each') ? [] : this.presenceDifference(before, after)),
    ].map(unlessUnevaluated);
    const [gravest = NOTHING] = differences.sort(gravestFirst);
    return { before, after, differences, effect: gravest.effect, doubt: gravest.doubt };
  }

  /** An instance under an open condition, or of an open collection, comes and goes when that does. */
  private presenceDifference(before: ResourceInstance, after: ResourceInstance): Difference[] {
    if (this.relate(before.presence, after.presence) === 'same') {
      // A count or for_each has to be known in the plan, so only another answer matters, not a later one.
      const pending = this.pending.behind(after.presence);
      if (pending?.upstream.event !== 'changed' || !pending.doubt) return [];
      const [earlier, later] = [before, after].map(
        ({ module, declaration, presence }) => module.instancesOf(declaration.key)?.source ?? presence,
      );
      return [{ ...presenceChange('unknown', pending.doubt), before: earlier, after: later }];
    }
    const isNowOptional = isTrue(before.presence);
    if (isTrue(after.presence) && after.key !== ANY_KEY) {
      return [presenceChange('unknown', 'it may not have existed before')];
    }
    const doubt = 'whether it exists now depends on a value that is not known here';
    return [presenceChange(isNowOptional ? 'destroy' : 'unknown', doubt)];

    function presenceChange(effect: Verdict['effect'], why: string): Difference {
      const argument = after.declaration.contents.attributes.has('for_each') ? 'for_each' : 'count';
      return { argument, before: before.presence, after: after.presence, effect, doubt: why, surelyDiffers: false };
    }
  }

  private removalOf(before: ResourceInstance): ResourceChange {
    const { refactorings, after } = this.pairing;
    const destination = refactorings.destination(addressOf(before));
    const verdict: Verdict = refactorings.isForgotten(destination)
      ? { effect: 'forget', doubt: undefined }
      : oneSided('destroy', before, destination, after);
    return { before, after: undefined, differences: [], ...verdict };
  }

  private readsAlike(before: string, after: string): boolean {
    const [earlier, later] = [this.pairing.before?.instances.get(before), this.pairing.after.instances.get(after)];
    if (earlier?.declaration.mode !== 'data' || later?.declaration.mode !== 'data') return false;
    return earlier.declaration.type === later.declaration.type && this.differences(earlier, later).length === 0;
  }
}

/** A value that could not be evaluated, as while it is being typed, suggests nothing. */
function unlessUnevaluated(difference: Difference): Difference {
  const { effect, doubt, before, after } = difference;
  if (doubt === undefined || (effect !== 'replace' && effect !== 'destroy')) return difference;
  const failure = failureBetween(before, after);
  return failure ? { ...difference, effect: 'unknown', doubt: `it cannot be evaluated: ${failure}` } : difference;
}

/** Why nothing about an instance is certain. */
function doubtAbout({ module, lifecycle }: ResourceInstance): string | undefined {
  return lifecycle.damaged ? 'its lifecycle block has a syntax error' : module.node.description?.doubt;
}

function textsOf({ tree, varFiles }: Evaluation): Set<string> {
  return new Set([...tree.nodes.flatMap((node) => node.definition.files), ...varFiles.files].map((file) => file.text));
}
