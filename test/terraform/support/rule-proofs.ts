// Turns a rule's examples into proofs that hold Steadyplan's verdict and Terraform's side by side.
import { expect } from 'vitest';
import type { Finding, Severity } from '../../../server/src/analysis/results';
import type { Fix, Safety } from '../../../server/src/rewrite/fix';
import { affectsPlan, type FixId } from '../../../server/src/rewrite/kinds';
import type { Outcome, RealEffect } from '../../../tools/lab/outcome';
import type { Files } from '../../../tools/lab/run-configuration';
import { fixesFor, withFix } from '../../support/fixture';
import type { Needs, Proof } from './proof';
import { cloudEffects, effects, groupEffects, type Configuration, type Site } from './site';
import { analyse } from './steadyplan';
import type { Symptom } from './symptoms';

export interface ExpectedFix {
  readonly id: FixId;
  readonly safety: Safety;
  /** What applying it does to the groups. Only a `manual` fix may do anything, and its title has to say so. */
  readonly costs?: 'replace' | 'roll';
  readonly answer?: string;
  /** Takes the place of looking for the symptom again. */
  readonly afterwards?: (site: Site) => Promise<void>;
}

export interface Example extends Needs {
  readonly title: string;
  readonly text: Configuration;
  readonly symptom: Symptom;
  /** Makes whatever exists outside the configuration. */
  readonly prepare?: (site: Site) => void | Promise<void>;
}

export interface Fault extends Example {
  readonly severity: Severity;
  /** Every fix on offer that is more than a comment, in order. Each is proven on a deployment of its own. */
  readonly fixes: readonly ExpectedFix[];
}

export const safe = (id: FixId, more?: Partial<ExpectedFix>): ExpectedFix => ({ id, safety: 'safe', ...more });
export const review = (id: FixId, more?: Partial<ExpectedFix>): ExpectedFix => ({ id, safety: 'review', ...more });
export const manual = (id: FixId, more?: Partial<ExpectedFix>): ExpectedFix => ({ id, safety: 'manual', ...more });

export function ruleProofs(rule: string, faults: readonly Fault[], nearMisses: readonly Example[]): Proof[] {
  return [
    ...faults.flatMap((fault) => [
      faultProof(rule, fault),
      ...fault.fixes.map((fix, index) => fixProof(rule, fault, fix, index)),
    ]),
    ...nearMisses.map((example) => nearMissProof(rule, example)),
  ];
}

async function deploy(site: Site, { text, prepare, symptom }: Example): Promise<void> {
  await prepare?.(site);
  site.write(text);
  if (!symptom.atCreate) await site.apply();
}

function faultProof(rule: string, fault: Fault): Proof {
  return {
    ...fault,
    covers: [{ kind: 'fault', rule }],
    async run(site) {
      await deploy(site, fault);
      const said = analyse(site.files);
      const { harmed, collided } = await fault.symptom.look(site);
      expect(harmed, 'the groups that Terraform harms').not.toEqual([]);

      const findings = said.findingsOf(rule);
      expect(addressesIn(findings), 'the groups that Steadyplan names').toEqual(harmed.toSorted());
      for (const { severity, message } of findings) {
        expect(severity, message).toBe(fault.severity);
        expect(message).toMatch(fault.symptom.wording);
        if (collided !== undefined) expect(message.includes('409'), message).toBe(collided);
      }
      expectOffer(plannedFixes(said, findings[0]!), fault.fixes);
    },
  };
}

function nearMissProof(rule: string, example: Example): Proof {
  return {
    ...example,
    title: `quiet: ${example.title}`,
    covers: [{ kind: 'near-miss', rule }],
    async run(site) {
      await deploy(site, example);
      expect(analyse(site.files).findingsOf(rule)).toEqual([]);
      if (example.symptom.atCreate) await site.apply();
      expect(groupEffects(await site.plan()), 'the second plan').toEqual({});
      expect((await example.symptom.look(site)).harmed).toEqual([]);
    },
  };
}

function fixProof(rule: string, fault: Fault, expected: ExpectedFix, index: number): Proof {
  return {
    ...fault,
    title: `${fault.title}, fixed by ${expected.id}`,
    covers: [{ kind: 'fix', id: expected.id }],
    async run(site) {
      await deploy(site, fault);
      const said = analyse(site.files);
      const fix = plannedFixes(said, said.findingsOf(rule)[0]!)[index]!;
      site.write(fixed(site.files, fix, expected));

      const outcome = await site.apply();
      if (fault.symptom.atCreate) expect(new Set(Object.values(groupEffects(outcome)))).toEqual(new Set(['create']));
      else expectCost(outcome, fix, expected);
      expect(effects(await site.plan()), 'the next plan').toEqual({});
      expect(analyse(site.files).findingsOf(rule), 'the findings after the fix').toEqual([]);

      if (expected.afterwards) await expected.afterwards(site);
      else expect((await fault.symptom.look(site)).harmed, 'the harm after the fix').toEqual([]);
    },
  };
}

function expectCost(outcome: Outcome, fix: Fix, { costs }: ExpectedFix): void {
  if (fix.safety !== 'manual') expect(cloudEffects(outcome), `what "${fix.title}" changes`).toEqual({});
  const real = new Set<RealEffect>(Object.values(groupEffects(outcome)));
  expect([...real], `what "${fix.title}" does to the groups`).toEqual(costs ? [costs] : []);
  if (costs) expect(fix.title).toMatch(new RegExp(costs, 'i'));
}

export function addressesIn(findings: readonly Finding[]): string[] {
  return [...new Set(findings.flatMap(({ instances }) => instances.map(({ address }) => address)))].sort();
}

export function plannedFixes({ analysis }: ReturnType<typeof analyse>, finding: Finding): Fix[] {
  expect(finding, 'the finding to fix').toBeDefined();
  return fixesFor(analysis, finding).filter(({ id }) => affectsPlan(id));
}

export function expectOffer(offered: readonly Fix[], expected: readonly Pick<Fix, 'id' | 'safety'>[]): void {
  const brief = (fixes: typeof expected) => fixes.map(({ id, safety }) => `${id} (${safety})`);
  expect(brief(offered), `the fixes on offer: ${offered.map(({ title }) => title).join('; ')}`).toEqual(
    brief(expected),
  );
}

export function fixed(files: Files, fix: Fix | undefined, expected: ExpectedFix): Files {
  expectOffer(fix ? [fix] : [], [expected]);
  return withFix(files, fix!, expected.answer);
}
