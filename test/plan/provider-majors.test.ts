// Which major of the AWS provider each side is planned with, and what a change of major does.
import { describe, expect, test } from 'vitest';
import { attached, block, eksCall, file, group, IN_MODULE, localCall, resource, template } from '../rules/hcl';
import { analyseEdit, verdictOf } from '../support/fixture';

const locked = (release: string) =>
  `//- .terraform.lock.hcl\n${block('provider "registry.terraform.io/hashicorp/aws"', `version = "${release}"`)}`;
const requiring = (constraint: string) =>
  block('terraform', block('required_providers', `aws = { source = "hashicorp/aws", version = "${constraint}" }`));
const report = (...blocks: string[]) => analyseEdit(file(...blocks), { scope: 'all' });
const said = (...blocks: string[]) => report(...blocks).changes.map(verdictOf);

/** It replaces the pool in provider 5, and updates it in 6. */
const RENAMED = resource('aws_cognito_user_pool', 'x', 'name = "«a→b»"');
const UPGRADED = locked('«5.100.0→6.46.0»');

test.each<[string, string[], 5 | 6]>([
  ['nothing', [], 6],
  ['the lock file', [requiring('>= 4.0'), locked('5.31.0')], 5],
  ['a constraint', [requiring('~> 5.0')], 5],
  ['an upper bound', [requiring('>= 5.40, < 6.0.0')], 5],
  ['an open range', [requiring('>= 5.0')], 6],
  ['a range into 6', [requiring('>= 5.0, < 6.5')], 6],
  ['an older major', [requiring('~> 3.74')], 5],
  ['a provider block', [block('provider "aws"', 'version = "5.1.0"')], 5],
  ['a constraint in JSON', ['//- v.tf.json\n{"terraform":{"required_providers":{"aws":{"version":"~> 5.0"}}}}'], 5],
  ['an override', [requiring('~> 5.0'), '//- override.tf', requiring('~> 6.0')], 6],
  ["a module's constraint", [requiring('>= 4.0'), localCall('n'), IN_MODULE, requiring('< 6.0')], 5],
  ['a known module', [eksCall('20.37.2')], 5],
  ['the lock file before a known module', [eksCall('20.37.2'), locked('6.1.0')], 6],
  ['a constraint before a lock file that it rules out', [requiring('~> 6.0'), locked('5.100.0')], 6],
  ['a malformed constraint', [requiring('five'), locked('5.100.0')], 5],
  ['the new side of an upgrade', [UPGRADED], 6],
  ['the new side of a downgrade', [locked('«6.46.0→5.100.0»')], 5],
])('the major by %s', (_title, blocks, major) => {
  expect(said(RENAMED, ...blocks)).toEqual([major === 5 ? 'replace' : 'update']);
});

describe('from 5 to 6', () => {
  const warehouse = (...lines: string[]) => resource('aws_redshift_cluster', 'x', 'encrypted = true', ...lines);
  const provider = block('provider "aws"', 'region = "eu-west-1"');
  const accelerated = block('elastic_inference_accelerator', 'type = "eia1.medium"');

  test.each<[string, string[], string[]]>([
    ['a group and its template stay', [template(), group(attached())], []],
    ['a default differs', [warehouse()], ['may update']],
    ['it is written', [warehouse('publicly_accessible = true')], []],
    ['the old default is written in the same edit', [warehouse('«→publicly_accessible = true»')], []],
    ['the new one is', [warehouse('«→publicly_accessible = false»')], ['update']],
    ["the provider's region is written", [provider, group('«→region = "eu-west-1"»')], []],
    [
      "the provider's moves, and the group has its own",
      [block('provider "aws"', 'region = "us-east-«1→2»"'), group('region = "eu-west-1"')],
      [],
    ],
    ['another region is', [provider, group('«→region = "us-east-1"»')], ['may replace']],
    ['a block that is gone is dropped', [template(`«${accelerated}→»`), group(attached())], []],
    ['it is kept', [template(accelerated)], ['may unknown']],
    ['an argument that is gone is kept', [resource('aws_eip', 'x', 'vpc = true')], ['may unknown']],
  ])('%s', (_title, blocks, expected) => expect(said(...blocks, UPGRADED)).toEqual(expected));

  test('a constraint makes the change too', () => {
    expect(said(warehouse(), requiring('~> «5→6».0'))).toEqual(['may update']);
  });

  test('a first limit on an open range is no change of major', () => {
    expect(said(warehouse(), requiring('«>=→~>» 5.0'))).toEqual([]);
  });
});

test.each([
  ['4.67.0', ['AWS provider 4 is taken to behave as 5.100.0, the nearest that Steadyplan knows.']],
  ['5.1.0', []],
  ['«5.100.0→6.46.0»', ['AWS provider 6 is taken to plan against what provider 5 stored.']],
])('what is assumed of %s is said once', (release, expected) => {
  const { assumptions } = report(RENAMED, group('disk_size = «20→30»'), locked(release));
  expect(assumptions.map(({ message }) => message)).toEqual(expected);
});
