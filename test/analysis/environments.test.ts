// How a root's environments are found with no configuration, and what configuration then settles.
import { describe, expect, test } from 'vitest';
import { block, file, group, variable } from '../rules/hcl';
import { analyse, analyseEdit, fileOf, pathOf, splitFiles, verdictOf } from '../support/fixture';

const ROOT = 'stacks/cluster';
const module = (...blocks: string[]) => file(`//- ${ROOT}/main.tf`, ...blocks);
const SIZED = module(variable('size'), variable('zone'), variable('team'), group('disk_size = var.size'));
const varFile = (path: string, ...lines: string[]) => file(`//- ${path}.tfvars`, lines.join('\n'));

/** Each as "name: files", with a question mark for a guess. */
function found(...parts: string[]) {
  const { analysis } = analyse(splitFiles(parts.join('')));
  return analysis.environmentsOf(fileOf(ROOT)).map(({ name, varFiles, workspace, variables, doubt }) => {
    const inputs = [
      ...varFiles.map((path) => pathOf({ file: path }).replace('.tfvars', '')),
      workspace ?? [],
      Object.values(variables ?? {}),
    ];
    return `${name}${doubt ? '?' : ''}: ${inputs.flat().join(' ')}`;
  });
}

const verdicts = (...parts: string[]) =>
  analyseEdit(parts.join('')).changes.map((change) => `${change.environment} ${verdictOf(change)}`);

describe('var files', () => {
  test.each([
    [
      'named for the root, anywhere',
      [varFile('variables/production/cluster', 'size = 1'), varFile('variables/production/dns', 'size = 1')],
      ['production: variables/production/cluster'],
    ],
    ['that only their keys point to', [varFile('deploy/a/b/blue', 'size = 1')], ['blue?: deploy/a/b/blue']],
    ['with a stray key', [varFile(`${ROOT}/prod`, 'size = 1', 'zone = 1', 'old = 1')], [`prod: ${ROOT}/prod`]],
    ['with mostly other keys', [varFile('vars/cluster', 'size = 1', 'a = 1', 'b = 1')], []],
    ['far away, that feed no group', [varFile('deploy/a/b/cluster', 'zone = 1')], []],
    [
      'of another module',
      [
        file('//- db/main.tf', variable('size'), 'resource "aws_db_instance" "a" {}'),
        varFile('db/envs/cluster', 'size = 1'),
      ],
      [],
    ],
    [
      'beside mere declarations',
      [file('//- variables/common.tf', variable('zone')), varFile('variables/prod/cluster', 'size = 1')],
      ['prod: variables/prod/cluster'],
    ],
    [
      'beside an output, but not those of a module that computes one',
      [
        file(`//- ${ROOT}/prod/outputs.tf`, block('output "a"', 'value = 1')),
        varFile(`${ROOT}/prod/prod`, 'size = 1'),
        file(`//- ${ROOT}/sizes/main.tf`, variable('size'), block('output "a"', 'value = var.size')),
        varFile(`${ROOT}/sizes/sample`, 'size = 1'),
      ],
      [`prod: ${ROOT}/prod/prod`],
    ],
    [
      'over a common one',
      [varFile(`${ROOT}/common`, 'zone = 1'), varFile(`${ROOT}/dev`, 'size = 1'), varFile(`${ROOT}/prod`, 'size = 2')],
      [`dev: ${ROOT}/common ${ROOT}/dev`, `prod: ${ROOT}/common ${ROOT}/prod`],
    ],
    [
      "that share an environment's folder",
      [varFile(`${ROOT}/prod/net`, 'zone = 1'), varFile(`${ROOT}/prod/nodes`, 'size = 1')],
      [`prod: ${ROOT}/prod/net ${ROOT}/prod/nodes`],
    ],
    [
      'in one folder that set the same key',
      [varFile(`${ROOT}/prod/eu`, 'size = 1'), varFile(`${ROOT}/prod/us`, 'size = 1')],
      [`eu: ${ROOT}/prod/eu`, `us: ${ROOT}/prod/us`],
    ],
  ])('%s', (_, files, expected) => {
    expect(found(SIZED, ...files)).toEqual(expected);
  });

  test('a guess makes the verdict a "may"', () => {
    expect(verdicts(SIZED, varFile('variables/prod/cluster', 'size = «1→2»'))).toEqual(['prod replace']);
    expect(verdicts(SIZED, varFile('deploy/a/b/blue', 'size = «1→2»'))).toEqual(['blue may replace']);
  });

  test.each([
    ['variables/prod/cluster', true],
    ['deploy/a/b/blue', false],
  ])('with %s, whether a fight over the size is certain: %s', (path, certain) => {
    const scaling = block('scaling_config', 'min_size = 1', 'desired_size = 1', 'max_size = var.size');
    const scaled = group('tags = { "k8s.io/cluster-autoscaler/enabled" = "true" }', scaling);
    const { findings } = analyse(splitFiles(module(variable('size'), scaled) + varFile(path, 'size = 9')));
    expect(findings).toMatchObject([{ rule: 'desired-size-drift', certain }]);
  });
});

describe('maps of environments', () => {
  const sized = (value: string, ...others: string[]) =>
    module('locals { of = { dev = 1, prod = «2→3» } }', ...others, group(`disk_size = ${value}`));
  const now = (text: string) => text.replace('«2→3»', '3');

  test.each([
    ['by workspace', sized('local.of[terraform.workspace]'), ['dev: dev', 'prod: prod']],
    [
      'through a local',
      sized('local.of[local.env]', 'locals { env = terraform.workspace }'),
      ['dev: dev', 'prod: prod'],
    ],
    [
      'with a prefix',
      sized('local.of[trimprefix(terraform.workspace, "shop-")]'),
      ['dev: shop-dev', 'prod: shop-prod'],
    ],
    [
      'with a default, and a test for another',
      sized('terraform.workspace == "live" ? 5 : lookup(local.of, terraform.workspace, 4)'),
      ['dev: dev', 'prod: prod', 'live: live', 'default: default'],
    ],
    [
      'in a branch that others do not take',
      sized('startswith(terraform.workspace, "pr-") ? 5 : local.of[terraform.workspace]'),
      ['dev: dev', 'prod: prod', 'default: default'],
    ],
    ['by a key that no workspace is known to give', sized('local.of[split("-", terraform.workspace)[1]]'), []],
    ['by a variable with no value', sized('local.of[var.env]', variable('env')), ['dev: dev', 'prod: prod']],
    [
      'by one with a default',
      sized('local.of[var.env]', variable('env', 'default = "dev"')),
      ['dev?: dev', 'prod?: prod'],
    ],
    ['by one that is no environment', sized('local.of[var.tier]', variable('tier')), []],
  ])('%s', (_, text, expected) => {
    expect(found(now(text))).toEqual(expected);
  });

  test('an edit of one entry concerns that environment alone', () => {
    expect(verdicts(sized('local.of[terraform.workspace]'))).toEqual(['prod replace']);
    expect(verdicts(sized('local.of[var.env]', variable('env', 'default = "dev"')))).toEqual(['prod may replace']);
  });

  test('a var file gets the workspace of its name', () => {
    const text = now(sized('local.of[terraform.workspace]', variable('zone')));
    expect(found(text, varFile(`${ROOT}/prod`, 'zone = 1'))).toEqual([`prod: ${ROOT}/prod prod`]);
  });
});

test.each([
  [false, 'may replace'],
  [true, 'replace'],
])('with "complete": %s, an edited default gives "%s"', (complete, verdict) => {
  const settings = file(
    '//- .steadyplan.json',
    JSON.stringify({ roots: { [ROOT]: { environments: { prod: { complete } } } } }),
  );
  const text = module(block('variable "size"', 'default = «1→2»'), group('disk_size = var.size'));
  expect(verdicts(text, settings)).toEqual([`prod ${verdict}`]);
});

test('a finding that rests on a default says what settles it, and is then certain', () => {
  const text = module(variable('key', 'default = null'), group(block('remote_access', 'ec2_ssh_key = var.key')));
  const settings = file(
    '//- .steadyplan.json',
    JSON.stringify({ roots: { [ROOT]: { environments: { a: { complete: true } } } } }),
  );
  const said = (...parts: string[]) =>
    analyse(splitFiles(parts.join(''))).findings.map(({ certain, message }) => [
      certain,
      message.includes('.steadyplan.json'),
    ]);
  expect(said(text)).toEqual([[false, true]]);
  expect(said(text, settings)).toEqual([[true, false]]);
});

describe('an environment that is asked for by name', () => {
  const comparedIn = (environment: string, ...parts: string[]) =>
    analyseEdit(parts.join(''), { environment }).changes.map((change) => change.environment);
  const EDITED = module(variable('size'), variable('zone'), group('disk_size = var.size', 'ami_type = "«a→b»"'));

  test('leaves out a root whose own var files have other names', () => {
    expect(comparedIn('prod', EDITED, varFile(`${ROOT}/dev`, 'size = 1'))).toEqual([]);
  });

  test('does not leave out one whose environments are only inferred', () => {
    expect(comparedIn('prod', EDITED, varFile('variables/live/cluster', 'size = 1'))).toEqual([null]);
    const byWorkspace = module(
      'locals { of = { live = 1 } }',
      group('disk_size = local.of[terraform.workspace]', 'ami_type = "«a→b»"'),
    );
    expect(comparedIn('prod', byWorkspace)).toEqual([null]);
  });

  test('may be one layer', () => {
    const layers = [varFile(`${ROOT}/prod/net`, 'zone = 1'), varFile(`${ROOT}/prod/nodes`, 'size = 1')];
    expect(comparedIn('nodes', EDITED, ...layers)).toEqual(['nodes']);
  });
});

test('a -var of any type is parsed too', () => {
  const settings = { version: 1, roots: { '.': { environments: { prod: { variables: { x: 'true' } } } } } };
  const main = file(variable('x', 'type = any'), group('disk_size = var.x == true ? «20→50» : 20'));
  const { changes } = analyseEdit(`${main}//- .steadyplan.json\n${JSON.stringify(settings)}`);
  expect(changes.map(verdictOf)).toEqual(['replace']);
});

test('a -var is parsed for a variable of a complex type, as by Terraform', () => {
  const settings = { version: 1, roots: { '.': { environments: { prod: { variables: { types: '["m5.large"]' } } } } } };
  const main = file(variable('types', 'type = list(string)'), group('instance_types = «var.types→["m5.large"]»'));
  expect(analyseEdit(`${main}//- .steadyplan.json\n${JSON.stringify(settings)}`)).toMatchObject({
    changes: [],
    problems: [],
    compared: { groups: 1 },
  });
});

test('a variable of any type selects environments too', () => {
  const sizes = 'locals { sizes = { dev = 20, prod = «20→50» } }';
  const main = file(variable('env', 'type = any'), sizes, group('disk_size = local.sizes[var.env]'));
  expect(analyseEdit(main).changes).toMatchObject([{ environment: 'prod', effect: 'replace' }]);
});
