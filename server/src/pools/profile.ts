// What a pool runs, for the list of groups. Each kind of pool reads it from its own arguments.
import { argumentOrNull, flagIn } from '../instances/body-instance';
import type { Evaluation } from '../instances/evaluation';
import { resourcesBehind, type ResourceInstance } from '../instances/resource-instance';
import { branchesOf } from '../values/choice';
import { textsIn } from '../values/parts';
import { isPrimitive, isTrue, knownText, type Settled, type Value } from '../values/value';

export interface Profile {
  /** The cluster where this root manages it, or else its name, which may be null. */
  readonly cluster: ResourceInstance | Value;
  /** A list, or one type. */
  readonly instanceTypes: Value;
  readonly isSpot: boolean;
  /** An AMI type or an image id. Null leaves the choice to EKS. */
  readonly image: Value;
  /** What picks one build of the image, and whether an edit of that is ignored. */
  readonly build: { readonly value: Value; readonly isIgnored: boolean };
  /** Undefined where the image decides. */
  readonly version: Value | undefined;
  readonly sizes: Readonly<Record<'min' | 'desired' | 'max', Value>>;
  /** The group asks for a version of its template that need not be the one in the text. */
  readonly mayLagTemplate: boolean;
}

/**
 * Whether a new image can arrive with no edit. `unset` leaves it to EKS, which picks one only for a new group or
 * version, and `looked-up` is a data source that may well give the same answer each time.
 */
export type Floating = 'floats' | 'looked-up' | 'unknown' | 'pinned' | 'ignored' | 'unset';

/** The parameters of AWS, Bottlerocket and Ubuntu that always name the newest image. */
const NEWEST = /\/(?:recommended|latest|current)(?:\/|$)/;

export function floatingOf({ build }: Profile, evaluation: Evaluation): Floating {
  if (build.isIgnored) return 'ignored';
  const [first = 'unset', ...others] = new Set(branchesOf(build.value).map((each) => floatingIn(each, evaluation)));
  return others.length === 0 ? first : 'unknown';
}

function floatingIn(build: Settled, evaluation: Evaluation): Floating {
  const text = knownText(build);
  if (text?.startsWith('resolve:ssm:')) return NEWEST.test(text) ? 'floats' : 'looked-up';
  if (isPrimitive(build)) return text ? 'pinned' : 'unset';
  const reads = resourcesBehind(evaluation, build).filter(({ declaration }) => declaration.mode === 'data');
  if (reads.length === 0) return 'unknown';
  return reads.every(findsNewest) ? 'floats' : 'looked-up';
}

function findsNewest({ declaration: { type }, body }: ResourceInstance): boolean {
  if (type === 'aws_ssm_parameter')
    return branchesOf(argumentOrNull(body, 'name')).every((name) => textsIn(name).some((text) => NEWEST.test(text)));
  if (type !== 'aws_ami' || !isTrue(flagIn(body, 'most_recent'))) return false;
  // A filter for one exact name has only one image to find.
  const patterns = body.blocks('filter').flatMap((filter) => textsIn(argumentOrNull(filter.body, 'values')));
  return patterns.some((pattern) => pattern.endsWith('*') && !/v\d{8}/.test(pattern));
}
