import { RULE_PROOFS } from './proofs';
import { prove } from './support/proof';

prove({ program: 'tofu', awsMajor: 3 }, RULE_PROOFS);
