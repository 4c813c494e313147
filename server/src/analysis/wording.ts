// Sentences that the editor and the command line both give.
import type { ArgumentEffect, ArgumentFact } from '../providers/argument';
import type { NodeGroupArgument } from '../providers/eks-node-group';
import { LOSS_VERBS, ORDERS } from '../rules/common/wording';
import { topOfDotted } from '../terraform/attribute-path';
import { META_ARGUMENTS } from '../terraform/declarations';
import { losesCluster } from './harm';
import type { Change, ChangeCause, Effect } from './results';

/** For a report's headline, for a row that could be taken for the present state, and where it is not certain. */
const CONSEQUENCES: Readonly<Record<Effect, readonly [brief: string, foretold: string, uncertain: string]>> = {
  destroy: ['destroyed', 'will be destroyed', 'may be destroyed'],
  replace: ['replaced', 'will be replaced', 'may be replaced'],
  roll: ['nodes rolled', 'nodes will be rolled', 'nodes may be rolled'],
  unknown: ['outcome unknown', 'outcome unknown', 'outcome unknown'],
  forget: [
    'leaves the state and keeps running',
    'will leave the state and keep running',
    'may leave the state and keep running',
  ],
  update: ['updated in place', 'will be updated in place', 'may be updated in place'],
  create: ['created', 'will be created', 'may be created'],
  none: ['not changed', 'not changed', 'probably not changed'],
};
/** The same with the edit as the subject, for a code lens. */
const VERBS: Readonly<Record<Exclude<Effect, 'none'>, readonly [certain: string, uncertain: string]>> = {
  ...LOSS_VERBS,
  roll: ['rolls nodes', 'may roll nodes'],
  unknown: ['effect unknown', 'effect unknown'],
  forget: ['forgets', 'may forget'],
  update: ['updates in place', 'may update in place'],
  create: ['creates', 'may create'],
};
/** What follows a name and a colon, such as "replaced, old nodes go first". */
export function consequenceOf(change: Change, form: 'brief' | 'foretold' = 'brief'): string {
  const { effect, certain, failure, accepted } = change;
  const [brief, foretold, uncertain] = CONSEQUENCES[effect];
  const parts = [
    certain ? { brief, foretold }[form] : uncertain,
    ...qualifiersOf(change),
    failure && (failure.certain ? 'but that fails' : 'but that may fail'),
  ];
  return parts.filter(Boolean).join(', ') + (accepted ? ' (accepted)' : '');
}

export function verbOf(change: Change & { readonly effect: keyof typeof VERBS }): string {
  return VERBS[change.effect][change.certain ? 0 : 1] + (losesCluster(change) ? ' the cluster' : '');
}

/** Clauses on the order of a replacement, and on the least that happens. */
export function qualifiersOf({ kind, order, atLeast = 'none' }: Change): string[] {
  return [
    ...(order ? [ORDERS[order][kind === 'cluster' || kind === 'resource' ? 'ofOther' : 'ofPool']] : []),
    ...(atLeast === 'none' ? [] : [`at least ${CONSEQUENCES[atLeast][0]}`]),
  ];
}

/** Why a verdict is not certain, and why the plan or the apply fails. */
export function remarksOn({ reason: doubt, certain, failure, planned }: Change): string[] {
  const sentence = (label: string, clause: string): string => `${label}: ${clause.replace(/\.$/, '')}.`;
  return [
    ...(doubt ? [sentence(certain ? 'Note' : 'Not certain', doubt)] : []),
    ...(failure ? [sentence(failure.certain ? 'Fails' : 'May fail', failure.message)] : []),
    ...(planned?.notes ?? []),
  ];
}

/** Such as `disk_size: 20 → 50`. `quote` marks the argument and its values. */
export function describeCause(
  { argument, effect, before, after }: ChangeCause,
  arrow = '→',
  quote: (text: string) => string = String,
): string {
  if (effect === 'destroy' || effect === 'forget')
    return after === null ? 'no longer in the configuration' : `${quote(argument)} may now leave it out`;
  const show = (value: string | null): string => (value === null ? '(not set)' : quote(value));
  return quote(argument) + (before === null && after === null ? '' : `: ${show(before)} ${arrow} ${show(after)}`);
}

/** What follows "Changing this argument". `thing` is what the resource is called. */
export function describeEffect(effect: ArgumentEffect, thing: string): string {
  return {
    replace: `replaces the ${thing}`,
    'may-replace': `may replace the ${thing}`,
    roll: 'rolls every node',
    update: `updates the ${thing} in place`,
    unknown: 'has an effect that is not known',
  }[effect];
}

/** The edit of an argument or block that its facts speak of, such as "Adding", and what that does. */
export function editOf({ isBlock, required, optionalComputed, effect, whenAdded }: NodeGroupArgument): {
  readonly verb: string;
  readonly effect: ArgumentEffect;
} {
  if (whenAdded) return { verb: 'Adding', effect: whenAdded };
  return { verb: !isBlock || required ? 'Changing' : optionalComputed ? 'Adding' : 'Adding or removing', effect };
}

/** The provider's facts call a change of a timeout an update, but no plan shows one. */
export function plansNothing(path: string): boolean {
  return META_ARGUMENTS.has(topOfDotted(path));
}

/** Sentences on an argument's order and on leaving it out. `quote` marks a value. */
export function remarksOnArgument(
  { isSet, optionalComputed, providerDefault }: Partial<ArgumentFact>,
  quote: (text: string) => string = String,
): string[] {
  return [
    isSet && 'It is a set, so the order makes no difference.',
    optionalComputed && 'Left out, it usually keeps its live value.',
    providerDefault !== undefined && `Left out, it is ${quote(JSON.stringify(providerDefault))}.`,
  ].filter((each) => typeof each === 'string');
}
