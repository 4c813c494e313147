import { Mark, trace, type Site, type Step, type Trace } from './trace';
import { cachedByMembers, isKnown, isMapping, isPrimitive, isSequence, membersOf, type Value } from './value';

/** The same value under a new trace. A choice passes the change on to its branches. */
export function retrace<T extends Value>(value: T, change: (old: Trace) => Trace): T {
  if (value.kind !== 'choice') return { ...value, trace: change(value.trace) };
  const [whenTrue, whenFalse] = [retrace(value.whenTrue, change), retrace(value.whenFalse, change)];
  return { ...value, whenTrue, whenFalse, trace: change(value.trace) };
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

/** The trace of a value together with those of everything inside it. */
export function deepTrace(value: Value): Trace {
  if (value.kind === 'choice') {
    return trace('computed', undefined, value.trace, [deepTrace(value.whenTrue), deepTrace(value.whenFalse)]);
  }
  if (isPrimitive(value) || !isKnown(value)) return value.trace;
  return trace('computed', undefined, value.trace, [tracesOfMembers(value)]);
}

/** Sets marks on a value and on everything inside it. */
export function markDeeply(value: Value, marks: number): Value {
  const marked = retrace(value, (old) => trace('selected', undefined, old, undefined, marks));
  if (isSequence(marked)) return { ...marked, items: marked.items.map((item) => markDeeply(item, marks)) };
  if (!isMapping(marked)) return marked;
  return { ...marked, entries: new Map([...marked.entries].map(([key, item]) => [key, markDeeply(item, marks)])) };
}

export function isSensitive(value: Value): boolean {
  return (deepTrace(value).marks & Mark.sensitive) !== 0;
}

export function restsOnDefault(value: Value): boolean {
  return (deepTrace(value).marks & Mark.rootDefault) !== 0;
}
