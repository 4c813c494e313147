// Pieces of fixtures. A node group's required arguments are left out wherever they play no part.

export function block(header: string, ...lines: string[]): string {
  const body = lines.flatMap((line) => line.split('\n')).map((line) => line && `  ${line}`);
  return body.length > 0 ? [`${header} {`, ...body, '}'].join('\n') : `${header} {}`;
}

export const file = (...blocks: string[]) => `${blocks.join('\n\n')}\n`;
export const resource = (type: string, name: string, ...lines: string[]) =>
  block(`resource "${type}" "${name}"`, ...lines);
export const namedGroup = (name: string, ...lines: string[]) =>
  resource('aws_eks_node_group', name, 'cluster_name = "shop"', ...lines);
export const group = (...lines: string[]) => namedGroup('workers', ...lines);
export const variable = (name: string, ...lines: string[]) => block(`variable "${name}"`, ...lines);
export const dynamic = (type: string, forEach: string, ...lines: string[]) =>
  block(
    type.startsWith('«') ? `«dynamic "${type.slice(1, -1)}"»` : `dynamic "${type}"`,
    `for_each = ${forEach}`,
    block('content', ...lines),
  );
export const template = (...lines: string[]) => resource('aws_launch_template', 'nodes', ...lines);
export const attached = (
  version = 'aws_launch_template.nodes.latest_version',
  by = 'id = aws_launch_template.nodes.id',
) => block('launch_template', by, `version = ${version}`);
export const lifecycle = (...lines: string[]) => block('lifecycle', ...lines);
export const CREATE_FIRST = lifecycle('create_before_destroy = true');
export const localCall = (name: string, ...lines: string[]) =>
  block(`module "${name}"`, 'source = "./nodes"', ...lines);
export const IN_MODULE = '//- nodes/main.tf';
export const eksCall = (version: string, ...lines: string[]) =>
  block('module "eks"', 'source = "terraform-aws-modules/eks/aws"', `version = "${version}"`, ...lines);

/** A module as `terraform init` leaves it. The blocks that follow are its text. */
export const INSTALLED = [
  '//- .terraform/modules/modules.json',
  JSON.stringify({
    Modules: [
      {
        Key: 'nodes',
        Source: 'registry.terraform.io/acme/nodes/aws',
        Version: '1.0.0',
        Dir: '.terraform/modules/nodes',
      },
    ],
  }),
  '//- .terraform/modules/nodes/main.tf',
].join('\n');
export const INSTALLED_SOURCE = 'source = "acme/nodes/aws"';

export const cluster = (version: string, ...lines: string[]) =>
  resource('aws_eks_cluster', 'shop', 'name = "shop"', `version = ${version}`, ...lines);
export const sizes = (min: number | string, desired: number | string, max: number | string) =>
  block('scaling_config', `min_size = ${min}`, `desired_size = ${desired}`, `max_size = ${max}`);
export const IGNORES_DESIRED = lifecycle('ignore_changes = [scaling_config[0].desired_size]');
/** The EKS module from v18, with one group, "apps". */
export const eksApps = (version: string, kubernetes: string, ...lines: string[]) =>
  eksCall(
    version,
    `${parseInt(version) < 21 ? 'cluster_name' : 'name'} = "shop"`,
    `${parseInt(version) < 21 ? 'cluster_version' : 'kubernetes_version'} = ${kubernetes}`,
    block('eks_managed_node_groups =', block('apps =', ...lines)),
  );
export const cloudPosseCall = (...lines: string[]) =>
  block('module "nodes"', 'source = "cloudposse/eks-node-group/aws"', 'version = "3.3.0"', 'name = "apps"', ...lines);

export const OWNED = block(
  'tag',
  'key = "kubernetes.io/cluster/shop"',
  'value = "owned"',
  'propagate_at_launch = true',
);
export const refresh = (...lines: string[]) => block('instance_refresh', 'strategy = "Rolling"', ...lines);
export const autoscaling = (...lines: string[]) => resource('aws_autoscaling_group', 'own', ...lines);
export const selfManaged = (...lines: string[]) => autoscaling(...lines, OWNED);
export const mixed = (version: string, ...lines: string[]) =>
  block(
    'mixed_instances_policy',
    block(
      'launch_template',
      block(
        'launch_template_specification',
        'launch_template_id = aws_launch_template.nodes.id',
        `version = ${version}`,
      ),
      ...lines,
    ),
  );

export const moved = (from: string, to: string) => block('moved', `from = ${from}`, `to = ${to}`);
