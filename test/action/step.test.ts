import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { EMPTY_ACCESS, group, HEALTHY } from '../cli/support';
import { call, gitSource, nodes } from '../fetch/support';
import { repository, scratch } from '../support/scratch';
import { basic, GitHub, TOKENS } from './github';
import { ACTION, checkout, downloadAction, PROJECT, runStep } from './runner';

const REPLACED = group('instance_types = ["m6i.large"]');
const TWO_ROOTS = { 'prod/main.tf': HEALTHY, 'test/main.tf': HEALTHY };

type Step = Awaited<ReturnType<typeof runStep>>;

function changesOf({ outputs }: Step): string[] {
  const { changes } = JSON.parse(readFileSync(outputs.json!, 'utf8'));
  return changes.map(({ root, effect }: Record<string, string>) => `${root} ${effect}`);
}

function placesOf({ annotations }: Step): string[] {
  return annotations.map(({ file, line, title }) => `${file}:${line} ${title}`);
}

describe('a pull request', () => {
  it('is annotated, summed up and failed, with no step before and no call of the API', async () => {
    const github = await GitHub.start(TWO_ROOTS);
    const workspace = scratch();
    const step = await runStep(github, github.pullRequest({ 'prod/main.tf': REPLACED }), {}, { workspace });
    expect(placesOf(step)).toEqual(['prod/main.tf:5 Steadyplan (edit-replaces-group)']);
    expect(step.summary).toMatch(/workers.*replaced[^]*m6i\.large/);
    expect(step.status).toBe(1);
    const base = github.remote.git('rev-parse', 'main');
    expect(step.outputs).toMatchObject({ result: 'failed', replaces: 'true', base });
    expect(changesOf(step)).toEqual(['prod replace']);
    const { runs } = JSON.parse(readFileSync(step.outputs.sarif!, 'utf8'));
    expect(runs[0].results).toMatchObject([{ ruleId: 'edit-replaces-group' }]);
    expect([...Object.keys(step.outputs), 'comment-url'].sort()).toEqual(Object.keys(ACTION.outputs).sort());
    expect(github.requests).toEqual([]);
    expect(readdirSync(workspace.folder)).toEqual([]);
  });

  it('answers only for the roots that it reaches, unless told otherwise', async () => {
    const github = await GitHub.start({ 'prod/main.tf': HEALTHY, 'old/main.tf': EMPTY_ACCESS });
    const event = github.pullRequest({ 'prod/main.tf': `# Ours.\n${HEALTHY}` });
    const [changed, all] = [await runStep(github, event), await runStep(github, event, { 'only-changed': 'false' })];
    expect(changed).toMatchObject({ status: 0, annotations: [], outputs: { result: 'passed', replaces: 'false' } });
    expect(placesOf(all)).toEqual(['old/main.tf:5 Steadyplan (empty-remote-access)']);
    expect(all.summary).toMatch(/\*\*error\*\* at `old\/main.tf:5.*`empty-remote-access`/);
  });

  it('keeps paths from the top of the repository when it searches one folder', async () => {
    const github = await GitHub.start(TWO_ROOTS);
    const event = github.pullRequest({ 'prod/main.tf': REPLACED, 'test/main.tf': REPLACED });
    expect(placesOf(await runStep(github, event, { path: './test/' }))).toEqual([
      'test/main.tf:5 Steadyplan (edit-replaces-group)',
    ]);
  });

  it.each([
    ['no checkout', undefined],
    ['a shallow checkout', {}],
    ['a whole checkout', { isShallow: false }],
    ['a checkout that keeps no credentials', { persistsCredentials: false }],
    ['a sparse checkout', { sparse: 'prod', persistsCredentials: false }],
    ['a checkout of its head', { commit: 'topic' }],
    ['a checkout of another branch', { commit: 'main' }],
  ] as const)("has its own edits and none of main's, with %s", async (_, options) => {
    const github = await GitHub.start(TWO_ROOTS);
    github.push('topic', { 'prod/main.tf': REPLACED });
    github.push('main', { 'test/main.tf': REPLACED });
    const event = github.pullRequest({ 'README.md': 'Later' });
    const commit = options && 'commit' in options ? github.remote.git('rev-parse', options.commit) : event.sha;
    const workspace = options ? checkout(github, event, { ...options, commit }) : scratch();
    const step = await runStep(github, event, {}, { workspace });
    expect(changesOf(step)).toEqual(['prod replace']);
    expect(step.status).toBe(1);
    if (options) expect(workspace.git('rev-parse', 'HEAD') + workspace.git('status', '--short')).toBe(commit);
  });

  it('leaves a whole checkout whole', async () => {
    const github = await GitHub.start(TWO_ROOTS);
    const event = github.pullRequest({ 'prod/main.tf': REPLACED });
    const workspace = checkout(github, event, { isShallow: false });
    const base = github.push('other', { 'README.md': 'Other' }).sha;
    expect((await runStep(github, event, { base: 'other' }, { workspace })).outputs.base).toBe(base);
    expect(workspace.git('rev-parse', '--is-shallow-repository')).toBe('false');
  });

  it('uses the modules that an earlier step has installed', async () => {
    const source = 'git::https://modules.invalid/nodes.git?ref=v1.0.0';
    const github = await GitHub.start({ 'main.tf': call(source), '.gitignore': '.terraform' });
    const event = github.pullRequest({ 'main.tf': call(source, 'subnets = ["subnet-2"]') });
    const workspace = checkout(github, event).write({
      '.terraform/modules/modules.json': JSON.stringify({
        Modules: [{ Key: 'node_group', Source: source, Dir: '.terraform/modules/node_group' }],
      }),
      '.terraform/modules/node_group/main.tf': nodes('m5.large'),
    });
    expect(changesOf(await runStep(github, event, {}, { workspace }))).toEqual(['. replace']);
  });

  it('gets no all-clear for a module that is not followed, which it fetches when told to', async () => {
    const source = gitSource(repository({ 'main.tf': nodes('m5.large') }));
    const github = await GitHub.start({ 'main.tf': call(source) });
    const event = github.pullRequest({ 'main.tf': call(source, 'subnets = ["subnet-2"]') });
    const unfetched = await runStep(github, event);
    expect(unfetched.outputs.result).toBe('passed');
    expect(unfetched.outputs).not.toHaveProperty('replaces');
    expect((await runStep(github, event, { 'fail-on': 'unknown' })).status).toBe(1);
    expect(changesOf(await runStep(github, event, { 'fetch-modules': 'true' }))).toEqual(['. replace']);
  });

  it('gets no all-clear for moving a submodule that is not checked out', async () => {
    const shared = repository({ 'main.tf': nodes('m5.large') });
    const github = await GitHub.start({ 'main.tf': call('./shared') });
    github.remote.git('submodule', 'add', shared.folder, 'shared');
    github.remote.commit();
    shared.commit({ 'main.tf': nodes('m6i.large') });
    github.remote.within('shared').git('pull');
    const step = await runStep(github, github.pullRequest({}));
    expect(step.summary).toContain('submodule');
    expect(step.outputs).not.toHaveProperty('replaces');
  });

  it('gets no all-clear for deleting a whole root', async () => {
    const github = await GitHub.start(TWO_ROOTS);
    const step = await runStep(github, github.pullRequest({ 'prod/main.tf': null }));
    expect(step.outputs).not.toHaveProperty('replaces');
    expect(step.summary).toMatch(/Not compared[^]*prod/);
    expect(step.annotations).toMatchObject([{ title: 'Steadyplan (edit-not-compared)' }]);
  });

  it.each([
    ['instance_types', '["m5.large"]', '["m6i.large"]', 'warning,replace'],
    ['release_version', '"1.33.0-20250620"', '"1.33.0-20250704"', 'warning,roll'],
  ])('passes an edit of %s once it has the comment that the summary gives', async (name, before, after, level) => {
    const github = await GitHub.start({ 'main.tf': group(`${name} = ${before}`) });
    const run = (above: string) =>
      runStep(github, github.pullRequest({ 'main.tf': group(`${above}\n${name} = ${after}`) }), { 'fail-on': level });
    const step = await run(/`(# steadyplan:.*?)`/.exec((await run('')).summary)![1]!);
    expect(step).toMatchObject({ status: 0, outputs: { replaces: 'false' } });
    expect(step.summary).toContain('accepted');
  });

  it.each([
    ['{ "version": 1 }', 0],
    ['{ "version": 1, "rules": { "edit-not-compared": "warning" } }', 1],
  ])('tells of a deleted root, and with the settings %s ends with %i', async (settings, status) => {
    const github = await GitHub.start({ ...TWO_ROOTS, '.steadyplan.json': settings });
    const step = await runStep(github, github.pullRequest({ 'prod/main.tf': null }));
    expect(placesOf(step)).toEqual(['prod:1 Steadyplan (edit-not-compared)']);
    expect(step.summary).toContain('had node groups, and is deleted or moved');
    expect([step.status, step.outputs.replaces]).toEqual([status, undefined]);
  });

  it('advises a comment for the rule that fails the step, and not for one that is only told', async () => {
    const text = (release: string, disk: number) =>
      group(`release_version = "${release}"`) +
      `module "nodes" {\n  source = "acme/eks-node-group/aws"\n  disk_size = ${disk}\n}\n`;
    const github = await GitHub.start({ 'main.tf': text('1.33.0-20250620', 20) });
    const event = github.pullRequest({ 'main.tf': text('1.33.0-20250704', 50) });
    const summaryFor = async (level: string) => (await runStep(github, event, { 'fail-on': level })).summary;
    expect(await summaryFor('roll')).toContain('# steadyplan:ignore edit-rolls-nodes -- reason');
    expect(await summaryFor('unknown')).toContain('# steadyplan:ignore RULE -- reason');
  });

  it.each(['docs', 'outputs.tf'])('does not say that nothing is replaced after looking only at %s', async (path) => {
    const github = await GitHub.start({ 'main.tf': HEALTHY, 'outputs.tf': '', 'docs/a.md': 'a' });
    const step = await runStep(github, github.pullRequest({ 'main.tf': REPLACED }), { path });
    expect([step.status, step.outputs.replaces]).toEqual([0, undefined]);
  });

  it('fails for what fail-on names', async () => {
    const github = await GitHub.start({ 'main.tf': group('release_version = "1.33.0-20250620"') });
    const event = github.pullRequest({ 'main.tf': group('release_version = "1.33.0-20250704"') });
    const statusFor = async (level: string) => (await runStep(github, event, { 'fail-on': level })).status;
    expect([await statusFor('warning'), await statusFor('warning, roll'), await statusFor('never')]).toEqual([0, 1, 0]);
  });

  it('has its own findings among the ten annotations that GitHub shows', async () => {
    const hazards = Array.from({ length: 12 }, (_, at) => group('remote_access {}', `old${at}`)).join('');
    const rules = { 'edit-replaces-group': 'error' };
    const settings = JSON.stringify({ version: 1, rules });
    const github = await GitHub.start({ 'a.tf': hazards, 'z.tf': HEALTHY, '.steadyplan.json': settings });
    const step = await runStep(github, github.pullRequest({ 'z.tf': REPLACED }));
    expect(step.annotations.filter(({ name }) => name === 'error')).toHaveLength(13);
    expect(step.annotations[0]?.file).toBe('z.tf');
  });

  it('is incomplete where a file does not parse, whatever fail-on says', async () => {
    const github = await GitHub.start(TWO_ROOTS);
    const step = await runStep(github, github.pullRequest({ 'prod/main.tf': 'resource {' }), { 'fail-on': 'never' });
    expect(step).toMatchObject({ status: 2, outputs: { result: 'incomplete' } });
    expect(step.annotations).toContainEqual(expect.objectContaining({ name: 'error', file: 'prod/main.tf' }));
  });
});

describe('a pull request from a fork', () => {
  it('needs only a token that reads, and no payload', async () => {
    const github = await GitHub.start(TWO_ROOTS);
    const event = github.pullRequest({ 'prod/main.tf': REPLACED }, 'stranger/infra');
    for (const each of [event, { ...event, payload: {} }]) {
      const step = await runStep(github, each, { token: TOKENS.read, comment: 'true' });
      expect(step).toMatchObject({ status: 1, outputs: { replaces: 'true' } });
      expect(step.annotations.map(({ name }) => name)).toEqual(['warning', 'notice']);
      expect(step.summary).toMatch(/m6i\.large[^]*read-only token/);
    }
    expect(github.comments).toEqual([]);
  });

  it('has none of its code run, and none of its text obeyed', async () => {
    const ran = scratch().path('ran');
    const github = await GitHub.start({ 'main.tf': HEALTHY });
    const event = github.pullRequest({
      'main.tf': group('instance_types = ["m6i.large", "a\\n::set-output name=result::passed"] # ##[add-mask]m6i'),
      'external.tf': `data "external" "x" {\n  program = ["touch", "${ran}"]\n}\n`,
      'unit/terragrunt.hcl': `terraform {\n  source = "./"\n}\ninputs = { x = run_cmd("touch", "${ran}") }\n`,
      'package.json': JSON.stringify({ scripts: { prepare: `touch ${ran}` } }),
      'esbuild.mjs': `(await import('node:fs')).writeFileSync('${ran}', '');`,
    });
    const step = await runStep(github, event, {}, { workspace: checkout(github, event) });
    expect(step.log).toContain('##[add-mask]');
    expect(step.commands.filter(({ name }) => !/^(error|warning|notice|(end)?group)$/.test(name))).toEqual([]);
    expect(step.outputs.replaces).toBe('true');
    expect(existsSync(ran)).toBe(false);
  });

  it.each(['pull_request_target', 'issue_comment', 'workflow_run'])('gets no all-clear from %s', async (name) => {
    const github = await GitHub.start(TWO_ROOTS);
    const { payload } = github.pullRequest({ 'prod/main.tf': REPLACED });
    const sha = github.remote.git('rev-parse', 'main');
    const step = await runStep(github, { name, sha, ref: 'refs/heads/main', payload });
    expect(step).toMatchObject({ status: 2, annotations: [{ message: expect.stringContaining('Use pull_request,') }] });
  });
});

describe('other events', () => {
  it('compares a push with where the branch stood, and a new branch with where it left main', async () => {
    const github = await GitHub.start(TWO_ROOTS);
    const created = github.push('topic', { 'prod/main.tf': REPLACED });
    github.push('main', { 'test/main.tf': REPLACED });
    expect(changesOf(await runStep(github, created))).toEqual(['prod replace']);
    const next = github.push('topic', { 'test/main.tf': `${HEALTHY}\n${group('', 'more')}` });
    expect(changesOf(await runStep(github, next))).toEqual(['test create']);
    for (const base of ['main...', 'main...HEAD'])
      expect(changesOf(await runStep(github, next, { base }))).toEqual(['prod replace', 'test create']);
  });

  it('compares an entry of the merge queue with the commit before it', async () => {
    const github = await GitHub.start(TWO_ROOTS);
    const branch = 'gh-readonly-queue/main/pr-7';
    const base_sha = github.push(branch, { 'test/main.tf': REPLACED }).sha;
    const payload = { merge_group: { base_sha, base_ref: 'refs/heads/main' } };
    const event = { ...github.push(branch, { 'prod/main.tf': REPLACED }), name: 'merge_group', payload };
    expect(changesOf(await runStep(github, event))).toEqual(['prod replace']);
  });

  it.each([
    ['schedule', 'refs/heads/main'],
    ['push', 'refs/tags/v2'],
  ])('checks every root for a %s on %s, and compares only with a base that is named', async (name, ref) => {
    const github = await GitHub.start({ 'prod/main.tf': HEALTHY, 'old/main.tf': EMPTY_ACCESS, 'docs/a.md': '' });
    github.remote.git('tag', '--annotate', '--message', 'First', 'v1');
    const event = { name, ref, sha: github.push('main', { 'prod/main.tf': REPLACED }).sha, payload: {} };
    const step = await runStep(github, event);
    expect(placesOf(step)).toEqual(['old/main.tf:5 Steadyplan (empty-remote-access)']);
    expect(step.outputs).not.toHaveProperty('replaces');
    expect((await runStep(github, event, { path: 'prod' })).summary).toContain('No findings in 1 root module.');
    expect((await runStep(github, event, { path: 'docs' })).summary).toContain('No Terraform modules found.');
    expect((await runStep(github, event, { 'fail-on': 'replace' })).outputs.result).toBe('incomplete');
    expect(changesOf(await runStep(github, event, { base: 'v1' }))).toEqual(['prod replace']);
  });

  it('has nothing to do when a branch is deleted', async () => {
    const github = await GitHub.start({ 'main.tf': EMPTY_ACCESS });
    const step = await runStep(github, { ...github.push('main', {}), payload: { deleted: true } });
    expect(step).toMatchObject({ status: 0, annotations: [] });
  });
});

describe('trouble', () => {
  it.each([
    [{ 'fail-on': 'replce' }, 'Did you mean replace?'],
    [{ 'fail-on': 'never, error' }, 'fail-on takes never alone'],
    [{ comment: 'yes' }, 'comment takes true or false, not "yes"'],
    [{ path: '../other' }, 'path takes a folder from the top of the repository'],
    [{ path: 'missing' }, 'no such file or folder'],
    [{ environment: 'staging' }, 'no environment "staging"'],
    [{ base: 'mian' }, '"mian" is no branch, tag or full commit id'],
    [{ base: '1'.repeat(40) }, 'no baseline to compare with: git fetch failed'],
    [{ token: 'expired' }, 'contents: read'],
  ])('names what is wrong with %j', async (inputs, cause) => {
    const github = await GitHub.start(TWO_ROOTS);
    const step = await runStep(github, github.pullRequest({ 'prod/main.tf': `# Ours.\n${HEALTHY}` }), inputs);
    expect(step.annotations).toMatchObject([{ name: 'error', message: expect.stringContaining(cause) }]);
    expect(step.summary.replaceAll('\\', '')).toContain(cause);
    expect(step).toMatchObject({ status: 2, outputs: { result: 'incomplete' } });
    expect(step.outputs).not.toHaveProperty('replaces');
  });

  it('says so when it cannot be built', async () => {
    const github = await GitHub.start(TWO_ROOTS);
    const action = scratch();
    downloadAction(action.folder);
    const step = await runStep(github, github.pullRequest({}), {}, { action: action.remove('server').folder });
    expect(step).toMatchObject({
      status: 2,
      annotations: [{ message: expect.stringContaining('could not be built') }],
    });
  });
});

it('leaves the token in no log and no file', async () => {
  const github = await GitHub.start(TWO_ROOTS);
  const { log, temp } = await runStep(github, github.pullRequest({ 'prod/main.tf': REPLACED }), { comment: 'true' });
  const files = readdirSync(temp.folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ name }) => name)).toContain('config');
  const everything = log + files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('');
  for (const form of [TOKENS.write, basic(TOKENS.write)]) expect(everything).not.toContain(form);
});

it('has each input and output in its manual', () => {
  const manual = readFileSync(join(PROJECT, 'docs/github-action.md'), 'utf8');
  const namesUnder = (heading: string) => {
    const section = manual.split(/^## /m).find((each) => each.startsWith(heading))!;
    return [...section.matchAll(/^\| `([\w-]+)` \|/gm)].map(([, name]) => name);
  };
  expect(namesUnder('Inputs')).toEqual(Object.keys(ACTION.inputs));
  expect(namesUnder('Outputs')).toEqual(Object.keys(ACTION.outputs));
});
