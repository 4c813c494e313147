// The rules about the public modules' inputs. Terraform runs our descriptions of them (see described-modules.ts).
import { config, resource, ROLE } from '../support/hcl';
import { eksModule, nodeGroupModule } from '../support/public-modules';
import { review, ruleProofs, safe, type Fault } from '../support/rule-proofs';
import type { TextEdit } from '../support/site';
import { attachmentsReplacedBy, untouchedBy } from '../support/symptoms';

const NETWORK = resource('terraform_data', 'network', 'input = "first"');
const WAITING = 'depends_on = [terraform_data.network]';
const waiting = { symptom: attachmentsReplacedBy(['"first"', '"second"']), aws: 6 };
const waitingFault = { ...waiting, severity: 'warning', fixes: [] } as const;

export const moduleDependsOn = ruleProofs(
  'module-depends-on',
  [
    { ...waitingFault, title: 'the root module', text: config(NETWORK, eksModule('20.37.2', [], [WAITING])) },
    { ...waitingFault, title: 'the submodule', text: config(NETWORK, nodeGroupModule('21.19.0', WAITING)) },
  ],
  [
    { ...waiting, title: 'no depends_on', text: config(NETWORK, nodeGroupModule('20.37.2')) },
    {
      ...waiting,
      title: "a role of the caller's",
      text: config(NETWORK, nodeGroupModule('20.37.2', WAITING, 'create_iam_role = false', `iam_role_arn = "${ROLE}"`)),
    },
    {
      ...waiting,
      title: 'a given partition',
      text: config(NETWORK, nodeGroupModule('21.19.0', WAITING, 'partition = "aws"')),
    },
  ],
);

const DISK = 'disk_size = 50';
const GROW: TextEdit = [DISK, 'disk_size = 80'];
const ignored = (title: string, text: string, edit: TextEdit, fixes: Fault['fixes']): Fault => ({
  title,
  text,
  symptom: untouchedBy(edit),
  severity: 'info',
  fixes,
  aws: 6,
});

export const ignoredInput = ruleProofs(
  'ignored-input',
  [
    ignored('disk_size beside the template', eksModule('20.37.2', [DISK]), GROW, []),
    ignored(
      'a role beside create_iam_role',
      nodeGroupModule('21.19.0', `iam_role_arn = "${ROLE}"`),
      ['role/nodes', 'role/other'],
      [],
    ),
    ignored('subnet_ids in v17', eksModule('17.24.0', ['subnet_ids = ["subnet-x"]']), ['subnet-x', 'subnet-y'], []),
  ],
  [
    {
      title: 'disk_size with no template',
      text: eksModule('20.37.2', [DISK, 'use_custom_launch_template = false']),
      symptom: untouchedBy(GROW),
      aws: 6,
    },
    {
      title: 'subnets in v17',
      text: eksModule('17.24.0', ['subnets = ["subnet-x"]']),
      symptom: untouchedBy(['subnet-x', 'subnet-y']),
      aws: 6,
    },
  ],
);
