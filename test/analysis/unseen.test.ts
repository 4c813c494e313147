import { describe, expect, test } from 'vitest';
import { analyseEdit, pathOf, verdictOf, type Files } from '../support/fixture';

const group = (body: string) => `resource "aws_eks_node_group" "apps" {\n  cluster_name = "shop"\n  ${body}\n}\n`;
const FIXED = group('instance_types = ["m6i.large"]');
const EKS = `${group(`count = var.blue_enabled ? 1 : 0
  instance_types = var.instance_types
  version = var.version_
  disk_size = var.disk_size
  node_group_name = var.name
  scaling_config { max_size = var.max_size }
  launch_template {
    id = aws_launch_template.nodes.id
    version = aws_launch_template.nodes.latest_version
  }`)}
resource "aws_launch_template" "nodes" { image_id = var.node_image }
resource "aws_s3_bucket" "logs" { bucket = var.log_bucket }
variable "blue_enabled" { default = true }
${['instance_types', 'version_', 'disk_size', 'name', 'max_size', 'node_image', 'log_bucket'].map((name) => `variable "${name}" {}`).join('\n')}
`;
const CLUSTER = { 'eks/main.tf': EKS, 'eks/terraform.tfvars': 'disk_size = 20\n' };

function compare(fixture: string, others: Files = CLUSTER) {
  const report = analyseEdit(fixture, {}, others);
  expect(report.problems).toEqual([]);
  return { ...report, places: report.unseen.map((edit) => `${pathOf(edit)}:${edit.range.start.line}`) };
}

type Row = [title: string, file: string, text: string, line?: number];

function table(rows: Row[], others?: Files) {
  test.each(rows)('%s', (...[, file, text, line]) => {
    expect(compare(`//- ${file}\n${text}`, others).places).toEqual(line ? [`${file}:${line}`] : []);
  });
}

describe('data files and scripts', () => {
  table([
    ['an open input', 'clusters.yaml', 'prod:\n  owner: a\n  team: b\n  instance_types: [«a→b»]', 4],
    ['in JSON', 'deploy/prod.json', '{\n"blue_enabled": «true→false»}', 2],
    ["an input of the group's template", 'a.yml', 'node_image: «a→b»', 1],
    ['a removed key', 'a.yaml', 'owner: a\n«blue_enabled: true→»', 1],
    ['an added file', 'a.yaml', '«→instance_types: [a]»', 1],
    ['a deleted file', 'a.yaml', '«instance_types: [a]→»', 1],
    ['through an anchor', 'a.yaml', 'big: &big [«a→b»]\nprod:\n  instance_types: *big', 3],
    ['a list of names and values', 'a.yaml', 'vars:\n- name: blue_enabled\n  value: «1→0»', 3],
    ['another spelling among other inputs', 'a.yaml', 'prod:\n  instanceTypes: [«a→b»]\n  logBucket: x', 2],
    ['an everyday name among other inputs', 'a.yaml', 'max_size: «1→2»\nlog_bucket: x', 1],
    ['TF_VAR_ in a workflow', '.github/workflows/a.yml', 'env:\n  TF_VAR_name: «a→b»', 2],
    ['one with escaped quotes', 'deploy.sh', 'terraform apply -var="instance_types=[\\"«a→b»\\"]"', 1],
    ['a list with spaces', 'Makefile', 'export TF_VAR_instance_types := ["a", "«b→c»"]', 1],
    ['a list over several lines', 'deploy.sh', 'export TF_VAR_instance_types=\'[\n  "«a→b»"\n]\'', 1],
    ['not the next string after one', 'deploy.sh', 'run "TF_VAR_disk_size=20"\n"«a→b»"'],
    ['--var in a script', 'deploy.sh', 'terraform apply --var disk_size=«20→30»', 1],
    ['-var in a script', 'deploy.sh', 'set -e\nterraform apply -var "disk_size=«20→30»"', 2],
    ['TF_VAR_ in a Makefile', 'Makefile', 'export TF_VAR_max_size := «1→2»', 1],
    ['-var in a list', 'atlantis.yaml', 'extra_args: ["-var", "disk_size=«20→30»"]', 1],
    ['-var in a list of lines', 'build.yaml', 'args:\n- -var\n- disk_size=«20→30»', 2],
    ['-var over two lines', 'deploy.sh', 'terraform apply -var \\\n  "disk_size=«20→30»"', 1],
    ["a script's own variable", 'deploy.sh', 'a=1\nSIZE=«20→30»\nterraform apply -var "disk_size=${SIZE}"', 2],
    ['a script with no ending', 'bin/deploy', 'export TF_VAR_disk_size=«20→30»', 1],
    ['a Dockerfile', 'Dockerfile', 'FROM a\nENV TF_VAR_disk_size «20→30»', 2],
    ['Python', 'deploy.py', 'os.environ["TF_VAR_disk_size"] = "«20→30»"', 1],
    ['a value that moves to another job', 'a.yml', '«qa→prod»:\n  env:\n    TF_VAR_disk_size: 20', 3],
    [
      'one that moves to another step',
      'a.yml',
      '- run: qa\n«  TF_VAR_disk_size: 20\n→»- run: prod\n«→  TF_VAR_disk_size: 20»',
      3,
    ],
    ['a flag after a call of Packer', 'a.sh', 'run -var a=$(packer build .) -var disk_size=«20→30»', 1],
    ['not a step above it', 'a.yml', 'steps:\n«→- run: a\n»- run: b\n  env:\n    TF_VAR_disk_size: 20'],
    ['not quotes around it', 'deploy.sh', 'export TF_VAR_disk_size=«20→"20"»'],
    ['not a script that moves', 'a.sh', '«TF_VAR_disk_size=20→»\n//- bin/a.sh\n«→TF_VAR_disk_size=20»'],
    ['not a variable that is not passed', 'deploy.sh', 'A=«1→2»\nterraform apply -var disk_size=$B'],
    ['not Packer', 'Makefile', 'packer build \\\n -var disk_size=«20→30» .'],
    ["not Packer's var file", 'a.pkrvars.hcl', 'blue_enabled = «true→false»'],
    ['not another -var on that line', 'deploy.sh', 'terraform apply -var disk_size=1 -var log_bucket=«a→b»'],
    ['not a README', 'README.md', 'instance_types: «a→b»'],
    ['not another key', 'a.yaml', 'instance_types: [a]\nlog_bucket: «a→b»'],
    ['not an input that a var file sets', 'a.yaml', 'disk_size: «1→2»'],
    ['not comments, quotes or order', 'a.yaml', '«b: 1\ninstance_types: [a]→# New\ninstance_types:\n- "a"\nb: 1»'],
    ['not an everyday name alone', 'app.yaml', 'name: «a→b»\npool:\n  max_size: «1→2»\n  idle: 1\n  wait: 2'],
    ['not a Kubernetes manifest', 'a.yaml', 'apiVersion: v1\nkind: ConfigMap\ndata:\n  instance_types: «a→b»'],
    ['not package.json', 'package.json', '{"blue_enabled": «1→2»}'],
    ['not an installed file', 'node_modules/a/a.yaml', 'instance_types: [«a→b»]'],
  ]);

  test("a script that moves into a root's folder", () => {
    const script = 'terraform apply -var disk_size=20';
    expect(compare(`//- Makefile\n«${script}→»\n//- eks/Makefile\n«→${script}»`).places).toContain('eks/Makefile:1');
  });

  test('a file that a root reads is compared instead', () => {
    const reading = group('instance_types = yamldecode(file("a.yaml")).instance_types');
    const report = compare('//- b/a.yaml\ninstance_types: [«a→b»]', { ...CLUSTER, 'b/main.tf': reading });
    expect(report).toMatchObject({ unseen: [], changes: [{ effect: 'replace' }] });
  });

  test.each([
    ['nesting', `instance_types: ${'['.repeat(20_000)}«→a»`],
    [
      'aliases',
      `a0: &a0 [x, x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join('')}log_bucket: «a→b»`,
    ],
    ['a circle', 'a: &a [*a, *a]\nlog_bucket: «a→b»'],
  ])('endless %s ends', (_, text) => expect(compare(`//- a.yaml\n${text}`).unseen.length).toBeLessThan(2));

  test('a message names the input and the remedy, never the value', () => {
    const [edit] = compare('//- a.yaml\nnode_image: «hunter1→hunter2»').unseen;
    expect(edit!.message).toMatch(/var\.node_image.*"eks".*var file/);
    expect(edit!.message).not.toContain('hunter');
  });
});

test("a pipeline's value for the provider's region", () => {
  const root = `variable "where" {}\nprovider "aws" { region = var.where }\n${FIXED}`;
  expect(compare('//- a.sh\nexport TF_VAR_where=«a→b»', { 'main.tf': root }).places).toEqual(['a.sh:1']);
  expect(
    compare('//- a.sh\nexport TF_VAR_where=«a→b»', { 'main.tf': root, 'cdn/main.tf': 'variable "where" {}' }).places,
  ).toEqual([]);
});

describe('stray var files', () => {
  table([
    ['an input of a group', 'live/eu/prod.tfvars', 'other = "a"\ninstance_types = [«"a"→"b"»]', 2],
    ['one that beats terraform.tfvars', 'live/eu/terraform.tfvars', 'disk_size = «1→2»\nother = 1', 1],
    ['beside the root, with a key that it lacks', 'eks/prod.tfvars', 'other = 1\nblue_enabled = «true→false»', 2],
    ['not another input', 'live/eu/prod.tfvars', 'log_bucket = «"a"→"b"»\ninstance_types = []'],
    ['not its layout', 'live/eu/prod.tfvars', 'instance_types = «["a"]→[\n  "a", # Big\n]»'],
    ["not another root's", 'live/eu/db.tfvars', 'name = «"a"→"b"»\nengine = "x"\nport = 1'],
    ['not an environment', 'eks/prod.tfvars', 'instance_types = [«"a"→"b"»]'],
  ]);
});

test('variables that Terragrunt declares count, and a folder of declarations reads no var file', () => {
  const others = {
    'eks/main.tf': group('release_version = var.node_release'),
    'env/variables.tf': 'variable "node_release" {}',
  };
  expect(compare('//- env/prod.tfvars\nnode_release = «1→2»', others).places).toEqual(['env/prod.tfvars:1']);
  expect(compare('//- prod.yaml\nnode_release: «1→2»', others).places).toEqual(['prod.yaml:1']);
});

describe('workspace variables', () => {
  const variable = (body: string, type = 'tfe_variable') => `resource "${type}" "a" {\n${body}\n}`;
  const looped = variable('for_each = local.vars\nkey = each.key\nvalue = each.value');
  table([
    ['a value', 'ws/main.tf', variable('key = "name"\nvalue = «"a"→"b"»'), 3],
    ['a deleted one', 'ws/main.tf', `locals {}\n«${variable('key = "name"\nvalue = 1')}→»`, 1],
    ['through a local', 'ws/main.tf', `locals { a = «1→2» }\n${variable('key = "max_size"\nvalue = local.a')}`, 1],
    [
      "from an environment's var file",
      'ws/prod.tfvars',
      `disk = «1→2»\n//- ws/main.tf\nvariable "disk" {}\n${variable('key = "max_size"\nvalue = var.disk')}`,
      1,
    ],
    [
      'not a var file that is renamed',
      'ws/a.tfvars',
      `«disk = 1→»\n//- ws/b.tfvars\n«→disk = 1»\n//- ws/main.tf\nvariable "disk" {}\n${variable('key = "max_size"\nvalue = var.disk')}`,
    ],
    [
      'one that is renamed and edited',
      'ws/b.tfvars',
      `«→disk = 2»\n//- ws/a.tfvars\n«disk = 1→»\n//- ws/main.tf\nvariable "disk" {}\n${variable('key = "max_size"\nvalue = var.disk')}`,
      1,
    ],
    ['in a loop', 'ws/main.tf', `locals {\nvars = {\nblue_enabled = «1→2» }\n}\n${looped}`, 3],
    [
      'through a wrapper',
      'ws/main.tf',
      'module "a" {\nsource = "a/workspacer/tfe"\ntfvars = { blue_enabled = «1→2» }\n}',
      3,
    ],
    [
      'by Spacelift',
      'ws/main.tf',
      variable('name = "TF_VAR_name"\nvalue = «1→2»', 'spacelift_environment_variable'),
      3,
    ],
    ['not another variable', 'ws/main.tf', variable('key = "log_bucket"\nvalue = «1→2»')],
    ['not its description', 'ws/main.tf', variable('key = "name"\nvalue = 1\ndescription = «"a"→"b"»')],
    ['not its address', 'ws/main.tf', variable('key = "name"\nvalue = 1').replace('"a"', '«"a"→"b"»')],
    ['not an environment variable', 'ws/main.tf', variable('key = "name"\ncategory = "env"\nvalue = «1→2»')],
  ]);
});

describe('Terragrunt', () => {
  const unit = (source: string, inputs: string) => `terraform { source = "${source}" }\ninputs = {\n${inputs}\n}`;
  const [file, remote] = ['live/a/terragrunt.hcl', 'git::https://a.b/c.git//modules/eks?ref=1'];
  const stack = (source: string) => `unit "a" {\nsource = "${source}"\nvalues = { size = «1→2» }\n}`;
  table([
    ['an input of a module that is not at hand', file, unit(remote, 'a = «1→2»'), 3],
    ['its ref', file, unit(remote.replace('1', '«1→2»'), ''), 1],
    ['a module with a group for an input', file, unit('git::https://a.b/c.git//platform', 'node_groups = «1→2»'), 3],
    [
      'a unit named for groups, whose source is computed',
      'live/eks/terragrunt.hcl',
      unit('${run_cmd("x")}', 'a = «1→2»'),
      3,
    ],
    [
      'inputs that cannot be read',
      file,
      'terraform { source = "../../eks" }\ninputs = jsondecode(run_cmd("«a→b»"))',
      2,
    ],
    ['a stack with a remote unit', 'live/terragrunt.stack.hcl', stack('git::https://a.b/c.git//units/eks'), 3],
    [
      "one that only its unit's label gives away",
      'live/terragrunt.stack.hcl',
      stack('git::https://a.b/c.git//units/compute').replace('"a"', '"eks-nodes"'),
      3,
    ],
    ['not a comment', file, unit(remote, 'a = 1«→ # One»')],
    [
      'not mock outputs',
      file,
      `dependency "vpc" { mock_outputs = { a = «1→2» } }\n${unit(remote, 'a = dependency.vpc.outputs.a')}`,
    ],
    [
      'not a database whose shared file sizes a group',
      file,
      `locals { all = read_terragrunt_config("../all.hcl") }\nterraform { source = "git::https://a.b/c.git//db?ref=«1→2»" }\ninputs = local.all.locals\n//- live/all.hcl\nlocals { node_groups = 1 }`,
    ],
    [
      'not a file that a branch which is not taken may name',
      'live/a/b.txt',
      `«1→2»\n//- ${file}\n${unit('../../eks', 'a = true ? "x" : file("${get_env("X", "a")}.txt")')}`,
    ],
    ['not a database', file, unit('tfr:///terraform-aws-modules/rds/aws', 'name = «1→2»')],
    ['not a module beside EKS', file, unit('git::https://a.b/c.git//eks-addons', 'name = «1→2»')],
    ['not a file that no unit reads', 'live/other.hcl', 'locals { most = «1→2» }'],
  ]);

  test('a var file that a unit may read by a name that is not known', () => {
    const reader =
      'terraform { source = "../../eks" }\ninputs = jsondecode(read_tfvars_file("../${get_env("FILE")}.tfvars"))';
    const { unseen } = compare('//- live/blue.tfvars\nmax_size = «1→2»', { ...CLUSTER, [file]: reader });
    expect(unseen).toMatchObject([{ reason: 'file-not-read' }]);
  });

  test('a deleted unit', () => {
    expect(compare(`//- ${file}\n«${unit(remote, '')}→»`).unseen).toMatchObject([{ reason: 'root-gone' }]);
  });

  test.each([
    ['a neighbour', '../${get_env("ENV", "dev")}.yaml', 'live/dev.yaml', 'live/prod.yaml'],
    ['a namesake', '../../${get_env("ENV", "dev")}/a.yaml', 'dev/a.yaml', 'prod/a.yaml'],
  ])('%s of the file that a default picks', (_, path, picked, edited) => {
    const others = {
      ...CLUSTER,
      [picked]: 'most: 1\n',
      [file]: unit('../../eks', `max_size = yamldecode(file("${path}")).most`),
    };
    expect(compare(`//- ${edited}\nmost: «1→2»`, others).unseen).toMatchObject([{ reason: 'file-not-read' }]);
    expect(compare(`//- ${picked}\nmost: «1→2»`, { ...others, [edited]: 'most: 1\n' }).unseen).toEqual([]);
  });
});

describe('Stacks', () => {
  const components = `component "nodes" {\nsource = "../eks"\ninputs = { instance_types = var.types, log_bucket = var.logs }\nproviders = { aws = provider.aws.a }\n}`;
  const deployment = (inputs: string) => `deployment "prod" {\ninputs = {\n${inputs}\n}\n}`;
  const file = 'stack/a.tfdeploy.hcl';
  table(
    [
      ["a deployment's input", file, deployment('types = [«"a"→"b"»]'), 3],
      ['one that is to be destroyed', file, 'deployment "prod" {\n«→destroy = true»\n}', 1],
      ["a store's id", file, `store "varset" "a" { id = «"a"→"b"» }\n${deployment('types = store.varset.a.types')}`, 1],
      ["its provider's region", 'stack/b.tfstack.hcl', 'provider "aws" "a" {\nconfig { region = «"a"→"b"» }\n}', 2],
      ['not a new deployment', file, `«→${deployment('types = ["a"]')}»`],
      ['a deleted deployment', file, `«${deployment('')}→»`, 1],
      ['a component', 'stack/b.tfstack.hcl', 'component "b" {\nsource = "a/eks/aws"\nversion = «"1"→"2"»\n}', 3],
      [
        'one that is named and sized like groups',
        'stack/b.tfstack.hcl',
        'component "eks_workers" {\nsource = "a/platform/aws"\ninputs = { max_size = «1→2» }\n}',
        3,
      ],
      [
        "not another cloud's",
        'stack/b.tfstack.hcl',
        'component "b" {\nsource = "a/gke/google"\ninputs = { node_groups = «1→2» }\n}',
      ],
      ['not an input that no group rests on', file, deployment('types = []\nlogs = «1→2»')],
      ['not another component', 'stack/b.tfstack.hcl', 'component "b" {\nsource = "a/s3/aws"\nversion = «"1"→"2"»\n}'],
    ],
    { ...CLUSTER, 'stack/a.tfcomponent.hcl': components },
  );
});

describe('roots that go or move', () => {
  const backend = (body: string) => `terraform {\nbackend "s3" {\n${body}\n}\n}\n`;
  const STATE = backend('bucket = "b"\nkey = "eks"');
  const moved = (before: string, after: string) =>
    compare(`//- old/main.tf\n«${before}→»\n//- envs/new/main.tf\n«→${after}»`, {});
  const GONE = { unseen: [{ reason: 'root-gone' }], changes: [{ effect: 'create' }] };

  table(
    [
      ['not a root without groups', 'dns/main.tf', '«resource "aws_route53_zone" "a" {}→»'],
      ['not a root whose groups are off', 'a/main.tf', `«${group('count = 0')}→»`],
    ],
    {},
  );

  test.each([FIXED, 'module "a" { source = "git::https://a.b/eks.git" }'])('a deleted root (%#)', (text) => {
    expect(compare(`//- dev/main.tf\n«${text}→»`).unseen).toMatchObject([
      { file: '/project/dev', reason: 'root-gone' },
    ]);
  });

  test('with the same state it is compared with its old self', () => {
    const relocked = backend('key = "eks"\nbucket = "b"\nuse_lockfile = true');
    expect(moved(STATE + FIXED, relocked + FIXED)).toMatchObject({ unseen: [], changes: [], compared: { groups: 1 } });
    expect(moved(STATE + FIXED, STATE + FIXED.replace('m6i', 'm7i'))).toMatchObject({
      unseen: [],
      changes: [{ root: '/project/envs/new', effect: 'replace', certain: true }],
      findings: [{ rule: 'edit-replaces-group', file: '/project/envs/new/main.tf' }],
    });
    expect(moved(STATE + FIXED, STATE)).toMatchObject({
      changes: [{ effect: 'destroy' }],
      findings: [{ rule: 'edit-destroys-group', file: '/project/envs/new/main.tf' }],
    });
  });

  test('its modules, files and environments are read from where each side has them', () => {
    const root = (up: string) =>
      `${STATE}variable "size" {}\nmodule "a" {\nsource = "${up}/nodes"\nsize = var.size\nid = file("\${path.module}/id")\n}`;
    const nodes = `variable "size" {}\nvariable "id" {}\n${group('disk_size = var.size\nnode_group_name = var.id')}`;
    const fixture = `//- old/main.tf\n«${root('..')}→»\n//- old/id\n«a→»\n//- old/a.tfvars\n«size = 1→»\n//- old/b.tfvars\n«size = 1→»
//- x/new/main.tf\n«→${root('../..')}»\n//- x/new/id\n«→a»\n//- x/new/a.tfvars\n«→size = 1»\n//- x/new/b.tfvars\n«→size = 2»`;
    expect(compare(fixture, { 'nodes/main.tf': nodes })).toMatchObject({
      unseen: [],
      changes: [{ environment: 'b', effect: 'replace', causes: [{ argument: 'disk_size' }] }],
    });
  });

  test.each([
    ['no backend', '', ''],
    ['another key', STATE, backend('bucket = "b"\nkey = "new"')],
    ['a backend that names no state', backend(''), backend('')],
  ])('with %s it is gone', (_, before, after) => expect(moved(before + FIXED, after + FIXED)).toMatchObject(GONE));

  test.each([
    ['the same state', STATE, ['state-shared']],
    ['a state of its own', backend('bucket = "b"\nkey = "new"'), []],
  ])('a copy of a root with %s', (_, own, reasons) => {
    const { unseen } = compare(`//- qa/main.tf\n«→${own}${FIXED}»`, { 'prod/main.tf': STATE + FIXED });
    expect(unseen.map(({ reason }) => reason)).toEqual(reasons);
  });

  describe('units', () => {
    const UNIT = 'include "root" { path = find_in_parent_folders("root.hcl") }\nterraform { source = "../../nodes" }\n';
    const withState = (config: string) => ({
      'nodes/main.tf': FIXED,
      'live/root.hcl': `remote_state {\nbackend = "s3"\nconfig = { ${config} }\n}`,
    });
    const PINNED = withState('bucket = "b", key = "eks"');
    const copy = `//- live/prod/terragrunt.hcl\n${UNIT}//- live/qa/terragrunt.hcl\n«→${UNIT}»`;

    test('a copy that keeps its key', () => {
      expect(compare(copy, PINNED).unseen).toMatchObject([{ reason: 'state-shared' }]);
    });

    test.each(['bucket = "b", key = path_relative_to_include()', 'bucket = get_aws_account_id(), key = "eks"'])(
      'not a copy with %s',
      (config) => expect(compare(copy, withState(config)).unseen).toEqual([]),
    );

    test.each([
      ['"b"', ['state-shared']],
      ['get_env("BUCKET", "b")', []],
    ])('a copy whose generated backend has the bucket %s', (bucket, reasons) => {
      const contents = `<<-E\nterraform {\nbackend "s3" {\nbucket = "\${${bucket}}"\nkey = "eks"\n}\n}\nE`;
      const root = `generate "backend" {\npath = "backend.tf"\nif_exists = "overwrite"\ncontents = ${contents}\n}`;
      expect(compare(copy, { ...PINNED, 'live/root.hcl': root }).unseen.map(({ reason }) => reason)).toEqual(reasons);
    });

    test('one that moves with its key is compared with its old self', () => {
      const fixture = `//- live/prod/terragrunt.hcl\n«${UNIT}→»\n//- live/main/terragrunt.hcl\n«→${UNIT}»`;
      expect(compare(fixture, PINNED)).toMatchObject({ unseen: [], changes: [], compared: { groups: 1 } });
    });
  });

  test('a called folder that the settings list as a root is one', () => {
    const others = {
      'dr/main.tf': 'module "a" {\nsource = "../prod"\ncount = 0\n}',
      '.steadyplan.json': '{ "roots": { "prod": { "environments": { "main": {} } } } }',
    };
    expect(compare(`//- prod/main.tf\n${group('disk_size = «1→2»')}`, others).changes.map(verdictOf)).toEqual([
      'replace',
    ]);
  });

  test('a root that has become a module is gone, and a module that gets its first caller is not', () => {
    const called = (text: string) =>
      compare('//- prod/main.tf\n«→module "a" { source = "../a" }»', { 'a/main.tf': text });
    expect(called(STATE + FIXED)).toMatchObject(GONE);
    expect(called(FIXED).unseen).toEqual([]);
  });
});

describe('environments', () => {
  const ROOT = {
    'main.tf': `variable "n" {}\n${group('count = var.n')}`,
    'prod.tfvars': 'n = 1',
    'qa.tfvars': 'n = 1',
  };
  const listed = (environments: string) =>
    `//- .steadyplan.json\n{"roots": {".": {"environments": {${environments}}}}}`;
  const [prod, qa] = ['"prod": {"varFiles": ["prod.tfvars"]}', '"qa": {"varFiles": ["qa.tfvars"]}'];

  test.each([
    ['a deleted var file', '//- dev.tfvars\n«n = 1→»', ['environment-gone']],
    ['one that no longer fits', '//- dev.tfvars\nn = 1«→\nstray = 1»', ['environment-gone']],
    ['not one without groups', '//- dev.tfvars\n«n = 0→»', []],
    ['not a renamed one', '//- dev.tfvars\n«n = 1→»\n//- test.tfvars\n«→n = 1»', []],
    ['one that is no longer listed', listed(`${prod}«, ${qa}→»`), ['environment-gone']],
    ['other var files', listed('"prod": {"varFiles": ["«prod→qa».tfvars"]}'), ['environment-changed']],
    [
      'another workspace',
      listed('"prod": {"varFiles": ["prod.tfvars"], "workspace": "«a→b»"}'),
      ['environment-changed'],
    ],
    ['another value of a variable', listed('"prod": {"variables": {"n": "«1→0»"}}'), ['environment-changed']],
    [
      'not its variables in another order',
      listed('"prod": {"variables": {«"n": "1", "m": "2"→"m": "2", "n": "1"»}}'),
      [],
    ],
    ['another var file in a script', '//- a.sh\nterraform apply -var-file=./«prod→qa».tfvars', ['environment-changed']],
    ['not a name that is put together', '//- a.sh\nrun -var-file=«prod→$ENV».tfvars', []],
    ['not one more in a script', '//- a.sh\nrun -var-file=prod.tfvars«→\nrun -var-file=qa.tfvars»', []],
    ['not its spelling', '//- a.sh\nrun -var-file«=prod.tfvars→ "./prod.tfvars"»', []],
    ['not another name', listed(prod.replace('prod', '«prod→live»')), []],
    ['not one more', listed(`${prod}«→, ${qa}»`), []],
    ['not the first settings', listed(prod).replace(/\n(.*)/, '\n«→$1»'), []],
  ])('%s', (_, fixture, reasons) => expect(compare(fixture, ROOT).unseen.map(({ reason }) => reason)).toEqual(reasons));
});

describe('workspaces', () => {
  const sized = (sizes: string, size: string) => `locals { sizes = { ${sizes} } }\n${group(`disk_size = ${size}`)}`;
  const OR_USUAL = 'lookup(local.sizes, terraform.workspace, 20)';
  const STRICT = 'local.sizes[terraform.workspace]';

  test.each([
    ['one that may have run on the fallback', sized('dev = 30«→, prod = 50»', OR_USUAL), ['may replace']],
    ['one that cannot have run before', sized('dev = 30«→, prod = 50»', STRICT), ['create']],
    [
      'one that is tested for by its start',
      sized('dev = 30', `startswith(terraform.workspace, "prod") ? «40→50» : ${OR_USUAL}`),
      ['replace'],
    ],
    [
      'one with no var file',
      `variable "a" { default = 0 }\n${sized('dev = 30, prod = «40→50»', STRICT)}//- dev.tfvars\na = 1`,
      ['replace'],
    ],
  ])('%s', (_, fixture, verdicts) => expect(compare(fixture, {}).changes.map(verdictOf)).toEqual(verdicts));

  test('a count around a map is no fallback', () => {
    const { changes } = compare(sized('dev = 30«→, prod = 50»', `${STRICT}\ncount = 1`), {});
    expect(changes.filter(({ environment }) => environment === 'prod').map(verdictOf)).toEqual(['create']);
  });

  test('one whose key is renamed now gets the fallback', () => {
    const { unseen } = compare(sized('dev = 30, «prod→live» = 50', OR_USUAL), {});
    expect(unseen).toMatchObject([{ reason: 'environment-gone' }]);
  });
});

describe('values that no longer arrive', () => {
  const root = (name: string, rest = 'default = 20') =>
    `//- eks/main.tf\nvariable "${name}" { ${rest} }\n${group(`disk_size = var.${name}`)}`;
  const PIPELINE = '//- .github/workflows/a.yml\nenv:\n  TF_VAR_size: 50\n';
  const toNamedFile = (size: number) =>
    `//- eks/terraform.tfvars\n«size = ${size}→»\n//- eks/prod.tfvars\n«→size = ${size}»`;

  test.each([
    ['a variable is renamed', PIPELINE + root('«size→disk»'), ['eks/main.tf:1']],
    [
      'a var file beats the pipeline',
      `${PIPELINE}${root('size')}//- eks/a.auto.tfvars\n«→size = 20»`,
      ['eks/a.auto.tfvars:1'],
    ],
    ['a value moves to a file that has to be passed', root('size') + toNamedFile(50), ['eks/prod.tfvars:1']],
    [
      'a sample hides an edit',
      `${root('size')}//- eks/terraform.tfvars\nsize = «1→2»\n//- eks/example.tfvars\nsize = 3`,
      ['eks/terraform.tfvars:1'],
    ],
    ['a guess hides a default', `${root('size', 'default = «1→2»')}//- docs/a.tfvars\nsize = 3`, ['eks/main.tf:1']],
    [
      'not a default that an environment overrides',
      `${root('size', 'default = «1→2»')}//- eks/prod.tfvars\nsize = 3`,
      [],
    ],
    [
      'a sample hides a value that is deleted',
      `${root('size')}//- eks/terraform.tfvars\n«size = 1→»\n//- eks/example.tfvars\nsize = 3`,
      ['eks/main.tf:1'],
    ],
    ['not a rename with no pipeline', root('«size→disk»'), []],
    ['not one that a comment names', `//- a.sh\n# TF_VAR_size=50\n${root('«size→disk»')}`, []],
    ['not one that a var file set', `${PIPELINE}${root('«size→disk»')}//- eks/terraform.tfvars\n«size→disk» = 30`, []],
    ['not a value that is the default', root('size') + toNamedFile(20), []],
    ['not one with no default', root('size', '') + toNamedFile(50), []],
  ])('%s', (_, fixture, places) => expect(compare(fixture, {}).places).toEqual(places));
});

test("a call that is deleted takes another call's installed copy", () => {
  const [source, folder] = ['git::https://a.b/compute.git?ref=v1', '.terraform/modules/blue'];
  const call = (name: string) => `module "${name}" { source = "${source}" }\n`;
  const installed = {
    '.terraform/modules/modules.json': JSON.stringify({ Modules: [{ Key: 'blue', Source: source, Dir: folder }] }),
    [`${folder}/main.tf`]: FIXED,
  };
  expect(compare(`${call('blue')}«${call('green')}→»`, installed).changes.map(verdictOf)).toEqual(['destroy']);
});

describe('modules that are not followed', () => {
  const call = (source: string, input: string) => `module "a" {\nsource = "${source}"\n${input}\n}\n`;
  const WITH_SCRIPT = call('git::https://a.b/eks.git', 'user_data_path = "${path.module}/boot.sh"');
  table(
    [
      ['a file whose path it is handed', 'main.tf', `${WITH_SCRIPT}//- boot.sh\n«a→b»`, 3],
      ['not another file', 'main.tf', `${WITH_SCRIPT}//- boot.sh\na\n//- other.sh\n«a→b»`],
      ["not another service's cluster", 'main.tf', call('acme/ecs/aws//modules/cluster', 'name = «1→2»')],
      ['a cluster in a package of all sorts', 'main.tf', call('acme/infra/aws//modules/cluster', 'name = «1→2»'), 3],
    ],
    {},
  );
});

test("a var file that is named for another root is not this one's", () => {
  const variable = 'variable "size" {}\n';
  const others = {
    'eks/main.tf': variable + group('disk_size = var.size'),
    'bastion/main.tf': `${variable}resource "aws_instance" "a" {}`,
  };
  const edited = (eks: string, bastion: string) =>
    compare(`//- envs/prod/eks.tfvars\nsize = ${eks}\n//- envs/prod/bastion.tfvars\nsize = ${bastion}`, others);
  expect(edited('1', '«1→2»')).toMatchObject({ changes: [], unseen: [] });
  expect(edited('«1→2»', '1').changes).toMatchObject([{ environment: 'prod', effect: 'replace' }]);
});

describe('the rule', () => {
  const COMMENT = '# steadyplan:ignore edit-not-compared -- planned';
  const outcome = (fixture: string, settings = '{}') => {
    const { unseen, findings } = compare(fixture, { ...CLUSTER, '.steadyplan.json': settings });
    const own = findings.filter(({ rule }) => rule === 'edit-not-compared');
    return [unseen.map(({ accepted }) => accepted), own.map(({ severity }) => severity)];
  };
  const EDIT = '//- a.yaml\ninstance_types: [«a→b»]';

  test.each([
    ['no comment', EDIT, [[false], ['info']]],
    ['a new comment above', `//- a.yaml\n«→${COMMENT}»\nprod:\n  instance_types: [«a→b»]`, [[true], []]],
    ['one on the line', `${EDIT} «→${COMMENT}»`, [[true], []]],
    ['one after a string with a hash', `//- a.yaml\ninstance_types: ["x #«a→b»"] «→${COMMENT}»`, [[true], []]],
    ['one on another key', `//- a.yaml\n«→${COMMENT}»\nowner: a\ninstance_types: [«a→b»]`, [[false], ['info']]],
    ['one that the baseline has', `${EDIT} ${COMMENT}`, [[false], ['info']]],
    ['one in HCL', `//- a/b/c.tfvars\n«→${COMMENT}»\ninstance_types = [«1→2»]\nother = 1`, [[true], []]],
    [
      'one in HCL that is on the first of two entries',
      `//- a/env.hcl\ninputs = {\n  other = 1, instance_types = [«1→2»] «→${COMMENT}»\n}`,
      [[false], ['info']],
    ],
    ['one where a key is removed', `//- a.yaml\nowner: a\n«instance_types: []→${COMMENT}»`, [[true], []]],
  ])('with %s', (_, fixture, expected) => expect(outcome(fixture)).toEqual(expected));

  test.each([
    ['{"rules": {"edit-not-compared": "error"}}', [[false], ['error']]],
    ['{"rules": {"edit-not-compared": "off"}}', [[false], []]],
    ['{"exclude": ["*.yaml"]}', [[], []]],
  ])('with %s', (settings, expected) => expect(outcome(EDIT, settings)).toEqual(expected));

  test('excluding a deleted root accepts it', () => {
    expect(outcome(`//- dev/main.tf\n«${FIXED}→»`, '{"exclude": ["dev"]}')).toEqual([[], []]);
  });
});
