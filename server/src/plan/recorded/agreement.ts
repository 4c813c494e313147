// Holds a written value against what a state or a plan records for it. Two written values go to `relation.ts`.
import { encodeJson } from '../../expressions/functions/json';
import { isAttributes, isEmpty, isList, Secret, type Recorded } from '../../recorded/attributes';
import { storedValueOf } from '../../recorded/values';
import { branchesOf } from '../../values/choice';
import { plainTextOf } from '../../values/scalar-text';
import { isMapping, isSequence, isWhollyKnown, type Value } from '../../values/value';
import { asTyped } from '../argument-verdict';
import { rulesOut } from '../relation';

const SPELLINGS = { exact: (text: string) => text, trimmed: (text: string) => text.trim(), barest: barestSpelling };

export interface Leeway {
  /** The argument's, to which Terraform converts what is written. */
  readonly type?: string | undefined;
  readonly isSet?: boolean | undefined;
  /** The record may be more than was written, as a data source's answer is. */
  readonly mayHaveMoreKeys?: boolean;
  /** Most providers drop a map's null entries. */
  readonly keepsNulls?: boolean;
  /** `trimmed` passes over white space at either end, and `barest` over all that AWS is known to respell. */
  readonly spelling?: keyof typeof SPELLINGS;
  /** What we do not know counts as agreeing, so only a sure contradiction does not. */
  readonly allowsUnknown?: boolean;
}

/** A known value as a state or a plan would have it, if it were sensitive. */
export function asSecret(value: Value): Secret {
  return new Secret(JSON.parse(encodeJson(value)));
}

/** Whether the record is what a provider makes of a written value. */
export function agrees(written: Value, recorded: Recorded | undefined, leeway: Leeway = {}): boolean {
  const value = asTyped(written, leeway.type);
  if (value.kind === 'null') return isEmpty(recorded);
  if (leeway.allowsUnknown) {
    if (value.kind === 'choice') return branchesOf(value).some((branch) => agrees(branch, recorded, leeway));
    // Of some secrets a provider stores a hash.
    if (value.kind === 'failure' || recorded instanceof Secret) return true;
    if (value.kind === 'unknown') return !rulesOut(value, storedValueOf(recorded ?? null));
  } else if (!isWhollyKnown(value)) return false;
  if (recorded === undefined) return false;
  if (recorded instanceof Secret) return recorded.equals(asSecret(value), leeway.isSet || value.kind === 'set');
  const isLike = (part: Value, stored: Recorded | undefined): boolean =>
    agrees(part, stored, { ...leeway, type: undefined, isSet: false });
  if (isSequence(value)) {
    const stored = isList(recorded) ? recorded : recorded === null ? [] : undefined;
    if (!stored) return false;
    if (!leeway.isSet && value.kind !== 'set')
      return stored.length === value.items.length && value.items.every((item, at) => isLike(item, stored[at]));
    return (
      value.items.every((item) => stored.some((each) => isLike(item, each))) &&
      stored.every((each) => value.items.some((item) => isLike(item, each)))
    );
  }
  if (isMapping(value)) {
    const stored = isAttributes(recorded) ? recorded : recorded === null ? new Map<string, Recorded>() : undefined;
    return (
      stored !== undefined &&
      [...value.entries].every(([key, entry]) =>
        entry.kind === 'null'
          ? stored.get(key) === null || (!stored.has(key) && !leeway.keepsNulls)
          : isLike(entry, stored.get(key)),
      ) &&
      (leeway.mayHaveMoreKeys || [...stored.keys()].every((key) => value.entries.has(key)))
    );
  }
  const spelling = SPELLINGS[leeway.spelling ?? 'exact'];
  return (
    'value' in value &&
    typeof recorded !== 'object' &&
    spelling(plainTextOf(value)) === spelling(plainTextOf(storedValueOf(recorded)))
  );
}

/** Without what AWS is known to drop or fold: letter case, a URL's scheme, a final dot or slash, and layout. */
function barestSpelling(text: string): string {
  return text.toLowerCase().replace(/^https:\/\/|\s|[./]$/g, '');
}
