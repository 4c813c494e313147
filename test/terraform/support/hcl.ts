// Builds the small configurations that proofs run. `<id>` stands for the deployment's id, which keeps names apart.

export type Lines = (string | false | undefined)[];

export const ROLE = 'arn:aws:iam::111122223333:role/nodes';
export const CREATE_FIRST = block('lifecycle', 'create_before_destroy = true');
export const WORKERS = 'aws_eks_node_group.workers';

export function block(header: string, ...lines: Lines): string {
  const body = lines.flatMap((line) => (line ? line.trimEnd().split('\n') : []));
  return `${header} {\n${body.map((line) => `  ${line}\n`).join('')}}\n`;
}

export const resource = (type: string, label: string, ...lines: Lines) =>
  block(`resource "${type}" "${label}"`, ...lines);
export const data = (type: string, label: string, ...lines: Lines) => block(`data "${type}" "${label}"`, ...lines);
export const variable = (name: string, ...lines: Lines) => block(`variable "${name}"`, ...lines);
export const output = (name: string, value: string) => block(`output "${name}"`, `value = ${value}`);
export const call = (name: string, source: string, ...lines: Lines) =>
  block(`module "${name}"`, `source = "${source}"`, ...lines);
export const moved = (from: string, to: string) => block('moved', `from = ${from}`, `to = ${to}`);
export const ignoring = (...paths: string[]) => block('lifecycle', `ignore_changes = [${paths.join(', ')}]`);
export const config = (...blocks: Lines) => blocks.filter(Boolean).join('\n');

export function scaling({ min = 1, desired = 2, max = 4 } = {}): string {
  return block('scaling_config', `min_size = ${min}`, `desired_size = ${desired}`, `max_size = ${max}`);
}

/** The lines, after each default whose argument or block they do not set. */
export function withDefaults(defaults: string[], lines: Lines): Lines {
  const nameOf = (line: string) => /^\w+/.exec(line)?.[0];
  return [...defaults.filter((each) => !lines.some((line) => line && nameOf(line) === nameOf(each))), ...lines];
}

export function namedGroup(label: string, ...lines: Lines): string {
  const required = [
    'cluster_name = "<id>"',
    `node_role_arn = "${ROLE}"`,
    'subnet_ids = ["subnet-a", "subnet-b"]',
    scaling(),
  ];
  return resource('aws_eks_node_group', label, ...withDefaults(required, lines));
}

export const group = (...lines: Lines) => namedGroup('workers', ...lines);

export const template = (label: string, ...lines: Lines) =>
  resource('aws_launch_template', label, ...withDefaults([`name = "<id>-${label}"`], lines));

/** The block that attaches `template(label)` to a group. */
export function attach(label: string, version = `aws_launch_template.${label}.latest_version`): string {
  return block('launch_template', `id = aws_launch_template.${label}.id`, `version = ${version}`);
}

export function cluster(label: string, ...lines: Lines): string {
  const required = [
    'name = "<id>"',
    `role_arn = "${ROLE}"`,
    block('vpc_config', 'subnet_ids = ["subnet-a", "subnet-b"]'),
  ];
  return resource('aws_eks_cluster', label, ...withDefaults(required, lines));
}

export function role(label: string, ...lines: Lines): string {
  const trust = 'assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [] })';
  return resource('aws_iam_role', label, ...withDefaults([`name = "<id>-${label}"`, trust], lines));
}

export const keyPair = (label: string) =>
  resource('aws_key_pair', label, `key_name = "<id>-${label}"`, 'public_key = "ssh-ed25519 AAAA"');

export const disk = (size: number) =>
  block('block_device_mappings', 'device_name = "/dev/xvda"', block('ebs', `volume_size = ${size}`));

export const taint = (key: string, value = 'true', effect = 'NO_SCHEDULE') =>
  block('taint', `key = "${key}"`, `value = "${value}"`, `effect = "${effect}"`);

export const instanceTags = (team: string) =>
  block('tag_specifications', 'resource_type = "instance"', `tags = { team = "${team}" }`);
