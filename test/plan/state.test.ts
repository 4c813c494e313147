import { describe, expect, test } from 'vitest';
import { mergeReports } from '../../server/src/analysis';
import {
  attached,
  block,
  eksApps,
  file,
  group,
  IGNORES_DESIRED,
  IN_MODULE,
  lifecycle,
  localCall,
  resource,
  sizes,
  template,
  variable,
} from '../rules/hcl';
import { analyse, analyseEdit, fixesFor, splitFiles, verdictOf, withState } from '../support/fixture';
import { liveGroup, pulled, shown, type Stored } from '../support/states';

const TEMPLATE = { at: 'aws_launch_template.nodes', values: { id: 'lt-1', latest_version: 3, key_name: 'ops' } };
const ATTACHED = { launch_template: [{ id: 'lt-1', name: 'nodes', version: '3' }] };
const LOOKUP = block('data "aws_subnets" "it"', 'tags = { tier = «"a"→"a"» }');
const SUBNETS = { at: 'data.aws_subnets.it', values: { tags: { tier: 'a', more: 'b' }, ids: ['s1', 's2'] } };

describe.each([
  ['state pull', pulled],
  ['show -json', shown],
])('with the output of %s', (_, write) => {
  const report = (code: string, ...state: Stored[]) => analyseEdit(code, withState(write(...state)));
  const verdicts = (code: string, ...state: Stored[]) => {
    const { changes, problems } = report(code, ...state);
    expect(problems).toEqual([]);
    return changes.map(verdictOf);
  };

  test('a sensitive list with nothing in it is left out', () => {
    const state = { ...liveGroup({ remote_access: [] }), sensitive: ['remote_access'] };
    expect(verdicts(file(group(block('remote_access', 'ec2_ssh_key = "ops"'))), state)).toEqual(['replace']);
    expect(verdicts(file(group()), state)).toEqual([]);
  });

  test.each<[string, string, Stored[], string[]]>([
    ['an argument that is now set to its live value', file(group('«→disk_size = 20»')), [liveGroup()], []],
    ['or to another', file(group('«→disk_size = 50»')), [liveGroup()], ['replace']],
    ['an edit that is committed and not applied', file(group('disk_size = 50')), [liveGroup()], ['replace']],
    [
      'a keeper that gained a line end, committed and not applied',
      file(resource('random_pet', 'p', 'keepers = { v = "1\\n" }'), group('node_group_name = random_pet.p.id')),
      [
        { at: 'random_pet.p', values: { id: 'pet', length: 2, separator: '-', keepers: { v: '1' } } },
        liveGroup({ node_group_name: 'pet' }),
      ],
      ['replace'],
    ],
    [
      'a keeper that gains a null, where the baseline had an open input',
      file(
        variable('kept'),
        resource('random_pet', 'p', 'keepers = «var.kept→{ v = "1", other = null }»'),
        group(lifecycle('replace_triggered_by = [random_pet.p]')),
      ),
      [{ at: 'random_pet.p', values: { id: 'pet', length: 2, separator: '-', keepers: { v: '1' } } }, liveGroup()],
      ['replace'],
    ],
    [
      'a group that gains a count with no value in sight',
      file(variable('n'), group('«→count = var.n»', 'disk_size = «20→50»')),
      [liveGroup()],
      ['may unknown', 'may unknown'],
    ],
    [
      'a key that a new default leaves out, and that a run may still give',
      file(variable('keys', 'type = set(string)', '«→default = []»'), group('for_each = var.keys')),
      [{ ...liveGroup(), at: 'aws_eks_node_group.workers["b"]' }],
      ['may destroy', 'may unknown'],
    ],
    ['an edit that is applied already', file(group('disk_size = «50→20»')), [liveGroup()], []],
    [
      'an argument that is no longer ignored',
      file(group('disk_size = 50', lifecycle('ignore_changes = [«disk_size→»]'))),
      [liveGroup()],
      ['replace'],
    ],
    [
      'a literal that becomes a lookup',
      file(LOOKUP, group('subnet_ids = «["s2", "s1"]→data.aws_subnets.it.ids»')),
      [SUBNETS, liveGroup({ subnet_ids: ['s1', 's2'] })],
      [],
    ],
    [
      'a lookup whose last answer the group lacks',
      file(LOOKUP, group('subnet_ids = data.aws_subnets.it.ids')),
      [SUBNETS, liveGroup({ subnet_ids: ['s1'] })],
      ['replace'],
    ],
    [
      'a lookup that is asked something else',
      file(LOOKUP.replace('→"a"', '→"b"'), group('subnet_ids = data.aws_subnets.it.ids')),
      [SUBNETS, liveGroup({ subnet_ids: ['s1', 's2'] })],
      ['may replace'],
    ],
    [
      'keys that a lookup gives',
      file(LOOKUP, group('for_each = toset(data.aws_subnets.it.ids)')),
      [SUBNETS, liveGroup({}, 'aws_eks_node_group.workers["s1"]'), liveGroup({}, 'aws_eks_node_group.workers["s3"]')],
      ['create', 'destroy'],
    ],
    [
      'a template that is edited',
      file(template('key_name = «"ops"→"dev"»'), group(attached())),
      [TEMPLATE, liveGroup(ATTACHED)],
      ['roll'],
    ],
    [
      'a template that has moved on',
      file(template('key_name = "ops"'), group(attached())),
      [{ ...TEMPLATE, values: { ...TEMPLATE.values, latest_version: 4 } }, liveGroup(ATTACHED)],
      ['roll'],
    ],
    ['an input with no value in sight', file(variable('size'), group('disk_size = var.size')), [liveGroup()], []],
    [
      'a default that the state does not bear out',
      file(variable('size', 'default = 50'), group('disk_size = var.size')),
      [liveGroup()],
      ['may replace'],
    ],
    [
      'a default that it does',
      file(variable('size', 'default = «20→50»'), group('disk_size = var.size')),
      [liveGroup()],
      ['replace'],
    ],
    ['a tainted group', file(group()), [{ ...liveGroup(), tainted: true }], ['replace']],
    [
      'a group in a module that cannot be followed',
      file(block('module "far"', 'source = "acme/far/aws"')),
      [liveGroup({}, 'module.far.aws_eks_node_group.this')],
      [],
    ],
    ['an empty state', file(group()), [], ['create']],
  ])('%s', (_title, code, state, expected) => expect(verdicts(code, ...state)).toEqual(expected));

  test('a group that no text has any more is destroyed, under its key', () => {
    const { changes, findings } = report(file(group()), liveGroup(), liveGroup({}, 'aws_eks_node_group.old["apps"]'));
    expect(changes).toMatchObject([{ kind: 'node-group', name: 'apps', effect: 'destroy', certain: true }]);
    expect(findings.map(({ rule }) => rule)).toEqual(['edit-destroys-group']);
  });

  test('what every plan shows stays standing', () => {
    const code = file(template('key_name = "ops"'), group(attached('"$Latest"')));
    expect(report(code, TEMPLATE, liveGroup(ATTACHED)).changes).toMatchObject([{ standing: true }]);
  });

  test('the live size settles whether EKS refuses a new minimum', () => {
    const failure = (desired: number) => {
      const live = liveGroup({ scaling_config: [{ min_size: 1, desired_size: desired, max_size: 9 }] });
      return report(file(group(sizes('«1→4»', 4, 9), IGNORES_DESIRED)), live).changes[0]?.failure;
    };
    expect(failure(2)).toEqual({ certain: true, message: expect.stringContaining('the state has 2') });
    expect(failure(5)).toBeUndefined();
  });

  test('the part of a terraform_data that stays may leave the nodes alone', () => {
    const code = file(
      resource('terraform_data', 'it', 'input = { release = "r1", other = «"a"→"b"» }'),
      group('release_version = terraform_data.it.output.release'),
    );
    const input = { release: 'r1', other: 'a' };
    const state = [{ at: 'terraform_data.it', values: { input, output: input } }, liveGroup({ release_version: 'r1' })];
    expect(verdicts(code, ...state)).toEqual(['may roll']);
  });

  test('a secret set is the same in any order', () => {
    const state = { ...liveGroup({ subnet_ids: ['a', 'b'] }), sensitive: ['subnet_ids'] };
    expect(verdicts(file(group('subnet_ids = sensitive(["b", "a", "b"])')), state)).toEqual([]);
    expect(verdicts(file(group('subnet_ids = sensitive(["b", "c"])')), state)).toEqual(['replace']);
  });

  test('an ignored secret cannot be held against a text with an open part', () => {
    const state = { ...liveGroup({ node_role_arn: 'arn:role/a' }), sensitive: ['node_role_arn'] };
    const role = ['node_role_arn = "arn:role/${var.x}"', lifecycle('ignore_changes = [«node_role_arn→»]')];
    expect(verdicts(file(variable('x', 'sensitive = true'), group(...role)), state)).toEqual(['may unknown']);
  });

  test("a cluster's live version tells whether an upgrade skips a minor", () => {
    const code = file(resource('aws_eks_cluster', 'it', 'name = "shop"', 'version = «"1.32"→"1.34"»'));
    const failures = (version: string) =>
      report(code, { at: 'aws_eks_cluster.it', values: { name: 'shop', version } }).changes.flatMap(
        ({ failure }) => failure?.certain ?? [],
      );
    expect([failures('1.32'), failures('1.33')]).toEqual([[true], []]);
  });

  test('its providers tell OpenTofu from Terraform, where no lock file does', () => {
    const code = file(localCall('n', '«→count = 1»'), IN_MODULE, group());
    const under = (host: string) =>
      verdicts(code, { ...liveGroup({}, 'module.n.aws_eks_node_group.workers'), provider: `${host}/hashicorp/aws` });
    expect(under('registry.terraform.io').sort()).toEqual(['create', 'destroy']);
    expect(under('registry.opentofu.org')).toEqual(['none']);
    expect(under('mirror.example.com').sort()).toEqual(['may create', 'may destroy']);
  });

  test('user data and secrets are compared, and never shown', () => {
    const stored = { ...TEMPLATE, values: { ...TEMPLATE.values, user_data: 'TOKEN1', description: 'TOKEN2' } };
    const state = [{ ...stored, sensitive: ['description'] }, liveGroup(ATTACHED)];
    const code = (data: string, description: string) =>
      file(template('key_name = "ops"', `user_data = ${data}`, `description = ${description}`), group(attached()));
    expect(verdicts(code('"TOKEN1"', '"TOKEN2"'), ...state)).toEqual([]);
    const all = analyseEdit(code('"new"', '"other"'), { ...withState(write(...state)), scope: 'all' });
    expect(all.changes.map(verdictOf).sort()).toEqual(['roll', 'update']);
    expect(JSON.stringify(all)).not.toContain('TOKEN');
  });

  test('so is user data that a keeper holds', () => {
    const keeper = { at: 'random_id.it', values: { byte_length: 2, hex: 'ab', keepers: { boot: '#!/bin/sh TOKEN' } } };
    const state = [keeper, liveGroup({ node_group_name: 'ab' })];
    const code = (script: string) =>
      file(
        resource('random_id', 'it', 'byte_length = 2', `keepers = { boot = "${script}" }`),
        group('node_group_name = random_id.it.hex'),
      );
    expect(verdicts(code('#!/bin/sh TOKEN'), ...state)).toEqual([]);
    const all = analyseEdit(code('#!/bin/sh new'), { ...withState(write(...state)), scope: 'all' });
    expect(all.changes.map(verdictOf)).toEqual(['replace']);
    expect(JSON.stringify(all)).not.toContain('TOKEN');
  });

  test('a script in any other argument is compared, and not shown', () => {
    const state = withState(write(liveGroup({ tags: { boot: '#!/bin/sh\nTOKEN' } })));
    const { changes } = analyseEdit(file(group('tags = { boot = "none" }')), state);
    expect(changes.map(verdictOf)).toEqual(['update']);
    expect(JSON.stringify(changes)).not.toContain('TOKEN');
  });

  test("a known module's stand-ins, and the resources that its description leaves out, are no changes", () => {
    const inside = 'module.eks.module.eks_managed_node_group["apps"]';
    const code = file(eksApps('20.37.2', '"1.33"', 'use_custom_launch_template = false', 'disk_size = «20→50»'));
    const cluster = { at: 'module.eks.aws_eks_cluster.this[0]', values: { name: 'shop', id: 'shop', version: '1.33' } };
    const role = { at: `${inside}.aws_iam_role.this[0]`, values: { assume_role_policy: '{"the":"real one"}' } };
    const key = { at: 'module.eks.module.kms.aws_kms_key.this[0]', values: {} };
    const state = withState(write(cluster, role, key, liveGroup({}, `${inside}.aws_eks_node_group.this[0]`)));
    expect(analyseEdit(code, { ...state, scope: 'all' }).changes).toMatchObject([
      { name: 'apps', effect: 'replace', certain: true, causes: [{ argument: 'disk_size', before: '20' }] },
    ]);
  });

  test('other types store some text in their own spelling, and lists of objects that are written as blocks', () => {
    const of = (line: string, values: object, type = 'aws_iam_openid_connect_provider') =>
      analyseEdit(file(resource(type, 'it', line)), {
        ...withState(write({ at: `${type}.it`, values })),
        scope: 'all',
      }).changes.map(verdictOf);
    expect(of('url = "https://id.example/A"', { url: 'id.example/A' })).toEqual([]);
    expect(of('url = "https://id.example/B"', { url: 'id.example/A' })).toEqual(['may replace']);
    expect(of('url = "https://id.example/«A→B»"', { url: 'id.example/A' })).toEqual(['replace']);
    expect(of(block('ingress', 'protocol = "TCP"'), { ingress: [{ protocol: 'tcp' }] }, 'aws_security_group')).toEqual(
      [],
    );
  });

  test('the state of another root is refused, and the baseline serves', () => {
    const { problems, changes } = report(file(group('disk_size = «20→50»')), { at: 'aws_db_instance.x', values: {} });
    expect(problems).toMatchObject([{ message: expect.stringContaining('It belongs to another root') }]);
    expect(changes.map(verdictOf)).toEqual(['replace']);
  });
});

test('a type alone is a change where the state records it', () => {
  const code = file(
    resource('terraform_data', 'it', 'input = "3"'),
    group(lifecycle('replace_triggered_by = [terraform_data.it]')),
  );
  const verdicts = (input: object) => {
    const state = withState(pulled({ at: 'terraform_data.it', values: { input } }, liveGroup()));
    return mergeReports(analyse(splitFiles(code), undefined, state).reports).changes.map(verdictOf);
  };
  expect(verdicts({ value: 3, type: 'number' })).toEqual(['may replace']);
  expect(verdicts({ value: '3', type: 'string' })).toEqual([]);
});

test('an edit can still be undone, which is tried against the state', () => {
  const [before, after] = ['20', '50'].map((size) => splitFiles(file(group(`disk_size = ${size}`))));
  const { analysis, findings } = analyse(after!, before, withState(pulled(liveGroup())));
  expect(fixesFor(analysis, findings[0]!).map(({ id }) => id)).toContain('restore-baseline-value');
});

test('a group gets a copy only if the baseline is what the state has', () => {
  const offers = (size: string) => {
    const [before, after] = [size, '50'].map((each) => splitFiles(file(group(`disk_size = ${each}`))));
    const { analysis, findings } = analyse(after!, before, withState(pulled(liveGroup())));
    return fixesFor(analysis, findings[0]!).map(({ id }) => id);
  };
  expect(offers('20')).toContain('add-group-beside');
  expect(offers('30')).not.toContain('add-group-beside');
});

test('a for_each over a live value loses no instance to a read that waits for a module', () => {
  const code = file(
    block('data "aws_partition" "it"', 'depends_on = [module.other]'),
    block('module "other"', 'source = "./other"'),
    localCall('pool', 'for_each = { only = data.aws_partition.it.partition }'),
    IN_MODULE,
    group(),
    '//- other/main.tf',
    variable('x', 'default = 1'),
  );
  const state = pulled(
    { at: 'data.aws_partition.it', values: { partition: 'aws' } },
    liveGroup({}, 'module.pool["only"].aws_eks_node_group.workers'),
  );
  expect(analyseEdit(code, withState(state))).toMatchObject({ changes: [], compared: { groups: 1 } });
});
