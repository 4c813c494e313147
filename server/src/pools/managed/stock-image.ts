// Whether a group runs one of EKS's images, or the one that its template names.
import type { ResourceInstance } from '../../instances/resource-instance';
import { OWN_IMAGE } from '../../providers/eks-images';
import { isBlank } from '../../values/blanks';
import { knownText, type Value } from '../../values/value';
import { isGiven } from '../templates/contents';

/** What the image of a template leaves no room for. */
export const SET_BY_IMAGE = ['version', 'release_version', 'ami_type'] as const;
export type ImageArgument = (typeof SET_BY_IMAGE)[number];
type ImageArguments = Partial<Record<ImageArgument, Value | undefined>>;

export function asksForStockImage(argument: ImageArgument, value: Value | undefined): boolean {
  return isGiven(value) && (argument !== 'ami_type' || (knownText(value) ?? OWN_IMAGE) !== OWN_IMAGE);
}

/** An id that we do not know has to be empty where the group has an argument that EKS would refuse beside one. */
export function runsStockImage(imageId: Value | undefined, own: ImageArguments): boolean {
  return isBlank(imageId) || (!isGiven(imageId) && SET_BY_IMAGE.some((name) => asksForStockImage(name, own[name])));
}

export function imageArgumentsOf({ body }: ResourceInstance): ImageArguments {
  return Object.fromEntries(SET_BY_IMAGE.map((name) => [name, body.argument(name)]));
}
