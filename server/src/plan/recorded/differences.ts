// Ties each part that a real plan changes to the text, and says where it comes from.
import { ownOrProviders } from '../../instances/provider-place';
import type { ResourceInstance } from '../../instances/resource-instance';
import { holdsPolicy } from '../../providers/policies';
import { isEmpty, isList, recordedAt, type Recorded } from '../../recorded/attributes';
import { isSame, type ChangedPart } from '../../recorded/changed-parts';
import { plannedValue, type PlanFile, type RecordedChange } from '../../recorded/plan-file';
import { plannedValueOf } from '../../recorded/values';
import type { Address } from '../../terraform/address';
import { wasIgnored } from '../../terraform/lifecycle';
import { uniqueBy } from '../../text/grouping';
import { branchesOf } from '../../values/choice';
import { isSensitive, markDeeply, retrace } from '../../values/provenance';
import { Mark } from '../../values/trace';
import { sourcesOf } from '../../values/unknown';
import { isMapping, isPrimitive, isWhollyKnown, object, UNSET, type Settled, type Value } from '../../values/value';
import { effectOfNumber, isZero, type Fact } from '../argument-verdict';
import { isStandingUpstream, isTags, type Difference, type Upstream } from '../change';
import type { Planner } from '../planner';
import type { StoredBody, StoredInstance } from '../prior-state';
import { reason } from '../reason';
import { isRespelling } from '../value-verdict';
import { certainly, endsInstance, possibly, type Verdict } from '../verdict';
import { agrees } from './agreement';
import { behindUnknown } from './upstream';
import { writtenAt, type WrittenPart } from './written';

/** Why a difference is there, where that is not simply what the text says or reads. */
export type Provenance =
  /** `drift`: the live value was changed outside Terraform. `unignored`: the baseline had it in `ignore_changes`. */
  | { readonly kind: 'drift' | 'unignored' | 'tainted' | 'requested' }
  /** The value is what these resources or data sources give. */
  | { readonly kind: 'answer'; readonly sources: readonly Address[] }
  | { readonly kind: 'unexplained'; readonly why: string };

export interface RecordedDifference extends Difference {
  /** Undefined for a replacement that no value asks for. */
  readonly part: ChangedPart | undefined;
  readonly grounds?: Provenance | undefined;
  /** The baseline has another value here, which is `earlier`. */
  readonly isEdited?: boolean;
  readonly earlier?: Value | undefined;
  /** The apply does not settle it, so the next plan has it too. */
  readonly returns?: boolean;
}

export function isRecorded(difference: Difference): difference is RecordedDifference {
  return 'part' in difference;
}

/** What a part does, by the plan and the provider's facts alone. */
export function verdictOfPart({ forces, isUnknown, onlyMarks, before, after }: ChangedPart, fact: Fact): Verdict {
  if (forces) return certainly('replace');
  const countOf = (side: Recorded): number => (isEmpty(side) ? 0 : lengthOf(side) || 1);
  // What is not known until apply is taken to be there.
  const ofBlock = effectOfNumber(fact, countOf(before), countOf(after) || (isUnknown ? countOf(before) || 1 : 0));
  return certainly((ofBlock ?? fact?.effect) === 'roll' && !onlyMarks ? 'roll' : 'update');
}

/** With nothing known of what is behind it, an unknown value may come out as it was. */
export function unlessKept(verdict: Verdict, { isUnknown }: ChangedPart): Verdict {
  return isUnknown && verdict.atMost === 'roll' ? possibly('roll', reason('unknown-until-apply'), 'update') : verdict;
}

export class RecordedDifferences {
  constructor(
    private readonly planner: Planner,
    private readonly plan: PlanFile,
    private readonly change: RecordedChange,
    /** In the baseline, or else the instance itself. */
    private readonly before: ResourceInstance,
    private readonly after: ResourceInstance,
  ) {}

  /** Undefined for what only follows from the change, such as a new id. */
  of(planned: ChangedPart): RecordedDifference | undefined {
    const { planner, plan, before, after } = this;
    const { path, forces, onlyMarks } = planned;
    const written = writtenAt(after, path);
    const [earlier, later] = this.sides(planned, written);
    // A block that comes or goes is the change, whatever is unknown inside it.
    const isOfNumber = written.isBlock && isList(planned.after) && planned.after.length !== lengthOf(planned.before);
    const upstream = planned.isUnknown
      ? behindUnknown(planner, plan, isOfNumber ? undefined : later, written.forEachs)
      : [];
    const isFilledIn = upstream.length === 0 && written.isBlock && !!later && (isOfNumber || isWhollyKnown(later));
    const part = isFilledIn ? { ...planned, isUnknown: false } : planned;
    const { isUnknown } = part;
    const isSet = later !== undefined && later.kind !== 'null';
    const isNoArgument = !later && !earlier && (after.factOf(path)?.optionalComputed ?? true);
    const isComputed = isUnknown ? !isSet && upstream.length === 0 : isNoArgument;
    const isReset = this.change.action === 'replace' && after.lifecycle.ignores(path);
    if ((isComputed || isReset) && !forces) return undefined;

    const isEdited = before !== after && planner.relate(earlier ?? UNSET, later ?? UNSET, 'operand') !== 'same';
    const reads = isUnknown || !later || isEdited || isOfNumber ? upstream : this.behindKnown(part, written, later);
    const drift = planner.driftsOf(after).find((each) => each.path.overlaps(path));
    const grounds = reads.length > 0 || drift ? undefined : this.groundsOf(part, written, later, isEdited);
    const [surest] = reads;
    const isStanding = surest ? isStandingUpstream(surest) : drift !== undefined;
    const stored = plannedValueOf(part.before);
    const found: RecordedDifference = {
      path,
      part,
      grounds,
      holder: written.holder,
      verdict: verdictOfPart(part, after.factOf(path)),
      before: later && isSensitive(later) ? markDeeply(stored, Mark.sensitive) : stored,
      after: drift && !surest ? drift.after : surest ? later : filledIn(later, part),
      isEdited,
      earlier,
      isEditedToo: isEdited && surest !== undefined,
      onlyMarks,
      standing: isStanding && !isEdited,
      returns: isStanding || drift !== undefined,
      ...(surest && { upstream: reads }),
    };
    if (forces) return found;
    const { verdict, sparesRunning } = drift && !surest ? drift : this.refined(found);
    return {
      ...found,
      sparesRunning,
      verdict: surest && !restsOnUnseen(surest) ? inPlace(verdict) : unlessKept(inPlace(verdict), part),
    };
  }

  /** The behaviour may tell a roll from an update. It has no say in what the plan has decided. */
  private refined(found: Difference): Difference {
    const { planner, after } = this;
    const refined = planner.behaviourOf(after)?.refine?.(found, this.stored(), after, planner);
    return refined && !endsInstance(refined.verdict.atMost) && refined.verdict.atMost !== 'none' ? refined : found;
  }

  /** The earlier text, without the blocks that the plan shows never to have been applied, as when they were ignored. */
  private stored(): StoredInstance {
    const { address, presence, lifecycle, provider, body } = this.before;
    const applied: StoredBody = {
      damaged: body.damaged,
      names: () => body.names(),
      hasBlocks: (type) => body.hasBlocks(type),
      argument: (name) => body.argument(name),
      blocks: (type) => (isEmpty(this.change.before.get(type)) ? [] : body.blocks(type)),
    };
    return { address, presence, lifecycle, provider, body: applied, attribute: (name) => this.before.attribute(name) };
  }

  /** The baseline's value and the present one, with no more of a map than the plan changes. */
  private sides({ path, keys }: ChangedPart, { isBlock, value: now }: WrittenPart): (Value | undefined)[] {
    const narrowed = (value: Value | undefined): Value | undefined =>
      value && keys?.length && isMapping(value) && !isBlock
        ? object(new Map([...value.entries].filter(([key]) => keys.includes(key))), value.trace)
        : value;
    const was = writtenAt(this.before, path).value;
    return [
      ownOrProviders(was, this.before.provider, path.top),
      ownOrProviders(now, this.after.provider, path.top),
    ].map(narrowed);
  }

  /** What else in the plan or the edit is behind a value that the plan knows. */
  private behindKnown({ path }: ChangedPart, { holder, around }: WrittenPart, later: Value): readonly Upstream[] {
    const { planner, plan, after } = this;
    // An alias stands for an attribute of the template, and moves with that.
    const pairs = planner
      .behaviourOf(after)
      ?.lineUp?.({ planner, path: around, before: holder, after: holder, owners: [after, after], guard: [] });
    const meant = pairs?.find(([name]) => name === path.steps.at(-1))?.[2];
    if (meant && isWhollyKnown(later) && !isWhollyKnown(meant)) return behindUnknown(planner, plan, meant, []);
    return planner.propagation.changedBehind(later).filter(({ change, event }) => change ?? event === 'unstable');
  }

  private groundsOf(
    part: ChangedPart,
    written: WrittenPart,
    later: Value | undefined,
    isEdited: boolean,
  ): Provenance | undefined {
    const { plan, change, before, after } = this;
    const { path } = part;
    if (part.isUnknown) return { kind: 'unexplained', why: 'we cannot see what keeps it unknown until apply' };
    if (!written.isBlock && (written.value || !later) && this.contradicts(part, written.value))
      return { kind: 'unexplained', why: 'the text gives another value than the plan has' };
    if (wasIgnored(path, before.lifecycle, after.lifecycle) && !after.lifecycle.ignores(path) && !isEdited)
      return { kind: 'unignored' };
    const drift = plan.changedOutside.get(change.address.text);
    const [applied = null, live = null] = [drift?.before, drift?.after].map((side) => recordedAt(side, path.steps));
    if (drift && !isSame(applied, live, written.isBlock) && isSame(applied, part.after, written.isBlock))
      return { kind: 'drift' };
    if (!later && after.module.node.description && !isEdited && !isEmpty(part.after))
      return { kind: 'unexplained', why: 'our description of the module leaves it out' };
    const sources = isEdited || !later ? [] : this.answering(part, later);
    return sources.length > 0 ? { kind: 'answer', sources } : undefined;
  }

  private contradicts({ path, after: planned, keys }: ChangedPart, written: Value | undefined): boolean {
    const { planner, after } = this;
    const fact = after.factOf(path);
    if (holdsPolicy(after.declaration.type, path.dotted) || after.lifecycle.ignoredInside(path).length > 0)
      return false;
    if (!written || written.kind === 'null')
      return fact !== undefined && !isEmpty(planned) && fact.providerDefault === undefined && !fact.optionalComputed;
    const value = plannedValueOf(planned);
    if (isEmpty(planned) && keys === undefined)
      return isPrimitive(written) && written.value !== planned && !isZero(written, fact);
    if (agrees(written, planned, { type: fact?.type, isSet: fact?.isSet, allowsUnknown: true })) return false;
    if (!isWhollyKnown(value)) return false;
    const isTolerated = (each: Settled): boolean =>
      isRespelling(planner.facts, { path, stored: after, instance: after, before: value as Settled, after: each });
    return !branchesOf(written).every(isTolerated);
  }

  /** The resources and data sources behind a value, but for those whose present answer the live value already has. */
  private answering({ before }: ChangedPart, later: Value): Address[] {
    const found = sourcesOf(later).flatMap(({ cause }) => {
      if (cause.kind !== 'resource') return [];
      const answer = plannedValue(this.plan, cause.address, cause.path);
      const isOld =
        typeof answer === 'string' && typeof before === 'string' && answer.length > 3 && before.includes(answer);
      return isOld ? [] : [cause.address];
    });
    return uniqueBy(found, ({ text }) => text);
  }
}

/** The plan's value where the text alone does not give one, so that what EKS refuses can be told. */
function filledIn(later: Value | undefined, { after, isUnknown }: ChangedPart): Value | undefined {
  const planned = plannedValueOf(after);
  return later?.kind === 'unknown' && !isUnknown && isPrimitive(planned) ? retrace(planned, () => later.trace) : later;
}

function lengthOf(blocks: Recorded): number {
  return isList(blocks) ? blocks.length : 0;
}

/** Whether all that changes upstream is itself unknown for no reason that we see. */
function restsOnUnseen({ causes = [] }: Upstream): boolean {
  const isUnseen = (cause: Difference): boolean =>
    isRecorded(cause) && !cause.upstream && cause.part?.isUnknown === true;
  return causes.some(isUnseen) && causes.every((cause) => isUnseen(cause) || isTags(cause.path));
}

/** The plan has an update, so only the roll can be in doubt. */
function inPlace(verdict: Verdict): Verdict {
  if (verdict.atMost !== 'roll') return certainly('update');
  return verdict.atLeast === 'roll' ? verdict : { ...verdict, atLeast: 'update' };
}
