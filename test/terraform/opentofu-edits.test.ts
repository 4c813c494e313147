import { openTofuCases } from './differential/opentofu-cases';
import { expectAgreement } from './support/agreement';

expectAgreement({ program: 'tofu', awsMajor: 6 }, openTofuCases, 0.7);
