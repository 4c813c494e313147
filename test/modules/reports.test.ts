// Three public bug reports against terraform-aws-modules/eks, as calls of the module.
import { expect, test } from 'vitest';
import { analyse, splitFiles, withFix, fixesFor } from '../support/fixture';
import { eks, submodule, TEMPLATE } from './calls';

function findingsOf(code: string, baseline?: string): string[] {
  const { findings } = analyse(splitFiles(code), baseline === undefined ? undefined : splitFiles(baseline));
  return findings.map(({ severity, rule }) => `${severity} ${rule}`).sort();
}

test('a second instance type on a named group fails with a 409', () => {
  const withTypes = (types: string) => eks('16.2.0', `name = "pool"\ninstance_types = [${types}]`);
  const [before, after] = [withTypes('"m5.large"'), withTypes('"m5.large", "m5a.large"')];
  expect(findingsOf(after)).toEqual(['info name-collision']);
  expect(findingsOf(after, before)).toEqual(['error name-collision', 'warning edit-replaces-group']);
});

test('a cluster tag replaces every group at v11, and no longer from 12.2.0', () => {
  const tagged = (version: string, value: string) => eks(version, '', `tags = { release = "${value}" }`);
  expect(findingsOf(tagged('11.0.0', 'b'))).toEqual(['warning deferred-input', 'warning random-name']);
  expect(findingsOf(tagged('11.0.0', 'b'), tagged('11.0.0', 'a'))).toContain('warning edit-replaces-group');
  expect(findingsOf(tagged('12.2.0', 'b'), tagged('12.2.0', 'a'))).toEqual(['info random-name']);
});

test('an outside template with no version shows a diff on every plan, until the fix', () => {
  const settings = 'create_launch_template = var.pool.own_template\nlaunch_template_id = aws_launch_template.own.id';
  const files = splitFiles(`${submodule('v20.24.0', settings)}${TEMPLATE}
variable "pool" {
  type = object({ own_template = optional(bool, true) })
}
//- shop.auto.tfvars
pool = { own_template = false }
`);
  const { analysis, findings } = analyse(files);
  expect(findings).toMatchObject([
    { rule: 'launch-template-version-alias', certain: true, range: { start: { line: 1 } } },
  ]);
  const fixed = withFix(files, fixesFor(analysis, findings[0]!)[0]!);
  expect(fixed['main.tf']).toContain('launch_template_version = aws_launch_template.own.default_version');
  expect(analyse(fixed).findings).toEqual([]);
});

test('a release that we do not know gets a notice, and no finding', () => {
  const { analysis, findings } = analyse(splitFiles(eks('~> 99.0', 'remote_access = {}')));
  expect(findings).toEqual([]);
  expect(analysis.report(analysis.roots()[0]!).notices).toMatchObject([
    { message: expect.stringContaining('not checked') },
  ]);
});
