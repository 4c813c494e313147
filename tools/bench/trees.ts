// Generated Terraform of a chosen size, in the shapes that real roots have.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface RootShape {
  /** At least this many, made up with resources that no group reads. */
  readonly lines: number;
  /** Each with its own variable, launch template and role. */
  readonly groups: number;
  /** Calls of a local module that holds one group. */
  readonly calls?: number;
  /** Entries in one call of terraform-aws-modules/eks. */
  readonly moduleEntries?: number;
  /** With these, each has a var file that holds the entries. */
  readonly environments?: number;
  /** Which groups have a finding with a safe fix: one in ten by default. */
  readonly faultEvery?: number;
}

export type Files = Map<string, string>;

/** The files that the benchmark edits, and the text in them that each edit replaces. */
export const EDITED_FILE = 'groups-0.tf';
export const EDITED_VAR_FILE = 'envs/env-0.tfvars';
export const EDITED_TEXT = '"m5.large"';

const GROUPS_PER_FILE = 10;
const SERVICES_PER_FILE = 12;

function times(count: number, text: (index: number) => string, first = 0): string {
  return Array.from({ length: count }, (_, index) => text(first + index)).join('\n');
}

export function linesIn(files: Files): number {
  return [...files.values()].reduce((sum, text) => sum + text.split('\n').length - 1, 0);
}

const CLUSTER = `variable "environment" {
  type    = string
  default = "prod"
}

locals {
  name  = "shop-\${var.environment}"
  zones = ["a", "b", "c"]
  tags  = { team = "platform", environment = var.environment }
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = local.tags
}

resource "aws_subnet" "private" {
  for_each          = { for index, zone in local.zones : zone => index }
  vpc_id            = aws_vpc.main.id
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 4, each.value)
  availability_zone = "us-east-1\${each.key}"
}

resource "aws_eks_cluster" "main" {
  name     = local.name
  role_arn = "arn:aws:iam::111122223333:role/cluster"

  vpc_config {
    subnet_ids = [for subnet in aws_subnet.private : subnet.id]
  }
}
`;

// tflint publishes diagnostics only for a file that has some, hence the variable that nothing uses.
const group = (index: number, faultEvery: number): string => `variable "unused_${index}" {
  type    = string
  default = null
}

variable "pool_${index}" {
  type    = object({ size = number, disk = optional(number, 50) })
  default = { size = 2 }
}

resource "aws_iam_role" "pool_${index}" {
  name_prefix        = "pool-${index}-"
  assume_role_policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "sts:AssumeRole" }] })
}

resource "aws_launch_template" "pool_${index}" {
  name_prefix = "\${local.name}-${index}-"

  block_device_mappings {
    device_name = "/dev/xvda"
    ebs {
      volume_size = var.pool_${index}.disk
    }
  }
}

resource "aws_eks_node_group" "pool_${index}" {
  cluster_name           = aws_eks_cluster.main.name
  node_group_name_prefix = "pool-${index}-"
  node_role_arn          = aws_iam_role.pool_${index}.arn
  subnet_ids             = [for subnet in aws_subnet.private : subnet.id]
  instance_types         = [${EDITED_TEXT}]
  tags                   = merge(local.tags, { pool = "${index}" })

  launch_template {
    id      = aws_launch_template.pool_${index}.id
    version = ${(index + 1) % faultEvery === 0 ? '"$Latest"' : `aws_launch_template.pool_${index}.latest_version`}
  }

  scaling_config {
    desired_size = var.pool_${index}.size
    min_size     = 1
    max_size     = var.pool_${index}.size * 3
  }

  lifecycle {
    create_before_destroy = true
  }
}
`;

const service = (index: number): string => `variable "service_${index}" {
  description = "How long the queue of service ${index} keeps a message."
  type        = number
  default     = 3600
}

resource "aws_sqs_queue" "service_${index}" {
  name                      = "\${local.name}-service-${index}"
  message_retention_seconds = var.service_${index}
  tags                      = merge(local.tags, { service = "${index}" })
}

resource "aws_security_group" "service_${index}" {
  name_prefix = "service-${index}-"
  vpc_id      = aws_vpc.main.id

  dynamic "ingress" {
    for_each = [80, 443]
    content {
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      cidr_blocks = [aws_vpc.main.cidr_block]
    }
  }
}

output "service_${index}" {
  description = "Where service ${index} takes its work from."
  value       = var.environment == "prod" ? aws_sqs_queue.service_${index}.url : null
}
`;

const call = (index: number): string => `module "pool_${index}" {
  source  = "./modules/pool"
  cluster = aws_eks_cluster.main.name
  name    = "called-${index}"
  subnets = [for subnet in aws_subnet.private : subnet.id]
}
`;

const POOL_MODULE = `${['cluster', 'name', 'subnets'].map((name) => `variable "${name}" {}\n`).join('\n')}
resource "aws_eks_node_group" "this" {
  cluster_name           = var.cluster
  node_group_name_prefix = "\${var.name}-"
  node_role_arn          = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids             = var.subnets

  scaling_config {
    desired_size = 1
    min_size     = 1
    max_size     = 3
  }
}
`;

const entryMap = (entries: number, indent: string): string =>
  `{\n${times(entries, (index) => `  pool_${index} = {\n    instance_types = [${EDITED_TEXT}]\n    labels         = { pool = "${index}" }\n  }`)}\n}`.replaceAll(
    '\n',
    `\n${indent}`,
  );

const eksCall = (entries: string): string => `variable "unused" {
  type = string
}

module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "20.37.2"

  cluster_name = "shop"
  subnet_ids   = [for subnet in aws_subnet.private : subnet.id]

  eks_managed_node_groups = ${entries}
}
`;

export function generateRoot(shape: RootShape): Files {
  const { lines, groups, calls = 0, moduleEntries = 0, environments = 0, faultEvery = 10 } = shape;
  const files: Files = new Map([['main.tf', CLUSTER]]);
  for (let first = 0; first < groups; first += GROUPS_PER_FILE) {
    files.set(
      `groups-${first / GROUPS_PER_FILE}.tf`,
      times(Math.min(GROUPS_PER_FILE, groups - first), (index) => group(index, faultEvery), first),
    );
  }
  if (environments > 0) files.set(EDITED_FILE, `variable "groups" {}\n\n${eksCall('var.groups')}`);
  else if (moduleEntries > 0) files.set(EDITED_FILE, eksCall(entryMap(moduleEntries, '  ')));
  if (calls > 0) files.set('calls.tf', times(calls, call)).set('modules/pool/main.tf', POOL_MODULE);
  const services = Math.ceil((lines - linesIn(files)) / service(0).split('\n').length);
  for (let first = 0; first < services; first += SERVICES_PER_FILE) {
    files.set(
      `services-${first / SERVICES_PER_FILE}.tf`,
      times(Math.min(SERVICES_PER_FILE, services - first), service, first),
    );
  }
  for (let index = 0; index < environments; index++)
    files.set(`envs/env-${index}.tfvars`, `groups = ${entryMap(moduleEntries, '')}\n`);
  return files;
}

/** Every group of a root, moved into the edited file. */
export function inOneFile(files: Files): Files {
  const isOfGroups = ([path]: [string, string]): boolean => path.startsWith('groups-');
  const text = [...files]
    .filter(isOfGroups)
    .map(([, each]) => each)
    .join('\n');
  return new Map([...[...files].filter((file) => !isOfGroups(file)), [EDITED_FILE, text]]);
}

/** As a search and replace leaves it. */
export function withEveryGroupEdited(text: string): string {
  return text.replaceAll(EDITED_TEXT, '"m6i.large"');
}

export function below(folder: string, files: Files): Files {
  return new Map([...files].map(([path, text]) => [`${folder}/${path}`, text]));
}

/** Writes the files and commits them, so that there is a baseline. */
export function writeRepository(folder: string, files: Files): string {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', '-c', 'commit.gpgsign=false'];
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    [...identity, 'commit', '-qm', 'Baseline'],
  ]) {
    execFileSync('git', args, { cwd: folder, stdio: 'pipe' });
  }
  return folder;
}
