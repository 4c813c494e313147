import { obtain } from '../text/caching';

/** Version constraints as Terraform applies them to modules, which is as hashicorp/go-version does. */

interface Version {
  /** At least three; those not written are 0. */
  readonly segments: readonly number[];
  /** How many segments were written, which decides what `~>` lets grow. */
  readonly written: number;
  readonly prerelease: string;
}

const VERSION = /^v?(\d+(?:\.\d+)*)(?:-([\dA-Za-z~.-]+))?(?:\+[\dA-Za-z~.-]+)?$/;
const CLAUSE = /^(~>|>=|<=|!=|=|>|<)?\s*(\S+)$/;

function parseVersion(text: string): Version | undefined {
  const match = VERSION.exec(text);
  if (!match?.[1]) return undefined;
  const segments = match[1].split('.').map(Number);
  const written = segments.length;
  while (segments.length < 3) segments.push(0);
  return { segments, written, prerelease: match[2] ?? '' };
}

function comparePrereleases(left: string, right: string): number {
  if (left === right) return 0;
  if (left === '' || right === '') return left === '' ? 1 : -1;
  const [leftParts, rightParts] = [left.split('.'), right.split('.')];
  for (const [index, leftPart] of leftParts.entries()) {
    const rightPart = rightParts[index];
    if (rightPart === undefined) return 1;
    if (leftPart === rightPart) continue;
    const [leftIsNumber, rightIsNumber] = [/^\d+$/.test(leftPart), /^\d+$/.test(rightPart)];
    if (leftIsNumber && rightIsNumber) return Number(leftPart) - Number(rightPart);
    if (leftIsNumber !== rightIsNumber) return leftIsNumber ? -1 : 1;
    return leftPart < rightPart ? -1 : 1;
  }
  return -1;
}

function compareSegments(left: Version, right: Version): number {
  for (let index = 0; index < Math.max(left.segments.length, right.segments.length); index++) {
    const difference = (left.segments[index] ?? 0) - (right.segments[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

function compareVersions(left: Version, right: Version): number {
  return compareSegments(left, right) || comparePrereleases(left.prerelease, right.prerelease);
}

/** For `sort`, oldest first. NaN if either is malformed. */
export function compareReleases(left: string, right: string): number {
  const [one, other] = [versionOf(left), versionOf(right)];
  return one && other ? compareVersions(one, other) : NaN;
}

export function isRelease(text: string): boolean {
  return versionOf(text) !== undefined;
}

export function isPrerelease(text: string): boolean {
  return !!versionOf(text)?.prerelease;
}

/** Descriptions ask about the same few releases for every group. */
const versions = new Map<string, Version | null>();

function versionOf(text: string): Version | undefined {
  return obtain(versions, text, () => parseVersion(text) ?? null) ?? undefined;
}

function meets(version: Version, operator: string, bound: Version): boolean {
  const order = compareVersions(version, bound);
  if (operator === '=') return order === 0;
  if (operator === '!=') return order !== 0;
  // A range admits a prerelease only when it names a prerelease of the same version.
  if (version.prerelease && (!bound.prerelease || compareSegments(version, bound) !== 0)) return false;
  if (operator === '>') return order > 0;
  if (operator === '<') return order < 0;
  if (operator === '>=') return order >= 0;
  if (operator === '<=') return order <= 0;
  if (bound.prerelease && !version.prerelease) return false;
  // `~> 18` fixes no segment at all, so it admits 19 and later.
  return order >= 0 && bound.segments.slice(0, bound.written - 1).every((fixed, at) => version.segments[at] === fixed);
}

export interface Constraint {
  readonly text: string;
  /** It names one version, and is no range. */
  readonly isExact: boolean;
  allows(version: string): boolean;
  /** The versions that its clauses name, in full: "~> 18.2" names 18.2.0. */
  readonly bounds: readonly string[];
}

/** Undefined when the text is not a constraint. */
export function parseConstraint(text: string): Constraint | undefined {
  const clauses: { operator: string; bound: Version }[] = [];
  for (const clause of text.split(',')) {
    const match = CLAUSE.exec(clause.trim());
    const bound = parseVersion(match?.[2] ?? '');
    if (!bound) return undefined;
    clauses.push({ operator: match?.[1] ?? '=', bound });
  }
  return {
    text,
    isExact: clauses.some(({ operator }) => operator === '='),
    allows(candidate) {
      const version = parseVersion(candidate);
      return version !== undefined && clauses.every(({ operator, bound }) => meets(version, operator, bound));
    },
    bounds: clauses.map(({ bound }) => bound.segments.join('.') + (bound.prerelease && `-${bound.prerelease}`)),
  };
}

/** False, too, when either text is malformed. */
export function satisfies(version: string, constraint: string): boolean {
  return parseConstraint(constraint)?.allows(version) ?? false;
}

export function majorOf(release: string): number {
  return parseInt(release, 10);
}
