// A pool's profile in words, with the values for programs.
import { placeOf, usersPath } from '../../instances/places';
import type { NodeGroup } from '../../pools/node-group';
import { floatingOf, type Floating, type Profile } from '../../pools/profile';
import { sizeIn } from '../../pools/refusal';
import { ORDERS } from '../../rules/common/wording';
import { Address } from '../../terraform/address';
import { printable } from '../../text/printable';
import { isAlwaysBlank } from '../../values/blanks';
import { branchesOf } from '../../values/choice';
import { isSensitive } from '../../values/provenance';
import { render, SENSITIVE } from '../../values/render';
import { scalarText } from '../../values/scalar-text';
import { isLookedUp, sourcesOf } from '../../values/unknown';
import { isSequence, isWhollyKnown, string, type Value } from '../../values/value';
import { locate } from '../locations';
import type { Location } from '../results';
import { isNamedByUser } from './gaps';
import type { ListedFact, ListedGroup } from './types';

const LONGEST_FACT = 120;
const NOT_KNOWN = 'not known';
const LOOKED_UP = 'looked up on each run';

const FLOATING: Readonly<Record<Floating, ListedFact<boolean>>> = {
  floats: { value: true, text: 'yes: it follows the newest release, with no edit' },
  'looked-up': { value: null, text: 'perhaps: it is looked up on each run' },
  unknown: { value: null, text: NOT_KNOWN },
  pinned: { value: false, text: 'no: it is pinned' },
  ignored: { value: false, text: 'no: its changes are ignored' },
  unset: { value: false, text: 'no: EKS picks a release only when the group is created or rolled' },
};

export function factsOf(group: NodeGroup, profile: Profile): ListedGroup['facts'] {
  const { instanceTypes, isSpot, image, build, version, mayLagTemplate } = profile;
  const types = listFact(instanceTypes);
  const floating = floatingOf(profile, group.evaluation);
  const isByTemplate = build.value === image || version === undefined;
  const ofTemplate = <T>(fact: ListedFact<T>, applies: boolean): ListedFact<T> =>
    applies && mayLagTemplate && !fact.text.startsWith(NOT_KNOWN)
      ? { ...fact, value: null, text: `${fact.text}, if the template's version that it asks for is the latest` }
      : fact;
  const release = isByTemplate || floating !== 'pinned' ? '' : `, release ${textFact(build.value).text}`;
  return {
    instanceTypes: ofTemplate(
      withSuffix(types, (types.value && !types.at ? ' by default' : '') + (isSpot ? ' (spot)' : '')),
      !isSequence(instanceTypes),
    ),
    image: ofTemplate(withSuffix(textFact(image, "EKS's default"), release), isByTemplate),
    imageFloats: ofTemplate(
      { ...FLOATING[floating], at: placeOfValue(build.value) },
      isByTemplate && floating === 'floats',
    ),
    version: version
      ? textFact(version, "the cluster's when the group was created")
      : { value: null, text: 'that of its image' },
    sizes: sizesOf(group, profile),
    createsFirst: replacementOf(group),
  };
}

export function textFact(value: Value, unset = 'not set'): ListedFact<string> {
  if (isAlwaysBlank(value)) return { value: null, text: unset };
  const text = shownText(value);
  return {
    value: text ?? null,
    text: text === undefined ? describeValue(value) : printable(text),
    at: placeOfValue(value),
  };
}

function listFact(value: Value): ListedFact<readonly string[]> {
  const items = isSequence(value) ? value.items.map((item) => textFact(item)) : [textFact(value)];
  const values = items.flatMap((item) => item.value ?? []);
  return {
    value: values.length === items.length && !isSensitive(value) ? values : null,
    text: isSensitive(value) ? SENSITIVE : items.map(({ text }) => text).join(', '),
    at: placeOfValue(value),
  };
}

function withSuffix<T>(fact: ListedFact<T>, suffix: string): ListedFact<T> {
  return { ...fact, text: fact.text + suffix };
}

function shownText(value: Value): string | undefined {
  return isSensitive(value) ? undefined : scalarText(value);
}

/** For a value that is not plain. It names no resource inside someone else's module. */
function describeValue(value: Value): string {
  const sources = sourcesOf(value);
  const causes = sources.map(({ cause }) => cause);
  const lookup = sources.some(isLookedUp) ? LOOKED_UP : undefined;
  // That it is looked up gives nothing away.
  if (isSensitive(value)) return lookup ?? SENSITIVE;
  if (branchesOf(value).every(isWhollyKnown)) return render(value, LONGEST_FACT);
  const [only] = causes;
  const isNamed = only?.kind === 'input' || (only?.kind === 'out-of-sight' && isNamedByUser(only.path));
  if (causes.length === 1 && isNamed) return `${NOT_KNOWN} (${printable(only.path)})`;
  const isOwn = only?.kind === 'resource' && causes.length === 1 && only.address.parent.equals(Address.ROOT);
  if (isOwn) return `from ${printable(only.address.text)}`;
  return lookup ?? NOT_KNOWN;
}

/** Where the user wrote it. */
function placeOfValue(value: Value): Location | undefined {
  const [first] = usersPath(value);
  return first && locate(placeOf(first.site));
}

function sizesOf(group: NodeGroup, { sizes }: Profile): ListedGroup['facts']['sizes'] {
  const [min, desired, max] = [textFact(sizes.min), textFact(sizes.desired), textFact(sizes.max)];
  const numberIn = ({ value }: ListedFact<string>): number | null => {
    const size = value === null ? NaN : sizeIn(string(value));
    return isNaN(size) ? null : size;
  };
  const isIgnored = group.lifecycle.ignores(group.kind.desiredSize.path) && !isAlwaysBlank(sizes.desired);
  return {
    value: { min: numberIn(min), desired: numberIn(desired), max: numberIn(max) },
    text: `min ${min.text}, desired ${desired.text}${isIgnored ? ' at creation' : ''}, max ${max.text}`,
    at: min.at ?? desired.at ?? max.at,
  };
}

function replacementOf({ lifecycle, resource: { createsFirst } }: NodeGroup): ListedFact<boolean> {
  if (lifecycle.damaged) return { value: null, text: NOT_KNOWN };
  const order = ORDERS[createsFirst ? 'create-first' : 'destroy-first'].asVerb;
  return { value: createsFirst, text: lifecycle.preventDestroy ? 'is stopped by prevent_destroy' : order };
}
