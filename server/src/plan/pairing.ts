import type { CallInstance } from '../instances/call-instance';
import type { Evaluation } from '../instances/evaluation';
import type { ResourceInstance } from '../instances/resource-instance';
import { TrackedCache } from '../memo/tracked-cache';
import type { ModuleNode } from '../project/module-tree';
import { AddressMap, type Address, type ResourceMode } from '../terraform/address';
import { obtain } from '../text/caching';
import { askDestination, askMoves, Moves } from './moves';
import type { PriorState, StoredInstance } from './prior-state';

/** Something of the prior state, at the address where the moves leave it. */
export interface Arrival<T> {
  readonly address: Address;
  readonly stored: T;
}

/** Which instance of the prior state each present instance continues. */
export class Pairing {
  readonly moves: Moves;
  private readonly byType = new Map<string, AddressMap<Arrival<StoredInstance>>>();
  private readonly gone: TrackedCache<Evaluation, string, Arrival<StoredInstance>[]>;
  private calls: AddressMap<Arrival<CallInstance>> | undefined;

  constructor(
    readonly prior: PriorState,
    readonly after: Evaluation,
  ) {
    this.moves = Moves.of(after.project);
    this.gone = new TrackedCache(after.tracker);
  }

  /** The prior state is this very configuration. */
  get isUnedited(): boolean {
    return this.prior.source === this.after;
  }

  predecessorOf(instance: ResourceInstance): StoredInstance | undefined {
    const { type, mode } = instance.declaration;
    const stored = this.isUnedited
      ? instance
      : (this.unmoved(this.prior.instanceAt(instance.address)) ??
        this.arrivalsOf(type, mode).get(instance.address)?.stored);
    this.noteMove(stored?.address, instance.address);
    return stored;
  }

  /** Where the moves leave an instance of the prior state. */
  destinationOf(stored: Address): Address {
    const moved = this.moves.destination(stored);
    const mode = stored.last?.mode === 'data' ? 'data' : 'managed';
    const arrival = moved.equals(stored) ? undefined : this.arrivalsOf(stored.type, mode).get(stored);
    return arrival?.stored.address.equals(stored) ? stored : moved;
  }

  /** The managed instances of a type that nothing continues. */
  goneOfType(type: string, isWanted: (address: Address) => boolean = () => true): Arrival<StoredInstance>[] {
    const { live } = this.prior;
    if (!live) return this.goneFromBaseline(type).filter(({ address }) => isWanted(address));
    // Live values ask for this in the middle of an evaluation, so no other instance may be looked for.
    return this.arrivalsOf(type, 'managed')
      .values()
      .filter(
        ({ address, stored }) =>
          isWanted(address) && !this.after.instanceAt(address) && !live.isBeyondSight(stored, address),
      );
  }

  private goneFromBaseline(type: string): Arrival<StoredInstance>[] {
    if (this.isUnedited) return [];
    return this.gone.get(type, () => {
      this.after.observer.note(Moves, 'blocks', () => askMoves);
      const present = new Set(this.after.addressesOfType(type).map(({ text }) => text));
      if (!this.moves.areWritten && this.prior.addressesOfType(type).every(({ text }) => present.has(text))) return [];
      return this.arrivalsOf(type, 'managed')
        .values()
        .filter(({ address }) => !present.has(address.text));
    });
  }

  /** For an instance with no predecessor: one that it may continue all the same, as a key on the way is not known. */
  possibleOriginOf({ address }: ResourceInstance): Address | undefined {
    // A state has every key that there was.
    const mayArrive = (start: Address): boolean =>
      (address.isOpen || (start.isOpen && !this.prior.live)) &&
      this.moves.possibleDestinations(start).some((each) => each.mayBe(address));
    return this.prior.addressesOfType(address.type).find(mayArrive);
  }

  /** OpenTofu would move something to this new instance, and we cannot tell which program is in use. */
  mayBeMovedTo({ address, declaration }: ResourceInstance): boolean {
    const isMovedHere = (gone: Address): boolean => this.moves.impliedByOpenTofu(gone).equals(address);
    return this.goneOfType(declaration.type, isMovedHere).length > 0 && !this.moves.program();
  }

  predecessorOfCall(instance: CallInstance): CallInstance | undefined {
    const stored = this.isUnedited
      ? instance
      : (this.unmoved(this.prior.source?.callAt(instance.address)) ??
        (this.calls ??= this.callsIn()).get(instance.address)?.stored);
    this.noteMove(stored?.address, instance.address);
    return stored;
  }

  /** Whether two addresses, of resources or module calls, are one thing then and now. */
  continues(before: Address, after: Address): boolean {
    const [instance, call] = [this.after.instances.get(after), this.after.calls.get(after)];
    return before.equals(
      instance ? this.predecessorOf(instance)?.address : call && this.predecessorOfCall(call)?.address,
    );
  }

  /** The earlier calls in the modules that `wanted` accepts. */
  callsIn(wanted?: (node: ModuleNode) => boolean): AddressMap<Arrival<CallInstance>> {
    const modules = this.prior.source?.root.descendants(wanted) ?? [];
    return this.arrive(modules.flatMap((module) => module.allCalls()));
  }

  /** Only a `moved` block takes something away from an address that is still there. */
  private unmoved<T>(stored: T | undefined): T | undefined {
    return this.moves.areWritten ? undefined : stored;
  }

  private noteMove(from: Address | undefined, to: Address): void {
    const { observer } = this.after;
    observer.note(Moves, 'blocks', () => askMoves);
    if (from && !from.equals(to)) observer.note(Moves, from.text, () => askDestination(from));
  }

  private arrivalsOf(type: string, mode: ResourceMode): AddressMap<Arrival<StoredInstance>> {
    return obtain(this.byType, `${mode} ${type}`, () => this.arrive(this.prior.instancesOfType(type, mode)));
  }

  private arrive<T extends { readonly address: Address }>(items: readonly T[]): AddressMap<Arrival<T>> {
    const table = new AddressMap<Arrival<T>>();
    const all = items.map((stored) => ({ stored, address: this.moves.destination(stored.address) }));
    const stays = ({ stored, address }: Arrival<T>): boolean => address.equals(stored.address);
    for (const arrival of all.filter(stays)) table.set(arrival.address, arrival);
    for (const { stored, address } of all.filter((each) => !stays(each))) {
      // Terraform moves nothing onto an address that is taken.
      const free = [address, stored.address].find((each) => !table.get(each));
      if (free) table.set(free, { stored, address: free });
    }
    return table;
  }
}
