import { termOf } from '../../values/term';
import { sourcesOf } from '../../values/unknown';
import type { Settled, Value } from '../../values/value';
import { LAUNCH_TEMPLATE_TYPE, templateBehind } from '../../pools/managed/launch-template';
import type { BlockInstance } from '../../instances/body-instance';
import type { Evaluation } from '../../instances/evaluation';
import type { ResourceInstance } from '../../instances/resource-instance';
import { argumentOrNull, branchesOf, isBlank } from './values';

/** A launch template, managed or read by a data source. */
export interface Template {
  /** Where its key cannot be known, any of the instances that it may be. */
  readonly instance: ResourceInstance;
  /** Equal for two references to one instance, even if its key cannot be known. */
  readonly identity: string;
}

/** The `id` and the `name` of a launch_template block, for `casesOf` or `evidenceFor`. */
export function templateReferenceOf({ body }: BlockInstance): [id: Value, name: Value] {
  return [argumentOrNull(body, 'id'), argumentOrNull(body, 'name')];
}

export function templateNamedBy(
  evaluation: Evaluation,
  id: Settled | undefined,
  name: Settled | undefined,
): Template | undefined {
  const [argument, value] = isBlank(id) ? (['name', name] as const) : (['id', id] as const);
  if (!value) return undefined;
  const instance = templateBehind(evaluation, argument, value);
  return instance ? { instance, identity: instance.address } : templateWithAttribute(evaluation, value, argument);
}

/** Every template that a launch_template block may name. */
export function templatesOf(evaluation: Evaluation, block: BlockInstance): ResourceInstance[] {
  const [ids, names] = templateReferenceOf(block).map(branchesOf) as [Settled[], Settled[]];
  const templates = ids.flatMap((id) => names.flatMap((name) => templateNamedBy(evaluation, id, name)?.instance ?? []));
  return [...new Set(templates)];
}

/** The template of which a value is the given computed attribute. */
export function templateWithAttribute(evaluation: Evaluation, value: Settled, attribute: string): Template | undefined {
  if (value.kind !== 'unknown') return undefined;
  const templateAt = (address: string): ResourceInstance | undefined => {
    const instance = evaluation.instances.get(address);
    return instance?.declaration.type === LAUNCH_TEMPLATE_TYPE ? instance : undefined;
  };
  if (value.cause?.kind === 'resource') {
    const instance = value.cause.attribute === attribute ? templateAt(value.cause.address) : undefined;
    return instance && { instance, identity: instance.address };
  }
  const [owner, key] = value.operands;
  if (value.operation !== 'index' || key?.kind !== 'string' || key.value !== attribute) return undefined;
  if (owner?.kind !== 'unknown' || owner.operation !== 'index') return undefined;
  const [instance] = sourcesOf(owner).flatMap(({ cause }) =>
    cause.kind === 'resource' && cause.attribute === undefined ? (templateAt(cause.address) ?? []) : [],
  );
  return instance && { instance, identity: termOf(owner) };
}
