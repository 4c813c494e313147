// Edits that leave a value looking as it did though Terraform plans a change, and the other way round.
import { describe, expect, test } from 'vitest';
import {
  attached,
  block,
  dynamic,
  file,
  group,
  IN_MODULE,
  lifecycle,
  localCall,
  refresh,
  resource,
  selfManaged,
  template,
  variable,
} from '../rules/hcl';
import { analyseEdit, verdictOf } from '../support/fixture';
import { table } from './table';

describe('which template a group gets', () => {
  const NAMED = attached('"$Latest"', 'name = aws_launch_template.nodes.name');
  table({
    'the one that it refers to, among two of one name': [
      [
        localCall('a', 'image = "«ami-1→ami-2»"'),
        localCall('b', 'image = "ami-1"', 'providers = { aws = aws.west }'),
        IN_MODULE,
        variable('image'),
        template('name = "nodes"', 'image_id = var.image'),
        group(NAMED),
      ],
      ['may roll', 'roll'],
    ],
    'no new version for other tags and another default version': [
      [template('tags = { a = "«1→2»" }', 'default_version = «1→2»'), group(attached())],
      ['may roll'],
    ],
  });
});

test('an edited data file is not called harmless behind a value that is too costly to work out', () => {
  const costly = '[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a]]]';
  const code = (type: string) =>
    file(
      block('locals', `types = [yamldecode(file("nodes.yaml")).type, length(${costly})]`),
      group('instance_types = [local.types[0]]'),
      '//- nodes.yaml',
      `type: ${type}`,
    );
  expect(analyseEdit(code('«m5.large→m6i.large»')).changes.map(verdictOf)).toEqual(['may unknown']);
  expect(analyseEdit(code('m5.large')).changes).toEqual([]);
});

describe('where a type has a say in a value', () => {
  const sizes = (small: string) => variable('sizes', `type = object({ prod = optional(string, ${small}) })`);
  const encoded = (type: string) => [
    variable('n', `type = ${type}`),
    template('user_data = base64encode(yamlencode({ maxPods = var.n }))'),
    group(attached()),
  ];
  const ids = (edit: string) => [
    variable('net', `type = object({ ids = optional(${edit}) })`),
    group('subnet_ids = var.net.ids'),
  ];
  table({
    'a default, under a key that is not known': [
      [variable('env'), sizes('"«m5.large→m5.xlarge»"'), group('instance_types = [var.sizes[var.env]]')],
      ['may unknown'],
    ],
    'a default, in a loop': [
      [sizes('"«m5.large→m5.xlarge»"'), group('instance_types = [for v in var.sizes : v]')],
      ['may unknown'],
    ],
    'not another attribute than the one that is read': [
      [sizes('"m5.large"), dev = optional(string, "«a→b»"'), group('instance_types = [var.sizes.prod]')],
      [],
    ],
    'a string that becomes a number, once it is encoded': [encoded('«string→number»'), ['may roll']],
    'or one that is declared a string, and may have been given as a number': [encoded('«any→string»'), ['may roll']],
    'a list that becomes a set with another default': [
      ids('«list(string), ["a"]→set(string), ["b"]»'),
      ['may unknown'],
    ],
    'not one with the same default': [ids('«list→set»(string), ["a"]'), []],
  });
});

describe('what only looks like the same thing', () => {
  const provider = (type: string, alias: string, setting: string) =>
    block(`provider "${type}"`, `alias = "${alias}"`, setting);
  const parameter = (name: string, ...lines: string[]) =>
    block(`data "aws_ssm_parameter" "${name}"`, 'name = "/type"', ...lines);
  const repointed = group('instance_types = [data.aws_ssm_parameter.«own→other».value]');
  const outputs = (line: string) => [
    block('data "tfe_outputs" "net"', line, 'workspace = "network"'),
    group('subnet_ids = data.tfe_outputs.net.values.subnets'),
  ];
  const script = (path: string) => [
    localCall('n').replace('./nodes', '../nodes'),
    IN_MODULE,
    template(`user_data = filebase64("${path}")`),
    group(attached()),
    '//- nodes/boot.sh',
    'echo «1→2»',
  ];
  table({
    'a lookup in another account': [
      [
        provider('aws', 'shared', 'profile = "shared"'),
        parameter('own'),
        parameter('other', 'provider = aws.shared'),
        repointed,
      ],
      ['may replace'],
    ],
    'not the same lookup under another name': [[parameter('own'), parameter('other'), repointed], []],
    'a lookup through another configuration of some other provider': [
      outputs('provider = tfe.«staging→prod»'),
      ['may unknown'],
    ],
    'or through one whose nested block is edited': [
      [provider('tfe', 'a', block('login', 'role = "«staging→prod»"')), ...outputs('provider = tfe.a')],
      ['may unknown'],
    ],
    'or through one that is edited': [
      [provider('tfe', 'a', 'organization = "«staging→prod»"'), ...outputs('provider = tfe.a')],
      ['may unknown'],
    ],
    'the element of an inner loop over the same collection': [
      [
        variable('pools', 'type = set(string)'),
        group('for_each = var.pools', dynamic('taint', 'var.pools', 'key = «taint→each».value')),
      ],
      ['may update'],
    ],
    'a script behind abspath()': [['//- live/main.tf', ...script('${abspath(path.module)}/boot.sh')], ['may roll']],
    'or behind dirname()': [['//- live/main.tf', ...script('${dirname(path.module)}/nodes/boot.sh')], ['may roll']],
    'or above the root': [
      [
        '//- live/main.tf',
        template('user_data = filebase64("${dirname(abspath(path.module))}/boot.sh")'),
        group(attached()),
        '//- boot.sh',
        'echo «1→2»',
      ],
      ['may roll'],
    ],
    'not another alias for the same settings': [
      [provider('tfe', '«a→b»', 'organization = "prod"'), ...outputs('provider = tfe.«a→b»')],
      [],
    ],
    "the group's template under another alias for the same region": [
      [
        block('provider "aws"', 'region = "us-west-2"'),
        provider('aws', 'west', 'region = "us-west-2"'),
        template('provider = aws.west', 'name = "nodes"', 'image_id = "«ami-1→ami-2»"'),
        group(attached('"$Latest"', 'name = "nodes"')),
      ],
      ['roll'],
    ],
    'the same, with a region of its own that is open': [
      [
        variable('region'),
        block('provider "aws"', 'region = "us-west-2"'),
        provider('aws', 'west', 'region = "us-west-2"'),
        template('provider = aws.west', 'region = var.region', 'name = "nodes"', 'image_id = "«ami-1→ami-2»"'),
        group(attached('"$Latest"', 'name = "nodes"')),
      ],
      ['roll'],
    ],
    'a generated name that gives way to its own prefix': [
      [group('«node_group_name = "workers-20240101120000000000000001"→node_group_name_prefix = "workers-"»')],
      ['may replace'],
    ],
    "a namesake of the group's template in another region": [
      [
        provider('aws', 'west', 'region = "us-west-2"'),
        template('provider = aws.west', 'name = "nodes"', 'image_id = "«ami-1→ami-2»"'),
        group(attached('"$Latest"', 'name = "nodes"')),
      ],
      ['may roll'],
    ],
  });

  test('an empty name is generated anew, so it cannot collide', () => {
    const code = file(group('node_group_name = ""', 'disk_size = «1→2»', lifecycle('create_before_destroy = true')));
    expect(analyseEdit(code).changes.map(({ effect, failure }) => [effect, failure])).toEqual([['replace', undefined]]);
  });
});

describe('what is null or absent in only some runs', () => {
  const pool = variable('pool', 'type = object({ ami = optional(string)«→, note = optional(string)» })');
  const bucket = (type: string) => resource(type, 'b');
  table({
    'the default of a variable that takes no null': [
      [
        variable('ami', 'type = string'),
        localCall('n', 'ami = var.ami'),
        IN_MODULE,
        variable('ami', 'nullable = false', 'default = "«AL2_x86_64→AL2023_x86_64_STANDARD»"'),
        group('ami_type = var.ami'),
      ],
      ['may replace'],
    ],
    'not another attribute of an object that is tested for null': [
      [pool, group('ami_type = var.pool != null ? var.pool.ami : try(var.pool.ami, "CUSTOM")')],
      [],
    ],
    'a name that may be generated, on a key pair that is replaced': [
      [
        variable('fixed', 'type = bool'),
        resource('aws_key_pair', 'k', 'key_name = var.fixed ? "ops" : null', 'public_key = "«a→b»"'),
        group(block('remote_access', 'ec2_ssh_key = aws_key_pair.k.key_name')),
      ],
      ['may replace'],
    ],
    'one of two keys that are not known': [
      [variable('a', 'type = string'), variable('b', 'type = string'), group('for_each = toset([var.a«, var.b→»])')],
      ['may unknown'],
    ],
    'the id of another type of resource, which may be the same text': [
      [
        bucket('aws_s3_bucket'),
        bucket('aws_s3_bucket_versioning'),
        group('labels = { a = aws_s3_bucket«→_versioning».b.id }'),
      ],
      ['may update'],
    ],
  });
});

describe('what one resource takes from another', () => {
  const subnets = (edit: string) => [
    resource('aws_eks_cluster', 'c', block('vpc_config', `subnet_ids = [${edit}]`)),
    group('subnet_ids = [tolist(aws_eks_cluster.c.vpc_config[0].subnet_ids)[0]]'),
  ];
  const region = (alias: string, name: string) => block('provider "aws"', `alias = "${alias}"`, `region = "${name}"`);
  table({
    'the first of a set, which is not the first that is written': [subnets('"b", "c"«→, "a"»'), ['replace']],
    'not a set that is written in another order': [subnets('«"b", "c"→"c", "b"»'), []],
    'a trigger on a number that becomes a string': [
      [
        resource('terraform_data', 't', 'input = { rev = «3→"3"» }'),
        group(lifecycle('replace_triggered_by = [terraform_data.t.input.rev]')),
      ],
      ['replace'],
    ],
    'the outputs of a module that is not followed, and moves to another region': [
      [
        region('a', 'us-east-1'),
        region('b', 'us-west-2'),
        block('module "net"', 'source = "git::https://example.com/network.git"', 'providers = { aws = aws.«a→b» }'),
        group('subnet_ids = module.net.subnet_ids'),
      ],
      ['may unknown'],
    ],
    'the id of a replaced instance profile, which is its name': [
      [
        resource('aws_iam_instance_profile', 'n', 'name = "nodes"', 'path = "/«→eks/»"'),
        template(block('iam_instance_profile', 'name = aws_iam_instance_profile.n.id')),
        selfManaged(attached(), refresh()),
      ],
      ['may roll'],
    ],
    'a default behind a lookup that may be null': [
      [
        block('data "terraform_remote_state" "s"'),
        localCall('n', 'ami = data.terraform_remote_state.s.outputs.ami'),
        IN_MODULE,
        variable('ami', 'nullable = false', 'default = "«AL2_x86_64→AL2023_x86_64_STANDARD»"'),
        group('ami_type = var.ami'),
      ],
      ['may replace'],
    ],
    'not an empty default behind one': [
      [
        block('data "aws_subnets" "s"'),
        localCall('n', 'ids = data.aws_subnets.s.ids'),
        IN_MODULE,
        variable('ids', 'default = []', '«→nullable = false»'),
        group('subnet_ids = concat(var.ids, ["s"])'),
      ],
      [],
    ],
    'an encoded part of a map of numbers that become strings': [
      [
        variable('env'),
        variable('sizes', 'type = map(«number→string»)'),
        template('user_data = jsonencode({ n = var.sizes[var.env] })'),
        group(attached()),
      ],
      ['may roll'],
    ],
  });
});

describe('what rests on an open flag', () => {
  const flag = variable('on', 'type = bool');
  const refreshed = (test: string, ...lines: string[]) =>
    dynamic('instance_refresh', `${test} ? [1] : []`, 'strategy = "Rolling"', ...lines);
  table({
    'another template by name, where the id is null': [
      [
        flag,
        template('name = "a"'),
        group(
          attached('"1"', '«name = "a"→id = var.on ? aws_launch_template.nodes.id : null\nname = var.on ? null : "b"»'),
        ),
      ],
      ['may replace'],
    ],
    'a trigger in the second of two refreshes': [
      [flag, selfManaged('max_size = «3→4»', refreshed('var.on'), refreshed('!var.on', 'triggers = ["max_size"]'))],
      ['may roll'],
    ],
    'a block that is deleted, and may never have been stored': [
      [flag, group(`«${block('remote_access', 'ec2_ssh_key = var.on ? "ops" : null')}→»`)],
      ['may replace'],
    ],
    'not a number that is written another way': [[group('disk_size = «50→"50.0"»')], []],
  });
});

describe('what the text does not tell of a resource', () => {
  table({
    'an ignored name that is made anew with its key pair': [
      [
        resource(
          'aws_key_pair',
          'k',
          'key_name = "eks-${uuid()}"',
          'public_key = "«a→b»"',
          lifecycle('ignore_changes = [key_name]'),
        ),
        group(block('remote_access', 'ec2_ssh_key = aws_key_pair.k.key_name')),
      ],
      ['may replace'],
    ],
    'the other tags of what a lookup finds by one': [
      [
        block('data "aws_vpc" "v"', 'tags = { Name = "«blue→green»" }'),
        group('node_group_name = lookup(data.aws_vpc.v.tags, "Team", "shared")'),
      ],
      ['may replace'],
    ],
    "a cluster's blocks that cannot be compared, and hold a role": [
      [
        variable('a'),
        variable('b'),
        resource(
          'aws_eks_cluster',
          'c',
          dynamic('compute_config', 'var.«a→b»', 'node_role_arn = compute_config.value'),
        ),
      ],
      ['may replace'],
    ],
    'a flag in quotes': [
      [template(), selfManaged(attached('«1→2»'), refresh(block('preferences', 'skip_matching = "true"')))],
      ['may roll'],
    ],
    'an empty default that an expression tells from null': [
      [
        variable('price'),
        localCall('n', 'price = var.price'),
        IN_MODULE,
        variable('price', 'default = ""', '«→nullable = false»'),
        group('capacity_type = var.price != null ? "SPOT" : "ON_DEMAND"'),
      ],
      ['may replace'],
    ],
  });
});

describe('what the provider is really given', () => {
  const tag = block('tag', 'key = "a"', 'value = "b"', 'propagate_at_launch = true');
  table({
    'an empty name, which it generates anew': [
      [
        resource('aws_key_pair', 'k', 'key_name = ""', 'public_key = "«a→b»"'),
        template('key_name = aws_key_pair.k.key_name'),
        group(attached()),
      ],
      ['may roll'],
    ],
    'not one copy less of a block in a set': [[selfManaged(tag, `«${tag}→»`, refresh('triggers = ["tag"]'))], []],
    'not a flag that is written another way': [
      [template(block('monitoring', 'enabled = «"1"→true»')), group(attached())],
      [],
    ],
    "a template's key that is left out, and so is empty": [
      [template(), group('ami_type = aws_launch_template.nodes.key_name != "" ? "AL2_x86_64" : "«AL2_ARM_64→CUSTOM»"')],
      ['may replace'],
    ],
  });

  test("a cluster of the same name in another region is not the group's", () => {
    const code = file(
      resource('aws_eks_cluster', 'c', 'name = "shop"', 'region = "us-east-1"', 'version = "1.33"'),
      group('region = "eu-west-1"', 'version = "1.«33→34»"'),
    );
    const fails = (text: string) => analyseEdit(text).changes.map(({ failure }) => failure !== undefined);
    expect([fails(code), fails(code.replace('eu-west-1', 'us-east-1'))]).toEqual([[false], [true]]);
  });
});
