// Edits that change or delete an object which a root applies.
import type { Evaluation } from '../../../instances/evaluation';
import { placeOfArgument, placeOfHolder } from '../../../instances/places';
import type { ResourceInstance } from '../../../instances/resource-instance';
import { blameRemoval, editsIn } from '../../../plan/blame';
import { isStandingUpstream, type Upstream } from '../../../plan/change';
import { presenceDifference } from '../../../plan/existence';
import type { Planner } from '../../../plan/planner';
import { isBlind } from '../../../plan/reason';
import { plannerOpening, type Comparison } from '../../../pools/comparison';
import { isAmong, switchesOfTypes, type Configuration } from '../../../pools/configuration';
import type { Place } from '../../../terraform/problem';
import { cached, lazy } from '../../../text/caching';
import { isTrue, type Value } from '../../../values/value';
import type { UnseenInRun } from '../../acceptance/claim';
import { locate } from '../../locations';
import { mapSides } from '../entries';
import { textAt } from '../reading';
import { CARRIER_TYPES, isIgnoringManifests, manifestArgumentOf, objectsOf, settingsOf } from './carriers';
import { editedLine } from './edited-line';
import { fateOf, manifestAndInputs, NAMES_KIND, type KarpenterObject } from './objects';
import { aboutObject } from './wording';

interface Holder {
  readonly instance: ResourceInstance;
  readonly objects: readonly KarpenterObject[];
}

/** Only what the baseline had can come to harm, and the baseline is kept. So a root with none is searched just once. */
const holdersIn = cached((baseline: Evaluation): Holder[] =>
  CARRIER_TYPES.flatMap((type) => baseline.instancesOfType(type))
    .map((instance) => ({ instance, objects: objectsOf(instance) }))
    .filter(({ objects }) => objects.length > 0),
);

const switchesIn = cached((baseline: Configuration) =>
  baseline.switchesFoundBy((each) => switchesOfTypes(each, CARRIER_TYPES)),
);

export function holdsKarpenterObjects(baseline: Configuration): boolean {
  return [baseline.evaluation, baseline.opening(switchesIn(baseline))].some((each) => holdersIn(each).length > 0);
}

export function karpenterEdits({ before, after, planner }: Comparison): UnseenInRun[] {
  if (!before) return [];
  const live = holdersIn(before.evaluation);
  // What a default switches off may be live all the same.
  const switches = switchesIn(before);
  const isLive = isAmong(live.map(({ instance }) => instance.address));
  const dormant = holdersIn(before.opening(switches)).filter(({ instance }) => !isLive(instance.address));
  const opened = dormant.length > 0 && plannerOpening(before, after, switches);
  return [
    ...live.flatMap((each) => editsOf(each, planner)),
    ...(opened ? dormant.flatMap((each) => editsOf(each, opened)) : []),
  ];
}

function editsOf({ instance: stored, objects }: Holder, planner: Planner): UnseenInRun[] {
  const { pairing } = planner;
  const tell = (
    object: KarpenterObject,
    fate: 'changed' | 'gone',
    at: Place,
    now: readonly (Value | undefined)[] = [],
  ): UnseenInRun => ({
    ...locate(at),
    // A key of `for_each` may be the manifest itself.
    ...aboutObject(object, fate, stored.address.withoutKeys().text),
    alterations: () => [
      { name: `${stored.address.withoutKeys().text} ${fate}`, before: manifestAndInputs(object) },
      ...now.map((after) => ({ name: 'now', after })),
    ],
  });
  const address = pairing.destinationOf(stored.address);
  const present = pairing.after.instanceAt(address);
  if (!present) {
    // Even where another resource makes it again, Terraform deletes the object.
    const removal = planner.removalsOfType(stored.declaration.type).find((each) => each.before === stored);
    if (removal?.verdict.atMost === 'forget') return [];
    return objects.map((object) => tell(object, 'gone', blameRemoval(planner, stored, address)));
  }
  const mayGo = !address.isOpen && !isTrue(present.presence) && presenceDifference(planner, stored, present).length > 0;
  if (mayGo)
    return objects.map((object) => tell(object, 'gone', placeOfEdit(planner, present, [present.presence], object)));
  if (isIgnoringManifests(present)) return [];

  const isSame = (earlier: Value, later: Value): boolean =>
    planner.relate(earlier, later) === 'same' &&
    !planner.hiddenEditOf(later, () => stored.body.evaluateMember(manifestArgumentOf(stored))) &&
    !planner.propagation.behind(later).some(isEditedUpstream);
  const now = objectsOf(present);
  const behind = lazy(() => [
    ...now.filter((each) => fateOf(each, objects, isSame)).map(manifestAndInputs),
    present.body.argument(manifestArgumentOf(present)),
    ...settingsOf(present).map(({ value }) => value),
  ]);
  return objects.flatMap((object) => {
    const fate = fateOf(object, now, isSame);
    return fate ? tell(object, fate, placeOfEdit(planner, present, behind(), object), behind()) : [];
  });
}

/** A deferred read gives the same answer later, and any edit of a module that is not followed may change its outputs. */
function isEditedUpstream(upstream: Upstream): boolean {
  const { event, doubt } = upstream;
  return event !== 'deferred' && !isStandingUpstream(upstream) && !(doubt && isBlind(doubt));
}

/** The edited Terraform behind some values; or else the edited line in a file of manifests; or else the argument. */
function placeOfEdit(
  planner: Planner,
  instance: ResourceInstance,
  values: readonly (Value | undefined)[],
  object: KarpenterObject,
): Place {
  const edit = editsIn(planner).tightestBehind(values);
  if (edit) return placeOfHolder(edit);
  const { after, prior } = planner.pairing;
  const sides = { before: prior.source ?? after, after };
  const lines = [...after.files.pathsRead].flatMap((path) => {
    const texts = mapSides(sides, ({ project }) => textAt(project.loader, path) ?? '');
    const mayHoldIt = texts.before !== texts.after && NAMES_KIND.test(texts.after) && texts.after.includes(object.kind);
    return (mayHoldIt && editedLine(path, texts, object)) || [];
  });
  const [only, ...others] = lines;
  return only && others.length === 0
    ? only
    : placeOfArgument(instance.module.usersBlock(instance.declaration), manifestArgumentOf(instance));
}
