// Remote modules that `.steadyplan.json` places or names, and calls whose source or version has to be evaluated.
import { describe, expect, test } from 'vitest';
import { createAnalysis } from '../../server/src/analysis';
import { MemoryFiles } from '../../server/src/files/memory-files';
import { readData } from '../../server/src/host/data';
import {
  analyse,
  analyseEdit,
  bulkFixed,
  fileOf,
  FOLDER,
  inMemory,
  pathOf,
  splitFiles,
  verdictOf,
} from '../support/fixture';

const NODES = 'git::https://git.example.com/platform/nodes.git';
const GROUP = `variable "type" { default = "m5.large" }
variable "subnets" { default = ["subnet-1"] }
resource "aws_eks_node_group" "this" {
  cluster_name    = "shop"
  node_group_name = "apps"
  instance_types  = [var.type]
  subnet_ids      = var.subnets
}
`;
const ALIAS = `resource "aws_launch_template" "this" {}
resource "aws_eks_node_group" "this" {
  launch_template {
    id      = aws_launch_template.this.id
    version = "$Latest"
  }
}
`;

const settings = (modules: object): string => `//- .steadyplan.json\n${JSON.stringify({ version: 1, modules })}\n`;
const call = (source: string, body = '', name = 'nodes'): string =>
  `module "${name}" {\n  source = "${source}"\n  ${body}\n}\n`;
const eks = (source: string, version: string, type = '«m5→m6i».large'): string => `module "eks" {
  source = ${source}
  ${version && `version = ${version}`}
  name       = "shop"
  subnet_ids = ["subnet-1"]
  eks_managed_node_groups = { apps = { instance_types = ["${type}"] } }
}
`;

/** The root is `live`, and the rest of the project is out of the search's sight. */
function edited(fixture: string) {
  const report = analyseEdit(`//- live/main.tf\n${fixture}`, { folders: [fileOf('live')] });
  return {
    effects: report.changes.filter(({ effect }) => effect !== 'none').map(verdictOf),
    unseen: report.unseen.map(({ message }) => message),
    problems: report.problems.map(({ message }) => message),
    assumptions: report.assumptions.map(({ message }) => message),
  };
}

const REPLACED = { effects: ['replace'], unseen: [], problems: [] };
const QUIET = { effects: [], unseen: [], problems: [] };
const NOT_FOLLOWED = { effects: [], unseen: [expect.stringContaining('is not followed')] };
const BUMP_UNSEEN = { unseen: [expect.stringContaining('stands for only one of them')] };

describe('a checkout on disk', () => {
  const CHECKOUT = `${settings({ [NODES]: { path: 'checkout' } })}//- checkout/main.tf\n${GROUP}`;
  const RESIZED = 'type = "«m5→m6i».large"';

  test('is followed, under an assumption that hides a password', () => {
    const source = `${NODES.replace('//', '//ci:hunter2@')}?ref=v1`;
    expect(edited(call(source, RESIZED) + CHECKOUT)).toEqual({
      ...REPLACED,
      assumptions: [`${NODES}?ref=v1 is taken to be the checkout in ../checkout.`],
    });
  });

  test('is found under another spelling of its source, and not under a longer name', () => {
    expect(edited(call('git@git.example.com:Platform/nodes?ref=v1', RESIZED) + CHECKOUT)).toMatchObject(REPLACED);
    expect(edited(call(NODES.replace('nodes', 'nodes-eks'), RESIZED) + CHECKOUT)).toMatchObject(NOT_FOLLOWED);
  });

  test('has the folders that calls name, unless a setting for the folder says otherwise', () => {
    const main = call(`${NODES}//modules/eks/apps?ref=v1`, RESIZED);
    const whole = { [NODES]: { path: 'checkout' } };
    expect(edited(`${main}${settings(whole)}//- checkout/modules/eks/apps/main.tf\n${GROUP}`)).toMatchObject(REPLACED);
    const both = settings({ ...whole, [`${NODES}//modules/eks`]: { path: 'other' } });
    expect(edited(`${main}${both}//- other/apps/main.tf\n${GROUP}`)).toMatchObject(REPLACED);
  });

  test('gives no all-clear for a bump of its ref or version', () => {
    expect(edited(call(`${NODES}?ref=v«1→2»`) + CHECKOUT)).toMatchObject(BUMP_UNSEEN);
    const registry = 'registry.example.com/acme/nodes/aws';
    const fixture = call(registry, 'version = "«1→2».0.0"') + CHECKOUT.replace(NODES, registry);
    expect(edited(fixture)).toMatchObject(BUMP_UNSEEN);
  });

  test('with no groups gives none either, if a group reads it', () => {
    const network = `${settings({ [NODES]: { path: 'checkout' } })}//- checkout/main.tf\noutput "ids" { value = ["a"] }\n`;
    const source = `${NODES}?ref=v«1→2»`.replace('nodes', 'network');
    const fixture = (subnets: string): string =>
      call(source, '', 'network') + GROUP.replace('var.subnets', subnets) + network.replace('nodes', 'network');
    expect(edited(fixture('module.network.ids'))).toMatchObject(BUMP_UNSEEN);
    expect(edited(fixture('var.subnets'))).toEqual({ ...QUIET, assumptions: [] });
  });

  test('for each ref lets a bump be compared', () => {
    const both = settings({ [`${NODES}?ref=v1`]: { path: 'one' }, [`${NODES}?ref=v2`]: { path: 'two' } });
    const folders = `//- one/main.tf\n${GROUP}//- two/main.tf\n${GROUP.replace('m5', 'm6i')}`;
    expect(edited(call(`${NODES}?ref=v«1→2»`) + both + folders)).toMatchObject(REPLACED);
  });

  test('that is not there is an error that names it', () => {
    expect(edited(call(NODES) + settings({ [NODES]: { path: 'gone' } })).problems).toEqual([
      'module.nodes is not followed: ../gone, where .steadyplan.json puts it, holds no Terraform files.',
    ]);
  });

  test('in the workspace is a root of its own, and is never fixed on behalf of a caller', () => {
    const files = splitFiles(
      `//- live/main.tf\n${call(NODES)}${settings({ [NODES]: { path: 'checkout' } })}//- checkout/main.tf\n${ALIAS}`,
    );
    const { analysis } = analyse(files);
    const placesIn = (root: string): string[] => analysis.report(fileOf(root)).findings.map(pathOf);
    expect([placesIn('checkout'), placesIn('live')]).toEqual([['checkout/main.tf'], ['live/main.tf']]);
    expect(bulkFixed(analysis, 'review', [fileOf('live')])).toEqual({});
  });

  test('in the workspace reaches its callers when it is edited', () => {
    const before = splitFiles(`//- live/main.tf\n${call(NODES)}${CHECKOUT}`);
    const after = { ...before, 'checkout/main.tf': GROUP.replace('m5', 'm6i') };
    const reached = (listed?: string[]): readonly string[] => {
      const options = { folders: [FOLDER], editedFilesOf: () => listed };
      return analyse(after, before, options).analysis.reachedByEdits([fileOf('live')]);
    };
    expect([reached(), reached([fileOf('checkout/main.tf')])]).toEqual([[fileOf('live')], [fileOf('live')]]);
    expect(reached([])).toEqual([]);
  });
});

test.each(['https://github.com/Acme/Platform/nodes', 'ssh://git@github.com:2222/Acme/Platform.git//nodes'])(
  'a checkout is found under the spelling %s',
  (key) => {
    const main = call('github.com/acme/platform//nodes?ref=v1', 'type = "«m5→m6i».large"', 'compute');
    expect(edited(`${main}${settings({ [key]: { path: 'copy' } })}//- copy/main.tf\n${GROUP}`)).toMatchObject(REPLACED);
  },
);

test('so is that of an archive on GitHub', () => {
  const archive = 'https://github.com/acme/platform/releases/download/v1/nodes.zip';
  const main = call(archive, 'type = "«m5→m6i».large"', 'compute');
  expect(edited(`${main}${settings({ [archive]: { path: 'copy' } })}//- copy/main.tf\n${GROUP}`)).toMatchObject(
    REPLACED,
  );
});

describe('"sameAs"', () => {
  const KNOWN = 'terraform-aws-modules/eks/aws';
  const PRIVATE = 'registry.example.com/acme/cluster/aws';

  test('gives a private copy the description of its version', () => {
    const main = eks(`"${PRIVATE}"`, '"21.19.0"');
    expect(edited(main)).toMatchObject(NOT_FOLLOWED);
    expect(edited(main + settings({ [PRIVATE]: { sameAs: KNOWN } }))).toMatchObject(REPLACED);
  });

  test('gives a fork the description of its tag, and of its subfolder', () => {
    const fork = settings({ [NODES]: { sameAs: KNOWN } });
    expect(edited(eks(`"${NODES}?ref=v21.19.0"`, '') + fork)).toMatchObject(REPLACED);
    const body = 'name = "apps"\n  cluster_name = "shop"\n  instance_types = ["«m5→m6i».large"]';
    expect(edited(call(`${NODES}//modules/eks-managed-node-group?ref=v21.19.0`, body) + fork)).toMatchObject(REPLACED);
  });

  test('gives no all-clear for a move between branches of a fork', () => {
    const fixture = eks(`"${NODES}?ref=«old→new»"`, '', 'm5.large') + settings({ [NODES]: { sameAs: KNOWN } });
    expect(edited(fixture).unseen).toHaveLength(1);
  });

  test('that names no known module is an error', () => {
    expect(edited(call(NODES) + settings({ [NODES]: { sameAs: 'acme/eks/aws' } })).problems).toEqual([
      'module.nodes is not followed: its "sameAs" in .steadyplan.json, "acme/eks/aws", is no known module.',
    ]);
  });
});

describe('a source or version that is evaluated', () => {
  const KNOWN = '"terraform-aws-modules/eks/aws"';
  const BY_VARIABLE = `variable "release" { default = "21.19.0" }\n${eks(KNOWN, 'var.release')}`;

  test('comes from locals, through templates and functions', () => {
    const locals = 'locals {\n  releases = { eks = "21.19.0" }\n  owner = lower("Terraform-AWS-Modules")\n}\n';
    expect(edited(locals + eks('"${local.owner}/eks/aws"', 'local.releases["eks"]'))).toEqual({
      ...REPLACED,
      assumptions: [],
    });
  });

  test('comes from a default, which is an assumption', () => {
    expect(edited(BY_VARIABLE)).toEqual({
      ...REPLACED,
      assumptions: ['var.release, which chooses this module, is taken to have its default.'],
    });
  });

  test('comes from a var file, or from a caller', () => {
    const open = BY_VARIABLE.replace('"21.19.0"', '"1.0.0"');
    expect(edited(`${open}//- live/terraform.tfvars\nrelease = "21.19.0"\n`)).toEqual({ ...REPLACED, assumptions: [] });
    const caller = `locals { release = "21.19.0" }\n${call('./eks', 'release = local.release')}`;
    expect(edited(`${caller}//- live/eks/main.tf\n${open}`)).toMatchObject(REPLACED);
  });

  test('needs the environments to agree', () => {
    const environments = (prod: string): string =>
      `${BY_VARIABLE}//- live/dev.tfvars\nrelease = "21.19.0"\n//- live/prod.tfvars\nrelease = "${prod}"\n`;
    expect(edited(environments('21.19.0')).effects).toEqual(['replace', 'replace']);
    expect(edited(environments('21.18.0'))).toMatchObject(NOT_FOLLOWED);
  });

  test.each([
    ['a variable with no value', 'variable "v" {}', 'var.v'],
    ['a secret', 'variable "v" {\n  default = "21.19.0"\n  sensitive = true\n}', 'var.v'],
    [
      'a default that its validation rejects',
      'variable "v" {\n  default = "21.19.0"\n  validation {\n    condition = var.v != "21.19.0"\n  }\n}',
      'var.v',
    ],
    ['a resource', 'resource "random_pet" "v" {}', 'random_pet.v.id'],
    ['a cycle', 'locals {\n  a = local.b\n  b = "${local.a}${local.a}"\n}', 'local.a'],
    ['a list', 'locals { v = ["21.19.0"] }', 'local.v'],
  ])('is not followed from %s', (_, declaration, version) => {
    expect(edited(`${declaration}\n${eks(KNOWN, version)}`)).toMatchObject(NOT_FOLLOWED);
  });

  const hidden = (source: string, name = 'compute') =>
    `variable "v" {}\nlocals { eks = "acme/eks/aws" }\nmodule "${name}" {\n  source = ${source}\n  size = «1→2»\n}\n`;

  test.each([
    ['local.eks', 'compute', NOT_FOLLOWED],
    ['"git::https://git.example.com/eks.git?ref=${var.v}"', 'compute', NOT_FOLLOWED],
    ['var.v', 'compute', NOT_FOLLOWED],
    ['"./${var.v}"', 'compute', NOT_FOLLOWED],
    ['"git::https://git.example.com/dns.git?ref=${var.v}"', 'compute', QUIET],
    ['format("git::https://git.example.com/dns.git?ref=%s", var.v)', 'compute', QUIET],
    ['"git::https://git.example.com/dns.git?ref=${var.v ? "v1" : "v2"}"', 'compute', QUIET],
    ['"git::https://git.example.com/identity/modules.git//${var.v}"', 'compute', NOT_FOLLOWED],
    ['format("git::https://git.example.com/%[1]s.git", var.v)', 'compute', NOT_FOLLOWED],
    ['var.v ? "./karpenter" : "./karpenter/node-group"', 'compute', NOT_FOLLOWED],
    ['var.v ? "./node-group-v1" : "./node-group-v2"', 'karpenter_nodes', NOT_FOLLOWED],
    ['var.v ? "./vpc-a" : "./vpc-b"', 'compute', QUIET],
    ['var.v ? "./blue" : "./green"', 'compute', NOT_FOLLOWED],
    ['var.v', 'rds', QUIET],
  ])('that is not followed may hold groups by what is known of %s, called %s', (source, name, expected) => {
    expect(edited(hidden(source, name))).toMatchObject(expected);
  });

  test('leads each side to its own module, and a local one is no root', () => {
    const main = 'locals { folder = "./«one→two»" }\nmodule "nodes" {\n  source = local.folder\n}\n';
    const folders = `//- live/one/main.tf\n${GROUP}//- live/two/main.tf\n${GROUP.replace('m5', 'm6i')}`;
    expect(edited(main + folders)).toMatchObject(REPLACED);
    const { analysis } = analyse(splitFiles(`${main.replace(/«.*»/, 'one')}//- one/main.tf\n${GROUP}`));
    expect(analysis.roots()).toEqual([FOLDER]);
  });

  test('from a chain too deep to follow is not followed', () => {
    const nested = (inner: string): string => `${'lower('.repeat(20)}${inner}${')'.repeat(20)}`;
    const chain = Array.from({ length: 390 }, (_, at) => `l${at} = ${nested(`local.l${at + 1}`)}`);
    const module = `//- live/x/main.tf\nvariable "size" {}\n${GROUP.replace('[var.type]', '[var.size]')}`;
    const main = `locals {\n${chain.join('\n')}\nl390 = "./x"\n}\n${hidden('local.l0')}`;
    expect(edited(main + module)).toMatchObject(NOT_FOLLOWED);
  });

  test('by a function makes a local module no root either', () => {
    const main = 'module "nodes" {\n  source = format("./%s", "one")\n}\n';
    expect(analyse(splitFiles(`${main}//- one/main.tf\n${GROUP}`)).analysis.roots()).toEqual([FOLDER]);
  });

  test('follows an edit of the var file that sets it', () => {
    const project = inMemory({
      'main.tf': 'variable "folder" {}\nmodule "nodes" {\n  source = var.folder\n}\n',
      'one/main.tf': GROUP,
      'two/main.tf': ALIAS,
    });
    const varFile = fileOf('terraform.tfvars');
    let files = new MemoryFiles([[varFile, 'folder = "./one"']], project);
    const analysis = createAnalysis({
      files: {
        read: (path) => files.read(path),
        bytes: (path) => files.bytes(path),
        list: (path) => files.list(path),
        realPath: (path) => path,
      },
      readData,
      folders: [FOLDER],
    });
    Array.from(analysis.scan());
    expect(analysis.report(FOLDER).findings.map(pathOf)).not.toContain('two/main.tf');
    files = new MemoryFiles([[varFile, 'folder = "./two"']], project);
    analysis.invalidate(varFile);
    expect(analysis.report(FOLDER).findings.map(pathOf)).toContain('two/main.tf');
  });
});
