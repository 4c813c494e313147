import { attach, config, group, ignoring, resource, template } from '../support/hcl';
import { review, ruleProofs, safe, type Example, type Fault } from '../support/rule-proofs';
import { diffOnEveryPlan, replacedOnEveryApply } from '../support/symptoms';

const NOW = 'formatdate("YYYYMMDDhhmmss", timestamp())';
const IGNORE = [review('ignore-unstable-value')];

const replaces = (title: string, text: string, fixes = IGNORE): Fault => ({
  title,
  text,
  severity: 'error',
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

const faults = [
  replaces('timestamp() in the name', group(`node_group_name = "w-\${${NOW}}"`), [review('use-name-prefix')]),
  replaces('uuid() in the prefix', group('node_group_name_prefix = substr(uuid(), 0, 8)'), [review('use-name-prefix')]),
  replaces('plantimestamp() in the name', group(`node_group_name = "w-\${${NOW.replace('time', 'plantime')}}"`), [
    review('use-name-prefix'),
  ]),
  replaces(
    'timestamp() in a keeper',
    config(
      resource('random_pet', 'name', 'keepers = { at = timestamp() }'),
      group('node_group_name = "w-${random_pet.name.id}"'),
    ),
  ),
  replaces(
    "uuid() in the template's name",
    config(template('nodes', 'name = "<id>-${uuid()}"'), group(attach('nodes'))),
  ),
  replaces('instance_types = []', group('instance_types = []'), [safe('delete-empty-instance-types')]),
  updates('timestamp() in a tag', group('tags = { team = "shop", at = timestamp() }')),
  updates('uuid() in a label', group('labels = { run = uuid() }')),
  updates(
    "timestamp() in the template's user data",
    config(template('nodes', 'user_data = base64encode(timestamp())'), group(attach('nodes'))),
  ),
  updates(
    "timestamp() in the template's tags",
    config(template('nodes', 'tags = { at = timestamp() }'), group(attach('nodes'))),
  ),
];

const nearMisses = [
  quiet('uuidv5()', group('node_group_name = "w-${uuidv5("dns", "shop.example")}"')),
  quiet('an ignored name', group(`node_group_name = "w-\${${NOW}}"`, ignoring('node_group_name'))),
  quiet('one ignored tag', group('tags = { team = "shop", at = timestamp() }', ignoring('tags["at"]'))),
  quiet(
    'a template that the group does not follow',
    config(template('nodes', 'user_data = base64encode(timestamp())'), group(attach('nodes', '1'))),
  ),
];

export const unstableValue = ruleProofs('unstable-value', faults, nearMisses);
