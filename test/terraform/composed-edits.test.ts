import { composeEdits } from './composed/compose';
import { bareRemoval } from './differential/opentofu-cases';
import { expectAgreement } from './support/agreement';

// To look into a failure: npm run explore -- --seed 1 --edits 80 --out FOLDER
expectAgreement({ program: 'terraform', awsMajor: 3 }, [...composeEdits(1, 80), bareRemoval], 0.7);
