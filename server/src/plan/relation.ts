import type { ArgumentFact } from '../providers/argument';
import { outcomes } from '../values/choice';
import { CONVERTING, isOneToOne, REORDERING, type Operation } from '../values/operation';
import { isSensitive } from '../values/provenance';
import { isText } from '../values/refinements';
import { scalarText } from '../values/scalar-text';
import { templatePieces } from '../values/template';
import { termOf } from '../values/term';
import { isIdentical, sameType, typeOf } from '../values/type-relations';
import { differsOnlyAsSet, ignoresTypeAt, typeInTerm, typesSeenBy } from '../values/typed-terms';
import { inputPathOf } from '../values/unknown';
import {
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isWhollyKnown,
  string,
  UNSET,
  type Cause,
  type Known,
  type Mapping,
  type Settled,
  type Unknown,
  type Value,
} from '../values/value';
import { echoed } from './echoes';
import type { Planner } from './planner';
import { isBlind, reason, type Reason } from './reason';

/** Where it is neither, the reason says why we cannot tell. */
export type Relation = 'same' | 'different' | Reason;

/**
 * Which spellings count as one value.
 * - `argument`: as a provider sees it, which converts 50 to "50" and drops a map's null entries.
 * - `set`: likewise, and order and repeats at the top level make no difference.
 * - `operand`: as a function sees it.
 * - `typed`: likewise, and a tuple is no list.
 */
export type Strictness = 'argument' | 'set' | 'operand' | 'typed';

/** For an argument, or a part of one. */
export function strictnessOf(fact: ArgumentFact | undefined): Strictness {
  return fact?.type === 'any' ? 'typed' : fact?.isSet ? 'set' : 'argument';
}

const UNSURE = reason('not-comparable');
const RETYPED = reason('type-changes', 'a value');
/** Values built by doubling could take for ever to walk. */
const MAX_STEPS = 20_000;
/** Well within the stack, and far beyond what people write. */
const MAX_DEPTH = 500;

function combined(relations: readonly Relation[]): Relation {
  if (relations.includes('different')) return 'different';
  const doubts = relations.filter((each) => typeof each === 'object');
  return doubts.find((each) => !isBlind(each)) ?? doubts[0] ?? 'same';
}

/** Compares a stored value with a present one, supposing that no resource behind them changes. */
export class Relating {
  private steps = 0;
  private depth = 0;

  constructor(private readonly planner: Planner) {}

  relate(before: Value, after: Value, how: Strictness): Relation {
    if (termOf(before) === termOf(after)) {
      if (how !== 'typed' || isPrimitive(before) || isIdentical(before, after)) return 'same';
      // A term does not show that a tuple has become a list, or a number a string.
      if (before.kind === 'unknown' && after.kind === 'unknown')
        return isText(before) && isText(after) ? 'same' : RETYPED;
    }
    if (++this.steps > MAX_STEPS || this.depth >= MAX_DEPTH) return UNSURE;
    this.depth++;
    const relation = this.relateParts(before, after, how);
    this.depth--;
    return relation;
  }

  private relateParts(before: Value, after: Value, how: Strictness): Relation {
    if (before.kind === 'choice' || after.kind === 'choice') return this.relateBranches(before, after, how);
    const [left, right] = [echoed(this.planner, before, 'before'), echoed(this.planner, after, 'after')];
    if (left !== before || right !== after) {
      const relation = this.relate(left, right, how);
      if (typeof relation === 'string') return relation;
    }
    if (how === 'typed' && isKnown(before) && isKnown(after) && differInType(before, after)) return 'different';
    const inner = how === 'set' ? 'argument' : how;
    const [earlier, later] = [listedMembers(before), listedMembers(after)];
    if (earlier && later && (how === 'set' || (before.kind === 'unknown' && after.kind === 'unknown')))
      return this.relateSets(earlier, later, inner);
    if (isSequence(before) && isSequence(after)) return this.pairwise(before.items, after.items, inner);
    if (isMapping(before) && isMapping(after)) return this.relateMappings(before, after, inner);
    if (before.kind === 'unknown' || after.kind === 'unknown') return this.relateUnknown(before, after, how);
    if (before.kind === 'failure' || after.kind === 'failure') return UNSURE;
    const text = inner === 'argument' ? scalarText(before) : undefined;
    return text !== undefined && text === scalarText(after) ? 'same' : 'different';
  }

  private relateBranches(before: Value, after: Value, how: Strictness): Relation {
    const ofQuestions =
      before.kind === 'choice' && after.kind === 'choice'
        ? this.relate(before.test.question, after.test.question, 'operand')
        : UNSURE;
    if (before.kind === 'choice' && after.kind === 'choice' && (ofQuestions === 'same' || blindSpotIn(ofQuestions))) {
      const [yes, no] = [
        this.relate(before.whenTrue, after.whenTrue, how),
        this.relate(before.whenFalse, after.whenFalse, how),
      ];
      if (yes === 'different' && no === 'different' && ofQuestions === 'same') return 'different';
      if (yes !== 'different' && no !== 'different') return combined([ofQuestions, yes, no]);
    }
    const relations = outcomes(before).flatMap((first) =>
      outcomes(after, first.guard).map((second) => this.relate(first.value, second.value, how)),
    );
    return relations.includes('different') && new Set(relations).size > 1 ? UNSURE : combined(relations);
  }

  private pairwise(before: readonly Value[], after: readonly Value[], how: Strictness): Relation {
    if (before.length !== after.length) return 'different';
    return combined(before.map((item, at) => this.relate(item, after[at] as Value, how)));
  }

  private relateSets(before: readonly Value[], after: readonly Value[], how: Strictness): Relation {
    const [earlierTerms, laterTerms] = [new Set(before.map(termOf)), new Set(after.map(termOf))];
    const among = (relations: readonly Relation[]): Relation =>
      relations.includes('same') ? 'same' : (relations.find((each) => each !== 'different') ?? 'different');
    const gone = before.filter((item) => !laterTerms.has(termOf(item)));
    const added = after.filter((item) => !earlierTerms.has(termOf(item)));
    return combined([
      ...gone.map((item) => among(after.map((other) => this.relate(item, other, how)))),
      ...added.map((item) => among(before.map((other) => this.relate(other, item, how)))),
    ]);
  }

  private relateMappings(before: Mapping, after: Mapping, how: Strictness): Relation {
    const keys = new Set([...before.entries.keys(), ...after.entries.keys()]);
    const dropsNulls = how === 'argument';
    if (!dropsNulls && (keys.size > before.entries.size || keys.size > after.entries.size)) return 'different';
    const entry = ({ entries }: Mapping, key: string): Value => entries.get(key) ?? UNSET;
    return combined([...keys].map((key) => this.relate(entry(before, key), entry(after, key), how)));
  }

  private relateUnknown(before: Settled, after: Settled, how: Strictness): Relation {
    const idle = how === 'set' ? REORDERING : how === 'argument' ? CONVERTING : [];
    const [earlier, later] = [beforeOperations(idle, before), beforeOperations(idle, after)];
    if (earlier !== before || later !== after) return this.relate(earlier, later, how);
    if (before.kind !== 'unknown' || after.kind !== 'unknown') {
      const [open, known] = before.kind === 'unknown' ? [before, after] : [after as Unknown, before];
      return rulesOut(open, known) ? 'different' : UNSURE;
    }
    const relation = this.relateOrigins(before, after, how);
    return relation === 'same' && typeInTerm(before) !== typeInTerm(after) ? RETYPED : relation;
  }

  /** By where two unknowns come from, whatever types they were then given. */
  private relateOrigins(before: Unknown, after: Unknown, how: Strictness): Relation {
    const [from, to] = [before.cause, after.cause];
    if (from?.kind === 'resource' && to?.kind === 'resource') return this.relateAttributes(from, to);
    const input = inputPathOf(after);
    if (input !== undefined && input === inputPathOf(before)) {
      if (how === 'set' && differsOnlyAsSet(before, after)) return 'same';
      return reason(
        before.term === after.term || before.type.kind !== after.type.kind ? 'type-changes' : 'default-changes',
        input,
      );
    }
    if (before.operation === 'template' || after.operation === 'template')
      return this.relateTemplates(alignedPieces(before), alignedPieces(after));
    return this.relateOperations(before, after);
  }

  private relateOperations(before: Unknown, after: Unknown): Relation {
    const { operation, operands } = after;
    if (!operation || operation !== before.operation || operands.length !== before.operands.length) return UNSURE;
    const relation = combined(
      operands.map((later, at) => {
        const earlier = before.operands[at] as Value;
        const isOneCollection = earlier.kind === 'unknown' && later.kind === 'unknown' && earlier.term === later.term;
        const isTypeIdle = [before, after].every((each) => ignoresTypeAt(operation, each.operands, at));
        return isOneCollection && isTypeIdle ? 'same' : this.relate(earlier, later, 'operand');
      }),
    );
    // An edit inside a collection that cannot be known changes its every element, whatever it touched.
    if (relation !== 'same' && (operation === 'element' || operation === 'key')) return reason('other-elements');
    if (relation === 'different') return isOneToOne(operation) ? 'different' : UNSURE;
    if (relation !== 'same') return relation;
    const isRetyped = typesSeenBy(operation, before.operands) !== typesSeenBy(operation, operands);
    return editedFile(before, after) ?? (isRetyped ? RETYPED : 'same');
  }

  private relateAttributes(from: ResourceCause, to: ResourceCause): Relation {
    if (String(from.path) !== String(to.path)) return UNSURE;
    const { pairing } = this.planner;
    if (pairing.continues(from.address, to.address)) return 'same';
    const [earlier, later] = [pairing.prior.instanceAt(from.address), pairing.after.instances.get(to.address)];
    const [was, is] = [from.address.last, to.address.last];
    if (!earlier || !later || was?.mode !== is?.mode) return UNSURE;
    // A data source under a new name may ask just what the old one did.
    if (is?.mode === 'data')
      return was?.type === is.type && this.planner.reads.asksTheSame(earlier, later) ? 'same' : UNSURE;
    // A bucket and its versioning, say, have one id.
    const isUnique = String(to.path) === 'arn' || (String(to.path) === 'id' && was?.type === is?.type);
    return pairing.predecessorOf(later) && isUnique ? 'different' : UNSURE;
  }

  /** Strings with the same unknowns between their texts differ when those texts differ in one place. */
  private relateTemplates(before: readonly Value[], after: readonly Value[]): Relation {
    if (before.length !== after.length) return UNSURE;
    const relations = before
      .map((piece, at) => this.relate(piece, after[at] as Value, 'argument'))
      .filter((relation) => relation !== 'same');
    return relations.length > 1 && relations.includes('different') ? UNSURE : combined(relations);
  }
}

type ResourceCause = Extract<Cause, { kind: 'resource' }>;

export function blindSpotIn(relation: Relation): Reason | undefined {
  return typeof relation === 'object' && isBlind(relation) ? relation : undefined;
}

/** Whether an unknown cannot be this value, as by a validation or by the text that it starts with. */
export function rulesOut(open: Unknown, known: Value): boolean {
  return isPrimitive(known) && !!open.excludes?.(known) && (known.kind === 'null' || open.type.kind === known.kind);
}

function differInType(before: Known, after: Known): boolean {
  if (before.kind !== after.kind) return true;
  return isWhollyKnown(before) && isWhollyKnown(after) && !sameType(typeOf(before), typeOf(after));
}

function editedFile(before: Unknown, after: Unknown): Reason | undefined {
  if (before.cause?.kind !== 'files' || after.cause?.kind !== 'files') return undefined;
  const [earlier, later] = [before.cause.digests, after.cause.digests];
  const path = [...later.keys(), ...earlier.keys()].find((each) => earlier.get(each) !== later.get(each));
  return path === undefined ? undefined : reason('file-changes', isSensitive(after) ? 'a file' : path);
}

/** The members of a list, or of a set with unknowns in it. */
function listedMembers(value: Settled): readonly Value[] | undefined {
  if (isSequence(value)) return value.items;
  const [members] = value.kind === 'unknown' && value.operation === 'toset()' ? value.operands : [];
  return members && isSequence(members) ? members.items : undefined;
}

/** What a value was before one of these operations. */
export function beforeOperations(operations: readonly (Operation | undefined)[], value: Settled): Value {
  return (value.kind === 'unknown' && operations.includes(value.operation) && value.operands[0]) || value;
}

/** Text, unknown, text, ..., text: with empty texts filled in, so that two templates line up. */
function alignedPieces(value: Unknown): Value[] {
  const pieces: Value[] = [string('')];
  for (const piece of templatePieces(value)) {
    if (piece.kind === 'string') pieces.splice(-1, 1, piece);
    else pieces.push(piece, string(''));
  }
  return pieces;
}
