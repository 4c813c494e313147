import type { RuleTable } from '../../support/rules';
import { attached, block, cloudPosseCall, dynamic, eksApps, file, group, lifecycle, template, variable } from '../hcl';

const NODE_ROLE = '"node-role.kubernetes.io/worker"';
const labels = (...entries: string[]) => block('labels =', ...entries);
const refused = (entry: string, says: string) => ({
  code: file(group(labels('tier = "web"', entry))),
  finds: [{ is: 'error' as const, says }],
});

export default {
  rule: 'invalid-label',
  faulty: {
    'a reserved prefix': refused(
      '«"eks.amazonaws.com/capacityType"» = "SPOT"',
      'fails at create, though the plan passes: EKS refuses the label "eks.amazonaws.com/capacityType", as it keeps the prefix eks.amazonaws.com/ for itself.',
    ),
    'a key with two slashes': refused('«"example.com/team/lead"» = "ann"', 'a key is an optional domain'),
    'a long key': refused(`«"example.com/${'k'.repeat(52)}"» = "a"`, 'a key has at most 63'),
    'a value with a space': refused('team = «"web shop"»', 'and this is "web shop"'),
    'an empty value': refused('team = «""»', 'cannot be empty'),
    'a long value': refused(`team = «"${'v'.repeat(64)}"»`, 'a value has at most 63'),
    'a label that a kubelet may not set': refused(`«${NODE_ROLE}» = "true"`, 'no new node joins'),
    'the same whatever its version rests on': {
      code: file(variable('v', 'default = "1.33"'), group('version = var.v', labels(`«${NODE_ROLE}» = "true"`))),
      finds: [{ is: 'error', says: 'no new node joins' }],
    },
    'the same beside an open image id and a version': {
      code: file(
        variable('image'),
        template('image_id = var.image'),
        group('version = "1.33"', attached(), labels(`«${NODE_ROLE}» = "true"`)),
      ),
      finds: [{ is: 'error', says: 'no new node joins' }],
    },
    'the same beside an open image id, which the AMI type leaves no room for': {
      code: file(
        variable('image'),
        template('image_id = var.image'),
        group('ami_type = "AL2023_x86_64_STANDARD"', attached(), labels(`«${NODE_ROLE}» = "true"`)),
      ),
      finds: [{ is: 'error', says: 'no new node joins' }],
    },
    'a bad key, whatever its value': {
      code: file(variable('team', 'type = string'), group(labels('«"k8s.io/team"» = var.team'))),
      finds: [{ is: 'error' }],
    },
    'a sensitive value, which is not shown': {
      code: file(group(labels('token = sensitive(«"a b"»)'))),
      finds: [{ is: 'error', says: /^(?!.*"a b").*and this is \(sensitive\)/ }],
    },
    "a root variable's default": {
      code: file(variable('team', 'default = «"web shop"»'), group(labels('team = var.team'))),
      finds: [{ is: 'warning', says: 'may fail' }],
    },
    'an edit of a live group': {
      baseline: file(group(labels('team = "shop"'))),
      code: file(group(labels('team = «"web shop"»'))),
      finds: [{ is: 'error', says: 'fails at this update' }],
    },
    'labels that are ignored': {
      code: file(group(labels('team = «""»'), lifecycle('ignore_changes = [labels]'))),
      finds: [{ is: 'warning', says: 'A live group is spared' }],
    },
    'in the EKS module': {
      code: file(eksApps('21.2.0', '"1.33"', labels(`«${NODE_ROLE}» = "true"`))),
      finds: [{ is: 'error' }],
    },
    "in Cloud Posse's module": {
      code: file(cloudPosseCall('cluster_name = "shop"', 'kubernetes_labels = { team = «"web shop"» }')),
      finds: [{ is: 'error' }],
    },
    "a taint's key": {
      code: file(group(block('taint', 'key = «"gpu=true"»', 'effect = "NO_SCHEDULE"'))),
      finds: [{ is: 'error', says: 'refuses the taint "gpu=true"' }],
    },
  },
  quiet: {
    "the domains that are a kubelet's, or nobody's": file(
      group(
        labels(
          '"node.kubernetes.io/lifecycle" = "spot"',
          '"topology.kubernetes.io/zone" = "eu-west-1a"',
          '"k8s.amazonaws.com/accelerator" = "nvidia"',
          '"cluster.x-k8s.io/role" = "worker"',
        ),
      ),
    ),
    'values that are converted, null, or as long as may be': file(
      group(labels('spot = true', 'rank = 1', 'team = null', `long = "${'v'.repeat(63)}"`)),
    ),
    'a value that is not known': file(variable('team', 'type = string'), group(labels('team = var.team'))),
    "a node role with an image of the template's": file(
      template('image_id = "ami-0a"'),
      group(labels(`${NODE_ROLE} = "true"`), attached()),
    ),
    'a node role as a taint with no value': file(group(block('taint', `key = ${NODE_ROLE}`, 'value = ""'))),
    'a taint that is switched off': file(group(dynamic('taint', '[]', 'key = "gpu=true"'))),
  },
} satisfies RuleTable;
