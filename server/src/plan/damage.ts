import { sourcesOf } from '../values/unknown';
import type { Value } from '../values/value';
import { differencesBehind, type Difference, type ResourceChange } from './change';
import { effectOf } from './verdict';

/** Whether text with a syntax error may be what puts a change in doubt. Otherwise the doubt was there before. */
export function mayRestOnDamage(change: ResourceChange): boolean {
  const restsOnIt = ({ before, after, presences = [], upstream = [] }: Difference): boolean =>
    [before, after, ...presences].some(isUnevaluated) || upstream.some((each) => each.change && isInDoubt(each.change));
  return isInDoubt(change) || differencesBehind(change.differences).some(restsOnIt);
}

function isInDoubt({ before, after, verdict }: ResourceChange): boolean {
  return effectOf(verdict) === 'unknown' || [before?.presence, after?.presence].some(isUnevaluated);
}

function isUnevaluated(value: Value | undefined): boolean {
  return value !== undefined && sourcesOf(value).some(({ cause }) => cause.kind === 'unevaluated');
}
