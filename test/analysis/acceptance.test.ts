import { describe, expect, test } from 'vitest';
import { createAnalysis, MemoryFiles, mergeReports } from '../../server/src/analysis';
import { readData } from '../../server/src/host/data';
import { eksWith } from '../modules/calls';
import {
  attached,
  block,
  cluster,
  CREATE_FIRST,
  file,
  group,
  IN_MODULE,
  lifecycle,
  localCall,
  namedGroup,
  template,
  variable,
} from '../rules/hcl';
import {
  analyse,
  analyseEdit,
  fileOf,
  fixesFor,
  mapTexts,
  sideOf,
  withFix,
  withState,
  type Files,
  type Options,
} from '../support/fixture';
import { liveGroup, pulled } from '../support/states';
import { TEXT_FORMS } from '../support/text-forms';

const STALE = 'unused-suppression';

/** An edit, as in `sideOf`, and the working files as the user goes on. */
class Work {
  before: Files;
  now: Files;

  constructor(...parts: string[]) {
    this.before = sideOf(file(...parts), 'before');
    this.now = sideOf(file(...parts), 'after');
  }

  get comments() {
    return (
      Object.values(this.now)
        .join('\n')
        .match(/# steadyplan:.*/g) ?? []
    );
  }

  rules(options?: Options) {
    const { findings, problems } = analyse(this.now, this.before, options);
    expect(problems).toEqual([]);
    return findings.map(({ rule }) => rule).sort();
  }

  fix(rule: string, id: string, options?: Options) {
    const { analysis, findings } = analyse(this.now, this.before, options);
    const finding = findings.find((each) => each.rule.startsWith(rule))!;
    this.now = withFix(
      this.now,
      fixesFor(analysis, finding).find((fix) => fix.id === id)!,
    );
    return this;
  }

  accept(options?: Options) {
    return this.fix('edit-', 'suppress', options);
  }

  edit(old: string | RegExp, text: string, side: 'now' | 'before' = 'now') {
    const edited = mapTexts(this[side], (each) => each.replace(old, () => text));
    expect(edited).not.toEqual(this[side]);
    this[side] = edited;
    return this;
  }
}

const DISK = 'disk_size = «20→50»';
const FOREIGN = (...lines: string[]) => block('module "nodes"', 'source = "acme/eks-node-group/aws"', ...lines);
const POOL = block(
  'resource "kubectl_manifest" "pool"',
  'yaml_body = yamlencode({ apiVersion = "karpenter.sh/v1", kind = "NodePool", metadata = { name = "a" }, spec = { template = { spec = { taints = [local.t] } } } })',
);

/** In each, the edit makes 50 of 20, but for the destructions. */
const EDITS: [rule: string, title: string, parts: string[]][] = [
  ['edit-replaces-group', 'an argument', [group(DISK)]],
  [
    'edit-replaces-group',
    'a module entry',
    [eksWith('21.0.0', { apps: 'instance_types = ["m«20→50».large"]', b: '' })],
  ],
  [
    'edit-replaces-group',
    'a var file',
    [variable('disk_size'), group('disk_size = var.disk_size'), '//- terraform.tfvars', DISK],
  ],
  [
    'edit-replaces-group',
    'a name with a random part',
    [block('resource "random_pet" "p"', 'prefix = "a«20→50»"'), group('node_group_name = random_pet.p.id')],
  ],
  ['edit-replaces-group', 'a value that is not known', [variable('a'), group('node_role_arn = "${var.a}-«20→50»"')]],
  [
    'edit-replaces-group',
    'a branch of an open condition',
    [variable('a'), group('node_role_arn = var.a ? "b" : "r«20→50»"')],
  ],
  [
    'edit-replaces-group',
    'the body of a loop over an open list',
    [variable('a'), group('subnet_ids = [for each in var.a : "${each}-«20→50»"]')],
  ],
  [
    'edit-replaces-group',
    "a unit's inputs",
    [
      '//- m/main.tf',
      variable('disk_size'),
      group('disk_size = var.disk_size'),
      '//- prod/terragrunt.hcl',
      block('terraform', 'source = "../m"'),
      block('inputs =', DISK),
    ],
  ],
  [
    'edit-rolls-nodes',
    'a script',
    [template('user_data = base64encode(<<-EOT\n#!/bin/sh\necho «20→50»\nEOT\n)'), group(attached())],
  ],
  ['edit-replaces-cluster', 'its role', [cluster('"1.33"', 'role_arn = "r«20→50»"')]],
  ['edit-is-refused', 'a skipped minor', [cluster('"1.«20→50»"')]],
  ['edit-has-no-effect', 'an ignored argument', [group(DISK, lifecycle('ignore_changes = [disk_size]'))]],
  [
    'edit-not-compared',
    'an input of a module that is not followed',
    [FOREIGN('disk = local.d'), block('locals', 'd = «20→50»')],
  ],
  [
    'edit-not-compared',
    'a var file that no root reads',
    [
      '//- eks/main.tf',
      variable('disk_size'),
      group('disk_size = var.disk_size'),
      '//- eks/terraform.tfvars',
      'disk_size = 1',
      '//- a/b/c.tfvars',
      DISK,
      'other = 1',
    ],
  ],
  ['edit-not-compared', "Karpenter's pool", [POOL, block('locals', 't = "t«20→50»"')]],
];
const VALUE = (value: number) => new RegExp(`(?<!digest:\\S*)${value}(?=\\.large|"|\\n)`);

describe.each(EDITS)('an acceptance of %s for %s', (rule, _, parts) => {
  const accepted = () => {
    const work = new Work(...parts);
    const others = work.rules().filter((each) => each !== rule);
    expect(work.rules()).toContain(rule);
    expect(work.accept().rules()).toEqual(others);
    return { work, others };
  };

  test.each(['now', 'before'] as const)('goes stale with another value %s, and is brought up to date', (side) => {
    const { work, others } = accepted();
    const [comment] = work.comments;
    work.edit(VALUE(side === 'now' ? 50 : 20), '30', side);
    expect(work.rules()).toEqual([...others, rule, STALE].sort());
    expect(work.accept().rules()).toEqual(others);
    expect(work.comments).toHaveLength(1);
    expect(work.comments).not.toEqual([comment]);
  });

  test('can be removed once the edit is undone', () => {
    const { work } = accepted();
    work.edit(VALUE(50), '20');
    expect(work.fix(STALE, 'remove-suppression').comments).toEqual([]);
  });

  test('holds in another checkout, however the files are saved', () => {
    const { work } = accepted();
    const moved = (text: string) => `# A new line\n\n${text.replace(/ +=/g, '   =')}`;
    for (const form of [...Object.values(TEXT_FORMS), moved]) {
      const [files, base] = [work.now, work.before].map(
        (side) => new MemoryFiles(Object.entries(side).map(([path, text]) => [`/ci/b/${path}`, form(text)])),
      );
      const analysis = createAnalysis({ files: files!, readData, folders: ['/ci/b'], baselineOf: () => base });
      Array.from(analysis.scan());
      const roots = analysis.roots();
      const { findings, changes, unseen } = mergeReports([
        ...roots.map((root) => analysis.report(root)),
        analysis.reportBeyond(roots),
      ]);
      expect(findings.filter((each) => [rule, STALE].includes(each.rule))).toEqual([]);
      if (rule !== 'edit-has-no-effect') expect([...changes, ...unseen].some((each) => each.accepted)).toBe(true);
    }
  });

  test('is quiet once the baseline has it, and accepts no later edit', () => {
    const { work } = accepted();
    work.before = work.now;
    expect(work.rules()).not.toContain(STALE);
    expect(work.edit(VALUE(50), '70').rules()).toContain(rule);
    expect(work.accept().rules()).not.toContain(rule);
    expect(work.comments).toHaveLength(1);
  });
});

test('the comment is short, and its digest is the same in every release', () => {
  expect(new Work(group(DISK)).accept().comments).toEqual([
    '# steadyplan:ignore edit-replaces-group(digest:5b4477) -- accepted for "workers"',
  ]);
});

describe('what an acceptance does not reach', () => {
  const REPLACES = 'edit-replaces-group';
  const SHARED = [block('locals', DISK), group('disk_size = local.disk_size')];

  test('a further group', () => {
    const other = (size: string) => namedGroup('b', `disk_size = ${size}`);
    const work = new Work(...SHARED, other('20')).accept().edit(other('20'), other('local.disk_size'));
    expect(work.rules()).toEqual([REPLACES, STALE]);
    expect(work.accept().comments).toEqual([expect.stringMatching(/accepted for "workers" and "b"$/)]);
  });

  test('a further cause in the group', () => {
    const work = new Work(group(DISK, 'capacity_type = "SPOT"')).accept().edit('SPOT', 'ON_DEMAND');
    expect(analyse(work.now, work.before).changes).toMatchObject([{ accepted: false }]);
    expect(work.accept().rules()).toEqual([]);
  });

  test('a further cause in the template', () => {
    const work = new Work(template('instance_type = "«a→b»"', 'key_name = "ops"'), group(attached())).accept();
    expect(work.edit('ops', 'dev').rules()).toEqual(['edit-rolls-nodes', STALE]);
  });

  test('an edit of unknown effect beside an accepted roll', () => {
    const work = new Work(template('instance_type = "«a→b»"'), group(attached(), 'node_role_arn = "r"')).accept();
    expect(analyse(work.now, work.before).changes).toMatchObject([{ effect: 'roll', accepted: true }]);
    work.edit('"r"', 'local.undeclared');
    expect(analyse(work.now, work.before).changes).toMatchObject([{ effect: 'unknown', accepted: false }]);
  });

  test('another cause on the same line', () => {
    const entry = `g = { ${DISK}, ami = "«a→b»" }`;
    const work = new Work(block('locals', entry), group('disk_size = local.g.disk_size', 'ami_type = local.g.ami'));
    expect(work.accept().rules()).toEqual([REPLACES]);
    expect(work.accept().rules()).toEqual([]);
  });

  test('a replacement that no longer creates first', () => {
    const work = new Work(group(DISK, CREATE_FIRST)).accept().edit('destroy = true', 'destroy = false');
    expect(work.rules()).toEqual([REPLACES, STALE]);
  });

  test('another destroyed group', () => {
    const work = new Work(group('for_each = toset([«"a", →»"b", "c"])')).accept();
    expect(work.rules()).toEqual([]);
    expect(work.edit('"b", ', '').rules()).toEqual(['edit-destroys-group', STALE]);
  });

  test('a further environment', () => {
    const work = new Work(
      variable('big'),
      group('disk_size = var.big ? local.disk_size : 20'),
      block('locals', DISK),
      ...['//- prod.tfvars', 'big = true', '//- dev.tfvars', 'big = false'],
    ).accept();
    expect(work.rules({ varFiles: [fileOf('prod.tfvars')] })).toEqual([]);
    const { changes } = analyse(work.edit('big = false', 'big = true').now, work.before);
    expect(changes.map(({ environment, accepted }) => `${environment} ${accepted}`)).toEqual([
      'dev false',
      'prod true',
    ]);
  });

  test('a further root', () => {
    const call = (root: string) => [`//- ${root}/main.tf`, localCall('n').replace('./', '../')];
    const work = new Work(...call('a'), IN_MODULE, group(DISK)).accept();
    for (const side of [work.before, work.now]) side['b/main.tf'] = side['a/main.tf']!;
    expect(work.rules()).toEqual([REPLACES]);
    expect(work.accept().rules()).toEqual([]);
    expect(work.comments).toEqual([expect.stringMatching(/\(digest:\w{6},\w{6}\)/)]);
  });
});

describe('with a state', () => {
  const state = (values: object) => withState(pulled(liveGroup(values)));

  test.each([20, 30])('whose size is %i, the same comment is written and counts', (size) => {
    const [plain, live] = [new Work(group(DISK)).accept(), new Work(group(DISK)).accept(state({ disk_size: size }))];
    expect(live.comments).toEqual(plain.comments);
    expect(plain.rules(state({ disk_size: size }))).toEqual([]);
  });

  test('and no baseline, it counts', () => {
    expect(analyse(new Work(group(DISK)).accept().now, undefined, state({})).changes).toMatchObject([
      { accepted: true },
    ]);
  });

  test('a cause that only the state shows is not accepted with it', () => {
    const work = new Work(group(DISK, 'capacity_type = "SPOT"')).accept();
    const drifted = state({ capacity_type: 'ON_DEMAND' });
    expect(analyse(work.now, work.before, drifted).changes).toMatchObject([{ accepted: false }]);
    expect(work.accept(drifted).rules(drifted)).toEqual([]);
  });
});

describe.each([
  [
    'a sensitive variable',
    (edit: string) => [
      variable('k', 'sensitive = true'),
      group('ami_type = var.k'),
      '//- terraform.tfvars',
      `k = "${edit}"`,
    ],
  ],
  [
    'a text that becomes one elsewhere',
    (edit: string) => [block('locals', `k = "${edit}"`, 's = sensitive(local.k)'), group('ami_type = local.k')],
  ],
])('%s', (_, parts) => {
  test('has no part in the comment', () => {
    const [one, other] = ['«1111→2222»', '«3333→4444»'].map((edit) => new Work(...parts(edit)).accept());
    expect(one!.comments).toEqual(other!.comments);
    expect(one!.rules()).toEqual([]);
  });

  test('is accepted anew after each baseline', () => {
    const work = new Work(...parts('«1111→2222»')).accept();
    work.before = work.now;
    expect(work.edit('2222', '3333').rules()).toContain('edit-replaces-group');
    expect(work.accept().rules()).toEqual([]);
  });
});

describe('the words', () => {
  test('of a name stay text on one line', () => {
    const work = new Work(group('for_each = toset(["a\\n*/ $& \\u202e\\""])', DISK))
      .accept()
      .edit(VALUE(50), '60')
      .accept();
    expect(work.comments).toEqual([expect.stringContaining(String.raw`-- accepted for "a\n*/ $& \u202e\""`)]);
    expect(work.rules()).toEqual([]);
  });

  test.each(['on Friday', 'accepted by the team', 'accepted for "workers": on Friday'])('"%s" are kept', (words) => {
    const work = new Work(group(DISK)).accept().edit(/-- .*/, `-- ${words}`);
    expect(work.rules()).toEqual([]);
    expect(work.edit(VALUE(50), '60').accept().comments[0]!.split(' -- ')[1]).toBe(words);
  });
});

const commented = (end: string) => new Work(group(`«→# steadyplan:ignore edit-replaces-group${end}»`, DISK));

test.each(['', ' -- accepted', ' -- accepted (2)', ' -- (digest:123abc)', '(ticket 12)', ' -- accepted for "b"'])(
  'a comment with no digest, ending in "%s", accepts any value until the baseline has it',
  (end) => {
    const work = commented(end);
    expect(work.rules()).toEqual([]);
    expect(analyse(work.edit('= 50', '= 60').now, work.before).changes).toMatchObject([{ accepted: true }]);
    expect(work.edit('= 60', '= 20').rules()).toEqual([]);
    work.before = work.now;
    expect(work.edit('= 20', '= 70').rules()).toEqual(['edit-replaces-group']);
  },
);

test.each(['(digest:)', '(digest:XYZ) -- a', ' (digest: 123abc)', '(digest:123abc -- a'])(
  'the mangled digest in "%s" accepts nothing, and is mended',
  (end) => {
    const work = commented(end);
    expect(work.rules()).toEqual(['edit-replaces-group', STALE]);
    expect(work.accept().rules()).toEqual([]);
    expect(work.comments).toEqual([expect.stringMatching(/group\(digest:\w{6}\)( -- a)?$/)]);
  },
);

test('a stale comment says what to do', () => {
  const work = new Work(group(DISK)).accept().edit('= 50', '= 60');
  expect(analyse(work.now, work.before).findings[0]!.message).toBe(
    'This comment accepts nothing now: the edit is no longer the one that it was written for. Accept the edit again, or remove the comment.',
  );
});

test('a comment that the baseline has does not count anew when its block is renamed', () => {
  const code = (comment: string) =>
    file(
      `${comment}\n${namedGroup('«old→new»', 'disk_size = «20→50»')}`,
      `«→${block('moved', 'from = aws_eks_node_group.old', 'to = aws_eks_node_group.new')}»`,
    );
  const isAccepted = (comment: string) => analyseEdit(code(comment)).changes.map(({ accepted }) => accepted);
  expect(isAccepted('# steadyplan:ignore edit-replaces-group -- last year')).toEqual([false]);
  expect(isAccepted('# steadyplan:ignore edit-replaces-group -- «last year→today»')).toEqual([true]);
});

test.each([
  ['edit-replaces-group', group(DISK)],
  ['edit-not-compared', FOREIGN(DISK)],
])('an acceptance of %s counts in another file of the root', (rule, text) => {
  const work = new Work(text);
  expect(work.rules()).toEqual([rule]);
  const unaccepted = work.now;
  const [comment] = work.accept().comments;
  work.now = { ...unaccepted, 'accepted.tf': `${comment}\nlocals {}\n` };
  expect(work.rules()).toEqual([]);
});
