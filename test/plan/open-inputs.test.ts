// What is said where a root variable has no value. The generated edits hold the like against real plans.
import { describe, expect, test } from 'vitest';
import { block, file, group, IN_MODULE, lifecycle, localCall, moved, resource, variable } from '../rules/hcl';
import { analyseEdit } from '../support/fixture';
import { table } from './table';

const newMove = (from: string, to: string) => `«→${moved(from, to)}»`;
const SPOT = 'capacity_type = "«ON_DEMAND→SPOT»"';

describe('an open input whose type is edited', () => {
  const retyped = (types: string, line: string) => [variable('x', `type = ${types}`), group(line)];
  table({
    'a version that becomes a number, as 1.30 is 1.3': [retyped('«string→number»', 'version = var.x'), ['may roll']],
    'a number that becomes a string, in a name': [
      retyped('«number→string»', 'node_group_name = "v${var.x}"'),
      ['may unknown'],
    ],
    'a member of a list that becomes a number': [
      retyped('list(«string→number»)', 'node_group_name = "v${var.x[0]}"'),
      ['may unknown'],
    ],
    'not a size that is declared a number': [retyped('«any→number»', 'disk_size = var.x'), []],
    'not a size that was declared a string': [retyped('«string→number»', 'disk_size = var.x'), []],
    'not a size that loses its guard against null': [
      [variable('x'), group('disk_size = «var.x != null ? var.x : null→var.x»')],
      [],
    ],
    'not a name that is declared a string': [retyped('«any→string»', 'node_group_name = var.x'), []],
    'a flag that is compared with true, which the text "true" is not': [
      retyped('«any→bool»', 'capacity_type = var.x == true ? "SPOT" : "ON_DEMAND"'),
      ['may unknown'],
    ],
    'one comparison under two types': [
      [
        variable('x'),
        localCall('a', 'x = var.x'),
        group('capacity_type = var.x == true ? module.a.capacity : "ON_DEMAND"'),
        IN_MODULE,
        variable('x', 'type = bool'),
        block('output "capacity"', 'value = var.x == true ? "«ON_DEMAND→SPOT»" : "ON_DEMAND"'),
      ],
      ['may replace'],
    ],
    "a lookup's text that becomes a number before it is compared": [
      [
        block('data "external" "p"'),
        group('capacity_type = «→tonumber»(data.external.p.result.n) == 1 ? "SPOT" : "ON_DEMAND"'),
      ],
      ['may unknown'],
    ],
    'an attribute that an object drops from a merge': [
      [
        variable('more'),
        localCall('a', 'given = merge(var.more, { main = "a", side = "m5.large" })'),
        IN_MODULE,
        variable('given', 'type = «map(string)→object({ main = string })»'),
        group('instance_types = [try(var.given.side, "t3.medium")]'),
      ],
      ['replace'],
    ],
  });

  test('is blamed on the type', () => {
    const { changes } = analyseEdit(
      file(variable('x', 'type = «string→number»', 'default = "1.30"'), group('version = var.x')),
    );
    expect(changes.flatMap(({ causes }) => causes.map(({ range }) => range.start.line))).toEqual([2]);
  });
});

describe('a key that is not known', () => {
  table({
    'may be the one that is moved': [
      [
        variable('keys'),
        group('for_each = toset(«var.keys→["b"]»)').replace('"workers"', '"«old→workers»"'),
        newMove('aws_eks_node_group.old', 'aws_eks_node_group.workers'),
      ],
      ['may unknown', 'may unknown'],
    ],
    'may be another after the edit, so what differs in its arguments is not certain': [
      [variable('old'), variable('new'), group('for_each = var.«old→new»', SPOT)],
      ['may replace'],
    ],
    'but is the same where its collection is': [[variable('all'), group('for_each = var.all', SPOT)], ['replace']],
    'and a move into its own module comes to an end': [
      [
        variable('keys'),
        localCall('a', '«for_each = var.keys→»'),
        newMove('module.a["x"]', 'module.a["x"].module.b'),
        IN_MODULE,
        group(),
      ],
      ['create', 'may unknown'],
    ],
    'may be that of a trigger which is replaced': [
      [
        variable('key'),
        resource('null_resource', 'round', 'for_each = toset([«"a"→var.key»])', 'triggers = { at = "«1→2»" }'),
        group(lifecycle('replace_triggered_by = [null_resource.round["a"].id]')),
      ],
      ['may unknown'],
    ],
  });
});

describe('an open input that may keep a difference from the plan', () => {
  const pet = resource('random_pet', 'round', 'keepers = { at = "«1→2»" }');
  const chosenBy = (condition: string) => [
    variable('x', 'type = bool'),
    pet,
    group(`capacity_type = ${condition} ? "SPOT" : "ON_DEMAND"`),
  ];
  table({
    'a list that is compared with it': [chosenBy('[random_pet.round.id] == [var.x]'), ['may replace']],
    'an anytrue() that it settles': [chosenBy('anytrue([random_pet.round.id == "a", var.x])'), ['may replace']],
    'a policy that is only reworded': [
      [
        variable('effect'),
        resource(
          'aws_iam_role',
          'nodes',
          'assume_role_policy = jsonencode({ Statement = [{ Effect = var.effect, Action = «"a"→["a"]» }] })',
        ),
        group(lifecycle('replace_triggered_by = [aws_iam_role.nodes]')),
      ],
      ['may replace'],
    ],
  });
});
