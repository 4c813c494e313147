// The sentences that say what an edit does to which groups.
import { asPlanned } from '../../pools/comparison';
import { destroysFirst } from '../../pools/failure';
import { ORDERS, verbFor, type Loss } from '../../rules/common/wording';
import { groupBy } from '../../text/grouping';
import { code } from '../../text/markdown';
import type { Namer } from './group-names';
import type { GroupOutcome, HoverEffect } from './outcomes';

type Phrase = (groups: string) => string;

function lossPhrases(effect: Loss, when = ''): [Phrase, Phrase] {
  return [
    (groups) => `${verbFor(effect, true)} ${groups}${when}`,
    (groups) => `${verbFor(effect, false)} ${groups}${when}`,
  ];
}

/** When it is certain, and when it is not. */
const PHRASES: Readonly<Record<HoverEffect, readonly [Phrase, Phrase?]>> = {
  replace: lossPhrases('replace'),
  destroy: lossPhrases('destroy'),
  unknown: [(groups) => `has an effect on ${groups} that is not known`],
  forget: [
    (groups) => `leaves ${groups} running, outside the state`,
    (groups) => `may leave ${groups} running, outside the state`,
  ],
  roll: lossPhrases('roll'),
  'rolls-later': lossPhrases('roll', ' one apply later'),
  'new-nodes': [(groups) => `reaches only new nodes of ${groups}`],
  update: [(groups) => `updates ${groups} in place`, (groups) => `at most updates ${groups} in place`],
  ignored: [(groups) => `plans nothing for ${groups}`],
  'template-only': [(groups) => `does not reach ${groups}`, (groups) => `may not reach ${groups}`],
  none: [(groups) => `plans nothing for ${groups}`],
};

/** Longer names, or a longer subject, would push the verdict onto a second line. */
const LONGEST_NAMES = 32;
const LONGEST_SUBJECT = 28;

/** Those with the same verdict, gravest first. */
export function alike(outcomes: readonly GroupOutcome[]): [GroupOutcome, ...GroupOutcome[]][] {
  return groupBy(outcomes, ({ effect, certain }) => `${effect} ${certain}`);
}

/** `subject` is the name under the pointer. */
export function verdictLine(
  subject: string,
  outcomes: readonly [GroupOutcome, ...GroupOutcome[]],
  nameOf: Namer,
): string {
  const [first] = outcomes;
  const names = nameOf(outcomes.map(({ group }) => group));
  const isInline = outcomes.length === 1 || (outcomes.length === 2 && names.length <= LONGEST_NAMES);
  const hasNodes = ['roll', 'rolls-later', 'new-nodes'].includes(first.effect);
  const isOneGroup = isInline && outcomes.every(({ group }) => group.address.equals(first.group.address));
  const noun = `${hasNodes ? '' : 'node '}group${isOneGroup ? '' : 's'}`;
  const verdict = phraseOf(first)(isInline ? `${noun} ${names}` : `${outcomes.length} ${noun}`);
  const more = outcomes.every(({ rollsAtLeast }) => rollsAtLeast)
    ? '; at least it rolls the nodes'
    : outcomes.every(surelyDestroysFirst)
      ? `; ${ORDERS['destroy-first'].ofPool}`
      : '';
  const line = `Changing ${subject.length <= LONGEST_SUBJECT ? code(subject) : 'this'} ${verdict}${more}`;
  return isInline ? `**${line}.**` : `**${line}:** ${names}.`;
}

/** For groups that fare better than those of the first line. */
export function alsoLine(outcomes: readonly [GroupOutcome, ...GroupOutcome[]], nameOf: Namer): string {
  return `It ${phraseOf(outcomes[0])(nameOf(outcomes.map(({ group }) => group)))}.`;
}

function phraseOf({ effect, certain }: GroupOutcome): Phrase {
  const [sure, doubtful = sure] = PHRASES[effect];
  return certain ? sure : doubtful;
}

function surelyDestroysFirst({ effect, certain, plan, group }: GroupOutcome): boolean {
  return effect === 'replace' && certain && !!plan && destroysFirst(asPlanned(plan.planner, plan.change, group));
}
