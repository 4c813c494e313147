import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { RULE_LIST } from '../../server/src/analysis';
import { block, file, group, IN_MODULE, localCall, namedGroup, variable } from '../rules/hcl';
import { analyse, splitFiles, withFix, fixesFor } from '../support/fixture';

const EMPTY = 'remote_access {}';
const RULE = 'empty-remote-access';
const ignore = (rules = RULE) => `# steadyplan:ignore ${rules} -- why`;
const settings = (value: unknown, path = '.steadyplan.json') =>
  `//- ${path}\n${typeof value === 'string' ? value : JSON.stringify(value)}`;
const run = (...parts: string[]) => analyse(splitFiles(file(...parts)));
const said = (...parts: string[]) => run(...parts).findings.map(({ severity, rule }) => `${severity} ${rule}`);

describe('.steadyplan.json', () => {
  const schema = JSON.parse(readFileSync(new URL('../../schemas/steadyplan.schema.json', import.meta.url), 'utf8'));
  const isValid = new Ajv({ strict: false }).compile(schema);

  test('sets levels, and the nearest file wins', () => {
    const parts = [
      group(EMPTY),
      settings(`// why\n{ "rules": { "${RULE}": "info", }, }`),
      '//- a/main.tf',
      group(EMPTY),
    ];
    expect(said(...parts)).toEqual([`info ${RULE}`, `info ${RULE}`]);
    expect(said(...parts, settings({ rules: { [RULE]: 'off' } }, 'a/.steadyplan.json'))).toEqual([`info ${RULE}`]);
  });

  test.each(['legacy', 'legacy/', 'legacy/**', './legacy/*.tf', '**/old.tf'])('excludes %s', (glob) => {
    expect(
      said(settings({ exclude: [glob] }), '//- legacy/old.tf', group(EMPTY), '//- live/main.tf', group(EMPTY)),
    ).toHaveLength(1);
  });

  test('gives environments their var files and workspace', () => {
    const environments = {
      prod: { varFiles: ['a.tfvars'], workspace: 'live' },
      dev: { varFiles: ['a.tfvars'], workspace: 'dev' },
    };
    const keyed = group(block('remote_access', 'ec2_ssh_key = terraform.workspace == "live" ? var.key : "ops"'));
    const config = { version: 1, roots: { infra: { environments } } };
    const { findings } = run(settings(config), '//- a.tfvars', 'key = ""', '//- infra/main.tf', variable('key'), keyed);
    expect(
      findings.map(({ certain, instances }) => [certain, instances.map(({ environment }) => environment)]),
    ).toEqual([[true, ['prod']]]);
    expect(isValid(config)).toBe(true);
  });

  test.each([
    [{ rules: { 'empty-remote': 'off' } }, /has no "empty-remote". Did you mean empty-remote-access\?$/],
    [{ rules: { nothing: 'off' } }, /has no "nothing". It can have: /],
    [{ roots: { '.': { environments: { a: { varfile: [] } } } } }, /Did you mean varFiles\?/],
    [{ $schema: 1 }, /must be a string/],
    [{ rules: { [RULE]: 'fatal' } }, /must be one of/],
    [{ exclude: 'legacy' }, /list of strings/],
    [{ version: 2, rules: { [RULE]: 'off' } }, /"version": 1 only/],
    [{ roots: { '.': { environments: { a: { workspace: 1 } } } } }, /must be a string/],
    [[], /must be an object/],
  ])('refuses %j as the schema does, and still analyses', (value, says) => {
    const { findings, problems } = run(group(EMPTY), settings(value));
    expect(problems).toMatchObject([{ kind: 'configuration', message: expect.stringMatching(says) }]);
    expect([findings.length, isValid(value)]).toEqual([1, false]);
  });

  test('names the place of a syntax error', () => {
    expect(run(group(), settings('{\n  "rules" {}\n}')).problems).toMatchObject([{ range: { start: { line: 2 } } }]);
  });

  test('has a schema that knows every rule', () => {
    expect(Object.keys(schema.properties.rules.properties)).toEqual(RULE_LIST.map(({ id }) => id).sort());
  });
});

describe('a suppression comment', () => {
  test.each([
    ['above the block', group(ignore(), EMPTY)],
    ['at the end of its line', group(`${EMPTY} ${ignore()}`)],
    ['above other comments', group(ignore(), '# tflint-ignore: x', '', EMPTY)],
    ['above the resource', `${ignore()}\n${group(EMPTY)}`],
    ['for the file', `${group(EMPTY)}\n# steadyplan:ignore-file ${RULE}`],
    ['in slashes, with no reason', group(`// steadyplan:ignore ${RULE}`, EMPTY)],
    ['beside an edit rule', group(ignore(`edit-rolls-nodes, ${RULE}`), EMPTY)],
    ['on the argument inside the block', group(block('remote_access', ignore(), 'ec2_ssh_key = null'))],
  ])('counts %s', (_where, text) => expect(said(text)).toEqual([]));

  test('covers nothing else', () => {
    expect(said(group(ignore(), 'labels = {}', EMPTY))).toEqual(['info unused-suppression', `error ${RULE}`]);
  });

  test('on one group leaves a shared finding for the other', () => {
    const attached = block('launch_template', 'id = "lt-1"', 'version = local.version');
    const { findings } = run(
      block('locals', 'version = "$Latest"'),
      `${ignore('launch-template-version-alias')}\n${namedGroup('a', attached)}`,
      namedGroup('b', attached),
    );
    expect(findings.map(({ instances }) => instances.map(({ address }) => address))).toEqual([
      ['aws_eks_node_group.b'],
    ]);
  });

  test('is in use if any root needs it', () => {
    const shared = [IN_MODULE, variable('key'), group(ignore(), block('remote_access', 'ec2_ssh_key = var.key'))];
    const other = (key: string) => ['//- other/main.tf', block('module "a"', 'source = "../nodes"', `key = "${key}"`)];
    expect(said(localCall('a', 'key = "ops"'), ...shared, ...other(''))).toEqual([]);
    expect(said(localCall('a', 'key = "ops"'), ...shared, ...other('ops'))).toContain('info unused-suppression');
  });

  test('is not called unused when its rule did not run, or a file is broken', () => {
    expect(said(group(ignore(), 'labels = {}'), settings({ rules: { [RULE]: 'off' } }))).toEqual([]);
    expect(said(group(ignore(), 'labels = {}'), '//- other.tf', 'locals {')).toEqual([]);
  });

  test.each([
    ['edit-replace-group', ' Did you mean edit-replaces-group?'],
    ['Empty_Remote_Access', ' Did you mean empty-remote-access?'],
    ['desired-size', ' Did you mean desired-size-drift?'],
    ['all', ''],
  ])('that names %s is told so, even beside a broken file', (name, hint) => {
    const { findings } = run(group(ignore(name), 'labels = {}'), '//- other.tf', 'locals {');
    expect(findings.map(({ message }) => message)).toEqual([`There is no rule called ${name}.${hint}`]);
  });

  test('loses only the rules that it does not need', () => {
    const files = splitFiles(file(group(ignore(`random-nam,${RULE}`), EMPTY)));
    const { analysis, findings } = analyse(files);
    expect(findings[0]!.message).toContain('no rule called random-nam');
    expect(withFix(files, fixesFor(analysis, findings[0]!)[0]!)['main.tf']).toContain(ignore());
  });
});
