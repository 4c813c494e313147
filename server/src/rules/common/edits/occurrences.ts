// What the edit-* rules share: a finding on the edited text, saying what changed and how it reaches the resource.
import { blame, declarationOf, type Blame, type Link } from '../../../plan/blame';
import { editedDifferences, type Difference, type Effect, type Upstream } from '../../../plan/change';
import type { Comparison, PlannedChange } from '../../../pools/comparison';
import { isSensitive } from '../../../values/provenance';
import { render } from '../../../values/render';
import type { Value } from '../../../values/value';
import type { Remark } from '../../../instances/places';
import type { ResourceInstance } from '../../../instances/resource-instance';
import type { Occurrence, Severity, Subject } from '../../rule';

export interface EditDetail {
  readonly comparison: Comparison;
  readonly change: PlannedChange;
  readonly blame: Blame;
}

export interface Wording {
  readonly effect: Effect;
  readonly severity: Severity;
  /** Such as `This edit replaces "workers"`. */
  readonly consequence: (subject: Subject, certain: boolean) => string;
  /** A sentence to end with. */
  readonly aftermath: (change: PlannedChange) => string;
}

const LONGEST_VALUE = 80;
const VERBS = { created: 'creates', replaced: 'replaces', deferred: 'defers', changed: 'changes' };

export function* occurrencesOf(
  comparison: Comparison,
  change: PlannedChange,
  wording: Wording,
): Generator<Occurrence<EditDetail>> {
  const resource = change.after as ResourceInstance;
  const matching = editedDifferences(change).filter(({ effect }) => effect === wording.effect);
  const sure = matching.filter(({ doubt }) => doubt === undefined);
  // Beside a certain cause, the possible ones add nothing.
  for (const difference of sure.length > 0 ? sure : matching) {
    const found = blame(comparison, change, difference);
    const certain = difference.doubt === undefined;
    const cause = `${causeOf(found.chain)}${certain ? '' : `, but ${difference.doubt}`}`;
    const declared = change.group?.declaredAt ?? declarationOf(resource);
    yield {
      about: change.group ?? { address: resource.address, label: resource.address },
      at: found.at,
      severity: wording.severity,
      certain,
      message: (subject) => `${wording.consequence(subject, certain)}: ${cause}. ${wording.aftermath(change)}`,
      related: [
        ...found.chain.toReversed().flatMap(remarksOn),
        { ...declared, message: `${change.group ? 'The node group' : resource.address} is declared here.` },
      ],
      detail: { comparison, change, blame: found },
    };
  }
}

function causeOf(chain: Blame['chain']): string {
  const [own, origin] = [chain[0].difference, chain.at(-1) as Link];
  if (!own.upstream) return transitionOf(own);
  const upstreams = chain.flatMap(({ difference }) => difference.upstream ?? []).reverse();
  const first = origin.difference.upstream && upstreams.shift();
  const start = first
    ? eventOf(first)
    : `${transitionOf(origin.difference)} on ${shortName(origin.change.after?.address ?? '')}`;
  const steps = upstreams.flatMap(({ address, event }) =>
    event === 'updated' ? [] : `${VERBS[event]} ${shortName(address)}`,
  );
  let end =
    own.upstream.event === 'changed' ? `may change ${own.argument}` : `makes ${own.argument} unknown in the plan`;
  if (own.argument === 'replace_triggered_by') end = 'sets off replace_triggered_by';
  return `${start}, which ${steps.length > 0 ? `${steps.join(', ')} and ` : ''}${end}`;
}

/** The last two steps of an address are enough to recognise it. */
function shortName(address: string): string {
  return /(?:data\.)?[\w-]+\.[\w-]+(?:\[[^\]]*\])?$/.exec(address)?.[0] ?? address;
}

function eventOf({ address, event }: Upstream): string {
  const said = {
    created: 'is new',
    replaced: 'is replaced',
    deferred: 'is read only at apply',
    changed: 'changes',
    updated: 'is updated',
  }[event];
  return `${shortName(address)} ${said}`;
}

function transitionOf({ argument, before, after }: Difference): string {
  const isSet = (value: Value | undefined): value is Value => value !== undefined && value.kind !== 'null';
  if ([before, after].some((value) => value && isSensitive(value)))
    return `${argument} changes (the value is sensitive)`;
  const [from, to] = [before, after].map((value) => (isSet(value) ? render(value, LONGEST_VALUE) : undefined));
  if (from === to) return to === undefined ? `${argument} changes` : `${argument} is ${to}`;
  if (from === undefined) return `${argument} is now set to ${to}`;
  return to === undefined
    ? `${argument} is no longer set (it was ${from})`
    : `${argument} changes from ${from} to ${to}`;
}

function remarksOn({ change, difference: { upstream } }: Link): Remark[] {
  const instance = upstream && change.after?.module.evaluation.instances.get(upstream.address);
  return instance ? [{ ...declarationOf(instance), message: `${eventOf(upstream)}.` }] : [];
}
