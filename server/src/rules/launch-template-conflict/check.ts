import { templateRefusals, type TemplateRefusal } from '../../pools/managed/refusals/creation';
import { offered } from '../../rewrite/fix';
import { refusedAccessFixes } from '../common/known-modules/remote-access';
import { refusedGroups } from '../common/refusals';
import type { Rule } from '../rule';
import { conflictFixes } from './fixes';
import { settingFix } from './setting-fix';

export const launchTemplateConflict: Rule<TemplateRefusal> = {
  id: 'launch-template-conflict',
  summary: 'Arguments that pass the plan, and that EKS refuses in a launch template or beside one.',
  explains: ['refusal'],

  check: (context) => refusedGroups(context, templateRefusals),

  fixes(occurrences, context) {
    const first = occurrences[0]?.detail;
    if (!first) return [];
    if ('prohibition' in first) return offered(settingFix(first, context));
    if (!first.group.entry) return conflictFixes(first, context);
    const groups = occurrences.map(({ detail }) => detail.group);
    return first.access ? refusedAccessFixes(groups, context) : [];
  },
};
