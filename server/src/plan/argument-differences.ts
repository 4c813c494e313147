import type { BodyInstance } from '../instances/body-instance';
import { REGION, regionOf } from '../instances/provider-place';
import { isComputedInstead, type ResourceInstance } from '../instances/resource-instance';
import { holdsSensitive, isInSensitive } from '../providers/facts';
import { keepsNullEntries } from '../providers/overlay';
import { AttributePath } from '../terraform/attribute-path';
import { Lifecycle, wasIgnored, type Ignoring } from '../terraform/lifecycle';
import { assumeAll, casesOf, type Guard } from '../values/choice';
import { isCallOf } from '../values/holding';
import { withPart } from '../values/parts';
import { deepTrace, hasMark, isRedacted, markDeeply, marksDiffer, restsOnDefault } from '../values/provenance';
import { ancestryOf, Mark } from '../values/trace';
import { isKnown, UNSET, type Settled, type Value } from '../values/value';
import {
  againstLiveValue,
  asTyped,
  changeOfNullEntries,
  failureBetween,
  judge,
  possibleChange,
  type Fact,
} from './argument-verdict';
import { isStandingUpstream, type Difference, type Upstream } from './change';
import type { Planner } from './planner';
import { asWritten, type StoredInstance } from './prior-state';
import { inDoubt } from './propagation';
import { reason } from './reason';
import { blindSpotIn, strictnessOf } from './relation';
import { verdictByValues } from './value-verdict';
import {
  allOf,
  certainly,
  doubted,
  isCertain,
  NO_CHANGE,
  oneOf,
  possibly,
  surelyChanges,
  type Verdict,
} from './verdict';

/** One argument of a resource, then and now. */
export interface ArgumentChange {
  readonly path: AttributePath;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
  readonly holder: BodyInstance;
  /** What must hold for the blocks around it to be there. */
  readonly guard: Guard;
}

/** The `ignore_changes` that a comparison goes by. */
export interface IgnoringSides {
  readonly before: Ignoring;
  readonly after: Ignoring & Pick<Lifecycle, 'ignored'>;
}

/** Compares single arguments of two instances of one resource. */
export class ArgumentDifferences {
  constructor(
    private readonly planner: Planner,
    private readonly before: StoredInstance,
    private readonly after: ResourceInstance,
    private readonly ignoring: IgnoringSides,
  ) {}

  of({ guard, path, holder, before, after }: ArgumentChange): Difference | undefined {
    const shown = { path, holder, before: this.hidden(path, before), after: this.hidden(path, after) };
    const { planner } = this;
    const [earlier, later] = [this.compared(path, before, guard), this.compared(path, after, guard)];
    const fact = this.after.factOf(path);
    const supposed = planner.supposedReach(later);
    if (this.ignoring.after.ignores(path)) {
      const upstream = this.mayEscapeIgnoring(path) ? planner.propagation.unknownShape(later) : [];
      const [surest] = upstream;
      if (surest)
        return {
          ...shown,
          verdict: possibleChange(fact, surest.doubt),
          upstream,
          standing: isStandingUpstream(surest),
        };
      return supposed === 'surely' ? { ...shown, verdict: NO_CHANGE, isIgnored: true } : undefined;
    }
    if (supposed === 'surely') {
      const isLive = isComputedInstead(fact, later);
      return { ...shown, verdict: possibleChange(fact, isLive ? reason('was-not-set') : undefined) };
    }

    const own =
      this.ownChange(path, earlier, later, guard) ?? (supposed && possibleChange(fact, reason('open-condition')));
    const upstream = this.behind(path, later);
    const [surest] = upstream;
    if (surest && (!surest.doubt || !own || !surelyChanges(own))) {
      // Whichever of the two points to a change says more than one that merely cannot be ruled out.
      const verdict = allOf([possibleChange(fact, surest.doubt), own ?? NO_CHANGE]);
      return { ...shown, verdict, upstream, isEditedToo: !!own, standing: !own && isStandingUpstream(surest) };
    }
    if (own) return { ...shown, verdict: own };
    const written = asWritten(this.before);
    const failure = planner.hiddenEditOf(later, written && (() => written.body.evaluateMember(path.top)));
    if (failure) return { ...shown, verdict: possibleChange(fact, failure) };
    const ofMarks = this.changeOfMarks(path, earlier, later);
    return ofMarks && { ...shown, verdict: ofMarks, onlyMarks: true };
  }

  /** The plan may know more of a collection than we do, and find that only what is ignored in it is unknown. */
  private behind(path: AttributePath, later: Value): readonly Upstream[] {
    const upstream = this.planner.propagation.behind(later);
    const mayBeIgnored = !isKnown(later) && this.ignoring.after.ignoredInside(path).length > 0;
    return mayBeIgnored ? upstream.map(inDoubt) : upstream;
  }

  /** Terraform ignores a map key by key, and so cannot ignore one that is unknown as a whole. */
  mayEscapeIgnoring(path: AttributePath): boolean {
    const isNamed = this.ignoring.after.ignored.every((each) => each.steps.length > 0) && path.steps.length === 1;
    return isNamed && (this.after.factOf(path)?.type.startsWith('map(') ?? false);
  }

  private ownChange(path: AttributePath, earlier: Value, later: Value, guard: Guard): Verdict | undefined {
    const wasHidden = wasIgnored(path, this.ignoring.before, this.ignoring.after);
    const fact = this.after.factOf(path);
    const how = strictnessOf(fact);
    const countsNulls = keepsNullEntries(this.after.declaration.type, path.dotted);
    const { majorChange } = this.planner;
    const stored = majorChange?.withStoredDefault(this.after, path);
    const isSame = (): boolean => this.planner.relate(earlier, later, countsNulls ? 'operand' : how) === 'same';
    if (!wasHidden && !stored && isSame()) return undefined;
    const verdicts = casesOf([earlier, later], guard).map(({ values }) => {
      const [before, after] = values as [Settled, Settled];
      if (wasHidden) return againstLiveValue(fact, after, 'was-ignored');
      if (path.dotted === REGION && fact?.optionalComputed && (before.kind === 'null') !== (after.kind === 'null'))
        return this.changeOfRegion(fact, before, after);
      const edit = { path, stored: this.before, instance: this.after, before, after };
      const verdict =
        stored && before.kind === 'null' && after.kind === 'null'
          ? majorChange?.ofOtherDefault(stored, fact)
          : judge(
              before.kind === 'null' ? (stored ?? fact) : fact,
              before,
              after,
              this.planner.relate(before, after, how),
            );
      if (verdict) return verdictByValues(this.planner.facts, edit, verdict);
      return countsNulls ? changeOfNullEntries(before, after) : undefined;
    });
    if (verdicts.every((each) => each === undefined)) return undefined;
    const verdict = oneOf(verdicts.map((each) => each ?? NO_CHANGE));
    if (hasMark(earlier, Mark.mayBeRespelled)) return doubted(verdict, reason('may-be-respelled'));
    const isOnDefault = (restsOnDefault(earlier) || restsOnDefault(later)) && !hasMark(earlier, Mark.borneOut);
    if (isCertain(verdict) && !isOnDefault) return verdict;
    // Branches that line up but for a blind spot would all seem to differ when taken in every combination.
    const whole = verdicts.length > 1 && !isCertain(verdict) ? this.planner.relate(earlier, later, how) : 'different';
    const blindSpot = failureBetween(earlier, later) ?? blindSpotIn(whole);
    if (blindSpot && !isCertain(verdict)) return { ...verdict, reasons: [blindSpot] };
    return doubted(verdict, isOnDefault ? reason('on-a-default') : undefined);
  }

  /** A `region` comes or goes. Without one a resource is in its provider's, so this argument keeps no live value. */
  private changeOfRegion(fact: Fact, before: Settled, after: Settled): Verdict | undefined {
    const [earlier, later] = [regionOf(before, this.before.provider), regionOf(after, this.after.provider)];
    if (this.planner.relate(earlier, later) === 'same') return undefined;
    return after.kind === 'null'
      ? possibleChange(fact, reason('region-removed'))
      : againstLiveValue(fact, after, 'was-not-set');
  }

  /** What the provider marks sensitive is never printed, wherever it was written. */
  hidden(path: AttributePath, value: Value | undefined): Value | undefined {
    const { mode, type } = this.after.declaration;
    const paths = this.planner.facts.sensitivePaths(mode, type);
    const isSecret = holdsSensitive(path.dotted, paths) || isInSensitive(path.dotted, paths);
    return value && isSecret ? markDeeply(value, Mark.sensitive) : value;
  }

  /** A value as the plan sees it: without the keys and elements that `ignore_changes` names. */
  private compared(path: AttributePath, value: Value | undefined, guard: Guard): Value {
    const given = assumeAll(value ?? UNSET, guard);
    return this.ignoring.after
      .ignoredInside(path)
      .reduce((rest, steps) => withPart(rest, steps, UNSET), asTyped(given, this.after.factOf(path)?.type));
  }

  /** A `try` of what the plan does not know gives an unknown with no mark, so a known value that took the mark lacks it too. */
  private mayLoseMarkInPlan(later: Value): boolean {
    if (!isRedacted(later)) return false;
    return [...ancestryOf(deepTrace(later))].some((step) => {
      const tried = { ...UNSET, trace: step };
      if (!isCallOf(step.site, 'try') || !isRedacted(tried)) return false;
      return this.planner.propagation.unknownKeys(tried).some((each) => !isStandingUpstream(each));
    });
  }

  /** The state records which values are sensitive, so Terraform plans an update when that alone changes. */
  private changeOfMarks(path: AttributePath, earlier: Value, later: Value): Verdict | undefined {
    const { mode, type } = this.after.declaration;
    if (mode === 'data' || later.kind === 'null') return undefined;
    const differs = marksDiffer(earlier, later) ?? (this.mayLoseMarkInPlan(later) ? 'in-plan' : undefined);
    if (!differs || this.planner.facts.isSensitive(mode, type, path.dotted)) return undefined;
    if (differs === 'surely') return certainly('update');
    if (differs === 'in-plan') return possibly('update', reason('try-drops-mark'));
    return possibly('update', reason(differs === 'by-release' ? 'branch-may-mark' : 'parts-may-be-marked'));
  }
}
