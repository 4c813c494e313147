// What generated edits are made of: arguments with values, ways to name a group, and routes from a value to it.
import type { Files } from '../../../tools/lab/run-configuration';
import { block, call, config, CREATE_FIRST, output, ROLE, taint, variable } from '../support/hcl';
import type { Dice } from './dice';

export interface Argument {
  /** What `ignore_changes` calls it. */
  readonly name: string;
  /** As HCL, and as JSON too. */
  readonly values: readonly string[];
  readonly write: (expression: string) => string;
}

function argument(
  name: string,
  values: unknown[],
  write = (expression: string) => `${name} = ${expression}`,
): Argument {
  return { name, values: values.map((value) => JSON.stringify(value)), write };
}

/** Those that the server fills in when they are left out. */
export const OPTIONAL_REPLACING = {
  ami_type: argument('ami_type', ['AL2_x86_64', 'AL2_ARM_64', 'BOTTLEROCKET_x86_64']),
  capacity_type: argument('capacity_type', ['ON_DEMAND', 'SPOT']),
  disk_size: argument('disk_size', [20, 50, 100]),
  instance_types: argument('instance_types', [['t3.medium'], ['m5.large'], ['m5.large', 'm6i.large']]),
};

export const REPLACING = {
  ...OPTIONAL_REPLACING,
  node_role_arn: argument('node_role_arn', [ROLE, `${ROLE}-next`]),
  subnet_ids: argument('subnet_ids', [['subnet-a'], ['subnet-a', 'subnet-b'], ['subnet-b', 'subnet-c']]),
  ec2_ssh_key: argument('remote_access', ['ops', 'dev'], (key) => block('remote_access', `ec2_ssh_key = ${key}`)),
};

export const ARGUMENTS = {
  ...REPLACING,
  version: argument('version', ['1.32', '1.33']),
  release_version: argument('release_version', ['1.33.0-20260101', '1.33.0-20260202']),
  labels: argument('labels', [{ tier: 'web' }, { tier: 'api' }, { tier: 'web', zone: 'a' }]),
  tags: argument('tags', [{ team: 'shop' }, { team: 'payments' }]),
  max_size: argument('scaling_config', [3, 5, 9], (size) =>
    block('scaling_config', 'min_size = 1', 'desired_size = 2', `max_size = ${size}`),
  ),
  taint: argument('taint', ['gpu', 'spot'], (key) => taint('').replace('""', key)),
};

export function twoValues(dice: Dice, { values }: Argument): [string, string] {
  const [first, second] = dice.shuffle(values);
  return [first!, second!];
}

export function naming(dice: Dice, name = 'workers'): string {
  const line = dice.pick([`node_group_name = "${name}"`, `node_group_name_prefix = "${name}-"`, '']);
  return config(line, dice.flip() && CREATE_FIRST);
}

/** Writes a value somewhere, and hands `groupUsing` the expression that reads it. */
export type Route = (value: string, groupUsing: (expression: string) => string) => Files;

const beside =
  (declare: (value: string) => string, expression: string): Route =>
  (value, groupUsing) => ({ 'main.tf': groupUsing(expression), 'settings.tf': declare(value) });

const inline =
  (wrap: (value: string) => string): Route =>
  (value, groupUsing) => ({ 'main.tf': groupUsing(wrap(value)) });

/** These leave the group in the root module. */
export const ROOT_ROUTES: Record<string, Route> = {
  'a literal': inline((value) => value),
  'jsondecode()': inline((value) => `jsondecode(${JSON.stringify(value)})`),
  'a local': beside((value) => block('locals', `setting = ${value}`), 'local.setting'),
  'a chain of locals': beside(
    (value) => block('locals', `defaults = { setting = ${value} }`, 'pool = merge(local.defaults, { other = 1 })'),
    'local.pool.setting',
  ),
  'try()': beside(
    (value) => block('locals', 'pool = {}', `defaults = { setting = ${value} }`),
    'try(local.pool.setting, local.defaults.setting)',
  ),
  'a conditional': beside(
    (value) => block('locals', 'enabled = true', `setting = ${value}`),
    'local.enabled ? local.setting : null',
  ),
  'a lookup by environment': beside(
    (value) => block('locals', 'environment = "prod"', `settings = { prod = ${value}, dev = null }`),
    'lookup(local.settings, local.environment, null)',
  ),
  "a variable's default": beside((value) => variable('setting', `default = ${value}`), 'var.setting'),
  "a module's output": (value, groupUsing) => ({
    'main.tf': config(call('settings', './settings'), groupUsing('module.settings.setting')),
    'settings/main.tf': output('setting', value),
  }),
};

/** These put it in `module.nodes`. */
export const MODULE_ROUTES: Record<string, Route> = {
  "a module's argument": (value, groupUsing) => ({
    'main.tf': call('nodes', './nodes', `setting = ${value}`),
    'nodes/main.tf': config(variable('setting'), groupUsing('var.setting')),
  }),
  "a module's default": (value, groupUsing) => ({
    'main.tf': call('nodes', './nodes'),
    'nodes/main.tf': config(variable('setting', `default = ${value}`), groupUsing('var.setting')),
  }),
  'the default of optional()': (value, groupUsing) => ({
    'main.tf': call('nodes', './nodes', 'pool = {}'),
    'nodes/main.tf': config(
      variable('pool', `type = object({ setting = optional(any, ${value}) })`),
      groupUsing('var.pool.setting'),
    ),
  }),
  'the default behind a null': (value, groupUsing) => ({
    'main.tf': call('nodes', './nodes', 'setting = null'),
    'nodes/main.tf': config(variable('setting', `default = ${value}`, 'nullable = false'), groupUsing('var.setting')),
  }),
};

export const ROUTES: Record<string, Route> = {
  ...ROOT_ROUTES,
  ...MODULE_ROUTES,
  'two modules with for_each': (value, groupUsing) => ({
    'main.tf': call('cluster', './cluster', `pools = { apps = { setting = ${value} } }`),
    'cluster/main.tf': config(
      variable('pools'),
      call('pool', '../pool', 'for_each = var.pools', 'setting = each.value.setting'),
    ),
    'pool/main.tf': config(variable('setting'), groupUsing('var.setting')),
  }),
};
