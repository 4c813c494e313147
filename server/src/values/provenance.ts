import {
  alsoUnknownIf,
  ancestryOf,
  Mark,
  REDACTIONS,
  trace,
  unknownOnlyIf,
  type Site,
  type Step,
  type Trace,
} from './trace';
import { anyOf, either, perhaps, type UnknownIf } from './unknown-if';
import {
  cachedByMembers,
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isWhollyKnown,
  mapMembers,
  membersOf,
  type Choice,
  type Mapping,
  type Settled,
  type Value,
} from './value';

/** The same value under a new trace. A choice passes the change on to its branches. */
export function retrace<T extends Value>(value: T, change: (old: Trace) => Trace): T {
  if (value.kind !== 'choice') return withTrace(value, change(value.trace)) as T;
  const [whenTrue, whenFalse] = [retrace(value.whenTrue, change), retrace(value.whenFalse, change)];
  return { ...value, whenTrue, whenFalse, trace: change(value.trace) };
}

/** The hottest path of evaluation. Spreading values of every shape at one place is several times slower than this. */
function withTrace(value: Settled, next: Trace): Settled {
  switch (value.kind) {
    case 'string':
    case 'number':
    case 'bool':
      return { kind: value.kind, value: value.value, trace: next } as Settled;
    case 'null':
      return { kind: 'null', type: value.type, trace: next };
    case 'tuple':
    case 'list':
    case 'set':
      return { kind: value.kind, items: value.items, element: value.element, trace: next };
    case 'object':
    case 'map':
      return { kind: value.kind, entries: value.entries, element: value.element, trace: next };
    default:
      return { ...value, trace: next };
  }
}

/** Records that a value passed through a site unchanged. */
export function passThrough<T extends Value>(
  value: T,
  step: Step,
  site: Site | undefined,
  influences?: readonly Trace[],
): T {
  return retrace(value, (old) => trace(step, site, old, influences));
}

/** A member as taken out of its collection: whatever picked the collection picked the member too. */
export function takenFrom(collection: Value, member: Value): Value {
  return passThrough(member, 'selected', undefined, [collection.trace]);
}

const tracesOfMembers = cachedByMembers((collection) =>
  trace('computed', undefined, undefined, Array.from(membersOf(collection), deepTrace)),
);

/** The trace of a value together with those of everything inside it. It is unknown if any part is. */
export function deepTrace(value: Value): Trace {
  if (value.kind === 'choice') {
    const [yes, no] = [deepTrace(value.whenTrue), deepTrace(value.whenFalse)];
    const inside = inEitherBranch(value, yes, no);
    return unknownOnlyIf(trace('computed', undefined, value.trace, [yes, no]), anyOf([value.trace.unknownIf, inside]));
  }
  if (value.kind === 'unknown') return alsoUnknownIf(value.trace, value.partUnknownIf);
  if (isPrimitive(value) || !isKnown(value)) return value.trace;
  return trace('computed', undefined, value.trace, [tracesOfMembers(value)]);
}

/** Each branch knows whether the question makes it unknown. It need not, as for the length of a list that holds it. */
export function unknownInChoice(question: Value, whenTrue: Value, whenFalse: Value): UnknownIf {
  const ofBranches = inEitherBranch({ whenTrue, whenFalse }, whenTrue.trace, whenFalse.trace);
  return anyOf([perhaps(question.trace.unknownIf), ofBranches]);
}

/** A branch that fails gives no value, so only the other one counts. */
export function inEitherBranch(branches: Pick<Choice, 'whenTrue' | 'whenFalse'>, yes: Trace, no: Trace): UnknownIf {
  if (branches.whenTrue.kind === 'failure') return no.unknownIf;
  return branches.whenFalse.kind === 'failure' ? yes.unknownIf : either(yes.unknownIf, no.unknownIf);
}

/** What has a part in comparing values. Against null or a primitive, a collection's members lend only their marks. */
export function comparedTraces(operands: readonly Value[]): Trace[] {
  const byKindAlone = operands.some(isPrimitive);
  return operands.map((operand) => {
    const deep = deepTrace(operand);
    if (!byKindAlone) return deep;
    const isCollection = isSequence(operand) || isMapping(operand);
    if (isCollection) return trace('computed', undefined, operand.trace, undefined, deep.marks);
    return unknownOnlyIf(deep, operand.trace.unknownIf);
  });
}

/** Sets or clears marks on a value and on everything inside it. Parts that were shared stay shared. */
export function markDeeply(whole: Value, marks: number, cleared = 0): Value {
  const markedMembers = cachedByMembers((collection) => mapMembers(collection, mark));
  function mark(value: Value): Value {
    const marked = trace(marks & Mark.redacted ? 'redacted' : 'selected', undefined, value.trace, undefined, marks);
    const origin = cleared ? { ...marked, marks: marked.marks & ~cleared } : marked;
    if (value.kind === 'choice') {
      return { ...value, whenTrue: mark(value.whenTrue), whenFalse: mark(value.whenFalse), trace: origin };
    }
    if (value.kind === 'unknown' && value.intact)
      return { ...value, intact: mark(value.intact) as Mapping, trace: origin };
    return { ...value, ...(isSequence(value) || isMapping(value) ? markedMembers(value) : {}), trace: origin };
  }
  return mark(whole);
}

export function isSensitive(value: Value): boolean {
  return (deepTrace(value).marks & Mark.sensitive) !== 0;
}

/** Whether Terraform itself hides some of it. */
export function isRedacted(value: Value): boolean {
  return (deepTrace(value).marks & Mark.redacted) !== 0;
}

/** Which releases of Terraform hide some of it. */
export function whoRedacts(value: Value): 'all' | 'newer' | undefined {
  return isRedacted(value) ? 'all' : deepTrace(value).marks & Mark.redactedByBranch ? 'newer' : undefined;
}

/** Terraform marks each part by itself, where we know only that some part of what an unknown is made from is marked. */
export function marksDiffer(before: Value, after: Value): 'surely' | 'by-release' | 'perhaps' | undefined {
  const [was, is] = [whoRedacts(before), whoRedacts(after)];
  if (was !== is) return was === 'newer' || is === 'newer' ? 'by-release' : isWhollyKnown(after) ? 'surely' : 'perhaps';
  if (!was || isPrimitive(after)) return undefined;
  const countDiffers = (step: Step): boolean => countSteps(before, step) !== countSteps(after, step);
  return countDiffers('redacted') ? 'perhaps' : countDiffers('lent') ? 'by-release' : undefined;
}

/** A conditional's branch, with the mark that the other one lends it. */
export function markedBy(other: Value, branch: Value): Value {
  if (!hasMark(other, REDACTIONS) || hasMark(branch, REDACTIONS)) return branch;
  return retrace(branch, (old) => trace('lent', undefined, old, undefined, Mark.redactedByBranch));
}

/** How many times a part of it, or of what it is made from, took such a step. */
function countSteps(value: Value, wanted: Step): number {
  return [...ancestryOf(deepTrace(value))].filter(({ step }) => step === wanted).length;
}

export function restsOnDefault(value: Value): boolean {
  return (deepTrace(value).marks & Mark.rootDefault) !== 0;
}

/** The same for a value apart from its members, as for the keys of a `for_each`. */
export function shapeRestsOnDefault(value: Value): boolean {
  return hasMark(value, Mark.rootDefault);
}

/** Of a value apart from its members. */
export function hasMark({ trace: { marks } }: Value, mark: number): boolean {
  return (marks & mark) !== 0;
}
