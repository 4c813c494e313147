import { assumeAll, outcomes, type Guard } from '../values/choice';
import { restsOnDefault } from '../values/provenance';
import { termOf } from '../values/term';
import { sourcesOf } from '../values/unknown';
import { isMapping, isWhollyKnown, nullOf, tuple, type Settled, type Value } from '../values/value';
import { NODE_GROUP_TYPE } from '../providers/eks-node-group';
import { casesOf, isTrue } from '../pools/evidence';
import { isReachedInEveryBranch } from './reach';
import type { BlockInstance, BodyInstance } from '../instances/body-instance';
import { META_ARGUMENTS } from '../terraform/declarations';
import type { ResourceInstance } from '../instances/resource-instance';
import {
  againstLiveValue,
  cannotTell,
  changed,
  failureBehind,
  judge,
  perhaps,
  type Fact,
  type Judgement,
} from './argument-verdict';
import { acrossCases, doubting, ON_A_DEFAULT, type Difference } from './change';
import { isAlias, isBlankRemoteAccess, refineForGroup, templateArguments } from './node-group-specifics';
import type { Planner } from './planner';
import { shownBlocks } from './shown-blocks';

const UNSET = nullOf();

/** Finds what differs between two instances of one resource, argument by argument. */
export class BodyDifferences {
  private readonly isGroup: boolean;

  constructor(
    private readonly planner: Planner,
    private readonly before: ResourceInstance,
    private readonly after: ResourceInstance,
  ) {
    this.isGroup = after.declaration.type === NODE_GROUP_TYPE && after.declaration.mode === 'managed';
  }

  all(): Difference[] {
    const found = this.inBody(this.before.body, this.after.body, '', []);
    return this.isGroup ? found.map((difference) => refineForGroup(difference, this.before)) : found;
  }

  private fact(path: string): Fact {
    const { type, mode } = this.after.declaration;
    return mode === 'managed' ? this.planner.facts.argumentsOf(type)?.get(path) : undefined;
  }

  private inBody(before: BodyInstance, after: BodyInstance, prefix: string, guard: Guard): Difference[] {
    if (before.contents.damaged || after.contents.damaged) {
      const verdict = cannotTell(undefined, 'its text has a syntax error');
      return [
        {
          argument: prefix.slice(0, -1) || this.after.declaration.key,
          before: undefined,
          after: undefined,
          ...verdict,
        },
      ];
    }
    if (this.isGroup && prefix === 'launch_template.') {
      const pairs = templateArguments(this.planner.pairing, before, after, guard);
      return pairs.flatMap(([name, earlier, later]) => this.inArgument(prefix + name, earlier, later, guard) ?? []);
    }
    const blockTypes = new Set([...before.blockTypes(), ...after.blockTypes()]);
    const names = new Set([...after.contents.attributes.keys(), ...before.contents.attributes.keys(), ...blockTypes]);
    const inJson = before.context.file.format === 'json' || after.context.file.format === 'json';
    return [...names].flatMap((name) => {
      const path = prefix + name;
      if (META_ARGUMENTS.has(path) || this.after.lifecycle.ignores(path)) return [];
      if (prefix === '' && this.isUntouched(name)) return [];
      const isBlock = blockTypes.has(name) || (inJson && this.fact(path)?.isBlock);
      if (isBlock) return this.inBlocks(path, before.blocks(name), after.blocks(name), guard);
      return this.inArgument(path, before.argument(name), after.argument(name), guard) ?? [];
    });
  }

  private isUntouched(name: string): boolean {
    // "$Latest" follows a template that the text need not refer to.
    const mayBeAlias = ({ body }: BlockInstance): boolean =>
      outcomes(body.argument('version') ?? UNSET).some(({ value }) => isAlias(value));
    if (this.isGroup && name === 'launch_template' && this.before.body.blocks(name).some(mayBeAlias)) return false;
    return !this.wasIgnored(name) && this.planner.untouched.member(this.before.body, this.after.body, name);
  }

  private inArgument(
    path: string,
    before: Value | undefined,
    after: Value | undefined,
    guard: Guard,
  ): Difference | undefined {
    if (this.after.lifecycle.ignores(path)) return undefined;
    const [earlier, later] = [this.compared(path, before, guard), this.compared(path, after, guard)];
    const shown = { argument: path, before, after };
    const pending = this.planner.pending.behind(later);
    const wasIgnored = this.wasIgnored(path);
    const isSame = !wasIgnored && termOf(earlier) === termOf(later);
    const cause = pending?.upstream.change?.differences ?? [];
    const fromUpstream = {
      upstream: pending?.upstream,
      standing: isSame && cause.length > 0 && cause.every((each) => each.standing),
    };
    if (pending?.surely) return { ...shown, ...changed(this.fact(path)), ...fromUpstream };
    if (differsOnEachPlan(later)) return { ...shown, ...changed(this.fact(path)), standing: isSame };

    const cases = isSame ? [] : casesOf([earlier, later], guard);
    const own = acrossCases(
      cases.map(({ values }) => {
        const verdict = this.verdictOn(path, values[0] as Settled, values[1] as Settled, wasIgnored);
        return verdict && { ...shown, ...verdict };
      }),
    );
    const rests = own && (restsOnDefault(earlier) || restsOnDefault(later));
    if (own && (own.surelyDiffers || !pending)) return rests ? doubting(own, ON_A_DEFAULT) : own;
    if (pending?.doubt) {
      const verdict = (pending.isSuggested || own ? perhaps : cannotTell)(this.fact(path), pending.doubt);
      return { ...shown, ...verdict, ...fromUpstream };
    }
    // What could not be evaluated then or now may still have been edited.
    const failure = !isWhollyKnown(later) && this.planner.isEdited ? failureBehind(later) : undefined;
    return failure ? { ...shown, ...cannotTell(this.fact(path), `it cannot be evaluated: ${failure}`) } : undefined;
  }

  private verdictOn(path: string, before: Settled, after: Settled, wasIgnored: boolean): Judgement | undefined {
    const fact = this.fact(path);
    if (wasIgnored) return againstLiveValue(fact, after, 'its changes were ignored');
    // Unlike other computed arguments, `region` does not keep its live value when it is removed.
    if (path === 'region' && after.kind === 'null' && before.kind !== 'null')
      return cannotTell(fact, "it goes back to the provider's region");
    return judge(fact, before, after, this.planner.relate(before, after, fact?.isSet));
  }

  private wasIgnored(path: string): boolean {
    const { ignored } = this.before.lifecycle;
    if (this.before.lifecycle.ignores(path)) return true;
    return (
      ignored !== 'all' && ignored.some((each) => each.startsWith(`${path}.`) && !this.after.lifecycle.ignores(each))
    );
  }

  /** A value as the plan sees it: without the map keys that `ignore_changes` names. */
  private compared(path: string, value: Value | undefined, guard: Guard): Value {
    const narrowed = assumeAll(value ?? UNSET, guard);
    const { lifecycle } = this.after;
    if (!isMapping(narrowed) || lifecycle.ignored.length === 0) return narrowed;
    return {
      ...narrowed,
      entries: new Map([...narrowed.entries].filter(([key]) => !lifecycle.ignores(`${path}.${key}`))),
    };
  }

  /** Works through each way in which dynamic blocks can be present, unless both sides have the same conditions. */
  private inBlocks(
    path: string,
    before: readonly BlockInstance[],
    after: readonly BlockInstance[],
    guard: Guard,
  ): Difference[] {
    const all = [...before, ...after];
    if (all.some((block) => block.standsForMany)) return this.inOpenBlocks(path, before, after, guard);
    const cases = casesOf(
      all.map((block) => block.presence),
      guard,
    ).map((each) => {
      const present = all.filter((_, at) => isTrue(each.values[at]));
      const among = (side: readonly BlockInstance[]): BlockInstance[] =>
        side.filter((block) => present.includes(block));
      const found = this.inPresentBlocks(path, among(before), among(after), each.guard);
      const rests = all.some(({ forEach }) => forEach && restsOnDefault({ ...UNSET, trace: forEach.trace }));
      return rests ? found.map((difference) => doubting(difference, ON_A_DEFAULT)) : found;
    });
    if (cases.length === 1) return cases.flat();
    const paths = new Set(cases.flat().map(({ argument }) => argument));
    return [...paths].flatMap(
      (each) => acrossCases(cases.map((found) => found.find(({ argument }) => argument === each))) ?? [],
    );
  }

  private inOpenBlocks(
    path: string,
    before: readonly BlockInstance[],
    after: readonly BlockInstance[],
    guard: Guard,
  ): Difference[] {
    const doubt = 'the number of blocks is not known here';
    const [earlier, later] = [
      tuple(before.map(({ forEach }) => forEach ?? UNSET)),
      tuple(after.map(({ forEach }) => forEach ?? UNSET)),
    ];
    if (this.planner.relate(earlier, later) !== 'same' || this.planner.pending.behind(later)) {
      return [
        { argument: path, before: shownBlocks(before), after: shownBlocks(after), ...perhaps(this.fact(path), doubt) },
      ];
    }
    return this.inPairs(path, before, after, guard).map((difference) => doubting(difference, doubt));
  }

  private inPresentBlocks(
    path: string,
    written: readonly BlockInstance[],
    now: readonly BlockInstance[],
    guard: Guard,
  ): Difference[] {
    // EKS keeps no empty remote_access, and replacing the group for one that was there already is not this edit's doing.
    const wasBlank =
      this.isGroup && path === 'remote_access' && written.some((block) => isBlankRemoteAccess(block, guard));
    const before = wasBlank ? [] : written;
    const after = wasBlank ? now.filter((block) => !isBlankRemoteAccess(block, guard)) : now;
    if (before.length === after.length && !this.before.lifecycle.ignores(path))
      return this.inPairs(path, before, after, guard);

    const fact = this.fact(path);
    const shown = { argument: path, before: shownBlocks(written), after: shownBlocks(now) };
    if (after.length === 0 && (fact?.optionalComputed || (before.length === 0 && !this.wasIgnored(path)))) return [];
    if (this.wasIgnored(path))
      return [{ ...shown, ...perhaps(fact, 'its changes were ignored, so its live value is not known') }];
    if (before.length === 0 && fact?.optionalComputed)
      return [{ ...shown, ...perhaps(fact, 'it was not set, so its live value is not known') }];
    return [{ ...shown, ...changed(fact, after.length > before.length ? fact?.whenAdded : fact?.whenRemoved) }];
  }

  private inPairs(
    path: string,
    before: readonly BlockInstance[],
    after: readonly BlockInstance[],
    guard: Guard,
  ): Difference[] {
    const between = (earlier: BlockInstance, later: BlockInstance): Difference[] =>
      this.inBody(earlier.body, later.body, `${path}.`, guard);
    const inOrder = before.flatMap((block, at) => between(block, after[at] as BlockInstance));
    if (inOrder.length === 0 || before.length < 2 || !this.fact(path)?.isSet) return inOrder;
    const unmatched = [...after];
    const left = before.filter((block) => {
      const match = unmatched.findIndex((other) => between(block, other).length === 0);
      return match === -1 || unmatched.splice(match, 1).length === 0;
    });
    return left.flatMap((block, at) => between(block, unmatched[at] as BlockInstance));
  }
}

function differsOnEachPlan(value: Value): boolean {
  const impure = isWhollyKnown(value) ? [] : sourcesOf(value).filter(({ cause }) => cause.kind === 'impure');
  return impure.length > 0 && isReachedInEveryBranch(value, (term) => impure.some((source) => source.term === term));
}
