// An edit of a Karpenter node pool or node class is unseen. No root here has a node group.
import { describe, expect, test } from 'vitest';
import { block, file, lifecycle, resource, variable } from '../rules/hcl';
import { analyseEdit, fileOf, pathOf, scanned, sideOf } from '../support/fixture';

const at = (path: string, ...blocks: string[]) => file(`//- ${path}`, ...blocks);
const TYPE = '«c5.large→r5.large»';
const manifest = (apiVersion: string, kind: string, name: string, spec: string) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\nspec:\n  ${spec}`;
const pool = (type = 'c5.large', name = 'apps') => manifest('karpenter.sh/v1', 'NodePool', name, `type: ${type}`);
const nodeClass = (role: string) => manifest('karpenter.k8s.aws/v1', 'EC2NodeClass', 'apps', `role: ${role}`);
const other = (value: string) => manifest('v1', 'Service', 'web', `port: ${value}`);
const poolObject = (type: string, name = '"apps"') =>
  `{ apiVersion = "karpenter.sh/v1", kind = "NodePool", metadata = { name = ${name} }, spec = { type = ${type} } }`;
const heredoc = (text: string) => `<<YAML\n${text}\nYAML`;
const named = (name: string, body: string, ...lines: string[]) =>
  `resource "kubectl_manifest" "${name}" {\nyaml_body = ${body}\n${lines.join('\n')}\n}\n`;
const kubectl = (body: string, ...lines: string[]) => named('a', body, ...lines);
const release = (...lines: string[]) => `resource "helm_release" "a" {\n${lines.join('\n')}\n}\n`;

function told(fixture: string) {
  const { unseen, problems } = analyseEdit(fixture);
  expect(problems).toEqual([]);
  expect(unseen.filter(({ reason }) => reason !== 'karpenter-not-compared')).toEqual([]);
  return unseen.map((edit) => `${/may (\w+)/.exec(edit.message)?.[1]} ${pathOf(edit)}:${edit.range.start.line}`);
}

function table(rows: [title: string, fixture: string, expected?: string][]) {
  test.each(rows)('%s', (...[, fixture, expected]) => {
    expect(told(fixture)).toEqual(expected ? [expected] : []);
  });
}

describe('a manifest resource', () => {
  const ROLE = '${aws_iam_role.nodes.arn}';
  const role = (name: string) => resource('aws_iam_role', 'nodes', `name = "${name}"`);
  const ofVariable = kubectl(heredoc(pool('${var.type}')));
  const POOL = heredoc(pool());
  table([
    ['a heredoc', kubectl(heredoc(pool(TYPE))), 'change main.tf:2'],
    ['a node class', kubectl(heredoc(nodeClass('«a→b»'))), 'change main.tf:2'],
    [
      'a Provisioner',
      kubectl(heredoc(manifest('karpenter.sh/v1alpha5', 'Provisioner', 'a', 'a: «1→2»'))),
      'change main.tf:2',
    ],
    [
      'an AWSNodeTemplate',
      kubectl(heredoc(manifest('karpenter.k8s.aws/v1alpha1', 'AWSNodeTemplate', 'a', 'a: «1→2»'))),
      'change main.tf:2',
    ],
    ['a heredoc with an unknown', kubectl(heredoc(nodeClass(`${ROLE}\n  a: «1→2»`))) + role('a'), 'change main.tf:2'],
    [
      'an unknown that is no scalar',
      kubectl(heredoc(`${pool(TYPE)}\n\${var.more}`)) + variable('more'),
      'change main.tf:2',
    ],
    ['a role that is replaced', kubectl(heredoc(nodeClass(ROLE))) + role('«a→b»'), 'change main.tf:2'],
    ['yamlencode()', kubectl(`yamlencode(${poolObject(`"${TYPE}"`)})`), 'change main.tf:2'],
    [
      'yamlencode() of an unknown',
      kubectl(`yamlencode(${poolObject(`[var.a, "${TYPE}"]`)})`) + variable('a'),
      'change main.tf:2',
    ],
    ['an object', resource('kubernetes_manifest', 'a', `manifest = ${poolObject(`"${TYPE}"`)}`), 'change main.tf:2'],
    ['file()', kubectl('file("a.yaml")') + at('a.yaml', pool(TYPE)), 'change a.yaml:6'],
    [
      'a template',
      kubectl('templatefile("a.tftpl", { a = 1 })') + at('a.tftpl', pool(`${TYPE}\${a}`)),
      'change a.tftpl:6',
    ],
    [
      "a template's variable",
      kubectl(`templatefile("a.tftpl", { a = "${TYPE}" })`) + at('a.tftpl', pool('${a}')),
      'change main.tf:2',
    ],
    ['a local', `locals { type = "${TYPE}" }\n${kubectl(heredoc(pool('${local.type}')))}`, 'change main.tf:1'],
    ['a default', file(variable('type', `default = "${TYPE}"`), ofVariable), 'change main.tf:2'],
    ['a var file', file(variable('type'), ofVariable) + at('prod.tfvars', `type = "${TYPE}"`), 'change prod.tfvars:1'],
    [
      'an input of a local module',
      file(block('module "a"', 'source = "./a"', `type = "${TYPE}"`)) + at('a/main.tf', variable('type'), ofVariable),
      'change main.tf:3',
    ],
    [
      'an input of a unit',
      at('live/terragrunt.hcl', `terraform { source = "../a" }\ninputs = { type = "${TYPE}" }`) +
        at('a/main.tf', variable('type'), ofVariable),
      'change live/terragrunt.hcl:2',
    ],
    [
      'one that is switched off in a module that is switched off',
      'module "k" {\nsource = "./k"\ncount = var.a ? 1 : 0\non = var.b\n}\n' +
        file(variable('a', 'default = false'), variable('b', 'default = false')) +
        at('k/main.tf', kubectl(heredoc(pool(TYPE)), 'count = var.on ? 1 : 0'), variable('on')),
      'change k/main.tf:2',
    ],
    [
      'one that a default switches off',
      kubectl(heredoc(pool(TYPE)), 'count = var.on ? 1 : 0') + variable('on', 'default = false'),
      'change main.tf:2',
    ],
    [
      'a branch of an open condition',
      kubectl(heredoc(pool(`\${var.big ? "${TYPE}" : "a"}`))) + variable('big'),
      'change main.tf:2',
    ],
    ['a deleted resource', `«${kubectl(POOL)}→»${variable('a')}`, 'delete main.tf:1'],
    ['a count of 0', kubectl(POOL, 'count = «1→0»'), 'delete main.tf:10'],
    ['a new open condition', kubectl(POOL, 'count = «1→var.on ? 1 : 0»') + variable('on'), 'delete main.tf:10'],
    ['a new name', kubectl(heredoc(pool('a', '«a→b»'))), 'delete main.tf:2'],
    ['a new address', named('«a→b»', POOL), 'delete main.tf:1'],
    [
      'not with a moved block',
      named('«a→b»', POOL) + `«→${block('moved', 'from = kubectl_manifest.a', 'to = kubectl_manifest.b')}»`,
    ],
    [
      'not one that is only forgotten',
      `«${kubectl(POOL)}→${block('removed', 'from = kubectl_manifest.a', lifecycle('destroy = false'))}»`,
    ],
    ['not one that is ignored', kubectl(heredoc(pool(TYPE)), lifecycle('ignore_changes = [yaml_body]'))],
    ['not a new one', `${kubectl(POOL)}«→${named('b', heredoc(pool('a', 'more')))}»`],
    ['not a comment or quotes', kubectl(heredoc(`«→# Ours\n»${pool('«a→"a" # Small»')}`))],
    ['not a comment beside an unknown', kubectl(heredoc(`«→# Ours\n»${nodeClass(ROLE)}`)) + role('a')],
    ['not a move into a local', `«→locals { type = "a" }\n»${kubectl(heredoc(pool('«a→${local.type}»')))}`],
    ['not a move into a file', kubectl(`«${POOL}→file("a.yaml")»`) + at('a.yaml', `«→${pool()}»`)],
    ['not a move out of a file', kubectl(`«file("a.yaml")→${POOL}»`) + at('a.yaml', `«${pool()}→»`)],
    [
      'not a move to yamlencode()',
      kubectl(`«${heredoc(pool('${var.a}'))}→yamlencode(${poolObject('var.a')})»`) + variable('a', 'type = string'),
    ],
    [
      'not timestamp(), which differs with or without an edit',
      kubectl(heredoc(pool('${timestamp()}')), 'wait = «false→true»'),
    ],
    [
      "not a role's tags",
      kubectl(heredoc(nodeClass(ROLE))) + resource('aws_iam_role', 'nodes', 'tags = { a = «1→2» }'),
    ],
    ['not another argument', kubectl(POOL, 'wait = «false→true»')],
    ['not another manifest', kubectl(POOL) + named('b', heredoc(other('«1→2»')))],
    [
      "not another program's NodePool",
      kubectl(heredoc(manifest('hypershift.openshift.io/v1beta1', 'NodePool', 'a', 'a: «1→2»'))),
    ],
    [
      'not an input of a module whose output it uses',
      kubectl(heredoc(nodeClass('${module.k.role}'))) +
        block('module "k"', 'source = "acme/karpenter/aws"', 'tags = «1→2»'),
    ],
  ]);
});

describe.each([
  ['split()', kubectl('each.value', 'for_each = { for at, text in split("---", file("k/a.yaml")) : at => text }')],
  ['fileset()', kubectl('file("k/${each.value}")', 'for_each = fileset("k", "*.yaml")')],
  [
    'manifest_decode_multi()',
    resource(
      'kubernetes_manifest',
      'a',
      'for_each = { for m in provider::kubernetes::manifest_decode_multi(file("k/a.yaml")) : m.kind => m }',
      'manifest = each.value',
    ),
  ],
  [
    'kubectl_file_documents',
    kubectl('each.value', 'for_each = data.kubectl_file_documents.a.manifests') +
      block('data "kubectl_file_documents" "a"', 'content = file("k/a.yaml")'),
  ],
  [
    'kubectl_path_documents',
    kubectl('each.value', 'for_each = toset(data.kubectl_path_documents.a.documents)') +
      block('data "kubectl_path_documents" "a"', 'pattern = "./k/*.yaml"'),
  ],
])('for_each over documents from %s', (_, root) => {
  const documents = (port: string, type: string) => file(root) + at('k/a.yaml', `${other(port)}\n---\n${pool(type)}`);
  table([
    ['the pool', documents('1', TYPE), 'change k/a.yaml:13'],
    ['not another document', documents('«1→2»', 'a')],
  ]);
});

describe('templates that are not filled in', () => {
  const root = (variables: string) =>
    kubectl('templatefile("k/${each.value}", local.all)', 'for_each = fileset("k", "*.yaml")') +
    `locals { all = ${variables} }\n${at('k/a.yaml', pool('${type}'))}`;
  table([
    ['a variable that the pool names', root(`{ type = "${TYPE}", port = 1 }`), 'change main.tf:5'],
    ['not another', root('{ type = "a", port = «1→2» }')],
  ]);
});

const chart = (type: string, values: string) =>
  at('chart/Chart.yaml', 'name: pools') +
  at('chart/values.yaml', values) +
  at('chart/templates/pool.yaml', `{{- if .Values.on }}\n${pool(type)}\n{{- end }}`) +
  at('chart/templates/web.yaml', other('{{ .Values.port }}'));
const CHART = chart('{{ .Values.pool.type }}', 'on: true');

describe('a Helm release', () => {
  const listed = (text: string) => `resources:\n- ${text.replaceAll('\n', '\n  ')}`;
  const raw = (text: string) => release('chart = "raw"', `values = [${heredoc(text)}\n]`);
  const local = (line: string) => release('chart = "${path.module}/chart"', line);
  table([
    ['a pool among its values', raw(listed(pool(TYPE))), 'change main.tf:3'],
    ['not a value beside it', raw(`${listed(pool())}\nport: «1→2»`)],
    ["a local chart's template", local('') + chart(TYPE, 'on: true'), 'change chart/templates/pool.yaml:7'],
    ['its values.yaml', local('') + chart('a', 'on: «true→false»'), 'change main.tf:1'],
    [
      'a value that the template names',
      local(`values = [yamlencode({ pool = { type = "${TYPE}" } })]`) + CHART,
      'change main.tf:3',
    ],
    ['a set block', local(block('set', 'name = "pool.type"', `value = "${TYPE}"`)) + CHART, 'change main.tf:5'],
    ['a set list', local(`set = [{ name = "pool.type", value = "${TYPE}" }]`) + CHART, 'change main.tf:3'],
    ['its deletion', `«${local('')}→»${file(variable('a'))}${CHART}`, 'delete main.tf:1'],
    ['not a value of another template', local('values = [yamlencode({ port = «1→2» })]') + CHART],
    ['not a set of one', local(block('set', 'name = "port"', 'value = «1→2»')) + CHART],
    ['not a comment in the template', local('') + chart('a«→ # Small\n{{/* Ours */}}»', 'on: true')],
    [
      "not the controller's own",
      release(
        'chart = "karpenter"',
        'repository = "oci://public.ecr.aws/karpenter"',
        'version = "«1.0.0→1.1.0»"',
        'values = ["replicas: «1→2»"]',
      ),
    ],
  ]);
});

describe('a file that no root reads', () => {
  const definition =
    'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  names:\n    kind: NodePool\n  a: «1→2»';
  table([
    ['a pool', at('k/a.yaml', `${other('1')}\n---\n${pool(TYPE)}`), 'change k/a.yaml:13'],
    ['a deleted file', at('k/a.yaml', `«${pool()}→»`), 'delete k/a.yaml:1'],
    [
      'one that moves and changes',
      at('a.yaml', `«${pool('a')}→»`) + at('b.yaml', `«→${pool('b')}»`),
      'change a.yaml:1',
    ],
    [
      'one that another cluster has too',
      at('a.yaml', `«${pool()}→»`) + at('b.yaml', `«→# Ours\n»${pool()}`),
      'delete a.yaml:1',
    ],
    ["a chart's template", chart(TYPE, 'on: true'), 'change chart/templates/pool.yaml:7'],
    ["a chart's values", chart('{{ .Values.type }}', `port: 1\ntype: ${TYPE}`), 'change chart/values.yaml:2'],
    [
      'a comment in its user data',
      chart('a\n  userData: |\n    # «a→b»', 'on: true'),
      'change chart/templates/pool.yaml:1',
    ],
    ['not its other values', chart('{{ .Values.type }}', 'port: «1→2»\ntype: a')],
    ['not a new file', at('k/a.yaml', `«→${pool()}»`)],
    ['not a renamed file', at('a.yaml', `«${pool()}→»`) + at('b.yaml', `«→${pool()}»`)],
    ['not comments or order', at('a.yaml', pool('a\n  «b: 1\n  c: 2→c: 2 # Two\n  b: 1»'))],
    ['not another document', at('a.yaml', `${other('«1→2»')}\n---\n${pool()}`)],
    ["not the kind's definition", at('a.yaml', definition)],
    ['a pool nested too deep to parse', at('a.yaml', pool(`${'['.repeat(20_000)}«a→b»`)), 'change a.yaml:6'],
    ['a pool with an alias of itself', at('a.yaml', pool('&a [*a, «a→b»]')), 'change a.yaml:6'],
  ]);
});

test.each([
  ['Terraform', (comment: string) => `${comment}\n${kubectl(heredoc(pool(TYPE)))}`],
  ['a file that it reads', (comment: string) => kubectl('file("a.yaml")') + at('a.yaml', pool(`${TYPE} ${comment}`))],
  ['another file', (comment: string) => at('a.yaml', pool(`${TYPE} ${comment}`))],
])('in %s, only a new comment accepts the edit', (_, fixture) => {
  const comment = '# steadyplan:ignore edit-not-compared';
  expect(analyseEdit(fixture(`«→${comment}»`))).toMatchObject({ unseen: [{ accepted: true }], findings: [] });
  expect(analyseEdit(fixture(comment))).toMatchObject({
    unseen: [{ accepted: false }],
    findings: [{ rule: 'edit-not-compared' }],
  });
});

test('a deleted root that held a pool is gone, and one that held another manifest is not missed', () => {
  const deleted = (text: string) => analyseEdit(at('a/main.tf', `«${kubectl(heredoc(text))}→»`)).unseen;
  expect([deleted(pool()), deleted(other('1'))]).toMatchObject([[{ reason: 'root-gone' }], []]);
});

test('the message has no value, not even in a key of for_each', () => {
  const fixture = kubectl('each.value', `for_each = toset([${heredoc(pool('«hunter2→b»', 'hunter2'))}\n])`);
  expect(analyseEdit(fixture).unseen.map(({ message }) => message)).toEqual([expect.not.stringContaining('hunter2')]);
});

test('a change of a file that a root reads makes its report stale', () => {
  const files = sideOf(release('chart = "./chart"') + CHART, 'after');
  const analysis = scanned(files, files);
  expect(analysis.report(fileOf('').slice(0, -1)).unseen).toEqual([]);
  expect(analysis.invalidate(fileOf('chart/templates/pool.yaml')).map((file) => pathOf({ file }))).toEqual(['']);
});

test('a manifest that is moved onto another is deleted', () => {
  const moved = 'moved {\nfrom = kubectl_manifest.a\nto = kubectl_manifest.b\n}\n';
  const fixture = `«${kubectl(heredoc(pool()))}→${moved}»${named('b', heredoc(pool()))}`;
  expect(told(fixture)).toEqual([expect.stringContaining('delete')]);
});
