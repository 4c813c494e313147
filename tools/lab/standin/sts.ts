import { ACCOUNT } from './api';
import type { Actions } from './query-protocol';

export const stsActions: Actions = {
  GetCallerIdentity: () => ({ Account: ACCOUNT, Arn: `arn:aws:iam::${ACCOUNT}:user/proofs`, UserId: 'PROOFS' }),
};
