// One root in which every way that a value can reach a group has a few spellings. `‹a¦b¦c›` is a place with three.

const ENTRY_INPUTS = `‹¦disk_size = 50¦instance_type = "m5.large"¦use_name_prefix = false¦create = var.on¦create = false¦remote_access = {}¦launch_template_version = "$Latest"¦labels = {›`;

const FILES: Record<string, string> = {
  'main.tf': `‹¦# a comment¦locals {›
provider "aws" {
  region = ‹"eu-west-1"¦"eu-west-2"¦var.region›
  default_tags {
    tags = { team = ‹"a"¦"b"› }
  }
}
variable "region" { default = "eu-west-1" }
variable "on" { default = ‹true¦false› }
variable "size" {
  type    = ‹string¦any›
  default = ‹"m5.large"¦"m6i.large"›
  ‹¦sensitive = true›
}
variable "key" {
  ‹¦¦default = null¦default = "ops"¦nullable = false›
  ‹¦validation {\n condition = var.key != ""\n error_message = "no"\n}›
}
variable "open" {}
variable "pools" { default = {} }
locals {
  size    = ‹var.size¦"c5.large"¦upper(var.size)¦var.missing›
  version = ‹"$Latest"¦"3"¦"$Default"›
  stamp   = ‹"now"¦timestamp()¦terraform.workspace¦path.module›
  pools = {
    a = { types = [‹"t3.small"¦"t3.large"¦local.size›], key = ‹null¦"ops"¦var.key›, disk = ‹20¦30› }
    ‹b¦c› = { types = ‹["t3.small"]¦[]›, key = "ops", disk = 20‹¦, extra = 1› }
    f = var.open ? { types = [‹"t3.small"¦"t3.large"›], key = "ops", disk = 20 } : { types = ["t3.nano"], key = ‹"ops"¦null›, disk = 20 }
    ‹¦d = { types = ["t3.small"], key = null, disk = 20 }›
  }
}
resource "aws_eks_cluster" "main" {
  name     = ‹"main"¦"main"¦"other"›
  role_arn = "arn:aws:iam::111122223333:role/cluster"
  ‹¦tags = { a = "b" }›
}
resource "aws_subnet" "private" {
  ‹count = 2¦count = 2¦count = 1›
  cidr_block = "10.0.\${count.index}.0/‹24¦24¦25›"
}
resource "aws_iam_role" "nodes" {
  name = "nodes"
  ‹¦description = "nodes"›
}
data "aws_iam_role" "nodes" {
  name = ‹"nodes"¦"nodes"¦aws_iam_role.nodes.name›
  ‹¦depends_on = [aws_eks_cluster.main]¦depends_on = [module.pool]¦depends_on = [module.network]›
}
module "network" {
  source = "acme/network/aws"
  cidr   = ‹"10.0.0.0/16"¦"10.1.0.0/16"›
  ‹¦name = null›
}
‹¦resource "aws_autoscaling_group_tag" "t" {\n tag {\n key = "k8s.io/cluster-autoscaler/enabled"\n}\n}›
‹¦resource "aws_sqs_queue" "after" {\n name = aws_eks_node_group.one.id\n lifecycle {\n create_before_destroy = true\n}\n}›
`,
  'groups.tf': `resource "aws_launch_template" "each" {
  for_each = local.pools
  name     = "‹lt¦lt¦other›-\${each.key}"
  user_data = ‹filebase64("\${path.module}/boot.sh")¦null¦base64encode(local.stamp)›
  block_device_mappings {
    ebs {
      volume_size = each.value‹.disk¦["disk"]›
    }
  }
}
resource "aws_eks_node_group" "each" {
  for_each               = ‹local.pools¦local.pools¦merge(local.pools, var.pools)›
  cluster_name           = aws_eks_cluster.main.name
  node_group_name_prefix = "\${each.key}-"
  node_role_arn          = ‹data.aws_iam_role.nodes.arn¦aws_iam_role.nodes.arn›
  subnet_ids             = aws_subnet.private[*].id
  instance_types         = ‹each.value.types¦lookup(each.value, "types", null)›
  labels                 = ‹{}¦{ keys = join(",", keys(each.value)) }¦{ all = jsonencode(each.value) }›
  launch_template {
    ‹id = aws_launch_template.each[each.key].id¦name = "lt-\${each.key}"›
    version = ‹aws_launch_template.each[each.key].latest_version¦local.version›
  }
  scaling_config {
    desired_size = ‹1¦2›
    min_size     = 1
    max_size     = 3
  }
  ‹¦lifecycle {\n ignore_changes = [instance_types, scaling_config[0].desired_size]\n}›
}
resource "random_pet" "one" {
  keepers = { size = ‹local.size¦"fixed"› }
}
resource "aws_eks_node_group" "‹one¦one¦one¦renamed›" {
  ‹¦¦count = 1¦count = var.on ? 1 : 0›
  cluster_name    = "main"
  node_group_name = ‹"one"¦"one-\${random_pet.one.id}"›
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ‹["subnet-1"]¦module.network.subnets›
  instance_types  = [local.size]
  ‹¦disk_size = 40¦tags = { at = local.stamp }¦capacity_type =›
  ‹¦remote_access {\n ec2_ssh_key = var.key\n}¦dynamic "remote_access" {\n for_each = var.key == null ? [] : [1]\n content {\n ec2_ssh_key = var.key\n}\n}›
  ‹¦lifecycle {\n create_before_destroy = true\n}¦lifecycle {\n replace_triggered_by = [aws_iam_role.nodes]\n}›
}
‹¦¦moved {\n from = aws_eks_node_group.one\n to = aws_eks_node_group.renamed\n}¦moved {\n from = module.pool["b"]\n to = module.pool["c"]\n}›
module "pool" {
  source   = ‹"./pool"¦"./pool"¦"./pool"¦"./missing"›
  for_each = local.pools
  key      = each.value.key
  ‹¦types = each.value.types›
  ‹¦depends_on = [aws_subnet.private]›
}
`,
  'pool/main.tf': `variable "key" {}
variable "types" { default = [‹"t3.small"¦"t3.micro"›] }
data "aws_partition" "current" {}
resource "aws_eks_node_group" "this" {
  cluster_name   = "main"
  node_role_arn  = "arn:\${‹data.aws_partition.current.partition¦"aws"›}:iam::111122223333:role/nodes"
  subnet_ids     = ["subnet-1"]
  instance_types = var.types
  ‹¦remote_access {\n ec2_ssh_key = var.key\n}›
}
‹¦resource "aws_sqs_queue" "extra" {}›
output "id" { value = aws_eks_node_group.this.id }
`,
  'eks.tf': `module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = ‹"20.37.2"¦"20.37.2"¦"20.8.0"¦"~> 19.0"›
  cluster_name = "shop"
  subnet_ids   = ‹aws_subnet.private[*].id¦["subnet-1"]›
  ‹¦tags = { a = "b" }¦cluster_version = "1.31"¦depends_on = [aws_iam_role.nodes]¦made_up = 1›
  eks_managed_node_group_defaults = { ‹¦ami_type = "AL2_x86_64"¦disk_size = 30› }
  eks_managed_node_groups = {
    web = {
      instance_types = [‹"m5.large"¦"m6i.large"¦local.size›]
      ${ENTRY_INPUTS}
    }
    ‹jobs¦jobs¦batch› = {
      instance_types = ["m5.large"]
      ‹¦pre_bootstrap_user_data = file("boot.sh")¦user_data_template_path = "boot.sh"\n      enable_bootstrap_user_data = true\n      ami_id = "ami-1"¦labels = { a = "b" }¦key_name = var.key›
    }
    either = var.open ? { capacity_type = ‹"SPOT"¦"ON_DEMAND"› } : { capacity_type = "SPOT" }
    ‹¦spare = {}›
  }
}
`,
  'main_override.tf': '‹¦¦resource "aws_eks_node_group" "each" {\n  capacity_type = "SPOT"\n}›',
  'boot.sh': 'echo ‹one¦two›\n',
  'terraform.tfvars': '‹¦size = "r5.large"¦on = false¦size =›\n',
  'envs/dev.tfvars': 'key = ‹"ops"¦null¦""›\n',
  'envs/prod.tfvars':
    'key = "ops"\n‹¦size = "x1.large"¦pools = { e = { types = ["t3.nano"], key = null, disk = 20 } }›\n',
};

const PLACE = /‹([^‹›]*)›/g;

/** For each place, its file and how many spellings it has. */
export const PLACES = Object.entries(FILES).flatMap(([name, text]) =>
  Array.from(text.matchAll(PLACE), ([, all]) => ({ name, spellings: all!.split('¦') })),
);

/** Every way to leave the first spelling of a place. */
export const EDITS = PLACES.flatMap(({ spellings }, place) =>
  spellings.flatMap((spelling, choice) =>
    spellings.indexOf(spelling) === choice && choice > 0 ? { place, choice } : [],
  ),
);

/** The files, with one choice for each place. */
export function filesFor(choices: readonly number[]): Record<string, string> {
  let place = 0;
  const choose = (_: string, all: string) => all.split('¦')[choices[place++]!]!;
  return Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, text.replace(PLACE, choose)]));
}
