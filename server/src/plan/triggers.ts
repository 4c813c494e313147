import { evaluate } from '../expressions/evaluate';
import { passThrough } from '../values/provenance';
import { sourcesOf } from '../values/unknown';
import type { Value } from '../values/value';
import type { Expression } from '../syntax/tree';
import type { ResourceInstance } from '../instances/resource-instance';
import { CANNOT_COMPARE } from './argument-verdict';
import type { Difference } from './change';
import type { Planner } from './planner';

const ARGUMENT = 'replace_triggered_by';

/** The replacements that `replace_triggered_by` asks for. */
export function triggeredReplacements(
  planner: Planner,
  before: ResourceInstance,
  after: ResourceInstance,
): Difference[] {
  return after.lifecycle.replaceTriggeredBy.flatMap((trigger) => {
    const value = valueIn(after, trigger);
    const named = sourcesOf(value).flatMap(({ cause }) =>
      cause.kind === 'resource' && cause.attribute === undefined ? [cause.address] : [],
    );
    if (named.length === 0) return byAttribute(planner, valueIn(before, trigger), value);
    return named.flatMap((address) => byResource(planner, address));
  });
}

function valueIn({ body, module }: ResourceInstance, node: Expression): Value {
  const site = { context: body.context, node };
  return module.evaluation.named(ARGUMENT, site, () => passThrough(evaluate(node, body.context), 'selected', site));
}

/** A whole resource triggers when it is updated or replaced, but not when it is created. */
function byResource(planner: Planner, address: string): Difference | [] {
  const instance = planner.pairing.after.instances.get(address);
  const change = instance && planner.changeOf(instance);
  if (!change?.before || change.effect === 'none') return [];
  const surelyDiffers = change.differences.some((each) => each.surelyDiffers);
  const upstream = { address, event: change.effect === 'replace' ? 'replaced' : 'updated', change } as const;
  const effect = surelyDiffers || change.effect !== 'unknown' ? 'replace' : 'unknown';
  const doubt = surelyDiffers ? undefined : `${address} may change: ${change.doubt ?? CANNOT_COMPARE}`;
  return {
    argument: ARGUMENT,
    before: undefined,
    after: undefined,
    effect,
    doubt,
    surelyDiffers,
    upstream,
    standing: change.differences.every((each) => each.standing),
  };
}

function byAttribute(planner: Planner, before: Value, after: Value): Difference | [] {
  const pending = planner.pending.behind(after);
  const relation = planner.relate(before, after);
  if (!pending && relation === 'same') return [];
  const surelyDiffers = relation === 'different' || (pending?.surely === true && pending.upstream.event !== 'created');
  const doubt = surelyDiffers ? undefined : (pending?.doubt ?? CANNOT_COMPARE);
  return { argument: ARGUMENT, before, after, effect: 'replace', doubt, surelyDiffers, upstream: pending?.upstream };
}
