import { PROOFS } from './proofs';
import { prove } from './support/proof';

prove({ program: 'terraform', awsMajor: 3 }, PROOFS);
