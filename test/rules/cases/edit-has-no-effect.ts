import type { RuleTable } from '../../support/rules';
import {
  attached,
  block,
  CREATE_FIRST,
  eksApps,
  file,
  group,
  IGNORES_DESIRED,
  lifecycle,
  mixed,
  selfManaged,
  sizes,
  template,
  variable,
} from '../hcl';

const RESTORE = ['manual restore-baseline-value' as const];
const DEFAULT_VERSION = 'aws_launch_template.nodes.default_version';
const keyed = (key: string, version: string, ...lines: string[]) =>
  file(template(`key_name = ${key}`, ...lines), group(attached(version)));
const apps = (...lines: string[]) => file(eksApps('20.37.2', '"1.33"', ...lines));
const ignoringAll = (type: string) => file(group(`instance_types = ${type}`, lifecycle('ignore_changes = all')));
const tainted = (value: string) =>
  file(
    group(
      block('taint', 'key = "one"'),
      block('taint', 'key = "two"', `value = ${value}`),
      lifecycle('ignore_changes = [taint]'),
    ),
  );
const LATEST_VERSION = 'aws_launch_template.nodes.latest_version';
const MIXED = 'mixed_instances_policy[0].launch_template[0]';
const inOverride = (key: string) =>
  file(
    template(`key_name = ${key}`),
    selfManaged(
      mixed(
        LATEST_VERSION,
        block(
          'override',
          block(
            'launch_template_specification',
            'launch_template_id = aws_launch_template.nodes.id',
            `version = ${LATEST_VERSION}`,
          ),
        ),
      ),
      lifecycle(`ignore_changes = [${MIXED}.launch_template_specification, ${MIXED}.override]`),
    ),
  );
const behindTry = (key: string) =>
  file(
    block('locals', 'pool = try({ size = 2, version = aws_launch_template.nodes.latest_version }, {})'),
    template(`key_name = ${key}`),
    group(attached(), sizes(1, 'local.pool.size', 5), IGNORES_DESIRED),
  );

export default {
  rule: 'edit-has-no-effect',
  faulty: {
    'an ignored desired size': {
      baseline: file(group(sizes(1, 1, 5), IGNORES_DESIRED)),
      code: file(group(sizes(1, '«3»', 5), IGNORES_DESIRED)),
      finds: [
        { is: 'info', certain: true, says: /desired_size does not reach "workers".*ignore_changes.*desiredSize=3/ },
      ],
    },
    'a desired size that the EKS module had by default': {
      baseline: apps('max_size = 5'),
      code: apps('max_size = 5', 'desired_size = «3»'),
      finds: [{ is: 'info', says: 'the module ignores changes to it' }],
    },
    'any other argument that is ignored': {
      baseline: ignoringAll('["m5.large"]'),
      code: ignoringAll('«["m6i.large"]»'),
      finds: [
        {
          is: 'info',
          says: 'instance_types does not reach "workers": it is under ignore_changes, so only a new group gets it.',
        },
      ],
    },
    'a template edit behind ignored versions, one of them in an override': {
      baseline: inOverride('"ops"'),
      code: inOverride('«"dev"»'),
      finds: [{ is: 'info', says: 'under ignore_changes' }],
    },
    'a template edit behind a number': {
      baseline: keyed('"ops"', '"1"'),
      code: keyed('«"dev"»', '"1"'),
      finds: [{ is: 'info', says: 'pinned to an earlier one' }],
    },
    'a template edit behind a number that a run may override': {
      baseline: file(variable('n', 'default = "1"'), keyed('"ops"', 'var.n')),
      code: file(variable('n', 'default = "1"'), keyed('«"dev"»', 'var.n')),
      finds: [{ is: 'info', certain: false, says: 'may not reach' }],
    },
    'a template edit behind a default that does not move': {
      baseline: keyed('"ops"', DEFAULT_VERSION),
      code: keyed('«"dev"»', DEFAULT_VERSION),
      finds: [{ is: 'info' }],
    },
    'the same in the EKS module': {
      baseline: apps('launch_template_version = "1"', 'key_name = "ops"'),
      code: apps('launch_template_version = "1"', 'key_name = «"dev"»'),
      finds: [{ is: 'info' }],
    },

    'nothing where the number is raised too': {
      baseline: keyed('"ops"', '"1"'),
      code: keyed('"dev"', '«"2"»'),
      finds: [{ is: 'info', rule: 'edit-rolls-nodes', fixes: RESTORE }],
    },
    'nothing where the default moves': {
      baseline: keyed('"ops"', DEFAULT_VERSION, 'update_default_version = true'),
      code: keyed('«"dev"»', DEFAULT_VERSION, 'update_default_version = true'),
      finds: [{ is: 'info', rule: 'edit-rolls-nodes', fixes: RESTORE }],
    },
    "nothing for a template's own tags, which make no version": {
      baseline: keyed('"ops"', '"1"', 'tags = { team = "a" }'),
      code: keyed('"ops"', '"1"', 'tags = { team = "b" }'),
      finds: [],
    },
    'nothing for a size that the replacement gets': {
      baseline: apps('desired_size = 1', 'capacity_type = "SPOT"'),
      code: apps('desired_size = 2', 'capacity_type = «"ON_DEMAND"»'),
      finds: [{ is: 'warning', rule: 'edit-replaces-group', fixes: RESTORE }],
    },
    'one of two ignored blocks': {
      baseline: tainted('"a"'),
      code: tainted('«"b"»'),
      finds: [{ is: 'info', says: 'taint.value does not reach' }],
    },
    'an ignored version that becomes an alias': {
      baseline: file(template(), group(attached('"1"'), lifecycle('ignore_changes = [launch_template]'))),
      code: file(template(), group(attached('«"$Latest"»'), lifecycle('ignore_changes = [launch_template]'))),
      finds: [{ is: 'info', says: 'launch_template.version does not reach' }],
    },
    'nothing for an ignored size that is only unknown in the plan': {
      baseline: behindTry('"ops"'),
      code: behindTry('«"dev"»'),
      finds: [{ is: 'info', rule: 'edit-rolls-nodes', fixes: RESTORE }],
    },
    'nothing for the same size as a text': {
      baseline: file(group(sizes(1, 2, 5), IGNORES_DESIRED)),
      code: file(group(sizes(1, '"2.0"', 5), IGNORES_DESIRED)),
      finds: [],
    },
    'nothing for the same size in other words': {
      baseline: file(group(sizes(1, 2, 5), IGNORES_DESIRED)),
      code: file(group(sizes(1, '1 + 1', 5), IGNORES_DESIRED)),
      finds: [],
    },
  },
  quiet: { 'a group with no baseline': file(template(), group(attached('"1"'), CREATE_FIRST)) },
} satisfies RuleTable;
