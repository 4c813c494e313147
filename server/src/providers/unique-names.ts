/** The argument that holds a unique name, where it is not `name`. */
const NAME_ARGUMENTS: Readonly<Record<string, string>> = {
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
