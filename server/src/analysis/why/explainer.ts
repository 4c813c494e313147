// One change of a real plan to a pool or a cluster, as plain data.
import { declarationOf } from '../../instances/places';
import { sparingRunning, type ResourceChange } from '../../plan/change';
import type { Planner } from '../../plan/planner';
import { asWritten } from '../../plan/prior-state';
import { reason } from '../../plan/reason';
import type { PlanChanges } from '../../plan/recorded/changes';
import { isRecorded } from '../../plan/recorded/differences';
import { terraformRoot } from '../../plan/recorded/written';
import { possibly } from '../../plan/verdict';
import { isCluster } from '../../pools/cluster/change';
import { labelOf } from '../../pools/comparison';
import type { Configuration } from '../../pools/configuration';
import { kindOf, kindShownBy, POOL_TYPES } from '../../pools/kinds';
import type { PoolKind } from '../../pools/pool-kind';
import { REFRESH, startsRefresh } from '../../pools/self-managed/refresh';
import { isEmpty, recordedAt } from '../../recorded/attributes';
import type { RecordedChange } from '../../recorded/plan-file';
import { plannedValueOf } from '../../recorded/values';
import { rollingSentence } from '../../rules/common/wording';
import type { Place } from '../../terraform/problem';
import { uniqueBy } from '../../text/grouping';
import { describeWith } from '../changes';
import { locate, locationKey } from '../locations';
import type { Change, Planned } from '../results';
import type { Secrets } from '../secrets';
import { causeFrom, type ToldCause } from './causes';
import { Origins, type Origin } from './origin';
import { outcomeOf } from './outcome';
import { recordedLeaves, ShownValues } from './shown-values';

export interface Explained {
  readonly change: Change & { readonly planned: Planned };
  readonly causes: readonly ToldCause[];
  readonly origins: readonly Origin[];
  readonly isNameTaken: boolean;
  /** The address under which rules report it. */
  readonly inText: string;
}

export interface ExplainerInput {
  readonly changes: PlanChanges;
  readonly planner: Planner;
  readonly before: Configuration | undefined;
  readonly after: Configuration;
  readonly secrets: Secrets;
}

export class Explainer {
  private readonly origins: Origins;
  private readonly values: ShownValues;

  constructor(private readonly input: ExplainerInput) {
    this.origins = new Origins(input.planner);
    this.values = new ShownValues(input.changes.plan, terraformRoot(input.after.evaluation));
  }

  /** Undefined for a resource that is neither a pool nor a cluster. */
  subjectOf(recorded: RecordedChange): { change: ResourceChange; kind: PoolKind | undefined } | undefined {
    const { changes, planner } = this.input;
    const { address } = recorded;
    if (address.last?.mode !== 'managed' || (!POOL_TYPES.includes(address.type) && !isCluster(recorded)))
      return undefined;
    const change = changes.of(planner, recorded);
    const stored = changes.plan.priorState.get(address.text)?.attributes ?? null;
    const texts = (): string[] =>
      [stored, recorded.after].flatMap(recordedLeaves).filter((each) => typeof each === 'string');
    const kind =
      [change.after, asWritten(change.before)].map((each) => each && kindOf(each)).find(Boolean) ??
      kindShownBy(address, texts);
    return kind || isCluster(recorded) ? { change, kind } : undefined;
  }

  /** Undefined where there is nothing to tell. */
  explain(recorded: RecordedChange, found: ResourceChange, kind: PoolKind | undefined): Explained | undefined {
    const { planner, before, after, secrets } = this.input;
    const { address, previousAddress, actions } = recorded;
    const change = found.after ? found : withRefresh(found, recorded);
    if (recorded.action === 'none' && !previousAddress && !sparingRunning(change)) return undefined;
    const stored = asWritten(change.before);
    const group = kind && (change.after ? after.groupOf(change.after, kind) : stored && before?.groupOf(stored, kind));
    const { planned, failure, isNameTaken } = outcomeOf(planner, recorded, change, { kind, group });
    const declaredAt = change.after
      ? (group?.declaredAt ?? declarationOf(change.after))
      : this.origins.nearest(address);
    const origins = change.differences.map((difference) => this.origins.of(change, difference, declaredAt));
    const all = [
      ...origins.map((origin) => causeFrom(change, origin, this.values, secrets)),
      ...this.ofExistence(recorded, change, declaredAt),
    ];
    const causes = uniqueBy(all, ({ cause, story }) => `${locationKey(cause)} ${story}`);
    const told = describeWith(planned, after, { accepted: false, failure, causes: causes.map(({ cause }) => cause) });
    const returns = change.differences.some((each) => isRecorded(each) && each.returns);
    const notes = [
      told.effect === 'roll' && rollingSentence(kind),
      returns && !told.standing && 'The apply does not settle this: the next plan has a change again.',
    ];
    return {
      origins,
      causes,
      isNameTaken,
      inText: (change.after ?? change).address.text,
      change: {
        ...told,
        // The text does not know the key of an open instance, and the plan does.
        ...(change.after?.address.isOpen && { name: labelOf({ ...planned, group: undefined }) }),
        previousAddress: previousAddress?.text ?? null,
        planned: { actions, returns, notes: notes.filter((note) => typeof note === 'string'), remedies: [] },
      },
    };
  }

  /** Why it goes, or comes back. That the text has a new group needs no explaining. */
  private ofExistence(recorded: RecordedChange, change: ResourceChange, declaredAt: Place): ToldCause[] {
    const { plan } = this.input.changes;
    const { action, address } = recorded;
    const cause = (origin: Pick<Origin, 'kind' | 'at'>, story: string, isNews = true): ToldCause[] => [
      {
        cause: {
          argument: 'address',
          effect: change.verdict.atMost,
          before: action === 'create' ? null : address.text,
          after: action === 'create' ? address.text : null,
          ...locate(origin.at),
          origin: origin.kind,
          ...(isNews && { explanation: story }),
        },
        story,
      },
    ];
    if (action === 'create' && plan.changedOutside.get(address.text)?.action === 'destroy')
      return cause({ kind: 'drift', at: declaredAt }, 'It was deleted outside Terraform, and the apply makes it anew.');
    if (action !== 'destroy' && action !== 'forget') return [];
    if (plan.deposed.includes(recorded))
      return cause(
        { kind: 'deposed', at: declaredAt },
        'This is the old object that an earlier replacement left behind.',
      );
    const origin = this.origins.ofRemoval(change);
    if (origin.kind === 'unexplained') return cause(origin, 'We cannot explain this: the text may still have it.');
    return cause(origin, 'The text no longer has this address.', false);
  }
}

/** Without its text, only the plan tells that an autoscaling group has an instance refresh. */
function withRefresh(change: ResourceChange, { action, after }: RecordedChange): ResourceChange {
  if (action !== 'update' || isEmpty(after.get(REFRESH))) return change;
  const triggers = plannedValueOf(recordedAt(after, [REFRESH, 0, 'triggers']) ?? null);
  const verdict = possibly('roll', reason('refresh-may-start'), 'update');
  const differences = change.differences.map((each) =>
    startsRefresh(each.path.top, triggers) ? { ...each, verdict } : each,
  );
  return differences.some((each) => each.verdict === verdict) ? { ...change, verdict, differences } : change;
}
