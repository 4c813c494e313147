// The finding on a group or a cluster that is destroyed.
import { alterationsOf } from '../../../plan/alterations';
import { blame, blameRemoval } from '../../../plan/blame';
import type { StoredInstance } from '../../../plan/prior-state';
import { wordsFor } from '../../../plan/reason';
import { mainReason } from '../../../plan/verdict';
import { labelOf, type PlannedChange } from '../../../pools/comparison';
import { Address } from '../../../terraform/address';
import type { Place } from '../../../terraform/problem';
import type { Occurrence } from '../../rule';
import { messageOn, subjectOfChange, type Wording } from './occurrences';

export interface Destruction {
  readonly stored: StoredInstance;
  /** What it is called in a sentence. */
  readonly thing: 'group' | 'cluster';
  /** What it seems to have been renamed to, and where to say so if not at the loss itself. */
  readonly successor: { readonly address: Address; readonly at: Place | undefined } | undefined;
}

export function destructionOf(
  change: PlannedChange,
  { stored, thing, successor }: Destruction,
  wording: Wording,
): Omit<Occurrence, 'detail'> {
  const { address, after, verdict, differences } = change;
  const doubt = mainReason(verdict);
  const whyGone = (plural: boolean): string => {
    if (plural) return 'their addresses are gone, and no moved block keeps them';
    return successor
      ? `${successor.address} is a new address to Terraform, and no moved block says that it is the same ${thing}`
      : `${stored.address} is no longer declared`;
  };
  return {
    // What the baseline had has no place in the present text.
    about: { address, label: labelOf(change) },
    at: successor?.at ?? placeOfLoss(change, stored),
    severity: wording.severity(!doubt),
    certain: !doubt,
    message: (subject) => {
      const cause = [!after && whyGone(subject.plural), doubt && wordsFor(doubt)].filter(Boolean).join(', but ');
      return messageOn(change, wording, !doubt, subject, cause);
    },
    related: [],
    alterations: () => [
      { name: 'address' },
      { name: successor?.address.text ?? '' },
      ...differences.flatMap((each) => alterationsOf(each)),
    ],
  };
}

/** On the condition that may switch it off, or else on what leaves it out. */
function placeOfLoss(change: PlannedChange, stored: StoredInstance): Place {
  const { planner, address, after, differences } = change;
  return after && differences[0]
    ? blame(planner, change, differences[0], subjectOfChange(change).declared).at
    : blameRemoval(planner, stored, address);
}
