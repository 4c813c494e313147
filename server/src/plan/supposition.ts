import type { ResourceInstance } from '../instances/resource-instance';
import { isInert } from '../providers/inert';
import { AttributePath } from '../terraform/attribute-path';
import type { Value } from '../values/value';
import type { Difference } from './change';
import { certainly } from './verdict';

/** Some value is edited. `supposed-edit.ts` makes these. */
export interface SupposedValue {
  readonly kind: 'edit';
  /** Whether another value changes with it. */
  reach(value: Value): 'surely' | 'perhaps' | undefined;
}

/** A change that is not in the text, to see what it would do. */
export type Supposition =
  | SupposedValue
  /** Every resource that can be is updated in place, in some argument that nothing reads. */
  | { readonly kind: 'update-all' }
  | { readonly kind: 'replace-all' };

export const UPDATE_ALL: Supposition = { kind: 'update-all' };
export const REPLACE_ALL: Supposition = { kind: 'replace-all' };

/** The difference that a supposition gives a whole resource. */
export function supposedDifference(
  supposition: Supposition | undefined,
  { declaration }: ResourceInstance,
): Difference[] {
  if (declaration.mode === 'data' || !supposition || supposition.kind === 'edit') return [];
  if (supposition.kind === 'update-all' && isInert(declaration.type, declaration.contents.attributes)) return [];
  const verdict = certainly(supposition.kind === 'update-all' ? 'update' : 'replace');
  return [{ path: AttributePath.EMPTY, verdict, before: undefined, after: undefined }];
}
