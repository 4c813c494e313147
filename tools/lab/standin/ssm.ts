import { ACCOUNT, notModelled } from './api';
import { releaseOf } from './eks-node-groups';

/** Every parameter exists, and holds the AMI release of the Kubernetes version in its name, as EKS's public ones do. */
export function answerSsm(action: string, { Name = '' }: { Name?: string }): object {
  if (action !== 'GetParameter') throw notModelled(`ssm ${action}`);
  const Value = releaseOf(/\d+\.\d+/.exec(Name)?.[0]);
  return { Parameter: { Name, Value, Type: 'String', Version: 1, ARN: `arn:aws:ssm::${ACCOUNT}:parameter${Name}` } };
}
