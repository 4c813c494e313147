import { expect, test } from 'vitest';
import { file, group, moved, namedGroup, variable } from '../rules/hcl';
import { analyse, splitFiles } from '../support/fixture';

const setting = (type: string) => variable('x', `type = ${type}`, 'default = "1.30"');
const USES = 'ami_type = var.x';

test.each([
  ['renamed', file(namedGroup('apps', USES), moved('aws_eks_node_group.workers', 'aws_eks_node_group.apps'))],
  ['moved to another file', `//- nodes.tf\n${file(group(USES))}`],
])('the edit is blamed, and not the unedited line of a block that was %s', (_, rest) => {
  const baseline = splitFiles(file(setting('string'), group(USES)));
  const { findings } = analyse(splitFiles(file(setting('number')) + rest), baseline);
  expect(findings).toMatchObject([
    { rule: 'edit-replaces-group', file: '/project/main.tf', range: { start: { line: 2 } } },
  ]);
});
