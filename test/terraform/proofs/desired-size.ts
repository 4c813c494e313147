import { CREATE_FIRST, group, ignoring } from '../support/hcl';
import { nodeGroupModule } from '../support/public-modules';
import { review, ruleProofs } from '../support/rule-proofs';
import { scaledBack as symptom } from '../support/symptoms';

const AUTOSCALED = 'tags = { "k8s.io/cluster-autoscaler/enabled" = "true" }';
const common = { symptom, severity: 'info', fixes: [review('ignore-desired-size')] } as const;

export const desiredSize = ruleProofs(
  'desired-size-drift',
  [
    { ...common, title: "the autoscaler's tag", text: group(AUTOSCALED) },
    { ...common, title: 'a lifecycle that is already there', text: group(AUTOSCALED, CREATE_FIRST) },
  ],
  [
    { symptom, title: 'an ignored size', text: group(AUTOSCALED, ignoring('scaling_config[0].desired_size')) },
    { symptom, title: 'an ignored block', text: group(AUTOSCALED, ignoring('scaling_config')) },
    { symptom, title: 'the EKS module', text: nodeGroupModule('20.37.2', AUTOSCALED, 'max_size = 4'), aws: 6 },
  ],
);
