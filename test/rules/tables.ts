import type { RuleTable } from '../support/rules';

/** The default export of every file in cases/. */
export const RULE_TABLES = Object.values(
  import.meta.glob<RuleTable>('./cases/*.ts', { eager: true, import: 'default' }),
);
