// Which arguments and blocks of a resource a plan changes, by the plan alone.
import type { ArgumentFact } from '../providers/argument';
import { AttributePath, type PathStep } from '../terraform/attribute-path';
import { isAttributes, isEmpty, isList, markAt, recordedAt, Secret, type Recorded } from './attributes';
import { isObject, type Json } from './document';
import type { RecordedChange } from './plan-file';

export interface ChangedPart {
  readonly path: AttributePath;
  readonly before: Recorded;
  readonly after: Recorded;
  /** Some of `after` is not known until apply. */
  readonly isUnknown: boolean;
  /** The plan gives it as a reason to replace the instance. */
  readonly forces: boolean;
  /** It only becomes sensitive, or stops being so. */
  readonly onlyMarks: boolean;
  /** Of a map that stays one: the keys that differ. */
  readonly keys: readonly string[] | undefined;
}

export function changedParts(
  change: RecordedChange,
  facts: ReadonlyMap<string, ArgumentFact> | undefined,
): ChangedPart[] {
  const within = (path: AttributePath, before: Recorded, after: Recorded, unknown: Json | undefined): ChangedPart[] =>
    stepsIn(before, after, unknown).flatMap((step) =>
      at(path.child(step), partOf(before, step), partOf(after, step), markAt(unknown, step)),
    );
  const at = (path: AttributePath, before: Recorded, after: Recorded, unknown: Json | undefined): ChangedPart[] => {
    const fact = facts?.get(path.dotted);
    const [isUnknown, forces] = [hasUnknown(unknown), change.replacePaths.some((each) => each.overlaps(path))];
    const isAlike = !isUnknown && isSame(before, after, fact?.isBlock);
    const onlyMarks =
      isAlike && before instanceof Secret !== after instanceof Secret && (before instanceof Secret || !isEmpty(before));
    const isNamed = change.replacePaths.some((each) => path.contains(each));
    if (isAlike && !onlyMarks && !isNamed) return [];
    if (fact?.isBlock && unknown !== true && linesUp(before, after, fact)) {
      const inside = within(path, before, after, unknown);
      if (inside.some((each) => each.forces) || (inside.length > 0 && !isNamed)) return inside;
    }
    const differs = (key: PathStep): boolean =>
      hasUnknown(markAt(unknown, key)) || !isSame(partOf(before, key), partOf(after, key));
    const keys = isAttributes(after) ? stepsIn(before, after, unknown).filter(differs).map(String) : undefined;
    return [{ path, before, after, isUnknown, forces, onlyMarks, keys }];
  };
  return within(AttributePath.EMPTY, change.before, change.after, change.unknown);
}

export function isUnknownAt({ unknown }: RecordedChange, { steps }: AttributePath): boolean {
  return hasUnknown(steps.reduce(markAt, unknown));
}

/** For two records of one attribute, which have one type. Null is as good as any empty value, but an empty block is a block. */
export function isSame(left: Recorded, right: Recorded, areBlocks = false): boolean {
  if (isEmpty(left) && isEmpty(right)) return true;
  if (left instanceof Secret || right instanceof Secret) return secretOf(left).equals(secretOf(right));
  const isCollection = (each: Recorded): boolean => isList(each) || isAttributes(each);
  if (!isCollection(left) || !isCollection(right)) return left === right;
  if (isList(left) !== isList(right) || (isList(left) && isList(right) && left.length !== right.length)) return false;
  // In a map, unlike in a block, an empty text is an entry.
  const isKept = (step: PathStep): boolean =>
    areBlocks || (partOf(left, step) === null) === (partOf(right, step) === null);
  return stepsIn(left, right).every(
    (step) => isKept(step) && isSame(partOf(left, step), partOf(right, step), areBlocks),
  );
}

function secretOf(recorded: Recorded): Secret {
  return recorded instanceof Secret ? recorded : new Secret(jsonOf(recorded));
}

/** A secret inside it comes out as null. */
export function jsonOf(recorded: Recorded): Json {
  if (isAttributes(recorded)) return Object.fromEntries([...recorded].map(([key, each]) => [key, jsonOf(each)]));
  return isList(recorded) ? recorded.map(jsonOf) : recorded instanceof Secret ? null : recorded;
}

/** The blocks of a set come in no order that the text has. */
function linesUp(before: Recorded, after: Recorded, { isSet }: ArgumentFact): boolean {
  if (!isList(before) || !isList(after)) return isAttributes(before) && isAttributes(after);
  return before.length === after.length && (!isSet || after.length === 1);
}

function stepsIn(...sides: readonly (Recorded | Json | undefined)[]): PathStep[] {
  const stepsOf = (side: (typeof sides)[number]): PathStep[] =>
    side instanceof Map || Array.isArray(side) ? [...side.keys()] : isObject(side) ? Object.keys(side) : [];
  return [...new Set(sides.flatMap(stepsOf))];
}

function partOf(recorded: Recorded, step: PathStep): Recorded {
  return recordedAt(recorded, [step]) ?? null;
}

function hasUnknown(marks: Json | undefined): boolean {
  const pending = [marks];
  for (const next of pending)
    if (typeof next === 'object' && next) for (const each of Object.values(next)) pending.push(each);
  return pending.includes(true);
}
