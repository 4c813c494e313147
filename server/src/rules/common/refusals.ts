// What the rules share that report a group which EKS would not create as it is written.
import { headerOf, placeOf, placeOfKey, usersPath, type Remark } from '../../instances/places';
import { isMadeAnew } from '../../plan/change';
import type { Comparison, PlannedChange } from '../../pools/comparison';
import { lossIn, runsInto } from '../../pools/managed/refusals/failure';
import type { GroupCheck } from '../../pools/quiet-checks';
import type { Refusal } from '../../pools/refusal';
import { isEntry } from '../../syntax/key-paths';
import { isUsersFile, type Place } from '../../terraform/problem';
import { cached } from '../../text/caching';
import { inEachGroup, type Occurrence, type RuleContext } from '../rule';
import { wayToGroup, whereWritten } from './finding-places';
import { subjectDoes } from './wording';

const changesByGroup = cached(
  ({ changes }: Comparison) => new Map(changes.map((change) => [change.address.text, change])),
);

export function* refusedGroups<Found extends Refusal>(
  { configuration, comparison }: RuleContext,
  check: GroupCheck<Found>,
): Generator<Occurrence<Found> | undefined> {
  for (const refusal of inEachGroup(configuration.managedGroups, check))
    yield refusal && occurrenceOf(refusal, comparison && changesByGroup(comparison).get(refusal.group.address.text));
}

export function lossSentence(change: PlannedChange | undefined): string | undefined {
  const loss = change && lossIn(change);
  return loss && `With this edit the ${loss}.`;
}

function occurrenceOf<Found extends Refusal>(refusal: Found, change: PlannedChange | undefined): Occurrence<Found> {
  const { group, cause, remedy, values, otherSide } = refusal;
  const met = change && runsInto(change, refusal);
  const isSpared = refusal.sparesLive === true && met !== 'surely';
  const certain = refusal.certain && !isSpared;
  const when = change && met && !isMadeAnew(change) ? 'this update' : 'create';
  const ending = lossSentence(change) ?? (isSpared ? 'A live group is spared until it is replaced.' : undefined);
  const sentences = [`${cause}.`, remedy, ending].filter(Boolean).join(' ');
  const at = placeOfRefusal(refusal);
  return {
    about: group,
    at,
    severity: certain ? 'error' : 'warning',
    certain,
    doubt: refusal.doubt,
    message: (subject) => `${subjectDoes(subject, certain, 'fail')} at ${when}, though the plan passes: ${sentences}`,
    related: wayToGroup(group, at, values[0], [otherSide ?? [], ...othersOf(refusal)].flat()),
    detail: refusal,
  };
}

function placeOfRefusal({ group, named, values, blamesKey }: Refusal): Place {
  const entry =
    blamesKey && values[0] ? usersPath(values[0]).findLast(({ step }) => step === 'entry')?.site : undefined;
  if (entry && isEntry(entry.node)) return placeOfKey({ file: entry.file, node: entry.node });
  const written = named?.argument ? named.body.contents.attributes.get(named.argument) : undefined;
  const at = named?.block ? headerOf(named.block.declared) : written && placeOfKey(written);
  return at && isUsersFile(at.file) ? at : whereWritten(group, ...values);
}

function othersOf({ values }: Refusal): Remark[] {
  return values.slice(1).flatMap((value) => {
    const [step] = value ? usersPath(value) : [];
    return step ? { ...placeOf(step.site), message: 'It conflicts with this.' } : [];
  });
}
