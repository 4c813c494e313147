// Holds what Steadyplan predicts of an edit against what Terraform then does.
import type { Change } from '../../../server/src/analysis/results';
import { Address } from '../../../server/src/terraform/address';
import type { Documents } from '../../../tools/lab/documents';
import { GROUP_TYPES, type Outcome, type RealChange } from '../../../tools/lab/outcome';
import type { Files } from '../../../tools/lab/run-configuration';
import { withState } from '../../support/fixture';
import { isAtLeast } from '../support/gravity';
import { collisions, type Configuration, type Site } from '../support/site';
import type { Needs } from '../support/proof';
import { analyse } from '../support/steadyplan';
import { hasOpenInputs, withoutGivenValues } from './open-inputs';

/** The first revision is applied. Each later one is compared with the one before it, and then applied. */
export interface History extends Needs {
  readonly title: string;
  readonly revisions: readonly Configuration[];
  /** How many independent edits each revision makes, if more than one. */
  readonly edits?: number;
  /** Its one edit is only planned, which is quicker but cannot tell a roll from an update. */
  readonly planOnly?: boolean;
  /** An older Terraform plans something else, so a certain verdict would be wrong, and it counts toward no share. */
  readonly differsByRelease?: boolean;
  /** An apply of its edits may fail otherwise than with a group's 409. The plan is judged all the same. */
  readonly applyMayFail?: boolean;
  /** What a group stands for, by its address. */
  readonly notes?: Readonly<Record<string, string>>;
  /** Makes whatever exists outside the configuration. */
  readonly prepare?: (site: Site) => void;
}

export interface Verdict {
  readonly address: string;
  readonly certain: boolean;
  readonly predicted: string;
  readonly real: string;
  readonly fault?:
    | 'a certain verdict differs'
    | 'a loss of nodes is called harmless'
    | 'the effect is milder than its lower bound'
    | 'the 409 is misjudged';
}

/** One edit, and what Terraform made of it. It has the state before the edit and the plan, unless planning failed. */
export interface Step extends Partial<Documents> {
  readonly before: Files;
  readonly after: Files;
  readonly outcome: Outcome;
  /** The autoscaling groups that the apply leaves with nodes of earlier settings. */
  readonly outdated?: readonly string[];
}

const LOSES_NODES = ['replace', 'destroy'];
const NEW_NODES_ONLY = 'new nodes only';

export const isGroupAddress = (address: string) => GROUP_TYPES.some((type) => `.${address}`.includes(`.${type}.`));

/** Terraform's half of the comparison, which needs nothing of Steadyplan. */
export async function stepsOf(site: Site, history: History): Promise<Step[]> {
  const [first, ...later] = history.revisions;
  history.prepare?.(site);
  await site.write(first!).apply();
  const steps: Step[] = [];
  for (const revision of later) {
    const before = site.applied;
    const { documents, ...outcome } = await site.write(revision).attempt(history.planOnly ? 'plan' : 'apply');
    steps.push({ before, after: site.files, outcome, outdated: site.outdatedGroups(outcome), ...documents });
  }
  return steps;
}

/** What Steadyplan is given besides the edited text. */
export type Knowledge = 'baseline' | 'baseline and state' | 'state';

export function judge({ before, after, outcome, outdated = [], state }: Step, knowledge: Knowledge): Verdict[] {
  const options = knowledge === 'baseline' ? {} : withState(JSON.stringify(state));
  const said = analyse(
    withoutGivenValues(after),
    knowledge === 'state' ? undefined : withoutGivenValues(before),
    options,
  );
  const planFailure = outcome.failures.find(({ stage }) => stage === 'plan');
  if (planFailure) throw new Error(`The edit does not plan: ${planFailure.message}`);
  const collisionErrors = said.findingsOf('name-collision').filter(({ severity }) => severity === 'error');
  const foretold409 = [
    ...collisionErrors.flatMap(({ instances }) => instances),
    ...said.changes.filter(({ failure }) => failure?.certain && failure.message.includes('AlreadyExists')),
  ].map(({ address }) => address);

  // With open inputs, what is said of an instance holds for the runs that have it.
  const isInRun = ({ real, predicted }: { real?: RealChange; predicted?: Change }) =>
    real || !hasOpenInputs(after) || ['create', 'destroy'].includes(predicted!.effect);

  return pairUp(said.changes, outcome.changes)
    .filter(isInRun)
    .map(({ address, predicted, real }) => {
      // Silence claims that nothing changes, and for certain.
      const certain = !predicted || (predicted.certain && predicted.effect !== 'unknown');
      const verdict = {
        address,
        certain,
        predicted: describe(predicted && withRealKeys(predicted, real), predicted?.reason?.includes(NEW_NODES_ONLY)),
        real: describe(real, outdated.includes(address)),
      };

      if (LOSES_NODES.includes(real?.effect ?? '') && ![...LOSES_NODES, 'unknown'].includes(predicted?.effect ?? '')) {
        return { ...verdict, fault: 'a loss of nodes is called harmless' };
      }
      if (certain && verdict.predicted !== verdict.real) return { ...verdict, fault: 'a certain verdict differs' };
      if (predicted?.atLeast && !isAtLeast(real?.effect ?? 'none', predicted.atLeast)) {
        const bounded = `${verdict.predicted}, at least ${predicted.atLeast}`;
        return { ...verdict, predicted: bounded, fault: 'the effect is milder than its lower bound' };
      }
      const misjudged = foretold409.includes(address)
        ? outcome.failures.length === 0
        : collisions(outcome).includes(address) && keepsName(real);
      return certain && misjudged ? { ...verdict, fault: 'the 409 is misjudged' } : verdict;
    });
}

/** A plan lists an instance that is moved and then destroyed under its new address. Either address names it. */
function pairUp(predictions: readonly Change[], changes: readonly RealChange[]) {
  const isGroup = ({ address }: { address: string }) => isGroupAddress(address);
  const unpaired = new Set(predictions.filter(isGroup));
  const take = (test: (change: Change) => boolean) => {
    const found = [...unpaired].find(test);
    if (found) unpaired.delete(found);
    return found;
  };
  const pairs = changes
    .filter(isGroup)
    .map((real) => ({ address: real.address, real, predicted: take(({ address }) => address === real.address) }));
  for (const pair of pairs.filter(({ real }) => real.effect === 'destroy')) {
    pair.predicted ??= take(({ address }) => address === pair.real.previousAddress);
  }
  for (const pair of pairs.filter(({ predicted }) => !predicted)) {
    const names = [pair.address, pair.real.previousAddress].flatMap((text) => (text && Address.fromText(text)) || []);
    // One prediction stands for every instance whose key is not known, so it is not used up.
    const open = predictions.filter(({ address }) => names.some((name) => isOpenFor(address, name)));
    pair.predicted = open.find(({ effect }) => effect === 'unknown' || LOSES_NODES.includes(effect)) ?? open[0];
    for (const each of open) unpaired.delete(each);
  }
  return [...pairs, ...[...unpaired].map((predicted) => ({ address: predicted.address, real: undefined, predicted }))];
}

function withRealKeys(predicted: Change, real: RealChange | undefined): Change {
  const [said, previous] = [predicted.previousAddress, real?.previousAddress];
  const fits = said && previous && isOpenFor(said, Address.fromText(previous)!);
  return fits ? { ...predicted, previousAddress: previous } : predicted;
}

function isOpenFor(predicted: string, real: Address): boolean {
  return predicted.includes('[*]') && Address.fromText(predicted.replaceAll('[*]', '[any]'))!.standsFor(real);
}

export function keepsName(real: RealChange | undefined): boolean {
  const name = real?.type === 'aws_autoscaling_group' ? 'name' : 'node_group_name';
  return real?.order === 'create-first' && real.before?.[name] === real.after?.[name];
}

function describe(change: Change | RealChange | undefined, sparesRunning = false): string {
  const from = change?.effect !== 'destroy' && change?.previousAddress && `from ${change.previousAddress}`;
  return [change?.effect ?? 'none', change?.order, from, sparesRunning && NEW_NODES_ONLY].filter(Boolean).join(', ');
}
