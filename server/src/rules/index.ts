import type { Rule } from './rule';

/** Every rule that looks at Terraform. */
export const RULES: readonly Rule[] = [];
