import { labelRefusals } from '../../pools/managed/refusals/labels';
import type { Refusal } from '../../pools/refusal';
import { refusedGroups } from '../common/refusals';
import type { Rule } from '../rule';

export const invalidLabel: Rule<Refusal> = {
  id: 'invalid-label',
  summary: 'A label or taint passes the plan, and EKS or the kubelet refuses it.',
  explains: ['refusal'],
  check: (context) => refusedGroups(context, labelRefusals),
};
