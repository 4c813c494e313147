// Fixes that look harmless to their rule, and that the planner must stop.
import { expect, test } from 'vitest';
import { attached, block, CREATE_FIRST, file, group, IN_MODULE, namedGroup, resource, template } from '../rules/hcl';
import { analyse, splitFiles, fixesFor } from '../support/fixture';

/** The fixes that `--fix` or fix on save could apply. */
function bulkFixes(rule: string, ...blocks: string[]) {
  const { analysis, findings } = analyse(splitFiles(file(...blocks)));
  const found = findings.filter((finding) => finding.rule === rule);
  expect(found).not.toEqual([]);
  return found.flatMap((finding) => fixesFor(analysis, finding)).filter(({ safety }) => safety !== 'manual');
}

const locals = (...lines: string[]) => block('locals', ...lines);
const ALIAS = 'launch-template-version-alias';
const CHANNEL = [template(), locals('channel = "$Latest"')];
const NAMED = group('node_group_name = "workers"', CREATE_FIRST);
const EMPTY_ACCESS = group(block('remote_access', 'ec2_ssh_key = null'));

/** Each harm: the rule, text that it fixes well, and the addition that makes the same edit harmful. */
const HARMS: Record<string, [rule: string, harmless: string[], addition: string[]]> = {
  'an alias that decides whether another group exists': [
    ALIAS,
    [...CHANNEL, group(attached('local.channel'))],
    [namedGroup('canary', 'count = local.channel == "$Latest" ? 1 : 0')],
  ],
  'an alias that a label tells of': [
    ALIAS,
    [...CHANNEL, group(attached('local.channel'))],
    [namedGroup('other', 'labels = { channel = local.channel }')],
  ],
  'a block that an output reads': [
    'empty-remote-access',
    [EMPTY_ACCESS],
    [block('output "key"', 'value = aws_eks_node_group.workers.remote_access[0].ec2_ssh_key')],
  ],
  'a name that a for_each is keyed on': [
    'name-collision',
    [NAMED],
    [resource('terraform_data', 'each', 'for_each = toset([aws_eks_node_group.workers.node_group_name])')],
  ],
};

test.each(Object.entries(HARMS))('%s', (_title, [rule, harmless, addition]) => {
  const editsOf = (blocks: string[]) =>
    bulkFixes(rule, ...blocks).map(({ edits }) => edits.map(({ start, text }) => `${start} ${text}`).join());
  const [usual] = editsOf(harmless);
  expect(usual).toBeDefined();
  expect(editsOf([...harmless, ...addition])).not.toContain(usual);
});

test('an alias under try() is mended at the group, where it cannot make the id unknown', () => {
  const blocks = [
    template(),
    locals('used = { id = aws_launch_template.nodes.id, version = "$Latest" }'),
    group(attached('local.used.version', 'id = try(local.used, null).id')),
  ];
  const text = file(...blocks);
  const starts = bulkFixes(ALIAS, ...blocks).flatMap(({ edits }) => edits.map(({ start }) => start));
  expect(starts).toEqual([text.indexOf('local.used.version')]);
});

test('a fix in a shared module is checked in every root that calls it', () => {
  const root = (name: string, ...more: string[]) => [
    `//- ${name}/main.tf`,
    block('module "n"', 'source = "../nodes"'),
    ...more,
  ];
  const shared = [IN_MODULE, EMPTY_ACCESS, block('output "group"', 'value = aws_eks_node_group.workers')];
  const reader = block('output "key"', 'value = module.n.group.remote_access[0].ec2_ssh_key');
  expect(bulkFixes('empty-remote-access', ...root('a'), ...root('b'), ...shared)).not.toEqual([]);
  expect(bulkFixes('empty-remote-access', ...root('a'), ...root('b', reader), ...shared)).toEqual([]);
});
