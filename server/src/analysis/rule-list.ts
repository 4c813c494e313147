import { RULES } from '../rules';

export const UNUSED_SUPPRESSION = 'unused-suppression';

/** Every rule that a user can name. */
export const RULE_LIST: readonly { readonly id: string; readonly summary: string }[] = [
  ...RULES,
  { id: UNUSED_SUPPRESSION, summary: 'A suppression comment silences nothing.' },
];

/** These run only against a baseline. */
export function isEditRule(id: string): boolean {
  return id.startsWith('edit-');
}

/** These report what every plan shows, edit or no edit. */
export const STANDING_RULES = ['empty-remote-access', 'launch-template-version-alias', 'unstable-value'];
