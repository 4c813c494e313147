import { RULES } from '../rules';
import { editHasNoEffect } from '../rules/edit-has-no-effect/check';
import { isEditRule, type Symptom } from '../rules/rule';

export const UNUSED_SUPPRESSION = 'unused-suppression';
export const EDIT_NOT_COMPARED = 'edit-not-compared';

/** Every rule that a user can name. */
export const RULE_LIST: readonly { readonly id: string; readonly summary: string }[] = [
  ...RULES,
  { id: EDIT_NOT_COMPARED, summary: 'An edit may reach a node group, and could not be followed.' },
  { id: UNUSED_SUPPRESSION, summary: 'A suppression comment silences nothing.' },
];

export const RULE_IDS = RULE_LIST.map(({ id }) => id);

/** The `edit-*` rules that stand for a change or an unseen edit in `diff`, so that silencing one accepts that. */
export function isChangeRule(id: string): boolean {
  return isEditRule(id) && id !== editHasNoEffect.id;
}

export function rulesExplaining(symptoms: readonly Symptom[]): string[] {
  return RULES.filter(({ explains }) => explains?.some((each) => symptoms.includes(each))).map(({ id }) => id);
}
