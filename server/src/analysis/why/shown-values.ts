// The one way by which a plan's values reach a report.
import { variablesBehind } from '../../instances/places';
import type { Difference } from '../../plan/change';
import { isRecorded } from '../../plan/recorded/differences';
import { isAttributes, isEmpty, isList, Secret, type Recorded } from '../../recorded/attributes';
import type { PlanFile } from '../../recorded/plan-file';
import { isKnownType } from '../../recorded/snapshot';
import { plannedValueOf } from '../../recorded/values';
import type { Address } from '../../terraform/address';
import { lazy } from '../../text/caching';
import { deepTrace, isSensitive } from '../../values/provenance';
import { secrecyOf } from '../../values/secrecy';
import type { Value } from '../../values/value';

export interface Shown {
  /** Undefined where the argument is not set, or we keep its value to ourselves. */
  readonly before: Value | undefined;
  readonly after: Value | undefined;
}

export class ShownValues {
  /** A secret may be copied to where nothing marks it, as user data is to a keeper. */
  private readonly secrets = lazy((): Secret[] => {
    const { variables, changes } = this.plan;
    const holders = [variables, ...[...changes.values()].flatMap(({ before, after }) => [before, after])];
    return holders.flatMap(recordedLeaves).filter((leaf) => leaf instanceof Secret);
  });

  constructor(
    private readonly plan: PlanFile,
    private readonly root: { readonly address: Address },
  ) {}

  /** Of a map, only the entries that differ. */
  of(owner: Address, difference: Difference, isOnSecret: boolean): Shown {
    const part = isRecorded(difference) ? difference.part : undefined;
    if (!part || !isKnownType(owner.type)) return { before: undefined, after: undefined };
    const { keys, path } = part;
    const sides = [part.before, part.after].map((side) => {
      if (isEmpty(side) && side !== 0 && side !== false && !(side instanceof Secret)) return null;
      return keys && isAttributes(side) ? new Map([...side].filter(([key]) => keys.includes(key))) : side;
    });
    const values = sides.map((side) => plannedValueOf(side, String(path.steps.at(-1))));
    const isSecret =
      isOnSecret ||
      secrecyOf(...values) !== undefined ||
      this.isMadeOfSecret(difference.after) ||
      sides.flatMap(recordedLeaves).some((leaf) => this.isCopyOfSecret(leaf));
    const [before, after] = values.map((value) => (value.kind === 'null' ? undefined : isSecret ? HIDDEN : value));
    return { before, after };
  }

  private isMadeOfSecret(value: Value | undefined): boolean {
    if (!value) return false;
    const variables = variablesBehind({ trace: deepTrace(value) }, this.root);
    return isSensitive(value) || variables.some((name) => this.plan.variables.get(name) instanceof Secret);
  }

  private isCopyOfSecret(leaf: Recorded): boolean {
    if (typeof leaf !== 'string') return false;
    // A template's user data is stored in base64.
    const encoded = Buffer.from(leaf).toString('base64');
    return [new Secret(leaf), new Secret(encoded)].some((hash) => this.secrets().some((secret) => secret.equals(hash)));
  }
}

const HIDDEN = plannedValueOf(new Secret(null));

export function recordedLeaves(recorded: Recorded): Recorded[] {
  const members = isAttributes(recorded) ? [...recorded.values()] : isList(recorded) ? recorded : undefined;
  return members?.flatMap(recordedLeaves) ?? [recorded];
}
