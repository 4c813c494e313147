// A data source that looks up a managed resource gives some of the same attributes.

/** For each type: the arguments by which a data source finds the object, and the attributes that mean the same on both. */
export const TWINS: ReadonlyMap<string, { readonly foundBy: readonly string[]; readonly shared: readonly string[] }> =
  new Map([
    ['aws_eks_cluster', { foundBy: ['name'], shared: ['id', 'arn', 'vpc_config'] }],
    ['aws_iam_role', { foundBy: ['name'], shared: ['id', 'arn'] }],
    ['aws_launch_template', { foundBy: ['id', 'name'], shared: ['id', 'name'] }],
    ['aws_security_group', { foundBy: ['id', 'name'], shared: ['id'] }],
  ]);
