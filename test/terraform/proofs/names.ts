import { expect } from 'vitest';
import {
  block,
  cluster,
  config,
  CREATE_FIRST,
  data,
  group,
  ignoring,
  keyPair,
  resource,
  variable,
  WORKERS,
} from '../support/hcl';
import { cloudPosseModule, eksModule, nodeGroupModule } from '../support/public-modules';
import { manual, review, ruleProofs, type Example, type Fault } from '../support/rule-proofs';
import { effects, type Site, type TextEdit } from '../support/site';
import { collidesOn, replacedBy } from '../support/symptoms';

const RESIZE: TextEdit = ['m5.large', 'm6i.large'];
const SIZE = 'instance_types = ["m5.large"]';
const FIXED = 'node_group_name = "workers"';
const symptom = collidesOn(RESIZE);

/** The promise of the name fix. */
async function createsFirstUnderNewName(site: Site): Promise<void> {
  const names = () => site.liveGroups().map((live) => live.nodegroupName);
  const oldNames = names();
  const { changes } = await site.edit(RESIZE).apply();
  for (const change of changes.filter(({ type }) => type === 'aws_eks_node_group')) {
    expect(change).toMatchObject({ effect: 'replace', order: 'create-first' });
  }
  expect(names().filter((name) => !oldNames.includes(name))).toHaveLength(oldNames.length);
  expect(effects(await site.plan())).toEqual({});
}

const afterwards = createsFirstUnderNewName;
const TO_PREFIX = [review('use-name-prefix', { afterwards })];
const quiet = (title: string, text: Example['text'], aws?: number): Example => ({ title, text, symptom, aws });
const collision = (title: string, text: Fault['text'], fixes = TO_PREFIX, aws?: number): Fault => ({
  title,
  text,
  severity: 'info',
  fixes,
  symptom,
  aws,
});

const MODULE_PREFIX = [manual('use-module-name-prefix', { costs: 'replace', afterwards })];

export const nameCollision = ruleProofs(
  'name-collision',
  [
    collision('a fixed name', group(FIXED, SIZE, CREATE_FIRST)),
    collision('a name of 63 characters', group(`node_group_name = "${'n'.repeat(63)}"`, SIZE, CREATE_FIRST)),
    collision(
      'a name for each key',
      group('for_each = toset(["a", "b"])', 'node_group_name = "pool-${each.key}"', SIZE, CREATE_FIRST),
    ),
    collision(
      'an ignored name',
      group(FIXED, SIZE, block('lifecycle', 'create_before_destroy = true', 'ignore_changes = [node_group_name]')),
    ),
    collision(
      'create_before_destroy from a dependent',
      config(group(FIXED, SIZE), resource('terraform_data', 'dependent', `input = ${WORKERS}.id`, CREATE_FIRST)),
    ),
    collision('use_name_prefix = false', nodeGroupModule('21.19.0', 'use_name_prefix = false', SIZE), MODULE_PREFIX, 6),
    collision('a name in v17 of the module', eksModule('17.24.0', ['name = "apps"', SIZE]), MODULE_PREFIX, 6),
  ],
  [
    quiet('a fixed name that is destroyed first', group(FIXED, SIZE)),
    quiet('a prefix', group('node_group_name_prefix = "workers-"', SIZE, CREATE_FIRST)),
    quiet('no name', group(SIZE, CREATE_FIRST)),
    quiet('a name in v18 of the module', eksModule('18.31.2', ['name = "apps"', SIZE]), 6),
  ],
);

const INPUTS = config(variable('size', 'default = "m5.large"'), variable('tier', 'default = "web"'));
const SIZED = 'instance_types = [var.size]';
const PET_NAME = 'node_group_name = "workers-${random_pet.name.id}"';
const pet = (...lines: string[]) => resource('random_pet', 'name', ...lines);
const random = (title: string, text: Fault['text'], more?: Partial<Fault>): Fault => ({
  title,
  text,
  severity: 'warning',
  fixes: TO_PREFIX,
  symptom,
  ...more,
});

export const randomName = ruleProofs(
  'random-name',
  [
    random('a pet with no keepers', config(INPUTS, pet(), group(PET_NAME, SIZED, CREATE_FIRST))),
    random(
      'an id for each key, whose keepers miss the size',
      config(
        INPUTS,
        resource(
          'random_id',
          'name',
          'for_each = toset(["a", "b"])',
          'byte_length = 4',
          'keepers = { pool = each.key }',
        ),
        group(
          'for_each = toset(["a", "b"])',
          'node_group_name = "${each.key}-${random_id.name[each.key].hex}"',
          SIZED,
          CREATE_FIRST,
        ),
      ),
    ),
    random(
      'a keeper on a label',
      config(
        INPUTS,
        pet('keepers = { size = var.size, tier = var.tier }'),
        group(PET_NAME, SIZED, 'labels = { tier = var.tier }', CREATE_FIRST),
      ),
      { symptom: replacedBy(['"web"', '"api"']) },
    ),
    random(
      'a keeper on a deferred read',
      config(
        INPUTS,
        cluster('main', 'tags = { team = "shop" }'),
        data('null_data_source', 'ready', 'inputs = { name = aws_eks_cluster.main.name }'),
        pet('keepers = { size = var.size, cluster = data.null_data_source.ready.outputs["name"] }'),
        group(PET_NAME, SIZED, CREATE_FIRST),
      ),
      { symptom: replacedBy(['shop', 'payments']), fixes: [manual('use-name-prefix', { afterwards })] },
    ),
    random(
      'a key pair that would come to be created first',
      config(
        INPUTS,
        keyPair('ops'),
        pet('keepers = { tier = var.tier }'),
        group(
          PET_NAME,
          SIZED,
          'labels = { tier = var.tier }',
          block('remote_access', 'ec2_ssh_key = aws_key_pair.ops.key_name'),
        ),
      ),
      {
        symptom: replacedBy(['"web"', '"api"']),
        fixes: [
          manual('use-name-prefix', {
            async afterwards(site) {
              const { failures, changes } = await site.edit(['AAAA', 'BBBB']).attempt('plan');
              expect(failures).toEqual([]);
              expect(changes.find(({ type }) => type === 'aws_key_pair')).toMatchObject({ order: 'create-first' });
            },
          }),
        ],
      },
    ),
  ],
  [
    quiet(
      "a random suffix in the cluster's name",
      config(
        pet(),
        group('cluster_name = "<id>-${random_pet.name.id}"', 'node_group_name_prefix = "w-"', SIZE, CREATE_FIRST),
      ),
    ),
    quiet('an ignored prefix', group('node_group_name_prefix = "w-"', SIZE, ignoring('node_group_name_prefix'))),
    quiet("Cloud Posse's deliberate pet", cloudPosseModule('3.4.0', SIZE), 6),
  ],
);
