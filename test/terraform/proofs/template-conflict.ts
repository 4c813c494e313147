import { attach, block, config, disk, group, ignoring, template } from '../support/hcl';
import { nodeGroupModule } from '../support/public-modules';
import { manual, ruleProofs, type Example, type Fault } from '../support/rule-proofs';
import { failsAtCreate as symptom } from '../support/symptoms';

const KEY = block('remote_access', 'ec2_ssh_key = "ops"');
const TYPES = 'instance_types = ["m5.large"]';
const DELETE = manual('delete-conflicting-argument');
const DELETE_ACCESS = manual('delete-remote-access');
const MOVE = manual('move-to-template');
const templated = (inTemplate: string, ...inGroup: string[]) =>
  config(template('nodes', inTemplate), group(attach('nodes'), ...inGroup));

const fault = (title: string, text: string, fixes: Fault['fixes'], aws?: number): Fault => ({
  title,
  text,
  severity: 'error',
  fixes,
  symptom,
  aws,
});
const quiet = (title: string, text: string, aws?: number): Example => ({ title, text, symptom, aws });

export const templateConflict = ruleProofs(
  'launch-template-conflict',
  [
    fault('a key beside a template', templated('', KEY), [MOVE, DELETE_ACCESS]),
    fault('a disk size beside a template', templated('', 'disk_size = 50'), [DELETE]),
    fault('an ignored disk size', templated('', 'disk_size = 50', ignoring('disk_size')), [DELETE]),
    fault('an instance type in both places', templated('instance_type = "m5.large"', TYPES), [DELETE]),
    fault('security groups without a key', group(block('remote_access', 'source_security_group_ids = ["sg-a"]')), [
      DELETE_ACCESS,
    ]),
    fault(
      "a key beside the module's template",
      nodeGroupModule('20.37.2', 'remote_access = { ec2_ssh_key = "ops" }'),
      [manual('move-module-key'), manual('delete-module-remote-access')],
      6,
    ),
  ],
  [
    quiet('the key and the disk on the template', templated(config('key_name = "ops"', disk(50)), TYPES)),
    quiet('a null disk size', templated('', 'disk_size = null')),
    quiet('the instance type on the template alone', templated('instance_type = "m5.large"')),
    quiet(
      'all of them, with no template',
      group(
        TYPES,
        'disk_size = 50',
        block('remote_access', 'ec2_ssh_key = "ops"', 'source_security_group_ids = ["sg-a"]'),
      ),
    ),
    quiet('a disk size that the module drops', nodeGroupModule('20.37.2', 'disk_size = 50'), 6),
  ],
);
