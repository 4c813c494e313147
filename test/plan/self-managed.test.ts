import { describe, expect, test } from 'vitest';
import {
  attached,
  autoscaling,
  block,
  CREATE_FIRST,
  dynamic,
  file,
  IN_MODULE,
  lifecycle,
  localCall,
  mixed,
  refresh,
  resource,
  selfManaged,
  template,
  variable,
} from '../rules/hcl';
import { analyseEdit } from '../support/fixture';

const IMAGE = 'image_id = «"ami-1"→"ami-2"»';
const DEFAULT = 'aws_launch_template.nodes.default_version';
const withImage = (...lines: string[]) => file(template(IMAGE), selfManaged(...lines));
const BY_ID = 'id = aws_launch_template.nodes.id';
const BY_NAME = 'name = aws_launch_template.nodes.name';
/** The block is there only after the edit, or only before it. */
const added = (text: string) => `«→${text}»`;
const removed = (text: string) => `«${text}→»`;
const share = (value: string) => block('instances_distribution', `on_demand_base_capacity = ${value}`);
const withDistribution = (distribution: string) => mixed('"1"').replace(/}\s*$/, `${distribution}\n}`);
const configured = (name: string, attribute: string) =>
  file(
    resource('aws_launch_configuration', 'it', name, IMAGE),
    selfManaged(`launch_configuration = aws_launch_configuration.it.${attribute}`, refresh()),
  );
const told = (code: string) =>
  analyseEdit(code).changes.map(({ certain, effect, reason }) =>
    [!certain && 'may', effect, reason?.includes('new nodes only') && 'for new nodes'].filter(Boolean).join(' '),
  );

test.each([
  ['an image, with a refresh', withImage(attached(), refresh()), 'roll'],
  ['an image, with none', withImage(attached()), 'update for new nodes'],
  ['an image behind $Latest', withImage(attached('"$Latest"'), refresh()), 'none for new nodes'],
  ['an image behind $Latest in a mixed policy', withImage(mixed('"$Latest"')), 'none for new nodes'],
  ['an image behind $Default', withImage(attached('"$Default"'), refresh()), undefined],
  ['an image behind a number', withImage(attached('"1"'), refresh()), undefined],
  [
    'an image behind a default that moves',
    file(template(IMAGE, 'update_default_version = true'), selfManaged(attached(DEFAULT), refresh())),
    'roll',
  ],
  ["a template's own tags", file(template('tags = { a = «1→2» }'), selfManaged(attached(), refresh())), 'update'],
  ['the same behind $Latest', file(template('tags = { a = «1→2» }'), selfManaged(attached('"$Latest"'))), undefined],
  ['a new template', file(template('name = «"a"→"b"»'), selfManaged(attached('"$Latest"'), refresh())), 'roll'],
  [
    'an alias that becomes a number',
    file(template(), selfManaged(attached('«"$Latest"→aws_launch_template.nodes.latest_version»'), refresh())),
    'roll',
  ],
  [
    'an override',
    file(
      template(),
      selfManaged(mixed('"1"', block('override', 'instance_type = «"m5.large"→"c5.large"»')), refresh()),
    ),
    'roll',
  ],
  ['subnets', file(selfManaged('vpc_zone_identifier = [«"a"→"b"»]', refresh())), 'update'],
  [
    'subnets that are a trigger',
    file(selfManaged('vpc_zone_identifier = [«"a"→"b"»]', refresh('triggers = ["vpc_zone_identifier"]'))),
    'roll',
  ],
  ['the refresh alone', file(selfManaged(refresh(block('preferences', 'instance_warmup = «1→2»')))), 'update'],
  ['skip_matching', withImage(attached(), refresh(block('preferences', 'skip_matching = true'))), 'may roll'],
  [
    'a refresh that an input switches',
    file(
      variable('on'),
      withImage(attached(), dynamic('instance_refresh', 'var.on ? [1] : []', 'strategy = "Rolling"')),
    ),
    'may roll',
  ],
  [
    'an image, as an ignored refresh is added',
    withImage(attached(), added(refresh()), lifecycle('ignore_changes = [instance_refresh]')),
    'update for new nodes',
  ],
  [
    'an image, as an ignored refresh is removed',
    withImage(attached(), removed(refresh()), lifecycle('ignore_changes = [instance_refresh]')),
    'roll',
  ],
  [
    "a template's id, to its name",
    file(template(), selfManaged(attached('"1"', `«${BY_ID}→${BY_NAME}»`), refresh())),
    undefined,
  ],
  ['no version, to $Default', file(template(), selfManaged(attached('«null→"$Default"»'), refresh())), 'may roll'],
  ['the same in a mixed policy', file(template(), selfManaged(mixed('«null→"$Default"»'), refresh())), undefined],
  [
    'a template, to a mixed policy',
    file(template(), selfManaged(removed(attached()), added(mixed('"1"')), refresh())),
    'roll',
  ],
  ['the On-Demand share, with no refresh', file(template(), selfManaged(withDistribution(share('«1→2»')))), 'may roll'],
  [
    'a template, to a mixed policy with an On-Demand share and no refresh',
    file(template(), selfManaged(removed(attached()), added(withDistribution(share('1'))))),
    'may roll',
  ],
  ['a launch configuration under a prefix', configured('name_prefix = "a"', 'name'), 'roll'],
  ['a launch configuration that keeps its name', configured('name = "a"', 'id'), 'update'],
  ['a name', file(selfManaged('name = «"a"→"b"»')), 'replace'],
])('an edit of %s', (_, code, effect) => expect(told(code)).toEqual(effect ? [effect] : []));

test('a successor under the same name fails', () => {
  const hook = block('initial_lifecycle_hook', 'name = «"a"→"b"»');
  const [change] = analyseEdit(file(selfManaged('name = "own"', hook, CREATE_FIRST))).changes;
  expect(change).toMatchObject({ kind: 'self-managed-group', name: 'own', failure: { certain: true } });
  expect(change?.failure?.message).toContain('AlreadyExists');
});

test('the editor tells each outcome on the edited line', () => {
  const messages = (code: string) => analyseEdit(code).findings.map(({ rule, message }) => `${rule}: ${message}`);
  expect(messages(withImage(attached(), refresh()))).toEqual([
    expect.stringMatching(/^edit-rolls-nodes: .*"ami-1" to "ami-2".*without draining/),
  ]);
  expect(messages(withImage(attached()))).toEqual([
    'edit-has-no-effect: This edit of the launch settings reaches only new nodes of "own": the group has no instance_refresh.',
  ]);
  expect(
    messages(file(selfManaged('desired_capacity = «1→2»', lifecycle('ignore_changes = [desired_capacity]')))),
  ).toEqual([expect.stringContaining('set-desired-capacity --desired-capacity 2')]);
});

describe('which autoscaling groups count', () => {
  const RENAMED = 'name = «"a"→"b"»';
  const tag = (key: string, value: string) => block('tag', `key = ${key}`, `value = "${value}"`);
  const booting = (script: string) =>
    file(variable('x'), template(`user_data = base64encode(${script})`), autoscaling(RENAMED, attached()));
  const lookup = (name: string) =>
    file(
      block('data "aws_ami" "it"', block('filter', 'name = "name"', `values = ["${name}"]`)),
      resource('aws_launch_configuration', 'it', 'image_id = data.aws_ami.it.id'),
      autoscaling(RENAMED, 'launch_configuration = aws_launch_configuration.it.id'),
    );

  test.each([
    [
      'a cluster tag with an open name',
      file(variable('x'), autoscaling(RENAMED, tag('"kubernetes.io/cluster/${var.x}"', 'owned'))),
    ],
    ['the bootstrap script', booting('"/etc/eks/bootstrap.sh shop"')],
    ['the same with an open part', booting('"/etc/eks/bootstrap.sh ${var.x}"')],
    ['an EKS image', lookup('amazon-eks-node-1.33-v*')],
    [
      "a caller's tags",
      file(
        localCall('own', 'tags = { "kubernetes.io/cluster/shop" = "owned" }'),
        IN_MODULE,
        variable('tags'),
        autoscaling(RENAMED, dynamic('tag', 'var.tags', 'key = tag.key', 'value = tag.value')),
      ),
    ],
    ['a tag that the edit removes', file(autoscaling(RENAMED, tag('«"eks:cluster-name"→"other"»', 'shop')))],
  ])('%s', (_, code) => expect(told(code)).toEqual(['replace']));

  test.each([
    ['no sign', file(autoscaling(RENAMED))],
    ['a shared cluster tag', file(autoscaling(RENAMED, tag('"kubernetes.io/cluster/shop"', 'shared')))],
    ['kOps', file(selfManaged(RENAMED, tag('"kops.k8s.io/instancegroup"', 'nodes')))],
    ['a bastion that talks to the cluster', booting('"aws eks update-kubeconfig --name shop"')],
    ['another image', lookup('al2023-ami-*')],
  ])('not %s', (_, code) => expect(analyseEdit(code)).toMatchObject({ changes: [], compared: { groups: 0 } }));

  test('another group is an ordinary resource in the wider scope', () => {
    const code = file(template(IMAGE), autoscaling(attached(), refresh()));
    const { changes } = analyseEdit(code, { scope: 'all' });
    expect(changes.find(({ address }) => address.startsWith('aws_auto'))).toMatchObject({
      kind: 'resource',
      effect: 'update',
    });
  });
});

test('a launch configuration whose name only the apply tells may start a refresh', () => {
  const code = file(
    resource('aws_ssm_parameter', 'image', 'name = "image"', 'value = "«ami-1→ami-2»"'),
    block('data "aws_ssm_parameter" "image"', 'name = aws_ssm_parameter.image.name'),
    configured('name = "nodes-${data.aws_ssm_parameter.image.value}"', 'id'),
  );
  expect(told(code).join()).toMatch(/^(may )?roll$/);
});

test.each([
  ['a number', 'aws_launch_template.nodes.latest_version', true],
  ['an alias', '"$Latest"', false],
  ['an open number', 'var.number', true],
  ['an open text, which may be an alias,', 'var.text', false],
])('whether a template edit is lost behind %s whose changes are ignored', (_, version, isLost) => {
  const code = file(
    variable('number', 'type = number'),
    variable('text', 'type = string'),
    withImage(attached(version), lifecycle('ignore_changes = [launch_template[0].version]')),
  );
  expect(analyseEdit(code).findings.some(({ message }) => message.includes('under ignore_changes'))).toBe(isLost);
});

test('a template edit is lost behind an ignored policy, beside a dynamic block that makes nothing', () => {
  const code = withImage(
    dynamic('launch_template', '[]', BY_ID),
    mixed('aws_launch_template.nodes.latest_version'),
    lifecycle('ignore_changes = [mixed_instances_policy]'),
  );
  expect(analyseEdit(code).findings.map(({ message }) => message)).toEqual([expect.stringContaining('ignore_changes')]);
});
