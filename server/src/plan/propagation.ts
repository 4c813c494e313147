// A change to one resource makes its attributes unknown in the plan, and so changes whatever reads them.
import { argumentOrNull, flagIn } from '../instances/body-instance';
import type { CallInstance } from '../instances/call-instance';
import type { Evaluation } from '../instances/evaluation';
import type { ResourceInstance } from '../instances/resource-instance';
import { TrackedCache } from '../memo/tracked-cache';
import type { Recomputation } from '../providers/overlay';
import type { AttributePath } from '../terraform/attribute-path';
import { branchesOf } from '../values/choice';
import { holdsUnknown } from '../values/holding';
import { deepTrace } from '../values/provenance';
import { termOf } from '../values/term';
import { pathOf } from '../values/trace';
import { typeOf } from '../values/type-relations';
import { sourcesOf } from '../values/unknown';
import type { ResourceSource, UnknownIf } from '../values/unknown-if';
import { isKnown, isWhollyKnown, knownText, nullOf, tuple, type Unknown, type Value } from '../values/value';
import { isStandingUpstream, isTags, makesUnknown, reachesProvider, type Difference, type Upstream } from './change';
import type { Planner } from './planner';
import { isBlind, reason, type Reason } from './reason';
import { allOf, endsInstance, mainReason, surelyChanges } from './verdict';

/** More causes than this say nothing more of one value. */
const MAX_CAUSES = 16;
const NONE: readonly Upstream[] = [];

/** Certain ones, then those that something points to, and among equals the edit's own doing. */
export function surestFirst(all: readonly Upstream[]): readonly Upstream[] {
  if (all.length < 2) return all;
  const rank = (each: Upstream): number =>
    (each.doubt ? (isBlind(each.doubt) ? 4 : 2) : 0) + Number(isStandingUpstream(each));
  return [...new Set(all)].sort((left, right) => rank(left) - rank(right)).slice(0, MAX_CAUSES);
}

/** Answers, for one plan, the conditions under which values are unknown. */
export class Propagation {
  private readonly answers: TrackedCache<Evaluation, UnknownIf, readonly Upstream[]>;

  constructor(private readonly planner: Planner) {
    this.answers = new TrackedCache(planner.pairing.after.tracker);
  }

  /** What makes a present value, or any part of it, unknown or different when the plan is made. */
  behind(value: Value): readonly Upstream[] {
    return surestFirst([...this.answer(deepTrace(value).unknownIf), ...this.changedBehind(value)]);
  }

  /** Likewise, for which keys or how many members a collection has. */
  behindShape(value: Value): readonly Upstream[] {
    const isOpen = branchesOf(value).length > 1 || value.kind === 'unknown';
    return surestFirst([...this.unknownShape(value), ...(isOpen ? this.changedBehind(value) : [])]);
  }

  /** What keeps the plan from knowing a collection's keys. Those of a set are its members. */
  unknownShape(value: Value): readonly Upstream[] {
    const isSet = isKnown(value) ? value.kind === 'set' : typeOf(value).kind === 'set';
    return this.answer((isSet ? deepTrace(value) : value.trace).unknownIf);
  }

  /** What makes a plan fail on a `count`, `for_each` or `enabled`. */
  unknownKeys(source: Value): Upstream[] {
    return this.unknownShape(source).filter(makesUnknown);
  }

  /** What gives a value another answer, which the plan knows and we do not. */
  changedBehind(value: Value): readonly Upstream[] {
    if (isWhollyKnown(value)) return NONE;
    return surestFirst(sourcesOf(value).flatMap((source) => this.changeOfSource(source, value)));
  }

  private answer(condition: UnknownIf): readonly Upstream[] {
    return condition ? this.answers.get(condition, () => this.workOut(condition)) : NONE;
  }

  private workOut(condition: NonNullable<UnknownIf>): readonly Upstream[] {
    if ('parts' in condition) {
      const parts = condition.parts.map((part) => this.answer(part));
      const holds = condition.kind === 'any' || parts.every(([surest]) => surest && !surest.doubt);
      return surestFirst(holds ? parts.flat() : parts.flat().map(inDoubt));
    }
    if (condition.kind === 'impure') return [{ source: condition, event: 'unstable', doubt: undefined }];
    const { instances, calls } = this.planner.pairing.after;
    const [instance, call] = [instances.get(condition.address), calls.get(condition.address)];
    if (call) return this.unknownInCall(call, condition);
    if (!instance) return NONE;
    const own =
      instance.declaration.mode === 'data'
        ? this.planner.reads.deferralsOf(instance, condition)
        : this.unknownIn(instance, condition);
    // A resource that is used whole also holds whatever its arguments read.
    const changes = condition.kind === 'whole' ? this.differencesUnder(instance, condition.path) : [];
    const read = changes.flatMap(({ upstream = [] }) => upstream.filter(makesUnknown));
    return surestFirst([...own, ...read]);
  }

  private unknownIn(instance: ResourceInstance, source: ResourceSource): Upstream[] {
    const change = this.planner.changeOf(instance);
    const { verdict, address, differences } = change;
    const found: Upstream[] = [];
    const isNew = verdict.atMost === 'create' || endsInstance(verdict.atMost);
    if (isNew && this.isComputed(instance, source)) {
      const event = verdict.atMost === 'create' ? 'created' : 'replaced';
      const why = mainReason(verdict);
      const causes = differences.filter((each) => endsInstance(each.verdict.atMost));
      // Whether a nested block has anything computed in it, the facts do not say.
      const isBlock = source.kind === 'whole' && source.path.steps.length > 0;
      const doubt = why ? reason(`may-be-${event}`, address, why) : isBlock ? reason('open-condition') : undefined;
      found.push({ source, event, change, causes, doubt });
    }
    const causes = differences.filter((each) => this.recomputes(instance, each, source) !== 'no');
    if (causes.length === 0) return found;
    const isSure = causes.some(
      (each) => surelyChanges(each.verdict) && this.recomputes(instance, each, source) === 'surely',
    );
    const why = mainReason(allOf(causes.map((each) => each.verdict))) ?? reason('open-condition');
    return [
      ...found,
      { source, event: 'updated', change, causes, doubt: isSure ? undefined : reason('may-be-updated', address, why) },
    ];
  }

  /** False for what a new instance takes from its configuration or from a default. */
  private isComputed(instance: ResourceInstance, { kind, path }: ResourceSource): boolean {
    const fact = instance.factOf(path);
    const echo = this.planner.facts.echoedBy(instance.declaration.type, path.top);
    if (echo?.keepsNull && argumentOrNull(instance.body, echo.argument).kind === 'null') return false;
    if (kind === 'whole' || !fact) return true;
    const isWritten = path.steps.length === 1 && instance.alwaysGives(path);
    return fact.optionalComputed && !isWritten;
  }

  private recomputes(
    instance: ResourceInstance,
    difference: Difference,
    source: ResourceSource,
  ): 'surely' | 'perhaps' | 'no' {
    if (!reachesProvider(difference)) return 'no';
    const { type } = instance.declaration;
    if (this.planner.facts.mayFollowEdits(type, source.path.top))
      return isTags(difference.path) || !this.isComputed(instance, source) ? 'no' : 'perhaps';
    const isRead = ({ attribute }: Recomputation): boolean =>
      source.path.steps.length === 0 || attribute === source.path.top;
    const switches = this.planner.facts
      .recomputedBy(type, [difference.path.top])
      .filter(isRead)
      .map(({ onlyWhenTrue }) => (onlyWhenTrue === undefined ? 'true' : termOf(flagIn(instance.body, onlyWhenTrue))));
    if (switches.includes('true')) return 'surely';
    return switches.some((each) => each !== 'false' && each !== 'null') ? 'perhaps' : 'no';
  }

  private unknownInCall(call: CallInstance, source: ResourceSource): readonly Upstream[] {
    const { module } = call;
    if (!module || source.kind === 'attribute') return this.planner.reads.changesOfCall(call, source);
    const outputs = module.outputNames().flatMap((name) => module.output(name) ?? []);
    return this.answer(deepTrace(tuple(outputs)).unknownIf);
  }

  private changeOfSource(part: Unknown, whole: Value): readonly Upstream[] {
    const { cause, member, trace: origin } = part;
    if (cause?.kind === 'impure' && cause.name === 'plantimestamp') {
      const site = pathOf(origin).at(-1)?.site;
      const doubt = keepsTheSeconds(whole) ? undefined : reason('may-be-cut-short', cause.name);
      return site ? [{ source: { kind: 'impure', name: cause.name, site }, event: 'unstable', doubt }] : NONE;
    }
    if (cause?.kind !== 'resource') return NONE;
    const { address, path } = cause;
    const source = { kind: member ? 'whole' : 'attribute', address, path } as const;
    const { instances, calls } = this.planner.pairing.after;
    const [instance, call] = [instances.get(address), calls.get(address)];
    if (call)
      return call.module && member
        ? this.planner.reads.changesOfOutputs(call, source)
        : this.planner.reads.changesOfCall(call, source);
    if (!instance) return NONE;
    if (instance.declaration.mode === 'data') return this.planner.reads.otherAnswerOf(instance, source);

    const change = this.planner.changeOf(instance);
    const isReplaced = endsInstance(change.verdict.atMost);
    const differs = (doubt: Reason | undefined, causes: readonly Difference[]): Upstream[] =>
      causes.length > 0 ? [{ source, event: 'changed', change, causes, doubt }] : [];
    if (path.top === 'tags_all') {
      const causes = change.differences.filter((each) => isTags(each.path) && reachesProvider(each));
      const verdict = allOf(causes.map((each) => each.verdict));
      // What is taken from the tags may be among those that stay.
      const ofPart = termOf(part) === termOf(whole) ? undefined : reason('open-condition');
      return differs(surelyChanges(verdict) ? ofPart : reason('may-be-updated', address, mainReason(verdict)), causes);
    }
    if (member || instance.factOf(path)?.isBlock) {
      const doubt = path.steps.length > 0 ? reason('may-change', `${address}.${path}`) : reason('read-whole', address);
      return differs(doubt, this.differencesUnder(instance, path));
    }
    // What was ignored takes the written value when the resource is made anew, and that may be a new `uuid()`.
    const [earlier, later] = [change.before?.body.argument(path.top), instance.body.argument(path.top)];
    const takesNewValue =
      isReplaced &&
      later &&
      instance.lifecycle.ignores(path) &&
      (this.planner.relate(earlier ?? nullOf(), later) !== 'same' ||
        this.answer(deepTrace(later).unknownIf).length > 0);
    return takesNewValue
      ? differs(reason('may-be-replaced', address, reason('was-ignored')), change.differences)
      : NONE;
  }

  private differencesUnder(instance: ResourceInstance, path: AttributePath): Difference[] {
    const { differences } = this.planner.changeOf(instance);
    return differences.filter((each) => each.path.steps.length > 0 && path.overlaps(each.path));
  }
}

export function inDoubt(upstream: Upstream): Upstream {
  return upstream.doubt ? upstream : { ...upstream, doubt: reason('open-condition') };
}

const KEEPING_DIGITS = ['lower()', 'upper()', 'timeadd()'];

/** `plantimestamp()` cut down to a date differs only from day to day. */
function keepsTheSeconds(value: Value): boolean {
  return holdsUnknown(value, ({ cause, operation, operands: [first, second] }) => {
    if (operation === 'formatdate()') return !!second && !!knownText(first)?.includes('s') && keepsTheSeconds(second);
    const sparesDigits = operation === 'replace()' && !/[\d\\.^]|\[:/.test(knownText(second) ?? '0');
    if (sparesDigits || KEEPING_DIGITS.includes(operation ?? '')) return !!first && keepsTheSeconds(first);
    return cause?.kind === 'impure' || (operation === 'index' ? false : undefined);
  });
}
