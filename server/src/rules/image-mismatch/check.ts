import { imageRefusals, type ImageRefusal } from '../../pools/managed/refusals/images';
import { offered } from '../../rewrite/fix';
import { refusedGroups } from '../common/refusals';
import type { Rule } from '../rule';
import { amiTypeFix } from './fixes';

export const imageMismatch: Rule<ImageRefusal> = {
  id: 'image-mismatch',
  summary: 'The image does not fit the instance types or the Kubernetes version, and EKS refuses the group.',
  explains: ['refusal'],
  check: (context) => refusedGroups(context, imageRefusals),
  fixesAreManual: true,
  fixes: ([first], context) => offered(first && amiTypeFix(first.detail.group, context)),
};
