// What an acceptance is tied to: all that one finding says in one root and environment.
import { dirname, relative } from '../../files/paths';
import type { Alteration } from '../../plan/alterations';
import { secrecyOf } from '../../values/secrecy';
import type { Value } from '../../values/value';
import type { Unseen } from '../results';
import type { Secrets } from '../secrets';
import type { Suppression } from '../suppressions';
import { isSpent, type Spent } from './spent';
import { hashOf, valueDigests } from './value-digest';

const DIGEST_LENGTH = 6;

export interface Claim {
  readonly rule: string;
  /** Absent for an edit that is judged by its text alone. */
  readonly root?: string;
  readonly environment: string | null;
  /** Of the groups, for the reader of the comment. */
  readonly labels: readonly string[];
  readonly alterations: readonly Alteration[];
  readonly spent: Spent;
}

/** An unseen edit that a root's run found, with its values where they are known. */
export interface UnseenInRun extends Unseen {
  readonly alterations?: () => readonly Alteration[];
}

/** Whether a comment has the digest of a claim, with its values or without. */
export function accepts(comment: Suppression, claim: Claim): boolean {
  const { file, rules, digests = [] } = comment;
  return (
    rules.includes(claim.rule) &&
    !isSpent(comment, claim.spent) &&
    [true, false].some((withValues) => digests.includes(digestOf(claim, file.path, withValues)))
  );
}

/** For a comment in a file. No sensitive value has a part in it, since a short one could be found by trying. */
export function digestOf(claim: Claim, path: string, withValues: boolean): string {
  const { rule, root, environment, alterations, spent } = claim;
  const digestOfValue = valueDigests(root ?? '');
  const parts = alterations.map((each) => {
    const values = withValues ? publicValuesOf(each) : [];
    return JSON.stringify([each.name, ...values.map((value) => value && digestOfValue(value))]);
  });
  const whole = [rule, root && relative(dirname(path), root), environment, [...new Set(parts)].sort()];
  // The same change may be made a second time, as from one secret to the next.
  for (let round = 0; ; round++) {
    const digest = hashOf([round, ...whole]).slice(0, DIGEST_LENGTH);
    if (!spent.has(digest)) return digest;
  }
}

/** Whether a value that is not sensitive itself is written in text that becomes a secret elsewhere. */
export function readsSecret({ alterations }: Claim, secrets: Secrets): boolean {
  return alterations.flatMap(publicValuesOf).some((value) => value && secrets.isBehind(value));
}

function publicValuesOf({ before, after }: Alteration): (Value | undefined)[] {
  const values = [before, after].map((value) => (value?.kind === 'null' ? undefined : value));
  return secrecyOf(...values) ? [] : values;
}
