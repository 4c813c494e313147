resource "aws_launch_template" "batch" {
  name_prefix = "batch-"

  metadata_options {
    http_tokens = "required"
  }
}

resource "random_pet" "batch" {
  keepers = {
    node_role_arn = var.node_role_arn
    subnet_ids    = join(",", var.subnet_ids)
    template      = aws_launch_template.batch.id
  }
}

resource "aws_eks_node_group" "batch" {
  cluster_name    = var.cluster_name
  node_group_name = "batch-${random_pet.batch.id}"
  node_role_arn   = var.node_role_arn
  subnet_ids      = var.subnet_ids
  capacity_type   = "SPOT"
  instance_types  = var.batch_instance_types

  launch_template {
    id      = aws_launch_template.batch.id
    version = "$Latest"
  }

  scaling_config {
    desired_size = 1
    min_size     = 0
    max_size     = 20
  }

  tags = {
    Team       = "data"
    DeployedAt = timestamp()
  }

  lifecycle {
    create_before_destroy = true
  }
}
