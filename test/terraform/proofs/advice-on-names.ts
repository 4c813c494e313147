// What the hover says of names and prefixes.
import { expect } from 'vitest';
import { ADD_SUBNET, advice, edits } from '../support/advice';
import { block, config, CREATE_FIRST, group, ignoring, keyPair, namedGroup, WORKERS } from '../support/hcl';
import { collisions, groupEffects } from '../support/site';

export const adviceOnNames = [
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
