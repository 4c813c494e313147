// Where a chain ends: an argument of a group, a dynamic block, a keeper, a trigger, or the group's own template.
import type { Dice } from '../differential/dice';
import { attach, block, resource, ROLE, type Lines } from '../support/hcl';
import type { Chain } from './chain';

export interface Sink {
  readonly lines: Lines;
  /** Paths for `ignore_changes`, of which some hide the value and some do not. */
  readonly ignorable?: readonly string[];
  readonly trigger?: string;
}

type MakeSink = (chain: Chain, dice: Dice) => Sink;

const argument = (name: string, value: string, ...parts: string[]): Sink => ({
  lines: [`${name} = ${value}`],
  ignorable: [name, ...parts.map((part) => name + part)],
});

const dynamic = (name: string, over: string, ...content: string[]): Sink => ({
  lines: [block(`dynamic "${name}"`, `for_each = ${over}`, block('content', ...content))],
  ignorable: [name],
});

/** Writes a resource beside the group, and returns its address. */
function beside({ module }: Chain, type: string, ...lines: string[]): string {
  const label = module.newName('fed');
  module.add(resource(type, label, ...lines));
  return `${type}.${label}`;
}

const anyData = (chain: Chain) => chain.as('text', 'list', 'record', 'records');
/** Names and taints take only short, plain text. */
const short = (text: string) => `substr(md5(${text}), 0, 8)`;

export const SINKS: Record<string, MakeSink> = {
  'an instance type': (chain) => argument('instance_types', `[${chain.as('text')}, "m5.large"]`, '[0]', '[1]'),
  instance_types: (chain) => argument('instance_types', chain.as('list'), '[0]'),
  subnet_ids: (chain) => argument('subnet_ids', chain.as('list')),
  node_role_arn: (chain) => argument('node_role_arn', `"${ROLE}-\${${chain.as('text')}}"`),
  capacity_type: (chain) => argument('capacity_type', `${chain.as('text')} == "one" ? "SPOT" : "ON_DEMAND"`),
  node_group_name_prefix: (chain) => argument('node_group_name_prefix', short(chain.as('text'))),
  ec2_ssh_key: (chain) => ({
    lines: [block('remote_access', `ec2_ssh_key = ${chain.as('text')}`)],
    ignorable: ['remote_access', 'remote_access[0].ec2_ssh_key'],
  }),
  'a guard of remote_access': (chain) =>
    dynamic('remote_access', `${chain.as('text')} != null ? [1] : []`, 'ec2_ssh_key = "ops"'),
  'a dynamic remote_access': (chain) =>
    dynamic('remote_access', `[${chain.as('record')}]`, 'ec2_ssh_key = remote_access.value.main'),

  release_version: (chain) => argument('release_version', chain.as('text')),
  version: (chain) => argument('version', `"1.\${30 + length(${chain.as('text')}) % 4}"`),
  'user data': (chain, dice) => {
    const userData = `user_data = base64encode(${chain.as('text')})`;
    const label = beside(chain, 'aws_launch_template', 'name_prefix = "<id>-"', userData).split('.')[1]!;
    return {
      lines: [attach(label)],
      ignorable: ['launch_template', 'launch_template[0].version'],
      trigger: dice.oneIn(4) ? `aws_launch_template.${label}${dice.pick(['', '.id', '.user_data'])}` : undefined,
    };
  },

  'a label': (chain) => argument('labels', `{ fed = ${chain.as('text')}, fixed = "same" }`, '["fed"]', '["fixed"]'),
  tags: (chain) => argument('tags', chain.as('record'), '["main"]', '["side"]'),
  max_size: (chain) => ({
    lines: [block('scaling_config', 'min_size = 1', 'desired_size = 2', `max_size = 2 + length(${chain.as('list')})`)],
    ignorable: ['scaling_config[0].max_size', 'scaling_config[0].desired_size'],
  }),
  'dynamic taints': (chain) =>
    dynamic(
      'taint',
      chain.as('list'),
      'key = "k${taint.key}"',
      `value = ${short('taint.value')}`,
      'effect = "NO_SCHEDULE"',
    ),

  'a keeper': (chain, dice) => {
    const kept = dice.flip() ? `{ kept = jsonencode(${anyData(chain)}) }` : chain.as('record');
    return argument(
      'node_group_name',
      `"w-\${${beside(chain, 'random_id', 'byte_length = 8', `keepers = ${kept}`)}.hex}"`,
    );
  },
  'a trigger': (chain, dice) => {
    const line = `${dice.pick(['input', 'triggers_replace'])} = ${anyData(chain)}`;
    return { lines: [], trigger: beside(chain, 'terraform_data', line) + dice.pick(['', '', '.id', '.output']) };
  },
  'a null_resource': (chain) => ({
    lines: [],
    trigger: beside(chain, 'null_resource', `triggers = ${chain.as('record')}`),
  }),
};
