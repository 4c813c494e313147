import type { Value } from '../values/value';
import type { ResourceInstance } from '../instances/resource-instance';

export type Effect = 'create' | 'destroy' | 'forget' | 'replace' | 'roll' | 'update' | 'none' | 'unknown';

export interface Verdict {
  readonly effect: Effect;
  /** Why it is not certain, as a clause; undefined when it is. */
  readonly doubt: string | undefined;
}

/** What the plan holds for one instance. */
export interface ResourceChange extends Verdict {
  readonly before: ResourceInstance | undefined;
  readonly after: ResourceInstance | undefined;
  /** Gravest first. */
  readonly differences: readonly Difference[];
}

/** One argument or nested block that differs, or will be unknown when the plan is made. */
export interface Difference extends Verdict {
  /** A dotted path, such as `launch_template.version`. */
  readonly argument: string;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
  /** The plan certainly shows it, even if its effect is in doubt. */
  readonly surelyDiffers: boolean;
  /** The baseline's own plan shows it too, so it is not the edit's doing. */
  readonly standing?: boolean;
  /** The change to another resource, or the deferred read, that makes this argument unknown. */
  readonly upstream?: Upstream | undefined;
}

export interface Upstream {
  /** The resource, data source or module call whose attribute is read. */
  readonly address: string;
  readonly event: 'created' | 'replaced' | 'updated' | 'deferred' | 'changed';
  /** What starts it: the resource's own change, or the one that a deferred read waits for. */
  readonly change: ResourceChange | undefined;
}

export const ON_A_DEFAULT = "it rests on a variable's default, which a run may override";

/** An effect that cannot be told may be a replacement, so it outranks the lesser ones. */
const GRAVITY: readonly Effect[] = ['destroy', 'replace', 'unknown', 'roll', 'update', 'create', 'forget', 'none'];

export function gravestFirst(left: Verdict, right: Verdict): number {
  const byEffect = GRAVITY.indexOf(left.effect) - GRAVITY.indexOf(right.effect);
  return byEffect || Number(left.doubt !== undefined) - Number(right.doubt !== undefined);
}

/** The differences that the edit makes, gravest first. */
export function editedDifferences({ differences }: ResourceChange): Difference[] {
  return differences.filter(({ standing }) => !standing);
}

/** The plan has this effect with or without the edit, which adds no cause of its own. */
export function isStanding(change: ResourceChange): boolean {
  return change.differences.length > 0 && editedDifferences(change).every(({ effect }) => effect !== change.effect);
}

/** What holds of something that turns out in one of several ways, each a difference or, if undefined, none. */
export function acrossCases<T extends Difference>(cases: readonly (T | undefined)[]): T | undefined {
  const [gravest] = cases.filter((each) => each !== undefined).sort(gravestFirst);
  if (!gravest) return undefined;
  const doubted = cases.find((each) => each?.effect !== gravest.effect || each.doubt !== undefined);
  const isAlike = cases.every((each) => each?.effect === gravest.effect && each.doubt === undefined);
  const doubt = isAlike
    ? undefined
    : (gravest.doubt ?? doubted?.doubt ?? 'it depends on a value that is not known here');
  return { ...gravest, doubt, surelyDiffers: cases.every((each) => each?.surelyDiffers) };
}

/** The same difference, made doubtful if it was not. */
export function doubting<T extends Difference>(difference: T, doubt: string): T {
  return { ...difference, doubt: difference.doubt ?? doubt, surelyDiffers: false };
}
