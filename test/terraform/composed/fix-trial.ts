// Holds the real plans of a configuration after a bulk fix against those before it.
import { isDeepStrictEqual } from 'node:util';
import type { Outcome, RealChange } from '../../../tools/lab/outcome';
import type { Files } from '../../../tools/lab/run-configuration';
import { withoutGivenValues } from '../agreement/open-inputs';
import { keepsName } from '../agreement/verdicts';
import { isAtLeast } from '../support/gravity';
import { cloudEffects, type Site } from '../support/site';
import { withAllFixes } from '../support/steadyplan';
import { TEMPLATE_EDITS, type FaultyConfiguration } from './faults';

export interface FixTrial {
  readonly title: string;
  readonly level: 'safe' | 'review';
  readonly before: Files;
  readonly after: Files;
  readonly harms: readonly string[];
}

/** One trial for each level that rewrites more than the one below it, each on a deployment of its own. */
export function tryFixes(newSite: () => Site, { title, files }: FaultyConfiguration): Promise<FixTrial[]> {
  const trials = (['safe', 'review'] as const).flatMap((level) => {
    const site = newSite().write(files);
    const before = site.files;
    const fixedAt = (each: FixTrial['level']) => ({ ...before, ...withAllFixes(withoutGivenValues(before), each) });
    const after = fixedAt(level);
    if (isDeepStrictEqual(after, level === 'safe' ? before : fixedAt('safe'))) return [];
    return harmsOf(site, after).then(
      (harms) => ({ title, level, before, after, harms }),
      (error: unknown) => ({ title, level, before, after, harms: [`The trial could not be made. ${error}`] }),
    );
  });
  return Promise.all(trials);
}

async function harmsOf(site: Site, fixed: Files): Promise<string[]> {
  await site.apply();
  const unfixedPlan = await site.plan();
  const unfixedLater = await planLaterEdits(site);

  const outcome = await site.write(fixed).attempt('apply');
  if (outcome.failures.length > 0)
    return outcome.failures.map(({ stage, message }) => `The ${stage} fails: ${message}`);
  const now = [...graverEffects(outcome, unfixedPlan), ...otherUpdates(outcome, unfixedPlan)];
  const later = [...(await planLaterEdits(site))].flatMap(([edit, plan]) =>
    worsening(plan, unfixedLater.get(edit)!).map((harm) => `When the template gets ${edit}: ${harm}`),
  );
  return [...now, ...later];
}

async function planLaterEdits(site: Site): Promise<Map<string, Outcome>> {
  const { files } = site;
  const plans = new Map<string, Outcome>();
  for (const [name, edit] of Object.entries(TEMPLATE_EDITS))
    plans.set(name, await site.write(files).edit(edit).attempt('plan'));
  return plans;
}

function worsening(fixed: Outcome, unfixed: Outcome): string[] {
  if (unfixed.failures.length > 0) return [];
  if (fixed.failures.length > 0) return fixed.failures.map(({ message }) => `the plan fails: ${message}`);
  // That plan ends in a 409. One that works gives the group a new name, and whatever reads the name has to follow.
  const collides = unfixed.changes.some((change) => change.type === 'aws_eks_node_group' && keepsName(change));
  return collides ? [] : graverEffects(fixed, unfixed);
}

function graverEffects(fixed: Outcome, unfixed: Outcome): string[] {
  const planned = cloudEffects(unfixed);
  return Object.entries(cloudEffects(fixed))
    .map(([address, effect]) => [address, effect === 'roll' ? 'update' : effect, planned[address] ?? 'none'] as const)
    .filter(([, effect, without]) => !isAtLeast(without, effect))
    .map(([address, effect, without]) => `${address}: ${effect}, and without the fix ${without}.`);
}

/** An alias updates its group on every plan, which must not hide an update of something else. */
function otherUpdates(fixed: Outcome, unfixed: Outcome): string[] {
  const isUpdate = ({ type, effect }: RealChange) => type.startsWith('aws_') && ['update', 'roll'].includes(effect);
  return fixed.changes.filter(isUpdate).flatMap(({ address, before, after }) => {
    const without = unfixed.changes.find((change) => change.address === address && isUpdate(change));
    if (!without) return [];
    return Object.keys({ ...before, ...after })
      .filter((name) => ![before, without.after].some((other) => isDeepStrictEqual(after?.[name], other?.[name])))
      .map((name) => `${address}: ${name} is updated to a value that only the fix plans.`);
  });
}
