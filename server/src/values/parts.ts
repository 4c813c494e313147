import type { PathStep } from '../terraform/attribute-path';
import { branchesOf, eachBranch } from './choice';
import { deepTrace, markDeeply, takenFrom } from './provenance';
import { derived } from './unknown';
import {
  ingredientsOf,
  isKnown,
  isMapping,
  isOpenMerge,
  isPrimitive,
  isSequence,
  knownText,
  membersOf,
  type Settled,
  type Unknown,
  type Value,
} from './value';

/** What lies some steps inside a known collection; undefined where that is absent or cannot be seen. */
export function partAt(value: Value | undefined, [step, ...rest]: readonly PathStep[]): Value | undefined {
  if (!value || step === undefined) return value;
  if (isMapping(value)) return partAt(value.entries.get(String(step)), rest);
  return isSequence(value) && typeof step === 'number' ? partAt(value.items[step], rest) : undefined;
}

/** A value with one part exchanged. A map gains a key that it lacks, but a list keeps its length. */
export function withPart(value: Value, [step, ...rest]: readonly PathStep[], part: Value): Value {
  if (step === undefined) return part;
  return eachBranch(value, (whole) => {
    if (isOpenMerge(whole)) {
      const operands = whole.operands.map((each) =>
        partAt(each, [step]) ? withPart(each, [step, ...rest], part) : each,
      );
      const merged = derived(whole.operation, operands, whole.type);
      return { ...whole, ...merged, trace: whole.trace };
    }
    const old = partAt(whole, [step]);
    const next = old ? withPart(old, rest, part) : rest.length === 0 ? part : undefined;
    if (next && isMapping(whole)) return { ...whole, entries: new Map(whole.entries).set(String(step), next) };
    return next && old && isSequence(whole) ? { ...whole, items: whole.items.with(Number(step), next) } : whole;
  });
}

/** The primitive and unknown values inside a value, in any branch. */
export function leavesOf(value: Value): Settled[] {
  const leaves: Settled[] = [];
  // A value built by doubling has few distinct parts, but very many ways to them.
  const pending = new Set([value]);
  for (const next of pending) {
    if (next.kind === 'choice') pending.add(next.whenTrue).add(next.whenFalse);
    else if (isPrimitive(next) || !isKnown(next)) leaves.push(next);
    else for (const member of membersOf(next)) pending.add(member);
  }
  return leaves;
}

/** A map's entries in any branch, also where it is merged with one that cannot be known; anything else with no key. */
export function entriesOf(value: Value): (readonly [key: string | undefined, value: Value])[] {
  return branchesOf(value).flatMap((branch) => {
    if (isMapping(branch)) return [...branch.entries];
    return isOpenMerge(branch) ? mergedIn(branch).flatMap(entriesOf) : [[undefined, branch] as const];
  });
}

/** Some values and all that they are made of, however deep. The known parts of an unknown value count too. */
export function allPartsOf(...values: readonly Value[]): Value[] {
  const parts = new Set(values);
  for (const part of parts) for (const inner of ingredientsOf(part)) parts.add(inner);
  return [...parts];
}

/** Every string among those. */
export function textsIn(...values: readonly Value[]): string[] {
  return allPartsOf(...values).flatMap((part) => knownText(part) ?? []);
}

/** The arguments of a `merge()` that is not wholly known, each with the marks that the merge got as a whole. */
export function mergedIn({ operands, trace }: Unknown): readonly Value[] {
  const own = operands.reduce((marks, operand) => marks & ~deepTrace(operand).marks, trace.marks);
  return own ? operands.map((operand) => markDeeply(operand, own)) : operands;
}

/** The entries of known maps, the later over the earlier. */
export function entriesOver(maps: readonly Value[]): Map<string, Value> {
  const entries = new Map<string, Value>();
  for (const source of maps.filter(isMapping))
    for (const [key, member] of source.entries) entries.set(key, takenFrom(source, member));
  return entries;
}
