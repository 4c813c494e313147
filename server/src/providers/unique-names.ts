import { LONGEST_NAME, longestPrefixOf, NODE_GROUP_TYPE } from './eks-node-group';

/** The argument that holds a unique name, where it is not `name`. */
const NAME_ARGUMENTS: Readonly<Record<string, string>> = {
  aws_autoscaling_schedule: 'scheduled_action_name',
  aws_cloudwatch_metric_alarm: 'alarm_name',
  aws_db_instance: 'identifier',
  aws_eks_access_entry: 'principal_arn',
  aws_eks_addon: 'addon_name',
  aws_eks_fargate_profile: 'fargate_profile_name',
  aws_eks_node_group: 'node_group_name',
  aws_key_pair: 'key_name',
  aws_lambda_function: 'function_name',
  aws_s3_bucket: 'bucket',
};

export function nameArgumentOf(type: string): string {
  return (Object.hasOwn(NAME_ARGUMENTS, type) && NAME_ARGUMENTS[type]) || 'name';
}

/** Those that give it its own name, or the start of one. */
export function nameArgumentsOf(type: string): readonly [name: string, prefix: string] {
  return [nameArgumentOf(type), `${nameArgumentOf(type)}_prefix`];
}

/** Stands for the account, which no argument of a resource names. */
export const PROVIDER_ARGUMENT = 'provider';

/** A name has to be unique only within these, where a type has them. */
export const SCOPE_ARGUMENTS: readonly string[] = [
  'cluster_name',
  'role',
  'autoscaling_group_name',
  'vpc_id',
  'region',
  PROVIDER_ARGUMENT,
];

/** No two resources of a type can agree in all of these. */
export function identityArgumentsOf(type: string): string[] {
  return [nameArgumentOf(type), ...SCOPE_ARGUMENTS];
}

/** For what comes with a node group, and is given a name by the provider if it has none. */
const LONGEST_NAMES: ReadonlyMap<string, number> = new Map([
  [NODE_GROUP_TYPE, LONGEST_NAME],
  ['aws_iam_instance_profile', 128],
  ['aws_iam_policy', 128],
  ['aws_iam_role', 64],
  ['aws_launch_template', 125],
  ['aws_security_group', 255],
]);

export function longestNamesOf(type: string): { readonly name: number; readonly prefix: number } | undefined {
  const name = LONGEST_NAMES.get(type);
  return name === undefined ? undefined : { name, prefix: longestPrefixOf(name) };
}
