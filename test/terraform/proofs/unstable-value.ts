import { attach, block, config, group, ignoring, instanceTags, resource, template, variable } from '../support/hcl';
import { eksModule } from '../support/public-modules';
import { manual, review, ruleProofs, safe, type Example, type Fault } from '../support/rule-proofs';
import { diffOnEveryPlan, replacedOnEveryApply } from '../support/symptoms';

const NOW = 'formatdate("YYYYMMDDhhmmss", timestamp())';
const IGNORE = [review('ignore-unstable-value')];

const RENAME = [review('use-name-prefix'), ...IGNORE];

const replaces = (title: string, text: string, fixes = IGNORE, severity: Fault['severity'] = 'error'): Fault => ({
  title,
  text,
  severity,
  fixes,
  symptom: replacedOnEveryApply,
});
const updates = (title: string, text: string, fixes = IGNORE): Fault => ({
  title,
  text,
  severity: 'warning',
  fixes,
  symptom: diffOnEveryPlan,
});
const quiet = (title: string, text: string): Example => ({ title, text, symptom: replacedOnEveryApply });

const DELETE_PLACEMENT = [safe('delete-empty-placement')];
const placed = (...lines: string[]) => config(template('nodes', block('placement', ...lines)), group(attach('nodes')));

const STAMPED = 'user_data = base64encode("Content-Type: multipart/mixed; boundary=${timestamp()}")';

const faults = [
  replaces('timestamp() in the name', group(`node_group_name = "w-\${${NOW}}"`), RENAME),
  replaces('uuid() in the prefix', group('node_group_name_prefix = substr(uuid(), 0, 8)'), RENAME),
  replaces(
    'plantimestamp() in the name',
    group(`node_group_name = "w-\${${NOW.replace('time', 'plantime')}}"`),
    RENAME,
  ),
  replaces(
    'timestamp() in a keeper',
    config(
      resource('random_pet', 'name', 'keepers = { at = timestamp() }'),
      group('node_group_name = "w-${random_pet.name.id}"'),
    ),
    RENAME,
  ),
  replaces(
    "uuid() in the template's name",
    config(template('nodes', 'name = "<id>-${uuid()}"'), group(attach('nodes'))),
  ),
  replaces('instance_types = []', group('instance_types = []'), [safe('delete-empty-instance-types')]),
  replaces(
    'an empty list from a variable',
    config(variable('types', 'default = []'), group('instance_types = var.types')),
    [safe('delete-empty-instance-types')],
    'warning',
  ),
  updates('timestamp() in a tag', group('tags = { team = "shop", at = timestamp() }')),
  updates('uuid() in a label', group('labels = { run = uuid() }')),
  updates("timestamp() in the template's user data", config(template('nodes', STAMPED), group(attach('nodes'))), [
    manual('ignore-unstable-value'),
  ]),
  updates(
    "timestamp() in the template's tags",
    config(template('nodes', 'tags = { at = timestamp() }'), group(attach('nodes'))),
  ),
  updates(
    "timestamp() in the instances' tags",
    config(template('nodes', instanceTags('${timestamp()}')), group(attach('nodes'))),
  ),
  updates('an empty placement', placed(), DELETE_PLACEMENT),
  updates('a placement of nulls and empty text', placed('tenancy = null', 'group_name = ""'), []),
  updates('a placement whose only number is 0', placed('partition_number = 0'), []),
  ...['18.2.4', '21.19.0'].map((version) => ({
    ...updates(`an empty placement in ${version}`, eksModule(version, ['placement = {}']), DELETE_PLACEMENT),
    aws: 6,
  })),
];

const nearMisses = [
  quiet('a placement with a tenancy', placed('tenancy = "default"')),
  quiet(
    'an ignored placement',
    config(template('nodes', block('placement'), ignoring('placement')), group(attach('nodes'))),
  ),
  { ...quiet('an empty placement in v20', eksModule('20.37.2', ['placement = {}'])), aws: 6 },
  quiet(
    'instance_types = [] beside a template that has the type',
    config(template('nodes', 'instance_type = "m5.large"'), group('instance_types = []', attach('nodes'))),
  ),
  quiet('uuidv5()', group('node_group_name = "w-${uuidv5("dns", "shop.example")}"')),
  quiet('an ignored name', group(`node_group_name = "w-\${${NOW}}"`, ignoring('node_group_name'))),
  quiet('one ignored tag', group('tags = { team = "shop", at = timestamp() }', ignoring('tags["at"]'))),
  quiet('ignored user data', config(template('nodes', STAMPED, ignoring('user_data')), group(attach('nodes')))),
];

export const unstableValue = ruleProofs('unstable-value', faults, nearMisses);
