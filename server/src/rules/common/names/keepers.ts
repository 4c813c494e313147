// Holds a random resource's keepers against what really replaces its group.
import { argumentOrNull } from '../../../instances/body-instance';
import type { ResourceInstance } from '../../../instances/resource-instance';
import { editedDifferences, replacingPaths } from '../../../plan/change';
import type { Planner } from '../../../plan/planner';
import { UPDATE_ALL } from '../../../plan/supposition';
import { instancesThatTrigger } from '../../../plan/triggers';
import { isGraver } from '../../../plan/verdict';
import type { NodeGroup } from '../../../pools/node-group';
import { SCOPE_ARGUMENTS } from '../../../providers/unique-names';
import { isAlwaysBlank } from '../../../values/blanks';
import { entriesOf, leavesOf } from '../../../values/parts';
import { render } from '../../../values/render';
import { scalarText } from '../../../values/scalar-text';
import { isLookedUp, sourcesOf } from '../../../values/unknown';
import type { Value } from '../../../values/value';
import { argumentsOf } from '../arguments';
import { changeablesIn, keysTakenBy, type Changeable } from './changeables';
import { NAME_ARGUMENTS } from './naming';

export interface KeeperReview {
  /** Replacing arguments that can change while the name stays. */
  readonly missing: readonly string[];
  /** Arguments that would update in place, but for a keeper. */
  readonly harmless: readonly string[];
  /** Data sources in the keepers whose read an unrelated change puts off. */
  readonly deferred: readonly string[];
  /** Keepers that force a replacement which nothing else would. */
  readonly deliberate: readonly string[];
}

/** The plan if one thing were changed. */
interface WhatIf {
  readonly changeable: Changeable;
  readonly planner: Planner;
}

/** A change of one of these cannot collide. */
const NAMING = [...NAME_ARGUMENTS, ...SCOPE_ARGUMENTS];

export function reviewKeepers(group: NodeGroup, randoms: readonly ResourceInstance[]): KeeperReview {
  const { resource } = group;
  // This follows traces into all the text behind a value, of which a fingerprint has only a part.
  group.evaluation.tracker.noteUnrepeatable();
  const names = NAME_ARGUMENTS.flatMap((name) => group.argument(name) ?? []);
  const whatIfsIn = (value: Value, owner: ResourceInstance): WhatIf[] =>
    changeablesIn(value, owner).map((changeable) => ({ changeable, planner: group.planner(changeable.edit) }));
  const all = argumentsOf(resource.body).map(({ path, value }) => ({
    path,
    value,
    effect: resource.factOf(path)?.effect,
    changeables: whatIfsIn(value, resource),
  }));
  const renewsRandom = ({ planner }: WhatIf): boolean =>
    randoms.some((each) => planner.changeOf(each).verdict.atMost !== 'none');
  const renames = (whatIf: WhatIf): boolean =>
    names.some((name) => whatIf.changeable.edit.reach(name)) || renewsRandom(whatIf);

  const replacing = all.filter(({ effect }) => effect === 'replace');
  const keepers = randoms.map((random) => argumentOrNull(random.body, 'keepers'));
  const kept = [...keepers, ...names].flatMap(keysTakenBy);
  // A key that is left out has no origin yet. Keepers that pick its neighbours one by one will not notice it come.
  const picksOtherKey = (value: Value): boolean =>
    keysTakenBy(value).some(
      ({ from, key }) => kept.some((each) => each.from === from) && kept.every((each) => each.key !== key),
    );
  const missing = replacing.flatMap(({ path, value, changeables }) => {
    if (NAMING.includes(path.top) || group.lifecycle.ignores(path)) return [];
    const lacking = changeables.find((each) => !renames(each));
    if (!lacking) return isAlwaysBlank(value) && picksOtherKey(value) ? path.top : [];
    // An argument that is in the keepers, but for one thing that it reads, would look covered to its author.
    const isPartlyKept = !group.entry && !picksOtherKey(value) && changeables.some(renewsRandom);
    return isPartlyKept ? `${path.top} (through ${lacking.changeable.name})` : path.top;
  });

  const ofTriggers = instancesThatTrigger(resource)
    .flatMap((trigger) => argumentsOf(trigger.body).flatMap(({ value }) => whatIfsIn(value, trigger)))
    .filter((whatIf) => !renames(whatIf))
    .flatMap(({ planner }) => replacingPaths(planner.changeOf(resource)).map(({ top }) => top))
    .filter((name) => !resource.body.names().includes(name));

  const onlyRenames = (whatIf: WhatIf): boolean =>
    renewsRandom(whatIf) &&
    editedDifferences(whatIf.planner.changeOf(resource)).every(
      ({ path, verdict }) => NAME_ARGUMENTS.includes(path.top) || !isGraver(verdict.atMost, 'update'),
    );
  const harmless = all.filter(({ effect, changeables }) => effect === 'update' && changeables.some(onlyRenames));

  const accounted = new Set(
    [...replacing, ...harmless].flatMap(({ changeables }) => changeables.map(({ changeable }) => changeable.id)),
  );
  const copied = new Set(replacing.flatMap(({ value }) => leavesOf(value)).flatMap((leaf) => scalarText(leaf) ?? []));
  const isDeliberate = (random: ResourceInstance, keeper: Value): boolean => {
    const changeables = changeablesIn(keeper, random);
    if (changeables.length > 0) return changeables.some(({ id }) => !accounted.has(id));
    // An instance's own key never changes.
    const isOwn = (text: string): boolean => !copied.has(text) && text !== String(random.key);
    const text = scalarText(keeper);
    return sourcesOf(keeper).some(isLookedUp) || (text !== undefined && isOwn(text));
  };

  const unknowns = keepers.flatMap((value) => group.planner(UPDATE_ALL).propagation.behind(value));
  return {
    missing: [...new Set([...missing, ...ofTriggers])],
    harmless: group.entry ? [] : [...new Set(harmless.map(({ path }) => path.top))],
    deferred: unknowns.flatMap(({ reads: [data] = [] }) => data?.declaration.key ?? []),
    deliberate: randoms.flatMap((random, at) =>
      entriesOf(keepers[at] as Value).flatMap(([name, keeper]) =>
        isDeliberate(random, keeper) ? (name ?? `from ${render(keeper)}`) : [],
      ),
    ),
  };
}
