// A state file as the prior state. As in Terraform, the text is evaluated with the live value of each attribute that
// the plan leaves alone. One that the plan changes stays an unknown with its cause, so cascades work as without a state.
import type { Evaluation, LiveValues } from '../../instances/evaluation';
import { wayFrom } from '../../instances/way';
import { absenceOf } from '../../plan/existence';
import { Pairing } from '../../plan/pairing';
import type { Planner } from '../../plan/planner';
import type { PriorState, StoredInstance } from '../../plan/prior-state';
import { addressIn, blockAt } from '../../project/module-tree';
import type { RecordedInstance, Snapshot } from '../../recorded/snapshot';
import type { Address, ResourceMode } from '../../terraform/address';
import { cached, lazy, obtain } from '../../text/caching';
import { indexBy } from '../../text/grouping';
import { Configuration } from '../configuration';
import { plannerFor } from '../kinds';
import { isDescribedTruly, LiveInstance, liveValue } from './instance';

/** The two sides of a comparison with a state. */
export interface LiveSides {
  readonly before: Configuration;
  readonly after: Configuration;
  readonly planner: Planner;
}

/** `earlier` is the baseline. Without one, pass the present text: what the state cannot tell is then taken as applied. */
export function liveSides(snapshot: Snapshot, earlier: Evaluation, present: Evaluation): LiveSides {
  const before = evaluatedWith(snapshot, earlier, ({ address }, unknown, path) =>
    liveValue(snapshot.get(address.text), path, unknown.trace),
  );
  const plannerOf = cached((evaluation: Evaluation) =>
    plannerFor(new LiveState(snapshot, before.evaluation, evaluation), evaluation),
  );
  const after = evaluatedWith(snapshot, present, (instance, unknown, path) => {
    const { pairing, propagation } = plannerOf(instance.module.evaluation);
    const live = pairing.predecessorOf(instance)?.liveAt?.(path, unknown.trace);
    return live && propagation.behind(unknown).length === 0 ? live : undefined;
  });
  return { before, after, planner: plannerOf(after.evaluation) };
}

/** Nothing is remembered from one such evaluation to the next, as no observation tells when a live value changes. */
function evaluatedWith(snapshot: Snapshot, { project, environment }: Evaluation, live: LiveValues): Configuration {
  return new Configuration(
    { ...project, memories: new Map(), liveProviders: providersIn(snapshot) },
    environment,
    live,
  );
}

const providersIn = cached((snapshot: Snapshot) => [
  ...new Set([...snapshot.values()].map(({ provider }) => provider)),
]);

const typeKey = (mode: string | undefined, type: string | undefined): string => `${mode} ${type}`;

const byType = cached((snapshot: Snapshot) =>
  indexBy(snapshot.values(), ({ address: { last } }) => typeKey(last?.mode, last?.type)),
);

class LiveState implements PriorState {
  private readonly instances = new Map<RecordedInstance, LiveInstance>();
  private readonly pairing = lazy(() => new Pairing(this, this.present));

  constructor(
    private readonly snapshot: Snapshot,
    readonly source: Evaluation,
    private readonly present: Evaluation,
  ) {}

  readonly live = {
    replan: (edited: Evaluation): Planner => liveSides(this.snapshot, this.source, edited).planner,
    isBeyondSight: (stored: StoredInstance, address: Address): boolean => this.isBeyondSight(stored, address),
  };

  managedTypes(): string[] {
    const recorded = [...byType(this.snapshot).values()].flatMap(([{ address }]) =>
      address.last?.mode === 'managed' ? address.last.type : [],
    );
    return [...new Set([...recorded, ...this.source.managedTypes()])];
  }

  instancesOfType(type: string, mode: ResourceMode): StoredInstance[] {
    const recorded = byType(this.snapshot).get(typeKey(mode, type)) ?? [];
    const standIns = this.source.instancesOfType(type, mode).filter(({ address }) => this.isOnlyInText(address));
    return [...recorded.map((each) => this.instanceOf(each)), ...standIns];
  }

  addressesOfType(type: string): Address[] {
    return this.instancesOfType(type, 'managed').map(({ address }) => address);
  }

  instanceAt(address: Address): StoredInstance | undefined {
    const recorded = this.snapshot.get(address.text);
    if (recorded) return this.instanceOf(recorded);
    return this.isOnlyInText(address) ? this.source.instanceAt(address) : undefined;
  }

  private instanceOf(recorded: RecordedInstance): LiveInstance {
    return obtain(this.instances, recorded, () => {
      const { source, present } = this;
      const address = addressIn(present.project.tree, recorded.address);
      const moved = lazy(() => this.pairing().destinationOf(address));
      return new LiveInstance(
        { ...recorded, address },
        present.project.facts,
        source.project.root !== present.project.root,
        () => source.instanceAt(address) ?? source.instanceAt(moved()) ?? wayFrom(source.root, address).instance,
        () => present.instanceAt(moved()),
      );
    });
  }

  /** No state has such an address: it stands for any key, or is a stand-in of a description. */
  private isOnlyInText(address: Address): boolean {
    if (address.isOpen) return true;
    const { last } = address;
    const isDescribed = blockAt(this.source.project.tree, address)?.module.description !== undefined;
    const isStandIn = isDescribed && !(last?.mode === 'managed' && isDescribedTruly(last.type));
    return isStandIn && !this.snapshot.has(address.text);
  }

  /** It seems gone only because we cannot see the text that makes it. An edit of that text is reported as unseen. */
  private isBeyondSight(stored: StoredInstance, address: Address): boolean {
    if (address.isOpen) return false;
    const { blindSpot, module, declaration } = absenceOf(address, this.present);
    // Where the baseline's key is open too, the two open instances are compared in its place.
    if (blindSpot?.kind === 'open-instances') return !stored.written?.address.equals(stored.address);
    const isLeftOut =
      module.node.description !== undefined &&
      !this.source.instanceAt(address) &&
      !(declaration && isDescribedTruly(address.type));
    return blindSpot !== undefined || isLeftOut;
  }
}
