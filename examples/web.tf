resource "aws_eks_node_group" "web" {
  cluster_name    = var.cluster_name
  node_group_name = "web"
  node_role_arn   = var.node_role_arn
  subnet_ids      = var.subnet_ids
  instance_types  = ["m6i.large"]

  scaling_config {
    desired_size = 3
    min_size     = 2
    max_size     = 6
  }

  remote_access {
    ec2_ssh_key = var.ssh_key
  }
}
