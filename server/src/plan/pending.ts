// A change to one resource makes its attributes unknown in the plan, and so changes whatever reads them.
import { isSensitive } from '../values/provenance';
import { termOf } from '../values/term';
import { sourcesOf } from '../values/unknown';
import { isWhollyKnown, nullOf, type Unknown, type Value } from '../values/value';
import { withoutKeys } from '../pools/configuration';
import { isReachedInEveryBranch } from './reach';
import type { GraphResource } from '../project/dependencies';
import type { Call, ModuleInstance } from '../instances/module-instance';
import type { ResourceInstance } from '../instances/resource-instance';
import type { ResourceChange, Upstream } from './change';
import type { Planner } from './planner';

export interface Pending {
  readonly upstream: Upstream;
  /** The plan certainly shows the value as unknown. */
  readonly surely: boolean;
  readonly doubt: string | undefined;
  /** Something points to a change. Otherwise we merely cannot rule one out. */
  readonly isSuggested: boolean;
}

function strongest(all: readonly Pending[]): Pending | undefined {
  return all.find((each) => each.surely) ?? all.find((each) => each.isSuggested) ?? all[0];
}

function surely(upstream: Upstream): Pending {
  return { upstream, surely: true, doubt: undefined, isSuggested: true };
}

function possibly(upstream: Upstream, doubt: string, isSuggested = true): Pending {
  return { upstream, surely: false, doubt, isSuggested };
}

function moduleOf(call: Call): ModuleInstance | undefined {
  return call.parent.callsOf(call.declaration.name)?.instances.find((each) => each.call === call)?.module;
}

export class PendingValues {
  private readonly reads = new Map<string, Pending | undefined>();

  constructor(private readonly planner: Planner) {}

  /** What makes a present value unknown, or different, when the plan is made. */
  behind(value: Value): Pending | undefined {
    if (isWhollyKnown(value)) return undefined;
    const found = new Map<string, Pending>();
    for (const source of sourcesOf(value)) {
      const { cause, term } = source;
      const pending =
        cause.kind === 'resource' ? this.attribute(cause.address, cause.attribute) : this.unseen(source, value);
      if (pending) found.set(term, pending);
    }
    const pending = strongest([...found.values()]);
    if (!pending?.surely || isReachedInEveryBranch(value, (term) => found.get(term)?.surely ?? false)) return pending;
    return possibly(pending.upstream, 'it depends on a value that is not known here');
  }

  private unseen(source: Unknown, whole: Value): Pending | undefined {
    const changed = (address: string): Upstream => ({ address, event: 'changed', change: undefined });
    const path = this.planner.unseen.fileBehind(source);
    const file = path && isSensitive(source) ? 'a file' : path;
    if (file) return possibly(changed(file), `${file} changes, and we cannot tell whether it is read`, false);
    const attribute = this.planner.unseen.defaultBehind(source, whole);
    if (!attribute) return undefined;
    const isThatOne = source.cause?.kind === 'input' && source.cause.path === attribute;
    return possibly(changed(attribute), `the default of ${attribute} changes`, isThatOne);
  }

  private attribute(address: string, attribute: string | undefined): Pending | undefined {
    const { after } = this.planner.pairing;
    const [instance, call] = [after.instances.get(address), after.calls.get(address)];
    if (instance?.declaration.mode === 'managed') return this.ofResource(instance, attribute);
    if (!this.reads.has(address)) {
      this.reads.set(address, undefined);
      this.reads.set(address, instance ? this.ofDataSource(instance) : call && this.ofCall(call));
    }
    return this.reads.get(address);
  }

  private ofResource(instance: ResourceInstance, attribute: string | undefined): Pending | undefined {
    const change = this.planner.changeOf(instance);
    const { address } = instance;
    if (change.effect === 'none') return undefined;
    if (change.effect === 'unknown') {
      return possibly({ address, event: 'changed', change }, `we cannot tell what happens to ${address}`, false);
    }
    if (change.effect === 'create' || change.effect === 'replace') {
      const event = change.effect === 'create' ? 'created' : 'replaced';
      return change.doubt
        ? possibly({ address, event, change }, `${address} may be ${event}: ${change.doubt}`)
        : surely({ address, event, change });
    }
    const upstream = { address, event: 'updated', change } as const;
    if (attribute === undefined)
      return possibly(upstream, `we cannot tell which attributes of ${address} are read`, false);
    const recomputes = (onlySure: boolean): boolean => {
      const edited = change.differences
        .filter((each) => each.surelyDiffers || !onlySure)
        .map((each) => each.argument.replace(/\..*/, ''));
      return this.planner.facts.recomputedBy(instance.declaration.type, edited).some((each) => {
        const switchedOn =
          each.onlyWhenTrue === undefined ? 'true' : termOf(instance.body.argument(each.onlyWhenTrue) ?? nullOf());
        return (
          each.attribute === attribute &&
          (onlySure ? switchedOn === 'true' : switchedOn !== 'false' && switchedOn !== 'null')
        );
      });
    };
    if (recomputes(true)) return surely(upstream);
    return recomputes(false)
      ? possibly(
          upstream,
          `${address} may be updated: ${change.doubt ?? 'that depends on a value that is not known here'}`,
        )
      : undefined;
  }

  private ofDataSource(instance: ResourceInstance): Pending | undefined {
    const { address, module, declaration } = instance;
    const deferred = (change: ResourceChange | undefined, isSure: boolean, isSuggested = true): Pending => {
      const upstream = { address, event: 'deferred', change } as const;
      return isSure ? surely(upstream) : possibly(upstream, `reading ${address} may be deferred`, isSuggested);
    };
    const awaited = module.evaluation.dependencies.awaitedBy(module.node, declaration).flatMap(({ target }) => {
      if (typeof target === 'string')
        return this.callsAt(target).some((call) => this.attribute(call.address, undefined))
          ? deferred(undefined, false, false)
          : [];
      return this.changesAwaited(target, instance).map((change) => {
        const isSure = change.doubt === undefined || change.differences.some((each) => each.surelyDiffers);
        return deferred(change, isSure, isSure || change.effect !== 'unknown');
      });
    });
    const own = this.planner.changeOf(instance);
    const inputs = (own.before ? own.differences : this.planner.differences(instance, instance)).map(
      ({ upstream, surelyDiffers }) => {
        if (upstream && upstream.event !== 'changed') return deferred(upstream.change, surelyDiffers, surelyDiffers);
        return possibly(
          { address, event: 'changed', change: own },
          `${address} may now read something else`,
          surelyDiffers,
        );
      },
    );
    return strongest([...awaited, ...inputs]);
  }

  /** Inside one module, a data source waits only for the resources of its own instance of that module. */
  private changesAwaited({ module, declaration }: GraphResource, data: ResourceInstance): ResourceChange[] {
    const changes = this.planner.changesOf(
      (each, node) => each.key === declaration.key && node.route.join('.') === module.route.join('.'),
    );
    const isInScope = ({ before, after }: ResourceChange): boolean =>
      module !== data.module.node || (after ?? before)?.module.prefix === data.module.prefix;
    return changes.filter((change) => change.effect !== 'none' && isInScope(change));
  }

  private callsAt(address: string): Call[] {
    return this.planner.pairing.presentCalls().filter((call) => withoutKeys(call.address) === address);
  }

  /** A module is read as a whole where an unknown key picks its instance, so any output may be the one. */
  private ofOutputs(address: string, before: ModuleInstance, after: ModuleInstance): Pending | undefined {
    const edited = [...after.definition.outputs.keys()].find((name) => {
      const [earlier, later] = [before.output(name), after.output(name)];
      return earlier && later && (this.planner.relate(earlier, later) !== 'same' || this.behind(later));
    });
    if (edited === undefined) return undefined;
    const doubt = `${address}.${edited} may change, and we cannot tell which outputs are read`;
    return possibly({ address, event: 'changed', change: undefined }, doubt, false);
  }

  /** An output of a module that we cannot see into stays the same for as long as the call does. */
  private ofCall(call: Call): Pending | undefined {
    const earlier = this.planner.pairing.predecessorOfCall(call);
    const [before, after] = [earlier && moduleOf(earlier), moduleOf(call)];
    const byOutputs = before && after && this.ofOutputs(call.address, before, after);
    if (byOutputs) return byOutputs;
    const inputOf = ({ parent, declaration, context }: Call, name: string): Value => {
      const attribute = declaration.contents.attributes.get(name);
      return attribute ? parent.valueOf(`${declaration.key}.${name}`, attribute, 'input', context) : nullOf();
    };
    const names = new Set([call, earlier].flatMap((each) => [...(each?.declaration.contents.attributes.keys() ?? [])]));
    for (const name of ['count', 'for_each', 'providers', 'depends_on']) names.delete(name);
    const isEdited = (name: string): boolean => {
      const value = inputOf(call, name);
      return (
        !earlier || this.planner.relate(inputOf(earlier, name), value) !== 'same' || this.behind(value) !== undefined
      );
    };
    if (![...names].some(isEdited)) return undefined;
    const upstream = { address: call.address, event: 'changed', change: undefined } as const;
    return possibly(
      upstream,
      `the inputs of ${call.address} change, and we cannot see what that does to its outputs`,
      false,
    );
  }
}
