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
