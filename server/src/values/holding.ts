// A value holds a part when it is sure to differ if that part does. A length, say, may come out as before.
import type { Node } from '../syntax/tree';
import { calledName } from '../syntax/walk';
import { branchesOf } from './choice';
import { functionCall, showsOperands, type Operation } from './operation';
import { ancestryOf, type Site, type Trace } from './trace';
import { ingredientsOf, isMapping, isSequence, isWhollyKnown, membersOf, type Unknown, type Value } from './value';

/** An unknown keeps its operands, so those tell. `isPart` gives undefined for one that is to be looked into. */
export function holdsUnknown(
  value: Value,
  isPart: (part: Unknown) => boolean | undefined,
  seen = new Set<Value>(),
): boolean {
  if (isWhollyKnown(value) || seen.has(value)) return false;
  if (value.kind === 'choice') return branchesOf(value).every((branch) => holdsUnknown(branch, isPart));
  seen.add(value);
  const holdsAny = (): boolean => [...ingredientsOf(value)].some((part) => holdsUnknown(part, isPart, seen));
  if (value.kind !== 'unknown') return holdsAny();
  // Two terms of a sum that both move may cancel out.
  const mayCancel = value.type.kind === 'number' && value.operands.filter((each) => !isWhollyKnown(each)).length > 1;
  return isPart(value) ?? (showsOperands(value.operation) && !mayCancel && holdsAny());
}

/** A known value has only its trace: these are the steps whose values it holds. */
export function heldBy(value: Value): Set<Trace> {
  const parts = new Set([value]);
  for (const part of parts)
    if (isSequence(part) || isMapping(part)) for (const member of membersOf(part)) parts.add(member);
  return heldFrom(Array.from(parts, ({ trace }) => trace));
}

export function heldFrom(traces: readonly Trace[]): Set<Trace> {
  return ancestryOf(traces, ({ step, site, previous, influences }) => {
    if (step !== 'computed') return [];
    // Without a site it gathers the members of a collection, or else the two branches of a choice.
    if (!site) return previous && influences.length > 1 ? [] : influences;
    if (showsOperands(operationAt(site.node))) return influences;
    // A member that a function hands on has the call first, and then its own past.
    return influences[0]?.site === site ? influences.slice(1) : [];
  });
}

function operationAt(node: Node): Operation | undefined {
  if (node.kind === 'binary') return node.operator;
  if (node.kind === 'call') return functionCall(calledName(node));
  return node.kind === 'template' ? node.kind : undefined;
}

export function isCallOf(site: Site | undefined, name: string): boolean {
  return site?.node.kind === 'call' && calledName(site.node) === name;
}
