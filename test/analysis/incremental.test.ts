import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createAnalysis, MemoryFiles, mergeReports, type Analysis, type Report } from '../../server/src/analysis';
import { readData } from '../../server/src/host/data';
import { block, file, group, namedGroup, variable } from '../rules/hcl';

const keyed = (key: string, comment = '') => group(comment, block('remote_access', `ec2_ssh_key = ${key}`));
const call = (source: string, key: string) => block('module "m"', `source = "${source}"`, `key = ${key}`);
const FOLDERS = ['a', 'b', 'shared', 'shared/examples/one', 'a/nodes'];
const MODULE_TEXTS = [
  file(variable('key', 'default = null'), keyed('var.key')),
  file(variable('key'), keyed('var.key', '# steadyplan:ignore empty-remote-access')),
  file(variable('key', 'default = "ops"'), call('../shared', 'var.key')),
  file(call('../shared', '""')),
  file(call('./nodes', 'null')),
  file(call('../a', '"ops"')),
  file(call('../..', '"ops"')),
  file(keyed('trimspace(file("${path.module}/key.txt"))')),
  file(block('module "m"', 'source = "acme/m/aws"', 'key = ""')),
  'resource "aws_eks_node_group" "half" {\n  remote_access {}\n  labels = {\n',
];
const MANIFEST = JSON.stringify({ Modules: [{ Key: 'm', Source: 'acme/m/aws', Dir: '.terraform/modules/m' }] });
const TEXTS: Record<string, string[]> = {
  'main.tf': MODULE_TEXTS,
  'other.tf': MODULE_TEXTS,
  'terraform.tfvars': ['key = ""', 'key = "ops"', 'key'],
  'envs/prod.tfvars': ['key = null', 'key = "ops"', 'other = 1'],
  '../vars/qa/terraform.tfvars': ['key = null', 'key = "ops"'],
  'key.txt': ['', 'ops'],
  '.steadyplan.json': ['{ "rules": { "empty-remote-access": "info" } }', '{ "exclude": ["nodes", "examples"] }', '{'],
  '../.steadyplan.json': ['{ "exclude": ["b"] }', '{}'],
  '.terraform/modules/modules.json': [MANIFEST, '['],
  '.terraform/modules/m/main.tf': MODULE_TEXTS.slice(0, 2),
};

const name = fc.oneof(fc.constant('main.tf'), fc.constantFrom(...Object.keys(TEXTS)));
const folder = fc.constantFrom(...FOLDERS);
const action = fc.record({
  kind: fc.constantFrom('write', 'write', 'write', 'write', 'delete', 'rename', 'rename folder'),
  folder,
  other: folder,
  name,
  pick: fc.nat(),
});
const pathTo = (inFolder: string, fileName: string) => new URL(`file:///w/${inFolder}/${fileName}`).pathname;

const baseline = new MemoryFiles([[pathTo('a', 'main.tf'), file(keyed('"old"'))]]);
function start(files: MemoryFiles): Analysis {
  const analysis = createAnalysis({ files, readData, folders: ['/w'], baselineOf: () => baseline });
  Array.from(analysis.scan());
  return analysis;
}

const merged = (reports: Map<string, Report>) =>
  mergeReports([...reports].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, report]) => report));

test.each([0, 1, 2, 3, 5, 8, 13])('a report prepared across an edit, %i steps in, equals a fresh one', (steps) => {
  const path = pathTo('a', 'main.tf');
  const files = new MemoryFiles([[path, file(keyed('"ops"'))]]);
  const analysis = start(files);
  const preparing = analysis.prepare('/w/a');
  for (let step = 0; step < steps; step++) expect(preparing.next().done).toBe(false);
  files.set(path, file(keyed('null')));
  analysis.invalidate(path);
  Array.from(preparing);
  expect(analysis.prepare('/w/a').next().done).toBe(true);
  expect(analysis.report('/w/a')).toEqual(start(files).report('/w/a'));
});

test('after any edits, reporting only the roots that invalidate names equals a fresh run', () => {
  const property = fc.property(fc.array(action, { minLength: 12, maxLength: 30 }), (actions) => {
    const [files, texts] = [new MemoryFiles(), new Map<string, string>()];
    const put = (path: string, text: string | undefined) => {
      if (text === undefined) files.delete(path);
      else files.set(path, text);
      return text === undefined ? texts.delete(path) : texts.set(path, text);
    };
    const analysis = start(files);
    const published = new Map<string, Report>();
    for (const { kind, folder: from, other, name: fileName, pick } of actions) {
      const [path, target] = [pathTo(from, fileName), pathTo(other, fileName)];
      let touched = [path];
      if (kind === 'write') put(path, TEXTS[fileName]![pick % TEXTS[fileName]!.length]);
      else if (kind === 'rename folder') {
        touched = [`/w/${from}`, `/w/${other}`];
        const inside = [...texts].filter(([each]) => each.startsWith(`/w/${from}/`));
        for (const [each] of inside) put(each, undefined);
        for (const [each, text] of inside) put(each.replace(from, other), text);
      } else {
        const text = texts.get(path);
        put(path, undefined);
        if (kind === 'rename' && text !== undefined) put(target, text);
        touched = [path, target];
      }
      for (const root of touched.flatMap((each) => analysis.invalidate(each)))
        published.set(root, analysis.report(root));
      const fresh = start(files);
      expect(merged(published)).toEqual(merged(new Map(fresh.roots().map((root) => [root, fresh.report(root)]))));
    }
  });
  fc.assert(property, { seed: 7, numRuns: 120, endOnFailure: true });
});

test('a long run of keystrokes beside a heavy module input still sees a replacement', () => {
  // It counts as 400,000 steps and takes no time.
  const heavy = (word: string) => `format("%.400000s", "${word}")`;
  const text = (keystrokes: number, role: string) =>
    file(
      call('acme/m/aws', heavy('a'.repeat(keystrokes))),
      group('subnet_ids = module.m.subnets'),
      namedGroup('other', `node_role_arn = ${heavy(role)}`),
    );
  const main = pathTo('a', 'main.tf');
  const [committed, files] = [0, 0].map(() => new MemoryFiles([[main, text(0, 'old')]]));
  const open = () => {
    const analysis = createAnalysis({ files: files!, readData, folders: ['/w'], baselineOf: () => committed });
    Array.from(analysis.scan());
    return analysis;
  };
  const analysis = open();
  for (let keystrokes = 1; keystrokes <= 150; keystrokes++) {
    files!.set(main, text(keystrokes, keystrokes === 150 ? 'new' : 'old'));
    analysis.invalidate(main);
    analysis.report('/w/a');
  }
  const report = analysis.report('/w/a');
  expect(report.changes.map(({ effect, certain }) => [effect, certain])).toContainEqual(['replace', true]);
  expect(report).toEqual(open().report('/w/a'));
});
