// Whether an instance is there before and after. One that is on one side only is created or destroyed, unless we
// merely cannot see the other side.
import type { Evaluation } from '../instances/evaluation';
import type { ModuleInstance } from '../instances/module-instance';
import type { ResourceInstance } from '../instances/resource-instance';
import { wayFrom } from '../instances/way';
import { blockAt } from '../project/module-tree';
import { ANY_KEY, exactlyKeyed, printName, type Address } from '../terraform/address';
import { AttributePath } from '../terraform/attribute-path';
import { repeatedBy, type Declaration } from '../terraform/declarations';
import { Lifecycle } from '../terraform/lifecycle';
import { branchesOf } from '../values/choice';
import { shapeRestsOnDefault } from '../values/provenance';
import { sourcesOf } from '../values/unknown';
import { isTrue, type Value } from '../values/value';
import type { Difference } from './change';
import type { Arrival, Pairing } from './pairing';
import type { Planner } from './planner';
import { asWritten, type StoredInstance } from './prior-state';
import { reason, type Reason } from './reason';
import { certainly, doubted, possibly, type Verdict } from './verdict';

/** Where the way to an address ends in an evaluation that has no such instance. */
export interface Absence {
  readonly module: ModuleInstance;
  /** The resource or call that no longer has the key; undefined when it is gone altogether. */
  readonly declaration: Declaration | undefined;
  /** Its `count`, `for_each` or `enabled`. */
  readonly source: Value | undefined;
  /** Why the instance may be there after all. */
  readonly blindSpot: Reason | undefined;
}

export function absenceOf(address: Address, evaluation: Evaluation): Absence {
  const { module, segment, call } = wayFrom(evaluation.root, address, exactlyKeyed);
  if (!segment) return { module, declaration: undefined, source: undefined, blindSpot: undefined };
  const { definition } = module;
  const declaration =
    segment.mode === 'module' ? definition.calls.get(segment.name) : definition.resources.get(printName(segment));
  const source = module.expansionOf(segment)?.source;
  let blindSpot: Reason | undefined;
  // Whatever a for_each gives, every instance of it has a key.
  const lacksKey = segment.key === undefined && declaration && repeatedBy(declaration) === 'for_each';
  const isOpen = segment.key === ANY_KEY || (source !== undefined && mayHoldMore(source));
  if (call && !call.module) blindSpot = reason('not-followed', call.address);
  else if (!declaration && module.node.description?.isNetwork) blindSpot = reason('not-described', module.address);
  else if (declaration ? declaration.contents.damaged : definition.damaged)
    blindSpot = reason('syntax-error', 'a file of its module');
  else if (declaration && isOpen && !lacksKey) blindSpot = reason('open-instances', module.address.child(segment));
  return { module, declaration, source, blindSpot };
}

/** False for a choice among known collections: an instance is made for each key of each of its branches. */
function mayHoldMore(source: Value): boolean {
  return branchesOf(source).some(({ kind }) => kind === 'unknown' || kind === 'failure');
}

export function creation(pairing: Pairing, after: ResourceInstance): Verdict {
  const { moves, prior } = pairing;
  if (moves.isAdopted(after.address)) return possibly('replace', reason('imported'));
  if (pairing.mayBeMovedTo(after)) return possibly('create', reason('moved-by-opentofu'));
  const absence = prior.live ? undefined : prior.source && absenceOf(after.address, prior.source);
  const origin = absence?.blindSpot ? undefined : pairing.possibleOriginOf(after);
  if (origin)
    return possibly('replace', reason('open-instances', (origin.isOpen ? origin : after.address).withoutKeys()));
  return oneSided(certainly('create'), after, absence);
}

/** What becomes of an instance that its block no longer makes. */
export function endUnder(block: Declaration): 'destroy' | 'forget' {
  return Lifecycle.of(block).forgets ? 'forget' : 'destroy';
}

export function removal({ moves, after }: Pairing, { stored, address }: Arrival<StoredInstance>): Verdict {
  if (!moves.impliedByOpenTofu(address).equals(address) && !moves.program())
    return possibly('destroy', reason('moved-by-opentofu'));
  const absence = absenceOf(address, after);
  const forgets = moves.forgets(address);
  if (forgets) return certainly('forget');
  if (forgets === undefined) return possibly('destroy', reason('either-program'), 'forget');

  const declared = blockAt(after.tree, address)?.declaration;
  if (declared && endUnder(declared) === 'forget') return oneSided(certainly('forget'), stored, absence);
  const mayBeKept = !declared && moves.removalsOf(address).length === 0 && stored.lifecycle.forgets;
  return oneSided(
    mayBeKept ? possibly('destroy', reason('may-be-kept'), 'forget') : certainly('destroy'),
    stored,
    absence,
  );
}

/** Then neither is its creation or its end certain. */
export function mayNotExist({ presence, address }: Pick<StoredInstance, 'presence' | 'address'>): boolean {
  return !isTrue(presence) || address.isOpen;
}

function oneSided(verdict: Verdict, instance: StoredInstance, absence: Absence | undefined): Verdict {
  const { written } = instance;
  if (absence?.blindSpot) return possibly('replace', absence.blindSpot);
  if (mayNotExist(instance)) return doubted(verdict, reason('may-not-exist'));
  // What decides between the two sides is the count or for_each that lacks the key.
  // A state that has what the baseline declares bears out the baseline's defaults.
  const isOnDefault = (!written || written.address.isOpen) && absence?.source && shapeRestsOnDefault(absence.source);
  return doubted(verdict, isOnDefault ? reason('on-a-default') : undefined);
}

/** An instance under an open condition, or of an open collection, comes and goes when that does. */
export function presenceDifference(planner: Planner, before: StoredInstance, after: ResourceInstance): Difference[] {
  const path = AttributePath.of(repeatedBy(after.declaration) ?? 'count');
  const differs = (why: Reason, earlier = before.presence, later = after.presence): Difference[] => [
    { path, before: earlier, after: later, verdict: possibly('destroy', why) },
  ];
  if (planner.supposedReach(after.presence)) return differs(reason('now-optional'));
  const stored = asWritten(before);
  if (
    after.address.isOpen &&
    stored?.address.equals(after.address) &&
    stored.repetition.keyKinds !== after.repetition.keyKinds
  )
    return differs(reason('other-keys'));
  if (planner.relate(before.presence, after.presence) === 'same') {
    // A count or for_each has to be known in the plan, so only another answer matters, not a later one.
    const [changed] = planner.propagation.changedBehind(after.presence);
    if (!changed) return [];
    const [earlier, later] = [stored, after].map((each) => each?.module.instancesOf(each.declaration.key)?.source);
    return differs(reason('other-condition', undefined, changed.doubt), earlier, later);
  }
  if (isTrue(after.presence) && after.key !== ANY_KEY) return differs(reason('may-be-new'));
  return differs(reason(isTrue(before.presence) ? 'now-optional' : 'other-condition'));
}

/** In a named environment, an instance whose existence rests on something that it leaves open may not be there. */
export function doubtAboutPresence({ presence, module }: ResourceInstance): Reason | undefined {
  if (isTrue(presence) || module.evaluation.environment.name === null) return undefined;
  return sourcesOf(presence).some(({ cause }) => cause.kind === 'input') ? reason('may-not-exist') : undefined;
}
