// A real plan as the planner's changes. The plan gives each verdict, and the text the values behind it.
import type { ResourceInstance } from '../../instances/resource-instance';
import { changedParts, type ChangedPart } from '../../recorded/changed-parts';
import type { PlanFile, RecordedChange } from '../../recorded/plan-file';
import { plannedValueOf } from '../../recorded/values';
import { AttributePath } from '../../terraform/attribute-path';
import { indexBy } from '../../text/grouping';
import type { Difference, ResourceChange } from '../change';
import type { Planner, RecordedChanges } from '../planner';
import { reason } from '../reason';
import { triggeredReplacements } from '../triggers';
import { allOf, byGravity, certainly, gravestFirst, NO_CHANGE, possibly, type Verdict } from '../verdict';
import {
  RecordedDifferences,
  unlessKept,
  verdictOfPart,
  type Provenance,
  type RecordedDifference,
} from './differences';
import { wayTo } from './written';

const ASKED: ReadonlyMap<string | undefined, Provenance> = new Map([
  ['replace_because_tainted', { kind: 'tainted' }],
  ['replace_by_request', { kind: 'requested' }],
] as const);

export class PlanChanges implements RecordedChanges {
  private readonly byType: ReadonlyMap<string, readonly RecordedChange[]>;

  constructor(readonly plan: PlanFile) {
    const changing = [...plan.changes.values()].filter(({ action }) => action !== 'none' && action !== 'read');
    this.byType = indexBy(changing, ({ address }) => address.type);
  }

  changeOf(planner: Planner, after: ResourceInstance): ResourceChange {
    const { address } = after;
    const candidates = address.isOpen ? this.byType.get(after.declaration.type) : [this.plan.changes.get(address.text)];
    const [change] = (candidates ?? [])
      .filter((each) => each !== undefined)
      .filter((each) => !isRemoval(each) && (!address.isOpen || address.standsFor(each.address)))
      .sort((left, right) => gravestFirst(verdictOf(left), verdictOf(right)));
    return change
      ? this.tied(planner, change, after)
      : { address, before: after, after, differences: [], verdict: NO_CHANGE };
  }

  removalsOfType(planner: Planner, type: string): ResourceChange[] {
    return (this.byType.get(type) ?? []).filter(isRemoval).map((change) => this.of(planner, change));
  }

  managedTypes(): string[] {
    return [...this.byType.keys()];
  }

  /** Any change of the plan, whether or not the text has its instance. */
  of(planner: Planner, change: RecordedChange): ResourceChange {
    const { address } = change;
    const after = isRemoval(change) ? undefined : wayTo(address, planner.pairing.after).instance;
    if (after) return after.address.isOpen ? this.tied(planner, change, after) : planner.changeOf(after);
    const differences = isRemoval(change) ? [] : unseen(planner, change);
    return { address, before: earlierOf(planner, change), after, differences, verdict: overall(change, differences) };
  }

  private tied(planner: Planner, change: RecordedChange, after: ResourceInstance): ResourceChange {
    const { address, action } = change;
    if (action === 'create') return { address, before: undefined, after, differences: [], verdict: verdictOf(change) };
    const before = earlierOf(planner, change) ?? after;
    const tie = new RecordedDifferences(planner, this.plan, change, before, after);
    const parts = partsOf(planner, change).flatMap((part) => tie.of(part) ?? []);
    const triggered = change.reason === 'replace_by_triggers' ? triggers(planner, after) : [];
    const found: Difference[] = [...withAsked(change, [...triggered, ...parts])];
    if (action === 'update' && found.length === 0) found.push(...invisible(planner, before, after));
    // No plan shows what a pool's next nodes get behind an alias.
    if (action !== 'replace' && planner.behaviourOf(after)?.changesUnplanned)
      found.push(
        ...planner.differences(before, after).filter((each) => each.sparesRunning && each.verdict.atMost === 'none'),
      );
    const differences = found.sort(byGravity);
    return { address, before, after, differences, verdict: overall(change, differences) };
  }
}

function isRemoval({ action }: RecordedChange): boolean {
  return action === 'destroy' || action === 'forget';
}

function verdictOf({ action }: RecordedChange): Verdict {
  return certainly(action === 'read' ? 'none' : action);
}

/** The plan's action, unless its update hides a roll. */
function overall(change: RecordedChange, differences: readonly Difference[]): Verdict {
  const own = verdictOf(change);
  return change.action === 'update' ? allOf([own, ...differences.map(({ verdict }) => verdict)]) : own;
}

function earlierOf({ pairing }: Planner, { address, previousAddress }: RecordedChange): ResourceInstance | undefined {
  const baseline = pairing.isUnedited ? undefined : pairing.prior.source;
  return baseline && (wayTo(previousAddress ?? address, baseline).instance ?? wayTo(address, baseline).instance);
}

/** Where the resource's own tags change, `tags_all` only repeats that. */
function partsOf({ facts }: Planner, change: RecordedChange): ChangedPart[] {
  if (change.action !== 'update' && change.action !== 'replace') return [];
  const parts = changedParts(change, facts.argumentsOf(change.address.type));
  return parts.some(({ path }) => path.top === 'tags') ? parts.filter(({ path }) => path.top !== 'tags_all') : parts;
}

function triggers(planner: Planner, after: ResourceInstance): RecordedDifference[] {
  const all = triggeredReplacements(planner, after);
  const sure = all.filter(({ verdict }) => verdict.atLeast === 'replace');
  return (sure.length === 0 && all.length === 1 ? all : sure).map((each) => ({
    ...each,
    part: undefined,
    verdict: certainly('replace'),
  }));
}

/** A replacement always has a cause. What else differs matters only as far as it is understood. */
function withAsked(change: RecordedChange, differences: readonly RecordedDifference[]): RecordedDifference[] {
  if (change.action !== 'replace') return [...differences];
  const asked = ASKED.get(change.reason);
  const isForced = differences.some(({ verdict }) => verdict.atMost === 'replace');
  const kept = differences.filter(({ part, grounds }) => part?.forces || grounds?.kind !== 'unexplained');
  if (isForced && !asked) return kept;
  const isTriggered = change.reason === 'replace_by_triggers';
  const why = isTriggered ? 'we cannot see what sets it off' : 'the plan names no attribute that forces it';
  const path = isTriggered ? AttributePath.of('replace_triggered_by') : AttributePath.EMPTY;
  return [{ ...whole(path, certainly('replace')), grounds: asked ?? { kind: 'unexplained', why } }, ...kept];
}

/** An update whose values look alike in JSON, as when only a type changes. The text may still tell them apart. */
function invisible(planner: Planner, before: ResourceInstance, after: ResourceInstance): Difference[] {
  const predicted = planner.differences(before, after).filter(({ verdict }) => verdict.atLeast === 'update');
  if (predicted.length > 0) return predicted.map((each) => ({ ...each, verdict: certainly('update') }));
  const verdict = possibly('update', reason('not-comparable'));
  const unexplained: RecordedDifference = {
    ...whole(AttributePath.EMPTY, verdict),
    grounds: { kind: 'unexplained', why: 'no argument differs in the plan' },
  };
  return [unexplained];
}

function whole(path: AttributePath, verdict: Verdict): RecordedDifference {
  return { path, part: undefined, before: undefined, after: undefined, verdict };
}

/** For an instance whose text we do not have. */
function unseen(planner: Planner, change: RecordedChange): RecordedDifference[] {
  const { call } = wayTo(change.address, planner.pairing.after);
  const why = call && !call.module ? `${call.address} cannot be followed` : 'the text has no such instance';
  const facts = planner.facts.argumentsOf(change.address.type);
  const differences = partsOf(planner, change).flatMap((part): RecordedDifference | [] => {
    const { path, before, after } = part;
    const fact = facts?.get(path.dotted);
    if (!fact && !part.forces) return [];
    const verdict = unlessKept(verdictOfPart(part, fact), part);
    return {
      path,
      part,
      verdict,
      before: plannedValueOf(before),
      after: plannedValueOf(after),
      grounds: { kind: 'unexplained', why },
    };
  });
  return withAsked(change, differences).sort(byGravity);
}
