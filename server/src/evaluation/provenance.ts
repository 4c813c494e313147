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

/** Sets marks on a value and on everything inside it. Parts that were shared stay shared. */
export function markDeeply(whole: Value, marks: number): Value {
  const markedMembers = cachedByMembers((collection) =>
    isSequence(collection)
      ? { items: collection.items.map(mark) }
      : { entries: new Map([...collection.entries].map(([key, member]) => [key, mark(member)])) },
  );
  function mark(value: Value): Value {
    const origin = trace('selected', undefined, value.trace, undefined, marks);
    if (value.kind === 'choice') {
      return { ...value, whenTrue: mark(value.whenTrue), whenFalse: mark(value.whenFalse), trace: origin };
    }
    return { ...value, ...(isSequence(value) || isMapping(value) ? markedMembers(value) : {}), trace: origin };
  }
  return mark(whole);
}

export function isSensitive(value: Value): boolean {
  return (deepTrace(value).marks & Mark.sensitive) !== 0;
}

export function restsOnDefault(value: Value): boolean {
  return (deepTrace(value).marks & Mark.rootDefault) !== 0;
}
