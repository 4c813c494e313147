import { ACCOUNT, notModelled } from './api';
import { releaseOf } from './eks-node-groups';

/** A parameter that was not set holds the AMI release of the Kubernetes version in its name, as EKS's public ones do. */
export function answerSsm(
  parameters: ReadonlyMap<string, string>,
  action: string,
  { Name = '' }: { Name?: string },
): object {
  if (action !== 'GetParameter') throw notModelled(`ssm ${action}`);
  const Value = parameters.get(Name) ?? releaseOf(/\d+\.\d+/.exec(Name)?.[0]);
  return { Parameter: { Name, Value, Type: 'String', Version: 1, ARN: `arn:aws:ssm::${ACCOUNT}:parameter${Name}` } };
}
