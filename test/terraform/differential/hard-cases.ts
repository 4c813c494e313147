// Written cases that the generator does not reach: several revisions, standing faults, and traps of the state.
import {
  attach,
  block,
  call,
  cluster,
  config,
  CREATE_FIRST,
  data,
  disk,
  group,
  ignoring,
  keyPair,
  moved,
  namedGroup,
  resource,
  role,
  scaling,
  template,
  variable,
  WORKERS,
  type Lines,
} from '../support/hcl';
import type { Configuration } from '../support/site';
import type { History } from '../agreement/verdicts';

const history = (title: string, ...revisions: Configuration[]): History => ({ title, revisions, applyMayFail: true });

const SMALL = 'instance_types = ["m5.large"]';
const LARGE = 'instance_types = ["m5.xlarge"]';
const FIXED = 'node_group_name = "workers"';
const PREFIX = 'node_group_name_prefix = "workers-"';
const LABELLED = 'labels = { tier = "web" }';
const firstIgnoring = (path: string) =>
  block('lifecycle', 'create_before_destroy = true', `ignore_changes = [${path}]`);
const MIGRATED = config(PREFIX, firstIgnoring('node_group_name_prefix'));
const access = (key: string) => block('remote_access', `ec2_ssh_key = ${key}`);
const guarded = (key: string) =>
  block(
    'dynamic "remote_access"',
    `for_each = ${key} != null && ${key} != "" ? [1] : []`,
    block('content', `ec2_ssh_key = ${key}`),
  );

const remoteAccess = [
  ...['null', '""', '"ops"'].map((key) => {
    const declared = variable('key', 'type = string', `default = ${key}`);
    return history(
      `a block with the key ${key} gets a guard`,
      config(declared, group(access('var.key'))),
      config(declared, group(guarded('var.key'))),
    );
  }),
  history('an empty block is deleted', group(block('remote_access')), group()),
  history('an empty block is added', group(), group(block('remote_access'))),
  history('an empty block stays while a label changes', group(access('null')), group(access('null'), LABELLED)),
  history(
    'a guarded key is unknown again',
    ...['a', 'b'].map((other) =>
      config(
        resource('terraform_data', 'key', `input = { name = "", other = "${other}" }`),
        group(guarded('terraform_data.key.output.name')),
      ),
    ),
  ),
];

const withTemplate = (size: number, ...lines: Lines) => config(template('nodes', disk(size)), group(...lines));
const BY_NAME = block(
  'launch_template',
  'name = aws_launch_template.nodes.name',
  'version = aws_launch_template.nodes.latest_version',
);
const READ_BY_NAME = data('aws_launch_template', 'nodes', 'name = aws_launch_template.nodes.name');
const READ_BY_ID = data('aws_launch_template', 'nodes', 'id = aws_launch_template.nodes.id');
const throughRead = (id: string) => (size: number) =>
  config(
    READ_BY_NAME,
    withTemplate(
      size,
      block('launch_template', `id = ${id}`, 'version = data.aws_launch_template.nodes.latest_version'),
    ),
  );

const templates = [
  history(
    'a key pair with an empty name is replaced',
    ...['AAAA', 'BBBB'].map((key) =>
      config(
        resource('aws_key_pair', 'nodes', 'key_name = ""', `public_key = "ssh-ed25519 ${key}"`),
        template('nodes', 'key_name = aws_key_pair.nodes.key_name'),
        group(attach('nodes')),
      ),
    ),
  ),
  history(
    "a template's tags and default version change, which makes no version",
    config(template('nodes', disk(20), 'default_version = 1'), group(attach('nodes'))),
    config(template('nodes', disk(30), 'default_version = 1'), group(attach('nodes'))),
    config(template('nodes', disk(30), 'default_version = 2', 'tags = { team = "web" }'), group(attach('nodes'))),
  ),
  history('a template is attached', withTemplate(50), withTemplate(50, attach('nodes'))),
  history('a template is detached', withTemplate(50, attach('nodes')), withTemplate(50)),
  history(
    'from the id to the name and back',
    ...[attach('nodes'), BY_NAME, attach('nodes')].map((each) => withTemplate(50, each)),
  ),
  history('another template', ...['a', 'b'].map((label) => config(template('a'), template('b'), group(attach(label))))),
  history(
    'a pinned version is raised',
    withTemplate(50, attach('nodes', '1')),
    withTemplate(60, attach('nodes', '1')),
    withTemplate(60, attach('nodes', '2')),
  ),
  history(
    'an ignored version',
    ...[50, 60].map((size) => withTemplate(size, attach('nodes'), ignoring('launch_template[0].version'))),
  ),
  history(
    '$Latest, and the template changes',
    ...[50, 60].map((size) => withTemplate(size, attach('nodes', '"$Latest"'))),
  ),
  history(
    '$Default stays while a label changes',
    ...['', LABELLED].map((line) => withTemplate(50, attach('nodes', '"$Default"'), line)),
  ),
  history(
    '$Latest becomes latest_version',
    withTemplate(50, attach('nodes', '"$Latest"')),
    withTemplate(50, attach('nodes')),
  ),
  history('the version is read back', ...[50, 60].map(throughRead('aws_launch_template.nodes.id'))),
  {
    ...history(
      'the name is read back',
      ...[50, 60].map((size) => config(READ_BY_ID, withTemplate(size, BY_NAME.replaceAll('= aws', '= data.aws')))),
    ),
    aws: 6,
  },
  history('the id is read back', ...[50, 60].map(throughRead('data.aws_launch_template.nodes.id'))),
  history(
    "a module reads its caller's template",
    ...[50, 60].map((size) => ({
      'main.tf': config(
        template('nodes', disk(size)),
        call('nodes', './nodes', 'template = aws_launch_template.nodes.id'),
      ),
      'nodes/main.tf': config(
        variable('template'),
        data('aws_launch_template', 'nodes', 'id = var.template'),
        group(block('launch_template', 'id = var.template', 'version = data.aws_launch_template.nodes.latest_version')),
      ),
    })),
  ),
  history(
    'a template gets a new label, with a moved block',
    config(template('a', 'name = "<id>"'), group(attach('a'))),
    config(template('b', 'name = "<id>"'), group(attach('b')), moved('aws_launch_template.a', 'aws_launch_template.b')),
  ),
  history(
    'a role gets a new label, without one',
    ...['a', 'b'].map((label) => config(role(label), group(`node_role_arn = aws_iam_role.${label}.arn`))),
  ),
];

const ownArguments = [
  history('a number is written as text with a point', group('disk_size = 50'), group('disk_size = "50.0"')),
  history(
    "a label from the first of another group's subnets, which are a set",
    ...['"subnet-b", "subnet-c"', '"subnet-c", "subnet-b"', '"subnet-c", "subnet-b", "subnet-a"'].map((subnets) =>
      config(
        namedGroup('first', `subnet_ids = [${subnets}]`),
        group('labels = { zone = tolist(aws_eks_node_group.first.subnet_ids)[0] }'),
      ),
    ),
  ),
  history('a number becomes a string', group('disk_size = 50'), group('disk_size = "50"')),
  history('timeouts are added', group(), group(block('timeouts', 'create = "20m"'))),
  history(
    'update_config changes, then goes',
    ...[2, 3].map((count) => group(block('update_config', `max_unavailable = ${count}`))),
    group(),
  ),
  history('force_update_version is set', group(), group('force_update_version = true')),
  history('instance_types is emptied', group(SMALL), group('instance_types = []')),
  history('another cluster', group(), group('cluster_name = "<id>-next"')),
  history(
    'SPOT, then nothing, then ON_DEMAND',
    group('capacity_type = "SPOT"'),
    group(),
    group('capacity_type = "ON_DEMAND"'),
  ),
  history(
    'an ignored desired_size changes, then the maximum',
    ...[{}, { desired: 3 }, { desired: 3, max: 9 }].map((sizes) =>
      group(scaling(sizes), ignoring('scaling_config[0].desired_size')),
    ),
  ),
  history(
    'one ignored tag changes',
    ...['a', 'b'].map((value) => group(`tags = { at = "${value}", team = "shop" }`, ignoring('tags["at"]'))),
  ),
  history(
    'a timestamp in the name stays while a label changes',
    ...['', LABELLED].map((line) => group('node_group_name_prefix = "w${formatdate("YYYY", timestamp())}-"', line)),
  ),
  { ...history('another region', group('region = "us-east-1"'), group('region = "us-west-2"')), aws: 6 },
  {
    title: "the provider's region changes, and the group has its own",
    revisions: ['us-east-1', 'us-west-2'].map((region) => ({
      'main.tf': group('region = "us-east-1"'),
      'provider_override.tf': block('provider "aws"', `region = "${region}"`),
    })),
    aws: 6,
    asRoot: true,
    planOnly: true,
  },
  {
    title: 'an override file gives another trigger, and the first one changes',
    revisions: [1, 2].map((input) => ({
      'main.tf': [
        block('resource "terraform_data" "first"', `input = ${input}`),
        block('resource "terraform_data" "second"'),
        group(block('lifecycle', 'replace_triggered_by = [terraform_data.first]')),
      ].join('\n'),
      'override.tf': resource(
        'aws_eks_node_group',
        'workers',
        block('lifecycle', 'replace_triggered_by = [terraform_data.second]'),
      ),
    })),
  },
  { ...history('the region goes', group('region = "us-east-1"'), group()), aws: 6 },
  {
    ...history('node repair comes and goes', group(), group(block('node_repair_config', 'enabled = true')), group()),
    aws: 6,
  },
];

const PET = resource('random_pet', 'name');
const DEPENDENT = resource('terraform_data', 'dependent', `input = ${WORKERS}.id`, CREATE_FIRST);

const names = [
  history('create_before_destroy is inherited', ...[SMALL, LARGE].map((size) => config(group(FIXED, size), DEPENDENT))),
  history(
    'an ignored fixed name',
    ...[SMALL, LARGE].map((size) => group(FIXED, size, firstIgnoring('node_group_name'))),
  ),
  history(
    'the name changes too',
    ...[SMALL, LARGE].map((size) => group(`node_group_name = "n${size.length}"`, size, CREATE_FIRST)),
  ),
  history(
    'to an ignored prefix, then a replacement',
    group(FIXED, SMALL),
    group(MIGRATED, SMALL),
    group(MIGRATED, LARGE),
  ),
  history('to an ignored prefix with a replacement', group(FIXED, SMALL), group(MIGRATED, LARGE)),
  history(
    'from a pet to an ignored prefix',
    config(PET, group('node_group_name = "w-${random_pet.name.id}"')),
    group(MIGRATED),
  ),
  history(
    'from a generated name to its own prefix',
    group('node_group_name = "workers-20240101120000000000000001"'),
    group(PREFIX),
  ),
  history(
    'an empty name, then a replacement',
    ...[SMALL, LARGE].map((size) => group('node_group_name = ""', size, CREATE_FIRST)),
  ),
  history('to a bare prefix', group(FIXED), group(PREFIX, CREATE_FIRST)),
  history('to a prefix, ignoring the wrong argument', group(FIXED), group(PREFIX, firstIgnoring('node_group_name'))),
  history(
    'the name is dropped, then a replacement',
    group(FIXED, SMALL),
    group(CREATE_FIRST, SMALL),
    group(CREATE_FIRST, LARGE),
  ),
  history('the ignore is dropped too early', group(FIXED), group(MIGRATED), group(PREFIX, CREATE_FIRST)),
  history('an ignored prefix changes', group(MIGRATED), group(MIGRATED.replace('workers-', 'apps-'))),
  history(
    'a key pair is replaced under a group that creates first',
    ...['AAAA', 'BBBB'].map((key) =>
      config(keyPair('ops').replace('AAAA', key), group(MIGRATED, access('aws_key_pair.ops.key_name'))),
    ),
  ),
];

const afterTagEdit = (title: string, ...blocks: string[]) =>
  history(
    title,
    ...['shop', 'payments'].map((team) => config(cluster('main', `tags = { team = "${team}" }`), ...blocks)),
  );
const CLUSTER_READ = data('aws_eks_cluster', 'main', 'name = aws_eks_cluster.main.name');
const LATE_SUBNETS = data('aws_subnets', 'all', 'depends_on = [aws_eks_cluster.main]');
const FOUND = 'subnet_ids = data.aws_subnets.all.ids';

const deferrals = [
  afterTagEdit("the cluster's own subnets", group('subnet_ids = aws_eks_cluster.main.vpc_config[0].subnet_ids')),
  afterTagEdit('a deferred version', CLUSTER_READ, group('version = data.aws_eks_cluster.main.version')),
  afterTagEdit(
    'a quoted depends_on',
    data('aws_subnets', 'all', 'depends_on = ["aws_eks_cluster.main"]'),
    group(FOUND),
  ),
  afterTagEdit('deferred but ignored subnets', LATE_SUBNETS, group(FOUND, ignoring('subnet_ids'))),
  afterTagEdit(
    'a read chained on a given name',
    CLUSTER_READ,
    data('aws_subnets', 'all', 'tags = { of = data.aws_eks_cluster.main.name }'),
    group(FOUND),
  ),
  afterTagEdit(
    'a read chained on a deferred id',
    CLUSTER_READ,
    data('aws_subnets', 'all', 'tags = { of = data.aws_eks_cluster.main.id }'),
    group(FOUND),
  ),
  afterTagEdit(
    'a deferred keeper',
    LATE_SUBNETS,
    resource('random_pet', 'name', 'keepers = { subnets = join(",", data.aws_subnets.all.ids) }'),
    group('node_group_name = "w-${random_pet.name.id}"', CREATE_FIRST),
  ),
  afterTagEdit(
    'terraform_data passes the name',
    resource('terraform_data', 'pass', 'input = aws_eks_cluster.main.name'),
    group('cluster_name = terraform_data.pass.output'),
  ),
  afterTagEdit(
    'terraform_data passes the tags too',
    resource(
      'terraform_data',
      'pass',
      'input = { name = aws_eks_cluster.main.name, tags = aws_eks_cluster.main.tags }',
    ),
    group('cluster_name = terraform_data.pass.output.name'),
  ),
];

const triggeredBy = (title: string, attribute: string, ...inputs: string[]) =>
  history(
    title,
    ...inputs.map((input) =>
      config(
        resource('terraform_data', 't', `input = ${input}`),
        group(block('lifecycle', `replace_triggered_by = [terraform_data.t.${attribute}]`)),
      ),
    ),
  );
const beside = (other: string) => group(`labels = { a = (true ? ["a"] : ${other})[0] }`);
const secretTaint = (key: string) =>
  group(
    block(
      'dynamic "taint"',
      'for_each = sensitive("x") != "" ? [1] : []',
      block('content', `key = ${key}`, 'effect = "NO_SCHEDULE"'),
    ),
  );

const triggersAndSecrets = [
  history(
    'a trigger on a number that becomes a string',
    ...['3', '"3"'].map((rev) =>
      config(
        resource('terraform_data', 'release', `input = { rev = ${rev} }`),
        group(block('lifecycle', 'replace_triggered_by = [terraform_data.release.input.rev]')),
      ),
    ),
  ),
  triggeredBy('a trigger turns sensitive', 'input', '"a"', 'sensitive("a")'),
  triggeredBy("a trigger's neighbour turns sensitive", 'input.a', '{ a = 1, b = 1 }', '{ a = 1, b = sensitive(1) }'),
  triggeredBy("a trigger is an object's attribute", 'input.a', '{ a = 1 }', '{ a = 2 }'),
  triggeredBy("a trigger is an object's attribute, in brackets", 'input["a"]', '{ a = 1 }', '{ a = 2 }'),
  triggeredBy("a trigger is a map's key", 'input["a"]', 'tomap({ a = 1 })', 'tomap({ a = 2 })'),
  triggeredBy("a trigger is a map's key, after a dot", 'input.a', 'tomap({ a = 1 })', 'tomap({ a = 2 })'),
  triggeredBy("a trigger's object becomes a map", 'input.a', '{ a = 1 }', 'tomap({ a = 1 })'),
  triggeredBy("a trigger's object becomes a map, in brackets", 'input["a"]', '{ a = 1 }', 'tomap({ a = 1 })'),
  history(
    'a trigger of unknown type becomes a list',
    ...['', 'tolist'].map((convert) =>
      config(
        data('aws_caller_identity', 'me'),
        resource('terraform_data', 't', `input = ${convert}(data.aws_caller_identity.me.account_id[*])`),
        group(block('lifecycle', 'replace_triggered_by = [terraform_data.t]')),
      ),
    ),
  ),
  history('a key turns sensitive in a block that already is', secretTaint('"a"'), secretTaint('sensitive("a")')),
  history('a member of a branch that is not taken turns sensitive', beside('["b"]'), beside('[sensitive("b")]')),
  {
    ...history('a branch that is not taken turns sensitive', beside('["b"]'), beside('sensitive(["b"])')),
    differsByRelease: true,
  },
  {
    ...history(
      'a sensitive branch that is not taken defers a read',
      ...['"b"', 'sensitive("b")'].map((other) =>
        config(
          resource('terraform_data', 't', `input = true ? "a" : ${other}`),
          data('aws_partition', 'here', 'depends_on = [terraform_data.t]'),
          group('instance_types = ["t3.${data.aws_partition.here.partition}"]'),
        ),
      ),
    ),
    differsByRelease: true,
  },
];

const APPS = namedGroup('apps', FIXED);
const imported: History = {
  ...history(
    'a group is forgotten, and imported under a new label',
    group(FIXED),
    block('removed', `from = ${WORKERS}`, block('lifecycle', 'destroy = false')),
    config(APPS, block('import', 'to = aws_eks_node_group.apps', 'id = "<id>:workers"')),
  ),
  asRoot: true,
};

export const hardCases = [
  ...remoteAccess,
  ...templates,
  ...ownArguments,
  ...names,
  ...deferrals,
  ...triggersAndSecrets,
  imported,
];
