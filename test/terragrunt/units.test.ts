// What an edit in a Terragrunt tree does, and where that is reported. test/terraform holds the values against Terragrunt.
import { describe, expect, test } from 'vitest';
import { block, file, group, variable } from '../rules/hcl';
import {
  analyse,
  analyseEdit,
  fileOf,
  fixesFor,
  pathOf,
  sideOf,
  splitFiles,
  verdictOf,
  withFix,
} from '../support/fixture';

const at = (path: string, ...blocks: string[]) => file(`//- ${path}`, ...blocks);
const source = (text: string) => block('terraform', `source = "${text}"`);
const inputs = (...lines: string[]) => block('inputs =', ...lines);
const UNIT = 'live/prod/terragrunt.hcl';
const NODES = at(
  'nodes/main.tf',
  variable('size', 'type = number', 'default = 20'),
  variable('subnets', 'type = list(string)', 'default = []'),
  group('disk_size = var.size', 'subnet_ids = var.subnets'),
);
const unit = (...blocks: string[]) => NODES + at(UNIT, source('../..//nodes'), ...blocks);
const include = (...lines: string[]) => block('include "root"', 'path = find_in_parent_folders("root.hcl")', ...lines);
const eks = (...lines: string[]) =>
  at(
    UNIT,
    source('tfr:///terraform-aws-modules/eks/aws?version=20.37.1'),
    inputs('cluster_name = "shop"', 'subnet_ids = ["subnet-1"]', ...lines),
  );
const apps = (...lines: string[]) => block('eks_managed_node_groups =', block('apps =', ...lines));
const dependency = (path: string) => block('dependency "vpc"', `config_path = "${path}"`);

/** Each verdict, with the file of its first cause. */
function told(fixture: string) {
  const { changes, unseen, problems } = analyseEdit(fixture);
  expect([...unseen, ...problems]).toEqual([]);
  return changes.map((change) => `${verdictOf(change)} ${change.causes.slice(0, 1).map(pathOf).join()}`.trim());
}

describe('an edit of', () => {
  test.each([
    ['an input', unit(inputs('size = «20→50»')), [`replace ${UNIT}`]],
    ['an input that the module lacks', unit(inputs('other = «20→50»')), []],
    ['an input to its default', unit(inputs('«→size = 20»')), []],
    ['an included input', unit(include()) + at('live/root.hcl', inputs('size = «20→50»')), ['replace live/root.hcl']],
    [
      'an included input that the unit overrides',
      unit(include(), inputs('size = 1')) + at('live/root.hcl', inputs('size = «20→50»')),
      [],
    ],
    [
      'a local that is read',
      unit('locals { env = read_terragrunt_config("../env.hcl") }', inputs('size = local.env.locals.size')) +
        at('live/env.hcl', 'locals { size = «20→50» }'),
      ['replace live/env.hcl'],
    ],
    [
      'a var file of its arguments',
      unit(
        block(
          'terraform',
          block(
            'extra_arguments "vars"',
            'commands = ["plan"]',
            'required_var_files = ["${get_terragrunt_dir()}/../a.tfvars"]',
          ),
        ),
      ) + at('live/a.tfvars', 'size = «20→50»'),
      ['replace live/a.tfvars'],
    ],
    ['a default of get_env()', unit(inputs('size = get_env("SIZE", "«20→50»")')), [`may replace ${UNIT}`]],
    [
      "the var file of the environment that the unit's folder names",
      unit('inputs = jsondecode(read_tfvars_file("../${get_env("ENVIRONMENT")}.tfvars"))') +
        at('live/prod.tfvars', 'size = «20→50»'),
      ['may replace live/prod.tfvars'],
    ],
    [
      'such a default in a complete environment',
      unit(inputs('size = get_env("SIZE", "«20→50»")')) +
        at('.steadyplan.json', '{"roots": {"live/prod": {"environments": {"prod": {"complete": true}}}}}'),
      [`replace ${UNIT}`],
    ],
    [
      'an input that a command may override',
      unit('inputs = merge({ size = «20→50» }, jsondecode(run_cmd("x")))'),
      [`may replace ${UNIT}`],
    ],
    [
      'an input that overrides a command',
      unit('inputs = merge(jsondecode(run_cmd("x")), { size = «20→50» })'),
      [`replace ${UNIT}`],
    ],
    [
      "a dependency's label",
      unit(dependency('../vpc').replace('"vpc"', '"«vpc→net»"'), inputs('subnets = dependency.«vpc→net».outputs.ids')),
      [],
    ],
    [
      "a dependency's path",
      unit(dependency('../«vpc→net»'), inputs('subnets = dependency.vpc.outputs.ids')),
      [`may unknown ${UNIT}`],
    ],
    ['the module', unit().replace('default = 20', 'default = «20→50»'), ['replace nodes/main.tf']],
    [
      'a generated provider',
      unit(block('generate "p"', 'path = "provider.tf"', 'contents = "provider \\"aws\\" { region = \\"«a→b»\\" }"')),
      ['may unknown nodes/main.tf'],
    ],
    [
      'a unit with no source',
      at('live/prod/main.tf', variable('size'), group('disk_size = var.size')) + at(UNIT, inputs('size = «20→50»')),
      [`replace ${UNIT}`],
    ],
    ['an entry of the EKS module', eks(apps('instance_types = ["«a→b»"]')), [`replace ${UNIT}`]],
    ...[
      'yamldecode(file("../secrets.yaml"))',
      'read_terragrunt_config(find_in_parent_folders("secrets.hcl")).locals',
    ].flatMap((secrets): [string, string, string[]][] => [
      [
        `another input, beside a missing ${secrets}`,
        unit(`inputs = merge(${secrets}, { size = 1, other = «1→2» })`),
        [],
      ],
      [
        `a size, beside a missing ${secrets}`,
        unit(`inputs = merge(${secrets}, { size = «1→2» })`),
        [`replace ${UNIT}`],
      ],
    ]),
    ['the fallback for a missing file', unit(inputs('size = try(file("size.txt"), «1→2»)')), [`replace ${UNIT}`]],
    ['an input that the EKS module lacks', eks(apps(), 'aws_account = «1→2»'), []],
    [
      'a YAML file whose name is not known',
      eks('cluster_version = yamldecode(file("../${get_env("FILE")}.yaml")).release', apps()) +
        at('live/prod.yaml', 'release: "«1→2»"'),
      [`may roll ${UNIT}`],
    ],
    [
      "a stack's values",
      NODES +
        at('units/a/terragrunt.hcl', source('${get_repo_root()}//nodes'), inputs('size = values.size')) +
        at(
          'live/terragrunt.stack.hcl',
          block('unit "a"', 'source = "../units/a"', 'path = "a"', 'values = { size = «20→50» }'),
        ),
      ['replace live/terragrunt.stack.hcl'],
    ],
  ])('%s', (_, fixture, expected) => {
    expect(told(fixture)).toEqual(expected);
  });
});

test("addresses are those of the source as a root, and neither it nor a parent's file is a root itself", () => {
  const parent = at('live/terragrunt.hcl', source('../nodes'));
  const fixture = unit(block('include', 'path = find_in_parent_folders()'), inputs('size = «20→50»')) + parent;
  expect(analyseEdit(fixture).changes).toMatchObject([
    {
      address: 'aws_eks_node_group.workers',
      name: 'workers',
      root: fileOf('live/prod'),
      declaration: { file: fileOf(UNIT) },
    },
  ]);
  expect(analyse(sideOf(fixture, 'after')).analysis.roots()).toEqual([fileOf('live/prod')]);
});

test('timestamp() in an input shows on every plan', () => {
  expect(analyseEdit(eks(apps('labels = { at = timestamp() }'), 'other = 1«→ »')).changes).toMatchObject([
    { standing: true },
  ]);
});

test('files that read each other, and a missing include, end in no error', () => {
  const circle =
    at('live/a.hcl', 'locals { b = read_terragrunt_config("b.hcl") }') +
    at('live/b.hcl', 'locals { a = read_terragrunt_config("a.hcl") }');
  const { problems, reports } = analyse(
    splitFiles(unit(include(), inputs('size = read_terragrunt_config("../a.hcl").locals.b.locals.a')) + circle),
  );
  expect(problems).toEqual([]);
  expect(reports.flatMap(({ notices }) => notices)).toMatchObject([
    { message: expect.stringContaining('was not found') },
  ]);
});

describe('in the file where the value is written', () => {
  test('a finding has its fix', () => {
    const files = splitFiles(eks(apps('use_custom_launch_template = false', 'remote_access = { ec2_ssh_key = null }')));
    const { analysis, findings } = analyse(files);
    expect(findings.map((each) => `${each.rule} ${pathOf(each)}`)).toEqual([`empty-remote-access ${UNIT}`]);
    const [fix] = fixesFor(analysis, findings[0]!);
    expect([fix!.safety, withFix(files, fix!)]).toEqual([
      'safe',
      splitFiles(eks(apps('use_custom_launch_template = false'))),
    ]);
  });

  test('an edit can be restored, or accepted', () => {
    const fixture = unit(include()) + at('live/root.hcl', 'locals { usual = 20 }', inputs('size = «local.usual→50»'));
    const [before, after] = [sideOf(fixture, 'before'), sideOf(fixture, 'after')];
    const { analysis, findings } = analyse(after, before);
    const [restore, accept] = ['restore-baseline-value', 'suppress'].map((id) =>
      fixesFor(analysis, findings[0]!).find((fix) => fix.id === id),
    );
    expect(withFix(after, restore!)).toEqual(before);
    expect(analyse(withFix(after, accept!), before).changes).toMatchObject([{ accepted: true }]);
  });

  test('a renamed entry is offered no moved block, which Terragrunt would refuse', () => {
    const fixture = eks('eks_managed_node_groups = { «a→b» = {} }');
    const { analysis, findings } = analyse(sideOf(fixture, 'after'), sideOf(fixture, 'before'));
    expect(findings.flatMap((each) => fixesFor(analysis, each)).map(({ id }) => id)).toEqual(['suppress']);
  });

  test('a hover says what a change would do', () => {
    const { analysis } = analyse(splitFiles(unit(inputs('size = 20'))));
    expect(analysis.hoverAt(fileOf(UNIT), { line: 6, column: 4 })?.markdown).toContain(
      'Changing `size` replaces node group',
    );
  });
});

describe('a source that a variable of the unit chooses', () => {
  const chooser = (...lines: string[]) =>
    NODES +
    at(
      'cluster/main.tf',
      variable('folder', ...lines),
      variable('size'),
      block('module "compute"', 'source = var.folder', 'size = var.size'),
    );
  const choosing = (...lines: string[]) => at(UNIT, source('../..//cluster'), inputs('size = «20→50»', ...lines));

  test.each([
    ['an input', chooser() + choosing('folder = "../nodes"')],
    ['an input over a default', chooser('default = "../other"') + choosing('folder = "../nodes"')],
    ['a default', chooser('default = "../nodes"') + choosing()],
    [
      'an input over unreadable ones',
      chooser() +
        at(
          UNIT,
          source('../..//cluster'),
          'inputs = merge(jsondecode(run_cmd("a")), { folder = "../nodes", size = «20→50» })',
        ),
    ],
  ])('is followed from %s', (_, fixture) => {
    expect(told(fixture)).toEqual([`replace ${UNIT}`]);
  });

  const unreadable = 'inputs = merge({ size = «20→50» }, jsondecode(run_cmd("inputs.sh")))';

  test.each([
    ['nothing sets it', chooser() + choosing()],
    ['unreadable inputs may', chooser('default = "../nodes"') + at(UNIT, source('../..//cluster'), unreadable)],
  ])('is not compared where %s', (_, fixture) => {
    expect(analyseEdit(fixture).unseen).toMatchObject([{ reason: 'module-not-followed' }]);
  });
});
