import { testRule } from '../support/rules';
import { RULE_TABLES } from './tables';

RULE_TABLES.forEach(testRule);
