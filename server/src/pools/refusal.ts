// Something that passes the plan, and that EKS refuses. The rules and a change's failure both take these from here.
import type { BlockInstance, BodyInstance } from '../instances/body-instance';
import type { Remark } from '../instances/places';
import { minorOfVersion } from '../providers/eks-images';
import { convert } from '../values/convert';
import { isSensitive } from '../values/provenance';
import { plainTextOf } from '../values/scalar-text';
import { NUMBER } from '../values/types';
import { UNSET, type Value } from '../values/value';
import { type Certainty } from './evidence';
import type { NodeGroup } from './node-group';

export interface Grounds extends Certainty {
  /** A sentence with no full stop. It starts with "EKS", so that it can follow a colon too. */
  readonly cause: string;
  /** Whole sentences. */
  readonly remedy?: string | undefined;
}

/** It holds of the group as written, so the group cannot be created. */
export interface Refusal extends Grounds {
  readonly group: NodeGroup;
  /** Those at fault, the likeliest to be wrong first. */
  readonly values: readonly (Value | undefined)[];
  /** An argument, or the block around it, that is at fault by being there at all. */
  readonly named?: Named;
  /** The first value is not at fault, but the key that it has in its map. */
  readonly blamesKey?: boolean;
  readonly otherSide?: Remark | undefined;
  /** The group's arguments whose update in place is refused too. */
  readonly sentWith: readonly string[];
  /** A live group can come to be written like this, and keeps running until it is replaced. */
  readonly sparesLive?: boolean;
}

export interface Named {
  readonly body: BodyInstance;
  readonly argument?: string | undefined;
  readonly block?: BlockInstance | undefined;
}

/** NaN for anything but a known size, so that no comparison with it holds. */
export function sizeIn(value: Value | undefined): number {
  const size = convert(value ?? UNSET, NUMBER);
  return size.kind === 'number' && Number.isSafeInteger(size.value) && size.value >= 0 ? size.value : NaN;
}

/** A size for a sentence or a command: its digits, however it is written, and never any other text of the user's. */
export function showSize(value: Value | undefined): string {
  return !value || isSensitive(value) || Number.isNaN(sizeIn(value)) ? 'N' : String(sizeIn(value));
}

/** NaN for anything but a known Kubernetes version. */
export function minorIn(value: Value | undefined): number {
  return minorOfVersion(plainTextOf(value)) ?? NaN;
}

/** The one to tell of several. */
export function surest<T extends Grounds>(refusals: readonly T[]): T | undefined {
  return refusals.find(({ certain }) => certain) ?? refusals[0];
}
