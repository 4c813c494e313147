// The hover's traps, notes and ways around. Each proof quotes the words that it stands behind.
import { expect } from 'vitest';
import { NODE_GROUP_ARGUMENTS } from '../../../server/src/knowledge/node-group';
import type { RealEffect } from '../../../tools/lab/outcome';
import {
  attach,
  block,
  cluster,
  config,
  CREATE_FIRST,
  data,
  disk,
  group,
  ignoring,
  instanceTags,
  keyPair,
  namedGroup,
  resource,
  role,
  scaling,
  template,
  WORKERS,
} from '../support/hcl';
import type { Claim, Needs, Proof } from '../support/proof';
import { collisions, groupEffects, type Site, type TextEdit } from '../support/site';

/** The arguments whose hover says it, then the words. */
type Quote = readonly [argumentPaths: string, words: string];

function advice(title: string, quotes: Quote[], run: (site: Site) => Promise<void>, needs: Needs = {}): Proof {
  const covers = quotes.map(([paths, quote]): Claim => ({ kind: 'advice', arguments: paths.split(' '), quote }));
  return { title, covers, run, ...needs };
}

/** Applies the text, then each edit in turn, and expects each edit's effect on the group. */
function edits(text: string, ...steps: [edit: TextEdit, effect: RealEffect][]) {
  return async (site: Site) => {
    await site.write(text).apply();
    for (const [edit, effect] of steps) {
      expect(groupEffects(await site.edit(edit).apply())[WORKERS] ?? 'none', edit.join(' to ')).toBe(effect);
    }
  };
}

function failsAtCreate(text: string, reply: RegExp) {
  return async (site: Site) => {
    const { failures } = await site.write(text).attempt('apply');
    expect(failures).toMatchObject([{ stage: 'apply', address: WORKERS, message: expect.stringMatching(reply) }]);
  };
}

function recurs(text: string, effect: RealEffect) {
  return async (site: Site) => {
    await site.write(text).apply();
    await site.apply();
    expect(groupEffects(await site.plan())).toEqual({ [WORKERS]: effect });
  };
}

const ADD_SUBNET: TextEdit = ['"subnet-b"]', '"subnet-b", "subnet-c"]'];
const KEYS = 'remote_access remote_access.ec2_ssh_key';
const TEMPLATE_IDS = 'launch_template.id launch_template.name';
const ON_TEMPLATE = `ami_type disk_size instance_types ${KEYS} remote_access.source_security_group_ids`;

const silentRemovals = Object.entries({
  ami_type: 'AL2_ARM_64',
  capacity_type: 'SPOT',
  disk_size: 100,
  instance_types: ['m5.large'],
}).map(([argument, value]) =>
  advice(
    `removing ${argument} is silent until a replacement`,
    [[argument, 'Removing it plans nothing']],
    async (site) => {
      const line = `${argument} = ${JSON.stringify(value)}`;
      await edits(group(line), [[line, ''], 'none'], [ADD_SUBNET, 'replace'])(site);
      const live = (await site.plan()).changes[0]!.before![argument];
      expect(live).not.toEqual(value);
      const { serverDefault } = NODE_GROUP_ARGUMENTS.get(argument)!;
      if (serverDefault !== undefined) expect(live).toEqual(serverDefault);
    },
  ),
);

const rollsOnTemplate = (
  [
    ['ami_type', 'Set image_id', 'image_id = "ami-1"', 'image_id = "ami-2"'],
    ['disk_size', 'block_device_mappings', disk(50), disk(100)],
    ['instance_types', 'set instance_type', 'instance_type = "m5.large"', 'instance_type = "m6i.large"'],
    [KEYS, 'Set key_name', 'key_name = "ops"', 'key_name = "dev"'],
    [
      'remote_access.source_security_group_ids',
      'Set vpc_security_group_ids',
      'vpc_security_group_ids = ["sg-a"]',
      'vpc_security_group_ids = ["sg-b"]',
    ],
    ['tags', 'tag_specifications', instanceTags('shop'), instanceTags('payments')],
  ] as const
).map(([paths, words, before, after]) =>
  advice(`on a template, ${/\w+/.exec(before)![0]} rolls`, [[paths, words]], async (site) => {
    await site.write(config(template('nodes', before), group(attach('nodes')))).apply();
    const outcome = await site.write(config(template('nodes', after), group(attach('nodes')))).apply();
    expect(groupEffects(outcome)).toEqual({ [WORKERS]: 'roll' });
  }),
);

const templateAdvice = [
  advice(
    'attaching a template replaces once, and removing the block detaches nothing',
    [
      [ON_TEMPLATE, 'Attaching a launch template to a live group replaces it once'],
      ['launch_template', 'Adding the block replaces'],
      ['launch_template', 'does not detach the template'],
    ],
    async (site) => {
      await site.write(config(template('nodes'), group())).apply();
      const attached = await site.write(config(template('nodes'), group(attach('nodes')))).apply();
      expect(groupEffects(attached)).toEqual({ [WORKERS]: 'replace' });
      expect(groupEffects(await site.plan())).toEqual({});
      const detached = await site.write(config(template('nodes'), group())).apply();
      expect(groupEffects(detached)).toEqual({ [WORKERS]: 'roll' });
      expect(groupEffects(await site.plan())).toEqual({ [WORKERS]: 'update' });
    },
  ),
  advice(
    'id or name is the same, but a new name for the template is not',
    [
      [TEMPLATE_IDS, 'so does renaming this one'],
      [TEMPLATE_IDS, 'Switching between id and name'],
    ],
    edits(
      config(template('nodes'), group(attach('nodes'))),
      [['id = aws_launch_template.nodes.id', 'name = aws_launch_template.nodes.name'], 'none'],
      [['<id>-nodes', '<id>-renamed'], 'replace'],
    ),
  ),
  advice(
    'latest_version follows the template, and a number does not',
    [
      [TEMPLATE_IDS, 'follow its latest_version'],
      [TEMPLATE_IDS, 'rolls every node'],
      ['launch_template.version', 'or pin a number'],
    ],
    async (site) => {
      const text = config(
        template('a', 'key_name = "old"'),
        group(attach('a')),
        namedGroup('pinned', attach('a', '1')),
      );
      await site.write(text).apply();
      expect(groupEffects(await site.edit(['"old"', '"new"']).apply())).toEqual({ [WORKERS]: 'roll' });
      const raised = await site.edit(['version = 1', 'version = 2']).apply();
      expect(groupEffects(raised)).toEqual({ 'aws_eks_node_group.pinned': 'roll' });
    },
  ),
  ...['$Latest', '$Default'].map((alias) =>
    advice(
      `${alias} never settles`,
      [['launch_template.version', 'a diff on every plan']],
      recurs(config(template('nodes'), group(attach('nodes', `"${alias}"`))), 'update'),
    ),
  ),
  advice(
    'a disk size beside a template fails',
    [['disk_size', 'Beside a launch template it passes the plan and fails at create']],
    failsAtCreate(config(template('nodes'), group('disk_size = 50', attach('nodes'))), /Disk size/),
  ),
];

const nameAdvice = [
  advice(
    'a prefix with create_before_destroy creates first, under a new name',
    [
      ['capacity_type launch_template', 'the new group exists before the old one goes'],
      ['capacity_type launch_template', 'the name changes each time'],
    ],
    async (site) => {
      await site.write(group('node_group_name_prefix = "workers-"', 'capacity_type = "SPOT"', CREATE_FIRST)).apply();
      const { changes } = await site.edit(['SPOT', 'ON_DEMAND']).apply();
      expect(changes).toMatchObject([{ effect: 'replace', order: 'create-first' }]);
      expect(site.liveGroups().map((live) => live.nodegroupName)).not.toContain(changes[0]!.before!.node_group_name);
    },
  ),
  advice(
    'a fixed name collides, or else goes first',
    [
      ['node_group_name', 'fails with a 409'],
      ['node_group_name', 'the nodes go before their successors exist'],
    ],
    async (site) => {
      const plain = namedGroup('plain', 'node_group_name = "plain"');
      await site.write(config(plain, group('node_group_name = "workers"', CREATE_FIRST))).apply();
      const outcome = await site.edit(ADD_SUBNET).attempt('apply');
      expect(collisions(outcome)).toEqual([WORKERS]);
      expect(outcome.changes[0]).toMatchObject({ address: 'aws_eks_node_group.plain', order: 'destroy-first' });
    },
  ),
  advice(
    'the move to an ignored prefix leaves the group alone, and spreads create_before_destroy',
    [
      ['node_group_name', 'leaves the live group alone'],
      ['node_group_name', 'create_before_destroy spreads'],
    ],
    async (site) => {
      const access = block('remote_access', 'ec2_ssh_key = aws_key_pair.ops.key_name');
      const lifecycle = block('lifecycle', 'create_before_destroy = true', 'ignore_changes = [node_group_name_prefix]');
      await site.write(config(keyPair('ops'), group('node_group_name = "workers"', access))).apply();
      site.write(config(keyPair('ops'), group('node_group_name_prefix = "workers-"', access, lifecycle)));
      expect(groupEffects(await site.apply())).toEqual({});
      const { changes } = await site.edit(['AAAA', 'BBBB']).plan();
      expect(changes.find(({ type }) => type === 'aws_key_pair')).toMatchObject({ order: 'create-first' });
      await site.edit(['BBBB', 'AAAA']).edit(ADD_SUBNET).apply();
      expect(site.liveGroups()).toMatchObject([{ nodegroupName: expect.stringMatching(/^workers-\w{26}$/) }]);
    },
  ),
  advice(
    'a prefix holds 37 characters, and by itself still destroys first',
    [['node_group_name_prefix', 'at most 37 characters']],
    async (site) => {
      await site.write(group(`node_group_name_prefix = "${'p'.repeat(37)}"`)).apply();
      expect((await site.edit(ADD_SUBNET).plan()).changes).toMatchObject([{ order: 'destroy-first' }]);
      const { failures } = await site.edit(['"ppp', '"pppp']).attempt('plan');
      expect(failures).toMatchObject([
        { message: expect.stringContaining('expected length of node_group_name_prefix') },
      ]);
    },
    { aws: 6 },
  ),
  advice(
    'an ignored prefix waits for the next replacement',
    [
      ['node_group_name_prefix', 'Add ignore_changes'],
      ['node_group_name_prefix', 'only at the next replacement'],
    ],
    async (site) => {
      const text = group('node_group_name_prefix = "blue-"', ignoring('node_group_name_prefix'));
      await edits(text, [['blue-', 'green-'], 'none'], [ADD_SUBNET, 'replace'])(site);
      expect(site.liveGroups()).toMatchObject([{ nodegroupName: expect.stringMatching(/^green-/) }]);
    },
  ),
];

const accessAdvice = [
  ...['', 'ec2_ssh_key = null', 'ec2_ssh_key = ""'].map((line) =>
    advice(
      `remote_access { ${line} } never settles`,
      [[KEYS, 'replaces the group on every apply']],
      recurs(group(block('remote_access', line)), 'replace'),
    ),
  ),
  advice(
    'a key beside a template fails',
    [['remote_access', 'A key beside a launch template fails at create']],
    failsAtCreate(
      config(template('a'), group(attach('a'), block('remote_access', 'ec2_ssh_key = "ops"'))),
      /Remote access/,
    ),
  ),
  advice(
    'security groups without a key fail',
    [['remote_access.source_security_group_ids', 'Without a key']],
    failsAtCreate(group(block('remote_access', 'source_security_group_ids = ["sg-a"]')), /ec2SshKey/),
  ),
  ...['null', '""', '"ops"'].map((key) =>
    advice(
      `a guarded block for the key ${key} costs nothing`,
      [['remote_access', 'write a dynamic block']],
      async (site) => {
        const locals = block('locals', `key = ${key}`);
        const content = 'ec2_ssh_key = local.key';
        const guard = 'for_each = local.key != null && local.key != "" ? [1] : []';
        await site.write(config(locals, group(block('remote_access', content)))).apply();
        site.write(config(locals, group(block('dynamic "remote_access"', guard, block('content', content)))));
        expect(groupEffects(await site.plan())).toEqual({});
      },
    ),
  ),
];

const RELEASE = data('aws_ssm_parameter', 'release', 'name = "/<id>/recommended/release_version"');
const FOUND_SUBNETS = data('aws_subnets', 'private');

const otherAdvice = [
  advice(
    'timeouts plan nothing',
    [['timeouts timeouts.create timeouts.delete timeouts.update', 'an edit plans nothing']],
    edits(group(block('timeouts', 'create = "20m"', 'update = "20m"', 'delete = "20m"')), [['20m', '30m'], 'none']),
  ),
  advice(
    'the order of instance_types matters',
    [['instance_types', 'The order matters']],
    edits(group('instance_types = ["m5.large", "m6i.large"]'), [
      ['"m5.large", "m6i.large"', '"m6i.large", "m5.large"'],
      'replace',
    ]),
  ),
  advice(
    'a deferred cluster name replaces, and the resource itself does not',
    [
      ['cluster_name', 'deferred to apply time'],
      ['cluster_name', 'the aws_eks_cluster resource itself'],
    ],
    edits(
      config(
        cluster('main', 'tags = { team = "a" }'),
        data('aws_eks_cluster', 'main', 'name = aws_eks_cluster.main.name'),
        group('cluster_name = data.aws_eks_cluster.main.id'),
      ),
      [['team = "a"', 'team = "b"'], 'replace'],
      [['data.aws_eks_cluster.main.id', 'aws_eks_cluster.main.name'], 'none'],
      [['team = "b"', 'team = "c"'], 'none'],
    ),
  ),
  advice(
    "a role's policies may change, but not its name or path",
    [
      ['node_role_arn', "the role's name or path"],
      ['node_role_arn', "the role's policies instead"],
    ],
    edits(
      config(
        role('nodes', 'path = "/a/"'),
        resource(
          'aws_iam_role_policy_attachment',
          'a',
          'role = aws_iam_role.nodes.name',
          'policy_arn = "arn:aws:iam::aws:policy/Old"',
        ),
        group('node_role_arn = aws_iam_role.nodes.arn'),
      ),
      [['policy/Old', 'policy/New'], 'none'],
      [['<id>-nodes', '<id>-renamed'], 'replace'],
      [['"/a/"', '"/b/"'], 'replace'],
    ),
  ),
  advice(
    "the provider's own region is no change",
    [['region', "the provider's own region"]],
    edits(group('# region'), [['# region', 'region = "us-east-1"'], 'none']),
    { aws: 6 },
  ),
  advice(
    'a new recommended release rolls, unless one is pinned',
    [
      ['release_version', 'whenever AWS publishes a release'],
      ['release_version', 'Pin a release'],
    ],
    async (site) => {
      const publish = (release: string) =>
        site.standin.parameters.set(site.own('/<id>/recommended/release_version'), release);
      const following = group('release_version = nonsensitive(data.aws_ssm_parameter.release.value)');
      publish('1.33.0-1');
      await site.write(config(RELEASE, following, namedGroup('pinned', 'release_version = "1.33.0-1"'))).apply();
      publish('1.33.0-2');
      expect(groupEffects(await site.apply())).toEqual({ [WORKERS]: 'roll' });
    },
  ),
  advice(
    'desired_size is put back, unless it is ignored',
    [
      ['scaling_config.desired_size', 'every apply puts it back'],
      ['scaling_config.desired_size', 'Add ignore_changes'],
      ['scaling_config.desired_size', 'Your own edits'],
    ],
    async (site) => {
      await site.write(config(group(), namedGroup('ignoring', ignoring('scaling_config[0].desired_size')))).apply();
      site.autoscaleTo(4);
      expect(groupEffects(await site.apply())).toEqual({ [WORKERS]: 'update' });
      expect(
        site
          .liveGroups()
          .map((live) => live.scalingConfig.desiredSize)
          .sort(),
      ).toEqual([2, 4]);
      const edited = await site.edit(['desired_size = 2', 'desired_size = 3']).plan();
      expect(groupEffects(edited)).toEqual({ [WORKERS]: 'update' });
    },
  ),
  advice('a minimum above an ignored size fails', [['scaling_config.min_size', 'fails at apply']], async (site) => {
    const ignore = ignoring('scaling_config[0].desired_size');
    await site.write(group(ignore)).apply();
    const { failures } = await site.write(group(scaling({ min: 3, desired: 3 }), ignore)).attempt('apply');
    expect(failures).toMatchObject([{ stage: 'apply', message: expect.stringContaining('Minimum capacity 3') }]);
  }),
  advice(
    'one more subnet replaces, and a second group does not',
    [
      ['subnet_ids', 'Adding one subnet'],
      ['subnet_ids', 'Add a second group'],
    ],
    async (site) => {
      const found = (more: string) =>
        config(FOUND_SUBNETS, group(`subnet_ids = concat(tolist(data.aws_subnets.private.ids), [${more}])`));
      await site.write(found('')).apply();
      expect(groupEffects(await site.write(found('"subnet-c"')).plan())).toEqual({ [WORKERS]: 'replace' });
      site.write(config(found(''), namedGroup('second', 'subnet_ids = ["subnet-c"]')));
      expect(groupEffects(await site.plan())).toEqual({ 'aws_eks_node_group.second': 'create' });
    },
  ),
  advice(
    "the cluster's version rolls a group that is tied to it",
    [
      ['version', 'in the same apply'],
      ['version', 'a version of its own'],
    ],
    async (site) => {
      const member = 'cluster_name = aws_eks_cluster.main.name';
      const tied = group(member, 'version = aws_eks_cluster.main.version');
      const upgraded = (version: string) =>
        config(cluster('main', `version = "${version}"`), tied, namedGroup('own', member, 'version = "1.32"'));
      await site.write(upgraded('1.32')).apply();
      expect(groupEffects(await site.write(upgraded('1.33')).apply())).toEqual({ [WORKERS]: 'roll' });
    },
  ),
];

export const hoverAdvice = [
  ...silentRemovals,
  ...rollsOnTemplate,
  ...templateAdvice,
  ...nameAdvice,
  ...accessAdvice,
  ...otherAdvice,
];
