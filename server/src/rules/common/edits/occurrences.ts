// What the edit-* rules share: a finding on the edited text, saying what changed and how it reaches the resource.
import { declarationOf } from '../../../instances/places';
import type { ResourceInstance } from '../../../instances/resource-instance';
import { alterationsOf, type Alteration } from '../../../plan/alterations';
import { blame, type Blame } from '../../../plan/blame';
import { editedDifferences, leadingCauses } from '../../../plan/change';
import { wordsFor } from '../../../plan/reason';
import { effectOf, mainReason } from '../../../plan/verdict';
import { labelOf, type Comparison, type PlannedChange } from '../../../pools/comparison';
import { planFailureOf } from '../../../pools/failure';
import type { Place } from '../../../terraform/problem';
import type { Occurrence, Severity, Subject } from '../../rule';
import { declaredName } from '../finding-places';
import { verbFor, type Loss } from '../wording';
import { causeClause, remarksOnLink } from './causes';

export interface EditDetail {
  readonly comparison: Comparison;
  readonly change: PlannedChange;
  readonly blame: Blame;
}

export interface Wording {
  readonly effect: Loss;
  readonly severity: (certain: boolean) => Severity;
  /** Where the bare names will not do. */
  readonly naming?: (subject: Subject) => string;
  /** A sentence to end with, unless the plan fails. */
  readonly aftermath: (change: PlannedChange) => string;
}

/** `order` says which of the old and the new comes first. */
export function replacementWording(order: Wording['aftermath']): Wording {
  return { effect: 'replace', severity: () => 'warning', aftermath: order };
}

/** Such as `This edit replaces "workers": CAUSE. AFTERMATH`. */
export function messageOn(
  change: PlannedChange,
  wording: Wording,
  certain: boolean,
  subject: Subject,
  cause: string,
): string {
  const failure = planFailureOf(change);
  const fails = failure && `${failure.message.replace(/^the /, 'The ')}.`;
  // A plan that only may fail leaves the rest to be said.
  const isStopped = failure && (failure.certain || !certain);
  const end = [!isStopped && wording.aftermath(change), fails].filter(Boolean).join(' ');
  return `This edit ${verbFor(wording.effect, certain)} ${wording.naming?.(subject) ?? subject.names}: ${cause}. ${end}`;
}

/** What a change to a present instance is about, what a remark calls that, and where it is declared. */
export function subjectOfChange(change: PlannedChange): { about: Occurrence['about']; name: string; declared: Place } {
  const { group, address, after } = change;
  if (group) return { about: group, name: declaredName(group), declared: group.declaredAt };
  const label = labelOf(change);
  return { about: { address, label }, name: JSON.stringify(label), declared: declarationOf(after as ResourceInstance) };
}

export function* occurrencesOf(
  comparison: Comparison,
  change: PlannedChange,
  wording: Wording,
): Generator<Occurrence<EditDetail>> {
  const matching = editedDifferences(change).filter(({ verdict }) => effectOf(verdict) === wording.effect);
  const { about, name, declared } = subjectOfChange(change);
  // Of two at one place the first is told, so the direct one leads.
  const causes = leadingCauses(matching).toSorted(
    (a, b) => Number(!!a.upstream?.length) - Number(!!b.upstream?.length),
  );
  for (const difference of causes) {
    const found = blame(change.planner, change, difference, declared);
    const doubt = mainReason(difference.verdict);
    const certain = doubt === undefined;
    const cause = `${causeClause(found.chain)}${doubt ? `, but ${wordsFor(doubt)}` : ''}`;
    yield {
      about,
      at: found.at,
      severity: wording.severity(certain),
      certain,
      message: (subject) => messageOn(change, wording, certain, subject, cause),
      related: [
        ...found.chain.toReversed().flatMap(remarksOnLink),
        { ...declared, message: `The edit ${certain ? 'reaches' : 'may reach'} ${difference.path.dotted} of ${name}.` },
      ],
      alterations: () => [...alterationsOf(difference), ...circumstancesOf(change)],
      detail: { comparison, change, blame: found },
    };
  }
}

/** Whoever accepts one order of replacement has not accepted the other, nor with a roll what may be worse. */
function circumstancesOf(change: PlannedChange): Alteration[] {
  if (effectOf(change.verdict) !== 'unknown') return change.createsFirst ? [{ name: 'creates first' }] : [];
  return editedDifferences(change).flatMap((each) => (effectOf(each.verdict) === 'unknown' ? alterationsOf(each) : []));
}
