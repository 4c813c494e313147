// Holds what Steadyplan predicts of an edit against what Terraform then does.
import type { Change } from '../../../server/src/analysis/results';
import type { Outcome, RealChange } from '../../../tools/lab/outcome';
import { collisions, type Configuration, type Site } from '../support/site';
import type { Needs } from '../support/proof';
import { analyse } from '../support/steadyplan';

/** The first revision is applied. Each later one is compared with the one before it, and then applied. */
export interface History extends Needs {
  readonly title: string;
  readonly revisions: readonly Configuration[];
  /** How many independent edits each revision makes, if more than one. */
  readonly edits?: number;
  /** Makes whatever exists outside the configuration. */
  readonly prepare?: (site: Site) => void;
}

export interface Verdict {
  readonly address: string;
  readonly certain: boolean;
  readonly predicted: string;
  readonly real: string;
  readonly fault?: 'a certain verdict differs' | 'a loss of nodes is called harmless' | 'the 409 is misjudged';
}

const GROUP_ADDRESS = /(^|\.)aws_eks_node_group\./;
const LOSES_NODES = ['replace', 'destroy'];

export async function verdictsOn(site: Site, { revisions: [first, ...later], prepare }: History): Promise<Verdict[]> {
  prepare?.(site);
  await site.write(first!).apply();
  const verdicts: Verdict[] = [];
  for (const revision of later) {
    const said = analyse(site.write(revision).files, site.applied);
    verdicts.push(...judge(said, await site.attempt('apply')));
  }
  return verdicts;
}

export function judge(said: ReturnType<typeof analyse>, outcome: Outcome): Verdict[] {
  const planFailure = outcome.failures.find(({ stage }) => stage === 'plan');
  if (planFailure) throw new Error(`The edit does not plan: ${planFailure.message}`);
  const foretold409 = said
    .findingsOf('name-collision')
    .filter(({ severity }) => severity === 'error')
    .flatMap(({ instances }) => instances.map(({ address }) => address));

  const addresses = new Set([...outcome.changes, ...said.changes].map(({ address }) => address));
  return [...addresses]
    .filter((address) => GROUP_ADDRESS.test(address))
    .map((address) => {
      const real = outcome.changes.find((change) => change.address === address);
      // Silence claims that nothing changes, and for certain.
      const predicted = said.changes.find((change) => change.address === address);
      const certain = !predicted || (predicted.certain && predicted.effect !== 'unknown');
      const verdict = { address, certain, predicted: describe(predicted), real: describe(real) };

      if (LOSES_NODES.includes(real?.effect ?? '') && ![...LOSES_NODES, 'unknown'].includes(predicted?.effect ?? '')) {
        return { ...verdict, fault: 'a loss of nodes is called harmless' };
      }
      if (certain && verdict.predicted !== verdict.real) return { ...verdict, fault: 'a certain verdict differs' };
      const misjudged = foretold409.includes(address)
        ? outcome.failures.length === 0
        : collisions(outcome).includes(address) && keepsName(real);
      return certain && misjudged ? { ...verdict, fault: 'the 409 is misjudged' } : verdict;
    });
}

function keepsName(real: RealChange | undefined): boolean {
  return real?.order === 'create-first' && real.before?.node_group_name === real.after?.node_group_name;
}

function describe(change: Change | RealChange | undefined): string {
  const from = change?.previousAddress && `from ${change.previousAddress}`;
  return [change?.effect ?? 'none', change?.order, from].filter(Boolean).join(', ');
}
