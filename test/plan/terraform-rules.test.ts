// Terraform's own rules, one small edit each. test/terraform asks a real plan about the same rules, in combination.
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
  moved,
  resource,
  template,
  variable,
} from '../rules/hcl';
import { analyseEdit } from '../support/fixture';
import { table } from './table';

const lockedFor = (host: string) => [
  '//- .terraform.lock.hcl',
  block(`provider "${host}/hashicorp/aws"`, 'version = "6.46.0"'),
];
const [TERRAFORM, OPENTOFU] = [lockedFor('registry.terraform.io'), lockedFor('registry.opentofu.org')];
const WORKERS = 'aws_eks_node_group.workers';

describe('moves', () => {
  const counted = [localCall('n', '«→count = 1»'), IN_MODULE, group()];
  table({
    'a resource gains count': [[group('«→count = 1»')], ['none']],
    'a moved block that names it stops the implied move': [
      [group('«→count = 1»'), moved('aws_eks_node_group.old', WORKERS)],
      ['create', 'destroy'],
    ],
    'so does renaming its module in the same edit': [
      [localCall('«a→b»'), `«→${moved('module.a', 'module.b')}»`, IN_MODULE, group('«→count = 1»')],
      ['create', 'destroy'],
    ],
    'an old renaming of its module does not': [
      [localCall('b'), moved('module.a', 'module.b'), IN_MODULE, group('«→count = 1»')],
      ['none'],
    ],
    'a module gains count in Terraform': [
      [...counted, ...TERRAFORM],
      ['create', 'destroy'],
    ],
    'in OpenTofu': [[...counted, ...OPENTOFU], ['none']],
    'in either': [counted, ['may create', 'may destroy']],
  });
});

describe('what leaves the state', () => {
  const AGAIN = `«→${block('removed', `from = ${WORKERS}`, lifecycle('destroy = true'))}»`;
  const removed = (...lines: string[]) => `«${group()}→${block('removed', `from = ${WORKERS}`, ...lines)}»`;
  table({
    'removed, in Terraform': [[removed(), ...TERRAFORM], ['destroy']],
    'removed, in OpenTofu': [[removed(), ...OPENTOFU], ['forget']],
    'removed twice, in Terraform': [[removed(lifecycle('destroy = false')), AGAIN, ...TERRAFORM], ['forget']],
    'removed twice, in OpenTofu': [[removed(lifecycle('destroy = false')), AGAIN, ...OPENTOFU], ['destroy']],
    'removed, in either': [[removed()], ['may destroy']],
    'removed, with destroy = false': [[removed(lifecycle('destroy = false'))], ['forget']],
    'enabled is switched off': [[group(lifecycle('enabled = «true→false»'))], ['destroy']],
    'on a module': [[localCall('n', lifecycle('enabled = «true→false»')), IN_MODULE, group()], ['destroy']],
  });
});

describe('unknowns', () => {
  const PET = resource('random_pet', 'p', 'keepers = { round = "«1→2»" }');
  const through = (expression: string) => [
    PET,
    group(`ami_type = ${expression.replaceAll('UNKNOWN', 'random_pet.p.id')}`),
  ];
  table({
    'a known member beside one': [through('{ a = "x", b = UNKNOWN }.a'), []],
    'try of the whole': [through('try({ a = "x", b = UNKNOWN }, null).a'), ['replace']],
    'try of the known member': [through('try({ a = "x", b = UNKNOWN }.a, null)'), []],
    compact: [through('compact(["x", UNKNOWN])[0]'), ['replace']],
    flatten: [through('flatten([["x"], [UNKNOWN]])[0]'), []],
    'a condition with equal branches': [through('UNKNOWN == "a" ? "x" : "x"'), ['replace']],
    'a question that the start of a text may answer': [
      through('startswith("a-${UNKNOWN}", "a") ? "x" : "y"'),
      ['may replace'],
    ],
    'the length of a set': [through('"x${length(toset(["a", UNKNOWN]))}"'), ['may replace']],
    'a map that is unknown as a whole escapes ignore_changes': [
      [PET, group('labels = jsondecode(random_pet.p.id)', lifecycle('ignore_changes = [labels]'))],
      ['update'],
    ],
    'one with an unknown member does not': [
      [PET, group('labels = { a = random_pet.p.id }', lifecycle('ignore_changes = [labels]'))],
      [],
    ],
    'a dynamic block': [
      [PET, group(dynamic('remote_access', 'split("-", random_pet.p.id)', 'ec2_ssh_key = "ops"'))],
      ['replace'],
    ],
  });
});

describe('deferred reads', () => {
  const ROLE = resource('aws_iam_role', 'r', 'name = "r"', 'description = "«a→b»"');
  const lookup = (...lines: string[]) => [
    block('data "aws_subnets" "s"', ...lines),
    group('subnet_ids = data.aws_subnets.s.ids'),
  ];
  const NAME = block('locals', 'name = aws_iam_role.r.name');
  const checked = lifecycle(block('postcondition', 'condition = local.name != ""', 'error_message = "No."'));
  table({
    'a direct reference': [[ROLE, ...lookup('tags = { a = aws_iam_role.r.name }')], ['replace']],
    'not a reference through a local': [[ROLE, NAME, ...lookup('tags = { a = local.name }')], []],
    'unless the data source has a condition': [[ROLE, NAME, ...lookup(checked)], ['replace']],
    'depends_on a variable': [
      [ROLE, localCall('n', 'x = aws_iam_role.r.name'), IN_MODULE, variable('x'), ...lookup('depends_on = [var.x]')],
      ['replace'],
    ],
    'depends_on a module that loses a resource': [
      [
        localCall('n'),
        ...lookup('depends_on = [module.n]'),
        IN_MODULE,
        variable('x', 'default = 1'),
        `«${resource('random_pet', 'p')}→»`,
      ],
      ['replace'],
    ],
  });
});

describe('values and types', () => {
  const named = (before: string, after: string) => [
    resource('random_pet', 'p', `keepers = «${before}→${after}»`),
    group('node_group_name = random_pet.p.id'),
  ];
  const triggeredBy = (attribute: string, input: string) => [
    resource('terraform_data', 't', `input = ${input}`),
    group(lifecycle(`replace_triggered_by = [terraform_data.t.${attribute}]`)),
  ];
  const triggered = (...lines: string[]) => [
    resource('terraform_data', 't', ...lines),
    group(lifecycle('replace_triggered_by = [terraform_data.t]')),
  ];
  table({
    'a keeper that is null is added': [named('{ a = 1 }', '{ a = 1, b = null }'), []],
    'a keeper that is null is dropped': [named('{ a = 1, b = null }', '{ a = 1 }'), ['replace']],
    'a number becomes text where any type will do': [triggered('input = «3→"3"»'), ['replace']],
    'and where the provider takes a number': [[group('disk_size = «30→"30"»')], []],
    'an ignored element': [
      [group('instance_types = ["«a→b»", "c"]', lifecycle('ignore_changes = [instance_types[0]]'))],
      [],
    ],
    'the element beside it': [
      [group('instance_types = ["a", "«b→c»"]', lifecycle('ignore_changes = [instance_types[0]]'))],
      ['replace'],
    ],
    'an override file': [[group('disk_size = 20'), '//- override.tf', group('disk_size = «20→30»')], ['replace']],
    'what an override file hides': [[group('disk_size = «20→30»'), '//- override.tf', group('disk_size = 40')], []],
    "an override file's trigger, which Terraform passes over": [
      [
        resource('terraform_data', 'a', 'input = «1→2»'),
        group(),
        '//- override.tf',
        group(lifecycle('replace_triggered_by = [terraform_data.a]')),
      ],
      [],
    ],
    "an override file's `enabled`, which OpenTofu passes over": [
      [group('disk_size = «20→30»'), '//- override.tofu', group(lifecycle('enabled = false'))],
      ['replace'],
    ],
    'a template that another one renders': [
      [group('ami_type = templatefile("a.tpl", {})'), '//- a.tpl\n${templatefile("b.tpl", {})}', '//- b.tpl\n«a→b»'],
      ['replace'],
    ],
    'a nested block read as a value': [
      [
        template(block('placement', 'tenancy = "«a→b»"')),
        group('ami_type = aws_launch_template.nodes.placement[0].tenancy'),
      ],
      ['replace'],
    ],
    "a dynamic block's for_each becomes sensitive": [
      [group(dynamic('taint', '«"x"→sensitive("x")» != "" ? [1] : []', 'key = "a"'))],
      ['update'],
    ],
    'and all in the block was already': [
      [group(dynamic('taint', '«"x"→sensitive("x")» != "" ? [1] : []', 'key = sensitive("a")'))],
      [],
    ],
    'an argument becomes sensitive in a block that already is': [
      [group(dynamic('taint', 'sensitive("x") != "" ? [1] : []', 'key = «"a"→sensitive("a")»'))],
      [],
    ],
    'a try() whose sensitive value the plan does not know': [
      [
        resource('terraform_data', 't', 'input = «1→2»'),
        group('version = coalesce("1.33", try(sensitive(terraform_data.t.output), null))'),
      ],
      ['may update'],
    ],
    'the attribute that is a trigger becomes sensitive': [
      triggeredBy('input', '«"a"→sensitive("a")»'),
      ['may replace'],
    ],
    'which OpenTofu takes for no change': [[...triggeredBy('input', '«"a"→sensitive("a")»'), ...OPENTOFU], []],
    'the part that is a trigger becomes sensitive, and its neighbour changes': [
      triggeredBy('input.a', '{ a = «"a"→sensitive("a")», b = «1→2» }'),
      ['may replace'],
    ],
    'only its neighbour becomes sensitive': [triggeredBy('input.a', '{ a = "a", b = «1→sensitive(1)» }'), []],
    "a trigger names an object's attribute": [triggeredBy('input.a', '{ a = «1→2» }'), ['replace']],
    'in brackets, where Terraform does not find it': [triggeredBy('input["a"]', '{ a = «1→2» }'), ['may replace']],
    "a trigger names a map's key": [triggeredBy('input["a"]', 'tomap({ a = «1→2» })'), ['replace']],
    'after a dot, where Terraform does not find it': [triggeredBy('input.a', 'tomap({ a = «1→2» })'), ['may replace']],
    'its object becomes a map': [triggeredBy('input.a', '«{ a = 1 }→tomap({ a = 1 })»'), ['may replace']],
    'a value of unknown type becomes a list': [
      [
        block('data "aws_caller_identity" "me"'),
        ...triggered('input = «→tolist»(data.aws_caller_identity.me.account_id[*])'),
      ],
      ['may unknown'],
    ],
    'an id is converted to the text that it is': [
      [
        block('data "aws_caller_identity" "me"'),
        ...triggered('input = «→tostring»(data.aws_caller_identity.me.account_id)'),
      ],
      [],
    ],
    'a part of an unknown map is formatted, and so known not to be null': [
      [
        resource('aws_iam_role', 'r', 'name = "«a→b»"'),
        block('data "null_data_source" "n"', 'inputs = { id = aws_iam_role.r.unique_id }'),
        group('ami_type = { held = format("%s", data.null_data_source.n.outputs["id"]) }.held == null ? "a" : "b"'),
      ],
      ['may replace'],
    ],
    'a part of an unknown list goes through a function that tells that it is not null': [
      [
        resource('terraform_data', 'it', 'triggers_replace = «1→2»'),
        block('data "aws_subnets" "s"', 'depends_on = [terraform_data.it]'),
        group('ami_type = element([coalesce(null, data.aws_subnets.s.ids[0])], 0) == null ? "a" : "b"'),
      ],
      ['may replace'],
    ],
    'an id is read from a whole template that is updated': [
      [template('key_name = «"a"→"b"»'), group('release_version = try(aws_launch_template.nodes, null).id')],
      ['may roll'],
    ],
    'an operand that has no say becomes sensitive': [
      [group('ami_type = true || «false→sensitive(false)» ? "x" : "y"')],
      ['update'],
    ],
    'a branch that is not taken becomes sensitive': [
      [group('ami_type = true ? "x" : «"y"→sensitive("y")»')],
      ['may update'],
    ],
    'the mark moves to that branch': [
      [group('ami_type = true ? «sensitive("x") : "y"→"x" : sensitive("y")»')],
      ['may update'],
    ],
    'that branch gives blocks': [
      [group(dynamic('taint', 'true ? [1] : «[]→sensitive([])»', 'key = "a"'))],
      ['may update'],
    ],
    'the mark of that branch is taken off': [[group('ami_type = nonsensitive(true ? "x" : «"y"→sensitive("y")»)')], []],
    'it stops marking blocks that now mark themselves': [
      [group(dynamic('taint', '«true ? [1] : sensitive([])→sensitive([1])»', 'key = "a"'))],
      ['may update'],
    ],
    'it marks one part less as another is marked': [
      [group('labels = { a = sensitive("a"), b = «true ? "x" : sensitive("y")→"x"», c = «"c"→sensitive("c")» }')],
      ['may update'],
    ],
    'it marks a neighbour in an open merge': [
      [variable('x'), group('ami_type = merge(var.x, { a = "a", b = true ? "x" : «"y"→sensitive("y")» }).a')],
      [],
    ],
    'only a member of that branch is marked': [[group('ami_type = (true ? ["x"] : [«"y"→sensitive("y")»])[0]')], []],
    'a part of what is sensitive as a whole becomes so itself': [
      [group('labels = sensitive({ a = «"x"→sensitive("x")» })')],
      ['may update'],
    ],
    'a neighbour in a merge with an open input becomes sensitive': [
      [variable('x'), group('ami_type = merge(var.x, { a = "a", b = «"x"→sensitive("x")» }).a')],
      [],
    ],
    'a neighbour in a list that we cannot flatten becomes sensitive': [
      [variable('x'), group('ami_type = flatten(["a", var.x, «"x"→sensitive("x")»])[0]')],
      ['may update'],
    ],
    'the one element that is unknown is ignored': [
      [
        resource('terraform_data', 'it', 'triggers_replace = «1→2»'),
        group('instance_types = "a-${terraform_data.it.id}"[*]', lifecycle('ignore_changes = [instance_types[0]]')),
      ],
      ['may replace'],
    ],
    'a value becomes sensitive': [[group('ami_type = «"x"→sensitive("x")»')], ['update']],
    'a byte order mark in user data': [
      [template('user_data = filebase64("up.sh")'), group(attached()), '//- up.sh', '#\n«→\uFEFF»up'],
      ['roll'],
    ],
  });
});

test('what is certain stays so beside what is not', () => {
  const edit = file(variable('a'), variable('b'), group('version = "«1.30→1.31»"', 'ami_type = «var.a→var.b»'));
  expect(analyseEdit(edit).changes).toMatchObject([{ certain: false, atLeast: 'roll' }]);
});

test.each([
  ['an edited password', resource('aws_db_instance', 'd', 'password = "«hunter1→hunter2»"')],
  ['a removed password', resource('aws_db_instance', 'd', '«password = "hunter1"→»')],
  ['a new block that holds one', resource('aws_mq_broker', 'd', `«→${block('user', 'password = "hunter1"')}»`)],
])('%s is reported and not shown', (_title, edit) => {
  const report = analyseEdit(file(edit, group()), { scope: 'all' });
  expect(report.changes).toHaveLength(1);
  expect(JSON.stringify(report)).not.toContain('hunter');
});

describe('providers', () => {
  const provider = (...lines: string[]) => block('provider "aws"', ...lines);
  const WEST = provider('alias = "west"', 'region = "us-west-2"');
  table({
    'a group leaves a default configuration that has no block': [
      [WEST, group('«→provider = aws.west»')],
      ['may unknown'],
    ],
    'a group goes from one with no block to another': [[group('provider = aws.«east→west»')], ['may unknown']],
    'a group goes to another with the same settings': [
      [provider('region = "us-west-2"'), WEST, group('«→provider = aws.west»')],
      [],
    ],
    'a block with a region is added': [[`«→${provider('region = "a"')}»`, group()], ['may unknown']],
    'an empty block is added': [[`«→${provider()}»`, group()], []],
    'the profile changes': [[provider('profile = "«dev→prod»"'), group()], ['may unknown']],
  });
});

describe('what has too many branches, or is only sometimes there', () => {
  const taints = (count: number) =>
    Array.from({ length: count }, (_, at) =>
      dynamic('taint', at === 0 ? '«var.t0 ? [1] : []→[1]»' : `var.t${at} ? [1] : []`, `key = "k${at}"`),
    );
  const flags = Array.from({ length: 12 }, (_, at) => variable(`t${at}`, 'type = bool'));
  const byName = (id: string) =>
    group(block('launch_template', `id = ${id}`, 'name = var.id != "" ? null : "«blue→green»"', 'version = "1"'));
  table({
    'one of 3 conditional blocks loses its condition': [[...flags, group(...taints(3))], ['may update']],
    'one of 12 does': [[...flags, group(...taints(12))], ['may update']],
    '12 conditional blocks stay as they are': [
      [...flags, group(...taints(12).slice(1), 'disk_size = «1→2»')],
      ['replace'],
    ],
    "a template's name changes where its id may be null": [
      [variable('id'), byName('var.id != "" ? var.id : null')],
      ['may replace'],
    ],
    'tonumber() goes around a string': [
      [variable('v', 'type = string'), group('version = «var.v→tonumber(var.v)»')],
      ['may roll'],
    ],
    'tonumber() goes around a lookup, which may be text': [
      [
        block('data "aws_ssm_parameter" "v"', 'name = "v"'),
        group('version = «data.aws_ssm_parameter.v.insecure_value→tonumber(data.aws_ssm_parameter.v.insecure_value)»'),
      ],
      ['may roll'],
    ],
    'a variable that is given such a lookup becomes a number': [
      [
        block('data "aws_ssm_parameter" "v"', 'name = "v"'),
        localCall('n', 'v = data.aws_ssm_parameter.v.insecure_value'),
        IN_MODULE,
        variable('v', 'type = «string→number»'),
        group('version = var.v'),
      ],
      ['may roll'],
    ],
    "tonumber() goes around a template's version": [
      [
        template(),
        group(
          attached('«aws_launch_template.nodes.latest_version→tonumber(aws_launch_template.nodes.latest_version)»'),
        ),
      ],
      [],
    ],
    'the lists in an open map become sets, which have another order': [
      [variable('m', 'type = map(«list→set»(string))'), group('for_each = var.m', 'instance_types = each.value')],
      ['may unknown'],
    ],
    'such a map is encoded': [
      [
        variable('m', 'type = map(«list→set»(string))'),
        template('user_data = base64encode(jsonencode(var.m))'),
        group(attached()),
      ],
      ['may roll'],
    ],
    'an edit under sha512() shows, as under any digest': [
      [variable('v', 'type = string'), group('labels = { a = sha512("${var.v}«1→2»") }')],
      ['update'],
    ],
    "the condition of a provider's role is turned round": [
      [
        variable('on', 'type = bool'),
        block(
          'provider "aws"',
          dynamic('assume_role', '«var.on→!var.on» ? [1] : []', 'role_arn = "arn:aws:iam::111122223333:role/ci"'),
        ),
        group(),
      ],
      ['may unknown'],
    ],
    'tonumber() goes around what is a number anyway': [
      [variable('v', 'type = string'), group('disk_size = «var.v→tonumber(var.v)»')],
      [],
    ],
  });
});

describe('what reaches a group through its template', () => {
  const through = (...lines: string[]) => [template(...lines), group(attached())];
  const object = (edit: string) => resource('aws_s3_object', 'o', edit);
  const VERSIONED = through('user_data = base64encode(aws_s3_object.o.version_id)');
  const script = (path: string) => [...through(`user_data = filebase64(${path})`), '//- boot.sh', 'echo «1→2»'];
  const picked = (name: string) => [
    variable('tier'),
    `locals { of = { gold = "${name}" } }`,
    ...script('"${path.module}/${local.of[var.tier]}"'),
  ];
  table({
    'a tag of the template does not hide that the group is unpinned': [
      [template('tags = { a = "«1→2»" }'), group(attached('«"1"→aws_launch_template.nodes.latest_version»'))],
      ['may roll'],
    ],
    'false is written for a data source, whose default may be true': [
      [
        block('data "cloudinit_config" "c"', '«→gzip = false»'),
        ...through('user_data = data.cloudinit_config.c.rendered'),
      ],
      ['may roll'],
    ],
    'default tags are read back': [
      [
        block('provider "aws"', block('default_tags', 'tags = { a = "«1→2»" }')),
        block('data "aws_default_tags" "d"'),
        ...through(block('tag_specifications', 'tags = data.aws_default_tags.d.tags')),
      ],
      ['roll'],
    ],
    'default tags are read back, but the provider ignores some': [
      [
        block('provider "aws"', block('default_tags', 'tags = { a = "«1→2»" }'), block('ignore_tags', 'keys = ["a"]')),
        block('data "aws_default_tags" "d"'),
        ...through(block('tag_specifications', 'tags = data.aws_default_tags.d.tags')),
      ],
      ['may roll'],
    ],
    "an object's content gives it a new version": [[object('content = "«1→2»"'), ...VERSIONED], ['may roll']],
    'its tags do not': [[object('tags = { a = "«1→2»" }'), ...VERSIONED], []],
    'a script behind abspath() is edited': [script('abspath("${path.module}/boot.sh")'), ['may roll']],
    'a script that an open input picks is edited': [picked('boot.sh'), ['may roll']],
    'another script is': [picked('other.sh'), []],
  });
});

describe('instances that are not known', () => {
  const OPEN = variable('names', 'type = set(string)');
  const REPETITION = '«count = length(var.names)→for_each = var.names»';
  const picked = (repetition: string, key: string, argument: string, value = '"«a→b»"') => {
    const own = `aws_launch_template.nodes[${key}]`;
    return [
      OPEN,
      template(repetition, `${argument} = ${value}`),
      group(repetition, block('launch_template', `id = ${own}.id`, `version = ${own}.latest_version`)),
    ];
  };
  table({
    'go from count to for_each': [[OPEN, group(REPETITION)], ['may destroy']],
    'do so with their module': [[OPEN, localCall('n', REPETITION), IN_MODULE, group()], ['may destroy']],
    'keep their template when one is picked by number': [
      picked('count = length(var.names)', '0', 'user_data'),
      ['roll'],
    ],
    'keep it when one is picked by key': [picked('for_each = var.names', 'each.key', 'user_data'), ['roll']],
    'lose it to a new name': [picked('for_each = var.names', 'each.key', 'name'), ['replace']],
    'pick another': [picked('count = length(var.names)', '«0→1»', 'description', '"a"'), ['may replace']],
  });
});

test('a name is not taken in another region', () => {
  const moving = group(
    'node_group_name = "a"',
    'region = «"us-east-1"→"eu-west-1"»',
    lifecycle('create_before_destroy = true'),
  );
  const [change] = analyseEdit(file(moving)).changes;
  expect([change?.effect, change?.failure]).toEqual(['replace', undefined]);
});

describe("Terraform's own arguments in other spellings", () => {
  const effectsOf = (...blocks: string[]) =>
    analyseEdit(file(...blocks)).changes.map(({ effect, order }) => `${effect} ${order}`);

  test('a quoted depends_on defers a read', () => {
    const lookup = block('data "aws_subnets" "it"', 'depends_on = ["aws_iam_role.r"]');
    const role = resource('aws_iam_role', 'r', 'description = "«a→b»"');
    expect(effectsOf(role, lookup, group('subnet_ids = data.aws_subnets.it.ids'))).toEqual(['replace destroy-first']);
  });

  test.each(['"1"', '(true)', '"true"'])('create_before_destroy = %s', (flag) => {
    expect(effectsOf(group('disk_size = «20→50»', lifecycle(`create_before_destroy = ${flag}`)))).toEqual([
      'replace create-first',
    ]);
  });
});
