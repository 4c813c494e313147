// Which one known release of a module stands for a call of it.
import { compareReleases, isRelease, majorOf, type Constraint } from '../terraform/versions';
import { ANY_RELEASE, namesAt, type NameRuns, type Releases } from './catalog-entry';

export interface ReleaseChoice {
  readonly release: string;
  /**
   * - `named`: the call, or what is installed for it, is that release.
   * - `newest`: it is what `terraform init` would choose from a range.
   * - `fitting`: a later major is allowed too, but would refuse the call's inputs.
   * - `nearest`: the call asks for a release that we have not seen, and this is the last before it in its major.
   */
  readonly basis: 'named' | 'newest' | 'fitting' | 'nearest';
}

const SHORTEST_COMMIT = 7;

/** `known` has the oldest release first. */
export function chooseRelease(
  known: readonly string[],
  constraint: Constraint,
  inputs: readonly string[],
  variables: NameRuns | undefined,
): ReleaseChoice | undefined {
  const allowed = known.filter((release) => constraint.allows(release));
  const newest = allowed.at(-1);
  if (!newest) return nearestInMajor(known, constraint);
  if (constraint.isExact) return { release: newest, basis: 'named' };
  // Terraform refuses an argument that a release does not declare, so the call's inputs rule majors out.
  const lastOfMajors = allowed.filter((release, at) => !isSameMajor(release, allowed[at + 1]));
  const fits = lastOfMajors.map((release) => countAmong(inputs, namesAt(release, variables)));
  const release = lastOfMajors[fits.lastIndexOf(Math.max(...fits))] ?? newest;
  return { release, basis: release === newest ? 'newest' : 'fitting' };
}

export function countAmong(inputs: readonly string[], names: ReadonlySet<string>): number {
  return inputs.filter((input) => names.has(input)).length;
}

function isSameMajor(left: string, right = ''): boolean {
  return majorOf(left) === majorOf(right);
}

function nearestInMajor(known: readonly string[], constraint: Constraint): ReleaseChoice | undefined {
  const floor = constraint.bounds.toSorted(compareReleases)[0] ?? '';
  const release = known.findLast((each) => isSameMajor(each, floor) && compareReleases(each, floor) <= 0);
  return release === undefined ? undefined : { release, basis: 'nearest' };
}

/** Whether it allows a minor or a patch that came out after this release. */
export function allowsLater(constraint: Constraint, release: string): boolean {
  const [major = 0, minor = 0, patch = 0] = release.split('.').map(Number);
  return [`${major}.${minor + 1}.0`, `${major}.${minor}.${patch + 1}`].some((later) => constraint.allows(later));
}

/** A tag is one release, a tag such as "v3" moves within a major, and a branch may be anywhere. */
export function constraintOfRef(ref: string | undefined, releases: Releases): string | undefined {
  const name = (ref ?? '').replace(/^(refs\/)?tags\//, '');
  if (name.length >= SHORTEST_COMMIT && /^[\da-f]+$/i.test(name)) {
    const commit = name.toLowerCase();
    return Object.entries(releases).find(([, known]) => known.startsWith(commit) || commit.startsWith(known))?.[0];
  }
  if (/^v?\d+(\.\d+)?$/.test(name)) return `~> ${name}.0`;
  return isRelease(name) ? name : ANY_RELEASE;
}
