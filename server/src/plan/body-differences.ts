import { argumentOrNull, isSureBlock, type BlockInstance, type BodyInstance } from '../instances/body-instance';
import type { ResourceInstance } from '../instances/resource-instance';
import type { ProviderFacts } from '../providers/facts';
import { AttributePath } from '../terraform/attribute-path';
import { META_ARGUMENTS } from '../terraform/declarations';
import { wasIgnored } from '../terraform/lifecycle';
import { uniqueBy } from '../text/grouping';
import { branchesOf, casesOf, type Guard } from '../values/choice';
import { hasMark, shapeRestsOnDefault } from '../values/provenance';
import { termOf } from '../values/term';
import { Mark, REDACTIONS } from '../values/trace';
import { isTrue, isWhollyKnown, tuple, UNSET, type Value } from '../values/value';
import { ArgumentDifferences, type IgnoringSides } from './argument-differences';
import { certainChange, effectOfNumber, possibleChange, sendsNone, type Fact } from './argument-verdict';
import type { ResourceBehaviour } from './behaviour';
import { shownBlocks, wholeBlocks } from './block-values';
import { acrossCases, isStandingUpstream, withDoubt, type Difference } from './change';
import type { Planner, Proof } from './planner';
import { asWritten, type StoredBlock, type StoredBody, type StoredInstance } from './prior-state';
import { reason, type Reason } from './reason';
import { blindSpotIn } from './relation';
import { allOf, certainly, doubted, possibly, surelyChanges, type Verdict } from './verdict';

const HEEDING: IgnoringSides['after'] = { ignored: [], ignores: () => false, ignoredInside: () => [] };

/** Walks the arguments and nested blocks of two instances of one resource, and finds what differs. */
export class BodyDifferences {
  private readonly behaviour: ResourceBehaviour | undefined;
  private readonly arguments: ArgumentDifferences;

  constructor(
    private readonly planner: Planner,
    private readonly before: StoredInstance,
    private readonly after: ResourceInstance,
    /** `before` is the predecessor of `after`. */
    private readonly areOne: boolean,
    private readonly ignoring: IgnoringSides = { before: before.lifecycle, after: after.lifecycle },
  ) {
    // An edit that is ignored is wanted as it is written, and not as it would be stored.
    this.behaviour = ignoring.after === HEEDING ? undefined : planner.behaviourOf(after, before);
    this.arguments = new ArgumentDifferences(planner, before, after, ignoring);
  }

  /** The edits that would be differences but for an `ignore_changes` that both have. */
  static ignored(planner: Planner, before: StoredInstance, after: ResourceInstance): Difference[] {
    const { lifecycle, body } = after;
    const heeding = new BodyDifferences(planner, before, after, false, { before: HEEDING, after: HEEDING });
    const isConcerned = (name: string): boolean =>
      !META_ARGUMENTS.has(name) && lifecycle.ignored.some((each) => each.overlaps(AttributePath.of(name)));
    return body
      .names()
      .flatMap((name) => (isConcerned(name) ? heeding.inOwnMember(name) : []))
      .filter(({ upstream, isEditedToo, onlyMarks }) => (!upstream || isEditedToo) && !onlyMarks)
      .filter(({ path }) => lifecycle.ignores(path) && before.lifecycle.ignores(path));
  }

  all(): Difference[] {
    const found = this.inBody(this.before.body, this.after.body, AttributePath.EMPTY, []);
    return withElementsFolded(found).flatMap((difference) =>
      this.behaviour?.refine
        ? (this.behaviour.refine(difference, this.before, this.after, this.planner) ?? [])
        : difference,
    );
  }

  /** One argument of the resource, or its nested blocks of one type. */
  private inOwnMember(name: string): readonly Difference[] {
    const { planner, before, after } = this;
    const compare = (): Difference[] => this.inMember(before.body, after.body, AttributePath.of(name), []);
    if (!this.areOne) return compare();
    const isQuiet: Proof = (priorPlanner, earlier) =>
      new BodyDifferences(priorPlanner, earlier, earlier, true).inOwnMember(name).length === 0;
    return planner.unlessQuiet(after, name, [isQuiet], compare);
  }

  private inBody(before: StoredBody, holder: BodyInstance, around: AttributePath, guard: Guard): Difference[] {
    const isTop = around.steps.length === 0;
    // Comparing a module's every argument, each of them unknown, would take long and say no more.
    if (before.damaged || holder.damaged || (isTop && this.after.repetition.isHalfTyped)) {
      const path = isTop ? AttributePath.of(this.after.declaration.key) : around;
      return [
        { path, before: undefined, after: undefined, verdict: possibly('replace', reason('syntax-error', 'its text')) },
      ];
    }
    const linedUp = this.behaviour?.lineUp?.({
      planner: this.planner,
      path: around,
      before,
      after: holder,
      owners: [asWritten(this.before), this.after],
      guard,
    });
    if (linedUp)
      return linedUp.flatMap(
        ([name, earlier, later]) =>
          this.arguments.of({ path: around.child(name), before: earlier, after: later, holder, guard }) ?? [],
      );

    const aliases = this.aliasesAt(around);
    const ofOtherDefaults = this.planner.majorChange?.withOtherDefaults(this.after, around) ?? [];
    const names = [...holder.names(), ...before.names(), ...ofOtherDefaults].map(
      (name) => aliases.find(([older]) => older === name)?.[1] ?? name,
    );
    return [...new Set(names)].flatMap((name) => {
      if (!isTop) return this.inMember(before, holder, around.child(name), guard);
      return META_ARGUMENTS.has(name) ? [] : this.inOwnMember(name);
    });
  }

  private inMember(before: StoredBody, holder: BodyInstance, path: AttributePath, guard: Guard): Difference[] {
    const name = String(path.steps.at(-1));
    const gone = this.planner.majorChange?.ifGone(this.after, path);
    // The state loses it without a plan, and a text that still has it is refused.
    if (gone)
      return this.isWritten(holder, name) ? [{ path, holder, before: undefined, after: undefined, verdict: gone }] : [];
    const isIgnored = this.ignoring.after.ignores(path) && !this.arguments.mayEscapeIgnoring(path);
    if (isIgnored && this.planner.supposition?.kind !== 'edit') return [];
    if (before.hasBlocks(name) || holder.hasBlocks(name)) {
      const found = this.inBlocks(path, before, holder, guard);
      return found.length > 0 ? found : this.inMarks(path, before.blocks(name), holder.blocks(name));
    }

    const older =
      path.steps.length === 1
        ? this.aliasesAt(AttributePath.EMPTY).find(([, newer]) => newer === name)?.[0]
        : undefined;
    const valueIn = (body: StoredBody): Value | undefined => body.argument(name) ?? body.argument(older ?? name);
    const difference = this.arguments.of({ path, before: valueIn(before), after: valueIn(holder), holder, guard });
    return difference ? [difference] : [];
  }

  /** A description serves several releases, and leaves empty what one of them does not have. */
  private isWritten(holder: BodyInstance, name: string): boolean {
    if (!this.after.module.node.description) return holder.names().includes(name);
    return holder.blocks(name).length > 0 || argumentOrNull(holder, name).kind !== 'null';
  }

  private aliasesAt(body: AttributePath): ReturnType<ProviderFacts['aliasesOf']> {
    return body.steps.length === 0 ? this.planner.facts.aliasesOf(this.after.declaration.type) : [];
  }

  private shown(path: AttributePath, blocks: readonly StoredBlock[]): Value | undefined {
    return this.arguments.hidden(path, shownBlocks(blocks));
  }

  /** Works through each way in which dynamic blocks can be present. */
  private inBlocks(path: AttributePath, stored: StoredBody, holder: BodyInstance, guard: Guard): Difference[] {
    const name = String(path.steps.at(-1));
    const [before, after] = [stored.blocks(name), holder.blocks(name)];
    const all = [...before, ...after];
    const ofNumber = this.fromForEach(path, holder, before, after);
    const ways = casesOf(
      all.map((block) => block.presence),
      guard,
    );
    const isOpen =
      all.some((block) => block.standsForMany) ||
      ways.some(({ values }) => values.some(({ kind }) => kind === 'unknown'));
    if (isOpen) return [...ofNumber, ...this.inOpenBlocks(path, before, after, guard)];
    const rests = all.some(({ forEach }) => forEach && shapeRestsOnDefault(forEach));
    const cases = ways.map((each) => {
      const isPresent = (_: unknown, at: number): boolean => isTrue(each.values[at]);
      const present = after.filter((block, at) => isPresent(block, before.length + at));
      return this.inPresentBlocks(path, before.filter(isPresent), present, each.guard).map((difference) =>
        withDoubt(difference, rests && !this.planner.pairing.isUnedited ? reason('on-a-default') : undefined),
      );
    });
    if (cases.length === 1) return [...ofNumber, ...cases.flat()];
    const paths = new Set(cases.flat().map((difference) => difference.path.dotted));
    const merged = [...paths].flatMap(
      (dotted) =>
        acrossCases(cases.map((found) => found.find((difference) => difference.path.dotted === dotted))) ?? [],
    );
    return [...ofNumber, ...merged];
  }

  /** The state records which arguments are sensitive. */
  private inMarks(path: AttributePath, before: readonly StoredBlock[], after: readonly BlockInstance[]): Difference[] {
    const [was, is] = [before, after].map((blocks) => blocks.find((each) => isMarkedWhole(each, REDACTIONS)));
    const block = was ?? is;
    const isAlike = was && is && isMarkedWhole(was) === isMarkedWhole(is);
    if (!block || isAlike || before.length !== after.length) return [];
    const isAllMarked = ({ body }: StoredBlock): boolean =>
      body.names().every((name) => hasMark(argumentOrNull(body, name), Mark.redacted));
    if ((was ? after : before).every(isAllMarked)) return [];
    const isSure = isSureBlock(block) && !this.ignoring.after.ignores(path);
    const isByBranch = [was, is].some((each) => each && !isMarkedWhole(each));
    const doubt = isByBranch ? reason('branch-may-mark') : isSure ? undefined : reason('open-blocks');
    const verdict = doubt ? possibly('update', doubt) : certainly('update');
    return [{ path, before: was?.forEach, after: is?.forEach, verdict, onlyMarks: true }];
  }

  /** With a `for_each` that the plan does not know, the blocks are unknown too, even if there turn out to be none. */
  private fromForEach(
    path: AttributePath,
    holder: BodyInstance,
    before: readonly StoredBlock[],
    after: readonly BlockInstance[],
  ): Difference[] {
    const { propagation } = this.planner;
    if (this.ignoring.after.ignores(path)) return [];
    const forEachs = holder.forEachsOf(String(path.steps.at(-1)));
    const upstream = forEachs.flatMap((forEach) => propagation.behindShape(forEach));
    const [surest] = upstream;
    const isSupposed = forEachs.flatMap(shapesOf).some((shape) => this.planner.supposedReach(shape));
    if (!surest && !isSupposed) return [];
    const fact = this.after.factOf(path);
    const gravest = allOf([
      certainChange(fact, fact?.whenAdded),
      ...(surest ? this.factsInside(path, after).map((each) => certainChange(each)) : []),
    ]);
    const verdict = doubted(gravest, surest ? surest.doubt : reason('open-condition'));
    const shown = { path, before: this.shown(path, before), after: this.shown(path, after) ?? forEachs[0], holder };
    return [{ ...shown, verdict, upstream, standing: surest !== undefined && isStandingUpstream(surest) }];
  }

  private factsInside(path: AttributePath, blocks: readonly StoredBlock[]): Fact[] {
    return blocks.flatMap(({ body }) => body.names().map((name) => this.after.factOf(path.child(name))));
  }

  /** Blocks whose contents cannot be compared may do whatever one of their arguments can. */
  private uncompared(path: AttributePath, blocks: readonly StoredBlock[], doubt: Reason): Verdict {
    const facts = [this.after.factOf(path), ...this.factsInside(path, blocks).filter((each) => each !== undefined)];
    return allOf(facts.map((each) => possibleChange(each, doubt)));
  }

  private inOpenBlocks(
    path: AttributePath,
    before: readonly StoredBlock[],
    after: readonly BlockInstance[],
    guard: Guard,
  ): Difference[] {
    const sourcesOfBlocks = (blocks: readonly StoredBlock[]): Value =>
      tuple(blocks.map(({ forEach }) => forEach ?? UNSET));
    const relation = this.planner.relate(sourcesOfBlocks(before), sourcesOfBlocks(after), 'operand');
    const doubt = reason('open-blocks', undefined, blindSpotIn(relation));
    if (relation === 'same') return this.inPairs(path, before, after, guard).map((each) => withDoubt(each, doubt));
    const verdict = this.uncompared(path, [...before, ...after], doubt);
    return [{ path, before: this.shown(path, before), after: this.shown(path, after), verdict }];
  }

  private inPresentBlocks(
    path: AttributePath,
    written: readonly StoredBlock[],
    now: readonly BlockInstance[],
    guard: Guard,
  ): Difference[] {
    // A block that was never stored is a drift of its own, which is not this edit's doing.
    const drops = ({ body }: StoredBlock): boolean[] => {
      const names = this.behaviour?.storedFor?.(path, body);
      if (!names) return [false];
      const settings = names.map((name) => argumentOrNull(body, name));
      return casesOf(settings, guard).map(({ values }) => sendsNone(this.after, path, names, values));
    };
    const isStored = (block: StoredBlock): boolean => drops(block).includes(false);
    const mayBeDropped = written.some((block) => isStored(block) && drops(block).includes(true));
    const wasDropped = !written.every(isStored) && !this.planner.supposition;
    const isSet = written.length !== now.length && this.after.factOf(path)?.isSet;
    const distinct = <T extends StoredBlock>(blocks: readonly T[]): readonly T[] =>
      isSet ? uniqueBy(blocks, (block) => termOf(wholeBlocks([block]) ?? UNSET)) : blocks;
    const [before, after] = wasDropped ? [[], now.filter(isStored)] : [distinct(written), distinct(now)];
    const lifecycle = this.ignoring.after;
    if (lifecycle.ignores(path) || (before.length === after.length && !this.ignoring.before.ignores(path)))
      return before.length === after.length ? this.inPairs(path, before, after, guard) : [];

    const fact = this.after.factOf(path);
    const differs = (verdict: Verdict): Difference[] => [
      withDoubt(
        { path, before: this.shown(path, written), after: this.shown(path, now), verdict },
        mayBeDropped ? reason('open-condition') : undefined,
      ),
    ];
    const wasHidden = wasIgnored(path, this.ignoring.before, lifecycle);
    const emptied = after.length === 0 && !wasHidden && this.isEmptied(path) ? this.emptying(path, before, guard) : [];
    if (emptied.length > 0) return differs(allOf(emptied));
    if (after.length === 0 && (fact?.optionalComputed || (before.length === 0 && !wasHidden))) return [];
    if (wasHidden) return differs(this.uncompared(path, after, reason('was-ignored')));
    if (before.length === 0 && fact?.optionalComputed) return differs(possibleChange(fact, reason('was-not-set')));
    return differs(certainChange(fact, effectOfNumber(fact, before.length, after.length)));
  }

  /** The provider keeps such a block when it is removed, but as if nothing were written in it. */
  private isEmptied(path: AttributePath): boolean {
    const { type } = this.after.declaration;
    const isKept = this.after.factOf(path)?.optionalComputed === true;
    return isKept && this.planner.facts.tolerancesOf(type, path.dotted).removal === false;
  }

  private emptying(path: AttributePath, blocks: readonly StoredBlock[], guard: Guard): Verdict[] {
    return blocks.flatMap(({ body }, at) =>
      body.names().flatMap((name) => {
        const inner = path.child(at).child(name);
        if (!body.hasBlocks(name)) {
          const change = { path: inner, before: body.argument(name), after: undefined, holder: this.after.body, guard };
          return this.arguments.of(change)?.verdict ?? [];
        }
        const isKept = this.after.factOf(inner)?.optionalComputed && !this.isEmptied(inner);
        return isKept ? [] : this.emptying(inner, body.blocks(name), guard);
      }),
    );
  }

  private inPairs(
    path: AttributePath,
    before: readonly StoredBlock[],
    after: readonly BlockInstance[],
    guard: Guard,
  ): Difference[] {
    const between = (earlier: StoredBlock, later: BlockInstance): Difference[] =>
      this.inBody(earlier.body, later.body, path.child(after.indexOf(later)), guard)
        .filter(({ onlyMarks }) => !(onlyMarks && isMarkedWhole(earlier) && isMarkedWhole(later)))
        .map((difference) => ({
          ...difference,
          presences: [later.presence, ...(difference.presences ?? [])],
        }));
    const inOrder = before.flatMap((block, at) => between(block, after[at] as BlockInstance));
    if (inOrder.length === 0 || before.length < 2 || !this.after.factOf(path)?.isSet) return inOrder;
    const unmatched = [...after];
    const left = before.filter((block) => {
      const match = unmatched.findIndex((other) => between(block, other).length === 0);
      if (match !== -1) unmatched.splice(match, 1);
      return match === -1;
    });
    return left.flatMap((block, at) => between(block, unmatched[at] as BlockInstance));
  }
}

/** A sensitive `for_each` makes each argument in its blocks sensitive. */
function isMarkedWhole({ forEach }: StoredBlock, by: number = Mark.redacted): boolean {
  return forEach !== undefined && hasMark(forEach, by);
}

/** What decides how many blocks a `for_each` makes, apart from what is in them. */
function shapesOf(forEach: Value): Value[] {
  return [forEach, ...branchesOf(forEach)].map(({ trace: origin }) => tuple([], origin));
}

/** Where the elements of an open `for_each` changed, one difference stands for every argument that reads them. */
function withElementsFolded(differences: Difference[]): Difference[] {
  const isOfElements = ({ verdict }: Difference): boolean =>
    verdict.reasons.some(({ kind }) => kind === 'other-elements');
  if (!differences.some(isOfElements)) return differences;
  const isPlain = (value: Value | undefined): boolean => value !== undefined && isWhollyKnown(value);
  const kept = differences.filter(
    ({ verdict, before, after }) => surelyChanges(verdict) || (isPlain(before) && isPlain(after)),
  );
  const { before, after } = differences.find(isOfElements) as Difference;
  return [
    ...kept,
    { path: AttributePath.of('for_each'), before, after, verdict: possibly('replace', reason('other-elements')) },
  ];
}
