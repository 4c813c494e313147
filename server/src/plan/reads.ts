// Data sources, and modules that cannot be followed: what they give is theirs to say, so only their inputs tell.
import type { CallInstance } from '../instances/call-instance';
import type { Evaluation } from '../instances/evaluation';
import { providerOfCall } from '../instances/provider-selection';
import { askAwaited } from '../instances/questions';
import type { ResourceInstance } from '../instances/resource-instance';
import { TrackedCache } from '../memo/tracked-cache';
import type { Awaited } from '../project/dependencies';
import { nodeAt } from '../project/module-tree';
import type { Address } from '../terraform/address';
import { AttributePath } from '../terraform/attribute-path';
import { MODULE_ARGUMENTS, repeatedBy } from '../terraform/declarations';
import { isSameSource } from '../terraform/module-source';
import type { Source } from '../values/unknown-if';
import type { Value } from '../values/value';
import { makesUnknown, type Difference, type Upstream } from './change';
import type { Planner } from './planner';
import type { StoredInstance } from './prior-state';
import { providerDifferences, relocations } from './provider-differences';
import { isBlind, reason } from './reason';
import { mainReason, surelyChanges } from './verdict';

/** What happens upstream, whichever attribute is then read. */
export type Disturbance = Omit<Upstream, 'source'>;

/** One way in which a module call is not as it was. With `upstream`, the plan changes what an input reads. */
export interface CallEdit {
  readonly kind: 'input' | 'upstream' | 'module' | 'instances' | 'provider';
  /** The arguments that may show it. */
  readonly names: readonly string[];
}

export class Reads {
  private readonly findings: TrackedCache<Evaluation, object, readonly Disturbance[]>;

  constructor(private readonly planner: Planner) {
    this.findings = new TrackedCache(planner.pairing.after.tracker);
  }

  /** Terraform puts off a read until apply while something that it waits for has a change pending, or an argument is unknown. */
  deferralsOf(data: ResourceInstance, source: Source): Upstream[] {
    return this.once(data, source, () => {
      const { address, module, awaited } = data;
      const waits = awaited.flatMap((each) =>
        this.pendingAt(each, module.address).map((found) => ({ ...found, reads: [] })),
      );
      const unknowns = this.ownDifferences(data).flatMap(({ upstream = [] }) => upstream.filter(makesUnknown));
      return [...waits, ...unknowns].map((cause) => ({
        ...cause,
        event: 'deferred',
        reads: [data, ...(cause.reads ?? [])],
        doubt: cause.doubt && reason('may-be-deferred', address, cause.doubt),
        ...(cause.event === 'unstable' && { change: this.planner.changeOf(data), causes: this.ownDifferences(data) }),
      }));
    });
  }

  /** Whether two data sources of one type put the same question to the same account. */
  asksTheSame(earlier: StoredInstance, later: ResourceInstance): boolean {
    const { planner } = this;
    return planner.differences(earlier, later).length + providerDifferences(planner, earlier, later).length === 0;
  }

  /** The same data source gives the same answer for as long as it is asked the same. */
  otherAnswerOf(data: ResourceInstance, source: Source): Upstream[] {
    const causes = this.ownDifferences(data).filter(
      ({ upstream: [surest] = [] }) => !surest || surest.event === 'changed',
    );
    if (causes.length === 0) return [];
    // We have no facts on data sources, which says nothing of whether the question differs.
    const doubts = causes.map(({ verdict }) =>
      verdict.reasons.find((each) => each.kind !== 'provider-unknown' && isBlind(each)),
    );
    const doubt = reason('other-answer', data.address, doubts.includes(undefined) ? undefined : doubts[0]);
    return [{ source, event: 'changed', change: this.planner.changeOf(data), causes, doubt }];
  }

  /** The pending changes in something that a data source or a call in `waiter` waits for. */
  pendingAt(awaited: Awaited, waiter: Address): Disturbance[] {
    const { target } = awaited;
    // Whether the target can be followed is part of what the waiter has noted of its waits.
    if (!awaited.resource && !nodeAt(this.planner.pairing.after.project.tree, target))
      return this.pendingInCall(awaited);
    const changes = awaited.resource ? this.planner.changesAt(target) : this.planner.removalsBelow(target);
    // Inside one module, a data source waits only for the resources of its own instance of that module.
    const isOwnModule = target.parent.equals(waiter.withoutKeys()) && awaited.resource !== undefined;
    const described = changes
      .filter(({ address, verdict }) => verdict.atMost !== 'none' && (!isOwnModule || address.parent.equals(waiter)))
      .map((change): Disturbance => {
        const { verdict, differences } = change;
        const doubt = surelyChanges(verdict) ? undefined : reason('may-change', change.address, mainReason(verdict));
        return { event: 'changed', change, causes: differences, awaited, doubt };
      });
    return awaited.resource ? described : [...described, ...this.pendingInNetwork(awaited)];
  }

  /** An output of a module that we cannot see into stays the same for as long as the call does. */
  changesOfCall(call: CallInstance, source: Source): Upstream[] {
    return this.once(call, source, () => {
      const isEdited = this.editsOf(call).some(({ kind }) => kind !== 'instances') || this.waitsOf(call).length > 0;
      return isEdited ? [{ event: 'changed', doubt: reason('inputs-change', call.address) }] : [];
    });
  }

  /** A module is read as a whole where an unknown key picks its instance, so any output may be the one. */
  changesOfOutputs(call: CallInstance, source: Source): Upstream[] {
    const [before, after] = [this.planner.pairing.predecessorOfCall(call)?.module, call.module];
    if (!before || !after) return this.changesOfCall(call, source);
    const found = this.once(after, source, () => {
      const edited = after.outputNames().find((name) => this.differs(() => before.output(name), after.output(name)));
      return edited === undefined
        ? []
        : [{ event: 'changed', doubt: reason('output-changes', after.address.qualify(edited)) }];
    });
    // A description lists only some outputs, and the others may rest on any input.
    const hasMore = after.usersCall() === call && after.node.description !== undefined;
    return found.length === 0 && hasMore ? this.changesOfCall(call, source) : found;
  }

  /** All of them. `waitsOf` has what reaches a call that is not edited. */
  editsOf(call: CallInstance): CallEdit[] {
    const earlier = this.planner.pairing.predecessorOfCall(call);
    const edits = this.inputEdits(call);
    if (this.isOtherModule(call)) edits.push({ kind: 'module', names: MODULE_ARGUMENTS });
    if (!earlier) return edits;
    if (this.planner.relate(earlier.presence, call.presence) !== 'same')
      edits.push({ kind: 'instances', names: [repeatedBy(call.declaration) ?? 'count'] });
    if (relocations(this.planner, [providerOfCall(earlier), providerOfCall(call)]).length > 0)
      edits.push({ kind: 'provider', names: ['providers'] });
    return edits;
  }

  /**
   * The arguments of a call whose values differ, or are unknown in the plan. A null that comes or goes counts: it takes
   * the place of a default that we cannot see.
   */
  editedInputs(call: CallInstance, isWanted?: (name: string) => boolean): string[] {
    return this.inputEdits(call, isWanted).flatMap(({ names }) => names);
  }

  private inputEdits(call: CallInstance, isWanted: (name: string) => boolean = () => true): CallEdit[] {
    const earlier = this.planner.pairing.predecessorOfCall(call);
    const written = new Set([call, earlier].flatMap((each) => each?.inputNames() ?? []));
    return [...written].filter(isWanted).flatMap((name): CallEdit | [] => {
      if (this.isRewritten(call, name)) return { kind: 'input', names: [name] };
      return this.isDisturbed(call.input(name)) ? { kind: 'upstream', names: [name] } : [];
    });
  }

  /** Whether an input has another value, leaving aside what the plan does upstream. */
  isRewritten(call: CallInstance, name: string): boolean {
    const earlier = this.planner.pairing.predecessorOfCall(call);
    return this.isAnother(() => earlier?.input(name), call.input(name));
  }

  /** It is new, or has another source or version. */
  isOtherModule(call: CallInstance): boolean {
    const earlier = this.planner.pairing.predecessorOfCall(call);
    if (!earlier) return true;
    const [was, is] = [earlier.input('source'), call.input('source')];
    const isRespelled = was?.kind === 'string' && is?.kind === 'string' && isSameSource(was.value, is.value);
    const differsIn = (name: string): boolean => this.differs(() => earlier.input(name), call.input(name));
    return (!isRespelled && differsIn('source')) || differsIn('version');
  }

  /** The pending changes for which the `depends_on` of a call, or of one above it, defers every read inside. */
  waitsOf(call: CallInstance): Disturbance[] {
    if (call.parent.node.children.has(call.declaration.name)) return [];
    return call.parent
      .graphAround(call.declaration, askAwaited)
      .awaitedByCall(call.parent.node, call.declaration)
      .flatMap((awaited) => this.pendingAt(awaited, call.address));
  }

  /** Any edit of such a call may change the gateways and routes that its description leaves out. */
  private pendingInNetwork(awaited: Awaited): Disturbance[] {
    const calls = this.planner.pairing.after.instancesOfCall(awaited.target);
    return calls.some(({ module }) => module?.node.description?.isNetwork) ? this.pendingInCall(awaited) : [];
  }

  private pendingInCall(awaited: Awaited): Disturbance[] {
    const calls = this.planner.pairing.after.instancesOfCall(awaited.target);
    if (calls.length > 0 && this.planner.supposition?.kind === 'update-all')
      return [{ event: 'changed', awaited, doubt: undefined }];
    const source = { kind: 'whole', address: awaited.target, path: AttributePath.EMPTY } as const;
    return calls.flatMap((call) => this.changesOfCall(call, source)).map((found) => ({ ...found, awaited }));
  }

  private ownDifferences(data: ResourceInstance): readonly Difference[] {
    const { before, differences } = this.planner.changeOf(data);
    return before ? differences : this.planner.differences(data, data);
  }

  /** For an input or an output of a module. */
  differs(before: () => Value | undefined, after: Value | undefined): boolean {
    return this.isAnother(before, after) || this.isDisturbed(after);
  }

  /** The same, leaving aside what the plan does upstream. */
  isAnother(before: () => Value | undefined, after: Value | undefined): boolean {
    const [{ planner }, earlier] = [this, before()];
    if (!earlier || !after) return earlier !== after;
    return planner.relate(earlier, after, 'operand') !== 'same' || planner.hiddenEditOf(after, before) !== undefined;
  }

  private isDisturbed(value: Value | undefined): boolean {
    const { planner } = this;
    return !!value && (planner.propagation.behind(value).length > 0 || planner.supposedReach(value) !== undefined);
  }

  private once(key: object, source: Source, find: () => readonly Disturbance[]): Upstream[] {
    // Terraform refuses a cycle; here it must only end.
    return this.findings.get(key, find, () => []).map((found) => ({ ...found, source }));
  }
}
