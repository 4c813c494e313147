import { PROOFS } from './proofs';
import { prove } from './support/proof';

prove({ program: 'tofu', awsMajor: 6 }, PROOFS);
