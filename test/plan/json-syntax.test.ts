// JSON syntax writes a nested block as it does an argument.
import { expect, test } from 'vitest';
import { analyseEdit, verdictOf } from '../support/fixture';

const inJson = (resources: string, more = '') => `//- main.tf.json\n{ ${more} "resource": { ${resources} } }\n`;
const group = (members: string) => `"aws_eks_node_group": { "workers": { "cluster_name": "shop", ${members} } }`;

test('an ignored edit inside a block is told', () => {
  const sizes = '"scaling_config": { "min_size": 1, "desired_size": «2→3», "max_size": 5 }';
  const ignoring = '"lifecycle": { "ignore_changes": ["scaling_config[0].desired_size"] }';
  const { findings } = analyseEdit(inJson(group(`${sizes}, ${ignoring}`)));
  expect(findings.map(({ rule }) => rule)).toEqual(['edit-has-no-effect']);
});

test('whoever reads a block gets a list', () => {
  const template = '"aws_launch_template": { "nodes": { "placement": { "tenancy": "«default→dedicated»" } } }';
  const reader = group('"node_group_name": "${aws_launch_template.nodes.placement[0].tenancy}"');
  expect(analyseEdit(inJson(`${template}, ${reader}`)).changes.map(verdictOf)).toEqual(['replace']);
});

test("a call's lifecycle is a block", () => {
  const call = '{ "module": { "a": { "source": "./nodes", "lifecycle": { "enabled": «true→false» } } } }';
  const fixture = `//- main.tofu.json\n${call}\n//- nodes/main.tf\nresource "aws_eks_node_group" "a" {}\n`;
  expect(analyseEdit(fixture).changes.map(verdictOf)).toEqual(['destroy']);
});
