import { expect, test } from 'vitest';
import { attached, eksApps, file, group, lifecycle, template } from '../rules/hcl';
import { analyseEdit, verdictOf } from '../support/fixture';

const DESCRIBED = template('description = "«old→new»"');
const LATER = { effect: 'none', reason: expect.stringContaining('the next apply rolls the nodes') };

test.each([
  ['a group of its own', file(DESCRIBED, group(attached()))],
  ["the EKS module's", file(eksApps('20.37.2', '"1.33"', 'launch_template_description = "«old→new»"'))],
])("a template's new description is told for %s", (_, fixture) => {
  expect(analyseEdit(fixture).changes).toMatchObject([LATER]);
});

test.each([
  ['a pinned version', [attached('"1"')], []],
  ['an ignored one', [attached(), lifecycle('ignore_changes = [launch_template[0].version]')], []],
  ['an alias', [attached('"$Latest"')], ['may roll']],
])('with %s', (_, lines, verdicts) => {
  expect(analyseEdit(file(DESCRIBED, group(...lines))).changes.map(verdictOf)).toEqual(verdicts);
});
