import { outcomes } from '../values/choice';
import { termOf } from '../values/term';
import { STRING } from '../values/types';
import { derived } from '../values/unknown';
import {
  isMapping,
  isPrimitive,
  isSequence,
  nullOf,
  string,
  type Mapping,
  type Settled,
  type Unknown,
  type Value,
} from '../values/value';
import type { Evaluation } from '../instances/evaluation';
import type { Pairing } from './pairing';

export type Relation = 'same' | 'different' | 'unsure';

/** Computed attributes that repeat an argument, by the type of resource or data source. */
const ECHOES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  aws_eks_cluster: { id: 'name' },
  aws_iam_role: { id: 'name' },
  aws_key_pair: { id: 'key_name' },
  null_data_source: { outputs: 'inputs' },
  terraform_data: { output: 'input' },
};

/** Values built by doubling could take for ever to walk. */
const MOST_STEPS = 20_000;

function all(relations: readonly Relation[]): Relation {
  if (relations.includes('different')) return 'different';
  return relations.includes('unsure') ? 'unsure' : 'same';
}

/** Compares a value of the baseline with a present one, supposing that no resource behind them changes. */
export class Relating {
  private steps = 0;

  constructor(
    private readonly pairing: Pairing,
    /** Whether a data source that is new reads just what an earlier one did. */
    private readonly readsAlike: (before: string, after: string) => boolean,
  ) {}

  /** With `asSet`, order and repeats at the top level make no difference. */
  relate(before: Value, after: Value, asSet = false): Relation {
    if (termOf(before) === termOf(after)) return 'same';
    if (++this.steps > MOST_STEPS) return 'unsure';
    if (before.kind === 'choice' || after.kind === 'choice') return this.relateBranches(before, after, asSet);
    const [left, right] = [echoed(before, this.pairing.before), echoed(after, this.pairing.after)];
    if (left !== before || right !== after) {
      const relation = this.relate(left, right, asSet);
      if (relation !== 'unsure') return relation;
    }
    const [earlier, later] = [itemsOf(before), itemsOf(after)];
    const isSet = asSet || [before, after].some((each) => each.kind === 'unknown' && each.operation === 'toset');
    if (earlier && later && isSet) return this.relateSets(earlier, later);
    if (earlier && later) return this.pairwise(earlier, later);
    if (isMapping(before) && isMapping(after)) return this.relateMappings(before, after);
    if (before.kind === 'unknown' || after.kind === 'unknown') return this.relateUnknown(before, after, asSet);
    if (before.kind === 'failure' || after.kind === 'failure') return 'unsure';
    // The provider's schema converts 50 and "50" to one type.
    const arePlain = isPrimitive(before) && isPrimitive(after) && before.kind !== 'null' && after.kind !== 'null';
    return arePlain && String(before.value) === String(after.value) ? 'same' : 'different';
  }

  private relateBranches(before: Value, after: Value, asSet: boolean): Relation {
    if (
      before.kind === 'choice' &&
      after.kind === 'choice' &&
      this.relate(before.test.question, after.test.question) === 'same'
    ) {
      const whenTrue = this.relate(before.whenTrue, after.whenTrue, asSet);
      if (whenTrue === this.relate(before.whenFalse, after.whenFalse, asSet) && whenTrue !== 'unsure') return whenTrue;
    }
    const relations = new Set(
      outcomes(before).flatMap((first) =>
        outcomes(after, first.guard).map((second) => this.relate(first.value, second.value, asSet)),
      ),
    );
    return relations.size === 1 ? all([...relations]) : 'unsure';
  }

  private pairwise(before: readonly Value[], after: readonly Value[]): Relation {
    if (before.length !== after.length) return 'different';
    return all(before.map((item, at) => this.relate(item, after[at] as Value)));
  }

  private relateSets(before: readonly Value[], after: readonly Value[]): Relation {
    const [earlierTerms, laterTerms] = [new Set(before.map(termOf)), new Set(after.map(termOf))];
    const among = (relations: readonly Relation[]): Relation => {
      if (relations.includes('same')) return 'same';
      return relations.includes('unsure') ? 'unsure' : 'different';
    };
    const gone = before.filter((item) => !laterTerms.has(termOf(item)));
    const added = after.filter((item) => !earlierTerms.has(termOf(item)));
    return all([
      ...gone.map((item) => among(after.map((other) => this.relate(item, other)))),
      ...added.map((item) => among(before.map((other) => this.relate(other, item)))),
    ]);
  }

  private relateMappings(before: Mapping, after: Mapping): Relation {
    const keys = new Set([...before.entries.keys(), ...after.entries.keys()]);
    // Providers drop the null entries of a map.
    const entry = ({ entries }: Mapping, key: string): Value => entries.get(key) ?? ABSENT;
    return all([...keys].map((key) => this.relate(entry(before, key), entry(after, key))));
  }

  private relateUnknown(before: Settled, after: Settled, asSet: boolean): Relation {
    if (before.kind !== 'unknown' || after.kind !== 'unknown') {
      const [open, known] = before.kind === 'unknown' ? [before, after] : [after as Unknown, before];
      return isPrimitive(known) && open.excludes?.(known) && (known.kind === 'null' || open.type.kind === known.kind)
        ? 'different'
        : 'unsure';
    }
    if (before.cause?.kind === 'resource' && after.cause?.kind === 'resource')
      return this.relateAttributes(before.cause, after.cause);
    if (before.operation === 'template' || after.operation === 'template')
      return this.relateTemplates(piecesOf(before), piecesOf(after));
    if (asSet && (isReordering(before) || isReordering(after)))
      return this.relate(unordered(before), unordered(after), true);
    const isAlike =
      before.operation !== undefined && before.operation === after.operation && before.operands.length > 0;
    return isAlike && this.pairwise(before.operands, after.operands) === 'same' ? 'same' : 'unsure';
  }

  private relateAttributes(before: ResourceCause, after: ResourceCause): Relation {
    if (before.attribute !== after.attribute) return 'unsure';
    if (this.pairing.continues(before.address, after.address) || this.readsAlike(before.address, after.address))
      return 'same';
    const [earlier, later] = [
      this.pairing.before?.instances.get(before.address),
      this.pairing.after.instances.get(after.address),
    ];
    const areBothOurs =
      earlier?.declaration.mode === 'managed' &&
      later?.declaration.mode === 'managed' &&
      this.pairing.predecessorOf(later);
    return areBothOurs && (after.attribute === 'id' || after.attribute === 'arn') ? 'different' : 'unsure';
  }

  /** Strings with the same unknowns between their texts differ when those texts differ in one place. */
  private relateTemplates(before: readonly Value[], after: readonly Value[]): Relation {
    if (before.length !== after.length) return 'unsure';
    const relations = before
      .map((piece, at) => this.relate(piece, after[at] as Value))
      .filter((relation) => relation !== 'same');
    return relations.length > 1 ? 'unsure' : all(relations);
  }
}

type ResourceCause = Extract<Unknown['cause'], { kind: 'resource' }>;

const ABSENT = nullOf();

function itemsOf(value: Settled): readonly Value[] | undefined {
  if (isSequence(value)) return value.items;
  const [members] = value.kind === 'unknown' && value.operation === 'toset' ? value.operands : [];
  return members && isSequence(members) ? members.items : undefined;
}

function isReordering({ operation = '', operands }: Unknown): boolean {
  return operands.length === 1 && ['sort', 'distinct', 'reverse', 'tolist', 'toset'].includes(operation);
}

function unordered(value: Unknown): Value {
  return isReordering(value) ? (value.operands[0] as Value) : value;
}

/** Text, unknown, text, ..., text: with empty texts filled in, so that two templates line up. */
function piecesOf(value: Unknown): Value[] {
  const pieces: Value[] = [string('')];
  for (const piece of value.operation === 'template' ? value.operands : [value]) {
    if (piece.kind === 'string') pieces.splice(-1, 1, piece);
    else pieces.push(piece, string(''));
  }
  return pieces;
}

function joinPieces(pieces: readonly Value[]): Value[] {
  const joined: Value[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (piece.kind === 'string' && last?.kind === 'string') joined.splice(-1, 1, string(last.value + piece.value));
    else joined.push(piece);
  }
  return joined;
}

/** The argument that an attribute only repeats, if it is such a one; otherwise the value itself. */
function echoed(value: Settled, evaluation: Evaluation | undefined): Value {
  if (value.kind !== 'unknown') return value;
  if (value.operation === 'template') {
    const pieces = value.operands.map((piece) => (piece.kind === 'unknown' ? echoed(piece, evaluation) : piece));
    if (pieces.every((piece, at) => piece === value.operands[at])) return value;
    const joined = joinPieces(pieces);
    return joined.length > 1 ? derived('template', joined, STRING) : (joined[0] ?? value);
  }
  const [whole, key] = value.operands;
  if (value.operation === 'index' && whole?.kind === 'unknown' && key?.kind === 'string') {
    const collection = echoed(whole, evaluation);
    return (isMapping(collection) ? collection.entries.get(key.value) : undefined) ?? value;
  }
  if (value.cause?.kind !== 'resource' || value.cause.attribute === undefined) return value;
  const instance = evaluation?.instances.get(value.cause.address);
  const echoes =
    instance && Object.hasOwn(ECHOES, instance.declaration.type) ? ECHOES[instance.declaration.type] : undefined;
  const argument = echoes && Object.hasOwn(echoes, value.cause.attribute) ? echoes[value.cause.attribute] : undefined;
  return (argument === undefined ? undefined : instance?.value.member?.(argument)) ?? value;
}
